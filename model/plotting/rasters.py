"""Resampling images of premultiplied ARGB pixels, and sampling them adaptively."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Array, Floats, Indices

_HIGH_BITS = np.uint32(0xFEFEFEFE)
_QUADRANTS = np.array([[0, 0, 1, 1], [0, 1, 0, 1]])[..., None]


def to_rgb(colour: str) -> Floats:
    """Convert "#rrggbb" to three channels (3,) from 0 to 1."""
    return np.array(list(bytes.fromhex(colour[1:]))) / 255


def pack_colours(channels: Floats) -> Array:
    """Convert RGBA `channels` (4, …) from 0 to 1 to ARGB pixels (…)."""
    red, green, blue, alpha = (channels * 255 + 0.5).astype(np.uint32)
    return np.asarray(alpha << 24 | red << 16 | green << 8 | blue)


def _average_pixels(first: Array, second: Array) -> Array:
    """Return the mean of two arrays of ARGB pixels, rounded down in all four channels at once."""
    mean: Array = first ^ second
    mean &= _HIGH_BITS
    mean >>= 1
    mean += first & second
    return np.asarray(mean)


def resample_image(pixels: Array, resolution: float, width: int, height: int) -> Array:
    """Return `pixels` as (`height`, `width`). Their `resolution` is 2 or 1/n times that size."""
    if resolution == 2:
        pixels = _average_pixels(pixels[:, ::2], pixels[:, 1::2])
        pixels = _average_pixels(pixels[::2], pixels[1::2])
    elif resolution < 1:
        factor = round(1 / resolution)
        pixels = np.ascontiguousarray(pixels).repeat(factor, axis=1)[:, :width].repeat(factor, axis=0)
    return np.ascontiguousarray(pixels[:height, :width])


def _find_edges(pixels: Array, tolerance: int) -> tuple[Indices, Indices]:
    """Return the rows and columns of the `pixels` that differ from a neighbour by more than `tolerance`."""
    channels = pixels.view(np.uint8).reshape(*pixels.shape, 4)
    is_edge = np.zeros(pixels.shape, bool)
    for first, second in ((np.s_[1:, :], np.s_[:-1, :]), (np.s_[:, 1:], np.s_[:, :-1])):
        differences = np.maximum(channels[first], channels[second])
        differences -= np.minimum(channels[first], channels[second])
        is_different = (differences > tolerance).view(np.uint32)[..., 0] != 0
        is_edge[first] |= is_different
        is_edge[second] |= is_different
    rows, columns = np.divmod(np.flatnonzero(is_edge), pixels.shape[1])
    return rows, columns


def sample_adaptively(
    compute_colours: Callable[[Floats], Floats], width: int, height: int, cell_size: int, max_samples: float
) -> Array:
    """Return an ARGB image (`height`, `width`), sampled densely only where its colour changes.

    Args:
        compute_colours: Maps pixel positions (n, 2) to premultiplied RGBA (4, n).
        width: In pixels.
        height: In pixels.
        cell_size: The initial spacing of the samples, a power of 2. It is halved down to half a pixel.
        max_samples: Subdivision stops before the samples exceed this number.
    """

    def sample(rows: Indices, columns: Indices, spacing: float) -> Array:
        positions = (np.array([columns.ravel(), rows.ravel()]).T + 0.5) * spacing
        return pack_colours(compute_colours(positions)).reshape(rows.shape)

    rows, columns = np.indices((math.ceil(height / cell_size), math.ceil(width / cell_size)))
    pixels, sample_count = sample(rows, columns, cell_size), rows.size
    while True:
        rows, columns = _find_edges(pixels, 3 if cell_size > 1 and math.isinf(max_samples) else 9)
        sample_count += 4 * len(rows)
        if sample_count > max_samples:
            return resample_image(pixels, 1 / cell_size, width, height)
        fine_rows, fine_columns = 2 * rows + _QUADRANTS[0], 2 * columns + _QUADRANTS[1]
        quadrants = sample(fine_rows, fine_columns, cell_size / 2)
        if cell_size == 1:
            pixels[rows, columns] = _average_pixels(*_average_pixels(quadrants[:2], quadrants[2:]))
            return resample_image(pixels, 1, width, height)
        pixels, cell_size = pixels.repeat(2, axis=1).repeat(2, axis=0), cell_size // 2
        pixels[fine_rows, fine_columns] = quadrants
