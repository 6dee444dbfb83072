"""The confusion matrix where no exact method applies, by randomised quasi-Monte Carlo."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats, Indices
from ..progress import Progress
from ..rules.decision_rule import DecisionRule
from ..stats.gaussians import GaussianClasses
from .proposals import plan_sampling
from .strata import REPLICATE_COUNT, Stratum

MAX_STANDARD_ERROR = 3e-4
MAX_RELATIVE_ERROR = 0.01
MIN_RESOLVED_VALUE = 1e-5
"""The relative target applies down to this value. All three are in units of a loss table's mean range."""
MAX_RELATIVE_POINT_COUNT = 1_000_000
"""Beyond this many points only the absolute target applies, which a bounded number of points meets."""
MAX_POINT_COUNT = 200_000_000
SEED = 0


@dataclass(frozen=True, eq=False)
class SampledConfusion:
    """One stage of the estimate.

    Attributes:
        confusion: (K, A).
        standard_errors: One for the expected value of each loss table.
        point_count: The number of points evaluated.
        is_final: Whether sampling has stopped.
    """

    confusion: Floats
    standard_errors: list[float]
    point_count: int
    is_final: bool


def _list_possible_actions(rule: DecisionRule) -> Indices:
    """Return the actions of `rule`, without a last one that never beats a random choice among the others."""
    if rule.loss is not None and (rule.loss[:, -1] > rule.loss[:, :-1].mean(axis=1)).all():
        return rule.actions[:-1]
    return rule.actions


def sample_confusion(
    classes: GaussianClasses, rule: DecisionRule, loss_tables: Floats, progress: Progress
) -> Iterator[SampledConfusion]:
    """Yield estimates until the expected value of each of `loss_tables` (T, K, A) meets its target."""
    generator, (_, class_count, action_count) = np.random.default_rng(SEED), loss_tables.shape
    default_actions, strata, omitted = np.zeros(class_count, np.intp), [], np.zeros(class_count)
    for index in range(class_count):
        progress(0.0)
        plan = plan_sampling(classes, rule, index)
        default_actions[index], omitted[index] = plan.default_action, plan.omitted_probability
        strata += [Stratum(classes, rule, plan, item, action_count, generator) for item in plan.proposals]
    class_indices = np.array([stratum.class_index for stratum in strata], np.intp)
    # An action that is never selected has a rate of exactly 0, and so adds no uncertainty.
    possible_losses = loss_tables[..., _list_possible_actions(rule)]
    ranges = np.ptp(possible_losses, axis=2) * classes.priors
    scales = np.where(ranges.any(axis=1), ranges.sum(axis=1), 1.0)
    defaults = loss_tables[:, np.arange(class_count), default_actions]
    contrasts = ((loss_tables - defaults[..., None]) * classes.priors[:, None])[:, class_indices]
    bounds = np.array([stratum.bound for stratum in strata])

    increments, fraction = np.full(len(strata), min(max(256 // max(len(strata), 1), 8), 128)), 0.0
    while True:
        for stratum, increment in zip(strata, increments.tolist()):
            if increment:
                stratum.add_points(increment, partial(progress, fraction))
        counts = np.array([stratum.point_count for stratum in strata])
        replicates = np.reshape([item.replicates for item in strata], (-1, REPLICATE_COUNT, action_count))
        confusion = np.zeros((class_count, action_count))
        np.add.at(confusion, class_indices, np.maximum(replicates.mean(axis=1), 0))
        confusion[np.arange(class_count), default_actions] = np.maximum(1 - confusion.sum(axis=1), 0)
        confusion /= confusion.sum(axis=1, keepdims=True)

        variances = np.einsum("tsa,sra->tsr", contrasts, replicates).var(axis=2, ddof=1) / REPLICATE_COUNT
        # A part of a stratum that no point has hit leaves no trace in the spread, so half a hit is added.
        variances += (ranges[:, class_indices] * bounds / (2 * REPLICATE_COUNT * counts)) ** 2
        standard_errors = np.sqrt(variances.sum(axis=1)) + ranges @ omitted
        point_count, targets = REPLICATE_COUNT * int(counts.sum()), MAX_STANDARD_ERROR * scales
        if point_count < MAX_RELATIVE_POINT_COUNT:
            regrets = loss_tables - possible_losses.min(axis=2, keepdims=True)
            excess = (regrets * confusion).sum(axis=2) @ classes.priors
            targets = np.minimum(
                targets, MAX_RELATIVE_ERROR * np.maximum(excess, MIN_RESOLVED_VALUE * scales)
            )
        shortfall = float((standard_errors / targets).max())
        is_final = shortfall <= 1 or point_count > MAX_POINT_COUNT or not strata
        yield SampledConfusion(confusion, standard_errors.tolist(), point_count, is_final)
        if is_final:
            return
        # Points go to the strata in which they reduce the variance fastest.
        gains = ((np.sqrt(variances) / targets[:, None]) ** 2).sum(axis=0) / counts
        growth = min(1.0, shortfall**2 - 1)
        if point_count < MAX_RELATIVE_POINT_COUNT:
            growth = min(growth, MAX_RELATIVE_POINT_COUNT / point_count - 1)
        increments = np.ceil(counts * max(0.25, growth) * (gains >= gains.max() / 4)).astype(int)
        fraction = 1 / shortfall**2
