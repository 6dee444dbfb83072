"""A sample follows its classes, or is marked as stale."""

import numpy as np
import pytest
from pytest import approx
from scene_builders import set_rows_excluded

from quadrica.model.document import edits, row_edits
from quadrica.model.document.sampling import sample_scene, update_sample
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene

SCENE = edits.create_default_scene()


@pytest.mark.parametrize("count", [300, (100, 200)])
def test_four_times_the_covariance_doubles_the_deviations(count):
    before = parse_scene(serialise_scene(sample_scene(SCENE, count, 7)).decode())
    after = update_sample(before, edits.set_covariance(before, 0, 4 * np.eye(2)))
    factors = np.where(before.data.labels == 0, 2, 1)[:, None]
    assert (after.data.values, after.rows.origin.seed) == (approx(factors * before.data.values), 7)


@pytest.mark.parametrize(("count", "expected"), [(2_000, 0.9), ((1_000, 1_000), 0.5)])
def test_only_a_sample_of_the_mixture_follows_the_priors(count, expected):
    before = sample_scene(SCENE, count, 0)
    after = update_sample(before, edits.set_priors(before, [0.9, 0.1]))
    assert (after.data.labels == 0).mean() == approx(expected, abs=0.03)


def test_an_added_class_gets_rows():
    before = sample_scene(load_example("case5"), (20, 20, 20), 0)
    assert update_sample(before, edits.add_class(before, (9, 9))).data.count_class_rows().tolist() == [20] * 4


@pytest.mark.parametrize(
    "build_scene",
    [
        lambda: sample_scene(SCENE, 50_000, 0),
        lambda: row_edits.add_rows(sample_scene(SCENE, 50, 0), np.ones((1, 2)), 0),
        lambda: row_edits.move_row(sample_scene(SCENE, 50, 0), 3, (0, 1), np.ones(2)),
        lambda: set_rows_excluded(sample_scene(SCENE, 50, 0), np.array([3]), True),
    ],
    ids=["large", "painted", "moved", "excluded"],
)
def test_large_or_edited_samples_are_kept_and_marked_as_stale(build_scene):
    before = build_scene()
    assert update_sample(before, edits.rename_class(before, 0, "a")).data is before.data
    after = update_sample(before, edits.set_mean(before, 0, (5, 5)))
    reopened = parse_scene(serialise_scene(after).decode())
    assert np.array_equal(reopened.rows.values, before.rows.values)
    assert (reopened.rows.origin.name, reopened.rows.origin.seed) == ("stale sample", None)
