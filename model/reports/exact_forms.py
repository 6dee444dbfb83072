"""Exact values as a person writes them, and when they are shown."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..analysis.exact_values import ExactValue, make_root
from .blocks import Cell, Math, Matrix, typeset_matrix

MAX_FRACTION_DIGITS = 6
"""A person writes a decimal rather than a fraction with more digits in its numerator and denominator."""

_has_exact_forms = ContextVar("has_exact_forms", default=True)


def use_exact_forms(is_enabled: bool) -> AbstractContextManager[object]:
    """Return a context in which reports have exact forms only if `is_enabled`. A drag disables them."""
    return _has_exact_forms.set(is_enabled)


def has_exact_forms() -> bool:
    """Test whether reports in the current context have exact forms."""
    return _has_exact_forms.get()


def is_short(value: ExactValue | Fraction) -> bool:
    """Test whether a person would write `value` exactly."""
    if isinstance(value, Fraction):
        return len(f"{abs(value.numerator)}{value.denominator}") <= MAX_FRACTION_DIGITS
    parts = value.rational, value.log_coefficient, value.log_argument, value.root_argument or Fraction(0)
    return value.radicand < 1000 and all(map(is_short, parts))


def is_decimal(value: Fraction) -> bool:
    """Test whether `value` is an integer, or a number such as 4.56 that is clearest as a decimal."""
    return value.denominator == 1 or (value.denominator % 5 == 0 and 1000 % value.denominator == 0)


def format_coefficient(value: Fraction) -> str:
    """Return the magnitude of `value` as a factor: nothing for 1, and a fraction in parentheses."""
    return "" if abs(value) == 1 else f"{abs(value)}" if value.denominator == 1 else f"({abs(value)})"


def format_sign(is_negative: bool, is_first: bool) -> str:
    """Return the operator before a term of a sum."""
    if is_first:
        return "−" if is_negative else ""
    return " − " if is_negative else " + "


def _format_root(coefficient: Fraction, radicand: int) -> str:
    """Return |`coefficient`|·√`radicand`, such as "3√2/4"."""
    if radicand == 1:
        return str(abs(coefficient))
    numerator = f"{format_coefficient(Fraction(coefficient.numerator))}√{radicand}"
    return numerator if coefficient.denominator == 1 else f"{numerator}/{coefficient.denominator}"


def list_terms(value: ExactValue) -> list[tuple[bool, str]]:
    """Return whether each term of `value` is negative, and its magnitude."""
    terms = [(value.rational < 0, _format_root(value.rational, value.radicand))] if value.rational else []
    if coefficient := value.log_coefficient:
        factor, argument = _format_root(coefficient, value.radicand), value.log_argument
        factor = "" if factor == "1" else f"({factor}) " if "/" in factor else f"{factor} "
        logarithm = f"ln {argument}" if argument.denominator == 1 else f"ln({argument})"
        terms.append((coefficient < 0, factor + logarithm))
    if value.root_argument:
        square = value.root_argument * Fraction(value.radicand)
        root = typeset_exact(make_root(square.rational)) if square.is_rational else None
        terms.append((value.root_sign < 0, root or f"√({typeset_exact(square)})"))
    return terms


def typeset_exact(value: ExactValue | Fraction) -> Math:
    """Return `value` as one line, such as "3/2 − (1/4) ln 2"."""
    terms = list_terms(ExactValue(value) if isinstance(value, Fraction) else value)
    parts = (format_sign(is_negative, index == 0) + text for index, (is_negative, text) in enumerate(terms))
    return Math("".join(parts) or "0")


def typeset_with_decimal(value: ExactValue | None, decimal: str) -> Math:
    """Return "`value` = `decimal`", or `decimal` alone if `value` is absent, long or no clearer."""
    if value is None or not has_exact_forms() or not is_short(value):
        return Math(decimal)
    if value.is_rational and is_decimal(value.rational):
        return Math(decimal)
    return Math(f"{typeset_exact(value)} = {decimal}")


def typeset_exponential_term(value: ExactValue) -> Math | None:
    """Return exp(`value`) with its logarithm as a factor, such as "2·exp(−3/2)", if that is short."""
    power = 2 * value.log_coefficient
    if power.denominator != 1:
        return None
    factor = make_root(value.log_argument**power.numerator)
    if not is_short(factor) or not is_short(value.rational):
        return None
    text = typeset_exact(factor)
    if not value.rational:
        return text
    prefix = "" if text == "1" else f"({text})·" if "/" in text else f"{text}·"
    return Math(f"{prefix}exp({typeset_exact(replace(value, log_coefficient=Fraction(0)))})")


def needs_fractions(values: Iterable[Fraction]) -> bool:
    """Test whether all `values` are short, and some is clearer as a fraction than as a decimal."""
    fractions = list(values)
    return all(map(is_short, fractions)) and not all(map(is_decimal, fractions))


def typeset_exact_matrix(rows: Sequence[Sequence[Fraction]]) -> Cell:
    """Return the matrix `rows`, or its entry if it has only one."""
    values = [value for row in rows for value in row]
    if all(map(is_decimal, values)) and any(value.denominator > 10 for value in values):
        return typeset_matrix(np.array(rows, float), digits=9)
    entries = tuple(tuple(map(typeset_exact, row)) for row in rows)
    return entries[0][0] if len(entries) == len(entries[0]) == 1 else Matrix(entries)
