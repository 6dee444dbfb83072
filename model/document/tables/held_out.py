"""The table that a scene was fitted to, which stays in memory and is never saved, and test sets
from tables.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...analysis.validation import repeat_choices
from ...arrays import Array
from ...errors import InputError
from ...estimation.row_pool import EXCLUDED, EXTERNAL, TEST, RowPool
from ...formatting import format_list, quote_text
from ...io.tables.conditions import Condition
from ...io.tables.inference.labels import match_classes
from ...io.tables.inference.matching import find_label_column
from ...io.tables.inference.selection import Selection
from ...io.tables.table import Table
from ...progress import Progress, ignore_progress
from ..row_edits import apply_pool, clear_test_rows, get_pool, mark_test_rows, store_pool
from ..scene import Scene
from .classification import SKIPPED, classify_table


@dataclass(frozen=True, eq=False, slots=True)
class SourceTable:
    """The value of `Scene.source`.

    Attributes:
        classes: The labels in `table` that have been classes; any that the scene lacks were removed from it.
        flags: The flags (n,) of the rows of `table`. They apply to rows that the scene lacks, if they return.
        test_table: The table of the external test rows.
    """

    table: Table
    classes: frozenset[str]
    flags: Array
    test_table: Table | None = None


def get_source(scene: Scene) -> SourceTable | None:
    """Return the table of the scene's rows. A scene that was loaded from a file has none."""
    rows = scene.all_rows
    return (
        scene.source
        if isinstance(scene.source, SourceTable) and rows and rows.table_rows is not None
        else None
    )


def link_table(scene: Scene, table: Table, selection: Selection) -> Scene:
    """Attach `table` to the `scene` that was fitted to its `selection`."""
    assert scene.data is not None
    source = SourceTable(table, frozenset(selection.classes), np.zeros(len(table.lines), np.uint8))
    return replace(
        scene, data=replace(scene.data, table_rows=np.flatnonzero(selection.is_used)), source=source
    )


def apply_test_set(
    scene: Scene,
    pool: RowPool,
    flags: Array | int = 0,
    test_table: Table | None = None,
    progress: Progress = ignore_progress,
) -> Scene:
    """Give `scene` the `pool` with a new test set.

    `flags` (n,) mark it among the rows of the source table.
    """
    if source := get_source(scene):
        scene = replace(
            scene, source=replace(source, flags=source.flags & EXCLUDED | flags, test_table=test_table)
        )
    if pool.fit_rows == scene.data:
        return store_pool(scene, pool)
    return repeat_choices(apply_pool(scene, pool), progress)  # they depended on the new test rows


def hold_out_matching_rows(scene: Scene, condition: Condition, progress: Progress = ignore_progress) -> Scene:
    """Make the rows that match `condition` in the source table the test set."""
    source, pool = get_source(scene), clear_test_rows(get_pool(scene))
    assert source is not None and pool.rows.table_rows is not None
    is_match = condition.match_rows(source.table)
    is_test = is_match[pool.rows.table_rows] & (pool.rows.table_rows >= 0)
    pool = mark_test_rows(pool, is_test, condition.describe(source.table))
    return apply_test_set(scene, pool, is_match * np.uint8(TEST), progress=progress)


def attach_test_table(
    scene: Scene, table: Table, progress: Progress = ignore_progress
) -> tuple[Scene, list[str]]:
    """Make the labelled rows of `table` the test set. Return the scene, and notes on how they were read."""
    scene = apply_test_set(
        scene, clear_test_rows(get_pool(scene)), progress=progress
    )  # can change the features
    pool, model = get_pool(scene), scene.classifier
    label_name = pool.rows.label_name
    try:
        result = classify_table(model, table, label_name, logarithms=scene.logarithms, progress=progress)
    except InputError as error:  # the other remedies are options that a test table does not have
        remedies = (item for item in error.remedies if not {"features", "missing"} & set(item.settings))
        raise InputError(f"The test table: {error.cause}", *remedies) from None
    label = find_label_column(table, model, label_name, result.features)
    if label is None or result.confusion is None:
        raise InputError(
            f"The test table {table.name} has no complete row with a known label. Give it a column "
            f"{quote_text(label_name)} with the labels {format_list(map(quote_text, scene.names))}."
        )
    column = table.columns[label]
    labels = match_classes(column, scene.names, table.options.missing_values)[column.codes]
    is_used = (labels >= 0) & (result.actions != SKIPPED)
    rows = pool.rows.append_rows(result.values[is_used], labels[is_used], table.lines[is_used])
    flags = np.pad(pool.flags, (0, len(rows) - len(pool)), constant_values=TEST | EXTERNAL)
    skipped_count = len(is_used) - int(is_used.sum())
    scene = apply_test_set(scene, RowPool(rows, flags, table.name, skipped_count), test_table=table)
    return scene, [f"{table.name}: {note}" for note in result.notes]
