"""Tail probabilities for a few test statistics.

SciPy has them too, but importing it adds a large part to the time that `fit` takes on a million rows.
"""

import math
from collections.abc import Iterable
from itertools import count

TINY = 1e-300


def _evaluate_continued_fraction(first: float, terms: Iterable[tuple[float, float]]) -> float:
    """Return `first` + a₁/(b₁ + a₂/(b₂ + …)) for the `terms` (a, b), by Lentz's method."""
    value = upper = first or TINY
    lower = 0.0
    for numerator, denominator in terms:
        lower = 1 / (denominator + numerator * lower or TINY)
        upper = denominator + numerator / upper or TINY
        value *= upper * lower
        if not abs(upper * lower - 1) > 1e-15:
            break
    return value


def _compute_beta_cdf(a: float, b: float, x: float) -> float:
    if not 0 < x < 1:
        return x
    if x > (a + 1) / (a + b + 2):  # the continued fraction converges quickly only below this
        return 1 - _expand_beta_cdf(b, a, 1 - x)
    return _expand_beta_cdf(a, b, x)


def _expand_beta_cdf(a: float, b: float, x: float) -> float:
    def get_term(index: int) -> tuple[float, float]:
        m = index // 2
        numerator = -(a + m) * (a + b + m) if index % 2 else m * (b - m)
        return numerator * x / ((a + index - 1) * (a + index)), 1.0

    log_factor = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x)
    return math.exp(log_factor) / a / _evaluate_continued_fraction(1.0, map(get_term, count(1)))


def compute_f_tail(statistic: float, numerator_df: int, denominator_df: int) -> float:
    """Return P(F > `statistic`); NaN for a NaN statistic."""
    x = denominator_df / (denominator_df + numerator_df * statistic)
    return _compute_beta_cdf(denominator_df / 2, numerator_df / 2, float(x))


def compute_fair_binomial_cdf(successes: int, trials: int) -> float:
    """Return the probability of at most `successes` in `trials` of probability ½."""
    return _compute_beta_cdf(trials - successes, successes + 1, 0.5) if successes < trials else 1.0


def compute_chi_squared_tail(statistic: float, df: int) -> float:
    """Return P(χ² > `statistic`) for a finite `statistic`."""
    a, x = df / 2, statistic / 2
    if x <= 0:
        return 1.0
    factor = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x > a + 1:
        return factor / _evaluate_continued_fraction(
            x + 1 - a, ((n * (a - n), x + 1 - a + 2 * n) for n in count(1))
        )
    total = term = 1 / a
    while term > 1e-17 * total:
        a += 1
        term *= x / a
        total += term
    return 1 - factor * total
