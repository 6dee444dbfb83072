"""Exact coefficients against SymPy and against the numeric answer."""

import numpy as np
import pytest
import sympy
from exact_problems import X, draw_problem
from oracles import I2, build_scene
from pytest import approx
from scene_builders import get_report_json

from quadrica.model.analysis.exact_scores import find_exact_boundary, find_exact_scores, find_vector
from quadrica.model.analysis.exact_values import format_expression
from quadrica.model.geometry.conics import compute_boundary
from quadrica.model.io.scenes.examples import load_example


def assert_equal_constants(actual, expected):
    assert abs((sympy.sympify(format_expression(actual)) - expected).evalf(40, chop=1e-35)) < 1e-30


@pytest.mark.parametrize("feature_count", [1, 2, 3, 4])
def test_exact_forms_equal_sympy_and_the_numeric_boundary(feature_count):
    for seed in range(50):
        scene, means, covariances, priors = draw_problem(seed, 2, feature_count, is_shared=seed % 4 == 0)
        scores, point = (
            scene.classifier.get_rule().scores,
            sympy.Matrix(scene.points[0]).applyfunc(sympy.Rational),
        )
        constants, inverses = [], [matrix.inv() for matrix in covariances]
        for index, score in enumerate(find_exact_scores(scores, (0, 1))):
            mean, inverse, determinant = means[index], inverses[index], covariances[index].det()
            assert sympy.Matrix(score.covariance.inverse) == inverse
            assert score.covariance.determinant == determinant
            offset = sympy.log(priors[index]) - sympy.log(determinant) / 2
            constants.append(offset - mean.dot(inverse * mean) / 2)
            expected = offset - (point - mean).dot(inverse * (point - mean)) / 2
            assert_equal_constants(score.evaluate(find_vector(scene.points[0])), expected)
        exact, numeric = find_exact_boundary(scores, (0, 1)), compute_boundary(scores, 0, 1)
        assert sympy.Matrix(exact.A) == (inverses[1] - inverses[0]) / 2
        assert sympy.Matrix(exact.b) == inverses[0] * means[0] - inverses[1] * means[1]
        assert_equal_constants(exact.c, constants[0] - constants[1])
        assert np.array(exact.A, float) == approx(numeric.A, abs=1e-10)
        assert [*map(float, exact.b), float(exact.c)] == approx([*numeric.b, numeric.c], abs=1e-10)


def test_json_has_the_exact_parabola():
    assert get_report_json(load_example("parabola"))["boundaries"][0]["exact"] == {
        "A": [["-3/4", "0"], ["0", "0"]],
        "b": ["9/2", "4"],
        "c": "-59/4 + log(2)",
    }


@pytest.mark.parametrize(
    "scene",
    [
        build_scene([[0, 0], [np.pi, 1]], [I2, I2]),
        build_scene(np.eye(2, len(X) + 1)),
        load_example("neyman-pearson"),
        load_example("costs"),
    ],
    ids=["irrational mean", "five features", "numeric threshold", "no quadric"],
)
def test_json_has_null_without_a_closed_form(scene):
    report = get_report_json(scene)
    assert (report["boundaries"][0]["exact"], report["error"]["expression"]) == (None, None)
