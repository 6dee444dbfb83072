"""The density of a score ends at its extremum."""

import math
from dataclasses import replace

import numpy as np
import pytest
from oracles import build_scene
from pytest import approx

from quadrica.model.document import edits
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.artists import Polylines
from quadrica.model.plotting.figure import Figure
from quadrica.model.plotting.page import build_page


@pytest.mark.parametrize(("positive_index", "sign"), [(1, 1), (0, -1)])
def test_density_drops_vertically_at_the_extremum(positive_index, sign):
    scene, page = build_scene([[0], [2]], [[[1]], [[100]]]), build_page()
    scene = replace(
        edits.set_rule(scene, positive_index=positive_index), view=replace(scene.view, plot="scores")
    )
    plots = create_view_plots(scene, page.get_style(is_vector=False))
    viewport = Figure(plots, page, lambda text, size, _: size * len(text) / 2).axes[0].viewport
    # x²/2 − (x − 2)²/200 − ln 10 is least at x = −2/99.
    edge, baseline = viewport.to_pixels((sign * (-2 / 99 - math.log(10)), 0))
    artists = plots[0].build_artists(viewport)
    for curve in [artist for artist in artists if isinstance(artist, Polylines)][:2]:
        x, y = np.vstack(curve.lines).T
        assert (sign * (x - edge)).min() == approx(0, abs=0.01)
        heights = baseline - y[abs(x - edge) < 0.01]
        assert (heights.min(), heights.max() > 20) == (approx(0, abs=0.01), True)


@pytest.mark.parametrize(("positive_index", "sign"), [(1, 1), (0, -1)])
@pytest.mark.parametrize("miss_cost", [1, 1e-9])
def test_default_limits_resolve_the_threshold_beside_a_wide_class(positive_index, sign, miss_cost):
    scene = build_scene([[0], [2]], [[[1]], [[100]]])
    scene = edits.set_rule(scene, positive_index=positive_index, costs=((0, 1), (miss_cost, 0)))
    scene = replace(scene, view=replace(scene.view, plot="scores"))
    low, high, *_ = create_view_plots(scene, build_page().get_style(is_vector=False))[0].get_limits(1.5)
    threshold, extremum = -sign * math.log(miss_cost), sign * (-2 / 99 - math.log(10))
    assert low < min(threshold, extremum) < max(threshold, extremum) < high
    assert abs(threshold - extremum) > 0.1 * (high - low)
