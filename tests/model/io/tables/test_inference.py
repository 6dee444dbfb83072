"""Tables that could be misread without an error, each beside a similar ordinary table."""

import bz2
import gzip

import pytest
from table_builders import (
    CASES,
    CLEAN_HEADER,
    CLEAN_ROWS,
    build_csv,
    build_sav,
    get_rows,
    parse_content,
    prepare_table,
)

from quadrica.model import InputError
from quadrica.model.io.tables.inference.labels import match_classes
from quadrica.model.io.tables.table import read_table

LENGTH, WIDTH, KINDS = map(list, zip(*CLEAN_ROWS))


def select_columns(**columns):
    return prepare_table(parse_content(build_csv([list(columns), *zip(*columns.values())])))


@pytest.mark.parametrize(
    ("file_name", "label", "feature_count", "row_count", "classes"),
    [
        ("row-number-unknown-name.csv", "类别", 2, 16, {"甲", "乙"}),
        ("label-spaces.csv", "class", 2, 16, {"red fox", "grey seal"}),
        ("single-quoted-labels.csv", "column 3", 2, 12, {"-1", "1"}),
        ("numeric-header.csv", "Oil type", 3, 14, {"olive", "sesame"}),
    ],
)
def test_case_file_is_read_as_a_person_reads_it(file_name, label, feature_count, row_count, classes):
    selection = prepare_table(read_table(CASES / file_name))
    assert (selection.rows.origin.label, set(selection.classes)) == (label, classes)
    assert selection.rows.values.shape == (row_count, feature_count)


@pytest.mark.parametrize(
    ("name", "numbers", "is_feature"),
    [
        ("Tier", [*range(1, 7)] * 2, False),
        ("Tier", [*range(6)] * 2, False),
        ("Tier", [*range(1, 5), *range(6, 14)], False),
        ("x1", range(1, 13), True),
        ("hours studied", range(1, 13), True),
        ("Tier", [1, 2, 3] * 4, True),
        ("Tier", [1, 2, 4, 5, 7, 9, 10, 12, 15, 16, 18, 19], True),
    ],
)
def test_count_of_rows_is_not_a_feature(name, numbers, is_feature):
    assert (name in select_columns(**{name: numbers}, p=LENGTH, kind=KINDS).rows.columns) == is_feature


def test_count_is_kept_if_it_is_the_only_feature():
    assert select_columns(Tier=range(1, 13), kind=KINDS).rows.columns == ("Tier",)


def test_travel_class_is_not_an_evident_label():
    table = read_table(CASES / "class-named-predictor.csv")
    assert prepare_table(table).rows.origin.label == "survived"
    with pytest.raises(InputError, match='"upgraded", "Class"'):
        select_columns(Class=["Eco", "Business", "Eco Plus"] * 4, p=LENGTH, upgraded=KINDS)
    assert select_columns(sex=[0, 1] * 6, Class=KINDS, p=LENGTH).rows.origin.label == "Class"


@pytest.mark.parametrize("variant", ["red\u00a0fox", "red  fox", "red\u2009fox", "red fox\u200b"])
@pytest.mark.parametrize("count", [1, 5])
def test_labels_that_differ_in_spaces_are_one_class(variant, count):
    selection = select_columns(p=LENGTH, kind=[variant] * count + ["red fox"] * (6 - count) + ["seal"] * 6)
    assert selection.classes == ("red fox", "seal")
    assert 'spaces are one class: "red fox"' in " ".join(selection.notes)
    column = parse_content(f"p,kind\n1,{variant}\n").columns[1]
    assert match_classes(column, ["seal", "red fox"], None).tolist() == [1]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " ", ", "])
def test_single_quotes_enclose_cells(delimiter):
    cells = {"a": "'-1 o''clock'", "b": "'=b'"}
    rows = [[f"'{name}'" for name in CLEAN_HEADER], *([str(x), str(y), cells[k]] for x, y, k in CLEAN_ROWS)]
    selection = prepare_table(parse_content("\n".join(map(delimiter.join, rows))))
    assert (selection.rows.columns, selection.classes) == (("length", "width"), ("-1 o'clock", "=b"))


def test_apostrophes_within_labels_are_kept():
    classes = ("'t Hooft", "the 'big' one")
    assert select_columns(p=LENGTH, kind=classes * 6).classes == classes


@pytest.mark.parametrize(
    ("first_row", "is_header"),
    [
        (["Oil", 1, 2], True),
        (["Oil", 1999, 2024], True),
        (["Oil", 4000.5, 3998.1], True),
        (["", 1, 2], True),
        (["a", 1, 2], False),
        (["c", LENGTH[0], WIDTH[1]], False),
        (["c", 2, 5], False),
    ],
)
def test_numbers_in_the_first_row(first_row, is_header):
    table = parse_content(build_csv([first_row, *zip(KINDS, LENGTH, WIDTH)]))
    assert len(table.lines) == (12 if is_header else 13)


def test_libsvm_format_is_named():
    with pytest.raises(InputError, match="LIBSVM"):
        read_table(CASES / "libsvm.txt")


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress])
def test_r_data_format_is_named(tmp_path, compress):
    (tmp_path / "iris.rda").write_bytes(compress(b"RDX3\nX\n\0\0\0\3\0\4\3\1"))
    with pytest.raises(InputError, match=r"R data file.*write\.csv"):
        read_table(tmp_path / "iris.rda")


@pytest.mark.parametrize("classes", [("EU", "NA"), ("1.1", "1.10"), ("A", "a"), ("N/A", "nan")])
@pytest.mark.parametrize("file_format", ["arff", "sav"])
def test_declared_labels_stay_as_declared(file_format, classes):
    rows = [(x, y, classes[kind == "b"]) for x, y, kind in CLEAN_ROWS]
    if file_format == "arff":
        content = f"@relation r\n@attribute x real\n@attribute y real\n@attribute g {{{','.join(classes)}}}\n"
        content = f"{content}@data\n".encode() + build_csv([*rows, (1, 2, "?")])
    else:
        coded_rows = [(x, y, float(classes.index(label))) for x, y, label in rows] + [(1.0, 2.0, None)]
        content = build_sav(
            CLEAN_HEADER, coded_rows, variable_value_labels={"kind": dict(enumerate(classes))}
        )
    assert get_rows(prepare_table(parse_content(content))) == rows
