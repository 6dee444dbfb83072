"""The canonical analysis and the held-out measures, against R's values, SciPy and scikit-learn."""

import json

import numpy as np
import pytest
from pytest import approx
from scene_builders import build_scene_from_arrays
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from quadrica.model.analysis.canonical import (
    compute_box_test,
    compute_canonical_analysis,
    compute_feature_tests,
    find_separating_features,
)
from quadrica.model.analysis.distances import compute_distance_quantiles
from quadrica.model.analysis.results import Results
from quadrica.model.document.view import View
from quadrica.model.estimation.validation.row_metrics import compute_mcnemar_p_value
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.projection import Projection
from quadrica.model.plotting.style import Style
from quadrica.model.reports.blocks import Math, TableBlock
from quadrica.model.reports.data.json_values import build_fit_keys
from quadrica.model.reports.report import build_fit_report
from quadrica.model.reports.study.statistics import describe_assumptions
from quadrica.model.reports.writers.html import format_clipboard_html
from quadrica.model.reports.writers.text import format_text
from quadrica.model.stats.tails import compute_chi_squared_tail, compute_f_tail, compute_fair_binomial_cdf

X, Y = load_iris(return_X_y=True)
IRIS = build_scene_from_arrays(X, Y)


def test_canonical_analysis_and_box_m_equal_the_values_from_r():
    analysis, box = compute_canonical_analysis(IRIS.data.moments), compute_box_test(IRIS.data.moments)
    assert analysis.eigenvalues == approx([32.191929, 0.285391], abs=1e-6)
    assert analysis.correlations == approx([0.984821, 0.471197], abs=1e-6)
    assert analysis.wilks_lambda == approx([0.0234386, 0.777973], rel=1e-5)
    assert -analysis.raw_coefficients[0] == approx([0.829378, 1.534473, -2.201212, -2.810460], abs=1e-6)
    assert (box.statistic, box.chi_squared, box.df) == approx((146.663249, 140.943050, 20))


def test_structure_and_centroids_follow_from_the_scores():
    analysis = compute_canonical_analysis(IRIS.data.moments)
    scores = X @ analysis.raw_coefficients.T + analysis.constants
    columns = np.hstack([scores, X])
    means = np.array([columns[index == Y].mean(axis=0) for index in range(3)])
    assert scores.mean(axis=0) == approx([0, 0], abs=1e-12)
    assert analysis.centroids == approx(means[:, :2])
    assert analysis.structure == approx(np.corrcoef((columns - means[Y]).T)[:2, 2:])


def test_feature_tests_equal_a_one_way_anova():
    expected, tests = (
        stats.f_oneway(*(X[index == Y] for index in range(3))),
        compute_feature_tests(IRIS.data.moments),
    )
    assert tests.f_values == approx(expected.statistic)
    assert tests.p_values == approx(expected.pvalue, rel=1e-9, abs=0)


def test_fisher_plane_shows_centred_canonical_scores_and_shares():
    view, expected = View(projection="fisher"), LinearDiscriminantAnalysis().fit(X, Y)
    projection = Projection(IRIS, view)
    rows = projection.project_rows(IRIS.data)
    assert np.abs(rows / rows.std(axis=0)) == approx(np.abs(stats.zscore(expected.transform(X))))
    assert projection.projected_classifier.means == approx(rows.reshape(3, 50, 2).mean(axis=1))
    assert [name.split()[-1] for name in create_plot("regions", IRIS, view, Style(12)).axis_names] == [
        "(99.1%)",
        "(0.9%)",
    ]


def test_a_file_keeps_the_uncentred_fisher_window_of_format_1():
    keys = json.loads(serialise_scene(IRIS)) | {"view": {"projection": "fisher", "window": [0, 4, 0, 10]}}
    scene = parse_scene(json.dumps(keys))
    assert scene.view.limits == approx((-2.105106, 1.894894, -6.661473, 3.338527))  # R's constants
    assert json.loads(serialise_scene(scene))["view"]["window"] == approx([0, 4, 0, 10])


def test_leave_one_out_rates_equal_those_of_scikit_learn():
    values, labels = X[50:, :2], Y[50:] - 1
    scene = build_scene_from_arrays(values, labels, case=3)
    scores = cross_val_predict(
        LinearDiscriminantAnalysis(priors=[0.5, 0.5]),
        values,
        labels,
        cv=LeaveOneOut(),
        method="decision_function",
    )
    rates = build_fit_keys(Results(scene))["class_rates"]["class 1"]
    assert (rates.sensitivity.value, rates.specificity.value, rates.precision.value) == approx(
        (
            recall_score(labels, scores > 0),
            recall_score(labels, scores > 0, pos_label=0),
            precision_score(labels, scores > 0),
        )
    )
    assert rates.sensitivity.interval == approx(
        stats.binomtest(int((scores[50:] > 0).sum()), 50).proportion_ci(method="wilson")
    )


def test_cases_that_differ_by_chance_are_named():
    first, second = np.repeat([[True, False, True], [False, True, True]], [9, 2, 30], axis=1)
    assert compute_mcnemar_p_value(first, second) == approx(stats.binomtest(2, 11).pvalue)
    assert compute_mcnemar_p_value(first, first) == 1
    text = format_text(build_fit_report(Results(IRIS), is_full=False))
    assert "case 5 (own Σᵢ), p = 1.000" in text.split("no more than chance")[1]


def test_a_label_in_disguise_is_pointed_out():
    scene = build_scene_from_arrays(np.column_stack([X, (Y + 1) % 3 + X[::-1, 0] / 10]), Y)
    assert (find_separating_features(scene.data), find_separating_features(IRIS.data)) == ([4], [])
    assert '"feature 4" alone separates' in format_text(build_fit_report(Results(scene), is_full=False))


@pytest.mark.parametrize(("degrees", "verdict"), [(1e9, "No class has"), (3, '"class 1" has more distant')])
def test_distances_expose_heavy_tails(degrees, verdict):
    generator, labels = np.random.default_rng(0), np.repeat([0, 1], 1000)
    values = np.vstack([generator.normal(size=(1000, 3)), generator.standard_t(degrees, (1000, 3))])
    scene = build_scene_from_arrays(values, labels)
    gaussian = compute_distance_quantiles(scene.classifier.classes, scene.data)[0]
    assert stats.chi2.cdf(gaussian.observed, 3) == approx(stats.chi2.cdf(gaussian.expected, 3), abs=0.04)
    assert verdict in format_text(describe_assumptions(Results(scene)))


def test_clipboard_cells_are_numbers_or_inert_text():
    html = format_clipboard_html([TableBlock([["=1+1", "<b>"], ["-1", Math("−2e−5")]])])
    assert all(cell in html for cell in (">&#x27;=1+1<", ">&lt;b&gt;<", ">-1<", ">-2e-5<"))


@pytest.mark.parametrize("df", [1, 2, 7, 465, 1_000_000])
@pytest.mark.parametrize("tail", [1, 0.999, 0.5, 0.05, 1e-12])
def test_tail_probabilities_equal_those_of_scipy(df, tail):
    statistic, successes = stats.chi2.isf(tail, df), int(stats.binom.ppf(tail, df, 0.5))
    assert compute_chi_squared_tail(statistic, df) == approx(tail, rel=1e-7, abs=0)
    assert compute_fair_binomial_cdf(successes, df) == approx(
        stats.binom.cdf(successes, df, 0.5), rel=1e-7, abs=0
    )
    for other_df in (1, 10):
        value = stats.chi2.isf(tail, other_df) / other_df
        assert compute_f_tail(value, other_df, df) == approx(stats.f.sf(value, other_df, df), rel=1e-7, abs=0)
