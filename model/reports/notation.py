"""The names of cases, rules and covariances. One feature has a variance, and no matrix."""

from ..classifier import Classifier
from ..document.scene import Scene
from ..rules.families import RULE_TITLES
from ..stats.cases import Case

METHOD_NAMES = frozendict({"shared-full": "LDA", "full": "QDA", "diagonal": "naive Bayes"})
"""By the name of the case."""


def get_covariance_symbol(model: Classifier) -> str:
    """Return Σ, or σ² if `model` has one feature."""
    return "σ²" if len(model.features) == 1 else "Σ"


def format_case_title(scene: Scene, case: Case | None = None) -> str:
    """Return the title of `case`, by default the scene's. With one feature only two cases differ."""
    case = case or scene.case
    if len(scene.features) == 1:
        return f"the case of {'equal' if case.shared else 'unequal'} σ²"
    return case.title if case.number else f"{METHOD_NAMES[case.name]} ({case.formula})"


def format_case_name(case: Case) -> str:
    """Return the formula of `case`, and its method's name if it has one."""
    method = METHOD_NAMES.get(case.name)
    return f"{case.formula} ({method})" if method else case.formula


def format_case_label(scene: Scene, case: Case) -> str:
    """Return the heading of the row of `case` in a table."""
    if len(scene.features) == 1:
        return "shared σ² (LDA)" if case.shared else "own σᵢ² (QDA)"
    return f"{case.number}  {format_case_name(case)}" if case.number else f"–  {METHOD_NAMES[case.name]}"


def format_rule_title(model: Classifier, name: str) -> str:
    """Return the title of the rule `name` among the other rules of `model`."""
    if name == "bayes":
        return f"Bayes ({'LDA' if model.classes.covariances.is_shared else 'QDA'})"
    if name == "mahalanobis" and model.classes.covariances.is_shared:
        return "Mahalanobis"
    return RULE_TITLES[name].replace("Σ", "σ") if len(model.features) == 1 else RULE_TITLES[name]
