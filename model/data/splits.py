"""Holding rows out of the fit: test sets and exclusions."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..arrays import Array, Indices, Mask
from ..errors import InputError
from ..formatting import format_count, format_list
from .dataset import Dataset, assign_unit_classes, renumber_groups
from .origin import RandomSplit, TestSplit
from .rows import EXCLUDED, EXTERNAL, TEST, Rows


def clear_test_rows(rows: Rows) -> Rows:
    """Return `rows` without a test set: rows of a second table are removed, and the others join the fit."""
    if not rows.has_flag(TEST).any():
        return rows
    kept = rows.select_rows(~rows.has_flag(EXTERNAL))
    return replace(kept, flags=kept.flags & EXCLUDED)


def mark_test_rows(rows: Rows, is_test: Mask, split: TestSplit) -> Rows:
    """Make `is_test` (n,), which `split` chose, the test set of `rows`, which have none."""
    if not is_test.any() or is_test.all():
        raise InputError(
            f"The test set ({split.description}) has {format_count(int(is_test.sum()), 'row')} of "
            f"{len(rows):,}. Choose one that holds some rows and leaves others to fit."
        )
    return replace(rows, flags=rows.flags | is_test * np.uint8(TEST), test_split=split)


def split_randomly(rows: Rows, split: RandomSplit) -> Rows:
    """Make a random fraction of each class's rows or whole groups the test set, whatever is excluded."""
    rows, generator = clear_test_rows(rows), np.random.default_rng(split.seed)
    units = np.arange(len(rows)) if rows.group_numbers is None else renumber_groups(rows.group_numbers)
    classes = assign_unit_classes(rows.labels, units)
    is_test = np.zeros(len(classes), bool)
    for class_index in range(rows.class_count):
        indices = generator.permutation(np.flatnonzero(classes == class_index))
        is_test[indices[: min(round(split.fraction * len(indices)), len(indices) - 1)]] = True
    return mark_test_rows(rows, is_test[units], split)


def set_excluded(rows: Rows, indices: Indices, is_excluded: bool) -> Rows:
    """Exclude the rows `indices` (m,), or restore each to the fit or the test set that it was in."""
    flags = rows.flags.copy()
    flags[indices] = flags[indices] & (TEST | EXTERNAL) | (EXCLUDED if is_excluded else 0)
    return replace(rows, flags=flags)


def exclude_lines(rows: Rows, lines: Collection[float]) -> Rows:
    """Exclude the rows that are on `lines` of their file."""
    if not len(lines):
        return rows
    if absent := np.setdiff1d(list(lines), rows.lines).tolist():
        raise InputError(
            f"No usable row to exclude is on line {format_list(f'{line:.12g}' for line in absent)}. "
            f"Give line numbers of the file, from {rows.lines.min()} to {rows.lines.max()}."
        )
    indices = np.flatnonzero(np.isin(rows.lines, list(lines)))
    if len(indices) > len(set(lines)):
        raise InputError("A line number is ambiguous with several tables. Delete the rows from their files.")
    return set_excluded(rows, indices, True)


def _hash_rows(data: Dataset) -> Array:
    """Return a 64-bit hash (n,) of each row's values and label."""
    hashes = data.labels.astype(np.uint64)
    for column in data.values.T:
        hashes = (hashes ^ (column + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def find_repeated_rows(training: Dataset, test: Dataset) -> Mask:
    """Test which rows (n,) of `test` are copies of `training` rows. None are, if chance explains as many.

    Coarse values repeat by chance, about as often as a training row repeats another.
    """
    known, counts = np.unique(_hash_rows(training), return_counts=True)
    hashes = _hash_rows(test)
    is_repeated = np.isin(hashes, known)
    expected = len(test) * counts[counts > 1].sum() / len(training)
    is_copy = is_repeated.all() and (
        expected < len(test) / 2 or np.array_equal(np.sort(hashes), known.repeat(counts))
    )
    return np.asarray(is_repeated & (is_copy or is_repeated.sum() > expected + 3 * math.sqrt(expected) + 2))


def count_shared_groups(rows: Rows) -> int:
    """Return the number of groups that have rows both in the fit and in the test set."""
    if (groups := rows.group_numbers) is None:
        return 0
    return len(np.intersect1d(groups[rows.get_mask("fit")], groups[rows.get_mask("test")]))
