"""The largest accepted inputs."""

from .errors import LimitError, Remedy

MAX_CLASSES = 64
MAX_FEATURES = 256
MAX_CANDIDATES = 5_000
"""The columns from which stepwise selection takes up to MAX_FEATURES."""
MAX_POINTS = 10_000
MAX_CELLS = 50_000_000
MAX_COLUMNS = 16_384
MAX_FILE_BYTES = 1_000_000_000
MAX_DECOMPRESSED_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 2_000_000_000
"""The decompressed size of a workbook, whose XML is several times larger than its values."""
MAX_SHEET_CHARACTERS = 100_000_000
MAX_PIXELS = 100_000_000
MAX_FRAMES = 1_000
MAX_FRAME_PIXELS = 3840 * 2160
MAX_DECK_SCENES = 200
MAX_DECK_BYTES = 1_000_000_000
MAX_REPEATS = 10_000
MAX_CURVE_SIZES = 50
MAX_MAGNITUDE = 1e100


def check_limit(
    count: float, limit: int, noun: str, remedy: str | Remedy = "Use fewer.", *others: Remedy
) -> None:
    """Raise LimitError if `count` exceeds `limit`. `noun` is the plural name of what is counted."""
    if count > limit:
        # An integer option can be too large to convert to a float.
        amount = f"{count:,.0f}" if count <= 1e30 else "Over 1e30"
        cause = f"{amount} {noun} are more than the limit of {limit:,}."
        raise (
            LimitError(cause, remedy, *others)
            if isinstance(remedy, Remedy)
            else LimitError(f"{cause} {remedy}")
        )
