"""Everything that an exercise must state for its answers to follow."""

from collections.abc import Callable

from ...arrays import Floats
from ...document.assumed_covariance import has_assumed_covariance
from ...document.point_names import format_point_name
from ...document.scene import Scene
from ...formatting import format_count, format_number
from ...io.literals.number_literals import format_simplified
from ...rules.families import RULE_TITLES
from ..blocks import MAX_BRIEF_ORDER, Block, Cell, Math, Matrix, Paragraph, TableBlock
from ..notation import get_covariance_symbol

MAX_EXACT_LENGTH, ROUNDED_DIGITS = 12, 6


def _typeset_given(value: float) -> Math:
    """Return `value` exactly if it is short enough to have been typed, and otherwise rounded."""
    exact = format_simplified(value)
    is_short = len(exact) <= MAX_EXACT_LENGTH
    return Math(exact.replace("-", "−") if is_short else format_number(value, ROUNDED_DIGITS))


def _typeset_array(values: Floats) -> Cell:
    if values.size == 1:
        return _typeset_given(values.item())
    return Matrix(tuple(tuple(map(_typeset_given, row)) for row in values.reshape(len(values), -1).tolist()))


def _describe_classes(scene: Scene, has_parameters: bool) -> list[Block]:
    model = scene.classifier
    rows: list[list[Cell]] = [["", Math("P")]]
    rows += [[name, _typeset_given(prior)] for name, prior in zip(scene.names, model.priors)]
    if not has_parameters:
        notice = f"μ and Σ of {format_count(len(scene.features), 'feature')} do not fit on this page."
        return [TableBlock(rows), Paragraph(notice, "warning")]
    has_shared_table = scene.case.shared and len(scene.features) > MAX_BRIEF_ORDER
    rows[0] += [Math("μ")] if has_shared_table else [Math("μ"), Math(get_covariance_symbol(model))]
    for row, mean, covariance in zip(rows[1:], model.means, scene.covariances):
        row += map(_typeset_array, [mean] if has_shared_table else [mean, covariance.matrix])
    if has_shared_table:
        return [
            TableBlock(rows),
            TableBlock([["", Math("Σ")], ["Every class", _typeset_array(scene.covariances[0].matrix)]]),
        ]
    return [TableBlock(rows)]


def describe_decision(scene: Scene, format_name: Callable[[str], str] | None = None) -> list[Block]:
    """Return the case, rule, operating point and costs. With `format_name`, the cost table is narrow."""
    sentences = [f"Covariances: {scene.case.title}."] if len(scene.features) > 1 else []
    sentences.append(f"Rule: {RULE_TITLES[scene.rule.name]}.")
    if scene.view.compare not in (None, scene.rule.name):
        sentences.append(f"Compared with: {RULE_TITLES[str(scene.view.compare)]}.")
    if scene.rule.operating_point:
        positive_name = scene.names[scene.rule.positive_index]
        sentences.append(
            f"Operating point: {scene.rule.operating_point.title}, with {positive_name} positive."
        )
    if scene.rule.reject_cost is not None:
        sentences.append(f"Reject cost: {_typeset_given(scene.rule.reject_cost)}.")
    blocks: list[Block] = [Paragraph(" ".join(sentences))]
    if has_assumed_covariance(scene):
        blocks.insert(0, Paragraph("Part of Σ is assumed, and not fitted.", "warning"))
    if scene.rule.costs:
        names = list(map(format_name or str, scene.names))
        prefix = "truth" if format_name else "truth is"
        rows: list[list[Cell]] = [["Cost", *(f"decide {name}" for name in names)]]
        for name, costs in zip(names, scene.rule.costs):
            rows.append([f"{prefix} {name}", *map(_typeset_given, costs)])
        blocks.append(TableBlock(rows))
    return blocks


def describe_points(scene: Scene, max_count: int | None = None) -> list[Block]:
    """Return the coordinates of the test points, or of the first `max_count`."""
    texts = []
    for index, point in enumerate(scene.points[:max_count]):
        coordinates = ", ".join("?" if value is None else _typeset_given(value) for value in point)
        texts.append(f"{format_point_name(scene, index)}\N{NBSP}=\N{NBSP}({coordinates})")
    if omitted_count := len(scene.points) - len(texts):
        texts[-1] += f" and {omitted_count:,} more"
    return [Paragraph(f"Test point{'s' if len(texts) > 1 else ''}: {', '.join(texts)}")] if texts else []


def describe_givens(scene: Scene, has_parameters: bool = True) -> list[Block]:
    """Return the classes, case, rule, operating point, costs and test points of `scene`.

    Without `has_parameters`, a notice replaces the means and covariances.
    """
    return [*_describe_classes(scene, has_parameters), *describe_decision(scene), *describe_points(scene)]
