"""The worked solution shows the sum behind each expected cost."""

import numpy as np

from quadrica import Classifier, make_scene
from quadrica.model.reports.working.solution import describe_solution
from quadrica.model.reports.writers.text import format_text


def test_each_decision_has_its_sum():
    # Midway between the means, the posteriors equal the priors.
    model = Classifier([[0], [2]], [[[1]]] * 2, [0.7, 0.3], [[0, 2], [7, 0]], reject_cost=0.6)
    text = format_text(describe_solution(make_scene(model, [1]), 0))
    for line in ("R(ω1|x) = 0·0.7 + 7·0.3 = 2.1", "R(ω2|x) = 2·0.7 + 0·0.3 = 1.4", "R(reject|x) = 0.6"):
        assert line in text


def test_sum_over_many_classes_is_abbreviated():
    model = Classifier(np.eye(10), [np.eye(10)] * 10, reject_cost=0.5)
    text = " ".join(format_text(describe_solution(make_scene(model, np.zeros(10)), 0, brief=True)).split())
    assert text.count(f"= {'1·0.1 + ' * 6}… = 0.9") == 6
