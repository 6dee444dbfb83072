"""The classes' parameters and discriminants, and the simpler rules that the Bayes rule reduces to."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from ...analysis.exact_scores import find_exact_scores
from ...classifier import Classifier
from ...document.scene import Scene
from ...estimation.estimator import DIVISORS
from ...geometry.conics import expand_score
from ...rules.families import RULE_TITLES
from ...stats.rounding import remove_matrix_noise, subtract_points
from ...stats.scores import GaussianScores
from ..blocks import (
    MAX_BRIEF_ORDER,
    Block,
    Cell,
    Math,
    Paragraph,
    TableBlock,
    make_heading,
    typeset_matrix,
    typeset_number,
)
from ..exact_forms import (
    has_exact_forms,
    is_short,
    needs_fractions,
    typeset_exact_matrix,
    typeset_with_decimal,
)
from ..notation import format_case_title, get_covariance_symbol
from .discriminant_terms import Discriminant, build_discriminant, define_symbols, format_determinant_term

MAX_BRIEF_CLASSES = 12
type ClassQuantity = tuple[str, Callable[[int], Cell]]
"""A heading, and a function from class index to cell."""


def tabulate_classes(model: Classifier, brief: bool, *columns: ClassQuantity) -> list[Block]:
    """Return a table with a row for each class. With `brief`, it has at most MAX_BRIEF_CLASSES rows."""
    indices = range(len(model.names))[: MAX_BRIEF_CLASSES if brief else None]
    rows: list[list[Cell]] = [
        [model.names[index], *(get_cell(index) for _, get_cell in columns)] for index in indices
    ]
    blocks: list[Block] = [TableBlock([["", *(Math(title) for title, _ in columns)], *rows])]
    if len(indices) < len(model.names):
        blocks.append(Paragraph(f"Shown: the first {len(indices)} classes. Copy gives all.", "muted"))
    return blocks


def tabulate_actions(model: Classifier, get_cell: Callable[[int, int], Cell]) -> TableBlock:
    """Return a table of `get_cell(true class, action)`."""
    actions = range(len(model.action_names))
    rows: list[list[Cell]] = [
        [f"truth is {name}", *(get_cell(truth, action) for action in actions)]
        for truth, name in enumerate(model.names)
    ]
    return TableBlock([["I decide", *model.action_names], *rows])


def describe_parameters(scene: Scene) -> list[Block]:
    """Return the priors, means, covariances and costs."""
    model = scene.classifier
    mean_digits = 12 if np.abs(model.means).max() > 1e4 else 6
    covariances = model.classes.covariances
    scales = np.array([covariance.standard_deviations for covariance in covariances])
    means = subtract_points(model.means, np.zeros_like(scales), scales)
    blocks = [
        Paragraph(f"Classes in {format_case_title(scene)}", "verdict"),
        Paragraph(f"Features: {', '.join(scene.features)}."),
        *tabulate_classes(
            model,
            False,
            ("P", lambda index: typeset_number(model.priors[index], 6)),
            ("μ", lambda index: typeset_matrix(means[index], digits=mean_digits)),
            (
                get_covariance_symbol(model),
                lambda index: typeset_matrix(remove_matrix_noise(covariances[index].matrix), digits=6),
            ),
        ),
    ]
    if scene.has_training_rows:
        estimator = scene.fit.estimator
        weights = {"pooling": estimator.pooling, "shrinkage": estimator.shrinkage}
        settings = f"divisor {DIVISORS[estimator.divisor]}"
        settings += "".join(f", {name} {weight:g}" for name, weight in weights.items() if weight)
        blocks.append(Paragraph(f"Fitted with {settings}{'' if scene.is_fitted else ', then modified'}."))
    if model.spec.has_costs:
        loss = model.spec.build_loss_matrix(len(model.names))
        blocks += [make_heading("Costs"), tabulate_actions(model, lambda *cell: typeset_number(loss[cell]))]
    return blocks


def format_discriminant_title(scene: Scene) -> str:
    """Return the end of a heading, which says whose discriminant g is."""
    rule = scene.classifier.rule
    return f"in {format_case_title(scene)}" if rule == "bayes" else f"of the {RULE_TITLES[rule]} rule"


def list_parameter_columns(model: Classifier) -> list[ClassQuantity]:
    """Return P, μ and Σ of `model`, to the three digits of a slide."""
    return [
        ("P", lambda index: typeset_number(model.priors[index], 3)),
        ("μ", lambda index: typeset_matrix(model.means[index], digits=3)),
        (
            get_covariance_symbol(model),
            lambda index: typeset_matrix(model.classes.covariances[index].matrix, digits=3),
        ),
    ]


def list_coefficient_columns(scores: GaussianScores, brief: bool) -> list[ClassQuantity]:
    """Return W, w and w₀ of `scores`: as fractions if all are short, and otherwise as decimals."""
    expand = cache(partial(expand_score, scores))
    is_exact = has_exact_forms() and len(scores) <= MAX_BRIEF_CLASSES
    exact_scores = find_exact_scores(scores, range(len(scores))) if is_exact else None
    terms = [score.polynomial for score in exact_scores or []]
    has_fractions = needs_fractions(value for term in terms for row in (*term.A, term.b) for value in row)
    has_short_constants = bool(terms) and all(is_short(term.c) for term in terms)

    def typeset_constant(index: int) -> Cell:
        exact = terms[index].c if has_short_constants else None
        return typeset_with_decimal(exact, typeset_number(expand(index)[2]))

    if has_fractions and not (brief and scores.means.shape[1] > MAX_BRIEF_ORDER):
        return [
            ("W", lambda index: typeset_exact_matrix(terms[index].A)),
            ("w", lambda index: typeset_exact_matrix([[value] for value in terms[index].b])),
            ("w₀", typeset_constant),
        ]
    return [
        ("W", lambda index: typeset_matrix(expand(index)[0], brief)),
        ("w", lambda index: typeset_matrix(expand(index)[1], brief)),
        ("w₀", typeset_constant),
    ]


def typeset_coefficient_formulas(scene: Scene, g: Discriminant) -> list[Math]:
    """Return the definitions of W, w and w₀ in `g`, as they simplify under the case of `scene`."""
    model, case, i = scene.classifier, scene.case, "" if g.scores.covariances.is_shared else "ᵢ"
    is_scalar = len(model.features) == 1
    if is_scalar and model.spec.family.constraint is None:
        square, w, constant = "−½", "μᵢ", "−½ μᵢ²"
    elif is_scalar:
        square, w, constant = f"−1/(2σ{i}²)", f"μᵢ/σ{i}²", f"−μᵢ²/(2σ{i}²)"
    elif model.spec.family.constraint is None:
        square, w, constant = "−½ I", "μᵢ", "−½ μᵢᵀμᵢ"
    elif case.shape == "spherical":
        square, w, constant = f"−I/(2σ{i}²)", f"μᵢ/σ{i}²", f"−μᵢᵀμᵢ/(2σ{i}²)"
    else:
        square, w, constant = f"−½ Σ{i}⁻¹", f"Σ{i}⁻¹μᵢ", f"−½ μᵢᵀΣ{i}⁻¹μᵢ"
    if g.scores.has_determinant_term:
        constant += f" − {format_determinant_term(model, case)}"
    return [Math(f"W{i} = {square}"), Math(f"wᵢ = {w}"), Math(f"wᵢ₀ = {constant}{g.weight_formula}")]


def format_polynomial_terms(g: Discriminant) -> tuple[str, str]:
    """Return the quadratic term of `g` in W, and the rest in w and w₀."""
    i = "" if g.scores.covariances.is_shared else "ᵢ"
    return (f"W{i}x²", "wᵢx + wᵢ₀") if g.scores.means.shape[1] == 1 else (f"xᵀW{i}x", "wᵢᵀx + wᵢ₀")


def describe_discriminants(scene: Scene, brief: bool = False) -> list[Block]:
    """Return each class's g, expanded into W, w and w0."""
    model, g = scene.classifier, build_discriminant(scene.classifier)
    parts, (quadratic, linear) = typeset_coefficient_formulas(scene, g), format_polynomial_terms(g)
    columns = list_coefficient_columns(g.scores, brief)
    blocks: list[Block] = [
        make_heading(f"Discriminants {format_discriminant_title(scene)}"),
        Paragraph(Math(f"gᵢ(x) = {quadratic} + {linear}")),
        Paragraph(tuple(piece for part in parts for piece in (",  ", part))[1:], "muted"),
        *define_symbols(model, g),
    ]
    if not g.scores.covariances.is_shared:
        return [*blocks, *tabulate_classes(model, brief, *columns)]
    remark = Math(quadratic), " cancels between classes, which leaves the linear part ", Math(linear), "."
    return [
        *blocks,
        Paragraph(remark, "muted"),
        TableBlock([["", Math("W")], ["Every class", columns[0][1](0)]]),
        *tabulate_classes(model, brief, *columns[1:]),
    ]


def describe_simplifications(scene: Scene) -> list[Block]:
    """Return the simplest case that the matrices satisfy, and the simpler rule that equals the Bayes rule."""
    model = scene.classifier
    case, policy = model.classes.covariances.simplest_case, model.get_policy("bayes")
    form = "linear" if case.shared else "quadratic"
    if not model.get_rule("bayes").has_quadric_boundaries:
        form = "neither linear nor quadratic, because these costs weigh sums of densities"
    is_scalar = len(model.features) == 1
    reasons = [] if case.shared else [f"the {'variances' if is_scalar else 'covariances'} differ"]
    if policy.loss is not None:
        reasons.append(
            "the costs do not fold into the priors" if model.reject_cost is None else "it can reject"
        )
    elif not np.allclose(policy.log_weights, policy.log_weights[0], rtol=0, atol=1e-12):
        weighted = ", weighted by the costs," if model.spec.has_costs else ""
        reasons.append(
            "the threshold is not 0" if model.spec.operating_point else f"the priors{weighted} differ"
        )
    if reasons:
        reduction = f"It is not minimum Mahalanobis distance or nearest mean, as {' and '.join(reasons)}."
    elif case.shape == "spherical":
        reduction = (
            "It reduces to nearest mean (minimum Euclidean distance), and so to minimum Mahalanobis distance."
        )
    else:
        reduction = "It reduces to minimum Mahalanobis distance, but not to nearest mean, as Σ is not σ²I."
    simplest = "" if is_scalar else f"The simplest case that the matrices satisfy is {case.title}. "
    blocks: list[Block] = [
        make_heading("What the classifier has become"),
        Paragraph(f"{simplest}The Bayes rule is {form}."),
        Paragraph(reduction),
    ]
    if model.rule != "bayes":
        title = RULE_TITLES[model.rule]
        blocks.append(Paragraph(f"Decisions and boundaries here follow another rule: {title}.", "warning"))
    return blocks
