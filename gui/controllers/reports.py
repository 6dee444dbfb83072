"""The commands that write the self-contained report, and a solution."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from quadrica.model.analysis.results import Results
from quadrica.model.io.files import open_atomic
from quadrica.model.progress import Progress, scale_progress
from quadrica.model.reports.estimation import describe_estimation_steps
from quadrica.model.reports.sections import SECTIONS
from quadrica.model.reports.solution_page import build_solution_page
from quadrica.model.reports.write_up import build_write_up
from quadrica.model.shell_quoting import join_arguments

from ..dialogs.exercises import SolutionDialog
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


def save_solution(parent: QWidget, store: Store) -> None:
    """Ask for the steps and a file, and write them as PDF with the givens and the figure."""

    def write_file(path: Path, progress: Progress) -> None:
        with open_atomic(path, source_paths) as file:
            write_up = build_solution_page(Results(scene, scale_progress(progress, 0, 0.5)), section_names)
            file.write(encode_write_up(write_up, "pdf", scale_progress(progress, 0.5, 1)))
            progress(1)

    with report_input_errors(parent):
        store.require_valid_input()
        scene = store.scene_to_save
        source_paths = list_source_paths(store) if scene.rows else []
        is_offered = {
            "parameters": False,
            "estimation": bool(describe_estimation_steps(scene)),
            "solution": bool(scene.points),
        }
        dialog = SolutionDialog(parent, [name for name in SECTIONS if is_offered.get(name, True)])
        is_accepted, section_names = dialog.exec(), dialog.get_section_names()
        dialog.deleteLater()
        if is_accepted and (path := choose_output_path(parent, "Save a solution", "solution", "pdf")):
            run_modal_task(parent, f"Writing {path.name}", partial(write_file, path))
            store.post_message(f"Wrote {path}")
