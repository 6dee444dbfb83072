"""Numbers, counts, lists and user-supplied text, formatted for display."""

import math
import re
from collections.abc import Iterable

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""Characters that a terminal executes, or that UTF-8 or XML cannot encode. Tab and newline are excluded."""


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by the singular or plural of `noun`, such as "3 classes"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def format_list(items: Iterable[object], max_count: int = 12) -> str:
    """Join `items` with commas, truncated after `max_count`."""
    texts = [str(item) for item in items]
    omitted_count = len(texts) - max_count
    return ", ".join(texts[:max_count]) + (f" and {omitted_count:,} more" if omitted_count > 0 else "")


def truncate_text(text: str, max_length: int) -> str:
    """Return `text`, cut with an ellipsis to at most `max_length` characters."""
    return text if len(text) <= max_length else f"{text[: max_length - 1]}…"


def quote_text(text: str) -> str:
    """Return user-supplied `text` in quotation marks, truncated to 60 characters."""
    return f'"{text[:57]}…"' if len(text) > 60 else f'"{text}"'


def escape_control_characters(text: str) -> str:
    """Replace each of `CONTROL_CHARACTERS` with its Python escape sequence."""
    return CONTROL_CHARACTERS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def format_number(value: float, digits: int = 4) -> str:
    """Round `value` to `digits` significant digits, but keep every digit of an integer part below 1e12."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e" in text:
        text = f"{value:.0f}" if 1 <= abs(value) < 1e12 else re.sub(r"e\+?(-?)0*", r"e\1", text)
    return text.replace("-", "−")


def format_coordinate(value: float, scale: float, digits: int = 4) -> str:
    """Format `value` with `digits` significant digits relative to the length `scale`, at any offset."""
    extra_digits = math.log10(abs(value)) - math.log10(scale) if value and scale > 0 else 0
    return format_number(value, min(16, digits + max(0, int(extra_digits))))
