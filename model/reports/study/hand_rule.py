"""The rule of a fitted scene, in a form that a reader can apply by hand."""

import numpy as np

from ...arrays import Floats
from ...document.scene import Scene
from ...formatting import quote_text
from ..blocks import Block, Cell, Math, Paragraph, TableBlock, Variable, typeset_number
from ..digits import DIGIT_COUNTS
from ..working.coefficient_digits import (
    MIN_DIGITS,
    count_coefficient_digits,
    expand_scores,
    list_checked_points,
)
from ..working.discriminant_terms import build_discriminant
from ..working.equations import MAX_EXPANDED_FEATURES, Expression, typeset_sum

MAX_EQUATION_TERMS = 10
"""More terms are listed in a table."""


def _list_terms(
    features: tuple[str, ...], square: Floats | None, linear: Floats
) -> list[tuple[float, Expression]]:
    """Return each coefficient and term of xᵀ`square`x + `linear`ᵀx."""
    x = [Variable(f"({name})" if "=" in name else name) for name in features]
    terms: list[tuple[float, Expression]] = [(value, (name,)) for value, name in zip(linear.tolist(), x)]
    if square is not None:
        terms += [(square[i, i], (x[i], Math("²"))) for i in range(len(x))]
        terms += [(2 * square[i, j], (x[i], Math("·"), x[j])) for i, j in zip(*np.triu_indices(len(x), 1))]
    return terms


def _tabulate_terms(
    titles: list[str], columns: list[list[tuple[float, Expression]]], digits: int
) -> TableBlock:
    rows: list[list[Cell]] = [
        [cells[0][1], *(typeset_number(value, digits) for value, _ in cells)]
        for cells in zip(*columns)
        if any(value for value, _ in cells)
    ]
    return TableBlock([["Term", *titles], *rows])


def _count_stable_digits(expansions: list[tuple[Floats, Floats, float]], points: Floats) -> int:
    """Return the digits with which rounding changes no score at `points` (n, d) by more than about 0.005."""
    x = np.abs(points).max(axis=0)
    magnitude = max(2 * (x @ np.abs(square) + np.abs(w)) @ x for square, w, _ in expansions)
    return int(np.clip(np.ceil(np.log10(max(magnitude, 1))) + 3, MIN_DIGITS, DIGIT_COUNTS[-1]))


def describe_hand_rule(scene: Scene) -> list[Block]:
    """Return one score and its cutting score for two classes, or else a score for each class."""
    model, g = scene.classifier, build_discriminant(scene.classifier)
    blocks: list[Block] = [Paragraph("The rule", "verdict")]
    is_linear = g.scores.covariances.is_shared
    if not is_linear and len(scene.features) > MAX_EXPANDED_FEATURES:
        text = (
            "It is quadratic in too many features to apply by hand. Apply the scene file with "
            "quadrica classify."
        )
        return [*blocks, Paragraph(text)]
    positive = scene.rule.positive_index
    reference = 1 - positive if len(scene.names) == 2 and g.is_decisive else None
    expansions = expand_scores(g.scores, reference)
    points = list_checked_points(scene)
    digits = count_coefficient_digits(g.scores, points, reference, _count_stable_digits(expansions, points))
    columns = [_list_terms(scene.features, None if is_linear else square, w) for square, w, _ in expansions]
    if reference is not None:
        terms = [term for term in columns[positive] if term[0]]
        if len(terms) <= MAX_EQUATION_TERMS:
            blocks.append(Paragraph((Math("D = "), *typeset_sum(terms, digits))))
        else:
            blocks.append(
                Paragraph(("The score ", Math("D"), " is the sum of each term times its coefficient."))
            )
            blocks.append(_tabulate_terms(["Coefficient"], [terms], digits))
        start, end = (
            f"Decide {quote_text(scene.names[positive])} if ",
            f", and otherwise {quote_text(scene.names[reference])}.",
        )
        cutting_score = typeset_number(-expansions[positive][2], digits)
        blocks.append(
            Paragraph((start, Math("D"), " is above the cutting score ", cutting_score, end), "strong")
        )
    else:
        decision = (
            "Decide the class with the largest score."
            if g.is_decisive
            else (
                "The posteriors are proportional to exp(score). Decide the class with the least "
                "expected cost."
            )
        )
        columns = [
            [*column, (constant, ("(constant)",))] for column, (*_, constant) in zip(columns, expansions)
        ]
        blocks.append(Paragraph(f"A class's score is the sum of each term times its coefficient. {decision}"))
        blocks.append(_tabulate_terms(list(scene.names), columns, digits))
    if model.reject_cost is not None:
        blocks.append(
            Paragraph(
                f"Reject the row instead if the expected cost of that decision exceeds {model.reject_cost:g}."
            )
        )
    if any(scene.fit.get_encoding(name).level is not None for name in scene.features):
        blocks.append(
            Paragraph(
                "A feature named column=value is 1 where the column has that value, and otherwise 0.", "muted"
            )
        )
    if scene.fit.fills:
        fills = (
            f"{name} {typeset_number(scene.fit.fills[name], digits)}"
            for name in scene.features
            if name in scene.fit.fills
        )
        blocks.append(Paragraph(f"For a missing value, use the mean: {'; '.join(fills)}.", "muted"))
    return blocks
