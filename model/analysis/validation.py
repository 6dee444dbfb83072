"""Scenes in which settings or features are chosen from the data, and their validation."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

from ..classifier_inputs import validate_priors
from ..data.dataset import Dataset
from ..document.edits import set_priors
from ..document.fitting import (
    build_fitted_scene,
    build_placeholder_scene,
    cross_validate_case,
    refit_classes,
    select_best_view,
)
from ..document.row_edits import get_pool, store_pool
from ..document.scene import Scene, resolve_prior_weights, validate_names
from ..document.view import View
from ..errors import InputError
from ..estimation.candidates import Candidates
from ..estimation.folds import select_columns
from ..estimation.procedure import Procedure, check_candidate_count, cross_validate_procedure, make_choice
from ..estimation.row_pool import RowPool, create_pool
from ..estimation.validation.cross_validation import Validation, count_confusion, summarise_held_out
from ..estimation.validation.leave_one_out import HeldOutResult
from ..progress import Progress, ignore_progress


def get_procedure(scene: Scene) -> Procedure:
    """Return the procedure that the scene's classes are, or would be, fitted by."""
    return Procedure(scene.case, scene.estimator, scene.automatic)


def _fit_candidates(
    scene: Scene,
    pool: RowPool,
    names: tuple[str, ...],
    logarithms: frozendict[str, str],
    procedure: Procedure,
    progress: Progress,
) -> Scene:
    """Fit the classes of `scene` to the columns of `pool`, named `names`, that `procedure` chooses."""
    check_candidate_count(len(names), procedure.is_stepwise)
    rows, priors = pool.rows, validate_priors(resolve_prior_weights(scene.classes), scene.names)
    choice = make_choice(
        pool.fit_rows, procedure, priors, scene.rule_spec.build_loss_matrix(len(priors)), progress
    )
    features = validate_names([names[index] for index in choice.columns], "feature")
    scene = replace(
        store_pool(scene, replace(pool, rows=select_columns(rows, choice.columns))),
        features=features,
        logarithms=frozendict(item for item in logarithms.items() if item[0] in features),
        case=choice.case,
        automatic=procedure.automatic,
        candidates=Candidates(names, choice.stepwise, rows.values, rows.lines, logarithms)
        if choice.stepwise
        else None,
    )
    return refit_classes(scene, choice.estimator)


def build_chosen_scene(
    data: Dataset,
    names: tuple[str, ...],
    features: tuple[str, ...],
    procedure: Procedure,
    configure: Callable[[Scene], Scene] = lambda scene: scene,
    progress: Progress = ignore_progress,
    *,
    pool: RowPool | None = None,
    logarithms: Mapping[str, str] = frozendict(),
) -> Scene:
    """Return a scene of the classes `names` fitted to `data` by `procedure`.

    `features` name the columns of `data`, and `pool` and `logarithms` are as in `Scene`. `configure` sets the
    priors, costs and rule, on which the choices depend; the priors are otherwise the class proportions.
    """
    columns = frozendict(item for item in logarithms.items() if item[0] in features)
    if not procedure.automatic:
        scene = build_fitted_scene(data, names, features, procedure.case, procedure.estimator)
        return configure(replace(scene, pool=pool, logarithms=columns))
    scene = configure(
        set_priors(build_placeholder_scene(names), (data.count_class_rows() / len(data)).tolist())
    )
    scene = _fit_candidates(scene, pool or create_pool(data), features, columns, procedure, progress)
    _ = scene.classifier  # validates the operating point
    return scene


def expand_candidates(scene: Scene) -> Dataset | None:
    """Return the rows with every column that the features were selected from, if those are still known."""
    return scene.candidates.expand_data(scene.data) if scene.candidates and scene.data else None


def _refit_from_candidates(
    scene: Scene, candidates: Candidates, data: Dataset, procedure: Procedure, progress: Progress
) -> Scene:
    """Fit `scene` by `procedure` to all of its `candidates`; `data` has those columns of the
    rows in the fit.
    """
    renamed, pool = dict(zip(sorted(candidates.result.order), scene.features)), get_pool(scene)
    names = tuple(renamed.get(index, name) for index, name in enumerate(candidates.names))
    rows = candidates.expand_data(pool.rows)
    expanded = replace(pool, rows=rows) if rows else create_pool(data)
    result = _fit_candidates(
        scene, expanded, names, candidates.logarithms | scene.logarithms, procedure, progress
    )
    if not rows and result.features != scene.features:
        raise InputError(
            "The features would change, and some held-out rows lack the other columns. Remove the test "
            "set first, or fit the table again."
        )
    return result if rows else store_pool(result, pool)


def refit_by_procedure(scene: Scene, procedure: Procedure, progress: Progress = ignore_progress) -> Scene:
    """Fit the classes to the scene's rows, and make the choices of `procedure` again.

    If that changes the features, the test points keep their values of those that remain, and the view and
    the pinned boundary are reset.
    """
    if scene.candidates and (data := expand_candidates(scene)):
        result = _refit_from_candidates(scene, scene.candidates, data, procedure, progress)
    elif procedure.automatic:
        # A selection whose other columns are gone is kept, and so is the record that it was made.
        kept = procedure.automatic & scene.automatic & {"features"}
        others = replace(procedure, automatic=procedure.automatic - kept)
        result = _fit_candidates(scene, get_pool(scene), scene.features, scene.logarithms, others, progress)
        result = replace(result, automatic=procedure.automatic)
    else:
        plain = replace(scene, case=procedure.case, automatic=frozenset(), candidates=None)
        result = refit_classes(plain, procedure.estimator)
    if result.features == scene.features:
        return result
    points = [tuple(map(dict(zip(scene.features, point)).get, result.features)) for point in scene.points]
    if any(set(point) == {None} for point in points):
        raise InputError("A test point has none of the selected features. Remove the test points first.")
    return select_best_view(replace(result, points=tuple(points), pinned=None, view=View()))


def repeat_choices(scene: Scene, progress: Progress = ignore_progress) -> Scene:
    """After a change to the rows of a fitted `scene`, make its choices from the data again, if it has any."""
    if scene.automatic and scene.fitted == "yes":
        return refit_by_procedure(scene, get_procedure(scene), progress)
    return scene


def is_selection_stale(scene: Scene) -> bool:
    """Test whether the features come from a stepwise selection that can no longer be repeated."""
    return "features" in scene.automatic and not expand_candidates(scene)


def get_validation_key(scene: Scene) -> Hashable:
    """Return everything that `cross_validate_scene` depends on."""
    priors = tuple(spec.prior for spec in scene.classes)
    return scene.data, get_procedure(scene), scene.candidates, scene.rule_spec, priors, scene.fitted


def cross_validate_choices(scene: Scene, progress: Progress) -> HeldOutResult | None:
    """Return the result for each row of `scene.data` from folds that repeat the scene's choices."""

    def compute_result() -> HeldOutResult | None:
        assert scene.data is not None
        procedure, data = get_procedure(scene), expand_candidates(scene)
        if not data:
            procedure = replace(procedure, automatic=procedure.automatic - {"features"})
        return cross_validate_procedure(data or scene.data, procedure, scene.classifier, progress)

    return scene.cache.get_or_compute("folds", get_validation_key(scene), compute_result)


def _validate_choices(scene: Scene, progress: Progress) -> Validation:
    assert scene.data is not None
    model, result = scene.classifier, cross_validate_choices(scene, progress)
    return summarise_held_out(scene.data, model, count_confusion(model, scene.data), result, is_ten_fold=True)


def cross_validate_scene(scene: Scene, progress: Progress = ignore_progress) -> Validation | None:
    """Return the errors of a scene whose classes are the fit to its rows, and None for any other scene.

    They come from leave-one-out or, if a choice was made from the data, from folds that each repeat it.
    """
    if not scene.data or scene.fitted != "yes":
        return None
    return scene.cache.get_or_compute(
        "validation",
        get_validation_key(scene),
        lambda: (
            _validate_choices(scene, progress)
            if scene.automatic
            else cross_validate_case(scene, scene.case, progress, includes_roc=True)
        ),
    )
