"""Random parameters that are simple enough for hand calculation, and have the structure of a scene's."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Indices, Mask, as_nested_tuples
from ..rules.spec import RuleSpec
from ..stats.cases import Case

CANDIDATE_COUNT = 500
"""The random matrices from which those of the classes are selected."""
VARIANCES = (0.5, 1.0, 2.0, 3.0, 4.0)
SCALAR_VARIANCES = (1.0, 2.0, 4.0, 9.0)
"""For one feature, mostly with whole standard deviations."""
MAX_DETERMINANT = 12
MAX_COORDINATE = 9


def round_to_halves(values: Floats) -> Floats:
    return np.asarray(np.round(2 * values) / 2 + 0.0)


def draw_candidate_matrices(generator: Generator, case: Case, feature_count: int) -> Floats:
    """Return distinct positive definite matrices (n, d, d) of the shape of `case`."""
    identity, variances = np.eye(feature_count), SCALAR_VARIANCES if feature_count == 1 else VARIANCES
    if case.shape != "full":
        column_count = 1 if case.shape == "spherical" else feature_count
        return np.unique(identity * generator.choice(variances, (CANDIDATE_COUNT, 1, column_count)), axis=0)
    size, limit = (4 * CANDIDATE_COUNT, feature_count, feature_count), 2 if feature_count == 2 else 1
    upper = np.triu(generator.integers(-limit, limit + 1, size), 1)
    matrices = upper + upper.mT + identity * generator.integers(1, 2 * limit + 2, size)
    is_simple = np.linalg.det(matrices) < MAX_DETERMINANT + 0.5
    return np.unique(matrices[is_simple & (np.linalg.eigvalsh(matrices)[:, 0] > 0.15)], axis=0)


def _classify_differences(differences: Floats, tolerance: float) -> Indices:
    """Return a code (…) for each Σᵢ − Σⱼ (…, d, d). Boundaries of one kind have the same code."""
    eigenvalues = np.linalg.eigvalsh(differences)
    signs = np.sign(eigenvalues) * (np.abs(eigenvalues) > tolerance)
    rank, is_definite = np.count_nonzero(signs, axis=-1), np.abs(signs.sum(axis=-1)) == signs.shape[-1]
    return np.asarray(np.where(is_definite, -1, rank if signs.shape[-1] == 2 else rank > 0))


def classify_covariance_pairs(matrices: Floats) -> Indices:
    """Return the code (K, K) of the difference of each pair of `matrices` (K, d, d), in any units."""
    scales = np.sqrt(matrices.mean(axis=0).diagonal())
    scaled = matrices / np.outer(scales, scales)
    return _classify_differences(scaled[:, None] - scaled, 1e-10)


def draw_covariances(
    generator: Generator, candidates: Floats, codes: Indices, crossing_pairs: set[tuple[int, int]]
) -> Floats | None:
    """Select matrices (K, d, d) from `candidates` whose pairs have `codes` (K, K); None if the draw fails.

    The classes of `crossing_pairs` get equal determinants, without which their lines would be a hyperbola.
    """
    selected: list[Floats] = []
    for second in range(len(codes)):
        allowed = candidates
        for first, matrix in enumerate(selected):
            if (first, second) in crossing_pairs:
                allowed = allowed[np.isclose(np.linalg.det(allowed), np.linalg.det(matrix))]
            if codes[first, second]:
                allowed = allowed[_classify_differences(allowed - matrix, 1e-9) == codes[first, second]]
            else:
                allowed = allowed[(allowed == matrix).all(axis=(1, 2))]
        if not len(allowed):
            return None
        selected.append(generator.choice(allowed))
    return np.array(selected)


def draw_means(generator: Generator, original: Floats, covariances: Floats) -> Floats | None:
    """Return integer means (K, d) that coincide where the `original` ones do; None if the draw fails."""
    class_count, feature_count = original.shape
    deviations = np.sqrt(covariances.mean(axis=0).diagonal())
    spread = 1.1 * class_count ** (1 / feature_count) / feature_count**0.25
    offsets = spread * deviations * generator.uniform(-1, 1, original.shape)
    means = np.round(offsets + generator.integers(0, 5, feature_count)) + 0.0
    for first, second in combinations(range(class_count), 2):
        if np.array_equal(original[first], original[second]):
            means[second] = means[first]
        elif np.array_equal(means[first], means[second]):
            return None
    return means if np.abs(means).max() <= MAX_COORDINATE else None


def draw_priors(generator: Generator, original: Floats) -> list[float | None]:
    """Return quarters, fifths or tenths. Equal priors stay equal, and a prior of 0 stays 0."""
    if np.allclose(original, original[0], 1e-9, 0):
        return [None] * len(original)
    count, priors = np.count_nonzero(original), np.zeros(len(original))
    while not np.ptp(priors):
        denominator = generator.choice([value for value in (4, 5, 10) if value > count])
        cuts = np.sort(generator.choice(np.arange(1, denominator), count - 1, replace=False))
        priors[original > 0] = np.diff([0, *cuts, denominator]) / denominator
    return list(priors.tolist())


def draw_rule(generator: Generator, original: RuleSpec) -> RuleSpec:
    """Return `original` with small integer costs in the same order, and its other numbers rounded."""
    rule, cost_scale = original, 1.0
    if original.costs is not None:
        values = np.union1d(original.costs, [0])
        increments = generator.choice(np.arange(1, max(6, len(values) + 2)), len(values) - 1, replace=False)
        levels = np.append(0.0, np.sort(increments))
        costs = (levels - levels[values == 0])[np.searchsorted(values, original.costs)]
        rule = replace(rule, costs=as_nested_tuples(costs))
        cost_scale = float(np.ptp(levels) / np.ptp(values)) if len(values) > 1 else 1.0
    if original.reject_cost:
        rule = replace(rule, reject_cost=max(round(20 * cost_scale * original.reject_cost), 1) / 20)
    if (point := original.operating_point) and point.value and point.value < 0.99:
        rule = replace(rule, operating_point=replace(point, value=float(f"{point.value:.2g}")))
    return rule


def draw_points(generator: Generator, means: Floats, is_missing: Mask) -> Floats:
    """Return integer points (n, d) between the `means` (K, d), with NaN where `is_missing` (n, d) is set."""
    weights = generator.dirichlet(np.full(len(means), 2.0), len(is_missing))
    spread = 1.5 + len(is_missing) / means.shape[1] ** 2 / 2
    points = np.round(weights @ means + generator.uniform(-spread, spread, is_missing.shape)) + 0.0
    return np.asarray(np.where(is_missing, np.nan, points.clip(-MAX_COORDINATE, MAX_COORDINATE)))
