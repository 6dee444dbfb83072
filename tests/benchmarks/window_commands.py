"""The window's commands on tables and files, each from its menu item through its dialogs."""

import sys
from functools import partial
from pathlib import Path

import problems
from dragging import measure_stall
from PySide6.QtCore import QLoggingCategory
from timing import print_row, print_section

from quadrica.gui.app import preload_modules
from quadrica.gui.rendering.application import get_application
from quadrica.gui.tasks.runner import TaskRunner

sys.path.append(str(Path(__file__).parents[1]))
from driver import Driver, click_button


def benchmark_window_commands(directory):
    """Each command is timed once. A stall is a time in which the window handles no event."""
    print_section("Window: commands")
    get_application()
    QLoggingCategory.setFilterRules("default.warning=false")
    app = Driver(size=(1920, 1080))
    preload_modules(app.window)
    app.window.findChildren(TaskRunner)[-1].wait()
    app.window.documents.confirm_discard = lambda: True

    def time_command(name, path, *answers):
        app.expect_dialogs(*answers)
        seconds, stall = measure_stall(partial(app.trigger_menu, *path))
        assert not app.answers, name
        print_row(name, seconds, "its longest stall", stall, has_ratio=False)

    def draw_sample(dialog, row_count):
        dialog.count.setValue(row_count)
        click_button(dialog, "Sample")

    time_command("Export a PNG slide", ("File", "Export"), "Save…", directory / "window.png")
    time_command("Open the built-in lecture", ("Lecture", "Present the built-in"))
    app.window.presentation.close()
    for row_count in (1_000, 1_000_000):
        table, size = directory / f"window-{row_count}.csv", f"{row_count:,} rows"
        problems.build_table(row_count).to_csv(table, index=False)
        app.open_scene("case5")
        time_command(f"Sample {size}", ("Table", "Sample from"), partial(draw_sample, row_count=row_count))
        time_command(f"Import {size}", ("File", "Open a scene"), table, "Fit")
        time_command("Split off a test set", ("Table", "Test set"), "Apply")
        output_path = table.with_stem(f"{table.stem}-classified")
        time_command("Classify them, and save", ("Table", "Classify"), table, "Save as CSV…", output_path)
        time_command("Write an HTML report", ("File", "Write", "As HTML"), table.with_suffix(".html"))
        time_command("Save the scene", ("File", "Save as"), table.with_suffix(".json"))
    app.close()
