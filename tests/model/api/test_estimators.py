import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.covariance import OAS
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from quadrica import InputError, make_scene
from quadrica.model.sklearn import GaussianBayesClassifier

ESTIMATORS = [
    LDA(),
    LDA(store_covariance=True),
    LDA(n_components=1),
    LDA(tol=0.3),
    LDA(solver="lsqr"),
    LDA(solver="lsqr", shrinkage="auto"),
    LDA(solver="eigen", shrinkage=0.3),
    LDA(solver="eigen", covariance_estimator=OAS()),
    QDA(tol=1e-12),
    QDA(reg_param=0.2),
    QDA(solver="eigen", shrinkage=0.4),
    GaussianNB(),
    GaussianNB(var_smoothing=0.1),
    GaussianBayesClassifier(pooling=0.3, shrinkage=0.1),
]


def draw_problem(seed, class_count, feature_count):
    random = np.random.default_rng(seed)
    y = np.repeat(np.arange(class_count), random.integers(20, 60, class_count))
    factors = np.eye(feature_count) + 0.3 * random.normal(size=(class_count, feature_count, feature_count))
    X = np.einsum("nij,nj->ni", factors[y], random.normal(size=(len(y), feature_count)))
    X += random.normal(size=(class_count, feature_count))[y] + 5
    return X * 10 ** random.uniform(-1, 1, feature_count), y


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize("has_priors", [False, True])
def test_posteriors_equal_those_of_the_estimator(estimator, has_priors):
    for seed, (class_count, feature_count) in enumerate([(2, 1), (2, 2), (3, 2), (2, 6), (4, 7), (6, 3)]):
        X, y = draw_problem(seed, class_count, feature_count)
        random = np.random.default_rng(seed)
        priors = random.dirichlet(np.full(class_count, 3)) if has_priors else None
        fitted = clone(estimator).set_params(priors=priors).fit(X, y)
        points = X + X.std(axis=0) * random.normal(size=X.shape)
        scene = make_scene(fitted)
        assert scene.is_estimate
        assert scene.classifier.predict_proba(points) == pytest.approx(fitted.predict_proba(points), abs=1e-8)


@pytest.mark.parametrize("stores_covariance", [False, True])
def test_svd_solver_with_redundant_features_is_reproduced(stores_covariance):
    X, y = draw_problem(0, 3, 3)
    X = np.column_stack([X, X[:, 0] + X[:, 1], np.ones(len(X))])
    fitted = LDA(store_covariance=stores_covariance).fit(X, y)
    assert make_scene(fitted).classifier.predict_proba(X) == pytest.approx(fitted.predict_proba(X), abs=1e-8)


@pytest.mark.parametrize(("estimator", "class_count"), [(LDA(store_covariance=True), 2), (LDA(), 4)])
def test_determined_covariance_is_the_pooled_one_of_the_rows(estimator, class_count):
    X, y = draw_problem(1, class_count, 3)
    residuals = X - pd.DataFrame(X).groupby(y).transform("mean").to_numpy()
    scene = make_scene(estimator.fit(X, y))
    assert scene.classifier.covariances[0] == pytest.approx(residuals.T @ residuals / len(X))
    assert (scene.case.name, scene.note, "ellipses" in scene.view.layers) == ("shared-full", "", True)


def test_ellipses_of_an_undetermined_covariance_are_hidden():
    scene = make_scene(LDA().fit(*draw_problem(1, 2, 2)))
    assert "ellipses" not in scene.view.layers
    assert 'solver="lsqr"' in scene.note


def test_names_come_from_the_labels_and_the_columns():
    X, y = draw_problem(2, 2, 2)
    scene = make_scene(GaussianNB().fit(pd.DataFrame(X, columns=["u", "v"]), np.array(["no", "yes"])[y]))
    assert (scene.names, scene.features, scene.case.name) == (("no", "yes"), ("u", "v"), "diagonal")


def test_unsupported_estimator_is_refused_with_a_remedy():
    X, y = draw_problem(3, 2, 2)
    for estimator, remedy in (
        (make_pipeline(QDA()).fit(X, y), r"pipeline\[-1\]"),
        (GridSearchCV(QDA(), {}), "best_estimator_"),
        (QDA(), r"fit\(X, y\)"),
        (LogisticRegression().fit(X, y), "GaussianNB"),
        (LDA(solver="lsqr").fit(X[:, [0, 0]], y), "shrinkage above 0"),
    ):
        with pytest.raises(InputError, match=remedy):
            make_scene(estimator)
