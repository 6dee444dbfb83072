"""The behaviour of Windows and macOS, as their documentation describes it, simulated on any platform."""

import codecs
import errno
import io
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from quadrica.main import main
from quadrica.model import InputError, shell_quoting
from quadrica.model.io.files import make_portable_stem, open_atomic
from quadrica.model.io.scenes.decks import list_scene_paths, save_order

TABLE = "x,y,class\n0,0,A\n2,0,A\n0,2,A\n2,3,A\n4,0,B\n6,0,B\n4,2,B\n6,3,B\n"
CURVE = "learning-curve circle --sizes 5,9 --repeats 2"


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text(TABLE)


def raise_sharing_violation(*_):
    raise PermissionError(errno.EACCES, "Access is denied")


@pytest.mark.parametrize("encoding", ["cp437", "cp1252"])
@pytest.mark.parametrize("command", ["report case5", CURVE, "fit train.csv", "report --help", "report ω"])
def test_streams_with_a_legacy_encoding_receive_utf8(monkeypatch, command, encoding):
    streams = [io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2)]
    monkeypatch.setattr(sys, "stdout", streams[0])
    monkeypatch.setattr(sys, "stderr", streams[1])
    with suppress(SystemExit):
        main(command.split())
    assert set(b"".join(stream.buffer.getvalue() for stream in streams).decode()) & set("ωΣσ…")


@pytest.mark.parametrize(
    ("command", "flag", "name", "prefix"),
    [
        ("report case5", "", "out.txt", codecs.BOM_UTF8),
        ("report heights", "", "out", codecs.BOM_UTF8),
        ("report case5", "--latex", "out.TEX", b""),
        ("report case5", "--json", "out.json", b""),
        (CURVE, "", "out.txt", codecs.BOM_UTF8),
        (CURVE, "--json", "out.json", b""),
    ],
)
def test_output_file_holds_the_printed_result(capfd, command, flag, name, prefix):
    assert main(f"{command} {flag}".split()) == 0
    expected = prefix + capfd.readouterr().out.replace("\r\n", "\n").encode()
    for options in (f"{flag} -o {name}", f"-o {name}"):  # the second run replaces the first's file
        assert main(f"{command} {options}".split()) == 0
        assert (Path(name).read_bytes(), capfd.readouterr().out) == (expected, "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "\ufeffNotes\n=====\nWeek 1\n"),
        ("table.txt", TABLE),
        ("paper.tex", "% Needs \\usepackage{amsmath}\n\\documentclass{article}"),
        ("other.json", '{"classes":[{"mean":[0],"covariance":[[1]]}],"features":["x"]}'),
    ],
)
def test_output_file_of_another_kind_is_not_replaced(capfd, name, content):
    Path(name).write_bytes(content.encode())
    assert main(["report", "case5", "-o", name]) == 2
    assert ("was not replaced" in capfd.readouterr().err, Path(name).read_bytes()) == (True, content.encode())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("report case5 -o out.pdf", "use --pdf"),
        ("report case5 --latex -o out.json", "End the name in .tex"),
        (f"{CURVE} -o out.tex", "End the name in .txt"),
        (f"{CURVE} -o out.csv", "End the name in .txt"),
        ("report case5 --html Out --pdf out", "--html and --pdf name the same file"),
        ("report case5 -o caf\u00e9 --pdf cafe\u0301", "-o and --pdf name the same file"),
    ],
)
def test_unsuitable_output_name_is_refused(capfd, command, message):
    assert main(command.split()) == 2
    assert (message in capfd.readouterr().err, os.listdir()) == (True, ["train.csv"])


def test_json_with_a_control_character_stays_valid(capfd):
    classes = [{"name": name, "mean": [len(name)], "covariance": [[1]]} for name in ("a\x9bb", "c")]
    Path("scene.json").write_text(json.dumps({"classes": classes}))
    assert main(["report", "scene.json", "--json"]) == 0
    assert json.loads(capfd.readouterr().out)["classes"] == ["a\x9bb", "c"]


def test_closed_windows_pipe_is_not_an_error(monkeypatch, capfd):
    class ClosedPipe(io.BytesIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(ClosedPipe()))
    assert (main(["examples"]), capfd.readouterr().err) == (0, "")


@pytest.mark.parametrize(
    ("statement", "status", "message"),
    [
        ("sys.stdout = sys.stderr = None; status = main(['missing.json'])", 2, "Cannot read missing.json"),
        ("sys.stdout = sys.stderr = None; status = main(['examples'])", 2, "in a terminal"),
        ("sys.stdout = sys.stderr = None; status = main(['report', 'line', '-o', 'a.txt'])", 0, ""),
        ("status = run_windowed(['export'])", 2, "arguments are required"),
        ("quadrica.main.launch = lambda *_: 1 / 0; status = run_windowed([])", 1, "ZeroDivisionError"),
    ],
)
def test_error_without_a_console_is_shown_in_a_message_box(statement, status, message):
    script = f"""
import sys, pathlib, quadrica.main
from PySide6.QtWidgets import QMessageBox
from quadrica.main import main, run_windowed
QMessageBox.exec = lambda box: pathlib.Path("box.txt").write_text(box.text())
{statement}
sys.exit(status)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=False)
    assert (result.returncode, Path("box.txt").exists()) == (status, bool(message))
    assert not message or message in Path("box.txt").read_text()


def test_target_held_open_is_kept_and_the_remedy_is_to_close_it(monkeypatch):
    monkeypatch.setattr(os, "replace", raise_sharing_violation)
    with pytest.raises(InputError, match="Close it in any program"), open_atomic(Path("train.csv")) as file:
        file.write(b"new")
    assert (os.listdir(), Path("train.csv").read_text()) == (["train.csv"], TABLE)


@pytest.mark.parametrize("command", ["fit train.csv", "classify case5 other.csv -o train.csv"])
def test_file_held_open_cannot_be_read_and_the_remedy_is_to_close_it(monkeypatch, capfd, command):
    monkeypatch.setattr(Path, "open", raise_sharing_violation)
    assert main(command.split()) == 2
    assert "Close it in any program" in capfd.readouterr().err


def test_order_file_held_open_keeps_the_order(monkeypatch):
    paths = [Path("a.json"), Path("b.json")]
    for path in paths:
        path.touch()
    monkeypatch.setattr(os, "replace", raise_sharing_violation)
    with pytest.raises(InputError, match="Close it in any program"):
        save_order(Path(), paths[::-1])
    assert list_scene_paths(Path()) == paths


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        (r"C:\data\iris.csv", r"C:\data\iris.csv"),
        ("mass,wing", '"mass,wing"'),
        ("-x.csv", '"-x.csv"'),
        ("--html", "--html"),
        ("mass,", '"mass,"'),
        ("", '""'),
        ("year>=2005", '"year>=2005"'),
        ("0 1; 5 0", '"0 1; 5 0"'),
        ("it's ($)", '"it\'s ($)"'),
        ("my deck\\", '"my deck\\\\"'),
        ("it's $5", "'it''s $5'"),
    ],
)
def test_windows_quoting(monkeypatch, argument, expected):
    monkeypatch.setattr(shell_quoting, "IS_WINDOWS", True)
    assert shell_quoting.quote_argument(argument) == expected


@pytest.mark.parametrize(
    ("is_windows", "option"), [(True, '--label "first kind"'), (False, "--label 'first kind'")]
)
def test_remedy_is_quoted_for_the_platform(monkeypatch, capfd, is_windows, option):
    monkeypatch.setattr(shell_quoting, "IS_WINDOWS", is_windows)
    rows = [f"{index * index / 7},{'ab'[index % 2]},{'cd'[index // 4]}" for index in range(8)]
    Path("two.csv").write_text("\n".join(["x,first kind,second kind", *rows]))
    assert main(["fit", "two.csv"]) == 2
    assert option in capfd.readouterr().err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exercise 2.3", "exercise 2.3"),
        ('a<b>:"c"/d\\e|f?*\n', "a_b___c__d_e_f___"),
        ("con", "_con"),
        ("NUL.tar", "_NUL.tar"),
        (".hidden. ", "hidden"),
        ("", "_"),
        ("caf\udce9", "caf_"),
        pytest.param("赤" * 100, "赤" * 66, id="long"),
    ],
)
def test_suggested_file_name_is_valid_on_windows(text, expected):
    assert make_portable_stem(text) == expected
