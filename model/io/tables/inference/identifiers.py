"""Detecting columns that identify or date the rows instead of measuring them."""

import math
from typing import Literal

import numpy as np

from ....arrays import Array, Floats
from ..column_names import IDENTIFIER_NAME, MEASUREMENT_NAME, SUBJECT_NAME
from ..columns import Column
from ..table import Table

type Role = Literal["identifier", "ambiguous", "measurement"]
SAMPLE_SIZE = 2_000
MIN_COUNTED_ROWS, MIN_COUNTED_CLASS_ROWS, MIN_SUBJECT_COUNT = 10, 4, 10


def is_evident_identifier(table: Table, index: int) -> bool:
    """Test whether column `index` is an identifier by its name, or because it counts the rows."""
    column = table.columns[index]
    if index == 0 and not column.is_named and len(table.columns) > 2 and table.columns[1].is_named:
        return True  # the row index that R and pandas write
    if SUBJECT_NAME.fullmatch(column.name) and column.level_count > 2:  # two values mean patient or control
        return column.is_integral
    return column.is_counter or (IDENTIFIER_NAME.fullmatch(column.name) is not None and column.is_integral)


def _is_count(numbers: Floats) -> bool:
    """Test whether `numbers` (n,) increase from 0 or 1, nearly always in steps of 1."""
    if len(numbers) < MIN_COUNTED_CLASS_ROWS or numbers[0] not in (0, 1):
        return False
    steps = np.diff(numbers)
    return bool(steps.min() > 0 and np.mean(steps == 1) >= 0.8)


def is_row_number(column: Column, label: Column | None) -> bool:
    """Test whether `column` counts the rows of the table, or those of each class in `label`."""
    numbers = column.numbers
    if len(numbers) < MIN_COUNTED_ROWS or numbers[0] not in (0, 1) or not column.is_integral:
        return False
    if MEASUREMENT_NAME.fullmatch(column.name):
        return False
    if _is_count(numbers):
        return True
    if not (label and label.levels):
        return False
    markers = label.missing_markers
    codes = [code for code, text in enumerate(label.levels) if text not in markers]
    return bool(codes) and all(_is_count(numbers[label.codes == code]) for code in codes)


def is_subject_number(column: Column, label: Column | None) -> bool:
    """Test whether `column` numbers consecutive runs of rows, each of which lies in one class of `label`."""
    if not (label and label.levels) or MEASUREMENT_NAME.fullmatch(column.name):
        return False
    steps = np.diff(column.numbers[:SAMPLE_SIZE])
    run_steps = steps[steps != 0]
    if not MIN_SUBJECT_COUNT <= len(run_steps) + 1 <= (len(steps) + 1) / 2 or np.mean(run_steps == 1) < 0.8:
        return False
    is_label_change = np.diff(label.codes[:SAMPLE_SIZE]) != 0
    return bool(column.is_integral and run_steps.min() > 0 and not is_label_change[steps == 0].any())


def _sample_distinct_integers(column: Column) -> Floats | None:
    """Return a sample of `column` if it has large, nearly all distinct integers that are not rounded."""
    if not column.is_numeric or not column.is_integral:
        return None
    sample = column.numbers[:: max(1, len(column.numbers) // SAMPLE_SIZE)]
    sample = sample[~np.isnan(sample)]
    if len(sample) < 6 or sample.min() < 0 or np.median(sample) < 1_000 or np.mean(sample % 5 == 0) > 0.7:
        return None
    return sample if len(np.unique(sample)) >= 0.9 * len(sample) else None


def _depends_on_class(numbers: Floats, codes: Array) -> bool:
    """Test whether the means of `numbers` (n,) differ between the groups `codes` (n,), at about p < 0.005."""
    is_present = ~np.isnan(numbers)
    numbers, codes = numbers[is_present], np.unique(codes[is_present], return_inverse=True)[1]
    counts = np.bincount(codes)
    means = np.bincount(codes, numbers) / counts
    within_variance = ((numbers - means[codes]) ** 2).sum() / max(1, len(numbers) - len(counts))
    degrees = len(counts) - 1
    return bool(
        counts @ (means - numbers.mean()) ** 2 > within_variance * (degrees + 5 * math.sqrt(2 * degrees))
    )


def infer_first_column_role(table: Table, label_index: int | None) -> Role:
    """Infer from its values whether the first column holds arbitrary record numbers.

    Such numbers are large, distinct and spread widely; they are unlike the other columns, and are either
    sorted or unrelated to the class.
    """
    column = table.columns[0]
    sample = None if label_index == 0 else _sample_distinct_integers(column)
    if sample is None or any(_sample_distinct_integers(other) is not None for other in table.columns[1:]):
        return "measurement"
    is_long, is_spread = np.median(sample) >= 10_000, sample.max() >= 2 * sample.min()
    is_sorted = len(sample) >= 10 and (np.diff(sample) > 0).all()
    label = None if label_index is None else table.columns[label_index]
    if label and label.levels and _depends_on_class(column.numbers, label.codes):
        return "ambiguous" if is_sorted and is_long else "measurement"
    if column.is_named:
        has_fixed_width = len(f"{sample.min():.0f}") == len(f"{sample.max():.0f}")
        return (
            "ambiguous"
            if is_long and has_fixed_width and (is_sorted or sample.max() >= 5 * sample.min())
            else "measurement"
        )
    if is_long and (is_spread or is_sorted):
        return "identifier"
    return "ambiguous" if is_long or is_sorted or sample.max() >= 5 * sample.min() else "measurement"
