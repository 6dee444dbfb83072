"""The steps from the density to the boundary."""

import math
from dataclasses import replace
from itertools import product

import pytest

from quadrica.model.document import edits
from quadrica.model.io.scenes.examples import EXAMPLES, load_example
from quadrica.model.reports.blocks import Latex, Paragraph
from quadrica.model.reports.slides import list_steps
from quadrica.model.reports.working.derivation import list_derivation_steps
from quadrica.model.reports.writers.text import format_text


def format_steps(scene):
    return [format_text(describe_step()) for describe_step in list_derivation_steps(scene)]


@pytest.mark.parametrize(("number", "is_linear"), [(1, True), (2, True), (3, True), (4, False), (5, False)])
def test_determinant_and_square_cancel_only_with_a_shared_covariance(number, is_linear):
    text = "\n".join(format_steps(load_example(f"case{number}")))
    assert r"\cancel{\frac d2\ln 2\pi}" in text
    assert (r"\cancel{\frac12\ln|\Sigma_i|}" in text, r"\cancel{x^\mathrm{T}" in text) == (
        is_linear,
        is_linear,
    )
    assert ("xᵀWᵢx" in text) == (not is_linear)


def test_numbers_are_those_of_the_scene():
    values = format_steps(load_example("numerical"))[-2].replace("−", "-")  # μ₂ = (1, 1, 1), σ² = 1/4
    assert f"{math.log(1 / 3):.3f}" in values
    assert f"{-3 / (2 / 4) + math.log(2 / 3):.3f}" in values


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        *product(EXAMPLES, [None]),
        *product(["case5", "threshold"], ["euclidean", "naive-bayes", "mahalanobis"]),
    ],
)
def test_every_formula_of_every_step_is_valid(name, rule):
    scene = load_example(name)
    scene = edits.set_rule(scene, name=rule) if rule else scene
    scene = replace(scene, view=replace(scene.view, panels=frozenset({"derivation", "solution"})))
    texts = [block.text for step in list_steps(scene) for block in step() if isinstance(block, Paragraph)]
    parts = [part for text in texts for part in ([text] if isinstance(text, str) else text)]
    assert any(isinstance(part, Latex) for part in parts)
    assert not [part for part in parts if "$" in part and not isinstance(part, Latex)]
