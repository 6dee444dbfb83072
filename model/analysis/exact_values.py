"""Closed forms made of rationals, one logarithm and square roots, which need no computer algebra."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

MAX_DENOMINATOR = 10_000
MAX_TRIAL_DIVISOR = 100
"""A radicand keeps the squares of larger factors, unless it is itself a square."""
ZERO, ONE = Fraction(0), Fraction(1)


def find_fraction(value: float) -> Fraction | None:
    """Return the fraction with a denominator up to MAX_DENOMINATOR that is `value` but for rounding."""
    if not math.isfinite(value):
        return None
    fraction = Fraction(value).limit_denominator(MAX_DENOMINATOR)
    # Derived inputs, such as the prior 1 − 0.8, are a few units in the last digit from their fraction.
    return fraction if math.isclose(fraction, value, rel_tol=4e-15, abs_tol=1e-15) else None


@dataclass(frozen=True)
class ExactValue:
    """(rational + log_coefficient·ln(log_argument) + root_sign·√root_argument)·√radicand.

    Addition requires both operands to have the radicand 1, and the right one to have no `root_argument`.
    """

    rational: Fraction = ZERO
    log_coefficient: Fraction = ZERO
    log_argument: Fraction = ONE
    root_sign: int = 0
    root_argument: ExactValue | None = None
    radicand: int = 1

    @property
    def is_rational(self) -> bool:
        return not (self.log_coefficient or self.root_argument) and self.radicand == 1

    def __bool__(self) -> bool:
        return bool(self.rational or self.log_coefficient or self.root_argument)

    def __float__(self) -> float:
        root = self.root_sign * math.sqrt(max(float(self.root_argument or 0), 0))
        logarithm = math.log(self.log_argument.numerator) - math.log(self.log_argument.denominator)
        return (self.rational + self.log_coefficient * logarithm + root) * math.sqrt(self.radicand)

    def __mul__(self, factor: Fraction) -> ExactValue:
        if not factor:
            return ExactValue()
        logarithm = make_logarithm(self.log_argument, self.log_coefficient * factor)
        return ExactValue(
            self.rational * factor,
            logarithm.log_coefficient,
            logarithm.log_argument,
            self.root_sign if factor > 0 else -self.root_sign,
            self.root_argument and self.root_argument * factor**2,
            self.radicand,
        )

    def __neg__(self) -> ExactValue:
        return self * -ONE

    def __add__(self, other: ExactValue) -> ExactValue:
        assert self.radicand == other.radicand == 1 and other.root_argument is None
        first, second = self.log_coefficient, other.log_coefficient
        logarithm = self if first else other
        if first and second:
            ratio = first / second
            argument = self.log_argument**ratio.numerator * other.log_argument**ratio.denominator
            unit = second / ratio.denominator
            logarithm = make_logarithm(argument if unit > 0 else 1 / argument, abs(unit))
        return replace(
            self,
            rational=self.rational + other.rational,
            log_coefficient=logarithm.log_coefficient,
            log_argument=logarithm.log_argument,
        )

    def __sub__(self, other: ExactValue) -> ExactValue:
        return self + -other

    def divide_by_root(self, square: Fraction) -> ExactValue:
        """Return this value, whose radicand is 1, divided by √`square`."""
        root = make_root(1 / square)
        return replace(self * root.rational, radicand=root.radicand) if self else self


def make_root(square: Fraction) -> ExactValue:
    """Return √`square` as a rational multiple of the root of an integer."""
    radicand, factor = square.numerator * square.denominator, 1
    for divisor in range(2, min(MAX_TRIAL_DIVISOR, math.isqrt(radicand)) + 1):
        while radicand % divisor**2 == 0:
            radicand, factor = radicand // divisor**2, factor * divisor
    if (root := math.isqrt(radicand)) ** 2 == radicand:
        radicand, factor = 1, factor * root
    return ExactValue(Fraction(factor, square.denominator), radicand=radicand)


def make_logarithm(argument: Fraction, coefficient: Fraction = ONE) -> ExactValue:
    """Return `coefficient`·ln(`argument`), with ½ ln 4 as ln 2 and ln(1/2) as −ln 2."""
    if argument == 1:
        return ExactValue()
    if coefficient.denominator % 2 == 0 and (root := make_root(argument)).is_rational:
        argument, coefficient = root.rational, 2 * coefficient
    if argument.numerator == 1:
        argument, coefficient = 1 / argument, -coefficient
    return ExactValue(ZERO, coefficient, argument)


def add_root(centre: Fraction, sign: int, square: ExactValue) -> ExactValue:
    """Return `centre` + `sign`·√`square`, for a `square` that is not negative."""
    if square.is_rational and (root := make_root(square.rational)).is_rational:
        return ExactValue(centre + sign * root.rational)
    return ExactValue(centre, root_sign=sign, root_argument=square)


def select_equal(candidates: list[ExactValue], value: float, scale: float = 1.0) -> ExactValue | None:
    """Return the first of `candidates` that equals `value`, up to rounding at the magnitude `scale`."""
    return next(
        (item for item in candidates if math.isclose(float(item), value, rel_tol=1e-9, abs_tol=1e-9 * scale)),
        None,
    )


def format_expression(value: ExactValue) -> str:
    """Return `value` in the syntax of SymPy, such as "-59/4 + log(2)"."""
    terms = [str(value.rational)] if value.rational else []
    if coefficient := value.log_coefficient:
        factor = {ONE: "", -ONE: "-"}.get(coefficient, f"{coefficient}*")
        terms.append(f"{factor}log({value.log_argument})")
    if value.root_argument:
        terms.append(f"{'-' if value.root_sign < 0 else ''}sqrt({format_expression(value.root_argument)})")
    text = " + ".join(terms).replace("+ -", "- ") or "0"
    if value.radicand == 1:
        return text
    return f"({text})*sqrt({value.radicand})" if len(terms) > 1 else f"{text}*sqrt({value.radicand})"
