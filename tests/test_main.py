import json
import os
import subprocess
import sys

import numpy as np
import pytest
from oracles import decide_by_scipy, get_pixel_centres
from PIL import Image
from pytest import approx

from quadrica.main import main
from quadrica.model import load
from quadrica.model.io.scenes.examples import load_example

BASE = "x,y,class\n0,0,A\n2,0,A\n0,2,A\n2,2,A\n4,0,B\n6,0,B\n4,2,B\n6,2,B\n"


@pytest.fixture
def run(capfd, tmp_path, monkeypatch, qapp):
    def run(line, status=0):
        assert main(line.split()) == status
        out, err = capfd.readouterr()
        return err if status else json.loads(out) if "--json" in line else out

    monkeypatch.chdir(tmp_path)
    (tmp_path / "base.csv").write_text(BASE + ",1,A\nNaN,2,B\n3,1,\n")
    return run


def test_examples_are_listed(run):
    assert [line.split()[0] for line in run("examples").splitlines()][:6] == [
        *(f"case{k}" for k in range(1, 6)),
        "numerical",
    ]


def test_report_takes_negative_points_a_case_and_a_rule(run):
    result = run("report case5 --point -1,2 --point -.5,1/2 --case 3 --rule euclidean --json")
    assert [point["x"] for point in result["points"]] == [[-1, 2], [-0.5, 0.5]]
    assert (result["simplest_case"], result["error"]["value"]) == (
        "shared-full",
        result["rule_errors"]["euclidean"],
    )
    assert [pair["classes"] for pair in result["boundaries"]] == [["ω1", "ω2"], ["ω1", "ω3"], ["ω2", "ω3"]]
    assert "x1 + x2 + x3 > 1.3267" in run("report numerical")
    assert r"x_{1} + x_{2} + x_{3} > 1.3267" in run("report numerical --latex")


def test_a_bare_slice_is_the_rule_at_each_pixel(run):
    run(
        "export quadric out.png --bare --layers regions --size 90x40 "
        "--view -5,4,-3,6 --axes X3,1 --through 0,-0.5,0"
    )
    lifted = np.full((3600, 3), -0.5)
    lifted[:, [2, 0]] = get_pixel_centres((-5, 4, -3, 6), (90, 40))
    colours = np.array(Image.open("out.png").convert("RGB"))[::-1].reshape(-1, 3)
    assert len(np.unique(colours, axis=0)) == 2
    assert (
        (colours[:, 1] > colours[:, 2]) == decide_by_scipy(load_example("quadric").classifier, lifted)
    ).all()  # green or blue


def test_fit_then_classify(run, tmp_path):
    result = run("fit base.csv --label CLASS --features 1,y -o scene.json --json")
    assert {
        key: result[key]
        for key in (
            "label",
            "features",
            "rows_used",
            "rows_skipped",
            "class_counts",
            "training_errors",
            "loo_errors",
        )
    } == {
        "label": "class",
        "features": ["x", "y"],
        "rows_used": 8,
        "rows_skipped": 3,
        "class_counts": {"A": 4, "B": 4},
        "training_errors": 0,
        "loo_errors": 0,
    }
    assert json.loads((tmp_path / "scene.json").read_text())["classes"][1]["mean"] == [5, 1]
    assert load("scene.json").classifier.predict_proba([[2.5, 1]])[0, 0] == approx(0.817574)
    result = run("classify scene.json base.csv --json")
    assert (result["rows"], result["rows_skipped"], result["errors"], result["confusion"]) == (
        9,
        2,
        0,
        [[4, 0], [0, 4]],
    )
    assert run("classify scene.json base.csv").startswith(
        "x,y,class,decision,P(A),P(B),typicality\n0,0,A,A,0.9998"
    )
    assert "Leave-one-out" in run("fit base.csv")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("export case9 out.png", "The examples are"),
        ("export case5 out.jpg", ".png, .svg or .pdf"),
        ("export case5 missing/out.png", "Cannot write"),
        ("export case5 out.png --size big", "1920x1080"),
        ("export case5 out.png --size 20000x5001", "100,000,000"),
        ("export case5 out.png --view 1,0,0,1", "X0 < X1"),
        ("export case5 out.png --layers lines", "regions, boundaries"),
        ("export numerical out.png --axes x1,z", "x1, x2, x3"),
        ("export numerical out.png --through 1,2", "2 numbers, but the scene has 3 features"),
        ("report case5 --point 1,2,3", "3 numbers, but the scene has 2 features"),
        ("report case5 --case 7", "shared-full"),
        ("report missing.json", "Cannot read"),
        ("fit base.csv --label z", "x, y, class"),
        ("fit base.csv --shrinkage 2", "between 0 and 1"),
        ("fit base.csv -o base.csv", "also an input"),
        ("classify case5 base.csv -o out.csv", 'no column "x1"'),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_no_file(run, tmp_path, line, words):
    assert words in run(line, 2)
    assert os.listdir(tmp_path) == ["base.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_launching_points_to_export_which_works(tmp_path):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    launch, export = (
        subprocess.run(
            [sys.executable, "-m", "quadrica.main", *words],
            env=bare,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        for words in ([], ["export", "case5", "out.png"])
    )
    assert (launch.returncode, "no display" in launch.stderr, "export" in launch.stderr) == (2, True, True)
    assert (export.returncode, export.stderr, Image.open(tmp_path / "out.png").size) == (0, "", (1920, 1080))


def test_a_column_of_occasional_remarks_is_not_the_label(run, tmp_path):
    remarks = ["remark", "ok", "", "", "check", "", "ok", "", ""]
    for labels in (BASE, BASE.replace("A", "1").replace("B", "0")):
        rows = zip(labels.replace("x,y,class", "length,depth,fish").splitlines(), remarks)
        (tmp_path / "noted.csv").write_text("".join(f"{row},{remark}\n" for row, remark in rows))
        assert run("fit noted.csv --case 3 --json")["label"] == "fish"


def test_a_table_in_place_of_a_scene_is_named(run):
    assert "is a table" in run("report base.csv", 2)


@pytest.mark.parametrize(("alias", "case"), {"LDA": "shared-full", "qda": "full", "6": "diagonal"}.items())
def test_case_aliases_are_accepted(run, alias, case):
    assert run(f"fit base.csv --case {alias} --json")["case"] == case


def test_no_caption_omits_the_caption(run, tmp_path):
    run("export case5 with.svg")
    run("export case5 without.svg --no-caption")
    assert ["Ellipses hold" in (tmp_path / name).read_text() for name in ("with.svg", "without.svg")] == [
        True,
        False,
    ]
