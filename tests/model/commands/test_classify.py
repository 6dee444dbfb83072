"""The saved reading options, and the files that `classify` and `fit` write."""

import csv
import io
import os
from pathlib import Path

import pytest
from table_builders import CLEAN_HEADER, CLEAN_ROWS, CLEAN_TEXT, build_csv, build_workbook

from quadrica.main import main

CLEAN_SHEET = [CLEAN_HEADER, *CLEAN_ROWS]


@pytest.fixture(autouse=True)
def _training_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text(CLEAN_TEXT)


@pytest.fixture
def classify(capfd):
    def run(content, *options):
        Path("new").write_bytes(content)
        capfd.readouterr()
        assert main(["classify", "m.json", "new", *options]) == 0
        return list(csv.DictReader(io.StringIO(capfd.readouterr().out)))

    return run


def fit(*options, table="train.csv"):
    assert main(["fit", table, "-o", "m.json", *options]) == 0


def test_saved_missing_values_apply_unless_overridden(classify):
    fit("--missing-values", "0")
    content = b"length,width\n0,2\n1,2\n"
    assert [bool(row["decision"]) for row in classify(content)] == [False, True]
    assert [bool(row["decision"]) for row in classify(content, "--missing-values", "none")] == [True, True]


@pytest.mark.parametrize(
    ("row", "expected"), [(b"1,250;2", 1.25), (b"1.250;2", 1250), (b"1.250;2,5", 1250), (b"1.250;2.5", 1.25)]
)
def test_saved_decimal_mark_applies_unless_the_table_has_the_other(classify, row, expected):
    Path("train.csv").write_text(CLEAN_TEXT.replace(",", ";").replace(".", ","))
    fit("--decimal", "comma")
    assert float(classify(b"length;width\n" + row)[0]["length"]) == expected


def test_saved_percent_unit_applies(classify):
    fit("--percent", "number")
    assert float(classify(b"length,width\n0.01%,2\n")[0]["length"]) == 0.01


def test_saved_sheet_applies_to_a_workbook_that_has_it(classify):
    Path("train.xlsx").write_bytes(build_workbook({"Old": CLEAN_SHEET[:4], "Data": CLEAN_SHEET}))
    fit("--sheet", "Data", table="train.xlsx")
    assert len(classify(build_workbook({"Old": CLEAN_SHEET[:4], "Data": CLEAN_SHEET[:6]}))) == 5
    assert len(classify(build_workbook({"Other": CLEAN_SHEET[:4]}))) == 3


def test_saved_orientation_applies_unless_the_header_names_the_features(classify):
    Path("train.csv").write_bytes(build_csv(zip(*CLEAN_SHEET)))
    fit("--transpose")
    for rows in (zip(*CLEAN_SHEET), CLEAN_SHEET):
        assert [float(row["length"]) for row in classify(build_csv(rows))] == [row[0] for row in CLEAN_ROWS]


@pytest.mark.parametrize("content", [CLEAN_TEXT, "\ufeff" + CLEAN_TEXT, "Milk, eggs\n", "import os, sys\n"])
def test_file_that_classify_did_not_write_is_not_replaced(content):
    fit()
    Path("other.csv").write_bytes(content.encode())
    assert main(["classify", "m.json", "train.csv", "-o", "other.csv"]) == 2
    assert Path("other.csv").read_bytes() == content.encode()


@pytest.mark.parametrize("name", ["decision", "n" * 5000], ids=["renamed columns", "long header"])
def test_earlier_classification_is_replaced(name):
    fit()
    for row_count in (3, 1):
        Path("new.csv").write_bytes(build_csv([["length", "width", name], *[[1, 2, "u"]] * row_count]))
        assert main(["classify", "m.json", "new.csv", "-o", "out.csv"]) == 0
    assert len(Path("out.csv").read_bytes().splitlines()) == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
@pytest.mark.parametrize(("source_mode", "expected"), [(0o600, 0o600), (0o440, 0o640), (0o644, 0o644)])
def test_classified_rows_are_no_more_readable_than_their_table(source_mode, expected):
    fit()
    Path("train.csv").chmod(source_mode)
    Path("out.csv").touch()
    Path("out.csv").chmod(0o644)
    assert main(["classify", "m.json", "train.csv", "-o", "out.csv"]) == 0
    assert Path("out.csv").stat().st_mode & 0o777 == expected


def test_note_on_a_scene_without_rows_names_a_class_of_one_row(capfd):
    Path("train.csv").write_text(f"{CLEAN_TEXT.rstrip()}\n3,3,c\n")
    fit("--case", "3", "--no-data")
    assert 'one row is that row: "c".' in capfd.readouterr().err
