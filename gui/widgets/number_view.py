"""A fast table of numbers, without editing."""

import math
import re
from functools import lru_cache
from html import escape

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QSizePolicy,
    QTableView,
)

from quadrica.model.formatting import format_number
from quadrica.model.io.literals.number_literals import format_exact, format_simplified

from ..theme import Role, em_to_pixels
from .font_metrics import get_font_metrics

type ModelIndex = QModelIndex | QPersistentModelIndex
REPAINT_INTERVAL_MS = 33
"""Nobody reads numbers that change faster, and painting them takes a tenth of a frame."""
_ROOT = QModelIndex()
_ALIGNMENT = (
    Qt.AlignmentFlag.AlignRight.value | Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextDontClip.value
)
_TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)


@lru_cache(maxsize=4096)
def format_cell_number(value: float, max_characters: int) -> str:
    """Return the most precise text of `value` that fits in `max_characters`, or else the shortest."""
    exact = format_simplified(value).replace("-", "−")
    shortest = re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.0e}").replace("-", "−")
    options = [format_number(value, digits) for digits in (5, 4, 3, 2, 1)]
    if "/" not in exact or len(exact.lstrip("−")) <= 4:  # 1/3 was typed; 239/18 is a fitted mean
        options.insert(0, exact)
    return next((text for text in options if len(text) <= max_characters), shortest)


class _TableModel(QAbstractTableModel):
    def __init__(self, table: NumberView) -> None:
        super().__init__(table)
        self.table, self.shape = table, (0, 0)

    def rowCount(self, parent: ModelIndex = _ROOT) -> int:
        return self.shape[0]

    def columnCount(self, parent: ModelIndex = _ROOT) -> int:
        return self.shape[1]

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = index.isValid() and self.table.is_editable(index.row(), index.column())
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: ModelIndex, role: int = 0) -> str | None:
        if role in _TEXT_ROLES:
            return self.table.get_text(index.row(), index.column(), 24)
        if (
            role == Qt.ItemDataRole.ToolTipRole
            and (value := self.table.get_value(index.row(), index.column())) is not None
        ):
            return format_exact(value)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role not in (*_TEXT_ROLES, Qt.ItemDataRole.ToolTipRole):
            return None
        is_column = orientation == Qt.Orientation.Horizontal
        heading = self.table.get_heading(section, is_column)
        if role == Qt.ItemDataRole.DisplayRole:
            return self.table.elided_headings[is_column].get(heading, heading)
        return heading if role in _TEXT_ROLES else f"<p>{escape(heading)}</p>"


class NumberView(QTableView):
    """Subclasses implement `get_value`. `name` is the accessible name."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.elided_headings: list[dict[str, str]] = [{}, {}]
        """For the rows, and for the columns."""
        self._repaint_timer = QTimer(self, singleShot=True, interval=REPAINT_INTERVAL_MS)
        self._repaint_timer.timeout.connect(self._flush_repaint)
        self._is_repaint_pending = False
        self._model = _TableModel(self)
        self.setModel(self._model)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for header, size in ((self.horizontalHeader(), 4.7), (self.verticalHeader(), 1.85)):
            header.setMinimumSectionSize(1)
            header.setDefaultSectionSize(em_to_pixels(self, size))
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def get_value(self, row: int, column: int) -> float | None:
        """Return the number in a cell, or None if it has none."""
        raise NotImplementedError

    def is_editable(self, row: int, column: int) -> bool:
        """Return whether a cell accepts input."""
        return True

    def get_heading(self, section: int, is_column: bool) -> str:
        """Return the heading of column or row `section`."""
        return str(section + 1)

    def get_text(self, row: int, column: int, max_characters: int) -> str:
        """Return the text of a cell that has space for `max_characters`."""
        value = self.get_value(row, column)
        return "" if value is None else format_cell_number(value, max_characters)

    def get_cell_colours(self, row: int, column: int) -> tuple[QColor | None, Role]:
        """Return a cell's background colour, or None for the default, and the role of its text."""
        if self.is_editable(row, column):
            return None, Role.Text
        return self.palette().color(Role.AlternateBase), Role.PlaceholderText

    @property
    def shape(self) -> tuple[int, int]:
        return self._model.shape

    def set_shape(self, row_count: int, column_count: int) -> None:
        """Set the number of rows and columns, and repaint."""
        if (row_count, column_count) != self.shape:
            self._model.beginResetModel()
            self._model.shape = row_count, column_count
            self._model.endResetModel()
        self.schedule_repaint()

    def schedule_repaint(self) -> None:
        """Repaint the cells: at once, or as soon as REPAINT_INTERVAL_MS have passed since the last time."""
        if not self._repaint_timer.isActive():
            self.viewport().update()
            self._repaint_timer.start()
        else:
            self._is_repaint_pending = True

    def _flush_repaint(self) -> None:
        if self._is_repaint_pending:
            self._is_repaint_pending = False
            self.schedule_repaint()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # a clipped column has different text, so its pixels cannot be reused

    def format_values(self) -> str:
        """Return all values as tab-separated text."""
        row_count, column_count = self.shape
        cells = ([self.get_value(row, column) for column in range(column_count)] for row in range(row_count))
        return "\n".join("\t".join(repr(value) for value in row if value is not None) for row in cells)

    def paintEvent(self, event: QPaintEvent) -> None:
        # One pass in Python costs a tenth of the view asking the model for every role of every cell.
        area, (row_count, column_count) = self.viewport().rect(), self.shape
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, self.palette().color(Role.Base))
            if not row_count or not column_count:
                return
            header, grid_colour = self.horizontalHeader(), self.palette().color(Role.Mid)
            first_row, row_height = max(self.rowAt(0), 0), self.rowHeight(0)
            rows = range(first_row, min(row_count, first_row + math.ceil(area.height() / row_height)))
            top, height = self.rowViewportPosition(first_row), row_height * len(rows)
            for position in range(max(header.visualIndexAt(0), 0), column_count):
                column = header.logicalIndex(position)
                bounds = QRect(self.columnViewportPosition(column), top, self.columnWidth(column), row_height)
                if bounds.x() > area.width():
                    break
                self._paint_column(painter, column, rows, bounds)
                painter.fillRect(bounds.right(), top, 1, height, grid_colour)
            for y in range(top + row_height - 1, top + height, row_height):
                painter.fillRect(0, y, header.length(), 1, grid_colour)
            painter.fillRect(0, 0, header.length(), header.isHidden(), grid_colour)
            painter.fillRect(0, 0, self.verticalHeader().isHidden(), height, grid_colour)
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(self.palette().color(Role.Highlight))
                for inset in (0, 1):
                    painter.drawRect(
                        self.visualRect(self.currentIndex()).adjusted(inset, inset, -inset, -inset)
                    )

    def _paint_column(self, painter: QPainter, column: int, rows: range, first_cell: QRect) -> None:
        font, pen_role = get_font_metrics(self.font()), None
        x, y, width, height = first_cell.x(), first_cell.y(), first_cell.width(), first_cell.height()
        max_characters = int((width - 4) / font.get_width("0"))
        right = min(x + width, self.viewport().width())
        visible_width = right - max(x, 0)
        for row in rows:
            text = self.get_text(row, column, max_characters)
            if visible_width < width:  # a partly visible number could be misread
                text = next(
                    (option for option in (text, "…") if font.get_width(option) <= visible_width - 5), ""
                )
            background, role = self.get_cell_colours(row, column)
            if background:
                painter.fillRect(x, y, width, height, background)
            if role is not pen_role:
                painter.setPen(self.palette().color(pen_role := role))
            painter.drawText(x, y, right - 5 - x, height, _ALIGNMENT, text)
            y += height
