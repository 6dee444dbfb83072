"""The sampler's work is bounded, and its standard errors are honest."""

import re
from itertools import pairwise

import numpy as np
import pytest
from oracles import build_classifier, draw_classifier
from scipy import stats
from scipy.special import softmax

from quadrica.model.metrics import sampling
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


def build_concentric_spheres(feature_count, variances, priors):
    """Return the classifier and its confusion matrix, from the χ² distribution of the squared radius."""
    offsets = np.log(priors) - feature_count * np.log(variances) / 2
    thresholds = 2 * np.diff(offsets) / np.diff(1 / np.array(variances))
    assert all(low < high for low, high in pairwise([0, *thresholds]))
    confusion = np.diff(
        stats.chi2.cdf(np.outer(1 / np.array(variances), [0, *thresholds, np.inf]), feature_count)
    )
    covariances = [variance * np.eye(feature_count) for variance in variances]
    return build_classifier(np.zeros((3, feature_count)), covariances, priors), confusion


@pytest.mark.parametrize(
    ("feature_count", "variances"), [(256, [1, 1.17, 1.37]), (256, [1, 2, 4]), (3, [1, 4, 16])]
)
def test_concentric_spheres_match_the_chi_squared_distribution(feature_count, variances):
    priors = [0.25, 0.4, 0.35]
    model, expected = build_concentric_spheres(feature_count, variances, priors)
    rate = model.error()
    assert abs(rate.value - (1 - expected.diagonal() @ priors)) < 4 * rate.uncertainty
    assert rate.uncertainty <= min(3e-4, 0.01 * rate.value)
    np.testing.assert_allclose(rate.confusion, expected, atol=20 * rate.uncertainty)


@pytest.mark.parametrize("variances", [[1, 1.3, 1.7], [1, 1.8, 3.2]])
def test_standard_error_is_the_spread_over_seeds(variances, monkeypatch):
    priors, z_scores = [0.3, 0.36, 0.34], []
    model, expected = build_concentric_spheres(20, variances, priors)
    monkeypatch.setattr(sampling, "MAX_STANDARD_ERROR", 1e-3)
    for seed in range(30):
        monkeypatch.setattr(sampling, "SEED", seed)
        rate = model.error()
        z_scores.append((rate.value - 1 + expected.diagonal() @ priors) / rate.uncertainty)
    assert abs(np.mean(z_scores)) < 0.6 and 0.4 < np.std(z_scores) < 1.4


def build_overlapping_classes(feature_count, **options):
    generator = np.random.default_rng(0)
    roots = generator.normal(size=(3, feature_count, feature_count)) / np.sqrt(feature_count)
    means = generator.normal(size=(3, feature_count)) * 2 / np.sqrt(feature_count)
    return build_classifier(means, roots @ roots.mT + 3 * np.eye(feature_count), [0.45, 0.25, 0.3], **options)


@pytest.mark.parametrize("options", [{}, {"costs": [[0, 1, 4], [2, 0, 1], [3, 1, 0]], "reject_cost": 0.6}])
def test_overlapping_classes_match_plain_sampling_with_scipy(options):
    model, point_count = build_overlapping_classes(24, **options), 100_000
    normals = [stats.multivariate_normal(*item) for item in zip(model.means, model.covariances)]
    loss = np.column_stack([options["costs"], [options["reject_cost"]] * 3]) if options else 1 - np.eye(3)
    for seed, (normal, actual) in enumerate(zip(normals, model.error().confusion)):
        points = normal.rvs(point_count, random_state=seed)
        posteriors = softmax(
            np.transpose([item.logpdf(points) for item in normals]) + np.log(model.priors), 1
        )
        expected = np.bincount((posteriors @ loss).argmin(axis=1), minlength=len(actual)) / point_count
        np.testing.assert_allclose(actual, expected, atol=0.006)


def test_control_variates_need_a_quarter_of_the_points_of_plain_sampling():
    model = build_overlapping_classes(40)
    rate = model.error()
    assert rate.value > 0.2
    count_points(model, "bayes", rate.value * (1 - rate.value) / rate.uncertainty**2 / 4)


@pytest.mark.parametrize("gap", [0, 3e-16, 1e-14, 1e-8])
def test_indistinguishable_classes_share_the_region_of_either(gap):
    """Their errors add up to 1 + the error of one alone, however rounding divides that region."""
    model = build_classifier([[1, 1, 1], [1 + gap] * 3, [1, 1, 1]], [np.eye(3), np.eye(3), 4 * np.eye(3)])
    threshold = 4 * np.log(4)
    expected = (1 + stats.chi2.sf(threshold, 3) + stats.chi2.cdf(threshold / 4, 3)) / 3
    rate = model.error()
    assert abs(rate.value - expected) < 4 * rate.uncertainty < 1.3e-3
