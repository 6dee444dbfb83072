"""What can be dragged in a feature-space plot, and the edit that dragging it makes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from quadrica.model.arrays import Floats
from quadrica.model.document import edits
from quadrica.model.document.scene import Scene
from quadrica.model.geometry.ellipses import build_rounded_covariance, compute_semi_axes, move_axis_end
from quadrica.model.plots.feature_space import FeatureSpacePlot
from quadrica.model.plots.layers.ellipses import RADII
from quadrica.model.plots.layers.markers import build_class_label, get_marker_scale, locate_test_points
from quadrica.model.plotting.artists import Artist, Markers, Polygons
from quadrica.model.plotting.labels import build_candidates

from ..canvas import Canvas

type HandleKind = Literal["mean", "point", "axis"]
UNDO_LABELS: frozendict[HandleKind, str] = frozendict(
    {"mean": "Move mean", "point": "Move point", "axis": "Reshape ellipse"}
)


@dataclass(frozen=True)
class Handle:
    """A class's mean, a test point, or one end of an axis of the selected class."""

    kind: HandleKind
    index: int


class Handles:
    """The handles of the plot that `canvas` currently shows."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._store = canvas, canvas.store
        self._previous_axes: dict[int, Floats] = {}

    @property
    def plot(self) -> FeatureSpacePlot:
        plot = self._canvas.axes.plot
        assert isinstance(plot, FeatureSpacePlot)
        return plot

    @property
    def selected(self) -> Handle | None:
        if (class_index := self._store.selected_class) is not None:
            return Handle("mean", class_index)
        return None if self._store.view.point is None else Handle("point", self._store.view.point)

    def get_semi_axes(self, class_index: int) -> Floats:
        """Return a class's semi-axes (1 or 2, 2), in the order and direction that they last had."""
        matrix, scene = self.plot.projection.covariances[class_index], self._store.scene
        if len(matrix) == 1:
            return np.array([[np.sqrt(matrix[0, 0]), 0.0]])
        class_id = scene.classes[class_index].id
        previous = self._previous_axes.get(class_id) if scene.case.shape == "full" else np.eye(2)
        self._previous_axes[class_id] = compute_semi_axes(matrix, previous)
        return self._previous_axes[class_id]

    def locate(self, kind: HandleKind) -> Floats:
        """Return the data coordinates (n, 2) of the handles of `kind`; none if their layer is hidden."""
        plot, class_index = self.plot, self._store.selected_class
        if kind == "axis":
            if class_index is not None and plot.projection.is_editable and "ellipses" in plot.view.layers:
                ends = plot.locate_axis_ends(class_index, self.get_semi_axes(class_index))
                offsets = (ends - plot.mean_positions[class_index]) / self._canvas.axes.viewport.step
                if np.abs(offsets).max() > 0.75 * plot.style.font_size:  # or they would cover the mean
                    return ends
        elif f"{kind}s" in plot.view.layers:
            return (
                plot.mean_positions
                if kind == "mean"
                else locate_test_points(plot.projection, self._canvas.axes.viewport)
            )
        return np.empty((0, 2))

    def find_nearest(self, pixel: Floats, radius: float) -> Handle | None:
        """Return the nearest handle within `radius` of `pixel`. Of coincident means, the selected one."""
        nearest = None
        for kind in UNDO_LABELS:
            distances = np.nan_to_num(
                np.hypot(*(self._canvas.axes.viewport.to_pixels(self.locate(kind)) - pixel).T), nan=np.inf
            )
            if kind == "mean" and len(distances) and self._store.selected_class is not None:
                distances[self._store.selected_class] -= 1
            if distances.min(initial=np.inf) < radius:
                nearest, radius = Handle(kind, int(distances.argmin())), distances.min()
        return nearest

    def move_handle(self, scene: Scene, handle: Handle, position: Floats) -> Scene:
        """Return `scene` with a mean or point at `position` (2,). Hidden and missing coordinates are kept."""
        axes = list(self._store.projection.axes)
        point = np.array(
            scene.classes[handle.index].mean if handle.kind == "mean" else scene.points[handle.index], float
        )
        point[axes] = np.where(np.isnan(point[axes]), np.nan, position[: len(axes)])
        return (edits.set_mean if handle.kind == "mean" else edits.move_point)(scene, handle.index, point)

    def reshape_class(self, scene: Scene, handle: Handle, initial_axes: Floats, position: Floats) -> Scene:
        """Return `scene` with one end of the selected class's `initial_axes` at `position` (2,)."""
        projection, class_index = self._store.projection, self._store.selected_class
        assert class_index is not None
        is_negative, axis_index = divmod(handle.index, len(initial_axes))
        offset = (position - projection.means[class_index]) * (-1 if is_negative else 1)
        if len(initial_axes) == 1:
            axes = np.array([[abs(offset[0]) or initial_axes[0, 0]]])
        else:
            axes = move_axis_end(initial_axes, axis_index, offset / RADII[-1], scene.case.shape)
            self._previous_axes[scene.classes[class_index].id] = axes
        return edits.set_marginal_covariance(
            scene, class_index, projection.axes, build_rounded_covariance(axes)
        )

    def _locate_arrows(self) -> list[tuple[int, Floats, Floats]]:
        """Return the class index, tip (2,) and direction (2,) in pixels of each off-screen mean's arrow."""
        viewport = self._canvas.axes.viewport
        offsets = (self.locate("mean") - viewport.limits.centre) / viewport.step
        arrows, (x_limit, y_limit) = [], (viewport.width / 2 + 4, viewport.height / 2 + 4)
        for index in [i for i, (x, y) in enumerate(offsets.tolist()) if abs(x) > x_limit or abs(y) > y_limit]:
            direction = offsets[index] / np.hypot(*offsets[index])
            length = 1 / (np.abs(direction) / (viewport.half_size - 3)).max()
            arrows.append((index, viewport.half_size + length * direction, direction))
        return arrows

    def find_arrow(self, pixel: Floats, radius: float) -> int | None:
        """Return the index of the off-screen class whose arrow is within `radius` of `pixel`, if any."""
        half_length = 0.55 * self.plot.style.font_size
        for index, tip, direction in self._locate_arrows():
            if np.hypot(*(tip - half_length * direction - pixel)) < radius:
                return index
        return None

    def build_arrows(self) -> list[Artist]:
        """Return an arrow at the edge for each off-screen mean."""
        style, artists = self.plot.style, list[Artist]()
        size, arrows = style.font_size, self._locate_arrows()
        for index, tip, direction in arrows:
            spec, base = self._store.scene.classes[index], tip - 1.1 * size * direction
            colour, side = style.get_line_colour(spec.colour), 0.45 * size * direction[::-1] * (1, -1)
            artists.append(Polygons([np.array([tip, base + side, base - side])], colour))
            anchors = 0.5 + 0.55 * direction / np.abs(direction).max()
            candidates = np.vstack([[*base, *anchors], build_candidates(base, 0.6 * size)])
            artists.append(build_class_label(spec, candidates, style, len(arrows) > 4))
        return artists

    def build_artists(self, hovered: Handle | None, colour: str) -> list[Artist]:
        """Return the selection ring, the axis handles, and a highlight on `hovered`, all in `colour`."""
        viewport, style = self._canvas.axes.viewport, self.plot.style
        scale = get_marker_scale(self.plot.projection, viewport, style)
        size, width = scale * style.font_size, scale * style.line_width

        def locate_visible(kind: HandleKind, index: int | None = None) -> Floats:
            pixels = viewport.to_pixels(
                self.locate(kind)[slice(None) if index is None else slice(index, index + 1)]
            )
            return pixels[(np.abs(pixels - viewport.half_size) < viewport.half_size + 20).all(axis=1)]

        artists: list[Artist] = []
        if handle := self.selected:
            artists.append(
                Markers(
                    locate_visible(handle.kind, handle.index),
                    "circle",
                    1.55 * size,
                    None,
                    colour,
                    1.3 * width,
                    0.85,
                    False,
                )
            )
        artists.append(
            Markers(
                locate_visible("axis"), "square", 0.68 * size, style.background_colour, colour, 1.5 * width
            )
        )
        if hovered:
            artists.append(
                Markers(
                    locate_visible(hovered.kind, hovered.index),
                    "circle",
                    1.9 * size,
                    colour,
                    opacity=0.22,
                    is_obstacle=False,
                )
            )
        return artists
