"""The placeholder for a plot that does not apply."""

from dataclasses import dataclass
from textwrap import wrap

from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist, Text
from ..plotting.plot import Plot


@dataclass(frozen=True, eq=False)
class MessagePlot(Plot):
    """Shows `message` in the middle of an empty area."""

    message: str = ""
    has_axes = False
    axis_names = ("", "")

    def get_limits(self, aspect: float) -> ViewLimits:
        return ViewLimits(0, 1, 0, 1)

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        size = self.style.font_size
        lines = wrap(self.message, min(max(int(viewport.width / (0.6 * size)), 8), 60))
        top = (viewport.height - 1.4 * size * len(lines)) / 2
        return [
            Text(line, viewport.width / 2, top + 1.4 * size * index, size, self.style.muted_colour, 0.5)
            for index, line in enumerate(lines)
        ]
