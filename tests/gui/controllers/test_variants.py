import numpy as np
import pypdfium2
from driver import click_button
from PySide6.QtTest import QTest

from quadrica.model.io.scenes.decks import load_deck


def list_visible_tabs(app):
    tabs = app.window.answer_tabs
    return [tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]


def test_new_variant_hides_the_answers_until_the_key_is_pressed(app):
    app.press_keys("Ctrl+R")
    assert (app.scene.title, list_visible_tabs(app)) == ("Variant 1", ["Exercise"])
    assert not app.plot.axes.plot.view.layers & {"regions", "boundaries"}
    QTest.mouseMove(app.plot.viewport(), app.get_position(app.scene.points[0]))
    assert not app.window.status_bar.pointer.text()
    app.press_keys("H")
    assert list_visible_tabs(app) == ["Points", "Boundaries", "Error", "Data"]
    assert app.plot.axes.plot.view.layers >= {"regions", "boundaries"}
    app.press_keys("Ctrl+R")
    assert (app.scene.title, list_visible_tabs(app)) == ("Variant 2", ["Exercise"])
    click_button(app.window, "Show the answers (H)")
    assert not app.store.hides_answers


def test_one_undo_restores_the_scene_with_its_answers_in_view(app):
    app.open_scene("heights")
    original = app.scene
    for key in ("Ctrl+R", "Ctrl+Z"):
        app.press_keys(key)
        assert app.plot.rect().contains(app.get_position(np.array(app.scene.classes[0].mean)))
    assert app.scene == original and "Rows" in list_visible_tabs(app)
    app.press_keys("Ctrl+Y")
    assert list_visible_tabs(app) == ["Exercise"]


def test_make_variants_writes_and_opens_a_deck(app, tmp_path):
    def fill_dialog(dialog):
        dialog.count.setValue(3)
        dialog.directory_field.setText(str(tmp_path / "deck"))
        click_button(dialog, "Make")

    app.expect_dialogs(fill_dialog)
    app.trigger_menu("Lecture", "Make variants")
    assert len(load_deck(app.window.lectures.deck.directory).slides) == 3


def test_saved_solution_has_only_the_ticked_steps(app, tmp_path):
    def tick_boundaries_alone(dialog):
        dialog.boxes["solution"].click()
        click_button(dialog, "Save…")

    app.open_scene("line")
    app.expect_dialogs(tick_boundaries_alone, tmp_path / "solution.pdf")
    app.trigger_menu("File", "Save a solution")
    (page,) = pypdfium2.PdfDocument(tmp_path / "solution.pdf")
    text = page.get_textpage().get_text_range()
    assert "Given" in text and "Boundaries" in text and "True error" not in text
