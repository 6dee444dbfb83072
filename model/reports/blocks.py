"""The content of a panel or a report, independent of its output format."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from ..arrays import Floats
from ..formatting import format_number
from .digits import adjust_digits


class Math(str):
    """A formula in Unicode, written by this program. Users' text is always a plain `str` or a `Variable`."""

    __slots__ = ()


class Variable(str):
    """A feature's name inside a formula."""

    __slots__ = ()


class Latex(str):
    """A valid LaTeX formula between dollar signs. A writer that cannot set it shows it as typed."""

    __slots__ = ()

    @property
    def source(self) -> str:
        return self[2:-2] if self.is_displayed else self[1:-1]

    @property
    def is_displayed(self) -> bool:
        return self.startswith("$$")


Text = str | tuple[str, ...]
Tone = Literal["plain", "heading", "verdict", "strong", "muted", "warning"]


@dataclass(frozen=True)
class Matrix:
    """A matrix or column vector inside a table cell."""

    rows: tuple[tuple[Math, ...], ...]


Cell = Text | Matrix


@dataclass(frozen=True)
class Paragraph:
    """Wrapped text. The window reports a click on it with the value `link`."""

    text: Text
    tone: Tone = "plain"
    link: object = None


@dataclass(frozen=True)
class TableBlock:
    """Cells whose first row and first column are headings.

    Attributes:
        strong_row: The index of a row to highlight.
        strong_column: The index of a column to highlight.
        links: For each row below the first, the value with which the window reports a click on it.
    """

    rows: list[list[Cell]]
    strong_row: int | None = None
    strong_column: int | None = None
    links: tuple[object, ...] = ()


Block = Paragraph | TableBlock
SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MAX_BRIEF_ORDER = 4
"""A panel shows matrices up to this order; copies and reports show all."""


def make_heading(text: str) -> Paragraph:
    """Return a section heading."""
    return Paragraph(text, "heading")


def typeset_number(value: float, digits: int = 4) -> Math:
    """Return `value` with `digits` significant digits, unless the user has chosen another count."""
    return Math(format_number(value, adjust_digits(digits)))


def typeset_probability(value: float, decimals: int = 4, max_decimals: int = 15) -> Math:
    """Return `value` with fixed, adjusted `decimals`, or with two significant digits if that is more."""
    decimals = min(adjust_digits(decimals), max_decimals)
    if value == 0 or value >= 10.0 ** (1 - decimals):
        return Math(f"{value:.{decimals}f}")
    return Math(format_number(value, 2))


def typeset_exponential(logarithm: float, digits: int = 4) -> Math:
    """Return exp(`logarithm`), also where a float would underflow or overflow."""
    if abs(logarithm) < 700 or math.isinf(logarithm):
        return typeset_number(math.exp(logarithm), digits)
    exponent, fraction = divmod(logarithm / math.log(10), 1)
    if abs(exponent) > 1e9:
        return Math("≈0")
    return Math(f"{10**fraction:.3f}e{exponent:.0f}".replace("-", "−"))


def typeset_matrix(values: Floats, brief: bool = False, digits: int = 4) -> Cell:
    """Return a matrix, or a vector as a column. With `brief`, a large one is replaced by its shape."""
    rows = values.reshape(len(values), -1)
    if rows.size == 1:
        return typeset_number(rows.item(), digits)
    if brief and len(rows) > (MAX_BRIEF_ORDER if rows.shape[1] > 1 else 2 * MAX_BRIEF_ORDER):
        return f"{rows.shape[0]}×{rows.shape[1]}, see Copy"
    typeset = cache(partial(typeset_number, digits=digits))  # symmetric entries are formatted once
    return Matrix(tuple(tuple(map(typeset, row)) for row in rows.tolist()))


def extract_matrices(
    table: TableBlock, is_too_large: Callable[[Matrix], bool]
) -> tuple[TableBlock, list[tuple[Cell, Cell, TableBlock]]]:
    """Replace each matrix of `table` that `is_too_large` with "see below".

    Also returns, for each of those, its row heading, its column heading and a table of numbered entries.
    """
    rows, extracted = [list(row) for row in table.rows], []
    for row in rows:
        for index, cell in enumerate(row):
            if isinstance(cell, Matrix) and is_too_large(cell):
                extracted.append((row[0], rows[0][index], _tabulate_matrix(cell)))
                row[index] = "see below"
    return replace(table, rows=rows), extracted


def _tabulate_matrix(matrix: Matrix) -> TableBlock:
    rows = matrix.rows if len(matrix.rows[0]) > 1 else tuple(zip(*matrix.rows))
    return TableBlock(
        [
            ["", *(str(index + 1) for index in range(len(rows[0])))],
            *([str(index + 1) if len(rows) > 1 else "", *row] for index, row in enumerate(rows)),
        ]
    )


def get_plain_text(text: Text) -> str:
    """Join the parts of `text`."""
    return text if isinstance(text, str) else "".join(text)
