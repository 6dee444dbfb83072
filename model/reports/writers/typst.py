"""Blocks, figures and commands as a PDF file. They reach the template resources/document.typ as JSON data."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import Any, Literal

lazy import typst

from ...formatting import escape_control_characters
from ...shell_quoting import IS_WINDOWS
from ..blocks import Block, Cell, Latex, Math, Matrix, Paragraph, TableBlock, Variable
from ..user_text import parse_user_text
from ..write_up import ShellCommand, split_table_for_page, wrap_command
from .html import PRINT_STYLE
from .typst_math import convert_math, shrink_fractions
lazy from .latex_input import parse_latex

PAPERS = frozendict(a4="a4", letter="us-letter")
"""Typst's name for each paper size."""
MAX_UNBROKEN_LINES = 16
"""A taller table may continue on the next page."""
MIN_TABLE_SCALE = 0.75
"""A table is split if it would need smaller type than this to fit."""
CELL_PADDING, MAX_TEXT_CELL_WIDTH = 1.2, 24.0
_CHARACTER_WIDTHS = (
    dict.fromkeys("0123456789abcdeghknopquvxyz", 0.52)
    | dict.fromkeys(" .,:()fijlrst⁰¹²³⁻ᵀᵢ₀₁₂₃", 0.38)
    | dict.fromkeys("mMW%@", 1.0)
)
"""In em, as are CELL_PADDING and MAX_TEXT_CELL_WIDTH."""
_FRACTION = re.compile("([0-9]+)/([0-9]+)")
_PLAIN_NUMBER = re.compile(r"−?[0-9.]+")

type Node = dict[str, Any]
"""The JSON data of one element of the template."""


@dataclass(frozen=True)
class Picture:
    """The `content` of an SVG or PNG file, whose natural `width` is in points."""

    content: bytes
    file_format: str
    width: float
    caption: str = ""


def _escape_text(text: str) -> str:
    return "\n".join(map(escape_control_characters, text.split("\n")))


def _convert_latex(latex: Latex) -> Node:
    formula = parse_latex(latex.source)
    assert formula
    return {"source": formula.typst, "names": formula.names, "is_displayed": latex.is_displayed}


def convert_cell(cell: Cell) -> list[str | Node]:
    """Return the runs of `cell`: literal strings, and formulas."""
    if isinstance(cell, Matrix):
        rows = (", ".join(convert_math([entry])[0] for entry in row) for row in cell.rows)
        return [{"source": f"display(mat({shrink_fractions('; '.join(rows))}))", "names": []}]
    runs: list[str | Node] = []
    parts = [cell] if isinstance(cell, str) else list(cell)
    for kind, group in groupby(parts, lambda part: Math if isinstance(part, Variable) else type(part)):
        text = "".join(parts := list(group))
        if kind is Latex:
            runs += (_convert_latex(Latex(part)) for part in parts)
        elif kind is str or _PLAIN_NUMBER.fullmatch(text):  # the text font has the same digits, and is faster
            runs.append(_escape_text(text))
        else:
            source, names = convert_math(parts)
            runs += [" "] if text.startswith(" ") else []
            runs.append({"source": source, "names": list(map(escape_control_characters, names))})
            runs += [" "] if text.endswith(" ") else []
    return runs


@lru_cache(maxsize=4096)
def _estimate_width(text: str, is_math: bool = False) -> float:
    """Return an upper estimate of the width of `text` in em. An exponent becomes a power of ten."""
    if is_math:
        text = _FRACTION.sub(lambda match: max(match.groups(), key=len) + " ", text)
    return 1.5 * len(re.findall("[0-9]e[−0-9]", text)) + sum(
        _CHARACTER_WIDTHS.get(character, 0.8 if character < "\u2e80" else 1) for character in text
    )


def _estimate_cell_width(cell: Cell) -> float:
    if isinstance(cell, Matrix):
        return (
            sum(max(_estimate_width(entry, True) for entry in column) + 0.8 for column in zip(*cell.rows))
            + 0.6
        )
    parts = [cell] if isinstance(cell, str) else cell
    width = sum(_estimate_width(part, isinstance(part, Math)) for part in parts)
    if width > MAX_TEXT_CELL_WIDTH:  # it wraps, but only between words
        return max([MAX_TEXT_CELL_WIDTH, *map(_estimate_width, "".join(parts).split())])
    return width


def _convert_block(block: Block, width: float) -> Node:
    if isinstance(block, Paragraph):
        return {"kind": block.tone, "runs": convert_cell(block.text)}
    column_widths = [max(map(_estimate_cell_width, column)) + CELL_PADDING for column in zip(*block.rows)]
    line_count = sum(
        max(len(cell.rows) if isinstance(cell, Matrix) else 1 for cell in row) for row in block.rows
    )
    return {
        "kind": "table",
        "rows": [list(map(convert_cell, row)) for row in block.rows],
        "strong_row": block.strong_row,
        "strong_column": block.strong_column,
        "is_tall": line_count > MAX_UNBROKEN_LINES,
        "column_widths": column_widths,  # for Typst to measure them would double the compilation time
        "scale": min(1, width / sum(column_widths)),
    }


def _split_table(table: TableBlock, width: float) -> Iterator[Block]:
    pixels_per_em = PRINT_STYLE.font_size
    return split_table_for_page(
        table,
        lambda text: pixels_per_em * (_estimate_width(text) + 0.7),
        pixels_per_em * width / MIN_TABLE_SCALE,
    )


@cache
def _load_fonts() -> typst.Fonts:
    """Return the embedded and the system fonts. The search takes longer than most compilations."""
    return typst.Fonts()


class TypstDocument:
    """Converts content to the template's data, keeps the files of its pictures, and compiles it once."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def add_picture(self, picture: Picture) -> Node:
        """Return the node of `picture`."""
        path = f"figure-{len(self._files)}.{picture.file_format}"
        self._files[path] = picture.content
        return {
            "kind": "picture",
            "path": path,
            "width": picture.width,
            "caption": _escape_text(picture.caption),
        }

    def convert_items(self, items: Iterable[Block | Picture | ShellCommand], width: float = 48) -> list[Node]:
        """Return the nodes of `items`. `width` is that of their column in em; the default is a report's."""
        nodes: list[Node] = []
        for item in items:
            match item:
                case Picture():
                    nodes.append(self.add_picture(item))
                case ShellCommand(text):
                    # A PDF has no soft line breaks, and Windows shells differ in how they continue a line.
                    nodes.append(
                        {"kind": "command", "text": _escape_text(text if IS_WINDOWS else wrap_command(text))}
                    )
                case TableBlock():
                    nodes += (_convert_block(part, width) for part in _split_table(item, width))
                case Paragraph():
                    nodes.append(_convert_block(item, width))
        return nodes

    def compile_pdf(
        self,
        layout: Literal["report", "solution", "handout", "sheets", "keys"],
        title: str,
        fields: Mapping[str, object],
    ) -> bytes:
        """Return the PDF file that the template's function `layout` sets from `fields`."""
        heading = convert_cell(parse_user_text(title))
        data = {"layout": layout, "title": escape_control_characters(title), "heading": heading, **fields}
        return typst.compile(self._gather_sources(data), font_paths=_load_fonts(), pdf_tags=False)

    def compile_screen_text(self, fields: Mapping[str, object]) -> bytes:
        """Return the PNG file that the template's function `screen` sets from `fields`, a pixel a point."""
        sources = self._gather_sources({"layout": "screen", "title": "", **fields})
        return typst.compile(sources, font_paths=_load_fonts(), format="png", ppi=72)

    def _gather_sources(self, data: Mapping[str, object]) -> Any:  # typst's stubs omit this form of input
        return {
            "main.typ": files("quadrica.resources").joinpath("document.typ").read_bytes(),
            "data.json": json.dumps(data, ensure_ascii=False).encode(errors="replace"),
            **self._files,
        }
