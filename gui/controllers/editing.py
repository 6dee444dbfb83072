"""Commands that several controls share: an edit, with its selection change and status message."""

from dataclasses import replace

from quadrica.model.arrays import Floats
from quadrica.model.document import edits
from quadrica.model.errors import InputError
from quadrica.model.rules.families import check_rule_applies

from ..store import Store


def add_points(store: Store, points: Floats) -> bool:
    """Append the test `points` (n, d) and select the last. Return whether they were added."""
    is_added = store.try_edit("Add point", lambda scene: edits.add_points(scene, points))
    if is_added:
        store.select_point(len(store.scene.points) - 1)
    return is_added


def add_class(store: Store, mean: Floats | None = None) -> None:
    """Append a class at `mean` (d,), or at a free position in the view, and select it."""
    position = store.projection.find_free_position() if mean is None else mean
    if store.try_edit("Add class", lambda scene: edits.add_class(scene, position)):
        store.select_class(len(store.scene.classes) - 1)


def remove_class(store: Store, index: int) -> None:
    """Remove class `index`."""
    name = store.scene.names[index]
    if store.try_edit("Remove class", lambda scene: edits.remove_class(scene, index)):
        store.select_class(None)
        store.post_message(f"Removed {name}. Undo brings it back.")


def delete_selected(store: Store) -> None:
    """Delete the selected class, or else the selected test point."""
    if store.selected_class is not None:
        remove_class(store, store.selected_class)
    elif (index := store.view.point) is not None:
        store.try_edit("Delete point", lambda scene: edits.remove_points(scene, [index]))


def select_next(store: Store) -> None:
    """Select the next class or test point, in that order, wrapping around."""
    class_count, points = len(store.scene.classes), len(store.scene.points)
    current_position = store.selected_class
    if current_position is None and store.view.point is not None:
        current_position = class_count + store.view.point
    position = 0 if current_position is None else (current_position + 1) % (class_count + points)
    if position < class_count:
        store.select_class(position)
    else:
        store.select_point(position - class_count)


def set_rule(store: Store, rule: str) -> None:
    """Set the decision rule, a key of RULE_TITLES."""
    store.try_edit("Change rule", lambda scene: edits.set_rule(scene, name=rule))


def set_comparison(store: Store, rule: str | None) -> None:
    """Set the rule that is drawn dashed, or say why it does not apply."""
    try:
        check_rule_applies(rule or "bayes", len(store.scene.classes))
    except InputError as error:
        store.post_message(str(error), is_error=True)
    store.set_view(compare=rule)


def toggle_pin(store: Store) -> None:
    """Pin the current boundary for comparison, or remove the pinned one."""
    if store.scene.pinned:
        store.try_edit("Unpin boundary", lambda scene: replace(scene, pinned=None))
    else:
        store.try_edit("Pin boundary", edits.pin_boundary)
