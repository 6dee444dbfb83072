"""The text of a cell."""

import math

from quadrica.gui.widgets.number_view import format_cell_number


def test_rounding_error_does_not_hide_a_fraction():
    assert format_cell_number(math.nextafter(11 / 3, 4), 8) == "11/3"
    assert format_cell_number(11 / 3 + 1e-9, 8) == "3.6667"
