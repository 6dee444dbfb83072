"""Every change to typed classes, features and points, as a function from scene to scene."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, as_finite_array, as_nested_tuples
from ..classifier_inputs import generate_names
from ..data.rows import Rows
from ..errors import InputError
from ..estimation.estimator import estimate_classes
from ..formatting import format_count, quote_text
from ..limits import MAX_CLASSES, MAX_FEATURES, MAX_POINTS, check_limit
from ..rules.spec import RuleSpec, validate_costs
from ..stats.cases import Case, CovarianceSet, are_matrices_close, constrain_matrix, get_case
from ..stats.covariance import Covariance, get_identity_covariance, validate_covariance
from .fit import FitState
from .palette import COLOURS, MARKERS, find_unused_style
from .scene import ClassSpec, Point, Scene, TestPoint, validate_names


class CaseMismatchError(InputError):
    """A matrix lacks the structure of the scene's case. It would suit `case`."""

    def __init__(self, message: str, case: Case) -> None:
        super().__init__(message)
        self.case = case


def create_default_scene() -> Scene:
    """Return two classes of two features with identity covariances."""
    classes = (
        ClassSpec(name, mean, get_identity_covariance(2), None, colour, marker)
        for name, mean, colour, marker in zip(
            generate_names("ω", 2), [(0.0, 0.0), (3.0, 2.0)], COLOURS, MARKERS
        )
    )
    return Scene(generate_names("x", 2), tuple(classes))


def validate_point(values: ArrayLike, feature_count: int, subject: str) -> Point:
    """Convert `values` to `feature_count` finite numbers. An error message starts with `subject`."""
    point = as_finite_array(values, subject).ravel()
    if len(point) != feature_count:
        raise InputError(
            f"{subject} has {format_count(len(point), 'number')}, but the scene has "
            f"{format_count(feature_count, 'feature')}. Give one number for each."
        )
    return tuple(point.tolist())


def validate_test_point(values: Any, feature_count: int, subject: str) -> TestPoint:
    """As `validate_point`, but None or NaN is a missing feature. At least one must be present."""
    coordinates = np.asarray(values, dtype=object).ravel().tolist()
    is_missing = [value is None or value != value for value in coordinates]
    point = validate_point(
        [0 if flag else value for value, flag in zip(coordinates, is_missing)], feature_count, subject
    )
    if all(is_missing):
        raise InputError(f"{subject} has every feature missing. Give at least one number.")
    return tuple(None if flag else value for value, flag in zip(point, is_missing))


def _set_parameters(scene: Scene, classes: Iterable[ClassSpec], **changes: Any) -> Scene:
    """Replace the classes with other parameters, after which they are no longer the estimate
    from the data.
    """
    classes = tuple(classes)
    if scene.is_fitted and classes != scene.classes:
        changes.setdefault("fit", replace(scene.fit, state=FitState.MODIFIED))
    return replace(scene, classes=classes, **changes)


def _replace_class(scene: Scene, index: int, **changes: Any) -> tuple[ClassSpec, ...]:
    return (*scene.classes[:index], replace(scene.classes[index], **changes), *scene.classes[index + 1 :])


def _find_unused_name(prefix: str, used_names: Sequence[str]) -> str:
    return next(
        name for number in count(len(used_names) + 1) if (name := f"{prefix}{number}") not in used_names
    )


def set_mean(scene: Scene, index: int, mean: ArrayLike) -> Scene:
    """Set the mean of class `index` to `mean` (d,)."""
    point = validate_point(mean, len(scene.features), f"The mean of {quote_text(scene.names[index])}")
    return _set_parameters(scene, _replace_class(scene, index, mean=point))


def set_covariance(scene: Scene, index: int, matrix: ArrayLike) -> Scene:
    """Set the covariance of class `index`, or of every class in a shared case, to `matrix` (d, d)."""
    case = scene.case
    subject = (
        "The shared covariance" if case.shared else f"The covariance of {quote_text(scene.names[index])}"
    )
    covariance = validate_covariance(matrix, len(scene.features), subject)
    if not are_matrices_close(covariance.matrix, constrain_matrix(covariance.matrix, case.shape)):
        required_case = get_case(case.shared, CovarianceSet((covariance,), (1.0,)).simplest_case.shape)
        raise CaseMismatchError(
            f"This matrix does not fit {case.title}. It needs {required_case.title}.", required_case
        )
    if covariance == scene.covariances[index]:
        return scene
    if case.shared:
        return _set_parameters(scene, (replace(spec, covariance=covariance) for spec in scene.classes))
    return _set_parameters(scene, _replace_class(scene, index, covariance=covariance))


def set_tied_cells(matrix: Floats, case: Case, row: int, column: int, value: float) -> Floats:
    """Return `matrix` (d, d) with `value` in one cell, and in the cells that `case` or
    symmetry ties to it.
    """
    if case.shape == "spherical":
        return np.eye(len(matrix)) * value
    changed = matrix.copy()
    changed[row, column] = changed[column, row] = value
    return changed


def set_marginal_covariance(scene: Scene, index: int, axes: Sequence[int], block: Floats) -> Scene:
    """Give class `index` the covariance `block` on the features `axes`, by a linear map of those alone."""
    matrix, cells = scene.covariances[index].matrix, np.ix_(axes, axes)
    if scene.case.shape == "spherical":
        return set_covariance(scene, index, np.eye(len(matrix)) * block[0, 0])
    Covariance(block).check_positive_definite("The ellipse's matrix", scene.features)
    transform = np.eye(len(matrix))
    transform[cells] = np.linalg.cholesky(block) @ Covariance(matrix[cells]).whitener
    changed = transform @ matrix @ transform.T
    changed[cells] = block
    return set_covariance(scene, index, constrain_matrix(changed, scene.case.shape))


def has_overwritten_hidden_matrices(before: Scene, after: Scene) -> bool:
    """Test whether an edit replaced matrices that the case was hiding."""
    if (before.case, before.names, before.features) != (after.case, after.names, after.features):
        return False
    return not after.is_fitted and any(
        old.covariance not in (new.covariance, effective)
        for old, new, effective in zip(before.classes, after.classes, before.covariances)
    )


def set_case(scene: Scene, case: Case) -> Scene:
    """Set the covariance case. The classes' own matrices are kept."""
    if case == scene.case:
        return scene
    if scene.is_fitted and scene.data:  # the rows give the most specific error for a singular class
        estimate_classes(scene.data, scene.fit.estimator).apply_case(case, scene.names, scene.features)
    return replace(scene, case=case, fit=replace(scene.fit, automatic=scene.fit.automatic - {"case"}))


def set_priors(scene: Scene, priors: Sequence[float | None]) -> Scene:
    """Set each class's prior; None shares the remainder. Fitted classes remain the estimate."""
    return replace(
        scene, classes=tuple(replace(spec, prior=prior) for spec, prior in zip(scene.classes, priors))
    )


def share_prior_remainder(priors: Floats, previous: Floats, is_typed: Mask) -> Floats:
    """Return `priors` (K,), with those that are not `is_typed` scaled so that the typed ones hold.

    NaN is a blank prior, which stays blank. The others keep the proportions of `previous` (K,), the priors
    in effect before the edit. Typed priors that exceed 1 in total are weights, and change nothing.
    """
    is_blank = np.isnan(priors)
    is_fixed = is_typed & ~is_blank
    remainder = 1 - float(priors[is_fixed].sum())
    if is_fixed.all() or not -1e-12 < remainder <= 1 or (is_blank.any() and np.nansum(priors) < 1 - 1e-12):
        return priors
    shares = np.where(is_fixed, 0, previous if previous[~is_fixed].any() else 1)
    shares = max(remainder, 0) * shares / shares.sum()
    is_round = np.isclose(shares, shares.round(12), rtol=1e-13, atol=0)  # 0.8 leaves exactly 0.2
    return np.where(is_fixed | is_blank, priors, np.where(is_round, shares.round(12), shares))


def slide_prior(scene: Scene, index: int, prior: float) -> Scene:
    """Set one prior, and rescale the others in proportion."""
    others = np.delete(scene.classifier.priors, index)
    others = others / others.sum() if others.any() else np.full(len(others), 1 / len(others))
    return set_priors(scene, np.insert(others * (1 - prior), index, prior).tolist())


def set_costs(scene: Scene, costs: ArrayLike | None) -> Scene:
    """Set the costs (K, K). None, like 0–1 costs, is the default."""
    return set_rule(
        scene, scene.rule.with_costs(None if costs is None else validate_costs(costs, scene.names))
    )


def set_rule(scene: Scene, rule: RuleSpec | None = None, **changes: Any) -> Scene:
    """Set the whole `rule`, or make `changes` to its fields."""
    return replace(scene, rule=replace(rule or scene.rule, **changes))


def transpose_costs(scene: Scene) -> Scene:
    """Swap truth and decision in the costs."""
    return set_costs(scene, scene.rule.costs and np.transpose(scene.rule.costs))


def rename_class(scene: Scene, index: int, name: str) -> Scene:
    """Give class `index` the unique `name`."""
    name = validate_names([*scene.names[:index], name, *scene.names[index + 1 :]], "class")[index]
    return replace(scene, classes=_replace_class(scene, index, name=name))


def set_colour(scene: Scene, index: int, colour: str) -> Scene:
    """Give class `index` the hexadecimal `colour`."""
    return replace(scene, classes=_replace_class(scene, index, colour=colour))


def add_class(scene: Scene, mean: ArrayLike) -> Scene:
    """Append a class at `mean` (d,), with an equal share of the prior."""
    size, classes = len(scene.classes) + 1, scene.classifier.classes
    check_limit(size, MAX_CLASSES, "classes", "Remove one first.")
    # The pooled matrix suits the scene's units, and leaves a shared case as it was.
    covariance = Covariance(
        constrain_matrix(
            classes.covariances.pooled.matrix, scene.case.shape if scene.case.shared else "diagonal"
        )
    )
    prior, existing = None, scene.classes
    if any(spec.prior is not None for spec in existing):
        prior, existing = 1 / size, set_priors(scene, (classes.priors * (size - 1) / size).tolist()).classes
    point, style = (
        validate_point(mean, len(scene.features), "The mean"),
        find_unused_style(c.colour for c in scene.classes),
    )
    added = ClassSpec(_find_unused_name("ω", scene.names), point, covariance, prior, *style)
    costs = 1 - np.eye(size)
    costs[:-1, :-1] = scene.rule.costs or costs[:-1, :-1]
    rule = replace(scene.rule.with_costs(as_nested_tuples(costs)), positive_index=1)
    rows = scene.rows and replace(scene.rows, class_count=size)
    return _set_parameters(scene, [*existing, added], rule=rule, rows=rows)


def remove_class(scene: Scene, index: int) -> Scene:
    """Remove a class, with its rows of data."""
    if len(scene.classes) == 2:
        raise InputError("A classifier needs at least 2 classes. Add another before removing this one.")
    costs = scene.rule.costs
    rule = scene.rule.with_costs(
        costs and as_nested_tuples(np.delete(np.delete(np.array(costs), index, 0), index, 1))
    )
    rows = scene.rows and scene.rows.remove_class(index)
    if rows is not None and not rows.get_mask("fit").any():
        scene, rows = replace_rows(scene, None), None
    return _set_parameters(scene, scene.classes[:index] + scene.classes[index + 1 :], rule=rule, rows=rows)


def replace_rows(scene: Scene, rows: Rows | None) -> Scene:
    """Replace the rows with a sample or with none, and keep the classes."""
    state = FitState.DETACHED if scene.is_estimate else FitState.TYPED
    fit = replace(scene.fit.select_columns(scene.features), state=state, automatic=frozenset(), stepwise=())
    return replace(scene, rows=rows, fit=fit)


def add_points(scene: Scene, points: Sequence[Any] | Floats) -> Scene:
    """Append the test `points` (n, d), in which None or NaN is a missing feature."""
    check_limit(len(scene.points) + len(points), MAX_POINTS, "test points", "Classify a table instead.")
    feature_count = len(scene.features)
    added = (
        validate_test_point(point, feature_count, f"Point {index + 1}") for index, point in enumerate(points)
    )
    return replace(scene, points=(*scene.points, *added))


def move_point(scene: Scene, index: int, point: Sequence[float | None] | Floats) -> Scene:
    """Set test point `index` to `point` (d,)."""
    moved = validate_test_point(point, len(scene.features), "The point")
    return replace(scene, points=(*scene.points[:index], moved, *scene.points[index + 1 :]))


def remove_points(scene: Scene, indices: Iterable[int]) -> Scene:
    """Remove the test points `indices`."""
    kept = sorted(set(range(len(scene.points))) - set(indices))
    points, point_ids = (
        tuple(scene.points[index] for index in kept),
        tuple(scene.point_ids[index] for index in kept),
    )
    return replace(scene, points=points, point_ids=point_ids)


def rename_feature(scene: Scene, index: int, name: str) -> Scene:
    """Give feature `index` the unique `name`."""
    names = validate_names([*scene.features[:index], name, *scene.features[index + 1 :]], "feature")
    old_name, rows = scene.features[index], scene.rows
    if rows and names != scene.features:
        columns = [names[index] if column == old_name else column for column in rows.columns]
        rows = replace(rows, columns=validate_names(columns, "column"))
        rows = rows if old_name in scene.fit.encodings else rows.record_edit("renamed-feature")
    return replace(scene, features=names, rows=rows, fit=scene.fit.rename_column(old_name, names[index]))


def add_features(scene: Scene, added_count: int = 1) -> Scene:
    """Append `added_count` features that are 0 in every mean and point, and independent of the others."""
    size, features = len(scene.features), scene.features
    check_limit(size + added_count, MAX_FEATURES, "features")
    if scene.data:
        raise InputError(
            "The data have no values for a new feature. Remove the data first, or import them anew."
        )
    for _ in range(added_count):
        features = (*features, _find_unused_name("x", features))

    def extend_class(spec: ClassSpec) -> ClassSpec:
        spherical = scene.case.shape == "spherical"
        matrix = np.eye(size + added_count) * (
            constrain_matrix(spec.covariance.matrix, "spherical")[0, 0] if spherical else 1
        )
        matrix[:size, :size] = spec.covariance.matrix
        return replace(spec, mean=spec.mean + (0.0,) * added_count, covariance=Covariance(matrix))

    points = tuple(point + (0.0,) * added_count for point in scene.points)
    return _set_parameters(
        scene, map(extend_class, scene.classes), features=features, points=points, pinned=None
    )


def remove_feature(scene: Scene, index: int) -> Scene:
    """Remove feature `index` from the classes, the points and the data."""
    scene = remove_points(
        scene, (j for j, point in enumerate(scene.points) if {*point[:index], *point[index + 1 :]} == {None})
    )
    if len(scene.features) == 1:
        raise InputError("A scene needs at least 1 feature. Add another before removing this one.")

    features = scene.features[:index] + scene.features[index + 1 :]
    rows = scene.rows and scene.rows.select_columns(features)
    if rows and rows.origin.skipped_count:  # without the feature, the file could give more rows
        rows = rows.record_edit("removed-feature")

    def reduce_class(spec: ClassSpec) -> ClassSpec:
        matrix = np.delete(np.delete(spec.covariance.matrix, index, 0), index, 1)
        return replace(spec, mean=spec.mean[:index] + spec.mean[index + 1 :], covariance=Covariance(matrix))

    return replace(
        scene,
        features=features,
        classes=tuple(map(reduce_class, scene.classes)),
        points=tuple(point[:index] + point[index + 1 :] for point in scene.points),
        rows=rows,
        fit=replace(scene.fit.select_columns(features), stepwise=()),
        pinned=None,
    )


def pin_boundary(scene: Scene) -> Scene:
    """Keep the current classes, rule and test points as `pinned`."""
    pinned = Scene(
        scene.features, scene.classes, scene.case, scene.rule, scene.points, point_ids=scene.point_ids
    )
    return replace(scene, pinned=pinned)
