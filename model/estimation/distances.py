"""The squared Mahalanobis distances of rows from their own class, against the χ² distribution."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import bdtrc, chdtri

from ..arrays import Floats
from ..progress import Progress, ignore_progress
from ..stats.gaussians import GaussianClasses
from ..stats.scores import iterate_blocks
from .dataset import Dataset

TAIL_PROBABILITY = 0.01
MAX_QUANTILES = 150


@dataclass(frozen=True, eq=False)
class DistanceQuantiles:
    """The distances of one class.

    Attributes:
        expected: The χ² quantiles (m,) of a selection of ranks, which is dense in the upper tail.
        observed: The squared distances (m,) of those ranks.
        tail_count: How many of the `row_count` rows exceed the quantile of TAIL_PROBABILITY.
        p_value: The probability of at least so many, if the class is Gaussian.
    """

    class_index: int
    expected: Floats
    observed: Floats
    row_count: int
    tail_count: int
    p_value: float


def compute_distance_quantiles(
    classes: GaussianClasses, data: Dataset, progress: Progress = ignore_progress
) -> list[DistanceQuantiles]:
    """Return the quantiles of each class that has rows in `data`, under the matrices of `classes`."""
    results, order = [], classes.feature_count
    for index in np.unique(data.labels).tolist():
        progress(index / classes.class_count)
        scores, blocks = classes.scores.select([index]), iterate_blocks(data.get_class_columns(index).T, 1)
        squared = np.sort(np.concatenate([scores.compute_squared_distances(block)[0] for _, block in blocks]))
        count = len(squared)
        spacings = np.linspace(1, count, MAX_QUANTILES), np.geomspace(1, count, MAX_QUANTILES)
        ranks = np.unique(np.concatenate(spacings).round().astype(int))  # 1 is the largest distance
        tail_count = int(np.count_nonzero(squared > chdtri(order, TAIL_PROBABILITY)))
        p_value = float(bdtrc(tail_count - 1, count, TAIL_PROBABILITY)) if tail_count else 1.0
        results.append(
            DistanceQuantiles(
                index, chdtri(order, (ranks - 0.5) / count), squared[-ranks], count, tail_count, p_value
            )
        )
    return results
