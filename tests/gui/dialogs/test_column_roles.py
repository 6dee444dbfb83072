"""Groups, ids, text features and gaps in the window."""

import csv

import numpy as np
import pytest
from driver import click_button
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from quadrica.gui.controllers.rows import remove_fitted_feature
from quadrica.gui.widgets.row_table import DECISION, LINE, POSTERIOR
from quadrica.gui.widgets.wrapping_buttons import WrappingButtons
from quadrica.model.document import edits
from quadrica.model.stats.cases import FULL

SITES = ("north", "south", "west")
IMPUTE = "Fill with the training mean"


def tick_feature(dialog, name):
    dialog.features.findItems(name, Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    QApplication.processEvents()


def choose_option(box, text):
    """Select `text` without passing through the options before it."""
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def read_column(app, column):
    panel = app.window.rows_panel
    app.window.answer_tabs.setCurrentWidget(panel)
    app.wait_until(lambda: panel.task.is_finished)
    model = panel.table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


@pytest.fixture
def study_path(tmp_path):
    """12 subjects with 6 rows each. The first row of each subject lacks y."""
    values = np.random.default_rng(0).normal(size=(72, 2)).round(3)
    lines = [
        f"r{index},s{index // 6},{SITES[index % 3]},{x},{y if index % 6 else ''},{'ab'[index // 36]}"
        for index, (x, y) in enumerate(values)
    ]
    (path := tmp_path / "study.csv").write_text("\n".join(["name,subject,site,x,y,class", *lines]))
    return path


@pytest.fixture
def study(app, study_path):
    def answer(dialog):
        assert (dialog.group.currentText(), dialog.gaps.value) == ("subject", "skip")
        assert "tick them" in dialog.summary.text() and "--" not in dialog.summary.text()
        tick_feature(dialog, "site")
        assert dialog.features.item(2).checkState() == Qt.CheckState.Checked
        app.select_option(dialog.gaps, IMPUTE)
        click_button(dialog, "Fit")

    app.expect_dialogs(answer)
    app.drop_file(study_path)
    return app


def test_import_encodes_text_imputes_gaps_and_infers_groups(study):
    rows = study.scene.rows
    assert study.scene.features == ("site=south", "site=west", "x", "y")
    assert (len(rows), len(set(rows.groups)), rows.origin.id_column) == (72, 12, None)
    assert read_column(study, LINE)[:2] == ["r0", "r1"]


def test_import_joins_labels_and_keeps_a_chosen_id(app, study_path):
    def answer(dialog):
        click_button(dialog, "More settings")
        choose_option(dialog.second_label, "site")
        choose_option(dialog.id_column, "name")
        click_button(dialog, "Fit")

    app.expect_dialogs(answer)
    app.drop_file(study_path)
    assert app.scene.names == tuple(f"{label}/{site}" for label in "ab" for site in SITES)
    assert app.scene.rows.origin.id_column == "name"


def test_columns_dialog_changes_roles_and_keeps_the_axes(study):
    def answer(dialog):
        choose_option(dialog.group, "None")
        choose_option(dialog.id_column, "site")
        choose_option(dialog.gaps, "Skip incomplete rows")
        click_button(dialog, "Apply")

    study.store.set_view(projection="marginal", axes=(3, 2))
    study.expect_dialogs(answer)
    study.trigger_menu("Table", "Columns")
    rows = study.scene.rows
    assert (study.scene.features, study.store.view.axes) == (("x", "y"), (1, 0))
    assert (len(rows), rows.groups, rows.origin.id_column) == (60, None, "site")


@pytest.mark.parametrize(("index", "expected"), [(1, ("x", "y")), (2, ("site=south", "site=west", "y"))])
def test_removing_a_feature_removes_its_column(study, index, expected):
    remove_fitted_feature(study.window, study.store, index)
    assert study.scene.features == expected


def test_removing_a_feature_does_not_restore_an_omitted_indicator(study):
    study.store.apply_edit("Remove feature", lambda scene: edits.remove_feature(scene, 0))
    remove_fitted_feature(study.window, study.store, 1)
    assert study.scene.features == ("site=west", "y")


def test_row_results_are_saved_with_ids(study, tmp_path):
    posteriors = read_column(study, POSTERIOR)
    study.expect_dialogs(tmp_path / "rows.csv")
    click_button(study.window.rows_panel, "Save…")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == [f"r{index}" for index in range(72)]
    assert f"{float(rows[1]['P(a)']):.3f}" == posteriors[1]


def test_classification_imputes_if_the_fit_did(study, study_path):
    def answer(dialog):
        assert (dialog.missing.currentText(), dialog.classification.skipped_count) == (IMPUTE, 0)
        click_button(dialog, "Close")

    study.expect_dialogs(study_path, answer)
    study.trigger_menu("Table", "Classify")


def test_row_that_cannot_be_left_out_has_no_posterior(app, tmp_path):
    (tmp_path / "t.csv").write_text("x,class\n0.5,a\n0.5,a\n1.5,a\n4.1,b\n5.2,b\n6.4,b\n")
    app.expect_dialogs("Fit")
    app.drop_file(tmp_path / "t.csv")
    for column in (DECISION, POSTERIOR):
        assert [text == "–" for text in read_column(app, column)] == [False, False, True] + [False] * 3


def test_text_columns_remedy_encodes_them(app, tmp_path):
    lines = [f"{index + 1},{SITES[index % 3]},{'ab'[index % 2]}" for index in range(24)]
    (tmp_path / "t.csv").write_text("\n".join(["id,site,class", *lines]))

    def answer(dialog):
        click_button(dialog, "Use the text columns")
        click_button(dialog, "Fit")

    app.expect_dialogs(answer)
    app.drop_file(tmp_path / "t.csv")
    assert app.scene.features == ("site=south", "site=west")


def test_exclude_remedy_removes_the_column_of_an_indicator(app, tmp_path):
    lines = [f"{index**2 / 7:.2f},{'uv'[index % 2]},{'ab'[index % 2]}" for index in range(12)]
    (tmp_path / "t.csv").write_text("\n".join(["x,code,class", *lines]))

    def answer(dialog):
        tick_feature(dialog, "code")
        choose_option(dialog.case, FULL.title)
        click_button(dialog, "Exclude it")
        click_button(dialog, "Fit")

    app.expect_dialogs(answer)
    app.drop_file(tmp_path / "t.csv")
    assert app.scene.features == ("x",)


def test_gap_and_group_remedies_apply(app, tmp_path):
    lines = [
        f"lab,{index**2 / 7:.2f},{index % 5 / 3 if index < 8 else ''},{'ab'[index // 8]}"
        for index in range(12)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["place,x,y,class", *lines]))

    def answer(dialog):
        click_button(dialog, "Fill the gaps")
        choose_option(dialog.group, "place")
        click_button(dialog, "Use no groups")
        click_button(dialog, "Fit")

    app.expect_dialogs(answer)
    app.drop_file(tmp_path / "t.csv")
    assert (len(app.scene.data), app.scene.rows.groups) == (12, None)


def test_remedy_buttons_wrap_within_the_width(qtbot):
    qtbot.addWidget(widget := WrappingButtons())
    widget.resize(400, 50)
    widget.set_texts([f"Use column {index}" for index in range(40)])
    QApplication.processEvents()
    rectangles = [button.geometry() for button in widget.findChildren(QPushButton)]
    assert len({(item.x(), item.y()) for item in rectangles}) == 40
    assert max(item.right() for item in rectangles) < widget.viewport().width()
    assert widget.verticalScrollBar().maximum() > 0
