"""The formats of numbers in text cells: decimal marks, digit grouping, signs and missing-value markers."""

import re
from decimal import Decimal

MISSING_LABELS = ("", "NA", "?", "#N/A", "N/A", "n/a", "NaN", "nan", "NAN", "<NA>", "<null>")
MISSING_NUMBERS = (*MISSING_LABELS, "na", "NULL", "null", "None", "-", ".")

ASCII_EQUIVALENTS = dict(zip("−–‒－＋．％０１２３４５６７８９", "----+.%0123456789"))
_TO_ASCII = str.maketrans(ASCII_EQUIVALENTS)

# These patterns are compiled by both Python and Polars.
GROUP_SEPARATOR = "[ '’_\u00a0\u202f\u2009]"
GROUPED = rf"^[-+]?[0-9]{{1,3}}({GROUP_SEPARATOR}[0-9]{{3}})+([.,][0-9]*)?$"
WITH_POINT = r"^[-+]?(([0-9]+|[1-9][0-9]{0,2}(,[0-9]{2,3})*,[0-9]{3})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?$"
WITH_COMMA = r"^[-+]?(([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]*)?|,[0-9]+)([eE][-+]?[0-9]+)?$"
UNIT_SIGN = r"^([-+(]?)[$€£¥]\s?|\s?[$€£¥%](\)?)$"
"""A currency or per cent sign. The groups capture the sign or parenthesis outside it."""
ACCOUNTING_NEGATIVE = r"^\(([0-9].*)\)$|^([0-9].*)-$"
"""(1.5) or 1.5-."""

_NUMBER = re.compile(f"{GROUPED}|{WITH_POINT}|{WITH_COMMA}")
_PLAIN_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")


def is_number(cell: str) -> bool:
    """Test whether `cell` is a number in any supported format."""
    if len(cell) > 80:
        return False
    if _NUMBER.match(cell):
        return True
    cell = re.sub(UNIT_SIGN, r"\1\2", cell.translate(_TO_ASCII))
    return _NUMBER.match(re.sub(ACCOUNTING_NEGATIVE, r"-\1\2", cell)) is not None


def parse_exact_number(text: str) -> Decimal | None:
    """Return the exact value of a number without digit grouping, or None if `text` is not one."""
    text = re.sub(r",(?=[0-9]{1,2}$)", ".", text.translate(_TO_ASCII))
    return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else None
