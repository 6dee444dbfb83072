"""The tool of the three-dimensional plots."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu

from quadrica.model.arrays import Floats
from quadrica.model.geometry.three_d.camera import Camera
lazy from quadrica.model.plots.box_plot import BoxPlot
lazy from quadrica.model.plots.space import SpacePlot

from ...store import Store
from ...widgets.controls import escape_mnemonics
from .navigation import NavigationTool

DEGREES_PER_PIXEL = 0.4
DEGREES_PER_KEY, DEGREES_PER_SHIFTED_KEY = 5, 15


def toggle_translucency(store: Store) -> None:
    """Switch the surface between the largest density and each class's own."""
    view = store.view
    shade = "regions" if view.shade == "posterior" and not view.translucent else view.shade
    store.set_view(translucent=not view.translucent, shade=shade)


class RotateTool(NavigationTool):
    """A drag or an arrow key turns the box. Zooming changes the range of its axes, not its size."""

    _drag_start: tuple[QPointF, Camera] | None = None

    @property
    def _plot(self) -> BoxPlot:
        plot = self.canvas.axes.plot
        assert isinstance(plot, BoxPlot)
        return plot

    def _set_camera(self, camera: Camera) -> None:
        plot = self._plot
        camera = camera._replace(elevation=max(camera.elevation, plot.min_elevation))
        self.store.set_view(cameras=self.store.view.cameras | {plot.name: camera})

    def press(self, event: QMouseEvent) -> bool:
        self._drag_start = event.position(), self._plot.camera
        self.canvas.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        return True

    def drag(self, event: QMouseEvent) -> None:
        if self._drag_start and isinstance(self.canvas.axes.plot, BoxPlot):
            position, camera = self._drag_start
            offset = (event.position() - position) * DEGREES_PER_PIXEL
            self._set_camera(camera.rotate(-offset.x(), offset.y()))

    def release(self) -> None:
        self.end_drag()

    def end_drag(self) -> None:
        self._drag_start = None

    def cancel(self) -> bool:
        if self._drag_start:
            self._set_camera(self._drag_start[1])
        return self._drag_start is not None

    def hover(self, position: QPointF | None) -> str:
        if position is None:
            return ""
        self.canvas.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        camera = self._plot.camera
        return f"Azimuth {camera.azimuth:g}°, elevation {camera.elevation:g}°"

    def nudge(self, offset: Floats, pans: bool) -> None:
        length = abs(offset).max()
        degrees = (
            DEGREES_PER_SHIFTED_KEY if length > 10 * self.canvas.devicePixelRatioF() else DEGREES_PER_KEY
        )
        right, down = (offset * degrees / length).tolist()
        self._set_camera(self._plot.camera.rotate(-right, down))

    def scroll(self, event: QWheelEvent) -> None:
        self.zoom(0.8 ** (event.angleDelta().y() / 120))

    def zoom(self, factor: float, position: QPointF | None = None) -> None:
        if isinstance(self._plot, SpacePlot):
            self._set_camera(self._plot.camera.magnify(1 / factor))
        elif limits := self.store.view.limits:
            self.set_limits(limits.scale_spans(factor, factor))

    def toggle_zoom_out(self) -> None:
        if isinstance(self._plot, SpacePlot):
            self._set_camera(self._plot.camera._replace(zoom=1 if self._plot.camera.zoom < 1 else 1 / 8))
        else:
            super().toggle_zoom_out()

    def fit_view(self) -> None:
        cameras = {
            name: camera for name, camera in self.store.view.cameras.items() if name != self._plot.name
        }
        self.store.set_view(limits=None, cameras=frozendict(cameras))

    def fill_context_menu(self, menu: QMenu, position: QPointF) -> None:
        if isinstance(plot := self._plot, SpacePlot) and plot.subspace.has_hidden_features:
            submenu = menu.addMenu("Third axis")
            for index, name in enumerate(plot.scene.features):
                if index not in plot.view.axes:
                    submenu.addAction(escape_mnemonics(name), partial(self.store.set_view, third_axis=index))
