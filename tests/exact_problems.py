"""Seeded problems with rational inputs, and a parser of printed formulas into SymPy."""

import re

import numpy as np
import sympy
from oracles import build_scene
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

X = sympy.symbols("x1:5")
FUNCTIONS = {"Phi": sympy.Lambda(X[0], sympy.erfc(-X[0] / sympy.sqrt(2)) / 2)}


def draw_problem(seed, class_count, feature_count, is_shared=False, **settings):
    """Return a scene, and its means, covariances and priors as SymPy values."""
    generator = np.random.default_rng(seed)
    means = generator.integers(-6, 7, (class_count, feature_count)) / 2
    means[:, 0] = generator.choice(np.arange(-6, 7), class_count, replace=False) / 2
    roots = generator.integers(-1, 2, (class_count, feature_count, feature_count))
    diagonals = generator.integers(1, 5, (class_count, 1, feature_count)) * np.eye(feature_count) / 2
    covariances = roots @ roots.transpose(0, 2, 1) * generator.integers(2) + diagonals
    covariances = covariances[[0] * class_count] if is_shared else covariances
    weights = generator.integers(1, 5, class_count).tolist()
    points = generator.integers(-2, 3, (1, feature_count)).tolist()
    scene = build_scene(means.tolist(), covariances.tolist(), priors=weights, points=points, **settings)
    return (
        scene,
        [sympy.Matrix(mean).applyfunc(sympy.Rational) for mean in means],
        [sympy.Matrix(matrix).applyfunc(sympy.Rational) for matrix in covariances],
        [sympy.Rational(weight, sum(weights)) for weight in weights],
    )


def parse_formula(text):
    """Return a printed formula, such as "(3/16)x₁² − (1/4) ln 2", as a SymPy expression."""
    text = text.translate(str.maketrans("₁₂₃₄−·", "1234-*")).replace("²", "**2 ").replace("Φ", "Phi")
    text = re.sub(r"(ln |√)(\d+)", r"\1(\2)", text).replace("ln", " log").replace("√", " sqrt")
    transformations = (*standard_transformations, implicit_multiplication)
    names = {"Phi": sympy.Function("Phi")} | {str(symbol): symbol for symbol in X}
    expression = parse_expr(re.sub(r"x\d", r" \g<0> ", text).strip(), names, transformations)
    return expression.replace(names["Phi"], FUNCTIONS["Phi"])
