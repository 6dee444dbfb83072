"""The JSON output of `quadrica report`. docs/command-line.md describes the keys."""

from typing import Literal

import numpy as np
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from ..analysis.validation import cross_validate_scene
from ..arrays import Floats, Indices
from ..classifier import Classifier
from ..document.sampling import estimate_from_sample
from ..document.scene import Scene, TestPoint
from ..errors import InputError
from ..estimation.validation.cross_validation import Validation, count_confusion
from ..estimation.validation.rates import count_errors
from ..geometry.conics import compute_boundary, expand_score
from ..geometry.thresholds import find_thresholds
from ..metrics.bounds import ErrorBounds
from ..metrics.separation import compute_separation
from ..reports.performance import iterate_performance
from ..reports.study.held_out import count_test_confusion
from ..reports.working.equations import list_pairs
from ..reports.working.solution import PointResult, classify_points
from ..rules.families import RULE_TITLES
from .validation_output import build_validation_keys


class ErrorOutput(Struct):
    value: float
    uncertainty: float
    method: str
    basis: Literal["true", "model-implied"]


class DiscriminantOutput(Struct):
    W: Floats
    w: Floats
    w0: float


class BoundaryOutput(Struct, kw_only=True):
    classes: list[str]
    kind: str = "curve"
    A: Floats | None = None
    b: Floats | None = None
    c: float | None = None
    centre: Floats | UnsetType = UNSET
    radius: float | UnsetType = UNSET
    bhattacharyya_bound: float
    chernoff_bound: float
    bhattacharyya_distance: float
    chernoff_s: float
    auc: float
    d_prime: float | None
    fisher_direction: Floats
    fisher_criterion: float


class EigensystemOutput(Struct):
    eigenvalues: Floats
    eigenvectors: Floats


class EstimateOutput(Struct):
    error: float
    risk: float
    means: Floats
    covariances: Floats


class PointOutput(Struct):
    x: TestPoint
    decision: str | None
    tie: bool
    rejected: bool
    posteriors: Floats
    g: Floats
    mahalanobis_squared: Floats
    typicality: float


class OperatingPointOutput(Struct):
    criterion: str
    log_likelihood_ratio: float | None
    false_positive_rate: float
    true_positive_rate: float


class RocOutput(Struct):
    auc: float
    false_positive_rates: Floats
    true_positive_rates: Floats


class ReportOutput(Struct, kw_only=True):
    classes: tuple[str, ...]
    features: tuple[str, ...]
    case: str
    rule: str
    simplest_case: str
    loo_errors: int | UnsetType | None = UNSET
    loo_confusion: Indices | UnsetType | None = UNSET
    loo_auc: float | UnsetType | None = UNSET
    cv_errors: int | UnsetType | None = UNSET
    cv_confusion: Indices | UnsetType | None = UNSET
    cv_auc: float | UnsetType | None = UNSET
    training_errors: int | UnsetType = UNSET
    test_errors: int | UnsetType = UNSET
    test_confusion: Indices | UnsetType = UNSET
    error: ErrorOutput
    risk: float
    risk_uncertainty: float
    reject_rate: float
    confusion: Floats
    rule_errors: dict[str, float]
    rule_risks: dict[str, float]
    discriminants: list[DiscriminantOutput]
    eigensystems: list[EigensystemOutput]
    boundaries: list[BoundaryOutput]
    points: list[PointOutput]
    thresholds: list[float] | UnsetType = UNSET
    operating_point: OperatingPointOutput | UnsetType = UNSET
    roc: RocOutput | UnsetType = UNSET
    estimate: EstimateOutput | UnsetType | None = UNSET


def _build_boundary_output(model: Classifier, pair: tuple[int, int], bounds: ErrorBounds) -> BoundaryOutput:
    separation = compute_separation(model.classes, *pair, bounds)
    output = BoundaryOutput(
        d_prime=separation.d_prime,
        fisher_direction=separation.fisher_direction,
        fisher_criterion=separation.fisher_criterion,
        classes=[model.names[index] for index in pair],
        bhattacharyya_bound=bounds.bhattacharyya_bound,
        chernoff_bound=bounds.chernoff_bound,
        bhattacharyya_distance=bounds.bhattacharyya_distance,
        chernoff_s=bounds.chernoff_s,
        auc=model.roc(pair=pair).auc,
    )
    if (rule := model.get_pair_rule()).has_quadric_boundaries:
        boundary = compute_boundary(rule.scores, *pair)
        output.kind, output.A, output.b, output.c = boundary.kind, boundary.A, boundary.b, boundary.c
        if boundary.is_round:
            output.centre, output.radius = boundary.form.origin, boundary.radius
    return output


def _build_point_output(point: TestPoint, result: PointResult) -> PointOutput:
    classes, x = result.model.classes, result.x[np.newaxis]
    return PointOutput(
        x=point,
        decision=None if result.is_rejected else result.action_name,
        tie=len(result.actions) > 1,
        rejected=result.is_rejected,
        posteriors=result.posteriors,
        g=classes.compute_discriminants(x)[0],
        mahalanobis_squared=classes.compute_squared_distances(x)[0],
        typicality=classes.compute_typicality(x)[0],
    )


def _build_estimate_output(scene: Scene) -> EstimateOutput | None:
    try:
        estimate = estimate_from_sample(scene)
    except InputError:
        return None
    rate = scene.classifier.error_of(estimate)
    return EstimateOutput(rate.value, rate.risk, estimate.means, estimate.covariances)


def build_report_output(scene: Scene) -> ReportOutput:
    """Compute every key for `scene`."""
    model, names = scene.classifier, scene.names
    *_, performance = iterate_performance(model)
    rate = performance.rates[model.rule]
    output = ReportOutput(
        classes=names,
        features=scene.features,
        case=scene.case.name,
        rule=model.rule,
        simplest_case=model.classes.covariances.simplest_case.name,
        error=ErrorOutput(rate.value, rate.uncertainty, rate.method, rate.basis),
        risk=rate.risk,
        risk_uncertainty=rate.risk_uncertainty,
        reject_rate=rate.reject_rate,
        confusion=rate.confusion,
        rule_errors={name: performance.rates[name].value for name in RULE_TITLES},
        rule_risks={name: performance.rates[name].risk for name in RULE_TITLES},
        discriminants=[
            DiscriminantOutput(*expand_score(model.classes.scores, index)) for index in range(len(names))
        ],
        eigensystems=[EigensystemOutput(*item.compute_eigensystem()) for item in model.classes.covariances],
        boundaries=[
            _build_boundary_output(model, *item) for item in zip(list_pairs(len(names)), performance.bounds)
        ],
        points=list(map(_build_point_output, scene.points, classify_points(model, scene.point_array))),
    )
    if (test_confusion := count_test_confusion(scene)) is not None:
        output.test_errors, output.test_confusion = count_errors(test_confusion), test_confusion
    if scene.is_estimate and scene.data:
        validation = cross_validate_scene(scene) or Validation(count_confusion(model, scene.data), None)
        output = replace(output, **build_validation_keys(scene, validation))
    if scene.has_sample:
        output.estimate = _build_estimate_output(scene)
    if len(scene.features) == 1:
        output.thresholds = find_thresholds(model.get_rule())[0]
    if len(names) == 2:
        curve, positive, policy = model.roc(), scene.positive_index, model.get_policy()
        output.roc = RocOutput(curve.auc, curve.false_positive_rates, curve.true_positive_rates)
        output.operating_point = OperatingPointOutput(
            criterion=scene.operating_point.criterion if scene.operating_point else "bayes",
            log_likelihood_ratio=policy.get_threshold(positive) if policy.loss is None else None,
            false_positive_rate=rate.confusion[1 - positive, positive],
            true_positive_rate=rate.confusion[positive, positive],
        )
    return output
