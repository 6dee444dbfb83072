"""The pair of features that shows the classes best."""

import math
from itertools import combinations

import numpy as np

from ...classifier import Classifier
from ...data.dataset import Dataset
from ...data.levels import find_levels

DISCRETE_PENALTY = 0.1
"""The share of the errors that a discrete feature must save, beyond their standard error, to be chosen."""


def find_best_feature_pair(model: Classifier, data: Dataset) -> tuple[int, int]:
    """Return the pair whose marginal errs least on up to 5,000 rows, among the 12 best single features.

    A continuous feature shows more of the rows, so a discrete one is chosen only if it is clearly better.
    """
    classes = model.classes
    separation = classes.means.var(axis=0) / classes.covariances.pooled.matrix.diagonal()
    rows = np.random.default_rng(0).permutation(len(data))[:5_000]
    values, labels = data.values[rows], data.labels[rows]

    ranking = np.argsort(-separation).tolist()
    is_discrete = [bool(find_levels(column)) for column in values.T]
    candidates = {*ranking[:12], *[index for index in ranking if not is_discrete[index]][:2]}

    def compute_cost(pair: tuple[int, int]) -> float:
        error_count = int(
            np.count_nonzero(model.select_features(pair).predict_indices(values[:, pair]) != labels)
        )
        penalty = DISCRETE_PENALTY * error_count + math.sqrt(error_count + 1)
        return error_count + penalty * sum(is_discrete[index] for index in pair)

    return min(combinations(sorted(candidates), 2), key=compute_cost)
