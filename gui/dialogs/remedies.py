"""The remedies that dialogs offer for a singular fit."""

from dataclasses import replace

from quadrica.model.errors import InputError
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.stats.cases import Case, parse_case


def list_fit_remedies(
    error: InputError, case: Case, estimator: Estimator
) -> dict[str, tuple[Case, Estimator]]:
    """Map the description of each remedy that changes `case` or `estimator` to the changed pair."""
    return {
        remedy.description: (
            parse_case(remedy.settings.get("case", case.name)),
            replace(estimator, shrinkage=remedy.settings.get("shrinkage", estimator.shrinkage)),
        )
        for remedy in error.remedies
        if remedy.settings.keys() & {"case", "shrinkage"}
    }
