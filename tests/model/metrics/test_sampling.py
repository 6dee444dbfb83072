"""The sampler's work is bounded, and its standard errors are honest."""

import re

import numpy as np
import pytest
from oracles import build_classifier, draw_classifier

from quadrica.model.metrics.quadrature import integrate_2d
from quadrica.model.progress import ignore_progress

MEANS, COVARIANCES = [[0, 0, 0], [2, 0, 0], [0, 2, 1]], [np.eye(3), np.diag([2, 1, 1]), np.diag([1, 2, 1])]


def count_points(model, rule, max_count):
    for rate in model.iterate_error_estimates(rule):
        point_count = int(re.sub(r"\D", "", rate.method))
        assert point_count <= max_count
    return point_count


@pytest.mark.parametrize(("rule", "reject_cost"), [("mahalanobis", 0.2), ("bayes", 50)])
def test_a_rule_that_cannot_reject_needs_no_more_points(rule, reject_cost):
    baseline = count_points(build_classifier(MEANS, COVARIANCES), rule, 10**6)
    model = build_classifier(MEANS, COVARIANCES, reject_cost=reject_cost)
    count_points(model, rule, 20 * baseline)
    assert model.error(rule).reject_rate == 0


@pytest.mark.parametrize("reject_cost", [1e-4, 0.66])
def test_a_rate_near_zero_takes_bounded_work(reject_cost):
    count_points(build_classifier(MEANS, COVARIANCES, reject_cost=reject_cost), "bayes", 1_500_000)


def test_many_classes_with_general_costs_agree_with_quadrature():
    costs = np.random.default_rng(1).integers(1, 10, (7, 7)) * (1 - np.eye(7))
    model = draw_classifier(1, 7, 2, costs=costs)
    confusion, _ = integrate_2d(model.classes, model.get_rule(), 7, ignore_progress)
    rate = model.error()
    assert rate.is_sampled
    assert abs(rate.value - (1 - confusion.diagonal() @ model.priors)) < 4 * rate.uncertainty < 1.3e-3
    assert abs(rate.risk - (confusion * costs).sum(axis=1) @ model.priors) < 4 * rate.risk_uncertainty
