"""The interface between a file format and the column parser, and its implementation for arrays of cells."""

import math
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ....arrays import Array, Indices, Mask
from ....errors import InputError, Remedy
from ....formatting import format_list, quote_text
from ....limits import MAX_CELLS, MAX_COLUMNS, check_limit
from ....progress import Progress
from ..escaping import unescape_formulas
from .delimiters import SAMPLE_CELL_COUNT, SAMPLE_LINE_COUNT, Row
from .layout import Layout, detect_layout

BATCH_CELL_COUNT = 500_000


@dataclass(frozen=True, eq=False)
class Batch:
    """Consecutive non-empty rows.

    Attributes:
        cells: (n, width) text without outer white space.
        lines: The line number (n,) of each row.
        is_overlong: Whether each row (n,) has a value beyond the last column.
        is_stored_number: Whether each cell (n, width) is a binary number in the file. None if all are text.
    """

    cells: pl.DataFrame
    lines: Indices
    is_overlong: Mask
    is_stored_number: Mask | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(ABC):
    """The cells of one table.

    Attributes:
        name: The printable file name.
        delimiter: The delimiter of a text file; otherwise empty.
        decimal: "point" if the format defines the decimal mark.
        declared_layout: The layout, if the format declares it.
        sheets: The names of the tables in the file, of which this is `sheet`.
        formula_lines: By column index, the last line with a formula that has no stored value.
        notes: Sentences on the parts of the file that cannot be read.
    """

    name: str
    delimiter: str = ""
    decimal: str | None = None
    declared_layout: Layout | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    formula_lines: frozendict[int, int] = frozendict()
    notes: tuple[str, ...] = ()

    @cached_property
    def layout(self) -> Layout:
        return self.declared_layout or detect_layout(self.get_sample_rows())

    @abstractmethod
    def get_sample_rows(self) -> list[Row]:
        """Return the first non-empty rows, including any title and header."""

    @abstractmethod
    def iterate_batches(self, progress: Progress) -> Iterator[Batch]:
        """Yield all data rows."""

    @abstractmethod
    def transpose(self) -> Source:
        """Return the source with its rows and columns exchanged."""

    def check_size(self, row_count: int) -> None:
        """Raise LimitError if `row_count` rows of this layout exceed the limits."""
        width = len(self.layout.names)
        check_limit(width, MAX_COLUMNS, "columns", Remedy("If they are samples, transpose", transpose=True))
        check_cell_count(row_count * width, self.name)


def check_cell_count(cell_count: int, name: str) -> None:
    """Raise LimitError if the file `name` has more than MAX_CELLS cells."""
    check_limit(cell_count, MAX_CELLS, f"cells in {name}", "Use fewer rows or columns.")


def find_sheet(sheet: str, sheets: Sequence[str], file_name: str) -> str:
    """Return the element of `sheets` that `sheet` gives by name or, failing that, by number from 1."""
    keys = {str(number): name for number, name in enumerate(sheets, 1)}
    keys |= {name.casefold(): name for name in sheets} | {name: name for name in sheets}
    if match := keys.get(sheet) or keys.get(sheet.casefold()):
        return match
    raise InputError(
        f"{file_name} has no sheet {quote_text(sheet)}.",
        Remedy(f"Choose one of: {format_list(sheets)}", sheet=None),
    )


def format_cell(value: object) -> str:
    """Return the text of a cell. A float is exact, an integral one has no decimals, and NaN is empty."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.replace("\r", "").strip())
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def _format_column(values: Array) -> tuple[pl.Series, Mask]:
    """Return the text (n,) of `values` (n,), and which of them are numbers."""
    if values.dtype.kind == "f":
        texts = pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0").fill_null("")
        return texts, np.ones(len(values), bool)
    items = values.tolist()
    is_number = np.array([type(item) in (int, float) for item in items], bool)
    return pl.Series(list(map(format_cell, items)), dtype=pl.String), is_number


@dataclass(frozen=True, eq=False, kw_only=True)
class GridSource(Source):
    """Cells in an array `values` (line_count, width) of floats, or of Python numbers and text."""

    values: Array

    def get_sample_rows(self) -> list[Row]:
        rows, row_limit = (
            [],
            min(SAMPLE_LINE_COUNT, max(21, SAMPLE_CELL_COUNT // max(1, self.values.shape[1]))),
        )
        for line, values in enumerate(self.values, 1):
            if any(cells := list(map(format_cell, values.tolist()))):
                rows.append(Row(line, cells))
                if len(rows) == row_limit:
                    break
        return rows

    def iterate_batches(self, progress: Progress) -> Iterator[Batch]:
        row_count, width = self.values.shape
        self.check_size(row_count)
        step = max(1_000, BATCH_CELL_COUNT // width)
        for start in range(self.layout.first_line - 1, row_count, step):
            progress(start / row_count)
            texts, masks = zip(*map(_format_column, self.values[start : start + step].T))
            cells = pl.DataFrame({str(index): column for index, column in enumerate(texts)})
            is_filled = cells.select(pl.any_horizontal(pl.all() != "")).to_series().to_numpy()
            lines = start + 1 + np.flatnonzero(is_filled)
            cells = cells.filter(is_filled).select(unescape_formulas(pl.all()))
            yield Batch(cells, lines, np.zeros(len(lines), bool), np.array(masks).T[is_filled])

    def transpose(self) -> Source:
        values = self.values
        if self.declared_layout is None:  # a title above the table would become a column
            rows = self.get_sample_rows()
            widest = max((row.filled_count for row in rows), default=0)
            values = values[next((row.line - 1 for row in rows if 2 * row.filled_count > widest), 0) :]
        elif any(self.layout.names):
            values = np.vstack([np.array(self.layout.names, object), values])
        return GridSource(
            name=self.name, delimiter=self.delimiter, sheets=self.sheets, sheet=self.sheet, values=values.T
        )


def create_declared_source(
    name: str,
    values: Array,
    names: Sequence[str],
    label_index: int | None = None,
    value_labels: dict[int, dict[str, str]] | None = None,
) -> GridSource:
    """Return the source of the data rows `values` (n, width). The other arguments are as in `Layout`."""
    if not (sample := GridSource(name=name, values=values).get_sample_rows()):
        raise InputError(f"{name} is empty. It needs a row for each sample.")
    layout = Layout(tuple(names), tuple(sample), label_index, value_labels or {})
    return GridSource(name=name, values=values, declared_layout=layout)
