"""The data layer: a marker for each row, and a ring around each misclassified one."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, cast

import numpy as np

from ...arrays import Array, Floats, Indices
from ...data.dataset import Dataset
from ...document.scene import ClassSpec
from ...geometry.viewport import Viewport
from ...plotting.artists import Artist, Group, Image, Markers
from ...plotting.jitter import Jitter
from ...plotting.plot import Caption
from ...plotting.projection import Projection
from ...plotting.style import Style, to_argb

MAX_MARKERS = 20_000
"""More rows than this are drawn as an image of small sprites."""
MAX_RINGS = 1_000
MAX_PROMINENT_RINGS = 30
"""More rings than this lie under the markers of the rows, so that they cannot hide them."""
BLOCK_ROW_COUNT = 32_768
"""Rows are located in blocks, because allocating arrays for all of them takes longer than drawing them."""
PAN_MARGIN = 0.3
"""The fraction of the viewport by which an image of rows extends beyond each side, once it is panned."""
type RowBlock = tuple[Floats, Array]
"""The pixels (n, 2) and the labels (n,) of some rows."""
type Sprite = tuple[tuple[int, int], ...]
"""The (row, column) offsets of the cells that a sprite covers."""

_SPRITES: frozendict[str, Sprite] = frozendict(
    {
        "circle": ((0, 0), (0, 1), (1, 0), (1, 1)),
        "square": ((0, 0), (0, 1), (1, 0), (1, 1)),
        "triangle": ((-1, 0), (0, -1), (0, 0), (0, 1)),
        "triangle-down": ((1, 0), (0, -1), (0, 0), (0, 1)),
    }
)
_PLUS_SPRITE = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
_RING_SPRITE = tuple((y, x) for y in range(-2, 3) for x in range(-2, 3) if x * x + y * y in (4, 5))


def locate_coordinates(coordinates: Floats, labels: Array, class_count: int, viewport: Viewport) -> Floats:
    """Return the pixels (n, 2) of rows with `coordinates` (n, 1 or 2) and `labels` (n,).

    With one feature, each class has its own line below the axis.
    """
    pixels = np.empty((2, len(coordinates)))
    for axis, values in enumerate(coordinates.T):
        np.subtract(values, viewport.limits.centre[axis], out=pixels[axis])
        pixels[axis] /= viewport.step[axis]
        pixels[axis] += viewport.half_size[axis]
    if coordinates.shape[1] == 1:
        pixels[1] = viewport.height * (1 - 0.085 * (labels + 0.5) / class_count)
    return pixels.T


def locate_rows(projection: Projection, data: Dataset, viewport: Viewport, rows: Indices | slice) -> Floats:
    """Return the pixels (n, 2) at which `rows` of `data`, the rows in the fit, are drawn."""
    coordinates = projection.jitter_rows(data)[rows]
    return locate_coordinates(coordinates, data.labels[rows], data.class_count, viewport)


def build_jitter_captions(jitter: Jitter, feature_names: Sequence[str]) -> list[Caption]:
    """Return a sentence that names the discrete features of `jitter`, if it has any."""
    names = [feature_names[feature] for feature, levels in zip(jitter.features, jitter.levels) if levels]
    subject = " and ".join(names) if len(names) <= 2 else f"the {len(names)} discrete features"
    return [Caption(f"Rows are jittered along {subject}.", "data")] if names else []


def _find_visible(pixels: Floats, viewport: Viewport) -> Indices:
    x, y = pixels.T
    return np.flatnonzero((x >= 0) & (x < viewport.width) & (y >= 0) & (y < viewport.height))


def _select_visible(pixels: Floats, labels: Array, viewport: Viewport) -> RowBlock:
    visible = _find_visible(pixels, viewport)
    return pixels.T.take(visible, axis=1).T, labels[visible]


def _get_marker_size(row_count: int, style: Style) -> float:
    scale = 0.46 if row_count <= 600 else 0.36 if row_count <= 3000 else 0.26
    is_printed = style.margin < 0.5  # the plot is then small in relation to its type
    return style.font_size * scale * (0.72 if is_printed and row_count > 200 else 1)


def _rasterise_sprites(
    blocks: Iterable[RowBlock],
    sprites: Sequence[Sprite],
    colours: list[int],
    viewport: Viewport,
    style: Style,
) -> Image:
    """Return an image with `sprites[label]` in the ARGB `colours[label]` at each row of `blocks`."""
    cell_size = max(1, round(style.line_width))
    width, height = viewport.width // cell_size + 5, viewport.height // cell_size + 5
    # One row represents its cell, and the sprites are interleaved, so that no class covers another.
    grid = np.zeros(width * height, np.uint8)
    for pixels, labels in blocks:
        x, y = (pixels.T / cell_size).astype(np.intp) + 2
        grid[y * width + x] = labels + 1
    cells = np.flatnonzero(grid)
    labels = grid[cells] - 1
    grid[cells] = 0
    for step in reversed(range(max(map(len, sprites)))):
        offsets = np.array([np.dot(sprite[step % len(sprite)], (width, 1)) for sprite in sprites])
        grid[cells + offsets[labels]] = labels + 1
    image = np.array([0, *colours], np.uint32).take(grid.reshape(height, width)[2:, 2:])
    if cell_size > 1:
        image = image.repeat(cell_size, axis=0).repeat(cell_size, axis=1)
    return Image(
        np.ascontiguousarray(image[: viewport.height, : viewport.width]), has_alpha=True, is_obstacle=True
    )


def build_row_markers(
    blocks: Iterable[RowBlock], classes: Sequence[ClassSpec], viewport: Viewport, style: Style
) -> Artist:
    """Return the marker of its class at each row of `blocks` that lies in `viewport`."""
    remaining = (_select_visible(*block, viewport) for block in blocks)
    pixels, labels = np.empty((0, 2)), np.empty(0, np.uint8)
    while len(labels) <= MAX_MARKERS and (block := next(remaining, None)):
        pixels, labels = np.concatenate([pixels, block[0]]), np.concatenate([labels, block[1]])
    if len(labels) > MAX_MARKERS:
        greys = ("#202020", "#808080", "#505050")
        colours = [
            greys[index % 3] if style.is_grey else style.get_line_colour(spec.colour)
            for index, spec in enumerate(classes)
        ]
        faded = [to_argb(style.fade_colour(colour, 0.3)) for colour in colours]  # keeps the lines visible
        return _rasterise_sprites(
            chain([(pixels, labels)], remaining),
            [_SPRITES.get(spec.marker, _PLUS_SPRITE) for spec in classes],
            faded,
            viewport,
            style,
        )
    size, hollow = (
        _get_marker_size(len(labels), style),
        (style.background_colour, style.foreground_colour, 0.6 * style.line_width),
    )
    return Group(
        [
            Markers(pixels[labels == index], spec.marker, size, *hollow)
            if style.is_grey and index % 2
            else Markers(
                pixels[labels == index], spec.marker, size, style.get_line_colour(spec.colour), opacity=0.72
            )
            for index, spec in enumerate(classes)
        ]
    )


def _find_offset(source: Viewport, viewport: Viewport) -> Floats | None:
    """Return the pixel (2,) of `viewport` at the corner of `source`, or None if their scales differ."""
    if not np.allclose(source.step, viewport.step, rtol=1e-6, atol=0):
        return None
    return np.rint(viewport.to_pixels((source.limits.x0, source.limits.y1)))


def _reuse_while_panning(
    projection: Projection, name: str, key: object, viewport: Viewport, build: Callable[[Viewport], Artist]
) -> Artist:
    """Return `build(viewport)`, cached under `name` for `key`.

    Once an image is panned, one with a margin is built, and is then only shifted.
    """
    entry: dict[str, Any] = projection.cache.get_or_compute(name, key, dict)
    source, artist = entry.get("latest", (None, None))
    if source == viewport:
        return cast("Artist", artist)
    is_pannable = isinstance(artist, Image) and len(projection.axes) == 2
    if is_pannable and (offset := _find_offset(source, viewport)) is not None:
        if (offset > 0).any() or (offset + 2 * source.half_size < 2 * viewport.half_size).any():
            offset = -np.ceil(PAN_MARGIN * 2 * viewport.half_size)
            size = 2 * viewport.half_size - 2 * offset
            limits = viewport.limits.scale_spans(*(size / (2 * viewport.half_size)).tolist())
            source = Viewport(limits, int(size[0]), int(size[1]))
            entry["latest"] = source, (artist := build(source))
        return Group([artist], (float(offset[0]), float(offset[1])))
    entry["latest"] = viewport, (artist := build(viewport))
    return artist


def build_rows(projection: Projection, data: Dataset, viewport: Viewport, style: Style) -> Artist:
    """Return the rows of `data`: the same object for as long as they look the same."""
    appearance = tuple((spec.colour, spec.marker) for spec in projection.scene.classes)
    key = data, projection.directions, projection.offset, style, appearance

    def build_artist(area: Viewport) -> Artist:
        ranges = (slice(start, start + BLOCK_ROW_COUNT) for start in range(0, len(data), BLOCK_ROW_COUNT))
        blocks = ((locate_rows(projection, data, area, rows), data.labels[rows]) for rows in ranges)
        return build_row_markers(blocks, projection.scene.classes, area, style)

    return _reuse_while_panning(projection, "rows", key, viewport, build_artist)


def build_ring_markers(pixels: Floats, row_count: int, style: Style) -> Markers:
    """Return rings at `pixels` (n, 2), sized for the markers of `row_count` rows.

    Crowded rings are an opaque grey, because translucent ones would add up to black.
    """
    size = 1.85 * _get_marker_size(row_count, style)
    cells = (pixels // size).astype(np.intp) @ (1, 2**20)
    is_crowded = np.unique_counts(cells).counts.max(initial=0) > 4
    colour = style.fade_colour(style.foreground_colour, 0.42 if is_crowded else 0.15)
    return Markers(pixels, "circle", size, None, colour, size / (18 if is_crowded else 14))


def build_rings(
    projection: Projection, data: Dataset, rows: Indices, viewport: Viewport, style: Style
) -> Artist:
    """Return a ring around each of `rows`."""

    def build_artist(area: Viewport) -> Artist:
        pixels = locate_rows(projection, data, area, rows)
        pixels = pixels[_find_visible(pixels, area)]
        if len(data) > MAX_MARKERS and len(pixels) > MAX_RINGS:  # overlapping rings would become opaque
            colour, labels = 0x38383838 if style.is_dark else 0x30000000, np.zeros(len(pixels), np.uint8)
            return _rasterise_sprites([(pixels, labels)], [_RING_SPRITE], [colour], area, style)
        return build_ring_markers(pixels, len(data), style)

    key = data, projection.directions, projection.offset, style, rows.tobytes()
    return _reuse_while_panning(projection, "rings", key, viewport, build_artist)


def find_nearest_row(
    projection: Projection, data: Dataset, viewport: Viewport, pixel: Floats, radius: float
) -> int | None:
    """Return the index of the row nearest to `pixel` (2,), if it is within `radius` pixels."""
    x = projection.jitter_rows(data)[:, 0]
    left, right = (viewport.to_data(pixel + sign * radius)[0] for sign in (-1, 1))
    rows = np.flatnonzero((x >= left) & (x <= right))
    distances = np.hypot(*(locate_rows(projection, data, viewport, rows) - pixel).T)
    return int(rows[distances.argmin()]) if len(rows) and distances.min() <= radius else None
