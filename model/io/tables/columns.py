"""A table's column, as numbers and, where it has few distinct values, as categories."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Array, Floats
from ...errors import InputError
from .number_formats import MISSING_LABELS

MAX_LEVELS = 500


def hash_texts(texts: pl.Series) -> Array:
    """Return the value of `Column.hashes` for the cells `texts`."""
    return np.asarray(np.where(texts.is_in(MISSING_LABELS).to_numpy(), 0, texts.hash().to_numpy()))


@dataclass(frozen=True, eq=False, kw_only=True)
class Column:
    """One column of n rows.

    Attributes:
        name: Unique within the table.
        is_named: Whether `name` comes from the file.
        numbers: (n,); NaN where a cell is missing or is not a number.
        levels: The distinct texts, or None if there are more than MAX_LEVELS.
        codes: The index (n,) into `levels` of each cell; empty without levels.
        hashes: For a text column without levels, a hash (n,) of each cell; 0 for an empty one.
        invalid_count: The number of cells that are neither a number nor a missing-value marker.
        first_invalid: The row index and text of the first of them.
        percent_rows: The indices of the cells with a per cent sign.
        is_counter: Whether the values count the rows.
        is_categorical: Whether the file declares names for its numeric codes.
        declared_levels: The values that the file declares. Each is a class, however it is spelled.
        error: Why the numbers cannot be used without a further option.
        has_unevaluated_formulas: Whether it has spreadsheet formulas with no stored value.
    """

    name: str
    is_named: bool
    numbers: Floats
    levels: tuple[str, ...] | None
    codes: Array
    percent_rows: Array
    hashes: Array | None = None
    invalid_count: int = 0
    first_invalid: tuple[int, str] | None = None
    is_counter: bool = False
    is_categorical: bool = False
    declared_levels: frozenset[str] = frozenset()
    error: InputError | None = None
    has_unevaluated_formulas: bool = False

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers are at least as frequent as other text."""
        return max(self.invalid_count, 1) <= int(np.count_nonzero(~np.isnan(self.numbers)))

    @cached_property
    def is_integral(self) -> bool:
        """Whether no number has a fractional part."""
        return not any((np.floor(part) < part).any() for part in (self.numbers[:100], self.numbers))

    @property
    def missing_markers(self) -> set[str]:
        """The conventional texts for a missing label that the file does not declare as values."""
        return set(MISSING_LABELS) - self.declared_levels

    @cached_property
    def level_count(self) -> int:
        """The number of distinct values that are not missing, up to MAX_LEVELS."""
        return MAX_LEVELS if self.levels is None else len(set(self.levels) - self.missing_markers)

    @cached_property
    def is_sparse(self) -> bool:
        """Whether most cells are missing, as in a column of remarks."""
        markers = self.missing_markers
        codes = [code for code, text in enumerate(self.levels or ()) if text in markers]
        return bool(codes and np.isin(self.codes, codes).mean() > 0.5)
