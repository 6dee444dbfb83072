"""Class names as the values of the label column."""

import pytest

from quadrica.model.document.class_labels import match_labels, parse_labels


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["-1", "1"], [-1, 1]),
        (["0.5", "2"], [0.5, 2.0]),
        (["False", "True"], [False, True]),
        (["1", "a"], ["1", "a"]),
        (["1", "01"], ["1", "01"]),
        (["nan", "inf"], ["nan", "inf"]),
        (["1_1", "1_2"], ["1_1", "1_2"]),
    ],
)
def test_names_are_parsed_only_if_all_are_distinct_values(names, expected):
    assert repr(parse_labels(names)) == repr(expected)


@pytest.mark.parametrize(
    ("values", "expected"), [([None, "0"], ["0", "1"]), ([None, 1], [0, 1]), ([1.0], [0.0, 1.0])]
)
def test_labels_have_the_type_of_the_column(values, expected):
    assert repr(match_labels(["0", "1"], values)) == repr(expected)
