"""A covariance matrix as an immutable value that is factored at most once."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_finite_array, make_read_only
from ..errors import InputError, SingularError
from ..formatting import quote_text
from ..limits import MAX_FEATURES, check_limit
from .rounding import remove_rounding_noise

SINGULARITY_TOLERANCE = 1e-12
"""An eigenvalue of the correlation matrix below this is rounding noise."""
CLEAR_EIGENVALUE = 1e-9
"""Rounding in a Cholesky factorisation cannot confuse this eigenvalue with SINGULARITY_TOLERANCE."""
MIN_VARIANCE = 1e-200


def is_clearly_definite(matrices: Floats) -> bool:
    """Test whether every correlation eigenvalue of `matrices` (…, d, d) exceeds about CLEAR_EIGENVALUE.

    This takes one factorisation, which costs far less than the eigenvalues.
    """
    if np.diagonal(matrices, axis1=-2, axis2=-1).min() < MIN_VARIANCE:
        return False
    try:
        factors = np.linalg.cholesky(matrices * (1 - CLEAR_EIGENVALUE * np.eye(matrices.shape[-1])))
    except np.linalg.LinAlgError:
        return False
    return bool(np.isfinite(factors[..., -1, -1]).all())  # LAPACK can return NaN after an overflow


def compute_whitener(cholesky_factor: Floats, standard_deviations: Floats) -> Floats:
    """Return L⁻¹ (…, d, d), inverted in standardised units so that its accuracy does not depend on units."""
    inverse = np.linalg.inv(cholesky_factor / standard_deviations[..., None])
    return np.divide(inverse, standard_deviations[..., None, :], out=inverse)


class Covariance:
    """A symmetric (d, d) matrix. It may be indefinite; only the matrices in effect must be definite."""

    def __init__(self, matrix: Floats) -> None:
        self._store(matrix + 0.0)  # −0 becomes 0, so that equal matrices hash equally

    def _store(self, matrix: Floats) -> None:
        self._content = content = matrix.tobytes()
        self.matrix: Floats = np.frombuffer(content, matrix.dtype).reshape(matrix.shape)
        self._hash = hash(content)

    @classmethod
    def from_stack(cls, matrices: Floats) -> tuple[Covariance, ...]:
        """Return the covariance of each of `matrices` (K, d, d), with one array operation for all."""
        covariances = tuple(cls.__new__(cls) for _ in matrices)
        for covariance, matrix in zip(covariances, matrices + 0.0):
            covariance._store(matrix)
        return covariances

    def __reduce__(self) -> tuple[type[Covariance], tuple[Floats]]:
        return Covariance, (self.matrix,)  # the hash of bytes differs between processes

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Covariance) and self._hash == other._hash and self._content == other._content

    def __repr__(self) -> str:
        return f"Covariance({self.matrix.tolist()})"

    @cached_property
    def standard_deviations(self) -> Floats:
        """The standard deviation of each feature, (d,)."""
        return make_read_only(np.sqrt(self.matrix.diagonal()))

    @cached_property
    def correlation(self) -> Floats:
        """The correlation matrix (d, d), clipped to ±2 for an indefinite matrix."""
        scales = np.outer(self.standard_deviations, self.standard_deviations)
        with np.errstate(over="ignore"):
            return make_read_only(np.clip(self.matrix / scales, -2, 2))

    @cached_property
    def cholesky_factor(self) -> Floats:
        """The lower triangular L (d, d) with L·Lᵀ = Σ."""
        return make_read_only(np.linalg.cholesky(self.matrix))

    @cached_property
    def whitener(self) -> Floats:
        """L⁻¹ (d, d)."""
        return make_read_only(compute_whitener(self.cholesky_factor, self.standard_deviations))

    @cached_property
    def precision(self) -> Floats:
        """Σ⁻¹ (d, d)."""
        return make_read_only(self.whitener.T @ self.whitener)

    @cached_property
    def log_determinant(self) -> float:
        """ln|Σ|. A value within rounding of 0, as for diag(2, 1/2), is exactly 0."""
        logs = 2 * np.log(self.cholesky_factor.diagonal())
        return float(logs.sum()) if abs(logs.sum()) > 5e-16 * (1 + np.abs(logs)).sum() else 0.0

    def compute_eigensystem(self) -> tuple[Floats, Floats]:
        """Return the decreasing eigenvalues (d,), and the eigenvectors as columns with a positive
        largest entry.
        """
        return self._eigensystem

    @cached_property
    def _eigensystem(self) -> tuple[Floats, Floats]:
        vectors, singular_values, _ = np.linalg.svd(self.cholesky_factor)  # keeps small eigenvalues positive
        leading = (np.abs(vectors) > np.abs(vectors).max(axis=0) - 1e-12).argmax(axis=0)
        vectors = vectors * np.sign(vectors[leading, np.arange(len(vectors))])
        return make_read_only(singular_values**2), make_read_only(remove_rounding_noise(vectors, 1.0))

    @cached_property
    def min_correlation_eigenvalue(self) -> float:
        """The smallest eigenvalue of `correlation`, or −∞ if a variance is not positive."""
        if self.matrix.diagonal().min() < MIN_VARIANCE:
            return -np.inf
        return float(np.linalg.eigvalsh(self.correlation)[0])

    @cached_property
    def is_positive_definite(self) -> bool:
        """Whether `min_correlation_eigenvalue` exceeds SINGULARITY_TOLERANCE."""
        return is_clearly_definite(self.matrix) or self.min_correlation_eigenvalue > SINGULARITY_TOLERANCE

    def check_positive_definite(self, subject: str, features: Sequence[str]) -> None:
        """Raise SingularError unless the matrix is positive definite. Its message starts with `subject`."""
        if self.is_positive_definite:
            return
        variances = self.matrix.diagonal()
        if variances.min() < MIN_VARIANCE:
            index = int(variances.argmin())
            raise SingularError(
                f"{subject} is {'not positive definite' if variances[index] < 0 else 'singular'}: "
                f"the variance of {quote_text(features[index])} is {variances[index]:g}. Make it positive."
            )
        is_singular = self.min_correlation_eigenvalue > -SINGULARITY_TOLERANCE
        defect = "singular" if is_singular else "indefinite (not positive definite)"
        magnitudes = np.abs(np.triu(self.correlation, 1))
        row, column = np.unravel_index(magnitudes.argmax(), magnitudes.shape)
        if magnitudes[row, column] < 1 - 2 * SINGULARITY_TOLERANCE:
            raise SingularError(
                f"{subject} is {defect}: its correlations cannot all hold at once. "
                "Move the covariances towards 0 or raise the variances."
            )
        bound = self.standard_deviations[row] * self.standard_deviations[column]
        cell = "" if len(variances) == 2 else f" in cell ({row + 1}, {column + 1})"
        raise SingularError(
            f"{subject} is {defect}. With variances {variances[row]:g} and {variances[column]:g}, "
            f"the covariance{cell} must lie strictly between −{bound:g} and {bound:g}."
        )


def validate_covariance(values: ArrayLike, feature_count: int, subject: str) -> Covariance:
    """Convert `values` to a symmetric matrix of order `feature_count`. Errors start with `subject`."""
    check_limit(feature_count, MAX_FEATURES, "features")
    matrix = as_finite_array(values, subject)
    if matrix.shape != (feature_count, feature_count):
        shape = "×".join(map(str, matrix.shape)) if matrix.ndim > 1 else "not a matrix"
        raise InputError(
            f"{subject} is {shape}, but it must be {feature_count}×{feature_count} to match the mean."
        )
    scales = np.sqrt(np.abs(matrix.diagonal()))
    is_asymmetric = np.abs(matrix - matrix.T) > 1e-9 * np.outer(scales, scales)
    if is_asymmetric.any():
        row, column = np.argwhere(is_asymmetric)[0]
        raise InputError(
            f"{subject} is not symmetric: cell ({row + 1}, {column + 1}) is {matrix[row, column]:.12g} "
            f"but cell ({column + 1}, {row + 1}) is {matrix[column, row]:.12g}. Make them equal."
        )
    return Covariance((matrix + matrix.T) / 2)


@cache
def get_identity_covariance(feature_count: int) -> Covariance:
    """Return the identity matrix of order `feature_count`."""
    return Covariance(np.eye(feature_count))
