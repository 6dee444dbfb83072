"""Matrices and lists of points as people paste them."""

import re

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...formatting import format_count, quote_text
from ...limits import MAX_FEATURES, MAX_POINTS, check_limit
from .number_literals import is_value_list, parse_number
from .r_expressions import R_CALL, parse_r_expression
from .r_output import convert_r_output

MAX_LITERAL_LENGTH = 5_000_000
BEGIN = re.compile(r"\\begin\{array\}\{[^{}]{0,300}\}|\\begin\{\w{1,20}\*?\}")
END = re.compile(r"\\end\{\w{1,20}\*?\}")
NOISE = re.compile(
    r"\\left|\\right|(?<!\\)\\[][,;!]|\$"
    r"|\b(?:np|numpy|torch)\.|\b(?:array|matrix|tensor|c)(?=\()|, ?dtype=[\w.]{1,20}"
)
TRANSPOSED = re.compile(r"(?<=[])])(?:[ᵀᵗ⊤'′Tt]|\.T|\^\{?(?:[Tt]|\\top|\\mathsf\{T\})\}?)$")
# 1/2 [4 1; 1 2], or MATLAB's common factor on a line of its own
FACTOR = re.compile(
    r"([-−(]{0,2}[0-9.½⅓¼][-−+0-9.e/()]{0,40}?) {0,3}" r"(?:\* {0,3}\r?\n|[*·×]? {0,3}(?=\(? {0,3}\[))"
)
IDENTITY = re.compile(r"(.{0,60}?) ?[*·×]? ?(?:I|(?:eye|identity)\(([0-9]{1,3})\)) ?(/.{1,60})?")
SCALED_IDENTITY = re.compile(r"((?<![\w.])diag ?\([^,\[]{1,60},) {0,9}2L? {0,9}\)")


def is_matrix_literal(text: str) -> bool:
    """Test whether `text`, typed into one cell, is a whole matrix or vector."""
    return is_value_list(text) or bool(
        re.search(r"[][;]|(?<![A-Za-z])I|diag|eye", text) or R_CALL.search(text)
    )


def parse_matrix(text: str, size: int | None = None, *, allows_missing: bool = False) -> Floats:
    """Parse `text` in any usual notation as a 2-D array.

    `size` is the order of a matrix written like `2I`, or like `diag(2)` in R.
    With `allows_missing`, "?" and R's NA become NaN.
    """
    check_limit(len(text), MAX_LITERAL_LENGTH, "pasted characters", "Open it as a table instead.")
    if (rows := convert_r_output(text)) is not None:
        return _parse_cells(rows, allows_missing)
    if (values := parse_r_expression(text.strip(), size, allows_missing)) is not None:
        return values
    text = NOISE.sub("", END.sub("]", BEGIN.sub("[", text.strip())))
    text = re.sub(r"^[^=\n]{0,20}(?:=(?!\w+\))|<-)", "", text).strip().rstrip(";")
    text = re.sub(r"\\sqrt\{([^{}]{1,60})\}", r"sqrt(\1)", text)
    text = re.sub(r"\\[dt]?frac\{([^{}]{1,60})\}\{([^{}]{1,60})\}", r"(\1)/(\2)", text)
    if size is not None and (identity := IDENTITY.fullmatch(text)):
        order = int(identity[2] or size)
        check_limit(order, MAX_FEATURES, "features")
        return np.eye(order) * parse_number(f"{parse_number(identity[1] or '1')}{identity[3] or ''}")
    if text.startswith("diag(") and text.endswith(")"):
        diagonal = _parse_cells(text[5:-1]).ravel()
        check_limit(len(diagonal), MAX_FEATURES, "features")
        return np.diag(diagonal)
    text, transposed = TRANSPOSED.subn("", text)
    factor = FACTOR.match(text)
    values = (
        parse_number(factor[1]) * _parse_cells(text[factor.end() :])
        if factor
        else _parse_cells(text, allows_missing)
    )
    return values.T if transposed else values


def parse_r_alternative(text: str, size: int) -> Floats | None:
    """Return R's reading of `text` if it differs from that of `parse_matrix`, or else None.

    With two features, diag(x, 2) lists a diagonal in a textbook, but is x·I in R.
    """
    if size != 2 or (r_text := SCALED_IDENTITY.sub(r"\1nrow=2)", text)) == text:
        return None
    values = parse_r_expression(r_text.strip(), size, allows_missing=False)
    return None if values is None or np.array_equal(values, parse_matrix(text, size)) else values


def parse_points(text: str, feature_count: int) -> Floats:
    """Parse `text` as one or more test points (n, `feature_count`), with NaN for "?"."""
    if feature_count == 1 and (match := re.fullmatch(r"([-−]?[0-9]{1,20}),([0-9]{1,20})", text.strip())):
        raise InputError(
            f"{quote_text(match[0])} is ambiguous. "
            f"Type {match[1]}.{match[2]} for one point, or {match[1]}, {match[2]} for two."
        )
    points = parse_matrix(text, allows_missing=True)
    if 1 in points.shape and (feature_count == 1 or points.size == feature_count):
        return points.reshape(-1, feature_count)
    if points.shape[1] != feature_count:
        raise InputError(
            f"The point has {format_count(points.shape[1], 'coordinate')}, but the scene has "
            f"{format_count(feature_count, 'feature')}. Give one number for each, separated by commas."
        )
    return points


def _strip_brackets(text: str) -> str:
    """Return `text` without the brackets that enclose all of it."""
    text = text.strip()
    for _ in range(4):
        if text[:1] + text[-1:] not in ("()", "[]", "{}"):
            break
        depth = 0
        for bracket in re.findall(r"[][(){}]", text[1:-1]):
            depth += 1 if bracket in "([{" else -1
            if depth < 0:
                return text
        text = text[1:-1].strip()
    return text


def _split_rows(text: str) -> list[str]:
    text = _strip_brackets(text)
    if text[:1] in ("[", "{"):  # a bracket for each row, within which lines may wrap
        rows = re.split(r"(?<=[]}])[,;\s]{0,200}(?=[\[{])", text.rstrip(", \n"))
        return [row.replace("\n", " ") for row in rows]
    if "\\\\" in text:
        return text.replace("\n", " ").split("\\\\")
    if re.match(r"\([^()]{1,200}[, ][^()]{1,200}\)", text):  # (1, 2), (3, 4)
        text = re.sub(r"\)[, ]{0,9}\(", ")\n(", text)
    return re.split(r"[;\r\n]", text)


def _parse_cells(text: str, allows_missing: bool = False) -> Floats:
    rows = [row for line in _split_rows(text) if (row := _strip_brackets(line.strip().rstrip(",")))]
    check_limit(len(rows), MAX_POINTS, "pasted rows", "Open them as a table instead.")
    values = []
    for row in rows:
        if "&" in row or ("\t" in row and ",\t" not in row):
            cells = re.split(r"[&\t]", row)
        elif "," in row:
            cells = row.split(",")
        else:
            cells = re.sub(r" ?([/*^]) ?", r"\1", " ".join(row.split())).split()
        check_limit(len(cells), MAX_POINTS, "numbers in a row")
        values.append(
            [np.nan if allows_missing and cell.strip() == "?" else parse_number(cell) for cell in cells]
        )
        if len(cells) != len(values[0]):
            raise InputError(
                f"Row {len(values)} has {format_count(len(cells), 'number')} but row 1 has {len(values[0])}. "
                "Give every row the same length; commas separate values here."
            )
    if not values:
        raise InputError("There are no numbers here. Give some like 1, 2 or [1 0; 0 1].")
    return np.array(values)
