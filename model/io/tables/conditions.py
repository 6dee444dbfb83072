"""A condition on one column, such as `year >= 2005`, that selects rows of a table."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Mask
from ...errors import InputError
from ...formatting import format_list, quote_text
from .inference.missing_values import extract_column
from .number_formats import parse_exact_number
from .table import Table

COMPARISONS: frozendict[str, np.ufunc] = frozendict(
    {
        ">=": np.greater_equal,
        "<=": np.less_equal,
        "!=": np.not_equal,
        "=": np.equal,
        ">": np.greater,
        "<": np.less,
    }
)


@dataclass(frozen=True)
class Condition:
    """Compares the column with the index `column` to `value`, by one of COMPARISONS."""

    column: int
    comparison: str
    value: str

    def format_text(self, table: Table) -> str:
        """Return the text that `parse_condition` reads."""
        return f"{table.names[self.column]} {self.comparison} {self.value}"

    def match_rows(self, table: Table) -> Mask:
        """Test which rows (n,) of `table` match. An empty cell never does."""
        column, number = table.columns[self.column], parse_exact_number(self.value)
        name = quote_text(column.name)
        if column.is_numeric and number is not None:
            numbers = extract_column(table, self.column)[0]
            return np.asarray(COMPARISONS[self.comparison](numbers, float(number)) & ~np.isnan(numbers))
        if column.levels is None:
            raise InputError(
                f"Column {name} has too many different values to compare with {quote_text(self.value)}. "
                "Compare a numeric column with a number, or choose a column of categories."
            )
        if self.comparison not in ("=", "!=") or self.value not in column.levels:
            raise InputError(
                f"Column {name} cannot be tested for {self.comparison} {quote_text(self.value)}. "
                f"Use = or != with one of: {format_list(map(quote_text, filter(None, column.levels)))}."
            )
        matches = [bool(text) and (text == self.value) == (self.comparison == "=") for text in column.levels]
        return np.asarray(np.array(matches)[column.codes])


def parse_condition(text: str, table: Table) -> Condition:
    """Parse `text`: a column of `table`, one of COMPARISONS, and a value."""
    matches = list(re.finditer("|".join(["==", *COMPARISONS]), text))
    if not matches:
        raise InputError(f"{quote_text(text)} is not a condition. Write it like year>=2005 or set=test.")
    match = next((item for item in matches if text[: item.start()].strip() in table.names), matches[0])
    return Condition(
        table.find_column(text[: match.start()]), match[0].replace("==", "="), text[match.end() :].strip()
    )
