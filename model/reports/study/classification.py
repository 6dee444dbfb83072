"""The summary of a classified table."""

import numpy as np

from ...document.tables.classification import Classification
from ...formatting import format_count, format_list
from ...stats.gaussians import OUTLIER_TYPICALITY
from ..blocks import Block, Cell, Paragraph, TableBlock
from .rates import describe_counts


def _describe_outliers(result: Classification) -> list[Block]:
    lines = result.table.lines[np.flatnonzero(result.is_outlier)].tolist()
    if not lines:
        return []
    return [
        Paragraph(
            f"{format_count(len(lines), 'outlier')}, with typicality below {OUTLIER_TYPICALITY:g}: "
            f"{'lines' if len(lines) > 1 else 'line'} {format_list(lines)}. An outlier is far from every "
            "class, so its "
            f"posteriors are unreliable. About 1 row in {1 / OUTLIER_TYPICALITY:,.0f} is flagged by chance."
        )
    ]


def describe_classification(result: Classification) -> list[Block]:
    """Return the totals, the notes, and the confusion matrix or, without labels, the count of
    each decision.
    """
    totals = [] if result.error_count is None else [format_count(result.error_count, "error")]
    if result.model.reject_cost is not None:
        totals.append(f"{result.rejected_count:,} rejected")
    verdict = f"Classified {format_count(result.classified_count, 'row')}"
    blocks: list[Block] = [
        Paragraph(f"{verdict}, with {' and '.join(totals)}" if totals else verdict, "verdict"),
        *_describe_outliers(result),
        *map(Paragraph, result.notes),
    ]
    if result.confusion is not None:
        return [*blocks, *describe_counts(result.model, result.confusion)]
    rows: list[list[Cell]] = [
        [name, f"{count:,}"] for name, count in zip(result.model.action_names, result.action_counts)
    ]
    return [*blocks, TableBlock([["Decision", "Rows"], *rows])]
