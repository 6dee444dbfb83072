"""The manual's commands and snippets run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from quadrica.model.io.scenes.scene_file import parse_scene

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are written for a POSIX shell")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_snippets_run_and_links_resolve(page, tmp_path):
    text = page.read_text("utf-8")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in re.findall(r"```(sh|python|json)\n(.*?)```", text, re.DOTALL):
        if language == "json":
            assert parse_scene(code).classes
        else:
            command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
            run = subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
            )
            assert run.returncode == 0, run.stderr
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
