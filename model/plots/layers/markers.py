"""The layers of the means and of the test points, with their labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Mask
from ...cache import Cache
from ...document.point_names import format_point_name
from ...document.scene import ClassSpec, Scene
from ...geometry.viewport import Viewport
from ...limits import MAX_CLASSES
from ...plotting.artists import Artist, Label, Markers, Polylines
from ...plotting.labels import build_candidates
from ...plotting.projection import Projection
from ...plotting.style import Style, mix_colours

MAX_LABELLED_POINTS = 30
MAX_LABELLED_MEANS = 12
"""With more classes, a name is shown only where it covers nothing."""
MIN_CLUSTER_EMS = 5
"""Classes that reach less far than this many font sizes from their centre get small markers and callouts."""


def _is_visible(pixels: Floats, viewport: Viewport) -> Mask:
    return np.asarray(((pixels > -4) & (pixels < 2 * viewport.half_size + 4)).all(axis=1))


def build_mean_marker(pixels: Floats, spec: ClassSpec, style: Style, is_hollow: bool = False) -> Markers:
    """Return the marker of the class `spec` at `pixels` (1, 2)."""
    colours = style.get_line_colour(spec.colour), style.background_colour
    fill_colour, edge_colour = colours[::-1] if is_hollow else colours
    size, edge_width = (
        style.font_size * (0.85 if is_hollow else 1.0),
        style.line_width * (1.7 if is_hollow else 1.2),
    )
    return Markers(pixels, spec.marker, size, fill_colour, edge_colour, edge_width)


def _measure_cluster(projection: Projection, viewport: Viewport) -> tuple[Floats, float]:
    """Return the centre (2,) and the half width of the square around all classes' ellipses, in pixels."""
    pixels = viewport.to_pixels(projection.means)
    half_widths = 2 * projection.standard_deviations / np.abs(viewport.step)
    low, high = (pixels - half_widths).min(axis=0), (pixels + half_widths).max(axis=0)
    return (low + high) / 2, float((high - low).max()) / 2


def get_marker_scale(projection: Projection, viewport: Viewport, style: Style) -> float:
    """Return a factor below 1 if the view is so wide that markers would cover the classes."""
    if len(projection.axes) == 1:
        return 1.0
    _, half_width = projection.cache.get_or_compute(
        "cluster", (projection, viewport), lambda: _measure_cluster(projection, viewport)
    )
    return round(min(max(half_width / style.font_size / MIN_CLUSTER_EMS, 0.45), 1.0), 1)


def _build_callouts(
    pixels: Floats, classes: Sequence[ClassSpec], centre: Floats, radius: float, style: Style
) -> list[Artist]:
    """Return the names at equal angles on a circle, each with a line to its mean in `pixels` (K, 2)."""
    indices = np.flatnonzero(~np.isnan(pixels[:, 0]))
    if not 0 < len(indices) <= MAX_LABELLED_MEANS:
        return []
    offsets = (pixels[indices] - pixels[indices].mean(axis=0)) @ [1, 1j]
    order = np.argsort(np.angle(offsets), kind="stable")
    directions = np.exp(2j * np.pi * np.arange(len(order)) / len(order))
    directions *= np.exp(1j * np.angle(offsets[order] @ directions.conj()))  # the best rotation
    artists: list[Artist] = []
    for index, direction in zip(indices[order].tolist(), np.column_stack([directions.real, directions.imag])):
        spec, end = classes[index], centre + radius * direction
        colour = style.get_line_colour(spec.colour)
        artists.append(Polylines([np.array([pixels[index], end])], colour, 0.8 * style.line_width))
        anchors = 0.5 - 0.5 * direction / np.abs(direction).max()
        artists.append(build_class_label(spec, np.array([[*end, *anchors]]), style, False))
    return artists


def build_class_label(spec: ClassSpec, candidates: Floats, style: Style, is_optional: bool) -> Label:
    """Return the name of the class `spec`, at one of `candidates` (n, 4)."""
    colour = mix_colours(style.get_line_colour(spec.colour), style.foreground_colour, 0.35)
    name = spec.name[:29] + ("…" if len(spec.name) > 29 else "")
    return Label(name, candidates, colour, style.font_size, True, style.background_colour, is_optional)


def build_means(
    projection: Projection, positions: Floats, viewport: Viewport, style: Style, has_names: bool
) -> list[Artist]:
    """Return each mean's marker, at the data coordinates `positions` (K, 2), and its name if `has_names`."""
    pixels, is_hollow = viewport.to_pixels(positions), projection.is_off_plane(projection.model.means)
    pixels[~_is_visible(pixels, viewport)] = np.nan
    classes, scale = projection.scene.classes, get_marker_scale(projection, viewport, style)
    artists = build_mean_markers(pixels, classes, is_hollow, style, cache=projection.cache)
    if scale == 1 and has_names:
        return artists
    markers: list[Artist] = [
        replace(item, size=scale * item.size, edge_width=scale * item.edge_width)
        for item in artists
        if isinstance(item, Markers)
    ]
    if not has_names:
        return markers
    if projection.shown_data:  # these labels move clear of the rows
        return markers + [item for item in artists if isinstance(item, Label)]
    centre, half_width = _measure_cluster(projection, viewport)
    radius = half_width + (0.6 + 0.2 * len(classes)) * style.font_size
    return _build_callouts(pixels, classes, centre, radius, style) + markers


def _build_labelled_mean(
    spec: ClassSpec,
    pixel: tuple[float, ...],
    style: Style,
    is_hollow: bool,
    opacity: float,
    gap: float,
    is_label_optional: bool,
) -> list[Artist]:
    marker = replace(build_mean_marker(np.array([pixel]), spec, style, is_hollow), opacity=opacity)
    return [
        marker,
        build_class_label(spec, build_candidates(marker.points[0], gap), style, is_label_optional),
    ]


def build_mean_markers(
    pixels: Floats,
    classes: Sequence[ClassSpec],
    is_hollow: Mask,
    style: Style,
    opacities: Floats | None = None,
    min_gaps: Floats | None = None,
    cache: Cache | None = None,
) -> list[Artist]:
    """Return a labelled marker for each of `classes` at `pixels` (K, 2), except where those are NaN.

    `is_hollow`, `opacities` and `min_gaps`, the pixels from a marker to its name, are (K,). With a `cache`,
    a mean that has not moved keeps its artists.
    """
    build = cache.memoise(_build_labelled_mean, 2 * MAX_CLASSES) if cache else _build_labelled_mean
    artists: list[Artist] = []
    for index in np.flatnonzero(~np.isnan(pixels[:, 0])).tolist():
        gap = max(0.46 * style.font_size, 0 if min_gaps is None else float(min_gaps[index]))
        opacity = 1.0 if opacities is None else round(float(opacities[index]), 1)
        appearance = bool(is_hollow[index]), opacity, gap, len(pixels) > MAX_LABELLED_MEANS
        artists += build(classes[index], tuple(pixels[index].tolist()), style, *appearance)
    return artists


def locate_test_points(projection: Projection, viewport: Viewport) -> Floats:
    """Return the data coordinates (n, 2) of the test points' markers.

    A point with one missing coordinate is a line, with its marker near one end. With both it is NaN.
    """
    points = projection.points
    is_missing = np.isnan(points)
    if not is_missing.any():
        return points
    default = viewport.to_data(viewport.half_size * 0.2)
    return np.where(is_missing & ~is_missing[:, ::-1], default, points)


def build_test_points(projection: Projection, viewport: Viewport, style: Style) -> list[Artist]:
    """Return a cross for each test point, labelled unless there are many."""
    pixels = viewport.to_pixels(locate_test_points(projection, viewport))
    is_visible = _is_visible(pixels, viewport)
    artists: list[Artist] = []
    if (is_missing := np.isnan(projection.points) & is_visible[:, None]).any():
        rows = is_missing.any(axis=1)
        ends = [np.where(is_missing[rows], end, pixels[rows]) for end in (0, 2 * viewport.half_size)]
        artists.append(
            Polylines(list(np.stack(ends, axis=1)), style.foreground_colour, style.line_width, (0.1, 3.0))
        )
    pixels[~is_visible] = np.nan
    label_background = style.background_colour if projection.shown_data or style.is_grey else None
    if (scale := get_marker_scale(projection, viewport, style)) < 1:
        style = replace(style, font_size=max(scale, 0.7) * style.font_size)
    return artists + build_crosses(
        projection.scene,
        pixels,
        projection.is_off_plane(projection.scene.point_array),
        style,
        label_background,
    )


def build_crosses(
    scene: Scene,
    pixels: Floats,
    is_hollow: Mask,
    style: Style,
    label_background: str | None,
    opacities: Floats | None = None,
    suffixes: Sequence[str] | None = None,
) -> list[Artist]:
    """Return a cross for each test point of `scene` at `pixels` (n, 2), except where those are NaN.

    `is_hollow` and `opacities` are (n,). Unless the points are many, each has its name and its suffix.
    """
    is_visible, foreground, background = (
        ~np.isnan(pixels[:, 0]),
        style.foreground_colour,
        style.background_colour,
    )
    visible = np.flatnonzero(is_visible)
    size = style.font_size * (0.9 if len(visible) <= 300 else 0.55)
    levels = np.ones(len(pixels)) if opacities is None else np.ceil(5 * opacities) / 5
    artists: list[Artist] = [
        Markers(pixels[is_visible & is_hollow], "cross", size, background, foreground, 0.8 * style.line_width)
    ]
    for opacity in sorted(set(levels.tolist())):
        solid = pixels[is_visible & ~is_hollow & (levels == opacity)]
        artists.append(Markers(solid, "cross", size, foreground, background, 0.7 * style.line_width, opacity))
    for index in visible.tolist() if len(visible) <= MAX_LABELLED_POINTS else ():
        text = format_point_name(scene, index) + (suffixes[index] if suffixes else "")
        candidates = build_candidates(pixels[index], 0.38 * style.font_size)
        artists.append(Label(text, candidates, foreground, 0.92 * style.font_size, False, label_background))
    return artists
