"""R's constructors of vectors and matrices. A value has 1 dimension (vector) or 2 (matrix)."""

import math

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...limits import MAX_FEATURES, MAX_POINTS, check_limit

FUNCTIONS = ("c", "matrix", "rbind", "cbind", "diag", "rep", "t")
MAX_ELEMENTS = MAX_POINTS * MAX_FEATURES
_PARAMETERS = frozendict(
    matrix=("data", "nrow", "ncol", "byrow"), diag=("x", "nrow", "ncol"), rep=("x", "times"), t=("x",)
)


def _check_element_count(count: int) -> None:
    check_limit(count, MAX_ELEMENTS, "numbers", "Paste a smaller matrix.")


def parse_count(value: Floats, name: str) -> int:
    """Return `value`, which must be one positive integer. `name` is its name in the message."""
    if value.size != 1 or not 1 <= value.item() <= MAX_ELEMENTS or value.item() % 1:
        raise InputError(f"{name} must be one whole number from 1 to {MAX_ELEMENTS:,}. Correct it.")
    return int(value.item())


def _match_arguments(function: str, arguments: list[tuple[str, Floats]]) -> dict[str, Floats]:
    """Match `arguments` to the parameters of `function` as R does: by name or prefix, then by position."""
    parameters, matched = _PARAMETERS[function], dict[str, Floats]()
    for name, value in sorted(arguments, key=lambda argument: not argument[0]):
        candidates = [item for item in parameters if item.startswith(name) and item not in matched]
        if not candidates or (name and len(candidates) > 1):
            cause = f"cannot take the argument {name}" if name else "has too many arguments"
            raise InputError(f"{function}() {cause}. Give only these, each once: {', '.join(parameters)}.")
        matched[candidates[0]] = value
    if parameters[0] not in matched:
        raise InputError(f"{function}() has no numbers. Give them as its first argument.")
    return matched


def _build_matrix(data: Floats, counts: dict[str, int], is_by_row: bool) -> Floats:
    row_count = counts.get("nrow") or math.ceil(data.size / counts.get("ncol", 1))
    column_count = counts.get("ncol") or math.ceil(data.size / row_count)
    _check_element_count(row_count * column_count)
    if row_count * column_count % data.size:
        raise InputError(
            f"{data.size} numbers do not fill a {row_count}×{column_count} matrix. "
            "Correct the numbers, nrow or ncol."
        )
    recycled = np.tile(data.ravel("F"), row_count * column_count // data.size)
    return recycled.reshape((row_count, column_count), order="C" if is_by_row else "F")


def _build_diagonal(values: Floats, counts: dict[str, int]) -> Floats:
    order = counts.get("nrow", values.size)
    check_limit(order, MAX_FEATURES, "features")
    if values.ndim != 1 or values.size not in (1, order) or counts.get("ncol", order) != order:
        raise InputError("diag() needs the diagonal of a square matrix. Write it like diag(c(1, 2)).")
    return np.diag(np.broadcast_to(values, order))


def _resolve_diagonal_arguments(values: list[Floats], order: int | None) -> list[tuple[str, Floats]]:
    """Resolve `diag` of plain numbers, which lists the diagonal unless only R's meaning fits `order`.

    In R, diag(n) is the identity matrix of order n, and diag(x, n) is x times that.
    """
    if len(values) <= 2 and len(values) != order and values[-1].item() == order:
        return [("x", values[0] if len(values) == 2 else np.ones(1)), ("nrow", values[-1])]
    return [("x", np.concatenate(values))]


def _bind_rows(values: list[Floats], function: str) -> Floats:
    """Stack matrices and vectors as rows. A single number is repeated along its row."""
    widths = {value.shape[-1] for value in values if value.shape != (1,)} or {1}
    if len(widths) > 1:
        raise InputError(
            f"The arguments of {function}() have the lengths {min(widths)} and {max(widths)}. Make them "
            "equal."
        )
    (width,) = widths
    rows = [np.broadcast_to(value, (*value.shape[:-1], width)) for value in values]
    _check_element_count(sum(row.size for row in rows))
    return np.vstack(rows)


def call_function(function: str, arguments: list[tuple[str, Floats]], order: int | None) -> Floats:
    """Apply one of FUNCTIONS to `arguments`, which are pairs of a name (or "") and a value.

    `order` is the row count of the table that receives the result, if it is known.
    """
    values = [value for _, value in arguments]
    if function == "c":
        _check_element_count(sum(value.size for value in values))
        return np.concatenate([value.ravel("F") for value in values])
    if function == "rbind":
        return _bind_rows(values, function)
    if function == "cbind":
        return _bind_rows([value.T for value in values], function).T
    if function == "diag" and all(not name and value.shape == (1,) for name, value in arguments):
        arguments = _resolve_diagonal_arguments(values, order)
    matched = _match_arguments(function, arguments)
    data = matched[_PARAMETERS[function][0]]
    counts: dict[str, int] = {
        name: parse_count(matched[name], name) for name in ("nrow", "ncol", "times") if name in matched
    }
    if function == "matrix":
        return _build_matrix(data, counts, "byrow" in matched and bool(matched["byrow"].any()))
    if function == "diag":
        return _build_diagonal(data, counts)
    if function == "rep":
        _check_element_count(data.size * counts.get("times", 1))
        return np.tile(data.ravel("F"), counts.get("times", 1))
    return data.T if data.ndim == 2 else data[None]
