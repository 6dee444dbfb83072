"""Automatic settings and stepwise selection on the breast cancer table, beside scikit-learn."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import GridSearchCV
from timing import compare_calls, measure_seconds, print_row, print_section

from quadrica.model import fit
from quadrica.model.estimation.folds import FOLD_COUNT
from quadrica.model.estimation.tuning import POOLINGS, SHRINKAGES


def benchmark_analysis(directory):
    """Each side makes its choice once and refits. The peers take seconds, so they are timed once."""
    print_section("Choices from the data, 569 rows of 30 features")
    X, y = load_breast_cancer(return_X_y=True)
    candidate_count = len(POOLINGS) * len(SHRINKAGES)
    grid = {"reg_param": np.linspace(0.01, 1, candidate_count)}
    search = GridSearchCV(QuadraticDiscriminantAnalysis(), grid, cv=FOLD_COUNT, error_score="raise")
    feature_count = len(fit(X, y, "lda", select="stepwise").features)
    selector = SequentialFeatureSelector(LinearDiscriminantAnalysis(), n_features_to_select=feature_count)
    tuning, stepwise = compare_calls(
        lambda: fit(X, y, pooling="auto", shrinkage="auto"), lambda: fit(X, y, "lda", select="stepwise")
    )
    print_row(
        f"Automatic pooling and shrinkage, {candidate_count} candidates, {FOLD_COUNT} folds",
        tuning,
        "`GridSearchCV` over QDA",
        measure_seconds(lambda: search.fit(X, y)),
        faster=5,
    )
    print_row(
        f"Stepwise selection of {feature_count} features",
        stepwise,
        "`SequentialFeatureSelector` with LDA",
        measure_seconds(lambda: selector.fit(X, y)),
        faster=20,
    )
