"""Writing rows as CSV in which no cell is a spreadsheet formula."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import polars as pl

from ...io.tables.escaping import escape_cells
from ...io.tables.readers.source import BATCH_CELL_COUNT
from ...progress import Progress, ignore_progress
from ..fitting import get_rows
from ..scene import Scene
from .classification import SKIPPED, Classification


def _write_columns(file: BinaryIO, columns: Sequence[pl.Series]) -> None:
    frame = pl.DataFrame([column.alias(str(index)) for index, column in enumerate(columns)])
    file.write(
        frame.with_columns(pl.col(pl.String).replace("", None)).write_csv(include_header=False).encode()
    )


def _write_header(file: BinaryIO, names: Sequence[str]) -> None:
    _write_columns(file, [pl.Series([name]) for name in escape_cells(pl.Series(names))])


def write_dataset(file: BinaryIO, scene: Scene, progress: Progress = ignore_progress) -> None:
    """Write the features and the label of the rows in the fit."""
    _write_header(file, [*scene.features, get_rows(scene).origin.label])
    data = get_rows(scene).get_dataset(scene.features)
    names, step = escape_cells(pl.Series(scene.names)), BATCH_CELL_COUNT // len(scene.features)
    for start in range(0, len(data), step):
        progress(start / len(data))
        rows = slice(start, start + step)
        _write_columns(file, [*map(pl.Series, data.values[rows].T), names.gather(data.labels[rows])])


def _build_result_columns(result: Classification, rows: slice) -> list[pl.Series]:
    """Return the decision, the K posteriors and the typicality of `rows`; null for a skipped row."""
    model, actions = result.model, result.actions[rows]
    used_rows = np.flatnonzero(actions != SKIPPED)
    posteriors = np.full((len(actions), len(model.names)), np.nan)
    for group, marginal, points in model.split_by_missing(result.values[rows][used_rows]):
        posteriors[used_rows[group]] = marginal.classes.compute_posteriors(points)
    decisions = escape_cells(pl.Series(["", *model.action_names])).gather(actions - SKIPPED)
    return [
        decisions,
        *(pl.Series(column, nan_to_null=True) for column in (*posteriors.T, result.typicality[rows])),
    ]


def write_classification(
    file: BinaryIO, result: Classification, progress: Progress = ignore_progress
) -> None:
    """Write every row of the classified table, followed by its decision, posteriors and typicality."""
    table, start = result.table, 0
    added_names = ["decision", *(f"P({name})" for name in result.model.names), "typicality"]
    while set(added_names) & set(table.names):
        added_names = [f"{name} (new)" for name in added_names]
    _write_header(file, [*table.names, *added_names])
    for batch in table.sources[0].iterate_batches(progress):
        rows = slice(start, start := start + len(batch.lines))
        columns = batch.cells.get_columns()
        for index, values in zip(result.features, result.cells[rows].T):  # features get one number format
            parsed = pl.Series(values, nan_to_null=True)
            differs = parsed.ne_missing(columns[index].cast(pl.Float64, strict=False)) & parsed.is_not_null()
            if differs.any():
                columns[index] = parsed.cast(pl.String).zip_with(differs, columns[index])
        _write_columns(file, [*map(escape_cells, columns), *_build_result_columns(result, rows)])
