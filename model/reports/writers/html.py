"""Blocks as HTML, in the subset that Qt's rich text supports or with MathML for a browser."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby, islice
lazy from string.templatelib import Template

from ..blocks import Block, Cell, Latex, Math, Matrix, Paragraph, TableBlock, Text, Variable, get_plain_text
lazy from . import mathml
lazy from .latex_input import parse_latex

PADDING = 5
"""Pixels on each side of a paragraph or a table."""
MATRIX_FONT_SCALE = 0.9
_COLUMN_GAP, _MATRIX_COLUMN_GAP, _BRACKET_WIDTH = 3, 7, 3
_FORMULA_START = re.compile(r"\s*(?:[=@]|[-+](?![\d.]*$))")
_SUBSCRIPT = re.compile(r"_([A-Z])")
_SPACE_IN_TERM = re.compile(r"(?<=\s[-−+=<>|]) | (?== 0$)")


@dataclass(frozen=True)
class HtmlStyle:
    """The font size in pixels, and hexadecimal colours."""

    font_size: int
    text_colour: str
    muted_colour: str
    warning_colour: str
    rule_colour: str
    highlight_colour: str


PRINT_STYLE = HtmlStyle(13, "#111111", "#555555", "#a33a00", "#999999", "#e6eefa")
"""For documents and the clipboard, whatever the window's theme."""


class _Markup(str):
    """HTML that needs no escaping."""

    __slots__ = ()


def _render(template: Template) -> _Markup:
    """Return `template` as HTML, with every interpolation escaped unless it is `_Markup`."""
    return _join(
        part
        if isinstance(part, str)
        else part.value
        if isinstance(part.value, _Markup)
        else escape(str(part.value))
        for part in template
    )


def _join(fragments: Iterable[str]) -> _Markup:
    return _Markup("".join(fragments))


def list_links(blocks: list[Block]) -> list[object]:
    """Return the distinct links of `blocks`. In the HTML, the link at index i has the address "#i"."""
    links = (
        link for block in blocks for link in (block.links if isinstance(block, TableBlock) else [block.link])
    )
    return [link for link in dict.fromkeys(links) if link is not None]


def format_html(blocks: list[Block], style: HtmlStyle, selected_link: object = None) -> str:
    """Return `blocks` as an HTML document, with the paragraphs of `selected_link` highlighted."""
    body = format_html_body(blocks, list_links(blocks), selected_link)
    return _render(t"<html><head><style>{format_style_sheet(style)}</style></head><body>{body}</body></html>")


def format_clipboard_html(blocks: list[Block]) -> str:
    """Return `blocks` as HTML whose tables paste as cells, with minus signs that spreadsheets can read."""

    def convert_cell(cell: Cell) -> Cell:
        if isinstance(cell, Matrix):
            return Matrix(tuple(tuple(Math(entry.replace("−", "-")) for entry in row) for row in cell.rows))
        if isinstance(cell, Math):
            return cell.replace("−", "-")
        text = get_plain_text(cell)
        return f"'{text}" if _FORMULA_START.match(text) else text

    body = format_html_body(
        [
            TableBlock([list(map(convert_cell, row)) for row in block.rows])
            if isinstance(block, TableBlock)
            else block
            for block in blocks
        ]
    )
    head = _render(t'<meta charset="utf-8"><style>{format_style_sheet(PRINT_STYLE)}</style>')
    return _render(t"<html><head>{head}</head><body>{body}</body></html>")


def format_html_body(
    blocks: list[Block],
    links: Sequence[object] = (),
    selected_link: object = None,
    *,
    is_first: bool = True,
    uses_mathml: bool = False,
) -> _Markup:
    """Return the elements of `blocks`. Only `links` become anchors; `is_first` omits the top margin.

    With `uses_mathml`, formulas and matrices are MathML, which browsers support and Qt does not.
    """
    fragments: list[str] = []
    for link, group in groupby(blocks, lambda block: block.link if isinstance(block, Paragraph) else None):
        content = _join(
            _format_table(block, links, uses_mathml)
            if isinstance(block, TableBlock)
            else _format_paragraph(
                block,
                links,
                uses_mathml,
                is_first=index == 0 and (link is not None or (is_first and not fragments)),
            )
            for index, block in enumerate(group)
        )
        if link is not None:  # one cell, so that the highlight also covers the margins between paragraphs
            classes = "linked selected" if link == selected_link else "linked"
            content = _render(
                t'<table width="100%" cellspacing="0"><tr><td class="{classes}">{content}</td></tr></table>'
            )
        fragments.append(content)
    return _join(fragments)


def format_style_sheet(style: HtmlStyle) -> _Markup:
    """Return the CSS rules for the elements of `format_html_body`."""
    size, border = style.font_size, f"1px solid {style.text_colour}"
    return _render(t"""
        p {{ white-space: pre-wrap; margin: 2px {PADDING}px 0 {PADDING}px; line-height: 112% }}
        p.strong, p.warning {{ margin-top: {round(0.7 * size)}px }}
        p.heading {{ margin-top: {size}px }}
        p.first {{ margin-top: 2px }}
        .strong, .heading, .verdict {{ font-weight: bold }}
        .verdict {{ font-size: {round(1.2 * size)}px }}
        .muted, th {{ color: {style.muted_colour} }}
        .warning {{ color: {style.warning_colour} }}
        .selected {{ background-color: {style.highlight_colour} }}
        a {{ color: {style.text_colour}; text-decoration: none }}
        .muted a {{ color: {style.muted_colour} }}
        table.grid {{ margin: 4px 0 2px 0; border-collapse: collapse }}
        th, td.cell {{ white-space: pre; vertical-align: middle; padding: 2px {_COLUMN_GAP}px 2px 0 }}
        th {{ font-weight: normal; border-bottom: 1px solid {style.rule_colour} }}
        th.label, td.label {{ padding-left: {PADDING}px }}
        td.linked {{ padding: 4px 0 }}
        table.matrix {{ border-collapse: collapse }}
        td.entry {{ white-space: pre; font-size: {round(MATRIX_FONT_SCALE * size)}px }}
        td.gap {{ padding-left: {round(_MATRIX_COLUMN_GAP * size / 12)}px }}
        td.open, td.close {{ font-size: 1px; border-top: {border}; border-bottom: {border} }}
        td.open {{ border-left: {border} }}
        td.close {{ border-right: {border} }}
        math {{ font-size: 1.12em; padding: 0.12em 0; math-style: normal }}
        mtd {{ text-align: right; text-align: -webkit-right; padding: 0.15em 0.35em }}
    """)


def format_inline_html(
    text: Text, link: object = None, links: Sequence[object] = (), uses_mathml: bool = True
) -> _Markup:
    """Return the content of an element with `text`. It is an anchor if `link` is among `links`."""

    def format_part(part: str) -> str:
        if uses_mathml and isinstance(part, Latex) and (formula := parse_latex(part.source)):
            return formula.mathml
        return _SUBSCRIPT.sub(r"<sub>\1</sub>", escape(part)) if isinstance(part, Math) else escape(part)

    runs = groupby(
        [text] if isinstance(text, str) else text,
        lambda part: uses_mathml and isinstance(part, Math | Variable),
    )
    content = _join(
        mathml.format_formula(parts) if is_formula else _join(map(format_part, parts))
        for is_formula, parts in runs
    )
    return content if link not in links else _render(t'<a href="#{links.index(link)}">{content}</a>')


def _format_paragraph(
    paragraph: Paragraph, links: Sequence[object], uses_mathml: bool, *, is_first: bool
) -> _Markup:
    # A line never ends in an operator, and "= 0" is never alone on a line.
    characters = iter(_SPACE_IN_TERM.sub("\N{NO-BREAK SPACE}", get_plain_text(paragraph.text)))
    parts = [paragraph.text] if isinstance(paragraph.text, str) else paragraph.text
    joined = [type(part)("".join(islice(characters, len(part)))) for part in parts]
    text = tuple(part if isinstance(part, Latex) else other for part, other in zip(parts, joined))
    classes = paragraph.tone + (" first" if is_first else "")
    return _render(t'<p class="{classes}">{format_inline_html(text, paragraph.link, links, uses_mathml)}</p>')


def _format_matrix(matrix: Matrix, uses_mathml: bool) -> _Markup:
    if uses_mathml:
        return _Markup(mathml.format_matrix(matrix))
    rows = [
        _join(
            _render(t'<td class="entry{(" gap" if index else "")}" align="right">{entry}</td>')
            for index, entry in enumerate(row)
        )
        for row in matrix.rows
    ]
    opening, closing = (
        _render(t'<td class="{side}" rowspan="{len(rows)}" width="{_BRACKET_WIDTH}"></td>')
        for side in ("open", "close")
    )
    rows[0] = _join((opening, rows[0], closing))
    body = _join(_render(t"<tr>{row}</tr>") for row in rows)
    return _render(t'<table class="matrix" align="right" cellspacing="0" cellpadding="0">{body}</table>')


def _format_table(table: TableBlock, links: Sequence[object], uses_mathml: bool) -> _Markup:
    rows = []
    for row_index, row in enumerate(table.rows):
        link = table.links[row_index - 1] if 0 < row_index <= len(table.links) else None
        tag, cells = "td" if row_index else "th", []
        for column_index, cell in enumerate(row):
            is_selected = row_index == table.strong_row or column_index == table.strong_column
            classes = "cell" + (" label" if column_index == 0 else "") + (" selected" if is_selected else "")
            alignment = "right" if column_index else "left"
            content = (
                _format_matrix(cell, uses_mathml)
                if isinstance(cell, Matrix)
                else format_inline_html(cell, link, links, uses_mathml)
            )
            cells.append(_render(t'<{tag} class="{classes}" align="{alignment}">{content}</{tag}>'))
        rows.append(_render(t"<tr>{_join(cells)}</tr>"))
    rows[0] = _render(t"<thead>{rows[0]}</thead>")  # repeated on each printed page
    # At 100%, rounding can exceed the viewport by one pixel.
    return _render(t'<table class="grid" width="99.5%" cellspacing="0">{_join(rows)}</table>')


def measure_cell(cell: Cell, measure_text: Callable[[str], float]) -> float:
    """Return the pixels that `cell` needs. One with a parenthesis gets a wider gap to its neighbour."""
    if not isinstance(cell, Matrix):
        text = get_plain_text(cell)
        return measure_text(text + ("0" if " (" in text else ""))
    widths = [MATRIX_FONT_SCALE * max(map(measure_text, column)) for column in zip(*cell.rows)]
    return 1.03 * sum(widths) + measure_text("0") * (len(widths) - 1) + 2 * _BRACKET_WIDTH + 3


def split_table(
    table: TableBlock, max_width: float, measure_text: Callable[[str], float]
) -> Iterator[TableBlock]:
    """Yield groups of columns that each fit in `max_width` pixels, with the row headings repeated.

    `measure_text` returns a text's width in pixels. A group has at least one column, even if it is too wide.
    """
    widths = [
        max(measure_cell(cell, measure_text) for cell in column) + _COLUMN_GAP + 1
        for column in zip(*table.rows)
    ]
    start = 1
    for stop in range(2, len(widths) + 1):
        if stop == len(widths) or PADDING + widths[0] + sum(widths[start : stop + 1]) > max_width:
            strong_column = table.strong_column or 0
            yield replace(
                table,
                rows=[[row[0], *row[start:stop]] for row in table.rows],
                strong_column=strong_column - start + 1 if start <= strong_column < stop else None,
            )
            start = stop
