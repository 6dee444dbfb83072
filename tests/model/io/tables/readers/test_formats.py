"""Workbooks, compressed files, ARFF, NumPy, MATLAB and SPSS."""

import gzip
import io
import struct
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat
from table_builders import (
    CLEAN_HEADER,
    CLEAN_ROWS,
    CLEAN_TEXT,
    WRITERS,
    build_mat,
    build_npy,
    build_ods,
    build_sav,
    build_workbook,
    build_zip,
    get_rows,
    parse_content,
    prepare_table,
)

from quadrica.model import InputError
from quadrica.model.errors import LimitError
from quadrica.model.io.tables.inference.selection import ColumnOptions
from quadrica.model.io.tables.readers import archives

CLEAN_SHEET = [CLEAN_HEADER, *CLEAN_ROWS]
MATRIX = np.array([row[:2] for row in CLEAN_ROWS])
CODES = np.repeat([1, 2], 6)
CODED_ROWS = [(*values, str(code)) for values, code in zip(MATRIX.tolist(), CODES)]


def read_rows(content, **options):
    return get_rows(prepare_table(parse_content(content, **options)))


def replace_members(content, replacements):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return build_zip(members | replacements)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_written_rows(name):
    assert read_rows(WRITERS[name](CLEAN_HEADER, CLEAN_ROWS)) == CLEAN_ROWS


@pytest.mark.parametrize("name", ["xlsx", "arff", "npy", "npz", "mat", "sav"])
def test_stored_numbers_ignore_the_decimal_option(name):
    rows = [(1.125, 250.0, "a"), (2.375, 1.001, "a"), (3.625, 7.0, "b"), (4.875, 9.999, "b")]
    assert read_rows(WRITERS[name](CLEAN_HEADER, rows), decimal="comma") == rows


def test_text_with_a_decimal_comma_does_not_rescale_stored_numbers():
    rows = [["x", "z", "class"], [1.125, "0,5", "a"], [2.375, 3.625, "b"], ["1,250", 4.875, "b"]]
    table = parse_content(build_workbook({"Data": rows}))
    assert [column.numbers.tolist() for column in table.columns[:2]] == [
        [1.125, 2.375, 1.25],
        [0.5, 3.625, 4.875],
    ]


def test_sheet_is_chosen_by_visibility_name_and_number():
    def hide_first(workbook):
        workbook["Old"].sheet_state = "hidden"
        workbook.active = 2

    def build_sheet(value):
        return [["x", "class"], [value, "a"], [0.5, "b"]]

    sheets = {
        "Old": build_sheet(7),
        "Cover": [["Year", 2024]],
        "New": [["A title"], [], *build_sheet(8)],
        "1": build_sheet(9),
    }
    content = build_workbook(sheets, hide_first)
    assert [read_rows(content, sheet=sheet)[0][0] for sheet in (None, "1", "old", "2")] == [8, 9, 7, 8]
    assert parse_content(content).lines.tolist() == [4, 5]
    with pytest.raises(InputError, match="Cover, New, 1, Old"):
        parse_content(content, sheet="Third")


def test_merged_label_applies_to_each_row():
    def merge_labels(workbook):
        workbook.active.merge_cells("C2:C7")
        workbook.active.merge_cells("C8:C13")

    assert read_rows(build_workbook({"Data": CLEAN_SHEET}, merge_labels)) == CLEAN_ROWS


def test_formulas_without_values_are_named():
    rows = [["length", "ratio", "width", "kind"], *([row[0], "=A2/C2", *row[1:]] for row in CLEAN_ROWS)]
    table = parse_content(build_workbook({"Data": rows}))
    for options in (ColumnOptions(), ColumnOptions(label=3, features=[0, 1])):
        with pytest.raises(InputError, match=r'"ratio" have no stored values.*save it again'):
            prepare_table(table, options)
    assert get_rows(prepare_table(table, ColumnOptions(excluded=[1]))) == CLEAN_ROWS


@pytest.mark.parametrize("sheet", ["Data", "Other"])
def test_distant_formatted_cell_does_not_count_towards_the_limit(sheet):
    def format_cell(workbook):
        workbook[sheet]["BA1048576"].font = openpyxl.styles.Font(bold=True)

    assert read_rows(build_workbook({"Data": CLEAN_SHEET, "Other": []}, format_cell)) == CLEAN_ROWS


def test_distant_value_is_refused_before_the_sheet_is_loaded(monkeypatch):
    monkeypatch.setattr("quadrica.model.io.tables.readers.workbook._load_values", None)
    content = build_workbook({"Data": CLEAN_SHEET}, lambda workbook: workbook.active.cell(1_048_576, 53, 1.5))
    with pytest.raises(LimitError, match="55,574,528 cells"):
        parse_content(content)


def test_repeated_long_shared_string_is_refused():
    cells = "".join(f'<row r="{line}"><c r="A{line}" t="s"><v>1</v></c></row>' for line in range(1, 15_001))
    members = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si/><si><t>{'x' * 32_000}</t></si></sst>",
    }
    with pytest.raises(LimitError, match="480,000,000 characters"):
        parse_content(replace_members(build_workbook({"Data": CLEAN_SHEET}), members))


@pytest.mark.parametrize(("name", "member"), [("xlsx", "xl/worksheets/sheet1.xml"), ("zip", "a/t.csv")])
def test_damaged_member_is_refused(name, member):
    content = bytearray(WRITERS[name](CLEAN_HEADER, CLEAN_ROWS))
    start = content.index(member.encode()) + len(member)
    content[start : start + 20] = b"\xff" * 20
    with pytest.raises(InputError, match=r"that can be read.*decompressing"):
        parse_content(bytes(content))


@pytest.mark.parametrize("name", ["gz", "zip", "xlsx", "npy", "npz", "mat", "sav"])
def test_truncated_file_is_refused(name):
    with pytest.raises(InputError, match="that can be read"):
        parse_content(WRITERS[name](CLEAN_HEADER, CLEAN_ROWS)[:-30])


def test_encrypted_zip_is_refused():
    content = bytearray(build_zip({"t.csv": CLEAN_TEXT}))
    content[content.index(b"PK\1\2") + 8] |= 1
    with pytest.raises(InputError, match=r"encrypted\. Extract"):
        parse_content(bytes(content))


def test_zip_of_several_tables_is_refused_with_working_remedies():
    content = build_zip(
        {"a.csv": CLEAN_TEXT, "b.xlsx": build_workbook({"Data": CLEAN_SHEET[:-1]}), "__MACOSX/._a.csv": "\0"}
    )
    with pytest.raises(InputError, match=r"2 tables: a\.csv, b\.xlsx") as error:
        parse_content(content)
    assert [len(read_rows(content, **remedy.settings)) for remedy in error.value.remedies] == [12, 11]


def test_decompressed_size_is_limited(monkeypatch):
    content = bytearray(build_zip({"t.csv": CLEAN_TEXT}))
    struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, 500_000_001)
    with pytest.raises(LimitError, match="limit of 500,000,000"):
        parse_content(bytes(content))
    monkeypatch.setattr(archives, "MAX_DECOMPRESSED_BYTES", len(CLEAN_TEXT))
    assert read_rows(gzip.compress(CLEAN_TEXT.encode())) == CLEAN_ROWS
    with pytest.raises(LimitError, match="decompresses to more"):
        parse_content(gzip.compress(CLEAN_TEXT.encode() + b"\n"))


def test_arff_quotes_comments_and_sparse_rows():
    text = """% a comment
@RELATION 'a survey'
@ATTRIBUTE 'petal length' REAL
@ATTRIBUTE site {north, south}
@ATTRIBUTE width INTEGER
@ATTRIBUTE grade {'it\\'s, low', high}
@DATA
% another
1.5, north, 2, 'it\\'s, low' % a remark
{0 2.5, 3 high}

{2 4}
3.5\tsouth\t7\thigh
?,south,1,high, {2}
"""
    selection = prepare_table(parse_content(text))
    assert get_rows(selection) == [
        (1.5, 2, "it's, low"),
        (2.5, 0, "high"),
        (0, 4, "it's, low"),
        (3.5, 7, "high"),
    ]
    assert (selection.rows.columns, selection.rows.lines.tolist()) == (
        ("petal length", "width"),
        [9, 10, 12, 13],
    )
    assert selection.rows.origin.skipped_count == 1


ARFF_HEADER = "@relation r\n@attribute x real\n@attribute y real\n@attribute z real\n@attribute s {u,'v w'}\n"


def test_arff_values_are_separated_by_commas_or_spaces():
    rows = read_rows(ARFF_HEADER + "@data\n1.5 2.5,3.5 u\n4.5,5.5 6.5,'v w'\n7.5, 8.5, 9.5, v w\n1 2 3 u")
    assert rows == [(1.5, 2.5, 3.5, "u"), (4.5, 5.5, 6.5, "v w"), (7.5, 8.5, 9.5, "v w"), (1, 2, 3, "u")]


def test_keel_inputs_are_the_features():
    text = ARFF_HEADER + "@inputs x, z\n@outputs s\n@data\n1.5,2.5,3.5,u\n4.5,5.5,6.5,'v w'"
    assert read_rows(text) == [(1.5, 3.5, "u"), (4.5, 6.5, "v w")]


@pytest.mark.parametrize(
    "members",
    [
        {"license_plates.csv": CLEAN_TEXT, "LICENSE.txt": "1,2\n3,4", "README": "Text"},
        {"table.csv.gz": gzip.compress(CLEAN_TEXT.encode()), "readme_first.txt": "Text"},
    ],
)
def test_zip_member_is_found_whatever_its_name_or_compression(members):
    assert read_rows(build_zip(members)) == CLEAN_ROWS


@pytest.mark.parametrize("display_format", ["TIME8", "DTIME11", "MTIME5"])
def test_spss_duration_is_a_number_of_seconds(display_format):
    rows = [(30.5, "a"), (100_000.0, "b")]
    assert read_rows(build_sav(["wait", "kind"], rows, variable_format={"wait": display_format})) == rows


def test_merged_label_of_an_ods_sheet_applies_to_each_row():
    def format_row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    text = '<table:table-cell office:value-type="string" {1}><text:p>{0}</text:p></table:table-cell>'.format
    span, gap = 'table:number-rows-spanned="2"', '<table:table-cell table:number-columns-repeated="2"/>'
    rows = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    rows += format_row(gap, text("x", ""), text("kind", ""))
    for value, label in ((1.5, "a"), (3.5, "b")):
        rows += format_row(gap, number(value), text(label, span))
        rows += format_row(gap, number(value + 1), "<table:covered-table-cell/>")
    assert read_rows(build_ods(rows)) == [(1.5, "a"), (2.5, "a"), (3.5, "b"), (4.5, "b")]


def test_keel_output_attribute_is_the_label():
    text = "@relation r\n@attribute g{0,1}\n@attribute x real\n@attribute s {u,v}\n"
    text += "@outputs g\n@data\n0,1.5,u\n1,2.5,u\n1,3,v"
    assert read_rows(text) == [(1.5, "0"), (2.5, "1"), (3, "1")]


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4"])
def test_npy_matrix_has_label_in_last_column(dtype):
    assert read_rows(build_npy(np.column_stack([MATRIX, CODES]).astype(dtype))) == CODED_ROWS


def test_pickled_array_is_never_loaded(tmp_path):
    class Payload:
        def __reduce__(self):
            return (tmp_path / "created").touch, ()

    with pytest.raises(InputError, match="pickled"):
        parse_content(build_npy(np.array([Payload()], object)))
    assert not (tmp_path / "created").exists()


@pytest.mark.parametrize(
    "variables",
    [
        {"data": np.column_stack([MATRIX, CODES])},
        {"X": MATRIX.T, "t": CODES, "version": 3, "names": np.array(["length", "width"], object)},
        {"survey": {"meas": MATRIX, "species": CODES.astype(str).astype(object)}},
        {"a": MATRIX[:, 0], "b": MATRIX[:, 1], "c": CODES},
    ],
    ids=["one matrix", "features in rows", "structure with a cell array", "vectors"],
)
def test_mat_variables_are_joined(variables):
    assert read_rows(build_mat(**variables)) == CODED_ROWS


def test_mat_file_with_invalid_data_type_does_not_end_the_process():
    savemat(file := io.BytesIO(), {"X": MATRIX})
    content = bytearray(file.getvalue())
    assert content[176] == 9  # miDOUBLE
    content[176] = 8  # reserved
    with pytest.raises(InputError, match="not a MAT-file that can be read"):
        parse_content(bytes(content))


def test_spss_value_labels_name_classes_and_user_missing_values_are_skipped():
    rows = [(*values, float(code)) for *values, code in CODED_ROWS] + [(77.0, 1.0, 1.0)]
    content = build_sav(
        CLEAN_HEADER, rows, variable_value_labels={"kind": {1: "a", 2: "b"}}, missing_ranges={"length": [77]}
    )
    selection = prepare_table(parse_content(content))
    assert (get_rows(selection), selection.rows.origin.skipped_count) == (CLEAN_ROWS, 1)
