"""The label, the features and the rows that are selected from a table."""

import numpy as np
import pytest
from table_builders import CASES, CLEAN_ROWS, CLEAN_TEXT, build_csv, get_rows, parse_content, prepare_table

from quadrica.model import InputError
from quadrica.model.io.tables.class_files import read_tables
from quadrica.model.io.tables.inference.selection import ColumnOptions
from quadrica.model.io.tables.table import read_table

LENGTH, WIDTH, NAMES = map(list, zip(*CLEAN_ROWS))
CODES, SITES, FLAGS = [0] * 6 + [1] * 6, ["north", "south"] * 6, [0, 1, 1] * 4
COUNTS = [3, 8, 5, 12, 7, 3, 15, 9, 20, 11, 14, 9]
IDS = [90412, 11873, 55208, 70031, 23950, 64417, 38126, 81594, 17265, 49873, 92640, 30558]


def build_table(has_header=True, **columns):
    return parse_content(build_csv([*([list(columns)] if has_header else []), *zip(*columns.values())]))


@pytest.mark.parametrize(
    ("file_name", "classes", "skipped_count", "note"),
    [
        ("clean.csv", "a b", 0, "Features (guessed): length, width."),
        ("no-header-row-numbers.csv", "0 1", 0, "Not used: column 1"),
        ("no-header-ids.csv", "a b", 0, "Not used: column 1"),
        ("comment-line.csv", "a b", 0, "Features (guessed): column 1, column 2."),
        ("weka.arff", "a b", 0, "Label: kind. Features (guessed): length, width."),
        ("keel.dat", "a b", 0, "Label: kind. Features (guessed): length, width."),
        ("labels-spelled-as-floats.csv", "0 1", 0, '"1" and "1.0"'),
        ("labels-signed.csv", "-1 1", 0, '"1" and "+1"'),
        ("labels-nan.csv", "a b", 3, "lines 14, 15, 16"),
        ("constant-columns.csv", "a b", 0, 'constant: "p0", "p1", "p2".'),
        ("sum-column.csv", "a b", 0, '"total", a linear function of "length", "width".'),
        ("missing-code.csv", "a b", 2, '−999 in "length", −999 in "width"'),
    ],
)
def test_case_file_gives_clean_rows(file_name, classes, skipped_count, note):
    selection, names = prepare_table(read_table(CASES / file_name)), dict(zip("ab", classes.split()))
    assert get_rows(selection) == [(length, width, names[kind]) for length, width, kind in CLEAN_ROWS]
    assert selection.rows.origin.skipped_count == skipped_count
    assert note in " ".join(selection.notes)


def test_table_without_a_label_is_refused():
    with pytest.raises(InputError, match=r"No column has a few repeated values.*one file for each class"):
        prepare_table(read_table(CASES / "class-a.txt"))


def test_y_beside_x_is_a_coordinate():
    selection = prepare_table(read_table(CASES / "x-y-cluster.csv"))
    assert (selection.rows.origin.label, selection.rows.columns) == ("grp", ("x", "y"))


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"site": SITES, "p": LENGTH, "Class": CODES, "flag": FLAGS}, "Class"),
        ({"breed": NAMES, "p": LENGTH, "count": COUNTS}, "breed"),
        ({"p": LENGTH, "relapse": CODES, "remarks": ["checked"] * 12}, "relapse"),
        ({"y": CODES, "p": LENGTH, "count": COUNTS}, "y"),
        ({"count": COUNTS, "p": LENGTH, "relapse": CODES}, "relapse"),
        ({"flag": FLAGS, "p": LENGTH, "kind": NAMES}, "kind"),
        ({"p": LENGTH, "target": CODES, "target_name": NAMES}, "target"),
        ({"p": LENGTH, "code": CODES, "breed": NAMES}, "breed"),
        ({"x": COUNTS, "y": FLAGS, "c": CODES, "p": LENGTH}, "c"),
        ({"name": list("abcdefghijkl"), "p": LENGTH, "relapse": CODES}, "relapse"),
    ],
)
def test_clear_label_is_inferred(columns, label):
    selection = prepare_table(build_table(**columns))
    assert selection.rows.origin.label == label
    assert "code" not in selection.rows.columns


@pytest.mark.parametrize(
    ("columns", "candidates"),
    [
        ({"site": SITES, "p": LENGTH, "marked": CODES}, ["marked", "site"]),
        ({"site": SITES, "marked": CODES, "p": LENGTH}, ["site", "marked"]),
        ({"breed": NAMES, "site": SITES, "p": LENGTH}, ["breed", "site"]),
        ({"marked": CODES, "p": LENGTH, "flag": FLAGS}, ["flag", "marked"]),
        ({"type": SITES, "p": LENGTH, "quality": CODES}, ["quality", "type"]),
        ({"label": SITES, "p": LENGTH, "class": NAMES}, ["label", "class"]),
    ],
)
def test_close_call_for_label_is_refused_with_its_candidates(columns, candidates):
    table = build_table(**columns)
    with pytest.raises(InputError, match="label could be") as error:
        prepare_table(table)
    assert [remedy.settings["label"] for remedy in error.value.remedies] == candidates
    guessed = prepare_table(table, ColumnOptions(allows_close_calls=True))
    assert (guessed.rows.origin.label, len(guessed.close_calls)) == (candidates[0], 1)
    excluded = ColumnOptions(excluded=[table.find_column(candidates[0])])
    assert prepare_table(table, excluded).rows.origin.label == candidates[1]


@pytest.mark.parametrize(
    "values",
    [
        COUNTS,
        [3751, 3802, 3253, 3457, 3651, 3629, 4676, 3473, 4252, 3304, 3708, 3201],
        [21374, 25811, 19342, 28127, 23459, 26613, 61238, 72941, 58317, 66752, 80129, 69483],
        [52000, 31000, 78500, 44000, 96000, 23500, 61000, 38000, 87000, 29000, 55500, 70000],
    ],
    ids=["small", "narrow", "related to the class", "rounded"],
)
def test_integer_measurements_stay_features(values):
    assert prepare_table(build_table(False, a=values, b=LENGTH, c=NAMES)).rows.columns == (
        "column 1",
        "column 2",
    )


@pytest.mark.parametrize(("has_header", "values"), [(True, IDS), (False, [value // 10 for value in IDS])])
def test_close_call_for_identifier_is_refused_with_working_remedies(has_header, values):
    table = build_table(has_header, record=values, p=LENGTH, kind=NAMES)
    with pytest.raises(InputError, match="ids or measurements") as error:
        prepare_table(table)
    exclude, keep = (table.find_columns(*remedy.settings.values()) for remedy in error.value.remedies)
    assert prepare_table(table, ColumnOptions(excluded=exclude)).rows.columns == table.names[1:2]
    assert prepare_table(table, ColumnOptions(features=keep)).rows.columns == table.names[:2]


def test_redundant_features_are_dropped_unless_requested():
    total = np.add(LENGTH, WIDTH)
    table = build_table(
        total=total,
        p=LENGTH,
        q=WIDTH,
        inches=np.divide(LENGTH, 2.54),
        near=total + np.array(FLAGS) * 1e-4,
        kind=NAMES,
    )
    selection = prepare_table(table)
    assert (selection.rows.columns, selection.fit.dropped) == (("p", "q", "near"), ("total", "inches"))
    assert prepare_table(table, ColumnOptions(features=[0, 1, 2])).rows.columns == ("total", "p", "q")


def test_missing_cell_in_dropped_feature_skips_no_row():
    assert (
        get_rows(prepare_table(build_table(p=LENGTH, q=WIDTH, c=["", *[0.1] * 11], kind=NAMES))) == CLEAN_ROWS
    )


def test_labels_are_sorted_naturally_and_kept_as_typed():
    selection = prepare_table(parse_content("x,class\n.5, None \n2,Mild\n3,w10\n4,w2\n5,10\n6,-1\n7,2\n"))
    assert selection.classes == ("-1", "2", "10", "Mild", "None", "w2", "w10")


def test_labels_that_differ_in_case_are_refused_with_working_remedies():
    table = parse_content("x,class\n.5,Aa\n2,AA\n3,AA\n4,b\n")
    with pytest.raises(InputError, match='"AA" and "Aa"') as error:
        prepare_table(table)
    classes = [
        prepare_table(table, ColumnOptions(**remedy.settings)).classes for remedy in error.value.remedies
    ]
    assert classes == [("AA", "b"), ("AA", "Aa", "b")]


@pytest.mark.parametrize(
    ("row", "missing_values", "skipped_count"),
    [
        ("9999,2,a", None, 1),
        ("-999.0,2,a", None, 1),
        ("-9,2,a", None, 0),
        ("-998,2,a", None, 0),
        ("-999,2,a", (), 0),
        ("-999,2,a", ("-1",), 0),
        ("-1.0,2,a", ("-1",), 1),
        ("1,2,unknown", ("unknown",), 1),
        ("1,2,NA", (), 0),
    ],
)
def test_missing_value_codes(row, missing_values, skipped_count):
    assert (
        prepare_table(
            parse_content(CLEAN_TEXT + row, missing_values=missing_values)
        ).rows.origin.skipped_count
        == skipped_count
    )


def test_conventional_code_near_the_other_values_is_a_value():
    assert (
        prepare_table(
            build_table(age=[99, 41, 67, 55, 80, 23] * 2, p=LENGTH, kind=NAMES)
        ).rows.origin.skipped_count
        == 0
    )


def test_negative_code_in_a_wide_nonnegative_column_is_missing():
    table = build_table(mass=[-999, 9, 1192, 55, 480, 23] * 2, p=LENGTH, kind=NAMES)
    assert prepare_table(table).rows.origin.skipped_count == 2


def test_zero_as_missing_value_code_keeps_class_zero():
    table = parse_content("x,class\n1.5,0\n0,0\n2.5,1\n3.5,2\n", missing_values=("0",))
    assert get_rows(prepare_table(table)) == [(1.5, "0"), (2.5, "1"), (3.5, "2")]


def test_class_files_are_aligned_by_column_name(tmp_path):
    (tmp_path / "a.csv").write_bytes(build_csv([("p", "q"), *zip(LENGTH[:6], WIDTH[:6])]))
    (tmp_path / "b.txt").write_bytes(build_csv([("Q", "p"), *zip(WIDTH[6:], LENGTH[6:]), ("x", 1)], " "))
    selection = prepare_table(read_tables([tmp_path / "a.csv", tmp_path / "b.txt"]))
    assert get_rows(selection) == CLEAN_ROWS
    assert 'line 8 of b.txt has "x" for "q"' in selection.notes[-1]
    with pytest.raises(InputError, match="same columns"):
        read_tables([tmp_path / "a.csv", CASES / "clean.csv"])
    with pytest.raises(InputError, match="given twice"):
        read_tables([tmp_path / "a.csv"] * 2)


def test_files_with_their_own_labels_are_a_close_call(tmp_path):
    (tmp_path / "more.csv").write_text(CLEAN_TEXT)
    table = read_tables([CASES / "clean.csv", tmp_path / "more.csv"])
    with pytest.raises(InputError, match='"file", "kind"'):
        prepare_table(table)
    assert get_rows(prepare_table(table, ColumnOptions(label=2))) == CLEAN_ROWS * 2


def test_column_list_may_contain_names_with_commas():
    table = parse_content('"mass, kg",b,b,b (2),class\n1,2,3,4,a\n')
    assert table.find_columns("b,mass, kg,5") == [1, 0, 4]
    assert len(set(table.names)) == 5
