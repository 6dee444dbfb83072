"""Compositing translucent images of premultiplied ARGB pixels in the order of their depth."""

from collections.abc import Iterable

import numpy as np

from ...arrays import Array

MAX_LAYERS = 3
"""Only this many of the nearest colours show at a pixel, so that memory does not grow with the images."""
_EMPTY_KEY = np.uint64(0xFFFFFFFF00000000)
_CHANNEL_MASK = np.uint32(0x00FF00FF)


def _blend_pixels(front: Array, back: Array) -> Array:
    """Return `front` over `back`, with two channels in each product."""
    transmittance = 256 - (front >> 24)
    red_blue = (back & _CHANNEL_MASK) * transmittance >> 8 & _CHANNEL_MASK
    alpha_green = (back >> 8 & _CHANNEL_MASK) * transmittance & ~_CHANNEL_MASK
    return np.asarray(front + (red_blue | alpha_green))


def composite_layers(layers: Iterable[tuple[Array, Array]]) -> Array:
    """Blend `layers`, each the pixels (height, width) and their integer depths, with the least in front."""
    nearest: list[Array] = []
    for pixels, depths in layers:
        keys = np.where(pixels, depths.astype(np.uint64) << 32 | pixels, _EMPTY_KEY)
        for index, other in enumerate(nearest):
            nearest[index], keys = np.minimum(other, keys), np.maximum(other, keys)
        nearest = [*nearest, keys][:MAX_LAYERS]
    result = nearest.pop().astype(np.uint32)
    while nearest:
        result = _blend_pixels(nearest.pop().astype(np.uint32), result)
    return np.asarray(result)
