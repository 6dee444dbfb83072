"""Groups, text columns, gaps and ids, from the command line, against literal scikit-learn refits."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from command_line import run_command
from pytest import approx
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from table_builders import CASES

import quadrica
from quadrica.main import main
from quadrica.model.analysis.results import Results
from quadrica.model.reports.study.fit_command import format_fit_command

FEATURES = ["a", "b", "c"]


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_study(class_count=2, gap_fraction=0.0, seed=0):
    """Write study.csv: 24 people with 6 visits each, who differ more than their visits do."""
    generator, person = np.random.default_rng(seed), np.repeat(np.arange(24), 6)
    values = generator.normal(size=(24, 3))[person] + 0.4 * generator.normal(size=(144, 3))
    values += 0.7 * (person % class_count)[:, None]
    is_gap = generator.random(values.shape) < gap_fraction
    values[is_gap & ~is_gap.all(axis=1, keepdims=True)] = np.nan
    frame = pd.DataFrame(values.round(4), columns=FEATURES).assign(
        person=[f"secret-{chr(97 + number)}" for number in person],
        sample=[f"vial-{number}" for number in range(144)],
        smoker=generator.choice(["No", "Yes"], 144),
        diagnosis=np.array(["healthy", "ill", "worse"])[person % class_count],
    )
    frame.to_csv("study.csv", index=False)
    return frame


def build_peer(case, class_count):
    priors = np.full(class_count, 1 / class_count)
    if case == 5:
        return QuadraticDiscriminantAnalysis(priors=priors)
    return LinearDiscriminantAnalysis(priors=priors)


@pytest.mark.parametrize(
    ("arguments", "label", "feature_count", "row_count", "note"),
    [
        ("category-predictor.csv --encode-categories", "class", 2, 20, "0/1 features"),
        ("outcome-among-categories.csv", "churn", 2, 16, "Label (guessed): churn"),
        ("class-named-predictor.csv", "survived", 2, 24, "Label (guessed): survived"),
        ("singular-class.csv", "class", 3, 12, "the fit uses case 3"),
        ("scattered-gaps.csv", "class", 4, 20, "Gaps: "),
        ("sparse-column.csv", "class", 2, 16, "days_to_repair (empty in"),
        ("no-leave-one-out.csv --case 3", "class", 3, 16, ""),
    ],
)
def test_ordinary_table_fits_at_the_first_try(capfd, arguments, label, feature_count, row_count, note):
    name, *options = arguments.split()
    assert main(["fit", str(CASES / name), *options, "--json"]) == 0
    output, notes = capfd.readouterr()
    keys = json.loads(output)
    assert (keys["label"], len(keys["features"]), keys["rows_used"]) == (label, feature_count, row_count)
    assert keys["loo_errors"] is not None
    assert note in notes


def test_case_that_was_asked_for_is_never_changed(capfd):
    assert main(["fit", str(CASES / "singular-class.csv"), "--case", "5"]) == 2
    assert "singular" in capfd.readouterr().err


@pytest.mark.parametrize("gap_fraction", [0, 0.1])
@pytest.mark.parametrize(("case", "class_count"), [(3, 2), (5, 2), (3, 3), (5, 3)])
def test_groups_are_noticed_and_held_out_whole(capfd, case, class_count, gap_fraction):
    frame = write_study(class_count, gap_fraction)
    keys = run_command(
        capfd,
        f"fit study.csv --case {case} --divisor n --missing impute --rows-output rows.csv --json",
    )
    peer = make_pipeline(SimpleImputer(), build_peer(case, class_count))
    posteriors = cross_val_predict(
        peer,
        frame[FEATURES],
        frame.diagnosis,
        groups=frame.person,
        cv=LeaveOneGroupOut(),
        method="predict_proba",
    )
    names = np.unique(frame.diagnosis)
    decisions, rows = names[posteriors.argmax(axis=1)], pd.read_csv("rows.csv")
    assert keys["group"] == "person"
    assert keys["rows_imputed"] == frame[FEATURES].isna().any(axis=1).sum()
    assert rows[[f"P({name})" for name in names]].to_numpy() == approx(posteriors, abs=1e-6)
    assert rows.decision.tolist() == decisions.tolist()
    assert keys["loo_confusion"] == metrics.confusion_matrix(frame.diagnosis, decisions).tolist()
    assert keys["kappa"] == approx(metrics.cohen_kappa_score(frame.diagnosis, decisions))
    assert keys["balanced_accuracy"] == approx(metrics.balanced_accuracy_score(frame.diagnosis, decisions))
    assert keys["baseline_errors"] == 144 - 144 // class_count


def test_gaps_are_imputed_again_without_each_row(capfd):
    frame = write_study(gap_fraction=0.3)
    keys = run_command(capfd, "fit study.csv --case 3 --divisor n --group none --rows-output rows.csv --json")
    peer = make_pipeline(SimpleImputer(), build_peer(3, 2))
    expected = cross_val_predict(
        peer, frame[FEATURES], frame.diagnosis, cv=LeaveOneOut(), method="predict_proba"
    )
    assert (keys["group"], keys["rows_skipped"]) == (None, 0)
    assert pd.read_csv("rows.csv")["P(ill)"].to_numpy() == approx(expected[:, 1], abs=1e-6)


def test_intervals_count_groups(capfd):
    write_study()
    keys = run_command(capfd, "fit study.csv --json")
    rate = keys["class_rates"]["ill"]["sensitivity"]
    limits, z = np.array(rate["interval"]), 1.959963984540054
    assert (limits - rate["value"]) ** 2 == approx(z**2 * limits * (1 - limits) / 12)  # Wilson's equation
    ungrouped = run_command(capfd, "fit study.csv --group none --json")
    assert np.ptp(keys["auc_interval"]) > 1.5 * np.ptp(ungrouped["auc_interval"])


def test_people_of_pure_noise_stay_near_chance_through_every_choice(capfd):
    generator, person = np.random.default_rng(0), np.repeat(np.arange(40), 8)
    values = generator.normal(size=(40, 30))[person] + 0.1 * generator.normal(size=(320, 30))
    pd.DataFrame(values).add_prefix("f").assign(subject=person, label=person % 2).to_csv(
        "noise.csv", index=False
    )
    options = "--select stepwise --case auto --shrinkage auto --json"
    assert run_command(capfd, f"fit noise.csv --group none {options}")["cv_errors"] < 0.1 * 320
    keys = run_command(capfd, f"fit noise.csv {options}")
    assert keys["cv_errors"] > 0.3 * 320
    assert keys["auc_interval"][0] < 0.5


def test_random_test_set_takes_whole_groups_and_has_an_auc(capfd):
    frame = write_study()
    keys = run_command(capfd, "fit study.csv --case 3 --test-fraction 0.3 --rows-output rows.csv --json")
    rows = pd.read_csv("rows.csv")
    assert rows.groupby(frame.person)["set"].nunique().max() == 1
    test_rows = rows[rows["set"] == "test"]
    assert keys["test_auc"] == approx(metrics.roc_auc_score(test_rows.label == "ill", test_rows["P(ill)"]))


def test_names_of_groups_and_unchosen_ids_are_not_saved(capfd, tmp_path):
    frame = write_study()
    expected = run_command(capfd, "fit study.csv -o plain.json --json")["loo_confusion"]
    run_command(capfd, "fit study.csv --id sample -o named.json")
    assert not re.search("secret|vial", (tmp_path / "plain.json").read_text())
    assert quadrica.load_scene("plain.json").rows.ids is None
    assert "secret" not in (tmp_path / "named.json").read_text()
    assert list(quadrica.build_report("named.json").tables["rows"]["id"]) == frame["sample"].tolist()
    assert run_command(capfd, "report plain.json --json")["loo_confusion"] == expected


def test_classify_applies_the_saved_categories_and_means(capfd):
    frame = write_study(gap_fraction=0.1)
    run_command(
        capfd, "fit study.csv --features a,b,c,smoker --case 3 --divisor n --missing impute -o scene.json"
    )
    new = frame.head(30).assign(smoker=["Yes", "No", "Sometimes"] * 10)
    new.to_csv("new.csv", index=False)
    run_command(capfd, "classify scene.json new.csv -o out.csv")

    def encode(table):
        return table[FEATURES].assign(smoker=table.smoker.map({"No": 0.0, "Yes": 1.0}))

    peer = make_pipeline(SimpleImputer(), build_peer(3, 2)).fit(encode(frame), frame.diagnosis)
    assert pd.read_csv("out.csv")["P(ill)"].to_numpy() == approx(
        peer.predict_proba(encode(new))[:, 1], abs=1e-5
    )


@pytest.mark.parametrize("has_header", [True, False])
def test_table_of_text_alone_is_fitted(capfd, has_header):
    frame = write_study()[["smoker", "diagnosis"]]
    frame.to_csv("text.csv", index=False, header=has_header)
    assert main(["fit", "text.csv", "--label", "2"]) == 2
    assert "--encode-categories" in capfd.readouterr().err
    keys = run_command(capfd, "fit text.csv --label 2 --encode-categories --json")
    shares = (frame.smoker == "Yes").groupby(frame.diagnosis).mean()
    assert keys["class_means"] == {name: [approx(share)] for name, share in shares.items()}


def test_feature_of_a_text_column_can_be_excluded_as_advised(capfd):
    frame = write_study()
    frame.assign(ward=np.where(frame.diagnosis == "ill", "east", "West")).to_csv("study.csv", index=False)
    arguments = "fit study.csv --features a,ward --label diagnosis --case 3"
    assert main(arguments.split()) == 2
    advice = re.search(r"--exclude[= ](\S+?)\)?\.?$", capfd.readouterr().err.strip())[1]
    assert run_command(capfd, f"{arguments} --exclude {advice} --json")["features"] == ["a"]


def test_subject_numbers_under_any_name_are_groups(capfd):
    frame = write_study()
    expected = run_command(capfd, "fit study.csv --json")["loo_confusion"]
    frame.drop(columns="person").assign(mouse=101 + frame.index // 6).to_csv("mice.csv", index=False)
    keys = run_command(capfd, "fit mice.csv --json")
    assert (keys["group"], keys["features"], keys["loo_confusion"]) == ("mouse", FEATURES, expected)


def test_rows_without_a_group_are_left_out_or_refused(capfd):
    frame = write_study()
    frame.assign(person=frame.person.mask(frame.index % 12 == 1)).to_csv("few.csv", index=False)
    assert run_command(capfd, "fit few.csv --group person --json")["rows_skipped"] == 12
    frame.assign(person=frame.person.mask(frame.index % 6 > 0)).to_csv("most.csv", index=False)
    assert main(["fit", "most.csv", "--group", "person"]) == 2
    assert "empty in 120 of 144 rows" in capfd.readouterr().err


def test_test_table_of_the_same_people_is_called_optimistic(capfd):
    frame = write_study()
    is_test = (frame.index % 6 == 0) | (frame.index >= 132)
    frame[~is_test].to_csv("train.csv", index=False)
    frame[is_test][::-1].to_csv("test.csv", index=False)
    text = run_command(capfd, "fit train.csv --test test.csv")
    assert "possibly optimistic" in text
    assert "share 22 groups" in text


def test_other_spelling_of_a_category_is_refused(capfd):
    frame = write_study()
    run_command(capfd, "fit study.csv --encode-categories --missing impute -o scene.json")
    frame.assign(smoker=frame.smoker.str[0]).to_csv("new.csv", index=False)
    assert main(["classify", "scene.json", "new.csv"]) == 2
    assert 'the fit knows only "No", "Yes"' in capfd.readouterr().err


def test_single_quotes_of_a_header_alone_are_removed(capfd, tmp_path):
    body = write_study()[["a", "b"]].assign(grade=[0, 1] * 72).to_csv(sep=" ", index=False, header=False)
    (tmp_path / "quoted.csv").write_text(f"'a' 'b' 'grade'\n{body}")
    assert run_command(capfd, "fit quoted.csv --label grade --json")["features"] == ["a", "b"]


def test_two_columns_make_one_label(capfd):
    frame = write_study()
    keys = run_command(capfd, "fit study.csv --label diagnosis,smoker -o scene.json --json")
    assert keys["class_counts"] == (frame.diagnosis + "/" + frame.smoker).value_counts().to_dict()
    classified = run_command(capfd, "classify scene.json study.csv --json")
    assert classified["errors"] == keys["training_errors"]


def test_python_and_the_repeated_command_give_the_same_fit(capfd):
    frame = write_study(gap_fraction=0.1)
    options = {"group": "person", "encode_categories": True, "missing": "impute"}
    expected = run_command(
        capfd, "fit study.csv --group person --encode-categories --missing impute -o scene.json --json"
    )
    for table in (frame, "study.csv"):
        assert (
            quadrica.build_report(quadrica.fit_table(table, **options)).to_dict()["loo_confusion"]
            == expected["loo_confusion"]
        )
    command = shlex.split(format_fit_command(quadrica.load_scene("scene.json")))
    assert run_command(capfd, f"{shlex.join(command[1:])} --json") == expected


def test_printed_rule_gives_the_decisions_of_the_fit(capfd):
    frame = write_study().assign(a=lambda table: table.a + 5000)
    frame.to_csv("study.csv", index=False)
    text = " ".join(run_command(capfd, "fit study.csv --case 3 --divisor n --full").split())
    equation, cutting_score = re.search(
        r'D = (.*?) Decide "ill" if D is above the cutting score (\S+),', text
    ).groups()
    scores = frame.eval(equation.replace("·", "*").replace("−", "-"))
    expected = build_peer(3, 2).fit(frame[FEATURES], frame.diagnosis).predict(frame[FEATURES]) == "ill"
    assert (scores > float(cutting_score.replace("−", "-"))).tolist() == expected.tolist()


def test_rejections_are_no_errors_in_mcnemars_test(capfd):
    write_study()
    run_command(capfd, "fit study.csv --group none --reject-cost 0.3 -o scene.json")
    for validation in Results(quadrica.load_scene("scene.json")).case_validations.values():
        confusion = validation.held_out
        assert confusion[:, 2].any()
        assert (~validation.is_correct).sum() == confusion[0, 1] + confusion[1, 0]
