"""The entry point: dispatch and exit status. Qt is imported only to draw."""

import atexit
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from contextvars import copy_context
from pathlib import Path
lazy import traceback

from quadrica.model.errors import InputError
from quadrica.model.io.scenes.examples import is_scene_file, load_scene_or_example
from quadrica.model.reports.digits import set_digit_count
lazy from quadrica.gui.api.windows import has_display
lazy from quadrica.gui.app import launch, show_fatal_error
lazy from quadrica.gui.rendering.animation import export_animation
lazy from quadrica.gui.rendering.exercises import export_exercises
lazy from quadrica.gui.rendering.export import export_figure
lazy from quadrica.gui.rendering.handout import export_handout
lazy from quadrica.gui.rendering.write_up import encode_write_up
lazy from quadrica.model.commands import (
    classify,
    examples,
    export,
    fit,
    learning_curve,
    make_variants,
    report,
)
lazy from quadrica.model.commands.arguments import parse_arguments
lazy from quadrica.model.commands.output import guard_standard_output, print_error, print_notes
lazy from quadrica.model.commands.signals import exit_on_termination
lazy from quadrica.model.commands.terminal_progress import show_progress, stop_progress
lazy from quadrica.model.io.scenes.decks import load_deck
lazy from quadrica.model.plots.lecture import build_lecture, copy_lecture
lazy from quadrica.model.shell_quoting import quote_argument

COMMANDS: frozendict[str, Callable[[Namespace], None]] = frozendict(
    {
        "examples": lambda arguments: examples.run_command(arguments),
        "export": lambda arguments: export.run_command(
            arguments,
            lambda *items: export_figure(*items),
            lambda *items: export_handout(*items),
            lambda *items: export_exercises(*items),
            lambda *items: export_animation(*items),
        ),
        "present": lambda arguments: _present_deck(arguments.directory, arguments.copy_to),
        "report": lambda arguments: report.run_command(arguments, lambda *items: encode_write_up(*items)),
        "make-variants": lambda arguments: make_variants.run_command(arguments),
        "fit": lambda arguments: fit.run_command(arguments),
        "learning-curve": lambda arguments: learning_curve.run_command(arguments),
        "classify": lambda arguments: classify.run_command(arguments),
    }
)
"""Each lambda defers the import of its module until the command runs."""


def _check_display(export_operands: str) -> None:
    if not has_display():
        raise InputError(
            "There is no display to open the window on. To draw without one: quadrica export "
            f"{export_operands}"
        )


def _present_deck(directory: Path | None, copy_directory: Path | None) -> None:
    if copy_directory:
        copy_lecture(copy_directory)
        print(f"Wrote the lecture. To show it: quadrica present {quote_argument(str(copy_directory))}")
        return
    deck = load_deck(directory) if directory else build_lecture()
    _check_display(f"{quote_argument(str(directory or 'lecture'))} out.pdf")
    for problem in deck.problems:
        print_notes(problem)
    stop_progress()
    launch(
        load_scene_or_example("case5"), None, None, lambda window: window.lectures.start_deck(deck, directory)
    )


def _open_window(name: str) -> int:
    path = Path(name)
    is_table = os.path.isfile(path) and not is_scene_file(path)
    scene = load_scene_or_example("case5" if is_table else name)
    _check_display("case5 out.png")
    return launch(scene, path if path.is_file() and not is_table else None, path if is_table else None)


def _run_command(arguments: Namespace) -> None:
    atexit.register(gc.freeze)  # the final collection would take a tenth of a short command's time
    with exit_on_termination(), show_progress(f"quadrica {arguments.command}") as progress:
        arguments.progress, context = progress, copy_context()
        if getattr(arguments, "digits", None) is not None:
            context.run(set_digit_count, arguments.digits)
        context.run(COMMANDS[arguments.command], arguments)


def _dispatch_arguments(argv: Sequence[str] | None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="replace")
    try:
        if len(argv) < 2 and not any(word in COMMANDS or word.startswith("-") for word in argv):
            return _open_window(argv[0] if argv else "case5")
        with guard_standard_output():
            _run_command(parse_arguments(argv))
        return 0
    except InputError as error:
        print_error(error)
        return 2
    except OSError as error:
        print_notes(f"quadrica: {error}")
        return 2
    except KeyboardInterrupt:
        return 130


def run_windowed(argv: Sequence[str] | None = None) -> int:
    """Like `main`, for a launch without a terminal: after a failure, show standard error in a message box."""
    with redirect_stderr(io.StringIO()) as messages:
        try:
            status = _dispatch_arguments(argv)
        except SystemExit as error:  # argparse exits after a usage error
            status = int(error.code or 0)
        except Exception:
            traceback.print_exc()
            status = 1
    print_notes(*messages.getvalue().splitlines())
    if status in (1, 2) and has_display():
        show_fatal_error(messages.getvalue())
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line `argv` (default: `sys.argv[1:]`) and return the exit status."""
    has_no_console = sys.stdout is None and sys.stderr is None  # as under pythonw.exe
    return run_windowed(argv) if has_no_console else _dispatch_arguments(argv)


if __name__ == "__main__":
    sys.exit(main())
