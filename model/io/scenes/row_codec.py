"""The rows of a scene and the record of their fit, as keys of its file."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import numpy as np

from ...arrays import Array, Floats, as_finite_array
from ...data.dataset import Dataset
from ...data.origin import ConditionSplit, Encoding, Origin, RandomSplit, TableSplit, TestSplit
from ...data.rows import EXTERNAL, Rows, create_rows
from ...document.fit import Fit, FitState
from ...document.scene import Scene, validate_names
from ...errors import InputError
from ...estimation.estimator import Estimator
from ...estimation.procedure import SETTINGS, list_settings
from ...validation import find_name, parse_keyword
from .keys import CandidateKeys, CategoryKeys, ChosenKeys, DataKeys, HeldOutKeys, SceneKeys

_RANDOM_SPLIT = re.compile(r"a random ([\d.e-]{1,20})% of each class, seed (\d{1,20})")
_CONDITION_PREFIX = ConditionSplit("").description


def _infer_paths(source: str, label: str) -> tuple[str, ...]:
    """Return the files that the key "source" names, in a file without the key "paths"."""
    paths = source.split(", ") if re.fullmatch(r"file( \(\d+\))?", label) else [source]
    return tuple(paths) if all(PurePath(path).suffix for path in paths) else ()


def _decode_values(content: bytes, column_count: int, allows_gaps: bool) -> Floats:
    values = np.frombuffer(content, "<f8").reshape(column_count, -1).T
    as_finite_array(values[~np.isnan(values)] if allows_gaps else values, "The data")
    return values


def _decode_dataset(
    keys: DataKeys | HeldOutKeys, feature_count: int, class_count: int, allows_gaps: bool
) -> tuple[Dataset, Array]:
    """Return the rows of `keys`, and their lines (n,)."""
    labels = np.frombuffer(keys.labels, np.uint8)
    sizes = len(keys.values), len(keys.lines)
    if (
        not len(labels)
        or sizes != (8 * feature_count * len(labels), 4 * len(labels))
        or labels.max() >= class_count
    ):
        raise InputError(
            'The data do not match the features and classes. Remove "data", or fit the table again.'
        )
    values = _decode_values(keys.values, feature_count, allows_gaps)
    return Dataset(values, labels, class_count), np.frombuffer(keys.lines, "<u4")


def _decode_split(keys: HeldOutKeys, flags: Array) -> TestSplit | None:
    text = keys.test or ""
    if (flags & EXTERNAL).any():
        return TableSplit(text, keys.skipped or 0)
    if text.startswith(_CONDITION_PREFIX):
        return ConditionSplit(text.removeprefix(_CONDITION_PREFIX))
    with suppress(ValueError, ArithmeticError):
        if match := _RANDOM_SPLIT.fullmatch(text):
            return RandomSplit(float(Decimal(match[1]) / 100), int(match[2]))
    return None


def _merge_held_out(rows: Rows, keys: HeldOutKeys) -> Rows:
    """Interleave the `rows` in the fit with those of `keys`."""
    flags = np.frombuffer(keys.flags, np.uint8)
    if (int((flags != 0).sum()), int((flags == 0).sum())) != (len(keys.labels), len(rows)):
        raise InputError(
            'The held-out rows do not match the data. Remove "held_out", or fit the table again.'
        )
    data, lines = _decode_dataset(keys, len(rows.columns), rows.class_count, rows.is_imputed)
    order = np.argsort(np.argsort(flags != 0, kind="stable"))
    merged = rows.append_rows(rows.columns, data.values, labels=data.labels, lines=lines).select_rows(order)
    return replace(merged, flags=flags, test_split=_decode_split(keys, flags))


def _compute_row_keys(values: Floats, lines: Array) -> Array:
    """Return a sortable key (n,) for each row. Its line number alone repeats if there are several files."""
    return np.asarray(lines + 1j * sum(column * (index + 2) ** 0.5 for index, column in enumerate(values.T)))


def _merge_candidates(rows: Rows, keys: CandidateKeys) -> Rows:
    """Return `rows` with every column of `keys`. A row that `keys` lack has NaN in the other columns."""
    row_count, column_count, selected = len(keys.lines) // 4, len(keys.names), sorted(keys.order)
    if (
        not row_count
        or (len(keys.lines), len(keys.values)) != (4 * row_count, 8 * row_count * column_count)
        or not len(set(selected) & set(range(column_count)))
        == len(selected)
        == len(keys.f_to_enter)
        == len(rows.columns)
        or not np.isfinite(keys.f_to_enter).all()
    ):
        raise InputError(
            'The candidate columns are inconsistent. Remove "candidates", or fit the table again.'
        )
    values = _decode_values(keys.values, column_count, rows.is_imputed)
    lines = np.frombuffer(keys.lines, "<u4")
    if not np.array_equal(lines, rows.lines):
        row_keys = _compute_row_keys(values[:, selected], lines)
        order = np.argsort(row_keys)
        positions = np.searchsorted(row_keys[order], _compute_row_keys(rows.values, rows.lines))
        values = values[order.take(positions, mode="clip")]
    if (is_absent := ~np.isclose(values[:, selected], rows.values, 0, 0, equal_nan=True).all(axis=1)).any():
        values = np.where(is_absent[:, None], np.nan, values)
        values[:, selected] = rows.values
    renamed = dict(zip(selected, rows.columns))  # a feature may have been given the name of another column
    names = [
        renamed.get(index, f"{name} (unused)" if name in rows.columns else name)
        for index, name in enumerate(keys.names)
    ]
    return replace(rows, columns=validate_names(names, "column"), values=values)


def _decode_logarithms(logarithms: Mapping[str, str] | None, features: Sequence[str]) -> dict[str, Encoding]:
    items = (logarithms or {}).items()
    return {features[find_name(name, features, "feature")]: Encoding(column, True) for name, column in items}


def decode_rows(keys: SceneKeys, features: tuple[str, ...]) -> tuple[Rows | None, Fit]:
    """Return the rows and the record of the fit in `keys`."""
    data, settings = keys.data, keys.chosen.settings if keys.chosen else ()
    fit = Fit(
        FitState.DETACHED if keys.estimated else FitState(data.fitted if data else "no"),
        Estimator(keys.divisor, keys.shrinkage, keys.pooling or 0.0),
        frozenset(parse_keyword(name, SETTINGS, "chosen setting") for name in settings),
        encodings=frozendict(_decode_logarithms(keys.logarithms, features)),
        read_options=frozendict[str, str](dict[Any, str]((data and data.read) or keys.read or {})),
    )
    categories = {
        name: Encoding(item.column, False, item.value, item.values)
        for name, item in (keys.categories or {}).items()
    }
    fit = replace(fit, encodings=fit.encodings | categories, fills=frozendict(keys.fills or {}))
    if data is None:
        if keys.held_out:
            raise InputError(
                'The held-out rows do not match the data. Remove "held_out", or fit the table again.'
            )
        return None, fit
    paths = _infer_paths(data.source, data.label) if data.paths is None else data.paths
    origin = Origin(
        "" if paths else data.source,
        paths,
        data.label,
        data.skipped,
        data.seed,
        frozenset(data.edits or ()),
        data.group,
        data.id,
    )
    dataset, lines = _decode_dataset(data, len(features), len(keys.classes), data.imputed)
    rows = replace(create_rows(dataset, features, origin, lines), is_imputed=data.imputed)
    rows = _merge_held_out(rows, keys.held_out) if keys.held_out else rows
    if (
        bool(data.group) != (data.groups is not None)
        or len(data.groups or b"") % 4
        or (data.id is None) != (data.ids is None)
    ):
        raise InputError('The groups or ids do not match the data. Remove "group", "groups", "id" and "ids".')
    groups = None if data.groups is None else np.frombuffer(data.groups, "<i4").clip(-1, 2**30)
    rows = replace(
        rows, groups=groups, ids=None if data.ids is None else np.array(data.ids, np.dtypes.StringDType())
    )
    if keys.chosen and (candidates := keys.chosen.candidates) and "features" in fit.automatic:
        rows = _merge_candidates(rows, candidates)
        others = set(rows.columns) - set(features)
        logarithms = {
            name: column for name, column in (candidates.logarithms or {}).items() if name in others
        }
        fit = replace(
            fit,
            stepwise=tuple(zip(map(rows.columns.__getitem__, candidates.order), candidates.f_to_enter)),
            encodings=fit.encodings | _decode_logarithms(logarithms, rows.columns),
        )
    return rows, fit


def _encode_values(values: Floats) -> Any:
    return np.ascontiguousarray(values.T, "<f8").reshape(-1).view(np.uint8).data


def _encode_arrays(rows: Rows, features: Sequence[str], is_kept: Array) -> dict[str, Any]:
    kept = rows.select_columns(features).select_rows(is_kept)
    lines = kept.lines.astype("<u4").tobytes()
    return {
        "values": _encode_values(kept.values),
        "labels": kept.labels.astype(np.uint8).tobytes(),
        "lines": lines,
    }


def _encode_logarithms(fit: Fit, names: Sequence[str]) -> dict[str, str] | None:
    return {name: item.column for name in names if (item := fit.get_encoding(name)).is_logarithm} or None


def _encode_candidates(rows: Rows, fit: Fit) -> CandidateKeys | None:
    complete = rows.select_rows(~np.isnan(rows.values).any(axis=1) | rows.is_imputed)
    if not (fit.stepwise and complete):
        return None
    return CandidateKeys(
        names=rows.columns,
        order=tuple(rows.columns.index(name) for name, _ in fit.stepwise),
        f_to_enter=tuple(f_value for _, f_value in fit.stepwise),
        values=_encode_values(complete.values),
        lines=complete.lines.astype("<u4").tobytes(),
        logarithms=_encode_logarithms(fit, rows.columns),
    )


def encode_rows(scene: Scene) -> dict[str, Any]:
    """Return the fields of `SceneKeys` that hold the rows of `scene` and the record of their fit."""
    rows, fit = scene.rows, scene.fit
    read_options = dict[Any, str](fit.read_options) or None
    keys: dict[str, Any] = {
        "estimated": fit.state == FitState.DETACHED,
        "divisor": fit.estimator.divisor,
        "shrinkage": fit.estimator.shrinkage,
        "pooling": fit.estimator.pooling or None,
        "logarithms": _encode_logarithms(fit, scene.features),
        "categories": {
            name: CategoryKeys(column=item.column, value=item.level, values=item.levels)
            for name, item in fit.encodings.items()
            if item.level is not None
        }
        or None,
        "fills": dict(fit.fills) or None,
    }
    if fit.automatic:
        candidates = _encode_candidates(rows, fit) if rows else None
        keys["chosen"] = ChosenKeys(settings=list_settings(fit.automatic), candidates=candidates)
    if not rows:
        return keys | {"read": read_options}
    origin, split, is_held_out = rows.origin, rows.test_split, rows.flags != 0
    source = ", ".join(origin.paths) or origin.title
    keys["data"] = DataKeys(
        source=source,
        paths=None if origin.paths == _infer_paths(source, origin.label) else origin.paths,
        label=origin.label,
        skipped=origin.skipped_count,
        seed=origin.seed,
        read=read_options,
        edits=sorted(origin.edits) or None,
        fitted="yes" if scene.is_fitted else "modified" if scene.has_training_rows else "no",
        imputed=rows.is_imputed,
        group=origin.group_column,
        groups=None if rows.groups is None else rows.groups.astype("<i4").tobytes(),
        id=origin.id_column,
        ids=rows.ids.tolist() if origin.id_column and rows.ids is not None else None,
        **_encode_arrays(rows, scene.features, ~is_held_out),
    )
    if is_held_out.any():
        keys["held_out"] = HeldOutKeys(
            test=split.path if isinstance(split, TableSplit) else split.description if split else None,
            skipped=(split.skipped_count or None) if isinstance(split, TableSplit) else None,
            flags=rows.flags.astype(np.uint8).tobytes(),
            **_encode_arrays(rows, scene.features, is_held_out),
        )
    return keys
