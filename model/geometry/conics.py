"""The boundary of one pair of classes: its equation, and its kind of curve or surface."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import EPSILON, Floats, make_read_only
from ..stats.cases import RELATIVE_TOLERANCE, are_matrices_close, constrain_matrix
from ..stats.rounding import (
    multiply_difference,
    remove_matrix_noise,
    remove_rounding_noise,
    subtract_points,
    sum_terms,
)
from ..stats.scores import GaussianScores

_expansions = WeakKeyDictionary[GaussianScores, dict[int, tuple[Floats, Floats, float]]]()
"""The results of `expand_score`, each of which K − 1 boundaries need."""


@dataclass(frozen=True, eq=False)
class CanonicalForm:
    """Σ squares·u² + linear·u + constant = 0 at x = origin + basis·u, with rounding noise set to 0.

    `basis` is (d, d) and the other arrays are (d,). No coordinate has both a square and a linear term.
    """

    origin: Floats
    basis: Floats
    squares: Floats
    linear: Floats
    constant: float

    @property
    def is_empty(self) -> bool:
        """Whether the left side never changes sign."""
        terms = np.append(self.squares, self.constant)
        return not self.linear.any() and (terms.min() >= 0 or terms.max() <= 0)


def compute_canonical_form(scores: GaussianScores, first: int, second: int) -> CanonicalForm:
    """Return score `first` − score `second` in coordinates whose tolerances depend on neither units nor
    origin.
    """
    base, other = scores.covariances[first], scores.covariances[second]
    offsets, zeros = scores.offsets[[first, second]], np.zeros(scores.means.shape[1])
    if not np.isfinite(offsets).all():
        sign = -1.0 if offsets[1] > offsets[0] else 1.0
        return CanonicalForm(scores.means[first], base.cholesky_factor, zeros, zeros, sign)
    # In this basis the precisions are diag(p) and diag(q), and p + q = 1.
    _, ratios, rotation = np.linalg.svd(other.whitener @ base.cholesky_factor)
    basis = base.cholesky_factor @ rotation.T / np.sqrt(1 + ratios**2)
    p, q = 1 / (1 + ratios**2), ratios**2 / (1 + ratios**2)
    inverse = np.sqrt(1 + ratios**2)[:, None] * rotation @ base.whitener
    step = inverse @ (scores.means[second] - scores.means[first])
    noise = 4 * EPSILON * np.abs(inverse) @ np.abs(scores.means[[first, second]]).max(axis=0)
    noise += RELATIVE_TOLERANCE * np.abs(step).max()

    # The difference is Σ (q·(u − step)² − p·u²) / 2 + offsets; complete its squares.
    conditioning = sum(
        float(np.abs(item.whitener * item.standard_deviations).max()) ** 2 for item in (base, other)
    )
    is_linear = np.abs(q - p) <= RELATIVE_TOLERANCE + 8 * EPSILON * conditioning
    is_linear |= are_matrices_close(base.matrix, other.matrix)
    squares = np.where(is_linear, 0, (q - p) / 2)
    divisors = np.where(is_linear, 1, q - p)
    centre = np.where(is_linear, step / 2, q * step / divisors)
    linear = np.where(is_linear & (np.abs(step) > noise), -step / 2, 0)
    remainders = np.where(is_linear, 0, -p * q * step / (2 * divisors))
    constant = float(remainders @ step + offsets[0] - offsets[1])
    tolerance = np.abs(remainders) @ (RELATIVE_TOLERANCE * np.abs(step) + 2 * noise)
    if abs(constant) <= tolerance + 16 * EPSILON * (np.abs(offsets).sum() + len(step)):
        constant = 0.0
    return CanonicalForm(scores.means[first] + basis @ centre, basis, squares, linear, constant)


def expand_score(scores: GaussianScores, index: int) -> tuple[Floats, Floats, float]:
    """Return W (d, d), w (d,) and w0 of score `index` = xᵀWx + wᵀx + w0.

    For display only: this form cancels.
    """
    expansions = _expansions.setdefault(scores, {})
    if index not in expansions:
        covariance, mean = scores.covariances[index], scores.means[index]
        square = make_read_only(remove_matrix_noise(covariance.precision) / -2 + 0.0)
        linear = make_read_only(multiply_difference(covariance.precision, mean, np.zeros_like(mean)))
        constant = sum_terms(*_list_offset_terms(scores, index), -_compute_squared_norm(scores, index) / 2)
        expansions[index] = square, linear, float(constant)
    return expansions[index]


def _list_offset_terms(scores: GaussianScores, index: int) -> tuple[float, float]:
    """Return the two terms of `scores.offsets[index]`."""
    log_determinant = scores.covariances[index].log_determinant if scores.has_determinant_term else 0.0
    return float(scores.log_weights[index]), -log_determinant / 2


def _compute_squared_norm(scores: GaussianScores, index: int) -> float:
    """Return μᵀΣ⁻¹μ of score `index`."""
    covariance, mean = scores.covariances[index], scores.means[index]
    whitened = covariance.whitener @ subtract_points(
        mean, np.zeros_like(mean), covariance.standard_deviations
    )
    return float(whitened @ whitened)


@dataclass(frozen=True, eq=False)
class Boundary:
    """xᵀAx + bᵀx + c = 0, positive where the first class wins. `kind` is a name such as "ellipse"."""

    kind: str
    A: Floats
    b: Floats
    c: float
    form: CanonicalForm

    @property
    def is_round(self) -> bool:
        return self.kind in ("circle", "hypersphere")

    @property
    def radius(self) -> float:
        """The radius of a round boundary, whose centre is `form.origin`."""
        form = self.form
        return float(np.sqrt(-form.constant / form.squares[0]) * np.linalg.norm(form.basis[:, 0]))


def compute_boundary(scores: GaussianScores, first: int, second: int) -> Boundary:
    """Return the surface on which score `first` equals score `second`."""
    form = compute_canonical_form(scores, first, second)
    (square1, linear1, c1), (square2, linear2, c2) = expand_score(scores, first), expand_score(scores, second)
    if are_matrices_close(scores.covariances[first].matrix, scores.covariances[second].matrix):
        # The difference of the means keeps its precision at any distance from the origin.
        precision, (mean1, mean2) = scores.covariances[first].precision, scores.means[[first, second]]
        square = np.zeros_like(square1)
        b = multiply_difference(precision, mean1, mean2)
        c1, c2 = float(scores.offsets[first] - b @ mean1 / 2), float(scores.offsets[second] + b @ mean2 / 2)
        mean_terms = np.abs(b) @ (np.abs(mean1) + np.abs(mean2)) / 2
    else:
        scale = np.sqrt(-square1.diagonal() - square2.diagonal())
        square = remove_rounding_noise(square1 - square2, np.outer(scale, scale))
        b = sum_terms(linear1, -linear2)
        mean_terms = (_compute_squared_norm(scores, first) + _compute_squared_norm(scores, second)) / 2
    c = float(remove_rounding_noise(c1 - c2, mean_terms + np.abs(scores.offsets[[first, second]]).sum()))
    is_spherical = are_matrices_close(square, constrain_matrix(square, "spherical"))
    return Boundary(_classify_quadric(form, is_spherical), square, b, c, form)


def _classify_quadric(form: CanonicalForm, is_spherical: bool) -> str:
    dimension, rank = len(form.squares), np.count_nonzero(form.squares)
    is_closed = abs(np.sign(form.squares).sum()) == dimension
    if form.is_empty:
        return "none"
    if dimension == 1:
        return "two thresholds" if rank else "threshold"
    if rank == 0:
        return "line" if dimension == 2 else "hyperplane"
    if dimension > 2:
        return "quadric" if not is_closed else "hypersphere" if is_spherical else "hyperellipsoid"
    if is_closed:
        return "circle" if is_spherical else "ellipse"
    if rank == 1:
        return "parabola" if form.linear.any() else "parallel lines"
    return "hyperbola" if form.constant else "crossing lines"
