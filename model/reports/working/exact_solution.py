"""The exact values that accompany the worked solution of a test point."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from ...analysis.exact_scores import ExactMatrix, ExactScore, Vector, find_exact_scores, find_vector
from ...analysis.points import PointResult
from ...arrays import Floats
from ...stats.scores import GaussianScores
from ..blocks import Block, Math, Paragraph, typeset_number, typeset_probability
from ..exact_forms import (
    has_exact_forms,
    is_short,
    needs_fractions,
    typeset_exact,
    typeset_exact_matrix,
    typeset_exponential_term,
    typeset_with_decimal,
)
from .discriminant_terms import format_subscript
from .discriminants import ClassQuantity

MAX_EXACT_CLASSES = 6
MAX_POSTERIOR_CLASSES = 3
"""The denominator of a posterior has a term for each class."""


def find_solution_scores(scores: GaussianScores) -> list[ExactScore]:
    """Return all `scores` exactly, or none if the solution has only decimals."""
    if not has_exact_forms() or len(scores) > MAX_EXACT_CLASSES:
        return []
    return find_exact_scores(scores, range(len(scores))) or []


def select_matrix_row(
    row: ClassQuantity, scores: Sequence[ExactScore], get_matrix: Callable[[ExactScore], ExactMatrix]
) -> ClassQuantity:
    """Return the decimal `row`, or `get_matrix` of each of `scores` in its place if that is clearer."""
    matrices = list(map(get_matrix, scores))
    if not needs_fractions(entry for matrix in matrices for entries in matrix for entry in entries):
        return row
    return row[0], lambda index: typeset_exact_matrix(matrices[index])


def select_distance_row(row: ClassQuantity, scores: Sequence[ExactScore], x: Floats) -> ClassQuantity:
    """Return `select_matrix_row` for the squared distances of `x`."""
    if not scores or (point := find_vector(x)) is None:
        return row
    return select_matrix_row(row, scores, lambda score: ((score.compute_squared_distance(point),),))


def describe_exact_discriminants(scores: Sequence[ExactScore], x: Floats) -> list[Block]:
    """Return the value of each of `scores` at `x`, if all are short and some is not a plain decimal."""
    if not scores or (point := find_vector(x)) is None:
        return []
    values = [score.evaluate(point) for score in scores]
    texts = [typeset_with_decimal(value, typeset_number(float(value))) for value in values]
    if not all(map(is_short, values)) or not any("=" in text for text in texts):
        return []
    return [Paragraph(Math(f"g{format_subscript(index)} = {text}")) for index, text in enumerate(texts)]


def _format_posterior(scores: Sequence[ExactScore], point: Vector, index: int) -> str | None:
    values = [score.evaluate(point) for score in scores]
    differences = [value - values[index] for other, value in enumerate(values) if other != index]
    terms = [term for term in map(typeset_exponential_term, differences) if term]
    if len(terms) < len(differences):
        return None
    if all(not value.rational and value.log_coefficient.denominator == 1 for value in differences):
        ratios = (value.log_argument**value.log_coefficient.numerator for value in differences)
        return typeset_exact(1 / sum(ratios, Fraction(1)))
    return f"1/(1 + {' + '.join(terms)})"


def describe_exact_posteriors(scores: Sequence[ExactScore], result: PointResult) -> list[Block]:
    """Return each posterior of `result` in closed form, from the classes' own `scores`."""
    if not 0 < len(scores) <= MAX_POSTERIOR_CLASSES or (point := find_vector(result.x)) is None:
        return []
    return [
        Paragraph((Math("P("), name, Math(f"|x) = {text} = {typeset_probability(result.posteriors[index])}")))
        for index, name in enumerate(result.model.names)
        if (text := _format_posterior(scores, point, index))
    ]
