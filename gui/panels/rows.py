"""The Rows tab: every row with its decision, and the commands that change the rows and columns."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from quadrica.model.analysis.row_diagnostics import (
    DOUBTFUL_POSTERIOR,
    ROW_FILTERS,
    RowDiagnostics,
    diagnose_rows,
)
from quadrica.model.arrays import Indices
from quadrica.model.data.rows import EXCLUDED
from quadrica.model.formatting import format_count, format_list, format_number
from quadrica.model.progress import Progress
from quadrica.model.stats.gaussians import OUTLIER_TYPICALITY
lazy from quadrica.model.reports.study.data_errors import get_validation_name

from ..controllers.painting import make_paint_button
from ..state.row_selection import NO_ROWS
from ..store import Store
from ..tasks.latest import LatestTask
from ..tasks.runner import Job
from ..theme import Role
from ..widgets.controls import ComboBox, make_button, make_label
from ..widgets.layouts import make_column, make_row
from ..widgets.row_table import RowTable
lazy from ..controllers import rows as row_commands

FILTER_NOTES = frozendict(
    doubtful=f"Doubtful: no posterior reaches {DOUBTFUL_POSTERIOR:g}. ",
    outlying=f"Outlying: typicality below {OUTLIER_TYPICALITY:g}. ",
)
type Listing = tuple[object, RowDiagnostics, Indices]
"""The inputs of some diagnostics, those diagnostics, and the rows to list."""


class RowsPanel(QWidget):
    """Diagnostics and sorting run in the background, and only while the panel is visible."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.table, self._is_shown = store, RowTable(), False
        self._listing: Listing | None = None
        self._is_selecting = self._jumps_to_first = False
        self.filter_box = ComboBox("Rows to list", [("all", "All")], self._jump_to_filter).make_expanding()
        self.exclude_button = make_button(
            "Exclude", lambda: self._set_excluded(True), "Leave the selected rows out (Delete)"
        )
        self.restore_button = make_button(
            "Restore", lambda: self._set_excluded(False), "Bring the selected rows back"
        )
        commands = make_row(
            make_button(
                "Columns…",
                lambda: row_commands.choose_columns(self, store),
                "Choose the label, features, logarithms, group and id",
            ),
            make_button(
                "Test set…",
                lambda: row_commands.choose_test_set(self, store),
                "Keep rows out of the fit to test it",
            ),
            make_paint_button(self, store),
            make_button(
                "Save…",
                lambda: row_commands.save_results(self, store),
                "Save each row's decision, posteriors and scores as CSV",
            ),
            None,
            spacing=3,
        )
        self.values_label, self.note_label = (
            make_label(word_wrap=True),
            make_label(role=Role.PlaceholderText, word_wrap=True),
        )
        for label, line_count in ((self.values_label, 3), (self.note_label, 2)):  # the table must not move
            label.setFixedHeight(line_count * self.fontMetrics().lineSpacing() + 2)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        selection_row = make_row(
            make_label("List"), self.filter_box, self.exclude_button, self.restore_button
        )
        self.setLayout(
            make_column(commands, selection_row, self.table, self.values_label, self.note_label, margin=6)
        )
        self.task: LatestTask[Listing] = LatestTask(self, store, self._get_inputs, self._create_job)
        self.task.changed.connect(self._show_listing)
        self._progress_timer = QTimer(self, interval=300)
        self._progress_timer.timeout.connect(self._update_note)
        self.table.horizontalHeader().sortIndicatorChanged.connect(lambda: store.notify())
        self.table.rows_selected.connect(self._select_rows)
        self.table.delete_pressed.connect(lambda: self._set_excluded(True))
        store.subscribe(self, lambda: store.row_selection, lambda: self._show_selection(scrolls=True))
        store.scene_opened.connect(lambda: self.filter_box.set_value("all"))

    def _get_diagnostic_inputs(self) -> object:
        scene = self.store.scene
        return scene.rows, scene.classifier, scene.fit, scene.case

    def _get_inputs(self) -> object:
        if not (self._is_shown and self.store.scene.data):
            return None
        return self._get_diagnostic_inputs(), self.filter_box.value, self.table.sort_order

    def _create_job(self) -> Job[Listing]:
        scene, inputs, previous = self.store.scene, self._get_diagnostic_inputs(), self._listing
        filter_name, sort_order = str(self.filter_box.value), self.table.sort_order
        known = previous[1] if previous and previous[0] == inputs else None

        def compute_listing(progress: Progress) -> Iterator[Listing]:
            diagnostics = known or diagnose_rows(scene, progress)
            _ = diagnostics.filter_counts
            yield inputs, diagnostics, diagnostics.list_rows(filter_name, *sort_order)

        return compute_listing

    @property
    def _has_current_rows(self) -> bool:
        """Whether the indices of the listed rows are those of the scene."""
        rows, listed = self.store.scene.rows, self._listing and self._listing[1].rows
        return bool(rows and listed and np.array_equal(rows.lines, listed.lines))

    def _jump_to_filter(self, name: str) -> None:
        self._jumps_to_first = name != "all"
        self.store.notify()

    def _show_listing(self) -> None:
        if (listing := self.task.value) is not None and listing is not self._listing:
            self._listing, (_, diagnostics, order) = listing, listing
            name, counts = self.filter_box.value, diagnostics.filter_counts
            self.filter_box.set_options((key, f"{key.capitalize()} ({counts[key]:,})") for key in ROW_FILTERS)
            self.filter_box.set_value(name)
            self.table.show_rows(diagnostics, order)
            if self._jumps_to_first and self.task.is_current and self._has_current_rows:
                self._jumps_to_first = False
                self.store.select_rows(order[:1])
            self._show_selection(scrolls=False)
        self._update_note()

    def _update_note(self) -> None:
        if not self.task.is_current or not self._listing:
            text = f"Updating… {self.task.fraction:.0%}" if self.task.fraction else "Updating…"
        elif self._listing[1].is_cross_validated:
            text = (
                f"Rows in the fit show their {get_validation_name(self.store.scene)} decision and posterior."
            )
        else:
            text = "Decisions and posteriors come from the classes as they are, not from leave-one-out."
        self.note_label.setText(FILTER_NOTES.get(str(self.filter_box.value), "") + text)

    def _select_rows(self, rows: Indices) -> None:
        self._is_selecting = True
        self.store.select_rows(rows if self._has_current_rows else NO_ROWS)
        self._is_selecting = False

    def _show_selection(self, *, scrolls: bool) -> None:
        scene, selected = self.store.scene, self.store.selected_rows
        if not self._is_selecting:
            self.table.highlight_rows(selected, scrolls=scrolls)
        is_excluded = scene.rows.has_flag(EXCLUDED)[selected] if scene.rows else np.zeros(len(selected), bool)
        self.exclude_button.setEnabled(not is_excluded.all())
        self.restore_button.setEnabled(bool(is_excluded.any()))
        text = (
            f"{format_count(len(selected), 'row')} selected."
            if len(selected)
            else "Select rows here or in the plot."
        )
        if len(selected) == 1 and scene.rows:
            values = zip(
                scene.features, scene.rows.select_rows(selected).get_values(scene.features)[0].tolist()
            )
            pairs = [
                f"{name}\N{NBSP}=\N{NBSP}{'missing' if np.isnan(value) else format_number(value, 5)}"
                for name, value in values
            ]
            shown = dict.fromkeys([*self.store.projection.axes, *range(len(pairs))])
            text = format_list((pairs[index] for index in shown), 4)
        self.values_label.setText(text)

    def _set_excluded(self, is_excluded: bool) -> None:
        row_commands.set_selection_excluded(self, self.store, is_excluded)

    def showEvent(self, event: QShowEvent) -> None:
        self._is_shown = True
        self._progress_timer.start()
        self.store.notify()
        self._show_selection(scrolls=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_shown = False
        self._progress_timer.stop()
        self.store.notify()
