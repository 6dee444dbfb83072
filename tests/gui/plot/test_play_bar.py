from dataclasses import replace

import pytest
from oracles import build_scene
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from quadrica.gui.controllers import documents
from quadrica.gui.plot import play_bar
from quadrica.model.document import edits


@pytest.fixture
def bar(app):
    """The second mean moves from (2, 0) to (6, 0)."""
    app.open_scene(replace(build_scene([[0, 0], [6, 0]]), pinned=build_scene([[0, 0], [2, 0]])))
    app.plot.setFocus()
    return app.window.plot_panel.plots.play_bar


def test_bar_appears_only_while_pinned(app, bar):
    assert bar.isVisible()
    app.press_keys("P")
    assert not bar.isVisible()
    app.press_keys("P")
    assert bar.isVisible() and not bar.button.isEnabled()


def test_playing_is_not_an_edit(app, bar, monkeypatch):
    monkeypatch.setattr(play_bar, "DURATION_SECONDS", 0.5)
    scene, view, positions = app.store.scene, app.store.view, []
    app.store.subscribe(bar, lambda: app.store.scene, lambda: positions.append(app.scene.classes[1].mean[0]))
    app.press_keys("G")
    app.wait_until(lambda: not bar.is_playing)
    assert positions[1] == 2 and positions[-1] == 6 and positions[1:] == sorted(positions[1:])
    assert app.store.scene is scene and app.store.view == view
    assert not app.store.document.is_dirty and not app.store.history.can_undo


def test_edit_of_a_paused_frame_applies_to_the_scene(app, bar):
    for _ in range(5):
        QTest.keyClick(bar.slider, Qt.Key.Key_PageDown)
    assert app.plot.axes.plot.scene.classes[1].mean == (4, 0) and bar.label.text() == "μ(ω2) = (4.00, 0.00)"
    assert app.store.scene_to_save.classes[1].mean == (6, 0)
    app.store.apply_edit("Move mean", lambda scene: edits.set_mean(scene, 0, [1, 1]))
    assert app.scene.classifier.means.tolist() == [[1, 1], [6, 0]]


def test_focus_in_an_editor_ends_the_motion(app, bar):
    app.press_keys("G", "G")
    assert app.store.frame and not bar.is_playing
    app.press_keys("Ctrl+L")
    assert app.store.frame is None


def test_added_class_disables_play_with_a_remedy(app, bar):
    app.press_keys("Ctrl+K")
    assert not bar.button.isEnabled() and "pin again" in bar.label.toolTip()


def test_export_dialog_writes_the_motion(app, bar, tmp_path, monkeypatch):
    def choose_gif(dialog):
        app.select_option(dialog.format_box, "GIF (animation)")
        dialog.frame_count.setValue(3)
        app.wait_until(dialog.frame_count.isVisible)
        dialog.save_button.click()

    monkeypatch.setattr(documents, "choose_output_path", lambda *_: tmp_path / "a.gif")
    app.expect_dialogs(choose_gif)
    app.trigger_menu("File", "Export the figure")
    with Image.open(tmp_path / "a.gif") as image:
        assert image.n_frames == 3
