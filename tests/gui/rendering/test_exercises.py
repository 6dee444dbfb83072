"""A sheet has every given and no answer, and its key has the answers."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from oracles import build_scene
from scipy.stats import norm

from quadrica.main import main
from quadrica.model.io.scenes.scene_file import save_scene

SCENE = replace(build_scene([[0, 0], [2.75, 0]]), title="A straight line", note="Easy", points=((2.5, 1.25),))
ERROR = f"{norm.cdf(-2.75 / 2):.6f}"


@pytest.fixture
def deck(tmp_path):
    (directory := tmp_path / "deck").mkdir()
    save_scene(SCENE, directory / "1.json")
    save_scene(replace(build_scene([[0], [3]]), question="Why #x $y$?"), directory / "2.json")
    return directory


def read_pages(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def export_pages(deck, *options):
    assert main(["export", str(deck), str(deck / "out.pdf"), "--exercises", *options]) == 0
    return read_pages(deck / "out.pdf")


def test_sheets_have_givens_and_questions_but_no_answer(deck):
    first, second = export_pages(deck, "--no-answers")
    assert all(text in first for text in ("Exercise 1", "Name:", "2.75", "1.25", "Rule: Bayes", "(a) "))
    assert not any(text in first for text in (ERROR, "straight", "Easy", "1.375"))
    assert ("Exercise 2" in second, "Why #x 𝑦?" in second, "(a) " in second) == (True, True, False)


def test_keys_have_the_answers_and_replace_an_earlier_export(deck):
    export_pages(deck, "--no-answers")
    pages = export_pages(deck)
    first, second = ("".join(page for page in pages if f"exercise {number}" in page) for number in (1, 2))
    assert all(text in first for text in (ERROR, "1.375", "is ω2"))
    assert f"{norm.cdf(-1.5):.6f}" in second
    assert len(pages) <= 4


@pytest.mark.parametrize(("options", "expected"), [([], (595.3, 841.9)), (["--paper", "Letter"], (612, 792))])
def test_paper_size(deck, options, expected):
    export_pages(deck, "--no-answers", *options)
    assert pypdfium2.PdfDocument(deck / "out.pdf")[0].get_size() == pytest.approx(expected, abs=0.1)


def test_scene_too_large_for_a_sheet_is_skipped_without_renumbering(deck, capsys):
    save_scene(build_scene(np.eye(2, 60).tolist()), deck / "1.json")
    (page,) = export_pages(deck, "--no-answers")
    assert ("Exercise 2" in page, "Skipped 1.json" in capsys.readouterr().err) == (True, True)


@pytest.mark.parametrize(
    ("options", "remedy"), [(["--exercises"], "make-variants"), (["--paper", "a4"], "--size")]
)
def test_misplaced_option_is_refused(tmp_path, capsys, options, remedy):
    assert main(["export", "case1", str(tmp_path / "out.pdf"), *options]) == 2
    assert remedy in capsys.readouterr().err


def test_sheets_import_no_qt(deck):
    code = "import sys, quadrica.main as m; assert m.main(sys.argv[1:]) == 0 and 'PySide6' not in sys.modules"
    arguments = ["export", deck, deck / "out.pdf", "--exercises", "--no-answers"]
    subprocess.run([sys.executable, "-c", code, *arguments], check=True)


@pytest.mark.parametrize(("entry", "has_answers"), [("sheets", False), ("keys", True)])
def test_lecture_menu_exports_exercises(app, deck, tmp_path, entry, has_answers):
    app.expect_dialogs("Letter", deck, tmp_path / "out.pdf")
    app.trigger_menu("Lecture", "Export the deck", f"Exercise {entry}")
    assert (ERROR in "".join(read_pages(tmp_path / "out.pdf"))) == has_answers
    assert pypdfium2.PdfDocument(tmp_path / "out.pdf")[0].get_size() == (612, 792)
