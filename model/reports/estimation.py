"""Truth against estimate, learning curves, and the estimation of μ and Σ worked out."""

import numpy as np

from ..analysis.exact_scores import Vector, find_vector
from ..analysis.results import Results
from ..arrays import EPSILON, Floats
from ..data.origin import TYPED_POINTS
from ..document.scene import Scene
from ..errors import InputError
from ..estimation.estimator import CHECKED_REMEDIES, Estimator, estimate_matrices
from ..formatting import format_count, format_number
from ..progress import Progress, ignore_progress
from ..stats.cases import CASES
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
from .notation import METHOD_NAMES, format_case_title, get_covariance_symbol
lazy from ..estimation.simulation.learning_curve import LearningCurve
lazy from .performance import typeset_error
lazy from .study.rates import describe_counts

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


def _can_work_out_estimates(scene: Scene) -> bool:
    return 0 < len(scene.data or ()) <= MAX_WORKED_ROWS and len(scene.features) <= MAX_WORKED_FEATURES


def has_few_points(scene: Scene) -> bool:
    """Test whether `scene` is an exercise on typed training points, rather than a study of a table."""
    is_typed = scene.rows is not None and scene.rows.origin.name == TYPED_POINTS
    is_study = bool(scene.test_data or scene.fit.automatic)
    return is_typed and scene.has_training_rows and not is_study and _can_work_out_estimates(scene)


def describe_point_errors(results: Results) -> list[Block]:
    """Return the counts of errors on a few training points, which are too few for rates and intervals."""
    blocks = describe_counts(results.model, results.validation.training, "Training error")
    if counts := results.held_out_counts:
        wrong = f"{counts.error_count} of {len(results.data)} wrong"
        blocks.append(Paragraph(f"Leave-one-out, which classifies each row by a fit to the others: {wrong}."))
    return blocks


def describe_estimation_steps(scene: Scene) -> list[Block]:
    """Return the sums behind each class's μ and Σ, if the scene has only a handful of rows."""
    if not (data := scene.data) or not _can_work_out_estimates(scene):
        return []
    moments, estimator = data.moments, scene.fit.estimator
    matrices = estimate_matrices(moments.counts, moments.scatters, Estimator(estimator.divisor))[0]
    divisor = "n" if estimator.divisor == "n" else "(n−1)"
    symbol = get_covariance_symbol(scene.classifier)
    product = "(x−μ)²" if len(scene.features) == 1 else "(x−μ)(x−μ)ᵀ"
    method = " by maximum likelihood" if estimator.divisor == "n" else ""
    blocks: list[Block] = [make_heading(f"Estimating μ and {symbol}{method}")]
    for index in np.flatnonzero(moments.counts).tolist():
        points, mean = data.get_class_columns(index).T, moments.means[index]
        scales = np.abs(points).max(axis=0)
        deviations = subtract_points(points, mean, scales)
        # Each product in S inherits the rounding error of its two deviations.
        magnitudes = np.outer(scales, np.abs(deviations).sum(axis=0) + EPSILON * scales)
        is_nonzero = np.abs(moments.scatters[index]) > INPUT_TOLERANCE * (magnitudes + magnitudes.T)
        rows: list[list[Cell]] = [[f"{scene.names[index]}, n = {len(points)}", Math("x"), Math("x−μ")]]
        has_fractions = _find_fractions(np.vstack([mean, deviations])) is not None
        rows += [
            [str(number), _typeset_tuple(point), _typeset_tuple(deviation, has_fractions)]
            for number, (point, deviation) in enumerate(zip(points, deviations), 1)
        ]
        rows += [
            ["Sum", _typeset_tuple(remove_rounding_noise(points.sum(axis=0), scales)), ""],
            [Math("μ = sum/n"), _typeset_tuple(remove_rounding_noise(mean, scales), has_fractions), ""],
        ]
        scatter, covariance = (stack[index] * is_nonzero for stack in (moments.scatters, matrices))
        blocks += [
            TableBlock(rows),
            _tabulate_matrices({f"S = sum {product}": scatter, f"{symbol} = S/{divisor}": covariance}),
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
                        Math(symbol),
                        " divides the classes' total ",
                        Math("S"),
                        " by ",
                        Math(f"{formula.strip('()')} = {count}"),
                        ".",
                    )
                ),
                _tabulate_matrices({"sum S": total, f"{symbol} = (sum S)/{count}": total / count}),
            ]
    weights = {"pooling": estimator.pooling, "shrinkage": estimator.shrinkage}
    steps = [f"{name} {weight:g}" for name, weight in weights.items() if weight]
    if steps or (scene.case.shape != "full" and len(scene.features) > 1):
        subject = " and ".join([*steps, format_case_title(scene)])
        text = f"{subject} then {'give' if steps else 'gives'} the matrices in effect."
        blocks.append(Paragraph(text[0].upper() + text[1:], "muted"))
    return blocks


def _find_fractions(matrix: Floats) -> list[Vector] | None:
    """Return the rows of `matrix` as fractions, if those are short and clearer than its decimals."""
    rows = [find_vector(row) or () for row in matrix] if has_exact_forms() else []
    return rows if all(rows) and needs_fractions(entry for row in rows for entry in row) else None


def _tabulate_matrices(matrices: dict[str, Floats]) -> TableBlock:
    """Return `matrices` under their formulas."""
    cells = [
        typeset_exact_matrix(rows) if (rows := _find_fractions(matrix)) else typeset_matrix(matrix, digits=5)
        for matrix in matrices.values()
    ]
    return TableBlock([list(map(Math, matrices)), cells])


def _typeset_tuple(values: Floats, has_fractions: bool = False) -> Math:
    fractions = find_vector(values) if has_fractions else None
    text = ", ".join(map(typeset_exact, fractions) if fractions else map(typeset_number, values.tolist()))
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
    rows: list[list[Cell]] = [
        ["Rows per class", *(METHOD_NAMES.get(case.name, case.formula) for case in CASES)]
    ]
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
