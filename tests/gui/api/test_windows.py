import sys
import tempfile

import pandas as pd
import polars as pl
import pytest

from quadrica import InputError, load_scene, show_window

COLUMNS = {"größe": [1.0, 2.5, 2, 4, 6, 5.5], "class": ["a", "a", "a", "b", "b", "b"]}
# The child process runs this at start-up. It accepts any import dialog, and writes the window's scene.
PROBE = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from quadrica import save_scene
from quadrica.gui import app

def make_window(*arguments, make=app.make_window):
    window = make(*arguments)
    def poll():
        dialog = QApplication.activeModalWidget()
        if getattr(dialog, "scene", None):
            dialog.accept()
        elif window.isVisible() and len(window.store.scene.classes) == 2:
            save_scene(window.store.scene, os.environ["PROBE_OUTPUT"])
            os._exit(0)
    timer = QTimer(window, interval=50, timeout=poll)
    timer.start()
    return window

app.make_window = make_window
"""


@pytest.fixture
def read_window_scene(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(PROBE)
    (temporary_directory := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary_directory))
    for name, path in (("PYTHONPATH", ""), ("XDG_DATA_HOME", ""), ("PROBE_OUTPUT", "shown.json")):
        monkeypatch.setenv(name, str(tmp_path / path))

    def read_scene(source):
        process = show_window(source)
        try:
            assert process.poll() is None
            assert sys.platform == "win32" or not list(temporary_directory.iterdir())
            assert process.wait(90) == 0
        finally:
            process.kill()
        return load_scene(tmp_path / "shown.json")

    return read_scene


def test_window_shows_a_scene_with_its_rows(read_window_scene):
    expected, actual = load_scene("heights"), read_window_scene("heights")
    assert (actual.classes, len(actual.data)) == (expected.classes, len(expected.data))


@pytest.mark.parametrize("kind", ["pandas", "polars", "path"])
def test_window_imports_a_table(read_window_scene, tmp_path, kind):
    pl.DataFrame(COLUMNS).write_csv(path := tmp_path / "table.csv")
    scene = read_window_scene(
        {"pandas": pd.DataFrame(COLUMNS), "polars": pl.DataFrame(COLUMNS), "path": path}[kind]
    )
    assert (scene.names, scene.features) == (("a", "b"), ("größe",))
    assert scene.classifier.means.ravel() == pytest.approx([5.5 / 3, 15.5 / 3])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_missing_display_raises(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=r"no display.*plot_scene"):
        show_window("case5")
