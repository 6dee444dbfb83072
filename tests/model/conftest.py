from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis.internal.conjecture import providers

from quadrica.model import InputError
from quadrica.model.io.tables.readers import mat_variables, matrices


@pytest.fixture
def fuzz(request, monkeypatch):
    """Runs `check` on `--fuzz` seeded values of a strategy. It must return true or raise InputError."""
    # A process for each MAT-file would take minutes.
    monkeypatch.setattr(matrices, "load_variables", mat_variables.parse_variables)
    # Hypothesis also draws the literals of every imported local module. The examples would then depend on
    # which tests were collected and on unrelated source edits. It has no public setting for this.
    monkeypatch.setattr(providers, "_get_local_constants", providers.Constants)

    def run(strategy, check, min_accepted_share=0, example_count_divisor=1):
        outcomes = []

        @settings(
            max_examples=request.config.getoption("--fuzz") // example_count_divisor,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(strategy)
        def attempt(value):
            outcomes.append(False)
            with suppress(InputError):
                assert check(value)
                outcomes[-1] = True

        attempt()
        assert np.mean(outcomes) >= min_accepted_share

    return run
