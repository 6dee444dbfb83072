"""The names of test points, which never equal the name of a class."""

import re
from functools import lru_cache
from itertools import count

from .scene import Scene

LETTER_COUNT = 26


def _format_letters(index: int) -> str:
    quotient, remainder = divmod(index, LETTER_COUNT)
    return (_format_letters(quotient - 1) if quotient else "") + chr(ord("A") + remainder)


@lru_cache(16)
def _find_prefix(class_names: tuple[str, ...], point_count: int) -> str | None:
    """Return the prefix of numbered point names, or None if letters are distinct from `class_names`."""
    if set(class_names).isdisjoint(map(_format_letters, range(point_count))):
        return None
    prefixes = ("P" * length for length in count(1))
    return next(
        prefix for prefix in prefixes if not any(re.fullmatch(rf"{prefix}\d+", name) for name in class_names)
    )


def format_point_name(scene: Scene, index: int) -> str:
    """Return the name of test point `index`: A, B, …, Z, AA, …, or P1, P2, … if a class has such a name."""
    prefix = _find_prefix(scene.names, max(len(scene.points), LETTER_COUNT))
    return _format_letters(index) if prefix is None else f"{prefix}{index + 1}"
