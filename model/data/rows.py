"""All rows of a scene, as one immutable value."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Array, Floats, Indices, Mask, as_finite_array
from ..errors import InputError
from ..formatting import quote_text
from .dataset import Dataset
from .origin import ManualEdit, Origin, TestSplit

EXCLUDED, TEST, EXTERNAL = 1, 2, 4
"""The flags of a row. A row with none is in the fit. EXTERNAL marks a test row from a second table."""
PAINTED_LINE = 0
"""The line number of a row that comes from no file."""
ROW_ARRAYS = frozendict(labels=0, lines=PAINTED_LINE, flags=0, groups=-1, ids="", table_indices=-1)
"""The fields that have one element for each row, and the element of a row that was added by hand."""

type Subset = Literal["fit", "test", "all"]


@dataclass(frozen=True, eq=False)
class Rows:
    """Labelled rows. Changing a flag leaves the index of every row unchanged.

    Attributes:
        columns: The names of the D columns: the features, and any others that they were selected from.
        values: (n, D), with NaN for a gap. Unless `is_imputed`, a feature has none.
        labels: The class index (n,) of each row.
        lines: The line number (n,) of each row in its file.
        flags: (n,).
        class_count: K; a class may have no rows.
        test_split: How the test rows were chosen.
        is_imputed: Whether a gap stands for the mean of its column over the rows in the fit.
        groups: The number (n,) of each row's subject or site; −1 for a row that is a group of its own.
        ids: The name (n,) of each row. They are not compared.
        table_indices: The index (n,) of each row in its table, or −1. It is neither saved nor compared.
        link: That table, while it is in memory; see `document.tables.link`. It is neither saved nor compared.
    """

    columns: tuple[str, ...]
    values: Floats
    labels: Array
    lines: Array
    flags: Array
    class_count: int
    origin: Origin = field(default_factory=Origin)
    test_split: TestSplit | None = None
    is_imputed: bool = False
    groups: Array | None = None
    ids: Array | None = None
    table_indices: Array | None = None
    link: object = None

    def __post_init__(self) -> None:
        arrays = self._get_row_arrays()
        if self.values.shape != (len(self), len(self.columns)) or {*map(len, arrays.values())} != {len(self)}:
            raise InputError("The values, labels, lines and flags of the rows differ in their sizes.")
        if self.labels.max(initial=0) >= self.class_count or self.flags.max(initial=0) > 7:
            raise InputError("A row has a label that is no class, or an unknown flag.")
        for name, array in {"values": self.values, **arrays}.items():  # snapshots share them
            if array.flags.writeable:
                object.__setattr__(self, name, view := array.view())
                view.flags.writeable = False
        if self.test_split and not self.has_flag(TEST).any():
            object.__setattr__(self, "test_split", None)

    def _get_row_arrays(self) -> dict[str, Array]:
        return {name: array for name in ROW_ARRAYS if (array := getattr(self, name)) is not None}

    def __len__(self) -> int:
        return len(self.labels)

    def __hash__(self) -> int:
        return hash((self.values.shape, self.origin))

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Rows):
            return self is other
        return all(
            getattr(self, name) == getattr(other, name)
            for name in ("columns", "class_count", "origin", "test_split", "is_imputed")
        ) and all(
            (array := getattr(self, name)) is getattr(other, name)
            or np.array_equal(array, getattr(other, name), equal_nan=name == "values")
            for name in (*(ROW_ARRAYS.keys() - {"table_indices", "ids"}), "values")
        )

    def __repr__(self) -> str:
        return f"<Rows: {len(self):,} of {len(self.columns):,} columns>"

    def has_flag(self, flag: int) -> Mask:
        """Test which rows (n,) have `flag`."""
        return np.asarray(self.flags & flag != 0)

    def get_mask(self, subset: Subset) -> Mask:
        """Test which rows (n,) are in `subset`. An excluded row is neither in the fit nor a test row."""
        if subset == "all":
            return np.ones(len(self), bool)
        return np.asarray(self.flags & (TEST | EXCLUDED) == (TEST if subset == "test" else 0))

    @cached_property
    def fit_indices(self) -> Indices:
        """The index here of each row (m,) of a dataset of the rows in the fit."""
        return np.flatnonzero(self.get_mask("fit"))

    @cached_property
    def has_gaps_in_fit(self) -> bool:
        """Whether some row in the fit lacks the value of some column, which is not imputed."""
        return not self.is_imputed and bool(np.isnan(self.values).any(axis=1)[self.get_mask("fit")].any())

    def get_values(self, columns: Sequence[str]) -> Floats:
        """Return the values (n, m) of the named `columns`."""
        if tuple(columns) == self.columns:
            return self.values
        indices = {name: index for index, name in enumerate(self.columns)}
        if absent := [name for name in columns if name not in indices]:
            raise InputError(f"The rows have no column {quote_text(absent[0])}. Remove the data first.")
        return self.values.T[[indices[name] for name in columns]].T

    @cached_property
    def _datasets(self) -> dict[tuple[tuple[str, ...], Subset], Dataset]:
        return {}

    def get_dataset(self, columns: tuple[str, ...], subset: Subset = "fit") -> Dataset:
        """Return the `columns` of the rows in `subset`: always the same object, with its cached moments."""
        if (dataset := self._datasets.get((columns, subset))) is None:
            values, labels, groups = self.get_values(columns), self.labels, self.group_numbers
            if not (is_kept := self.get_mask(subset)).all():
                values, labels = values.T.compress(is_kept, axis=1).T, labels[is_kept]
                groups = None if groups is None else groups[is_kept]
            if self.is_imputed and (gaps := np.isnan(values)).any():
                dataset = Dataset(np.where(gaps, 0, values), labels, self.class_count, groups, gaps)
                dataset = dataset.fill_gaps(
                    (dataset if subset == "fit" else self.get_dataset(columns)).observed_means
                )
            else:
                dataset = Dataset(values, labels, self.class_count, groups)
            as_finite_array(dataset.values, "The data")
        return self._datasets.setdefault((columns, subset), dataset)

    @cached_property
    def group_numbers(self) -> Array | None:
        """`groups`, with a new number for each row that is a group of its own."""
        if (groups := self.groups) is None or groups.min(initial=0) >= 0:
            return groups
        return np.where(groups < 0, int(groups.max()) + np.cumsum(groups < 0), groups)

    def format_name(self, index: int) -> str:
        """Return the id of row `index`, or else "Row" and its line."""
        return (self.ids is not None and str(self.ids[index])) or f"Row {self.lines[index]}"

    def select_columns(self, columns: Sequence[str]) -> Rows:
        """Return the rows with only the named `columns`."""
        if tuple(columns) == self.columns:
            return self
        return replace(self, columns=tuple(columns), values=self.get_values(columns))

    def select_rows(self, selector: Array) -> Rows:
        """Return the rows of a mask (n,), or those with the indices (m,) `selector`."""
        if selector.dtype == bool and selector.all():
            return self
        indices = np.flatnonzero(selector) if selector.dtype == bool else selector
        arrays = {name: array[indices] for name, array in self._get_row_arrays().items()}
        return replace(self, values=self.values.T.take(indices, axis=1).T, **arrays)  # type: ignore[arg-type]

    def append_rows(self, columns: Sequence[str], values: Floats, **arrays: Array | int) -> Rows:
        """Append rows that have the `values` (m, len(columns)) of `columns`, and lack the other columns.

        `arrays` give fields of ROW_ARRAYS, as (m,) or as one element for all rows.
        """
        added = np.full((len(self.columns), len(values)), np.nan)
        added[[self.columns.index(name) for name in columns]] = values.T
        joined = {
            name: np.append(array, np.full(len(values), arrays.get(name, ROW_ARRAYS[name]), array.dtype))
            for name, array in self._get_row_arrays().items()
        }
        return replace(self, values=np.hstack([self.values.T, added]).T, **joined)  # type: ignore[arg-type]

    def record_edit(self, edit: ManualEdit) -> Rows:
        """Return the rows with `edit` in their origin, if they come from a file."""
        origin = self.origin
        return replace(self, origin=replace(origin, edits=origin.edits | {edit})) if origin.paths else self

    def remove_class(self, class_index: int) -> Rows:
        """Return the rows of the other classes, with their labels renumbered."""
        kept = self.select_rows(self.labels != class_index)
        kept = kept if kept is self else kept.record_edit("removed-class")
        labels = kept.labels - (kept.labels > class_index)
        return replace(kept, labels=labels, class_count=self.class_count - 1)


def create_rows(data: Dataset, columns: Sequence[str], origin: Origin, lines: Array | None = None) -> Rows:
    """Return `data` with every row in the fit. The `lines` (n,) count from 1 by default."""
    lines = np.arange(1, len(data) + 1) if lines is None else lines
    labels, flags = data.labels.astype(np.uint8, copy=False), np.zeros(len(data), np.uint8)
    return Rows(tuple(columns), data.values, labels, lines.astype(np.uint32), flags, data.class_count, origin)
