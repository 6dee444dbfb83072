"""General cost tables: one decision everywhere, and bounded work."""

import decimal
import re

import numpy as np
import pytest
from oracles import build_classifier, build_scene, compute_log_joint, get_pixel_centres
from pytest import approx

from quadrica.model.reports.report import describe_boundaries
from quadrica.model.reports.working.discriminants import describe_discriminants
from quadrica.model.reports.working.solution import describe_solution, format_verdict
from quadrica.model.reports.writers.text import format_text


def decide_exactly(model, points):
    """Return the action of least expected cost, in arithmetic with enough digits for the
    smallest posterior.
    """
    with decimal.localcontext(prec=40) as context:
        densities = [
            [decimal.Decimal(value).exp() for value in row]
            for row in compute_log_joint(model, points).reshape(len(points), -1).tolist()
        ]
        context.prec = 2000
        return [int(np.argmin(np.array(row) @ model.costs.astype(int).astype(object))) for row in densities]


def test_a_tiny_posterior_breaks_a_tie_between_actions():
    scene = build_scene([[0], [2], [12]], costs=[[0, 1, 1], [1, 0, 0], [1, 1, 0]], points=[[2]])
    model = scene.classifier
    assert model.predict([[2]]).tolist() == [2]
    assert model.regions((1.9, 2.1, 0, 1), (1, 1)).item() == 2
    assert format_verdict(scene, 0) == "A = (2) is ω3"


@pytest.mark.parametrize("seed", range(60))
def test_predict_regions_solution_and_error_agree_on_random_tables(seed, request):
    generator = np.random.default_rng(seed)
    for _ in range(max(1, request.config.getoption("--fuzz") // 50)):
        class_count, dimension = int(generator.integers(2, 5)), int(generator.integers(1, 3))
        means = generator.uniform(-8, 8, (class_count, dimension))
        costs = generator.integers(0, 4, (class_count, class_count)) * (
            1 - np.eye(class_count) * (seed % 5 > 0)
        )
        view, size = (-12.1, 12.3, -11.7, 12.2), (9, 5)
        points = get_pixel_centres(view, size)[:, :dimension]
        scene = build_scene(means, costs=costs.tolist(), points=points[20:21].tolist())
        if (model := scene.classifier).costs is None:
            continue
        expected = decide_exactly(model, points)
        assert model.predict(points).tolist() == model.regions(view, size).ravel().tolist() == expected
        assert f"is {scene.names[expected[20]]}" in format_text(describe_solution(scene, 0)).splitlines()[0]
        samples = means[:, None] + generator.normal(size=(class_count, 4000, dimension))
        counts = [np.bincount(model.predict(sample), minlength=class_count) for sample in samples]
        assert model.error().confusion == approx(np.array(counts) / 4000, abs=0.04)


@pytest.mark.parametrize(
    ("means", "costs"),
    [
        ([[-7, 0], [0, -1], [4, 6]], [[0, 3, 0], [1, 0, 1], [1, 0, 0]]),
        ([[0, 11], [-6, 0], [-8, -1]], [[0, 1, 3], [1, 0, 3], [2, 3, 0]]),
    ],
)
def test_the_integral_converges_in_few_cancellable_batches(means, costs):
    fractions = []
    rate = build_classifier(means, costs=costs).error(progress=fractions.append)
    assert 0 < len(fractions) < 20
    assert rate.uncertainty < 1e-5


def test_the_worked_solution_with_costs_leads_to_the_printed_boundary():
    scene = build_scene(
        [[1, 1], [1.5, 1.5]], [0.2 * np.eye(2)] * 2, case=1, costs=[[0, 1], [0.5, 0]], points=[[1.3, 1.3]]
    )
    assert "x1 + x2 > 2.7773" in format_text(describe_boundaries(scene))
    constants = [
        float(text.replace("−", "-"))
        for text in re.findall(r"\] .* = (−[\d.]+)", format_text(describe_discriminants(scene)))
    ]
    assert (constants[0] - constants[1]) / 2.5 == approx(2.777259, abs=3e-3)
    blocks = describe_solution(scene, 0)
    table = next(block for block in blocks if hasattr(block, "rows") and block.rows[-1][0] == "Sum g")
    first, second = (float(text.replace("−", "-")) for text in table.rows[-1][1:])
    assert (first - second, table.strong_column) == (approx(2.5 * (2.777259 - 2.6), abs=2e-3), 1)
    assert blocks[0].text.endswith("is ω1")


def test_the_evidence_follows_the_row_that_it_sums():
    lines = format_text(describe_solution(build_scene([[0], [2]], points=[[1]]), 0)).splitlines()
    index = next(index for index, line in enumerate(lines) if line.startswith("The evidence is their sum"))
    assert lines[index - 1].split() == ["×", "prior", "0.121", "0.121"]
    assert lines[index].endswith("p(x) = 0.242.")


def test_a_solution_in_which_no_decision_matters_decides_the_first_class():
    scene = build_scene([[0], [2]], priors=[0, 1], costs=[[0, 1], [0, 0]], points=[[2]])
    assert format_text(describe_solution(scene, 0)).startswith("A = (2) is ω1")
