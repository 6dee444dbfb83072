"""The files that the window writes from a table, and the tables that it reads for a saved scene."""

import os

import pytest
from driver import click_button
from table_builders import CLEAN_TEXT

from quadrica.gui.dialogs.held_out import _read_test_table
from quadrica.main import main
from quadrica.model.io.scenes.scene_file import load
from quadrica.model.progress import ignore_progress


@pytest.fixture
def table_path(tmp_path):
    (path := tmp_path / "private.csv").write_text(CLEAN_TEXT)
    path.chmod(0o600)
    return path


@pytest.mark.parametrize(
    ("choice", "row_counts"), [("Add without the rows", [0]), ("Add with the rows", [12]), ("Cancel", [])]
)
def test_user_chooses_whether_a_deck_gets_the_rows(app, tmp_path, table_path, choice, row_counts):
    (deck := tmp_path / "deck").mkdir()
    app.expect_dialogs("Fit")
    app.drop_file(table_path)
    app.expect_dialogs(deck, choice)
    app.trigger_menu("Lecture", "Add this scene")
    assert [len(load(path).data or ()) for path in deck.iterdir()] == row_counts


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_saved_rows_are_no_more_readable_than_their_table(app, tmp_path, table_path):
    (deck := tmp_path / "deck").mkdir()
    app.expect_dialogs("Fit")
    app.drop_file(table_path)
    app.expect_dialogs(tmp_path / "scene.json", tmp_path / "rows.csv", deck, "Add with the rows")
    app.press_keys("Ctrl+S")
    app.trigger_menu("Table", "Save the data")
    app.trigger_menu("Lecture", "Add this scene")
    paths = [tmp_path / "scene.json", tmp_path / "rows.csv", *deck.iterdir()]
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o600] * 3


def test_saved_missing_values_apply_to_classified_and_test_tables(app, tmp_path, table_path):
    assert main(["fit", str(table_path), "--missing-values", "0", "-o", str(tmp_path / "m.json")]) == 0
    (new_path := tmp_path / "new.csv").write_text("length,width,kind\n0,2,a\n1,2,a\n5,3,b\n")
    app.drop_file(tmp_path / "m.json")
    skipped_counts = []

    def record_result(dialog):
        skipped_counts.append(dialog.classification.skipped_count)
        click_button(dialog, "Close")

    app.expect_dialogs(new_path, record_result)
    app.trigger_menu("Table", "Classify")
    skipped_counts.append(
        _read_test_table(app.scene, new_path, ignore_progress)[0].rows.test_split.skipped_count
    )
    assert skipped_counts == [1, 1]
