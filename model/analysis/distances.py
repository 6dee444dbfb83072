"""The squared Mahalanobis distances of rows from their own class, against the χ² distribution."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import bdtr, bdtrc, betaincc, chdtri

from ..arrays import Floats
from ..data.dataset import Dataset
from ..data.levels import find_levels
from ..progress import Progress, ignore_progress
from ..stats.gaussians import GaussianClasses
from ..stats.scores import iterate_blocks

TAIL_PROBABILITY = 0.01
MAX_QUANTILES = 150


@dataclass(frozen=True, eq=False)
class DistanceQuantiles:
    """The distances of one class.

    Attributes:
        expected: The χ² quantiles (m,) of a selection of ranks, which is dense in the upper tail.
        observed: The squared distances (m,) of those ranks.
        tail_count: How many of the `row_count` rows exceed the quantile of TAIL_PROBABILITY.
        expected_count: How many would, if the class were Gaussian.
        p_value: Of the two-sided binomial test of that count.
    """

    class_index: int
    expected: Floats
    observed: Floats
    row_count: int
    tail_count: int
    expected_count: float
    p_value: float


def _compute_tail_probability(order: int, row_count: int, degrees: float) -> float:
    """Return the chance that one of `row_count` Gaussian rows exceeds the χ² quantile of TAIL_PROBABILITY.

    Under a full matrix fitted to those rows with `degrees` of freedom, its distance has a beta distribution.
    """
    if not order < degrees < np.inf or row_count < 2:
        return TAIL_PROBABILITY
    scaled = chdtri(order, TAIL_PROBABILITY) * row_count / ((row_count - 1) * degrees)
    return float(betaincc(order / 2, (degrees - order) / 2, min(scaled, 1)))


def find_discrete_features(data: Dataset) -> list[int]:
    """Return the features whose few values each repeat so often that they cannot be Gaussian."""
    return [index for index, column in enumerate(data.values.T) if find_levels(column)]


def compute_distance_quantiles(
    classes: GaussianClasses,
    data: Dataset,
    progress: Progress = ignore_progress,
    degrees: Floats | None = None,
) -> list[DistanceQuantiles]:
    """Return the quantiles of each class that has rows in `data`, under the matrices of `classes`.

    `degrees` (K,) are the degrees of freedom of those matrices, if they are plain estimates from `data`.
    """
    results, order = [], classes.feature_count
    for index in np.unique(data.labels).tolist():
        progress(index / classes.class_count)
        scores, blocks = classes.scores.select([index]), iterate_blocks(data.get_class_columns(index).T, 1)
        squared = np.sort(np.concatenate([scores.compute_squared_distances(block)[0] for _, block in blocks]))
        count = len(squared)
        spacings = np.linspace(1, count, MAX_QUANTILES), np.geomspace(1, count, MAX_QUANTILES)
        ranks = np.unique(np.concatenate(spacings).round().astype(int))  # 1 is the largest distance
        tail_count = int(np.count_nonzero(squared > chdtri(order, TAIL_PROBABILITY)))
        probability = _compute_tail_probability(order, count, np.inf if degrees is None else degrees[index])
        upper_tail = bdtrc(tail_count - 1, count, probability) if tail_count else 1.0
        p_value = min(1.0, 2 * float(min(upper_tail, bdtr(tail_count, count, probability))))
        expected = chdtri(order, (ranks - 0.5) / count)
        results.append(
            DistanceQuantiles(
                index, expected, squared[-ranks], count, tail_count, probability * count, p_value
            )
        )
    return results
