"""The region layer: flat tints or hatching, and the names inside hatched regions."""

from collections.abc import Sequence

import numpy as np
lazy from scipy import ndimage

from ...arrays import Floats
from ...formatting import format_list
from ...geometry.regions import Regions
from ...plotting.artists import Artist, Group, Image, Label, Markers, Polygons, Polylines
from ...plotting.style import Style, to_argb


def build_hatch(lines: list[Floats], action: int, style: Style) -> Polylines:
    """Return `lines` in the hatch style of `action`."""
    return Polylines(lines, "#a6a6a6", 0.55 * style.line_width, style.get_hatch(action)[2], is_obstacle=False)


def build_flat_fills(regions: Regions, colours: tuple[str, ...], style: Style) -> list[Artist]:
    """Return each region in the tint of its action's colour. A grey style has none."""
    tints = [style.get_region_colour(colour) for colour in colours]
    if style.is_grey:
        return []
    if style.is_vector:
        return [Polygons(polygons, tints[action]) for action, polygons in regions.build_polygons().items()]
    return [Image(regions.rasterise(np.array(list(map(to_argb, tints)), np.uint32)))]


def build_hatches(regions: Regions, style: Style) -> list[Artist]:
    """Return the hatching of every visible region."""
    return [
        build_hatch(regions.hatch_region(action, *style.get_hatch(action)[:2]), action, style)
        for action in regions.list_visible_actions()
    ]


def _collect_obstacle_points(artists: Sequence[Artist]) -> Floats:
    points: list[Floats] = [np.empty((0, 2))]
    for artist in artists:
        if isinstance(artist, Group):
            points.append(_collect_obstacle_points(artist.artists))
        elif isinstance(artist, Polylines) and artist.is_obstacle:
            points += artist.lines
        elif isinstance(artist, Markers):
            points.append(artist.points)
    return np.vstack(points)


def _find_peaks(merits: Floats, min_distance: int) -> Floats:
    """Return the (row, column) of up to four separate maxima of `merits`, best first."""
    remaining, peaks = merits.copy(), list[tuple[int, int]]()
    while len(peaks) < 4 and remaining.max() >= 0.5 * merits.max():
        row, column = divmod(int(remaining.argmax()), merits.shape[1])
        peaks.append((row, column))
        top, left = max(row - min_distance, 0), max(column - min_distance, 0)
        remaining[top : row + min_distance + 1, left : column + min_distance + 1] = 0
    return np.array(peaks, float)


def build_component_labels(
    regions: Regions, names: Sequence[str], obstacles: Sequence[Artist], style: Style
) -> list[Artist]:
    """Return a name in every connected component of `regions`, far from its edge and from `obstacles`."""
    cell_size = max(1.0, style.font_size / 8)
    shape = [max(1, round(length / cell_size)) for length in (regions.width, regions.height)]
    scales = np.array([regions.width, regions.height]) / shape
    coarse = Regions(regions.rule.change_basis(np.diag(scales)), shape[0], shape[1])
    actions = coarse.rasterise(np.arange(len(names), dtype=np.uint8))
    cells = np.floor(_collect_obstacle_points(obstacles) / scales)
    is_free = np.ones(actions.shape, bool)
    is_free[tuple(cells[((cells >= 0) & (cells < shape)).all(axis=1), ::-1].astype(int).T)] = False
    clearance = (
        np.full(is_free.shape, np.inf)
        if is_free.all()
        else np.asarray(ndimage.distance_transform_edt(is_free))
    )
    labels: list[Artist] = []
    for action in np.unique(actions).tolist():
        components, _ = ndimage.label(actions == action, np.ones((3, 3)))
        for number, box in enumerate(filter(None, ndimage.find_objects(components)), start=1):
            padded = np.pad(components[box] == number, 1)
            depth = np.asarray(ndimage.distance_transform_edt(padded), float)[1:-1, 1:-1]
            if np.count_nonzero(depth) >= 12:  # anything smaller is a fragment of a thin strip
                merits = np.where(depth > 0, np.minimum(depth, clearance[box]) + depth / 100, 0)
                peaks = _find_peaks(merits, round(1.5 * style.font_size / cell_size))
                positions = (peaks[:, ::-1] + (box[1].start + 0.5, box[0].start + 0.5)) * scales
                anchors = [(x_anchor, y_anchor) for y_anchor in (0.5, 0, 1) for x_anchor in (0.5, 0, 1)]
                candidates = np.array([(*position, *anchor) for anchor in anchors for position in positions])
                labels.append(
                    Label(
                        names[action],
                        candidates,
                        style.foreground_colour,
                        style.font_size,
                        False,
                        style.background_colour,
                    )
                )
    return labels


def build_absent_class_label(regions: Regions, names: Sequence[str], style: Style) -> list[Artist]:
    """Return a note in a corner that lists the classes with no visible region, if there are any."""
    visible = regions.list_visible_actions()
    if not (absent := [name for index, name in enumerate(names) if index not in visible]):
        return []
    subject = f"Class {absent[0]} wins" if len(absent) == 1 else f"Classes {format_list(absent, 4)} win"
    gap, anchors = 0.5 * style.font_size, np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    corners = gap + anchors * (regions.width - 2 * gap, regions.height - 2 * gap)
    text, size = f"{subject} nowhere in view", 0.9 * style.font_size
    return [
        Label(
            text, np.hstack([corners, anchors]), style.foreground_colour, size, False, style.background_colour
        )
    ]
