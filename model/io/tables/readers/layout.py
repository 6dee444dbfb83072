"""Detecting a table's header and first data row from a sample of its rows."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ....errors import InputError
from ..column_names import LABEL_WORDS, WEAK_LABEL_WORDS
from ..number_formats import MISSING_LABELS, MISSING_NUMBERS, parse_exact_number
from .delimiters import Row, find_modal_width, is_number_cached

UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%°]|°[CF]|[kcmµμn]?(m|g|s|l|L|V|A|W|Hz|Pa|N|J|mol)[²³23]?(/\w+)?|in|ft|lbs?|min|h|K|"
    r"years?|days?|units?|EUR|USD|ppm"
)
COMMENT_PREFIX = re.compile(r"(#+|%+|//)( +|$)|#(?=\w+ \w)")
MIN_TEXT_ROWS = 8
"""A table with fewer rows and no number is taken for prose."""


@dataclass(frozen=True)
class Layout:
    """The structure of a table.

    Attributes:
        names: The header cell of each column; empty where there is none.
        sample: The first data rows, each with a cell for each column.
        label_index: The label column, if the file format declares one.
        value_labels: By column index, the declared name of each value.
        non_input_indices: The columns that the file declares to be no inputs.
    """

    names: tuple[str, ...]
    sample: tuple[Row, ...]
    label_index: int | None = None
    value_labels: dict[int, dict[str, str]] = field(default_factory=dict)
    non_input_indices: frozenset[int] = frozenset()

    @property
    def first_line(self) -> int:
        """The line number of the first data row, from 1."""
        return self.sample[0].line


def pad_cells(cells: list[str], width: int) -> list[str]:
    """Pad or truncate `cells` to `width`."""
    return (cells + [""] * width)[:width]


def detect_layout(rows: list[Row]) -> Layout:
    """Return the layout of a table whose first non-empty rows are `rows`."""
    if not rows:
        raise InputError("The table is empty. It needs a row for each sample.")
    width = find_modal_width(rows)
    start = _find_first_data_row(rows, width)
    names, data_rows = _find_header(rows[:start], width), rows[start:]
    if names and len(names) == width - 1 and any(any(row.cells[width - 1 : width]) for row in data_rows):
        names = ["", *names]  # R omits the header cell of its row names
    while len(names) > width and not names[-1]:
        names = names[:-1]
    # Most rows may omit their trailing empty cells.
    width = max(width, min(len(names), max(len(row.cells) for row in data_rows)))
    sample = tuple(Row(row.line, pad_cells(row.cells, width)) for row in data_rows)
    return Layout(tuple(pad_cells(names, width)), sample)


def _find_numeric_columns(rows: list[list[str]]) -> list[int]:
    indices = []
    for index, column in enumerate(zip(*rows)):
        filled_count = sum(cell not in MISSING_NUMBERS for cell in column)
        if 2 * sum(map(is_number_cached, column)) >= max(1, filled_count):
            indices.append(index)
    return indices


def _find_first_data_row(rows: list[Row], width: int) -> int:
    """Return the index of the first row that has numbers in the columns where the later rows have them."""
    grid = [pad_cells(row.cells, width) for row in rows]
    regular_rows = [cells for row, cells in zip(rows, grid) if len(row.cells) == width]
    later_rows = regular_rows[len(regular_rows) // 2 :]
    numeric = _find_numeric_columns(later_rows) or _find_numeric_columns(regular_rows[1:])
    if not numeric and width > 1 and len(regular_rows) >= MIN_TEXT_ROWS:
        # In a table of categories, a header is the row whose texts do not recur below it.
        first, *others = regular_rows
        recurring_count = sum(cell in column for cell, column in zip(first, zip(*others)))
        return grid.index(first) + (2 * recurring_count < width)
    if not numeric:
        raise InputError(
            "The table has no numeric column. It needs a column of numbers for each feature, "
            "separated by commas, semicolons, tabs or spaces."
        )
    for index, cells in enumerate(grid):
        values = [cells[column] for column in numeric]
        number_count = sum(map(is_number_cached, values))
        word_count = sum(value not in MISSING_NUMBERS for value in values) - number_count
        has_values = number_count or any(value and value in MISSING_LABELS for value in values)
        is_mostly_filled = 2 * rows[index].filled_count > width or index == len(rows) - 1
        if not has_values or number_count < word_count or not is_mostly_filled:
            continue
        precedes_header = (
            index + 2 < len(rows)
            and rows[index + 1].filled_count >= max((row.filled_count for row in rows[:index]), default=0)
            and not any(map(is_number_cached, rows[index + 1].cells[width:]))  # an overlong data row
            and _is_text_header(grid[index + 1], grid[index + 2 :], numeric)
        )
        if not precedes_header and not _is_numeric_header(cells, grid[index + 1 :], numeric):
            while index and _is_defective_data_row(grid, index - 1, numeric):
                index -= 1
            return index
    return len(rows) - len(later_rows)


def _is_defective_data_row(grid: list[list[str]], index: int, numeric: list[int]) -> bool:
    """Test whether row `index`, directly above the data, is a data row with missing or invalid values."""
    cells, rows_below = grid[index], grid[index + 1 :]
    if _is_numeric_header(cells, rows_below, numeric):
        return False
    has_number = any(map(is_number_cached, cells))
    if any(
        cells[column] not in MISSING_NUMBERS and not is_number_cached(cells[column]) for column in numeric
    ):
        # With words in numeric columns, it is the header unless there is another above it.
        has_header_above = any(all(row) and _is_text_header(row, rows_below, numeric) for row in grid[:index])
        return has_header_above and (has_number or _repeats_label(cells, rows_below))
    return (
        has_number
        or _repeats_label(cells, rows_below)
        or any(cells[column] not in ("", "-") for column in numeric)
    )


def _repeats_label(cells: list[str], rows_below: list[list[str]]) -> bool:
    """Test whether a cell occurs below it in a row with a number, so not in a repeated header."""
    return any(
        any(cell == other and cell not in ("", "-") for cell, other in zip(cells, row))
        and any(map(is_number_cached, row))
        for row in rows_below
    )


def _is_text_header(cells: list[str], rows_below: list[list[str]], numeric: list[int]) -> bool:
    """Test whether `cells` have a word in every numeric column, and repeat no label of `rows_below`."""
    if any(cells[index] in MISSING_NUMBERS or is_number_cached(cells[index]) for index in numeric):
        return False
    return not _repeats_label(cells, rows_below)


def _is_numeric_header(cells: list[str], rows_below: list[list[str]], numeric: list[int]) -> bool:
    """Test whether `cells` are a header although they include numbers, such as 0, 1, 2 or years."""
    if not rows_below:
        return False
    columns = list(zip(*rows_below))
    words = [
        cell for cell, column in zip(cells, columns) if not is_number_cached(cell) and cell not in column
    ]
    if any(len(word) > 1 and word.lower() in LABEL_WORDS | WEAK_LABEL_WORDS for word in words):
        return True
    values = [cells[index] for index in numeric if is_number_cached(cells[index])]
    fractional_count = sum(any(re.search("[.,]", cell) for cell in columns[index]) for index in numeric)
    has_fractions = fractional_count >= max(2, len(numeric) - 2)
    if len(values) > 1 and values == [str(index) for index in range(len(values))]:
        return bool(words) or has_fractions
    if len(values) < max(2, len(numeric)):
        return False
    if not words:
        return (
            has_fractions and len(values) > 3 and values == [str(index + 1) for index in range(len(values))]
        )
    # The word beside channel numbers, years or wavelengths is not one of the repeated labels below it.
    return any(
        2 * len(set(column)) <= len(column) for cell, column in zip(cells, columns) if cell in words
    ) and _is_axis(values, [columns[index] for index in numeric], fractional_count == len(numeric))


def _is_axis(values: list[str], columns: list[tuple[str, ...]], has_fractions: bool) -> bool:
    """Test whether `values` are in order, and are unlike the cells of the `columns` below them.

    They are equally spaced integers, either many or above fractions, or else all far outside their columns.
    """
    numbers = [number for number in map(parse_exact_number, values) if number is not None]
    steps = {second - first for first, second in pairwise(numbers)}
    if len(numbers) < len(values) or min(steps) <= 0 <= max(steps):
        return False
    is_sequence = len(steps) == 1 and all(map(str.isdigit, values))
    is_distinctive = len(values) > 2 or steps == {1} or numbers[0] >= 100
    if is_sequence and (len(values) > 3 or (has_fractions and is_distinctive)):
        return True
    for number, column in zip(numbers, columns):
        others = [other for other in map(parse_exact_number, column) if other is not None]
        if len(others) < 4:
            return False
        margin = 5 * (max(others) - min(others))
        if min(others) - margin <= number <= max(others) + margin:
            return False
    return True


def _is_prose(row: Row) -> bool:
    """Test whether `row` is a sentence that its commas split into phrases."""
    phrases = [re.sub(r" *[(\[].*|^\W+", "", cell) for cell in row.cells]
    return row.has_spaced_commas and 2 * sum(" " in phrase for phrase in phrases) >= len(phrases)


def _find_header(rows: list[Row], width: int) -> list[str]:
    """Return the header cells among the `rows` above the data: below any title, and above any units."""
    wide_rows = [row for row in rows if 2 * row.filled_count > width or row.filled_count >= width - 1]
    comments = [row for row in wide_rows if COMMENT_PREFIX.match(row.cells[0])]
    plain_rows = [
        row for row in wide_rows if row not in comments or (row.cells[0] == "#" and len(row.cells) == width)
    ]
    candidates = plain_rows or [row for row in comments if not _is_prose(row) and len(row.cells) <= width + 1]
    candidates = [
        row for row in candidates if len(row.cells) >= width - 1 and not any(row.cells[width + 1 :])
    ] or candidates
    while len(candidates) > 1 and _is_unit_row(candidates[-1], candidates[-2]):
        candidates.pop()
    if not candidates:
        return []
    cells = candidates[-1].cells
    if candidates[-1].filled_count == 1 and len(cells) < width and " " in cells[0]:  # a title
        return []
    if cells[0] in ("#", "%") and len(cells) > width:  # NumPy writes its header as a comment
        cells = cells[1:]
    return [re.sub(r"^# +", "", cells[0]), *cells[1:]]


def _is_unit_row(row: Row, previous_row: Row) -> bool:
    if previous_row.filled_count != row.filled_count:
        return previous_row.filled_count > row.filled_count
    unit_count = sum(UNIT.fullmatch(cell) is not None for cell in row.cells)
    return len(set(filter(None, row.cells))) < row.filled_count or 2 * unit_count >= row.filled_count
