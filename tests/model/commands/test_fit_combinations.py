"""Options of `fit` in combination: test sets, exclusions, logarithms, priors, costs and automatic choices."""

import csv
import html
import re
from pathlib import Path

import numpy as np
import pytest
from command_line import write_columns
from pytest import approx
from scipy.stats import beta, binom, chi2, norm

from quadrica.model import fit, load


def get_repeat_command(run_quadrica, scene_path):
    """Return the arguments of the `fit` command that the HTML report of `scene_path` gives."""
    run_quadrica(f"report {scene_path} --html report.html")
    return html.unescape(re.search(r">quadrica (fit [^<]*)", Path("report.html").read_text("utf-8"))[1])


def test_excluded_test_row_is_counted_in_no_error(run_quadrica):
    write_columns(
        "table.csv",
        x=[0, 1, 2, 10, 11, 12, 1.5, 11.5, 10.5],
        batch=[1] * 6 + [2] * 3,
        kind=list("aaabbbaab"),
    )
    command = "fit table.csv --label kind --test-where batch=2 --json"
    assert run_quadrica(command)["test_confusion"] == [[1, 1], [0, 1]]
    output = run_quadrica(f"{command} --exclude-rows 9 -o scene.json")
    assert (output["rows_used"], output["test_confusion"]) == (6, [[1, 0], [0, 1]])
    assert run_quadrica("report scene.json --json")["test_confusion"] == [[1, 0], [0, 1]]


def test_reported_command_repeats_the_divisor_and_the_decision_options(run_quadrica, qapp):
    write_columns("table.csv", x=[0, 1, 5, 4, 6, 8, 10], kind=list("aaabbbb"))
    run_quadrica("fit table.csv --divisor n --priors 3,1 --costs '0 1; 5 0' --positive a -o scene.json")
    run_quadrica(f"{get_repeat_command(run_quadrica, 'scene.json')} -o repeated.json")
    model = load("repeated.json").classifier
    assert model.covariances.ravel() == approx([14 / 3, 20 / 4])
    assert (model.priors.tolist(), model.costs.tolist()) == ([0.75, 0.25], [[0, 1], [5, 0]])
    output = run_quadrica("report repeated.json --json")
    assert output["operating_point"]["true_positive_rate"] == output["confusion"][0][0]


def test_distant_rows_are_counted_and_tested_against_the_binomial_distribution(run_quadrica):
    # The variance of "a" is 1.95, so its 99% limit is |x| = 3.6. Only the four rows at ±5 exceed it.
    x_values = [-1, 1] * 50 + [-5, 5] * 2 + [19, 21] * 50
    write_columns("table.csv", x=x_values, kind=["a"] * 104 + ["b"] * 100)
    section = run_quadrica("fit table.csv --full").split("Gaussian classes?")[1]
    rows = {name: cells for name, *cells in re.findall(r"^ +([ab]) +(\d+) +(\S+) +(\S+)$", section, re.M)[:2]}
    # The scaled distance of a row from its own fit has a beta distribution.
    probability = beta.sf(chi2.isf(0.01, 1) * 104 / 103**2, 0.5, 51)
    assert (rows["a"][:2], rows["b"][0]) == (["4", f"{104 * probability:.1f}"], "0")
    assert float(rows["a"][2]) == approx(2 * binom.sf(3, 104, probability), abs=5e-4)


def test_value_without_a_logarithm_is_a_missing_feature(run_quadrica):
    write_columns("table.csv", x=[1, 2, 4, 50, 100, 200], y=[0, 2, 1, 10, 12, 11], kind=list("aaabbb"))
    run_quadrica("fit table.csv --log x -o scene.json")
    write_columns("new.csv", x=[2, 0, -1], y=[1, 11, 11])
    assert run_quadrica("classify scene.json new.csv --json")["rows_skipped"] == 2
    output = run_quadrica("classify scene.json new.csv --missing marginalise")
    assert [row["decision"] for row in csv.DictReader(output.splitlines())] == ["a", "b", "b"]


@pytest.fixture
def _overlapping_classes(tmp_path):
    """table.csv has 100 evenly spaced quantiles each of N(0, 1) and N(2, 1)."""
    quantiles = norm.ppf((np.arange(100) + 0.5) / 100)
    x_values = np.append(quantiles, quantiles + 2).round(4)
    write_columns(tmp_path / "table.csv", x=x_values, kind=np.repeat(["a", "b"], 100))


@pytest.mark.usefixtures("_overlapping_classes")
def test_counted_risk_is_weighted_by_the_priors_and_costs(run_quadrica):
    command = "fit table.csv --priors 9,1 --costs '0 1; 3 0'"
    (_, false_positives), (false_negatives, _) = run_quadrica(f"{command} --json")["loo_confusion"]
    risk = re.search(r"leave-one-out risk is ([\d.]+)", run_quadrica(command))[1]
    assert float(risk) == approx((0.9 * false_positives + 0.1 * 3 * false_negatives) / 100, abs=1e-3)


@pytest.mark.usefixtures("_overlapping_classes")
@pytest.mark.parametrize(("case", "key"), [("lda", "loo_confusion"), ("auto", "cv_confusion")])
def test_cross_validation_rejects_rows_and_counts_them_against_sensitivity(run_quadrica, case, key):
    output = run_quadrica(f"fit table.csv --case {case} --reject-cost 0.2 --json")
    low, high = 1 - np.log(4) / 2, 1 + np.log(4) / 2  # where the larger posterior is 0.8
    expected = 100 * np.array([norm.cdf(low), norm.sf(high), norm.cdf(high) - norm.cdf(low)])
    assert output[key][0] == approx(expected, abs=3)
    assert output["class_rates"]["a"]["sensitivity"]["value"] == approx(output[key][0][0] / 100)


def test_automatic_case_minimises_the_risk_under_the_costs():
    quantiles = norm.ppf((np.arange(40) + 0.5) / 40)
    X = np.concatenate([quantiles, 9 * quantiles, quantiles + 100])[:, None]
    y = np.repeat(["narrow", "wide", "remote"], 40)
    # Only own variances separate "narrow" from "wide". If confusing them is free, the simplest case wins.
    costs = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    assert fit(X, y, "auto").covariances.ravel() == approx([1, 1, 81], rel=0.02)
    assert fit(X, y, "auto", costs=costs).covariances.ravel() == approx([83 / 3] * 3, rel=0.02)
