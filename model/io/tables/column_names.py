"""The column names that are evidence of a column's role."""

import re
from collections.abc import Sequence

LABEL_WORDS = frozenset({"class", "classes", "label", "labels", "target", "species", "diagnosis", "outcome"})
WEAK_LABEL_WORDS = frozenset(
    {"category", "group", "grp", "quality", "type", "kind", "variety", "cultivar", "cluster", "y", "yc"}
)
"""Names that a label often has, but so does a predictor."""
IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|idx|index)|id[ _.-].*|row[ _.]?(names?|num(ber)?|no)?|no\.?|nr\.?|#|obs|year|date|"
    r"unnamed: ?0|(sample|case|subject|patient|serial)[ _.]?(code )?(no\.?|num(ber)?))|.*[a-z]I[dD]"
)
MEASUREMENT_NAME = re.compile(
    r"(?i)(.*[ _.-])?([txyz]|feature|age|hours?|days?|weeks?|months?|years|time|dose|size|score)"
    r"[0-9]*([ _.(-].*)?"
)
"""Names of the quantities that a small exercise may give as 1, 2, 3, …"""
OUTCOME_NAME = re.compile(
    r"(?i)((is|has)[ _.]?)?(surviv(ed|al)|alive|died|dead|death|churn(ed)?|default(ed)?|fraud|pass(ed)?|"
    r"fail(ed|ure)|admit(ted)?|approved|purchased|satisf(ied|action)|relapse|response|result)"
)
_OUTPUT_NAME = re.compile(r"(decision|P\(.*\)|typicality)( \(new\))*")


def generate_column_name(index: int) -> str:
    """Return the name of column `index`, from 0, where the table gives none."""
    return f"column {index + 1}"


def is_generated_name(name: str) -> bool:
    """Test whether `name` has the form of `generate_column_name`."""
    return re.fullmatch("column [0-9]+", name) is not None


def rank_label_name(name: str) -> int:
    """Return 3 for a name in LABEL_WORDS, 2 if it contains one, 1 if it contains a weak one, or 0."""
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}
    if name.lower() in LABEL_WORDS:
        return 3
    if words & LABEL_WORDS:
        return 2
    return int(name.lower() in WEAK_LABEL_WORDS or bool(words & (WEAK_LABEL_WORDS - {"y"})))


def find_output_columns(names: Sequence[str]) -> set[int]:
    """Return the indices of the decision, posterior and typicality columns of an earlier classification."""
    indices = [index for index, name in enumerate(names) if _OUTPUT_NAME.fullmatch(name)]
    for start in indices:
        if names[start].startswith("decision") and start + 1 in indices and names[start + 1][0] == "P":
            return {index for index in indices if index >= start}
    return set()
