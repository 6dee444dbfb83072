"""Pooling, and leave-one-out results against literal refits."""

import numpy as np
import pytest
from scene_builders import build_scene_from_arrays
from scipy.special import softmax
from scipy.stats import multivariate_normal

from quadrica.model.data.dataset import Dataset
from quadrica.model.estimation.estimator import Estimator, estimate_classes
from quadrica.model.estimation.validation.leave_one_out import evaluate_leave_one_out
from quadrica.model.progress import ignore_progress
from quadrica.model.stats.cases import CASES


def compute_refit_posteriors(values, labels, point, case, priors, pooling, shrinkage):
    groups = [values[labels == index] for index in range(len(priors))]
    shared = sum((len(rows) - 1) * np.cov(rows.T) for rows in groups) / (len(values) - len(groups))
    scores = []
    for rows, prior in zip(groups, priors):
        matrix = shared if case.shared else (1 - pooling) * np.cov(rows.T) + pooling * shared
        variances = (matrix := (1 - shrinkage) * matrix + shrinkage * np.diag(shared.diagonal())).diagonal()
        matrix = {"full": matrix, "diagonal": variances, "spherical": variances.mean()}[case.shape]
        scores.append(multivariate_normal(rows.mean(axis=0), matrix).logpdf(point) + np.log(prior))
    return softmax(scores)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
@pytest.mark.parametrize(("pooling", "shrinkage"), [(0, 0), (0.4, 0), (0.4, 0.3), (1, 0.3)])
def test_leave_one_out_posteriors_equal_literal_refits(case, pooling, shrinkage):
    labels = np.repeat(np.arange(3, dtype=np.uint8), [7, 9, 12])
    values = np.random.default_rng(1).normal(size=(28, 3)) * (1 + labels[:, None]) + labels[:, None]
    data, estimator = Dataset(values, labels, 3), Estimator("n-1", shrinkage, pooling)
    model = build_scene_from_arrays(values, labels, case.name, **vars(estimator)).classifier
    expected = np.array(
        [
            compute_refit_posteriors(
                np.delete(values, row, 0),
                np.delete(labels, row),
                values[row],
                case,
                model.priors,
                pooling,
                shrinkage,
            )
            for row in range(28)
        ]
    )
    result = evaluate_leave_one_out(
        estimate_classes(data, estimator), case, model, ignore_progress, keeps_scores=True
    )
    assert result.compute_posteriors(np.log(model.priors)) == pytest.approx(expected, abs=1e-10)
    assert result.actions.tolist() == expected.argmax(axis=1).tolist()
