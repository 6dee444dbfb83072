"""The first rows of a table, tinted by how they are used."""

from collections.abc import Collection

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from quadrica.model.arrays import Mask
from quadrica.model.io.tables.escaping import normalise_label
from quadrica.model.io.tables.table import Table

from ..theme import Role, em_to_pixels, get_tint

MAX_ROWS, MAX_COLUMNS = 30, 300


class TablePreview(QTableWidget):
    """A read-only grid whose rows are numbered by their lines in the file."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The first rows")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(em_to_pixels(self, 1.85))

    def set_table(self, table: Table) -> None:
        """Show the first rows of `table`."""
        rows = table.sample[:MAX_ROWS]
        self.setRowCount(len(rows))
        self.setColumnCount(min(len(table.names), MAX_COLUMNS))
        self.setHorizontalHeaderLabels(table.names)
        self.setVerticalHeaderLabels([str(row.line) for row in rows])
        for row_index, row in enumerate(rows):
            for column_index, cell in enumerate(row.cells[:MAX_COLUMNS]):
                self.setItem(row_index, column_index, QTableWidgetItem(normalise_label(cell[:40])))
        self.resizeColumnsToContents()

    def set_roles(self, label: int, features: Collection[int], is_used: Mask | None) -> None:
        """Tint the column `label` and the rows where `is_used` (n,) is false, and dim the unused columns."""
        skipped_rows = (
            set() if is_used is None else {row for row, used in enumerate(is_used[:MAX_ROWS]) if not used}
        )
        for column in range(self.columnCount()):
            column_tint = get_tint(self, Role.Highlight, 0.16 * (column == label))
            text_role = Role.Text if column in features or column == label else Role.PlaceholderText
            for row in range(self.rowCount()):
                if item := self.item(row, column):
                    item.setBackground(
                        get_tint(self, Role.BrightText, 0.13) if row in skipped_rows else column_tint
                    )
                    item.setForeground(self.palette().brush(text_role))
