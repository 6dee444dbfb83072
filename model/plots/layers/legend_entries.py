"""The legend entries of the regions and boundaries."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...document.scene import Scene
from ...document.view import View
from ...estimation.simulation.sampled_moments import FAN_SIZE
from ...geometry.polylines import clip_polyline
from ...plotting.artists import Artist, Markers, Polygons, Polylines, build_box
from ...plotting.legend import LegendEntry, build_legend_entry, get_swatch_size
from ...plotting.style import Style
from ...reports.notation import format_rule_title
from ...rules.families import RULE_TITLES
from .boundaries import (
    build_boundary,
    build_comparison_boundary,
    build_disagreement_hatch,
    build_estimated_boundary,
    build_fan_boundaries,
    build_pinned_boundary,
)
from .fills import build_hatch
from .markers import build_mean_marker


def _hatch_swatch(degrees: float, spacing: float, style: Style) -> list[Floats]:
    cos, sin, corner = (
        np.cos(np.radians(degrees)),
        np.sin(np.radians(degrees)),
        np.array(get_swatch_size(style)),
    )
    lines = (np.array([[-corner[0], offset], [corner[0], offset]]) for offset in np.arange(-5.5, 6) * spacing)
    rotated = (line @ np.array([[cos, -sin], [sin, cos]]) + corner / 2 for line in lines)
    return [part for line in rotated for part in clip_polyline(line, np.zeros(2), corner)]


def build_action_entries(scene: Scene, colours: tuple[str, ...], style: Style) -> list[LegendEntry]:
    """Return an entry for each class, and for the reject region. `colours` has one for each action."""
    width, height = get_swatch_size(style)
    if not style.is_grey:
        width = 1.1 * height
    box, entries = build_box(0, 0, width, height), []
    for action, (name, colour) in enumerate(zip(scene.classifier.action_names, colours)):
        swatch: list[Artist] = [Polygons([box], style.get_region_colour(colour))]
        if style.is_grey:
            swatch.append(build_hatch(_hatch_swatch(*style.get_hatch(action)[:2], style), action, style))
            swatch.append(Polylines([box], style.muted_colour, 0.5 * style.line_width))
        if is_class := action < len(scene.classes):
            swatch.append(build_mean_marker(np.array([[width, height]]) / 2, scene.classes[action], style))
        entries.append(LegendEntry(swatch, width, name, "legend" if is_class else "regions", is_class))
    return entries


def remove_hatching(entries: list[LegendEntry], colours: tuple[str, ...], style: Style) -> list[LegendEntry]:
    """In a grey style, fill the swatches of the leading `entries` with `colours` in place of hatching."""
    if not style.is_grey:
        return entries
    box = build_box(0, 0, *get_swatch_size(style))
    filled = [
        replace(
            entry,
            artists=[
                Polygons([box], style.fade_colour(colour, 0.35)),
                *(artist for artist in entry.artists if isinstance(artist, Markers)),
            ],
        )
        for entry, colour in zip(entries, colours)
    ]
    return filled + entries[len(filled) :]


def build_boundary_entries(scene: Scene, view: View, style: Style) -> list[LegendEntry]:
    """Return an entry for each kind of boundary, if there is more than one."""
    samples = []
    shows_estimate, shows_fan = scene.has_sample and view.estimate, scene.has_sample and view.fan
    if view.compare or shows_estimate or shows_fan:
        samples.append((build_boundary([], style), RULE_TITLES[scene.rule.name]))
    if view.compare:
        samples.append(
            (build_comparison_boundary([], style), format_rule_title(scene.classifier, view.compare))
        )
    entries = [build_legend_entry(sample, text, style, "boundaries") for sample, text in samples]
    if view.compare:
        hatch = build_disagreement_hatch(_hatch_swatch(60, 0.4 * style.font_size, style), style)
        entries.append(LegendEntry([hatch], get_swatch_size(style)[0], "they disagree", "boundaries"))
    for is_shown, build, text in (
        (shows_estimate, build_estimated_boundary, "estimate"),
        (shows_fan, build_fan_boundaries, f"{FAN_SIZE} other samples"),
        (bool(scene.pinned), build_pinned_boundary, "pinned boundary"),
    ):
        if is_shown:
            entries.append(build_legend_entry(build([], style), text, style, "boundaries"))
    return entries
