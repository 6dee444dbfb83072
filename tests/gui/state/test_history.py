"""The undo history's byte limit and saved state."""

import gc
import tracemalloc

import numpy as np
from oracles import build_scene

from quadrica.gui.state.history import History
from quadrica.gui.store import Store
from quadrica.model.document import edits
from quadrica.model.document.sampling import sample_scene
from quadrica.model.io.scenes.examples import load_example

SCENE = load_example("case5")


def add_sample(scene, seed):
    """Return `scene` with 50,000 rows of 22 bytes: two floats, a label, a flag and a line number."""
    return sample_scene(scene, 50_000, seed)


def test_covariance_edits_retain_bounded_memory_and_the_newest_steps():
    store = Store(build_scene(np.eye(2, 256)))
    tracemalloc.start()
    try:
        for variance in range(2, 122):
            matrix = np.diag([variance, *[1.0] * 255])
            store.apply_edit("Edit", lambda scene, matrix=matrix: edits.set_covariance(scene, 0, matrix))
            _ = store.scene.classes[0].covariance.precision  # as the worked solution caches it
        gc.collect()
        retained_bytes = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert retained_bytes < 150e6
    for _ in range(30):
        store.undo()
    assert store.scene.classifier.covariances[0, 0, 0] == 91


def test_shared_dataset_is_not_counted_for_each_step():
    history, scene = History(max_bytes=500_000), add_sample(SCENE, 0)
    for x in range(20):
        history.push("Move", scene, scene := edits.set_mean(scene, 0, [x, 0]))
    assert history.step_count == 20


def test_replaced_datasets_are_counted():
    history, scene = History(max_bytes=3_500_000), SCENE
    for seed in range(8):
        history.push("Sample", scene, scene := add_sample(scene, seed))
    sources = [history.undo().rows.origin.name for _ in range(history.step_count)]
    assert sources == ["sample, seed 6", "sample, seed 5", "sample, seed 4"]


def test_newest_step_survives_the_limit_and_a_dropped_save_stays_unsaved():
    history, first, second = History(max_bytes=1), add_sample(SCENE, 1), add_sample(SCENE, 2)
    history.push("Sample", SCENE, first)
    history.push("Sample", first, second)
    assert (history.undo(), history.can_undo, history.is_saved) == (first, False, False)


def test_saved_state_follows_undo_and_redo_but_not_a_new_branch():
    history, moved = History(), edits.set_mean(SCENE, 0, [9, 9])
    history.push("Move", SCENE, moved)
    history.mark_saved()
    history.undo()
    assert not history.is_saved
    assert (history.redo(), history.is_saved) == (moved, True)
    history.undo()
    history.push("Move", SCENE, edits.set_mean(SCENE, 0, [1, 1]))
    assert (history.is_saved, history.can_redo) == (False, False)
