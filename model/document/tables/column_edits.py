"""Changing the label, the features and the logarithms of a scene without importing its table again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...analysis.validation import get_procedure, refit_by_procedure
from ...arrays import Floats, Indices
from ...errors import InputError
from ...estimation.row_pool import EXCLUDED, EXTERNAL, RowPool
from ...formatting import format_count
from ...io.tables.inference.selection import SelectionOptions, select_rows
from ...limits import MAX_CLASSES, MAX_FEATURES, check_limit
from ...progress import Progress, ignore_progress
from .. import edits
from ..fitting import build_fitted_scene
from ..row_edits import (
    apply_pool,
    compute_logarithm,
    find_split_settings,
    format_logarithm_name,
    get_pool,
    split_rows,
    store_pool,
)
from ..scene import Scene, validate_names
from .held_out import SourceTable, attach_test_table, get_source


@dataclass(frozen=True)
class ColumnChoice:
    """The names of the `label` column, of the feature `columns`, and of those taken as `logarithms`."""

    label: str
    columns: tuple[str, ...]
    logarithms: frozenset[str] = frozenset()

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(
            format_logarithm_name(name) if name in self.logarithms else name for name in self.columns
        )


def get_column_choice(scene: Scene) -> ColumnChoice:
    """Return the columns that `scene` uses."""
    columns = tuple(scene.logarithms.get(name, name) for name in scene.features)
    return ColumnChoice(get_pool(scene).rows.label_name, columns, frozenset(scene.logarithms.values()))


def list_feature_columns(scene: Scene) -> list[str]:
    """Return the numeric columns of the source table, and then the scene's columns that it lacks."""
    source = get_source(scene)
    names = [column.name for column in source.table.columns if column.is_numeric] if source else []
    return list(dict.fromkeys([*names, *get_column_choice(scene).columns]))


def list_label_columns(scene: Scene) -> list[str]:
    """Return the columns that have few enough values to be the label."""
    source = get_source(scene)
    columns = source.table.columns if source else ()
    names = [column.name for column in columns if 2 <= column.level_count <= MAX_CLASSES]
    return list(dict.fromkeys([*names, get_pool(scene).rows.label_name]))


def _get_column_values(scene: Scene, values: Floats, columns: Sequence[str]) -> Floats:
    """Return the `columns` (n, m) of `values` (n, d), without logarithms; NaN for one that the
    scene lacks.
    """
    current, result = get_column_choice(scene), np.full((len(values), len(columns)), np.nan, order="F")
    for index, name in enumerate(columns):
        if name in current.columns:
            column = values[:, current.columns.index(name)]
            result[:, index] = np.exp(np.minimum(column, 200)) if name in current.logarithms else column
    return result


def _match_classes(
    scene: Scene, source: SourceTable, classes: Sequence[str], labels: Indices, scene_labels: Indices
) -> tuple[tuple[str, ...], Indices]:
    """Return the scene's class names followed by any new ones, and the index among them of each of `classes`.

    The rows with the `labels` (n,) in the table have `scene_labels` (n,). A removed class gets −1.
    """
    names, indices = list(scene.names), np.full(len(classes), -1)
    indices[labels] = scene_labels
    for index, name in enumerate(classes):
        if indices[index] < 0 and (name in names or name not in source.classes):
            names += [name] * (name not in names)
            indices[index] = names.index(name)
    return tuple(names), indices


def _reread_rows(
    scene: Scene, source: SourceTable, choice: ColumnChoice
) -> tuple[RowPool, tuple[str, ...], SourceTable]:
    """Return the rows for `choice` before logarithms, their class names, and the updated source."""
    table, pool = source.table, get_pool(scene)
    old, is_same_label = pool.rows, choice.label == pool.rows.label_name
    assert old.table_rows is not None
    positions = [index for index, name in enumerate(choice.columns) if name in table.names]
    features = [table.names.index(choice.columns[index]) for index in positions]
    label = table.names.index(choice.label)
    label_case = (
        "keep" if len({name.casefold() for name in source.classes}) < len(source.classes) else "merge"
    )
    selection = select_rows(table, SelectionOptions(label, features, label_case=label_case))
    table_rows, is_linked = np.flatnonzero(selection.is_used), old.table_rows >= 0
    flags, old_indices = source.flags.copy(), np.full(len(table.lines), -1)
    flags[old.table_rows[is_linked]] = pool.flags[is_linked]
    old_indices[old.table_rows[is_linked]] = np.flatnonzero(is_linked)
    old_indices = old_indices[table_rows]
    is_old, old_values = old_indices >= 0, _get_column_values(scene, old.values, choice.columns)
    values = np.full((len(table_rows), len(choice.columns)), np.nan, order="F")
    values[:, positions] = selection.data.values
    for column, old_column in zip(values.T, old_values.T):  # a row that was dragged keeps its position
        previous = old_column[old_indices]
        is_edited = is_old & ~np.isnan(previous) & ~np.isclose(previous, column, rtol=1e-12, atol=0)
        column[is_edited] = previous[is_edited]
    names, labels = selection.classes, selection.data.labels.astype(np.intp)
    if is_same_label:
        names, indices = _match_classes(scene, source, names, labels[is_old], old.labels[old_indices[is_old]])
        labels = indices[labels]
    rows = replace(
        selection.data,
        values=values,
        labels=labels.astype(np.uint8),
        class_count=len(names),
        manual_edits=old.manual_edits
        - {"removed-feature"}
        - ({"removed-class"} if not is_same_label else set()),
        table_rows=table_rows,
    )
    is_usable = (labels >= 0) & ~np.isnan(values).any(axis=1)
    is_painted = ~is_linked & ~pool.has_flag(EXTERNAL) & ~np.isnan(old_values).any(axis=1) & is_same_label
    rows = rows.select_rows(is_usable).append_rows(
        old_values[is_painted], old.labels[is_painted], old.lines[is_painted]
    )
    row_flags = np.concatenate([flags[table_rows[is_usable]], pool.flags[is_painted]])
    classes = frozenset(selection.classes) | (source.classes if is_same_label else frozenset())
    return RowPool(rows, row_flags, pool.test_origin), names, replace(source, classes=classes, flags=flags)


def _convert_points(scene: Scene, choice: ColumnChoice) -> Floats:
    """Return the test points (m, d) in the features of `choice`; NaN is a missing feature."""
    points = _get_column_values(scene, scene.point_array, choice.columns)
    for column, name in zip(points.T, choice.columns):
        if name in choice.logarithms:
            column[:] = np.log(np.where(column > 0, column, np.nan))
    return np.asarray(points[~np.isnan(points).all(axis=1)])


def change_columns(
    scene: Scene, choice: ColumnChoice, progress: Progress = ignore_progress
) -> tuple[Scene, list[str]]:
    """Fit `scene` again with the columns `choice`. Return the new scene, and notes on the rows.

    Exclusions and the test set are kept. So are the priors, costs and colours, unless the classes change.
    """
    if not choice.columns:
        raise InputError("No feature is chosen. Choose at least one.")
    check_limit(len(choice.columns), MAX_FEATURES, "features")
    old, source, names = get_pool(scene), get_source(scene), scene.names
    if source and (choice.label != old.rows.label_name or set(choice.columns) & set(source.table.names)):
        pool, names, source = _reread_rows(scene, source, choice)
        if choice.label != old.rows.label_name and (settings := find_split_settings(old)):
            pool = split_rows(pool, *settings)  # a split is stratified by the label
            source = replace(source, flags=source.flags & EXCLUDED)
    else:
        pool = old.replace_rows(values=_get_column_values(scene, old.rows.values, choice.columns))
    values, logarithms = pool.rows.values.copy(order="F"), {}
    for column, name, feature in zip(values.T, choice.columns, choice.features):
        if name in choice.logarithms:
            column[:], logarithms[feature] = compute_logarithm(column, pool.rows.lines, name), name
    pool, features = pool.replace_rows(values=values), validate_names(choice.features, "feature")
    if names == scene.names and choice.label == old.rows.label_name:
        # The record of a stepwise selection stays for as long as the features can reflect its result.
        uses_all = scene.candidates is not None and set(scene.candidates.names) <= set(features)
        automatic = scene.automatic - {"features"} if uses_all else scene.automatic
        changed = replace(
            scene,
            features=features,
            points=(),
            pinned=None,
            fitted="yes",
            automatic=automatic,
            candidates=None,
        )
        changed = apply_pool(changed, pool)
        if automatic - {"features"}:
            changed = refit_by_procedure(changed, get_procedure(changed), progress)
    else:
        changed = build_fitted_scene(pool.fit_rows, names, features, scene.case, scene.estimator)
        changed = replace(store_pool(changed, pool), rule=scene.rule, title=scene.title, note=scene.note)
    changed = replace(changed, logarithms=frozendict(logarithms), source=source)
    changed, notes = edits.add_points(changed, _convert_points(scene, choice)), []
    if source and source.test_table:
        try:
            changed = attach_test_table(changed, source.test_table, progress)[0]
        except InputError as error:
            notes.append(f"The test set was removed. {error.cause}")
    if difference := len(pool.fit_rows) - len(old.fit_rows):
        change = "came back" if difference > 0 else "left the fit for lack of a value"
        notes.append(f"{format_count(abs(difference), 'row')} {change}.")
    return changed, [f"Fitted to {format_count(len(pool.fit_rows), 'row')}.", *notes]
