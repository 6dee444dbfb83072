"""Scenes whose classes come from data: building, refitting and validating them."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Indices
from ..cache import Cache
from ..classifier_inputs import validate_priors
from ..data.dataset import Dataset
from ..errors import InputError
from ..estimation.estimator import Estimate, Estimator, estimate_classes
from ..estimation.validation.cross_validation import (
    Validation,
    cross_validate_estimate,
    find_best_feature_pair,
)
from ..progress import Progress, ignore_progress
from ..stats.cases import Case
from ..stats.covariance import get_identity_covariance
from .edits import set_priors
from .palette import COLOURS, MARKERS
from .scene import ClassSpec, Scene, resolve_prior_weights, validate_names
from .view import View


def build_placeholder_scene(names: tuple[str, ...]) -> Scene:
    """Return a valid scene of the classes `names` on one feature, to be given data and fitted."""
    classes = tuple(
        ClassSpec(
            name, (index,), get_identity_covariance(1), None, COLOURS[index], MARKERS[index % len(MARKERS)]
        )
        for index, name in enumerate(validate_names(names, "class"))
    )
    return Scene(("x1",), classes)


def build_fitted_scene(
    data: Dataset, names: tuple[str, ...], features: tuple[str, ...], case: Case, estimator: Estimator
) -> Scene:
    """Return a scene of the classes `names` fitted to `data`, with the class proportions as priors."""
    scene = replace(
        build_placeholder_scene(names), features=validate_names(features, "feature"), case=case, data=data
    )
    return set_priors_from_data(refit_classes(scene, estimator))


def _get_data(scene: Scene) -> Dataset:
    if not scene.data:
        raise InputError("There are no data to fit. Open a table or draw a sample first.")
    return scene.data


def set_priors_from_data(scene: Scene) -> Scene:
    """Set the priors to the class proportions of the scene's data."""
    data = _get_data(scene)
    return set_priors(scene, (data.moments.counts / len(data)).tolist())


def has_proportional_priors(scene: Scene) -> bool:
    """Test whether the priors are the class proportions of the scene's rows."""
    if not (data := scene.data):
        return False
    priors = validate_priors(resolve_prior_weights(scene.classes), scene.names)
    return np.allclose(priors, data.count_class_rows() / len(data), rtol=1e-9, atol=0)


def get_weighting_priors(scene: Scene, confusion: Indices) -> Floats | None:
    """Return the priors (K,) that weight the classes of the counts `confusion` (K, A), or None.

    Every row counts once if the priors are the class proportions, or if a class that has a prior has no rows.
    """
    priors = scene.classifier.priors
    is_covered = bool((confusion.sum(axis=1) > 0)[priors > 0].all())
    return priors if is_covered and not has_proportional_priors(scene) else None


def select_best_view(scene: Scene) -> Scene:
    """With data of more than two features, set the view to the marginal of the best pair."""
    if not scene.data or len(scene.features) < 3:
        return scene
    axes = find_best_feature_pair(scene.classifier, scene.data)
    return replace(scene, view=View(projection="marginal", axes=axes))


def _apply_estimate(scene: Scene, estimate: Estimate, case: Case) -> Scene:
    estimate.apply_case(case, scene.names, scene.features)
    means, covariances = estimate.data.moments.means.tolist(), estimate.covariances
    classes = tuple(
        replace(spec, mean=tuple(mean), covariance=covariance, weight=weight)
        for spec, mean, covariance, weight in zip(scene.classes, means, covariances, covariances.weights)
    )
    return replace(scene, classes=classes, case=case, estimator=estimate.estimator, fitted="yes")


def refit_classes(scene: Scene, estimator: Estimator) -> Scene:
    """Replace the means and covariances with their estimates from the scene's data. The priors are kept."""
    return _apply_estimate(scene, estimate_classes(_get_data(scene), estimator), scene.case)


def replace_data(scene: Scene, data: Dataset | None) -> Scene:
    """Replace or remove the rows, and keep the classes."""
    return replace(
        scene,
        data=data,
        fitted="detached" if scene.is_estimate else "no",
        pool=None,
        source=None,
        automatic=frozenset(),
        candidates=None,
    )


def cross_validate_case(
    scene: Scene, case: Case, progress: Progress = ignore_progress, *, includes_roc: bool = False
) -> Validation | None:
    """Count the errors of a new fit under `case`, with the scene's priors, rule and costs.

    Returns None if the rows cannot support that case.
    """
    estimate = estimate_classes(_get_data(scene), scene.estimator)
    try:  # a separate cache keeps the scene's own classifier from being evicted
        model = _apply_estimate(replace(scene, cache=Cache()), estimate, case).classifier
    except InputError:
        return None
    return cross_validate_estimate(estimate, case, model, progress, includes_roc=includes_roc)
