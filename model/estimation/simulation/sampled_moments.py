"""Simulated samples: their rows or, at a cost independent of n, their sufficient statistics."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...arrays import Floats, Indices
from ...classifier import Classifier
from ...data.dataset import Dataset, Moments
from ...errors import InputError
from ...limits import MAX_CELLS, check_limit
from ...stats.cases import Case, apply_case
from ...stats.gaussians import GaussianClasses
from ..estimator import Estimator, estimate_covariances

FAN_SIZE = 20


def draw_sample(classes: GaussianClasses, count: int | Sequence[int], seed: int) -> Dataset:
    """Draw `count` rows from the mixture of `classes`, or `count[k]` rows from each class k.

    The same arguments give the same rows.
    """
    total = count if isinstance(count, int) else sum(count)
    if total < 1 or seed < 0:
        raise InputError("A sample needs at least 1 point, and a seed of 0 or more.")
    check_limit(total * (classes.feature_count + 1), MAX_CELLS, "cells", "Draw fewer points.")
    generator = np.random.default_rng(seed)
    if isinstance(count, int):
        labels = generator.choice(classes.class_count, count, p=classes.priors).astype(np.uint8)
    else:  # shuffled, so that no class is drawn on top of the others
        labels = generator.permutation(np.repeat(np.arange(classes.class_count, dtype=np.uint8), count))
    values = np.empty((total, classes.feature_count), order="F")
    for index in range(classes.class_count):
        rows = np.flatnonzero(labels == index)
        values[rows] = classes.draw_points(index, len(rows), generator)
    return Dataset(values, labels, classes.class_count)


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
