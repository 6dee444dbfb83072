"""Prints every feature's time beside its peer's. Name sections to run only those: ./run bench window api"""

import os
import sys
import tempfile
from pathlib import Path

from analysis import benchmark_analysis
from api import benchmark_api
from commands import benchmark_commands, benchmark_exports
from decision_theory import benchmark_decision_theory
from exact_solutions import benchmark_exact_solutions
from exercises import benchmark_exercises
from lecture import benchmark_lecture
from notebook_figures import benchmark_notebook
from rows import benchmark_rows
from studies import benchmark_studies
from three_dimensions import benchmark_three_dimensions
from window import benchmark_memory, benchmark_window
from window_commands import benchmark_window_commands

SECTIONS = {
    "window": benchmark_window,
    "menus": benchmark_window_commands,
    "memory": benchmark_memory,
    "api": benchmark_api,
    "notebook": benchmark_notebook,
    "decisions": benchmark_decision_theory,
    "exact": benchmark_exact_solutions,
    "lecture": benchmark_lecture,
    "3d": benchmark_three_dimensions,
    "analysis": benchmark_analysis,
    "studies": benchmark_studies,
    "rows": benchmark_rows,
    "exports": benchmark_exports,
    "exercises": benchmark_exercises,
    "commands": benchmark_commands,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"Unknown sections: {', '.join(sorted(unknown))}. Use some of: {', '.join(SECTIONS)}.")
    with tempfile.TemporaryDirectory() as directory:
        os.environ.update(XDG_CONFIG_HOME=directory, XDG_DATA_HOME=directory)
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        for name in sys.argv[1:] or SECTIONS:
            SECTIONS[name](Path(directory))
