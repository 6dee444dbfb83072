"""The command that writes the self-contained report."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from quadrica.model.analysis.results import Results
from quadrica.model.io.files import open_atomic
from quadrica.model.progress import Progress, scale_progress
from quadrica.model.reports.write_up import build_write_up
from quadrica.model.shell_quoting import join_arguments

from ..dialogs.files import choose_output_path
from ..rendering.write_up import encode_write_up
from ..store import Store
from ..tasks.modal import run_modal_task
from ..widgets.messages import report_input_errors
from .row_sources import list_source_paths


def write_report(parent: QWidget, store: Store, file_format: str) -> None:
    """Ask for a file, and write the report of the scene in the `file_format` "html" or "pdf"."""

    def write_file(path: Path, progress: Progress) -> None:
        command = (
            join_arguments(["quadrica", "report", saved_path.name, f"--{file_format}", path.name])
            if saved_path
            else None
        )
        with open_atomic(path, source_paths) as file:
            write_up = build_write_up(Results(scene, scale_progress(progress, 0, 0.5)), command)
            file.write(encode_write_up(write_up, file_format, scale_progress(progress, 0.5, 1)))
            progress(1)

    with report_input_errors(parent):
        store.require_valid_input()
        scene, saved_path = store.scene_to_save, None if store.document.is_dirty else store.document.path
        source_paths = list_source_paths(store) if scene.rows else []
        if path := choose_output_path(parent, "Write a report", "report", file_format):
            run_modal_task(parent, f"Writing {path.name}", partial(write_file, path))
            store.post_message(f"Wrote {path}")
