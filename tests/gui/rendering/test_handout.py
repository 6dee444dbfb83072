"""A question sheet states every given, or says what it omits."""

from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from oracles import build_scene

from quadrica.main import main
from quadrica.model.document import edits
from quadrica.model.io.scenes.scene_file import save_scene
from quadrica.model.rules.spec import OperatingPoint

SCENE = edits.set_priors(build_scene([[0, 0], [3.14159, 2]]), [0.0625, None])


def export_sheet(tmp_path, scene):
    save_scene(scene, tmp_path / "1.json")
    assert main(["export", str(tmp_path), str(tmp_path / "q.pdf"), "--no-answers"]) == 0
    return "\n".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "q.pdf")
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "0.9375"),
        ({}, "3.14159"),
        ({}, "case 5"),
        ({"costs": ((0, 7), (2, 0))}, "decide ω1 decide ω2 truth is ω1 0 7"),
        ({"reject_cost": 0.15}, "Reject cost: 0.15"),
        ({"name": "euclidean"}, "Rule: Euclidean"),
        (
            {"operating_point": OperatingPoint("neyman-pearson", 0.02), "positive_index": 0},
            "0.02, with ω1",
        ),
        ({"points": ((1, 2),) * 4 + ((-0.5, None),)}, "D = (1, 2), E = (−0.5, ?)"),
    ],
)
def test_sheet_states_each_given(tmp_path, changes, expected):
    scene = replace(SCENE, **changes) if "points" in changes else edits.set_rule(SCENE, **changes)
    text = " ".join(export_sheet(tmp_path, scene).split())
    assert expected in text
    assert "True error" not in text


def test_question_keeps_its_line_breaks(tmp_path):
    text = export_sheet(tmp_path, replace(SCENE, question="(a) Why?\n(b) Where?"))
    assert {"(a) Why?", "(b) Where?"} <= set(text.splitlines())


@pytest.mark.parametrize(("feature_count", "is_listed"), [(6, True), (20, True), (60, False)])
def test_parameters_are_listed_if_they_fit(tmp_path, capsys, feature_count, is_listed):
    variances = np.append(np.ones(feature_count - 1), 7.25)
    scene = build_scene(np.eye(2, feature_count).tolist(), [np.diag(variances).tolist()] * 2)
    text = export_sheet(tmp_path, replace(scene, question="Which class?"))
    assert (text.count("7.25"), "do not fit" in text) == ((2, False) if is_listed else (0, True))
    assert ("no room for the means" in capsys.readouterr().err) != is_listed
    assert "Which class?" in text


def test_overflowing_text_continues_on_the_next_page(tmp_path):
    text = export_sheet(tmp_path, replace(SCENE, question="Why?\n" * 200))
    assert (text.count("Why?"), "3.14159" in text) == (200, True)
