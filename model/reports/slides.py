"""The few numbers that fit beside a plot in large type, or under it in a hand-out."""

from collections.abc import Collection, Iterable

from ..document.scene import Scene
from ..formatting import format_number
from ..io.number_literals import format_exact
from ..progress import Progress, ignore_progress
from ..rules.families import RULE_TITLES
from .blocks import (
    MAX_BRIEF_ORDER,
    Block,
    Paragraph,
    Table,
    get_plain_text,
    make_heading,
    typeset_matrix,
    typeset_number,
    typeset_probability,
)
from .discriminants import Column, tabulate_classes
from .equations import describe_boundary, describe_intervals, list_pairs
from .performance import typeset_error
from .solution import format_verdict

ANSWER_PANELS = frozenset({"equation", "error"})
MAX_PAIRS = 3
MAX_POINTS = 3
MAX_LISTED_SIZE = 4
"""A hand-out lists the parameters of at most this many classes and features."""


def get_slide_title(scene: Scene) -> str:
    """Return the title of `scene`, or else its case."""
    return scene.title or f"Classes in {scene.case.title}"


def _describe_equations(scene: Scene, brief: bool = False) -> list[Block]:
    model, pairs = scene.classifier, list_pairs(len(scene.classes))
    blocks = describe_intervals(model) or [
        block
        for pair in pairs[:MAX_PAIRS]
        for block in describe_boundary(model, pair, brief)
        if not (isinstance(block, Paragraph) and block.tone == "muted")
    ]
    if len(pairs) > MAX_PAIRS and len(scene.features) > 1:
        blocks.append(Paragraph(f"The first {MAX_PAIRS} of {len(pairs):,} pairs.", "muted"))
    return blocks


def _describe_errors(scene: Scene, progress: Progress) -> list[Block]:
    blocks: list[Block] = [make_heading("Model-implied error" if scene.is_estimate else "True error")]
    for name in dict.fromkeys(filter(None, (scene.rule, scene.view.compare))):
        rate = scene.classifier.error(name, progress)
        blocks.append(Paragraph((f"{RULE_TITLES[name]}: ", typeset_error(rate))))
        if scene.reject_cost is not None and name == scene.rule:
            blocks.append(Paragraph(("Rejected: ", typeset_probability(rate.reject_rate))))
    return blocks


def _describe_parameters(scene: Scene) -> list[Block]:
    model, feature_count = scene.classifier, len(scene.features)
    columns: list[Column] = [
        ("P", lambda index: typeset_number(model.priors[index], 3)),
        ("μ", lambda index: typeset_matrix(model.means[index], digits=3)),
        ("Σ", lambda index: typeset_matrix(model.classes.covariances[index].matrix, digits=3)),
    ]
    count = 1 + (feature_count <= 2 * MAX_BRIEF_ORDER) + (feature_count <= MAX_BRIEF_ORDER)
    table, notes = tabulate_classes(model, True, *columns[:count])[0], list[Block]()
    assert isinstance(table, Table)
    if (class_count := len(table.rows) - 1) < len(model.names):
        notes.append(Paragraph(f"The first {class_count} of {len(model.names)} classes.", "muted"))
    for row in table.rows[1:]:
        row[0] = abbreviate_name(str(row[0]))
    if omitted := " and ".join(title for title, _ in columns[count:]):
        notes.append(Paragraph(f"With {feature_count} features, there is no room for {omitted}.", "muted"))
    return [table, *notes]


def abbreviate_name(name: str) -> str:
    """Return `name` with its middle left out if it is long, since names often share their start."""
    return name if len(name) <= 13 else f"{name[:6].rstrip()}…{name[-6:].lstrip()}"


def describe_slide(
    scene: Scene, panels: Collection[str], progress: Progress = ignore_progress
) -> list[Block]:
    """Return the blocks of those `panels` that are "parameters", "equation" or "error"."""
    blocks = _describe_parameters(scene) if "parameters" in panels else []
    if "error" in panels:
        blocks += _describe_errors(scene, progress)
    if "equation" in panels:
        blocks += _describe_equations(scene, brief=True)
    return blocks


def _list_parameters(scene: Scene) -> list[str]:
    def format_row(values: Iterable[float]) -> str:
        return ",\N{NBSP}".join(map(format_number, values))

    def format_prior(prior: float) -> str:
        exact = format_exact(prior)
        return exact if len(exact) <= 5 else format_number(prior, 3)

    model = scene.classifier
    return [
        f"{name}: P = {format_prior(prior)}, μ = ({format_row(mean)}), "
        f"Σ = [{'; '.join(map(format_row, matrix))}]".replace(" = ", "\N{NBSP}=\N{NBSP}")
        for name, prior, mean, matrix in zip(model.names, model.priors, model.means, model.covariances)
    ]


def _list_lines(blocks: list[Block]) -> list[str]:
    """Return the paragraphs among `blocks`, with each heading joined to the one after it."""
    lines, heading = [], ""
    for block in blocks:
        if isinstance(block, Paragraph) and block.tone in ("heading", "strong"):
            heading = f"{get_plain_text(block.text).replace(': ', ', ')}: "
        elif isinstance(block, Paragraph):
            lines.append(heading + get_plain_text(block.text))
            heading = ""
    return lines


def list_handout_paragraphs(
    scene: Scene, progress: Progress = ignore_progress
) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Return the question and the answers of the page of `scene`, each paragraph with whether it is bold.

    The note is an answer.
    """
    is_small = max(len(scene.classes), len(scene.features)) <= MAX_LISTED_SIZE
    questions = [(text, False) for text in (_list_parameters(scene) if is_small else ())]
    questions += [(scene.question, True)] * bool(scene.question)
    answers = [
        *scene.note.splitlines(),
        *(_list_lines(_describe_equations(scene)) if is_small else ()),
        *_list_lines(_describe_errors(scene, progress)),
        *(format_verdict(scene, index, brief=True) for index in range(len(scene.points))[:MAX_POINTS]),
    ]
    return questions, [(text, False) for text in answers if text]
