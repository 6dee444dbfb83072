"""The open deck as a strip of thumbnails."""

from dataclasses import replace

import pytest
from driver import LEFT, click_button, get_pixels
from PySide6.QtCore import QModelIndex
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from quadrica.main import main
from quadrica.model.io.scenes.decks import load_deck
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import load, save_scene


@pytest.fixture
def strip(app, tmp_path):
    for name in "abc":
        save_scene(replace(load_example("case1"), title=name), tmp_path / f"{name}.json")
    app.expect_dialogs(tmp_path)
    app.trigger_menu("Lecture", "Open or start a deck")
    app.window.deck_strip.page_list.setFocus()
    app.window.deck_strip.page_list.setCurrentRow(0)
    return app.window.deck_strip


def list_titles(directory):
    return "".join(slide.scene.title for slide in load_deck(directory).slides)


def test_each_page_has_a_thumbnail_and_enter_opens_it(app, qtbot, strip, tmp_path):
    qtbot.waitUntil(lambda: not strip.page_list.item(2).icon().isNull())
    pixels = get_pixels(strip.page_list.item(2).icon().pixmap(138, 90).toImage())
    assert (pixels[..., :3].std(axis=-1) > 5).mean() > 0.4  # the regions are coloured
    app.press_keys("Right", "Return")
    assert app.store.document.path == tmp_path / "b.json"


def test_duplicate_follows_its_page_and_a_removed_page_is_kept(app, strip, tmp_path):
    app.press_keys("Insert")
    assert list_titles(tmp_path) == "aabc"
    app.press_keys("End", "Del")
    assert (list_titles(tmp_path), list_titles(tmp_path / "removed"), len(strip.paths)) == ("aab", "c", 3)


def test_replaced_page_is_kept(app, strip, tmp_path):
    app.open_scene(replace(load_example("case5"), title="z"))
    strip.page_list.setCurrentRow(1)
    next(action for action in strip.page_list.actions() if action.text().startswith("Replace")).trigger()
    assert (list_titles(tmp_path), list_titles(tmp_path / "removed")) == ("azc", "b")


def test_dropping_a_page_saves_the_order_and_renames_nothing(qtbot, strip, tmp_path):
    strip.page_list.model().moveRow(QModelIndex(), 0, QModelIndex(), 3)  # what Qt does at a drop
    qtbot.waitUntil(lambda: list_titles(tmp_path) == "bca")
    assert sorted(path.name for path in tmp_path.glob("*.json")) == ["a.json", "b.json", "c.json"]


def test_text_page_is_added_and_opened_for_typing(app, strip):
    def type_note(dialog):
        QTest.keyClicks(dialog.findChildren(QPlainTextEdit)[2], "$x^2$")
        click_button(dialog, "OK")

    app.expect_dialogs(type_note)
    click_button(strip, "+ Text")
    app.press_keys("Ctrl+S")
    page = load(strip.paths[-1])
    assert (page.note, page.view.is_text_page) == ("$x^2$", True)


def test_close_hides_the_strip(app, strip):
    QTest.mouseClick(strip.page_list.viewport(), LEFT)
    click_button(strip, "Close")
    assert (strip.isVisible(), app.window.lectures.deck.directory) == (False, None)


def test_copy_of_the_lecture_is_a_deck_and_never_replaces_one(tmp_path, capsys):
    directory = tmp_path / "mine"
    assert main(["present", "--copy-to", str(directory)]) == 0
    scenes = [slide.scene for slide in load_deck(directory).slides]
    assert [scene.case.number for scene in scenes if "derivation" in scene.view.panels] == [1, 2, 3, 4, 5]
    assert main(["present", "--copy-to", str(directory)]) == 2
    assert "already holds scenes" in capsys.readouterr().err
