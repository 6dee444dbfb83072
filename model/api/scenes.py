"""Scenes from files, examples, classifiers and scikit-learn estimators."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from ..classifier import Classifier
from ..data.origin import TableSplit
from ..document import edits
from ..document.assumed_covariance import ASSUMED_COVARIANCE_NOTE, check_covariance_known
from ..document.fit import Fit, FitState
from ..document.palette import COLOURS, MARKERS
from ..document.projected_scene import has_fisher_direction
from ..document.scene import ClassSpec, Scene, set_labels, validate_names
from ..document.view import LAYERS, View
from ..errors import InputError
from ..io.overwrite import check_scene_path
from ..io.scenes import scene_file
from ..io.scenes.examples import load_scene_or_example
from ..named_inputs import order_columns
from .options import convert_matrix
lazy from .estimators import convert_estimator

type FilePath = str | os.PathLike[str]
type SceneLike = Scene | Classifier | FilePath | Any
"""The last is a fitted estimator; its type is not imported."""


def convert_path(value: object, name: str) -> Path:
    """Return the argument `name` as a path."""
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} has the type {type(value).__name__}. Give a str or a Path.")
    return Path(value)


def load_scene(source: FilePath) -> Scene:
    """Return the scene in the file `source` or, if there is no such file, the example of that name."""
    return load_scene_or_example(str(convert_path(source, "source")))


def save_scene(scene: SceneLike, path: FilePath) -> None:
    """Write `scene` to the JSON file `path`, atomically. A file that is not a scene is never replaced."""
    resolved, target = resolve_scene(scene), convert_path(path, "path")
    check_scene_path(target)
    rows = resolved.rows
    tables = [*rows.origin.paths] if rows else []
    tables += [rows.test_split.path] if rows and isinstance(rows.test_split, TableSplit) else []
    scene_file.save_scene(resolved, target, source_paths=filter(Path.exists, map(Path, tables)))


def resolve_scene(value: SceneLike) -> Scene:
    """Return `value` if it is a scene, and otherwise the result of `load_scene` or `make_scene`."""
    if isinstance(value, Scene):
        return value
    return load_scene(value) if isinstance(value, str | os.PathLike) else make_scene(value)


def _convert_names(given: Sequence[object] | None, defaults: Sequence[str], noun: str) -> tuple[str, ...]:
    names = defaults if given is None else [str(name) for name in given]
    if isinstance(given, str) or len(names) != len(defaults):
        raise InputError(f"Give a list of {len(defaults)} names, one for each {noun}.")
    return validate_names(names, noun)


def _convert_points(points: Any, features: tuple[str, ...]) -> Any:
    """Return `points` as rows. A flat list is one point or, with one feature, one point per number."""
    if isinstance(points, str):
        points = convert_matrix(points, "points", allows_missing=True)
    rows = np.asarray(order_columns(points, features), dtype=object)
    if rows.ndim > 1 or not rows.size or np.ndim(rows.flat[0]):
        return rows
    return rows.reshape(-1, 1) if len(features) == 1 else rows.reshape(1, -1)


def _build_scene(model: Classifier, names: tuple[str, ...], features: tuple[str, ...]) -> Scene:
    covariances = model.classes.covariances
    priors = model.priors.tolist() if np.ptp(model.priors) else [None] * len(names)
    means = map(tuple, model.means.tolist())
    classes = map(ClassSpec, names, means, covariances, priors, COLOURS, cycle(MARKERS), covariances.weights)
    fit = Fit(FitState.DETACHED if model.is_estimate else FitState.TYPED)
    return Scene(features, tuple(classes), covariances.simplest_case, model.spec, fit=fit)


def make_scene(
    model: Classifier | Any,
    points: Any = None,
    *,
    names: Sequence[object] | None = None,
    features: Sequence[object] | None = None,
    title: str = "",
    note: str = "",
    question: str = "",
) -> Scene:
    """Return the scene of `model`, in the simplest covariance case that its matrices satisfy.

    Args:
        model: A Classifier, a fitted GaussianBayesClassifier, or a fitted scikit-learn
            LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis or GaussianNB.
        points: The test points (n, d). None or NaN is a missing feature.
        names: Replace the K class names of `model`.
        features: Replace its d feature names.
        title: The heading of a report or a slide.
        note: The text that explains the scene.
        question: The text of its exercise.
    """
    classifier, is_complete = (model, True) if isinstance(model, Classifier) else convert_estimator(model)
    scene = _build_scene(
        classifier,
        _convert_names(names, classifier.names, "class"),
        _convert_names(features, classifier.features, "feature"),
    )
    if classifier.is_estimate:
        scene = set_labels(scene, classifier.labels.tolist())
    if points is not None:
        scene = edits.add_points(scene, _convert_points(points, scene.features))
    view = View().restrict_to_sizes(len(scene.features), len(scene.points))
    if classifier.is_estimate and len(scene.features) > 2 and has_fisher_direction(scene):
        view = replace(view, plot="projection")
    if not is_complete:
        view = replace(view, layers=frozenset(LAYERS) - {"ellipses"})
        note = f"{note}\n{ASSUMED_COVARIANCE_NOTE}".strip()
    scene = replace(scene, view=view, title=str(title), note=str(note), question=str(question))
    if np.isnan(scene.point_array).any():
        check_covariance_known(scene, "A test point with a missing feature")
    return scene
