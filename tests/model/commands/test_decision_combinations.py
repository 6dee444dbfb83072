"""Decision options in combination: unequal priors and costs, the positive class, and missing features."""

import csv
import json
import math
import re

import numpy as np
import pytest
from command_line import write_columns
from pytest import approx
from scipy.optimize import brentq
from scipy.stats import norm

from quadrica.model import Classifier

BOTH_POSITIVE_CLASSES = pytest.mark.parametrize("positive", ["a", "b"])


@pytest.fixture(autouse=True)
def _scene(tmp_path):
    """N(0, 1) against N(2, 1) in each of two independent features. In x, ln(p(b)/p(a)) = 2x − 2."""
    classes = [
        {"name": name, "mean": [mean, mean], "covariance": [[1, 0], [0, 1]]}
        for name, mean in (("a", 0), ("b", 2))
    ]
    (tmp_path / "scene.json").write_text(json.dumps({"features": ["x", "y"], "classes": classes}))


def decide_by_x(run_quadrica, x_values, options):
    """Return the decision of `classify` for each of `x_values`, with y missing."""
    write_columns("rows.csv", x=x_values, y=["NA"] * len(x_values))
    output = run_quadrica(f"classify scene.json rows.csv --missing marginalise {options}")
    return [row["decision"] for row in csv.DictReader(output.splitlines())]


@BOTH_POSITIVE_CLASSES
def test_minimax_equalises_the_risks_of_unequal_costs(run_quadrica, positive):
    distance = math.sqrt(8)
    cut = brentq(lambda cut: norm.sf(cut) - 5 * norm.cdf(cut - distance), -5, 5)
    command = f"report scene.json --minimax --costs '0 1; 5 0' --priors 3,1 --positive {positive}"
    confusion = run_quadrica(f"{command} --json")["confusion"]
    assert (confusion[0][1], confusion[1][0]) == approx((norm.sf(cut), norm.sf(cut) / 5))
    # Under the least favourable priors, both decisions have the same expected cost at the cut.
    weights = {"a": 5 * norm.pdf(cut - distance), "b": norm.pdf(cut)}
    prior = re.search(rf"Least favourable P\({positive}\) +(\S+)", run_quadrica(command))[1]
    assert float(prior) == approx(weights[positive] / sum(weights.values()), abs=1e-4)


@pytest.mark.parametrize(("positive", "sign"), [("a", -1), ("b", 1)])
def test_likelihood_ratio_threshold_is_that_of_the_positive_class(run_quadrica, positive, sign):
    output = run_quadrica(f"report scene.json --costs '0 1; 5 0' --priors 3,1 --positive {positive} --json")
    assert output["operating_point"]["log_likelihood_ratio"] == approx(sign * math.log(3 / 5))


@pytest.mark.parametrize(
    ("options", "cut"),
    [
        ("--costs '0 1; 5 0'", 1 + math.log(3 / 5) / 2),
        ("--threshold 0.9 --positive b", 1 + math.log(3 * 9) / 2),
        ("--threshold 0.9 --positive a", 1 + math.log(3 / 9) / 2),
        ("--alpha 0.05 --positive b", norm.isf(0.05)),
        ("--alpha 0.05 --positive a", 2 + norm.ppf(0.05)),
        ("--minimax", 1),
    ],
)
def test_incomplete_row_is_decided_by_the_criterion_on_the_marginal(run_quadrica, options, cut):
    assert decide_by_x(run_quadrica, [cut - 0.01, cut + 0.01], f"--priors 3,1 {options}") == ["a", "b"]


def test_incomplete_row_can_be_rejected(run_quadrica):
    low, high = (1 + math.log(3 * odds) / 2 for odds in (1 / 4, 4))  # where the larger posterior is 0.8
    x_values = [low - 0.01, low + 0.01, high - 0.01, high + 0.01]
    decisions = decide_by_x(run_quadrica, x_values, "--priors 3,1 --reject-cost 0.2")
    assert decisions == ["a", "reject", "reject", "b"]


@pytest.mark.parametrize(
    ("positive", "expected"),
    [(0, 2 * norm.sf(norm.isf(0.05) / 5)), (1, 2 * norm.cdf(5 * norm.ppf(0.55)) - 1)],
)
def test_roc_is_that_of_the_positive_class(positive, expected):
    """For N(0, 25) against N(0, 1), `expected` is the true positive rate at a false positive rate of 0.1."""
    curve = Classifier([[0], [0]], [[[25]], [[1]]]).with_operating_point(positive=positive).roc()
    rates = np.sort([curve.false_positive_rates, curve.true_positive_rates])
    assert np.interp(0.1, *rates) == approx(expected, abs=0.005)


def test_risk_of_another_rule_uses_the_true_priors_and_costs():
    truth = Classifier([[0], [2]], [[[1]], [[1]]], priors=[3, 1], costs=[[0, 1], [5, 0]])
    other = Classifier([[0], [1]], [[[1]], [[1]]])  # cuts at 0.5
    assert truth.error_of(other).risk == approx(0.75 * norm.sf(0.5) + 0.25 * 5 * norm.cdf(0.5 - 2))
