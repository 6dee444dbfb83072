"""Results that are 0 in exact arithmetic, set to 0 for display."""

import numpy as np

from ..arrays import EPSILON, Floats

SUM_TOLERANCE = 64 * EPSILON
"""The rounding error of a computed sum, relative to the magnitudes of its terms."""
INPUT_TOLERANCE = 4 * EPSILON
"""The relative rounding error of a typed or averaged coordinate."""


def remove_rounding_noise(values: Floats | float, magnitudes: Floats | float) -> Floats:
    """Replace with 0 the finite `values` that are within rounding of sums whose terms have `magnitudes`."""
    array = np.asarray(values, float)
    return np.where(np.isfinite(array) & (np.abs(array) <= SUM_TOLERANCE * magnitudes), 0.0, array)


def remove_matrix_noise(matrix: Floats) -> Floats:
    """Return a semidefinite `matrix` (d, d) without the entries whose correlation is within rounding of 0."""
    scales = np.sqrt(np.abs(matrix.diagonal()))
    return remove_rounding_noise(matrix, np.outer(scales, scales))


def sum_terms(*terms: Floats | float) -> Floats:
    """Return the sum of `terms`, which is 0 where they cancel to within rounding."""
    return remove_rounding_noise(sum(terms, 0.0), sum(map(np.abs, terms), 0.0))


def subtract_points(first: Floats, second: Floats, scales: Floats) -> Floats:
    """Return `first` − `second`, which is 0 where they are equal to within rounding.

    A mean's rounding error grows with the spread of its rows, so `scales` holds the standard deviations.
    """
    difference = first - second
    tolerance = INPUT_TOLERANCE * (np.maximum(np.abs(first), np.abs(second)) + scales)
    return np.where(np.abs(difference) <= tolerance, 0.0, difference)


def multiply_difference(precision: Floats, first: Floats, second: Floats) -> Floats:
    """Return `precision`·(`first` − `second`) (d,), which is 0 where its terms cancel to within rounding."""
    precision, scales = remove_matrix_noise(precision), precision.diagonal() ** -0.5
    step = subtract_points(first, second, scales)
    input_magnitudes = (np.abs(first) + scales) * (step != 0) * (INPUT_TOLERANCE / SUM_TOLERANCE)
    return remove_rounding_noise(precision @ step, np.abs(precision) @ (np.abs(step) + input_magnitudes))
