"""The worked solution for one test point, in the order a student writes it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...analysis.exact_scores import ExactScore
from ...analysis.performance import find_coinciding_rules
from ...analysis.points import PointResult, classify_points
from ...arrays import Floats
from ...classifier import Classifier
from ...document.point_names import format_point_name
from ...document.scene import Scene
from ...formatting import format_coordinate, format_list
from ...rules.families import RULE_TITLES
from ...rules.loss import select_least_loss
from ...stats.cases import FULL, Case
from ...stats.gaussians import OUTLIER_TYPICALITY
from ...stats.rounding import remove_matrix_noise, subtract_points, sum_terms
from ...stats.scores import GaussianScores
from ..blocks import (
    Block,
    Cell,
    Math,
    Paragraph,
    TableBlock,
    make_heading,
    typeset_exponential,
    typeset_matrix,
    typeset_number,
    typeset_probability,
)
from ..notation import format_rule_title, get_covariance_symbol
from .discriminant_terms import (
    Discriminant,
    build_discriminant,
    compute_threshold,
    describe_cost_terms,
    describe_formula,
    format_determinant_term,
)
from .discriminants import ClassQuantity, format_discriminant_title
from .exact_solution import (
    describe_exact_discriminants,
    describe_exact_posteriors,
    find_solution_scores,
    select_distance_row,
    select_matrix_row,
)

MAX_BRIEF_FACTORED_ENTRIES = 100_000
MAX_BRIEF_COLUMNS = 6
STEP_COUNT = 6
"""Each step of a solution starts with a heading."""


def _classify_point(scene: Scene, index: int) -> PointResult:
    return classify_points(scene.classifier, scene.point_array[index : index + 1])[0]


def format_verdict(scene: Scene, index: int, brief: bool = False, result: PointResult | None = None) -> str:
    """Return the decision for test point `index` as a sentence. `result` avoids classifying it again."""
    result, point = result or _classify_point(scene, index), scene.points[index]
    scales = scene.classifier.classes.covariances[0].standard_deviations
    texts = (
        "?" if value is None else format_coordinate(value, scale, 5) for value, scale in zip(point, scales)
    )
    tied = [result.model.action_names[action] for action in result.actions[1:]]
    tie = f", by a tie with {format_list(tied)}: the first class wins" if tied else ""
    decision = "rejected" if result.is_rejected else result.action_name
    coordinates = format_list(texts, 6 if brief else len(point))
    return f"{format_point_name(scene, index)} = ({coordinates}) is {decision}{tie}"


def _tabulate_steps(
    names: tuple[str, ...], columns: list[int], best: int | None, *rows: ClassQuantity
) -> TableBlock:
    """Return a table with a column for each of the indices `columns`, which highlights the index `best`."""
    header: list[Cell] = ["", *(names[index] for index in columns)]
    body: list[list[Cell]] = [[label, *map(get_cell, columns)] for label, get_cell in rows]
    return TableBlock([header, *body], strong_column=columns.index(best) + 1 if best in columns else None)


def _typeset_row(
    label: str, values: Floats, typeset: Callable[[float], Cell] = typeset_number
) -> ClassQuantity:
    return label, lambda index: typeset(float(values[index]))


def _compute_squared_distances(scores: GaussianScores, x: Floats, deviations: Floats) -> Floats:
    """Return the squared distances (K,) of `x` under `scores`, which are 0 where `deviations` (K, d) are."""
    return np.where(deviations.any(axis=1), scores.compute_squared_distances(x[:, None])[:, 0], 0.0)


def _list_discriminant_rows(
    model: Classifier, case: Case, g: Discriminant, squared: Floats
) -> list[ClassQuantity]:
    """Return each term of `g`, and then their sum. `squared` (K,) holds the squared distances in `g`."""
    if model.spec.family.constraint is None:
        terms = {"−½ (x−μ)²" if len(model.features) == 1 else "−½ ‖x−μ‖²": -squared / 2}
    else:
        terms = {"−D²/2" if _has_other_matrices(model, g) else "−d²/2": -squared / 2}
    if g.scores.has_determinant_term:
        terms[f"−{format_determinant_term(model, case, '')}"] = -g.scores.covariances.log_determinants / 2
    terms |= g.weight_terms
    rows = [_typeset_row(Math(symbol), values) for symbol, values in terms.items()]
    return [*rows, _typeset_row("Sum g", sum_terms(*terms.values()))]


def _has_other_matrices(model: Classifier, g: Discriminant) -> bool:
    """Test whether `g` replaces the classes' matrices with their average or their diagonals."""
    is_replaced = g.scores.covariances.matrices != model.classes.covariances.matrices
    return is_replaced and model.spec.family.constraint is not None


def describe_solution(
    scene: Scene,
    index: int,
    brief: bool = False,
    has_matrices: bool = True,
    result: PointResult | None = None,
) -> list[Block]:
    """Return the steps for test point `index`.

    With `brief`, only the likeliest classes and small matrices. `has_matrices` includes x−μ and Σ⁻¹.
    """
    result = result or _classify_point(scene, index)
    model, x, posteriors, action = result.model, result.x, result.posteriors, result.actions[0]
    classes, covariances = model.classes, model.classes.covariances
    g = build_discriminant(model)
    scales = np.array([covariance.standard_deviations for covariance in covariances])
    deviations = subtract_points(x, classes.means, scales)
    squared, rule_squared = (
        _compute_squared_distances(item, x, deviations) for item in (classes.scores, g.scores)
    )
    half_log_determinants = covariances.log_determinants / 2
    log_likelihoods = -squared / 2 - half_log_determinants - classes.feature_count * math.log(2 * math.pi) / 2
    log_joints = log_likelihoods + classes.log_priors
    columns = list(range(classes.class_count))
    if brief and len(columns) > MAX_BRIEF_COLUMNS:
        columns = sorted(
            sorted(columns, key=lambda item: (item != action, -log_joints[item]))[:MAX_BRIEF_COLUMNS]
        )
    tabulate = partial(_tabulate_steps, model.names, columns)

    exact, rule_exact = find_solution_scores(classes.scores), find_solution_scores(g.scores)
    is_scalar = classes.feature_count == 1
    inverse, determinant = ("1/σ²", "σ²") if is_scalar else ("Σ⁻¹", "|Σ|")

    def get_inverse_row(label: str, scores: GaussianScores, exact: list[ExactScore]) -> ClassQuantity:
        def typeset_inverse(item: int) -> Cell:
            return typeset_matrix(remove_matrix_noise(scores.covariances[item].precision), brief)

        return select_matrix_row((label, typeset_inverse), exact, lambda score: score.covariance.inverse)

    matrix_rows: list[ClassQuantity] = [
        (Math("x−μ"), lambda item: typeset_matrix(deviations[item], brief)),
        get_inverse_row(Math(inverse), classes.scores, exact),
    ]
    distance_rows = [
        _typeset_row(
            Math("|x−μ|") if is_scalar else "Euclidean", np.sqrt((deviations * deviations).sum(axis=1))
        ),
        _typeset_row(Math("d = |x−μ|/σ") if is_scalar else "Mahalanobis d", np.sqrt(squared)),
        select_distance_row(_typeset_row(Math("d²"), squared), exact, x),
    ]
    if _has_other_matrices(model, g):
        kind = "diagonal" if model.rule == "naive-bayes" else "shared"
        matrix_rows.append(get_inverse_row(f"{kind.capitalize()} {inverse}", g.scores, rule_exact))
        row = _typeset_row(f"D², {kind} {get_covariance_symbol(model)}", rule_squared)
        distance_rows.append(select_distance_row(row, rule_exact, x))
    blocks: list[Block] = [
        Paragraph(format_verdict(scene, index, brief, result), "verdict"),
        Paragraph(_format_criterion(result), "muted"),
        *_describe_outlier(result, squared),
    ]
    if missing := [name for name in scene.features if name not in model.features]:
        blocks.append(
            Paragraph(
                f"Missing, and integrated out by dropping its entries from μ and Σ: {format_list(missing)}."
            )
        )
    if len(columns) < classes.class_count:
        blocks.append(Paragraph(f"Shown: the {len(columns)} likeliest classes. Copy gives all.", "muted"))
    return [
        *blocks,
        make_heading(f"1. The discriminant {format_discriminant_title(scene)}"),
        *describe_formula(model, scene.case, g),
        *describe_cost_terms(model, g, columns),
        make_heading("2. The ingredients"),
        tabulate(
            None,
            *(matrix_rows if has_matrices else []),
            select_matrix_row(
                _typeset_row(Math(determinant), covariances.log_determinants, typeset_exponential),
                exact,
                lambda score: ((score.covariance.determinant,),),
            ),
        ),
        make_heading("3. Distances"),
        tabulate(None, *distance_rows),
        make_heading("4. The discriminants"),
        tabulate(
            int(select_least_loss(g.scores.evaluate(x[:, None]), None)[0]) if g.is_decisive else None,
            *_list_discriminant_rows(model, scene.case, g, rule_squared),
        ),
        *describe_exact_discriminants(rule_exact, x),
        make_heading("5. Probabilities"),
        tabulate(
            None,
            _typeset_row("Likelihood", log_likelihoods, typeset_exponential),
            _typeset_row("× prior", log_joints, typeset_exponential),
        ),
        Paragraph(
            (
                "The evidence is their sum, ",
                Math("p(x) = "),
                typeset_exponential(float(np.logaddexp.reduce(log_joints))),
                ".",
            )
        ),
        tabulate(int(posteriors.argmax()), _typeset_row("Posterior", posteriors, typeset_probability)),
        *describe_exact_posteriors(exact, result),
        make_heading("6. The decision, and other rules"),
        *_describe_decision(result, columns, rule_squared),
        *map(Paragraph, _format_other_decisions(result, brief)),
    ]


def _format_criterion(result: PointResult) -> str:
    model, spec = result.model, result.model.spec
    criterion = ", least expected cost" if spec.has_costs and spec.family.uses_priors else ""
    if spec.operating_point:
        criterion = f", {spec.operating_point.title}"
    if result.is_rejected:
        posterior = f"The largest posterior is {typeset_probability(result.posteriors.max())}"
    else:
        posterior = f"Its posterior is {typeset_probability(result.posteriors[result.actions[0]])}"
        if spec.family.uses_priors and _has_other_matrices(model, build_discriminant(model)):
            scores = spec.family.build_scores(model.classes).evaluate(result.x[:, None])[:, 0]
            own = np.exp(scores[result.actions[0]] - np.logaddexp.reduce(scores))
            posterior += f" under the classes' own {get_covariance_symbol(model)}, and "
            posterior += f"{typeset_probability(own)} under this rule's"
    return f"{RULE_TITLES[model.rule]} rule{criterion}. {posterior}."


def _describe_conditional_risks(model: Classifier, posteriors: Floats, columns: list[int]) -> list[Block]:
    """Return R(decision|x) as a sum of cost·posterior for each of the decisions `columns`, and for rejection.

    `posteriors` (K,) are those under the rule's matrices. A long sum has only its largest terms.
    """
    loss = model.spec.build_loss_matrix(len(posteriors))
    blocks: list[Block] = [
        Paragraph("Each expected cost is the sum, over the true classes, of cost·posterior.", "muted")
    ]
    if model.spec.family.constraint not in (None, FULL):
        listed = format_list(map(typeset_number, posteriors.tolist()), MAX_BRIEF_COLUMNS)
        blocks.append(
            Paragraph(f"This rule uses the posteriors under its own covariances: {listed}.", "muted")
        )
    for action in columns:
        costs = loss[:, action]
        indices = np.sort(np.argsort(-np.abs(costs * posteriors), kind="stable")[:MAX_BRIEF_COLUMNS])
        terms = [
            f"{_typeset_factor(costs[index])}·{typeset_number(posteriors[index])}"
            for index in indices.tolist()
        ]
        expression = " + ".join(terms if len(terms) == len(costs) else [*terms, "…"])
        total = typeset_number(float(posteriors @ costs))
        blocks.append(Paragraph((Math("R("), model.names[action], Math(f"|x) = {expression} = {total}"))))
    if model.reject_cost is not None:
        cost = typeset_number(model.reject_cost)
        blocks.append(Paragraph((Math("R("), model.action_names[-1], Math(f"|x) = {cost}"))))
    return blocks


def _typeset_factor(value: float) -> str:
    return f"({typeset_number(value)})" if value < 0 else typeset_number(value)


def _describe_decision(result: PointResult, columns: list[int], squared: Floats) -> list[Block]:
    """Return the quantity that the rule compares, unless step 4 shows it, and the margin of the decision.

    `squared` (K,) holds the squared distances under the rule's matrices.
    """
    model, spec, action, names = result.model, result.model.spec, result.actions[0], result.model.action_names
    scores = spec.family.build_scores(model.classes)
    constraint = spec.family.constraint
    suffix = (
        ""
        if constraint is None or constraint == FULL
        else f" with the {'shared' if constraint.shared else 'diagonal'} {get_covariance_symbol(model)}"
    )
    if spec.has_threshold:
        positive, negative = spec.positive_index, 1 - spec.positive_index
        unweighted = replace(scores, log_weights=np.zeros(2)).evaluate(result.x[:, None])[:, 0]
        ratio = float(sum_terms(unweighted[positive], -unweighted[negative]))
        threshold = compute_threshold(model)
        subject = "log-likelihood ratio" if spec.family.is_probabilistic else "score difference"
        relation = "=" if len(result.actions) > 1 else ">" if action == positive else "<"
        comparison = Math(f"Λ = {typeset_number(ratio)} {relation} t = {typeset_number(threshold)}")
        return [
            Paragraph(
                (f"The {subject} of {names[positive]} to {names[negative]}{suffix} is ", comparison, ".")
            )
        ]
    blocks: list[Block] = []
    if not spec.family.is_probabilistic:
        quantity, values, sign = "distance", np.sqrt(squared), -1
    elif spec.has_costs and spec.family.uses_priors:
        weights = np.exp((log_weights := scores.evaluate(result.x[:, None])[:, 0]) - log_weights.max())
        posteriors, loss = weights / weights.sum(), spec.build_loss_matrix(len(weights))
        quantity, values, sign = "expected cost", posteriors @ loss, -1
        blocks += _describe_conditional_risks(model, posteriors, columns)
    else:  # these differences keep their precision far from the means
        quantity, values, sign = "g", scores.evaluate(result.x[:, None])[:, 0], 1
    if quantity != "g":
        row = _typeset_row(quantity.capitalize(), values)
        blocks.append(_tabulate_steps(names, [*columns, *range(len(model.names), len(values))], action, row))
    if len(result.actions) > 1:
        return [
            *blocks,
            Paragraph(f"The margin is 0: {format_list(names[item] for item in result.actions)} tie."),
        ]
    second = max(
        (item for item in range(len(values)) if item != action), key=lambda item: sign * values[item]
    )
    margin = abs(values[action] - values[second])
    amount = (
        typeset_number(margin) if margin > 1e-14 * abs(values[action]) else "less than the rounding error"
    )
    return [*blocks, Paragraph(f"{names[action]} beats {names[second]} by {amount} in {quantity}{suffix}.")]


def _format_other_decisions(result: PointResult, brief: bool) -> Iterator[str]:
    """Yield a sentence for each distinct rule that disagrees with `result`, and one for all that agree."""
    model, agreeing_titles = result.model, []
    # Naive Bayes factors a new matrix for each class, which would stall the window.
    is_slow = brief and len(model.names) * len(model.features) ** 2 > MAX_BRIEF_FACTORED_ENTRIES
    for name, representative in find_coinciding_rules(model, ("naive-bayes",) if is_slow else ()).items():
        if model.rule != name == representative:
            action, *tied = model.get_rule(name).list_optimal_actions(result.x[None])[0]
            decision = "rejects it" if action == len(model.names) else f"decides {model.names[action]}"
            threshold = ", with its own threshold for this criterion," if model.spec.operating_point else ""
            if [action, *tied] == list(result.actions):
                agreeing_titles.append(format_rule_title(model, name))
            else:
                yield f"{format_rule_title(model, name)}{threshold} {decision}{' (a tie)' if tied else ''}."
    if agreeing_titles:
        yield f"Rules that agree: {', '.join(agreeing_titles)}."


def _describe_outlier(result: PointResult, squared: Floats) -> list[Block]:
    model = result.model
    nearest = int(np.where(model.priors > 0, squared, np.inf).argmin())
    if squared[nearest] < len(result.x) + 9:  # typicality is above the limit, so SciPy need not be imported
        return []
    if (typicality := float(model.typicality(result.x)[0])) >= OUTLIER_TYPICALITY:
        return []
    text = (
        f"This point is far from every class: the nearest, {model.names[nearest]}, is at Mahalanobis "
        "distance "
        f"{typeset_number(math.sqrt(squared[nearest]), 3)}, with typicality "
        f"{typeset_probability(typicality)}. "
        "However sure the posterior looks, none of the classes explains it well."
    )
    return [Paragraph(text, "warning")]
