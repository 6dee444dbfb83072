"""The window's commands that exclude rows, change the columns, choose the test set, and save the results."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from quadrica.model.analysis.results import Results
from quadrica.model.data.splits import set_excluded
from quadrica.model.document import row_edits
from quadrica.model.document.fitting import get_rows, select_best_view
from quadrica.model.document.scene import Scene
from quadrica.model.document.view import View
from quadrica.model.formatting import format_count, format_list
from quadrica.model.progress import Progress, scale_progress
lazy from quadrica.model.document.tables.column_edits import change_columns, get_column_selection
lazy from quadrica.model.reports.data.row_results import save_row_results

from ..dialogs.files import choose_output_path
from ..store import Store
from ..tasks.modal import run_modal_task
from ..widgets.messages import report_input_errors
from .fitting import apply_fit
from .row_sources import list_source_paths
lazy from ..dialogs.columns import ColumnsDialog
lazy from ..dialogs.held_out import HeldOutDialog
lazy from ..dialogs.scene_edit import SceneEditDialog


def set_selection_excluded(parent: QWidget, store: Store, is_excluded: bool) -> None:
    """Exclude or restore the selected rows, as one undo step."""
    store.commit_pending_edit()
    scene, rows, verb = store.scene, store.selected_rows, "Exclude" if is_excluded else "Restore"
    if not len(rows):
        return
    with report_input_errors(parent):
        result = run_modal_task(
            parent,
            "Fitting",
            lambda progress: row_edits.apply_rows(
                scene, set_excluded(get_rows(scene), rows, is_excluded), progress
            ),
        )
        apply_fit(store, result, f"{verb} rows")
        store.post_message(f"{verb}d {format_count(len(rows), 'row')}.")


def _run_dialog(parent: QWidget, store: Store, dialog_type: type[SceneEditDialog], label: str) -> bool:
    """Apply the edit that a dialog computes, as the undo step `label`. Return whether it was accepted."""
    with report_input_errors(parent):
        store.require_valid_input()
        get_rows(store.scene)
        dialog = dialog_type(parent, store.scene)
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if is_accepted:
            store.apply_edit(label, lambda _: dialog.scene)
            store.post_message(" ".join(dialog.notes))
            return True
    return False


def _list_feature_sources(scene: Scene) -> list[tuple[str, str | None]]:
    """Return the column and the text value of each feature, which a logarithm leaves unchanged."""
    return [(item.column, item.level) for item in map(scene.fit.get_encoding, scene.features)]


def choose_columns(parent: QWidget, store: Store) -> None:
    """Ask for the roles of the columns, and fit again."""
    before, axes = store.scene, store.projection.axes
    if not _run_dialog(parent, store, ColumnsDialog, "Change columns"):
        return
    old, new = map(_list_feature_sources, (before, store.scene))
    new_axes = tuple(new.index(old[axis]) for axis in axes if old[axis] in new)
    if len(new_axes) < 2 or before.names != store.scene.names:
        with report_input_errors(parent):
            scene = replace(store.scene, view=View())
            new_axes = run_modal_task(
                parent, "Choosing the axes", lambda _: select_best_view(scene)
            ).view.axes
    projection = "marginal" if store.view.projection == "slice" else store.view.projection
    store.set_view(
        axes=new_axes if len(new_axes) == 2 else (0, 1), projection=projection, limits=None, equal_axes=None
    )


def remove_fitted_feature(parent: QWidget, store: Store, index: int) -> None:
    """Fit again without the column of feature `index`. The rows that lacked only its value come back."""
    store.commit_pending_edit()
    scene, selection = store.scene, get_column_selection(store.scene)
    column = scene.fit.get_encoding(scene.features[index]).column
    removed = [name for name in scene.features if scene.fit.get_encoding(name).column == column]
    selection = replace(selection, columns=tuple(name for name in selection.columns if name != column))
    with report_input_errors(parent):
        result, notes = run_modal_task(parent, "Fitting", partial(change_columns, scene, selection))
        store.apply_edit("Remove feature", lambda _: result)
        store.post_message(" ".join([f"Removed {format_list(removed)}.", *notes]))


def choose_test_set(parent: QWidget, store: Store) -> None:
    """Ask which rows are the test set, and fit to the others."""
    _run_dialog(parent, store, HeldOutDialog, "Change the test set")


def save_results(parent: QWidget, store: Store) -> None:
    """Ask for a CSV file, and write each row's id, decision, posteriors and scores to it."""

    def write_file(path: Path, progress: Progress) -> None:
        results = Results(scene, scale_progress(progress, 0, 0.5))
        save_row_results(results, path, source_paths, scale_progress(progress, 0.5, 1))

    with report_input_errors(parent):
        store.require_valid_input()
        get_rows(scene := store.scene)
        source_paths = list_source_paths(store)
        if path := choose_output_path(parent, "Save the results of the rows", "rows", "csv"):
            run_modal_task(parent, f"Writing {path.name}", partial(write_file, path))
            store.post_message(f"Wrote {path}")
