"""Inferring which column is the label."""

import re
from collections.abc import Collection

import numpy as np

from ....limits import MAX_CLASSES
from ..column_names import OUTCOME_NAME, find_output_columns, rank_label_name
from ..columns import Column
from ..table import Table
from .identifiers import is_evident_identifier

MAX_CODED_CLASSES = 10
"""An integer column with more values than this looks like a measurement."""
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


def _find_contenders(table: Table, candidates: list[int], first: int, last: int) -> list[int]:
    """Return the `candidates` that have evidence from a weak name, their type or their position."""
    columns, row_count = table.columns, len(table.lines)
    named = [index for index in candidates if rank_label_name(columns[index].name)]
    texts = [index for index in candidates if not columns[index].is_numeric or columns[index].is_categorical]
    texts = [index for index in texts if 2 * columns[index].level_count <= row_count] or texts
    integers = [index for index in candidates if columns[index].is_numeric and index not in texts]
    codes = [
        index for index in integers if columns[index].level_count <= min(MAX_CODED_CLASSES, row_count / 3)
    ]
    if last in named:
        return [index for index in named if index == last or index in texts or index in codes]
    if named:
        return [*named, *([last] if last in texts or last in codes else [])]
    if last in texts and not columns[last].is_named:
        return [index for index in texts if index in (first, last)]
    if texts:
        binary = [index for index in codes if _is_binary_code(columns[index])]
        return [*texts, *(binary if len(binary) == 1 else []), *([last] if last in codes else [])]
    ends = [
        index for index in integers if index in (first, last) and 2 * columns[index].level_count <= row_count
    ]
    contenders = [index for index in ends if index in codes] or [*codes, *ends] or integers
    if last in contenders:
        return [
            index
            for index in contenders
            if index == last or columns[index].level_count < 1.5 * columns[last].level_count + 1
        ]
    fewest = min(columns[index].level_count for index in contenders)
    return [index for index in contenders if columns[index].level_count <= 2 * fewest]


def _find_rival_outcomes(table: Table, named: list[int], candidates: list[int]) -> list[int]:
    """Return the two-valued `candidates` that rival the columns `named`, if those are named with "class"."""
    columns = table.columns
    if not named or not all("class" in columns[index].name.lower() for index in named):
        return []
    binary = [index for index in candidates if columns[index].level_count == 2 and index not in named]
    outcomes = [index for index in binary if OUTCOME_NAME.fullmatch(columns[index].name)]
    if outcomes or not binary:
        return outcomes
    levels = set(columns[named[0]].levels or ()) - columns[named[0]].missing_markers
    is_predictor = named[0] != candidates[-1] and all(map(RANK_LEVEL.fullmatch, levels))
    return binary if is_predictor else []


def infer_label(table: Table, excluded: Collection[int] = ()) -> list[int]:
    """Return the indices of the plausible label columns, the likeliest first. Several mean a close call.

    The evidence, in order, is a declaration in the file, a name such as "class", text rather than numbers,
    and a position at either end. The columns `excluded` are not considered unless there are no others.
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
    contenders = (
        [index for index in exact if index in candidates]
        or [index for index in exact if index == last or not columns[index].is_numeric][:1]
        or [index for index in candidates if ranks[index] == 2]
    )
    texts = [index for index in filled if not columns[index].is_numeric]
    # A constant text column at the end is the label of a single class, unless another looks like a label.
    is_single_class = (
        filled[-1] in texts
        and filled[-1] != last
        and not any(ranks[index] or index in texts or _is_binary_code(columns[index]) for index in candidates)
    )
    if not contenders and (is_single_class or not candidates):
        return [(texts or filled)[-1]]
    rivals = _find_rival_outcomes(table, contenders, candidates)
    contenders = [*contenders, *rivals] or _find_contenders(table, candidates, first, last)
    distinct: list[int] = []
    for index in sorted(
        set(contenders), key=lambda index: (index in rivals, columns[index].is_numeric, -index)
    ):
        if not any(has_same_partition(columns[index], columns[other]) for other in distinct[:20]):
            distinct.append(index)
    return sorted(
        distinct,
        key=lambda index: (
            index not in rivals,
            -ranks[index],
            index != last,
            columns[index].is_numeric,
            index,
        ),
    )
