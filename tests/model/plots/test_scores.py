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
