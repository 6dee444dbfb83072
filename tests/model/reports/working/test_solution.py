import re
import shutil
import subprocess

import numpy as np
import pytest
from oracles import I2, MARKUP_NAMES, build_classifier, build_scene, compute_log_joint, draw_classifier
from pytest import approx
from scene_builders import get_report_json

from quadrica.model.analysis.pairs import list_pairs
from quadrica.model.analysis.results import Results
from quadrica.model.geometry.boundary_visibility import compute_boundary_visibility
from quadrica.model.geometry.conics import compute_boundary
from quadrica.model.io.scenes.examples import EXAMPLES, load_example
from quadrica.model.reports.report import build_scene_report
from quadrica.model.reports.working.discriminants import describe_discriminants, describe_simplifications
from quadrica.model.reports.working.equations import describe_boundary
from quadrica.model.reports.working.solution import describe_solution
from quadrica.model.reports.writers.latex import format_latex
from quadrica.model.reports.writers.text import format_text

KINDS = [
    "line",
    "circle",
    "ellipse",
    "parabola",
    "hyperbola",
    "parallel-lines",
    "crossing-lines",
    "threshold",
    "two-thresholds",
    "hypersphere",
    "hyperellipsoid",
    "quadric",
]


def format_pair_equation(model, pair=(0, 1)):
    return format_text(describe_boundary(model, pair))


@pytest.mark.parametrize(
    ("name", "kind"),
    [*((n, n.replace("-", " ")) for n in KINDS), ("no-boundary", "none"), ("numerical", "hyperplane")],
)
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e9, 1), (0, 1e-6), (3e5, 1e4)])
def test_the_kind_depends_on_neither_origin_units_nor_rotation(name, kind, shift, scale):
    model = load_example(name).classifier
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=model.covariances[0].shape))[0] * scale
    moved = build_classifier(model.means @ turn.T + shift, turn @ model.covariances @ turn.T, model.priors)
    assert f"ω1 | ω2: {kind}\n" in format_pair_equation(moved)


def test_a_small_real_difference_is_not_taken_for_rounding():
    assert "circle" in format_pair_equation(build_classifier([[0, 0], [1, 0]], [I2, (1 + 1e-9) * I2]))
    assert "none" in format_pair_equation(build_classifier([[1, 1], [1, 1]]))


def test_lecture_boundaries_have_the_expected_kinds():
    assert [pair["kind"] for pair in get_report_json(load_example("case5"))["boundaries"]] == [
        "parabola",
        "hyperbola",
        "hyperbola",
    ]
    circles = [
        [*pair["centre"], pair["radius"]] for pair in get_report_json(load_example("case4"))["boundaries"]
    ]
    assert np.array(circles) == approx(
        np.array([[1, 0, 4.1697], [3.3333, 1, 2.5086], [8, 3, 4.7721]]), abs=1e-4
    )


def test_equations_are_written_as_in_the_books():
    assert "x2 = 3.514 − 1.125·x1 + 0.1875·x1²" in format_pair_equation(load_example("parabola").classifier)
    assert "Decide ω2 where x1 + x2 + x3 > 1.3267" in format_pair_equation(
        load_example("numerical").classifier
    )
    assert "(x1 − 1000000000) = 2" in format_pair_equation(build_classifier([[1e9, 0], [1e9 + 4, 0]]))


def test_coefficients_are_the_difference_of_log_densities():
    model, x = draw_classifier(1, 2, 4), np.random.default_rng(0).normal(size=(20, 4))
    result, logs = compute_boundary(model.get_rule().scores, 0, 1), compute_log_joint(model, x)
    assert (x @ result.A * x).sum(axis=1) + x @ result.b + result.c == approx(logs[:, 0] - logs[:, 1])


@pytest.mark.parametrize("features", [1, 2, 3])
def test_a_third_class_hides_a_boundary(features):
    means = np.pad([[-1], [0], [1]], ((0, 0), (0, features - 1)))
    model = build_classifier(means, priors=[0.45, 0.1, 0.45])
    assert "Wholly hidden by ω3" in format_pair_equation(model, (0, 1))
    assert "No other class hides it" in format_pair_equation(model, (0, 2))


@pytest.mark.parametrize("seed", range(10))
def test_boundary_visibility_matches_points_sampled_on_the_curve(seed):
    model = draw_classifier(seed, 4)
    for i, j in list_pairs(4):
        result = compute_boundary(model.get_rule().scores, i, j)
        if result.kind == "none":
            continue
        x = np.sinh(np.linspace(-9, 9, 40_001))
        a, b, c = (
            result.A[1, 1],
            2 * result.A[0, 1] * x + result.b[1],
            result.A[0, 0] * x * x + result.b[0] * x + result.c,
        )
        real = b * b > 4 * a * c
        points = [
            np.column_stack([x[real], (side * np.sqrt((b * b - 4 * a * c)[real]) - b[real]) / (2 * a)])
            for side in (-1, 1)
        ]
        decisions = set(compute_log_joint(model, np.vstack(points)).argmax(axis=1).tolist())
        hidden = compute_boundary_visibility(model.get_rule(), i, j, result.form)
        assert (hidden.is_visible, bool(hidden.hidden_by)) == (
            bool(decisions & {i, j}),
            bool(decisions - {i, j}),
        )


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("case1", "case 1 .* linear.*reduces to nearest mean"),
        ("case3", "case 3 .* linear.*reduces to minimum Mahalanobis"),
        ("case4", "case 4 .* quadratic.*covariances differ"),
        ("strong-prior", "linear.*priors differ"),
        ("costs", "neither linear nor quadratic"),
    ],
)
def test_simplifications_are_described(name, words):
    assert re.search(words, format_text(describe_simplifications(load_example(name))), re.DOTALL)


def test_a_shared_case_drops_the_common_terms():
    text = format_text(describe_discriminants(load_example("case1")))
    assert re.search(r"ω1 +\[3/2\] +−13/4 − ln 3 = −4.349", text)


def test_the_worked_solution_of_the_lectures_example():
    text = format_text(describe_solution(load_example("numerical"), 0))
    assert text.startswith("A = (0.1, 0.7, 0.8) is ω2")
    assert re.search(r"d² +4.56 +3.76", text)
    assert re.search(r"Posterior +0.2510 +0.7490", text)
    assert "far from every class" not in text


def test_solution_describes_ties_outliers_and_costs():
    scene = build_scene([[0, 0], [4, 0]], points=[[2, 0], [1.5, 40]])
    assert "by a tie with ω2" in format_text(describe_solution(scene, 0))
    remote = format_text(describe_solution(scene, 1))
    assert "far from every class" in remote
    assert "1.895e−349" in remote  # exp(−801.125) / 2π
    has_costs = format_text(
        describe_solution(build_scene([[0], [4]], costs=[[0, 1], [5, 0]], points=[[2]]), 0)
    )
    assert re.search(r"Expected cost +2.5 +0.5", has_costs)


def build_scene_with_markup_names():
    names = [*MARKUP_NAMES, "[a]*", "a\\b~^#$|", "Größe β"]
    return build_scene(
        [[k, k % 3] for k in range(9)], names=names, features=MARKUP_NAMES[:2], points=[[1, 1]]
    )


def test_names_stay_text_in_latex():
    latex = format_latex(build_scene_report(Results(build_scene_with_markup_names())))
    for escaped in (r"\textless{}=50K", r"set \{a\}", r"R\&D", r"50\%\_a", r"\textless{}b\textgreater{}x"):
        assert escaped in latex
    assert r"$x_{2} = 3.514 - 1.125x_{1} + 0.1875x_{1}^{2}$" in format_latex(
        build_scene_report(Results(load_example("parabola")))
    )


def compile_latex(body, tmp_path):
    source = f"\\documentclass{{article}}\\usepackage{{amsmath}}\\begin{{document}}\n{body}\\end{{document}}"
    (tmp_path / "all.tex").write_text(source, "utf-8")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"],
        cwd=tmp_path,
        capture_output=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout[-1500:]
    return run.stdout


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_amsmath(tmp_path):
    scenes = [
        *map(load_example, EXAMPLES),
        build_scene_with_markup_names(),
        build_scene(np.eye(2, 12), priors=[0, 1], points=[[50] * 12]),
    ]
    body = "".join(format_latex(build_scene_report(Results(scene))) for scene in scenes)
    assert b"Output written" in compile_latex(body, tmp_path)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_for_four_features_stays_on_the_page(tmp_path):
    generator = np.random.default_rng(0)
    roots = generator.normal(size=(4, 4, 4)) * [1, 3, 10, 300]
    features = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    covariances = (roots.transpose(0, 2, 1) @ roots).tolist()
    scene = build_scene(generator.normal(size=(4, 4)), covariances, features=features, points=[[1, 2, 3, 4]])
    assert b"Overfull" not in compile_latex(format_latex(build_scene_report(Results(scene))), tmp_path)
