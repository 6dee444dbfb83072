"""The benchmarks of tables with groups, text columns and gaps."""

import numpy as np
import pandas as pd
import peers
import problems
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from timing import compare_calls, compare_processes, measure_process, print_row, print_section

import quadrica
from quadrica.model.analysis.results import Results

PIPELINE = """
import sys
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
table = pd.read_csv(sys.argv[1])
y, groups = table.pop("class"), table.pop("subject")
encoder = OneHotEncoder(drop="first"), ["smoker", "site"]
columns = make_column_transformer(encoder, remainder=SimpleImputer())
pipeline = make_pipeline(columns, QuadraticDiscriminantAnalysis())
print(pipeline.fit(table, y).score(table, y))
if sys.argv[2:]:
    print((cross_val_predict(pipeline, table, y, groups=groups, cv=GroupKFold(10)) == y).mean())
"""


def _benchmark_groups():
    generator, groups = np.random.default_rng(0), np.repeat(np.arange(200), 50)
    labels = groups % 2
    values = generator.normal(size=(10_000, 10)) + generator.normal(size=(200, 10))[groups] + labels[:, None]
    table = pd.DataFrame(values).add_prefix("f").assign(subject=groups, label=labels)
    times = compare_calls(
        lambda: Results(quadrica.fit_table(table, group="subject", on_note=len)).held_out_counts,
        lambda: cross_val_predict(
            QuadraticDiscriminantAnalysis(), values, labels, groups=groups, cv=LeaveOneGroupOut()
        ),
    )
    name = "`fit_table` and leaving out each of 200 groups, 10,000 rows of 10 features"
    print_row(name, times[0], "`cross_val_predict` with QDA", times[1], faster=10)


def _benchmark_large_table(directory):
    generator, table, path = (
        np.random.default_rng(0),
        problems.build_table(1_000_000),
        directory / "study.csv",
    )
    table.to_csv(path, index=False)
    command = ("-m", "quadrica.main", "fit", path)
    actual, reference = compare_processes(command, ("-c", peers.FIT_AND_SCORE, path), rounds=3)
    print_row("`fit`, 1,000,000 rows", actual[0], "pandas and scikit-learn", reference[0], faster=4)
    print_row("Its peak memory", actual[1], "pandas and scikit-learn", reference[1], within=1, unit="MB")
    labels = table.pop(table.columns[-1])
    table = table.mask(generator.random(table.shape) < 0.05).assign(
        smoker=generator.choice(["No", "Yes"], len(table)),
        site=generator.choice(["east", "north", "west"], len(table)),
        subject=generator.integers(1_000, size=len(table)) * 3 + labels.factorize()[0],
    )
    table.assign(**{"class": labels}).to_csv(path, index=False)
    command += ("--group", "subject", "--encode-categories", "--missing", "impute")
    actual, reference = compare_processes(command, ("-c", PIPELINE, path), rounds=3)
    name, peer = "With 3,000 groups, two text columns and 5% gaps", "a pipeline, fitted and scored once"
    print_row(name, actual[0], peer, reference[0], faster=4)
    print_row("Its peak memory", actual[1], peer, reference[1], within=1, unit="MB")
    seconds = measure_process("-c", PIPELINE, path, "validate")[0]
    print_row(name, actual[0], "the pipeline with ten grouped folds", seconds, faster=4)


def benchmark_studies(directory):
    print_section("Groups, text columns and gaps")
    _benchmark_groups()
    _benchmark_large_table(directory)
