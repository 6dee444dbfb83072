"""Changing the label, the features and the logarithms of a scene without importing its table again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Indices
from ...data.origin import Encoding, TableSplit
from ...data.rows import EXCLUDED, EXTERNAL, Rows
from ...errors import InputError
from ...formatting import format_count
from ...io.tables.inference.categories import is_category
from ...io.tables.inference.selection import NO_GROUP, ColumnOptions, select_rows
from ...limits import MAX_CLASSES, MAX_FEATURES, check_limit
from ...progress import Progress, ignore_progress
from ...rules.spec import RuleSpec
from .. import edits
from ..fitting import create_fitted_scene, get_procedure, get_rows, refit_scene
from ..scene import Scene
from .encodings import encode_cells, take_logarithms
from .held_out import attach_test_table, split_rows
from .link import TableLink, get_link


@dataclass(frozen=True)
class ColumnSelection:
    """The roles of the columns, by name.

    Attributes:
        label: One column, or several separated by commas.
        columns: The columns of the features.
        logarithms: Those of `columns` whose logarithm is used.
        group: The column of subjects, or "" for none. None keeps the scene's.
        id_column: Likewise, the column of ids.
        missing: "skip" or "impute". None keeps the scene's.
        omitted_features: The 0/1 features of `columns` that are not used, as after a stepwise selection.
    """

    label: str
    columns: tuple[str, ...]
    logarithms: frozenset[str] = frozenset()
    group: str | None = None
    id_column: str | None = None
    missing: str | None = None
    omitted_features: frozenset[str] = frozenset()


def get_column_selection(scene: Scene) -> ColumnSelection:
    """Return the columns that `scene` uses."""
    encodings = list(map(scene.fit.get_encoding, scene.features))
    logarithms = frozenset(encoding.column for encoding in encodings if encoding.is_logarithm)
    columns = tuple(dict.fromkeys(item.column for item in encodings))
    indicators = {replace(item, level=level).feature_name for item in encodings for level in item.levels[1:]}
    omitted = frozenset(indicators - {item.feature_name for item in encodings})
    return ColumnSelection(get_rows(scene).origin.label, columns, logarithms, omitted_features=omitted)


def list_feature_columns(scene: Scene) -> list[str]:
    """Return the table's numeric columns and categories, and then the scene's columns that it lacks."""
    link = get_link(scene.rows)
    names = (
        [
            item.name
            for index, item in enumerate(link.table.columns)
            if item.is_numeric or is_category(link.table, index)
        ]
        if link
        else []
    )
    return list(dict.fromkeys([*names, *get_column_selection(scene).columns]))


def list_text_columns(scene: Scene) -> set[str]:
    """Return the columns that have no logarithm, because they are text."""
    link = get_link(scene.rows)
    names = {item.column for item in scene.fit.encodings.values() if item.levels}
    return names | {item.name for item in (link.table.columns if link else ()) if not item.is_numeric}


def list_label_columns(scene: Scene) -> list[str]:
    """Return the columns that have few enough values to be the label."""
    link = get_link(scene.rows)
    names = [item.name for item in link.table.columns if 2 <= item.level_count <= MAX_CLASSES] if link else []
    return list(dict.fromkeys([*names, get_rows(scene).origin.label]))


def _list_plain_encodings(scene: Scene) -> list[Encoding]:
    return [replace(scene.fit.get_encoding(name), is_logarithm=False) for name in scene.features]


def _get_plain_values(scene: Scene, values: Floats, encodings: Sequence[Encoding]) -> Floats:
    """Return the features `encodings` (n, m), without logarithms, of the scene's `values`; NaN if absent."""
    indices = {encoding.feature_name: index for index, encoding in enumerate(_list_plain_encodings(scene))}
    result = np.full((len(values), len(encodings)), np.nan, order="F")
    for column, encoding in zip(result.T, encodings):
        if (index := indices.get(encoding.feature_name)) is not None:
            is_logarithm = scene.fit.get_encoding(scene.features[index]).is_logarithm
            column[:] = np.exp(np.minimum(values[:, index], 200)) if is_logarithm else values[:, index]
    return result


def _list_encodings(
    scene: Scene, columns: Sequence[str], table_encodings: Sequence[Encoding] = ()
) -> list[Encoding]:
    """Return the features of `columns`, without logarithms: those of the table, or else the scene's."""
    return [
        encoding
        for name in columns
        for encoding in [item for item in table_encodings if item.column == name]
        or [item for item in _list_plain_encodings(scene) if item.column == name]
    ]


def _build_options(old: Rows, link: TableLink, selection: ColumnSelection) -> ColumnOptions:
    table, is_same_label = link.table, selection.label == old.origin.label
    label, *extra_labels = table.find_columns(selection.label)
    group = (
        selection.group
        if selection.group is not None
        else (old.origin.group_column or "")
        if is_same_label
        else None
    )
    id_column = old.origin.id_column if selection.id_column is None else selection.id_column
    return ColumnOptions(
        label,
        [table.names.index(name) for name in selection.columns if name in table.names],
        label_case="keep" if len({name.casefold() for name in link.classes}) < len(link.classes) else "merge",
        extra_labels=tuple(extra_labels),
        group=None if group is None else table.names.index(group) if group else NO_GROUP,
        id_column=table.names.index(id_column) if id_column else None,
        missing=selection.missing or ("impute" if old.is_imputed else "skip"),
    )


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


def _reread_rows(
    scene: Scene, link: TableLink, selection: ColumnSelection
) -> tuple[Rows, tuple[str, ...], list[Encoding]]:
    """Return the rows for `selection`, without logarithms or a test set, their classes and encodings."""
    table, old = link.table, get_rows(scene)
    assert old.table_indices is not None
    is_same_label, is_linked = selection.label == old.origin.label, old.table_indices >= 0
    selected = select_rows(table, _build_options(old, link, selection))
    rows, names = selected.rows, selected.classes
    rows = rows.select_columns([name for name in rows.columns if name not in selection.omitted_features])
    encodings = _list_encodings(
        scene, selection.columns, [selected.encodings.get(name, Encoding(name)) for name in rows.columns]
    )
    columns = tuple(encoding.feature_name for encoding in encodings)
    is_excluded, old_indices = link.is_excluded.copy(), np.full(len(table.lines), -1)
    is_excluded[old.table_indices[is_linked]] = old.has_flag(EXCLUDED)[is_linked]
    old_indices[old.table_indices[is_linked]] = np.flatnonzero(is_linked)
    old_indices = old_indices[rows.table_indices]
    is_old, old_values = old_indices >= 0, _get_plain_values(scene, old.get_values(scene.features), encodings)
    values = np.full((len(rows), len(columns)), np.nan, order="F")
    values[:, list(map(columns.index, rows.columns))] = rows.values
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
    ).select_rows((labels >= 0) & (~np.isnan(values).any(axis=1) | rows.is_imputed))
    is_painted = ~is_linked & ~old.has_flag(EXTERNAL) & ~np.isnan(old_values).any(axis=1) & is_same_label
    painted = old.select_rows(is_painted)
    rows = rows.append_rows(
        columns, old_values[is_painted], labels=painted.labels, flags=painted.flags & EXCLUDED
    )
    return rows, names, encodings


def _convert_points(scene: Scene, encodings: Sequence[Encoding]) -> Floats:
    """Return the test points (m, d) in the features `encodings`; NaN is a missing feature."""
    points = encode_cells(_get_plain_values(scene, scene.point_array, encodings), encodings)[0]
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
        rows, names, plain_encodings = _reread_rows(scene, link, selection)
        rows = split_rows(
            rows, None if isinstance(old.test_split, TableSplit) else old.test_split, link.table
        )
    else:
        plain_encodings = _list_encodings(scene, selection.columns)
        values = _get_plain_values(scene, old.get_values(scene.features), plain_encodings)
        rows = replace(old, columns=tuple(item.feature_name for item in plain_encodings), values=values)
    rows, logarithms = take_logarithms(rows, selection.logarithms & set(selection.columns))
    encodings = logarithms | {item.feature_name: item for item in plain_encodings if item.levels}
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
    changed, notes = (
        edits.add_points(
            changed, _convert_points(scene, list(map(changed.fit.get_encoding, changed.features)))
        ),
        [],
    )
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
