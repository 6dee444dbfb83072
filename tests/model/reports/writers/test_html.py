from dataclasses import replace
from xml.etree import ElementTree

import pytest

from quadrica.model.reports.blocks import Math, Matrix, Paragraph, TableBlock
from quadrica.model.reports.writers.html import HtmlStyle, format_html, split_table

STYLE = HtmlStyle(12, "#000000", "#777777", "#ff0000", "#cccccc", "#ddddff")
TABLE = TableBlock([["", "aa", "bb", "cc"], ["r", "1", "2", "3"], ["s", "4", "5", "6"]], strong_column=3)


def parse_body(blocks, selected_link=None):
    return ElementTree.fromstring(format_html(blocks, STYLE, selected_link)).find("body")


@pytest.mark.parametrize("text", ["<b>x</b>", "&lt;", '"><img src="x">', "{x}"])
def test_text_is_escaped_in_every_block(text):
    table = TableBlock([[text, text], [text, Matrix(((Math(text),),))]], links=(text,))
    assert list(parse_body([Paragraph(text), Paragraph(text, link=1), table]).itertext()) == [text] * 6


def test_strong_row_and_column_are_highlighted():
    cells = parse_body([replace(TABLE, strong_row=1)]).iter()
    assert [cell.text for cell in cells if "selected" in cell.get("class", "")] == [
        "cc",
        "r",
        "1",
        "2",
        "3",
        "6",
    ]


def test_operator_stays_with_the_following_term():
    assert parse_body([Paragraph("x + y = 0")]).find("p").text == "x +\xa0y\xa0=\xa00"


def test_wide_table_is_split_with_its_headings_and_highlight():
    first, second = split_table(TABLE, 75, lambda text: 10 * len(text))
    assert (first.rows[1], first.strong_column) == (["r", "1", "2"], None)
    assert (second.rows[1], second.strong_column) == (["r", "3"], 1)
