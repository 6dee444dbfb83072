"""Runs a script against a window in a child process."""

import os
import subprocess
import sys

SCRIPT_PRELUDE = """
import os
import sys
from PySide6.QtCore import QStandardPaths, QTimer
from quadrica.gui.app import *
from quadrica.model.document import edits
from quadrica.model.io.scenes.examples import load_example
QStandardPaths.setTestModeEnabled(sys.platform != "linux")  # only Linux reads XDG_DATA_HOME

window = make_window(load_example("case5"))
window.show()
store = window.store
"""


def run_script(script, home):
    environment = {**os.environ, "XDG_DATA_HOME": str(home)}
    return subprocess.run(
        [sys.executable, "-c", SCRIPT_PRELUDE + script + "\nget_application().exec()"],
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
