"""The cross-validation of a scene's classes on its rows."""

from collections.abc import Hashable
from dataclasses import replace

from ..arrays import Indices
from ..data.dataset import Dataset
from ..document.fitting import get_procedure, get_rows, has_proportional_priors, is_selection_stale
from ..document.scene import Scene
from ..errors import InputError
from ..estimation.estimator import Estimate, estimate_classes
from ..estimation.fitting import Problem, fit_rows
from ..estimation.procedure import Procedure
from ..estimation.validation.cross_validation import (
    Validation,
    can_leave_each_out,
    evaluate_held_out,
    summarise_held_out,
)
from ..estimation.validation.empirical_roc import EmpiricalRoc
from ..estimation.validation.held_out import HeldOutResult
from ..estimation.validation.rates import Counts
from ..estimation.validation.ten_fold import cross_validate_procedure, cross_validate_rocs
from ..progress import Progress, ignore_progress, scale_progress
from ..rules.spec import RuleSpec
from ..stats.cases import Case


def _get_problem(scene: Scene) -> Problem:
    return Problem(scene.names, scene.classifier.priors, scene.rule)


def _get_estimate(scene: Scene) -> Estimate:
    return estimate_classes(get_rows(scene).get_dataset(scene.features), scene.fit.estimator)


def get_validation_key(scene: Scene) -> Hashable:
    """Return everything that `cross_validate_scene` depends on."""
    return scene.rows, scene.features, scene.case, scene.fit, scene.rule, scene.typed_priors


def has_groups(scene: Scene) -> bool:
    """Test whether the rows of `scene` are held out in groups."""
    return scene.rows is not None and scene.rows.groups is not None


def uses_folds(scene: Scene) -> bool:
    """Test whether `scene` is validated by ten folds, rather than by leaving out each row or group."""
    return bool(scene.fit.automatic or (scene.data and not can_leave_each_out(scene.data, scene.rule)))


def _cross_validate_procedure(scene: Scene, progress: Progress) -> HeldOutResult | None:
    """Return the result for each row in the fit, from folds that each repeat the scene's procedure."""

    def compute_result() -> HeldOutResult | None:
        procedure, rows = get_procedure(scene), get_rows(scene)
        columns = scene.features if is_selection_stale(scene) else rows.columns
        if is_selection_stale(scene):
            procedure = replace(procedure, automatic=procedure.tuned_settings)
        return cross_validate_procedure(
            rows.get_dataset(columns), columns, procedure, _get_problem(scene), progress
        )

    return scene.cache.get_or_compute("folds", get_validation_key(scene), compute_result)


def cross_validate_case(scene: Scene, case: Case, progress: Progress = ignore_progress) -> Validation | None:
    """Count the errors of a new fit under `case`, with the scene's features, priors and rule.

    Returns None if the rows cannot support that case.
    """
    data, procedure = (
        get_rows(scene).get_dataset(scene.features),
        Procedure(case, scene.fit.estimator, keeps_redundant=True),
    )
    try:
        fitted = fit_rows(data, scene.features, procedure, _get_problem(scene))
        model = fitted.build_classifier()
    except InputError:
        return None
    result = evaluate_held_out(fitted.estimate, case, model, scale_progress(progress, 0, 0.7))
    return summarise_held_out(data, model, result, scale_progress(progress, 0.7, 1))


def cross_validate_scene(scene: Scene, progress: Progress = ignore_progress) -> Validation | None:
    """Return the errors of a scene whose classes are the fit to its rows, and None for any other scene.

    If a setting was chosen from the data, they come from folds that each choose again.
    """
    if not scene.is_fitted or not (data := scene.data):
        return None

    def compute_validation() -> Validation | None:
        if not scene.fit.automatic:
            return cross_validate_case(scene, scene.case, progress)
        return summarise_held_out(
            data, scene.classifier, _cross_validate_procedure(scene, progress), progress
        )

    return scene.cache.get_or_compute("validation", get_validation_key(scene), compute_validation)


def cross_validate_rows(scene: Scene, progress: Progress) -> HeldOutResult | None:
    """Return the action and the log densities of each row of a fitted `scene`, as in its validation."""
    model, estimate = scene.classifier, _get_estimate(scene)
    if scene.fit.automatic:
        result = _cross_validate_procedure(scene, progress)
    else:
        result = evaluate_held_out(
            estimate, scene.case, model, scale_progress(progress, 0, 0.5), keeps_scores=True
        )
        if result and model.rule != "bayes" and not uses_folds(scene):  # its scores are not the classes'
            densities = evaluate_held_out(
                estimate,
                scene.case,
                model.replace(rule=RuleSpec()),
                scale_progress(progress, 0.5, 1),
                keeps_scores=True,
            )
            result = densities and replace(result, scores=densities.scores, is_singular=result.is_singular)
    return (
        None
        if not result or result.is_singular.all()
        else result.count_singular_as_errors(model, estimate.data)
    )


def cross_validate_scene_rocs(scene: Scene, progress: Progress) -> dict[int, EmpiricalRoc]:
    """Return the held-out ROC of the positive one of two fitted classes, or else of each against the rest."""
    if not scene.is_fitted:
        return {}
    if scene.fit.automatic:
        result = _cross_validate_procedure(scene, progress)
        return (result and result.rocs) or {}
    return scene.cache.get_or_compute(
        "rocs",
        get_validation_key(scene),
        lambda: cross_validate_rocs(_get_estimate(scene), scene.case, scene.classifier, progress),
    )


def compute_confusion_risk(scene: Scene, confusion: Indices) -> float:
    """Return the risk of the `confusion` (K, A) of the rows in the fit, under the priors of `scene`."""
    counts = weight_confusion(scene, get_rows(scene).get_dataset(scene.features), confusion)
    return counts.compute_risk(scene.rule.build_loss_matrix(len(confusion)), scene.classifier.priors)[0]


def weight_confusion(scene: Scene, data: Dataset, confusion: Indices) -> Counts:
    """Return the `confusion` (K, A) of the rows `data`, under the priors of `scene`.

    Every row counts once if the priors are the class proportions, or if a class that has a prior has no rows.
    """
    priors = scene.classifier.priors
    is_weighted = (confusion.sum(axis=1) > 0)[priors > 0].all() and not has_proportional_priors(scene)
    return Counts(confusion, priors if is_weighted else None, data.class_unit_counts, data.unit_count)
