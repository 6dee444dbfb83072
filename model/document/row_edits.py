"""Edits of a scene's rows, after which fitted classes follow. Row indices refer to `Scene.all_rows`."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..arrays import Array, Floats, Indices, Mask, as_finite_array
from ..data.dataset import Dataset
from ..errors import InputError, Remedy
from ..estimation.row_pool import EXCLUDED, EXTERNAL, TEST, RowPool, create_pool
from ..formatting import format_count, quote_text
from .fitting import has_proportional_priors, refit_classes, set_priors_from_data
from .scene import Scene

CONDITION_PREFIX = "the rows where "
"""The start of the `test_origin` of rows that a condition selected."""
PAINTED_LINE = 0
"""The line number of a row that comes from no file."""


def get_pool(scene: Scene) -> RowPool:
    """Return all rows of `scene` with their flags."""
    if not scene.data:
        raise InputError("The scene has no rows. Open a table or draw a sample first.")
    return scene.pool or create_pool(scene.data)


def store_pool(scene: Scene, pool: RowPool) -> Scene:
    """Set the rows of `scene` without refitting."""
    if not pool.fit_rows:
        raise InputError("That would leave no rows in the fit. Keep some rows of every class.")
    if not pool.has_flag(TEST).any():
        pool = RowPool(pool.rows, pool.flags)
    return replace(scene, data=pool.fit_rows, pool=pool if pool.flags.any() else None)


def apply_pool(scene: Scene, pool: RowPool) -> Scene:
    """Set the rows of `scene`. Fitted classes follow, and so do priors that were the class proportions."""
    changed = store_pool(scene, pool)
    if scene.fitted != "yes":
        return changed
    if not (counts := np.bincount(pool.fit_rows.labels, minlength=len(scene.classes))).all():
        raise InputError(
            f"That would leave class {quote_text(scene.names[int(counts.argmin())])} no rows to fit. "
            "Keep some of its rows, or remove the class first."
        )
    if has_proportional_priors(scene) and all(spec.prior is not None for spec in scene.classes):
        changed = set_priors_from_data(changed)
    return refit_classes(changed, scene.estimator)


def set_excluded(scene: Scene, rows: Indices, is_excluded: bool) -> Scene:
    """Exclude `rows` (m,), or restore each to the fit or the test set that it was in."""
    pool = get_pool(scene)
    flags = pool.flags.copy()
    flags[rows] = flags[rows] & (TEST | EXTERNAL) | (EXCLUDED if is_excluded else 0)
    return apply_pool(scene, replace(pool, flags=flags))


def add_rows(scene: Scene, values: Floats, class_index: int) -> Scene:
    """Append the rows `values` (m, d) to class `class_index`."""
    empty = np.empty((0, len(scene.features))), np.empty(0, np.uint8), np.empty(0, np.uint32)
    pool = get_pool(scene) if scene.data else create_pool(Dataset(*empty, len(scene.classes), "painted rows"))
    count = len(values)
    rows = pool.rows.append_rows(
        as_finite_array(values, "A row"), np.full(count, class_index), np.full(count, PAINTED_LINE)
    )
    return apply_pool(scene, replace(pool, rows=rows, flags=np.pad(pool.flags, (0, count))))


def move_row(scene: Scene, row: int, axes: tuple[int, ...], position: Floats) -> Scene:
    """Set the features `axes` of `row` to `position` (len(axes),)."""
    pool = get_pool(scene)
    values = pool.rows.values.copy(order="F")
    values[row, list(axes)] = as_finite_array(position, "A row")
    return apply_pool(
        scene, replace(pool, rows=pool.rows.record_edit("moved-row")).replace_rows(values=values)
    )


def clear_test_rows(pool: RowPool) -> RowPool:
    """Return `pool` without a test set: rows of a second table are removed, and the others join the fit."""
    is_kept = ~pool.has_flag(EXTERNAL)
    return RowPool(pool.rows.select_rows(is_kept), pool.flags[is_kept] & EXCLUDED)


def mark_test_rows(pool: RowPool, is_test: Mask, origin: str) -> RowPool:
    """Make the rows `is_test` (n,) the test set of `pool`, which has none. `origin` describes them."""
    if not is_test.any() or is_test.all():
        raise InputError(
            f"The test set ({origin}) has {format_count(int(is_test.sum()), 'row')} of {len(pool):,}. "
            "Choose one that holds some rows and leaves others to fit."
        )
    return RowPool(pool.rows, pool.flags | is_test * np.uint8(TEST), origin)


def split_rows(pool: RowPool, fraction: float, seed: int) -> RowPool:
    """Make a random `fraction` of each class the test set. The rows depend on `seed`, not on exclusions."""
    if not 0 < fraction < 1 or seed < 0:
        raise InputError(
            f"The test fraction is {fraction:g} and the seed {seed}. Use a fraction between 0 and 1, such "
            "as 0.3, and a seed of 0 or more."
        )
    pool, generator = clear_test_rows(pool), np.random.default_rng(seed)
    is_test = np.zeros(len(pool), bool)
    for class_index in range(pool.rows.class_count):
        rows = np.flatnonzero(pool.rows.labels == class_index)
        is_test[generator.permutation(rows)[: min(round(fraction * len(rows)), len(rows) - 1)]] = True
    return mark_test_rows(pool, is_test, f"a random {100 * fraction:g}% of each class, seed {seed}")


def find_split_settings(pool: RowPool) -> tuple[float, int] | None:
    """Return the fraction and seed with which `split_rows` gives the test set of `pool`, if there are any."""
    if match := re.fullmatch(r"a random ([\d.]{1,9})% of each class, seed (\d{1,20})", pool.test_origin):
        settings = round(float(match[1]) / 100, 12), int(match[2])
        with suppress(InputError):
            return settings if split_rows(pool, *settings) == pool else None
    return None


def format_saved_rows(scene: Scene) -> str:
    """Return a phrase for the data that a file of `scene` holds, or "" if there are none."""
    columns = f" in all {len(scene.candidates.names):,} candidate columns" if scene.candidates else ""
    return f"{format_count(len(scene.all_rows), 'row')} of data{columns}" if scene.all_rows else ""


def format_logarithm_name(column: str) -> str:
    """Return the name of the feature that is the natural logarithm of `column`."""
    return f"ln({column})"


def compute_logarithm(values: Floats, lines: Array, column: str) -> Floats:
    """Return the natural logarithm of the `values` (n,) of `column`, whose line numbers are `lines` (n,)."""
    if (is_invalid := values <= 0).any():
        first = int(is_invalid.argmax())
        raise InputError(
            f"{quote_text(column)} has no logarithm in {format_count(int(is_invalid.sum()), 'row')} with a "
            f"value of 0 or less, such as {values[first]:g} on line {lines[first]}.",
            Remedy("Use it without the logarithm"),
        )
    return np.log(values)
