"""Turning the direction of the projection plot: on that plot, and by its arrow on the regions."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from quadrica.model.arrays import Floats
from quadrica.model.geometry.direction import DIRECTION_TITLES, Direction, compute_unit_vector
from quadrica.model.plots.layers.direction import DirectionLayer, find_shown_projection

from ...store import Store
from ..row_picking import select_row_at
from .base import Tool

DEGREES_PER_PIXEL = 0.3
SNAP_DEGREES = 2
ARROW_PICK_RADIUS = 7
"""In logical pixels. The tip has twice this radius."""


def set_direction(store: Store, direction: Direction) -> None:
    """Set the direction of the projection plot, if that is shown."""
    if store.view.shows_plot("projection"):
        store.set_view(direction=direction)
    else:
        store.post_message("The direction belongs to the Projection plot. Choose that plot first.")


def _get_scales(store: Store) -> Floats:
    """Return the range (2,) of each feature in a square plot. Angles are measured in these units."""
    return np.array(store.projection.get_square_limits().spans)[list(store.view.axes)]


def _measure_angle(store: Store, vector: Floats) -> float:
    x, y = (vector * _get_scales(store)).tolist()
    return math.degrees(math.atan2(y, x))


def _convert_angle(store: Store, angle: float, *, snaps: bool) -> Direction:
    """Return the direction at `angle`, a value of `_measure_angle`, or a named one near it if `snaps`."""
    for name in DIRECTION_TITLES if snaps else ():
        vector = compute_unit_vector(store.scene.classifier.classes, name)
        if vector.any() and abs(math.remainder(_measure_angle(store, vector) - angle, 360)) < SNAP_DEGREES:
            return name
    radians, (x_scale, y_scale) = math.radians(round(angle)), _get_scales(store).tolist()
    return round(math.degrees(math.atan2(math.sin(radians) / y_scale, math.cos(radians) / x_scale)), 9)


def turn_direction(store: Store, degrees: float) -> None:
    """Turn the direction by `degrees` from the first feature towards the second."""
    if projected := find_shown_projection(store.scene, store.view):
        angle = _measure_angle(store, projected.vector) + degrees
        store.set_view(direction=_convert_angle(store, angle, snaps=False))
    else:
        store.post_message("The direction turns while the Projection plot shows 2 classes of 2 features.")


class DirectionTool(Tool):
    """On the projection plot, a horizontal drag or an arrow key turns the direction."""

    _initial_direction: Direction | None = None
    _angle_offset = 0.0

    def _measure_pointer(self, position: QPointF) -> float:
        """Return the angle that the pointer at `position` stands for, up to a constant."""
        return -DEGREES_PER_PIXEL * position.x()

    def press(self, event: QMouseEvent) -> bool:
        if self.canvas.axes.plot.tool == "direction" and select_row_at(self.canvas, event.position()):
            return False
        if not (projected := find_shown_projection(self.store.scene, self.store.view)):
            self.store.post_message("No row is here. To add a test point, type it in the Points tab.")
            return False
        self._initial_direction = self.store.view.direction
        self._angle_offset = _measure_angle(self.store, projected.vector) - self._measure_pointer(
            event.position()
        )
        return True

    def drag(self, event: QMouseEvent) -> None:
        if self._initial_direction is not None and len(self.store.scene.features) == 2:
            angle = self._measure_pointer(event.position()) + self._angle_offset
            self.store.set_view(direction=_convert_angle(self.store, angle, snaps=True))

    def release(self) -> None:
        self.end_drag()

    def end_drag(self) -> None:
        self._initial_direction = None

    def cancel(self) -> bool:
        if self._initial_direction is not None:
            self.store.set_view(direction=self._initial_direction)
        return self._initial_direction is not None

    def hover(self, position: QPointF | None) -> str:
        if position is None or len(self.store.scene.features) != 2:
            return ""
        self.canvas.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        return "Drag to turn w. Right-click to reset it."

    def nudge(self, offset: Floats, pans: bool) -> None:
        degrees = 10 if abs(offset).max() > 10 * self.canvas.devicePixelRatioF() else 1
        turn_direction(self.store, -math.copysign(degrees, offset.sum()))


class ArrowTool(DirectionTool):
    """On the regions, the arrow turns about its pivot with the pointer."""

    def _get_layer(self) -> DirectionLayer | None:
        axes = self.canvas.axes
        scene, view = axes.plot.scene, axes.plot.view
        projected = find_shown_projection(scene, view)
        return DirectionLayer(scene, view, projected, axes.viewport) if projected else None

    def is_on_arrow(self, position: QPointF) -> bool:
        """Test whether `position` is on the arrow, and far enough from the pivot to give an angle."""
        layer = self._get_layer()
        if layer is None or (arrow := layer.locate_arrow(self.canvas.axes.plot.style)) is None:
            return False
        pixel, radius = (
            self.canvas.map_to_pixel(position),
            ARROW_PICK_RADIUS * self.canvas.devicePixelRatioF(),
        )
        tail, tip, pivot, pointer = np.array([arrow[0], arrow[-1], layer.pivot, pixel]) @ [1, 1j]
        offset = (pointer - pivot) * np.exp(-1j * np.angle(tip - tail))
        is_on_shaft = abs(offset.imag) < radius and abs(offset.real) > 3 * radius
        return bool(is_on_shaft or abs(pointer - tip) < 2 * radius)

    def _measure_pointer(self, position: QPointF) -> float:
        if (layer := self._get_layer()) is None:
            return 0.0
        gradient = (self.canvas.map_to_pixel(position) - layer.pivot) / layer.viewport.step
        return _measure_angle(self.store, gradient[list(self.store.view.axes)])

    def hover(self, position: QPointF | None) -> str:
        description = super().hover(position)
        self.canvas.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        return description
