"""Splitting lines of text into rows, and detecting their delimiter."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from ..number_formats import is_number

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ("\t", ";", ",", "|", " ")
SAMPLE_LINE_COUNT, SAMPLE_CELL_COUNT = 500, 6_000

is_number_cached = lru_cache(maxsize=SAMPLE_CELL_COUNT)(is_number)


@dataclass(frozen=True)
class Row:
    """The `cells` that start on line number `line`, from 1. `has_spaced_commas` is a sign of prose."""

    line: int
    cells: list[str]
    has_spaced_commas: bool = False

    @property
    def filled_count(self) -> int:
        return sum(map(bool, self.cells))


def create_reader(lines: list[str], delimiter: str) -> Reader:
    """Return a lenient CSV reader of `lines`, which have no line terminators."""
    if delimiter == " ":
        lines = [re.sub(r"\s", " ", line).strip() for line in lines]
    return csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)


def split_sample(lines: list[str]) -> tuple[str, list[Row]]:
    """Return the delimiter of `lines`, the first lines of a file, and their first non-empty rows."""
    text = "".join(lines)
    # Absent delimiters all give one column, so the first of them stands for the others.
    absent = [delimiter for delimiter in DELIMITERS if delimiter not in text]
    delimiters = tuple(delimiter for delimiter in DELIMITERS if delimiter not in absent[1:])
    declaration = re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE)
    if declaration and declaration[1] in DELIMITERS:
        delimiters, lines = (declaration[1],), ["", *lines[1:]]
    samples = {delimiter: split_rows(lines, delimiter) for delimiter in delimiters}
    if "," in samples and any(
        _has_only_decimal_commas(rows, samples[","])
        for delimiter, rows in samples.items()
        if delimiter in " |"
    ):
        del samples[","]
    return max(samples.items(), key=lambda item: _score_delimiter(item[1]))


def _has_only_decimal_commas(rows: list[Row], comma_rows: list[Row]) -> bool:
    """Test whether the commas in `rows` are decimal marks, as in `0,01 a`.

    `comma_rows` are the same lines split at commas. They are preferred if their texts are numbered labels,
    such as "10 mg" and "20 mg", "1 low" and "2 high", or "class 1" and "class 2".
    """
    cells = [cell for row in rows for cell in row.cells if "," in cell]
    if not cells or not all(map(is_number_cached, cells)) or find_modal_width(rows) < 2:
        return False
    labels = {cell for row in comma_rows for cell in row.cells if not is_number_cached(cell)}
    prefixes = {re.sub("[-0-9]+$", "", label) for label in labels}
    codes = {match[0] for label in labels if (match := re.match("[0-9]+ ", label))}
    return 2 * len(labels) > len(rows) or not (len(prefixes) == 1 or len(codes) == len(labels))


def split_rows(lines: list[str], delimiter: str) -> list[Row]:
    """Return the first non-empty rows of `lines`."""
    reader, rows, line_index, cell_count = create_reader(lines, delimiter), list[Row](), 0, 0
    with suppress(csv.Error):  # after an unclosed quote or a huge cell, the earlier rows are the sample
        for cells in reader:
            row = Row(line_index + 1, [cell.strip() for cell in cells], ", " in lines[line_index])
            line_index = reader.line_num
            if row.filled_count:
                rows.append(row)
                cell_count += len(cells)
            if cell_count > SAMPLE_CELL_COUNT and len(rows) > 20:
                break
    return rows


def find_modal_width(rows: list[Row]) -> int:
    """Return the most frequent cell count of the rows with a number, which titles and notes seldom have."""
    numeric_rows = [row for row in rows if any(map(is_number_cached, row.cells))] or rows
    return Counter(len(row.cells) for row in reversed(numeric_rows)).most_common(1)[0][0]


def _score_delimiter(rows: list[Row]) -> float:
    """Return a score in [0, 1] that is high if `rows` have one width and their cells are single values."""
    if not rows:
        return 0
    width = find_modal_width(rows)
    regular_rows = [row for row in rows if len(row.cells) == width]
    cells = [cell for row in regular_rows for cell in row.cells if cell]
    texts = [cell for cell in cells if not is_number_cached(cell)]
    number_count = len(cells) - len(texts)
    # A wrong delimiter leaves the right one inside cells, next to digits.
    word_count = sum(not re.search(r"[0-9][,;|\t]|[0-9] +[-.0-9]", text) for text in texts)
    cell_score = (number_count + 0.5 * word_count) / len(cells) if number_count else 0.01
    return len(regular_rows) / len(rows) * cell_score * (1 if width > 1 else 0.6)
