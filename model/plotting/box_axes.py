"""The three axes of a box: its far faces with their grid, ticks and names."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..arrays import Floats
from ..data.levels import Levels
from ..geometry.three_d.camera import Box, BoxView, Camera, fit_box
from ..geometry.viewport import Viewport
from .artists import Artist, Polylines, Text
from .axes import TICK_SCALE
from .style import Style
from .text_layout import LINE_HEIGHT, MeasureText, elide_text
from .ticks import Ticks, build_feature_ticks, fit_ticks

MIN_AXIS_LENGTH = 2.5
"""In font sizes. An axis that points at the viewer, and so is shorter, has no labels."""
MIN_NAME_LENGTH = 8
"""In font sizes. An axis name is not elided to less."""
MIN_FULL_WIDTH = 20
"""In font sizes. In a narrower area, a box without walls omits its vertical axis to gain that width."""


@dataclass(frozen=True, eq=False)
class BoxAxes:
    """The layout of `box` in `viewport`, with room for the labels of the axes `names`.

    With `content_top`, the `top` of `fit_box`, the box has no walls, and its floor and content fill the area.
    """

    box: Box
    camera: Camera
    names: tuple[str, ...]
    viewport: Viewport
    style: Style
    measure: MeasureText
    levels: tuple[Levels, ...] = ((), (), ())
    content_top: float | None = None
    fixed_view: BoxView | None = None
    """Replaces the view that would be fitted."""

    @property
    def _axis_count(self) -> int:
        is_narrow = self.viewport.width < MIN_FULL_WIDTH * self.style.font_size
        return 2 if is_narrow and self.content_top is not None else 3

    def _measure_tick(self, text: str) -> float:
        return self.measure(text, TICK_SCALE * self.style.font_size, False)

    @cached_property
    def view(self) -> BoxView:
        if self.fixed_view:
            return self.fixed_view
        size = self.style.font_size
        *floor_widths, vertical_width = (
            max(self._measure_tick(text) for _, text in build_feature_ticks(levels, low, high, 5))
            for levels, low, high in zip(self.levels, self.box.low, self.box.high)
        )
        floor_width = max(floor_widths)
        # The name of a floor axis needs room beside the box only as its edge turns upright on the screen.
        side = floor_width + (0.3 + 1.3 * math.cos(math.radians(2 * self.camera.azimuth)) ** 2) * size
        left = max(vertical_width, floor_width) + 2.4 * size if self._axis_count == 3 else side
        margins = left, 0.9 * size, side, 3.1 * size
        top = self.content_top
        if top is not None:  # the vertical axis stands on the leftmost corner
            basis, half_sizes = self.camera.basis, np.array(self.box.half_sizes)
            axis_end = np.r_[np.where(basis[0, :2] > 0, -1, 1), 1] * half_sizes
            far_corner = np.abs(basis[1]) @ (half_sizes * (1, 1, -1))
            top = max(top, float(basis[1] @ axis_end), float(far_corner))
        return fit_box(self.box, self.camera, (self.viewport.width, self.viewport.height), margins, top)

    @cached_property
    def _far_corner(self) -> Floats:
        return np.asarray(np.where(self.view.basis[2] >= 0, -1, 1) * self.box.half_sizes)

    def _locate_edge(self, axis: int) -> tuple[Floats, Floats]:
        """Return the midpoint (3,) of the edge that `axis` labels, and its outward normal (2,) in pixels."""
        midpoint, basis = self._far_corner.copy(), self.view.basis
        if axis == 2:
            midpoint[:2] = np.where(basis[0, :2] > 0, -1, 1) * self.box.half_sizes[:2]
        else:
            midpoint[1 - axis] *= np.sign(midpoint[2])
            midpoint[2] = -self.box.half_sizes[2]
        midpoint[axis] = 0
        normal = basis[1::-1, axis] / max(np.linalg.norm(basis[:2, axis]), 1e-9)
        return midpoint, normal * np.copysign(1, normal @ (self.view.to_pixels(midpoint) - self.view.origin))

    def _get_length(self, axis: int) -> float:
        return float(
            2 * self.box.half_sizes[axis] * self.view.scale * np.linalg.norm(self.view.basis[:2, axis])
        )

    def _fit_ticks(self, axis: int) -> Ticks:
        low, high, size = self.box.low[axis], self.box.high[axis], TICK_SCALE * self.style.font_size
        across, up = np.abs(self._locate_edge(axis)[1][::-1]) + 1e-9
        return fit_ticks(
            partial(build_feature_ticks, self.levels[axis], low, high),
            high - low,
            max(self._get_length(axis), 1),
            size,
            lambda text: min(self._measure_tick(text) / across, size / up),
        )

    def _place_text(self, text: str, position: Floats, normal: Floats, size: float) -> tuple[Text, Floats]:
        """Return `text` beside `position` (2,) in the direction `normal` (2,), and its corners (2, 2)."""
        extent = np.array([self.measure(text, size, False), LINE_HEIGHT * size])
        corner = position - extent * (0.5 - (1.2 * normal).clip(-0.5, 0.5))
        corner = np.maximum(np.minimum(corner, 2 * self.viewport.half_size - extent), 0)
        artist = Text(text, corner[0], corner[1], size, self.style.foreground_colour)
        return artist, np.array([corner, corner + extent])

    def _build_name(self, axis: int, tick_corners: list[Floats]) -> Text:
        (midpoint, normal), size = self._locate_edge(axis), self.style.font_size
        position = self.view.to_pixels(midpoint)
        reach = max((np.abs(normal) @ (high - low) for low, high in tick_corners), default=0)
        position += normal * (reach + 0.8 * size)
        if axis == 2 or abs(normal[0]) > 0.97:
            available_length = 2 * min(position[1], self.viewport.height - position[1])
            max_length = max(min(available_length, self._get_length(axis) + 7 * size), MIN_NAME_LENGTH * size)
            name = elide_text(self.names[axis], size, max_length, self.measure)
            left = min(
                max(position[0] - LINE_HEIGHT * size * (normal[0] < 0), 0), self.viewport.width - 1.3 * size
            )
            return Text(name, left, position[1], size, self.style.foreground_colour, 0.5, is_vertical=True)
        available_length = self.viewport.width - position[0] if normal[0] > 0 else position[0]
        # `_place_text` puts this fraction of the name on that side of `position`.
        available_length /= 0.5 + min(1.2 * abs(normal[0]), 0.5)
        max_length = max(min(available_length, 0.4 * self.viewport.width), MIN_NAME_LENGTH * size)
        name = elide_text(self.names[axis], size, max_length, self.measure)
        return self._place_text(name, position, normal, size)[0]

    def build_artists(self) -> tuple[list[Artist], list[Artist]]:
        """Return the artists behind the content of the box, and those in front of it."""
        style, view, far = self.style, self.view, self._far_corner
        grid, outline, marks, texts, occupied = [], [], [], list[Artist](), list[Floats]()
        for axis in range(self._axis_count):
            (midpoint, normal), first_index = self._locate_edge(axis), len(occupied)
            path = np.array([far, far, far])  # across the two far faces that are parallel to the axis
            path[0, (axis + 1) % 3] *= -1
            path[2, (axis + 2) % 3] *= -1
            direction = np.eye(3)[axis]
            path[:, axis] = 0
            outline.append(view.to_pixels(path - direction * far))
            outline.append(view.to_pixels(np.array([far, far - 2 * direction * far])))
            if self._get_length(axis) < MIN_AXIS_LENGTH * style.font_size:
                continue
            marks.append(view.to_pixels(midpoint + np.outer((-1, 1), direction * far)))
            for value, label in self._fit_ticks(axis):
                offset = direction * (value - self.box.centre[axis]) / self.box.units[axis]
                grid.append(view.to_pixels(path + offset))
                start = view.to_pixels(midpoint + offset)
                marks.append(start + np.outer((0, 0.32 * style.font_size), normal))
                position = start + 0.5 * style.font_size * normal
                text, corners = self._place_text(label, position, normal, TICK_SCALE * style.font_size)
                others, gap = np.reshape(occupied, (-1, 2, 2)), (0.8 * style.font_size, 0)
                if (
                    not ((corners[0] < others[:, 1] + gap) & (corners[1] > others[:, 0] - gap))
                    .all(axis=1)
                    .any()
                ):
                    texts.append(text)
                    occupied.append(corners)
            texts.append(self._build_name(axis, occupied[first_index:]))
        width, colour = 0.75 * style.line_width, style.foreground_colour
        behind: list[Artist] = [
            Polylines(grid, style.fade_colour(colour, 0.88), width, is_obstacle=False),
            Polylines(outline, style.fade_colour(colour, 0.7), width, is_obstacle=False),
        ]
        return behind if self.content_top is None else [], [
            Polylines(marks, style.muted_colour, width),
            *texts,
        ]
