import os

import pytest
from document_helpers import SCENE_JSON, get_mean, linux_only, read_mean, set_mean
from driver import Driver
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import (
    QApplication,
)

from quadrica.gui.dialogs.files import get_recent_files
from quadrica.model import load
from quadrica.model.io.scenes.examples import load_example


def test_unsaved_changes_prompt_before_replacing_the_scene(app, tmp_path):
    app.click((8, 8))
    edited = app.scene
    app.expect_dialogs("Cancel", "Cancel")
    app.press_keys("Ctrl+N")
    assert (app.window.close(), app.scene) == (False, edited)
    app.expect_dialogs("Save", tmp_path / "R&D")
    app.trigger_menu("Examples", "The five cases", "Case 1")
    assert (app.scene.case.number, load(tmp_path / "R&D.json").points) == (1, edited.points)
    app.trigger_menu("File", "Open recent", str(tmp_path))
    assert (app.scene.points, app.window.isWindowModified()) == (edited.points, False)


def test_save_includes_the_cell_being_edited(app, tmp_path):
    app.click_cell(app.window.classes_panel.cards[0].mean)
    app.type_text("7")
    app.expect_dialogs(tmp_path / "scene.json")
    app.press_keys("Ctrl+S")
    assert load(tmp_path / "scene.json").classes[0].mean == (7, 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "bad.json",
            b'{"classes": [{"mean": [0], "covariance": [[1]]}, {"mean": [1], "covariance": [[0]]}]}',
            '"ω2" is singular',
        ),
        ("empty.csv", b"", "empty"),
        ("image.csv", b"\x89PNG\0\0", "binary"),
    ],
)
def test_invalid_file_leaves_the_scene_unchanged(app, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    app.expect_dialogs("OK")
    app.drop_file(tmp_path / name)
    assert (cause in app.messages[0], app.scene) == (True, load_example("case5"))


def test_copy_image_uses_the_default_size(app):
    app.press_keys("Ctrl+Shift+C")
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)
    QApplication.clipboard().clear()


def test_edited_example_loses_its_title_and_note(app):
    app.drag((5, 4), (6, 5))
    assert (app.store.scene_to_save.title, app.store.scene_to_save.note) == ("", "")
    app.press_keys("Ctrl+Z")
    assert "A parabola" in app.store.scene_to_save.note


def test_example_opened_after_unsaved_document_is_not_dirty(app):
    app.store.open_scene(app.scene, is_unsaved=True)
    app.open_scene("case4")
    assert not app.store.document.is_dirty


@pytest.mark.parametrize(("answer", "expected_mean"), [("Save", 3), ("Discard", 0)])
def test_reopening_the_edited_file_shows_its_current_content(app, scene_path, answer, expected_mean):
    set_mean(app.store, 3)
    app.expect_dialogs(answer)
    app.window.documents.open_file(scene_path)
    assert (get_mean(app.store), read_mean(scene_path)) == (expected_mean, expected_mean)
    assert not app.window.isWindowModified()


@pytest.mark.parametrize(("answer", "expected_mean"), [("Cancel", 5), ("Overwrite", 3), ("Save as…", 5)])
def test_saving_asks_after_another_window_saved(app, scene_path, answer, expected_mean):
    other = Driver()
    other.window.documents.open_file(scene_path)
    set_mean(other.store, 5)
    other.trigger_menu("File", "Save")
    other.close()
    set_mean(app.store, 3)
    copy_path = scene_path.with_name("copy.json")
    app.expect_dialogs(answer, *[copy_path] * (answer == "Save as…"))
    app.trigger_menu("File", "Save")
    assert '"scene.json" was changed' in app.messages[0]
    assert (read_mean(scene_path), app.window.isWindowModified()) == (expected_mean, answer == "Cancel")
    assert answer != "Save as…" or read_mean(copy_path) == 3


def test_repeated_saves_do_not_prompt(app, scene_path):
    for x in (1, 2):
        set_mean(app.store, x)
        app.trigger_menu("File", "Save")
    assert (read_mean(scene_path), app.messages, app.window.isWindowModified()) == (2, [], False)


def test_closing_asks_after_the_file_changed(app, scene_path):
    scene_path.write_text(SCENE_JSON % 55)
    app.expect_dialogs("Cancel")
    assert not app.window.close()
    assert '"scene.json" was changed' in app.messages[0]


def test_deleted_file_counts_as_unsaved_and_can_be_recreated(app, scene_path):
    scene_path.unlink()
    QApplication.sendEvent(app.window, QEvent(QEvent.Type.ActivationChange))
    assert app.window.isWindowModified()
    app.expect_dialogs("Save", "Recreate")
    app.trigger_menu("File", "New")
    assert ("moved or deleted" in app.messages[0], read_mean(scene_path)) == (True, 0)


def test_cancelled_save_keeps_the_scene_open(app, scene_path):
    set_mean(app.store, 3)
    scene_path.unlink()
    app.expect_dialogs("Save", "Cancel")
    assert (app.window.close(), get_mean(app.store)) == (False, 3)


@pytest.mark.parametrize(
    ("command", "answers", "suffix", "first_bytes"),
    [
        ("Save as", [], "json", b"{"),
        ("Export", ["Save…"], "png", b"\x89PNG"),
        ("Save the data", [], "csv", b"\xef\xbb\xbf"),
    ],
)
def test_extension_is_added_before_the_overwrite_question(
    app, tmp_path, command, answers, suffix, first_bytes
):
    app.expect_dialogs("Sample")
    app.trigger_menu("Table", "Sample from")
    typed_path, final_path = tmp_path / "exercise 2.3", tmp_path / f"exercise 2.3.{suffix}"
    for path in (typed_path, final_path):
        path.write_text("old")
    app.expect_dialogs(*answers, typed_path, "Choose another name", typed_path, "Cancel")
    menu = "Table" if suffix == "csv" else "File"
    app.trigger_menu(menu, command)
    assert final_path.read_text() == "old"
    app.expect_dialogs(*answers, typed_path, "Replace")
    app.trigger_menu(menu, command)
    assert app.messages == [f'"exercise 2.3.{suffix}" already exists.'] * 3
    assert (typed_path.read_text(), final_path.read_bytes().startswith(first_bytes)) == ("old", True)


def test_typed_figure_extension_selects_the_format(app, tmp_path):
    app.expect_dialogs("Save…", tmp_path / "figure.PDF")
    app.trigger_menu("File", "Export")
    assert (tmp_path / "figure.PDF").read_bytes().startswith(b"%PDF")


@linux_only
def test_path_that_is_not_utf8_is_saved_and_reopened(app, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.json")
    path.write_text(SCENE_JSON % 0)
    app.window.documents.open_file(path)
    set_mean(app.store, 3)
    app.trigger_menu("File", "Save")
    app.trigger_menu("File", "New")
    app.trigger_menu("File", "Open recent", str(tmp_path))
    assert (get_mean(app.store), read_mean(path), get_recent_files()) == (3, 3, [path])
