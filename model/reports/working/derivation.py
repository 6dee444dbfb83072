"""The discriminant of a scene, derived from the density one step at a time."""

from collections.abc import Callable
from functools import partial

from ...document.scene import Scene
from ..blocks import Block, Math, Paragraph, make_heading
from ..notation import format_case_title
from ..user_text import split_paragraphs
from .discriminant_terms import Discriminant, build_discriminant, define_symbols, format_discriminant
from .discriminants import (
    format_polynomial_terms,
    list_coefficient_columns,
    list_parameter_columns,
    tabulate_classes,
    typeset_coefficient_formulas,
)
from .equations import describe_boundary

type Step = Callable[[], list[Block]]


def _describe_density(scene: Scene, g: Discriminant) -> list[Block]:
    formula = (
        r"\dfrac{1}{\sigma_i\sqrt{2\pi}}\exp\left(-\dfrac{(x-\mu_i)^2}{2\sigma_i^2}\right)"
        if len(scene.features) == 1
        else r"\dfrac{1}{(2\pi)^{d/2}|\Sigma_i|^{1/2}}"
        r"\exp\left(-\frac12(x-\mu_i)^\mathrm{T}\Sigma_i^{-1}(x-\mu_i)\right)"
    )
    return [make_heading("Each class is Gaussian"), *split_paragraphs(rf"$p(x|\omega_i) = {formula}$")]


def _describe_logarithm(scene: Scene, g: Discriminant, marks_shared: bool = False) -> list[Block]:
    """Return g with every term. `marks_shared` strikes out those that are the same for every class."""
    if len(scene.features) == 1:
        terms = [r"\frac{(x-\mu_i)^2}{2\sigma_i^2}", r"\ln\sigma_i", r"\frac12\ln 2\pi"]
    else:
        terms = [
            r"\frac12(x-\mu_i)^\mathrm{T}\Sigma_i^{-1}(x-\mu_i)",
            r"\frac12\ln|\Sigma_i|",
            r"\frac d2\ln 2\pi",
        ]
    if marks_shared:
        first = 2 if g.scores.has_determinant_term else 1
        terms[first:] = (rf"\cancel{{{term}}}" for term in terms[first:])
    weights = g.weight_formula.replace("ln", r"\ln").replace("ᵢ", "_i")
    return split_paragraphs(f"$g_i(x) = -{' - '.join(terms)}{weights}$")


def _describe_first_discriminant(scene: Scene, g: Discriminant) -> list[Block]:
    subject = "prior × density" if "ln P" in g.weight_terms else "the density"
    return [
        make_heading(f"Take the logarithm of {subject}"),
        *_describe_logarithm(scene, g),
        *define_symbols(scene.classifier, g),
    ]


def _describe_shared_terms(scene: Scene, g: Discriminant) -> list[Block]:
    remark = (
        "The determinants differ between the classes, so they stay."
        if g.scores.has_determinant_term
        else "One covariance serves every class, so its determinant goes too."
    )
    return [
        make_heading("Drop the terms that all classes share"),
        *_describe_logarithm(scene, g, marks_shared=True),
        Paragraph(remark, "muted"),
    ]


def _describe_case(scene: Scene, g: Discriminant) -> list[Block]:
    i, blocks = "" if g.scores.covariances.is_shared else "_i", list[Block]()
    if not scene.rule.family.is_probabilistic:
        heading = "This rule compares distances"
    elif len(scene.features) > 1 and scene.case.shape != "full":
        heading = f"Use {format_case_title(scene)}"
        determinant = (
            rf", and $\frac12\ln|\Sigma_i| = d\ln\sigma_i$ with $d = {len(scene.features)}$" if i else ""
        )
        blocks = split_paragraphs(
            rf"$\Sigma{i} = \sigma{i}^2 I$, so $\Sigma{i}^{{-1}} = I/\sigma{i}^2${determinant}."
            if scene.case.shape == "spherical"
            else rf"$\Sigma{i}$ is diagonal, so the distance is a sum over the features, "
            rf"$\sum_k (x_k-\mu_{{ik}})^2/\sigma_{{{i[1:]}k}}^2$."
        )
    else:
        heading = f"What remains in {format_case_title(scene)}"
    return [make_heading(heading), *blocks, Paragraph(format_discriminant(scene.classifier, scene.case, g))]


def _describe_expansion(scene: Scene, g: Discriminant) -> list[Block]:
    is_shared = g.scores.covariances.is_shared
    i = "" if is_shared else "_i"
    if len(scene.features) == 1:
        left, square, rest = r"(x-\mu_i)^2", "x^2", r"2\mu_i x + \mu_i^2"
    else:
        is_round = scene.case.shape == "spherical" or scene.rule.family.constraint is None
        inverse = "" if is_round else rf"\Sigma{i}^{{-1}}"
        left = r"\|x-\mu_i\|^2" if is_round else rf"(x-\mu_i)^\mathrm{{T}}{inverse}(x-\mu_i)"
        square, rest = (
            rf"x^\mathrm{{T}}{inverse}x",
            rf"2\mu_i^\mathrm{{T}}{inverse}x + \mu_i^\mathrm{{T}}{inverse}\mu_i",
        )
    remark = (
        "The quadratic term is the same for every class, so it cancels."
        if is_shared
        else "Each class weights the quadratic term differently, so it stays."
    )
    square = rf"\cancel{{{square}}}" if is_shared else square
    return [
        make_heading("Expand the square"),
        *split_paragraphs(f"${left} = {square} - {rest}$"),
        Paragraph(remark, "muted"),
    ]


def _describe_coefficients(scene: Scene, g: Discriminant) -> list[Block]:
    is_linear = g.scores.covariances.is_shared
    terms, definitions = format_polynomial_terms(g), typeset_coefficient_formulas(scene, g)
    return [
        make_heading(f"Collect the terms: g is {'linear' if is_linear else 'quadratic'} in x"),
        Paragraph(Math(f"gᵢ(x) = {' + '.join(terms[is_linear:])}")),
        Paragraph(tuple(part for item in definitions[is_linear:] for part in (",   ", item))[1:]),
    ]


def _describe_values(scene: Scene, g: Discriminant) -> list[Block]:
    model = scene.classifier
    givens = list_parameter_columns(model) if len(scene.features) <= 2 else []
    coefficients = list_coefficient_columns(g.scores, brief=True)[g.scores.covariances.is_shared :]
    return [make_heading("For these classes"), *tabulate_classes(model, True, *givens, *coefficients)]


def _describe_first_boundary(scene: Scene, g: Discriminant) -> list[Block]:
    title, equation, *_ = describe_boundary(scene.classifier, (0, 1), brief=True)
    assert isinstance(title, Paragraph)
    heading = ("Where ", Math("g₁ = g₂")) if g.is_decisive else ("Where the expected costs are equal",)
    return [Paragraph((*heading, f" ({title.text})"), "heading"), equation]


def list_derivation_steps(scene: Scene) -> list[Step]:
    """Return the steps from the density to the boundary of the first two classes of `scene`."""
    steps = [
        _describe_case,
        _describe_expansion,
        _describe_coefficients,
        _describe_values,
        _describe_first_boundary,
    ]
    if scene.rule.family.is_probabilistic:
        steps[:0] = _describe_density, _describe_first_discriminant, _describe_shared_terms
    return [partial(lambda step: step(scene, build_discriminant(scene.classifier)), step) for step in steps]
