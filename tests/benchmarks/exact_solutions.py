"""The exact solution of the lecture's three-class problem, beside deriving it with SymPy."""

from itertools import combinations

import sympy
from timing import compare_calls, print_row, print_section

from quadrica.model.analysis import exact_scores
from quadrica.model.analysis.exact_values import format_expression
from quadrica.model.io.scenes.examples import load_example


def solve_with_quadrica(model, point):
    exact_scores._invert_entries.cache_clear()
    scores = exact_scores.find_exact_scores(model.classes.scores, range(len(model.names)))
    boundaries = [first.polynomial - second.polynomial for first, second in combinations(scores, 2)]
    values = [score.evaluate(exact_scores.find_vector(point)) for score in scores]
    return list(map(format_expression, [*(boundary.c for boundary in boundaries), *values]))


def solve_with_sympy(model, point):
    sympy.core.cache.clear_cache()

    def convert_number(value):
        return sympy.Rational(value).limit_denominator(10_000)

    x, scores = sympy.Matrix(sympy.symbols("x1 x2")), []
    for mean, covariance, prior in zip(model.means, model.covariances, model.priors):
        deviation = x - sympy.Matrix(mean).applyfunc(convert_number)
        matrix = sympy.Matrix(covariance).applyfunc(convert_number)
        distance = (deviation.T * matrix.inv() * deviation)[0]
        scores.append(
            sympy.expand(-distance / 2 - sympy.log(matrix.det()) / 2 + sympy.log(convert_number(prior)))
        )
    boundaries = [(first - second).as_independent(*x)[0] for first, second in combinations(scores, 2)]
    values = [score.subs(dict(zip(x, map(convert_number, point)))) for score in scores]
    return list(map(str, [*boundaries, *values]))


def benchmark_exact_solutions(directory):
    """Both sides start from floats with empty caches, and import time is excluded."""
    print_section("Exact solutions")
    scene = load_example("case5")
    model, point = scene.classifier, scene.points[0]
    for actual, expected in zip(
        solve_with_quadrica(model, point), solve_with_sympy(model, point), strict=True
    ):
        assert abs(sympy.sympify(actual) - sympy.sympify(expected)).evalf() < 1e-12
    actual, reference = compare_calls(
        lambda: solve_with_quadrica(model, point), lambda: solve_with_sympy(model, point)
    )
    print_row(
        "Inverses, discriminants, boundaries and one point of three classes",
        actual,
        "SymPy",
        reference,
        faster=10,
    )
