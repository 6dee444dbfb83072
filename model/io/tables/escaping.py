"""Escaping of cell text: formulas for spreadsheets, and control characters for terminals."""

import re

import polars as pl

from ...formatting import escape_control_characters

# A spreadsheet whose locale has another delimiter starts a new cell after a semicolon, tab or line break.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA_START = r"""([' "]*[-=+@＝＋－＠])"""
_SIGNED_NUMBER = r"^[-+][0-9.,]+([eE][-+]?[0-9]+)?$"
_CONTROL_CHARACTER = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"


def escape_cells(cells: pl.Series) -> pl.Series:
    """Insert an apostrophe before each formula in `cells`, and escape control characters."""
    if cells.cast(pl.Float64, strict=False).is_finite().sum() == len(cells):  # faster than the patterns
        return cells
    if cells.str.contains(_CONTROL_CHARACTER).any():
        cells = pl.Series([cell and escape_control_characters(cell) for cell in cells], dtype=pl.String)
    is_formula = cells.str.contains(_CELL_START + _FORMULA_START) & ~cells.str.contains(_SIGNED_NUMBER)
    if not is_formula.any():
        return cells
    return cells.str.replace_all(_CELL_START + _FORMULA_START, "${1}'${2}").zip_with(is_formula, cells)


def unescape_formulas(cells: pl.Expr) -> pl.Expr:
    """Remove the apostrophes that `escape_cells` inserts."""
    return cells.str.replace_all(f"{_CELL_START}'{_FORMULA_START}", "${1}${2}")


def normalise_name(text: str) -> str:
    """Return the header cell `text` as a column name: one line, with no formula escape."""
    text = re.sub(f"{_CELL_START}'{_FORMULA_START}", r"\1\2", text)
    return escape_control_characters(" ".join(text.split()))


def normalise_label(text: str) -> str:
    """Return the cell `text` as one printable line."""
    return text if text.isprintable() else escape_control_characters(re.sub(r"[\t\n]+", " ", text))
