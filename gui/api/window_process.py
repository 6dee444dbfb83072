"""The child process of `show_window`. Its argument says whether standard input is a "scene" or a "table"."""

import sys

from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene
lazy from quadrica.model.io.tables.readers.formats import open_text
lazy from quadrica.model.io.tables.table import parse_table

from ..app import launch
from ..main_window import MainWindow
from ..widgets.messages import report_input_errors


def _import_text(window: MainWindow, text: str) -> None:
    with report_input_errors(window):
        window.documents.tables.import_table(
            lambda options, progress: parse_table(open_text(text, "The data frame"), options, progress)
        )


def run_window(kind: str, text: str) -> int:
    """Show the JSON of a scene, or import the CSV of a table. Return the exit status."""
    if kind == "scene":
        return launch(parse_scene(text), None, None)
    return launch(load_example("case5"), None, None, lambda window: _import_text(window, text))


if __name__ == "__main__":
    sys.exit(run_window(sys.argv[1], sys.stdin.buffer.read().decode()))
