"""Confusion matrices with one or two features, by exact integration along lines.

In a class's whitened coordinates the mass of a run along a line is a difference of normal cdfs. Across
the lines, an adaptive rule subdivides its panels until their Chebyshev coefficients have decayed.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from ..arrays import EPSILON, Floats, Indices
from ..geometry.envelope import SWAP_AXES
from ..geometry.runs import Runs
from ..geometry.thresholds import find_thresholds
from ..progress import Progress
from ..rules.decision_rule import DecisionRule, LocalRule
from ..stats.gaussians import GaussianClasses
from ..stats.normal import compute_normal_mass
from .critical_points import find_critical_ordinates
from .row_tracer import RowTracer

HALF_WIDTH = 7.5
"""In standard deviations; 1.3e-13 of a class lies outside the square."""
CRITICAL_RADIUS = 6.0
"""Farther from the mean, the density is too low for a kink to need its own panel edge."""
SINGULAR_START, SINGULAR_STOP = 1, 2
"""Bit flags for the ends of a panel at which a line is tangent to a boundary."""
NODE_COUNT = 17
SUBDIVISION_COUNT = 4
MAX_DEPTH = 19
PLANES_PER_GROUP = 8
PANELS_PER_BATCH = 512
"""Bounds the memory in use, and the time between two calls of `progress`."""
LINE_ANGLE = 0.4636
"""Radians by which the lines are rotated, so that no boundary of a symmetric problem is parallel to them."""


def _sum_run_masses(runs: Runs, line_count: int, action_count: int) -> Floats:
    """Return the standard normal mass (`line_count`, `action_count`) of each action along each line."""
    masses = compute_normal_mass(runs.start, runs.stop)
    sums = np.bincount(runs.line * action_count + runs.label, masses, line_count * action_count)
    return np.asarray(sums, float).reshape(line_count, action_count)


def integrate_1d(classes: GaussianClasses, rule: DecisionRule, action_count: int) -> tuple[Floats, Floats]:
    """Return the confusion matrix (K, `action_count`), and a bound (K,) on the error of each row."""
    thresholds, actions = find_thresholds(rule)
    scales = np.array([covariance.standard_deviations for covariance in classes.covariances])
    edges = np.asarray((np.array([-np.inf, *thresholds, np.inf]) - classes.means) / scales, float)
    confusion = compute_normal_mass(edges[:, :-1], edges[:, 1:]) @ np.eye(action_count)[actions]
    # The mass within a few units in the last place of a threshold is uncertain.
    densities = np.exp(np.square(np.minimum(np.abs(edges[:, 1:-1]), 40)) / -2)
    uncertainties = (1e-15 * np.abs(thresholds) / scales * densities).sum(axis=1)
    return confusion, uncertainties + (1e-13 if rule.has_quadric_boundaries else 1e-7)


def integrate_2d(
    classes: GaussianClasses, rule: DecisionRule, action_count: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Return the confusion matrix (K, `action_count`), and a bound (K,) on the error of each row."""
    cos, sin = np.cos(LINE_ANGLE), np.sin(LINE_ANGLE)
    planes = [
        rule.restrict(mean, covariance.cholesky_factor @ [[cos, -sin], [sin, cos]])
        for mean, covariance in zip(classes.means, classes.covariances)
    ]
    group_size = PLANES_PER_GROUP if rule.has_quadric_boundaries else max(1, 16 // len(planes))
    parts = [
        _integrate_planes(
            planes[first : first + group_size], action_count, partial(progress, first / len(planes))
        )
        for first in range(0, len(planes), group_size)
    ]
    confusion, uncertainties = (np.concatenate(part) for part in zip(*parts))
    return confusion, uncertainties + [_bound_rounding_error(rule, plane) for plane in planes]


def _bound_rounding_error(rule: DecisionRule, plane: LocalRule) -> float:
    """Bound the mass that rounding moves between nearly identical scores, whose difference it dominates."""
    scores, offsets = plane.scores, rule.scores.offsets[np.isfinite(rule.scores.offsets)]
    coefficients = np.hstack([scores.square.reshape(len(scores), -1), scores.linear])
    scales = np.abs(coefficients[:, None] - coefficients).sum(axis=2)
    is_crossing = np.abs(scores.constant[:, None] - scores.constant) < HALF_WIDTH**2 * scales
    groups = rule.scores.covariances.group_indices[np.isfinite(rule.scores.offsets)]
    is_exact = (groups[:, None] == groups) & (scores.constant == 0) & ~coefficients.any(axis=1)
    rounding = 8 * EPSILON * (1 + np.abs(offsets).max())
    return min(1.0, rounding / float(scales[is_crossing & ~is_exact & ~is_exact.T].min(initial=np.inf)))


@cache
def _get_chebyshev_rule() -> tuple[Floats, Floats, Floats]:
    """Return nodes on [0, 1], their weights, and the rows that give the last four series coefficients."""
    nodes = -np.cos(np.linspace(0, np.pi, NODE_COUNT))
    to_series = np.linalg.inv(np.polynomial.chebyshev.chebvander(nodes, NODE_COUNT - 1))
    integrals = np.zeros(NODE_COUNT)
    integrals[::2] = 1 / (1 - np.arange(0, NODE_COUNT, 2) ** 2)
    return (nodes + 1) / 2, integrals @ to_series, to_series[-4:]


@cache
def _get_substitutions() -> tuple[Floats, Floats]:
    """Return the nodes and the Jacobians (4, NODE_COUNT) on [0, 1] for each combination of singular ends.

    A substitution that is quadratic at an end removes a square-root singularity there.
    """
    u = _get_chebyshev_rule()[0]
    nodes = [u, u * u, u * (2 - u), u * u * (3 - 2 * u)]
    return np.array(nodes), np.array([np.ones_like(u), 2 * u, 2 - 2 * u, 6 * u * (1 - u)])


def _iterate_initial_edges(tracer: RowTracer) -> Iterator[tuple[Floats, Indices]]:
    """For each plane, yield the edges (n + 1,) of n panels, and which ends (n,) of each are singular.

    The edges put a line through every region that evenly spaced lines could miss.
    """
    planes, has_loss = tracer.planes, tracer.planes[0].loss is not None
    swapped = RowTracer([plane.change_basis(SWAP_AXES) for plane in planes], HALF_WIDTH, may_prune=False)
    plane_columns = swapped.trace_each_plane(np.array([-2.0, 0.0, 2.0]), 1e-6)
    even = np.linspace(-HALF_WIDTH, HALF_WIDTH, 31 if has_loss else 13)
    critical = (
        [(even[:0], even[:0])] * len(planes) if has_loss else find_critical_ordinates(tracer, CRITICAL_RADIUS)
    )
    for plane, columns, (vertices, tangents) in zip(planes, plane_columns, critical):
        thin_centres = ((columns.start + columns.stop) / 2)[columns.stop - columns.start < 0.1]
        centres = plane.find_conic_centres(np.full(2, HALF_WIDTH))[:, 1]
        edges = np.unique(np.concatenate([even, thin_centres, centres, vertices, tangents]))
        is_singular = (edges[:, None] == tangents).any(axis=1)
        yield edges, SINGULAR_START * is_singular[:-1] + SINGULAR_STOP * is_singular[1:]


def _evaluate_panels(
    tracer: RowTracer,
    plane_index: Indices,
    start: Floats,
    width: Floats,
    singular_ends: Indices,
    action_count: int,
) -> Floats:
    """Return the integrand (n, NODE_COUNT, `action_count`) on n panels, which are sorted by `plane_index`."""
    nodes, jacobians = (table[singular_ends] for table in _get_substitutions())
    ordinates = start[:, None] + width[:, None] * nodes
    runs = tracer.trace(plane_index.repeat(NODE_COUNT), ordinates.ravel(), 1e-4)
    masses = _sum_run_masses(runs, ordinates.size, action_count).reshape(-1, NODE_COUNT, action_count)
    densities: Floats = np.exp(ordinates**2 / -2) * jacobians * (width[:, None] / np.sqrt(2 * np.pi))
    return masses * densities[..., None]


def _integrate_planes(
    planes: list[LocalRule], action_count: int, check_cancelled: Callable[[], None]
) -> tuple[Floats, Floats]:
    """Return the mass (P, `action_count`) of each action under N(0, I) in P planes, and error bounds (P,)."""
    _, weights, last_coefficients = _get_chebyshev_rule()
    has_loss = planes[0].loss is not None
    tracer = RowTracer(planes, HALF_WIDTH)
    tolerance = 1e-7 if has_loss else 1e-9
    # A need for more panels than this indicates noise, which subdivision cannot reduce.
    remaining_budget = len(planes) * (1_000 + 100 * action_count) * (1 if has_loss else 5)
    edges, flags = zip(*_iterate_initial_edges(tracer))
    singular_ends = np.concatenate(flags)
    plane_index: Indices = np.repeat(np.arange(len(planes)), [len(item) - 1 for item in edges])
    start, width = (
        np.concatenate([item[:-1] for item in edges]),
        np.concatenate([np.diff(item) for item in edges]),
    )
    confusion = np.zeros((len(planes), action_count))
    uncertainties = np.full(len(planes), 1e-6 if has_loss else 1e-10)
    for depth in range(MAX_DEPTH + 1):
        integrals, errors = np.empty((len(start), action_count)), np.empty(len(start))
        for first in range(0, len(start), PANELS_PER_BATCH):
            check_cancelled()
            batch = slice(first, first + PANELS_PER_BATCH)
            values = _evaluate_panels(
                tracer, plane_index[batch], start[batch], width[batch], singular_ends[batch], action_count
            )
            integrals[batch], errors[batch] = (
                weights @ values,
                np.abs(last_coefficients @ values).sum(axis=(1, 2)),
            )
        is_refined = errors >= tolerance
        remaining_budget -= SUBDIVISION_COUNT * int(is_refined.sum())
        is_refined &= remaining_budget >= 0 and depth < MAX_DEPTH
        np.add.at(confusion, plane_index[~is_refined], integrals[~is_refined])
        np.add.at(uncertainties, plane_index[~is_refined], 2 * errors[~is_refined])
        if not is_refined.any():
            break
        width = width[is_refined] / SUBDIVISION_COUNT
        start = (start[is_refined][:, None] + width[:, None] * np.arange(SUBDIVISION_COUNT)).ravel()
        inherited_ends = [SINGULAR_START, *[0] * (SUBDIVISION_COUNT - 2), SINGULAR_STOP]
        singular_ends = (singular_ends[is_refined][:, None] & inherited_ends).ravel()
        plane_index, width = (
            plane_index[is_refined].repeat(SUBDIVISION_COUNT),
            width.repeat(SUBDIVISION_COUNT),
        )
    return np.clip(confusion, 0, 1), uncertainties
