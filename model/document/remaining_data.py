"""What a scene still shows of its rows once they are left out."""

from ..formatting import format_list, quote_text
from .scene import Scene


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
    if codes := scene.data.read_options.get("missing-values"):
        sentences.append(
            f"It does not hold the missing-value codes ({codes}), so give them again to classify."
        )
    return sentences
