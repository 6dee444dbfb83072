"""The tool of the feature-space plots. What is under the pointer at the press decides what a drag does."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from quadrica.model.arrays import Floats
from quadrica.model.document import edits
from quadrica.model.document.point_names import format_point_name
from quadrica.model.errors import InputError
from quadrica.model.plotting.artists import Artist, Label, Polylines

from ...controllers import editing
from ...theme import Role, get_colour
from ...widgets.controls import escape_mnemonics
from ..canvas import Canvas
from ..row_picking import select_row_at
from .handles import UNDO_LABELS, Handle, Handles
from .navigation import NavigationTool

PICK_RADIUS = 12
CLICK_TOLERANCE = 4
"""Both are in logical pixels."""
PAIR_COLOUR = "#e0a000"


@dataclass
class _Drag:
    """A drag that began at `start`, of `handle` or else of the background.

    Attributes:
        offset: The pixels (2,) from the pointer to the handle, so that it moves without a jump.
        initial_axes: For an axis handle, the class's semi-axes at the press.
    """

    start: QPointF
    handle: Handle | None
    offset: Floats
    initial_axes: Floats
    has_moved: bool = False


class ClassTool(NavigationTool):
    """Drags means, test points and ellipses, adds a test point on a click, and otherwise pans."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.handles = Handles(canvas)
        self.hovered: Handle | None = None
        self.row_note: tuple[str, Floats] | None = None
        """The description of the row under the pointer, and its pixel."""
        self._drag: _Drag | None = None
        self._placed_class: int | None = None
        store = self.store
        store.scene_opened.connect(self.cancel)
        store.subscribe(
            canvas,
            lambda: (len(store.scene.classes), store.projection.kind, getattr(store.view, canvas.slot)),
            self.cancel,
        )

    def start_placing(self) -> None:
        """Let the next click set the mean of the selected class, or else of the first."""
        if self._check_editable():
            self._placed_class = index = self.store.selected_class or 0
            self.store.select_class(index)
            self.store.post_message(
                f"Click where the mean of {self.store.scene.names[index]} goes. Esc cancels."
            )
            self.canvas.viewport().setCursor(Qt.CursorShape.CrossCursor)
            self.canvas.setFocus()

    def cancel(self) -> bool:
        was_placing, self._placed_class = self._placed_class is not None, None
        self.canvas.viewport().unsetCursor()
        return was_placing

    def end_drag(self) -> None:
        self._drag = self.hovered = self.row_note = None

    def _check_editable(self) -> bool:
        if not self.store.projection.is_editable:
            self.store.post_message(
                "The Fisher plane is for looking. Choose a slice or a marginal to move things."
            )
        return self.store.projection.is_editable

    def _get_data_position(self, position: QPointF, offset: Floats | float = 0.0) -> Floats:
        viewport = self.canvas.axes.viewport
        return viewport.snap_to_grid(viewport.to_data(self.canvas.map_to_pixel(position) + offset))

    def _find_handle(self, position: QPointF) -> Handle | None:
        return self.handles.find_nearest(
            self.canvas.map_to_pixel(position), PICK_RADIUS * self.canvas.devicePixelRatioF()
        )

    def has_target(self, position: QPointF) -> bool:
        """Test whether a press at `position` would place a mean or take a handle."""
        return self._placed_class is not None or self._find_handle(position) is not None

    def _find_arrow(self, position: QPointF) -> int | None:
        radius = PICK_RADIUS * self.canvas.devicePixelRatioF()
        return self.handles.find_arrow(self.canvas.map_to_pixel(position), radius)

    def _move_handle(self, handle: Handle, position: Floats) -> None:
        self.store.try_edit(
            UNDO_LABELS[handle.kind], lambda scene: self.handles.move_handle(scene, handle, position)
        )

    def _add_point(self, position: Floats) -> None:
        if self.store.projection.drops_features:
            self.store.post_message(
                "A click here would not give the hidden coordinates. Type the point, or choose a slice."
            )
        else:
            editing.add_points(self.store, self.store.projection.slice.lift_point(position)[None])

    def press(self, event: QMouseEvent) -> bool:
        position, placed_class = event.position(), self._placed_class
        if placed_class is not None:
            self.cancel()
            self._move_handle(Handle("mean", placed_class), self._get_data_position(position))
            return False
        if not self._find_handle(position) and self._find_arrow(position) is not None:
            self.fit_view()
            return False
        drag = _Drag(position, self._find_handle(position), np.zeros(2), np.eye(2))
        if (handle := drag.handle) is None:
            super().press(event)
        else:
            pixel = self.canvas.axes.viewport.to_pixels(self.handles.locate(handle.kind)[handle.index])
            drag.offset = pixel - self.canvas.map_to_pixel(position)
            if handle.kind == "axis":
                drag.initial_axes = self.handles.get_semi_axes(self.store.selected_class or 0)
            else:
                (self.store.select_class if handle.kind == "mean" else self.store.select_point)(handle.index)
        self._drag, self.row_note = drag, None
        return True

    def accepts_double_click(self, position: QPointF) -> bool:
        return self._find_handle(position) is not None

    def drag(self, event: QMouseEvent) -> None:
        if (drag := self._drag) is None:
            return
        drag.has_moved |= (event.position() - drag.start).manhattanLength() > CLICK_TOLERANCE
        if not drag.has_moved:
            return
        if (handle := drag.handle) is None:
            super().drag(event)
        elif self._check_editable():
            position = self._get_data_position(event.position(), drag.offset)
            edit = partial(self.handles.move_handle, handle=handle, position=position)
            if handle.kind == "axis":
                edit = partial(
                    self.handles.reshape_class,
                    handle=handle,
                    initial_axes=drag.initial_axes,
                    position=position,
                )
            with suppress(InputError):  # a degenerate ellipse keeps its last valid shape
                self.store.preview_edit(UNDO_LABELS[handle.kind], edit)

    def release(self) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.handle:
            self.store.commit_preview()
        elif drag and not drag.has_moved and not select_row_at(self.canvas, drag.start):
            self._add_point(self._get_data_position(drag.start))

    def hover(self, position: QPointF | None) -> str:
        plot, viewport = self.handles.plot, self.canvas.axes.viewport
        handle, row_note, description = None, None, ""
        if position is not None:
            pixel, radius = (
                self.canvas.map_to_pixel(position),
                PICK_RADIUS * self.canvas.devicePixelRatioF() / 2,
            )
            handle = self._find_handle(position) if self._placed_class is None else None
            row_text = None if handle else plot.describe_nearest_row(viewport, pixel, radius)
            row_note, description = (
                (row_text, pixel) if row_text else None,
                plot.describe_position(viewport, pixel),
            )
            if (index := self._find_arrow(position)) is not None:
                description = f"Click to show {self.store.scene.names[index]} too"
        if self._placed_class is None:
            self.canvas.viewport().setCursor(
                Qt.CursorShape.OpenHandCursor if handle else Qt.CursorShape.ArrowCursor
            )
        if handle != self.hovered or row_note or self.row_note:
            self.hovered, self.row_note = handle, row_note
            self.canvas.refresh()
        return description

    def nudge(self, offset: Floats, pans: bool) -> None:
        projection, viewport, handle = self.store.projection, self.canvas.axes.viewport, self.handles.selected
        if pans or handle is None:
            super().nudge(offset, pans)
        elif self._check_editable():
            start = np.nan_to_num(
                (projection.means if handle.kind == "mean" else projection.points)[handle.index]
            )
            self._move_handle(
                handle, np.where(offset, viewport.snap_to_grid(start + offset * viewport.step), start)
            )

    def fill_context_menu(self, menu: QMenu, position: QPointF) -> None:
        store, handle, point = self.store, self._find_handle(position), self._get_data_position(position)
        projection = store.projection

        def add_action(target: QMenu, text: str, run: Callable[[], object], is_enabled: bool = True) -> None:
            target.addAction(escape_mnemonics(text), run).setEnabled(is_enabled)

        add_action(
            menu, "Add a test point here", lambda: self._add_point(point), not projection.drops_features
        )
        mean_menu = menu.addMenu("Move a mean here")
        mean_menu.setEnabled(projection.is_editable)
        for index, name in enumerate(store.scene.names):
            add_action(mean_menu, name, partial(self._move_handle, Handle("mean", index), point))
        add_action(
            menu,
            "Add a class here",
            lambda: editing.add_class(store, projection.slice.lift_point(point)),
            not projection.drops_features,
        )
        if handle and handle.kind == "point":
            edit = partial(edits.remove_points, indices=[handle.index])
            add_action(
                menu,
                f"Delete point {format_point_name(store.scene, handle.index)}",
                lambda: store.try_edit("Delete point", edit),
            )
        elif handle and handle.kind == "mean":
            add_action(
                menu,
                f"Delete class {store.scene.names[handle.index]}",
                lambda: editing.remove_class(store, handle.index),
            )

    def build_overlay(self) -> list[Artist]:
        plot, style = self.handles.plot, self.handles.plot.style
        artists = self.handles.build_arrows()
        if self.store.selected_pair and not self.canvas.hides_answers:
            lines = plot.trace_pair_boundary(self.store.selected_pair, self.canvas.axes.viewport)
            artists.append(Polylines(lines, PAIR_COLOUR, 4.5 * style.line_width, opacity=0.6))
        dragged_handle = self._drag.handle if self._drag and self._drag.has_moved else None
        if not dragged_handle or dragged_handle.kind != "mean":  # the pointer marks a dragged mean
            artists += self.handles.build_artists(self.hovered, get_colour(self.canvas, Role.Highlight))
        if self.row_note:
            (text, (x, y)), size = self.row_note, style.font_size
            candidates = np.array(
                [(x + sign * size, y - 0.5 * size, (1 - sign) / 2, 1.0) for sign in (1, -1)]
            )
            artists.append(
                Label(text, candidates, style.foreground_colour, 0.92 * size, False, style.background_colour)
            )
        return artists
