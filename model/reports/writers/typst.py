"""Blocks, figures and commands as a PDF file. They reach the template resources/document.typ as JSON data."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from typing import Any, Literal

lazy import typst

from ...formatting import escape_control_characters
from ...shell_quoting import IS_WINDOWS
from ..blocks import Block, Cell, Matrix, Paragraph, TableBlock
from ..write_up import TEXT_WIDTH, ShellCommand, split_table_for_page, wrap_command
from .html import measure_cell
from .typst_math import convert_math

PAPERS = frozendict(a4="a4", letter="us-letter")
"""Typst's name for each paper size."""
MAX_UNBROKEN_LINES = 16
"""A taller table may continue on the next page."""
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


def _convert_cell(cell: Cell) -> list[str | Node]:
    """Return the runs of `cell`: literal strings, and formulas."""
    if isinstance(cell, Matrix):
        rows = (", ".join(convert_math([entry])[0] for entry in row) for row in cell.rows)
        return [{"source": f"display(mat({'; '.join(rows)}))", "names": []}]
    runs: list[str | Node] = []
    for is_plain, group in groupby([cell] if isinstance(cell, str) else cell, lambda part: type(part) is str):
        text = "".join(parts := list(group))
        if is_plain or _PLAIN_NUMBER.fullmatch(text):  # the text font has the same digits, and is faster
            runs.append(_escape_text(text))
        else:
            source, names = convert_math(parts)
            runs += [" "] if text.startswith(" ") else []
            runs.append({"source": source, "names": list(map(escape_control_characters, names))})
            runs += [" "] if text.endswith(" ") else []
    return runs


def _estimate_width(text: str) -> float:
    """Return the approximate width of `text` in the CSS pixels of TEXT_WIDTH. A power of ten is wider."""
    return 6.5 * (len(text) + 3 * text.count("e−")) + 10


def _convert_block(block: Block, max_width: float) -> Node:
    if isinstance(block, Paragraph):
        return {"kind": block.tone, "runs": _convert_cell(block.text)}
    width = sum(max(measure_cell(cell, _estimate_width) for cell in column) for column in zip(*block.rows))
    return {
        "kind": "table",
        "rows": [list(map(_convert_cell, row)) for row in block.rows],
        "strong_row": block.strong_row,
        "strong_column": block.strong_column,
        "is_tall": sum(
            max(len(cell.rows) if isinstance(cell, Matrix) else 1 for cell in row) for row in block.rows
        )
        > MAX_UNBROKEN_LINES,
        "may_overflow": width > 0.5 * max_width,
    }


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

    def convert_items(
        self, items: Iterable[Block | Picture | ShellCommand], max_width: float = TEXT_WIDTH
    ) -> list[Node]:
        """Return the nodes of `items`. A table wider than `max_width`, as in TEXT_WIDTH, is split."""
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
                    parts = split_table_for_page(item, _estimate_width, max_width)
                    nodes += (_convert_block(part, max_width) for part in parts)
                case Paragraph():
                    nodes.append(_convert_block(item, max_width))
        return nodes

    def compile_pdf(
        self, layout: Literal["report", "handout", "sheets", "keys"], title: str, fields: Mapping[str, object]
    ) -> bytes:
        """Return the PDF file that the template's function `layout` sets from `fields`."""
        data = {"layout": layout, "title": escape_control_characters(title), **fields}
        sources: Any = {  # typst's stubs omit this form of its input
            "main.typ": files("quadrica.resources").joinpath("document.typ").read_bytes(),
            "data.json": json.dumps(data, ensure_ascii=False).encode(errors="replace"),
            **self._files,
        }
        return typst.compile(sources, pdf_tags=False)
