"""Choices made from the data, and the cross-validation that repeats them."""

from dataclasses import replace

import numpy as np
import pytest
from scene_builders import build_scene_from_arrays, set_rows_excluded
from scipy.stats import f
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.utils.estimator_checks import check_estimator

from quadrica.model import InputError, fit
from quadrica.model.analysis.results import Results
from quadrica.model.analysis.validation import cross_validate_scene
from quadrica.model.data.dataset import Dataset
from quadrica.model.document import edits
from quadrica.model.document.fitting import get_procedure, refit_scene
from quadrica.model.document.row_edits import add_rows
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.estimation.folds import split_folds
from quadrica.model.estimation.stepwise import select_stepwise
from quadrica.model.estimation.tuning import cross_validate_grid
from quadrica.model.estimation.validation.rates import count_errors
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.progress import ignore_progress
from quadrica.model.reports.study.data_errors import describe_data_errors
from quadrica.model.reports.writers.text import format_text
from quadrica.model.sklearn import GaussianBayesClassifier
from quadrica.model.stats.cases import CASES


def build_data(X, y):
    return Dataset(X, y.astype(np.uint8), int(y.max()) + 1)


def build_scene(X, y, case="full", pooling=0, shrinkage=0, select=None):
    names, features = "abc"[: y.max() + 1], [f"x{index}" for index in range(X.shape[1])]
    return build_scene_from_arrays(
        X, y, case, names, features, pooling=pooling, shrinkage=shrinkage, select=select
    )


def predict_by_folds(X, y, **settings):
    """Refit literally on the other folds, with the priors of all rows."""
    predictions = np.empty_like(y)
    for rows in split_folds(y):
        model = GaussianBayesClassifier(priors=np.bincount(y), **settings)
        predictions[rows] = model.fit(np.delete(X, rows, 0), np.delete(y, rows)).predict(X[rows])
    return predictions


def test_folds_are_a_stratified_partition():
    labels = np.repeat([0, 1, 2], [13, 50, 7])
    folds = split_folds(labels)
    assert sorted(np.concatenate(folds)) == list(range(70))
    assert np.ptp([np.bincount(labels[rows], minlength=3) for rows in folds], axis=0).tolist() == [1, 0, 1]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_grid_risks_equal_literal_refits(case):
    X, y = load_wine(return_X_y=True)
    costs, shrinkages = np.array([[0, 1, 4], [2, 0, 1], [1, 7, 0.0]]), [0, 0.3, 1]
    risks = cross_validate_grid(
        build_data(X, y),
        [(case, Estimator(pooling=0.4))],
        shrinkages,
        np.bincount(y) / len(y),
        costs,
        ignore_progress,
    )
    expected = [
        costs[y, predict_by_folds(X, y, case=case.name, pooling=0.4, shrinkage=value, costs=costs)].mean()
        for value in shrinkages
    ]
    assert risks[0] == pytest.approx(expected)


def test_cross_validation_repeats_the_whole_procedure_in_each_fold():
    X, y = load_wine(return_X_y=True)
    settings = {"pooling": "auto", "shrinkage": "auto", "select": "stepwise"}
    validation = cross_validate_scene(build_scene(X, y, **settings))
    assert validation.is_correct.tolist() == (predict_by_folds(X, y, **settings) == y).tolist()


@pytest.mark.parametrize("settings", [{}, {"case": "auto", "shrinkage": "auto"}])
def test_selection_from_wide_noise_is_near_chance(settings):
    X, y = np.random.default_rng(3).normal(size=(60, 2000)), np.arange(60) % 2
    validation = cross_validate_scene(build_scene(X, y, select="stepwise", **settings))
    assert count_errors(validation.training) <= 3
    assert 19 <= count_errors(validation.held_out) <= 41


def test_more_features_than_rows_are_regularised_automatically():
    y = np.arange(40) % 2
    X = np.random.default_rng(0).normal(size=(40, 100)) + y[:, None]  # the Bayes error is Φ(−5)
    scene = build_scene(X, y, shrinkage="auto")
    assert scene.fit.estimator.shrinkage > 0
    assert count_errors(cross_validate_scene(scene).held_out) <= 2


def test_auto_case_finds_classes_that_differ_only_in_correlation():
    y, X = np.arange(400) % 2, np.random.default_rng(0).normal(size=(400, 2))
    X[:, 1] = 0.3 * X[:, 1] + X[:, 0] * (2 * y - 1)
    assert build_scene(X, y, case="auto").case.name == "full"


def test_stepwise_reproduces_the_published_iris_steps():
    result = select_stepwise(build_data(*load_iris(return_X_y=True)), 4)
    assert list(result) == [2, 1, 3, 0]
    assert list(result.values()) == pytest.approx([1180.161, 43.0355, 34.5687, 4.72115], rel=1e-5)


def test_stepwise_ends_where_no_feature_can_enter_or_leave():
    X, y = load_breast_cancer(return_X_y=True)
    order = list(select_stepwise(build_data(X, y), 30))
    within, total = np.cov((X - np.array([X[y == k].mean(0) for k in (0, 1)])[y]).T), np.cov(X.T)

    def compute_p_value(others, column):
        ratios = [
            np.linalg.det(within[np.ix_(s, s)]) / np.linalg.det(total[np.ix_(s, s)])
            for s in (others, [*others, column])
        ]
        degrees = len(y) - 2 - len(others)
        return f.sf((ratios[0] / ratios[1] - 1) * degrees, 1, degrees)

    assert all(compute_p_value([item for item in order if item != column], column) <= 0.1 for column in order)
    assert all(compute_p_value(order, column) > 0.05 for column in set(range(30)) - set(order))


def test_a_saved_scene_remembers_its_choices():
    scene = build_scene(*load_wine(return_X_y=True), case="auto", pooling=0.5, select="stepwise")
    loaded = parse_scene((text := serialise_scene(scene)).decode())
    assert b'"format": 2' in text
    assert (replace(loaded, view=scene.view), loaded.fit.automatic) == (scene, {"case", "features"})
    assert cross_validate_scene(loaded).held_out.tolist() == cross_validate_scene(scene).held_out.tolist()
    assert edits.set_case(loaded, CASES[0]).fit.automatic == {"features"}
    assert b'"format": 1' in serialise_scene(build_scene(*load_wine(return_X_y=True)))


def test_selection_is_repeated_after_excluding_rows_and_flagged_after_painting_one():
    X, y = load_wine(return_X_y=True)
    scene = set_rows_excluded(build_scene(X, y, select="stepwise"), np.arange(5), True)
    expected = predict_by_folds(X[5:], y[5:], select="stepwise") == y[5:]
    assert cross_validate_scene(scene).is_correct.tolist() == expected.tolist()
    restored = refit_scene(scene, replace(get_procedure(scene), automatic=frozenset()))
    assert np.array_equal(restored.rows.values, X)
    assert "cannot repeat it" in format_text(
        describe_data_errors(Results(add_rows(scene, scene.data.values[:1], 0)))
    )


@pytest.mark.parametrize("settings", [{"pooling": 1.5}, {"shrinkage": "some"}, {"select": "lasso"}])
def test_invalid_settings_name_their_value(settings):
    with pytest.raises(InputError, match=str(*settings.values())):
        fit(*load_iris(return_X_y=True), **settings)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_estimator_passes_the_checks_of_scikit_learn():
    statuses = {result["status"] for result in check_estimator(GaussianBayesClassifier())}
    assert statuses - {"skipped"} == {"passed"}
