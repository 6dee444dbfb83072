import pytest

from quadrica.gui.state.document import Document
from quadrica.model.document import edits
from quadrica.model.errors import InputError
from quadrica.model.io.scenes.examples import load_example

SCENE = load_example("case5")


def preview_mean(document, mean):
    document.preview_edit("Move mean", lambda scene: edits.set_mean(scene, 0, mean))


def test_previews_become_one_undo_step():
    document = Document(SCENE)
    for x in (7, 8):
        preview_mean(document, [x, 0])
    assert (document.committed_scene, document.is_dirty) == (SCENE, False)
    document.commit_preview()
    assert (document.scene.classes[0].mean, document.history.step_count, document.is_dirty) == (
        (8, 0),
        1,
        True,
    )
    document.undo()
    assert (document.scene, document.is_dirty) == (SCENE, False)


def test_preview_without_a_change_adds_no_undo_step():
    document = Document(SCENE)
    preview_mean(document, SCENE.classes[0].mean)
    document.commit_preview()
    assert (document.history.step_count, document.is_previewing) == (0, False)


def test_invalid_edit_leaves_the_scene_unchanged():
    document = Document(SCENE)
    with pytest.raises(InputError):
        document.preview_edit("Edit", lambda scene: edits.set_covariance(scene, 0, [[1, 2], [2, 1]]))
    assert (document.scene, document.is_previewing) == (SCENE, False)
