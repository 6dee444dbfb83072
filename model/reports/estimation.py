"""Truth against estimate, learning curves, and the estimation of μ and Σ worked out."""

import numpy as np

from ..analysis.exact_scores import find_vector
from ..analysis.results import Results
from ..arrays import EPSILON, Floats
from ..document.scene import Scene
from ..errors import InputError
from ..estimation.estimator import CHECKED_REMEDIES, Estimator, estimate_matrices
from ..estimation.simulation.learning_curve import LearningCurve
from ..formatting import format_count, format_number
from ..progress import Progress, ignore_progress
from ..stats.cases import CASES, FULL
from ..stats.rounding import INPUT_TOLERANCE, remove_matrix_noise, remove_rounding_noise, subtract_points
from .blocks import (
    Block,
    Cell,
    Math,
    Paragraph,
    TableBlock,
    make_heading,
    typeset_matrix,
    typeset_number,
    typeset_probability,
)
from .exact_forms import has_exact_forms, needs_fractions, typeset_exact, typeset_exact_matrix
from .performance import typeset_error

MAX_WORKED_ROWS = 40
MAX_WORKED_FEATURES = 4


def format_estimate_error(scene: Scene, progress: Progress = ignore_progress) -> str:
    """Return one sentence that compares the estimate from the scene's sample with the Bayes rule."""
    try:
        estimate, bayes = Results(scene, progress).sample_error, scene.classifier.error("bayes", progress)
    except InputError as error:
        return f"No estimate: {error.cause.removesuffix(CHECKED_REMEDIES).strip()}"
    quantity, values = (
        ("risk", (estimate.risk, bayes.risk))
        if scene.rule.has_costs
        else ("error", (estimate.value, bayes.value))
    )
    basis = "Model-implied" if scene.is_estimate else "True"
    return f"{basis} {quantity} of the estimate {format_number(values[0])}, Bayes {format_number(values[1])}."


def describe_estimate(results: Results) -> list[Block]:
    """Return the error of the estimate from the scene's sample beside the Bayes error, if it has one."""
    scene = results.scene
    if not scene.has_sample or not scene.data:
        return []
    heading = make_heading(f"The estimate from {format_count(len(scene.data), 'sampled row')}")
    try:
        rates = results.sample_error, results.model.error("bayes", results.progress)
    except InputError as error:
        return [heading, Paragraph(str(error), "warning")]
    has_costs = scene.rule.has_costs
    rows: list[list[Cell]] = [
        [
            "Rule",
            "Model-implied error" if scene.is_estimate else "True error",
            *(["Risk"] if has_costs else []),
        ]
    ]
    for name, rate in zip(("Estimated", "Bayes"), rates):
        rows.append([name, typeset_error(rate), *([typeset_number(rate.risk)] if has_costs else [])])
    return [
        heading,
        TableBlock(rows, 1),
        Paragraph("The classes stay the truth, and the priors are known.", "muted"),
    ]


def describe_estimation_steps(scene: Scene) -> list[Block]:
    """Return the sums behind each class's μ and Σ, if the scene has only a handful of rows."""
    data = scene.data
    if not data or len(data) > MAX_WORKED_ROWS or len(scene.features) > MAX_WORKED_FEATURES:
        return []
    moments, estimator = data.moments, scene.fit.estimator
    matrices = estimate_matrices(moments.counts, moments.scatters, Estimator(estimator.divisor))[0]
    divisor = "n" if estimator.divisor == "n" else "(n−1)"
    blocks: list[Block] = [make_heading("Estimating μ and Σ")]
    for index in np.flatnonzero(moments.counts).tolist():
        points, mean = data.get_class_columns(index).T, moments.means[index]
        scales = np.abs(points).max(axis=0)
        deviations = subtract_points(points, mean, scales)
        # Each product in S inherits the rounding error of its two deviations.
        magnitudes = np.outer(scales, np.abs(deviations).sum(axis=0) + EPSILON * scales)
        is_nonzero = np.abs(moments.scatters[index]) > INPUT_TOLERANCE * (magnitudes + magnitudes.T)
        rows: list[list[Cell]] = [[f"{scene.names[index]}, n = {len(points)}", Math("x"), Math("x−μ")]]
        rows += [
            [str(number), _typeset_tuple(point), _typeset_tuple(deviation)]
            for number, (point, deviation) in enumerate(zip(points, deviations), 1)
        ]
        rows += [
            ["Sum", _typeset_tuple(remove_rounding_noise(points.sum(axis=0), scales)), ""],
            [Math("μ = sum/n"), _typeset_tuple(remove_rounding_noise(mean, scales)), ""],
        ]
        if has_exact_forms() and (exact_mean := find_vector(mean)) and needs_fractions(exact_mean):
            text = ", ".join(map(typeset_exact, exact_mean))
            rows.append([("exact ", Math("μ")), Math(text if len(mean) == 1 else f"({text})"), ""])
        scatter, covariance = (stack[index] * is_nonzero for stack in (moments.scatters, matrices))
        blocks += [
            TableBlock(rows),
            _tabulate_matrices({"S = sum (x−μ)(x−μ)ᵀ": scatter, f"Σ = S/{divisor}": covariance}),
        ]
    if scene.case.shared and scene.is_fitted and np.count_nonzero(moments.counts) > 1:
        total = moments.scatters.sum(axis=0)
        count = len(data) - (0 if estimator.divisor == "n" else int(np.count_nonzero(moments.counts)))
        formula = "n" if estimator.divisor == "n" else "(n−K)"
        if count:
            total = remove_matrix_noise(total) if total.diagonal().all() else total
            blocks += [
                Paragraph(
                    (
                        "The pooled ",
                        Math("Σ"),
                        " divides the classes' total ",
                        Math("S"),
                        " by ",
                        Math(f"{formula.strip('()')} = {count}"),
                        ".",
                    )
                ),
                _tabulate_matrices({"sum S": total, f"Σ = (sum S)/{count}": total / count}),
            ]
    weights = {"pooling": estimator.pooling, "shrinkage": estimator.shrinkage}
    steps = [f"{name} {weight:g}" for name, weight in weights.items() if weight]
    if scene.case != FULL or steps:
        subject = " and ".join([*steps, scene.case.title])
        text = f"{subject} then {'give' if steps else 'gives'} the matrices in effect."
        blocks.append(Paragraph(text[0].upper() + text[1:], "muted"))
    return blocks


def _tabulate_matrices(matrices: dict[str, Floats]) -> TableBlock:
    """Return `matrices` under their formulas, and again as fractions if those are clearer."""
    rows: list[list[Cell]] = [
        list(map(Math, matrices)),
        [typeset_matrix(matrix, digits=5) for matrix in matrices.values()],
    ]
    exact = [[find_vector(row) or () for row in matrix] for matrix in matrices.values()]
    vectors = [row for matrix in exact for row in matrix]
    if has_exact_forms() and all(vectors) and needs_fractions(entry for row in vectors for entry in row):
        rows.append(list(map(typeset_exact_matrix, exact)))
    return TableBlock(rows)


def _typeset_tuple(values: Floats) -> Math:
    text = ", ".join(map(typeset_number, values.tolist()))
    return Math(text if len(values) == 1 else f"({text})")


def format_crossover(curve: LearningCurve) -> str:
    """Return one sentence on the size at which QDA overtakes LDA."""
    if (size := curve.find_crossover()) is None:
        is_tie = abs(curve.means["full"][-1] - curve.means["shared-full"][-1]) < 1e-12
        return (
            f"QDA {'ties with' if is_tie else 'has not overtaken'} LDA at {curve.sizes[-1]:,} rows per class."
        )
    return f"QDA beats LDA from {size:,} rows per class."


def describe_learning_curve(curve: LearningCurve, is_estimate: bool) -> list[Block]:
    """Return the mean error of each case at each size."""
    rows: list[list[Cell]] = [["Rows per class", *(case.formula for case in CASES)]]
    for index, size in enumerate(curve.sizes):
        means = (curve.means[case.name][index] for case in CASES)
        rows.append(
            [f"{size:,}", *("singular" if np.isnan(mean) else typeset_probability(mean) for mean in means)]
        )
    standard_errors = np.array(list(curve.standard_errors.values()))
    largest = format_number(standard_errors[~np.isnan(standard_errors)].max(initial=0), 2)
    return [
        Paragraph(
            f"Mean {'model-implied' if is_estimate else 'true'} error of {curve.repeat_count:,} estimates",
            "verdict",
        ),
        TableBlock(rows),
        Paragraph(
            f"The Bayes error is {typeset_probability(curve.bayes_error)}. Standard errors are at most "
            f"{largest}."
        ),
        Paragraph(format_crossover(curve)),
    ]
