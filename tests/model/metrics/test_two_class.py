"""The relative precision of small errors, and the honesty of every stated uncertainty."""

import numpy as np
import pytest
from oracles import build_classifier, draw_classifier
from pytest import approx
from scipy import linalg, stats


def build_spherical_pair(dimension, distance, variance):
    return build_classifier(
        [np.zeros(dimension), distance * np.eye(dimension)[0]],
        [np.eye(dimension), variance * np.eye(dimension)],
    )


@pytest.mark.parametrize(
    ("dimension", "distance", "variance", "expected"),
    [
        (2, 20, 2, 5.67941737e-17),
        (2, 40, 2, 5.62509428e-62),
        (10, 25, 1.5, 1.21309620e-29),
        (100, 5, 9, 1.29577568e-14),
    ],
)
def test_far_tails_keep_their_relative_precision(dimension, distance, variance, expected):
    assert build_spherical_pair(dimension, distance, variance).error().value == approx(
        expected, rel=1e-7, abs=0
    )


@pytest.mark.parametrize("distance", [3, 30, 60, 88])
def test_one_feature_is_right_down_to_the_underflow_threshold(distance):
    variance = 2.0
    roots = np.roots([1 / variance - 1, -2 * distance / variance, distance**2 / variance + np.log(variance)])
    low, high = sorted(roots)
    wide = stats.norm(distance, np.sqrt(variance))
    expected = (stats.norm.cdf(low) + stats.norm.sf(high) + wide.cdf(high) - wide.cdf(low)) / 2
    assert build_spherical_pair(1, distance, variance).error().value == approx(expected, rel=1e-7, abs=0)


def test_nearly_identical_classes_stay_within_the_stated_bound():
    means = [[-3.845585453299951e-09, 0], [3.151390863672067e-08, 0]]
    rate = build_classifier(
        means, [np.diag([1.0000000012224317, 1]), np.diag([1.0000000007284353, 1])]
    ).error()
    assert abs(rate.value - 0.49999999294663) <= rate.uncertainty + 1e-14 < 1e-10


def test_the_two_class_bound_covers_the_noncentral_chi_squared_value(request):
    generator = np.random.default_rng(0)
    for _ in range(request.config.getoption("--fuzz")):
        dimension, distance = int(generator.integers(1, 40)), 10 ** generator.uniform(-2, 1.1)
        variance = 1 + 10 ** generator.uniform(-1, 2)
        centre = distance / (variance - 1)
        squared_radius = variance * centre**2 + dimension * np.log(variance) * variance / (variance - 1)
        outside = stats.ncx2.sf(squared_radius, dimension, centre**2)
        inside = stats.ncx2.cdf(squared_radius / variance, dimension, (centre + distance) ** 2 / variance)
        rate, expected = build_spherical_pair(dimension, distance, variance).error(), (outside + inside) / 2
        assert abs(rate.value - expected) <= rate.uncertainty + 1e-11 * expected
        assert rate.uncertainty <= 1e-6 * expected


def pad_with_noise(model, extra_count):
    """Append features that are identical in all classes, which leaves the error unchanged but
    forces sampling.
    """
    covariances = [linalg.block_diag(matrix, np.eye(extra_count)) for matrix in model.covariances]
    return build_classifier(
        np.pad(model.means, ((0, 0), (0, extra_count))), covariances, model.priors, costs=model.costs
    )


def test_the_standard_error_of_a_sampled_error_is_honest(request):
    scores = []
    for seed in range(request.config.getoption("--fuzz") // 3):
        model = draw_classifier(seed, 3 + seed % 2)
        model = model.replace(means=model.means * (1, 2, 4)[seed % 3])
        exact, sampled = model.error(), pad_with_noise(model, 1 + seed % 4).error()
        assert sampled.is_sampled
        assert sampled.uncertainty <= min(3e-4, 0.0101 * max(sampled.value, 1e-5))
        scores.append(max(abs(sampled.value - exact.value) - exact.uncertainty, 0) / sampled.uncertainty)
    assert np.mean(np.square(scores)) < 1.5
    assert np.mean(np.array(scores) > 3) <= 0.02
    assert max(scores) < 5


def test_a_sampled_risk_has_its_own_standard_error():
    covariances, costs = [np.eye(3), np.eye(3), np.diag([1.5, 1, 1])], [[0, 1, 1], [1, 0, 1], [1000, 1000, 0]]
    rate = build_classifier(
        [[0, 0, 0], [7, 0, 0], [13, 0, 0]], covariances, [0.5, 0.499, 0.001], costs=costs
    ).error()
    assert abs(rate.risk - 0.005309) <= 3 * rate.risk_uncertainty + 1e-6 < 2e-4
