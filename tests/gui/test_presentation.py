"""Rotating, presenting, decks and hand-outs."""

import math
from dataclasses import replace

import pypdfium2
import pytest
from driver import LEFT, click_button, get_pixels
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit
from scipy.stats import norm

from quadrica.gui.dialogs.limits import LimitsEditor
from quadrica.main import main
from quadrica.model.document import edits
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import load, save_scene


@pytest.fixture
def deck(tmp_path):
    directory = tmp_path / "deck"
    directory.mkdir()
    save_scene(replace(load_example("numerical"), question="Which <b>side</b>?"), directory / "10.json")
    save_scene(load_example("case1"), directory / "2.json")
    (directory / "3.json").write_text("{")
    return directory


def wait_for_presentation(app, qtbot):
    qtbot.waitUntil(app.window.presentation.isActiveWindow)
    return app.window.presentation


def read_pages(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


@pytest.mark.parametrize(("example", "name"), [("case5", "surface"), ("numerical", "space")])
def test_mouse_and_keys_rotate_and_the_picture_is_refined(app, qtbot, example, name):
    app.open_scene(example)
    app.select_option(app.window.toolbar.boxes["Plot"], f"3-D {name}")
    qtbot.waitUntil(lambda: not app.plot.is_draft, timeout=20_000)
    default, viewport = app.store.view.cameras[name], app.plot.viewport()
    app.plot.setFocus()
    QTest.mousePress(viewport, LEFT, pos=QPoint(200, 200))
    QTest.mouseMove(viewport, QPoint(250, 225))
    assert app.plot.is_draft
    draft = get_pixels(viewport.grab().toImage())
    QTest.mouseRelease(viewport, LEFT, pos=QPoint(250, 225))
    qtbot.waitUntil(lambda: not app.plot.is_draft, timeout=20_000)
    assert 0 < abs(get_pixels(viewport.grab().toImage()) - draft).mean() < 3
    app.press_keys("Left", "Shift+Down")
    assert app.store.scene_to_save.view.cameras[name][:2] == (default.azimuth - 15, default.elevation + 25)
    app.press_keys("F")
    assert (app.store.view.cameras[name], app.store.history.step_count) == (default, 0)


def test_editing_does_not_move_the_camera_and_escape_cancels_a_rotation(app):
    app.select_option(app.window.toolbar.boxes["Beside"], "3-D surface")
    QApplication.processEvents()
    cameras, second = app.store.view.cameras, app.window.plot_panel.plots.second
    app.drag((5, 4), (1, 0))
    assert second.axes.plot.model.means[1] == pytest.approx((1, 0), abs=0.2)
    second.setFocus()
    QTest.mousePress(second.viewport(), LEFT, pos=QPoint(150, 120))
    QTest.mouseMove(second.viewport(), QPoint(200, 120))
    assert app.store.view.cameras != cameras
    app.press_keys("Esc")
    QTest.mouseRelease(second.viewport(), LEFT, pos=QPoint(200, 120))
    assert app.store.view.cameras == cameras


def test_panels_follow_the_sliders_and_h_hides_them(app, qtbot):
    app.open_scene("threshold")
    app.press_keys("F5")
    slide = wait_for_presentation(app, qtbot).slide
    app.press_keys("E", "S")
    qtbot.waitUntil(lambda: f"{norm.cdf(-1.25):.4f}" in slide.text.accessibleDescription())
    slide.sliders.priors[0].setFocus()
    app.press_keys("Up")
    assert app.scene.classifier.priors == pytest.approx([0.51, 0.49])
    slide.sliders.operating_point.setFocus()
    app.press_keys(*["Up"] * 5)
    error = 0.51 * 0.05 + 0.49 * norm.cdf(norm.ppf(0.95) - 2.5)
    qtbot.waitUntil(lambda: slide.text.accessibleDescription().endswith(f"{error:.4f}"))
    layout = slide.plots.geometry(), slide.sliders.geometry()
    app.press_keys("H")
    qtbot.waitUntil(lambda: slide.text.accessibleDescription() == "")
    assert (slide.plots.geometry(), slide.sliders.geometry()) == layout


def present_lecture(app, qtbot, page_index):
    app.trigger_menu("Lecture", "Present the built-in lecture")
    presentation = wait_for_presentation(app, qtbot)
    presentation.turn_pages(page_index)
    return presentation


def read_slide_text(slide, qtbot):
    qtbot.waitUntil(lambda: slide.text.is_finished)
    return slide.text.accessibleDescription()


@pytest.mark.parametrize(("forward", "back"), [("PgDown", "PgUp"), ("Right", "Left")])
def test_one_key_reveals_each_step_then_the_answer_and_then_turns_the_page(app, qtbot, forward, back):
    presentation = present_lecture(app, qtbot, 3)
    slide = presentation.slide
    assert (read_slide_text(slide, qtbot), slide.note.isVisible(), slide.answer.text()) == ("", False, "")
    app.press_keys(forward)
    assert ("Gaussian" in (text := read_slide_text(slide, qtbot)), "logarithm" in text) == (True, False)
    app.press_keys(*[forward] * 7)
    assert ("g₁ = g₂" in read_slide_text(slide, qtbot), presentation.plot.hides_answers) == (True, True)
    app.press_keys(forward)
    assert (presentation.page_index, slide.note.isVisible(), presentation.plot.hides_answers) == (
        3,
        True,
        False,
    )
    app.press_keys(forward)
    assert (presentation.page_index, presentation.plot.hides_answers) == (4, True)
    app.press_keys(back)
    assert (presentation.page_index, slide.note.isVisible()) == (3, True)
    app.press_keys(back, back)
    assert ("g₁ = g₂" in read_slide_text(slide, qtbot), slide.note.isVisible()) == (False, False)


def test_lecture_ends_on_a_text_page_and_does_not_wrap(app, qtbot):
    presentation = present_lecture(app, qtbot, 0)
    app.press_keys("PgUp")
    assert (presentation.page_index, presentation.plot.isVisible()) == (0, False)
    presentation.turn_pages(last := len(presentation.pages) - 1)
    assert "Euclidean" not in read_slide_text(presentation.slide, qtbot)
    app.press_keys(*["Space"] * 9)
    assert (presentation.page_index, "Euclidean" in read_slide_text(presentation.slide, qtbot)) == (
        last,
        True,
    )


def test_derivation_follows_a_moved_mean(app, qtbot):
    slide = present_lecture(app, qtbot, 3).slide
    app.press_keys("H")
    slide.store.apply_edit("Move mean", lambda scene: edits.set_mean(scene, 0, [8, 0]))
    assert f"{-64 / 4 + math.log(1 / 3):.1f}" in read_slide_text(slide, qtbot).replace("−", "-")  # σ² = 2


def test_worked_solution_is_shown_while_presenting(app, qtbot):
    app.open_scene("numerical")
    app.press_keys("F5")
    slide = wait_for_presentation(app, qtbot).slide
    app.press_keys("W", *["Space"] * 4)
    assert f"{1 / (1 + 2 * math.exp(0.4)):.4f}" in read_slide_text(slide, qtbot)


def test_paging_keeps_edits_and_leaving_offers_to_save_them(app, qtbot, deck):
    app.expect_dialogs(deck)
    app.press_keys("Shift+F5")
    presentation = wait_for_presentation(app, qtbot)
    assert "3.json" in presentation.message.text()
    app.press_keys("P", "PgDown")
    assert presentation.slide.question.text() == "Which <b>side</b>?"
    app.press_keys("PgUp")
    assert presentation.slide.store.scene.pinned
    app.expect_dialogs("Cancel")
    app.press_keys("Esc")
    assert presentation.isVisible()
    app.expect_dialogs("Save")
    QTest.keyClick(presentation, Qt.Key.Key_Escape)
    assert (presentation.isVisible(), bool(load(deck / "2.json").pinned)) == (False, True)


@pytest.mark.parametrize("key", [None, "E", "Up"])
def test_leaving_offers_to_save_a_changed_panel_or_camera(app, qtbot, tmp_path, key):
    scene = load_example("case5")
    save_scene(replace(scene, view=replace(scene.view, plot="surface")), path := tmp_path / "1.json")
    before = load(path).view
    app.expect_dialogs(tmp_path)
    app.press_keys("Shift+F5")
    presentation = wait_for_presentation(app, qtbot)
    if key:
        app.press_keys(key)
        app.expect_dialogs("Save")
    QTest.keyClick(presentation, Qt.Key.Key_Escape)
    after = load(path).view
    assert (after != before, "error" in after.panels) == (key is not None, key == "E")


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("neyman-pearson --plot roc", "AUC"),
        ("neyman-pearson --plot risk", "minimax"),
        ("neyman-pearson --plot scores", "Decide"),
        ("case5 --plot learning-curve", "QDA"),
        ("numerical --projection marginal", "true error"),
    ],
)
def test_no_answers_hides_every_result_of_a_plot(qapp, tmp_path, arguments, answer):
    name, *options = arguments.split()
    for flags in ([], ["--no-answers"]):
        assert main(["export", name, str(tmp_path / "out.pdf"), *options, *flags]) == 0
        assert (answer in read_pages(tmp_path / "out.pdf")[0]) == (not flags)


def test_handouts_with_and_without_answers_have_the_same_axes(qapp, tmp_path):
    def locate_axis_names(*flags):
        assert main(["export", "lecture", str(tmp_path / "out.pdf"), *flags]) == 0
        text_page = pypdfium2.PdfDocument(tmp_path / "out.pdf")[2].get_textpage()
        return text_page.get_charbox(text_page.search("prior × density").get_next()[0])

    assert locate_axis_names() == pytest.approx(locate_axis_names("--no-answers"))


def test_menu_key_opens_the_context_menu(app):
    app.open_scene(edits.add_features(load_example("numerical")))
    app.select_option(app.window.toolbar.boxes["Plot"], "3-D space")
    QApplication.sendEvent(app.plot, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    menu = QApplication.activePopupWidget()
    assert "Third axis" in [action.text() for action in menu.actions()]
    menu.close()


def test_scene_is_added_reordered_and_exported(app, deck, tmp_path):
    app.window.documents.open_file(deck / "10.json")
    app.expect_dialogs(deck)
    app.trigger_menu("Lecture", "Add this scene")
    app.window.deck_strip.page_list.setFocus()
    app.press_keys("Ctrl+Left")
    assert (app.store.document.path.name, app.store.detect_file_change()) == ("10.json", False)
    app.expect_dialogs(tmp_path / "out.pdf", "OK")
    app.trigger_menu("Lecture", "Export the deck", "Hand-out with answers")
    assert (len(read_pages(tmp_path / "out.pdf")), "3.json" in app.messages[-1]) == (3, True)
    assert (deck / "quadrica-deck.txt").read_text().split()[-1] == "10.json"


def test_own_title_is_shown_and_outlives_an_edit(app):
    def type_title(dialog):
        field = dialog.findChild(QPlainTextEdit)
        field.selectAll()
        QTest.keyClicks(field, "<i>Mine")
        click_button(dialog, "OK")

    bar = app.window.plot_panel.title_bar
    assert not bar.isVisible()
    app.expect_dialogs(type_title)
    app.press_keys("Ctrl+I")
    app.drag((5, 4), (6, 5))
    assert (bar.isVisible(), bar.title.text(), app.store.scene_to_save.title) == (True, "<i>Mine", "<i>Mine")


def type_limits(dialog, *texts):
    for field, text in zip(dialog.findChild(LimitsEditor).fields, texts):
        field.selectAll()
        QTest.keyClicks(field, text)


def test_typed_limits_are_shown_exactly(app):
    def answer(dialog):
        type_limits(dialog, "5", "1")
        click_button(dialog, "OK")
        assert dialog.isVisible()
        type_limits(dialog, "-1/2", "8", "0", "1e1")
        click_button(dialog, "OK")

    app.expect_dialogs(answer)
    app.press_keys("L")
    assert app.plot.axes.viewport.limits == (-0.5, 8, 0, 10)


def test_export_dialog_takes_limits(app, tmp_path):
    def answer(dialog):
        app.select_option(dialog.format_box, "PDF (vector)")
        type_limits(dialog, "7000", "9000")
        click_button(dialog, "Save…")

    app.expect_dialogs(answer, tmp_path / "out.pdf")
    app.press_keys("Ctrl+E")
    assert "8000" in read_pages(tmp_path / "out.pdf")[0]


def test_export_dialog_shows_the_limits_of_its_preview(app):
    def answer(dialog):
        x0, x1, y0, y1 = (float(field.text().replace("−", "-")) for field in dialog.limits.fields)
        assert 1.7 < (x1 - x0) / (y1 - y0) < 2.4  # equal axes on a 16:9 slide
        dialog.reject()

    app.open_scene(load_example("case1"))
    app.expect_dialogs(answer)
    app.press_keys("Ctrl+E")


def test_handout_has_answers_only_on_request(deck, tmp_path, capsys):
    for options, has_answers in (([], True), (["--no-answers"], False)):
        assert main(["export", str(deck), str(tmp_path / "out.pdf"), *options]) == 0
        first, second = read_pages(tmp_path / "out.pdf")
        assert ("Case 1" in first, "Which <b>side</b>?" in second) == (True, True)
        assert ("1.3267" in second) == has_answers
        assert "3.json" in capsys.readouterr().err
    assert main(["export", str(deck), str(tmp_path / "out.png")]) == 2
    assert not (tmp_path / "out.png").exists()


def test_camera_option_turns_the_box_and_text_stays_text(tmp_path, capsys):
    def export_svg(*options):
        assert (
            main(
                [
                    "export",
                    "case5",
                    str(tmp_path / "out.svg"),
                    "--plot",
                    "surface",
                    "--size",
                    "600x500",
                    *options,
                ]
            )
            == 0
        )
        return (tmp_path / "out.svg").read_text()

    assert "prior × density</text>" in export_svg("--camera", "-40,30")
    assert ">prior × density</text>" not in export_svg("--camera", "0,90")
    assert main(["export", "case5", str(tmp_path / "out.svg"), "--camera", "0,30"]) == 2
    assert "--plot surface" in capsys.readouterr().err


def test_very_long_texts_are_kept_in_the_scene_and_cut_on_the_page(tmp_path):
    text = "word " * 40_000
    save_scene(replace(load_example("case1"), title=text, note=text, question=text), tmp_path / "1.json")
    assert load(tmp_path / "1.json").note == text
    assert main(["export", str(tmp_path), str(tmp_path / "out.pdf")]) == 0
    page = "".join(read_pages(tmp_path / "out.pdf"))
    assert (page.count("…"), "True error" in page) == (3, True)


def test_the_solution_replaces_the_derivation_and_starts_at_its_first_step(app, qtbot):
    slide = present_lecture(app, qtbot, 12).slide
    app.press_keys("Space", "Space", "W")
    text = read_slide_text(slide, qtbot)
    assert text.startswith("1. The discriminant")
    assert "2. " not in text
    app.press_keys("D")
    assert read_slide_text(slide, qtbot).startswith("Each class is Gaussian")


def test_h_finishes_a_partly_revealed_text_page(app, qtbot):
    slide = present_lecture(app, qtbot, 18).slide
    app.press_keys("Space", "H")
    assert "To choose a simple rule" in read_slide_text(slide, qtbot)
