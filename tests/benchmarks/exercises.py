"""The benchmark of a class set of exercises, from whole processes."""

from pathlib import Path

from commands import QUADRICA
from timing import measure_process, print_row, print_section

VARIANT_COUNT = 100
DRAW_FIGURES = """
import sys
sys.path.insert(0, sys.argv[1])
import peers
for _ in range(int(sys.argv[3])):
    peers.export_grid_figure(sys.argv[2], (830, 680))  # the pixels of the plot area in a key
"""


def benchmark_exercises(directory):
    print_section("Exercises")
    deck = directory / "variants"
    commands = [
        ("make-variants", "case5", "--count", VARIANT_COUNT, "-o", deck),
        ("export", deck, directory / "sheets.pdf", "--exercises", "--no-answers"),
        ("export", deck, directory / "keys.pdf", "--exercises"),
    ]
    actual = sum(measure_process(*QUADRICA, *map(str, command))[0] for command in commands)
    reference, _ = measure_process(
        "-c", DRAW_FIGURES, Path(__file__).parent, directory / "peer.pdf", VARIANT_COUNT
    )
    print_row(
        f"{VARIANT_COUNT} variants with sheets and keys",
        actual,
        "matplotlib, their figures alone, from a grid as fine",
        reference,
        faster=3,
    )
