"""`$…$` in titles, notes and questions."""

from xml.etree import ElementTree

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrica.model.reports.blocks import Latex, Paragraph
from quadrica.model.reports.user_text import parse_user_text, split_paragraphs
from quadrica.model.reports.writers.html import format_html_body
from quadrica.model.reports.writers.typst import TypstDocument


def list_formulas(text):
    parts = parse_user_text(text)
    return [] if isinstance(parts, str) else [part.source for part in parts if isinstance(part, Latex)]


def read_pdf_text(text):
    document = TypstDocument()
    content = document.compile_pdf("report", "", {"nodes": document.convert_items(split_paragraphs(text))})
    return pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$5 or $6", []),
        ("from $5-$6 a day", []),
        (r"\$x\$", []),
        ("$ x $", []),
        (r"$\nosuchcommand$ and $x^$", []),
        (r"$\def\a{\a\a}\a$", []),
        (r"Let $\mu_1$ be $2$, for $5", [r"\mu_1", "2"]),
        (r"$$\frac12 $$ and $x$", [r"\frac12 ", "x"]),
    ],
)
def test_only_valid_latex_between_dollar_signs_is_a_formula(text, expected):
    assert list_formulas(text) == expected


def test_line_breaks_make_paragraphs_except_in_a_displayed_formula():
    assert split_paragraphs("a\n$$x\n+ y$$\nb") == [Paragraph("a"), Paragraph(("$$x + y$$",)), Paragraph("b")]


def test_pdf_has_the_symbols_and_no_commands():
    text = read_pdf_text(
        r"$\hat\sigma_1^2 \le \begin{bmatrix}71&82\\93&\sqrt{44}\end{bmatrix}$ costs $5 or $6"
    )
    assert all(part in text for part in ("𝜎", "≤", "71", "44", "$5 or $6"))
    assert "\\" not in text


def test_text_inside_a_formula_is_never_markup_or_code():
    text = r"""$\text{<script>#panic()"} \href{https://example.org}{x}$ $\text{<b>#panic()"}$"""
    html = format_html_body(split_paragraphs(text), uses_mathml=True)
    assert ("<script" in html, "<b>" in html, "href=" in html, "<math" in html) == (False, False, False, True)
    assert "#panic()" in read_pdf_text(text)


TOKENS = r"""x 2 3.5 _ ^ { } ( ) [ ] | , ; & # " ' . - < é 日 \\ \, \frac \sqrt \left( \right) \left. \right|
\hat \cancel \text \mathbf \mathrm \sum \max \begin{bmatrix} \end{bmatrix} \begin{cases} \end{cases}
\begin{aligned} \end{aligned}
\color{red} \dfrac \binom \overline \underbrace \mu \not \limits \big( \quad \hspace{1e9em} \operatorname"""


@given(st.lists(st.lists(st.sampled_from(TOKENS.split()), min_size=1, max_size=9), min_size=20, max_size=20))
def test_any_formula_compiles_and_gives_well_formed_html(formulas):
    text = "\n".join(f"${' '.join(tokens)}$" for tokens in formulas)
    assert read_pdf_text(f"start\n{text}").strip().startswith("start")
    html = format_html_body(split_paragraphs(text), uses_mathml=True)
    assert len(ElementTree.fromstring(f"<body>{html}</body>")) == len(formulas)


@pytest.mark.parametrize("operator", [r"\arg\max", r"\operatorname*{arg\,max}", r"\operatorname{arg max}"])
def test_every_spelling_of_argmax_is_set_upright(operator):
    text = "".join(read_pdf_text(f"${operator}_i g_i$").split())
    assert "argmax" in text
    assert not {"*", "∗", "\\"} & set(text)
