"""Operating points, ROC curves, rejection, missing features and the quantities of exercises."""

import math
import pickle

import numpy as np
import pytest
from oracles import I2, build_classifier, build_scene, compute_log_joint, draw_classifier
from pytest import approx
from scene_builders import get_report_json
from scipy import integrate, special, stats
from sklearn.metrics import roc_auc_score

from quadrica.model import Classifier, InputError, fit
from quadrica.model.analysis.performance import iterate_performance
from quadrica.model.document import edits
from quadrica.model.document.sampling import sample_scene
from quadrica.model.estimation.validation.cross_validation import count_confusion
from quadrica.model.estimation.validation.rates import count_errors
from quadrica.model.geometry.conics import compute_boundary
from quadrica.model.geometry.thresholds import find_thresholds
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.metrics.risk_curve import compute_bayes_risks
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.style import Style
from quadrica.model.reports.performance import describe_comparisons
from quadrica.model.reports.working.equations import describe_derivation, describe_reject_region
from quadrica.model.reports.working.quantities import describe_eigensystems
from quadrica.model.reports.working.solution import describe_solution
from quadrica.model.reports.writers.text import format_text

SYMMETRIC = build_classifier([[-1], [1]])
NESTED = build_classifier([[0, 0], [4, 0]], [I2, 9 * I2])


def test_neyman_pearson_with_equal_variances():
    model = SYMMETRIC.with_operating_point(alpha=0.05)
    assert find_thresholds(model.get_rule())[0] == approx([stats.norm.isf(0.05) - 1])
    assert model.get_policy().get_threshold(1) == approx(1.289707, abs=1e-6)
    assert model.error().confusion[:, 1] == approx([0.05, 0.638760], abs=1e-6)
    assert (model.error().value, model.roc().auc) == approx((0.205620, 0.921350), abs=1e-6)
    assert model.predict_proba([[0.3]]) == approx(SYMMETRIC.predict_proba([[0.3]]))


def test_neyman_pearson_with_a_circular_boundary():
    model = NESTED.with_operating_point(alpha=0.01)
    boundary = compute_boundary(model.get_rule().scores, 0, 1)
    assert (*boundary.form.origin, boundary.radius) == approx((-0.5, 0, 3.205999), abs=1e-6)
    assert (model.error().confusion[1, 1], model.roc().auc) == approx((0.813282, 0.959123), abs=1e-6)


def test_minimax_equalises_the_error_rates():
    model = build_classifier([[0], [0.5]], [[[1]], [[0.25]]]).with_operating_point(minimax=True)
    assert find_thresholds(model.get_rule())[0] == approx([0.146212, 1.187122], abs=1e-6)
    assert model.error().confusion[[0, 1], [1, 0]] == approx([0.324287] * 2, abs=1e-6)
    assert 1 - model.compute_equivalent_prior() == approx(0.611472, abs=1e-6)


@pytest.mark.parametrize("rule", ["bayes", "linear", "mahalanobis", "euclidean"])
@pytest.mark.parametrize(("seed", "positive"), [(0, 0), (1, 1), (2, 0)])
def test_every_rule_meets_its_false_positive_rate_on_samples(rule, seed, positive):
    model = draw_classifier(seed, 2, 3, rule=rule).with_operating_point(alpha=0.1, positive=positive)
    negative = stats.multivariate_normal(model.means[1 - positive], model.covariances[1 - positive])
    assert (model.predict(negative.rvs(100_000, random_state=seed)) == positive).mean() == approx(
        0.1, abs=0.004
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_posterior_threshold_decides_by_the_posterior(seed):
    model = draw_classifier(seed, 2, costs=[[0, 9], [1, 0]]).with_operating_point(threshold=0.2)
    points = np.random.default_rng(seed).normal(0, 3, (500, 2))
    assert (
        model.predict(points) == (special.softmax(compute_log_joint(model, points), axis=1)[:, 1] > 0.2)
    ).all()


def test_roc_points_match_the_noncentral_chi_squared_distribution():
    curve = NESTED.roc()
    inner = (curve.false_positive_rates > 1e-4) & (curve.false_positive_rates < 1 - 1e-4)
    squared_radii = stats.ncx2.isf(curve.false_positive_rates[inner], 2, 0.25)
    assert inner.sum() > 40
    assert curve.true_positive_rates[inner] == approx(
        stats.ncx2.sf(squared_radii / 9, 2, 4.5**2 / 9), abs=1e-7
    )


@pytest.mark.parametrize("seed", range(4))
def test_auc_matches_scikit_learn_on_samples(seed):
    model, count = draw_classifier(seed, 2, 4).replace(means=np.eye(2, 4)), 40_000
    samples = [
        stats.multivariate_normal(*item).rvs(count, random_state=seed + index)
        for index, item in enumerate(zip(model.means, model.covariances))
    ]
    scores = np.diff(compute_log_joint(model, np.vstack(samples)), axis=1).ravel()
    assert model.roc().auc == approx(roc_auc_score(np.repeat([0, 1], count), scores), abs=0.004)


def test_identical_classes_have_the_diagonal_roc():
    curve = build_classifier([[1, 1], [1, 1]]).roc()
    assert (curve.auc, curve.false_positive_rates.tolist(), curve.true_positive_rates.tolist()) == (
        0.5,
        [0, 1],
        [0, 1],
    )


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: SYMMETRIC.with_operating_point(alpha=0), "alpha.* is 0, .*between 0 and 1"),
        (lambda: SYMMETRIC.with_operating_point(alpha=1.5), "alpha.* is 1.5"),
        (lambda: SYMMETRIC.with_operating_point(threshold=1), "posterior threshold is 1"),
        (lambda: SYMMETRIC.with_operating_point(alpha=0.1, minimax=True), "only one"),
        (lambda: build_classifier([[1], [1]]).with_operating_point(alpha=0.05), "identical.*diagonal"),
        (lambda: draw_classifier(0).with_operating_point(minimax=True), "minimax.*2 classes only, not 3"),
        (lambda: SYMMETRIC.replace(reject_cost=-1), "reject cost is -1"),
        (lambda: SYMMETRIC.replace(reject_cost=0.2, rule="euclidean"), "reject cost.*euclidean"),
        (lambda: SYMMETRIC.replace(reject_cost=0.2).with_operating_point(alpha=0.1), "does not combine"),
    ],
)
def test_an_inapplicable_criterion_is_refused_by_name(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_chows_rule_with_one_feature():
    model = SYMMETRIC.replace(reject_cost=0.25)
    rate = model.error()
    assert find_thresholds(model.get_rule()) == (approx([-0.549306, 0.549306], abs=1e-6), [0, 2, 1])
    assert (rate.reject_rate, rate.value, rate.risk) == approx((0.265451, 0.060654, 0.127017), abs=1e-6)
    assert model.predict([[-2], [0.1], [2]]).tolist() == [0, None, 1]


def test_the_reject_region_of_three_classes_is_integrated():
    rate = load_example("case5").classifier.replace(reject_cost=0.2).error()
    assert (rate.reject_rate, rate.value) == approx((0.3175, 0.0369), abs=1e-4)
    assert (rate.risk, rate.confusion.shape) == (approx(0.100389, abs=2e-6), (3, 4))


@pytest.mark.parametrize("features", [1, 2, 4])
def test_rejection_follows_the_largest_posterior(features):
    model = draw_classifier(features, 4, features, reject_cost=0.3)
    generator = np.random.default_rng(0)
    labels = generator.choice(4, 60_000, p=model.priors)
    points = model.means[labels] + np.einsum(
        "nij,nj->ni", np.linalg.cholesky(model.covariances)[labels], generator.normal(size=(60_000, features))
    )
    is_rejected = special.softmax(compute_log_joint(model, points), axis=1).max(axis=1) < 0.7
    assert ((model.predict_indices(points) == 4) == is_rejected).all()
    assert model.error().reject_rate == approx(is_rejected.mean(), abs=0.007)


def test_a_missing_feature_is_integrated_out():
    scene = edits.add_points(load_example("case5"), [[4, None]])
    point = get_report_json(scene)["points"][-1]
    assert (point["x"], point["tie"], point["posteriors"]) == (
        [4, None],
        True,
        approx([0.489547, 0.489547, 0.020906], abs=1e-6),
    )
    with pytest.raises(InputError, match="every feature missing"):
        edits.add_points(scene, [[None, None]])


def test_typicality_is_the_largest_chi_squared_tail_among_possible_classes():
    model = build_classifier([[0, 0], [4, 0], [50, 0]], priors=[1, 1, 0])
    assert model.typicality([[1, 0], [50, 0]]) == approx(stats.chi2.sf([1, 46**2], 2))


@pytest.mark.parametrize("costs", [[[0, 1], [1, 0]], [[0.2, 3], [1, 0]], [[0, 1, 0.2], [2, 0, 0.2]]])
def test_the_risk_curve_is_the_integral_of_the_least_loss(costs):
    model, loss, priors = (
        build_classifier([[0], [0.5]], [[[1]], [[0.25]]]),
        np.array(costs),
        np.array([0, 0.1, 0.5, 0.8, 1]),
    )
    x = np.linspace(-9, 9, 200_001)
    densities = np.array([stats.norm.pdf(x), stats.norm.pdf(x, 0.5, 0.5)])
    expected = [
        integrate.trapezoid(((loss.T * [1 - prior, prior]) @ densities).min(axis=0), x) for prior in priors
    ]
    assert compute_bayes_risks(model.roc(), loss, priors) == approx(expected, abs=1e-6)


def test_the_bhattacharyya_distance_of_the_parabola_example():
    model = build_classifier([[3, 6], [3, -2]], [np.diag([0.5, 2]), 2 * I2])
    assert (model.separation().bhattacharyya_distance, model.separation().d_prime) == (
        approx(4.111572, abs=1e-6),
        None,
    )


def test_the_chernoff_exponent_minimises_the_integral():
    model, x, exponents = (
        build_classifier([[0], [2]], [[[1]], [[9]]], [0.3, 0.7]),
        np.linspace(-40, 40, 8001),
        np.linspace(0, 1, 1001)[:, None],
    )
    integrals = (
        (0.3 * stats.norm.pdf(x) + 1e-300) ** exponents * (0.7 * stats.norm.pdf(x, 2, 3)) ** (1 - exponents)
    ).sum(axis=1)
    assert model.separation().chernoff_s == approx(exponents[integrals.argmin(), 0], abs=2e-3)


def test_fishers_discriminant_of_the_textbook_points():
    points = [(4, 1), (2, 4), (2, 3), (3, 6), (4, 4), (9, 10), (6, 8), (9, 5), (8, 7), (10, 8)]
    separation = fit(points, [0] * 5 + [1] * 5, divisor="n").separation()
    assert (*separation.fisher_direction, separation.fisher_criterion) == approx(
        (0.919559, 0.392951, 15.656850), abs=1e-6
    )


def test_d_prime_and_the_eigensystem_in_the_report():
    matrix = [[5, 2], [2, 2]]
    report = get_report_json(build_scene([[0, 0], [3, 0]], [matrix, matrix]))
    assert report["boundaries"][0]["d_prime"] == approx(math.sqrt(3))
    assert report["eigensystems"][0]["eigenvalues"] == approx([6, 1])
    assert report["eigensystems"][0]["eigenvectors"] == approx(np.array([[2, -1], [1, 2]]) / math.sqrt(5))


def test_a_classifier_is_immutable_and_survives_pickling():
    model = Classifier([[0], [4]], [[[1]], [[2]]], reject_cost=0.1, labels=["a", "b"])
    with pytest.raises(AttributeError, match=r"replace\(costs="):
        model.costs = [[0, 1], [5, 0]]
    with pytest.raises(ValueError, match="read-only"):
        model.means[0] = 1
    assert pickle.loads(pickle.dumps(model)).predict([[0], [1.8], [5]]).tolist() == ["a", None, "b"]


def test_the_edges_of_a_two_class_reject_region_have_equations():
    text = format_text(
        describe_reject_region(build_classifier([[-1, 0], [1, 0]], priors=[0.75, 0.25], reject_cost=0.25))
    )
    assert "ω1 | reject: line\nx1 = 0\n" in text
    assert f"reject | ω2: line\nx₁ = ln 3\nx1 = {math.log(3):.4f}\nDecide ω2 where x1 >" in text


def test_the_whitening_matrix_is_the_eigenvectors_over_the_root_eigenvalues():
    table = describe_eigensystems(build_classifier([[0, 0], [1, 1]], [np.diag([4, 25])] * 2))[-1]
    assert [cell.rows for _, cell in table.rows[1:]] == [
        (("25",), ("4",)),
        (("0", "1"), ("1", "0")),
        (("0", "0.5"), ("0.2", "0")),
    ]


def test_the_solution_compares_the_likelihood_ratio_with_its_threshold():
    scene = build_scene(
        [[-1], [1]], points=[[0.3]], operating_point={"criterion": "neyman-pearson", "value": 0.05}
    )
    assert "of ω2 to ω1 is Λ = 0.6 < t = 1.29." in format_text(describe_solution(scene, 0))


def test_the_derivation_subtracts_the_two_discriminants():
    text = format_text(describe_derivation(build_classifier([[0], [2]]), (0, 1)))
    assert "g₂ = −(1/2)x₁² + 2x₁ − 2 − ln 2\nSubtract: g₁ − g₂ = −2·x1 + 2 = 0\nRearrange: x1 = 1\n" in text


def test_rejected_rows_are_neither_errors_nor_ringed():
    scene = sample_scene(build_scene([[-1], [1]], reject_cost=0.25), [100, 100], 0)
    margins = scene.data.values[:, 0] * np.where(scene.data.labels, 1, -1)
    expected = np.flatnonzero(margins < -math.log(3) / 2)
    plot = create_plot("regions", scene, scene.view, Style(13)).complete_analysis()
    assert plot.annotations.misclassified_rows.tolist() == expected.tolist()
    assert count_errors(count_confusion(scene.classifier, scene.data)) == len(expected)


def test_a_short_reject_interval_inside_one_region_is_found():
    model = build_classifier([[0], [0.3]], [[[9]], [[0.01]]], [0.99, 0.01], reject_cost=0.2)
    x = -40 + (np.arange(4000) + 0.5) / 50
    is_rejected = special.softmax(compute_log_joint(model, x[:, None]), axis=1).max(axis=1) < 0.8
    assert 0 < is_rejected.sum() < 10
    assert ((model.regions((-40, 40, 0, 1), (4000, 1))[0] == 2) == is_rejected).all()


@pytest.mark.parametrize(("distance", "expected"), [(2, ["minimax (0.5, 0.1587)"]), (1000, [])])
def test_the_minimax_prior_is_stated_unless_the_errors_underflow(distance, expected):
    scene = build_scene([[0], [distance]])
    plot = create_plot("risk", scene, scene.view, Style(font_size=12)).complete_analysis()
    assert [entry.text for entry in plot.build_legend()[3:]] == expected


@pytest.mark.parametrize("indices", [(1, 2), (0, 0), (-1, 0)])
def test_separation_refuses_invalid_class_indices(indices):
    with pytest.raises(InputError, match="from 0 to 1"):
        NESTED.separation(*indices)


@pytest.mark.parametrize("indices", [[], [2], [0, 0]])
def test_select_features_refuses_invalid_indices(indices):
    with pytest.raises(InputError, match="from 0 to 1"):
        NESTED.select_features(indices)


def format_performance(model):
    *_, performance = iterate_performance(model)
    return " ".join(format_text(describe_comparisons(performance)).split())


def test_threshold_is_given_as_a_ratio_and_as_its_logarithm():
    text = format_performance(build_classifier([[0], [2]], priors=[0.9, 0.1], costs=[[0, 1], [5, 0]]))
    assert f"Likelihood-ratio threshold 1.8 Its logarithm t {math.log(0.9 / (5 * 0.1)):.6g}" in text


def test_bounds_state_their_conventions_only_where_they_matter():
    models = SYMMETRIC, build_classifier([[-1], [1]], reject_cost=0.2), build_classifier([[0], [1], [2]])
    notes = [
        ("ignore the Decision" in text, "column's sum" in text) for text in map(format_performance, models)
    ]
    assert notes == [(False, False), (True, False), (False, True)]
