"""A table of rows and their diagnostics. Only visible cells are formatted, so its size does not matter."""

import heapq
import html

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from quadrica.model.analysis.row_diagnostics import SORT_KEYS, RowDiagnostics
from quadrica.model.arrays import Indices
from quadrica.model.data.rows import EXCLUDED, PAINTED_LINE
from quadrica.model.formatting import format_number
from quadrica.model.stats.gaussians import OUTLIER_TYPICALITY

from ..state.row_selection import NO_ROWS
from ..theme import Role, em_to_pixels

type Index = QModelIndex | QPersistentModelIndex
COLUMNS = frozendict(
    {
        "Line": "The line of the row in its file",
        "Label": "The class that the row has",
        "Decision": "The class that the rule decides",
        "P(label)": "The posterior of the row's own label; – if the fit is singular without the row",
        "Typicality": f"P(χ² > d²) for the nearest class. Below {OUTLIER_TYPICALITY:g} marks an outlier",
        "Set": "Whether the row is in the fit, a test row, or out (excluded)",
    }
)
"""The title and tooltip of each of SORT_KEYS."""
ID_COLUMN = "Id", "The id of the row. This column sorts in the order of the file"
"""It takes the position of "Line" if the rows have ids."""
LINE, LABEL, DECISION, POSTERIOR, TYPICALITY, SET = range(len(COLUMNS))
MAX_SELECTION_RANGES = 2_000
"""Qt's selections take time quadratic in their number of ranges."""
_ROOT = QModelIndex()
_TEXT_ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole
_ALIGNMENT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value


class RowModel(QAbstractTableModel):
    """Shows the rows `order` (m,) of `diagnostics`."""

    diagnostics: RowDiagnostics | None = None
    order = NO_ROWS

    @property
    def has_ids(self) -> bool:
        return self.diagnostics is not None and self.diagnostics.rows.ids is not None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if orientation != Qt.Orientation.Horizontal or role not in _TEXT_ROLES:
            return None
        title, tooltip = ID_COLUMN if section == LINE and self.has_ids else list(COLUMNS.items())[section]
        return tooltip if role == Qt.ItemDataRole.ToolTipRole else title

    def format_cell(self, position: int, column: int) -> tuple[str, Role]:
        """Return the text and the colour of `column` in the table's row `position`."""
        item, row = self.diagnostics, self.order[position]
        assert item is not None
        flags, is_marked = item.rows.flags[row], False
        if column == LINE:
            line = item.rows.lines[row]
            text = (
                "new" if line == PAINTED_LINE else item.rows.format_name(row) if self.has_ids else str(line)
            )
        elif column == LABEL:
            text = item.action_names[item.rows.labels[row]]
        elif column == DECISION:
            text = "–" if np.isnan(item.posteriors[row]) else item.action_names[item.actions[row]]
            is_marked = item.is_wrong[row]
        elif column == SET:
            text = "out" if flags & EXCLUDED else "test" if flags else "fit"
        else:
            value = float((item.posteriors if column == POSTERIOR else item.typicality)[row])
            text = "–" if np.isnan(value) else f"{value:.3f}" if value >= 0.001 else format_number(value, 1)
            is_marked = column == TYPICALITY and value < OUTLIER_TYPICALITY
        return text, Role.PlaceholderText if flags & EXCLUDED else Role.BrightText if is_marked else Role.Text

    def data(self, index: Index, role: int = 0) -> str | None:
        if role not in _TEXT_ROLES:
            return None
        text = self.format_cell(index.row(), index.column())[0]
        if role != Qt.ItemDataRole.ToolTipRole:
            return text
        if index.column() == LINE and self.has_ids and self.diagnostics:
            line = self.diagnostics.rows.lines[self.order[index.row()]]
            text = text if line == PAINTED_LINE else f"{text}, line {line}"
        return f"<p>{html.escape(text)}</p>"


class _CellDelegate(QStyledItemDelegate):
    """The default delegate asks the model for seven roles of every cell, which makes scrolling slow."""

    def __init__(self, table: RowTable) -> None:
        super().__init__(table)
        self._model = table.row_model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, rect, palette = index.column(), option.rect, option.palette
        text, role = self._model.format_cell(index.row(), column)
        if QStyle.StateFlag.State_Selected in option.state:
            painter.fillRect(rect, palette.highlight())
            role = Role.HighlightedText
        rect = rect.adjusted(4, 0, -4, 0)
        if column in (LINE, LABEL, DECISION):
            text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideMiddle, rect.width())
        painter.setPen(palette.color(role))
        painter.drawText(rect, _ALIGNMENT, text)


class RowTable(QTableView):
    """Its header selects a sort key, but the owner sorts."""

    rows_selected = Signal(object)
    """The indices (m,) in the rows of the rows that the user selected."""
    delete_pressed = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.row_model, self._is_updating = RowModel(self), False
        self.setModel(self.row_model)
        self.setItemDelegate(_CellDelegate(self))
        self.setAccessibleName("Rows")
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # With the table's selection, painting the header would test every row of a selected column.
        header.setSelectionModel(QItemSelectionModel(self.row_model, header))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSortIndicator(LINE, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)  # the model's own sort does nothing
        self.selectionModel().selectionChanged.connect(self._emit_selection)

    @property
    def sort_order(self) -> tuple[str, bool]:
        """One of SORT_KEYS, and whether it descends."""
        header = self.horizontalHeader()
        is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return list(SORT_KEYS)[header.sortIndicatorSection()], is_descending

    def show_rows(self, diagnostics: RowDiagnostics | None, order: Indices) -> None:
        """Show the rows `order` (m,) of `diagnostics`, at the same scroll position."""
        model, position, self._is_updating = self.row_model, self.verticalScrollBar().value(), True
        is_resized = len(order) != len(model.order)
        if is_resized:
            model.beginResetModel()
        model.diagnostics, model.order = diagnostics, order
        if is_resized:
            model.endResetModel()
        self._is_updating = False
        self.setColumnHidden(SET, not (diagnostics and diagnostics.rows.flags.any()))
        self._distribute_width()
        self.horizontalHeader().viewport().update()
        self.verticalScrollBar().setValue(position)
        self.viewport().update()

    def _distribute_width(self) -> None:
        measure, titles, item = (
            self.fontMetrics().horizontalAdvance,
            list(COLUMNS),
            self.row_model.diagnostics,
        )
        widths = {column: measure(titles[column]) + 20 for column in (POSTERIOR, TYPICALITY)}
        widths[SET] = 0 if self.isColumnHidden(SET) else measure(titles[SET]) + 20
        digits, min_label_width = "0" * len(str(item.rows.lines.max())) if item else "", 0
        widths[LINE] = max(measure(titles[LINE]) + 20, measure(digits) + 10)
        if item and item.rows.ids is not None:  # ids may need scrolling, or else every name would be elided
            ids = heapq.nlargest(50, item.rows.ids[:: max(1, len(item.rows) // 5000)].tolist(), key=len)
            widths[LINE] = max(widths[LINE], min(max(map(measure, ids)) + 14, em_to_pixels(self, 10)))
            min_label_width = min(max(map(measure, item.action_names)) + 10, em_to_pixels(self, 7))
        remaining = self.viewport().width() - sum(widths.values())
        widths[DECISION] = max(remaining // 2, measure(titles[DECISION]) + 20, min_label_width)
        widths[LABEL] = max(remaining - widths[DECISION], measure(titles[LABEL]) + 10, min_label_width)
        for column, width in widths.items():
            if width:
                self.setColumnWidth(column, width)

    def get_selected_rows(self) -> Indices:
        """Return the indices (m,) in the rows of the highlighted rows."""
        selection, is_selected = self.selectionModel().selection(), np.zeros(len(self.row_model.order), bool)
        for index in range(selection.count()):
            is_selected[selection.at(index).top() : selection.at(index).bottom() + 1] = True
        return self.row_model.order[is_selected]

    def _emit_selection(self) -> None:
        if not self._is_updating:
            self.rows_selected.emit(self.get_selected_rows())

    def highlight_rows(self, rows: Indices, *, scrolls: bool) -> None:
        """Highlight the listed ones of `rows` (m,), or none if they form too many ranges.

        With `scrolls`, the first becomes current and visible.
        """
        model, selection = self.row_model, QItemSelection()
        is_selected = np.isin(model.order, rows, kind="table")
        edges = np.flatnonzero(np.diff(is_selected, prepend=False, append=False)).reshape(-1, 2)
        for start, stop in edges.tolist() if len(edges) <= MAX_SELECTION_RANGES else ():
            selection.select(model.index(start, 0), model.index(stop - 1, SET))
        self._is_updating, flags = True, QItemSelectionModel.SelectionFlag
        self.selectionModel().select(selection, flags.ClearAndSelect)
        if scrolls and len(edges):
            self.selectionModel().setCurrentIndex(model.index(int(edges[0, 0]), 0), flags.NoUpdate)
            self.scrollTo(self.currentIndex())
        self._is_updating = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._distribute_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_pressed.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            column = (self.horizontalHeader().sortIndicatorSection() + step) % (
                SET + (not self.isColumnHidden(SET))
            )
            self.sortByColumn(column, Qt.SortOrder.AscendingOrder)
            self.horizontalScrollBar().setValue(self.horizontalHeader().sectionPosition(column))
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and len(self.row_model.order):
            self.selectRow(0 if event.key() == Qt.Key.Key_Home else len(self.row_model.order) - 1)
        elif (
            not event.text().strip()
            or event.matches(QKeySequence.StandardKey.SelectAll)
            or event.text() < " "
        ):
            super().keyPressEvent(event)  # but not its search for typed text, which visits every row
