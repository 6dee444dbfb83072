"""A bound on how far omitting one row can move its scores, which spares most leave-one-out updates.

A row with deviation e from the mean of a class of n rows and scatter S has the leverage
h = (1 + n·eᵀS⁻¹e) / (n − 1). With t = 1 / (1 − h), omitting it leaves between S / t and S, reduces the
divisor by at most the factor t, and stretches e by at most t. Every case, pooling and shrinkage is a positive
linear map of the scatters, so each matrix Σ in effect stays between Σ / t and t·Σ.
"""

import math

import numpy as np

from ...arrays import Floats
from ...data.dataset import Dataset
from ...stats.covariance import Covariance
from ...stats.scores import GaussianScores

MIN_ROWS_PER_MEAN_COORDINATE = 200
"""With fewer rows than this for each class and feature, the bound decides too few rows to repay its cost."""
MAX_LEVERAGE = 0.1


def bound_score_change(data: Dataset, scores: GaussianScores) -> float:
    """Return how much omitting a row can change the difference of two of its `scores`, fitted to `data`.

    The bound holds for the rows outside `data.leverages.high_rows`. It is ∞ if it would be of no use.
    """
    if len(data) < MIN_ROWS_PER_MEAN_COORDINATE * scores.means.size:
        return math.inf
    if (leverage := data.leverages.threshold) > MAX_LEVERAGE:
        return math.inf
    whiteners, distance = scores.covariances.whiteners, 0.0
    for mean, matrix in zip(data.moments.means, data.moments.scatters):
        if (scatter := Covariance(matrix)).is_positive_definite:
            stretches: Floats = np.linalg.matrix_norm(whiteners @ scatter.cholesky_factor, ord=2)
            separations = np.sqrt(scores.compute_squared_distances(mean[:, None])[:, 0])
            distance = max(distance, float((separations + stretches * math.sqrt(leverage)).max()))
    factor: float = 1 / (1 - leverage)
    return distance * distance * (factor**3 - 1 / factor) / 2 + len(whiteners[0]) * math.log(factor)
