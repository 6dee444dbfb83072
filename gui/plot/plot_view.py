"""The interactive plot: it passes mouse and key events to the tool that the plot type names."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QMenu

from quadrica.model.plotting.artists import Artist

from ..store import Store
from .canvas import Canvas, PlotSlot
from .row_picking import build_selected_rows
from .tools.base import Tool
from .tools.classes import ClassTool
from .tools.direction import ArrowTool, DirectionTool
from .tools.edit import EditTool
from .tools.paint import PaintTool
from .tools.pairs import PairsTool
from .tools.rotate import RotateTool

ARROW_DIRECTIONS = frozendict(
    {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
)


class PlotView(Canvas):
    """A canvas with mouse tools."""

    pointer_moved = Signal(str)
    """A description of what is under the pointer."""
    copy_requested = Signal()
    context_menu_created = Signal(QMenu)
    """A receiver may append to the menu."""

    def __init__(self, store: Store, slot: PlotSlot = "plot") -> None:
        super().__init__(store, slot)
        self.class_tool, self._arrow_tool = ClassTool(self), ArrowTool(self)
        self._tools: dict[str, Tool] = {
            "none": Tool(self),
            "classes": self.class_tool,
            "pairs": PairsTool(self),
            "paint": PaintTool(self),
            "edit": EditTool(self),
            "rotate": RotateTool(self),
            "direction": DirectionTool(self),
            "arrow": self._arrow_tool,
        }
        self._pressed_tool: Tool | None = None
        store.commit_requested.connect(self._end_drag)

    @property
    def tool(self) -> Tool:
        name, is_painting = self.axes.plot.tool, self.store.is_painting and not self.is_slide
        return self._pressed_tool or self._tools["paint" if name == "classes" and is_painting else name]

    def _find_tool(self, position: QPointF) -> Tool:
        """Return the tool for the pointer at `position`. A handle takes precedence over the arrow."""
        tool = self.tool
        is_on_arrow = tool is self.class_tool and self._arrow_tool.is_on_arrow(position)
        return self._arrow_tool if is_on_arrow and not self.class_tool.has_target(position) else tool

    @property
    def is_pressed(self) -> bool:
        return self._pressed_tool is not None

    def _end_drag(self) -> None:
        if self._pressed_tool:
            self._pressed_tool = None
            self.refresh()
        for tool in self._tools.values():
            tool.end_drag()

    def build_overlay(self) -> list[Artist]:
        return [*build_selected_rows(self), *self._tools[self.axes.plot.tool].build_overlay()]

    def _hover(self, position: QPointF) -> None:
        is_inside = self.get_logical_area().contains(position)
        description = self._find_tool(position).hover(position) if is_inside else self.tool.hover(None)
        self.pointer_moved.emit("" if self.hides_answers else description)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.get_logical_area().contains(event.position()):
            self.store.commit_pending_edit()
            tool = self._find_tool(event.position())
            self._pressed_tool = tool if tool.press(event) else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool.accepts_double_click(event.position()):
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_tool:
            self._pressed_tool.drag(event)
        else:
            self._hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            tool, self._pressed_tool = self._pressed_tool, None
            super().mouseReleaseEvent(event)  # ends any pan of the view box
            if tool:
                tool.release()
                self.refresh()
            self._hover(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        if not self._pressed_tool:
            self._hover(QPointF(-1, -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._pressed_tool:
            self.tool.scroll(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.tool.zoom(1 / max(1 + event.value(), 0.1), event.position())
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = Qt.Key(event.key()), event.modifiers()
        if key == Qt.Key.Key_Escape and (self.tool.cancel() or self._pressed_tool):
            self._end_drag()
            self.store.cancel_preview()
            self.store.post_message("Cancelled.")
        elif key == Qt.Key.Key_Escape and self.store.is_painting:
            self.store.set_painting(False)
        elif key in ARROW_DIRECTIONS:
            length = (40 if modifiers & Qt.KeyboardModifier.ShiftModifier else 4) * self.devicePixelRatioF()
            self.tool.nudge(
                np.multiply(ARROW_DIRECTIONS[key], length),
                bool(modifiers & Qt.KeyboardModifier.ControlModifier),
            )
            if isinstance(self.tool, RotateTool):  # the status bar shows the camera
                self._hover(self.get_logical_area().center())
        else:
            event.ignore()

    def build_context_menu(self, position: QPointF) -> QMenu:
        """Return the menu for a right click at `position`."""
        menu = QMenu(self)
        self._find_tool(position).fill_context_menu(menu, position)
        menu.addSeparator()
        self.context_menu_created.emit(menu)
        if not self.is_slide:
            menu.addSeparator()
            menu.addAction("Copy image", self.copy_requested.emit)
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        area = self.get_logical_area()
        position = area.center() if event.reason() == event.Reason.Keyboard else QPointF(event.pos())
        if not self._pressed_tool and area.contains(position):
            menu = self.build_context_menu(position)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(self.mapToGlobal(position.toPoint()))

    def start_placing_mean(self) -> None:
        """Let the next click set the mean of the selected class."""
        self.store.set_painting(False)
        if self.tool is self.class_tool:
            self.class_tool.start_placing()
        else:
            self.store.post_message("A mean is placed on the Regions plot. Choose that plot first.")
