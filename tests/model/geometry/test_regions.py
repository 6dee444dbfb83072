from itertools import pairwise

import numpy as np
import pytest
from oracles import I2, build_classifier, build_scene, decide_by_scipy, draw_classifier, get_pixel_centres
from pytest import approx
from scipy.spatial import KDTree

from quadrica.model import Classifier
from quadrica.model.document.view import View
from quadrica.model.geometry.ellipses import trace_ellipse
from quadrica.model.geometry.incremental import IncrementalTracer
from quadrica.model.geometry.projection import Slice, compute_fisher_directions
from quadrica.model.geometry.viewport import ViewLimits, Viewport
from quadrica.model.plotting.projection import Projection

VIEW, SIZE = (-8, 8.5, -6, 6.3), (320, 240)


def compute_regions(model, view=VIEW, size=SIZE):
    viewport = Viewport(ViewLimits(*view), *size)
    return Slice((0, 1), (0, 0)).compute_regions(model.get_rule(), viewport), viewport


def resample_polylines(lines):
    """Points every tenth of a pixel along polylines."""
    steps = (np.linspace(a, b, 2 + int(10 * np.hypot(*(b - a)))) for line in lines for a, b in pairwise(line))
    return np.vstack([*lines, *steps])


def draw_general_costs(seed, count):
    return np.random.default_rng(seed).uniform(0.2, 5, (count, count)) * (1 - np.eye(count))


@pytest.mark.parametrize("classes", [2, 3, 4, 7, 16, 64])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("has_costs", [False, True])
def test_the_raster_is_the_brute_force_decision(classes, seed, has_costs):
    model = draw_classifier(seed, classes, costs=draw_general_costs(seed, classes) if has_costs else None)
    view, size = np.multiply(VIEW, (1, 0.05, 2)[seed]), (160, 120)
    raster = model.regions(view, size)
    assert raster.dtype == np.uint8
    assert (raster.ravel() == decide_by_scipy(model, get_pixel_centres(view, size))).all()


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("dragged_index", [0, 5, 19])
def test_incremental_frames_of_a_drag_are_the_brute_force_decision(is_shared, dragged_index):
    model, tracer = draw_classifier(3, 20), IncrementalTracer()
    means = model.means.copy()
    covariances = [model.covariances[0]] * 20 if is_shared else model.covariances
    viewport, pixels = Viewport(ViewLimits(*VIEW), 160, 120), get_pixel_centres(VIEW, (160, 120))
    for position in (*np.linspace((-9, -5), (7, 4), 6), means[7], (40, 40), (1, 2)):
        means[dragged_index] = position
        frame = Classifier(means, covariances)
        regions = Slice((0, 1), (0, 0)).compute_regions(frame.get_rule(), viewport, tracer)
        assert (regions.rasterise(np.arange(20))[::-1].ravel() == decide_by_scipy(frame, pixels)).all()


def test_rows_through_points_where_many_classes_meet():
    model = build_classifier([[x, y] for x in range(-2, 3) for y in range(-2, 3)])
    view, size = (-3.01, 2.99, -3.05, 3.05), (200, 61)  # rows at every multiple of 0.1
    points = get_pixel_centres(view, size)
    distances = ((points[:, None] - model.means) ** 2).sum(axis=2)
    assert distances[np.arange(len(points)), model.regions(view, size).ravel()] == approx(
        distances.min(axis=1)
    )


@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 1e-6), (0, 1e30)])
def test_the_picture_depends_on_neither_origin_nor_units(shift, scale):
    model = draw_classifier(5)
    moved = build_classifier(model.means * scale + shift, model.covariances * scale**2, model.priors)
    assert (moved.regions(np.multiply(VIEW, scale) + shift, SIZE) == model.regions(VIEW, SIZE)).all()


@pytest.mark.parametrize(
    "view", [(2 - 1e-10, 2 + 1e-10, 0, 1e-10), (-1e20, 1e20, -1e20, 1e20), (0, 4, 1e12, 1e12 + 4)]
)
def test_a_linear_boundary_is_exact_at_any_zoom(view):
    assert (build_classifier([[0, 0], [4, 0]]).regions(view, (100, 20)) == (np.arange(100) >= 50)).all()


def test_one_remote_class_does_not_blur_the_others():
    model = build_classifier([[4, 1e9], [2, 5], [3, 0], [-1, 2]], [[[3, -4], [-4, 9]]] * 4)
    assert (model.regions(VIEW, SIZE).ravel() == decide_by_scipy(model, get_pixel_centres(VIEW, SIZE))).all()


def test_dominated_classes_have_no_region():
    assert not build_classifier([[1, 1], [1, 1]]).regions(VIEW, SIZE).any()
    regions, viewport = compute_regions(build_classifier([[-1, 0], [0, 0], [1, 0]], priors=[0.45, 0.1, 0.45]))
    assert regions.list_visible_actions() == [0, 2]
    (line,) = regions.boundaries
    assert viewport.to_data(line)[:, 0] == approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "model",
    [
        *(draw_classifier(seed, classes) for seed, classes in enumerate([2, 3, 3, 5, 12])),
        draw_classifier(7, costs=draw_general_costs(1, 3)),
        build_classifier([[0, 0], [0, 3]]),
        build_classifier([[0, 0], [3, 0]]),
        build_classifier([[0, 0], [1e-3, 3]]),
        build_classifier([[0, 0], [0, 0]], [[[2, 1], [1, 2]], [[2, -1], [-1, 2]]]),
    ],
)
def test_boundaries_lie_within_half_a_pixel_of_the_true_ones(model):
    fine, size = 6, (160, 120)
    regions, _ = compute_regions(model, VIEW, size)
    decisions = decide_by_scipy(model, get_pixel_centres(VIEW, np.multiply(size, fine))).reshape(
        size[1] * fine, -1
    )[::-1]
    horizontal, vertical = (
        np.argwhere(np.diff(decisions, axis=1)) + np.array([0.5, 1]),
        np.argwhere(np.diff(decisions, axis=0)) + np.array([1, 0.5]),
    )
    true, actual_points = (
        np.vstack([horizontal, vertical])[:, ::-1] / fine,
        resample_polylines(regions.boundaries),
    )
    assert KDTree(actual_points).query(true)[0].max() < 0.5
    assert (
        np.quantile(KDTree(true).query(actual_points)[0], 0.99) < 0.5
    )  # the fine grid itself misses slivers


@pytest.mark.parametrize("zoom", [0.01, 1, 50, 1e4])
def test_a_tiny_disc_is_drawn_at_any_zoom(zoom):
    regions, viewport = compute_regions(
        build_classifier([[0, 0], [0, 0]], [I2, 1e-4 * I2]), np.multiply((-8, 8.4, -6, 6.3), zoom)
    )
    assert regions.list_visible_actions() == [0, 1]
    assert np.hypot(*viewport.to_data(resample_polylines(regions.boundaries)).T) == approx(
        0.042921, abs=viewport.step[0] / 2
    )


def test_a_horizontal_strip_thinner_than_a_pixel_is_drawn():
    regions, viewport = compute_regions(build_classifier([[0, 1], [0, 1]], [I2, np.diag([1, 1e-8])]))
    actual_points = resample_polylines(regions.boundaries)
    assert viewport.to_data(actual_points)[:, 1] == approx(1, abs=viewport.step[0] / 2)
    assert np.ptp(actual_points[:, 0]) == approx(SIZE[0])


def test_polygons_cover_what_the_raster_does():
    model = draw_classifier(3, 6)
    areas = np.bincount(decide_by_scipy(model, get_pixel_centres(VIEW, SIZE)), minlength=6)
    for k, polygons in compute_regions(model)[0].build_polygons().items():
        area = sum(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in map(np.transpose, polygons))
        assert area == approx(areas[k], abs=40)


def test_an_ellipse_is_smooth_when_zoomed_far_in():
    viewport = Viewport(ViewLimits(0.6 - 1e-4, 0.6 + 1e-4, 0.8 - 1e-4, 0.8 + 1e-4), 400, 400)
    actual_points = resample_polylines(trace_ellipse(np.zeros(2), I2, viewport))
    assert np.ptp(actual_points[:, 0]) > 400
    assert np.hypot(*viewport.to_data(actual_points).T) == approx(1, abs=0.2 * viewport.step[0])


@pytest.mark.parametrize("features", [3, 30])
def test_a_slice_is_the_full_rule_on_the_lifted_points(features):
    model, through = draw_classifier(4, 4, features), np.linspace(-0.3, 0.3, features)
    lifted = np.tile(through, (80 * 60, 1))
    lifted[:, [2, 0]] = get_pixel_centres(np.multiply(VIEW, 3), (80, 60))
    assert (
        model.regions(np.multiply(VIEW, 3), (80, 60), (2, 0), through).ravel()
        == decide_by_scipy(model, lifted)
    ).all()


@pytest.mark.parametrize(
    ("projection", "x3", "x1"), [("marginal", 0.5, 1), ("slice", 0.5, 1.5), ("slice", -1, 3)]
)
def test_a_marginal_is_not_a_slice(projection, x3, x1):
    scene = build_scene([[0, 0, 0], [2, 0, 2]], [[[1, 0, 0.8], [0, 1, 0], [0.8, 0, 1]]] * 2)
    projection, viewport = (
        Projection(scene, View(projection=projection, through=(0, 0, x3), point=None)),
        Viewport(ViewLimits(*VIEW), *SIZE),
    )
    (line,) = projection.slice.compute_regions(
        projection.projected_classifier.get_rule(), viewport
    ).boundaries
    assert viewport.to_data(line)[:, 0] == approx(x1)


def test_the_fisher_plane_of_three_classes_with_one_matrix_loses_nothing():
    base = draw_classifier(6, 3, 5)
    model, points = (
        build_classifier(base.means, [base.covariances[0]] * 3),
        np.random.default_rng(0).normal(0, 3, (500, 5)),
    )
    directions = compute_fisher_directions(model.classes)
    assert (model.project(directions).predict(points @ directions.T) == decide_by_scipy(model, points)).all()


def test_with_two_classes_the_second_fisher_direction_is_where_covariances_differ():
    model = build_classifier([[0, 0, 0, 0], [2, 0, 0, 0]], [np.eye(4), np.diag([1, 1.2, 7, 1])])
    assert compute_fisher_directions(model.classes) == approx(np.array([[1, 0, 0, 0], [0, 0, 0.5, 0]]))


@pytest.mark.parametrize("costs", [None, [[0, 1 / 3, 1], [1, 0, 1], [1, 1, 0]]])
def test_of_two_identical_classes_the_likelier_wins_however_far_away_the_rest(costs):
    model = Classifier([[0, 0], [2.5e8, 0], [2.5e8, 0]], [np.eye(2)] * 3, [20, 15, 16], costs)
    raster = model.regions((-5e7, 1e9, -5e8, 5e8), (462, 20))
    assert np.unique(raster).tolist() == [0, 2]


@pytest.mark.parametrize("seed", range(150))
def test_classes_that_touch_or_coincide_are_drawn_right(seed):
    """Shared means and matrices make scores touch without crossing, often at the very centre of the view."""
    generator = np.random.default_rng(seed)
    count, size = generator.integers(2, 6), generator.integers(1, 3)
    means = generator.choice([0, 1, 4.8], size=(2, size))[generator.integers(2, size=count)]
    variances = generator.choice([1, 2, 9], size=count)
    model = Classifier(means, variances[:, None, None] * np.eye(size), rule="mahalanobis")
    view = tuple(
        np.repeat(np.resize(means[0], 2), 2) + generator.choice([1, 4, 1000]) * np.array([-1, 1, -1, 1])
    )
    points = get_pixel_centres(view, (20, 21))[:, :size]
    squared = ((points[:, None] - means) ** 2).sum(axis=2) / variances
    actual_points = squared[np.arange(len(points)), model.regions(view, (20, 21)).ravel()]
    assert actual_points == approx(squared.min(axis=1))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("has_costs", "max_mismatch_share"), [(False, 0), (True, 2.5 / SIZE[1])])
def test_a_draft_is_close_to_the_brute_force_decision(seed, has_costs, max_mismatch_share):
    """An interpolated edge is off by at most half the five rows between two traced ones."""
    model = draw_classifier(seed, 4, costs=draw_general_costs(seed, 4) if has_costs else None)
    viewport = Viewport(ViewLimits(*VIEW), *SIZE)
    draft = Slice((0, 1), (0, 0)).compute_regions(model.get_rule(), viewport, is_draft=True)
    expected = decide_by_scipy(model, get_pixel_centres(VIEW, SIZE))
    assert np.mean(draft.rasterise(np.arange(4))[::-1].ravel() != expected) <= max_mismatch_share
