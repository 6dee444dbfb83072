"""Panning and zooming a feature-space plot, through a pyqtgraph ViewBox laid over it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent, QWheelEvent

from quadrica.model.arrays import Floats
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.limits import MAX_MAGNITUDE

from ..canvas import Canvas
from .base import Tool


class NavigationTool(Tool):
    """The view box draws nothing. It turns drags and the wheel into limits, which go to the store."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._view_box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self._view_box.disableAutoRange()
        self._view_box.setFlag(self._view_box.GraphicsItemFlag.ItemHasNoContents)
        self._view_box.sigRangeChangedManually.connect(
            lambda: self.set_limits(ViewLimits(*np.ravel(self._view_box.targetRange()).tolist()))
        )
        canvas.scene().addItem(self._view_box)
        self._zoom_out_limits: tuple[ViewLimits | None, ViewLimits | None] = (None, None)
        """The limits before and after the latest `toggle_zoom_out`."""
        self.store.scene_opened.connect(self._forget_zoom_out)

    def _forget_zoom_out(self) -> None:
        self._zoom_out_limits = (None, None)

    def _sync_view_box(self) -> None:
        limits = self.canvas.axes.viewport.limits
        self._view_box.setGeometry(self.canvas.get_logical_area())
        self._view_box.setMouseEnabled(x=True, y=len(self.store.projection.axes) == 2)
        self._view_box.setRange(xRange=limits[:2], yRange=limits[2:], padding=0)
        self._view_box.updateMatrix()

    def set_limits(self, limits: ViewLimits) -> None:
        """Show `limits`, unless floating point cannot resolve them. With one feature, only x changes."""
        if len(self.store.projection.axes) == 1 and (previous := self.store.view.limits):
            limits = ViewLimits(*limits[:2], *previous[2:])
        if limits.is_drawable and max(map(abs, limits)) < MAX_MAGNITUDE:
            self.store.set_view(limits=limits)
        else:
            self.store.post_message("That is as far as floating point can zoom. Press F to reset the view.")
        self._sync_view_box()

    def press(self, event: QMouseEvent) -> bool:
        self._sync_view_box()
        pg.GraphicsView.mousePressEvent(self.canvas, event)
        return True

    def drag(self, event: QMouseEvent) -> None:
        pg.GraphicsView.mouseMoveEvent(self.canvas, event)

    def scroll(self, event: QWheelEvent) -> None:
        self._sync_view_box()
        pg.GraphicsView.wheelEvent(self.canvas, event)

    def zoom(self, factor: float, position: QPointF | None = None) -> None:
        viewport = self.canvas.axes.viewport
        centre = np.repeat(
            viewport.limits.centre
            if position is None
            else viewport.to_data(self.canvas.map_to_pixel(position)),
            2,
        )
        self.set_limits(ViewLimits(*(centre + (viewport.limits - centre) * factor).tolist()))

    def toggle_zoom_out(self) -> None:
        before, after = self._zoom_out_limits
        if after == self.store.view.limits:
            self.store.set_view(limits=before)
        else:
            before = self.store.view.limits
            self.zoom(8)
            self._zoom_out_limits = before, self.store.view.limits

    def fit_view(self) -> None:
        self.store.set_view(limits=None)

    def nudge(self, offset: Floats, pans: bool) -> None:
        viewport = self.canvas.axes.viewport
        self.set_limits(ViewLimits(*(viewport.limits + np.repeat(10 * offset * viewport.step, 2)).tolist()))
