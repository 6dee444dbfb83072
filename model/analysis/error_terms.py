"""The error and the risk as sums of normal areas, where the decision depends on one normal variable."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np

from ..arrays import Floats
from ..classifier import Classifier
from ..geometry.thresholds import find_thresholds
from ..metrics.two_class import find_score_intervals
from ..rules.decision_rule import DecisionRule
from .exact_scores import (
    Vector,
    compute_dot,
    find_exact_boundary,
    find_exact_covariance,
    find_logarithm,
    find_vector,
    multiply_vector,
    subtract_vectors,
)
from .exact_values import ExactValue, find_fraction, format_expression, make_root, select_equal


@dataclass(frozen=True)
class Quantity:
    """A number, and its closed form if one is known."""

    value: float
    exact: ExactValue | None = None

    def __neg__(self) -> Quantity:
        return Quantity(-self.value, self.exact and -self.exact)


def make_quantity(value: float, exact: ExactValue | Fraction | None, scale: float = 1.0) -> Quantity:
    """Return `value` with `exact`, if the two are equal up to rounding at the magnitude `scale`."""
    exact = ExactValue(exact) if isinstance(exact, Fraction) else exact
    if exact is None or select_equal([exact], value, scale) is None:
        return Quantity(float(value))
    return Quantity(float(exact if exact.is_rational else value), exact)


@dataclass(frozen=True)
class NormalArea:
    """The sum of sign·Φ(z) over `terms`. Without terms it is the whole area, 1."""

    terms: tuple[tuple[int, Quantity], ...]

    @property
    def value(self) -> float:
        areas = (sign * math.erfc(-z.value / math.sqrt(2)) / 2 for sign, z in self.terms)
        return sum(areas) if self.terms else 1.0


@dataclass(frozen=True)
class WeightedArea:
    """prior·cost·area, for one interval under the class `class_index`."""

    class_index: int
    prior: float
    cost: float
    area: NormalArea

    @property
    def value(self) -> float:
        return self.prior * self.cost * self.area.value


@dataclass(frozen=True, eq=False)
class ScalarProblem:
    """A rule that compares one variable with thresholds: the only feature, or y = wᵀ(x − x₀).

    Attributes:
        means: Of the variable under each class.
        variances: Likewise.
        thresholds: Finite and increasing.
        actions: Those before, between and after the thresholds.
        direction: w, or empty if the variable is the feature.
    """

    priors: Floats
    means: list[Quantity]
    variances: list[Quantity]
    thresholds: list[Quantity]
    actions: list[int]
    direction: list[Quantity]

    def compute_deviation(self, class_index: int) -> Quantity:
        """Return the standard deviation of the variable under class `class_index`."""
        variance = self.variances[class_index]
        return make_quantity(math.sqrt(variance.value), variance.exact and make_root(variance.exact.rational))

    def compute_z_score(self, class_index: int, threshold_index: int) -> Quantity:
        """Return the distance of a threshold from the mean of a class, in its standard deviations."""
        threshold, mean = self.thresholds[threshold_index], self.means[class_index]
        variance, exact = self.variances[class_index], None
        if threshold.exact is not None and mean.exact is not None and variance.exact:
            exact = (threshold.exact - mean.exact).divide_by_root(variance.exact.rational)
        return make_quantity((threshold.value - mean.value) / math.sqrt(variance.value), exact)

    def list_areas(self, costs: Floats) -> list[WeightedArea]:
        """Return the nonzero terms of the expected value of `costs` (K, A)."""
        areas = []
        for index in np.flatnonzero(self.priors).tolist():
            start = 0
            for cost, run in groupby(costs[index, self.actions].tolist()):
                stop = start + len(list(run))
                if cost:
                    area = self._build_area(index, start - 1, stop - 1)
                    areas.append(WeightedArea(index, float(self.priors[index]), cost, area))
                start = stop
        return areas

    def _build_area(self, class_index: int, lower_index: int, upper_index: int) -> NormalArea:
        """Return the probability between two thresholds. An index out of range is an infinite one."""
        lower, upper = (
            self.compute_z_score(class_index, index) if 0 <= index < len(self.thresholds) else None
            for index in (lower_index, upper_index)
        )
        if lower and (upper is None or lower.value > 0):  # by symmetry, so that small tails do not cancel
            return NormalArea(tuple((sign, -z) for sign, z in ((1, lower), (-1, upper)) if z))
        return NormalArea(tuple((sign, z) for sign, z in ((1, upper), (-1, lower)) if z))


def build_error_costs(model: Classifier) -> Floats:
    """Return the costs (K, A) whose expected value is the error. A rejection is not an error."""
    costs = 1 - np.eye(len(model.names), len(model.action_names))
    costs[:, len(model.names) :] = 0
    return costs


def find_exact_thresholds(rule: DecisionRule) -> tuple[list[Quantity], list[int]]:
    """Return the result of `find_thresholds`, with the closed form of each threshold that has one."""
    values, actions = find_thresholds(rule)
    boundaries = []
    if len(rule.scores) == 2 and np.isfinite(rule.scores.log_weights).all() and rule.loss is not None:
        for threshold in find_score_intervals(rule)[0]:
            scores = replace(rule.scores, log_weights=np.array([threshold, 0.0]))
            boundaries.append(find_exact_boundary(scores, (0, 1)))
    elif rule.loss is None:
        boundaries = [find_exact_boundary(rule.scores, pair) for pair in pairwise(actions)]
    roots = [root for boundary in boundaries if boundary for root in boundary.find_roots()]
    scale = min(covariance.standard_deviations[0] for covariance in rule.scores.covariances)
    return [make_quantity(value, select_equal(roots, value, scale), scale) for value in values], actions


def _reduce_one_feature(model: Classifier) -> ScalarProblem:
    means, variances = (
        [make_quantity(value, find_fraction(value), 0) for value in values.ravel().tolist()]
        for values in (model.means, model.covariances)
    )
    return ScalarProblem(model.priors, means, variances, *find_exact_thresholds(model.get_rule()), [])


def _reduce_linear_rule(model: Classifier) -> ScalarProblem | None:
    rule = model.get_rule()
    covariance, step = rule.scores.covariances[0], rule.scores.means[1] - rule.scores.means[0]
    w = covariance.whitener.T @ (covariance.whitener @ step)
    exact_covariance, exact_step = find_exact_covariance(covariance), None
    if exact_covariance and (first := find_vector(rule.scores.means[0])):
        second = find_vector(rule.scores.means[1])
        exact_step = second and subtract_vectors(second, first)
    exact_w: Vector | None = None
    exact_mean = None
    if exact_covariance and exact_step:
        exact_w = multiply_vector(exact_covariance.inverse, exact_step)
        exact_mean = compute_dot(exact_w, exact_step) / 2
    variances = []
    for item in model.classes.covariances:
        exact = find_exact_covariance(item)
        variance = compute_dot(exact_w, multiply_vector(exact.matrix, exact_w)) if exact and exact_w else None
        variances.append(make_quantity(float(np.square(w @ item.cholesky_factor).sum()), variance, 0))
    if not all(0 < variance.value < math.inf for variance in variances):
        return None
    values, actions = find_score_intervals(rule)
    first_index = values.count(-math.inf)
    thresholds = [make_quantity(value, find_logarithm(value)) for value in values if math.isfinite(value)]
    mean = make_quantity(float(w @ step) / 2, exact_mean, 0)
    return ScalarProblem(
        model.priors,
        [-mean, mean],
        variances,
        thresholds,
        actions[first_index : first_index + len(thresholds) + 1],
        [make_quantity(value, exact_w[index] if exact_w else None) for index, value in enumerate(w.tolist())],
    )


def has_scalar_form(model: Classifier) -> bool:
    """Test whether `model` has one feature, or two classes under a linear rule."""
    if len(model.features) == 1:
        return True
    return len(model.names) == 2 and model.spec.family.select_covariances(model.classes.covariances).is_shared


def reduce_to_scalar(model: Classifier) -> ScalarProblem | None:
    """Return the rule of `model` on one normal variable, if that reproduces its integrated error."""
    if not has_scalar_form(model):
        return None
    problem = _reduce_one_feature(model) if len(model.features) == 1 else _reduce_linear_rule(model)
    if problem is None:
        return None
    error = sum(area.value for area in problem.list_areas(build_error_costs(model)))
    return problem if math.isclose(error, model.error().value, rel_tol=1e-7, abs_tol=1e-10) else None


def format_error_expression(model: Classifier) -> str | None:
    """Return the error in the syntax of SymPy with the normal cdf `Phi`, or None without a closed form."""
    if (problem := reduce_to_scalar(model)) is None:
        return None
    terms = []
    for item in problem.list_areas(build_error_costs(model)):
        if (prior := find_fraction(item.prior)) is None:
            return None
        for sign, z in item.area.terms:
            if z.exact is None:
                return None
            terms.append(f"{sign * prior}*Phi({format_expression(z.exact)})")
        if not item.area.terms:
            terms.append(str(prior))
    return " + ".join(terms).replace("+ -", "- ") or "0"
