"""A report has what its scene needs, and nothing else."""

import re

import pytest
from command_line import run_command, write_columns

POINTS = "A = {(1,2), (2,3), (3,3)} B = {(5,1), (6,3), (8,2)}"


@pytest.mark.parametrize("example", ["threshold", "two-thresholds"])
@pytest.mark.parametrize("rule", ["bayes", "naive-bayes", "mahalanobis"])
def test_one_feature_has_no_matrix_notation(capfd, example, rule):
    text = run_command(capfd, f"report {example} --rule {rule} --point 1")
    text = text.replace("Mahalanobis (own Σᵢ)", "Mahalanobis")  # the title of a selected rule
    assert "σ²" in text or "σᵢ²" in text
    assert not re.findall("Σ|ᵀ|σᵢ?²I|Eigen|[Ww]hitening|matri", text)


def test_one_feature_has_two_cases(capfd, tmp_path):
    path = write_columns(tmp_path / "table.csv", x=[1, 2.5, 4, 3.2, 5, 6.1, 9, 7.7], kind="aaaabbbb")
    text = run_command(capfd, f"fit {path} --label kind")
    assert re.findall(r"^  .*σ.*? \((\w+)\)", text, re.MULTILINE) == ["LDA", "QDA"]


def test_typed_points_lead_with_their_estimates(capfd, tmp_path):
    path = tmp_path / "scene.json"
    fit_text = run_command(capfd, f"fit --points '{POINTS}' --case lda --divisor n -o {path}")
    for text in (fit_text, run_command(capfd, f"report {path}")):
        assert text.startswith("Estimating μ and Σ by maximum likelihood")
        assert re.search(r"\[10/9 +1/3\]", text)  # (2 + 14/3)/6 and (1 + 1)/6
        assert not re.findall("McNemar|interval|shrinkage|pooling|Wilks", text)


def test_two_classes_have_no_shares_of_functions(capfd):
    text = run_command(capfd, "report heights")
    assert "Wilks' Λ" in text and "Function 1" not in text


def test_model_implied_tables_need_their_section(capfd):
    assert "(model-implied)" not in run_command(capfd, "report heights")
    assert "(model-implied)" in run_command(capfd, "report heights --sections performance")


@pytest.mark.parametrize(("example", "expected"), [("case5", False), ("parabola", True)])
def test_rearrangement_appears_only_if_it_changes_the_equation(capfd, example, expected):
    assert ("Rearrange" in run_command(capfd, f"report {example}")) is expected


def test_each_inverse_appears_once(capfd):
    text = run_command(capfd, "report case5 --sections solution")
    assert "[7/6 1/6]" in text and "1.167" not in text  # the inverse of [1 −1; −1 7]


def test_method_is_named_only_in_json(capfd):
    method = run_command(capfd, "report parabola --json")["error"]["method"]
    assert method not in run_command(capfd, "report parabola")
