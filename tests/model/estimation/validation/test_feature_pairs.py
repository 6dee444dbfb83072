"""The default pair of features, when some are discrete."""

import numpy as np
import polars as pl
import pytest

from quadrica import fit_table


@pytest.mark.parametrize(("flip_probability", "expected"), [(0.36, (1, 2)), (0.03, (0, 1))])
def test_discrete_feature_is_shown_only_if_clearly_better(flip_probability, expected):
    """The Bayes errors are 15.9% with x and y, and 15.2% or 2.6% with x and the flag."""
    rng, labels = np.random.default_rng(0), np.arange(4_000) % 2
    columns = {
        "flag": 1.0 * (labels ^ (rng.random(4_000) < flip_probability)),
        "x": rng.normal(2.0 * labels),
        "y": rng.normal(size=4_000),
    }
    table = pl.DataFrame(columns | {"label": np.array(["a", "b"])[labels]})
    assert fit_table(table, label="label", features=list(columns), case=3).view.axes == expected
