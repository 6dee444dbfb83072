"""The pair of features that shows the classes best."""

from itertools import combinations

import numpy as np

from ...classifier import Classifier
from ...data.dataset import Dataset


def find_best_feature_pair(model: Classifier, data: Dataset) -> tuple[int, int]:
    """Return the pair whose marginal errs least on up to 5,000 rows, among the 12 best single features."""
    classes = model.classes
    separation = classes.means.var(axis=0) / classes.covariances.pooled.matrix.diagonal()
    rows = np.random.default_rng(0).permutation(len(data))[:5_000]
    values, labels = data.values[rows], data.labels[rows]

    def count_marginal_errors(pair: tuple[int, int]) -> int:
        return int(np.count_nonzero(model.select_features(pair).predict_indices(values[:, pair]) != labels))

    return min(combinations(sorted(np.argsort(-separation)[:12].tolist()), 2), key=count_marginal_errors)
