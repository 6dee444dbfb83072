"""Writing rows as CSV in which no cell is a spreadsheet formula."""

from collections.abc import Mapping, Sequence
from typing import BinaryIO

import numpy as np
import polars as pl

from ...arrays import Array
from ...io.tables.escaping import escape_cells
from ...io.tables.readers.source import BATCH_CELL_COUNT
from ...io.tables.table import make_names_unique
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
    """Write the features and the label of the rows in the fit. A gap stays empty."""
    rows = get_rows(scene).select_rows(get_rows(scene).get_mask("fit"))
    names = make_names_unique([*scene.features, rows.origin.label])
    columns = *rows.get_values(scene.features).T, np.array(scene.names, object)[rows.labels]
    write_named_columns(file, dict(zip(names, columns)), progress)


def write_named_columns(
    file: BinaryIO, columns: Mapping[str, Array], progress: Progress = ignore_progress
) -> None:
    """Write the `columns` (n,) of numbers or text under their names. NaN is an empty cell."""
    _write_header(file, list(columns))
    row_count, step = len(next(iter(columns.values()))), BATCH_CELL_COUNT // len(columns)
    for start in range(0, row_count, step):
        progress(start / row_count)
        parts = (column[start : start + step] for column in columns.values())
        _write_columns(
            file,
            [
                pl.Series(part, nan_to_null=True)
                if part.dtype.kind in "iuf"
                else escape_cells(pl.Series(part.tolist(), dtype=pl.String))
                for part in parts
            ],
        )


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
        for index, is_category, values in zip(result.features, result.is_category, result.cells[rows].T):
            if is_category:  # only numbers are rewritten, in one format
                continue
            parsed = pl.Series(values, nan_to_null=True)
            differs = parsed.ne_missing(columns[index].cast(pl.Float64, strict=False)) & parsed.is_not_null()
            if differs.any():
                columns[index] = parsed.cast(pl.String).zip_with(differs, columns[index])
        _write_columns(file, [*map(escape_cells, columns), *_build_result_columns(result, rows)])
