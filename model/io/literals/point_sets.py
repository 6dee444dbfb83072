"""Training points as an exercise prints them: one set for each class, or a table with the classes
side by side.
"""

import re

import numpy as np

from ...arrays import Floats
from ...classifier_inputs import check_class_count, generate_names
from ...data.dataset import Dataset
from ...data.origin import TYPED_POINTS, Origin
from ...data.rows import Rows, create_rows
from ...errors import InputError, Remedy
from ...formatting import format_count, quote_text
from ...limits import MAX_FEATURES, check_limit
from .matrix_literals import parse_matrix

MAX_TEXT_LENGTH = 100_000
_TUPLE = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_NAME = re.compile(r"([^{}()\[\]=:]*?)\s*[=:]")
_TRANSPOSE = re.compile(r"(?<=[)\]])(?:[ᵀᵗ⊤'′]|\^?[Tt]\b|\^\{[Tt]\})")
_EXAMPLE = "Write one class on each line, such as A = {(1,2), (3,4)}."


def _parse_set(text: str) -> Floats:
    """Parse the points (n, d) of one class: tuples, or plain numbers for one feature."""
    text = text.strip(" \t\n,;.")
    if re.fullmatch(r"\[\s*[(\[].*[)\]]\s*\]", text, re.DOTALL):
        text = text[1:-1]
    if text.startswith("[") and ";" in text:
        return parse_matrix(text)
    if not text.lstrip().startswith(("(", "[")):
        return parse_matrix(" ".join(text.split())).reshape(-1, 1)
    if extra := _TUPLE.sub("", text).strip(" \t\n,;"):
        raise InputError(f"{quote_text(extra)} is not a point. {_EXAMPLE}")
    return parse_matrix("\n".join(" ".join(cells.split()) for cells in _TUPLE.findall(text)))


def _parse_sets(text: str) -> tuple[list[str], list[Floats]]:
    """Parse sets in braces or, if there are no braces, one set on each line. A missing name is ""."""
    if "{" in text:
        *parts, rest = text.split("}")
        if rest.strip(" \t\n,;.") or any(part.count("{") != 1 for part in parts):
            raise InputError(f"The braces do not enclose each class's points. {_EXAMPLE}")
        pairs = [
            (name.strip(" \t\n,;=:").removeprefix("and "), body)
            for name, body in (part.split("{") for part in parts)
        ]
    else:
        lines = [(_NAME.match(line), line) for line in text.splitlines() if line.strip()]
        pairs = [(match[1], line[match.end() :]) if match else ("", line) for match, line in lines]
    sets = []
    for number, (name, body) in enumerate(pairs, start=1):
        try:
            sets.append(_parse_set(body))
        except InputError as error:
            raise error.with_context(f"Class {quote_text(name) if name else number}") from None
    return [name for name, _ in pairs], sets


def _is_numeric_row(cells: list[str]) -> bool:
    try:
        parse_matrix(" ".join(cells))
    except InputError:
        return False
    return True


def _parse_columns(text: str, class_count: int | None) -> tuple[list[str], list[str], list[Floats]]:
    """Parse a table with the classes side by side. Return the class names, feature names and points."""
    separator = r"[\s|;&]+" if re.search(r"\d[ \t]+[-−+]?\d", text) else r"[\s|;&,]+"
    rows = [
        cells
        for line in text.splitlines()
        if (cells := [cell.rstrip(",") for cell in re.split(separator, line) if cell])
    ]
    header_count = next((index for index, cells in enumerate(rows) if _is_numeric_row(cells)), len(rows))
    headers, values = rows[:header_count], parse_matrix("\n".join(map(" ".join, rows[header_count:])))
    if (
        len(values) > 2
        and (values[:, 0] == np.arange(1, len(values) + 1)).all()
        and (class_count is None or values.shape[1] % class_count)
    ):
        values = values[:, 1:]  # the numbers of the samples
    column_count, names, features = values.shape[1], list[str](), list[str]()
    for header in headers:
        cells = header[-column_count:]
        period = len(set(cells))
        if len(cells) == column_count > period and cells == cells[:period] * (column_count // period):
            features = cells[:period]
        else:
            names = header
    if not (
        class_count := class_count
        or (column_count // len(features) if features else min(len(names), column_count))
    ):
        raise InputError(
            f"The {column_count} columns could belong to the classes in several ways.",
            Remedy("Give the number of classes", classes=None),
            Remedy("Put a row of class names above them"),
        )
    if column_count % class_count:
        raise InputError(
            f"{column_count} columns cannot be shared equally by {class_count} classes. Give each class "
            "the same features."
        )
    return (
        names[-class_count:] if len(names) >= class_count else [""] * class_count,
        features,
        np.hsplit(values, class_count),
    )


def parse_training_points(text: str, class_count: int | None = None) -> tuple[Rows, tuple[str, ...]]:
    """Parse `text`, and return its rows and class names.

    `class_count` is the number of classes side by side, for a table whose headings do not tell.
    """
    check_limit(len(text), MAX_TEXT_LENGTH, "characters", "Open the points as a table instead.")
    if class_count is not None:
        check_class_count(class_count)
    text = _TRANSPOSE.sub("", text.replace(r"\{", "{").replace(r"\}", "}").replace("$", ""))
    if not text.strip():
        raise InputError(f"There are no points. {_EXAMPLE}")
    if re.search(r"[{\[=:]|(?<![a-z])\(", text):
        features, (names, sets) = list[str](), _parse_sets(text)
    else:
        names, features, sets = _parse_columns(text, class_count)
    check_class_count(len(sets))
    names = [name or default for name, default in zip(names, generate_names("ω", len(sets)))]
    for name, points in zip(names, sets):
        if points.shape[1] != sets[0].shape[1]:
            raise InputError(
                f"The points of {quote_text(name)} have {format_count(points.shape[1], 'coordinate')}, "
                "but those of "
                f"{quote_text(names[0])} have {sets[0].shape[1]}. Give all the same number."
            )
    values, labels = np.vstack(sets), np.repeat(np.arange(len(sets), dtype=np.uint8), list(map(len, sets)))
    check_limit(values.shape[1], MAX_FEATURES, "features")
    columns = features if len(features) == values.shape[1] else generate_names("x", values.shape[1])
    return create_rows(Dataset(values, labels, len(sets)), columns, Origin(TYPED_POINTS)), tuple(names)
