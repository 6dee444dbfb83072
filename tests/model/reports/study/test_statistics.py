"""Statements about fitted rows claim no more than the rows show."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scene_builders import build_scene_from_arrays
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from quadrica.model import Classifier, fit
from quadrica.model.analysis.results import Results
from quadrica.model.document import edits
from quadrica.model.document.edits import set_priors
from quadrica.model.estimation.validation.rates import Counts
from quadrica.model.reports.report import build_fit_report, describe_boundaries, describe_errors
from quadrica.model.reports.study.statistics import describe_assumptions, describe_canonical_analysis
from quadrica.model.reports.writers.text import format_text
from quadrica.model.rules.spec import OperatingPoint


def draw_rows(row_count, feature_count, seed=0):
    labels = np.arange(row_count) % 2
    return np.random.default_rng(seed).normal(size=(row_count, feature_count)) + labels[:, None], labels


def test_headline_ignores_a_class_with_no_prior():
    values = np.array([0, 1, 2, 11, 10, 11, 12, 13, 20, 21, 22, 23.0])[:, None]
    scene = set_priors(build_scene_from_arrays(values, np.repeat([0, 1, 2], 4), case=3), [0.5, 0.5, 0])
    text = format_text(build_fit_report(Results(scene), is_full=False))
    assert text.startswith("Leave-one-out error 12.5%")  # ½·¼ + ½·0
    assert "Unweighted, 5 of 12 rows" in text


def test_rates_are_weighted_by_the_priors():
    confusion, priors = np.array([[90, 10], [20, 180]]), np.array([0.95, 0.05])
    counts = Counts(confusion, priors, confusion.sum(axis=1), 300)
    precision = counts.class_rates[1].precision
    assert precision.value == approx(0.05 * 0.9 / (0.05 * 0.9 + 0.95 * 0.1))
    assert precision.interval[0] < precision.value < precision.interval[1] < 0.6
    assert replace(counts, priors=None).class_rates[1].precision.value == approx(180 / 190)
    assert replace(counts, priors=np.array([1, 2]) / 3).error_rate.interval == approx(
        stats.binomtest(30, 300).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize(
    ("is_gaussian", "verdict"), [(True, "agrees with α = 0.05"), (False, "misses α = 0.05")]
)
def test_counted_false_positive_rate_is_compared_with_alpha(is_gaussian, verdict):
    values, labels = draw_rows(2000, 1)
    values = values if is_gaussian else (values > 1) * 1.0
    scene = build_scene_from_arrays(values, labels, case=3)
    scene = edits.set_rule(scene, operating_point=OperatingPoint("neyman-pearson", 0.05))
    assert verdict in format_text(build_fit_report(Results(scene), is_full=False))


def test_light_tails_and_discrete_features_are_named():
    values, labels = draw_rows(10_000, 2)
    values[:, 1] = np.arange(10_000) // 2 % 2
    text = format_text(describe_assumptions(Results(build_scene_from_arrays(values, labels))))
    assert "fewer distant rows" in text and 'not Gaussian: "feature 1".' in text


def test_gaussian_rows_of_many_features_are_not_called_light_tailed():
    text = format_text(describe_assumptions(Results(build_scene_from_arrays(*draw_rows(3000, 250)))))
    assert "No class has more or fewer" in text


def test_box_test_never_claims_equality():
    values, labels = draw_rows(200, 1)
    values = stats.zscore(values[::2]).repeat(2, axis=0) * np.where(labels, 1.33, 1)[:, None]
    assert 0.001 < stats.bartlett(values[::2, 0], values[1::2, 0]).pvalue < 0.01
    text = format_text(describe_assumptions(Results(build_scene_from_arrays(values, labels))))
    assert "some evidence that the covariances differ" in text


@pytest.mark.parametrize(("decimals", "is_named"), [(2, True), (0, False)])
def test_a_rounded_sum_is_named(decimals, is_named):
    values, labels = draw_rows(100, 4)
    values[:, 3] = (values[:, 0] + values[:, 1]).round(decimals)
    text = format_text(describe_canonical_analysis(Results(build_scene_from_arrays(values, labels))))
    assert ('< 0.001): "feature 0", "feature 1", "feature 3".' in text) == is_named


def test_integrals_over_fitted_classes_are_labelled():
    values, labels = draw_rows(40, 2)
    model = fit(values, labels)
    assert (model.error().basis, model.select_features([0]).error().basis) == ("model-implied",) * 2
    assert Classifier(model.means, model.covariances).error().basis == "true"
    text = format_text(describe_errors(Results(build_scene_from_arrays(values, labels))))
    assert "Operating point: least expected cost (model-implied)" in text


def test_printed_functions_reproduce_the_decisions():
    values, labels = draw_rows(300, 2)
    scene = build_scene_from_arrays(values + 700, labels, case=3)
    *_, table = describe_boundaries(scene)
    printed = [
        [float(cell.replace("−", "-")) for cell in (*sum(w.rows, ()), w0)] for _, w, w0 in table.rows[1:]
    ]
    decisions = (np.column_stack([values + 700, np.ones(300)]) @ np.transpose(printed)).argmax(axis=1)
    assert (decisions == LinearDiscriminantAnalysis().fit(values, labels).predict(values)).all()
