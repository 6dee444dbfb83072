"""A fitted scene predicts values of its label column."""

import pytest
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from quadrica import build_report, fit_table, make_scene
from quadrica.model.errors import InputError

X, y = load_iris(return_X_y=True, as_frame=True)


@pytest.mark.parametrize("target", [y, y == 0, y.astype(str), y.astype(float), y.astype("category")])
def test_predictions_have_the_type_of_the_labels(target):
    estimator = LinearDiscriminantAnalysis().fit(X, target)
    for scene in (fit_table(X.assign(target=target), label="target"), make_scene(estimator)):
        predicted = scene.classifier.predict(X)
        assert (predicted == target).mean() > 0.97
        assert type(predicted.tolist()[0]) is type(target.tolist()[0])


def test_numeric_labels_of_a_file_are_numbers(tmp_path):
    X.assign(target=y).to_csv(tmp_path / "iris.csv", index=False)
    assert (fit_table(tmp_path / "iris.csv", label="target").classifier.predict(X) == y).mean() > 0.97


@pytest.mark.parametrize("labels", [y, y.to_numpy(), y.tolist()])
def test_labels_in_place_of_a_column_name_are_refused(labels):
    with pytest.raises(InputError, match=r"name of a column.*fit\(X, y\)"):
        fit_table(X, label=labels)


def test_excluded_row_0_is_refused():
    with pytest.raises(InputError, match="row positions, from 1 to 150"):
        fit_table(X.assign(target=y), label="target", exclude_rows=[0])


def test_point_table_avoids_the_class_names():
    estimator = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    report = build_report(make_scene(estimator, [5, 3, 1, 1], names=["A", "B", "C"]))
    assert list(report.tables["points"]["point"]) == ["P1"]
