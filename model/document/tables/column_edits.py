"""Changing the label, the features and the logarithms of a scene without importing its table again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Indices
from ...data.origin import TableSplit
from ...data.rows import EXCLUDED, EXTERNAL, Rows
from ...errors import InputError
from ...formatting import format_count
from ...io.tables.inference.selection import ColumnOptions, select_rows
from ...limits import MAX_CLASSES, MAX_FEATURES, check_limit
from ...progress import Progress, ignore_progress
from ...rules.spec import RuleSpec
from .. import edits
from ..fitting import create_fitted_scene, get_procedure, get_rows, refit_scene
from ..scene import Scene
from .encodings import take_logarithms
from .held_out import attach_test_table, split_rows
from .link import TableLink, get_link


@dataclass(frozen=True)
class ColumnSelection:
    """The names of the `label` column, of the feature `columns`, and of those taken as `logarithms`."""

    label: str
    columns: tuple[str, ...]
    logarithms: frozenset[str] = frozenset()


def get_column_selection(scene: Scene) -> ColumnSelection:
    """Return the columns that `scene` uses."""
    encodings = list(map(scene.fit.get_encoding, scene.features))
    logarithms = frozenset(encoding.column for encoding in encodings if encoding.is_logarithm)
    return ColumnSelection(get_rows(scene).origin.label, tuple(item.column for item in encodings), logarithms)


def list_feature_columns(scene: Scene) -> list[str]:
    """Return the numeric columns of the source table, and then the scene's columns that it lacks."""
    link = get_link(scene.rows)
    names = [column.name for column in link.table.columns if column.is_numeric] if link else []
    return list(dict.fromkeys([*names, *get_column_selection(scene).columns]))


def list_label_columns(scene: Scene) -> list[str]:
    """Return the columns that have few enough values to be the label."""
    link = get_link(scene.rows)
    names = [item.name for item in link.table.columns if 2 <= item.level_count <= MAX_CLASSES] if link else []
    return list(dict.fromkeys([*names, get_rows(scene).origin.label]))


def _get_column_values(scene: Scene, values: Floats, columns: Sequence[str]) -> Floats:
    """Return the `columns` (n, m) of the features `values` (n, d), without logarithms; NaN if absent."""
    current, result = get_column_selection(scene), np.full((len(values), len(columns)), np.nan, order="F")
    for index, name in enumerate(columns):
        if name in current.columns:
            column = values[:, current.columns.index(name)]
            result[:, index] = np.exp(np.minimum(column, 200)) if name in current.logarithms else column
    return result


def _match_classes(
    scene: Scene, link: TableLink, classes: Sequence[str], labels: Indices, scene_labels: Indices
) -> tuple[tuple[str, ...], Indices]:
    """Return the scene's class names followed by any new ones, and the index among them of each of `classes`.

    The rows with the `labels` (n,) in the table have `scene_labels` (n,). A removed class gets −1.
    """
    names, indices = list(scene.names), np.full(len(classes), -1)
    indices[labels] = scene_labels
    for index, name in enumerate(classes):
        if indices[index] < 0 and name not in names and name not in link.classes:
            names.append(name)
        if indices[index] < 0 and name in names:
            indices[index] = names.index(name)
    return tuple(names), indices


def _reread_rows(scene: Scene, link: TableLink, selection: ColumnSelection) -> tuple[Rows, tuple[str, ...]]:
    """Return the rows for `selection`, without logarithms or a test set, and their class names."""
    table, old, columns = link.table, get_rows(scene), selection.columns
    assert old.table_indices is not None
    is_same_label, is_linked = selection.label == old.origin.label, old.table_indices >= 0
    positions = [index for index, name in enumerate(columns) if name in table.names]
    features = [table.names.index(columns[index]) for index in positions]
    label_case = "keep" if len({name.casefold() for name in link.classes}) < len(link.classes) else "merge"
    selected = select_rows(
        table, ColumnOptions(table.names.index(selection.label), features, label_case=label_case)
    )
    rows, names = selected.rows, selected.classes
    is_excluded, old_indices = link.is_excluded.copy(), np.full(len(table.lines), -1)
    is_excluded[old.table_indices[is_linked]] = old.has_flag(EXCLUDED)[is_linked]
    old_indices[old.table_indices[is_linked]] = np.flatnonzero(is_linked)
    old_indices = old_indices[rows.table_indices]
    is_old, old_values = old_indices >= 0, _get_column_values(scene, old.get_values(scene.features), columns)
    values = np.full((len(rows), len(columns)), np.nan, order="F")
    values[:, positions] = rows.values
    for column, old_column in zip(values.T, old_values.T):  # a row that was dragged keeps its position
        previous = old_column[old_indices]
        is_edited = is_old & ~np.isnan(previous) & ~np.isclose(previous, column, rtol=1e-12, atol=0)
        column[is_edited] = previous[is_edited]
    labels = rows.labels.astype(np.intp)
    if is_same_label:
        names, indices = _match_classes(scene, link, names, labels[is_old], old.labels[old_indices[is_old]])
        labels = indices[labels]
    undone_edits = {"removed-feature"} if is_same_label else {"removed-feature", "removed-class"}
    classes = frozenset(selected.classes) | (link.classes if is_same_label else frozenset())
    rows = replace(
        rows,
        columns=columns,
        values=values,
        labels=labels.clip(0).astype(np.uint8),
        flags=is_excluded[rows.table_indices] * np.uint8(EXCLUDED),
        class_count=len(names),
        origin=replace(rows.origin, edits=old.origin.edits - undone_edits),
        link=replace(link, classes=classes, is_excluded=is_excluded),
    ).select_rows((labels >= 0) & ~np.isnan(values).any(axis=1))
    is_painted = ~is_linked & ~old.has_flag(EXTERNAL) & ~np.isnan(old_values).any(axis=1) & is_same_label
    painted = old.select_rows(is_painted)
    return rows.append_rows(
        columns, old_values[is_painted], labels=painted.labels, flags=painted.flags & EXCLUDED
    ), names


def _convert_points(scene: Scene, selection: ColumnSelection) -> Floats:
    """Return the test points (m, d) in the features of `selection`; NaN is a missing feature."""
    points = _get_column_values(scene, scene.point_array, selection.columns)
    for column, name in zip(points.T, selection.columns):
        if name in selection.logarithms:
            column[:] = np.log(np.where(column > 0, column, np.nan))
    return np.asarray(points[~np.isnan(points).all(axis=1)])


def change_columns(
    scene: Scene, selection: ColumnSelection, progress: Progress = ignore_progress
) -> tuple[Scene, list[str]]:
    """Fit `scene` again with the columns `selection`. Return the new scene, and notes on the rows.

    Exclusions are kept, and the test set is chosen as before. The priors, costs and colours are kept unless
    the classes change.
    """
    if not selection.columns:
        raise InputError("No feature is chosen. Choose at least one.")
    check_limit(len(selection.columns), MAX_FEATURES, "features")
    old, names, link = get_rows(scene), scene.names, get_link(scene.rows)
    is_same_label = selection.label == old.origin.label
    if link and not (is_same_label and set(selection.columns).isdisjoint(link.table.names)):
        rows, names = _reread_rows(scene, link, selection)
        rows = split_rows(
            rows, None if isinstance(old.test_split, TableSplit) else old.test_split, link.table
        )
    else:
        values = _get_column_values(scene, old.get_values(scene.features), selection.columns)
        rows = replace(old, columns=selection.columns, values=values)
    rows, encodings = take_logarithms(rows, selection.logarithms & set(selection.columns))
    fit, procedure = replace(scene.fit, encodings=encodings, stepwise=()), get_procedure(scene)
    # The record of a stepwise selection stays for as long as the features can reflect its result.
    is_unselected = not is_same_label or (scene.fit.stepwise and set(old.columns) <= set(rows.columns))
    automatic = procedure.tuned_settings if is_unselected or names != scene.names else procedure.automatic
    procedure = replace(procedure, automatic=automatic, keeps_redundant=True)
    if names == scene.names and is_same_label:
        changed = refit_scene(replace(scene, points=(), pinned=None), procedure, progress, rows=rows, fit=fit)
    else:
        changed = create_fitted_scene(rows, names, procedure, None, RuleSpec(scene.rule.name), fit, progress)
        changed = replace(changed, title=scene.title, note=scene.note)
    changed, notes = edits.add_points(changed, _convert_points(scene, selection)), []
    if link and link.test_table:
        try:
            changed = attach_test_table(changed, link.test_table, progress)[0]
        except InputError as error:
            notes.append(f"The test set was removed. {error.cause}")
    row_count, old_count = (int(item.get_mask("fit").sum()) for item in (rows, old))
    if row_count != old_count:
        change = "came back" if row_count > old_count else "left the fit for lack of a value"
        notes.append(f"{format_count(abs(row_count - old_count), 'row')} {change}.")
    return changed, [f"Fitted to {format_count(row_count, 'row')}.", *notes]
