"""Importing and classifying tables in the window."""

import csv

import pytest
from driver import click_button
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from table_builders import CASES, CLEAN_ROWS, CLEAN_TEXT, build_workbook, build_zip

CLEAN_VALUES = [list(row[:2]) for row in CLEAN_ROWS]


def click_buttons(*texts):
    def answer(dialog):
        for text in texts:
            click_button(dialog, text)

    return answer


@pytest.mark.parametrize(("buttons", "label"), [(["Fit"], "marked"), (['Use "site"', "Fit"], "site")])
def test_close_call_shows_the_guess_and_its_alternative(app, buttons, label):
    def answer(dialog):
        assert dialog.label.currentText() == "marked"
        assert '"marked", "site"' in dialog.problem.text()
        click_buttons(*buttons)(dialog)

    app.expect_dialogs(answer)
    app.drop_file(CASES / "two-plausible-labels.csv")
    assert app.scene.rows.origin.label == label


def test_transpose_remedy_rereads_the_table(app):
    def answer(dialog):
        assert not dialog.fit_button.isEnabled()
        click_button(dialog, "Transpose it")
        assert dialog.transpose.isChecked()
        click_button(dialog, "Fit")

    app.expect_dialogs(answer)
    app.drop_file(CASES / "features-in-rows.csv")
    assert (app.scene.features, app.scene.data.values.tolist()) == (("length", "width"), CLEAN_VALUES)


@pytest.mark.parametrize(
    ("button", "first_value"), [("Use a decimal point", 1234), ("Use a decimal comma", 1.234)]
)
def test_decimal_remedy_rereads_the_table(app, tmp_path, button, first_value):
    (tmp_path / "t.csv").write_text("x;class\n1,234;a\n2,345;a\n5,678;b\n7,891;b\n")
    app.expect_dialogs(click_buttons(button, "Fit"))
    app.drop_file(tmp_path / "t.csv")
    assert app.scene.data.values[0, 0] == first_value


def test_exclude_remedy_removes_a_column_of_formulas(app, tmp_path):
    rows = [["length", "width", "kind", "ratio"], *([*row, "=A2/B2"] for row in CLEAN_ROWS)]
    (tmp_path / "t.xlsx").write_bytes(build_workbook({"Data": rows}))
    app.expect_dialogs(click_buttons("Exclude it", "Fit"))
    app.drop_file(tmp_path / "t.xlsx")
    assert app.scene.data.values.tolist() == CLEAN_VALUES


def test_missing_value_codes_can_be_typed(app):
    def answer(dialog):
        assert "12 rows:" in dialog.summary.text()
        click_button(dialog, "More settings")
        QTest.keyClicks(dialog.missing_values, "none")
        QTest.keyClick(dialog.missing_values, Qt.Key.Key_Return)

    app.expect_dialogs(answer)
    app.drop_file(CASES / "missing-code.csv")
    assert len(app.scene.data) == 14


def test_several_files_are_one_class_each(app):
    app.expect_dialogs("Fit")
    app.window.documents.open_files([CASES / "class-a.txt", CASES / "class-b.txt"])
    assert (app.scene.names, app.scene.data.values.tolist()) == (("class-a", "class-b"), CLEAN_VALUES)


def test_table_is_chosen_from_a_zip_file(app, tmp_path):
    (tmp_path / "t.zip").write_bytes(build_zip({"a.csv": "x,y\n", "b.csv": CLEAN_TEXT}))
    app.expect_dialogs("Read b.csv", "Fit")
    app.drop_file(tmp_path / "t.zip")
    assert app.scene.data.values.tolist() == CLEAN_VALUES


def test_incomplete_rows_can_be_marginalised_and_saved(app, tmp_path):
    def answer(dialog):
        assert "Classified 4 rows" in dialog.report_view.get_text()
        app.select_option(dialog.missing, "Classify by the features present")
        assert "Classified 5 rows" in dialog.report_view.get_text()
        click_button(dialog, "Save as CSV…")

    app.expect_dialogs("Fit", CASES / "leading-gaps.csv", answer, tmp_path / "out.csv")
    app.drop_file(CASES / "clean.csv")
    app.trigger_menu("Table", "Classify")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["decision"] for row in csv.DictReader(file)] == list("aabab")


def test_classify_asks_for_the_decimal_mark(app, tmp_path):
    def answer(dialog):
        assert dialog.classification.values.tolist() == [[1.234, 2.0]]
        assert not dialog.missing.isVisible()
        click_button(dialog, "Close")

    (tmp_path / "t.csv").write_text("x1;x2\n1,234;2\n")
    app.expect_dialogs(tmp_path / "t.csv", "Use a decimal comma", answer)
    app.trigger_menu("Table", "Classify")
