"""The keys of a scene file, and the format version that they need."""

from typing import Annotated, Literal

import msgspec

from ...data.origin import ManualEdit

FORMATS = (1, 2, 3)
"""A scene is saved in the lowest format that holds it, so that older copies can open it."""


class _Struct(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    pass


class ClassKeys(_Struct, kw_only=True):
    name: str | None = None
    mean: list[float]
    covariance: list[list[float]]
    prior: float | None = None
    colour: str | None = None
    marker: str | None = None
    weight: float = 1.0


class ViewKeys(_Struct):
    window: list[float] | None = None
    equal_axes: bool | None = None
    layers: list[str] | None = None
    rings: bool = True
    all_cases: bool = False
    shade: str = "regions"
    projection: str = "slice"
    axes: tuple[str, str] | None = None
    through: list[float] | None = None
    point: int | None = 1
    compare: str | None = None
    distances: bool = False
    plot: str | None = None
    beside: str | None = None
    estimate: bool = False
    fan: bool = False
    cameras: dict[str, list[float]] | None = None
    third_axis: str | None = None
    translucent: bool = False
    direction: str | float | None = None
    panels: list[str] | None = None


type ReadOptionName = Literal["sheet", "decimal", "percent", "missing-values", "transpose", "label-case"]


class DataKeys(_Struct, kw_only=True):
    source: str = ""
    paths: tuple[str, ...] | None = None
    label: str = "class"
    skipped: int = 0
    seed: Annotated[int, msgspec.Meta(ge=0)] | None = None
    read: dict[ReadOptionName, str] | None = None
    edits: list[ManualEdit] | None = None
    fitted: Literal["no", "yes", "modified"] = "no"
    imputed: bool = False
    group: str | None = None
    groups: bytes | None = None
    id: str | None = None
    ids: list[str] | None = None
    values: bytes
    labels: bytes
    lines: bytes


class HeldOutKeys(_Struct, kw_only=True):
    test: str | None = None
    skipped: Annotated[int, msgspec.Meta(ge=0)] | None = None
    flags: bytes
    values: bytes
    labels: bytes
    lines: bytes


class CategoryKeys(_Struct):
    column: str
    value: str
    values: tuple[str, ...]


class CandidateKeys(_Struct, kw_only=True):
    names: tuple[str, ...]
    order: tuple[int, ...]
    f_to_enter: tuple[float, ...]
    values: bytes
    lines: bytes
    logarithms: dict[str, str] | None = None


class ChosenKeys(_Struct, kw_only=True):
    settings: list[str]
    candidates: CandidateKeys | None = None


class OperatingPointKeys(_Struct):
    criterion: str
    value: float | None = None


class SceneKeys(_Struct, kw_only=True):
    format: int | None = None
    title: str = ""
    note: str = ""
    question: str | None = None
    features: list[str] | None = None
    case: str | int | None = None
    rule: str | None = None
    classes: list[ClassKeys]
    costs: list[list[float]] | None = None
    positive: str | None = None
    operating_point: OperatingPointKeys | None = None
    reject_cost: float | None = None
    points: list[list[float | None]] = []
    estimated: bool = False
    divisor: str = "n-1"
    shrinkage: float = 0.0
    pooling: float | None = None
    chosen: ChosenKeys | None = None
    view: ViewKeys | None = None
    pinned: SceneKeys | None = None
    logarithms: dict[str, str] | None = None
    categories: dict[str, CategoryKeys] | None = None
    fills: dict[str, float] | None = None
    read: dict[ReadOptionName, str] | None = None
    data: DataKeys | None = None
    held_out: HeldOutKeys | None = None


def find_format(keys: SceneKeys) -> int:
    """Return the lowest format that has every key that `keys` set."""
    data = keys.data
    if (
        keys.read
        or keys.categories
        or keys.fills
        or (keys.view and (keys.view.translucent or keys.view.direction is not None))
        or (keys.view and "projection" in (keys.view.plot, keys.view.beside))
        or (keys.view and {"derivation", "solution", "text"} & {*(keys.view.panels or ())})
        or (keys.view and (keys.view.all_cases or not keys.view.rings))
        or {keys.rule, keys.view and keys.view.compare} & {"naive-bayes", "maximum-likelihood", "fisher"}
        or (data and (data.imputed or {data.paths, data.group, data.id} != {None}))
    ):
        return 3
    return max(2 if _uses_format_2(keys) else 1, (keys.pinned and keys.pinned.format) or 1)


def _uses_format_2(keys: SceneKeys) -> bool:
    return bool(
        keys.positive
        or keys.operating_point
        or keys.reject_cost is not None
        or keys.estimated
        or keys.pooling
        or keys.chosen
        or keys.question
        or (keys.view and (keys.view.cameras or keys.view.third_axis or keys.view.panels))
        or (keys.data and (keys.data.seed is not None or keys.data.read or keys.data.edits))
        or keys.held_out
        or keys.logarithms
        or (keys.view and (keys.view.plot or keys.view.beside or keys.view.estimate or keys.view.fan))
        or any(None in point for point in keys.points)
    )
