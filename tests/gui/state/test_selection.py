from quadrica.gui.state.selection import Selection
from quadrica.model.document import edits
from quadrica.model.io.scenes.examples import load_example

SCENE = edits.add_points(load_example("case5"), [[1, 1], [2, 2]])


def test_indices_follow_their_items_when_earlier_ones_are_removed():
    selection = Selection()
    selection.select_class(SCENE, 2)
    selection.select_pair(SCENE, (1, 2))
    selection.select_point(SCENE, 1)
    scene = edits.remove_points(edits.remove_class(edits.set_mean(SCENE, 2, [9, 9]), 0), [0])
    assert selection.get_class_index(scene) == 1
    assert selection.get_pair_indices(scene) == (0, 1)
    assert selection.get_point_index(scene) == 0


def test_removed_items_are_not_replaced_by_others():
    selection = Selection()
    selection.select_class(SCENE, 1)
    selection.select_pair(SCENE, (0, 1))
    selection.select_point(SCENE, 1)
    scene = edits.remove_points(edits.add_class(edits.remove_class(SCENE, 1), [0, 0]), [1])
    assert selection.get_class_index(scene) is None
    assert selection.get_pair_indices(scene) is None
    assert selection.get_point_index(scene) is None
