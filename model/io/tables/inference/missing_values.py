"""Numeric codes for a missing value, and the extraction of feature values without them."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Floats, Mask
from ....errors import InputError, Remedy
from ....formatting import format_count, format_list, format_number, quote_text
from ..columns import Column
from ..number_formats import parse_exact_number
from ..table import Table

_CODE_MAGNITUDES = (*(10.0**power - 1 for power in range(2, 10)), 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99)
CONVENTIONAL_CODES = frozenset(
    {-9.0, -999.25, -32768.0, *_CODE_MAGNITUDES, *(-code for code in _CODE_MAGNITUDES)}
)
MIN_REFERENCE_COUNT = 5
"""The number of other values that a column needs for their range to be evidence."""


def parse_codes(missing_values: Sequence[str]) -> list[float]:
    """Return the values of the numeric elements of `missing_values`."""
    return [float(number) for number in map(parse_exact_number, missing_values) if number is not None]


def detect_codes(numbers: Floats, expected_range: tuple[float, float] | None = None) -> list[float]:
    """Return the conventional codes in `numbers` (n,) that lie far outside `expected_range`.

    By default that is the range of the other numbers.
    """
    extremes = {float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))}
    if expected_range is None and not extremes & CONVENTIONAL_CODES:
        return []
    is_code = np.isin(numbers, list(CONVENTIONAL_CODES))
    if expected_range is None:
        others = numbers[~is_code & ~np.isnan(numbers)]
        if len(others) < MIN_REFERENCE_COUNT or others.min() == others.max():
            return []
        expected_range = float(others.min()), float(others.max())
    low, high = expected_range
    margin = 2 * (high - low)
    return [
        code
        for code in np.unique(numbers[is_code]).tolist()
        if not low - margin <= code <= high + margin or (code <= -99 and low >= 0)
    ]


def check_formulas(columns: Sequence[Column], *remedies: Remedy) -> None:
    """Raise InputError if any of `columns` has formulas with no stored value."""
    if names := [quote_text(column.name) for column in columns if column.has_unevaluated_formulas]:
        raise InputError(
            f"The formulas in column {format_list(names)} have no stored values.",
            Remedy("Open the workbook in a spreadsheet program and save it again"),
            *remedies,
        )


def extract_column(
    table: Table, index: int, expected_range: tuple[float, float] | None = None
) -> tuple[Floats, list[str]]:
    """Return the numbers (n,) of column `index` with NaN for a missing-value code, and each code it detected.

    `expected_range` is passed to `detect_codes`.
    """
    column, missing_values = table.columns[index], table.options.missing_values
    check_formulas([column])
    if column.error:
        raise column.error
    codes = (
        detect_codes(column.numbers, expected_range)
        if missing_values is None
        else parse_codes(missing_values)
    )
    detected = [
        f"{format_number(code, 10)} in {quote_text(column.name)}" for code in codes if missing_values is None
    ]
    return np.where(
        np.isin(column.numbers, codes), np.nan, column.numbers
    ) if codes else column.numbers, detected


def describe_gaps(table: Table, columns: Sequence[int], is_missing: Mask) -> list[str]:
    """Return a note on how many of `is_missing` (d, n) each of `columns` (d,) has, if any has."""
    counts = {index: int(np.count_nonzero(mask)) for index, mask in zip(columns, is_missing)}
    phrases = []
    for column, count in ((table.columns[index], count) for index, count in counts.items() if count):
        cell = column.first_invalid if column.is_numeric else None
        unreadable = f" ({column.invalid_count:,} unreadable, such as {quote_text(cell[1])})" if cell else ""
        phrases.append(f"{count:,} in {quote_text(column.name)}{unreadable}")
    return [f"Gaps: {format_list(phrases, 30)}."] if phrases else []


def describe_skipped_rows(table: Table, features: Sequence[int], is_used: Mask) -> list[str]:
    """Return a note on the rows where `is_used` (n,) is false, or no note if there are none."""
    rows = np.flatnonzero(~is_used)
    if not rows.size:
        return []
    causes = [
        f"line {table.format_line(cell[0])} has {quote_text(cell[1])} for {quote_text(table.names[index])}"
        for index in features
        if table.columns[index].is_numeric and (cell := table.columns[index].first_invalid)
    ]
    if table.is_overlong.any():
        causes.append(f"line {table.format_line(int(table.is_overlong.argmax()))} has too many cells")
    lines = ", ".join(map(table.format_line, rows[:30].tolist()))
    return [
        f"Left out {format_count(rows.size, 'row')} with a missing or unreadable cell: "
        f"line{('s' if rows.size > 1 else '')} {lines}"
        + (f" and {rows.size - 30:,} more" if rows.size > 30 else "")
        + (f" ({format_list(causes, 3)})." if causes else ".")
    ]
