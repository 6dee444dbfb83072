"""The held-out ROC compares a positive and a negative row only under a fit that saw neither."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scene_builders import build_scene_from_arrays
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_auc_score, roc_curve

from quadrica.model.analysis.results import Results
from quadrica.model.document import edits
from quadrica.model.estimation.validation.empirical_roc import PairRanks, compute_auc_interval


def test_ties_count_half_and_give_the_curve_of_scikit_learn():
    generator = np.random.default_rng(0)
    is_positive = generator.random(900) < 0.3
    scores = generator.integers(0, 4, 900) + 1.0 * is_positive
    ranks = PairRanks(is_positive)
    ranks.compare_rows(np.arange(900), scores)
    curve, (false_rates, true_rates, _) = ranks.build_curve((270, 630)), roc_curve(is_positive, scores)
    area = np.trapezoid(curve.true_positive_rates, curve.false_positive_rates)
    assert (curve.auc, area) == approx((roc_auc_score(is_positive, scores),) * 2)
    assert curve.true_positive_rates[1::2] == approx(
        np.interp(curve.false_positive_rates[1::2], false_rates, true_rates)
    )


def test_tied_marker_has_the_auc_of_its_table():
    # P(1 | b)·P(0 | a) + ½·P(tie) = 0.6·0.7 + ½·(0.4·0.7 + 0.6·0.3)
    values, labels = np.repeat([[0.0], [1], [0], [1]], [7, 3, 4, 6], axis=0), np.repeat([0, 1], 10)
    assert Results(build_scene_from_arrays(values, labels, case=3)).held_out_rocs[1].auc == approx(0.65)


@pytest.mark.parametrize("positive_index", [0, 1])
def test_few_rows_equal_literal_leave_pair_out(positive_index):
    labels = np.repeat([0, 1], [9, 7])
    values = np.random.default_rng(1).normal(size=(16, 2)) + labels[:, None]

    def is_ordered(pair):
        others = np.delete(np.arange(16), pair)
        model = QuadraticDiscriminantAnalysis().fit(values[others], labels[others])
        return np.diff(model.decision_function(values[list(pair)]))[0] > 0

    scene = edits.set_rule(
        build_scene_from_arrays(values, labels, divisor="n"), positive_index=positive_index
    )
    assert Results(scene).held_out_rocs[scene.rule.positive_index].auc == approx(
        np.mean(list(map(is_ordered, product(range(9), range(9, 16)))))
    )


@pytest.mark.parametrize("row_count", [400, 6000])
def test_discrete_noise_has_an_auc_near_one_half(row_count):
    generator = np.random.default_rng(2)
    values, labels = generator.integers(0, 2, (row_count, 1)) * 1.0, np.arange(row_count) % 2
    low, high = Results(build_scene_from_arrays(values, labels, case=3)).held_out_rocs[1].interval
    assert 0.38 < low < 0.5 < high < 0.62


def test_interval_covers_the_binormal_auc():
    generator, is_positive, truth = np.random.default_rng(3), np.arange(60) < 20, 0.855578  # Φ(1.5/√2)
    aucs = [roc_auc_score(is_positive, generator.normal(size=60) + 1.5 * is_positive) for _ in range(300)]
    limits = np.array([compute_auc_interval(auc, (20, 40), 800) for auc in aucs])
    assert 0.92 < np.mean((limits[:, 0] < truth) & (truth < limits[:, 1])) < 0.985
    assert compute_auc_interval(1.0, (5, 5), 25)[0] < 0.8
