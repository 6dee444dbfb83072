"""A slide states every given, and answers with the costs and the reject option."""

import math
import re
from dataclasses import replace

import numpy as np
from pytest import approx
from scipy.stats import norm

from quadrica import Classifier, make_scene
from quadrica.model.reports.slides import describe_slide
from quadrica.model.reports.writers.text import format_text

MODEL = Classifier([[0, 0], [2, 0]], [np.eye(2)] * 2, [0.7, 0.3], [[0, 2], [7, 0]], reject_cost=0.6)
# Rejection lies between the posterior odds 0.6/6.4 and 1.4/0.6, and ln odds = 2·x1 − 2 + ln(3/7).
LOW, HIGH = (1 + math.log(odds * 7 / 3) / 2 for odds in (0.6 / 6.4, 1.4 / 0.6))


def format_panel(model, panel):
    scene = make_scene(model, [1, 1])
    (blocks,) = describe_slide(replace(scene, view=replace(scene.view, panels=frozenset({panel}))), 0, True)
    return " ".join(format_text(blocks).split())


def test_parameters_include_every_given():
    text = format_panel(MODEL, "parameters")
    for given in ("Rule: Bayes", "Reject cost: 0.6", "truth ω1 0 2", "truth ω2 7 0", "A = (1, 1)"):
        assert given in text
    model = MODEL.replace(reject_cost=None).with_operating_point(alpha=0.05)
    assert re.search(r"Operating point: .*0\.05", format_panel(model, "parameters"))


def test_error_includes_the_risk():
    first, second = (np.diff(norm(mean).cdf([-np.inf, LOW, HIGH, np.inf])) for mean in (0, 2))
    expected = 0.7 * first @ [0, 0.6, 2] + 0.3 * second @ [7, 0.6, 0]
    assert float(re.search(r"risk (\S+)", format_panel(MODEL, "error"))[1]) == approx(expected, abs=1e-4)


def test_equations_are_the_boundaries_of_the_reject_region():
    values = re.findall(r"x1 = (\S+)", format_panel(MODEL, "equation"))
    assert list(map(float, values)) == approx([LOW, HIGH], abs=1e-4)
