import json
import math

import numpy as np
import pytest
from data_files import DATA_DIRECTORY
from oracles import I2, build_classifier, decide_by_scipy, draw_classifier, get_pixel_centres
from pytest import approx
from scene_builders import get_report_json
from scipy import integrate, linalg, stats

from quadrica.model import Classifier
from quadrica.model.geometry.conics import compute_boundary
from quadrica.model.geometry.thresholds import find_thresholds
from quadrica.model.io.scenes.scene_file import parse_scene
from quadrica.model.metrics.bounds import compute_error_bounds
from quadrica.model.rules.families import list_rule_names

REFERENCE = json.loads((DATA_DIRECTORY / "reference.json").read_text("utf-8"))


def assert_covers(rate, truth, within=1e-7):
    assert abs(rate.value - truth) <= rate.uncertainty <= within


def add_zero_prior_class(model):
    """A third class with no prior changes no answer, but takes the method for many classes."""
    return build_classifier(
        [*model.means, model.means[0]], [*model.covariances, model.covariances[0]], [*model.priors, 0]
    )


@pytest.mark.parametrize("entry", REFERENCE, ids=lambda entry: entry["name"])
def test_textbook_answers(entry):
    result = get_report_json(parse_scene(json.dumps(entry["scene"])))
    bounds = {
        f"{name}s": [pair[name] for pair in result["boundaries"]]
        for name in ("bhattacharyya_bound", "chernoff_bound")
    }
    result |= bounds | {"threshold_x1": result.get("thresholds", [None])[0]}
    for key, expected in entry["expected"].items():
        if key == "error":
            assert abs(result["error"]["value"] - expected) <= result["error"]["uncertainty"] <= 1e-7
        elif key == "rule_errors":
            assert {rule: result[key][rule] for rule in expected} == approx(expected, abs=1e-7)
        elif key == "points":
            for actual, reference in zip(result[key], expected, strict=True):
                assert {name: actual[name] for name in reference} == {
                    n: v if n == "decision" else approx(v) for n, v in reference.items()
                }
        else:
            assert result[key] == approx(np.array(expected), abs=1e-7)


@pytest.mark.parametrize("pad", [lambda model: model, add_zero_prior_class])
class TestHardPairs:
    @pytest.mark.parametrize("gap", [0, 2e-4, 1e-9, 3, 11, 60])
    @pytest.mark.parametrize("angle", [0, 0.4636, math.pi / 2, 0.4636 + math.pi / 2])
    def test_equal_covariances(self, pad, gap, angle):
        model = build_classifier([[0, 0], [gap * math.cos(angle), gap * math.sin(angle)]])
        assert_covers(pad(model).error(), stats.norm.cdf(-gap / 2))

    @pytest.mark.parametrize(
        ("offset", "spread"), [(0, 1e-2), (1.3, 1e-2), (2.2, 1e-3), (0.7, 1e-4), (4, 3), (0, 1 + 1e-4)]
    )
    def test_a_needle_on_a_flank(self, pad, offset, spread):
        v = spread**2
        centre, radius2 = offset / (1 - v), v * (offset**2 / (1 - v) ** 2 - 2 * math.log(v) / (1 - v))
        first, second = (
            stats.ncx2.cdf(radius2 / s, 2, d**2 / s) for d, s in ((centre, 1), (centre - offset, v))
        )
        truth = (first + 1 - second) / 2 if v < 1 else (1 - first + second) / 2
        assert_covers(
            pad(build_classifier([[0, 0], [0.6 * offset, 0.8 * offset]], [I2, v * I2])).error(), truth
        )

    @pytest.mark.parametrize("angle", [0, 0.4636, 1, 0.4636 + math.pi / 2])
    def test_a_thin_strip(self, pad, angle):
        turn, v = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]), 1e-6
        roots = np.sort(np.roots([1 / v - 1, -2 * 0.9 / v, 0.81 / v + math.log(v)]))
        truth = (np.diff(stats.norm.cdf(roots))[0] + 1 - np.diff(stats.norm.cdf(roots, 0.9, v**0.5))[0]) / 2
        assert_covers(
            pad(build_classifier([[0, 0], turn @ [0, 0.9]], [I2, turn @ np.diag([1, v]) @ turn.T])).error(),
            truth,
        )


@pytest.mark.parametrize("seed", range(25))
def test_the_two_methods_for_a_plane_agree_within_their_uncertainties(seed):
    model = draw_classifier(seed, 2)
    first, second = model.error(), add_zero_prior_class(model).error()
    assert first.method != second.method
    assert abs(first.value - second.value) <= first.uncertainty + second.uncertainty <= 1e-7


def test_each_rule_has_its_own_error():
    model = build_classifier([[0, 0], [4, 0]], [I2, 9 * I2])
    assert [model.error(rule).value for rule in ("bayes", "linear", "mahalanobis", "euclidean")] == approx(
        [0.085711, 0.137621, 0.204952, 0.137621], abs=1e-6
    )


@pytest.mark.parametrize("features", [1, 2])
def test_squared_costs_give_the_known_thresholds(features):
    costs = [[(i - j) ** 2 for j in range(3)] for i in range(3)]
    model = build_classifier(np.outer([-1, 0, 1], [1] if features == 1 else [0.6, 0.8]), costs=costs)
    assert model.error().risk == approx(0.484589, abs=1e-6)
    assert model.error().uncertainty < 1e-5
    if features == 1:
        assert find_thresholds(model.get_rule()) == (approx([-1.008900, 1.008900], abs=1e-6), [0, 1, 2])


def test_general_costs_in_a_plane_against_a_fine_grid():
    model = draw_classifier(3, costs=[[0, 1, 4], [1, 0, 1], [4, 1, 0]])
    points = get_pixel_centres((-14, 14, -14, 14), (1000, 1000))
    joint = np.column_stack(
        [stats.multivariate_normal(m, c).pdf(points) for m, c in zip(model.means, model.covariances)]
    )
    risk = ((joint * model.priors) @ model.costs).min(axis=1).sum() * 0.028**2
    assert model.error().risk == approx(risk, abs=2e-6)


def test_a_remote_threshold_is_found():
    thresholds, decisions = find_thresholds(build_classifier([[0], [1]], [[[1]], [[1.0001]]]).get_rule())
    assert thresholds == approx(
        np.sort(np.roots([1 / 1.0001 - 1, -2 / 1.0001, 1 / 1.0001 + math.log(1.0001)]))
    )
    assert decisions == [1, 0, 1]


@pytest.mark.parametrize("features", [3, 20, 256])
def test_concentric_spheres_in_any_dimension(features):
    v = 1.3
    edge = features * math.log(v) / (1 - 1 / v)
    truth = (stats.chi2.sf(edge, features) + stats.chi2.cdf(edge / v, features)) / 2
    assert_covers(
        build_classifier(np.zeros((2, features)), [np.eye(features), v * np.eye(features)]).error(), truth
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_padding_and_rotating_keeps_the_error(classes):
    flat, turn = draw_classifier(8, classes), stats.ortho_group.rvs(6, random_state=1)
    covariances = [turn @ linalg.block_diag(item, np.eye(4)) @ turn.T for item in flat.covariances]
    padded = build_classifier(np.pad(flat.means, ((0, 0), (0, 4))) @ turn.T, covariances, flat.priors)
    for rule in set(list_rule_names(classes)) - {"naive-bayes"}:  # which depends on the axes
        rate = padded.error(rule)
        assert rate.uncertainty <= (3e-4 if rate.is_sampled else 1e-7)
        assert rate.value == approx(
            flat.error(rule).value, abs=4 * rate.uncertainty if rate.is_sampled else 1e-7
        )
    assert padded.error().value == padded.error().value


@pytest.mark.parametrize("seed", range(8))
def test_the_bayes_rule_survives_an_affine_map(seed):
    model, generator = draw_classifier(seed), np.random.default_rng(seed)
    change, shift, points = (
        generator.normal(size=(2, 2)) * [[1e3], [1e-3]],
        generator.normal(size=2),
        generator.normal(0, 3, (300, 2)),
    )
    mapped = build_classifier(
        model.means @ change.T + shift, change @ model.covariances @ change.T, model.priors
    )
    assert (mapped.predict(points @ change.T + shift) == decide_by_scipy(model, points)).all()
    assert mapped.error().value == approx(model.error().value, abs=1e-7)
    assert (
        compute_boundary(mapped.get_rule().scores, 0, 1).kind
        == compute_boundary(model.get_rule().scores, 0, 1).kind
    )


@pytest.mark.parametrize("seed", range(8))
def test_no_rule_has_less_risk_than_bayes(seed):
    costs = np.random.default_rng(seed).uniform(0.5, 4, (3, 3)) * (1 - np.eye(3)) if seed % 4 == 0 else None
    model = draw_classifier(seed, costs=costs)
    assert (
        min(model.error(rule).risk for rule in list_rule_names(len(model.names))) >= model.error().risk - 1e-7
    )


@pytest.mark.parametrize("seed", range(8))
def test_error_is_below_chernoff_is_below_bhattacharyya(seed):
    model = draw_classifier(seed, 2)
    bounds = compute_error_bounds(model.classes, 0, 1)
    assert model.error().value <= bounds.chernoff_bound <= bounds.bhattacharyya_bound


def test_the_bhattacharyya_bound_is_its_integral():
    model = build_classifier([[0], [2]], [[[1]], [[9]]], [0.3, 0.7])
    area, _ = integrate.quad(lambda x: math.sqrt(0.21 * stats.norm.pdf(x) * stats.norm.pdf(x, 2, 3)), -30, 30)
    assert compute_error_bounds(model.classes, 0, 1).bhattacharyya_bound == approx(area)


@pytest.mark.parametrize("mean", [0, 4.8])
def test_with_one_mean_the_wider_class_is_always_nearer_by_mahalanobis(mean):
    model = Classifier([[mean], [mean]], [[[1]], [[9]]], [1, 3], rule="mahalanobis")
    assert model.error().value == approx(0.25)
