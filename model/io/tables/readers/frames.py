"""pandas and Polars data frames. Their rows are numbered from 1, in place of lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ....errors import InputError
from ....progress import Progress
from .delimiters import Row
from .layout import Layout
from .source import BATCH_CELL_COUNT, Batch, Source, format_cell

NAME = "the data frame"
SAMPLE_ROW_COUNT = 30


def _format_column(column: pl.Series) -> pl.Series:
    """Return the text of each cell, which is empty for a missing one."""
    if column.dtype.is_float():
        return column.cast(pl.Float64).fill_nan(None).cast(pl.String).str.strip_suffix(".0").fill_null("")
    if (
        column.dtype == pl.Boolean
        or column.dtype.is_nested()
        or column.dtype in (pl.Object, pl.Duration, pl.Binary)
    ):
        return pl.Series(column.name, list(map(format_cell, column.to_list())), pl.String)
    return column.cast(pl.String).str.strip_chars().str.normalize("NFC").fill_null("")


@dataclass(frozen=True, eq=False, kw_only=True)
class FrameSource(Source):
    """The cells of `frame`, whose columns are named by their indices."""

    frame: pl.DataFrame

    def get_sample_rows(self) -> list[Row]:
        return list(self.layout.sample)

    def iterate_batches(self, progress: Progress) -> Iterator[Batch]:
        self.check_size(len(self.frame))
        step = max(1_000, BATCH_CELL_COUNT // self.frame.width)
        is_number = np.array([dtype.is_numeric() for dtype in self.frame.dtypes])
        for start in range(0, len(self.frame), step):
            progress(start / len(self.frame))
            cells = pl.DataFrame([_format_column(column) for column in self.frame.slice(start, step)])
            lines = np.arange(start + 1, start + 1 + len(cells))
            yield Batch(cells, lines, np.zeros(len(cells), bool), np.broadcast_to(is_number, cells.shape))

    def transpose(self) -> Source:
        raise InputError("A data frame is read as it is. Transpose it yourself, and omit transpose.")


def _convert_pandas_column(column: Any) -> pl.Series:
    """Convert without Arrow, which pandas does not require."""
    if column.dtype.kind in "iuf":
        is_whole = column.dtype.kind != "f" and not column.hasnans
        return pl.Series(column.to_numpy() if is_whole else column.to_numpy(float, na_value=np.nan))
    codes, levels = column.factorize()
    return pl.Series(["", *map(format_cell, levels.tolist())], dtype=pl.String).gather(codes + 1)


def is_frame(value: object) -> bool:
    """Test whether `value` is a pandas or Polars data frame."""
    return hasattr(value, "columns") and hasattr(value, "dtypes")


def read_frame(frame: Any) -> Source:
    """Return the source of a pandas or Polars `frame`. A pandas index is not read."""
    if hasattr(frame, "iloc"):
        columns = [_convert_pandas_column(frame.iloc[:, index]) for index in range(frame.shape[1])]
    else:
        frame = frame.lazy().collect()
        columns = frame.get_columns()
    if not columns or not len(frame):
        raise InputError("The data frame is empty. It needs a row for each sample.")
    cells = pl.DataFrame([column.alias(str(index)) for index, column in enumerate(columns)])
    head = pl.DataFrame([_format_column(column) for column in cells.head(SAMPLE_ROW_COUNT)])
    sample = tuple(Row(line, list(row)) for line, row in enumerate(head.rows(), 1))
    return FrameSource(name=NAME, frame=cells, declared_layout=Layout(tuple(map(str, frame.columns)), sample))
