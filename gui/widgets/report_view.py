"""Paragraphs, tables and matrices as selectable rich text."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QTextBrowser

from quadrica.model.reports.blocks import Block, TableBlock
from quadrica.model.reports.writers.html import PADDING, HtmlStyle, format_html, list_links, split_table

from ..store import Store
from ..theme import Role, get_colour, get_tint
from .font_metrics import get_font_metrics

PREVIEW_INTERVAL_SECONDS = 0.3
"""Laying out rich text takes longer than a frame, so during a drag it is done at most this often."""
PREVIEW_TIME_SHARE = 0.1
"""The largest share of a drag's time that a long report may take."""


def _format_tab_separated(document: QTextDocument) -> str:
    """Return the text of `document`, with each table row on one line."""
    parts, previous_row, block = [], None, document.begin()
    while block.isValid():
        cursor = QTextCursor(block)
        table = cursor.currentTable()
        row = (table.firstPosition(), table.cellAt(cursor).row()) if table and table.columns() > 1 else None
        if block.text() or (row and row[1] == 0 and table.format().width().rawValue()):  # a blank heading
            parts += ["\t" if row and row == previous_row else "\n", block.text()]
            previous_row = row
        block = block.next()
    return "".join(parts[1:]).replace("\N{NO-BREAK SPACE}", " ")


class ReportView(QTextBrowser):
    """Shows the blocks that `get_blocks` returns. It is called only while the view is visible."""

    link_clicked = Signal(object)

    def __init__(self, store: Store, name: str, get_blocks: Callable[[], list[Block]]) -> None:
        super().__init__(openLinks=False)
        self.store, self._get_blocks = store, get_blocks
        self._selected_link: object = None
        self._links: list[object] = []
        self._html = ""
        self._needs_render = True
        self._is_source_stale = self._is_content_stale = False
        self._next_preview_time = 0.0
        self._render_timer = QTimer(self, singleShot=True)
        self._render_timer.timeout.connect(self._render_if_visible)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.document().setDocumentMargin(PADDING)
        self.viewport().setMouseTracking(True)
        store.subscribe(self, lambda: store.is_previewing, self._schedule_render)
        store.subscribe(self, lambda: store.digit_count, self.refresh)
        store.subscribe(self, lambda: bool(store.problems), self.viewport().update)

    @property
    def is_stale(self) -> bool:
        """Whether the text is greyed, because it does not describe the current input."""
        return self._is_content_stale or bool(self.store.problems)

    def set_stale(self, is_stale: bool) -> None:
        """Set whether `get_blocks` returns outdated blocks. The text stays grey until it is rendered."""
        self._is_source_stale = is_stale
        if is_stale != self._is_content_stale and (is_stale or not self._needs_render):
            self._is_content_stale = is_stale
            self.viewport().update()

    def set_selected_link(self, link: object) -> None:
        """Highlight the paragraphs of `link`."""
        self._selected_link = link
        self.refresh()

    def get_text(self) -> str:
        """Return the whole text as it is copied, after rendering any pending change."""
        self._render()
        return _format_tab_separated(self.document())

    def refresh(self) -> None:
        """Request new blocks: at the next turn of the event loop, or at a lower rate during a preview."""
        self._needs_render = True
        if not self._render_timer.isActive():
            self._schedule_render()

    def _schedule_render(self) -> None:
        delay = self._next_preview_time - time.perf_counter() if self.store.is_previewing else 0
        self._render_timer.start(max(0, round(1000 * delay)))

    def _render_if_visible(self) -> None:
        if self.isVisible():
            self._render()

    def _render(self) -> None:
        if not self._needs_render:
            return
        start_time, self._needs_render = time.perf_counter(), False
        max_width, metrics = self.viewport().width() - 2 * PADDING, get_font_metrics(self.font())
        blocks: list[Block] = []
        for block in self._get_blocks():
            blocks += (
                split_table(block, max_width, metrics.get_width) if isinstance(block, TableBlock) else [block]
            )
        self._links = list_links(blocks)
        self._set_html(format_html(blocks, self._get_style(), self._selected_link))
        self.set_stale(self._is_source_stale)
        end_time = time.perf_counter()
        self._next_preview_time = end_time + max(
            PREVIEW_INTERVAL_SECONDS, (end_time - start_time) / PREVIEW_TIME_SHARE
        )

    def _get_style(self) -> HtmlStyle:
        colours = (
            get_colour(self, role) for role in (Role.Text, Role.PlaceholderText, Role.BrightText, Role.Mid)
        )
        text, muted, warning, rule = colours
        return HtmlStyle(
            self.fontInfo().pixelSize(),
            text,
            muted,
            warning,
            rule,
            get_tint(self, Role.Highlight, 0.12).name(),
        )

    def _set_html(self, html: str) -> None:
        """Replace the text and keep the scroll position. Unchanged text also keeps its selection."""
        if html == self._html:
            return
        positions = {bar: bar.value() for bar in (self.verticalScrollBar(), self.horizontalScrollBar())}
        self._html = html
        self.setHtml(html)
        if any(positions.values()):
            layout = self.document().documentLayout()
            layout.documentSizeChanged.emit(
                layout.documentSize()
            )  # completes the layout and the scroll range
            for bar, position in positions.items():
                bar.setValue(position)
            if self.hasFocus():  # otherwise the next arrow key would scroll back to the top
                self.setTextCursor(self.cursorForPosition(self.viewport().rect().center()))

    def _get_link_at(self, position: QPoint) -> object:
        """Return the link of the paragraph or table row at `position`, or None."""
        block = self.cursorForPosition(position).block()
        bounds = self.document().documentLayout().blockBoundingRect(block)
        if not bounds.top() - 3 <= position.y() + self.verticalScrollBar().value() <= bounds.bottom() + 3:
            return None
        address = QTextCursor(block).charFormat().anchorHref()
        return self._links[int(address[1:])] if address else None

    def createMimeDataFromSelection(self) -> QMimeData:
        data, document = super().createMimeDataFromSelection(), QTextDocument()
        QTextCursor(document).insertFragment(self.textCursor().selection())
        data.text()  # Qt fills every format on first access, which would overwrite the text set below
        data.setText(_format_tab_separated(document))
        return data

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._render()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.is_stale:
            with QPainter(self.viewport()) as painter:
                painter.setOpacity(0.55)
                painter.fillRect(event.rect(), self.palette().base())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_link = not event.buttons() and self._get_link_at(event.position().toPoint()) is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.IBeamCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if is_click and (link := self._get_link_at(event.position().toPoint())) is not None:
            self.link_clicked.emit(link)
