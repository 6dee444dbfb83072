"""What a scene file shows of the rows, with them and without."""

from ..formatting import format_count, format_list, quote_text
from .scene import Scene


def format_saved_rows(scene: Scene) -> str:
    """Return a phrase for the data that a file of `scene` holds, or "" if there are none."""
    if not (rows := scene.rows):
        return ""
    columns = f" in all {len(rows.columns):,} candidate columns" if scene.fit.stepwise else ""
    ids = f", with the ids in {quote_text(rows.origin.id_column)}" if rows.origin.id_column else ""
    return f"{format_count(len(rows), 'row')} of data{columns}{ids}"


def describe_remaining_data(scene: Scene) -> list[str]:
    """Return sentences on what a copy of `scene` without its rows keeps and loses."""
    if not scene.data:
        return []
    sentences = ["Without its rows, the scene still holds the names, priors, means and covariances."]
    counts = dict(zip(map(quote_text, scene.names), scene.data.count_class_rows().tolist()))
    if scene.is_estimate:
        sentences += [
            f"{statement}: {format_list(names)}."
            for row_count, statement in (
                (1, "The mean of a class with one row is that row"),
                (2, "The mean and covariance of a class with two rows can reveal both"),
            )
            if (names := [name for name, count in counts.items() if count == row_count])
        ]
    return sentences
