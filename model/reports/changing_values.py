"""The parameters that differ between scenes, as short texts whose digits stay in position."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ..arrays import Floats
from ..document.point_names import format_point_name
from ..document.scene import Scene
from ..formatting import truncate_text

type ValueFormatter = Callable[[Scene], str]
type ValueGetter = Callable[[Scene], Floats]

MAX_SHOWN_ENTRIES = 4
"""Of a larger vector or matrix, only the entry that changes most is shown."""
MAX_VALUES = 12
MAX_NAME_LENGTH = 20


def _format_entry(value: float, decimals: int) -> str:
    text = f"{value:z.{decimals}f}" if decimals <= 8 and abs(value) < 1e12 else f"{value:.2e}"
    return text.replace("-", "−").replace("nan", "?")


def _format_array(values: Floats, decimals: int) -> str:
    if values.size == 1:
        return _format_entry(values.item(), decimals)
    rows = [[_format_entry(value, decimals) for value in row] for row in np.atleast_2d(values).tolist()]
    return f"({', '.join(rows[0])})" if values.ndim == 1 else f"[{'; '.join(map(' '.join, rows))}]"


def _create_formatter(name: str, get_value: ValueGetter, scenes: Sequence[Scene]) -> ValueFormatter | None:
    """Return a formatter that resolves 1% of the range of `get_value`, or None if that is constant."""
    values = np.array([get_value(scene) for scene in scenes])
    ranges = np.nan_to_num(np.ptp(values, axis=0))
    if (ranges <= 1e-12 * np.nan_to_num(np.abs(values[0]))).all():
        return None
    decimals = max(0, 2 - math.floor(math.log10(2 * ranges.max()) + 1e-9))
    if ranges.size <= MAX_SHOWN_ENTRIES:
        return lambda scene: f"{name} = {_format_array(get_value(scene), decimals)}"
    index = np.unravel_index(ranges.argmax(), ranges.shape)
    subscript = ", ".join(str(position + 1) for position in index)
    return lambda scene: f"{name}[{subscript}] = {_format_array(get_value(scene)[index], decimals)}"


def _format_criterion(scene: Scene) -> str:
    if not (point := scene.rule.operating_point):
        return "least cost"
    if point.value is None:
        return "minimax"
    name = "threshold" if point.criterion == "threshold" else "α"
    return f"{name} = {point.value:.3f}" if point.value >= 0.001 else f"{name} = {point.value:.2e}"


def _format_reject_cost(scene: Scene) -> str:
    cost = scene.rule.reject_cost
    return "no rejection" if cost is None else f"reject cost = {cost:#.3g}".removesuffix(".")


_SETTING_FORMATTERS: tuple[ValueFormatter, ...] = (
    lambda scene: f"rule: {scene.rule.family.title}",
    lambda scene: f"positive: {truncate_text(scene.names[scene.rule.positive_index], MAX_NAME_LENGTH)}",
    _format_criterion,
    _format_reject_cost,
)


def _iterate_parameters(scenes: Sequence[Scene]) -> Iterator[tuple[str, ValueGetter]]:
    last = scenes[-1]
    names, count = [truncate_text(name, MAX_NAME_LENGTH) for name in last.names], len(last.names)
    symbol = "σ²" if len(last.features) == 1 else "Σ"
    yield "costs", lambda scene: scene.rule.build_loss_matrix(count)[:, :count]
    for index, name in enumerate(names):
        yield f"P({name})", partial(lambda index, scene: scene.classifier.priors[index], index)
    for index, name in enumerate(names):
        yield f"μ({name})", partial(lambda index, scene: scene.classifier.means[index], index)
    if all(scene.covariances.is_shared for scene in scenes):
        yield symbol, lambda scene: scene.covariances[0].matrix
    else:
        for index, name in enumerate(names):
            yield f"{symbol}({name})", partial(lambda index, scene: scene.covariances[index].matrix, index)
    for index in range(min(len(scene.points) for scene in scenes)):
        yield format_point_name(last, index), partial(lambda index, scene: scene.point_array[index], index)


def list_value_formatters(scenes: Sequence[Scene]) -> list[ValueFormatter]:
    """Return a formatter for each of the first MAX_VALUES values that differ between `scenes`.

    `scenes` are frames of one motion, so that their classes and points correspond.
    """
    formatters = [item for item in _SETTING_FORMATTERS if len(set(map(item, scenes))) > 1]
    for name, get_value in _iterate_parameters(scenes):
        if len(formatters) == MAX_VALUES:
            break
        if formatter := _create_formatter(name, get_value, scenes):
            formatters.append(formatter)
    return formatters
