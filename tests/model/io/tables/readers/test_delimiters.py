"""A comma between digits is a decimal mark or a delimiter, depending on the text beside it."""

import pytest
from table_builders import get_rows, parse_content, prepare_table


@pytest.mark.parametrize("template", ["{0} {1}", "{1} {0}", "{1}|{0}", "{0}|{1}"])
@pytest.mark.parametrize(
    "values",
    [
        [0.01, 0.25, -0.4, 0.13, 1.52, 1.07, 2.3, 1.9],
        [0.01, 0.02, 0.03, 0.04, 1.01, 1.02, 1.03, 1.04],
        [1.5, 2.5, 3.5, 2.5, 6.5, 7.5, 9.5, 7.5],
    ],
)
def test_single_feature_with_decimal_commas_is_not_split(template, values):
    rows = list(zip(values, "aaaabbbb"))
    text = "\n".join(template.format(*row) for row in rows).replace(".", ",")
    assert get_rows(prepare_table(parse_content(text))) == rows


@pytest.mark.parametrize(
    ("template", "labels"),
    [("{0},{1}", ["10 mg", "20 mg"]), ("{0},{1}", ["1 low", "2 high"]), ("{1},{0}", ["class 1", "class 2"])],
)
def test_comma_beside_a_numbered_label_is_a_delimiter(template, labels):
    rows = list(zip([13, 27, 11, 35, 18, 42, 16, 39], labels * 4))
    text = "\n".join(template.format(*row) for row in rows)
    assert get_rows(prepare_table(parse_content(text))) == rows
