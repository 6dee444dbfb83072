"""The error integrals of every rule, and the bounds of every pair."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ..classifier import Classifier
from ..metrics.bounds import ErrorBounds, compute_error_bounds
from ..metrics.error_rates import ErrorRate
from ..progress import Progress, ignore_progress
from ..rules.families import RULE_TITLES
from .pairs import list_pairs


@dataclass(frozen=True)
class Performance:
    """The results so far for `model`: `rates` by rule name, and `bounds` in the order of `list_pairs`."""

    model: Classifier
    rates: Mapping[str, ErrorRate] = field(default_factory=dict)
    bounds: tuple[ErrorBounds, ...] = ()


def iterate_performance(model: Classifier, progress: Progress = ignore_progress) -> Iterator[Performance]:
    """Yield increasingly complete results, starting with the classifier's own rule. The last is complete."""
    result = Performance(model)
    for name in sorted(RULE_TITLES, key=lambda name: name != model.rule):
        equal_rates = [
            rate
            for other, rate in result.rates.items()
            if model.get_rule(other).is_equivalent(model.get_rule(name))
        ]
        for rate in equal_rates[:1] or model.iterate_error_estimates(name, progress):
            result = replace(result, rates={**result.rates, name: rate})
            yield result
    bounds, pairs = [], list_pairs(len(model.names))
    for index, pair in enumerate(pairs):
        progress(index / len(pairs))
        bounds.append(compute_error_bounds(model.classes, *pair))
    yield replace(result, bounds=tuple(bounds))
