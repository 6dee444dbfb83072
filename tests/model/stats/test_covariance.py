"""The definiteness test of covariance matrices."""

import numpy as np
import pytest

from quadrica.model import Classifier, InputError
from quadrica.model.stats.cases import CovarianceSet, apply_case, parse_case
from quadrica.model.stats.covariance import Covariance


@pytest.mark.parametrize("order", [2, 256])
@pytest.mark.parametrize("eigenvalue", [0.5, 1e-8, 1e-10, 1e-13, 0, -1e-10, -0.5])
def test_definiteness_follows_the_smallest_eigenvalue_in_any_units(order, eigenvalue):
    correlation, scales = np.eye(order), np.geomspace(1e-40, 1e40, order)
    correlation[0, -1] = correlation[-1, 0] = 1 - eigenvalue
    assert Covariance(correlation * np.outer(scales, scales)).is_positive_definite == (eigenvalue > 1e-12)


@pytest.fixture(scope="module")
def matrices():
    """More matrices than one batch holds."""
    roots = np.random.default_rng(0).normal(size=(18, 256, 256)) / 16
    return roots @ roots.mT + np.diag(np.linspace(0.5, 2, 256))


def test_batched_operations_keep_each_matrix_with_its_class(matrices):
    weights = np.arange(1.0, 19)
    covariances = CovarianceSet(Covariance.from_stack(matrices), tuple(weights))
    np.testing.assert_allclose(covariances.pooled.matrix, np.average(matrices, 0, weights), atol=1e-14)
    np.testing.assert_allclose(covariances.log_determinants, np.linalg.slogdet(matrices)[1])
    whiteners = covariances.whiteners
    assert np.abs(whiteners @ matrices @ whiteners.mT - np.eye(256)).max() < 1e-13
    diagonal = apply_case(parse_case("diagonal"), covariances)
    assert diagonal.matrices == tuple(Covariance(np.diag(matrix.diagonal())) for matrix in matrices)


def test_singular_matrix_in_the_last_batch_is_named(matrices):
    with pytest.raises(InputError, match=r"ω18.* is singular"):
        Classifier(np.eye(18, 256), [*matrices[:17], np.ones((256, 256))])
