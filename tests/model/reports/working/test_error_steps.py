"""The working of the error, against textbook values, SymPy and the numeric integral."""

import pytest
import sympy
from exact_problems import FUNCTIONS, draw_problem, parse_formula
from oracles import I2, build_scene
from pytest import approx
from scene_builders import get_report_json

from quadrica.model.analysis.error_terms import format_error_expression
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.reports.working.error_steps import describe_error_working
from quadrica.model.reports.writers.text import format_text


def format_working(scene):
    return format_text(describe_error_working(scene))


def test_equal_priors_give_phi_of_half_the_distance():
    scene = build_scene([[1, 1], [2, 1]], [2 * I2, 2 * I2])
    assert "= √2/2 = 0.707107" in format_working(scene)
    assert "= Φ(−√2/4) = 0.361837" in format_working(scene)
    expression = sympy.sympify(get_report_json(scene)["error"]["expression"])
    assert expression == sympy.sympify("Phi(-sqrt(2)/4)")


def test_unequal_priors_move_the_threshold():
    text = format_working(build_scene([[10], [0]], [[[36]], [[36]]], priors=[0.8, 0.2]))
    assert "5 − (18/5) ln 4 = 0.009340" in text
    assert "0.8·Φ(−1.665110) + 0.2·Φ(−0.001557)" in text
    assert text.endswith("= 0.138232\n")


@pytest.mark.parametrize(("positive", "expected"), [("ω2", "= 3.28971"), ("ω1", "= −1.28971")])
def test_neyman_pearson_threshold_is_a_quantile_of_the_negative_class(positive, expected):
    point = {"criterion": "neyman-pearson", "value": 0.05}
    text = format_working(build_scene([[0], [2]], [[[4]], [[4]]], operating_point=point, positive=positive))
    assert f"Threshold x₀ {expected}" in text  # 2·1.644854 from the mean
    assert f"{'+' if positive == 'ω2' else '−'} 2·1.64485" in text


def test_fishers_numeric_threshold_has_a_working_but_no_expression():
    scene = build_scene([[0, 0], [2, 1]], [I2, [[2, 1], [1, 3]]], priors=[0.65, 0.35], rule="fisher")
    assert format_working(scene).endswith(f"= {scene.classifier.error().value:.6f}\n")
    assert format_error_expression(scene.classifier) is None


def test_error_without_a_closed_form_has_no_working():
    assert not format_working(load_example("parabola")).strip()


@pytest.mark.parametrize(
    ("class_count", "feature_count", "settings"),
    [
        (2, 1, {"costs": [[1, 3], [5, 0]]}),
        (2, 1, {"reject_cost": 0.25}),
        (3, 1, {}),
        (2, 2, {"is_shared": True, "costs": [[0, 2], [3, 0]]}),
        (2, 3, {"is_shared": True, "reject_cost": 0.25}),
        (2, 3, {"rule": "linear"}),
        (2, 2, {"rule": "euclidean"}),
        (2, 1, {"rule": "maximum-likelihood", "costs": [[0, 2], [3, 0]]}),
        (2, 2, {"rule": "naive-bayes", "is_shared": True}),
    ],
)
def test_every_step_equals_the_integral(class_count, feature_count, settings):
    for seed in range(20):
        scene = draw_problem(seed, class_count, feature_count, **settings)[0]
        rate, lines = scene.classifier.error(), format_working(scene).splitlines()
        expression = sympy.sympify(format_error_expression(scene.classifier), FUNCTIONS)
        assert float(expression) == approx(rate.value, abs=1e-10)
        expected = {"Error": rate.value} | ({"Risk": rate.risk} if scene.rule.has_costs else {})
        for label, value in expected.items():
            (line,) = (line for line in lines if line.startswith(f"{label} = "))
            for step in line.split(" = ")[1:]:
                assert float(parse_formula(step)) == approx(value, abs=1e-5), line
        for line in lines:
            if line.startswith("Threshold") and line.count(" = ") == 2:
                exact, decimal = map(parse_formula, line.split(" = ")[1:])
                assert float(exact) == approx(float(decimal), rel=1e-5), line
