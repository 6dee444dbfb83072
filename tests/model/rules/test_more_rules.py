"""Naive Bayes, maximum likelihood and Fisher's rule, judged against the classes as the truth."""

import json

import numpy as np
import pytest
from oracles import draw_classifier
from pytest import approx
from scene_builders import build_scene_from_arrays
from scipy import stats
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB

import quadrica
from quadrica import Classifier, InputError

MODEL = Classifier(
    [[-0.5] * 3, [1] * 3],
    [[[1, -0.5, 0.3], [-0.5, 1, -0.5], [0.3, -0.5, 1]], [[1, 0.3, -0.2], [0.3, 1, 0.3], [-0.2, 0.3, 1]]],
    [0.65, 0.35],
)


@pytest.mark.parametrize(
    ("rule", "error"),
    [("bayes", 0.057469), ("maximum-likelihood", 0.060935), ("fisher", 0.065410), ("naive-bayes", 0.072006)],
)
def test_errors_of_a_textbook_problem(rule, error):
    assert MODEL.error(rule).value == approx(error, abs=1e-6)
    assert quadrica.build_report(MODEL, rule=rule).to_dict()["error"]["value"] == approx(error, abs=1e-6)
    assert 0.9 < MODEL.roc(rule).auc <= MODEL.roc().auc + 1e-9


@pytest.mark.parametrize("seed", range(20))
def test_fisher_has_the_least_risk_of_any_threshold_on_its_direction(seed):
    generator = np.random.default_rng(seed)
    costs = generator.uniform(0.2, 5, (2, 2)) * (1 - np.eye(2))
    model = draw_classifier(seed, classes=2, features=3, costs=costs)
    direction = np.linalg.solve(sum(model.covariances), model.means[1] - model.means[0])
    first, second = (
        stats.norm(direction @ m, np.sqrt(direction @ c @ direction))
        for m, c in zip(model.means, model.covariances)
    )
    thresholds = np.sort(
        np.concatenate([item.mean() + item.std() * np.linspace(-9, 9, 20_001) for item in (first, second)])
    )
    risks = model.priors[0] * costs[0, 1] * first.sf(thresholds) + model.priors[1] * costs[1, 0] * second.cdf(
        thresholds
    )
    assert model.error("fisher").risk == approx(risks.min(), abs=1e-5)


def test_maximum_likelihood_ignores_priors_and_costs():
    model = draw_classifier(0, costs=[[0, 9, 1], [1, 0, 1], [4, 1, 0]]).replace(rule="maximum-likelihood")
    points = np.random.default_rng(0).normal(scale=3, size=(500, 2))
    densities = [
        stats.multivariate_normal(*item).logpdf(points) for item in zip(model.means, model.covariances)
    ]
    assert model.predict_indices(points).tolist() == np.argmax(densities, axis=0).tolist()


def test_fisher_needs_two_classes():
    model = draw_classifier(0)
    for request in (
        lambda: model.replace(rule="fisher"),
        lambda: model.error("fisher"),
        lambda: quadrica.plot_scene(model, compare="fisher"),
    ):
        with pytest.raises(InputError, match="2 classes only"):
            request()


def test_table_of_rules_omits_those_that_coincide():
    text = " ".join(
        str(quadrica.build_report(Classifier([[0, 0], [2, 1]], [np.eye(2)] * 2, [0.7, 0.3]))).split()
    )
    assert "The same as Bayes (LDA) here: Linear (LDA), Naive Bayes, Fisher (best threshold)." in text
    assert "The same as Mahalanobis here: Euclidean (nearest mean), Maximum likelihood." in text


def test_leave_one_out_of_naive_bayes_equals_literal_refits():
    values, labels = (array[::4] for array in load_breast_cancer(return_X_y=True))
    scene = build_scene_from_arrays(values[:, :4], labels, divisor="n")
    peer = GaussianNB(priors=scene.classifier.priors, var_smoothing=0)
    expected = cross_val_predict(peer, values[:, :4], labels, cv=LeaveOneOut())
    assert (
        quadrica.build_report(scene, rule="naive-bayes").to_dict()["loo_errors"] == (expected != labels).sum()
    )
    assert quadrica.build_report(scene, rule="fisher").to_dict()["cv_errors"] < 0.15 * len(labels)


def test_scene_with_a_new_rule_is_saved_in_format_3(tmp_path):
    quadrica.save_scene(MODEL.replace(rule="fisher"), path := tmp_path / "scene.json")
    assert json.loads(path.read_text())["format"] == 3
    assert quadrica.load_scene(path).rule.name == "fisher"


def test_solution_states_the_posterior_under_the_diagonal_matrices():
    point = [0.5, 0, 0.2]
    weights = MODEL.priors * [stats.norm(mean, 1).pdf(point).prod() for mean in MODEL.means]
    report = quadrica.build_report(quadrica.make_scene(MODEL, [point]), rule="naive-bayes")
    assert f"{weights.max() / weights.sum():.4f} under this rule's" in " ".join(str(report).split())
