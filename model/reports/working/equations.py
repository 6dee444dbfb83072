"""The boundary of a pair of classes, as a person would write it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...analysis.exact_scores import find_exact_scores
from ...arrays import Floats
from ...classifier import Classifier
from ...formatting import format_coordinate, format_list
from ...geometry.boundary_visibility import compute_boundary_visibility
from ...geometry.conics import Boundary, compute_boundary, expand_score
from ...geometry.thresholds import find_thresholds, format_thresholds
from ...metrics.two_class import find_score_intervals
from ...stats.rounding import sum_terms
from ...stats.scores import GaussianScores
from ..blocks import (
    MAX_BRIEF_ORDER,
    Block,
    Cell,
    Math,
    Paragraph,
    TableBlock,
    Text,
    Variable,
    get_plain_text,
    make_heading,
    typeset_matrix,
    typeset_number,
)
from ..digits import adjust_digits
from ..exact_forms import has_exact_forms
from .discriminant_terms import build_discriminant, define_symbols, describe_cost_terms, format_subscript
from .exact_equations import typeset_exact_boundary, typeset_exact_polynomial

type Expression = tuple[str, ...]
MAX_EXPANDED_FEATURES = 8
"""With more features, a quadratic equation is left in matrix form."""
MAX_BRIEF_TERMS = 9
"""A panel tabulates the coefficients of an equation with more variable terms."""
MAX_BRIEF_ROWS = 32


def typeset_sum(terms: Iterable[tuple[float, Expression]], digits: int) -> Expression:
    """Return Σ coefficient·term, without zeros or factors of 1."""
    parts: list[str] = []
    for value, term in terms:
        if value:
            magnitude = typeset_number(abs(value), digits)
            sign = (" − " if value < 0 else " + ") if parts else ("−" if value < 0 else "")
            parts += [
                Math(sign + (magnitude if not term else "" if magnitude == "1" else magnitude + "·")),
                *term,
            ]
    return tuple(parts) or (Math("0"),)


def _typeset_shifted(name: str, origin: str) -> Expression:
    """Return (name − origin), or `name` alone for the origin "0"."""
    if origin == "0":
        return (Variable(name),)
    return Math("("), Variable(name), Math(f" + {origin[1:]})" if origin[0] == "−" else f" − {origin})")


def _typeset_polynomial(
    square: Floats, linear: Floats, constant: float, x: Sequence[Expression], digits: int
) -> Expression:
    indices = range(len(x))
    squares = [(square[i, i], (*x[i], Math("²"))) for i in indices]
    products = [(2 * square[i, j], (*x[i], Math("·"), *x[j])) for i, j in combinations(indices, 2)]
    return typeset_sum([*squares, *products, *zip(linear, x), (constant, ())], digits)


def _typeset_hyperplane(
    boundary: Boundary, x: Sequence[Expression], names: tuple[str, str], digits: int
) -> list[Text]:
    b, c = boundary.b, boundary.c
    leading = b[np.flatnonzero(b)[0]]
    left, right = typeset_sum(zip(b / leading, x), digits), typeset_number(-c / leading, digits + 1)
    equation = (*left, Math(" = "), right)
    if len(x) == 2 and b.all():
        equation = (*x[1], Math(" = "), *typeset_sum([(-c / b[1], ()), (-leading / b[1], x[0])], digits))
    return [equation, (f"Decide {names[int(leading < 0)]} where ", *left, Math(" > "), right, ".")]


def _typeset_sphere(boundary: Boundary, features: Sequence[str], names: tuple[str, str]) -> list[Text]:
    radius, inner_name = boundary.radius, names[int(boundary.A[0, 0] > 0)]
    centre = [
        format_coordinate(value if abs(value) > 1e-12 * radius else 0, radius, adjust_digits(5))
        for value in boundary.form.origin
    ]
    terms = [(1.0, (*_typeset_shifted(name, value), Math("²"))) for name, value in zip(features, centre)]
    location = "Centre ", Math(f"({', '.join(centre)})"), ", radius ", typeset_number(radius, 5)
    return [
        (*typeset_sum(terms, 4), Math(" = "), typeset_number(radius**2, 5)),
        (*location, f". {inner_name} wins inside."),
    ]


def _typeset_quadric(
    boundary: Boundary, x: Sequence[Expression], names: tuple[str, str], digits: int
) -> list[Text]:
    square, b, c = boundary.A, boundary.b, boundary.c
    side = f"{names[0]} wins where the left side is positive."
    if len(x) > MAX_EXPANDED_FEATURES:
        return [Math("xᵀAx + bᵀx + c = 0"), f"A, b and c are the differences of the two W, w and w₀. {side}"]
    if boundary.kind == "parabola":
        for solved, other in ((1, 0), (0, 1)):
            if not square[solved].any() and b[solved]:
                terms = [(c, ()), (b[other], x[other]), (square[other, other], (*x[other], Math("²")))]
                right = typeset_sum(((-value / b[solved], term) for value, term in terms), digits)
                remark = (f"{names[int(b[solved] < 0)]} wins where ", *x[solved], " is larger.")
                return [(*x[solved], Math(" = "), *right), remark]
    if boundary.kind in ("parallel lines", "two thresholds"):
        index = int(np.flatnonzero(square.diagonal())[0])
        a = square[index, index]
        left, centre = typeset_sum(zip(square[index] / a, x), digits), -b[index] / (2 * a)
        half_width = math.sqrt(max(centre**2 - c / a, 0))
        low, high = (
            (*left, Math(" = "), typeset_number(float(sum_terms(centre, sign * half_width)), digits + 1))
            for sign in (-1, 1)
        )
        return [(*low, "  or  ", *high), f"{names[int(a > 0)]} wins between them."]
    return [(*_typeset_polynomial(square, b, c, x, digits), Math(" = 0")), side]


def _shift_origin(
    scores: GaussianScores, index: int, features: Sequence[str]
) -> tuple[GaussianScores, list[Expression], int]:
    """Return `scores` about an origin near mean `index`, the shifted variables, and the digit count.

    Coefficients about a distant origin cancel, so they get more digits or, beyond that, a nearer origin.
    """
    mean, scales = scores.means[index], scores.covariances[index].standard_deviations
    origin = [
        format_coordinate(value, scale, 1) if abs(value) > 1e3 * scale else "0"
        for value, scale in zip(mean, scales)
    ]
    shift = np.array([float(text.replace("−", "-")) for text in origin])
    lost_digits = int(math.log10(max(1.0, float(np.abs((mean - shift) / scales).max()))))
    shifted = replace(scores, means=scores.means - shift) if shift.any() else scores
    return (
        shifted,
        list(map(_typeset_shifted, features, origin)),
        4 + lost_digits * (1 if scores.covariances.is_shared else 2),
    )


def _typeset_boundary(
    scores: GaussianScores, pair: tuple[int, int], names: tuple[str, str], features: Sequence[str]
) -> tuple[Boundary, list[Text]]:
    """Return the boundary between the two scores `pair`, and its equation followed by remarks."""
    boundary = compute_boundary(scores, *pair)
    if boundary.kind == "none":
        winner = int(min(float(boundary.form.squares.min()), boundary.form.constant) < 0)
        return boundary, [f"{names[winner]} wins over {names[1 - winner]} everywhere."]
    if boundary.is_round:
        return boundary, _typeset_sphere(boundary, features, names)
    shifted, x, digits = _shift_origin(scores, pair[0], features)
    written = boundary if shifted is scores else replace(compute_boundary(shifted, *pair), kind=boundary.kind)
    return boundary, (_typeset_quadric if boundary.form.squares.any() else _typeset_hyperplane)(
        written, x, names, digits
    )


def _format_visibility(model: Classifier, pair: tuple[int, int], boundary: Boundary) -> str:
    visibility = compute_boundary_visibility(model.get_rule(), *pair, boundary.form)
    names, is_exact = (
        format_list((model.names[index] for index in visibility.hidden_by), 4),
        len(model.features) <= 2,
    )
    if not visibility.hidden_by:
        return "No other class hides it" + ("." if is_exact else ", in any plane examined.")
    if visibility.is_visible:
        return f"Partly hidden by {names}."
    return f"Wholly hidden by {names}" + ("." if is_exact else ", in every plane examined.")


def _build_paragraphs(
    title: str, texts: Sequence[Text], link: object, exact: Expression | None = None, is_compact: bool = False
) -> list[Block]:
    """Return `title`, the `exact` equation if there is one, and `texts`: the decimal equation and remarks.

    With `is_compact`, the decimal form of an exact equation is a remark, which slides omit.
    """
    lines, equation_count = ([exact, *texts], 1 if is_compact else 2) if exact else (texts, 1)
    return [
        Paragraph(title, "strong", link),
        *(Paragraph(text, "plain", link) for text in lines[:equation_count]),
        *(Paragraph(text, "muted", link) for text in lines[equation_count:]),
    ]


def _tabulate_coefficients(boundary: Boundary, features: Sequence[str]) -> list[Block]:
    """Return A and b as matrices or, for a hyperplane, b with a row for each feature."""
    if boundary.A.any():
        if len(features) > MAX_BRIEF_ORDER:
            return [
                Paragraph(f"A is {len(features)}×{len(features)}. Copy gives every coefficient.", "muted")
            ]
        matrices = typeset_matrix(boundary.A), typeset_matrix(boundary.b)
        return [TableBlock([["", Math("A"), Math("b")], ["", *matrices]])]
    rows: list[list[Cell]] = [
        [name, typeset_number(value)] for name, value in zip(features[:MAX_BRIEF_ROWS], boundary.b.tolist())
    ]
    blocks: list[Block] = [TableBlock([["Feature", Math("b")], *rows])]
    if len(rows) < len(features):
        blocks.append(Paragraph(f"Shown: the first {len(rows)} features. Copy gives all.", "muted"))
    return blocks


def describe_boundary(model: Classifier, pair: tuple[int, int], brief: bool = False) -> list[Block]:
    """Return the kind and the equation of the boundary between the classes `pair`, with remarks.

    With `brief`, an equation of many terms is in matrix form.
    """
    names, rule = (model.names[pair[0]], model.names[pair[1]]), model.get_pair_rule()
    if not rule.has_quadric_boundaries:
        text = "These costs weigh sums of densities, so there is no closed form."
        return _build_paragraphs(f"{' | '.join(names)}: curve", [text], pair)
    boundary, texts = _typeset_boundary(rule.scores, pair, names, model.features)
    exact = typeset_exact_boundary(rule.scores, pair, boundary.kind, model.features)
    coefficients: list[Block] = []
    if brief and np.count_nonzero(np.triu(boundary.A)) + np.count_nonzero(boundary.b) > MAX_BRIEF_TERMS:
        terms = ([(1.0, (Math("xᵀAx"),))] if boundary.A.any() else []) + [(1.0, (Math("bᵀx"),))]
        left = typeset_sum([*terms, (boundary.c, ())], 6)
        if boundary.kind != "none":
            texts = [(*left, Math(" = 0")), f"{names[0]} wins where the left side is positive."]
            coefficients, exact = _tabulate_coefficients(boundary, model.features), None
    if model.reject_cost is not None:
        texts.append("The reject region can cover it.")
    elif len(model.names) > 2 and boundary.kind != "none":
        texts.append(_format_visibility(model, pair, boundary))
    title = f"{' | '.join(names)}: {boundary.kind}"
    return _build_paragraphs(title, texts, pair, exact, is_compact=len(model.names) > 2) + coefficients


def _describe_equal_costs(model: Classifier, pair: tuple[int, int]) -> list[Block]:
    """Return the equation on which the two decisions `pair` have the same expected cost."""
    costs, names = model.spec.build_loss_matrix(len(model.names)), [model.names[index] for index in pair]
    terms = [(Math(f"exp(g{format_subscript(index)})"),) for index in range(len(costs))]
    difference = typeset_sum(zip(sum_terms(costs[:, pair[0]], -costs[:, pair[1]]), terms), 4)
    return [
        make_heading(f"From the costs to the boundary of {' and '.join(names)}"),
        Paragraph(("Each posterior is proportional to ", Math("exp(g)"), ", and so each expected cost to:")),
        *(
            Paragraph((f"For deciding {name}, ", *typeset_sum(zip(costs[:, index], terms), 4)))
            for index, name in zip(pair, names)
        ),
        Paragraph(("Subtract: ", *difference, Math(" = 0"))),
    ]


def describe_derivation(model: Classifier, pair: tuple[int, int]) -> list[Block]:
    """Return the steps from gᵢ = gⱼ to the equation of the boundary between the classes `pair`."""
    g, names = build_discriminant(model), (model.names[pair[0]], model.names[pair[1]])
    if not g.is_decisive:
        return _describe_equal_costs(model, pair)
    if len(model.features) > MAX_EXPANDED_FEATURES or not np.isfinite(g.scores.offsets[list(pair)]).all():
        return []
    scores, x, digits = _shift_origin(g.scores, pair[0], model.features)
    difference = compute_boundary(scores, *pair)
    first, second = (f"g{format_subscript(index)}" for index in pair)
    blocks: list[Block] = [
        make_heading(f"From {first} = {second} to the boundary of {' and '.join(names)}"),
        *(describe_cost_terms(model, g, pair) or define_symbols(model, g)),
    ]
    exact_forms: list[Expression | None] = [None] * 3
    if has_exact_forms() and (exact := find_exact_scores(g.scores, pair)):
        polynomials = exact[0].polynomial, exact[1].polynomial, exact[0].polynomial - exact[1].polynomial
        exact_forms = [typeset_exact_polynomial(item, model.features) for item in polynomials]
    for symbol, index, name, form in zip((first, second), pair, names, exact_forms):
        polynomial = form or _typeset_polynomial(*expand_score(scores, index), x, digits + 1)
        blocks.append(Paragraph((f"For {name}, ", Math(f"{symbol} = "), *polynomial)))
    polynomial = exact_forms[2] or _typeset_polynomial(
        difference.A, difference.b, difference.c, x, digits + 1
    )
    blocks.append(Paragraph(("Subtract: ", Math(f"{first} − {second} = "), *polynomial, Math(" = 0"))))
    pair_scores = model.get_pair_rule().scores
    boundary, (equation, *_) = _typeset_boundary(pair_scores, pair, names, model.features)
    if equation[-1] == " = 0" or get_plain_text(equation) == f"{get_plain_text(polynomial)} = 0":
        return blocks  # the difference is already in its final form
    step = (
        "No solution: "
        if boundary.kind == "none"
        else "Complete the squares: "
        if boundary.is_round
        else "Rearrange: "
    )
    form = typeset_exact_boundary(pair_scores, pair, boundary.kind, model.features)
    return [*blocks, Paragraph((step, *(form or ((equation,) if isinstance(equation, str) else equation))))]


def describe_reject_region(model: Classifier) -> list[Block]:
    """Return the condition for rejecting and, for two classes, the equations of the region's boundaries."""
    if (cost := model.reject_cost) is None:
        return []
    if model.costs is None:
        condition = (
            "Chow's rule: reject where the largest posterior is below ",
            Math(f"1 − {cost:g} = {1 - cost:g}"),
        )
    else:
        condition = "Reject where every decision's expected cost is above ", typeset_number(cost)
    blocks: list[Block] = [make_heading("Reject region"), Paragraph((*condition, "."))]
    if len(model.names) == 2 and model.priors.all():
        rule = model.get_rule()
        thresholds, actions = find_score_intervals(rule)
        if 2 not in actions:
            return [*blocks, Paragraph("At this cost no point is rejected.", "muted")]
        for threshold, below, above in zip(thresholds, actions, actions[1:]):
            if math.isfinite(threshold):
                names = model.action_names[below], model.action_names[above]
                scores = replace(rule.scores, log_weights=np.array([threshold, 0.0]))
                boundary, texts = _typeset_boundary(scores, (0, 1), names, model.features)
                exact = typeset_exact_boundary(scores, (0, 1), boundary.kind, model.features)
                blocks += _build_paragraphs(f"{' | '.join(names)}: {boundary.kind}", texts, None, exact)
    return blocks


def describe_intervals(model: Classifier) -> list[Block]:
    """With one feature, return the interval of each action."""
    if len(model.features) > 1:
        return []
    thresholds, actions = find_thresholds(model.get_rule())
    edges, x = (
        [None, *format_thresholds(thresholds, model.get_rule(), adjust_digits(5)), None],
        Variable(model.features[0]),
    )
    blocks: list[Block] = [make_heading("Decision intervals")]
    for action, low, high in zip(actions, edges, edges[1:]):
        interval = (*([Math(f"{low} < ")] if low else []), x, *([Math(f" < {high}")] if high else []))
        blocks.append(
            Paragraph((f"{model.action_names[action]} for {'' if low or high else 'every '}", *interval))
        )
    return blocks
