import os
import sys
import tempfile

import pytest

if sys.platform == "win32":  # there, the offscreen plug-in finds fonts only in this directory
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
_home = tempfile.TemporaryDirectory()  # each worker has its own settings and recovery files, not the user's
os.environ.update(XDG_CONFIG_HOME=_home.name, XDG_DATA_HOME=_home.name)

# The workers already occupy every core. Polars keeps two threads, so that it still splits its input.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_variable, "1")
os.environ.setdefault("POLARS_MAX_THREADS", "2")

# Without cached bytecode, each of about 100 child processes compiles the package and its dependencies.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_addoption(parser):
    parser.addoption("--walk", type=int, default=300, help="actions in the window's random walk")
    parser.addoption("--walk-seed", type=int, default=0, help="the seed of that walk")
    parser.addoption("--fuzz", type=int, default=150, help="inputs for each fuzzed parser")


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Run a single file without workers, whose startup takes longer than most files do."""
    is_single_file = len(config.args) == 1 and os.path.isfile(config.args[0].partition("::")[0])
    return 0 if is_single_file else None
