"""The decision options, samples and learning curves on the command line."""

import json
import shlex

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from quadrica.main import main
from quadrica.model import load

SCENE = {
    "classes": [
        {"name": "no", "mean": [-1], "covariance": [[1]]},
        {"name": "yes", "mean": [1], "covariance": [[1]]},
    ]
}
POINTS = "'{(4,1),(2,4),(2,3),(3,6),(4,4)} {(9,10),(6,8),(9,5),(8,7),(10,8)}'"


@pytest.fixture
def run_command(capfd, tmp_path, monkeypatch, qapp):
    def run(line, expected_status=0):
        assert main(shlex.split(line)) == expected_status
        output, errors = capfd.readouterr()
        return errors if expected_status else json.loads(output) if "--json" in line else output

    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.json").write_text(json.dumps(SCENE))
    return run


@pytest.mark.parametrize(("option", "threshold"), [("", 0.644854), ("--positive no", -0.644854)])
def test_alpha_sets_the_operating_point(run_command, option, threshold):
    report = run_command(f"report s.json --alpha 5% {option} --json")
    assert report["thresholds"] == approx([threshold], abs=1e-6)
    assert report["operating_point"] == {
        "criterion": "neyman-pearson",
        "log_likelihood_ratio": approx(1.289707, abs=1e-6),
        "false_positive_rate": approx(0.05),
        "true_positive_rate": approx(0.638760, abs=1e-6),
    }
    roc = report["roc"]
    assert np.trapezoid(roc["true_positive_rates"], roc["false_positive_rates"]) == approx(
        roc["auc"], abs=1e-3
    )
    assert roc["auc"] == report["boundaries"][0]["auc"] == approx(0.921350, abs=1e-6)


def test_a_rejected_point_has_no_decision(run_command):
    report = run_command("report s.json --reject-cost .25 --point 0.2 --point -3 --json")
    assert [(point["decision"], point["rejected"]) for point in report["points"]] == [
        (None, True),
        ("no", False),
    ]
    assert report["reject_rate"] == approx(0.265451, abs=1e-6)
    assert "reject for −0.54931 < x1 < 0.54931" in run_command("report s.json --reject-cost .25")


def test_a_question_mark_is_a_missing_feature(run_command):
    assert "A = (4, ?) is ω1, by a tie with ω2" in run_command("report case5 --point 4,?")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report s.json --alpha 1", "(alpha) is 1"),
        ("report s.json --alpha -0.1", "(alpha) is -0.1"),
        ("report s.json --reject-cost -1", "reject cost is -1"),
        ("report case5 --minimax", "minimax criterion applies to 2 classes"),
        ("report s.json --minimax --threshold .2", "only one"),
        ("report s.json --positive maybe", 'no class "maybe"'),
        ("export case5 out.png --plot risk", "2 classes only"),
        ("export s.json out.png --fan", "--sample 20"),
        ("learning-curve s.json --sizes 0", "size 0"),
        ("fit", "TABLE or --points"),
    ],
)
def test_invalid_options_exit_2_with_the_cause(run_command, tmp_path, line, message):
    assert message in run_command(line, 2)
    assert [path.name for path in tmp_path.iterdir()] == ["s.json"]


def test_the_learning_curve_has_a_list_for_each_case(run_command):
    curve = run_command("learning-curve circle --sizes 2,50 --repeats 20 --json")
    assert (curve["sizes"], len(curve["cases"]), curve["cases"]["full"]["mean"][0]) == ([2, 50], 6, None)
    assert curve["bayes_error"] < curve["cases"]["full"]["mean"][1] < curve["cases"]["shared-full"]["mean"][1]
    assert "QDA beats LDA from 50 rows" in run_command("learning-curve circle --sizes 2,50 --repeats 20")


def test_a_sample_reports_the_true_error_of_its_estimate(run_command):
    report = run_command("report s.json --sample 5 --seed 2 --json")
    assert report["estimate"]["error"] > report["error"]["value"] == approx(0.158655, abs=1e-6)


def test_typed_points_are_fitted_with_priors_and_costs(run_command):
    run_command(f"fit --points {POINTS} --divisor n --priors ω2=0.2 --costs '0 1; 5 0' -o out.json")
    model = load("out.json").classifier
    assert (model.means, model.priors) == (approx(np.array([[3, 3.6], [8.4, 7.6]])), approx([0.8, 0.2]))
    assert (model.costs.tolist(), model.predict([[3, 3]]).tolist()) == ([[0, 1], [5, 0]], ["ω1"])


def test_a_second_plot_shares_the_page(run_command):
    run_command("export s.json out.png --plot scores --beside roc --size 1000x500")
    pixels = np.array(Image.open("out.png").convert("RGB"), int)
    is_roc_curve = np.abs(pixels - [0x6A, 0x45, 0xB0]).sum(axis=2)[80:] < 20  # below the shared legend
    assert (is_roc_curve[:, :500].any(), is_roc_curve[:, 500:].sum() > 100) == (False, True)


def test_the_version_is_printed(capfd):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capfd.readouterr().out.startswith("quadrica 3.")
