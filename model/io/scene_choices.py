"""The key "chosen" of a scene file: what was chosen from the data."""

from dataclasses import replace

import msgspec
import numpy as np

from ..arrays import as_finite_array
from ..document.scene import Scene
from ..errors import InputError
from ..estimation.candidates import Candidates
from ..estimation.procedure import SETTINGS, list_settings
from ..estimation.stepwise import StepwiseResult
from ..validation import parse_keyword


class _Candidates(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    names: tuple[str, ...]
    order: tuple[int, ...]
    f_to_enter: tuple[float, ...]
    values: bytes
    lines: bytes
    logarithms: dict[str, str] | None = None


class ChosenKeys(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    settings: list[str]
    candidates: _Candidates | None = None


def encode_choices(scene: Scene) -> ChosenKeys | None:
    """Return the key's value. The candidate columns are rows of data, so they go only with the data."""
    if not scene.automatic:
        return None
    keys = ChosenKeys(list_settings(scene.automatic))
    if (candidates := scene.candidates) and scene.data:
        keys.candidates = _Candidates(
            candidates.names,
            candidates.result.order,
            candidates.result.f_to_enter,
            candidates.values.astype("<f8", copy=False).tobytes(order="F"),
            candidates.lines.astype("<u4").tobytes(),
            dict(candidates.logarithms) or None,
        )
    return keys


def _decode_candidates(keys: _Candidates) -> Candidates:
    row_count, column_count = len(keys.lines) // 4, len(keys.names)
    if (
        not row_count
        or (len(keys.lines), len(keys.values)) != (4 * row_count, 8 * row_count * column_count)
        or not 0 < len(set(keys.order) & set(range(column_count))) == len(keys.order) == len(keys.f_to_enter)
        or not np.isfinite(keys.f_to_enter).all()
    ):
        raise InputError(
            'The candidate columns are inconsistent. Remove "candidates", or fit the table again.'
        )
    values = as_finite_array(np.frombuffer(keys.values, "<f8").reshape(column_count, -1).T, "The candidates")
    return Candidates(
        keys.names,
        StepwiseResult(keys.order, keys.f_to_enter),
        values,
        np.frombuffer(keys.lines, "<u4"),
        frozendict(keys.logarithms or {}),
    )


def decode_choices(scene: Scene, keys: ChosenKeys | None) -> Scene:
    """Return `scene` with the choices of `keys`."""
    if keys is None:
        return scene
    automatic = frozenset(parse_keyword(name, SETTINGS, "chosen setting") for name in keys.settings)
    candidates = _decode_candidates(keys.candidates) if keys.candidates and "features" in automatic else None
    return replace(scene, automatic=automatic, candidates=candidates)
