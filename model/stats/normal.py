"""The tail of the standard normal distribution for arrays, as accurate and about as fast as SciPy's `ndtr`.

Importing `scipy.special` would double the time that `report` takes.
"""

import math
from functools import cache

import numpy as np

from ..arrays import Floats

KNOTS_PER_UNIT = 128
DEGREE = 5
MAX_ARGUMENT = 37.5
"""Beyond this the tail is subnormal, and is returned as 0."""


@cache
def _get_taylor_coefficients() -> Floats:
    """Return the coefficients (DEGREE + 1, knot_count) of R(x) = exp(x²/2)·Φ(−x) about each knot."""
    knots = np.arange(MAX_ARGUMENT * KNOTS_PER_UNIT + 1) / KNOTS_PER_UNIT
    values = np.array(list(map(math.erfc, (knots * math.sqrt(0.5)).tolist()))) * np.exp(knots**2 / 2) / 2
    rows = [values, knots * values - 1 / math.sqrt(2 * math.pi)]
    for degree in range(2, DEGREE + 1):  # from R′ = x·R − 1/√(2π)
        rows.append((knots * rows[-1] + rows[-2]) / degree)
    coefficients = np.array(rows)
    coefficients[:, -1] = 0
    return coefficients


def compute_normal_tail(x: Floats) -> Floats:
    """Return Φ(−|`x`|), with the relative precision that the rounding of x² allows."""
    magnitudes = np.minimum(np.abs(x), MAX_ARGUMENT)
    knots = np.rint(np.fmin(magnitudes, MAX_ARGUMENT) * KNOTS_PER_UNIT)  # fmin gives NaN a valid index
    indices, steps = knots.astype(np.intp), magnitudes - knots / KNOTS_PER_UNIT
    *lower_rows, highest_row = _get_taylor_coefficients()
    values: Floats = highest_row.take(indices)
    for row in reversed(lower_rows):
        values *= steps
        values += row.take(indices)
    values *= np.exp(magnitudes * magnitudes * -0.5)
    return values


def compute_normal_mass(start: Floats, stop: Floats) -> Floats:
    """Return Φ(stop) − Φ(start), with full relative precision in either tail."""
    edges = np.array([start, stop])
    # Φ is the tail below 0, and 1 minus the tail above. The ones cancel exactly.
    tails, is_negative = np.copysign(compute_normal_tail(edges), edges), np.signbit(edges)
    return np.asarray(tails[0] - tails[1] + (is_negative[0].astype(float) - is_negative[1]))
