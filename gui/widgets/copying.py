"""Copies a part of the report to the clipboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from quadrica.model.analysis.results import Results
from quadrica.model.document.assumed_covariance import has_assumed_covariance
from quadrica.model.errors import InputError
from quadrica.model.progress import Progress
from quadrica.model.reports.blocks import Block
from quadrica.model.reports.estimation import has_few_points
from quadrica.model.reports.report import (
    build_fit_report,
    build_scene_report,
    describe_boundaries,
    describe_errors,
    describe_row_errors,
    describe_working,
)
from quadrica.model.reports.study.statistics import describe_analysis
from quadrica.model.reports.working.discriminants import describe_parameters
from quadrica.model.reports.working.solution import describe_solution
from quadrica.model.reports.writers.html import format_clipboard_html
from quadrica.model.reports.writers.latex import format_latex
from quadrica.model.reports.writers.text import format_text

from ..store import Store
lazy from ..tasks.modal import run_modal_task
lazy from .messages import report_input_errors

COPY_FORMATS = {"text": format_text, "LaTeX": format_latex}


def _describe_selected_point(results: Results) -> list[Block]:
    if (index := results.scene.view.point) is None:
        raise InputError("No test point is selected. Click the plot to add one.")
    return describe_solution(results.scene, index)


def _describe_fit(results: Results) -> list[Block]:
    if not results.has_statistics:
        raise InputError("The classes are not fitted to rows. Open a table first.")
    if has_few_points(results.scene):
        return build_fit_report(results, is_full=False)
    return [*describe_row_errors(results), *describe_analysis(results)]


REPORT_PARTS: dict[str, Callable[[Results], list[Block]]] = {
    "solution": _describe_selected_point,
    "equations": lambda results: describe_boundaries(results.scene, results.progress),
    "working": lambda results: describe_working(results.scene),
    "parameters": lambda results: describe_parameters(results.scene),
    "errors": describe_errors,
    "analysis": _describe_fit,
}


def copy_report(parent: QWidget, store: Store, part: str, format_name: str) -> None:
    """Copy `part`, a key of REPORT_PARTS, in `format_name`, a key of COPY_FORMATS."""
    with report_input_errors(parent):
        store.require_valid_input()
        scene = store.scene_to_save
        if store.hides_answers and part != "parameters":
            raise InputError("The answers are hidden. Press H on the plot to show them first.")

        def format_part(progress: Progress) -> tuple[str, str]:
            describe_part = build_scene_report if has_assumed_covariance(scene) else REPORT_PARTS[part]
            blocks = describe_part(Results(scene, progress))
            return COPY_FORMATS[format_name](blocks), format_clipboard_html(
                blocks
            ) if format_name == "text" else ""

        (text, html), data = run_modal_task(parent, f"Writing the {part}", format_part), QMimeData()
        data.setText(text)
        if html:  # spreadsheets and word processors paste its tables as tables
            data.setHtml(html)
        QApplication.clipboard().setMimeData(data)
        store.post_message(f"Copied the {part} as {format_name}.")


def fill_copy_menu(menu: QMenu, parent: QWidget, store: Store, *parts: str) -> None:
    """Add an action to `menu` for each of `parts` in each format."""
    for part in parts:
        for format_name in COPY_FORMATS:
            menu.addAction(
                f"{part.capitalize()} as {format_name}",
                partial(copy_report, parent, store, part, format_name),
            )
        menu.addSeparator()


def make_copy_button(parent: QWidget, store: Store, *parts: str) -> QToolButton:
    """Return a button whose menu copies one of `parts`, or the parameters."""
    button = QToolButton()
    button.setText("Copy ")
    button.setAccessibleName(f"Copy the {parts[0]}")
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(QMenu(button))
    fill_copy_menu(button.menu(), parent, store, *parts, "parameters")
    return button
