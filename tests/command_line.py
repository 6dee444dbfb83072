"""Runs the command line in this process, and writes the tables that it reads."""

import json
import shlex
from pathlib import Path

from quadrica.main import main


def run_command(capfd, line):
    """Run `quadrica LINE`, which must succeed, and return its standard output, parsed if it is JSON."""
    status = main(shlex.split(line))
    output, notes = capfd.readouterr()
    assert status == 0, notes
    return json.loads(output) if "--json" in line else output


def write_columns(path, **columns):
    """Write a CSV file with one column for each keyword. Row i is on line i + 2."""
    rows = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    Path(path).write_text("\n".join([",".join(columns), *rows]))
    return path
