from xml.etree import ElementTree

import pytest

from quadrica.model.reports.blocks import Math, Matrix, Paragraph, TableBlock, Variable
from quadrica.model.reports.writers.html import format_html_body


def parse_blocks(*blocks, uses_mathml=True):
    body = format_html_body(list(blocks), uses_mathml=uses_mathml).replace("<wbr>", "")
    return ElementTree.fromstring(f"<div>{body}</div>")


def list_operands(root, tag):
    return [tuple("".join(child.itertext()) for child in element) for element in root.iter(tag)]


@pytest.mark.parametrize(
    ("formula", "tag", "expected"),
    [
        ("(3/16)x₁² − 59/16 − (1/4) ln 2", "mfrac", [("3", "16"), ("59", "16"), ("1", "4")]),
        ("(3/16)x₁²", "msubsup", [("x", "1", "2")]),
        ("Φ(−3√2/4)", "mfrac", [("32", "4")]),
        ("√(1+2)", "msqrt", [("1+2",)]),
        ("(x−μ)/σ", "mfrac", [("x−μ", "σ")]),
        ("P(ω1)/P(ω2) + ln 3/2", "mfrac", [("P(ω1)", "P(ω2)")]),
        ("Σ⁻¹ + 1.5e−7", "msup", [("Σ", "−1"), ("10", "−7")]),
        ("(0, 1] < ω12", "msub", [("ω", "12")]),
    ],
)
def test_formula_has_the_structure_of_its_text(formula, tag, expected):
    assert list_operands(parse_blocks(Paragraph(Math(formula))), tag) == expected


def test_names_stay_text():
    name = "<b>1/2 & x²</b>"
    root = parse_blocks(Paragraph((name, Math("2"), Variable(name))))
    assert "".join(root.itertext()) == f"{name}2{name}"
    assert not {element.tag for element in root.iter()} & {"b", "mfrac", "msup"}


def test_matrix_is_mathml_only_on_request():
    table = TableBlock([["", "Σ"], ["A", Matrix(((Math("1"), Math("2")), (Math("3"), Math("4"))))]])
    assert list_operands(parse_blocks(table), "mtr") == [("1", "2"), ("3", "4")]
    assert not list(parse_blocks(table, uses_mathml=False).iter("math"))
