"""The features' loadings on the Fisher plane, as arrows from its origin."""

from dataclasses import replace

import numpy as np

from ...geometry.projection import compute_loadings, compute_separation_shares
from ...geometry.viewport import Viewport
from ...plotting.artists import Artist, Label, Polylines
from ...plotting.labels import build_candidates
from ...plotting.projection import Projection
from ...plotting.style import Style

MAX_LOADINGS = 5
MAX_NAME_LENGTH = 24


def get_loading_line(style: Style) -> Polylines:
    """Return an empty artist in the style of the arrows."""
    return Polylines([], style.muted_colour, style.line_width)


def build_loadings(projection: Projection, viewport: Viewport, style: Style) -> list[Artist]:
    """Return a labelled arrow for each of the MAX_LOADINGS features with the largest loadings."""
    loadings = compute_loadings(projection.model.classes, np.array(projection.directions))
    # A loading matters as far as its axis separates the means.
    shares = compute_separation_shares(projection.model.classes, np.array(projection.directions))
    lengths, origin = loadings**2 @ (np.array(shares) + 1e-6), viewport.to_pixels((0, 0))
    indices = np.argsort(-lengths)[:MAX_LOADINGS]
    steps = loadings[indices] * (1, -1)
    margins = np.where(steps < 0, origin, 2 * viewport.half_size - origin)
    if (scale := 0.75 * float((margins / np.maximum(np.abs(steps), 1e-9)).min())) <= 0:
        return []
    lines, labels, head_length = [], list[Artist](), 0.5 * style.font_size
    for index, step in zip(indices.tolist(), scale * steps):
        if (length := float(np.hypot(*step))) < 2 * head_length:
            continue
        tip, back, name = origin + step, step * (head_length / length), projection.scene.features[index]
        side = 0.4 * back[::-1] * (1, -1)
        lines += [np.array([origin, tip]), np.array([tip - back + side, tip, tip - back - side])]
        candidates = build_candidates(tip, 0.25 * style.font_size)
        outward = np.argsort((candidates[:, 2:] - 0.5) @ step, kind="stable")
        text = name if len(name) <= MAX_NAME_LENGTH else f"{name[: MAX_NAME_LENGTH - 1]}…"
        labels.append(
            Label(
                text,
                candidates[outward],
                style.foreground_colour,
                0.85 * style.font_size,
                background_colour=style.background_colour,
            )
        )
    return [replace(get_loading_line(style), lines=lines), *labels]
