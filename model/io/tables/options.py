"""The options that determine how a table file is read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class ReadOptions:
    """Each field has the name that a `Remedy` uses for it. None selects the default.

    Attributes:
        sheet: The name or number of a worksheet, of a file in a ZIP archive, or of a matrix.
        decimal: "point" or "comma"; resolves text such as 1,234.
        percent: "fraction" reads 12% as 0.12, and "number" reads it as 12.
        transpose: Whether the file has a row for each feature.
        missing_values: The codes for a missing value. None detects conventional codes; () disables that.
    """

    sheet: str | None = None
    decimal: str | None = None
    percent: str | None = None
    transpose: bool = False
    missing_values: tuple[str, ...] | None = None

    def format_options(self) -> frozendict[str, str]:
        """Return the value of `Fit.read_options`."""
        codes = None if self.missing_values is None else ",".join(self.missing_values) or "none"
        options = {
            "sheet": self.sheet,
            "decimal": self.decimal,
            "percent": self.percent,
            "missing-values": codes,
            "transpose": "" if self.transpose else None,
        }
        return frozendict({name: value for name, value in options.items() if value is not None})

    @classmethod
    def parse_options(cls, options: Mapping[str, str]) -> Self:
        """Invert `format_options`."""
        return cls(
            sheet=options.get("sheet"),
            decimal=options.get("decimal"),
            percent=options.get("percent"),
            transpose="transpose" in options,
            missing_values=parse_missing_values(options.get("missing-values")),
        )


DEFAULT_OPTIONS = ReadOptions()


def parse_missing_values(text: str | None) -> tuple[str, ...] | None:
    """Parse a comma-separated list of codes, or "none", as `ReadOptions.missing_values`."""
    if text is None:
        return None
    return () if text.strip() == "none" else tuple(filter(None, map(str.strip, text.split(","))))
