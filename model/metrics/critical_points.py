"""The ordinates at which the runs along the rows of a plane appear or vanish.

The mass of a run has a kink at a vertex, where three regions meet, and a square-root singularity where a row
is tangent to a boundary. Quadrature converges quickly between such ordinates. It remains correct, but slower,
if one is missed or spurious.
"""

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..geometry.runs import Runs
from ..rules.decision_rule import LocalRule
from ..stats.quadratics import Quadratics
from .row_tracer import RowTracer

SEED_ROW_COUNT = 160
NEWTON_STEP_COUNT = 6
SCORE_TOLERANCE = 1e-7


def find_critical_ordinates(tracer: RowTracer, radius: float) -> list[tuple[Floats, Floats]]:
    """For each plane, return the ordinates of the vertices and of the tangent points within `radius`.

    The rule of `tracer` has no loss matrix, and increasing actions.
    """
    ordinates = np.linspace(-radius, radius, SEED_ROW_COUNT)
    return [
        _solve_from_runs(plane, runs, ordinates, radius)
        for plane, runs in zip(tracer.planes, tracer.trace_each_plane(ordinates, 0.0))
    ]


def _solve_from_runs(plane: LocalRule, runs: Runs, ordinates: Floats, radius: float) -> tuple[Floats, Floats]:
    """Return one plane's result of `find_critical_ordinates`, from its `runs` along the rows `ordinates`."""
    scores = plane.scores
    inner = 1 + np.flatnonzero(runs.line[:-2] == runs.line[2:])
    inner = inner[np.argsort((runs.stop - runs.start)[inner], kind="stable")]
    # Of the runs that have the same label and neighbours, the shortest is nearest to where they vanish.
    left, middle, right = (plane.actions.searchsorted(runs.label[inner + offset]) for offset in (-1, 0, 1))
    first = np.unique((left * len(scores) + middle) * len(scores) + right, return_index=True)[1]
    left, middle, right, inner = left[first], middle[first], right[first], inner[first]
    points = np.array([(runs.start + runs.stop)[inner] / 2, ordinates[runs.line[inner]]])
    coefficients = np.vstack([scores.square.reshape(-1, 4).T[[0, 1, 3]], scores.linear.T, scores.constant])
    differences = coefficients[:, [left, right]] - coefficients[:, None, middle]
    with np.errstate(all="ignore"):
        vertices = _solve_vertices(differences, points).T
        tangents = _solve_tangents(differences[:, 0]).T
        is_vertex = _is_tie_for_largest(scores, vertices, np.array([left, middle, right]), radius)
        is_tangent = _is_tie_for_largest(scores, tangents, np.tile([left, middle], 2), radius)
    is_vertex &= left != right
    return _remove_duplicates(vertices[is_vertex, 1]), _remove_duplicates(tangents[is_tangent, 1])


def _solve_vertices(conics: Floats, points: Floats) -> Floats:
    """Move `points` (2, n) to intersections of the pairs of `conics` (6, 2, n) by Newton's method.

    A conic is a·x² + 2b·xy + c·y² + d·x + e·y + f.
    """
    (a, b, c, d, e, f), (x, y) = conics, points
    for _ in range(NEWTON_STEP_COUNT):
        u, v = a * x + b * y, b * x + c * y
        values, x_slopes, y_slopes = (u + d) * x + (v + e) * y + f, 2 * u + d, 2 * v + e
        determinants = x_slopes[0] * y_slopes[1] - x_slopes[1] * y_slopes[0]
        x = x - (values[0] * y_slopes[1] - values[1] * y_slopes[0]) / determinants
        y = y - (values[1] * x_slopes[0] - values[0] * x_slopes[1]) / determinants
    return np.array([x, y])


def _solve_tangents(conics: Floats) -> Floats:
    """Return the points (2, 2·n) at which a row is tangent to `conics` (6, n); NaN where there is none."""
    a, b, c, d, e, f = conics
    # The discriminant in x is a quadratic in y.
    square, half_linear, constant = b * b - a * c, (b * d - a * e) / 2, d * d / 4 - a * f
    pivot = -half_linear - np.copysign(np.sqrt(half_linear**2 - square * constant), half_linear)
    y = np.array([pivot / square, constant / pivot])
    return np.array([-(b * y + d / 2) / a, y]).reshape(2, -1)


def _is_tie_for_largest(scores: Quadratics, points: Floats, indices: Indices, radius: float) -> Mask:
    """Test whether each of `points` (n, 2) is within `radius`, with its scores `indices` (m, n) largest."""
    values = scores.evaluate(points)
    deficits = values.max(axis=0) - np.take_along_axis(values, indices, axis=0).min(axis=0)
    return np.asarray((deficits < SCORE_TOLERANCE) & (np.hypot(*points.T) < radius))


def _remove_duplicates(ordinates: Floats) -> Floats:
    ordinates = np.sort(ordinates)
    return ordinates[np.diff(ordinates, prepend=-np.inf) > 1e-7]
