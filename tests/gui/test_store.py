from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import (
    QApplication,
)

from quadrica.gui.store import Store
from quadrica.model.document import edits
from quadrica.model.io.scenes.examples import load_example


def test_exception_in_a_subscriber_affects_neither_others_nor_the_history(app, qtbot):
    app.store.subscribe(app.window, lambda: app.scene.case, lambda: 1 / (app.scene.case.number - 3))
    observed = []
    app.store.subscribe(app.window, lambda: app.scene.case, lambda: observed.append(app.scene.case.number))
    with qtbot.captureExceptions() as exceptions:
        app.press_keys("3", "Ctrl+Z", "Ctrl+Y", "Ctrl+Z")
    assert (observed, [kind for kind, *_ in exceptions]) == ([5, 3, 5, 3, 5], [ZeroDivisionError] * 2)


def test_subscription_of_a_lambda_ends_with_its_owner():
    store, owner, calls = Store(load_example("case5")), QObject(), []
    store.subscribe(owner, lambda: store.selected_class, lambda: calls.append(store.selected_class))
    store.select_class(1)
    store.select_class(1)
    owner.deleteLater()
    QApplication.sendPostedEvents(owner, QEvent.Type.DeferredDelete)
    store.select_class(2)
    assert calls == [None, 1]


def test_undo_and_redo_keep_the_selected_items():
    store = Store(edits.add_points(load_example("case5"), [[1, 1]]))
    store.apply_edit("Remove", lambda scene: edits.remove_points(edits.remove_class(scene, 0), [0]))
    assert store.view.point is None
    store.select_point(0)
    store.select_class(0)
    store.select_pair((0, 1))
    store.undo()
    assert (store.selected_class, store.selected_pair, store.scene_to_save.view.point) == (1, (1, 2), 1)
    store.redo()
    assert (store.selected_class, store.selected_pair, store.view.point) == (0, (0, 1), 0)


def test_opening_a_scene_clears_the_selected_class_and_pair():
    store = Store(scene := load_example("case5"))
    store.select_class(1)
    store.select_pair((0, 1))
    store.open_scene(scene)
    assert (store.selected_class, store.selected_pair, store.view.point) == (None, None, 0)
