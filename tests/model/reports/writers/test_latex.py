"""LaTeX fragments compile with the preamble that they name, and fit the page."""

import re
import shutil
import subprocess
import unicodedata

import numpy as np
import pypdfium2
import pytest
from oracles import build_scene

from quadrica.model.analysis.results import Results
from quadrica.model.reports.blocks import Paragraph, TableBlock, typeset_matrix
from quadrica.model.reports.report import build_scene_report
from quadrica.model.reports.writers.latex import format_latex

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def compile_fragment(fragment, directory, engine="pdflatex"):
    """Compile `fragment` with the installed packages that its comments name, and return the log."""
    comments = "".join(line for line in fragment.splitlines() if line.startswith("%"))
    packages = re.findall(r"(\\usepackage(?:\[\w+\])?\{(\w+)\})", comments)
    preamble = "".join(
        command
        for command, name in packages
        if subprocess.run(["kpsewhich", f"{name}.sty"], capture_output=True, check=False).stdout
    )
    source = f"\\documentclass{{article}}{preamble}\\begin{{document}}\n{fragment}\\end{{document}}"
    (directory / "test.tex").write_text(source, "utf-8")
    result = subprocess.run(
        [engine, "-halt-on-error", "-interaction=nonstopmode", "test.tex"],
        cwd=directory,
        capture_output=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-600:].decode("latin-1")
    return (directory / "test.log").read_text("latin-1")


def read_pdf_text(directory):
    document = pypdfium2.PdfDocument((directory / "test.pdf").read_bytes())
    return "\n".join(page.get_textpage().get_text_range() for page in document)


def format_report(names):
    means = np.eye(len(names))
    return format_latex(
        build_scene_report(
            Results(build_scene(means, names=names, features=names, points=[means[0].tolist()]))
        )
    )


@pytest.mark.parametrize(
    ("names", "packages"),
    [
        (["άνδρας", "Việt", "Na⁺", "∆T", "x₁²₂"], ["amsmath"]),
        (["x̄", "μ̂ₙ", "Tᵀⁿ′²", "a\x85b", "ΐ ǖ ṩ"], ["amsmath"]),
        (["mężczyzna", "«Þór»"], ["amsmath", "fontenc"]),
    ],
)
def test_names_compile_with_pdflatex(tmp_path, names, packages):
    fragment = format_report(names)
    assert re.findall(r"\\usepackage.*?\{(\w+)\}", fragment) == packages
    assert "Missing character" not in compile_fragment(fragment, tmp_path)


def test_accents_and_scripts_keep_their_meaning():
    fragment = format_latex([Paragraph("ệ ά Na⁺ ∆")])
    for expected in (r"\d{\^{e}}", r"\acute{\alpha }", "^{+}", r"\Delta"):
        assert expected in fragment


def test_every_character_compiles_with_pdflatex_or_names_another_engine(tmp_path):
    codes = [*range(0x20, 0x530), *range(0x1D00, 0x2300)]
    names = [f"a{chr(code)}b" for code in codes if unicodedata.category(chr(code)) != "Cn"]
    fragments = [format_latex([Paragraph(name)]) for name in names]
    for needs_t1 in (False, True):
        selected = [text for text in fragments if "LuaLaTeX" not in text and ("T1" in text) == needs_t1]
        assert len(selected) > (15 if needs_t1 else 600)
        body = "\n".join(text.splitlines()[-1] + "\n" for text in selected[1:])
        assert "Missing character" not in compile_fragment(f"{selected[0]}\n{body}", tmp_path)


@pytest.mark.skipif(not shutil.which("lualatex"), reason="needs lualatex")
def test_other_scripts_name_an_engine_that_compiles_them(tmp_path):
    fragment = format_report(["кот", "猫", "כלב", "phở"])
    comment = fragment.splitlines()[1]
    assert all(text in comment for text in ("% Needs LuaLaTeX", "fontspec", "猫"))
    assert "Output written" in compile_fragment(fragment, tmp_path, "lualatex")


@pytest.mark.parametrize(
    ("class_count", "feature_count", "scale"),
    [(12, 5, 1), (3, 7, 1e-4), (3, 8, 1), (2, 9, 1e5), (2, 40, 1e-4)],
)
def test_report_fits_the_page(tmp_path, class_count, feature_count, scale):
    generator = np.random.default_rng(0)
    roots = generator.normal(size=(class_count, feature_count, 2 * feature_count)) * scale
    means = generator.normal(size=(class_count, feature_count)) * scale * 30
    scene = build_scene(means, roots @ roots.transpose(0, 2, 1), points=[means[0].tolist()])
    assert (
        re.findall("Overfull.*", compile_fragment(format_latex(build_scene_report(Results(scene))), tmp_path))
        == []
    )


def test_hypersphere_with_many_features_fits_the_page(tmp_path):
    means = np.random.default_rng(0).normal(size=(2, 30))
    scene = build_scene(means, [np.eye(30), 2 * np.eye(30)], points=[means[0].tolist()])
    assert (
        re.findall("Overfull.*", compile_fragment(format_latex(build_scene_report(Results(scene))), tmp_path))
        == []
    )


def test_largest_matrix_fits_the_page_with_every_entry(tmp_path):
    values = np.arange(100_000, 100_000 + 256**2, dtype=float).reshape(256, 256)
    blocks = [
        Paragraph(f"A = ({', '.join(['−1.2345'] * 256)}) is ω1", "verdict"),
        TableBlock(
            [
                ["", "mean", "covariance"],
                ["ω1", typeset_matrix(np.ones(256)), typeset_matrix(values, digits=6)],
            ]
        ),
    ]
    assert re.findall("Overfull.*", compile_fragment(format_latex(blocks), tmp_path)) == []
    text = read_pdf_text(tmp_path)
    assert sorted(map(float, re.findall(r"\b1\d{5}\b", text))) == values.ravel().tolist()
    assert re.search(r"\b2 100256 100257\b", text)
