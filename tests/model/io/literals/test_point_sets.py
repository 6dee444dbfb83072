"""Training points as exercises print them."""

import pytest

from quadrica.model import InputError
from quadrica.model.api.fitting import fit_points
from quadrica.model.io.literals.point_sets import parse_training_points
from quadrica.model.reports.estimation import describe_estimation_steps
from quadrica.model.reports.writers.text import format_text

POINTS = [[4, 1], [2, -4], [2, 0.5], [9, 10], [6, 8], [9, 5]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("{(4,1), (2,-4), (2,0.5)} {(9,10), (6,8), (9,5)}", ("ω1", "ω2")),
        ("X1={(4,1),(2,−4),\n(2,1/2)} and X2={(9,10),(6,8),(9,5)}.", ("X1", "X2")),
        ("cat: (4, 1) (2, -4) (2, .5)\n\ndog: (9, 10) (6, 8) (9, 5)", ("cat", "dog")),
        ("(4 1)ᵀ, (2 -4)ᵀ, (2 0.5)ᵀ\n(9 10)ᵀ, (6 8)ᵀ, (9 5)ᵀ", ("ω1", "ω2")),
        (r"$A = \{[4,1]^T, [2,-4]^T, [2,0.5]^T\}$, $B = \{[9,10]^T, [6,8]^T, [9,5]^T\}$", ("A", "B")),
        ("A = [4 1; 2 -4; 2 0.5]\nB = [[9, 10], [6, 8], [9, 5]]", ("A", "B")),
        ("w1 w2\nsample x1 x2 x1 x2\n1 4 1 9 10\n2 2 −4 6 8\n3 2 0.5 9 5", ("w1", "w2")),
        ("x1\tx2\tx1\tx2\n4\t1\t9\t10\n2\t-4\t6\t8\n2\t0.5\t9\t5", ("ω1", "ω2")),
        ("A B\n4,1,9,10\n2,-4,6,8\n2,0.5,9,5", ("A", "B")),
    ],
)
def test_each_notation_gives_the_same_rows(text, names):
    data, class_names = parse_training_points(text)
    assert (data.values.tolist(), data.labels.tolist()) == (POINTS, [0, 0, 0, 1, 1, 1])
    assert (class_names, data.columns) == (names, ("x1", "x2"))


def test_plain_numbers_are_points_of_one_feature():
    data, _ = parse_training_points("A = {1, 2, 3}, B = {4 6}")
    assert (data.values.ravel().tolist(), data.labels.tolist()) == ([1, 2, 3, 4, 6], [0, 0, 0, 1, 1])


def test_columns_without_headings_need_the_class_count():
    text = "4 1 9 10\n2 -4 6 8\n2 0.5 9 5"
    with pytest.raises(InputError, match="several ways"):
        parse_training_points(text)
    assert parse_training_points(text, 2)[0].values.tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no points"),
        ("{(1,2), (3,4)}", "at least 2 classes"),
        ("{(1,2), (3,4)} {(1,2,3), (4,5,6)}", "3 coordinates.*have 2"),
        ("A = {(1,2), (3,x)} B = {(1,2)}", 'Class "A".*"x" is not a number'),
        ("A = {(1,2), 7, (3,4)} B = {(1,2)}", '"7" is not a point'),
        ("{(1,2), (3,4) {(1,2)}", "braces"),
    ],
)
def test_invalid_points_are_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_training_points(text)


def test_the_estimation_is_worked_out():
    points = parse_training_points("{(4,1),(2,4),(2,3),(3,6),(4,4)} {(9,10),(6,8),(9,5),(8,7),(10,8)}")
    words = " ".join(format_text(describe_estimation_steps(fit_points(*points, divisor="n"))).split())
    assert "1 (4, 1) (1, −2.6)" in words
    assert "Sum (15, 18) μ = sum/n (3, 3.6)" in words
    assert "[ 4 −2] [ 0.8 −0.4] [−2 13.2] [−0.4 2.64]" in words
