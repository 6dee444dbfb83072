"""The location of the frozen scenes, the textbook problems and the sample tables."""

from pathlib import Path

DATA_DIRECTORY = Path(__file__).parent / "data"
