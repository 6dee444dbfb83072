"""`show_window`: the window in a child process.

A process that has started Qt without a display can never show a window, and the window changes the
process's signal handlers and exception hook.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO, Any

from quadrica.model.errors import InputError
from quadrica.model.io.scenes.examples import is_scene_file
from quadrica.model.io.scenes.scene_file import serialise_scene
lazy from quadrica.model.api.scenes import SceneLike, resolve_scene


def has_display() -> bool:
    """Test whether the environment names a display or a Qt platform, or the system needs neither."""
    display_variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, display_variables))


def _build_request(source: Any) -> tuple[list[str], bytes]:
    """Return the module and arguments of the child process, and its standard input."""
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        if is_scene_file(Path(source)):
            resolve_scene(source)  # an invalid file raises in the caller's process
        return ["quadrica.main", os.path.abspath(source)], b""
    module = "quadrica.gui.api.window_process"
    if hasattr(source, "write_csv"):  # Polars
        return [module, "table"], source.write_csv().encode()
    if hasattr(source, "to_csv"):  # pandas
        return [module, "table"], source.to_csv(index=False).encode()
    return [module, "scene"], serialise_scene(resolve_scene(source))


def _report_failure(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    """Wait for `process`, and print the end of its `log` if it failed."""
    with log:
        if (status := process.wait()) not in (0, -signal.SIGTERM):
            log.seek(0)
            if message := log.read().decode(errors="replace").strip():
                print(f"The Quadrica window exited with status {status}:\n{message[-2000:]}", file=sys.stderr)


def show_window(source: SceneLike) -> subprocess.Popen[bytes]:
    """Open the window in a new process, and return that process at once. It outlives the caller.

    Args:
        source: A scene, or what `load_scene` or `make_scene` takes. For a pandas or Polars data frame, or
            the path of a table, the window starts with its import dialog.
    """
    arguments, content = _build_request(source)
    if not has_display():
        raise InputError(
            "There is no display to open the window on. Draw with quadrica.plot_scene, or write the scene "
            "with quadrica.save_scene and open it on a computer that has one."
        )
    log = tempfile.TemporaryFile()  # noqa: SIM115 (the thread closes it)
    # Only its owner can read this file, and it vanishes with its last handle. A pipe would block the caller.
    with tempfile.TemporaryFile() as standard_input:
        standard_input.write(content)
        standard_input.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", *arguments],  # -P: the user's files must not shadow a module
            stdin=standard_input,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,  # interrupting or restarting a kernel signals its process group
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    threading.Thread(target=_report_failure, args=(process, log), daemon=True).start()
    return process
