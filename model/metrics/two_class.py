"""The exact confusion matrix of two classes in any dimension, from the distribution of the
score difference.
"""

from itertools import pairwise

import numpy as np

from ..arrays import EPSILON, Floats
from ..rules.decision_rule import DecisionRule
from ..rules.loss import find_two_class_intervals
from ..stats.class_pair import compute_score_distributions
from ..stats.gaussians import GaussianClasses


def find_score_intervals(rule: DecisionRule) -> tuple[list[float], list[int]]:
    """Return the thresholds on the unweighted score 1 − score 0, and the actions below, between and above."""
    first_weight, second_weight = rule.scores.log_weights.tolist()
    if rule.loss is None:
        return [first_weight - second_weight], rule.actions.tolist()
    thresholds, columns = find_two_class_intervals(rule.loss)
    return [value + first_weight - second_weight for value in thresholds], rule.actions[columns].tolist()


def integrate_two_class(
    classes: GaussianClasses, rule: DecisionRule, action_count: int
) -> tuple[Floats, Floats]:
    """Return the confusion matrix (2, `action_count`), and a bound (2,) on the error of each row."""
    thresholds, actions = find_score_intervals(rule)
    confusion, uncertainties = np.zeros((2, action_count)), np.zeros(2)
    # Rounding in the factorisations perturbs the logarithm of a probability by this relative amount.
    conditioning = 16 * EPSILON * sum(1 / item.min_correlation_eigenvalue for item in classes.covariances)
    for row, form in enumerate(compute_score_distributions(classes, rule.scores, 0, 1)):
        tails = [(0.0, 1.0, 0.0), *map(form.compute_tails, thresholds), (1.0, 0.0, 0.0)]
        for action, (lower, upper) in zip(actions, pairwise(tails)):
            confusion[row, action] += max(upper[0] - lower[0] if upper[0] < 0.5 else lower[1] - upper[1], 0)
        for below, above, error in tails:
            if (tail := min(below, above)) > 0:
                uncertainties[row] += error + tail * conditioning * (1 - np.log(tail))
    return confusion, uncertainties
