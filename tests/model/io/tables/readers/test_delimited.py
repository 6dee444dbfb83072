"""Delimited text: layouts, number formats, encodings and limits."""

import numpy as np
import pytest
from table_builders import CLEAN_ROWS, CLEAN_TEXT, build_csv, get_rows, parse_content, prepare_table

from quadrica.model import InputError
from quadrica.model.io.tables.readers import delimited
from quadrica.model.io.tables.table import read_table

ROWS = [
    (1234.5, -0.25, "café"),
    (2000, 1.5, "café"),
    (987.25, 3, "tea pot"),
    (1500.125, -2.75, "tea pot"),
    (12, 0.5, "café"),
]
CLEAN = "size,depth,kind\n" + "".join(f"{a},{b},{c}\n" for a, b, c in ROWS)
SEMICOLONS = CLEAN.replace(",", ";")
BODY = CLEAN.split("\n", 1)[1]


def build_table_text(separator, format_value):
    return separator.join(["size", "depth", "kind\n"]) + "".join(
        separator.join([format_value(a), format_value(b), f"{c}\n"]) for a, b, c in ROWS
    )


VARIANTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": SEMICOLONS,
    "runs of spaces": CLEAN.replace("tea pot", '"tea pot"').replace(",", "   "),
    "no-break spaces": CLEAN.replace("tea pot", '"tea pot"').replace(",", "\u00a0 "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": build_table_text(",", lambda v: f'"{v}"'.replace(".", ",")),
    "thousands commas": build_table_text(",", lambda v: f'"{v:,}"'),
    "thousands points": build_table_text(";", lambda v: f"{v:,}".translate(str.maketrans(",.", ".,"))),
    "thousands spaces": build_table_text(";", lambda v: f"{v:,}".translate(str.maketrans(",.", "\u202f,"))),
    "thousands apostrophes": build_table_text(";", lambda v: f"{v:,}".replace(",", "'")),
    "exponents": build_table_text(",", lambda v: f"{v:+.8E}"),
    "unicode minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("2", "２"),
    "decomposed accents": CLEAN.replace("é", "e\u0301", 1),
    "sep line": "sep=;\n" + SEMICOLONS,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN[:-1],
    "no header": BODY,
    "title": "Survey of 2024\n\n" + CLEAN,
    "padded title": "Survey,,\nYear,2024,\n,,\n" + CLEAN,
    "title with commas": "Cups, pots, and more\n" + CLEAN,
    "title and no header": "My survey\n" + BODY,
    "units": "size,depth,kind\nmm,cm,\n" + BODY,
    "bracketed units": "size,depth,kind\n[mm],(cm),-\n" + BODY,
    "numbered header": "0,1,label\n" + BODY,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "spaces before quotes": CLEAN.replace(",café", ', "café"'),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "row names from R": "size depth kind\n"
    + "".join(f'"{k + 1}" {a} {b} "{c}"\n' for k, (a, b, c) in enumerate(ROWS)),
    "ids": "ID,size,depth,kind\n"
    + "".join(f"{7 * k + 90},{line}\n" for k, line in enumerate(BODY.splitlines())),
    "comment header": "# size, depth, kind\n" + BODY,
    "comments above the names": "# two kinds, measured in cm, spring survey\n# a, b, c\n" + CLEAN,
    "comment below the names": CLEAN.replace("\n", "\n# site, date, by\n", 1),
    "currency": build_table_text(";", lambda v: f"{'-' * (v < 0)}${abs(v)}"),
    "label first": "".join(f"{c},{a},{b}\n" for a, b, c in [("size", "depth", "kind"), *ROWS]),
}


@pytest.mark.parametrize("chunk_length", [delimited.CHUNK_LENGTH, 20])
@pytest.mark.parametrize("name", VARIANTS)
def test_variant_reads_like_clean_table(name, chunk_length, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_LENGTH", chunk_length)
    selection = prepare_table(parse_content(VARIANTS[name]))
    assert (get_rows(selection), selection.rows.origin.skipped_count) == (ROWS, 0)
    assert selection.rows.columns == ("size", "depth") or name.endswith(("no header", "numbered header"))


def test_skipped_rows_are_reported_with_line_numbers():
    invalid = ",1,café\nNaN,2,café\n3,1,\n?,1,café\n1,#N/A,café\n1,2,NA\n\n1,2O,café\n1,2,café,9\n"
    selection = prepare_table(parse_content(CLEAN + invalid))
    assert (get_rows(selection), selection.rows.origin.skipped_count) == (ROWS, 8)
    assert 'lines 7, 8, 9, 10, 11, 12, 14, 15 (line 14 has "2O" for "depth"' in selection.notes[-1]


@pytest.mark.parametrize(
    "row", ["1.5,,", ",,a", ",2.5,", "NA,NA,b", "1.5", "lost,lost,a", "<0.1,2.5,a", "x,y,2.5,a"]
)
def test_incomplete_first_row_is_counted(row):
    selection = prepare_table(parse_content(CLEAN_TEXT.replace("\n", f"\n{row}\n", 1)))
    assert (get_rows(selection), selection.rows.origin.skipped_count) == (CLEAN_ROWS, 1)
    assert selection.rows.columns == ("length", "width")


@pytest.mark.parametrize("row", ["4,5,b,9", "4,5,b,,,9", '4,5,"b",,,,,,,,9', "4,5,b" + "," * 500 + "x"])
def test_value_beyond_last_column_marks_row_overlong(row):
    table = parse_content(f"{CLEAN_TEXT}{row}\n4,5,b,,,,,\n")
    assert table.lines[table.is_overlong].tolist() == [14]
    assert "line 14 has too many cells" in prepare_table(table).notes[-1]


@pytest.mark.parametrize("labels", [["Average", "SD"], ["Mittelwert"], ["Min", "Max", "Std. Dev."]])
def test_final_summary_rows_are_not_classes(labels):
    selection = prepare_table(parse_content(CLEAN_TEXT + "".join(f"\n4.1,5,{label}" for label in labels)))
    assert (get_rows(selection), selection.rows.origin.skipped_count) == (CLEAN_ROWS, len(labels))


def test_years_are_a_header_and_a_total_is_not_a_class():
    selection = prepare_table(
        parse_content(CLEAN_TEXT.replace("length,width,kind", "2019,2020,site") + "43.1,55,Total")
    )
    assert (get_rows(selection), selection.rows.columns, selection.rows.origin.skipped_count) == (
        CLEAN_ROWS,
        ("2019", "2020"),
        1,
    )


def test_line_numbers_count_quoted_line_breaks():
    selection = prepare_table(parse_content('x,note,class\n1,"two\nlines",a\n2,,b\n3,5" pipe,a\nNA,,b\n'))
    assert (selection.rows.lines.tolist(), selection.rows.origin.skipped_count) == ([2, 4, 5], 1)
    assert any("line 6" in note for note in selection.notes)


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [("x;class\n1,234;a\n5,678;b\n", 1234, 1.234), ("x;class\n1.234;a\n987;b\n", 1.234, 1234)],
)
def test_ambiguous_decimal_mark_is_refused_with_working_remedies(text, point, comma):
    with pytest.raises(InputError, match="Line 2") as error:
        prepare_table(parse_content(text))
    tables = [parse_content(text, **remedy.settings) for remedy in error.value.remedies]
    assert [prepare_table(table).rows.values[0, 0] for table in tables] == [point, comma]
    assert "--" not in str(error.value)


def test_percentages_are_fractions():
    text = "x;class\n12,3%;a\n(5 %);b\n0;b\n"
    assert parse_content(text).columns[0].numbers.tolist() == [0.123, -0.05, 0]
    assert parse_content(text, percent="number").columns[0].numbers.tolist() == [12.3, -5, 0]
    with pytest.raises(InputError, match="per cent sign on line 2, but not in every cell"):
        prepare_table(parse_content(text + "14;a\n"))


@pytest.mark.parametrize(
    ("encoding", "labels"), [("shift_jis", list("赤青白黒春秋女")), ("mac_roman", ["pêche", "pèche"])]
)
def test_undecodable_text_is_refused(encoding, labels):
    text = build_csv([("x", "class"), *((index + 0.5, label) for index, label in enumerate(labels * 2))])
    with pytest.raises(InputError, match="Save it as UTF-8"):
        parse_content(text.decode().encode(encoding))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (bytes(range(128)) * 9, "binary"),
        ("a,b\nx,y\nz,w\n", "no numeric column"),
        ("x,y,class\n", "no numeric column"),
        ("x,class\n1.5,a\n2,a\n", 'single class, "a"'),
        ("x,class\n" + "".join(f"{k}.5,c{k % 65}\n" for k in range(130)), "65 different labels.*limit of 64"),
        ("x,class\n" + "".join(f"{k}.5,c{k}\n" for k in range(900)), "limit is 64"),
        ('x,class\n1,a\n2,b\n2,b\n3,"b\n4,a\n5,b\n', "line 5.*never closed"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_unusable_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        prepare_table(parse_content(content))


def test_size_limits_are_checked_before_parsing(tmp_path):
    with pytest.raises(InputError, match="limit of 50,000,000"):
        parse_content(("1," * 999 + "1\n") * 600 + "1\n" * 49_401)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**9 + 1)
    with pytest.raises(InputError, match="limit of 1,000,000,000"):
        read_table(tmp_path / "huge.csv")


@pytest.mark.parametrize("space", [" ", "\t", "\v", "\f", "\u00a0", "\u3000"])
def test_outer_white_space_is_removed(space):
    x, kind = parse_content(f"x,kind\n1.5,a\n{space}2.5,a{space}\n3.5{space},{space}b\n4.5,b\n").columns
    assert (x.numbers.tolist(), kind.levels) == ([1.5, 2.5, 3.5, 4.5], ("a", "b"))


@pytest.mark.parametrize("label_position", [0, 2])
@pytest.mark.parametrize("title", ["", "Spring survey\n\n"])
def test_transposed_table_reads_like_clean_table(label_position, title):
    *rows, labels = np.array([("length", "width", "kind"), *CLEAN_ROWS]).T.tolist()
    rows.insert(label_position, labels)
    content = title.encode() + build_csv(rows)
    assert get_rows(prepare_table(parse_content(content, transpose=True))) == CLEAN_ROWS
    with pytest.raises(InputError) as error:
        prepare_table(parse_content(content))
    assert error.value.remedies[0].settings == {"transpose": True}


@pytest.mark.parametrize("chunk_length", range(1, 9))
def test_text_is_normalised_across_chunks(monkeypatch, chunk_length):
    monkeypatch.setattr(delimited, "CHUNK_LENGTH", chunk_length)
    assert delimited.normalise_text("e\u0301,1\r\n\r\no\u0308,2\rx\r\n", "t") == "\xe9,1\n\n\xf6,2\nx\n"
