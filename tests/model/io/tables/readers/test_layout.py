"""Tables as they are copied from documents, and the messages for too few rows."""

import pytest
from table_builders import CLEAN_HEADER, CLEAN_ROWS, CLEAN_TEXT, get_rows, parse_content, prepare_table

from quadrica.main import main
from quadrica.model import Classifier, InputError
from quadrica.model.estimation.simulation.learning_curve import learning_curve
from quadrica.model.reports.estimation import format_crossover


@pytest.mark.parametrize("fence", ["```", "```csv"])
def test_markdown_code_fence_is_not_a_row(fence):
    selection = prepare_table(parse_content(f"{fence}\n{CLEAN_TEXT}```\n"))
    assert (get_rows(selection), selection.rows.origin.skipped_count, selection.rows.lines[0]) == (
        CLEAN_ROWS,
        0,
        3,
    )


@pytest.mark.parametrize("template", ["{0} {1} {2},", "{0} {1} {2} ,", "{2}, {0} {1}", '{0} {1} "{2}",'])
@pytest.mark.parametrize("last_has_comma", [True, False])
def test_trailing_comma_in_a_space_separated_file_is_not_part_of_the_label(template, last_has_comma):
    text = "\n".join(template.format(*row) for row in [CLEAN_HEADER, *CLEAN_ROWS])
    selection = prepare_table(parse_content(text if last_has_comma else text.removesuffix(",")))
    assert (get_rows(selection), selection.rows.origin.label) == (CLEAN_ROWS, CLEAN_HEADER[-1])


def test_comma_in_a_quoted_label_is_kept():
    text = "\n".join(f'{length} {width} "{kind}, dried",' for length, width, kind in CLEAN_ROWS)
    assert set(prepare_table(parse_content(text)).classes) == {f"{row[-1]}, dried" for row in CLEAN_ROWS}


def test_labels_on_the_first_row_of_each_group_get_a_remedy_that_works():
    template = "group,x\nA,0.5\n{0},2.1\n{0},0.7\nB,4.1\n{1},6.2\n{1},4.8\n"
    with pytest.raises(InputError, match=r"4 rows have no label\. Repeat each label"):
        prepare_table(parse_content(template.format("", "")))
    assert prepare_table(parse_content(template.format("A", "B"))).rows.labels.tolist() == [0, 0, 0, 1, 1, 1]


def test_sample_of_one_row_gets_a_remedy_that_works(capfd):
    assert main(["report", "circle", "--sample", "1"]) == 0
    report = capfd.readouterr().out
    assert ("label column" in report, "at least 3 rows of each class" in report) == (False, True)
    assert main(["report", "circle", "--sample", "3"]) == 0
    assert "Estimated" in capfd.readouterr().out


def test_learning_curve_of_separable_classes_is_a_tie():
    curve = learning_curve(Classifier([[0], [1000]], [[[1]], [[1]]]), [20, 50], 2)
    assert format_crossover(curve) == "QDA ties with LDA at 50 rows per class."


def test_overlong_second_row_does_not_turn_the_first_into_the_header():
    lines = CLEAN_TEXT.splitlines()
    lines[2] = "1;,;,,.9,2.9,a"
    assert get_rows(prepare_table(parse_content("\n".join(lines)))) == [CLEAN_ROWS[0], *CLEAN_ROWS[2:]]
