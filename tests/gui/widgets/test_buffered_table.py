import pytest
from oracles import build_scene
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from quadrica.gui.widgets.number_view import format_cell_number
from quadrica.model.document import edits


def get_matrix(app, k=0):
    return app.scene.classifier.covariances[k].tolist()


def test_typing_previews_and_escape_reverts(app, card):
    app.click_cell(card.mean)
    app.type_text("1/4")
    assert (app.scene.classes[0].mean, app.store.history.step_count) == ((0.25, 0), 0)
    app.press_keys("Esc")
    assert app.scene.classes[0].mean == (0, 0)
    app.type_text("0.004\tsqrt(2)\n")
    assert (app.scene.classes[0].mean, app.store.history.step_count) == ((0.004, 2**0.5), 2)
    app.press_keys("F2", "Return")  # opening an editor rounds nothing
    assert (app.scene.classes[0].mean[1], app.store.history.step_count) == (2**0.5, 2)


def test_ambiguous_number_shows_a_validation_error(app, card):
    app.click_cell(card.mean)
    app.type_text("1,000\n")
    assert (app.scene.classes[0].mean, "ambiguous" in card.mean.edit_buffer.validation_error) == (
        (0, 0),
        True,
    )


@pytest.mark.parametrize("typed", ["(3,-2)\n", "3,-2\n", "3 -2\n", "3\n-2\n", "3,0\t-2\n"])
def test_mean_accepts_vector_notations(app, card, typed):
    app.click_cell(card.mean)
    app.type_text(typed)
    assert app.scene.classes[0].mean == (3, -2)


def test_undo_discards_rejected_input_before_a_valid_edit(app, card):
    app.click_cell(card.mean)
    app.type_text("7\no.5\n")
    app.press_keys("Ctrl+Z")
    assert (app.scene.classes[0].mean, card.mean.edit_buffer.validation_error) == ((7, 0), None)
    app.press_keys("Ctrl+Z")
    assert (app.scene.classes[0].mean, app.window.status_bar.message) == ((0, 0), "Undone: edit mean.")


def test_validation_error_expires_at_a_later_edit(app, card, monkeypatch):
    app.click_cell(card.mean)
    app.type_text("oops\n")
    app.drag((3, 2), (4, 2))
    assert "oops" in card.mean.edit_buffer.validation_error
    monkeypatch.setattr("quadrica.gui.widgets.edit_buffer.MIN_ERROR_SECONDS", 0)
    app.drag((4, 2), (3, 2))
    assert card.mean.edit_buffer.validation_error is None


def test_invalid_matrix_stays_buffered_and_blocks_output(app, card):
    table = card.covariance.table
    app.click_cell(table)
    app.type_text("4\t3\t")
    assert table.edit_buffer.values.tolist() == [[4, 3], [3, 1]]
    assert (
        "With variances 4 and 1, the covariance must lie strictly between −2 and 2"
        in app.store.problems.first_message
    )
    app.expect_dialogs("OK", "OK")
    app.press_keys("Ctrl+S", "Ctrl+E")
    assert all("strictly between" in message for message in app.messages)
    app.click_cell(table, 1, 1)
    app.type_text("4\n")
    assert (get_matrix(app), app.store.problems.first_message) == ([[4, 3], [3, 4]], None)


@pytest.mark.parametrize("key", ["Esc", "Ctrl+Z"])
def test_invalid_matrix_can_be_discarded(app, card, key):
    app.click_cell(card.covariance.table, 0, 1)
    app.type_text("5\n")
    app.press_keys(key)
    assert (card.covariance.table.get_value(1, 0), app.store.problems.first_message) == (0, None)


def test_pasted_matrix_is_validated_against_shape_and_case(app, card):
    table = card.covariance.table
    app.click_cell(table, 1, 0)
    app.paste_text("[2 -1; -1 2]")
    assert (get_matrix(app), app.store.history.step_count) == ([[2, -1], [-1, 2]], 1)
    for text, cause in (("[2 1.5; 0 2]", "cell (1, 2) is 1.5"), ("diag(1,2,3)", "3×3")):
        app.paste_text(text)
        assert (cause in table.edit_buffer.validation_error, get_matrix(app)) == (True, [[2, -1], [-1, 2]])
    app.plot.setFocus()
    app.press_keys("4")
    app.click_cell(table)
    app.expect_dialogs("Switch case")
    app.paste_text("diag(1,2)")
    assert (app.scene.case.name, get_matrix(app)) == ("diagonal", [[1, 0], [0, 2]])


@pytest.mark.parametrize(
    "names",
    [
        [f"{part}_length_in_mm" for part in "abcd"],
        [f"measurement_{part}" for part in "abcd"],
        ["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"],
    ],
)
def test_elided_column_headings_are_distinct(app, names):
    app.open_scene(build_scene([[index] for index in range(4)], names=names))
    table = app.window.classes_panel.decision.costs.table
    headings = {table.model().headerData(k, Qt.Orientation.Horizontal) for k in range(4)}
    assert len(headings) == 4
    assert max(map(table.fontMetrics().horizontalAdvance, headings)) < table.columnWidth(0)


def test_scroll_bar_does_not_cover_the_mean(app):
    app.open_scene(build_scene([[11] * 9, [12] * 9]))
    mean = app.window.classes_panel.cards[0].mean
    for case in "353":
        app.plot.setFocus()
        app.press_keys(case)
        assert mean.columnWidth(0) <= mean.viewport().width()


@pytest.mark.parametrize(
    ("value", "text"), [(-0.0612, "−0.06"), (-0.000312, "−3e−4"), (123456789.0, "1e8"), (1 / 3, "1/3")]
)
def test_narrow_cell_reduces_precision(value, text):
    assert format_cell_number(value, 5) == text


def test_edit_after_rejected_input_is_what_undo_reverts(app, card):
    app.click_cell(card.mean)
    app.type_text("oops\n")
    app.drag((3, 2), (4, 2))
    app.press_keys("Ctrl+Z")
    assert app.scene.classes[1].mean == (3, 2)


def test_table_is_copied_as_tab_separated_rows(app):
    app.click_cell(app.window.classes_panel.cards[0].covariance.table)
    app.press_keys("Ctrl+C")
    assert QApplication.clipboard().text() == "1.0\t-1.0\n-1.0\t2.0"


def test_last_of_several_quick_changes_is_painted(app, card, qtbot):
    painted_texts, get_text = [], card.mean.get_text
    card.mean.get_text = lambda *cell: painted_texts.append(get_text(*cell)) or painted_texts[-1]
    for x in (5, 6, 7):
        app.store.preview_edit("Move", lambda scene, x=x: edits.set_mean(scene, 0, [x, 0]))
        QApplication.processEvents()
    qtbot.waitUntil(lambda: "7" in painted_texts)
