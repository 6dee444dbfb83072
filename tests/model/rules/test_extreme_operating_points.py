"""Thresholds whose tail probabilities underflow, or depend on the last bits of the threshold."""

import math

import pytest
from oracles import build_classifier
from pytest import approx
from scipy import special

from quadrica.model.geometry.thresholds import find_thresholds
from quadrica.model.rules.spec import RuleSpec, build_operating_point


def build_model(*classes, alpha=None, minimax=False, rule="bayes", costs=None):
    spec = RuleSpec(rule, costs, operating_point=build_operating_point(alpha, minimax, None))
    return build_classifier(*classes, rule=spec)


@pytest.mark.parametrize("rule", ["bayes", "linear", "mahalanobis", "euclidean"])
@pytest.mark.parametrize("mean", [20, 200, 2e4, 2e6, 2e8])
def test_minimax_equalises_the_z_scores_of_distant_classes(mean, rule):
    model = build_model([[0], [mean]], [[[1]], [[9]]], [0.9, 0.1], minimax=True, rule=rule)
    assert find_thresholds(model.get_rule())[0][-1] == approx(mean / 4, rel=1e-6)


def test_minimax_weighs_underflowing_rates_by_their_costs():
    model = build_model([[0], [200]], [[[1]], [[9]]], minimax=True, costs=((0, 7), (1, 0)))
    cut = find_thresholds(model.get_rule())[0][-1]
    assert math.log(7) + special.log_ndtr(-cut) == approx(special.log_ndtr((cut - 200) / 3), abs=1e-6)


@pytest.mark.parametrize(("variance", "mean"), [(0.25, 0), (0.01, 0), (0.25, 0.5)])
def test_a_tiny_alpha_is_met_on_nested_classes(variance, mean):
    model = build_model([[0], [mean]], [[[1]], [[variance]]], alpha=1.6e-7)
    assert model.error().confusion[0, 1] == approx(1.6e-7, rel=3e-3)


def test_a_tiny_alpha_gives_the_interval_of_that_mass():
    model = build_model([[0], [0]], [[[1]], [[0.25]]], alpha=1.6e-7)
    half_width = 1.6e-7 * math.sqrt(math.pi / 2)
    assert find_thresholds(model.get_rule())[0] == approx([-half_width, half_width], rel=3e-3)


@pytest.mark.parametrize("alpha", [1e-8, 1e-9, 1e-12])
def test_an_alpha_that_no_float_meets_is_not_exceeded(alpha):
    assert build_model([[0], [0]], [[[1]], [[0.25]]], alpha=alpha).error().confusion[0, 1] <= alpha


def test_a_threshold_next_to_zero_is_found_at_any_magnitude():
    model = build_model([[0], [0]], [[[4]], [[1]]], alpha=1e-12, rule="mahalanobis")
    assert model.error().confusion[0, 1] == approx(1e-12, rel=1e-6, abs=0)
