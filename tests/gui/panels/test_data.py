"""An analysis from table to report, on the command line and in the window."""

import html
import json
import re
import shlex

import numpy as np
import pypdfium2
import pytest
from driver import click_button
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_iris

from quadrica.gui.controllers.rows import set_selection_excluded
from quadrica.main import main
from quadrica.model import load
from quadrica.model.analysis.results import Results
from quadrica.model.document.tables.column_edits import ColumnSelection, change_columns
from quadrica.model.reports.report import describe_row_errors
from quadrica.model.reports.study.fit_command import format_fit_command
from quadrica.model.reports.study.methods import format_methods
from quadrica.model.reports.writers.text import format_text

X, Y = load_iris(return_X_y=True)


def write_table(path, values, labels):
    header = ",".join(f"g{index}" for index in range(values.shape[1]))
    rows = (f"{','.join(map(str, row))},{['<b>a', 'b', 'c'][label]}" for row, label in zip(values, labels))
    path.write_text("\n".join([f"{header},class", *rows]))
    return path


@pytest.fixture
def iris(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    noise = np.random.default_rng(1).normal(size=150).round(2)
    return write_table(tmp_path / "iris.csv", np.column_stack([X, noise]), Y)


def test_fit_and_report_show_only_the_nested_figure_after_a_choice(iris, capfd):
    assert (
        main(shlex.split("fit iris.csv --select stepwise --case auto --test-fraction 0.2 -o s.json --json"))
        == 0
    )
    result = json.loads(capfd.readouterr().out)
    assert (result["loo_errors"], result["stepwise"]["order"][0], result["rows_used"]) == (None, "g2", 120)
    assert "g4" not in result["features"]
    assert main(["report", "s.json", "--json"]) == 0
    report = json.loads(capfd.readouterr().out)
    assert (report["loo_errors"], report["cv_errors"]) == (None, result["cv_errors"])
    assert result["cv_errors"] < 12


def test_fit_prints_the_analysis_only_on_request(iris, capfd):
    for options in ([], ["--full"]):
        assert main(["fit", "iris.csv", *options]) == 0
        text = capfd.readouterr().out
        assert (text.startswith("Leave-one-out error"), "Canonical analysis" in text) == (True, bool(options))


@pytest.mark.parametrize(
    ("content", "options", "first_mean"),
    [
        ("v,k\n1,a\n3,a\n77,a\n5,b\n9,b", "--missing-values 77", 2),
        ("v,k\n1%,a\n3%,a\n5%,b\n9%,b", "--percent number", 2),
        ("v;k\n1,000;a\n3,000;a\n5,000;b\n9,000;b", "--decimal point", 2000),
        ("v,1,3,5,9\nk,a,a,b,b", "--transpose", 2),
    ],
)
def test_command_of_a_saved_scene_reads_the_table_in_the_same_way(iris, content, options, first_mean):
    iris.write_text(content)
    assert main(["fit", "iris.csv", "--label", "k", *options.split(), "-o", "s.json"]) == 0
    assert main([*shlex.split(format_fit_command(load("s.json")))[1:], "-o", "again.json"]) == 0
    assert load("again.json").classifier.means[0, 0] == first_mean


def test_report_is_self_contained_and_its_command_repeats_the_fit(iris, qapp, tmp_path):
    assert (
        main(shlex.split("fit iris.csv --pooling auto --log g0 --priors 1,2,3 --select stepwise -o s.json"))
        == 0
    )
    assert main(shlex.split("report s.json --html r.html --pdf r.pdf")) == 0
    document = (tmp_path / "r.html").read_text("utf-8")
    assert re.findall(r'(?:src|href)="(.{14})', document) == ["data:image/png"] * 4
    assert "<b>" not in document
    text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument("r.pdf"))
    assert all(phrase in text for phrase in ("Methods", "Wilks", "<b>a", "quadrica report s.json"))
    command = html.unescape(re.search(r">quadrica (fit [^<]*)", document)[1])
    assert main([*shlex.split(command), "-o", "again.json"]) == 0
    repeated, original = (load(name).classifier for name in ("again.json", "s.json"))
    assert repeated.features == original.features
    assert repeated.covariances == pytest.approx(original.covariances)
    assert repeated.priors == pytest.approx([1 / 6, 2 / 6, 3 / 6])


def test_report_does_not_replace_a_table(iris, capfd):
    content = iris.read_bytes()
    assert main(["report", "case5", "--html", "iris.csv"]) == 2
    assert (iris.read_bytes(), "not replaced" in capfd.readouterr().err) == (content, True)


def test_window_chooses_explains_copies_and_reports(app, iris, tmp_path):
    def choose(dialog):
        for name in ("features", "pooling"):
            QTest.keyClicks(dialog.boxes[name], " ")
        click_button(dialog, "Apply")

    panel = app.window.data_panel
    app.expect_dialogs("Fit", choose, tmp_path / "out.html")
    app.drop_file(iris)
    click_button(panel, "Auto…")
    assert app.scene.features == ("g0", "g1", "g2", "g3")
    assert app.read_report(panel.report).startswith("10-fold cross-validated error")
    app.select_option(panel.section, "Canonical")
    assert "32.19" in app.read_report(panel.report)
    app.trigger_menu("File", "Write a report", "As HTML")
    assert "selected from 5 columns stepwise" in (tmp_path / "out.html").read_text("utf-8")
    app.trigger_menu("Edit", "Copy as text", "Analysis as text")
    assert re.search(r"<td[^>]*>32\.19</td>", QApplication.clipboard().mimeData().html())
    app.activate_window()
    app.click_cell(panel.pooling)
    app.type_text("0.3\n")
    assert (app.scene.fit.estimator.pooling, app.scene.fit.automatic) == (0.3, {"features"})
    app.press_keys("Ctrl+Z", "Ctrl+Z")
    assert (len(app.scene.features), app.scene.fit.automatic) == (5, set())


def test_wide_table_offers_stepwise_selection(app, tmp_path):
    def select(dialog):
        assert not dialog.fit_button.isEnabled()
        click_button(dialog, "Select them stepwise")
        click_button(dialog, "Fit")

    labels = np.arange(30) % 2
    values = np.random.default_rng(0).normal(size=(30, 300)).round(3)
    values[:, 123] += 6 * labels
    app.expect_dialogs(select)
    app.drop_file(write_table(tmp_path / "wide.csv", values, labels))
    assert app.scene.rows.columns.index(app.scene.fit.stepwise[0][0]) == 123
    assert "of 300 features" in app.read_report(app.window.data_panel.report)


def test_fit_command_has_the_options_that_the_import_dialog_set(app, iris):
    def set_missing_values(dialog):
        QTest.keyClicks(dialog.missing_values, "7.9\r")
        if dialog.isVisible():
            click_button(dialog, "Fit")

    app.expect_dialogs(set_missing_values)
    app.drop_file(iris)
    assert main([*shlex.split(format_fit_command(app.scene))[1:], "-o", "again.json"]) == 0
    assert len(load("again.json").data) == len(app.scene.data) == 150 - (X == 7.9).sum()


def test_an_exclusion_repeats_the_stepwise_selection(app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = np.arange(60) % 2
    values = np.tile(np.random.default_rng(0).normal(size=(30, 1, 3)), (1, 2, 1)).reshape(60, 3).round(3)
    values[:, 0] += 3 * labels  # each pair of rows has equal noise, so only g0 separates the classes
    values[:20, 1] += 8 * labels[:20] - 4  # and g1, in the first 20 rows
    write_table(tmp_path / "t.csv", values, labels)
    assert main(shlex.split("fit t.csv --select stepwise -o s.json")) == 0
    app.drop_file(tmp_path / "s.json")
    assert app.scene.features == ("g0", "g1")
    app.store.select_rows(np.arange(20))
    set_selection_excluded(app.window, app.store, True)
    assert app.scene.features == ("g0",)
    app.store.undo()
    assert app.scene.features == ("g0", "g1")


def test_a_selection_changed_by_hand_is_called_optimistic_and_has_no_fit_command(iris):
    assert main(shlex.split("fit iris.csv --select stepwise --test-fraction 0.2 -o s.json")) == 0
    scene = change_columns(load("s.json"), ColumnSelection("class", ("g2",)))[0]
    text = format_text(describe_row_errors(Results(scene)))
    assert re.search(
        r"Test error \S+, possibly optimistic.*cross-validated error \S+, optimistic", text, re.DOTALL
    )
    assert ("changed by hand" in format_methods(scene), format_fit_command(scene)) == (True, None)
