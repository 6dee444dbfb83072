"""The progress line appears only on a terminal, and leaves nothing behind."""

import io
import sys
import time

import pytest

from quadrica import main
from quadrica.model.commands import terminal_progress
from quadrica.model.commands.output import print_notes, print_result


class Terminal(io.TextIOWrapper):
    def __init__(self, is_tty=True):
        super().__init__(io.BytesIO(), "utf-8", newline="\n", write_through=True)
        self.is_tty = is_tty

    def isatty(self):
        return self.is_tty

    def get_text(self):
        return self.buffer.getvalue().decode().replace("\r\n", "\n")

    def get_visible_lines(self):
        """Return the lines that remain when each carriage return overwrites from the first column."""
        lines = []
        for line in self.get_text().split("\n"):
            visible = ""
            for part in line.split("\r"):
                visible = part + visible[len(part) :]
            lines.append(visible.rstrip())
        return lines

    def wait_for_text(self, text):
        deadline = time.monotonic() + 10
        while text not in self.get_text():
            assert time.monotonic() < deadline, self.get_text()
            time.sleep(0.005)


def run_command(monkeypatch, terminal, command, delay=0.05):
    monkeypatch.setattr(terminal_progress, "DELAY_SECONDS", delay)
    monkeypatch.setattr(terminal_progress, "REFRESH_SECONDS", 0.005)
    monkeypatch.setattr(main, "COMMANDS", {**main.COMMANDS, "report": command})
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        patch.setattr(sys, "stdout", terminal)
        return main.main(["report", "case5"])


def test_progress_is_erased_before_notes_and_results(monkeypatch):
    terminal = Terminal()

    def command(arguments):
        terminal.wait_for_text("quadrica report: ")
        print_notes("a note")
        for _ in range(2000):
            arguments.progress(0.4)
            if "40% of this step" in terminal.get_text():
                break
            time.sleep(0.005)
        print_result("a res")
        time.sleep(0.05)
        print_result("ult\n")

    assert run_command(monkeypatch, terminal, command) == 0
    assert "40% of this step" in terminal.get_text()
    assert terminal.get_visible_lines() == ["a note", "a result", ""]


def test_progress_is_erased_on_interrupt(monkeypatch):
    terminal = Terminal()

    def command(arguments):
        terminal.wait_for_text("quadrica report: ")
        raise KeyboardInterrupt

    assert run_command(monkeypatch, terminal, command) == 130
    assert terminal.get_visible_lines() == [""]


@pytest.mark.parametrize(("is_tty", "delay"), [(False, 0.001), (True, 60)])
def test_no_progress_when_redirected_or_quick(monkeypatch, is_tty, delay):
    terminal = Terminal(is_tty)
    assert run_command(monkeypatch, terminal, lambda arguments: time.sleep(0.05), delay) == 0
    assert terminal.get_text() == ""
