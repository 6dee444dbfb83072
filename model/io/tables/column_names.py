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
SUBJECT_NAME = re.compile(
    r"(?i)(subj(ect)?|patient|participant|person|individual|respondent|donor|speaker|user|customer|volunteer)"
    r"[ _.-]?(id|no\.?|nr|num(ber)?|code|name|#)?"
)
"""Names of the unit on which measurements are repeated."""
OUTCOME_WORD = re.compile(
    r"surviv(ed|al)|alive|died|dead|death|deceased|mortality|churn(ed)?|attrition|exited|fraud(ulent)?|spam|"
    r"pass(ed)?|fail(ed|ure)|defect(ive)?|admitted|readmitted|approved|accepted|reject(ed|ion)|den(y|ied)|"
    r"purchased?|bought|clicked|converted|subscribed|cancell?ed|defaulted|satisf(ied|action)|relapsed?|"
    r"recurrence|improved|recovered|cured|malignant|choice|chosen|depvar"
)
WEAK_OUTCOME_WORD = re.compile(
    r"status|result|response|event|decision|default|admit|disease|diabetes|cancer|stroke|case|voted?|won|win|"
    r"success"
)
"""Words that name the outcome of one study and a predictor in another."""
COVARIATE_WORD = re.compile(
    r"sex|gender|(fe)?male|age|race|ethn(ic(ity)?)?|black|white|hispanic|marital|marr?ied|educ(ation)?|"
    r"occupation|employment|student|foreign|language|smok(e|er|ing)|urban|cent(er|re)|"
    r"batch|block|rep(licate)?|visit|session|fold|split|train|year|month|(week)?day|time|season|"
    r"previous|prior|history|family|baseline"
)
"""Words for demographics, the design of a study and earlier events, which are usually predictors."""
DURATION_NAME = re.compile(r"(?i)(s|fu|surv(ival)?|follow[ _.-]?up)?[ _.-]?time|t?stop")
"""Names of the follow-up time in survival data, where the status is the outcome."""
_OUTPUT_NAME = re.compile(r"(decision|P\(.*\)|typicality)( \(new\))*")


def generate_column_name(index: int) -> str:
    """Return the name of column `index`, from 0, where the table gives none."""
    return f"column {index + 1}"


def is_generated_name(name: str) -> bool:
    """Test whether `name` has the form of `generate_column_name`."""
    return re.fullmatch("column [0-9]+", name) is not None


def split_words(name: str) -> list[str]:
    """Return the lower-case words of `name`, which may be in camel case."""
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def rank_label_name(name: str) -> int:
    """Return 3 for a name in LABEL_WORDS, 2 if it contains one, 1 if it contains a weak one, or 0."""
    words = set(split_words(name))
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
