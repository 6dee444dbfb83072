"""Array type aliases, and conversion of user input to arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError
from .limits import MAX_MAGNITUDE

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Array = NDArray[Any]
type NestedTuples = tuple[tuple[float, ...], ...]
"""A matrix as a hashable value."""

EPSILON = float(np.finfo(float).eps)


def as_finite_array(values: ArrayLike, subject: str) -> Floats:
    """Convert `values` to finite floats. An error message starts with `subject`, such as "The mean"."""
    try:
        if np.iscomplexobj(values):
            raise TypeError
        array = np.asarray(values, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        raise InputError(f"{subject} must hold only real numbers, in rows of equal length.") from None
    if array.size and not (array.min() >= -MAX_MAGNITUDE and array.max() <= MAX_MAGNITUDE):
        if np.isfinite(array).all():
            raise InputError(f"{subject} holds a number beyond ±{MAX_MAGNITUDE:g}. Use larger units.")
        raise InputError(
            f"{subject} holds a value that is not finite. Replace NaN and infinity with numbers."
        )
    return array


def as_nested_tuples(matrix: Floats) -> NestedTuples:
    """Convert a 2-D array to nested tuples."""
    return tuple(map(tuple, matrix.tolist()))


def make_read_only[T: np.generic](array: NDArray[T]) -> NDArray[T]:
    """Return a read-only copy of `array`."""
    copy = np.array(array)
    copy.flags.writeable = False
    return copy


def argmax_columns(values: Array) -> Indices:
    """Return the row of the largest entry in each column of `values` (K, n); the first row wins a tie."""
    if len(values) > 8 or values.shape[1] < 512:
        return np.asarray(values.argmax(axis=0))
    # With few long rows this is several times faster than argmax.
    indices, maxima = np.zeros(values.shape[1], np.uint8), values[0]
    for row in range(1, len(values)):
        np.maximum(indices, (values[row] > maxima) * np.uint8(row), out=indices)
        maxima = np.maximum(maxima, values[row])
    return indices.astype(np.intp)
