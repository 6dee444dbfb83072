"""An orthographic camera, and its view of a box that is centred on the origin."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, as_finite_array
from ...errors import InputError

MAX_ZOOM = 1000.0
LIGHT_DIRECTION = np.array([-0.45, 0.6, 0.66])
"""A unit vector in the camera's basis, so that every azimuth is lit alike."""


class Camera(NamedTuple):
    """The angles are in degrees, as in MATLAB's `view`.

    Attributes:
        azimuth: Anticlockwise about the vertical axis. At 0 the first axis points to the right.
        elevation: Above the horizontal plane.
        zoom: The magnification of the content of the box, for a plot without axis limits.
    """

    azimuth: float
    elevation: float
    zoom: float = 1.0

    @property
    def basis(self) -> Floats:
        """The unit vectors (3, 3) that point right, up and towards the viewer, as rows."""
        azimuth, elevation = math.radians(self.azimuth), math.radians(self.elevation)
        cos, sin = math.cos(azimuth), math.sin(azimuth)
        rise, run = math.sin(elevation), math.cos(elevation)
        return np.array([[cos, sin, 0], [-sin * rise, cos * rise, run], [sin * run, -cos * run, rise]])

    def rotate(self, azimuth_step: float, elevation_step: float) -> Camera:
        """Return the camera moved by the two angles, and stopped at the poles."""
        azimuth = (self.azimuth + azimuth_step + 180) % 360 - 180
        elevation = min(max(self.elevation + elevation_step, -90), 90)
        return Camera(round(azimuth, 1), round(elevation, 1), self.zoom)

    def magnify(self, factor: float) -> Camera:
        """Return the camera with its zoom multiplied by `factor`, within MAX_ZOOM."""
        return self._replace(zoom=min(max(self.zoom * factor, 1 / MAX_ZOOM), MAX_ZOOM))


def validate_camera(values: ArrayLike) -> Camera:
    """Convert `values` (azimuth, elevation and optionally zoom) to a camera."""
    array = as_finite_array(values, "The camera").ravel()
    if len(array) not in (2, 3) or abs(array[1]) > 90:
        raise InputError(
            "A camera is an azimuth and an elevation from -90 to 90, in degrees, such as -40,30."
        )
    camera = Camera(*array.tolist())
    if not 1 / MAX_ZOOM <= camera.zoom <= MAX_ZOOM:
        raise InputError(f"The camera's zoom is {camera.zoom:g}. Use {1 / MAX_ZOOM:g} to {MAX_ZOOM:g}.")
    return camera


@dataclass(frozen=True)
class Box:
    """The data coordinates from `low` to `high`, mapped to world coordinates within ±`half_sizes`."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    half_sizes: tuple[float, ...]

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(np.add(self.low, self.high) / 2)

    @cached_property
    def units(self) -> Floats:
        """The change (3,) of the data coordinates per world unit."""
        return np.asarray(np.subtract(self.high, self.low) / 2 / self.half_sizes)

    def to_world(self, points: Floats) -> Floats:
        """Convert `points` (…, 3) from data to world coordinates."""
        return (points - self.centre) / self.units


@dataclass(frozen=True)
class BoxView:
    """`box` seen by `camera` in an image of `width` × `height` pixels.

    Attributes:
        scale: Pixels per world unit.
        origin: The pixel of the centre of the box.
    """

    box: Box
    camera: Camera
    width: int
    height: int
    scale: float
    origin: tuple[float, float]

    @cached_property
    def basis(self) -> Floats:
        return self.camera.basis

    def to_pixels(self, points: Floats) -> Floats:
        """Convert `points` (…, 3) from world coordinates to pixels (…, 2)."""
        return np.asarray(points @ self.basis[:2].T * (self.scale, -self.scale) + self.origin)

    def to_screen(self, pixels: Floats) -> Floats:
        """Convert `pixels` (n, 2) to world lengths (n, 2) to the right of and above the box's centre."""
        return np.asarray((pixels - self.origin) / (self.scale, -self.scale))


def fit_box(
    box: Box, camera: Camera, size: tuple[int, int], margins: tuple[float, ...], top: float | None = None
) -> BoxView:
    """Return the largest view of `box` in `size` pixels, inside `margins` (left, top, right, bottom).

    `top` is the world length on the screen from the box's centre up to the end of its content. None is that
    of its highest corner.
    """
    available = np.maximum(np.subtract(size, margins[:2]) - margins[2:], 8)
    half_width, bottom = (np.abs(camera.basis[:2]) @ box.half_sizes).tolist()
    top = bottom if top is None else top
    scale = float((available / (2 * half_width, top + bottom)).min())
    x, y = (margins[:2] + available / 2).tolist()
    return BoxView(box, camera, *size, scale, (x, y + scale * (top - bottom) / 2))


def clip_rays(origins: Floats, direction: Floats, half_sizes: ArrayLike) -> tuple[Floats, Floats]:
    """Return the t (n,) at which each ray `origins` (m, n) + t·`direction` (m,) enters and leaves a box.

    A ray that misses the box ±`half_sizes` (m,) enters it after it leaves.
    """
    steps = np.where(np.abs(direction) < 1e-9, 1e-9, direction)[:, None]
    middles, half_lengths = origins / -steps, np.asarray(half_sizes)[:, None] / np.abs(steps)
    return (middles - half_lengths).max(axis=0), (middles + half_lengths).min(axis=0)
