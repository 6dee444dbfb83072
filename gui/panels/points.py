"""The Points tab: the test points with their answers, and the worked solution for the selected one."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QWidget

from quadrica.model.document import edits
from quadrica.model.document.assumed_covariance import has_assumed_covariance
from quadrica.model.errors import InputError
from quadrica.model.formatting import format_list
from quadrica.model.reports.blocks import Block, Paragraph
from quadrica.model.reports.exact_forms import use_exact_forms
from quadrica.model.reports.report import ASSUMED_COVARIANCE_WARNING
from quadrica.model.reports.working.solution import describe_solution, format_verdict
lazy from quadrica.model.io.literals.matrix_literals import parse_points

from ..controllers import editing
from ..store import Store
from ..theme import Role
from ..widgets.controls import ShortcutFilter, make_button, make_label, set_optional_text
from ..widgets.copying import make_copy_button
from ..widgets.layouts import make_column, make_row
from ..widgets.report_view import ReportView
from .points_table import PointsTable

MAX_UNFOLDED_FEATURES = 3
"""With more features, the worked solution shows its vectors and matrices only on request."""


class PointsPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.table = store, PointsTable(store)
        self.entry = QLineEdit()
        self.entry.setAccessibleName("New test point")
        self.entry.returnPressed.connect(lambda: self._add_points(self.entry.text()))
        self.entry.installEventFilter(self)
        ShortcutFilter(self.entry, self.entry)
        self.error_label = make_label(role=Role.BrightText, word_wrap=True)
        self.error_label.hide()
        self.entry.textEdited.connect(self.error_label.hide)
        store.input_discarded.connect(self._clear_entry)
        clear = make_button("Clear", self._delete_all_points, "Delete all test points")
        self.matrices_box = QCheckBox("Matrices")
        self.matrices_box.setToolTip("Show x−μ and Σ⁻¹ in the worked solution")
        self.matrices_box.toggled.connect(store.notify)
        self.distances = QCheckBox("Show distances on the plot")
        self.distances.setToolTip(
            "About each mean, the Euclidean circle and Mahalanobis ellipse through the point"
        )
        self.distances.clicked.connect(lambda is_checked: store.set_view(distances=is_checked))
        self.report_view = ReportView(store, "Worked solution", self._get_blocks)
        entry_row = make_row(self.entry, clear, make_copy_button(self, store, "solution"))
        options = make_row(self.distances, self.matrices_box, None)
        self.setLayout(
            make_column(self.table, entry_row, self.error_label, options, self.report_view, margin=6)
        )
        store.subscribe(self, self._get_solution_inputs, self.report_view.refresh)
        store.subscribe(self, lambda: (store.scene.features, store.view.distances), self._update_controls)

    def _get_solution_inputs(self) -> object:
        scene, index = self.store.scene, self.store.view.point
        point = index is not None and scene.points[index]
        options = self.matrices_box.isChecked(), self.store.is_previewing, has_assumed_covariance(scene)
        return self.store.projection.model, scene.case, index, point, options

    def _get_blocks(self) -> list[Block]:
        if self.store.view.point is None:
            return [Paragraph("Click the plot or type a point above to see its worked solution.", "muted")]
        if has_assumed_covariance(self.store.scene):
            verdict = format_verdict(self.store.scene, self.store.view.point, brief=True)
            return [Paragraph(verdict, "verdict"), ASSUMED_COVARIANCE_WARNING]
        has_matrices = self.matrices_box.isHidden() or self.matrices_box.isChecked()
        with use_exact_forms(not self.store.is_previewing):
            return describe_solution(
                self.store.scene, self.store.view.point, brief=True, has_matrices=has_matrices
            )

    def _update_controls(self) -> None:
        self.entry.setPlaceholderText(f"Type or paste a point: {format_list(self.store.scene.features, 3)}")
        self.error_label.hide()
        self.distances.setChecked(self.store.view.distances)
        self.matrices_box.setVisible(len(self.store.scene.features) > MAX_UNFOLDED_FEATURES)
        self.distances.setVisible(len(self.store.scene.features) > 1)

    def _clear_entry(self) -> None:
        self.entry.setText("")
        self.error_label.hide()

    def _delete_all_points(self) -> None:
        self.store.try_edit(
            "Delete all points", lambda scene: edits.remove_points(scene, range(len(scene.points)))
        )

    def _add_points(self, text: str) -> None:
        try:
            if editing.add_points(self.store, parse_points(text, len(self.store.scene.features))):
                self._clear_entry()
        except InputError as error:
            set_optional_text(self.error_label, str(error))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Intercept a paste of several lines, which the single-line editor would join."""
        is_paste = (
            event.type() == QEvent.Type.KeyPress
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Paste)
        )
        if is_paste and "\n" in (text := QApplication.clipboard().text().strip()):
            self._add_points(text)
            return True
        return False
