"""Telling discrete features from continuous ones."""

import numpy as np
import pytest

from quadrica.model.data.levels import find_levels


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([1, 0] * 5, (0, 1)),
        ([0] * 500 + [1], (0, 1)),
        ([0, 1] * 4, ()),
        ([3] * 50, ()),
        ([0, 1] * 200 + list(range(8)), ()),
    ],
)
def test_levels_are_a_few_values_that_repeat(column, expected):
    assert find_levels(np.array(column, float)) == expected
