"""The classical statistics of discriminant analysis, computed from the moments of the classes."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..data.dataset import Dataset, Moments
from ..geometry.projection import orient_axes
from ..stats.covariance import Covariance
from ..stats.tails import compute_chi_squared_tail, compute_f_tail

SCREENING_ROW_COUNT = 500
MIN_UNEXPLAINED_VARIANCE = 0.001


@dataclass(frozen=True, eq=False)
class FeatureTests:
    """The one-way analysis of variance of each feature: `f_values` and `p_values` (d,)."""

    f_values: Floats
    p_values: Floats
    degrees_of_freedom: tuple[int, int]


@dataclass(frozen=True, eq=False)
class CanonicalAnalysis:
    """The m = min(K − 1, d) solutions of B·v = λ·W·v, by decreasing λ.

    Attributes:
        eigenvalues: (m,).
        correlations: The canonical correlations (m,).
        wilks_lambda: Λ (m,) of each function together with all later ones.
        chi_squared: Bartlett's statistic (m,) for each Λ, with `df` and `p_values`.
        raw_coefficients: (m, d). They give unit pooled variance.
        constants: (m,). They centre the scores on the grand mean.
        standardised_coefficients: (m, d), for features of unit pooled variance.
        structure: The pooled within-class correlation (m, d) of each function with each feature.
        centroids: The mean scores (K, m) of the classes.
    """

    eigenvalues: Floats
    correlations: Floats
    wilks_lambda: Floats
    chi_squared: Floats
    df: Indices
    p_values: Floats
    raw_coefficients: Floats
    constants: Floats
    standardised_coefficients: Floats
    structure: Floats
    centroids: Floats


@dataclass(frozen=True)
class BoxTest:
    """Box's M for equal covariances, with its χ² approximation."""

    statistic: float
    chi_squared: float
    df: int
    p_value: float


def _centre_means(moments: Moments) -> Floats:
    """Return the class means (K, d) relative to the grand mean."""
    steps = moments.means - moments.means[0]
    return np.asarray(steps - np.average(steps, axis=0, weights=moments.counts))


def _pool_scatters(moments: Moments) -> tuple[Covariance, int]:
    """Return the unbiased shared covariance, and its degrees of freedom."""
    degrees = int(moments.counts.sum()) - len(moments.counts)
    return Covariance(moments.scatters.sum(axis=0) / max(degrees, 1)), degrees


def compute_feature_tests(moments: Moments) -> FeatureTests:
    """Test each feature for equal class means.

    F is not finite for one that is constant within the classes.
    """
    pooled, degrees = _pool_scatters(moments)
    between_degrees = len(moments.counts) - 1
    with np.errstate(divide="ignore", invalid="ignore"):
        f_values = moments.counts @ _centre_means(moments) ** 2 / between_degrees / pooled.matrix.diagonal()
    p_values = np.array(
        [compute_f_tail(value, between_degrees, max(degrees, 1)) for value in f_values.tolist()]
    )
    return FeatureTests(f_values, p_values, (between_degrees, degrees))


def compute_canonical_analysis(moments: Moments) -> CanonicalAnalysis | None:
    """Return the analysis of the unregularised scatter matrices, or None if the shared one is singular."""
    pooled, degrees = _pool_scatters(moments)
    if not pooled.is_positive_definite:
        return None
    (class_count, feature_count), deviations = moments.means.shape, _centre_means(moments)
    weighted = deviations @ pooled.whitener.T * np.sqrt(moments.counts / degrees)[:, None]
    _, singular_values, axes = np.linalg.svd(weighted, full_matrices=False)
    indices = np.arange(min(class_count - 1, feature_count))
    eigenvalues, coefficients = singular_values[indices] ** 2, orient_axes(axes[indices]) @ pooled.whitener
    log_lambda = -np.cumsum(np.log1p(eigenvalues)[::-1])[::-1]
    chi_squared = -(moments.counts.sum() - 1 - (feature_count + class_count) / 2) * log_lambda
    df = (feature_count - indices) * (class_count - 1 - indices)
    return CanonicalAnalysis(
        eigenvalues=eigenvalues,
        correlations=np.sqrt(eigenvalues / (1 + eigenvalues)),
        wilks_lambda=np.exp(log_lambda),
        chi_squared=chi_squared,
        df=df,
        p_values=np.array(list(map(compute_chi_squared_tail, chi_squared.tolist(), df.tolist()))),
        raw_coefficients=coefficients,
        constants=-coefficients @ np.average(moments.means, axis=0, weights=moments.counts),
        standardised_coefficients=coefficients * pooled.standard_deviations,
        structure=coefficients @ pooled.matrix / pooled.standard_deviations,
        centroids=deviations @ coefficients.T,
    )


def compute_box_test(moments: Moments) -> BoxTest | None:
    """Return Box's test, or None if the covariance of some class is singular."""
    (class_count, order), degrees = moments.means.shape, moments.counts - 1
    if degrees.min() < order:
        return None
    covariances = [Covariance(scatter / degree) for scatter, degree in zip(moments.scatters, degrees)]
    if not all(covariance.is_positive_definite for covariance in covariances):
        return None
    pooled, total = _pool_scatters(moments)
    statistic = max(
        0.0, float(degrees @ [pooled.log_determinant - item.log_determinant for item in covariances])
    )
    correction = (
        ((1 / degrees).sum() - 1 / total)
        * (2 * order**2 + 3 * order - 1)
        / (6 * (order + 1) * (class_count - 1))
    )
    chi_squared, df = float(statistic * (1 - correction)), order * (order + 1) * (class_count - 1) // 2
    return BoxTest(statistic, chi_squared, df, compute_chi_squared_tail(chi_squared, df))


def find_collinear_features(moments: Moments) -> list[int]:
    """Return the features of which the others leave less than MIN_UNEXPLAINED_VARIANCE within the classes."""
    pooled = _pool_scatters(moments)[0]
    if not pooled.is_positive_definite:
        return []
    inflation_factors = ((pooled.whitener * pooled.standard_deviations) ** 2).sum(axis=0)
    return list(np.flatnonzero(inflation_factors > 1 / MIN_UNEXPLAINED_VARIANCE).tolist())


def find_separating_features(data: Dataset) -> list[int]:
    """Return the indices of the features on which the ranges of no two classes overlap."""
    indices = np.arange(data.values.shape[1])
    for step in (len(data) // SCREENING_ROW_COUNT + 1, 1):  # a few rows rule out almost every feature
        if not indices.size:
            break
        values, labels = data.values[::step, indices], data.labels[::step]
        groups = [values[labels == label] for label in np.unique(labels)]
        lows, highs = (
            np.sort([reduce(group, axis=0) for group in groups], axis=0) for reduce in (np.min, np.max)
        )
        indices = indices[(highs[:-1] < lows[1:]).all(axis=0)]
    return list(indices.tolist())
