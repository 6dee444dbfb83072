"""Continuous shadings of the region layer: colour that fades with the posterior or with the density."""

from functools import lru_cache
from typing import Any

import numpy as np

from ...arrays import Array, Floats
from ...classifier import Classifier
from ...geometry.ellipses import trace_ellipse
from ...geometry.projection import Slice
from ...geometry.regions import Regions
from ...geometry.viewport import Viewport
from ...plotting.artists import Artist, Image, Polygons, Polylines, build_box
from ...plotting.legend import SWATCH_HEIGHT, LegendEntry
from ...plotting.rasters import resample_image
from ...plotting.style import REJECT_COLOUR, Style, to_argb
from ...rules.decision_rule import DecisionRule, LocalRule
from ...stats.quadratics import Quadratics

RAMP_LENGTH = 128
DRAFT_BASIS = 2 * np.eye(2)
CONTOUR_LEVELS = (0.05, 0.25, 0.5, 0.75)
"""As fractions of the highest peak."""


@lru_cache(maxsize=32)
def _build_ramps(colours: tuple[str, ...], style: Style) -> Array:
    """Return ARGB values ((K + 1)·RAMP_LENGTH,): from the background to each colour, then the flat
    reject tint.
    """
    fractions = np.linspace(0, 1, RAMP_LENGTH)[:, None]
    ends = [(style.background_colour, style.get_peak_colour(colour)) for colour in colours]
    ends.append((style.get_region_colour(REJECT_COLOUR), style.get_region_colour(REJECT_COLOUR)))
    channels = [[np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) for colour in pair] for pair in ends]
    ramps = np.vstack([np.rint(start * (1 - fractions) + stop * fractions) for start, stop in channels])
    return np.asarray(ramps @ [1 << 16, 1 << 8, 1] + to_argb("#000000")).astype(np.uint32)


def _shade_regions(
    regions: Regions, densities: LocalRule, colours: tuple[str, ...], style: Style, shows_density: bool
) -> Image:
    """Colour each pixel by its region, in proportion to the top density or to the posterior of
    its decision. A draft has a quarter of the samples.
    """
    if regions.is_draft:
        coarse = densities.change_basis(DRAFT_BASIS)
        rule = coarse if regions.rule is densities else regions.rule.change_basis(DRAFT_BASIS)
        halved = Regions(rule, -(-regions.width // 2), -(-regions.height // 2))
        image = _shade_regions(halved, coarse, colours, style, shows_density)
        return Image(resample_image(image.pixels, 0.5, regions.width, regions.height))
    width, height, score_count = regions.width, regions.height, len(densities.scores)
    ramps, floor = _build_ramps(colours, style), 0 if shows_density else 1 / len(colours)
    scale = (RAMP_LENGTH - 1) / (1 - floor)
    ramp_starts = (np.arange(len(colours) + 1) * RAMP_LENGTH + 0.5 - floor * scale).astype(np.float32)
    starts = regions.rasterise(ramp_starts)
    coefficients = densities.scores.restrict_to_rows(np.arange(height) + (1 - height) / 2).transpose(1, 2, 0)
    t = np.arange(width) + (1 - width) / 2
    # Single precision is twice as fast, and sufficient until the terms grow large and cancel.
    needs_double = float((np.abs(coefficients) @ [width**2 / 4, width / 2, 1]).max()) > 3e4
    dtype: type[np.floating[Any]] = np.float64 if needs_double else np.float32
    powers, coefficients = np.array([t * t, t, np.ones(width)], dtype), coefficients.astype(dtype)
    pixels, block_size = np.empty((height, width), np.uint32), max(1, 100_000 // (width * score_count))
    for first_row in range(0, height, block_size):
        rows = slice(first_row, first_row + block_size)
        g = (coefficients[:, rows].reshape(-1, 3) @ powers).reshape(score_count, -1, width)
        level = g.max(axis=0)
        if shows_density:  # the square root of the density keeps the tails visible
            level = np.exp(np.clip(level, -30, 0, out=level) / 2) * scale
        else:
            np.exp(np.subtract(g, level, out=g), out=g)
            total = g.sum(axis=0, out=level)
            if regions.rule is densities:
                np.divide(scale, total, out=level)
            else:
                selected = sum(
                    p * (starts[rows] == ramp_starts[action]) for action, p in zip(densities.actions, g)
                )
                level = np.maximum(selected / total, floor) * scale
        level += starts[rows]
        ramps.take(level.astype(np.intp), out=pixels[rows], mode="clip")
    return Image(pixels)


def _get_posterior_rule(model: Classifier) -> DecisionRule:
    return DecisionRule(model.classes.scores, np.arange(len(model.names)))


def build_posterior_shading(
    regions: Regions,
    model: Classifier,
    plane: Slice,
    viewport: Viewport,
    colours: tuple[str, ...],
    style: Style,
) -> list[Artist]:
    """Return `regions` shaded by the posterior of each decision. `colours` has one for each class."""
    is_posterior_rule = model.get_rule().scores is model.classes.scores and regions.rule.loss is None
    densities = (
        regions.rule if is_posterior_rule else plane.restrict_rule(_get_posterior_rule(model), viewport)
    )
    return [_shade_regions(regions, densities, colours, style, False)]


def _find_peaks(scores: Quadratics) -> tuple[Floats, Floats, Floats]:
    """Return each score's maximum in a plane: its position (K, 2), value (K,), and the axes (K, 2, 2) of
    a drop by 1.
    """
    centres = np.linalg.solve(scores.square, scores.linear[..., None])[..., 0] / -2
    axes = np.linalg.inv(np.linalg.cholesky(-scores.square))
    return centres, scores.constant + (centres * scores.linear).sum(axis=1) / 2, axes


def build_density_shading(
    model: Classifier,
    plane: Slice,
    viewport: Viewport,
    colours: tuple[str, ...],
    style: Style,
    is_draft: bool,
) -> list[Artist]:
    """Return each class's prior-weighted density where it is the highest, with contours at common levels."""
    rule, origin = _get_posterior_rule(model), np.median(model.means[:, plane.axes], axis=0)
    in_plane = rule.restrict(
        plane.lift_point(origin), np.eye(len(model.features))[:, plane.axes], absolute=True
    )
    centres, peaks, all_axes = _find_peaks(in_plane.scores)
    densities = plane.restrict_rule(rule, viewport, absolute=True)
    densities.scores.constant[:] -= peaks.max()
    artists: list[Artist] = [
        _shade_regions(
            plane.compute_regions(rule, viewport, is_draft=is_draft), densities, colours, style, True
        )
    ]
    for index, centre, peak, axes in zip(in_plane.actions, centres + origin, peaks - peaks.max(), all_axes):
        drops = [drop for level in CONTOUR_LEVELS if (drop := peak - np.log(level)) > 0]
        lines = [arc for drop in drops for arc in trace_ellipse(centre, axes * np.sqrt(drop), viewport)]
        artists.append(
            Polylines(
                lines, style.fade_colour(style.get_line_colour(colours[index]), 0.1), 0.8 * style.line_width
            )
        )
    return artists


def build_ramp_entry(text: str, style: Style) -> LegendEntry:
    """Return the legend entry of a shading."""
    width, height, colour = (
        3.5 * style.font_size,
        SWATCH_HEIGHT * style.font_size,
        style.get_peak_colour("#303846"),
    )
    steps = [
        Polygons(
            [build_box(width * step / 16, 0, width, height)], style.fade_colour(colour, (15 - step) / 16)
        )
        for step in range(16)
    ]
    return LegendEntry(steps, width, text, "regions")
