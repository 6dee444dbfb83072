"""The working of the error and the risk: thresholds, z-scores, Φ terms and their weighted sum."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from ...analysis.error_terms import (
    NormalArea,
    Quantity,
    ScalarProblem,
    WeightedArea,
    build_error_costs,
    reduce_to_scalar,
)
from ...analysis.exact_scores import MAX_EXACT_FEATURES
from ...analysis.exact_values import find_fraction
from ...classifier import Classifier
from ...document.scene import Scene
from ...formatting import format_coordinate
from ..blocks import Block, Cell, Math, Paragraph, TableBlock, typeset_number, typeset_probability
from ..digits import adjust_digits
from ..exact_forms import format_sign, has_exact_forms, is_short, typeset_exact, typeset_with_decimal
from ..operating_point import make_integral_heading
from .discriminant_terms import format_subscript

MAX_WORKED_CLASSES = 6
DIGITS = 6


def _typeset_decimal(quantity: Quantity, scale: float = 0) -> Math:
    """Return `quantity` as a decimal, with more digits where it is far from 0 relative to `scale`."""
    return Math(format_coordinate(quantity.value, scale, adjust_digits(DIGITS)))


def _typeset_quantity(quantity: Quantity, scale: float = 0) -> Math:
    return typeset_with_decimal(quantity.exact, _typeset_decimal(quantity, scale))


def _typeset_z_score(z: Quantity) -> Math:
    """Return `z` with fixed decimals, as in a table of Φ."""
    text = f"{z.value:z.{adjust_digits(DIGITS)}f}".replace("-", "−")
    text = text.rstrip("0").rstrip(".") if text.endswith("000") else text
    return Math(text) if abs(z.value) < 1e6 else _typeset_decimal(z)


def _typeset_operand(
    quantity: Quantity, typeset_decimal: Callable[[Quantity], Math] = _typeset_decimal
) -> Math:
    """Return `quantity` exactly if it is one short term, and otherwise as a decimal."""
    exact = quantity.exact
    if exact is None or exact.log_coefficient or exact.root_argument:
        return typeset_decimal(quantity)
    return typeset_exact(exact) if has_exact_forms() and is_short(exact) else typeset_decimal(quantity)


def _format_weight(value: float) -> str:
    """Return a prior or a cost as a factor: a fraction if its decimal does not end."""
    fraction = find_fraction(value)
    if fraction and has_exact_forms() and is_short(fraction) and 10_000 % fraction.denominator:
        return f"({typeset_exact(fraction)})"
    return f"({typeset_number(value, DIGITS)})" if value < 0 else typeset_number(value, DIGITS)


def _format_area(area: NormalArea) -> str:
    terms = (
        f"{format_sign(sign < 0, index == 0)}Φ({_typeset_operand(z, _typeset_z_score)})"
        for index, (sign, z) in enumerate(area.terms)
    )
    return "".join(terms) or "1"


def _describe_sum(label: str, areas: Sequence[WeightedArea], has_costs: bool = False) -> list[Block]:
    """Return the sum of `areas` with Φ terms, then with their values, then its total."""
    total = sum(item.value for item in areas)
    result = typeset_number(total, DIGITS) if has_costs else typeset_probability(total, DIGITS)
    symbolic, numeric = [], []
    for item in areas:
        weight = f"{_format_weight(item.prior)}·" + (f"{_format_weight(item.cost)}·" if has_costs else "")
        area = _format_area(item.area)
        symbolic.append(weight + (f"({area})" if len(item.area.terms) > 1 else area))
        numeric.append(weight + typeset_probability(item.area.value, DIGITS))
    is_common_factor = len(areas) > 1 and len({_format_area(item.area) for item in areas}) == 1
    if is_common_factor and not has_costs and abs(sum(item.prior for item in areas) - 1) < 1e-12:
        numeric = [_format_area(areas[0].area)]
    steps = [" + ".join(terms) for terms in (symbolic, numeric) if terms]
    return [Paragraph((f"{label} ", Math("= " + " = ".join([*steps, result]))))]


def _describe_variable(model: Classifier, problem: ScalarProblem) -> list[Block]:
    """Return the variable that the rule compares with thresholds, and its distribution under each class."""
    blocks: list[Block] = []
    mean_symbol, deviation_symbol = _get_symbols(problem)[1:]
    if problem.direction:
        is_own_matrix = set(model.classes.covariances) == {model.get_rule().scores.covariances[0]}
        definitions = Math("w = Σ⁻¹(μ₂−μ₁)")
        if len(problem.direction) <= MAX_EXACT_FEATURES:
            scale = 1e-12 * max(abs(item.value) for item in problem.direction)
            entries = (item if abs(item.value) > scale else Quantity(0) for item in problem.direction)
            definitions = Math(f"{definitions} = ({', '.join(map(_typeset_operand, entries))})")
        text = (
            *("The rule is linear: it depends only on ", Math("y = wᵀ(x − ½(μ₁+μ₂))"), ", where "),
            definitions,
            *(["."] if is_own_matrix else [" and ", Math("Σ"), " is the rule's matrix."]),
        )
        blocks.append(Paragraph(text))
        if is_own_matrix:
            distance = Math(f"r = √(wᵀ(μ₂−μ₁)) = {_typeset_quantity(problem.compute_deviation(0))}")
            blocks.append(Paragraph(("The Mahalanobis distance between the means is ", distance, ".")))
        moments = ("m = ±r²/2", "s = r") if is_own_matrix else ("m = wᵀ(μᵢ − ½(μ₁+μ₂))", "s = √(wᵀΣᵢw)")
        text = "In each class ", Math("y"), " is normal, with mean ", Math(moments[0])
        blocks.append(Paragraph((*text, " and standard deviation ", Math(moments[1]), ".")))
    rows: list[list[Cell]] = [["", Math("P"), Math(mean_symbol), Math(deviation_symbol)]]
    for index, name in enumerate(model.names):
        deviation = problem.compute_deviation(index)
        prior = Math(_format_weight(float(model.priors[index])).strip("()"))
        rows.append(
            [
                name,
                prior,
                _typeset_quantity(problem.means[index], deviation.value),
                _typeset_quantity(deviation),
            ]
        )
    return [*blocks, TableBlock(rows)]


def _get_symbols(problem: ScalarProblem) -> tuple[str, str, str]:
    """Return the symbols of the variable, its mean and its standard deviation."""
    return ("y", "m", "s") if problem.direction else ("x", "μ", "σ")


def _list_threshold_symbols(problem: ScalarProblem) -> list[str]:
    count, variable = len(problem.thresholds), _get_symbols(problem)[0]
    if count == 1:
        return [f"{variable}₀"]
    return [f"c{format_subscript(index)}" for index in range(count)]


def _describe_criterion(model: Classifier, problem: ScalarProblem) -> list[Block]:
    """Return the condition that sets the thresholds."""
    spec, point = model.spec, model.spec.operating_point
    if point and point.criterion == "neyman-pearson" and point.value and len(problem.thresholds) == 1:
        negative, (_, mean, deviation) = 1 - spec.positive_index, _get_symbols(problem)
        sign, i = "+" if problem.actions[1] == spec.positive_index else "−", format_subscript(negative)
        scale, quantile = problem.compute_deviation(negative), -NormalDist().inv_cdf(point.value)
        formula = (
            f"{_list_threshold_symbols(problem)[0]} = {mean}{i} {sign} {deviation}{i}·Φ⁻¹(1 − α) = "
            f"{_typeset_decimal(problem.means[negative], scale.value)} {sign} "
            f"{_typeset_decimal(scale)}·{_format_weight(quantile)}"
        )
        lead = f"The threshold cuts off a tail of {model.names[negative]} with area "
        return [Paragraph((lead, Math(f"α = {point.value:g}"), ":")), Paragraph(Math(formula))]
    if point and point.criterion != "threshold":
        goal = (
            f"the false positive rate {point.value:g}" if point.value else "the two conditional risks equal"
        )
        return [Paragraph(f"A numerical search finds the boundary that makes {goal}.")]
    if spec.has_threshold and not point:
        return [Paragraph("A numerical search finds the threshold of least risk.")]
    if point or model.rule != "bayes" or model.get_rule().loss is not None or len(model.names) > 2:
        return []
    weights = [f"λ{i}P{i}" if spec.costs else f"P{i}" for i in "₁₂"]
    condition = Math(f"{weights[0]}·p₁(x) = {weights[1]}·p₂(x)")
    parts: list[str] = ["By Bayes' formula the decision changes where ", condition]
    if problem.direction:
        ratio = f"({weights[0]})/({weights[1]})" if spec.costs else "P₁/P₂"
        parts += [", that is, at ", Math(f"y = ln({ratio})")]
    if spec.costs:
        parts += [". Here ", Math("λᵢ"), " is the extra cost of misclassifying class ", Math("i")]
    return [Paragraph((*parts, "."))]


def _describe_thresholds(model: Classifier, problem: ScalarProblem) -> list[Block]:
    """Return the thresholds, the action in each interval, and the z-scores."""
    names = [model.action_names[action] for action in problem.actions]
    if not problem.thresholds:
        return [Paragraph(f"There is no threshold: the decision is {names[0]} everywhere.")]
    (variable, mean, deviation), symbols = _get_symbols(problem), _list_threshold_symbols(problem)
    scale = min(item.value for item in problem.variances) ** 0.5
    blocks = _describe_criterion(model, problem)
    for symbol, threshold in zip(symbols, problem.thresholds):
        blocks.append(Paragraph(("Threshold ", Math(f"{symbol} = {_typeset_quantity(threshold, scale)}"))))
    conditions = [
        f"{variable} < {symbols[0]}",
        *(f"{low} < {variable} < {high}" for low, high in pairwise(symbols)),
        f"{variable} > {symbols[-1]}",
    ]
    parts = [part for name, text in zip(names, conditions) for part in (", ", f"{name} for ", Math(text))]
    rows: list[list[Cell]] = [["z-score", *(Math(f"({item} − {mean})/{deviation}") for item in symbols)]]
    for index, name in enumerate(model.names):
        scores = (problem.compute_z_score(index, item) for item in range(len(symbols)))
        texts = (dict.fromkeys([_typeset_operand(z, _typeset_z_score), _typeset_z_score(z)]) for z in scores)
        rows.append([name, *(Math(" = ".join(forms)) for forms in texts)])
    return [*blocks, Paragraph(("Decide ", *parts[1:], ".")), TableBlock(rows)]


def _describe_rates(model: Classifier, problem: ScalarProblem) -> list[Block]:
    """Return the false and the true positive rate of two classes."""
    positive, blocks = model.spec.positive_index, list[Block]()
    for label, index in (("False", 1 - positive), ("True", positive)):
        costs = np.zeros((2, len(model.action_names)))
        costs[index, positive] = 1
        areas = [item.area for item in replace(problem, priors=np.ones(2)).list_areas(costs)]
        total = typeset_probability(sum(area.value for area in areas), DIGITS)
        formula = " + ".join(map(_format_area, areas)) or "0"
        blocks.append(Paragraph((f"{label} positive rate ", Math(f"= {formula} = {total}"))))
    return blocks


def describe_error_working(scene: Scene) -> list[Block]:
    """Return the steps to the error and the risk of the scene's rule, if it can be worked out by hand."""
    model = scene.classifier
    if len(model.names) > MAX_WORKED_CLASSES or (problem := reduce_to_scalar(model)) is None:
        return []
    blocks = [
        make_integral_heading("Working of the error", model),
        *_describe_variable(model, problem),
        *_describe_thresholds(model, problem),
        Paragraph(
            (
                "Each term is a prior times the area on which that class is misclassified. ",
                Math("Φ"),
                " is the standard normal cdf.",
            ),
            "muted",
        ),
        *_describe_sum("Error", problem.list_areas(build_error_costs(model))),
    ]
    if model.spec.has_costs:
        areas = problem.list_areas(model.spec.build_loss_matrix(len(model.names)))
        blocks.append(Paragraph("Each term of the risk is prior·cost·area.", "muted"))
        blocks += _describe_sum("Risk", areas, has_costs=True)
    return [*blocks, *(_describe_rates(model, problem) if model.spec.operating_point else [])]
