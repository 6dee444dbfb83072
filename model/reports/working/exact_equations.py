"""Discriminants and boundaries with fractions, roots and logarithms."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations

from ...analysis.exact_scores import ExactQuadratic, compute_dot, find_exact_boundary
from ...analysis.exact_values import ONE, ExactValue
from ...stats.scores import GaussianScores
from ..blocks import Math, Variable
from ..exact_forms import (
    format_coefficient,
    format_sign,
    has_exact_forms,
    is_short,
    list_terms,
    typeset_exact,
)
from .discriminant_terms import format_subscript

type Expression = tuple[str, ...]
type Term = tuple[Fraction, Expression]


def _typeset_variable(name: str) -> str:
    """Return the feature `name`, with "x1" as x₁."""
    if match := re.fullmatch(r"([A-Za-z])([1-9][0-9]*)?", name):
        return Math(match[1] + (format_subscript(int(match[2]) - 1) if match[2] else ""))
    return Variable(name)


def _multiply_factors(first: str, second: Expression) -> Expression:
    """Return the product, with a dot if a factor is a word."""
    has_word = isinstance(first, Variable) or isinstance(second[0], Variable)
    return (first, Math("·"), *second) if has_word else (first, *second)


def _typeset_sum(terms: Iterable[Term], constant: ExactValue | None = None) -> Expression:
    parts: list[str] = []
    for value, term in terms:
        if value:
            sign, factor = format_sign(value < 0, not parts), format_coefficient(value)
            parts += _multiply_factors(Math(sign + factor), term) if factor else (Math(sign), *term)
    for is_negative, text in list_terms(constant or ExactValue()):
        parts.append(Math(format_sign(is_negative, not parts) + text))
    return tuple(filter(None, parts)) or (Math("0"),)


def _list_variable_terms(polynomial: ExactQuadratic, features: Sequence[str]) -> list[Term]:
    x, square = list(map(_typeset_variable, features)), polynomial.A
    return [
        *((square[i][i], (x[i], Math("²"))) for i in range(len(x))),
        *((2 * square[i][j], _multiply_factors(x[i], (x[j],))) for i, j in combinations(range(len(x)), 2)),
        *((value, (name,)) for value, name in zip(polynomial.b, x)),
    ]


def _is_worth_showing(terms: Sequence[Term], *constants: ExactValue) -> bool:
    """Test whether every number is short, and some is not an integer, which the decimals would repeat."""
    values = [*(ExactValue(value) for value, _ in terms), *constants]
    has_only_integers = all(value.is_rational and value.rational.denominator == 1 for value in values)
    return not has_only_integers and all(map(is_short, values))


def typeset_exact_polynomial(polynomial: ExactQuadratic, features: Sequence[str]) -> Expression | None:
    """Return `polynomial` in `features`, or None if its decimals are as clear."""
    terms = _list_variable_terms(polynomial, features)
    return _typeset_sum(terms, polynomial.c) if _is_worth_showing(terms, polynomial.c) else None


def _typeset_sphere(boundary: ExactQuadratic, x: Sequence[str]) -> Expression | None:
    centre = tuple(value / (-2 * boundary.A[0][0]) for value in boundary.b)
    squared_radius = ExactValue(compute_dot(centre, centre)) - boundary.c * (1 / boundary.A[0][0])
    if not _is_worth_showing([], squared_radius, *map(ExactValue, centre)):
        return None
    squares = (
        (Math("("), *_typeset_sum([(ONE, (name,))], ExactValue(-value)), Math(")²"))
        if value
        else (name, Math("²"))
        for name, value in zip(x, centre)
    )
    return *_typeset_sum((ONE, square) for square in squares), Math(f" = {typeset_exact(squared_radius)}")


def _typeset_levels(terms: Sequence[Term], levels: Sequence[ExactValue]) -> Expression | None:
    """Return the equations that set the sum of `terms` to each of `levels`."""
    if not _is_worth_showing(terms, *levels):
        return None
    left = _typeset_sum(terms)
    return tuple(part for level in levels for part in ("  or  ", *left, Math(f" = {typeset_exact(level)}")))[
        1:
    ]


def typeset_exact_boundary(
    scores: GaussianScores, pair: tuple[int, int], kind: str, features: Sequence[str]
) -> Expression | None:
    """Return the boundary of the `kind` between the `scores` at `pair`, arranged as its decimal form is."""
    if kind == "none" or not has_exact_forms() or not (boundary := find_exact_boundary(scores, pair)):
        return None
    square, b, x = boundary.A, boundary.b, list(map(_typeset_variable, features))
    if kind in ("circle", "hypersphere"):
        return _typeset_sphere(boundary, x)
    if kind in ("parallel lines", "two thresholds"):
        index = next(index for index, row in enumerate(square) if row[index])
        terms: list[Term] = [(value / square[index][index], (name,)) for value, name in zip(square[index], x)]
        return _typeset_levels(terms, boundary.find_roots(index)) or None
    is_linear = not any(map(any, square))
    if kind == "parabola" or (kind == "line" and all(b)):
        for solved in (1, 0):
            if b[solved] and not any(square[solved]):
                factor = -1 / b[solved]
                terms = [
                    (value * factor, term)
                    for value, term in _list_variable_terms(boundary, features)
                    if term != (x[solved],)
                ]
                if not _is_worth_showing(terms, boundary.c * factor):
                    return None
                return x[solved], Math(" = "), *_typeset_sum(terms, boundary.c * factor)
    if is_linear and (leading := next(filter(None, b), None)):
        terms = [(value / leading, (name,)) for value, name in zip(b, x)]
        return _typeset_levels(terms, [boundary.c * (-1 / leading)])
    polynomial = typeset_exact_polynomial(boundary, features)
    return polynomial and (*polynomial, Math(" = 0"))
