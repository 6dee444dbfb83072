"""Inferring which column is the label."""

import re
from collections.abc import Collection

import numpy as np

from ....limits import MAX_CLASSES
from ..column_names import (
    COVARIATE_WORD,
    DURATION_NAME,
    OUTCOME_WORD,
    WEAK_OUTCOME_WORD,
    find_output_columns,
    rank_label_name,
    split_words,
)
from ..columns import Column
from ..table import Table
from .identifiers import is_evident_identifier

MAX_CODED_CLASSES = 10
"""An integer column with more values than this looks like a measurement."""
MIN_GROUPS_PER_CLASS = 3
MAX_COMPARED_COLUMNS = 20
MAX_OFFERED_COLUMNS = 8
"""A close call includes weaker candidates until it has this many columns."""
DECISIVE_MARGIN = 6
"""The lead in score at which a column is the label. A smaller lead is a close call."""
ROLE_SCORE, CLASS_SCORE, OUTCOME_SCORE, PARTIAL_SCORE, WEAK_SCORE, COVARIATE_SCORE = 28, 26, 22, 20, 14, -4
"""The scores of names such as "target", "species", "survived", "risk class", "type" and "sex"."""
TEXT_SCORE, BINARY_SCORE, CODE_SCORE = 8, 6, 2
"""The scores of values, for a column whose name does not suggest a label."""
RANK_LEVEL = re.compile(
    r"(?i)(first|second|third|1st|2nd|3rd|crew|upper|middle|lower|working|eco(nomy)?( plus)?|"
    r"business|premium)([ _-]class)?"
)
"""The values of a travel or social class, which is usually a predictor."""


def has_same_partition(first: Column, second: Column) -> bool:
    """Test whether two columns group the rows identically, as a class's code and its name do."""
    if not first.levels or not second.levels or len(first.levels) != len(second.levels):
        return False
    mapping = np.zeros(len(first.levels), second.codes.dtype)
    mapping[first.codes] = second.codes
    return bool((mapping[first.codes] == second.codes).all())


def _could_be_label(column: Column, row_count: int) -> bool:
    has_repeats = 2 <= column.level_count <= min(MAX_CLASSES, row_count - 1)
    if not has_repeats or (column.is_sparse and not rank_label_name(column.name)):
        return False
    return not column.is_numeric or column.is_integral or rank_label_name(column.name) == 3


def _is_binary_code(column: Column) -> bool:
    if not column.is_numeric:
        return False
    bounds = float(np.nanmin(column.numbers)), float(np.nanmax(column.numbers))
    return column.level_count == 2 and bounds in ((0, 1), (1, 2), (-1, 1))


def _is_nested(group: Column, label: Column) -> bool:
    """Test whether each value of `group` lies in one class of `label`, with several in every class."""
    if not group.levels or not label.levels or group.level_count < MIN_GROUPS_PER_CLASS * label.level_count:
        return False
    occurs = np.zeros((len(group.levels), len(label.levels)), bool)
    occurs[group.codes, label.codes] = True
    occurs = occurs[~np.isin(group.levels, list(group.missing_markers))]
    occurs = occurs[:, ~np.isin(label.levels, list(label.missing_markers))]
    return bool(occurs.sum(axis=1).max() == 1 and occurs.sum(axis=0).min() >= MIN_GROUPS_PER_CLASS)


def _score_name(column: Column, is_prominent: bool, has_duration: bool) -> int:
    """Return the evidence in the name of `column`: positive for a label, negative for a predictor, or 0.

    `is_prominent` marks the last column, and a first column with two values.
    """
    name, rank = column.name.lower(), rank_label_name(column.name)
    words = [word for word in split_words(column.name) if word not in ("is", "has")] or [""]
    if "class" in words and all(map(RANK_LEVEL.fullmatch, set(column.levels or ()) - column.missing_markers)):
        return 0
    if name in ("label", "labels", "target", "outcome") or (name == "y" and is_prominent):
        return ROLE_SCORE
    if rank > 1:
        return CLASS_SCORE if rank == 3 else PARTIAL_SCORE
    if COVARIATE_WORD.fullmatch(words[0]):
        return COVARIATE_SCORE
    if column.level_count <= (3 if column.is_numeric and not column.is_categorical else MAX_CODED_CLASSES):
        if OUTCOME_WORD.fullmatch(" ".join(words)) or (has_duration and name in ("status", "event")):
            return OUTCOME_SCORE
        if any(OUTCOME_WORD.fullmatch(word) or WEAK_OUTCOME_WORD.fullmatch(word) for word in words):
            return PARTIAL_SCORE if is_prominent else WEAK_SCORE
    return WEAK_SCORE if rank else 0


def _score_values(column: Column, row_count: int, is_indicator: bool) -> int:
    """Return the evidence in the values of `column`. `is_indicator` marks one of several binary features."""
    if 2 * column.level_count > row_count:
        return -16 if column.is_numeric else -2
    if not column.is_numeric or column.is_categorical:
        return TEXT_SCORE
    if _is_binary_code(column) and not is_indicator:
        return BINARY_SCORE
    return CODE_SCORE if column.level_count <= min(MAX_CODED_CLASSES, row_count / 3) else -10


def _score_candidates(table: Table, candidates: list[int], first: int, last: int) -> dict[int, int]:
    """Return the evidence that each of `candidates` is the label. `first` and `last` are the end columns."""
    columns, has_duration = table.columns, any(map(DURATION_NAME.fullmatch, table.names))
    prominent = (first, last) if columns[first].level_count == 2 else (last,)
    scores = {index: _score_name(columns[index], index in prominent, has_duration) for index in candidates}
    binary_count = sum(_is_binary_code(columns[index]) for index in candidates)
    has_weak_name = max(scores.values()) == WEAK_SCORE
    for index, name_score in scores.items():
        column, is_at_end = columns[index], index in (first, last)
        if name_score > 0:
            continue
        score = name_score + _score_values(column, len(table.lines), binary_count > 1 and not is_at_end)
        if index == last and has_weak_name and name_score == 0 and score > 0:
            score = WEAK_SCORE - 1  # a weak name does not settle the choice against the last column
        elif is_at_end:  # without a header, position is the main convention
            score += (3 if index == last else 1) + (0 if column.is_named else 5)
        scores[index] = score
    return scores


def _find_contenders(table: Table, scores: dict[int, int]) -> list[int]:
    """Return the column with a decisive score, or else every plausible one, the likeliest first."""
    columns, contenders = table.columns, list[int]()
    ranked = sorted(scores, key=lambda index: (-scores[index], -index))
    others = [columns[other] for other in ranked[:MAX_COMPARED_COLUMNS]]
    for index in ranked:
        column = columns[index]
        margin = 2 * DECISIVE_MARGIN if 1 < len(contenders) < MAX_OFFERED_COLUMNS else DECISIVE_MARGIN
        if contenders and scores[contenders[0]] - scores[index] >= margin:
            break
        if column.is_numeric:  # the names of the classes are preferred to their codes
            is_secondary = scores[index] < WEAK_SCORE and any(
                not other.is_numeric and has_same_partition(column, other) for other in others
            )
        else:
            is_secondary = not rank_label_name(column.name) and any(
                _is_nested(column, other) for other in others
            )
        if not is_secondary and not any(
            has_same_partition(column, columns[other]) for other in contenders[:MAX_COMPARED_COLUMNS]
        ):
            contenders.append(index)
    return contenders


def infer_label(table: Table, excluded: Collection[int] = ()) -> list[int]:
    """Return the indices of the plausible label columns, the likeliest first. Several mean a close call.

    The evidence, in order, is a declaration in the file, a name such as "class" or "survived", text rather
    than numbers, and a position at either end. The columns `excluded` count only if there are no others.
    """
    if declared := [index for index in table.label_indices if index not in excluded]:
        return declared
    columns, ignored = table.columns, {*excluded, *find_output_columns(table.names)}
    indices = [index for index in range(len(columns)) if index not in ignored] or list(range(len(columns)))
    ranks = {index: rank_label_name(columns[index].name) for index in indices}
    indices = [
        index for index in indices if ranks[index] or not is_evident_identifier(table, index)
    ] or indices
    filled = [index for index in indices if not columns[index].is_sparse] or indices
    varying = [
        index for index in filled if columns[index].level_count > 1 or columns[index].is_numeric
    ] or filled
    first, last = varying[0], varying[-1]
    candidates = [index for index in indices if _could_be_label(columns[index], len(table.lines))]
    if {"x", "y"} <= {
        columns[index].name.lower() for index in range(len(columns)) if columns[index].is_numeric
    }:
        candidates = [
            index
            for index in candidates
            if columns[index].name.lower() not in ("x", "y", "z") or not columns[index].is_numeric
        ] or candidates
    # A column that is named as the label but cannot be one is still chosen, so that the error names it.
    exact = [index for index in indices if ranks[index] == 3 and columns[index].level_count]
    if not any(index in candidates for index in exact):
        for index in exact:
            if index == last or not columns[index].is_numeric:
                return [index]
    texts = [index for index in filled if not columns[index].is_numeric]
    # A constant text column at the end is the label of a single class, unless another looks like a label.
    is_single_class = (
        filled[-1] in texts
        and filled[-1] != last
        and not any(ranks[index] or index in texts or _is_binary_code(columns[index]) for index in candidates)
    )
    if is_single_class or not candidates:
        return [(texts or filled)[-1]]
    return _find_contenders(table, _score_candidates(table, candidates, first, last))
