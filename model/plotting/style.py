"""The sizes and colours of a figure."""

from dataclasses import dataclass
from functools import lru_cache

REJECT_COLOUR = "#6e6e6e"
CURVE_COLOUR = "#6a45b0"
ESTIMATE_COLOUR = "#b0189a"
_HATCH_ANGLES = (45, 135, 90, 0, 22, 112, 68, 158)
_HATCH_DASHES = ((), (6.0, 5.0), (1.0, 4.0), (10.0, 4.0, 1.0, 4.0))


@lru_cache(maxsize=1024)
def mix_colours(colour: str, other: str, fraction: float) -> str:
    """Return `colour` moved by `fraction` towards `other`."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))
    return "#" + bytes(round(start + (stop - start) * fraction) for start, stop in channels).hex()


def to_argb(colour: str) -> int:
    """Convert "#rrggbb" to an opaque 0xAARRGGBB."""
    return 0xFF000000 | int(colour[1:], 16)


@dataclass(frozen=True)
class Style:
    """The appearance of a figure.

    Attributes:
        font_size: In pixels. Every other length derives from it.
        is_grey: Whether hatching replaces colour.
        is_vector: Whether regions are polygons rather than an image.
        margin: The space around the figure, in font sizes.
        has_notes: Whether explanatory notes may be drawn inside the plot area.
        is_export: Whether the layout is compact, because it need not hold still during edits.
        has_ellipse_labels: Whether each ellipse is labelled with the probability that it holds.
    """

    font_size: float
    background_colour: str = "#ffffff"
    foreground_colour: str = "#1d2330"
    is_grey: bool = False
    is_vector: bool = False
    margin: float = 0.8
    has_notes: bool = True
    is_export: bool = False
    has_ellipse_labels: bool = True

    @property
    def line_width(self) -> float:
        return self.font_size / 13

    @property
    def muted_colour(self) -> str:
        return self.fade_colour(self.foreground_colour, 0.32)

    @property
    def grid_colour(self) -> str:
        return self.fade_colour(self.foreground_colour, 0.87)

    @property
    def is_dark(self) -> bool:
        return self.background_colour < self.foreground_colour

    def fade_colour(self, colour: str, fraction: float) -> str:
        """Return `colour` moved by `fraction` towards the background."""
        return mix_colours(colour, self.background_colour, fraction)

    def get_line_colour(self, colour: str) -> str:
        """Return a class's `colour` as used for lines and markers."""
        return self.foreground_colour if self.is_grey else mix_colours(colour, "#ffffff", 0.25 * self.is_dark)

    def get_region_colour(self, colour: str) -> str:
        """Return a class's `colour` as used for its region."""
        return (
            self.background_colour
            if self.is_grey
            else self.fade_colour(colour, 0.72 if self.is_dark else 0.79)
        )

    def get_peak_colour(self, colour: str) -> str:
        """Return a class's `colour` as used for the maximum of a continuous shading."""
        return self.fade_colour("#707070" if self.is_grey else colour, 0.52)

    def get_hatch(self, index: int) -> tuple[float, float, tuple[float, ...]]:
        """Return the angle in degrees, spacing and dashes of the hatching of action `index`.

        All 65 differ.
        """
        return (
            _HATCH_ANGLES[index % 8],
            self.font_size * (0.62, 0.36, 0.9)[index // 32],
            _HATCH_DASHES[index // 8 % 4],
        )

    def get_series_dashes(self, index: int) -> tuple[float, ...]:
        """Return the dashes that distinguish curve `index` where colour cannot."""
        return ((), (5.0, 2.5), (0.1, 2.5), (7.0, 2.5, 1.0, 2.5))[index % 4] if self.is_grey else ()
