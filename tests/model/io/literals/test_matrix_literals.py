import math

import numpy as np
import pytest

from quadrica.model import InputError
from quadrica.model.io.literals.matrix_literals import is_matrix_literal, parse_matrix, parse_points
from quadrica.model.io.literals.number_literals import format_exact, parse_number

NUMBERS = {
    "1/3": 1 / 3,
    ".5": 0.5,
    "1e-3": 0.001,
    "sqrt(2)": math.sqrt(2),
    "0.5^2": 0.25,
    "−2": -2,
    "0,5": 0.5,
    "0,125": 0.125,
    "0.004": 0.004,
    "-2^2": -4,
    "2^-1": 0.5,
    " 1E3 ": 1000,
    "2*(1+2)": 6,
    "25%": 0.25,
    "½": 0.5,
    "2²": 4,
    "3 - 2": 1,
    "−1,5e2": -150,
}


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,000", "ambiguous"),
        ("9^9^9^9", "too large"),
        ("1e999", "too large"),
        ("1/0", "zero"),
        ("(" * 199, "not a number"),
    ]
    + [
        (text, "not a number")
        for text in ("", "abc", "1 2", "nan", "sqrt(-1)", "(-8)^.5", "__import__('os')", "1..2")
    ],
)
def test_invalid_numbers_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_number(text)


@pytest.mark.parametrize("value", [1 / 3, 0.1 + 0.2, -2 / 7, 1e-300, 1e9 + 0.05, 123456789012345678.0])
def test_exact_format_round_trips(value):
    assert parse_number(format_exact(value)) == value


@pytest.mark.parametrize(
    "text",
    [
        "[1 -0.5; -0.5 2]",
        "[[1,-.5],[-.5,2]]",
        "np.array([[1, -1/2],\n          [-1/2, 2]])",
        "array([[ 1. , -0.5],\n       [-0.5,  2. ]], dtype=float32)",
        "[[ 1.  -0.5]\n [-0.5  2. ]]",
        "1\t-0,5\r\n-0,5\t2\r\n",
        "$\\Sigma_1 = \\begin{bmatrix}\n1 & -\\frac{1}{2} \\\\\n-0.5 & \\sqrt{4}\n\\end{bmatrix}$",
        "S = [1, −0.5; −0.5, 2];",
        "((1, -0.5), (-0.5, 2))",
        "{{1, -0.5}, {-0.5, 2}}",
        "1/2[2 -1;-1 4]",
        "0.5 * np.array([[2, -1], [-1, 4]])",
        "\\frac{1}{4}\\begin{pmatrix} 4 & -2 \\\\ -2 & 8 \\end{pmatrix}",
        "\\left( \\begin{array}{cc} 1 & -.5 \\\\ -.5 & 2 \\end{array} \\right)",
        "   1.0e+02 *\n\n    0.0100   -0.0050\n   -0.0050    0.0200\n",
    ],
)
def test_matrices_as_people_paste_them(text):
    assert parse_matrix(text, 2).tolist() == [[1, -0.5], [-0.5, 2]]


@pytest.mark.parametrize(
    ("text", "diagonal"),
    {
        "2I": [2, 2],
        "I/4": [0.25, 0.25],
        "0,5I": [0.5, 0.5],
        "0.5*np.eye(2)": [0.5, 0.5],
        "diag(1/2, 2)": [0.5, 2],
        "np.diag([1,2])": [1, 2],
    }.items(),
)
def test_diagonal_shorthands(text, diagonal):
    assert (parse_matrix(text, 2) == np.diag(diagonal)).all()


@pytest.mark.parametrize(
    ("text", "values"),
    {"(3,6)": [3, 6], "(3,-2)": [3, -2], "3,-2": [3, -2], "3 −2": [3, -2], "1/2,1/2": [0.5, 0.5]}.items(),
)
def test_a_list_is_never_read_as_one_number(text, values):
    with pytest.raises(InputError, match="several"):
        parse_number(text)
    assert (is_matrix_literal(text), parse_matrix(text).tolist()) == (True, [values])


def test_with_one_feature_a_lone_comma_is_ambiguous():
    with pytest.raises(InputError, match=r"1\.5 for one point, or 1, 5 for two"):
        parse_points("1,5", 1)
    assert parse_points("1, 5", 1).tolist() == [[1], [5]]


@pytest.mark.parametrize("text", ["μ1 = (1, −2)ᵀ", "(1,-2)^T", "[1 -2]'", "(1, -2)^{\\top}", "c(1,-2)"])
def test_vectors_as_textbooks_print_them(text):
    assert parse_points(text, 2).tolist() == [[1, -2]]


def test_a_transposed_matrix_is_transposed():
    assert parse_matrix("[0 1; 5 0]'").tolist() == [[0, 5], [1, 0]]


def test_point_lists_are_parsed():
    assert parse_points("4,3", 2).tolist() == parse_points("(4 3)", 2).tolist() == [[4, 3]]
    assert (
        parse_points("(1, 2), (3, 4)", 2).tolist()
        == parse_points("1\t2\n3\t4\n", 2).tolist()
        == [[1, 2], [3, 4]]
    )
    with pytest.raises(InputError, match=r"3 coordinates.*2 features"):
        parse_points("1,2,3", 2)
    with pytest.raises(InputError, match="Row 2 has 1 number"):
        parse_matrix("[1 2; 3]")
