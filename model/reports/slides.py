"""The steps and numbers that fit beside a plot in large type, or under it in a hand-out."""

import re
from dataclasses import replace
from functools import cache, partial

from ..analysis.pairs import list_pairs
from ..document.scene import Scene
from ..formatting import truncate_text
from ..progress import Progress, ignore_progress
from .blocks import (
    MAX_BRIEF_ORDER,
    Block,
    Paragraph,
    TableBlock,
    Tone,
    make_heading,
    typeset_probability,
)
from .notation import format_case_title, format_rule_title
from .performance import typeset_error, typeset_risk
from .user_text import split_paragraphs
from .working.derivation import Step, list_derivation_steps
from .working.discriminants import list_parameter_columns, tabulate_classes
from .working.equations import describe_boundary, describe_intervals, describe_reject_region
from .working.givens import describe_decision, describe_givens, describe_points
from .working.solution import STEP_COUNT, describe_solution, format_verdict

MAX_PAGE_LENGTH = 10_000
MAX_PAIRS = 3
MAX_SLIDE_POINTS = 6
MAX_VERDICTS = 26
MAX_LINE_LENGTH = 1_500
MAX_LISTED_SIZE = 4
"""A hand-out's answers include the equations of at most this many classes and features."""
MAX_COVARIANCE_ENTRIES = 1_000
"""A hand-out omits the means and covariances of a scene with more."""


def get_slide_title(scene: Scene) -> str:
    """Return the title of `scene`, or else its case."""
    return scene.title or f"Classes in {format_case_title(scene)}"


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
        blocks.append(
            Paragraph((f"{format_rule_title(scene.classifier, name)}: ", typeset_error(rate, 4), *risk))
        )
        if scene.rule.reject_cost is not None and name == scene.rule.name:
            blocks.append(Paragraph(("Rejected: ", typeset_probability(rate.reject_rate))))
    return blocks


def _describe_parameters(scene: Scene) -> list[Block]:
    model, feature_count = scene.classifier, len(scene.features)
    columns = list_parameter_columns(model)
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


def _list_solution_steps(scene: Scene, point_index: int | None) -> list[Step]:
    if point_index is None or point_index >= len(scene.points):
        return [
            lambda: [Paragraph("Click the plot to add a test point, whose solution is shown here.", "muted")]
        ]

    @cache
    def split_steps() -> list[list[Block]]:
        steps: list[list[Block]] = [[]]
        for block in describe_solution(scene, point_index, brief=True):
            steps += [[]] if isinstance(block, Paragraph) and block.tone == "heading" else []
            steps[-1].append(block)
        return steps[1:]  # the verdict comes last on a slide

    return [partial(lambda index: split_steps()[index], index) for index in range(STEP_COUNT)]


def list_steps(scene: Scene) -> list[Step]:
    """Return the parts of a slide that are revealed one at a time. None is computed until it is called."""
    view = scene.view
    if view.is_text_page:
        texts = re.split(r"\n\s*\n", truncate_text(scene.note, MAX_PAGE_LENGTH).strip())
        return [partial(split_paragraphs, text) for text in texts if text]
    return [
        *(list_derivation_steps(scene) if "derivation" in view.panels else []),
        *(_list_solution_steps(scene, view.point) if "solution" in view.panels else []),
    ]


def describe_slide(
    scene: Scene, step_count: int, has_answers: bool, progress: Progress = ignore_progress
) -> list[list[Block]]:
    """Return the panels of `scene.view` with its first `step_count` steps, in groups that stay together."""
    panels = frozenset() if scene.view.is_text_page else scene.view.panels
    givens = _describe_parameters(scene) if "parameters" in panels else []
    steps = [describe_step() for describe_step in list_steps(scene)[:step_count]]
    answers = _describe_errors(scene, progress) if has_answers and "error" in panels else []
    answers += _describe_equations(scene, brief=True) if has_answers and "equation" in panels else []
    return list(filter(None, [givens, *steps, answers] if steps else [givens + answers]))


def _split_shortened(text: str, tone: Tone = "plain") -> list[Block]:
    return split_paragraphs(
        "\n".join(truncate_text(line, MAX_LINE_LENGTH) for line in text.splitlines()), tone
    )


def has_room_for_parameters(scene: Scene) -> bool:
    """Test whether a hand-out lists the means and covariances of `scene`."""
    entry_count = len(scene.features) ** 2 if scene.case.shared else scene.covariance_entry_count
    return entry_count <= MAX_COVARIANCE_ENTRIES


def describe_handout_questions(scene: Scene) -> list[Block]:
    """Return the givens and the question of `scene`."""
    if scene.view.is_text_page:  # without a question, its text is no answer
        return _split_shortened(scene.question, "strong") or _split_shortened(scene.note)
    return [
        *describe_givens(scene, has_room_for_parameters(scene)),
        *_split_shortened(scene.question, "strong"),
    ]


def describe_handout_answers(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return the note, equations, errors and decisions of `scene`."""
    if scene.view.is_text_page:
        return _split_shortened(scene.note) if scene.question else []
    is_small = max(len(scene.classes), len(scene.features)) <= MAX_LISTED_SIZE
    equations = _describe_equations(scene) if is_small else []
    verdicts = [format_verdict(scene, index, brief=True) for index in range(len(scene.points))[:MAX_VERDICTS]]
    if len(scene.points) > MAX_VERDICTS:
        verdicts.append(f"The first {MAX_VERDICTS} of {len(scene.points):,} test points.")
    return [
        *_split_shortened(scene.note),
        *(block for block in equations if isinstance(block, Paragraph)),
        *_describe_errors(scene, progress),
        *map(Paragraph, verdicts),
    ]
