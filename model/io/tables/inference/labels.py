"""From the texts of a label column to class indices."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from ....arrays import Array, Indices, Mask
from ....errors import InputError, Remedy
from ....formatting import format_list, quote_text
from ....limits import MAX_CLASSES, check_limit
from ..columns import MAX_LEVELS, Column
from ..number_formats import parse_exact_number
from ..table import Table
from .missing_values import detect_codes, parse_codes

MISSING, UNKNOWN = -1, -2
"""The class indices of a missing label, and of a label that names no class."""
SUMMARY_LABELS = re.compile(
    r"(grand )?totals?|sum|count|n|mean|average|avg|median|min(imum)?|max(imum)?|var(iance)?|sd|sem?"
    r"|st(d|andard)?\.? ?dev(iation|\.)?|std|summe|gesamt|mittelwert|somme|moyenne|suma|promedio|media",
    re.IGNORECASE,
)
"""Final rows are summaries, not samples, if each has one of these labels and no other row shares it."""


def _normalise_spaces(text: str) -> str:
    """Return `text` with single ordinary spaces, and without zero-width spaces and soft hyphens."""
    return " ".join(re.sub("[\u00ad\u200b\u2060\ufeff]", "", text).split())


def _get_exact_key(text: str) -> Decimal | str:
    text = _normalise_spaces(text)
    number = parse_exact_number(text)
    return text if number is None else number


def _get_caseless_key(text: str) -> Decimal | str:
    return _get_exact_key(text.casefold())


def _get_unpunctuated_key(text: str) -> Decimal | str:
    return _get_caseless_key(text.rstrip(".;, ").strip("'\"") or text)


def _get_sort_key(text: str) -> tuple[Decimal, list[str], str]:
    """Return a key that sorts −1 before 2 before 10, and w2 before w10."""
    number = parse_exact_number(text)
    parts = [part.zfill(12) if part.isdigit() else part for part in re.split("([0-9]+)", text.casefold())]
    return Decimal("Infinity") if number is None else number, parts, text


def find_missing_labels(column: Column, missing_values: tuple[str, ...] | None) -> set[str]:
    """Return the texts that mean a missing label in `column`. `missing_values` is as in `ReadOptions`."""
    if missing_values == ():
        return {""}
    numbers = {
        text: float(key) for text in column.levels or () if (key := parse_exact_number(text)) is not None
    }
    if missing_values is None:
        numbers = {text: number for text, number in numbers.items() if text not in column.declared_levels}
        codes = detect_codes(column.numbers) if numbers else []
    else:  # 0 can mean a missing measurement in a table that also has a class 0
        codes = [code for code in parse_codes(missing_values) if code]
    texts = {text for text in missing_values or () if parse_exact_number(text) is None}
    for row in reversed(range(len(column.codes) if column.levels else 0)):
        label = (column.levels or ())[code := column.codes[row]]
        if not SUMMARY_LABELS.fullmatch(label.rstrip(":")) or int(np.argmax(column.codes == code)) != row:
            break
        texts |= {label} - column.declared_levels
    coded = {text for text, number in numbers.items() if number in codes}
    return {*column.missing_markers, *texts, *(coded if column.level_count - len(coded) > 1 else ())}


def _group_spellings(
    texts: Sequence[str], declared_levels: frozenset[str], label_case: str | None
) -> list[list[str]]:
    """Group the `texts` that could name one class. The first of a group is its name.

    Two of the `declared_levels` share a group only if `label_case` is "merge" and they differ in case alone.
    """
    get_key = _get_exact_key if label_case == "keep" else _get_caseless_key
    declared_counts = Counter(map(get_key, declared_levels))
    groups: dict[Decimal | str, list[str]] = {}
    for text in texts:
        key = get_key(text)
        if text in declared_levels and declared_counts[key] > 1:
            key = text.casefold() if label_case == "merge" else text
        groups.setdefault(key, []).append(text)
    for key, group in groups.items():
        group.sort(key=len if isinstance(key, Decimal) else lambda text: text != _normalise_spaces(text))
    return list(groups.values())


def list_levels(column: Column, missing_values: tuple[str, ...] | None) -> tuple[str, ...]:
    """Return the sorted values of a text `column`, each in one spelling; MAX_LEVELS blanks if it has more."""
    if column.levels is None:
        return ("",) * MAX_LEVELS
    missing = find_missing_labels(column, missing_values)
    texts = [text for text in dict.fromkeys(column.levels) if text not in missing]
    return tuple(
        sorted(
            (group[0] for group in _group_spellings(texts, column.declared_levels, "merge")),
            key=_get_sort_key,
        )
    )


def join_labels(table: Table, indices: Sequence[int]) -> Column:
    """Return one label column whose values, such as "Adelie/female", join those of the columns `indices`."""
    columns = [table.columns[index] for index in indices]
    if len(columns) == 1:
        return columns[0]
    texts, codes = [list[str]()], np.zeros(len(table.lines), np.intp)
    for column in columns:
        levels = list_levels(column, table.options.missing_values)
        check_limit(
            len(levels),
            MAX_CLASSES,
            f"different labels in column {quote_text(column.name)}",
            Remedy("Choose another label column", label=None),
        )
        parts = match_classes(column, levels, table.options.missing_values).clip(-1)[column.codes] + 1
        pairs, codes = np.unique(codes * (len(levels) + 1) + parts, return_inverse=True)
        texts = [
            [*texts[pair // (len(levels) + 1)], ("", *levels)[pair % (len(levels) + 1)]]
            for pair in pairs.tolist()
        ]
    return Column(
        name=",".join(column.name for column in columns),
        is_named=True,
        numbers=np.full(len(codes), np.nan),
        levels=tuple("/".join(parts) if all(parts) else "" for parts in texts),
        codes=codes,
        percent_rows=np.empty(0, np.intp),
    )


def encode_classes(
    column: Column, is_used: Mask, label_case: str | None, missing_values: tuple[str, ...] | None
) -> tuple[list[str], Array, list[str]]:
    """Return the sorted class names (K,), the class index of each level or MISSING, and notes.

    Args:
        column: The label column.
        is_used: The rows (n,) that have all features.
        label_case: "merge" or "keep", for labels that differ only in letter case. None refuses them.
        missing_values: As in `ReadOptions`.
    """
    name, remedy = quote_text(column.name), Remedy("Choose another label column", label=None)
    if column.levels is None:
        raise InputError(
            f"The label column {name} has over {MAX_LEVELS} different values, and the limit is "
            f"{MAX_CLASSES} classes.",
            remedy,
        )
    missing, counts = find_missing_labels(column, missing_values), Counter[str]()
    for text, count in zip(column.levels, np.bincount(column.codes[is_used]).tolist()):
        counts[text] += 0 if text in missing else count
    groups = _group_spellings(
        [text for text, _ in (+counts).most_common()], column.declared_levels, label_case
    )
    check_limit(len(groups), MAX_CLASSES, f"different labels in column {name}", remedy)
    equal_numbers, case_variants, space_variants = list[str](), list[str](), list[str]()
    for group in groups:
        spellings = list(dict.fromkeys(map(_normalise_spaces, group)))
        if len(spellings) < len(group):
            space_variants.append(quote_text(spellings[0]))
        if len(spellings) > 1:
            variants = case_variants if parse_exact_number(spellings[0]) is None else equal_numbers
            variants.append(" and ".join(map(quote_text, spellings)))
    if case_variants and label_case is None:
        raise InputError(
            f"The labels {format_list(case_variants, 4)} differ only in letter case.",
            Remedy("Merge them", label_case="merge"),
            Remedy("Keep them apart", label_case="keep"),
        )
    groups.sort(key=lambda group: _get_sort_key(group[0]))
    if len(groups) < 2:
        found = f"a single class, {quote_text(groups[0][0])}" if groups else "no label on a complete row"
        raise InputError(
            f"The label column {name} has {found}. At least 2 classes are needed.",
            Remedy("Add rows of another class"),
            remedy,
        )
    indices = {text: index for index, group in enumerate(groups) for text in group}
    notes = [f"Equal numbers are one class: {format_list(equal_numbers, 4)}."] if equal_numbers else []
    if space_variants:
        notes.append(
            f"Labels that differ only in their spaces are one class: {format_list(space_variants, 4)}."
        )
    if markers := [quote_text(text) for text in column.levels if text and text in missing]:
        notes.append(f"Read as a missing label: {format_list(markers)}.")
    level_classes = np.array([indices.get(text, MISSING) for text in column.levels], np.int8)
    return [group[0] for group in groups], level_classes, notes


def match_classes(
    column: Column, class_names: Sequence[str], missing_values: tuple[str, ...] | None
) -> Indices:
    """Return for each level of `column` its index in `class_names`, or MISSING or UNKNOWN.

    A label may differ from exactly one class name in spaces, number format, case or outer punctuation.
    """
    key_functions: list[Callable[[str], Decimal | str]] = [
        str,
        _get_exact_key,
        _get_caseless_key,
        _get_unpunctuated_key,
    ]
    class_keys = [list(map(get_key, class_names)) for get_key in key_functions]
    missing = find_missing_labels(column, missing_values)

    def match_label(text: str) -> int:
        if text in missing and text not in class_names:
            return MISSING
        for get_key, keys in zip(key_functions, class_keys):
            if keys.count(key := get_key(text)) == 1:
                return keys.index(key)
        return UNKNOWN

    return np.array(list(map(match_label, column.levels or ())), np.intp)
