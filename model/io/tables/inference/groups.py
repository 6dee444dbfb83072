"""The columns that say which subject a row belongs to, and what the row is called."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from ....arrays import Array
from ....progress import ignore_progress
from ..column_names import IDENTIFIER_NAME, SUBJECT_NAME
from ..columns import Column
from ..escaping import normalise_label, normalise_name
from ..table import Table
from .label_inference import MIN_GROUPS_PER_CLASS

MAX_INFERRED_ID_ROWS = 200_000
"""A text id is read from the file a second time, so a larger table has one only if the user names it."""


def encode_groups(column: Column) -> Array:
    """Return a number (n,) for each distinct value of `column`, or −1 for an empty cell."""
    if column.levels is not None:
        indices: dict[str, int] = {}
        numbers = [
            -1 if text in column.missing_markers else indices.setdefault(text, len(indices))
            for text in column.levels
        ]
        return np.asarray(np.array(numbers, np.int32)[column.codes])
    keys = (
        pl.Series(column.numbers, nan_to_null=True)
        if column.hashes is None
        else pl.Series(column.hashes).replace(0, None)
    )
    distinct = keys.drop_nulls().unique(maintain_order=True)
    return np.asarray(
        keys.replace_strict(distinct, np.arange(len(distinct)), default=-1, return_dtype=pl.Int32).to_numpy()
    )


def _count_nested_groups(column: Column, labels: Array) -> int:
    """Return how many values `column` has if they are subjects within the classes `labels` (n,), or 0."""
    if column.is_counter or column.is_sparse or (column.is_numeric and not column.is_integral):
        return 0
    groups = encode_groups(column)
    is_known = (groups >= 0) & (labels >= 0)
    groups, labels = groups[is_known], labels[is_known]
    classes, sizes = np.zeros(groups.max(initial=0) + 1, labels.dtype), np.bincount(groups)
    classes[groups] = labels
    if not groups.size or np.median(sizes[sizes > 0]) < 2 or (classes[groups] != labels).any():
        return 0
    group_counts = np.bincount(classes[sizes > 0])
    return int(group_counts.sum()) if group_counts[group_counts > 0].min() >= MIN_GROUPS_PER_CLASS else 0


def infer_group(table: Table, candidates: Iterable[int], labels: Array) -> int | None:
    """Return the one of the columns `candidates` whose repeating values each lie within one class.

    `labels` (n,) are negative where missing. A name such as "subject" wins, and then the fewest groups.
    """
    counts = {
        index: count for index in candidates if (count := _count_nested_groups(table.columns[index], labels))
    }
    return min(
        counts,
        key=lambda index: (not SUBJECT_NAME.fullmatch(table.names[index]), counts[index]),
        default=None,
    )


def infer_id_column(table: Table, candidates: Iterable[int]) -> int | None:
    """Return the first of the columns `candidates` that has a different text or whole number in every row."""
    row_count = len(table.lines)

    def is_id(column: Column) -> bool:
        is_candidate = not column.is_numeric or (
            column.is_integral and IDENTIFIER_NAME.fullmatch(column.name)
        )
        return bool(is_candidate) and encode_groups(column).max() == row_count - 1

    return next(
        (index for index in candidates if row_count <= MAX_INFERRED_ID_ROWS and is_id(table.columns[index])),
        None,
    )


def read_ids(table: Table, index: int) -> Array:
    """Return the text (n,) of column `index`, as its file spells it."""
    column = table.columns[index]
    if column.levels is not None:
        return np.asarray(np.array(column.levels, np.dtypes.StringDType())[column.codes])
    texts: list[str] = []
    for source in table.sources:
        names = [normalise_name(name).casefold() for name in source.layout.names]
        position = names.index(name) if names.count(name := column.name.casefold()) == 1 else index
        for batch in source.iterate_batches(ignore_progress):
            texts += map(normalise_label, batch.cells[:, position].to_list())
    return np.array(texts, np.dtypes.StringDType())
