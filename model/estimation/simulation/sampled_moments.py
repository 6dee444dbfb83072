"""Estimates from simulated samples.

Their sufficient statistics are drawn directly, at a cost independent of n.
"""

from contextlib import suppress

import numpy as np

from ...arrays import Floats, Indices
from ...classifier import Classifier
from ...data.dataset import Moments
from ...errors import InputError
from ...stats.cases import Case, apply_case
from ...stats.gaussians import GaussianClasses
from ..estimator import Estimator, estimate_covariances

FAN_SIZE = 20


def draw_moments(
    classes: GaussianClasses, counts: Indices, repeat_count: int, generator: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return the means (R, K, d) and scatter matrices (R, K, d, d) of R samples of `counts` (K,) rows.

    A scatter matrix has a Wishart distribution, and is drawn through Bartlett's decomposition.
    """
    shape, indices = (repeat_count, *classes.means.shape), np.arange(classes.feature_count)
    factors = np.array([covariance.cholesky_factor for covariance in classes.covariances])
    deviations = (
        np.einsum("kij,rkj->rki", factors, generator.standard_normal(shape)) / np.sqrt(counts)[:, None]
    )
    degrees_of_freedom = counts[:, None] - 1 - indices
    triangles = np.tril(generator.standard_normal((*shape, len(indices))), -1)
    triangles[..., indices, indices] = np.sqrt(generator.chisquare(np.maximum(degrees_of_freedom, 1), shape))
    roots = factors @ (triangles * (degrees_of_freedom > 0)[:, None])
    return classes.means + deviations, roots @ roots.mT


def draw_estimated_classifiers(
    model: Classifier, case: Case, estimator: Estimator, counts: tuple[int, ...], seed: int
) -> list[Classifier]:
    """Return `model` refitted under `case` to FAN_SIZE samples of `counts` rows.

    Singular fits are omitted.
    """
    if not all(counts):
        return []
    classifiers, row_counts = [], np.array(counts)
    for means, scatters in zip(
        *draw_moments(model.classes, row_counts, FAN_SIZE, np.random.default_rng([seed, 1]))
    ):
        covariances = apply_case(case, estimate_covariances(Moments(row_counts, means, scatters), estimator))
        with suppress(InputError):
            classifiers.append(model.replace(means=means, covariances=covariances))
    return classifiers
