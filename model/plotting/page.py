"""The size and preset of an exported figure."""

from dataclasses import dataclass, replace

from ..errors import InputError
from ..geometry.viewport import validate_size
from .style import Style

PRESETS = ("slide", "paper", "grey")
CM_PER_INCH = 2.54


@dataclass(frozen=True)
class Page:
    """The settings of an export.

    Attributes:
        preset: One of PRESETS.
        width: In pixels, of which `dpi` make an inch.
        is_bare: Whether the plot area fills the page, without axes, legend or caption.
        has_ellipse_labels: Whether the ellipses are labelled 39% and 86%.
    """

    preset: str
    width: int
    height: int
    dpi: float
    title: str = ""
    has_caption: bool = True
    is_bare: bool = False
    has_ellipse_labels: bool = False

    def get_style(self, is_vector: bool) -> Style:
        """Return the style of the preset at this size."""
        style = Style(
            max(9, min(self.width / 62, self.height / 35)),
            is_vector=is_vector,
            has_notes=not self.is_bare,
            is_export=True,
            has_ellipse_labels=self.has_ellipse_labels,
        )
        if self.preset == "slide":
            return style
        is_grey = self.preset == "grey"
        return replace(
            style, font_size=9 / 72 * self.dpi, foreground_colour="#000000", is_grey=is_grey, margin=0.15
        )


def build_page(
    preset: str = "slide", size: tuple[float, float] | None = None, unit: str = "px", dpi: float | None = None
) -> Page:
    """Return a page of `size` in the `unit` "px" or "cm".

    The default is 1920×1080 for a slide, else 12×9.5 cm.
    """
    if dpi is None:
        dpi = 144 if preset == "slide" else 300
    if not 10 <= dpi <= 5000:
        raise InputError(f"The resolution is {dpi:g} dpi, but it must lie between 10 and 5000.")
    if size is None:
        size, unit = ((1920, 1080), "px") if preset == "slide" else ((12, 9.5), "cm")
    if unit == "cm":
        size = (round(size[0] / CM_PER_INCH * dpi, 0), round(size[1] / CM_PER_INCH * dpi, 0))
    return Page(preset, *validate_size(size), round(dpi))
