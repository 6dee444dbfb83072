import time

from quadrica.gui.store import Store
from quadrica.gui.tasks.latest import LatestTask
from quadrica.gui.tasks.runner import TaskRunner
from quadrica.model.io.scenes.examples import load_example


def test_value_is_recomputed_for_changed_inputs(qtbot, monkeypatch):
    monkeypatch.setattr(TaskRunner, "is_synchronous", True)
    store = Store(load_example("case5"))
    task = LatestTask(
        store, store, lambda: store.selected_class, lambda: lambda _: [f"class {store.selected_class}"]
    )
    for index in (1, 2):
        store.select_class(index)
        assert not task.is_current
        qtbot.waitUntil(lambda: task.is_finished)
        assert task.value == f"class {index}"


def test_exception_in_the_job_reaches_the_main_thread(qtbot):
    store = Store(load_example("case5"))
    with qtbot.captureExceptions() as exceptions:
        task = LatestTask(store, store, lambda: 1, lambda: lambda _: [1 / 0])
        qtbot.waitUntil(lambda: bool(exceptions))
        qtbot.wait(50)
    assert ([kind for kind, *_ in exceptions], task.is_finished) == ([ZeroDivisionError], False)


def test_changed_inputs_cancel_the_running_job(qtbot):
    store, started_inputs = Store(load_example("case5")), []

    def create_job():
        started_inputs.append(index := store.selected_class)

        def compute(progress):
            for _ in range(2000 if index is None else 0):
                progress(0.5)
                time.sleep(0.005)
            yield "result"

        return compute

    task = LatestTask(store, store, lambda: [store.selected_class], create_job)
    qtbot.waitUntil(lambda: task.fraction == 0.5)
    store.select_class(1)
    qtbot.waitUntil(lambda: task.is_finished, timeout=3000)
    assert started_inputs == [None, 1]
