"""The PDF report has everything that the HTML report has, within its pages."""

import html
import re

import numpy as np
import pypdfium2
import pytest
from oracles import build_scene
from sklearn.datasets import load_iris, load_wine

from quadrica.main import main
from quadrica.model.io.scenes.scene_file import save_scene


def write_reports(tmp_path, monkeypatch, scene_name):
    monkeypatch.chdir(tmp_path)
    assert main(["report", scene_name, "--html", "r.html", "--pdf", "r.pdf"]) == 0
    return (tmp_path / "r.html").read_text("utf-8"), list(pypdfium2.PdfDocument(tmp_path / "r.pdf"))


def read_visible_text(page):
    """Return the text between the side margins, which are 20 mm wide."""
    width, height = page.get_size()
    return " ".join(page.get_textpage().get_text_bounded(50, 0, width - 50, height).split())


@pytest.mark.parametrize("load_table", [load_iris, load_wine])
def test_pdf_has_every_heading_and_figure_and_no_page_ends_in_a_heading(tmp_path, monkeypatch, load_table):
    table = np.column_stack(load_table(return_X_y=True))
    names = [*(f"f{index}" for index in range(table.shape[1] - 1)), "class"]
    np.savetxt(tmp_path / "t.csv", table, "%g", ",", header=",".join(names), comments="")
    assert main(["fit", str(tmp_path / "t.csv"), "-o", str(tmp_path / "s.json")]) == 0
    document, pages = write_reports(tmp_path, monkeypatch, "s.json")
    headings = [html.unescape(text) for text in re.findall(r'class="(?:heading|verdict)">([^<]*)', document)]
    headings = [text for text in headings if text.isascii() and len(text) > 3]
    texts = list(map(read_visible_text, pages))
    assert len(headings) > 12
    assert re.search(".*".join(map(re.escape, headings)), " ".join(texts))
    assert not [text for text in texts if text.rstrip("0123456789 ").endswith(tuple(headings))]
    assert re.findall(r"Figure (\d)\.", " ".join(texts)) == ["1", "2", "3", "4"]
    assert "false positive rate" in " ".join(texts)  # an axis name, which a bitmap would not have as text


def test_pdf_cuts_no_digit_from_a_matrix_wider_than_the_page(tmp_path, monkeypatch):
    covariance = np.eye(9) - 1.23456e-6
    covariance[0, 8] = covariance[8, 0] = -7.33447e-6
    save_scene(build_scene([np.zeros(9), np.ones(9)], [covariance] * 2), tmp_path / "s.json")
    _, pages = write_reports(tmp_path, monkeypatch, "s.json")
    assert " ".join(map(read_visible_text, pages)).count("−7.33447") == 4
