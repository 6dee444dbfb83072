"""Finding features that are constant, or are linear functions of other features."""

from contextlib import suppress

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset

RESIDUAL_TOLERANCE = 1e-12
"""The share of a feature's variance that may remain unexplained through rounding alone."""


def _compute_total_scatter(data: Dataset) -> Floats:
    moments = data.moments
    offsets = moments.means - moments.means[0]
    offsets -= moments.counts @ offsets / len(data)
    return np.asarray(moments.scatters.sum(axis=0) + (offsets.T * moments.counts) @ offsets)


def find_redundant_features(data: Dataset) -> dict[int, list[int]]:
    """Return, for each redundant feature, the indices of those it depends on; a constant has none.

    Of a dependent set, the sum of the others is reported if there is one, and otherwise the last.
    """
    scatter = _compute_total_scatter(data)
    scales = np.sqrt(scatter.diagonal())
    redundant: dict[int, list[int]] = {index: [] for index in np.flatnonzero(scales == 0).tolist()}
    varying = np.flatnonzero(scales).tolist()
    if len(data) <= len(varying) + 1:  # with so few rows, any features are dependent
        return redundant
    scales[scales == 0] = 1
    correlation, basis = scatter / scales / scales[:, None], varying[:1]
    with suppress(np.linalg.LinAlgError):  # one factorisation settles the usual table
        if np.linalg.cholesky(correlation[np.ix_(varying, varying)]).diagonal().min(initial=1) > 1e-4:
            return redundant
    for index in varying[1:]:
        weights = np.linalg.solve(correlation[np.ix_(basis, basis)], correlation[basis, index])
        basis.append(index)
        if 1 - weights @ correlation[basis[:-1], index] > RESIDUAL_TOLERANCE:
            continue
        terms = {feature: weight for feature, weight in zip(basis, [*weights, -1]) if abs(weight) > 1e-6}
        positive = [feature for feature, weight in terms.items() if weight > 0]
        is_total = len(terms) > 2 and len(positive) == 1 and terms[positive[0]] > 0.1
        dependent = positive[0] if is_total else index
        redundant[dependent] = [feature for feature in terms if feature != dependent]
        basis.remove(dependent)
    return redundant
