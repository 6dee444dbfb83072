from functools import partial

import pytest
from command_line import run_command


@pytest.fixture
def run_quadrica(capfd, tmp_path, monkeypatch):
    """`run_command` in an empty working directory."""
    monkeypatch.chdir(tmp_path)
    return partial(run_command, capfd)
