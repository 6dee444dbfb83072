"""Compiling a `RuleSpec` for given classes into a `DecisionRule`."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..stats.gaussians import GaussianClasses
from ..stats.scores import GaussianScores
from .decision_rule import DecisionRule
from .families import check_rule_applies
from .spec import RuleSpec
lazy from ..stats.class_pair import compute_score_distributions
lazy from .operating_point import solve_least_risk, solve_minimax, solve_neyman_pearson


@dataclass(frozen=True, eq=False)
class Policy:
    """The part of a rule that does not depend on the point: how the K class scores select an action.

    Attributes:
        log_weights: (K,), added to the unweighted scores. They hold priors, costs and the operating point.
        loss: Nonnegative (K, A), or None if the largest weighted score selects its class.
    """

    log_weights: Floats
    loss: Floats | None = None

    def get_threshold(self, positive_index: int) -> float:
        """For two classes and no `loss`, return the t above which the score difference selects the positive
        class.
        """
        return float(self.log_weights[1 - positive_index] - self.log_weights[positive_index])


def _compute_operating_weights(classes: GaussianClasses, scores: GaussianScores, spec: RuleSpec) -> Floats:
    """Return the log weights (2,) of the negative and the positive class that give the threshold."""
    point, order = spec.operating_point, [1 - spec.positive_index, spec.positive_index]
    if point and point.criterion == "threshold" and point.value is not None:
        return np.asarray(classes.log_priors[order] + [math.log(point.value), math.log1p(-point.value)])
    negative, positive = compute_score_distributions(classes, scores, *order)
    costs = spec.build_loss_matrix(2)[np.ix_(order, order)]
    if point is None:
        weights = classes.priors[order] * (costs[[0, 1], [1, 0]] - costs.diagonal())
        threshold = solve_least_risk(negative, positive, *weights.tolist())
    elif negative.standard_deviation == 0:  # `check_attainable` refuses this for the rule in use
        threshold = math.inf
    elif point.value is not None:
        threshold = solve_neyman_pearson(negative, point.value)
    else:
        threshold = solve_minimax(negative, positive, costs)
    return np.array([min(threshold, 0.0), min(-threshold, 0.0)])


def check_attainable(classes: GaussianClasses, spec: RuleSpec) -> None:
    """Raise InputError if no threshold can meet the operating point of `spec` on `classes`."""
    point = spec.operating_point
    if point is None or point.criterion == "threshold":
        return
    costs, covariances = spec.build_loss_matrix(2), spec.family.select_covariances(classes.covariances)
    if point.criterion == "minimax" and (costs[0, 1] <= costs[0, 0] or costs[1, 0] <= costs[1, 1]):
        raise InputError(
            "The minimax criterion needs each error to cost more than the right decision. Change the costs."
        )
    if covariances.is_shared and np.array_equal(*classes.means):
        cause = "are identical" if classes.covariances.is_shared else f"are identical to the {spec.name} rule"
        goal = (
            "gives equal risks"
            if point.value is None
            else f"meets the false positive rate α = {point.value:g}"
        )
        raise InputError(
            f"The two classes {cause}, so their ROC is the diagonal and no threshold {goal}. "
            "Move a mean, or use the Bayes criterion."
        )


def _fold_loss(loss: Floats) -> Floats | None:
    """Return the class weights (K,) that are equivalent to `loss` (K, A), if there are any."""
    class_count, action_count = loss.shape
    if action_count != class_count:
        return None
    regrets = (loss - loss.diagonal()[:, None])[~np.eye(class_count, dtype=bool)].reshape(class_count, -1)
    weights = regrets[:, 0]
    if class_count == 2 and weights.min() < 0 <= weights.max():  # one decision is better under both classes
        return (weights >= 0).astype(float)
    return weights if (regrets == weights[:, None]).all() and weights.min() >= 0 else None


def build_policy(classes: GaussianClasses, scores: GaussianScores, spec: RuleSpec) -> Policy:
    """Return the policy of `spec`, where `scores` are its family's scores for `classes`."""
    if spec.has_threshold:
        check_rule_applies(spec.name, classes.class_count)
        log_weights = _compute_operating_weights(classes, scores, spec)
        return Policy(log_weights if spec.positive_index else log_weights[::-1])
    if not (spec.has_costs and spec.family.uses_priors):
        return Policy(scores.log_weights)
    loss = spec.build_loss_matrix(classes.class_count)
    if (weights := _fold_loss(loss)) is None:
        return Policy(
            scores.log_weights, (loss - loss.min(axis=1, keepdims=True)) * (classes.priors > 0)[:, None]
        )
    with np.errstate(divide="ignore"):
        log_weights = scores.log_weights + np.log(weights)
    if not np.isfinite(log_weights).any():  # every decision costs the same, and the first wins a tie
        log_weights[0] = 0.0
    return Policy(log_weights)


def _merge_duplicate_classes(scores: GaussianScores, loss: Floats) -> DecisionRule:
    """Merge the loss rows of identical classes, whose terms would otherwise cancel only up to rounding."""
    log_weights, loss = scores.log_weights.copy(), loss.copy()
    representatives: dict[tuple[int, bytes], int] = {}
    for index in np.argsort(-log_weights, kind="stable").tolist():
        key = int(scores.covariances.group_indices[index]), scores.means[index].tobytes()
        if (representative := representatives.setdefault(key, index)) != index and log_weights[
            index
        ] > -np.inf:
            loss[representative] += math.exp(log_weights[index] - log_weights[representative]) * loss[index]
            log_weights[index], loss[index] = -np.inf, 0
    loss -= loss.min(axis=1, keepdims=True)
    return DecisionRule(replace(scores, log_weights=log_weights), np.arange(loss.shape[1]), loss)


def compile_rule(scores: GaussianScores, policy: Policy) -> DecisionRule:
    """Combine a family's `scores` and a `policy` into the simplest equivalent `DecisionRule`."""
    if policy.log_weights is not scores.log_weights:
        scores = replace(scores, log_weights=policy.log_weights)
    if policy.loss is None:
        return DecisionRule(scores, np.arange(len(scores)))
    if policy.loss.shape == (2, 2):  # both errors are rewarded, so each class's score selects the other class
        with np.errstate(divide="ignore"):
            swapped = replace(scores, log_weights=scores.log_weights + np.log(policy.loss.diagonal()))
        return DecisionRule(swapped.select([1, 0]), np.arange(2))
    return _merge_duplicate_classes(scores, policy.loss)
