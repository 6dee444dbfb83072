"""The sampling distributions that make the errors of one class common.

Under one class, the *reference* score is the one with the largest expectation, and its action is the default.
Any other action needs some *rival* score to come within a margin of the reference, which is to have a
nonnegative *excess*. Each rival's proposal is the class, tilted exponentially towards that event.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..rules.decision_rule import DecisionRule, LocalRule
from ..stats.gaussians import GaussianClasses
from ..stats.quadratic_form import QuadraticForm

NEGLIGIBLE_PROBABILITY = 1e-10
MIN_RESOLVED_EXCESS = 1e-9
"""Rounding can decide the sign of a smaller excess, so it neither defines a stratum nor is a control."""
MAX_UNION_BOUND = 2.0
"""If the bounds of a class's rivals add up to this, errors are common and one untilted stratum is cheaper."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """The distribution of `mean` + `factor`·z for standard normal z, in the class's whitened coordinates.

    Attributes:
        rival: The row of the rival score, or None for the untilted class.
        mean: (d,).
        factor: (d, d).
        direction: The most discriminating unit vector (d,).
        bound: Chernoff's bound on the probability of a nonnegative excess.
        rate: The importance weight of a point is `bound`·exp(−`rate`·excess).
    """

    rival: int | None
    mean: Floats
    factor: Floats
    direction: Floats
    bound: float = 1.0
    rate: float = 0.0


@dataclass(frozen=True, eq=False)
class SamplingPlan:
    """The strata of one class.

    Attributes:
        class_index: The true class.
        default_action: The action that takes the probability that no stratum assigns.
        reference: The row of the reference score.
        margin: A rival's excess is its score − the reference score + `margin`.
        probabilities: The exact probability of a nonnegative excess, by the row of each close rival.
        proposals: One for each close rival, or a single untilted one.
        omitted_probability: A bound on the probability of the rivals that are not sampled.
    """

    class_index: int
    default_action: int
    reference: int
    margin: float
    probabilities: dict[int, float]
    proposals: list[Proposal]
    omitted_probability: float


def _compute_log_margin(local: LocalRule, reference: int) -> tuple[int, float]:
    """Return the default action, and how far below the reference a rival can still change the action."""
    if local.loss is None:
        return int(local.actions[reference]), 0.0
    column = int(local.loss[reference].argmin())
    gain = np.maximum(local.loss[:, [column]] - local.loss, 0).sum(axis=0)
    is_better_somewhere = gain > 0
    with np.errstate(divide="ignore"):
        ratios = gain[is_better_somewhere] / local.loss[reference, is_better_somewhere]
        margin = np.log(ratios.max(initial=0))
    return int(local.actions[column]), float(margin)


def _tilt_towards(rival: int, difference: QuadraticForm, rotation: Floats, margin: float) -> Proposal:
    """Return the proposal for `rival`, whose `difference` is a form in the coordinates `rotation` (d, d)."""
    dimension, s = len(rotation), 0.0
    if difference.standard_deviation == 0 or math.isinf(margin):
        bound = float(difference.constant + margin >= 0)
        return Proposal(rival, np.zeros(dimension), rotation, rotation[:, 0], bound)
    form = difference.standardise(-margin)
    if form.mean < -0.5:
        if form.mean < -2000 or (saddle := form.find_saddle_point(pole_order=0)) is None:
            return Proposal(rival, np.zeros(dimension), rotation, rotation[:, 0], 0.0)
        s = saddle
    means, variances, cumulant = form.tilt(s)
    gradient, curvatures = form.linear + 2 * form.squares * means, np.abs(form.squares) * variances
    if gradient**2 @ variances < 2 * curvatures.max() ** 2:
        gradient = np.eye(dimension)[curvatures.argmax()]
    direction = rotation @ gradient / np.linalg.norm(gradient)
    rate = s / difference.standard_deviation
    return Proposal(
        rival, rotation @ means, rotation * np.sqrt(variances), direction, math.exp(cumulant), rate
    )


def plan_sampling(classes: GaussianClasses, rule: DecisionRule, class_index: int) -> SamplingPlan:
    """Return the plan for the errors of `rule` under the class `class_index`."""
    local = rule.restrict(classes.means[class_index], classes.covariances[class_index].cholesky_factor)
    dimension = classes.feature_count
    expectations = local.scores.constant + np.trace(local.scores.square, axis1=1, axis2=2)
    reference, *rivals = np.argsort(-expectations, kind="stable").tolist()
    default_action, margin = _compute_log_margin(local, reference)
    probabilities, proposals, omitted, has_tie = {}, [], 0.0, False
    for rival in rivals:
        difference, rotation = local.scores.diagonalise_difference(rival, reference)
        proposal = _tilt_towards(rival, difference, rotation, margin)
        if math.hypot(difference.mean + margin, difference.standard_deviation) < MIN_RESOLVED_EXCESS:
            has_tie = True
        elif proposal.bound < NEGLIGIBLE_PROBABILITY:
            omitted += proposal.bound
            continue
        else:
            probabilities[rival] = (-difference).compute_tails(margin)[0]
        proposals.append(proposal)
        if has_tie or sum(item.bound for item in proposals) >= MAX_UNION_BOUND:
            proposals = [Proposal(None, np.zeros(dimension), np.eye(dimension), proposals[0].direction)]
            omitted = 0.0
            break
    return SamplingPlan(class_index, default_action, reference, margin, probabilities, proposals, omitted)
