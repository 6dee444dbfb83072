"""The base of the plots that show a box through a camera."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..arrays import Floats, Mask
from ..data.levels import Levels
from ..geometry.polylines import simplify_polylines, subdivide_polylines
from ..geometry.three_d.camera import Box, BoxView, Camera
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist
from ..plotting.box_axes import BoxAxes
from ..plotting.cameras import get_camera
from ..plotting.plot import Plot
from ..plotting.projection import Projection
from ..plotting.style import REJECT_COLOUR
from ..plotting.text_layout import MeasureText
from .feature_space import MAX_LABEL_LENGTH
from .layers.markers import MAX_LABELLED_MEANS


@dataclass(frozen=True, eq=False)
class BoxPlot(Plot):
    """It draws its own axes, inside the plot area.

    Attributes:
        name: Its key in `View.cameras`.
        min_elevation: The lowest camera from which it can be drawn.
        sample_frames: In a motion, some of its frames. All frames then share one box, scale and origin.
    """

    sample_frames: tuple[BoxPlot, ...] = field(default=(), kw_only=True)

    name: ClassVar[str]
    min_elevation: ClassVar[float] = -90
    tool = "rotate"
    hint = "Drag to rotate. Scroll to zoom."
    has_axes = False
    axis_names = ("", "")

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.scene, self.view, self.cache)

    @cached_property
    def camera(self) -> Camera:
        camera = get_camera(self.name, self.scene, self.view)
        return camera._replace(elevation=max(camera.elevation, self.min_elevation))

    @cached_property
    def visible_layers(self) -> frozenset[str]:
        layers = self.view.layers
        return layers | {"answers"} if layers & {"regions", "boundaries"} else layers

    @cached_property
    def action_colours(self) -> tuple[str, ...]:
        """The colour of each class and of rejection. In a grey style they differ in lightness."""
        if not self.style.is_grey:
            return (*(spec.colour for spec in self.scene.classes), REJECT_COLOUR)
        levels = np.linspace(100, 195, len(self.scene.classes)).astype(int).tolist()
        return (*(f"#{level * 0x010101:06x}" for level in levels), "#101010")

    @property
    def labels_classes(self) -> bool:
        """True while the default limits keep every mean in the box, and each has a short name."""
        names, is_fitted = self.scene.names, self.view.limits is None and self.camera.zoom <= 1
        has_labels = self.style.is_export and "means" in self.view.layers and len(names) <= MAX_LABELLED_MEANS
        return has_labels and is_fitted and max(map(len, names)) <= MAX_LABEL_LENGTH

    def get_limits(self, aspect: float) -> ViewLimits:
        return ViewLimits(0, 1, 0, 1)

    @property
    @abstractmethod
    def box_axis_names(self) -> tuple[str, ...]:
        """The names of the three axes."""

    @property
    @abstractmethod
    def box_axis_levels(self) -> tuple[Levels, ...]:
        """The levels of the three axes."""

    @abstractmethod
    def get_box(self, aspect: float) -> Box:
        """Return the box to show in a plot area whose width is `aspect` times its height."""

    @abstractmethod
    def build_box_content(self, view: BoxView) -> list[Artist]:
        """Return what lies inside the box, from back to front."""

    def measure_content_top(self, box: Box) -> float | None:
        """Return `BoxAxes.content_top`, or None if the content can reach every corner of `box`."""
        return None

    def layout_box(self, viewport: Viewport, measure: MeasureText) -> BoxAxes:
        """Return the axes of the box in `viewport`."""
        axes, frames = self._fit_axes(viewport, measure), self.sample_frames
        if not frames:
            return axes

        def enclose_frames() -> BoxView:
            plots = (replace(plot, style=self.style, sample_frames=frames) for plot in frames)
            return _enclose_views([plot._fit_axes(viewport, measure).view for plot in plots])

        view = self.cache.get_or_compute("shared view", (frames, viewport, self.style), enclose_frames)
        return replace(axes, fixed_view=replace(view, camera=self.camera))

    def _fit_axes(self, viewport: Viewport, measure: MeasureText) -> BoxAxes:
        box = self.get_box(viewport.width / viewport.height)
        names, levels, top = self.box_axis_names, self.box_axis_levels, self.measure_content_top(box)
        return BoxAxes(box, self.camera, names, viewport, self.style, measure, levels, top)

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        return self.build_measured_artists(viewport, lambda text, size, _: 0.6 * size * len(text))

    def build_measured_artists(self, viewport: Viewport, measure: MeasureText) -> list[Artist]:
        axes = self.layout_box(viewport, measure)
        behind, in_front = axes.build_artists()
        return [*behind, *self.build_box_content(axes.view), *in_front]

    def render_cached[Result](self, key: object, render: Callable[[], Result]) -> Result:
        """Return the result of `render`, which depends on `key`. A draft reuses a finished one."""
        finished: dict[str, tuple[object, Result]] = self.cache.get_or_compute("render", type(self), dict)
        if "latest" in finished and finished["latest"][0] == key:
            return finished["latest"][1]
        result = render()
        if not self.is_draft:
            finished["latest"] = key, result
        return result


def _enclose_views(views: Sequence[BoxView]) -> BoxView:
    """Return a view of the same box, about the mean origin, in which the content of all `views` fits."""
    origins, size = np.array([view.origin for view in views]), np.array([views[0].width, views[0].height])
    origin = origins.mean(axis=0)
    ratios = np.minimum(origin / origins.clip(1), (size - origin) / (size - origins).clip(1)).min(axis=1)
    scale = float((ratios * [view.scale for view in views]).min())
    return replace(views[0], scale=scale, origin=tuple(origin.tolist()))


def share_box(plot: Plot, sample_frames: Sequence[Plot]) -> Plot:
    """Return `plot`, a frame of a motion, with a box that suits all `sample_frames` if it has a box."""
    if not isinstance(plot, BoxPlot):
        return plot
    return replace(plot, sample_frames=tuple(item for item in sample_frames if isinstance(item, type(plot))))


def trace_visible_parts(
    lines: Sequence[Floats],
    view: BoxView,
    is_visible: Callable[[Floats], Mask],
    lift_points: Callable[[Floats], Floats] = lambda points: points,
    spacing: float = 3,
) -> list[Floats]:
    """Return the parts of `lines` that can be seen, in pixels.

    Args:
        lines: Polylines in world coordinates, each (n, m).
        view: The projection.
        is_visible: Tests world points (n, 3).
        lift_points: Maps points (n, m) of the lines to world points (n, 3).
        spacing: The distance in pixels between the points that are tested.
    """
    if not lines:
        return []
    points, is_start = subdivide_polylines(lines, spacing / view.scale)
    points = lift_points(points)
    is_kept = is_visible(points)
    is_start[1:] |= ~is_kept[:-1]
    parts = simplify_polylines(view.to_pixels(points[is_kept]), is_start[is_kept], 0.15)
    return [part for part in parts if len(part) > 1]
