"""Typed, fitted and sampled classes are never confused."""

import json
from dataclasses import replace

import numpy as np
import pytest
from oracles import I2, build_classifier, build_scene
from pytest import approx
from scene_builders import build_scene_from_arrays, get_report_json
from scipy import stats
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from quadrica.model import InputError, learning_curve
from quadrica.model.analysis.results import Results
from quadrica.model.analysis.validation import cross_validate_case
from quadrica.model.document import edits
from quadrica.model.document.edits import replace_rows
from quadrica.model.document.fitting import refit_scene
from quadrica.model.document.sampling import estimate_from_sample, resample_scene, sample_scene
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.estimation.simulation.sampled_moments import draw_moments
from quadrica.model.estimation.validation.rates import compute_wilson_interval
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.reports.report import build_fit_report, build_scene_report, describe_errors
from quadrica.model.reports.writers.text import format_text
from quadrica.model.stats.cases import CASES

CANCER = build_scene_from_arrays(*datasets.load_breast_cancer(return_X_y=True))


@pytest.mark.parametrize("describe", [build_fit_report, build_scene_report, describe_errors])
def test_fitted_classes_lead_with_the_leave_one_out_error(describe):
    text = format_text(describe(Results(CANCER)))
    assert text.startswith("Leave-one-out error 4.4%")
    assert "Training error 2.6% (15 of 569)" in text
    assert "true error" not in text.lower()


def test_the_json_report_names_the_basis_of_the_integral():
    report = get_report_json(CANCER)
    assert (report["error"]["basis"], report["loo_errors"], report["training_errors"]) == (
        "model-implied",
        25,
        15,
    )
    assert get_report_json(load_example("case5"))["error"]["basis"] == "true"


def test_fitted_classes_stay_an_estimate_without_their_rows():
    reopened = parse_scene(serialise_scene(replace_rows(CANCER, None)).decode())
    assert format_text(describe_errors(Results(reopened))).startswith("Model-implied error")
    assert reopened.classifier.predict(reopened.classifier.means).tolist() == ["class 0", "class 1"]


@pytest.mark.parametrize(("count", "total"), [(0, 10), (25, 569), (7, 7)])
def test_the_interval_is_wilsons(count, total):
    assert compute_wilson_interval(count, total) == approx(
        tuple(stats.binomtest(count, total).proportion_ci(method="wilson")), abs=1e-12
    )


def test_typed_priors_survive_a_refit_and_reach_the_case_table():
    X, y = datasets.load_iris(return_X_y=True)
    scene = edits.set_priors(build_scene_from_arrays(X, y), [0.1, 0.88, 0.02])
    refitted = refit_scene(scene)
    assert (scene.fit.state, refitted.classifier.priors) == ("yes", approx([0.1, 0.88, 0.02]))
    peer = QuadraticDiscriminantAnalysis(priors=[0.1, 0.88, 0.02]).fit(X, y)
    training = cross_validate_case(
        replace(scene, fit=replace(scene.fit, estimator=Estimator("n"))), scene.case
    ).training
    assert training.sum() - training.trace() == (peer.predict(X) != y).sum() > 3


def test_with_costs_the_recommended_case_has_the_least_risk_not_the_fewest_errors():
    costs = np.array([[0, 1], [20, 0]])
    scene = edits.set_costs(CANCER, costs)
    confusions = {case: cross_validate_case(scene, case).held_out for case in CASES}
    least_risk = min(CASES, key=lambda case: (confusions[case] * costs).sum())
    assert least_risk != max(CASES, key=lambda case: confusions[case].trace())
    assert f"Leave-one-out risk, weighted by the priors, favours {least_risk.title}." in format_text(
        build_fit_report(Results(scene))
    )


@pytest.mark.parametrize("name", ["case5", "circle", "two-thresholds", "hypersphere"])
def test_an_estimate_keeps_the_truth_and_never_beats_bayes(name):
    truth = load_example(name)
    scene = sample_scene(truth, [30] * len(truth.classes), 0)
    for _ in range(5):
        scene = resample_scene(scene)
        report = get_report_json(scene)
        assert scene.classes == truth.classes
        assert report["estimate"]["error"] > report["error"]["value"] - 3 * report["error"]["uncertainty"]
    assert (scene.rows.origin.seed, scene.data.moments.counts[0]) == (5, 30)


def test_the_true_error_of_an_estimate_matches_a_large_test_set():
    scene = sample_scene(build_scene([[0, 0], [2, 1]], [I2, [[3, 1], [1, 2]]], divisor="n"), [8, 8], 3)
    peer, model = QuadraticDiscriminantAnalysis().fit(scene.data.values, scene.data.labels), scene.classifier
    test_sets = [
        stats.multivariate_normal(*item).rvs(200_000, random_state=1)
        for item in zip(model.means, model.covariances)
    ]
    expected = np.mean([(peer.predict(points) != label).mean() for label, points in enumerate(test_sets)])
    assert model.error_of(estimate_from_sample(scene)).value == approx(expected, abs=0.003)


@pytest.mark.parametrize("size", [2, 9])
def test_simulated_moments_have_the_wishart_mean_and_variance(size):
    matrix = np.array([[2, 1, 0], [1, 3, -1], [0, -1, 1.0]])
    classes = build_classifier(np.eye(2, 3), [matrix, matrix]).classes
    means, scatters = draw_moments(classes, np.full(2, size), 40_000, np.random.default_rng(0))
    assert np.cov(means[:, 1].T) == approx(matrix / size, abs=0.05)
    assert scatters[:, 0].mean(axis=0) / (size - 1) == approx(matrix, abs=0.06)
    assert scatters[:, 0].var(axis=0) / (size - 1) == approx(
        matrix**2 + np.outer(matrix.diagonal(), matrix.diagonal()), rel=0.06
    )


@pytest.mark.parametrize(
    ("case", "peer"), [("shared-full", LinearDiscriminantAnalysis), ("full", QuadraticDiscriminantAnalysis)]
)
def test_the_learning_curve_matches_scikit_learn_refits(case, peer):
    model, generator = (
        build_classifier([[0, 0], [2, 1]], [I2, [[3, 1], [1, 2]]], [0.5, 0.5]),
        np.random.default_rng(0),
    )

    def draw(count):
        return np.vstack(
            [generator.multivariate_normal(*item, count) for item in zip(model.means, model.covariances)]
        ), np.repeat([0, 1], count)

    errors = [1 - peer().fit(*draw(8)).score(*draw(1000)) for _ in range(250)]
    curve = learning_curve(model, [8], 1000, divisor="n")
    assert curve.means[case][0] == approx(np.mean(errors), abs=3.5 * stats.sem(errors))
    assert curve.standard_errors[case][0] == approx(stats.sem(errors) / 2, rel=0.35)


def test_the_learning_curve_is_seeded_marks_singular_sizes_and_finds_the_crossover():
    model = build_classifier([[0, 0, 0], [2, 0, 0]], [np.eye(3), np.diag([1, 3, 0.4])])
    curve = learning_curve(model, [1, 2, 3, 4, 500], 60)
    assert np.isnan(curve.means["full"]).tolist() == [True, True, True, False, False]
    assert np.isnan(curve.means["shared-full"]).tolist() == [True, True, False, False, False]
    assert (curve.find_crossover(), curve.bayes_error) == (500, model.error().value)
    assert curve.bayes_error <= curve.means["full"][-1] < curve.bayes_error + 0.003
    assert learning_curve(model, [1, 2, 3, 4, 500], 60).means["full"][-1] == curve.means["full"][-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sizes": [2.5]}, "size 2.5"),
        ({"repeats": 1}, "2 or more repeats"),
        ({"repeats": 10**6}, "limit of 10,000"),
    ],
)
def test_invalid_learning_curve_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        learning_curve(build_classifier([[0], [1]]), **arguments)


@pytest.mark.parametrize(
    "keys",
    [
        {"positive": "ω1"},
        {"operating_point": {"criterion": "neyman-pearson", "value": 0.05}},
        {"operating_point": {"criterion": "minimax"}},
        {"reject_cost": 0.0},
        {"points": [[4, None]]},
        {"view": {"plot": "roc", "beside": "risk"}},
        {"estimated": True},
    ],
)
def test_only_a_new_key_needs_format_2(keys):
    plain, scene = build_scene([[0, 0], [4, 0]]), build_scene([[0, 0], [4, 0]], **keys)
    saved = json.loads(serialise_scene(scene))
    assert (json.loads(serialise_scene(plain))["format"], saved["format"]) == (1, 2)
    assert all(key in saved for key in keys)
    assert parse_scene(json.dumps(saved)) == scene != plain
