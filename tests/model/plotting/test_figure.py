"""Wide pages, distant views and long legends."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.artists import Label, Markers, Text
from quadrica.model.plotting.figure import Figure
from quadrica.model.plotting.labels import build_candidates, place_labels
from quadrica.model.plotting.legend import LegendEntry, arrange_legend
from quadrica.model.plotting.page import build_page


def measure_text(text, size, is_bold):
    return 0.6 * size * len(text)


def build_figure(example, page=None, **view):
    scene, page = load_example(example), page or build_page()
    scene = replace(scene, view=replace(scene.view, **view))
    return Figure(create_view_plots(scene, page.get_style(is_vector=False)), page, measure_text)


@pytest.mark.parametrize("view", [{}, {"equal_axes": True}])
@pytest.mark.parametrize("example", ["case2", "case5", "circle"])
def test_wide_slide_has_equal_units_on_both_axes(example, view):
    viewport = build_figure(example, **view).axes[0].viewport
    assert abs(viewport.step[1] / viewport.step[0]) == pytest.approx(1)


def test_unequal_axes_keep_their_limits():
    limits = ViewLimits(0, 1, 0, 10)
    assert build_figure("case5", limits=limits, equal_axes=False).axes[0].viewport.limits == limits


def test_distant_classes_have_separate_markers_and_names():
    axes = build_figure("case5", limits=ViewLimits(-50, 58, -50, 58), equal_axes=True).axes[0]
    artists = axes.build_content()
    means = [item for item in artists if isinstance(item, Markers) and item.symbol != "cross"]
    names = [item for item in artists if isinstance(item, Text) and item.text.startswith("ω")]
    assert (len(means), len(names)) == (3, 3)
    for first, second in combinations(means, 2):
        assert np.linalg.norm(first.points - second.points) > first.size
    for name in names:
        assert (
            min(np.hypot(*(item.points[0] - (name.x, name.y + name.size / 2))) for item in means) > name.size
        )


def test_long_legend_entry_keeps_its_end():
    entry = LegendEntry([], 10, "Minimum Euclidean distance: AUC 0.9123")
    rows, _ = arrange_legend([entry], 10, 180, 5, measure_text)
    assert [item.text for row in rows for _, item in row] == ["Minimum Euclidean distance:", "AUC 0.9123"]


def test_a_long_name_is_elided_and_avoids_the_text_of_an_axis():
    def measure(text, size, is_bold):
        return 0.5 * size * len(text)

    label = Label("n" * 60, build_candidates(np.array([500.0, 300]), 5), "#000000", 10, True)
    axis_name = Text("a" * 40, 560, 300, 10, "#000000", 0.5, is_vertical=True)
    _, placed = place_labels([axis_name, label], (1000, 600), measure, [])
    width = measure(placed.text, 10, True)
    assert (placed.text.endswith("…"), width < 300, placed.x + width / 2 < 560) == (True, True, True)
