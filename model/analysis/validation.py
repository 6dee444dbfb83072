"""The errors of a scene's classes on its rows: cross-validated, and on the test set."""

from collections.abc import Hashable
from dataclasses import replace

from ..arrays import Floats, Indices
from ..document.fitting import get_procedure, get_rows, has_proportional_priors, is_selection_stale
from ..document.scene import Scene
from ..errors import InputError
from ..estimation.fitting import Problem, fit_rows
from ..estimation.procedure import Procedure
from ..estimation.validation.cross_validation import (
    Validation,
    count_confusion,
    cross_validate_estimate,
    summarise_held_out,
)
from ..estimation.validation.leave_one_out import HeldOutResult
from ..estimation.validation.ten_fold import cross_validate_procedure
from ..progress import Progress, ignore_progress
from ..stats.cases import Case


def _get_problem(scene: Scene) -> Problem:
    return Problem(scene.names, scene.classifier.priors, scene.rule)


def get_validation_key(scene: Scene) -> Hashable:
    """Return everything that `cross_validate_scene` depends on."""
    return scene.rows, scene.features, scene.case, scene.fit, scene.rule, scene.typed_priors


def cross_validate_in_folds(scene: Scene, progress: Progress) -> HeldOutResult | None:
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


def cross_validate_case(
    scene: Scene, case: Case, progress: Progress = ignore_progress, *, includes_roc: bool = False
) -> Validation | None:
    """Count the errors of a new fit under `case`, with the scene's features, priors and rule.

    Returns None if the rows cannot support that case.
    """
    data, procedure = (
        get_rows(scene).get_dataset(scene.features),
        Procedure(case, scene.fit.estimator, keeps_redundant=True),
    )
    try:
        result = fit_rows(data, scene.features, procedure, _get_problem(scene))
        model = result.build_classifier()
    except InputError:
        return None
    return cross_validate_estimate(result.estimate, case, model, progress, includes_roc=includes_roc)


def cross_validate_scene(scene: Scene, progress: Progress = ignore_progress) -> Validation | None:
    """Return the errors of a scene whose classes are the fit to its rows, and None for any other scene.

    They come from leave-one-out or, if a setting was chosen from the data, from folds that each choose again.
    """
    if not scene.is_fitted or not (data := scene.data):
        return None

    def compute_validation() -> Validation | None:
        if not scene.fit.automatic:
            return cross_validate_case(scene, scene.case, progress, includes_roc=True)
        model, result = scene.classifier, cross_validate_in_folds(scene, progress)
        return summarise_held_out(data, model, count_confusion(model, data), result, is_ten_fold=True)

    return scene.cache.get_or_compute("validation", get_validation_key(scene), compute_validation)


def count_test_confusion(scene: Scene, progress: Progress = ignore_progress) -> Indices | None:
    """Return the confusion counts (K, A) of the scene's classifier on its test rows, if it has any."""
    return count_confusion(scene.classifier, scene.test_data, progress) if scene.test_data else None


def get_weighting_priors(scene: Scene, confusion: Indices) -> Floats | None:
    """Return the priors (K,) that weight the classes of the counts `confusion` (K, A), or None.

    Every row counts once if the priors are the class proportions, or if a class that has a prior has no rows.
    """
    priors = scene.classifier.priors
    is_covered = bool((confusion.sum(axis=1) > 0)[priors > 0].all())
    return priors if is_covered and not has_proportional_priors(scene) else None
