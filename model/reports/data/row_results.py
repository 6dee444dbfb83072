"""The result of every row, as columns and as a CSV file."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ...analysis.results import Results
from ...arrays import Array
from ...data.rows import EXCLUDED, TEST
from ...io.files import open_atomic_csv
from ...progress import Progress, ignore_progress
lazy from ...document.tables.csv_output import write_named_columns


def tabulate_rows(results: Results) -> dict[str, Array]:
    """Return each row's id, line, label, set, decision, posteriors, canonical scores and typicality.

    The decision and posteriors of a row in the fit are cross-validated. A row without an id has its line.
    """
    scene, diagnostics = results.scene, results.row_diagnostics
    rows, names = diagnostics.rows, np.array(diagnostics.action_names, object)
    assert diagnostics.class_posteriors is not None
    columns: dict[str, Array] = {
        "id": rows.lines if rows.ids is None else rows.ids.astype(object),
        "line": rows.lines,
        "label": names[rows.labels],
        "set": np.array(["fit", "test", "out"], object)[
            np.where(rows.has_flag(EXCLUDED), 2, rows.has_flag(TEST))
        ],
        "decision": np.where(np.isnan(diagnostics.posteriors), "", names[diagnostics.actions]),
        **{f"P({name})": column for name, column in zip(scene.names, diagnostics.class_posteriors.T)},
    }
    if results.has_statistics and (analysis := results.canonical_analysis):
        scores = (
            rows.get_dataset(scene.features, "all").values @ analysis.raw_coefficients.T + analysis.constants
        )
        columns |= {f"canonical {number}": column for number, column in enumerate(scores.T, 1)}
    return columns | {"typicality": diagnostics.typicality}


def save_row_results(
    results: Results, path: Path, source_paths: Iterable[Path], progress: Progress = ignore_progress
) -> None:
    """Write `tabulate_rows` to the CSV file `path`, which is no more readable than `source_paths`."""
    with open_atomic_csv(path, source_paths) as file:
        write_named_columns(file, tabulate_rows(results), progress)
