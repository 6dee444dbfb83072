import numpy as np
import pytest

from quadrica.model.sklearn import GaussianBayesClassifier


@pytest.mark.parametrize(
    "options",
    [
        {"costs": [[0, 1], [9, 0]]},
        {"rule": "euclidean"},
        {"costs": [[0, 1, 1], [7, 0, 7], [1, 1, 0]], "rule": "linear"},
        {"costs": [[0, 1, 9], [2, 0, 1], [5, 1, 0]]},
    ],
)
def test_decision_function_agrees_with_predict(options):
    labels = np.arange(300) % len(options.get("costs", [0, 0]))
    values = np.random.default_rng(0).normal(size=(300, 2)) * (1 + labels[:, None]) + labels[:, None]
    model = GaussianBayesClassifier(**options).fit(values, labels)
    scores, decisions = model.decision_function(values), model.predict(values)
    assert ((scores > 0 if scores.ndim == 1 else scores.argmax(axis=1)) == decisions).all()
    assert (model.predict_proba(values).argmax(axis=1) != decisions).any()
