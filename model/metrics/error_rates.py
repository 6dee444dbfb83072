"""The error, risk and confusion matrix of a rule on the classes, by the best method that the rule allows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import EPSILON, Floats, make_read_only
from ..progress import Progress
from ..rules.decision_rule import DecisionRule
from ..stats.covariance import get_identity_covariance
from ..stats.gaussians import GaussianClasses
lazy from .quadrature import integrate_1d, integrate_2d
lazy from .sampling import sample_confusion
lazy from .two_class import integrate_two_class

type ErrorBasis = Literal["true", "model-implied"]

MAX_QUADRATURE_LOSS_CLASSES = 6
"""Under a general loss matrix the work of quadrature grows as about K³, so more classes are sampled."""


@dataclass(frozen=True, eq=False)
class ErrorRate:
    """The performance of a rule, if the classes are the truth.

    Attributes:
        value: The probability of a wrong decision. A rejection is not an error.
        uncertainty: One standard error of `value` if `is_sampled`, and otherwise a bound on its error.
        method: A description of the integration method.
        risk: The expected cost.
        risk_uncertainty: As `uncertainty`, for `risk`.
        confusion: (K, A); confusion[i][j] is the probability of action j when the truth is i.
        reject_rate: The probability of a rejection.
        is_sampled: Whether the method is a Monte Carlo method.
        is_final: False for an intermediate result of such a method.
        basis: "model-implied" if the classes were fitted to rows, so it does not estimate a new row's error.
    """

    value: float
    uncertainty: float
    method: str
    risk: float
    risk_uncertainty: float
    confusion: Floats
    reject_rate: float
    is_sampled: bool = False
    is_final: bool = True
    basis: ErrorBasis = "true"


def iterate_error_rates(
    classes: GaussianClasses, rule: DecisionRule, loss: Floats, progress: Progress
) -> Iterator[ErrorRate]:
    """Yield improving results for `rule` under the costs `loss` (K, A). An exact method yields one."""
    class_count, action_count = loss.shape
    priors, is_reject = classes.priors, np.arange(action_count) >= class_count
    tables = np.array([(1 - np.eye(*loss.shape)) * ~is_reject, loss, np.broadcast_to(is_reject, loss.shape)])

    def build_rate(confusion: Floats, uncertainties: list[float], method: str) -> ErrorRate:
        sums, magnitudes = ((item * confusion).sum(axis=2) @ priors for item in (tables, np.abs(tables)))
        value, risk, reject_rate = np.where(np.abs(sums) <= EPSILON * magnitudes, 0.0, sums).tolist()
        return ErrorRate(
            value, uncertainties[0], method, risk, uncertainties[1], make_read_only(confusion), reject_rate
        )

    if rule.scores.covariances.is_shared and 2 < class_count <= classes.feature_count:
        classes, rule = _project_onto_span_of_means(classes, rule)
    if class_count == 2:
        confusion, row_errors = integrate_two_class(classes, rule, action_count)
        is_normal = rule.scores.covariances.is_shared
        method = (
            "normal cdf of a linear score" if is_normal else "characteristic function, saddle-point contour"
        )
    elif classes.feature_count == 1:
        confusion, row_errors = integrate_1d(classes, rule, action_count)
        method = "normal cdf between the thresholds"
    elif classes.feature_count == 2 and (rule.loss is None or class_count <= MAX_QUADRATURE_LOSS_CLASSES):
        confusion, row_errors = integrate_2d(classes, rule, action_count, progress)
        method = "adaptive integration along lines"
    else:
        for projection in sample_confusion(classes, rule, tables, progress):
            method = f"quasi-Monte Carlo, {projection.point_count:,} seeded points"
            rate = build_rate(projection.confusion, projection.standard_errors, method)
            yield replace(rate, is_sampled=True, is_final=projection.is_final)
        return
    rounding = 4e-16 * (np.abs(tables) * confusion).sum(axis=2)
    yield build_rate(confusion, ((np.ptp(tables, axis=2) * row_errors + rounding) @ priors).tolist(), method)


def _project_onto_span_of_means(
    classes: GaussianClasses, rule: DecisionRule
) -> tuple[GaussianClasses, DecisionRule]:
    """Reduce the problem to the K − 1 directions on which scores with a shared covariance depend."""
    whitener, steps = rule.scores.covariances[0].whitener, rule.scores.means - rule.scores.means[0]
    directions = np.linalg.qr(whitener @ steps[1:].T)[0].T @ whitener
    covariances = rule.scores.covariances.replace_all(get_identity_covariance(len(directions)))
    scores = replace(rule.scores, means=steps @ directions.T, covariances=covariances)
    centred = replace(classes, means=classes.means - rule.scores.means[0])
    return centred.project(directions), replace(rule, scores=scores)
