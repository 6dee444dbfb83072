"""The plots as artists, without Qt."""

import json
from dataclasses import replace

import numpy as np
import pytest
from data_files import DATA_DIRECTORY
from oracles import build_scene
from pytest import approx
from scipy import stats

from quadrica.model.cache import Cache
from quadrica.model.document import edits
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.artists import Image, Markers, Polygons, Polylines, Rectangle
from quadrica.model.plotting.axes import Axes
from quadrica.model.plotting.style import Style
from quadrica.model.rules.spec import OperatingPoint

SYMMETRIC = build_scene([[-1], [1]])


def lay_out(name, scene, cache=None, **view):
    plot = create_plot(name, scene, replace(scene.view, **view), Style(13), cache).complete_analysis()
    return Axes(plot, Rectangle(0, 0, 900, 700), lambda text, size, _: 0.6 * size * len(text))


def get_data_points(axes, artist_type, field):
    """Return the data coordinates in the `field` of each nonempty artist of `artist_type`."""
    artists = [
        getattr(item, field)
        for item in axes.plot.build_artists(axes.viewport)
        if isinstance(item, artist_type)
    ]
    return [axes.viewport.to_data(np.vstack(points)) for points in artists if len(points)]


def compute_area(polygon):
    x, y = polygon.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize("positive_index", [0, 1])
def test_the_roc_plot_draws_the_binormal_curve_and_the_operating_point(positive_index):
    axes = lay_out(
        "roc", edits.set_rule(edits.set_priors(SYMMETRIC, [0.8, 0.2]), positive_index=positive_index)
    )
    x, y = get_data_points(axes, Polylines, "lines")[-1][1:-1].T
    assert y == approx(stats.norm.cdf(2 + stats.norm.ppf(x.clip(1e-15, 1 - 1e-15))), abs=1e-4)
    threshold = np.log(4) / 2 * (1 if positive_index else -1)
    assert get_data_points(axes, Markers, "points")[0][0] == approx(
        stats.norm.sf([threshold + 1, threshold - 1])
    )


def test_the_risk_line_touches_the_curve_at_the_prior_and_the_minimax_point_is_its_maximum():
    axes = lay_out("risk", build_scene([[0], [0.5]], [[[1]], [[0.25]]], [0.8, 0.2]))
    curve, line = get_data_points(axes, Polylines, "lines")
    minimax, current = (points[0] for points in get_data_points(axes, Markers, "points"))
    assert minimax == approx([1 - 0.611472, 0.324287], abs=1e-6)
    assert curve[:, 1].max() == approx(0.324287, abs=1e-3)
    assert [np.interp(0.2, *points.T) for points in (curve, line)] == approx([current[1]] * 2, abs=1e-3)


@pytest.mark.parametrize("positive_index", [0, 1])
def test_the_scores_plot_draws_normal_densities_and_shades_the_two_error_rates(positive_index):
    scene = edits.set_rule(
        SYMMETRIC, operating_point=OperatingPoint("neyman-pearson", 0.2), positive_index=positive_index
    )
    axes = lay_out("scores", scene)
    for points, mean in zip(get_data_points(axes, Polylines, "lines"), (-2, 2)):
        assert points[:, 1] == approx(stats.norm.pdf(points[:, 0], mean, 2), abs=1e-3)
    areas = [compute_area(points) for points in get_data_points(axes, Polygons, "polygons")]
    assert areas == approx([0.2, stats.norm.cdf(stats.norm.isf(0.2) - 2)], abs=0.004)


def test_only_weighted_densities_shade_errors():
    axes = lay_out("regions", SYMMETRIC)
    assert sum(map(compute_area, get_data_points(axes, Polygons, "polygons"))) == approx(
        stats.norm.sf(1), abs=1e-3
    )
    assert "Shaded areas are errors" in axes.caption
    for other in (lay_out("regions", SYMMETRIC, shade="posterior"), lay_out("likelihood", SYMMETRIC)):
        assert (get_data_points(other, Polygons, "polygons"), "Shaded" in other.caption) == ([], False)


def test_the_likelihood_ratio_crosses_its_level_at_the_thresholds():
    axes = lay_out("likelihood-ratio", build_scene([[0], [2]], [[[3]], [[1]]], costs=[[0, 3**0.5], [1, 0]]))
    level, curve = get_data_points(axes, Polylines, "lines")[:2]
    assert [level[0, 1], *np.interp([1.267949, 4.732051], *curve.T)] == approx(
        [np.log10(3**0.5)] * 3, abs=3e-3
    )


def test_each_plot_keeps_its_own_cache():
    scene, caches = load_example("case5"), [Cache() for _ in range(8)]

    def build_images(current):
        all_axes = (
            lay_out("regions", current, cache, limits=ViewLimits(-index, 9, 0, 9))
            for index, cache in enumerate(caches)
        )
        return [next(item for item in axes.build_content() if isinstance(item, Image)) for axes in all_axes]

    images = build_images(scene)
    assert build_images(edits.move_point(scene, 0, (1, 1))) == images
    assert not set(build_images(edits.set_mean(scene, 0, (1, 1)))) & set(images)


def test_a_reopened_format_1_scene_is_saved_without_new_keys():
    saved = serialise_scene(parse_scene((DATA_DIRECTORY / "format-1.json").read_text("utf-8")))
    original = json.loads((DATA_DIRECTORY / "format-1.json").read_text("utf-8"))
    document = json.loads(saved)
    assert (document["format"], set(document)) == (1, set(original))
    assert all(set(document[key]) <= set(original[key]) for key in ("view", "data"))
