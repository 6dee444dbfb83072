"""Validation of names and keywords that users supply."""

from collections.abc import Collection, Iterable, Sequence

from .errors import InputError
from .formatting import format_list, quote_text


def find_name(name: str, names: Sequence[str], noun: str) -> int:
    """Return the index of `name` in `names`, matched exactly, case-insensitively or as a number from 1.

    `noun` is the singular used in the error message, such as "column".
    """
    name = name.strip()
    if name in names:
        return names.index(name)
    matches = [index for index, candidate in enumerate(names) if candidate.casefold() == name.casefold()]
    if len(matches) == 1:
        return matches[0]
    if not matches and name in [str(number) for number in range(1, len(names) + 1)]:
        return int(name) - 1
    raise InputError(
        f"There is {'more than one' if matches else 'no'} {noun} {quote_text(name)}. "
        f"Give a number from 1 to {len(names)} or one of: {format_list(names, 40)}."
    )


def parse_keyword(value: str, allowed_values: Collection[str], noun: str) -> str:
    """Return `value` in lower case, or raise InputError if it is not among `allowed_values`."""
    key = str(value).strip().lower()
    check_keywords([key if key in allowed_values else value], allowed_values, noun)
    return key


def check_keywords(values: Iterable[object], allowed_values: Collection[str], noun: str) -> None:
    """Raise InputError unless each of `values` is exactly one of `allowed_values`."""
    for value in values:
        if value not in allowed_values:
            raise InputError(
                f"There is no {noun} {quote_text(str(value))}. Use one of: {', '.join(allowed_values)}."
            )
