import os
import subprocess
import sys
import time

import pytest
from document_helpers import SCENE_JSON, get_mean, linux_only, read_mean, set_mean
from driver import Driver
from PySide6.QtCore import QStandardPaths
from window_process import run_script

from quadrica.model.document import edits

CRASH_SCRIPT = """
import os, sys
from pathlib import Path
from PySide6.QtTest import QTest
from quadrica.gui.app import make_window
from quadrica.model import load
from quadrica.model.document import edits
windows = [make_window(load(name), Path(name)) for name in sys.argv[1:]]
for x, window in enumerate(windows, start=3):
    window.store.apply_edit("Move mean", lambda scene: edits.set_mean(scene, 0, [x]))
    while not window.recovery.file.path.exists():
        QTest.qWait(10)
os._exit(9)
"""


@pytest.fixture
def recovery_directory(tmp_path, monkeypatch):
    """Request this before `app`."""
    data_directory = tmp_path / "Quadrica" / "Quadrica"
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(data_directory))
    (data_directory / "unsaved").mkdir(parents=True)
    return data_directory / "unsaved"


@pytest.mark.skipif(sys.platform != "linux", reason="finds the recovery file through XDG_DATA_HOME")
def test_unsaved_scene_is_recovered_after_a_kill(tmp_path, monkeypatch):
    killed = run_script(
        "store.apply_edit('', lambda s: edits.set_mean(s, 0, [7, 7]))\n"
        "QTimer.singleShot(1500, lambda: os.kill(os.getpid(), 9))",
        tmp_path,
    )
    assert killed.returncode == -9
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "Quadrica" / "Quadrica"))
    app = Driver()
    recovery = app.window.recovery
    app.expect_dialogs("Restore")
    app.window.offer_recoveries()
    assert (app.scene.classes[0].mean, app.store.document.is_dirty) == ((7, 7), True)
    app.close()
    assert not list(recovery.file.path.parent.iterdir())


@linux_only
def test_every_recovery_is_offered_by_name_and_time_and_keeps_its_path(recovery_directory, app, tmp_path):
    paths = [tmp_path / os.fsdecode(b"caf\xe9.json"), tmp_path / "second.json"]
    for path in paths:
        path.write_text(SCENE_JSON % 0)
    subprocess.run(
        [sys.executable, "-c", CRASH_SCRIPT, *(path.name for path in paths)],
        env={**os.environ, "XDG_DATA_HOME": str(tmp_path)},
        cwd=tmp_path,
        timeout=60,
        check=False,
    )
    for path in recovery_directory.glob("*.json"):
        timestamp = time.mktime((2026, 5, 17, 14, int(read_mean(path)), 0, 0, 0, -1))
        os.utime(path, (timestamp, timestamp))
    paths[1].write_text(SCENE_JSON % 77)
    app.expect_dialogs("Restore", "Restore")
    app.window.offer_recoveries()
    assert '"second.json", from 2026-05-17 at 14:04' in app.messages[0]
    assert '.json", from 2026-05-17 at 14:03' in app.messages[1]
    (second_window,) = app.window.recovery_windows
    assert (second_window.isVisible(), second_window.documents.save(), read_mean(paths[0])) == (True, True, 3)
    app.expect_dialogs("Overwrite")  # this file changed after the crash
    app.trigger_menu("File", "Save")
    assert read_mean(paths[1]) == 4


def test_recovery_files_without_origin_are_each_offered(recovery_directory, app):
    for index, content in enumerate([SCENE_JSON % 1, SCENE_JSON % 2, "{", SCENE_JSON % 4]):
        path = recovery_directory / f"{index}.json"
        path.write_text(content)
        os.utime(path, (1e9 - index, 1e9 - index))
    app.expect_dialogs("Not now", "Discard", "Restore", "OK", "Restore")
    app.window.offer_recoveries()
    assert (get_mean(app.store), app.store.document.path, app.window.isWindowModified()) == (4, None, True)
    assert [path.name for path in sorted(recovery_directory.glob("?.json"))] == ["0.json", "2.json"]
    assert read_mean(app.window.recovery.file.path) == 4


def test_recovery_file_of_running_window_is_not_offered_and_save_deletes_it(
    recovery_directory, app, scene_path, qtbot
):
    set_mean(app.store, 3)
    qtbot.waitUntil(app.window.recovery.file.path.exists)
    other = Driver()
    other.window.offer_recoveries()
    other.close()
    app.trigger_menu("File", "Save")
    qtbot.waitUntil(lambda: not app.window.recovery.file.path.exists())
    assert app.messages == []


def test_failed_recovery_write_is_reported(recovery_directory, app, qtbot):
    recovery_directory.rmdir()
    recovery_directory.write_text("a file, so the directory cannot be created")
    app.click((8, 8))
    qtbot.waitUntil(lambda: "Save your work" in app.window.status_bar.message)


def test_each_edited_slide_has_a_recovery_file_until_the_presentation_closes(
    recovery_directory, app, qtbot, tmp_path
):
    (deck := tmp_path / "deck").mkdir()
    for index in range(3):
        (deck / f"{index}.json").write_text(SCENE_JSON % 0)
    app.expect_dialogs(deck)
    app.press_keys("Shift+F5")
    presentation = app.window.presentation
    for x in (5, 7):
        presentation.slide.store.apply_edit("Move mean", lambda scene, x=x: edits.set_mean(scene, 0, [x]))
        presentation.turn_pages(1)
    qtbot.waitUntil(lambda: len(list(recovery_directory.glob("*.json"))) == 2)
    assert sorted(map(read_mean, recovery_directory.glob("*.json"))) == [5, 7]
    app.expect_dialogs("Cancel")
    app.window.lectures.present_lecture()
    assert len(presentation.pages) == 3
    app.expect_dialogs("Discard")
    presentation.close()
    assert not list(recovery_directory.iterdir())
