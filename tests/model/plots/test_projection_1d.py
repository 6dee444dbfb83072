"""The projection plot, against closed forms and scikit-learn."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from oracles import build_scene
from pytest import approx
from scene_builders import build_scene_from_arrays
from scipy.stats import norm
from sklearn.datasets import load_breast_cancer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from quadrica.model.api.figure_options import apply_view_options
from quadrica.model.document.fitting import select_best_view
from quadrica.model.document.projected_scene import project_scene
from quadrica.model.errors import InputError
from quadrica.model.geometry.viewport import Viewport
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.artists import Polylines, Text
from quadrica.model.plotting.style import CURVE_COLOUR, Style

MEANS, COVARIANCE = np.array([[0, 0], [2, 1]]), np.array([[3, 1.5], [1.5, 1]])
SCENE = build_scene(MEANS, [COVARIANCE] * 2)


def draw_plot(scene, name="projection", **view):
    """Return the viewport, the artists, and all text of the plot area and the caption."""
    plot = create_plot(name, scene, replace(scene.view, **view), Style(13)).complete_analysis()
    viewport = Viewport(plot.get_limits(1.5), 600, 400)
    artists = plot.build_artists(viewport)
    texts = [item.text for item in artists if isinstance(item, Text)]
    return viewport, artists, " ".join(texts + [caption.text for caption in plot.build_captions()])


def read_number(prefix, text):
    return float(re.search(rf"{prefix} ([-−]?[\d.]*\d)", text)[1].replace("−", "-"))


@pytest.mark.parametrize("positive", ["ω1", "ω2"])
@pytest.mark.parametrize(
    ("direction", "vector"),
    [("fisher", np.linalg.solve(COVARIANCE, MEANS[1])), ("means", MEANS[1]), (90, [0, 1]), (225, [-1, -1])],
)
def test_threshold_criterion_and_error_follow_the_closed_form_with_priors_and_costs(
    direction, vector, positive
):
    scene = build_scene(MEANS, [COVARIANCE] * 2, [0.7, 0.3], costs=[[0, 1], [4, 0]], positive=positive)
    w = vector / np.linalg.norm(vector)
    step, variance = w @ MEANS[1], w @ COVARIANCE @ w
    threshold = step / 2 + variance / step * np.log(0.7 / (0.3 * 4))
    rates = norm.sf(np.sign(step) * np.array([threshold, step - threshold]) / np.sqrt(variance))
    text = draw_plot(scene, direction=direction)[2]
    assert read_number("Threshold", text) == approx(threshold, abs=2e-3)
    assert read_number("J =", text) == approx(step**2 / (2 * variance), rel=5e-3)
    assert read_number("error", text) == approx(100 * rates @ [0.7, 0.3], rel=5e-3)
    assert read_number("risk", text) == approx(rates @ [0.7, 1.2], rel=5e-3)


def test_the_threshold_meets_a_false_positive_rate():
    scene = apply_view_options(SCENE, alpha=0.05)
    assert project_scene(scene, 0.0).thresholds == approx([np.sqrt(3) * norm.isf(0.05)])


def test_a_direction_normal_to_the_means_has_no_threshold():
    text = draw_plot(build_scene([[0, 0], [2, 0]], priors=[0.3, 0.7]), direction=90)[2]
    assert "J = 0 error 30.0% No threshold: ω2 everywhere" in text


def test_two_fitted_classes_open_on_the_direction_and_errors_of_lda():
    X, y = load_breast_cancer(return_X_y=True)
    scene = select_best_view(build_scene_from_arrays(X, y, case=3, divisor="n"))
    reference = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert scene.view.plot == "projection"
    expected = reference.coef_[0] / np.linalg.norm(reference.coef_)
    assert project_scene(scene, "fisher").vector == approx(expected, abs=1e-4)
    count = np.count_nonzero(reference.predict(X) != y)
    assert f"Training errors: {count} here, {count} with" in draw_plot(scene)[2]


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_the_regions_show_the_threshold_only_beside_the_projection(axes):
    def find_thresholds(beside):
        viewport, artists, _ = draw_plot(SCENE, "regions", beside=beside, direction="means", axes=axes)
        lines = [item for item in artists if isinstance(item, Polylines) and item.colour == CURVE_COLOUR]
        return [viewport.to_data(item.lines[0])[:, axes] for item in lines if item.dashes]

    assert find_thresholds(None) == []
    assert find_thresholds("projection")[0] @ [2, 1] == approx([2.5, 2.5])


@pytest.mark.parametrize(("text", "expected"), [("Means", "means"), ("-30", -30), (0, 0)])
def test_the_direction_is_saved_in_format_3(text, expected):
    saved = serialise_scene(apply_view_options(SCENE, plot="projection", direction=text))
    assert (json.loads(saved)["format"], parse_scene(saved.decode()).view.direction) == (3, expected)


@pytest.mark.parametrize(
    ("example", "options", "message"),
    [
        ("line", {"direction": "means"}, "Add --plot projection"),
        ("fisher", {"direction": "nan"}, "fisher, means, or an angle"),
        ("numerical", {"plot": "projection", "direction": 30}, "needs 2 features"),
        ("line", {"translucent": True}, "Add --plot surface"),
    ],
)
def test_an_inapplicable_option_is_refused(example, options, message):
    with pytest.raises(InputError, match=message):
        apply_view_options(load_example(example), **options)


@pytest.mark.parametrize("plot", ["projection", "space"])
def test_options_of_a_plane_select_the_regions(plot):
    scene = apply_view_options(load_example("numerical"), plot=plot)
    assert apply_view_options(scene, fan=False).view.plot == plot
    for options in ({"axes": "x1,x3"}, {"through": np.zeros(3)}, {"projection": "fisher"}):
        assert apply_view_options(scene, **options).view.plot == "regions"


def test_equal_means_are_refused():
    with pytest.raises(InputError, match="means are equal"):
        draw_plot(build_scene([[0, 0], [0, 0]], [np.eye(2), 2 * np.eye(2)]))


@pytest.mark.parametrize(("example", "has_errors"), [("fisher", False), ("heights", True)])
def test_an_export_explains_rings_only_if_it_has_some(example, has_errors):
    scene = load_example(example)
    plot = create_plot("regions", scene, scene.view, Style(13, is_export=True)).complete_analysis()
    assert any("misclassified" in entry.text for entry in plot.build_legend()) == has_errors
