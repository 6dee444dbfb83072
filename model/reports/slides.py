"""The few numbers that fit beside a plot in large type, or under it in a hand-out."""

from collections.abc import Collection
from dataclasses import replace

from ..analysis.pairs import list_pairs
from ..document.scene import Scene
from ..formatting import truncate_text
from ..progress import Progress, ignore_progress
from ..rules.families import RULE_TITLES
from .blocks import (
    MAX_BRIEF_ORDER,
    Block,
    Cell,
    Matrix,
    Paragraph,
    TableBlock,
    get_plain_text,
    make_heading,
    typeset_matrix,
    typeset_number,
    typeset_probability,
)
from .performance import typeset_error, typeset_risk
from .working.discriminants import ClassQuantity, tabulate_classes
from .working.equations import describe_boundary, describe_intervals, describe_reject_region
from .working.givens import describe_decision, describe_givens, describe_points
from .working.solution import format_verdict

ANSWER_PANELS = frozenset({"equation", "error"})
MAX_PAIRS = 3
MAX_SLIDE_POINTS = 6
MAX_VERDICTS = 26
MAX_LINE_LENGTH = 1_500
MAX_LISTED_SIZE = 4
"""A hand-out's answers include the equations of at most this many classes and features."""

type HandoutLine = tuple[str, bool]
"""A paragraph, with whether it is bold."""


def get_slide_title(scene: Scene) -> str:
    """Return the title of `scene`, or else its case."""
    return scene.title or f"Classes in {scene.case.title}"


def _remove_remarks(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if not (isinstance(block, Paragraph) and block.tone == "muted")]


def _describe_equations(scene: Scene, brief: bool = False) -> list[Block]:
    model, pairs = scene.classifier, list_pairs(len(scene.classes))
    if intervals := describe_intervals(model):
        return intervals
    reject_blocks = _remove_remarks(describe_reject_region(model))
    for index, block in enumerate(reject_blocks):
        if isinstance(block, Paragraph) and block.tone == "strong":
            return reject_blocks[index:]  # these boundaries enclose that of the pair, which decides nothing
    blocks = _remove_remarks(
        [block for pair in pairs[:MAX_PAIRS] for block in describe_boundary(model, pair, brief)]
    )
    if len(pairs) > MAX_PAIRS:
        blocks.append(Paragraph(f"The first {MAX_PAIRS} of {len(pairs):,} pairs.", "muted"))
    return [*blocks, *reject_blocks]


def _describe_errors(scene: Scene, progress: Progress) -> list[Block]:
    blocks: list[Block] = [make_heading("Model-implied error" if scene.is_estimate else "True error")]
    for name in dict.fromkeys(filter(None, (scene.rule.name, scene.view.compare))):
        rate = scene.classifier.error(name, progress)
        risk = (", risk ", typeset_risk(rate)) if scene.rule.has_costs else ()
        blocks.append(Paragraph((f"{RULE_TITLES[name]}: ", typeset_error(rate), *risk)))
        if scene.rule.reject_cost is not None and name == scene.rule.name:
            blocks.append(Paragraph(("Rejected: ", typeset_probability(rate.reject_rate))))
    return blocks


def _describe_parameters(scene: Scene) -> list[Block]:
    model, feature_count = scene.classifier, len(scene.features)
    columns: list[ClassQuantity] = [
        ("P", lambda index: typeset_number(model.priors[index], 3)),
        ("μ", lambda index: typeset_matrix(model.means[index], digits=3)),
        ("Σ", lambda index: typeset_matrix(model.classes.covariances[index].matrix, digits=3)),
    ]
    count = 1 + (feature_count <= 2 * MAX_BRIEF_ORDER) + (feature_count <= MAX_BRIEF_ORDER)
    table, notes = tabulate_classes(model, True, *columns[:count])[0], list[Block]()
    assert isinstance(table, TableBlock)
    if (class_count := len(table.rows) - 1) < len(model.names):
        notes.append(Paragraph(f"The first {class_count} of {len(model.names)} classes.", "muted"))
    for row in table.rows[1:]:
        row[0] = abbreviate_name(str(row[0]))
    if omitted := " and ".join(title for title, _ in columns[count:]):
        notes.append(Paragraph(f"With {feature_count} features, there is no room for {omitted}.", "muted"))
    if scene.rule.costs and len(scene.classes) > MAX_BRIEF_ORDER:
        notes.append(
            Paragraph(f"With {len(scene.classes)} classes, there is no room for the costs.", "muted")
        )
        scene = replace(scene, rule=replace(scene.rule, costs=None))
    return [
        table,
        *notes,
        *describe_decision(scene, abbreviate_name),
        *describe_points(scene, MAX_SLIDE_POINTS if feature_count <= 2 * MAX_BRIEF_ORDER else 1),
    ]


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


def _format_cell(cell: Cell) -> str:
    if not isinstance(cell, Matrix):
        return get_plain_text(cell)
    separator = ",\N{NBSP}" if len(cell.rows) <= MAX_BRIEF_ORDER else ", "
    if len(cell.rows[0]) > 1:
        return f"[{'; '.join(map(separator.join, cell.rows))}]"
    entries = separator.join(row[0] for row in cell.rows)
    return f"({entries})" if len(cell.rows) > 1 else entries


def _list_lines(blocks: list[Block]) -> list[str]:
    """Return a line for each paragraph and table row of `blocks`. A heading joins the paragraph after it."""
    lines, heading = [], ""
    for block in blocks:
        if isinstance(block, TableBlock):
            titles, *rows = ([_format_cell(cell) for cell in row] for row in block.rows)
            for name, *cells in rows:
                entries = (f"{title}\N{NBSP}=\N{NBSP}{cell}" for title, cell in zip(titles[1:], cells))
                lines.append(f"{name}: {', '.join(entries)}")
        elif block.tone in ("heading", "strong"):
            heading = f"{get_plain_text(block.text).replace(': ', ', ')}: "
        else:
            lines.append(heading + get_plain_text(block.text))
            heading = ""
    return lines


def _split_lines(text: str) -> list[str]:
    return [truncate_text(line, MAX_LINE_LENGTH) for line in text.splitlines()]


def list_handout_questions(scene: Scene, has_parameters: bool = True) -> list[HandoutLine]:
    """Return the givens and the question of `scene`. Without `has_parameters`, a notice replaces μ and Σ."""
    givens = _list_lines(describe_givens(scene, has_parameters))
    return [*((text, False) for text in givens), *((text, True) for text in _split_lines(scene.question))]


def list_handout_answers(scene: Scene, progress: Progress = ignore_progress) -> list[HandoutLine]:
    """Return the note, equations, errors and decisions of `scene`."""
    is_small = max(len(scene.classes), len(scene.features)) <= MAX_LISTED_SIZE
    equations = _describe_equations(scene) if is_small else []
    answers = [
        *_split_lines(scene.note),
        *_list_lines([block for block in equations if isinstance(block, Paragraph)]),
        *_list_lines(_describe_errors(scene, progress)),
        *(format_verdict(scene, index, brief=True) for index in range(len(scene.points))[:MAX_VERDICTS]),
    ]
    if len(scene.points) > MAX_VERDICTS:
        answers.append(f"The first {MAX_VERDICTS} of {len(scene.points):,} test points.")
    return [(text, False) for text in answers if text]
