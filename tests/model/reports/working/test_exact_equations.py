"""The printed exact forms, parsed back by SymPy."""

import numpy as np
import pytest
import sympy
from exact_problems import X, draw_problem, parse_formula
from oracles import build_scene, compute_log_joint
from pytest import approx
from scene_builders import build_scene_from_arrays

from quadrica.model.analysis.results import Results
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.reports.blocks import Math, Paragraph
from quadrica.model.reports.estimation import describe_estimation_steps
from quadrica.model.reports.exact_forms import use_exact_forms
from quadrica.model.reports.report import build_scene_report
from quadrica.model.reports.working.equations import describe_boundary
from quadrica.model.reports.working.solution import describe_solution
from quadrica.model.reports.writers.latex import format_latex
from quadrica.model.reports.writers.text import format_text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("parabola", "g₁ − g₂ = −(3/4)x₁² + (9/2)x₁ + 4x₂ − 59/4 + ln 2"),
        ("parabola", "x₂ = (3/16)x₁² − (9/8)x₁ + 59/16 − (1/4) ln 2"),
        ("numerical", "x₁ + x₂ + x₃ = 3/2 − (1/4) ln 2"),
        ("case5", "[7/6 1/6]"),
    ],
)
def test_report_has_the_textbook_form(name, expected):
    assert expected in format_text(build_scene_report(Results(load_example(name))))


def test_one_feature_is_solved_in_scalar_notation():
    scene = build_scene([[10], [0]], [[[36]], [[36]]], priors=[0.8, 0.2], points=[[4]])
    text = format_text(describe_solution(scene, 0))
    assert "Bayes' formula" in text
    assert "g₁ = −1/2 + ln(4/5) = −0.7231" in text
    assert not any(symbol in text for symbol in ("Σ⁻¹", "|Σ", "ᵀ", "‖"))


def test_disabled_and_long_forms_leave_only_decimals():
    with use_exact_forms(False):
        assert "/" not in format_text(describe_boundary(load_example("parabola").classifier, (0, 1)))
    model = build_scene([[0, 0], [1.237, 2.911]], priors=[0.3, 0.7]).classifier
    assert "ln" not in format_text(describe_boundary(model, (0, 1)))


@pytest.mark.parametrize("feature_count", [1, 2, 3])
def test_printed_boundaries_and_posteriors_equal_the_densities(feature_count):
    equation_count = posterior_count = 0
    for seed in range(40):
        scene = draw_problem(seed, 2, feature_count, is_shared=seed % 4 == 0)[0]
        model = scene.classifier
        equation = format_text(describe_boundary(model, (0, 1))).splitlines()[1]
        if "x₁" in equation or "x₂" in equation:
            equation_count += 1
            factors = (
                np.subtract(*map(parse_formula, part.split(" = "))) for part in equation.split("  or  ")
            )
            expression = sympy.prod(factors)
            points = np.random.default_rng(seed).normal(size=(3, feature_count))
            values = [float(expression.xreplace(dict(zip(X, map(sympy.Float, point))))) for point in points]
            ratios = np.subtract(*compute_log_joint(model, points).T) / values
            assert ratios == approx(ratios[0]), equation
        logs = compute_log_joint(model, scene.point_array)[0]
        for line in format_text(describe_solution(scene, 0)).splitlines():
            if line.startswith("P(ω1|x)"):
                posterior_count += 1
                assert float(parse_formula(line.split(" = ")[1])) == approx(
                    1 / (1 + np.exp(logs[1] - logs[0]))
                )
    assert min(equation_count, posterior_count) >= 20


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(3/16)x₁² − (1/4) ln 2", r"\frac{3}{16}x_{1}^{2} - \frac{1}{4} \ln  2"),
        ("Φ(−√2/4)", r"\Phi \left(-\frac{\sqrt{2}}{4}\right)"),
        ("√(9/16 + ln(3/2))", r"\sqrt{\frac{9}{16} + \ln \left(\frac{3}{2}\right)}"),
        ("1/(1 + exp(2))", r"\frac{1}{1 + \exp (2)}"),
        ("0.5·0.25", r"0.5\cdot 0.25"),
        ("(x − 1/2)²", r"\left(x - \frac{1}{2}\right)^{2}"),
    ],
)
def test_latex_has_real_fractions_and_roots(formula, expected):
    assert f"${expected}$" in format_latex([Paragraph(Math(formula))])


def test_typed_points_are_worked_through_to_the_pooled_matrix():
    scene = build_scene_from_arrays([[0], [1], [3], [5], [7]], [0, 0, 0, 1, 1], case=3)
    text = format_text(describe_estimation_steps(scene))
    # μ₁ = 4/3, S₁ = 14/3 and S₂ = 2, so the pooled variance is (20/3)/(5 − 2).
    assert all(expected in text for expected in ("4/3", "14/3", "n−K = 3", "20/9"))
