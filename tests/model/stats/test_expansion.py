"""The paths that only many rows reach: expanded scores, and the screening of leave-one-out."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import chi2, multivariate_normal

from quadrica.model import Classifier
from quadrica.model.data.dataset import Dataset
from quadrica.model.estimation.estimator import Estimator, estimate_classes
from quadrica.model.estimation.validation.cross_validation import summarise_held_out
from quadrica.model.estimation.validation.influence import bound_score_change
from quadrica.model.estimation.validation.leave_one_out import evaluate_leave_one_out
from quadrica.model.progress import ignore_progress
from quadrica.model.stats.cases import CASES

POINT_COUNT = 30_000
GENERAL_COSTS = np.array([[0, 1, 4], [1, 0, 1], [4, 1, 0]])


def compute_log_joint(means, covariances, priors, points):
    densities = [multivariate_normal(mean, matrix).logpdf(points) for mean, matrix in zip(means, covariances)]
    with np.errstate(divide="ignore"):
        return np.array(densities).T + np.log(priors)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("priors", [[0.5, 0.3, 0.2], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.125] * 8])
def test_many_predictions_match_scipy(priors, is_shared, offset):
    generator, class_count = np.random.default_rng(0), len(priors)
    roots = generator.normal(size=(class_count, 4, 4))[np.arange(class_count) * (not is_shared)]
    means, covariances = offset + generator.normal(size=(class_count, 4)), roots @ roots.mT + np.eye(4)
    points = offset + 3 * generator.normal(size=(POINT_COUNT, 4))
    expected = softmax(compute_log_joint(means, covariances, priors, points), axis=1)
    model = Classifier(means, covariances, priors)
    np.testing.assert_allclose(model.predict_proba(points), expected, rtol=1e-10)
    assert np.array_equal(model.predict(points), expected.argmax(axis=1))
    costs = generator.uniform(size=(class_count, class_count)) * (1 - np.eye(class_count))
    assert np.array_equal(model.replace(costs=costs).predict(points), (expected @ costs).argmin(axis=1))


@pytest.mark.parametrize("correlation", [0, 0.4])
@pytest.mark.parametrize("scale", [1, 1e3], ids=["near", "beyond the limits"])
def test_repeated_predictions_with_banded_precisions_match_scipy(correlation, scale):
    generator, priors = np.random.default_rng(2), [0.2, 0.5, 0.3]
    band = np.eye(4) + correlation * (np.eye(4, k=1) + np.eye(4, k=-1)) * np.outer(*[[1, 1, 0, 0]] * 2)
    deviations, means = generator.uniform(0.5, 2, (3, 4)), generator.normal(size=(3, 4))
    covariances = deviations[:, :, None] * band * deviations[:, None]
    model = Classifier(means, covariances, priors)
    for point_count in (1_000, 600):
        points = scale * generator.normal(size=(point_count, 4))
        log_joint = compute_log_joint(means, covariances, priors, points)
        np.testing.assert_allclose(model.predict_proba(points), softmax(log_joint, axis=1), atol=1e-9)
        assert np.array_equal(model.predict(points), log_joint.argmax(axis=1))


def test_first_class_wins_each_of_many_ties():
    model = Classifier([[0, 0], [2, 0], [0.3, 40]], [[[1, 0], [0, 3]]] * 2 + [np.eye(2)])
    points = np.column_stack([np.ones(POINT_COUNT), np.linspace(-5, 5, POINT_COUNT)])
    assert not model.predict(points).any()
    assert (model.predict(points + np.array([1e-10, 0])) == 1).all()


def test_distant_class_does_not_cost_the_others_their_precision():
    model = Classifier([[0, 0], [4, 0], [1e9, 1e9]], [np.eye(2), np.diag([1, 4]), 2 * np.eye(2)])
    posteriors = model.predict_proba(np.tile([1.5, 0], (POINT_COUNT, 1)))
    np.testing.assert_allclose(posteriors[:, 0], 1 / (1 + np.exp(-2) / 2), rtol=1e-13)


def test_extreme_log_odds_among_many_points_do_not_overflow():
    x = np.linspace(-100, 100, POINT_COUNT)
    posteriors = Classifier([[-5], [5]], [[[1]], [[1]]]).predict_proba(x[:, None])
    np.testing.assert_allclose(posteriors, softmax([-5 * x, 5 * x], axis=0).T, rtol=1e-11, atol=1e-300)


def refit_log_joint(values, labels, case, estimator, point):
    """Return the log densities at `point` of classes that are estimated from the definitions."""
    groups = [values[labels == index] for index in range(3)]
    matrices = np.array([np.cov(group.T) for group in groups])
    pooled = np.average(matrices, axis=0, weights=[len(group) - 1 for group in groups])
    pooling = 1 if case.shared else estimator.pooling
    matrices = (1 - pooling) * matrices + pooling * pooled
    matrices = (1 - estimator.shrinkage) * matrices + estimator.shrinkage * np.diag(np.diag(pooled))
    if case.shape != "full":
        matrices = [np.diag(np.diag(matrix)) for matrix in matrices]
    if case.shape == "spherical":
        matrices = [np.eye(2) * np.trace(matrix) / 2 for matrix in matrices]
    return compute_log_joint([group.mean(axis=0) for group in groups], matrices, np.ones(3), point)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
@pytest.mark.parametrize("estimator", [Estimator(), Estimator(shrinkage=0.2, pooling=0.3)])
def test_screened_leave_one_out_equals_literal_refits(case, estimator):
    generator, labels = np.random.default_rng(1), np.arange(9_000) % 3
    values = generator.normal(size=(9_000, 2)) @ [[1, 0.4], [0, 1]] * (1 + labels[:, None] / 20)
    values += 0.05 * np.eye(3, 2)[labels]  # the classes nearly coincide, so that many decisions are close
    values[:6] *= 12
    data, names = Dataset(values, labels, 3), ("a", "b", "c")
    estimate = estimate_classes(data, estimator)
    model = Classifier(data.moments.means, estimate.apply_case(case, names, names[:2]))
    bound = bound_score_change(data, model.classes.scores)
    assert bound < 1
    full_scores = refit_log_joint(values, labels, case, estimator, values)
    for costs in (1 - np.eye(3), GENERAL_COSTS / 10 + 10 * (1 - np.eye(3))):
        risks = softmax(full_scores, axis=1) @ costs
        closest = np.argsort(np.diff(np.sort(risks)[:, :2]).ravel())[:40]
        result = evaluate_leave_one_out(estimate, case, model.replace(costs=costs), ignore_progress)
        actions = result.actions
        changed = np.flatnonzero(actions != risks.argmin(axis=1))
        assert changed.size
        training = summarise_held_out(data, model.replace(costs=costs), result, ignore_progress).training
        assert np.array_equal(training.ravel(), np.bincount(3 * labels + risks.argmin(axis=1), minlength=9))
        for row in {*range(6), *closest, *changed[:20]}:
            scores = refit_log_joint(
                np.delete(values, row, 0), np.delete(labels, row), case, estimator, values[row]
            )
            assert actions[row] == (softmax(scores) @ costs).argmin()
            assert row in data.leverages.high_rows or np.ptp(scores - full_scores[row]) <= bound


def test_screening_keeps_the_row_whose_omission_is_singular():
    labels = np.arange(200_000) % 2
    values = np.random.default_rng(0).normal(size=(200_000, 2)) + 2 * labels[:, None]
    labels[:3], values[:3] = 2, [[0, 0], [1, 0], [0, 1]]
    data = Dataset(values, labels, 3)
    estimate = estimate_classes(data, Estimator())
    model = Classifier(data.moments.means, estimate.covariances, [1, 1, 1e-9])
    assert bound_score_change(data, model.classes.scores) < 1
    result = evaluate_leave_one_out(estimate, CASES[4], model, ignore_progress)
    assert np.flatnonzero(result.is_singular).tolist() == [0, 1, 2]


@pytest.mark.parametrize("row_count", [10, POINT_COUNT])
def test_typicality_of_few_and_of_many_points_is_the_chi_squared_tail(row_count):
    points = np.outer(np.geomspace(1e-3, 35, row_count), [1, 0, 0])
    model = Classifier([[0, 0, 0], [-5, 0, 0]], [np.eye(3)] * 2)
    np.testing.assert_allclose(model.typicality(points), chi2.sf(points[:, 0] ** 2, 3), rtol=1e-11)
