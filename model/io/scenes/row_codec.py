"""The rows of a scene as the binary keys of its file."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import as_finite_array
from ...data.dataset import Dataset
from ...document.scene import Scene
from ...errors import InputError
from ...estimation.row_pool import EXCLUDED, EXTERNAL, TEST, RowPool, merge_rows
from ...validation import find_name
from .keys import DataKeys, HeldOutKeys, SceneKeys


def decode_dataset(keys: DataKeys, feature_count: int, class_count: int) -> Dataset:
    labels = np.frombuffer(keys.labels, np.uint8)
    sizes = (len(keys.values), len(keys.lines))
    if (
        not len(labels)
        or sizes != (8 * feature_count * len(labels), 4 * len(labels))
        or labels.max() >= class_count
    ):
        raise InputError(
            'The data do not match the features and classes. Remove "data", or fit the table again.'
        )
    values = as_finite_array(np.frombuffer(keys.values, "<f8").reshape(feature_count, -1).T, "The data")
    return Dataset(
        values,
        labels,
        np.frombuffer(keys.lines, "<u4"),
        class_count,
        keys.source,
        keys.label,
        keys.skipped,
        keys.seed,
        frozendict((str(name), value) for name, value in (keys.read or {}).items()),
        frozenset(keys.edits or ()),
    )


def decode_row_keys(scene: Scene, keys: SceneKeys) -> Scene:
    """Return `scene` with the logarithms and the held-out rows of `keys`."""
    logarithms = {
        scene.features[find_name(name, scene.features, "feature")]: column
        for name, column in (keys.logarithms or {}).items()
    }
    scene = replace(scene, logarithms=frozendict(logarithms))
    if not (held := keys.held_out):
        return scene
    flags = np.frombuffer(held.flags, np.uint8)
    counts = int(np.count_nonzero(flags)), int(np.count_nonzero(flags == 0))
    if (
        not scene.data
        or counts != (len(held.labels), len(scene.data))
        or flags.max() > EXCLUDED | TEST | EXTERNAL
    ):
        raise InputError(
            'The held-out rows do not match the data. Remove "held_out", or fit the table again.'
        )
    rows = DataKeys(values=held.values, labels=held.labels, lines=held.lines)
    merged = merge_rows(scene.data, decode_dataset(rows, len(scene.features), len(scene.classes)), flags)
    return replace(scene, pool=RowPool(merged, flags, held.test or "", held.skipped or 0))


def encode_rows(rows: Dataset) -> dict[str, Any]:
    return {
        "values": np.ascontiguousarray(rows.values.T, "<f8").reshape(-1).view(np.uint8).data,
        "labels": rows.labels.astype(np.uint8).tobytes(),
        "lines": rows.lines.astype("<u4").tobytes(),
    }


def encode_held_out(pool: RowPool) -> HeldOutKeys:
    rows = encode_rows(pool.rows.select_rows(pool.flags != 0))
    return HeldOutKeys(
        test=pool.test_origin or None,
        skipped=pool.test_skipped or None,
        flags=pool.flags.astype(np.uint8).tobytes(),
        **rows,
    )
