"""`fit` names the columns that it cannot use."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from quadrica import fit
from quadrica.model.errors import InputError


@pytest.mark.parametrize(
    "make_frame", [pd.DataFrame, pl.DataFrame, lambda data: pd.DataFrame(data).convert_dtypes()]
)
def test_frame_columns_are_named(make_frame):
    columns = {"mass": [1.0, 2.0, 3.0], "length": [1.0, None, 2.0]}
    with pytest.raises(InputError, match=r'1 column: "length"\. .*dropna\(\).*fit_table'):
        fit(make_frame(columns), [0, 1, 1])
    with pytest.raises(InputError, match=r'text in 1 column: "sex"\. '):
        fit(make_frame(columns | {"sex": ["f", None, "m"]}), [0, 1, 1])


def test_array_columns_have_generated_names():
    with pytest.raises(InputError, match='1 column: "x2"'):
        fit([[1, np.nan], [2, 3]], [0, 1])
