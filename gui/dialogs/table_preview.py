"""The first rows of a table, tinted by how they are used."""

from collections.abc import Collection

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from quadrica.model.arrays import Indices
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

    def set_roles(
        self, labels: Collection[int], features: Collection[int], used_rows: Indices | None
    ) -> None:
        """Tint the columns `labels` and the rows not in the sorted `used_rows`, and dim unused columns."""
        skipped_rows = (
            set() if used_rows is None else set(range(MAX_ROWS)) - set(used_rows[:MAX_ROWS].tolist())
        )
        for column in range(self.columnCount()):
            column_tint = get_tint(self, Role.Highlight, 0.16 if column in labels else 0)
            text_role = Role.Text if column in features or column in labels else Role.PlaceholderText
            for row in range(self.rowCount()):
                if item := self.item(row, column):
                    item.setBackground(
                        get_tint(self, Role.BrightText, 0.13) if row in skipped_rows else column_tint
                    )
                    item.setForeground(self.palette().brush(text_role))
