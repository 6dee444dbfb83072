"""`fit` and `classify` on table files."""

import csv
import io
import json
import math
import os
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from oracles import MARKUP_NAMES
from pytest import approx
from table_builders import CASES, CLEAN_ROWS, CLEAN_TEXT, build_csv, build_workbook

from quadrica.main import main
from quadrica.model import load


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Run a command line among the case files. `run.notes` is then its standard error."""

    def run(line, status=0):
        actual_status = main(shlex.split(line))
        output, run.notes = capfd.readouterr()
        assert actual_status == status, run.notes
        return json.loads(output) if "--json" in line and not status else output

    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    write_scene([[0, 0], [4, 0]], ["a", "b"], ["p", "q"])
    return run


def write_scene(means, names, features):
    covariance = np.eye(len(features)).tolist()
    classes = [{"name": name, "mean": mean, "covariance": covariance} for name, mean in zip(names, means)]
    Path("unit.json").write_text(json.dumps({"features": features, "classes": classes}))


def write_table(text):
    Path("table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())


def parse_csv(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("class-a.txt class-b.txt", {"class_counts": {"class-a": 6, "class-b": 6}}),
        ("features-in-rows.csv --transpose", {"features": ["length", "width"]}),
        ("two-plausible-labels.csv --exclude site", {"label": "marked"}),
        ("sum-column.csv", {"features_dropped": ["total"]}),
        ("constant-columns.csv --exclude p0,p1 --exclude P2", {"features_dropped": []}),
        ("missing-code.csv --missing-values -999,-1", {"rows_skipped": 2}),
    ],
)
def test_fit_options(run, arguments, expected):
    output = run(f"fit {arguments} --json")
    assert output == output | expected | {"rows_used": 12, "training_errors": 0}


@pytest.mark.parametrize(
    ("file_name", "remedy"),
    [
        ("two-plausible-labels.csv", '(--label marked), or use "site" (--label site)'),
        ("features-in-rows.csv", "(--transpose)"),
    ],
)
def test_refusal_names_the_option(run, file_name, remedy):
    run(f"fit {file_name}", 2)
    assert remedy in run.notes


def test_missing_value_detection_can_be_disabled(run):
    assert run("fit missing-code.csv --missing-values none --json")["rows_used"] == 14


@pytest.mark.parametrize(
    ("training", "test", "note"),
    [
        ("no-header-row-numbers.csv", "no-header-test.csv", "columns 1, 2"),
        ("no-header-test.csv", "no-header-row-numbers.csv", "columns 2, 3"),
        ("no-header-ids.csv", "no-header-ids.csv", "columns 2, 3"),
        ("no-header-ids.csv", "clean.csv", "columns 1, 2"),
        ("clean.csv", "no-header-ids.csv", "columns 2, 3"),
        ("clean.csv", "test-labels-with-dot.csv", '"a." as "a"'),
        ("clean.csv", "missing-code.csv", "lines 14, 15"),
        ("clean.csv", "features-in-rows.csv --transpose", "on 12 rows"),
    ],
)
def test_case_file_is_classified_without_errors(run, training, test, note):
    run(f"fit {training} -o scene.json")
    output = run(f"classify scene.json {test} --json")
    assert (output["errors"], output["confusion"]) == (0, [[6, 0], [0, 6]])
    assert note in run.notes


def test_two_plausible_matchings_are_refused(run):
    write_scene([[0, 0], [4, 0]], ["a", "b"], ["column 1", "column 2"])
    write_table("".join(f"{index},{index % 2}.5,0.{index}\n" for index in range(6)))
    run("classify unit.json table.csv", 2)
    assert "(--features 1,2), or use columns 2,3 (--features 2,3)" in run.notes
    assert [row[3] for row in parse_csv(run("classify unit.json table.csv --features 1,2"))[1:]] == list(
        "aaabbb"
    )


def test_incomplete_first_row_is_written(run):
    run("fit clean.csv -o scene.json")
    assert [row[2] for row in parse_csv(run("classify scene.json leading-gaps.csv"))[1:]] == ["", *"abab"]
    assert run("classify scene.json leading-gaps.csv --json")["rows_skipped"] == 1


def test_columns_are_matched_by_name(run):
    write_table("Q;id;P;class\n0;007;1,5;a\n0;8;3;a\n0;9;NA;b\n0;10;5;\n")
    output = run("classify unit.json table.csv --json")
    assert (output["errors"], output["confusion"], output["rows_skipped"]) == (1, [[1, 1], [0, 0]], 1)
    header, first, _, skipped, _ = parse_csv(run("classify unit.json table.csv"))
    assert header == ["Q", "id", "P", "class", "decision", "P(a)", "P(b)", "typicality"]
    assert (first[:5], skipped[4:]) == (["0", "007", "1.5", "a", "a"], [""] * 4)
    # With two features, P(χ² > d²) = exp(−d²/2).
    assert list(map(float, first[5:])) == approx([0.880797, 0.119203, math.exp(-(1.5**2) / 2)], abs=1e-6)
    write_table("p,r\n1,2\n")
    run("classify unit.json table.csv", 2)
    assert 'no column "q". Its columns are: p, r' in run.notes


def test_unknown_labels_are_not_scored(run):
    write_table("p,q,class\n0,0,a\n4,0,a\n4,0,c\n")
    assert run("classify unit.json table.csv --json")["errors"] == 1
    assert 'Not scored: 1 row labelled "c"' in run.notes
    run("fit clean.csv -o scene.json")
    assert "errors" not in run("classify scene.json labels-signed.csv --json")
    assert "Not scored: 12 rows" in run.notes


def test_outliers_are_flagged(run):
    write_table("p,q\n0,3.7\n0,3.75\n1000,0\n")  # the limit is d = √(2 ln 1000) = 3.717
    assert run("classify unit.json table.csv --json")["outliers"] == 2
    assert "2 outliers, with typicality below 0.001: lines 3, 4" in " ".join(
        run("classify unit.json table.csv -o out.csv").split()
    )


def test_rejection_is_not_an_error(run):
    write_table("p,q,class\n0,0,a\n2.1,0,a\n4,0,a\n")
    output = run("classify unit.json table.csv --reject-cost 0.25 --json")
    assert (output["rows"], output["rows_rejected"], output["errors"]) == (3, 1, 1)
    assert output["confusion"] == [[1, 1, 1], [0, 0, 0]]
    rows = parse_csv(run("classify unit.json table.csv --reject-cost 0.25"))
    assert [row[3] for row in rows[1:]] == ["a", "reject", "b"]


def test_missing_features_are_marginalised(run):
    write_table("p,q,id\n,,1\n2.5,,2\n,1,3\n0,0,4\n")
    assert run("classify unit.json table.csv --json")["rows"] == 1
    _, empty, only_p, only_q, complete = parse_csv(run("classify unit.json table.csv --missing marginalise"))
    assert (empty[3:], only_p[3], complete[3]) == ([""] * 4, "b", "a")
    # With one feature, P(χ² > d²) = erfc(d/√2).
    assert list(map(float, only_p[5:])) == approx([1 / (1 + math.exp(-2)), math.erfc(1.5 / math.sqrt(2))])
    assert list(map(float, only_q[5:])) == approx([0.5, math.erfc(1 / math.sqrt(2))])


def test_percentages_agree_between_workbook_and_csv(run):
    rows = [(round(length * 10), kind) for length, _, kind in CLEAN_ROWS]
    write_table(build_csv([("share", "kind"), *((f"{share}%", kind) for share, kind in rows)]))
    Path("table.xlsx").write_bytes(
        build_workbook({"Data": [("share", "kind"), *((share / 100, kind) for share, kind in rows)]})
    )
    run("fit table.xlsx -o workbook.json")
    run("fit table.csv -o text.json")
    assert load("text.json").data.values.tolist() == load("workbook.json").data.values.tolist()
    run("fit table.csv --percent number -o hundreds.json")
    assert load("hundreds.json").data.values[0, 0] == 11
    for scene, note in (("workbook", "12% is read as 0.12"), ("hundreds", "12% is read as 12")):
        assert run(f"classify {scene}.json table.csv --json")["errors"] == 0
        assert note in run.notes


def test_percentages_of_undetermined_scale_are_refused(run):
    write_table("p,q\n1%,0\n")
    run("classify unit.json table.csv", 2)
    assert "--percent number" in run.notes
    assert parse_csv(run("classify unit.json table.csv --percent fraction"))[1][0] == "0.01"


def test_no_written_cell_is_a_formula(run):
    write_scene([[index] for index in range(6)], MARKUP_NAMES, ["x"])
    write_table("x,=note\n-1,@SUM(A1)\n5,-2+3\n2,＋x\n2,a;=1+1\n")
    assert [row[:3] for row in parse_csv(run("classify unit.json table.csv"))] == [
        ["x", "'=note", "decision"],
        ["-1", "'@SUM(A1)", "<=50K"],
        ["5", "'-2+3", "'=1+1"],
        ["2", "'＋x", "R&D"],
        ["2", "a;'=1+1", "R&D"],
    ]


@pytest.mark.parametrize("names", [("+", "-"), ("＝a", "a;=1+1"), ("''=a", "=a")])
def test_own_output_is_read_back(run, names):
    rows = [(length, width, names[kind == "b"]) for length, width, kind in CLEAN_ROWS]
    write_table(build_csv([("=p", "q", "result"), *rows]))
    expected = run("fit table.csv -o scene.json --json")
    run("classify scene.json table.csv -o out.csv")
    assert run("classify scene.json out.csv --json")["confusion"] == [[6, 0], [0, 6]]
    assert run("fit out.csv --json") == expected


def test_escape_bytes_never_reach_the_terminal(run):
    write_table(CLEAN_TEXT.replace("width", "w\x1b[2J").replace(",a", ",a\x1b[0m") + "\x1b[1m,2,b\n")
    text = run("fit table.csv -o scene.json") + run.notes + run("classify scene.json table.csv") + run.notes
    assert "\x1b" not in text
    assert all(escaped in text for escaped in (r"w\x1b[2J", r"a\x1b[0m", r"\x1b[1m", "with 0 errors"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such file names")
def test_file_name_that_is_not_utf8_is_saved(run):
    name = os.fsdecode(b"caf\xe9.txt")
    shutil.copy("class-a.txt", name)
    run(f"fit {name} class-b.txt -o scene.json")
    scene = load("scene.json")
    assert (scene.names, scene.rows.origin.name) == (("caf\ufffd", "class-b"), "caf\ufffd.txt, class-b.txt")
