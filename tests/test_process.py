"""Behaviour of the whole process: standard streams, signals, the environment and output files."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from quadrica.main import main
from quadrica.model.commands import examples

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, signals and a POSIX shell")

TABLE = "x1,x2,class\n0,0,A\n2,0,A\n0,2,A\n2,2,A\n4,0,B\n6,0,B\n4,2,B\n6,2,B\n"
QUADRICA = [sys.executable, "-m", "quadrica.main"]


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text(TABLE)
    Path("new.csv").write_text("x1,x2\n1,1\n")


def run_process(command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False, **options)


def run_redirected(arguments, redirection):
    return run_process(["sh", "-c", f'exec "$@" {redirection}', "sh", *QUADRICA, *arguments.split()])


@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "closed")])
@pytest.mark.parametrize("arguments", ["report case5", "classify case5 new.csv", "--version", "fit --help"])
def test_unwritable_standard_output_gives_one_line(arguments, redirection, cause):
    result = run_redirected(arguments, redirection)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "standard output" in line, cause in line) == (2, True, True)


def test_export_needs_no_standard_output():
    result = run_redirected("export case5 out.svg", ">&-")
    assert (result.returncode, result.stderr, "</svg>" in Path("out.svg").read_text()) == (0, "", True)


def test_unwritable_standard_error_keeps_the_result():
    result = run_redirected("classify case5 new.csv", "2>/dev/full")
    assert (result.returncode, result.stdout[:14]) == (0, "x1,x2,decision")


def test_closed_pipe_is_not_an_error():
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end, "wb") as pipe:
        result = subprocess.run(
            [*QUADRICA, "classify", "case5", "new.csv"], stdout=pipe, stderr=subprocess.PIPE, check=False
        )
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("error_number", [errno.EIO, errno.EPIPE])
def test_other_os_error_is_not_attributed_to_standard_output(monkeypatch, capfd, error_number):
    def raise_os_error(_):
        raise OSError(error_number, "Failure", "other.json")

    monkeypatch.setattr(examples, "load_example", raise_os_error)
    assert main(["examples"]) == 2
    print("still open")
    output, message = capfd.readouterr()
    assert (output, "other.json" in message, "output" in message) == ("still open\n", True, False)


@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_signal_during_classify_removes_the_partial_file(signal_name):
    script = f"""
import os, signal, sys, time
from quadrica.main import main
signal.signal(signal.{signal_name}, signal.SIG_DFL)  # the test runner may be under nohup
os.fsync = lambda _: (print(file=sys.stderr, flush=True), [time.sleep(0.05) for _ in range(1200)])
sys.exit(main("classify case5 new.csv -o out.csv".split()))
"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        while process.stderr.readline().strip():
            pass
        assert len(os.listdir()) == 3
        process.send_signal(signal.Signals[signal_name])
        assert (process.wait(30), process.stderr.read()) == (128 + signal.Signals[signal_name], b"")
    assert sorted(os.listdir()) == ["new.csv", "train.csv"]


def test_export_without_a_display_does_not_load_the_gtk_theme():
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    environment |= {"QT_QPA_PLATFORMTHEME": "gtk3", "QT_LOGGING_RULES": "qt.core.library.debug=true"}
    result = run_process([*QUADRICA, "export", "case5", "out.png"], env=environment)
    assert (result.returncode, Path("out.png").read_bytes()[:4]) == (0, b"\x89PNG")
    # The log shows an attempt to load the theme even where GTK is not installed.
    assert ("libqoffscreen" in result.stderr, "libqgtk3" in result.stderr) == (True, False)


def test_presentation_follows_the_window_to_another_screen():
    screens = [
        {"name": name, "x": x, "y": 0, "width": 1600, "height": 1000} for name, x in (("A", 0), ("B", 1600))
    ]
    Path("screens.json").write_text(json.dumps({"screens": screens}))
    script = """
from PySide6.QtTest import QTest
from quadrica.gui.app import make_window
from quadrica.model.io.scenes.examples import load_example
window = make_window(load_example("case5"))
window.show()
for x in (10, 1610, 10):
    window.setGeometry(x, 10, 1300, 700)
    QTest.qWait(50)
    window.start_presentation()
    QTest.qWait(50)
    print(window.screen().name(), window.presentation.geometry().center().x() // 1600)
    window.presentation.close()
window.close()
"""
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    result = run_process([sys.executable, "-c", script], env=environment)
    assert result.stdout.splitlines() == ["A 0", "B 1", "A 0"], result.stderr


def test_file_open_event_of_macos_opens_the_scene(tmp_path):
    script = """
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
import quadrica
from quadrica.gui.app import launch

def open_file(window):
    for name in ("-c", "scene.json"):  # the first is an argument of the process
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(name))
    QTimer.singleShot(1500, lambda: (print(window.store.scene.case.number), window.close()))

quadrica.save_scene("case2", "scene.json")
launch(quadrica.load_scene("case5"), None, None, open_file)
"""
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": str(tmp_path)}
    assert run_process([sys.executable, "-c", script], env=environment).stdout == "2\n"


def test_run_script_finds_the_checkout_through_a_symbolic_link(tmp_path):
    checkout = Path(__file__).resolve().parents[1]
    Path("link").symlink_to(checkout / "run")
    for name, body in {"uv": "pwd -P", "dpkg-query": "echo ok installed"}.items():
        Path(name).write_text(f"#!/bin/sh\n{body}\n")
        Path(name).chmod(0o755)
    result = run_process(["./link", "uv"], env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert result.stdout == f"{checkout}\n"


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("fit train.csv -o", "test.csv", TABLE),
        ("fit train.csv -o", "table.json", TABLE),
        ("fit train.csv -o", "map.json", '{"type": "FeatureCollection", "features": []}'),
        ("fit train.csv -o", "report.json", '{"classes": ["A", "B"], "features": ["x"], "mean": 1}'),
        ("classify case5 new.csv -o", "scene", '{"format": 1, "features": ["x", "y"]}'),
        ("classify case5 new.csv -o", "archive.csv", "PK\3\4\0,"),
        ("export case5", "table.svg", TABLE),
    ],
)
def test_file_of_another_kind_is_not_replaced(capfd, command, name, content):
    Path(name).write_text(content)
    assert main([*command.split(), name]) == 2
    assert (name in capfd.readouterr().err, Path(name).read_text()) == (True, content)


@pytest.mark.parametrize("create_link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "input_name", "link_name"),
    [
        ("fit train.csv -o", "train.csv", "link.json"),
        ("classify scene.json train.csv -o", "train.csv", "link.csv"),
        ("classify scene.json train.csv -o", "scene.json", "link.csv"),
        ("export scene.json", "scene.json", "link.svg"),
    ],
)
def test_input_is_not_replaced_through_a_link(capfd, create_link, command, input_name, link_name):
    assert main(["fit", "train.csv", "-o", "scene.json"]) == 0
    content = Path(input_name).read_bytes()
    create_link(input_name, link_name)
    assert main([*command.split(), link_name]) == 2
    assert ("also an input" in capfd.readouterr().err, Path(input_name).read_bytes()) == (True, content)


@pytest.mark.parametrize(
    "command",
    [
        "fit train.csv -o out.json",
        "classify case5 new.csv -o out.csv",
        *(f"export case5 out.{suffix}" for suffix in ("png", "svg", "pdf")),
    ],
)
def test_earlier_output_is_replaced(qapp, command):
    assert [main(command.split()) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_handwritten_scene_is_replaced(encoding):
    Path("scene.json").write_text('{ "classes": [\n {"name": "a", "mean": [0]} ] }', encoding)
    assert main(["fit", "train.csv", "-o", "scene.json"]) == 0
    assert json.loads(Path("scene.json").read_bytes())["features"] == ["x1", "x2"]
