from window_process import run_script


def test_uncaught_exception_shows_a_message_and_keeps_the_scene(tmp_path):
    script = """
install_exception_handler(window)
QTimer.singleShot(0, lambda: 1 / 0)
def print_message():
    print(get_application().activeModalWidget().text(), store.scene == load_example("case5"), flush=True)
    os._exit(0)
QTimer.singleShot(500, print_message)
"""
    assert run_script(script, tmp_path).stdout.strip().endswith("you can save it. True")


def test_quitting_during_a_background_task_exits_cleanly(tmp_path):
    script = """
store.open_scene(edits.add_features(load_example('case5'), 200))
window.answer_tabs.setCurrentIndex(2)
QTimer.singleShot(400, lambda: (print(window.errors_panel.report.is_finished), window.close()))
"""
    run = run_script(script, tmp_path)
    assert (run.returncode, run.stdout.strip(), "Traceback" in run.stderr) == (0, "False", False)


def test_heavy_libraries_load_after_the_first_frame(tmp_path):
    script = """
from quadrica.gui.tasks.runner import TaskRunner
def print_loaded_libraries():
    print([name for name in ("polars", "scipy", "typst", "PIL") if name in sys.modules], flush=True)
window.grab()
print_loaded_libraries()
preload_modules(window)
window.findChildren(TaskRunner)[-1].finished.connect(lambda: (print_loaded_libraries(), os._exit(0)))
"""
    assert run_script(script, tmp_path).stdout.splitlines() == ["[]", "['polars', 'scipy']"]
