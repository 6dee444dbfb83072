"""The error integrals of every rule, and the bounds of every pair."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ..classifier import Classifier
from ..metrics.bounds import ErrorBounds, list_error_bounds
from ..metrics.error_rates import ErrorRate
from ..progress import Progress, ignore_progress
from ..rules.families import list_rule_names


@dataclass(frozen=True)
class Performance:
    """The results so far for `model`: `rates` by rule name, and `bounds` in the order of `list_pairs`."""

    model: Classifier
    rates: Mapping[str, ErrorRate] = field(default_factory=dict)
    bounds: tuple[ErrorBounds, ...] = ()


def find_coinciding_rules(model: Classifier, omitted: tuple[str, ...] = ()) -> dict[str, str]:
    """Map each rule that applies, the classifier's own first, to the first one with the same parameters."""
    others = [name for name in list_rule_names(len(model.names)) if name not in (model.rule, *omitted)]
    names = [model.rule, *others]
    return {
        name: next(
            (other for other in names[:index] if model.get_rule(other).is_equivalent(model.get_rule(name))),
            name,
        )
        for index, name in enumerate(names)
    }


def iterate_performance(model: Classifier, progress: Progress = ignore_progress) -> Iterator[Performance]:
    """Yield increasingly complete results, starting with the classifier's own rule. The last is complete."""
    result = Performance(model)
    for name, representative in find_coinciding_rules(model).items():
        is_new = name == representative
        for rate in (
            model.iterate_error_estimates(name, progress) if is_new else [result.rates[representative]]
        ):
            result = replace(result, rates={**result.rates, name: rate})
            yield result
    bounds, class_count = [], len(model.names)
    for first in range(class_count - 1):
        progress(first / class_count)
        bounds += list_error_bounds(model.classes, first, range(first + 1, class_count))
    yield replace(result, bounds=tuple(bounds))
