"""How many digits printed coefficients need, so that a reader who applies them makes the same decisions."""

from contextlib import AbstractContextManager

import numpy as np

from ...arrays import Floats
from ...document.scene import Scene
from ...geometry.conics import expand_score
from ...stats.scores import GaussianScores
from ..digits import DIGIT_COUNTS, require_digits
from .discriminant_terms import build_discriminant

MIN_DIGITS = 4
MAX_CHECKED_PRODUCTS = 10_000_000
"""Bounds rows × classes × features²."""
MIN_MARGIN = 1e-7
"""A point whose two largest scores are closer is a tie, which no rounding has to preserve."""


def _round_significant(values: Floats | float, digit_count: int) -> Floats:
    magnitudes = np.floor(np.log10(np.abs(values).clip(1e-280, 1e280)))
    scales = 10.0 ** np.maximum(digit_count - 1 - magnitudes, 0)  # an integer part is printed whole
    return np.asarray(np.round(values * scales) / scales)


def expand_scores(scores: GaussianScores, reference: int | None = None) -> list[tuple[Floats, Floats, float]]:
    """Return the W, w and w₀ of each of `scores`, less those of the class `reference`."""
    terms = [expand_score(scores, index) for index in range(len(scores))]
    if reference is None:
        return terms
    base_square, base_w, base_constant = terms[reference]
    return [(square - base_square, w - base_w, constant - base_constant) for square, w, constant in terms]


def count_coefficient_digits(
    scores: GaussianScores, points: Floats, reference: int | None = None, min_count: int = MIN_DIGITS
) -> int:
    """Return the least digits from `min_count` with which `expand_scores` decide `points` (n, d) alike."""
    exact = scores.evaluate(points.T)
    second, first = np.sort(exact, axis=0)[-2:]
    is_decided = first > second + MIN_MARGIN
    points, expected = points[is_decided], exact.argmax(axis=0)[is_decided]
    terms = expand_scores(scores, reference) if len(points) else []

    def is_sufficient(digit_count: int) -> bool:
        rounded = ([_round_significant(term, digit_count) for term in item] for item in terms)
        with np.errstate(all="ignore"):
            values = [((points @ square + w) * points).sum(axis=1) + w0 for square, w, w0 in rounded]
        return not terms or np.array_equal(np.argmax(values, axis=0), expected)

    if is_sufficient(min_count):
        return min_count
    # One spare digit covers the equations, which round differences of these terms.
    counts = range(min_count + 2, DIGIT_COUNTS[-1])
    return next((n for n in counts if is_sufficient(n - 1) and is_sufficient(n)), DIGIT_COUNTS[-1])


def list_checked_points(scene: Scene) -> Floats:
    """Return the means, the test points and the rows (n, d), whose decisions rounding must preserve."""
    model, points = scene.classifier, scene.point_array
    groups = [model.means, points[~np.isnan(points).any(axis=1)]]
    if data := scene.data:
        groups.append(data.values[:: 1 + len(data) * scene.covariance_entry_count // MAX_CHECKED_PRODUCTS])
    return np.vstack(groups)


def use_coefficient_digits(scene: Scene) -> AbstractContextManager[object]:
    """Return a context with enough digits to reproduce the decisions on `list_checked_points`."""
    digit_count = count_coefficient_digits(
        build_discriminant(scene.classifier).scores, list_checked_points(scene)
    )
    return require_digits(digit_count if digit_count > MIN_DIGITS else 0)
