"""R code and output pasted into a table. Expected values follow R's ?matrix, ?cbind, ?diag and ?Syntax."""

import numpy as np
import pytest

from quadrica.model import InputError
from quadrica.model.io.literals.matrix_literals import is_matrix_literal, parse_matrix, parse_points

BY_COLUMN, BY_ROW = [[1, 3], [2, 4]], [[1, 2], [3, 4]]
WIDE = "     [,1] [,2]\n[1,]    1   -2\n[2,]    4    5\n     [,3]\n[1,]    3\n[2,] 6e-01\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("matrix(c(1,2,3,4), 2)", BY_COLUMN),
        ("matrix(1:4,2)", BY_COLUMN),
        ("matrix(1.1:4.1, 2)", [[1.1, 1.1 + 2], [1.1 + 1, 1.1 + 3]]),
        ("  x1 x2\n1  1  2\n2  3  4", BY_ROW),
        ("   [,1] [,2]\n10    1    2\n20    3    4", BY_ROW),
        ("matrix(c(1,2,3,4), 2, 2, TRUE)", BY_ROW),
        ("matrix(c(1,2,3,4), nrow=2, byrow=FALSE)", BY_COLUMN),
        ("S <- matrix(c(1, 2,  # first row\n  3, 4), ncol = 2L, byrow = T)", BY_ROW),
        ("> sigma.1 = matrix(nr = 2,\n+   c(1, 2, 3, 4));", BY_COLUMN),
        ("matrix(1:6, ncol=3)", [[1, 3, 5], [2, 4, 6]]),
        ("matrix(1:6, nrow=2, 3, byrow=TRUE)", [[1, 2, 3], [4, 5, 6]]),
        ("matrix(c(1,2))", [[1], [2]]),
        ("matrix(0.5, 2, 2) + diag(2)", [[1.5, 0.5], [0.5, 1.5]]),
        ("1/2 * matrix(c(2,4,6,8), 2)", BY_COLUMN),
        ("t(matrix(1:4, 2))", BY_ROW),
        ("rbind(c(1,2), c(3,4))", BY_ROW),
        ("cbind(a = c(1,2), b = c(3,4))", BY_COLUMN),
        ("cbind(rbind(1:2, 3:4), 0)", [[1, 2, 0], [3, 4, 0]]),
        ("diag(c(1,2))", [[1, 0], [0, 2]]),
        ("diag(3, nrow=2)", [[3, 0], [0, 3]]),
        ("diag(2)", [[1, 0], [0, 1]]),
        ("2*diag(2)", [[2, 0], [0, 2]]),
        ("1 - diag(2)", [[0, 1], [1, 0]]),
        ("mu<-c(-2^2, sqrt(9))", [[-4, 3]]),
        ("c(-1:1)", [[-1, 0, 1]]),
        ("c(3:2)", [[3, 2]]),
        ("rep(0, 2)", [[0, 0]]),
        ("     [,1] [,2]\n[1,]    1    3\n[2,]    2    4\n", BY_COLUMN),
        ("[,1] [,2] [1,] 1 3 [2,] 2 4", BY_COLUMN),
        ("> S\r\n     [,1] [,2]\r\n[1,]    1    3\r\n[2,]    2    4", BY_COLUMN),
        (WIDE, [[1, -2, 3], [4, 5, 0.6]]),
        ("     x1 x2\nx1    1  3\nx2    2  4", BY_COLUMN),
        ("Sepal.Length  Sepal.Width \n    5.8     3.1 ", [[5.8, 3.1]]),
        ("[1]  3 -6", [[3, -6]]),
        ("## [1] 1 2\n## [3] 3", [[1, 2, 3]]),
        ("c(1 2)", [[1, 2]]),
        ("c(1,2), c(3,4)", BY_ROW),
        ("np.matrix([[1,2],[3,4]])", BY_ROW),
        ("matrix([[1,2],[3,4]])", BY_ROW),
    ],
)
def test_r_literal_is_recognised_and_parsed(text, expected):
    assert (is_matrix_literal(text), parse_matrix(text, 2).tolist()) == (True, expected)


@pytest.mark.parametrize(
    ("text", "order", "diagonal"),
    [
        ("diag(2)", 1, [2]),
        ("diag(2)", None, [2]),
        ("diag(3)", 3, [1, 1, 1]),
        ("diag(3, 2)", 2, [3, 2]),
        ("diag(0.5, 3)", 3, [0.5, 0.5, 0.5]),
        ("diag(1, 2, 3)", 3, [1, 2, 3]),
    ],
)
def test_diag_has_the_meaning_of_r_only_if_the_listed_diagonal_does_not_fit(text, order, diagonal):
    assert parse_matrix(text, order).tolist() == np.diag(diagonal).tolist()


@pytest.mark.parametrize("text", ["c(NA, 2)", "[1] NA  2", "     [,1] [,2]\n[1,]   NA    2"])
def test_na_is_a_missing_feature_of_a_point_only(text):
    np.testing.assert_array_equal(parse_points(text, 2), [[np.nan, 2]])
    with pytest.raises(InputError):
        parse_matrix(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("matrix(c(1,2,3), 2)", "3 numbers do not fill a 2×2"),
        ("matrix(1:4, 2.5)", "nrow must be one whole number"),
        ("matrix(1:4, n=2)", "cannot take the argument n"),
        ("matrix(c(1,rho,rho,1), 2)", 'unexpected "rho"'),
        ("matrix(c(1,2", "ends too early"),
        ("rbind(1:2, 1:3)", "lengths 2 and 3"),
        ("diag(2) + c(1,2,3)", "shapes"),
        ("c(1/0, 1)", "undefined"),
        ("matrix(0, 1e5, 1e5)", "limit of 2,560,000"),
        ("diag(1, nrow=1e6)", "limit of 256"),
        ("c(1:1e99)", "length of a range"),
        pytest.param("c(" * 5000, "nested too deeply", id="deep"),
        pytest.param("c(0)" + "+rep(1,2e6)" * 1000, "computed numbers", id="many large values"),
        pytest.param("c(" + "1," * 200_000 + "1)", "limit of 250,000", id="many tokens"),
        ("     [,1] [,2]\n[1,]    1    3\n[2,]    2", "incomplete"),
    ],
)
def test_invalid_r_literal_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_matrix(text, 2)


def test_square_root_is_not_mistaken_for_the_transpose_function():
    assert not is_matrix_literal("sqrt(2)")
