"""The strata of the sampled confusion matrix, and the estimator of each.

Under one class, the *reference* score is the one with the largest expectation, and its action is the default.
Any other action needs some *rival* score to approach the reference, so each rival has a stratum: the points
at which it is the largest rival. A stratum is sampled from the class tilted exponentially towards its rival,
which makes a rare error common. With few features, the most discriminating direction is integrated exactly.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
lazy from scipy.special import ndtri

from ..arrays import Floats, argmax_columns
from ..geometry.envelope import trace_lines
from ..rules.decision_rule import DecisionRule, LocalRule
from ..rules.loss import select_least_loss
from ..stats.gaussians import GaussianClasses
from .quadrature import sum_run_masses

REPLICATE_COUNT = 32
"""Independent random shifts of the point set, whose spread gives the standard error."""
MAX_LINE_FEATURES = 16
"""With more features, exact integration along one direction no longer repays its cost."""
NEGLIGIBLE_PROBABILITY = 1e-10
MAX_UNION_BOUND = 2.0
"""If the bounds of a class's rivals add up to this, errors are common and one untilted stratum is cheaper."""


@cache
def _get_lattice_generator() -> Floats:
    """Return the square roots of the first 303 primes, which generate a Kronecker sequence."""
    return np.sqrt([n for n in range(2, 2000) if all(n % m for m in range(2, math.isqrt(n) + 1))]) % 1


@dataclass(eq=False)
class Stratum:
    """A running estimate of the probability of each action other than the default, within one stratum.

    Attributes:
        class_index: The true class.
        default_action: The action that takes the probability that no stratum assigns.
        rule: The rule in the class's whitened coordinates, or in feature space for many features.
        reference: The row of the reference score in `rule`.
        rival: The row of the rival score, or None for a stratum that covers the whole class.
        bound: An upper bound on the stratum's probability, and on the weight of a point in it.
        mean: The mean (d,) of the sampling distribution, in whitened coordinates.
        factor: (d, m); a sample is `mean` + `factor`·z for standard normal z.
        direction: The unit vector (d,) that is integrated exactly, or None.
        shifts: The random shift (m, REPLICATE_COUNT) of each replicate.
        sums: The summed estimates (REPLICATE_COUNT, A).
        point_count: The number of points in each replicate so far.
    """

    class_index: int
    default_action: int
    rule: LocalRule | DecisionRule
    reference: int
    rival: int | None
    bound: float
    mean: Floats
    factor: Floats
    direction: Floats | None
    shifts: Floats
    sums: Floats
    point_count: int = 0

    @cached_property
    def log_determinant(self) -> float:
        """ln|factorᵀ·factor|, which is 0 without a tilt."""
        return 0.0 if self.rival is None else float(np.linalg.slogdet(self.factor.T @ self.factor)[1])

    def add_points(self, classes: GaussianClasses, count: int) -> None:
        """Extend each replicate by `count` points."""
        indices = np.arange(self.point_count, self.point_count + count)
        lattice = _get_lattice_generator()[: len(self.shifts), None, None] * indices + self.shifts[..., None]
        # The tent transform makes the integrand periodic, as a lattice rule requires.
        uniform = np.abs(2 * (lattice - np.floor(lattice)) - 1).reshape(len(self.shifts), -1)
        normal = ndtri(uniform.clip(1e-16, 1 - 1e-16))
        whitened = self.mean[:, None] + self.factor @ normal
        log_weights = (
            np.einsum("dn,dn->n", normal, normal)
            - np.einsum("dn,dn->n", whitened, whitened)
            + self.log_determinant
        ) / 2
        estimates = self._evaluate(classes, whitened) * np.exp(log_weights)[:, None]
        estimates[:, self.default_action] = 0
        self.sums += estimates.reshape(REPLICATE_COUNT, count, -1).sum(axis=1)
        self.point_count += count

    def _evaluate(self, classes: GaussianClasses, whitened: Floats) -> Floats:
        """Return the probability (n, A) of each action within the stratum, given the points (d, n)."""
        rule, count, action_count = self.rule, whitened.shape[1], self.sums.shape[1]
        if isinstance(rule, LocalRule):
            assert self.direction is not None
            coefficients = rule.scores.restrict_to_lines(whitened.T, self.direction)
            masses = sum_run_masses(trace_lines(coefficients, rule, 12.0, 0.0), count, action_count)
            return (
                masses
                if self.rival is None
                else masses * (np.arange(action_count) == rule.actions[self.rival])
            )
        factor = classes.covariances[self.class_index].cholesky_factor
        scores = rule.scores.evaluate(factor @ whitened + classes.means[self.class_index][:, None])
        indicators = np.eye(action_count)[rule.actions[select_least_loss(scores, rule.loss)]]
        if self.rival is not None:
            scores[self.reference] = -np.inf
            indicators *= (argmax_columns(scores) == self.rival)[:, None]
        return indicators


def _compute_log_margins(local: LocalRule, reference: int) -> tuple[int, Floats]:
    """Return the default action, and how far (K,) below the reference a rival can still change the action."""
    if local.loss is None:
        return int(local.actions[reference]), np.zeros(len(local.scores))
    column = int(local.loss[reference].argmin())
    gain = np.maximum(local.loss[:, [column]] - local.loss, 0).sum(axis=0)
    is_better_somewhere = gain > 0
    with np.errstate(divide="ignore"):
        ratios = gain[is_better_somewhere] / local.loss[reference, is_better_somewhere]
        margin = np.log(ratios.max(initial=0))
    return int(local.actions[column]), np.full(len(local.scores), margin)


def _tilt_towards(
    local: LocalRule, reference: int, rival: int, margin: float
) -> tuple[float, Floats, Floats, Floats]:
    """Return Chernoff's bound, and the tilted mean (d,), factor (d, d) and most discriminating direction
    (d,).
    """
    form, rotation = local.scores.diagonalise_difference(rival, reference)
    dimension, s = len(rotation), 0.0
    if form.standard_deviation == 0 or math.isinf(margin):
        return float(form.constant + margin >= 0), np.zeros(dimension), rotation, rotation[:, 0]
    form = form.standardise(-margin)
    if form.mean < -0.5:
        if form.mean < -2000 or (saddle := form.find_saddle_point(pole_order=0)) is None:
            return 0.0, np.zeros(dimension), rotation, rotation[:, 0]
        s = saddle
    means, variances, cumulant = form.tilt(s)
    gradient, curvatures = form.linear + 2 * form.squares * means, np.abs(form.squares) * variances
    if gradient**2 @ variances < 2 * curvatures.max() ** 2:
        gradient = np.eye(dimension)[curvatures.argmax()]
    direction = rotation @ gradient / np.linalg.norm(gradient)
    return math.exp(cumulant), rotation @ means, rotation * np.sqrt(variances), direction


def build_strata(
    classes: GaussianClasses,
    rule: DecisionRule,
    class_index: int,
    action_count: int,
    generator: np.random.Generator,
) -> tuple[int, list[Stratum], float]:
    """Return the default action of class `class_index`, its strata, and a bound on the
    probability omitted.
    """
    dimension = classes.feature_count
    local = rule.restrict(classes.means[class_index], classes.covariances[class_index].cholesky_factor)
    expectations = local.scores.constant + np.trace(local.scores.square, axis1=1, axis2=2)
    reference = int(expectations.argmax())
    default_action, margins = _compute_log_margins(local, reference)
    proposals: dict[int | None, tuple[float, Floats, Floats, Floats]] = {}
    omitted = total = 0.0
    for rival in np.argsort(-expectations, kind="stable")[1:].tolist():
        proposal = _tilt_towards(local, reference, rival, float(margins[rival]))
        if proposal[0] < NEGLIGIBLE_PROBABILITY:
            omitted += proposal[0]
            continue
        proposals[rival] = proposal
        if (total := total + proposal[0]) >= MAX_UNION_BOUND:
            direction = next(iter(proposals.values()))[3]
            proposals, omitted = {None: (1.0, np.zeros(dimension), np.eye(dimension), direction)}, 0.0
            break

    uses_lines = local.loss is None and dimension <= MAX_LINE_FEATURES
    rows = (
        np.arange(len(rule.scores))
        if None in proposals and not uses_lines
        else np.flatnonzero(np.isfinite(rule.scores.offsets))
    )
    strata = []
    for key, (bound, mean, factor, direction) in proposals.items():
        # The first lattice coordinates are the most uniform, so they get the directions that matter most.
        if uses_lines:
            projector = np.eye(dimension) - np.outer(direction, direction)
            left, singular_values, _ = np.linalg.svd(projector @ factor)
            mean, factor = projector @ mean, (left * singular_values)[:, :-1]
        else:
            factor = factor @ np.linalg.qr((factor.T @ direction)[:, None], mode="complete")[0]
        strata.append(
            Stratum(
                class_index,
                default_action,
                local if uses_lines else rule,
                reference if uses_lines else int(rows[reference]),
                key if uses_lines or key is None else int(rows[key]),
                bound,
                mean,
                factor,
                direction if uses_lines else None,
                generator.random((factor.shape[1], REPLICATE_COUNT)),
                np.zeros((REPLICATE_COUNT, action_count)),
            )
        )
    return default_action, strata, omitted
