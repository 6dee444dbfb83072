"""The values that `predict` returns for the classes of a fitted scene."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

BOOLEANS = frozendict(false=False, true=True)


def parse_labels(names: Sequence[str]) -> list[Any]:
    """Return the class `names` as booleans, integers or floats if all of them are such, and else as text."""
    with suppress(KeyError, ValueError):
        if names[0].lower() in BOOLEANS:
            values: list[Any] = [BOOLEANS[name.lower()] for name in names]
        elif all(name.removeprefix("-").isdecimal() for name in names):
            values = list(map(int, names))
        else:
            values = list(map(float, names))
        if (
            len(set(values)) == len(names)
            and all(abs(value) < math.inf for value in values)
            and "_" not in "".join(names)
        ):
            return values
    return list(names)


def match_labels(names: Sequence[str], values: Iterable[object]) -> list[Any]:
    """Return the class `names` in the type of `values`, the data frame column that they were read from."""
    present = (value for value in values if str(value) not in ("", "None", "nan", "<NA>"))
    first, labels = next(present, ""), parse_labels(names)
    if isinstance(first, str):
        return list(names)
    return [
        float(label) if isinstance(first, float) and isinstance(label, int) else label for label in labels
    ]
