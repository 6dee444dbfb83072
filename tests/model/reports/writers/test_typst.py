"""Formulas become mathematics, and users' text stays text."""

import unicodedata

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quadrica.model.reports.blocks import Math, Matrix, Paragraph, TableBlock, Variable
from quadrica.model.reports.write_up import ShellCommand
from quadrica.model.reports.writers.typst import TypstDocument
from quadrica.model.reports.writers.typst_math import convert_math


def compile_pages(items, title=""):
    document = TypstDocument()
    content = document.compile_pdf("report", title, {"nodes": document.convert_items(items)})
    return [page.get_textpage() for page in pypdfium2.PdfDocument(content)]


def read_within_margins(pages):
    return "".join(page.get_text_bounded(55, 60, 541, 800) for page in pages)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(3/16)x₁²", "dfrac(3, 16) x_(1)^(2)"),
        ("(ln 2)/3", 'dfrac(op("ln") 2, 3)'),
        ("3√2/4", "dfrac(3 sqrt(2), 4)"),
        ("√(1/2)", "sqrt(dfrac(1, 2))"),
        ("Σᵢ⁻¹", "Σ_(i)^(− 1)"),
        ("1.5e−12", "1.5 times 10^(−12)"),
        ("2·3", "2 dot.op 3"),
        ("‖x−μ‖²/(2σ)", "dfrac(norm(x − μ)^(2), 2 σ)"),
    ],
)
def test_formula_has_the_expected_structure(formula, expected):
    assert convert_math([Math(formula)]) == (expected, [])


@pytest.mark.parametrize("formula", ["ln(1/2)", "(1/2)²", "(−1/2)x", "2(1/2)"])
def test_significant_parentheses_stay(formula):
    assert "lr(" in convert_math([Math(formula)])[0]


def test_numerator_is_above_the_denominator():
    (page,) = compile_pages([Paragraph(Math("(3/7)x"))])
    above, below = (page.get_charbox(page.search(digit).get_next()[0]) for digit in "37")
    assert above[1] > below[3]
    assert above[0] == pytest.approx(below[0], abs=1)


@pytest.mark.parametrize("name", ["#x $y$ <b>", '") #panic() \\', "*a* _b_ @c // d", "Жук ñ", "--a... 'b'"])
def test_users_text_stays_literal(name):
    items = [
        Paragraph(name, "heading"),
        Paragraph((Math("2·"), Variable(name), Math("²"))),
        TableBlock([["", name], ["row", "1"]]),
        ShellCommand(name),
    ]
    assert read_within_margins(compile_pages(items, name.replace("$", r"\$"))).count(name) == 5


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.text("0129.e−-+/·√()[]|²₁ᵀ_^ ,;xlnΦ½′=<%\u0302", max_size=12), min_size=30, max_size=30))
def test_any_formula_compiles(formulas):
    assert compile_pages([Paragraph(Math(formula)) for formula in formulas])


@pytest.mark.parametrize("separator", [" + ", ", "])
def test_long_formula_wraps_within_the_margins(separator):
    text = read_within_margins(compile_pages([Paragraph(Math(f"({separator.join(['777x'] * 90)}) = 0"))]))
    assert unicodedata.normalize("NFKC", text).count("777") == 90


@pytest.mark.parametrize("column_count", [6, 9, 12, 40])
def test_wide_table_loses_no_entry(column_count):
    entries = (Math("−0.7654321"),) * column_count
    tables = [
        TableBlock([["", *"a" * column_count], ["b", *entries]]),
        TableBlock([["", "c"], ["d", Matrix((entries,) * 2)]]),
    ]
    assert read_within_margins(compile_pages(tables)).count("0.7654321") == 3 * column_count
