"""Choosing the test set of a scene."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset
from ...data.origin import ConditionSplit, RandomSplit, TableSplit
from ...data.rows import EXTERNAL, TEST, Rows
from ...data.splits import clear_test_rows, find_repeated_rows, mark_test_rows, split_randomly
from ...errors import InputError
from ...formatting import format_count, format_list, quote_text
from ...io.tables.conditions import parse_condition
from ...io.tables.inference.groups import encode_groups, read_ids
from ...io.tables.inference.labels import match_classes
from ...io.tables.readers.formats import format_file_name
from ...io.tables.table import Table
from ...progress import Progress, ignore_progress
from ..fitting import get_rows
from ..row_edits import apply_rows
from ..scene import Scene
from .classification import SKIPPED, classify_table
from .encodings import encode_cells
from .link import get_link

type RowSplit = RandomSplit | ConditionSplit | None
"""A test set among the rows themselves, or none."""


def split_rows(rows: Rows, split: RowSplit, table: Table | None) -> Rows:
    """Return `rows` with the test set that `split` chooses. A condition needs their `table`."""
    rows = clear_test_rows(rows)
    if (link := get_link(rows)) and link.test_table:
        rows = replace(rows, link=replace(link, test_table=None))
    if not isinstance(split, ConditionSplit):
        return split_randomly(rows, split) if split else rows
    assert table is not None and rows.table_indices is not None
    condition = parse_condition(split.condition, table)
    is_test = condition.match_rows(table)[rows.table_indices] & (rows.table_indices >= 0)
    return mark_test_rows(rows, is_test, ConditionSplit(condition.format_text(table)))


def set_test_split(scene: Scene, split: RowSplit, progress: Progress = ignore_progress) -> Scene:
    """Give `scene` the test set of `split`. Fitted classes follow."""
    link = get_link(rows := get_rows(scene))
    return apply_rows(scene, split_rows(rows, split, link.table if link else None), progress)


def _match_groups(rows: Rows, table: Table, name: str) -> Array:
    """Return the group (n,) of each row of `table`. One that `rows` have in their table keeps its number."""
    assert rows.groups is not None
    index, link = table.names.index(name), get_link(rows)
    groups = encode_groups(table.columns[index])
    groups = np.where(groups < 0, -1, groups + rows.groups.max() + 1)
    if not link or rows.table_indices is None:
        return np.asarray(groups)
    is_read = rows.table_indices >= 0
    texts = read_ids(link.table, link.table.names.index(name))[rows.table_indices[is_read]]
    known = dict(zip(texts.tolist(), rows.groups[is_read].tolist()))
    return np.array(list(map(known.get, read_ids(table, index).tolist(), groups.tolist())))


def attach_test_table(
    scene: Scene, table: Table, progress: Progress = ignore_progress
) -> tuple[Scene, list[str]]:
    """Make the labelled rows of `table` the test set. Return the scene, and notes on how they were read."""
    scene = set_test_split(scene, None, progress)  # can change the features
    rows = get_rows(scene)
    try:
        result = classify_table(
            scene, table, missing="impute" if rows.is_imputed else "skip", progress=progress
        )
    except InputError as error:  # the other remedies are options that a test table does not have
        remedies = (item for item in error.remedies if not {"features", "missing"} & set(item.settings))
        raise InputError(f"The test table: {error.cause}", *remedies) from None
    if result.label is None or result.confusion is None:
        raise InputError(
            f"The test table {table.name} has no complete row with a known label. Give it a column "
            f"{quote_text(rows.origin.label)} with the labels {format_list(map(quote_text, scene.names))}."
        )
    column, notes = result.label, list(result.notes)
    labels = match_classes(column, scene.names, table.options.missing_values)[column.codes]
    is_used = (labels >= 0) & (result.actions != SKIPPED)
    test_data = Dataset(result.values[is_used], labels[is_used], rows.class_count)
    is_repeated = find_repeated_rows(rows.get_dataset(scene.features), test_data)
    if is_repeated.all():
        raise InputError(
            f"Every row of the test table {table.name} repeats a row in the fit, so its error would be the "
            "training error. Choose a table of other rows, or hold out a random fraction."
        )
    if repeated_count := int(is_repeated.sum()):
        notes.append(f"Left out of the test set: {format_count(repeated_count, 'row')} already in the fit.")
        is_used[is_used] = ~is_repeated
    arrays = {"labels": labels, "lines": table.lines}
    if rows.groups is not None and rows.origin.group_column in table.names:
        arrays["groups"] = _match_groups(rows, table, rows.origin.group_column)
    if rows.origin.id_column in table.names:
        arrays["ids"] = read_ids(table, table.names.index(rows.origin.id_column))
    values = encode_cells(result.cells, list(map(scene.fit.get_encoding, scene.features)))[0]  # with its gaps
    rows = rows.append_rows(
        scene.features,
        values[is_used],
        flags=TEST | EXTERNAL,
        **{name: array[is_used] for name, array in arrays.items()},
    )
    path = format_file_name(str(table.paths[0])) if table.paths else table.name
    rows = replace(rows, test_split=TableSplit(path, len(is_used) - int(is_used.sum())))
    if link := get_link(rows):
        rows = replace(rows, link=replace(link, test_table=table))
    return replace(scene, rows=rows), [f"{table.name}: {note}" for note in notes]
