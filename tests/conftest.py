import os
import sys
import tempfile

if sys.platform == "win32":  # there, the offscreen plug-in finds fonts only in this directory
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
_home = tempfile.TemporaryDirectory()  # settings and recovery files are isolated from the user's
os.environ.update(XDG_CONFIG_HOME=_home.name, XDG_DATA_HOME=_home.name)


def pytest_addoption(parser):
    parser.addoption("--walk", type=int, default=300, help="actions in the window's random walk")
    parser.addoption("--walk-seed", type=int, default=0, help="the seed of that walk")
    parser.addoption("--fuzz", type=int, default=150, help="inputs for each fuzzed parser")
