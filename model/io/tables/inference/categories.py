"""Text columns as 0/1 features."""

import numpy as np

from ....arrays import Floats
from ....data.origin import Encoding
from ....errors import InputError, Remedy
from ....formatting import format_list, quote_text
from ..table import Table
from .labels import UNKNOWN, list_levels, match_classes

MAX_CATEGORIES = 20


def is_category(table: Table, index: int) -> bool:
    """Test whether column `index` has a few repeated texts."""
    column = table.columns[index]
    return not (column.is_numeric or column.is_sparse) and 2 <= column.level_count <= min(
        MAX_CATEGORIES, len(table.lines) / 2
    )


def list_encodings(table: Table, index: int) -> list[Encoding]:
    """Return the features of column `index`: itself if it is numeric, else each value but the first."""
    column = table.columns[index]
    if column.is_numeric or not column.level_count:
        return [Encoding(column.name)]
    levels = list_levels(column, table.options.missing_values)
    if not 2 <= len(levels) <= MAX_CATEGORIES:
        count = "a single value" if len(levels) == 1 else f"over {MAX_CATEGORIES} different values"
        raise InputError(
            f"Column {quote_text(column.name)} is text with {count}, but a text feature needs 2 "
            f"to {MAX_CATEGORIES}.",
            Remedy("Exclude it", exclude=column.name),
        )
    return [Encoding(column.name, level=level, levels=levels) for level in levels[1:]]


def encode_category(table: Table, index: int, encoding: Encoding, output: Floats) -> list[str]:
    """Write the feature `encoding` of column `index` to `output` (n,), and return a note on unknown values.

    Those become NaN. Raises InputError if the column has no other.
    """
    column, levels = table.columns[index], encoding.levels
    if column.levels is None:
        raise InputError(
            f"Column {quote_text(column.name)} has too many values to be a category. Check its contents."
        )
    matches = match_classes(column, levels, table.options.missing_values)
    np.where(matches < 0, np.nan, matches == levels.index(encoding.level)).take(column.codes, out=output)
    if not (unknown := [quote_text(text) for text, match in zip(column.levels, matches) if match == UNKNOWN]):
        return []
    text = (
        f"Column {quote_text(column.name)} has {format_list(unknown, 6)}, but the fit knows only "
        f"{format_list(map(quote_text, levels), MAX_CATEGORIES)}."
    )
    if (matches < 0).all():
        raise InputError(f"{text} Use those values.")
    return [f"{text} The others count as gaps."]
