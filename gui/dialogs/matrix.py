"""The dialog that shows and edits a covariance matrix too large for its card."""

import math

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from ..store import Store
from ..widgets.buffered_table import make_problem_label
from ..widgets.covariance_table import CovarianceTable
from ..widgets.layouts import make_column
from ..widgets.messages import report_input_errors


class MatrixDialog(QDialog):
    """Edits reach the scene at once. While the typed matrix is invalid, the dialog stays open."""

    def __init__(self, parent: QWidget, store: Store, class_index: int) -> None:
        super().__init__(parent)
        scene, screen_size = store.scene, self.screen().availableSize()
        self.setWindowTitle("Shared Σ" if scene.case.shared else f"Σ of {scene.names[class_index]}")
        self.table = table = CovarianceTable(store, class_index, math.inf)
        table.max_visible_rows = int(
            0.65 * screen_size.height() / table.verticalHeader().defaultSectionSize()
        )
        table.horizontalHeader().show()
        table.verticalHeader().show()
        table.set_max_width(int(0.85 * screen_size.width()))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.buttons()[0].setProperty("autoDefault", False)
        buttons.rejected.connect(self.reject)
        layout = make_column(table, make_problem_label(table.edit_buffer), buttons, margin=12)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        table.setFocus()
        table.move_to_next_cell(forward=True, start=-1)

    def reject(self) -> None:
        self.table.close_editor()
        if self.table.edit_buffer.problem:
            self.table.reject(f"{self.table.edit_buffer.problem} Or press Esc in the table to restore it.")
        else:
            self.table.edit_buffer.discard()
            super().reject()


def edit_matrix(parent: QWidget, store: Store, class_index: int) -> None:
    """Show the whole covariance matrix of class `class_index`."""
    with report_input_errors(parent):
        store.require_valid_input()
        dialog = MatrixDialog(parent, store, class_index)
        dialog.exec()
        dialog.deleteLater()
