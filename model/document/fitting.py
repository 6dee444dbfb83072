"""Fitting the classes of a scene to its rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..classifier_inputs import validate_priors
from ..data.rows import Rows
from ..errors import InputError
from ..estimation.fitting import FitResult, Problem, find_dropped_columns, fit_rows
from ..estimation.procedure import Procedure
from ..estimation.validation.feature_pairs import find_best_feature_pair
from ..progress import Progress, ignore_progress
from ..rules.spec import RuleSpec
from .edits import set_priors
from .fit import Fit, FitState
from .palette import COLOURS, MARKERS
from .projected_scene import has_fisher_direction
from .scene import ClassSpec, Scene, resolve_prior_weights, validate_names
from .view import View

type Priors = Sequence[float | None]


def get_rows(scene: Scene) -> Rows:
    """Return the rows of `scene`, or raise InputError if it has none."""
    if not scene.rows:
        raise InputError("The scene has no rows. Open a table or draw a sample first.")
    return scene.rows


def _compute_proportions(rows: Rows) -> list[float]:
    counts = np.bincount(rows.labels[rows.get_mask("fit")], minlength=rows.class_count)
    return list((counts / max(int(counts.sum()), 1)).tolist())


def set_priors_from_data(scene: Scene) -> Scene:
    """Set the priors to the class proportions of the rows in the fit."""
    return set_priors(scene, _compute_proportions(get_rows(scene)))


def has_proportional_priors(scene: Scene) -> bool:
    """Test whether the priors are the class proportions of the rows in the fit."""
    data = scene.data
    return bool(data and np.allclose(scene.classifier.priors, data.count_class_rows() / len(data), 1e-9, 0))


def get_procedure(scene: Scene) -> Procedure:
    """Return the procedure that the scene's classes are, or would be, fitted by."""
    procedure = Procedure(scene.case, scene.fit.estimator, scene.fit.automatic)
    # Redundant features can only be there because the user named them.
    return replace(
        procedure, keeps_redundant=bool(scene.data and find_dropped_columns(scene.data, procedure))
    )


def is_selection_stale(scene: Scene) -> bool:
    """Test whether the features come from a stepwise selection that can no longer be repeated."""
    is_repeatable = bool(scene.fit.stepwise and scene.rows and not scene.rows.has_gaps_in_fit)
    return "features" in scene.fit.automatic and not is_repeatable


def _fit_columns(
    rows: Rows,
    columns: tuple[str, ...],
    procedure: Procedure,
    names: tuple[str, ...],
    priors: Priors,
    rule: RuleSpec,
    progress: Progress,
) -> FitResult:
    problem = Problem(names, validate_priors(resolve_prior_weights(priors, names), names), rule)
    return fit_rows(rows.get_dataset(columns), columns, procedure, problem, progress)


def _list_estimates(result: FitResult) -> list[dict[str, Any]]:
    """Return the fields of each `ClassSpec` that `result` determines."""
    means, covariances = result.estimate.data.moments.means.tolist(), result.estimate.covariances
    return [
        {"mean": tuple(mean), "covariance": covariance, "weight": weight}
        for mean, covariance, weight in zip(means, covariances, covariances.weights)
    ]


def _record_result(rows: Rows, fit: Fit, result: FitResult) -> tuple[Rows, Fit]:
    """Return `rows` with the columns that are still needed, and `fit` with `result`."""
    stepwise = result.stepwise or fit.stepwise
    columns = [name for name in rows.columns if name not in result.dropped] if stepwise else result.features
    fills = result.estimate.data.observed_means.tolist() if rows.is_imputed else []
    if rows.flags.any() and not rows.is_imputed and np.isnan(rows.get_values(result.features)).any():
        raise InputError(
            "The features would change, and some held-out rows lack the other columns. Remove the test set "
            "first, or fit the table again."
        )
    return rows.select_columns(columns), replace(
        fit.select_columns(columns),
        state=FitState.FITTED,
        estimator=result.estimate.estimator,
        stepwise=stepwise,
        fills=frozendict(zip(result.features, fills)),
        fallback=result.fallback,
        dropped=(*fit.dropped, *result.dropped),
    )


def create_fitted_scene(
    rows: Rows,
    names: Sequence[str],
    procedure: Procedure,
    priors: Priors | None = None,
    rule: RuleSpec | None = None,
    fit: Fit | None = None,
    progress: Progress = ignore_progress,
) -> Scene:
    """Return a scene of the classes `names`, fitted to `rows` by `procedure`.

    The `priors` are the class proportions by default. `fit` says how the columns were read and encoded.
    """
    if (columns := validate_names(rows.columns, "feature")) != rows.columns:
        rows = replace(rows, columns=columns)
    names, priors, rule = (
        validate_names(names, "class"),
        priors or _compute_proportions(rows),
        rule or RuleSpec(),
    )
    result = _fit_columns(rows, columns, procedure, names, priors, rule, progress)
    classes = tuple(
        ClassSpec(name, prior=prior, colour=COLOURS[index], marker=MARKERS[index % len(MARKERS)], **estimates)
        for index, (name, prior, estimates) in enumerate(zip(names, priors, _list_estimates(result)))
    )
    rows, fit = _record_result(rows, replace(fit or Fit(), automatic=procedure.automatic), result)
    return Scene(result.features, classes, result.case, rule, rows=rows, fit=fit)


def refit_scene(
    scene: Scene,
    procedure: Procedure | None = None,
    progress: Progress = ignore_progress,
    *,
    rows: Rows | None = None,
    fit: Fit | None = None,
    keeps_settings: bool = False,
) -> Scene:
    """Fit the classes again, by `procedure` or else by the scene's own.

    If the features change, the test points keep their values of those that remain, and the view and the
    pinned boundary are reset.

    Args:
        rows: Replace the scene's rows. Priors that were the class proportions follow them.
        fit: Replaces the scene's record, when `rows` have other columns.
        keeps_settings: Whether to keep the present features and settings, rather than choose them again.
    """
    priors, procedure, fit = scene.typed_priors, procedure or get_procedure(scene), fit or scene.fit
    if rows is not None and has_proportional_priors(scene) and None not in priors:
        priors = tuple(_compute_proportions(rows))
    rows, automatic = get_rows(scene) if rows is None else rows, procedure.automatic
    is_limited = keeps_settings or bool(fit.stepwise and rows.has_gaps_in_fit)
    if keeps_settings:
        procedure = replace(procedure, automatic=frozenset(), keeps_redundant=True)
    elif "features" in fit.automatic and (is_limited or not fit.stepwise):
        # A selection whose other columns are gone is kept, and so is the record that it was made.
        procedure = replace(procedure, automatic=automatic - {"features"})
    columns = scene.features if is_limited else rows.columns
    result = _fit_columns(rows, columns, procedure, scene.names, priors, scene.rule, progress)
    stepwise = fit.stepwise if "features" in automatic and result.features == columns else ()
    rows, fit = _record_result(rows, replace(fit, automatic=automatic, stepwise=stepwise), result)
    classes = tuple(
        replace(spec, prior=prior, **estimates)
        for spec, prior, estimates in zip(scene.classes, priors, _list_estimates(result))
    )
    if result.features == scene.features:
        return replace(scene, classes=classes, case=result.case, rows=rows, fit=fit)
    points = tuple(
        tuple(map(dict(zip(scene.features, point)).get, result.features)) for point in scene.points
    )
    if any(set(point) == {None} for point in points):
        raise InputError("A test point has none of the selected features. Remove the test points first.")
    changes: dict[str, Any] = {"features": result.features, "points": points, "pinned": None, "view": View()}
    return select_best_view(replace(scene, classes=classes, case=result.case, rows=rows, fit=fit, **changes))


def needs_retuning(before: Scene, after: Scene) -> bool:
    """Test whether an edit changed the case, priors or costs under which other settings were tuned."""
    tuned = after.fit.automatic - {"features"}
    if not (after.is_fitted and tuned and tuned <= before.fit.automatic and after.rows is before.rows):
        return False
    old, new = (
        (item.case, item.typed_priors, item.rule.costs, item.rule.reject_cost) for item in (before, after)
    )
    return old != new


def select_best_view(scene: Scene) -> Scene:
    """With data of more than two features, set the regions to the marginal of the best pair.

    Two classes open on their projection.
    """
    if not scene.data or len(scene.features) < 3:
        return scene
    axes = find_best_feature_pair(scene.classifier, scene.data)
    plot = "projection" if has_fisher_direction(scene) else "regions"
    return replace(scene, view=View(projection="marginal", axes=axes, plot=plot))
