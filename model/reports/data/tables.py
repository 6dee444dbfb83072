"""Numeric tables, each a dictionary of columns from which pandas and Polars build a data frame."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...analysis.results import Results
from ...analysis.validation import compute_confusion_risk
from ...arrays import Array
from ...document.assumed_covariance import has_assumed_covariance
from ...document.point_names import format_point_name
from ...estimation.validation.rates import Counts, count_errors
from ...stats.cases import CASES
from .json_values import build_pair_keys, build_point_keys
from .row_results import tabulate_rows

type Columns = dict[str, Any]


def _join_records(records: Sequence[Mapping[str, Any]]) -> Columns:
    return {key: [record[key] for record in records] for key in records[0]}


def _label_matrix(matrix: Array, column_names: Sequence[str], **labels: Sequence[object]) -> Columns:
    """Return the columns `labels`, and those of `matrix`. A label's name yields to a user's column."""
    keys = {f"({key})" if key in column_names else key: list(values) for key, values in labels.items()}
    return keys | dict(zip(column_names, matrix.T))


def _tabulate_confusion(results: Results, confusion: Array) -> Columns:
    return _label_matrix(confusion, results.model.action_names, truth=results.scene.names)


def _tabulate_covariances(results: Results) -> Columns:
    names, features = results.scene.names, results.scene.features
    labels = {"class": [name for name in names for _ in features], "feature": features * len(names)}
    return _label_matrix(np.vstack(list(results.model.covariances)), features, **labels)


def _tabulate_rules(results: Results) -> Columns:
    return _join_records(
        [
            {
                "rule": name,
                "error": rate.value,
                "uncertainty": rate.uncertainty,
                "risk": rate.risk,
                "basis": rate.basis,
            }
            for name, rate in results.performance.rates.items()
        ]
    )


def _tabulate_pairs(results: Results) -> Columns:
    records = []
    for result in results.pairs:
        keys = build_pair_keys(result, results.scene.names)
        omitted = ("classes", "A", "b", "c", "centre", "radius", "fisher_direction")
        scalars = {key: value for key, value in keys.items() if key not in omitted}
        records.append(dict(zip(("first", "second"), keys["classes"])) | scalars)
    return _join_records(records)


def _tabulate_points(results: Results) -> Columns:
    scene = results.scene
    keys = _join_records(list(map(build_point_keys, scene.points, results.points)))
    values = np.column_stack([scene.point_array, keys["posteriors"]])
    labels = {
        "point": [format_point_name(results.scene, index) for index in range(len(values))],
        "decision": keys["decision"],
        "typicality": keys["typicality"],
    }
    return _label_matrix(values, [*scene.features, *(f"P({name})" for name in scene.names)], **labels)


def _tabulate_rates(results: Results, counts: Counts) -> Columns:
    return _join_records(
        [
            dict(
                zip(("class", "measure", "value", "low", "high"), (name, measure, rate.value, *rate.interval))
            )
            for name, item in zip(results.scene.names, counts.class_rates)
            for measure, rate in vars(item).items()
            if rate
        ]
    )


def _tabulate_cases(results: Results) -> Columns:
    records = []
    for case in CASES:
        validation = results.case_validations[case]
        held_out = validation.held_out if validation else None
        records.append(
            {
                "case": case.name,
                "loo_errors": None if held_out is None else count_errors(held_out),
                "loo_risk": None if held_out is None else compute_confusion_risk(results.scene, held_out),
                "training_errors": count_errors(validation.training) if validation else None,
            }
        )
    return _join_records(records)


def _tabulate_rocs(results: Results) -> Columns:
    curves = [(results.scene.names[index], roc) for index, roc in results.held_out_rocs.items()]
    return {
        "class": [name for name, roc in curves for _ in roc.false_positive_rates],
        "false_positive_rate": np.concatenate([[], *(roc.false_positive_rates for _, roc in curves)]),
        "true_positive_rate": np.concatenate([[], *(roc.true_positive_rates for _, roc in curves)]),
    }


def _list_statistics(results: Results) -> dict[str, Callable[[], Columns]]:
    scene, tests = results.scene, results.feature_tests
    tables: dict[str, Columns] = {
        "feature_tests": {"feature": list(scene.features), "F": tests.f_values, "p": tests.p_values}
    }
    if scene.fit.stepwise:
        tables["stepwise"] = dict(zip(("feature", "f_to_enter"), map(list, zip(*scene.fit.stepwise))))
    if results.box_test:
        tables["box_m"] = _join_records([vars(results.box_test)])
    if analysis := results.canonical_analysis:
        functions = [f"function {number}" for number in range(1, len(analysis.eigenvalues) + 1)]
        tables["canonical"] = {"function": functions} | {
            name: array for name, array in vars(analysis).items() if array.ndim == 1
        }
        for name in ("raw_coefficients", "standardised_coefficients", "structure"):
            tables[name] = _label_matrix(getattr(analysis, name).T, functions, feature=scene.features)
        tables["centroids"] = _label_matrix(analysis.centroids, functions, **{"class": scene.names})
    return {name: columns.copy for name, columns in tables.items()}


class Tables(Mapping[str, Columns]):
    """The tables that apply to a scene, by name. A slow one is computed only when it is read."""

    def __init__(self, results: Results) -> None:
        scene, model = results.scene, results.model
        builders: dict[str, Callable[[], Columns]] = {
            "means": lambda: _label_matrix(
                model.means, scene.features, **{"class": scene.names, "prior": model.priors.tolist()}
            ),
            "covariances": partial(_tabulate_covariances, results),
            "rules": partial(_tabulate_rules, results),
            "pairs": partial(_tabulate_pairs, results),
            "model_confusion" if scene.is_estimate else "confusion": lambda: _tabulate_confusion(
                results, results.performance.rates[model.rule].confusion
            ),
        }
        if scene.points:
            builders["points"] = partial(_tabulate_points, results)
        if scene.data:
            builders["rows"] = partial(tabulate_rows, results)
        if results.has_statistics:
            sources = {
                "": results.held_out_counts,
                "test_": results.test_counts,
                "training_": results.training_counts,
            }
            for prefix, counts in sources.items():
                if counts:
                    builders[f"{prefix}confusion"] = partial(_tabulate_confusion, results, counts.confusion)
                    builders[f"{prefix}rates"] = partial(_tabulate_rates, results, counts)
            if results.held_out_counts:
                builders["roc"] = partial(_tabulate_rocs, results)
            if scene.is_fitted and not scene.fit.automatic:
                builders["cases"] = partial(_tabulate_cases, results)
            builders |= _list_statistics(results)
        for name in ("covariances", "rules", "points") if has_assumed_covariance(scene) else ():
            builders.pop(name, None)
        self._builders = builders

    def __getitem__(self, name: str) -> Columns:
        return self._builders[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)

    def __repr__(self) -> str:
        return f"<Tables: {', '.join(self)}>"
