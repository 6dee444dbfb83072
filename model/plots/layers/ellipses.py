"""The ellipse layer, and the circles and ellipses through the selected point."""

import math

import numpy as np

from ...arrays import Floats
from ...geometry.ellipses import compute_mass_within, compute_semi_axes, trace_ellipse
from ...geometry.viewport import Viewport
from ...limits import MAX_CLASSES
from ...plotting.artists import Artist, Label, Polylines
from ...plotting.projection import Projection
from ...plotting.style import Style, mix_colours

RADII = (1, 2)
"""The Mahalanobis distances of the two ellipses of each class."""
_LABEL_ANGLES = np.array([4, 12, 0, 8, 2, 6, 10, 14, 1, 3, 5, 7, 9, 11, 13, 15]) * math.pi / 8
_LABEL_DIRECTIONS = np.column_stack([np.cos(_LABEL_ANGLES), np.sin(_LABEL_ANGLES)])


def _build_class_ellipses(
    parameters: tuple[float, ...], colour: str, has_labels: bool, viewport: Viewport, style: Style
) -> list[Artist]:
    """Return one class's ellipses. `parameters` holds its mean and then its flattened matrix."""
    mean, axes = np.array(parameters[:2]), compute_semi_axes(np.reshape(parameters[2:], (2, 2)))
    colour = style.fade_colour(style.get_line_colour(colour), 0.25 * style.is_grey)
    offsets = _LABEL_DIRECTIONS @ axes / viewport.step
    anchors = 0.5 - 0.56 * offsets / (np.abs(offsets).max(axis=1, keepdims=True) + 1e-300)
    artists: list[Artist] = []
    for radius in RADII:
        width = style.line_width * (1.25 if radius == 1 else 0.8)
        artists.append(Polylines(trace_ellipse(mean, radius * axes, viewport), colour, width))
        if has_labels and radius * np.abs(offsets).max() > 2.2 * style.font_size:
            candidates = np.concatenate([viewport.to_pixels(mean) + radius * offsets, anchors], axis=1)
            text, text_colour = (
                f"{compute_mass_within(radius, 2):.0%}",
                mix_colours(colour, style.foreground_colour, 0.2),
            )
            artists.append(Label(text, candidates, text_colour, 0.74 * style.font_size, is_optional=True))
    return artists


def build_ellipses(projection: Projection, viewport: Viewport, style: Style) -> list[Artist]:
    """Return the ellipses of every class. During a drag, those of the other classes come from the cache."""
    classes, has_rows = projection.scene.classes, bool(projection.shown_data)
    build = projection.cache.memoise(_build_class_ellipses, 2 * MAX_CLASSES)
    has_labels = style.has_ellipse_labels and len(classes) <= 4 and not has_rows
    artists: list[Artist] = []
    for spec, mean, matrix in zip(classes, projection.means.tolist(), projection.covariances):
        colour = mix_colours(spec.colour, style.foreground_colour, 0.3 * has_rows)  # contrasts with its rows
        artists += build((*mean, *matrix.ravel().tolist()), colour, has_labels, viewport, style)
    return artists


def build_euclidean_contour(lines: list[Floats], colour: str, style: Style) -> Polylines:
    """Return a circle of equal Euclidean distance."""
    return Polylines(lines, colour, 1.6 * style.line_width, (0.1, 3.0))


def build_mahalanobis_contour(lines: list[Floats], colour: str, style: Style) -> Polylines:
    """Return an ellipse of equal Mahalanobis distance."""
    return Polylines(lines, colour, style.line_width, (7.0, 3.0, 1.0, 3.0))


def build_distance_contours(
    projection: Projection, point_index: int, viewport: Viewport, style: Style
) -> list[Artist]:
    """Return, about each mean, the circle and the ellipse at the distance of test point `point_index`."""
    x = (projection.points if projection.drops_features else projection.scene.point_array)[point_index]
    if np.isnan(x).any():
        return []
    classes = projection.projected_classifier.classes
    radii, lengths = (
        np.sqrt(classes.compute_squared_distances(x[None])[0]),
        np.linalg.norm(x - classes.means, axis=1),
    )
    artists: list[Artist] = []
    for spec, mean, matrix, radius, length in zip(
        projection.scene.classes, projection.means, projection.covariances, radii, lengths
    ):
        colour = style.get_line_colour(spec.colour)
        artists.append(
            build_euclidean_contour(trace_ellipse(mean, np.eye(2) * length, viewport), colour, style)
        )
        artists.append(
            build_mahalanobis_contour(
                trace_ellipse(mean, radius * compute_semi_axes(matrix), viewport), colour, style
            )
        )
    return artists
