"""Measuring, and the table of results."""

import os
import subprocess
import sys
import time
from functools import partial

import numpy as np


def measure_seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_interleaved(*measures, rounds, budget=20.0):
    """Return the value of each measure after a warm-up. Slow ones get fewer rounds, but at least three.

    They take turns, so that a drift in the machine's speed affects all alike. Of two times, the result is the
    round with the median ratio; otherwise it is the median of each measure.
    """
    for measure in measures:
        measure()
    results, end = [], time.perf_counter() + budget
    while len(results) < 3 or (len(results) < rounds and time.perf_counter() < end):
        results.append([measure() for measure in measures])
    if np.shape(results)[1:] == (2,):
        return np.array(sorted(results, key=lambda pair: pair[0] / pair[1])[len(results) // 2])
    return np.median(results, axis=0)


def compare_calls(*works):
    """Seconds for each job. In every turn a quick one runs several times, so that it is timed warm."""

    def turn(work):
        taken = [measure_seconds(work)]
        while len(taken) < 9 and sum(taken) < 0.3:
            taken.append(measure_seconds(work))
        return np.median(taken)

    return measure_interleaved(*(partial(turn, work) for work in works), rounds=7, budget=2.5)


# A child starts with its parent's peak memory, so a small process in between starts and measures it.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, status)
"""


def measure_process(*arguments):
    """Seconds and peak megabytes of a whole Python process."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    *figures, status = map(float, subprocess.check_output(command, env=environment).split())
    assert status == 0, arguments
    return figures


def compare_processes(*commands, rounds=5):
    return measure_interleaved(
        *(partial(measure_process, *command) for command in commands), rounds=rounds, budget=20
    )


def _format_value(value, unit):
    if value is None:
        return ""
    if unit == "MB":
        return f"{value:.0f} MB"
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def print_section(title):
    print(
        f"\n### {title}\n\n| Work | Quadrica | Beside | Its figure | Ratio | Goal |",
        "|---|--:|---|--:|--:|---|",
        sep="\n",
    )


def print_row(work, actual, peer="", reference=None, *, faster=None, within=None, unit="s", has_ratio=True):
    """The goal is `reference` / `actual` ≥ `faster`, or `actual` / `reference` ≤ `within`."""
    ratio = goal = ""
    if faster is not None:
        ratio, goal = f"{reference / actual:.1f}× {'less' if unit == 'MB' else 'faster'}", f"{faster}×"
        goal += "" if reference / actual >= faster else " **missed**"
    elif reference is not None and has_ratio:
        ratio = f"{actual / reference:.2f} of it"
        goal = (
            "" if within is None else f"≤ {within}" + ("" if actual / reference <= within else " **missed**")
        )
    print(
        f"| {work} | {_format_value(actual, unit)} | {peer} | {_format_value(reference, unit)} | {ratio} | "
        f"{goal} |",
        flush=True,
    )
