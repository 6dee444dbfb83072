"""Cached text measurement, since most text is unchanged from frame to frame."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF


def _count_distinguishable(names: list[str]) -> int:
    """Count the elided `names` that are not a prefix of another, less one."""
    prefixes = sorted(name.rstrip("…") for name in names)
    return sum(not second.startswith(first) for first, second in pairwise(prefixes))


class FontMetricsCache:
    """The metrics of one font, with cached versions of the expensive queries."""

    def __init__(self, font: QFont) -> None:
        self.metrics = QFontMetricsF(font)
        self.get_width: Callable[[str], float] = lru_cache(2048)(self.metrics.horizontalAdvance)
        self.elide_names = lru_cache(32)(self._elide_names)

    def _elide_names(self, names: tuple[str, ...], max_width: int) -> dict[str, str]:
        """Map each name to a text of at most `max_width` pixels, keeping as many as possible distinct."""
        modes = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideLeft, Qt.TextElideMode.ElideMiddle
        candidates = [[self.metrics.elidedText(name, mode, max_width) for name in names] for mode in modes]
        for letter_count in (3, 2):  # Sepal.Length becomes Sep.Len
            abbreviations = [re.sub(rf"([^\W\d_]{{{letter_count}}})[^\W\d_]+", r"\1", name) for name in names]
            candidates.append([self.metrics.elidedText(name, modes[0], max_width) for name in abbreviations])
        return dict(zip(names, max(candidates, key=_count_distinguishable)))


@lru_cache(maxsize=16)
def get_font_metrics(font: QFont) -> FontMetricsCache:
    """Return the shared cache of `font`."""
    return FontMetricsCache(font)
