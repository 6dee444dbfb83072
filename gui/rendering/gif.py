"""A GIF writer with one palette. It streams, whereas Pillow's `save_all` keeps every frame in memory."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from quadrica.model.arrays import Array

TRANSPARENT_INDEX = 0
EXACT_COLOUR_COUNT = 31
"""The most frequent colours are kept exactly. Median cut chooses the remainder of the 255."""
MATCH_BATCH_SIZE = 4096
RGB_MASK = 0xFFFFFF


def _unpack_colours(colours: Array) -> Array:
    """Convert 0xRRGGBB `colours` (n,) to channels (n, 3)."""
    return (colours[:, None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)


class Palette:
    """The colours that represent `samples`, which are 0xAARRGGBB images. Index 0 is transparent."""

    def __init__(self, samples: Sequence[Array]) -> None:
        pixels = np.concatenate([sample.ravel()[::7] for sample in samples]) & RGB_MASK
        values, counts = np.unique(pixels, return_counts=True)
        colours = _unpack_colours(values)
        # The square root keeps large flat areas from taking the colours that lines and text need.
        weighted = Image.fromarray(np.repeat(colours, np.sqrt(counts).astype(int), axis=0)[None])
        others = np.array(weighted.quantize(255 - EXACT_COLOUR_COUNT).getpalette(), np.uint8).reshape(-1, 3)
        self._colours = np.vstack([colours[np.argsort(-counts)[:EXACT_COLOUR_COUNT]], others])
        self._indices = np.zeros(RGB_MASK + 1, np.uint8)  # 0 marks a colour that has not been matched yet

    def to_bytes(self) -> bytes:
        """Return the 256 RGB entries."""
        return (bytes(3) + self._colours.tobytes()).ljust(3 * 256, b"\0")

    def find_indices(self, pixels: Array) -> Array:
        """Return the index (n,) of the nearest colour to each of the 0xAARRGGBB `pixels` (n,)."""
        values, colours = pixels & RGB_MASK, self._colours.astype(np.float32)
        unmatched = np.unique(values[self._indices.take(values) == 0])
        for start in range(0, len(unmatched), MATCH_BATCH_SIZE):
            batch = unmatched[start : start + MATCH_BATCH_SIZE]
            distances = (colours**2).sum(axis=1) - _unpack_colours(batch) @ (2 * colours.T)
            self._indices[batch] = 1 + distances.argmin(axis=1)
        return np.asarray(self._indices.take(values))


def _encode_frame(pixels: Array, previous: Array | None, palette: Palette, milliseconds: int) -> list[bytes]:
    """Encode the bounding box of the `pixels` that differ from `previous`; the others are transparent."""
    is_changed = np.ones(pixels.shape, bool) if previous is None else pixels != previous
    if not is_changed.any():
        is_changed[0, 0] = True
    rows, columns = np.flatnonzero(is_changed.any(axis=1)), np.flatnonzero(is_changed.any(axis=0))
    indices, positions = np.full(pixels.shape, TRANSPARENT_INDEX, np.uint8), np.flatnonzero(is_changed)
    indices.ravel()[positions] = palette.find_indices(pixels.take(positions))
    image = Image.fromarray(indices[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
    options = {} if previous is None else {"transparency": TRANSPARENT_INDEX}
    offset = int(columns[0]), int(rows[0])
    return GifImagePlugin.getdata(image, offset, duration=milliseconds, disposal=1, **options)


def write_gif(file: BinaryIO, frames: Iterable[tuple[Array, int]], samples: Sequence[Array]) -> None:
    """Write a looping GIF of `frames`, each a 0xAARRGGBB image and its duration in milliseconds.

    The palette is chosen from `samples`, which are images of the same size.
    """
    palette, previous = Palette(samples), None
    screen = Image.new("P", samples[0].shape[::-1])
    screen.putpalette(palette.to_bytes())
    file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
    for pixels, milliseconds in frames:
        chunks = _encode_frame(pixels, previous, palette, milliseconds)
        file.writelines(chunks)
        chunks.clear()  # Pillow keeps the list in a reference cycle
        previous = pixels
    file.write(b";")
