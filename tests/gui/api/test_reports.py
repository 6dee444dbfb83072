"""`build_report`."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pypdfium2
import pytest
from command_line import run_command
from pytest import approx
from scipy.stats import f_oneway
from sklearn.datasets import load_iris

import quadrica

IRIS = load_iris(as_frame=True).frame


@pytest.fixture(scope="module")
def report():
    return quadrica.build_report(quadrica.fit_table(IRIS, case="lda"))


def test_dictionary_joins_the_json_of_both_commands(tmp_path, capfd):
    IRIS.to_csv(table := tmp_path / "iris.csv", index=False)
    fit_keys = run_command(capfd, f"fit '{table}' -o '{tmp_path}/iris.json' --json")
    report_keys = run_command(capfd, f"report '{tmp_path}/iris.json' --json")
    assert quadrica.build_report(tmp_path / "iris.json").to_dict() == report_keys | fit_keys


def test_tables_hold_the_published_numbers(report):
    confusion = pd.DataFrame(report.tables["confusion"]).set_index("truth")
    assert confusion.to_numpy().tolist() == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]
    assert report.tables["canonical"]["eigenvalues"] == approx([32.19193, 0.285391], rel=1e-5)
    assert report.tables["feature_tests"]["F"] == approx(
        f_oneway(*np.split(IRIS.to_numpy()[:, :4], 3)).statistic
    )


@pytest.mark.parametrize("name", [None, "case5", "threshold", "reject", "estimate"])
def test_every_table_makes_a_data_frame(report, name):
    tables = (quadrica.build_report(name) if name else report).tables
    assert len(tables) >= 5
    for columns in tables.values():
        assert pd.DataFrame(columns).shape == pl.DataFrame(columns).shape > (0, 1)


def test_report_is_saved_in_each_format_and_replaces_only_itself(report, tmp_path):
    for suffix in ("pdf", "html", "txt", "tex", "json") * 2:
        report.save(tmp_path / f"report.{suffix}")
    assert (
        "Leave-one-out error 2.0%"
        in pypdfium2.PdfDocument(tmp_path / "report.pdf")[0].get_textpage().get_text_range()
    )
    assert json.loads((tmp_path / "report.json").read_text())["loo_errors"] == 3
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(quadrica.InputError, match="was not replaced"):
        report.save(tmp_path / "notes.txt")


def test_notebook_display_scopes_its_styles(report):
    html = report._repr_html_()
    assert html.startswith("<style>.quadrica-report {") and "body {" not in html and "<img" in html


def test_selected_sections_are_one_pdf_page_and_mathml_in_html(tmp_path):
    report = quadrica.build_report("case5", sections="boundaries,solution")
    report.save(tmp_path / "solution.pdf")
    assert len(pypdfium2.PdfDocument(tmp_path / "solution.pdf")) == 1
    assert "<mtable>" in report._repr_html_()
