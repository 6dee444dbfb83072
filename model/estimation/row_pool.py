"""All rows of a scene, including those that are held out of the fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Mask
from ..data.dataset import Dataset

EXCLUDED, TEST, EXTERNAL = 1, 2, 4
"""The flags of a row. A row with none is in the fit. EXTERNAL marks a test row from a second table."""


@dataclass(frozen=True, eq=False)
class RowPool:
    """`rows` with their `flags` (n,). Changing a flag leaves the index of every row unchanged.

    Attributes:
        test_origin: A phrase that says how the test rows were chosen.
        test_skipped: The number of rows of a second table that were not usable.
    """

    rows: Dataset
    flags: Array
    test_origin: str = ""
    test_skipped: int = 0

    def __len__(self) -> int:
        return len(self.rows)

    def __hash__(self) -> int:
        return hash(self.rows)

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, RowPool):
            return self is other
        has_same_origin = (self.test_origin, self.test_skipped) == (other.test_origin, other.test_skipped)
        return has_same_origin and np.array_equal(self.flags, other.flags) and self.rows == other.rows

    def has_flag(self, flag: int) -> Mask:
        """Test which rows (n,) have `flag`."""
        return np.asarray(self.flags & flag != 0)

    @cached_property
    def fit_rows(self) -> Dataset:
        return self.rows.select_rows(self.flags == 0)

    @cached_property
    def test_rows(self) -> Dataset:
        """The test rows that are not excluded."""
        return self.rows.select_rows(self.flags & (TEST | EXCLUDED) == TEST)

    def replace_rows(self, **changes: object) -> RowPool:
        """Return the pool with `changes` to the fields of `rows`."""
        return replace(self, rows=replace(self.rows, **changes))  # type: ignore[arg-type]

    def remove_class(self, class_index: int) -> RowPool | None:
        """Return the pool without one class, or None if then all of its rows or none are in the fit."""
        flags = self.flags[self.rows.labels != class_index]
        if flags.all() or not flags.any():
            return None
        rows = self.rows.remove_class(class_index)
        return replace(self, rows=rows, flags=flags) if (flags & TEST).any() else RowPool(rows, flags)


def create_pool(rows: Dataset) -> RowPool:
    """Return a pool in which all `rows` are in the fit."""
    return RowPool(rows, np.zeros(len(rows), np.uint8))


def merge_rows(fit_rows: Dataset, held_rows: Dataset, flags: Array) -> Dataset:
    """Interleave `fit_rows`, where `flags` (n,) are 0, with `held_rows`."""
    order = np.empty(len(flags), np.intp)
    order[np.argsort(flags != 0, kind="stable")] = np.arange(len(flags))
    rows = fit_rows.append_rows(held_rows.values, held_rows.labels, held_rows.lines)
    return replace(
        rows, values=rows.values.T.take(order, axis=1).T, labels=rows.labels[order], lines=rows.lines[order]
    )
