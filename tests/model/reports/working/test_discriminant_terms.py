"""The g that a worked solution defines is the one that it evaluates, tabulates and subtracts."""

import math
import re

import numpy as np
import pytest
from exact_problems import X, parse_formula
from oracles import build_scene
from pytest import approx
from scene_builders import get_report_json

from quadrica.model.reports.blocks import Matrix, TableBlock, get_plain_text
from quadrica.model.reports.exact_forms import use_exact_forms
from quadrica.model.reports.working.discriminants import describe_discriminants
from quadrica.model.reports.working.equations import describe_derivation
from quadrica.model.reports.working.solution import describe_solution
from quadrica.model.reports.writers.text import format_text

MEANS, COVARIANCES, PRIORS = [[1, 0], [3, 2]], [[[2, 1], [1, 2]], [[1, 0], [0, 4]]], [0.8, 0.2]
POINT = np.array([2.0, 3.0])
SETTINGS = [
    {},
    {"costs": [[1, 3], [5, 0]]},
    {"costs": [[1, 3], [5, 0]], "reject_cost": 0.3},
    {"operating_point": {"criterion": "neyman-pearson", "value": 0.05}},
]


def parse_cell(cell):
    texts = cell.rows if isinstance(cell, Matrix) else [[cell]]
    return np.array([[float(text.replace("−", "-")) for text in row] for row in texts]).squeeze()


def get_step_4(scene):
    tables = (block for block in describe_solution(scene, 0) if isinstance(block, TableBlock))
    rows = next(table.rows for table in tables if table.rows[-1][0] == "Sum g")
    return {label: np.array([parse_cell(cell) for cell in cells]) for label, *cells in rows[1:]}


def evaluate_listed_discriminants(scene):
    columns = {}
    for table in describe_discriminants(scene):
        if isinstance(table, TableBlock):
            columns |= {
                name: np.array(list(map(parse_cell, cells))) for name, *cells in list(zip(*table.rows))[1:]
            }
    return columns["W"] @ POINT @ POINT + columns["w"] @ POINT + columns["w₀"]


def evaluate_derivation(scene):
    """Return g₁, g₂ and their difference at POINT, from the printed polynomials."""
    text = "\n".join(get_plain_text(block.text) for block in describe_derivation(scene.classifier, (0, 1)))
    polynomials = re.findall(r"^(?:For|Subtract)[^=]*= ([^=\n]+)", text, re.MULTILINE)
    operators = str.maketrans({"−": "-", "·": "*", "²": "**2"})
    return [eval(item.translate(operators), dict(zip(("x1", "x2"), POINT))) for item in polynomials]


def evaluate_exact_lines(scene):
    """Return the same from the first form of each polynomial, which is exact where possible."""
    text = format_text(describe_derivation(scene.classifier, (0, 1)))
    polynomials = re.findall(r"^(?:For|Subtract)[^=]*= ([^=\n]+)", text, re.MULTILINE)
    return [float(parse_formula(item).xreplace(dict(zip(X, POINT)))) for item in polynomials]


@pytest.mark.parametrize("case", [1, 3, 5])
def test_shared_terms_are_dropped_from_the_solution_but_not_from_json(case):
    scene = build_scene([[10], [0]], [[[36]], [[36]]], PRIORS, case=case, points=[[4]])
    expected = np.array([-1 / 2 + math.log(0.8), -2 / 9 + math.log(0.2)])
    assert get_step_4(scene)["Sum g"] == approx(expected, abs=5e-4)
    assert get_report_json(scene)["points"][0]["g"] == approx(expected - math.log(6))


@pytest.mark.parametrize("rule", ["bayes", "linear", "mahalanobis", "euclidean"])
@pytest.mark.parametrize("case", [1, 2, 3, 4, 5, "diagonal"])
def test_every_step_uses_the_same_discriminant(case, rule):
    for settings in SETTINGS:
        if "reject_cost" in settings and rule in ("mahalanobis", "euclidean"):
            continue
        scene = build_scene(
            MEANS, COVARIANCES, PRIORS, case=case, rule=rule, points=[POINT.tolist()], **settings
        )
        *terms, g = get_step_4(scene).values()
        assert sum(terms) == approx(g, abs=0.01)
        with use_exact_forms(False):
            assert evaluate_listed_discriminants(scene) == approx(g, abs=0.01)
            assert evaluate_derivation(scene) == approx([*g, g[0] - g[1]], abs=0.01)
        assert evaluate_exact_lines(scene) == approx([*g, g[0] - g[1]], abs=0.01)
        assert g.argmax() == scene.classifier.get_pair_rule().select_actions(POINT[None])[0]


@pytest.mark.parametrize("reject_cost", [None, 0.3])
def test_the_derivation_shows_the_costs(reject_cost):
    scene = build_scene(MEANS, COVARIANCES, PRIORS, costs=[[1, 3], [4, 0]], reject_cost=reject_cost)
    text = " ".join(format_text(describe_derivation(scene.classifier, (0, 1))).split())
    assert f"λ₁ = 3 − 1 = 2, so ln P₁ + ln λ₁ = ln 0.8 + ln 2 = {math.log(1.6):.2f}" in text
    assert f"λ₂ = 4, so ln P₂ + ln λ₂ = ln 0.2 + ln 4 = −{-math.log(0.8):.5f}" in text


def test_general_costs_are_subtracted_by_decision():
    scene = build_scene([[0], [1], [2]], costs=[[0, 1, 4], [2, 0, 1], [7, 3, 0]])
    text = format_text(describe_derivation(scene.classifier, (0, 2)))
    assert "Subtract: −4·exp(g₁) + exp(g₂) + 7·exp(g₃) = 0" in text


def test_a_discriminant_has_the_number_of_its_class():
    text = format_text(describe_derivation(build_scene([[0], [1], [3]]).classifier, (1, 2)))
    assert "Subtract: g₂ − g₃ = −2·x1 + 4 = 0" in text
