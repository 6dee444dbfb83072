"""Reordering data frames, series and dictionaries by their names, which take precedence over positions."""

import re
from collections.abc import Sequence
from typing import Any

from .errors import InputError
from .formatting import format_list, quote_text


def _match_keys(values: Any, names: Sequence[str], subject: str) -> list[Any] | None:
    """Return the keys of `values` in the order of `names`, or None if only positions can be matched."""
    keys = list(
        values.columns if hasattr(values, "columns") else values.keys() if hasattr(values, "keys") else ()
    )
    if not keys:
        return None
    keys_by_name = {str(key): key for key in keys}
    missing = [name for name in names if name not in keys_by_name]
    if not missing:
        return [keys_by_name[name] for name in names]
    are_generated = len(missing) == len(names) and all(
        re.fullmatch(r"(x|ω|column )[0-9]+", name) for name in names
    )
    if not isinstance(values, dict) and (are_generated or keys == list(range(len(keys)))):
        return None
    raise InputError(
        f"{subject} has nothing named {format_list(map(quote_text, missing))}, but "
        f"{format_list(keys_by_name)}. "
        "Rename it, or give a plain array in order."
    )


def order_columns(X: Any, features: Sequence[str]) -> Any:
    """Return the columns of `X` in the order of `features`. An array is returned unchanged."""
    keys = _match_keys(X, features, "X")
    return X if keys is None else X[keys] if hasattr(X, "columns") else [X[key] for key in keys]


def order_by_class(values: Any, names: Sequence[str], subject: str) -> Any:
    """Return priors, or costs whose outer keys or rows are the truth, in the order of the class `names`."""
    rows = values.T if hasattr(values, "loc") else values  # the keys of a data frame are its columns
    keys = _match_keys(rows, names, subject)
    return values if keys is None else [order_by_class(rows[key], names, subject) for key in keys]
