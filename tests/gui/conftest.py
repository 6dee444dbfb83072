import sys

import pytest
from document_helpers import SCENE_JSON
from driver import Driver
from oracles import build_scene
from PySide6.QtCore import QSettings, QStandardPaths


@pytest.fixture(autouse=True)
def _application(qapp, qtbot, worker_id):
    """With qtbot in use, an exception in a slot fails the test."""
    QStandardPaths.setTestModeEnabled(sys.platform != "linux")
    qapp.setOrganizationName(f"Quadrica tests {worker_id}")  # only Linux reads XDG_CONFIG_HOME
    QSettings().clear()
    yield
    qapp.clipboard().clear()  # the offscreen plug-in crashes at exit if it holds a QMimeData made in Python


@pytest.fixture
def app():
    driver = Driver()
    yield driver
    driver.close()
    assert not driver.answers, "an expected dialog was not shown"


@pytest.fixture
def card(app):
    """The first card of a scene with two classes and one test point."""
    app.open_scene(build_scene([[0, 0], [3, 2]], points=[[1, 1]]))
    return app.window.classes_panel.cards[0]


@pytest.fixture
def scene_path(app, tmp_path):
    """A file that is open in `app`, with its first mean at 0."""
    path = tmp_path / "scene.json"
    path.write_text(SCENE_JSON % 0)
    app.drop_file(path)
    return path
