"""The label is the column that a reader would choose, and a close call lists every candidate."""

import pytest
from table_builders import CASES, build_csv, parse_content

from quadrica.model.io.tables.inference.identifiers import is_evident_identifier
from quadrica.model.io.tables.inference.label_inference import infer_label
from quadrica.model.io.tables.table import read_table

ROW_COUNT = 24
VALUES = {
    "real": [index * 7 % 11 + index / 100 for index in range(ROW_COUNT)],
    "yes": ["no"] * 12 + ["yes"] * 12,
    "gaps": ["", *["no"] * 11, *["yes"] * 12],
    "yes_code": [0] * 12 + [1] * 12,
    "pair": ["f", "m"] * 12,
    "triple": ["u", "v", "w"] * 8,
    "bit": [0, 0, 1] * 8,
    "flag": [0, 0, 0, 1] * 6,
    "code": [1, 2, 3, 3] * 6,
    "nested": [f"s{index // 4}" for index in range(ROW_COUNT)],
    "coarse": [f"s{index // 6}" for index in range(ROW_COUNT)],
    "crossed": [f"s{index % 6}" for index in range(ROW_COUNT)],
    "numbers": [index // 4 for index in range(ROW_COUNT)],
}


def build_table(schema):
    """Build a table from `name:kind` items, where `kind` is a key of VALUES and defaults to "real"."""
    items = [item.partition(":") for item in schema.split()]
    columns = [[name, *VALUES[kind or "real"]] for name, _, kind in items]
    return parse_content(build_csv(list(zip(*columns))))


def infer_names(table):
    return [table.names[index] for index in infer_label(table)]


@pytest.mark.parametrize(
    ("file_name", "label"),
    [("outcome-among-categories.csv", "churn"), ("class-named-predictor.csv", "survived")],
)
def test_outcome_in_case_file_is_the_label(file_name, label):
    assert infer_names(read_table(CASES / file_name)) == [label]


@pytest.mark.parametrize(
    ("schema", "label"),
    [
        ("site:pair relapse:bit f1 treated:yes", "relapse"),
        ("type:triple f1 isFraud:bit f2", "isFraud"),
        ("sex:pair f1 volunteer:yes", "volunteer"),
        ("default:yes student:pair f1", "default"),
        ("admit:bit gre rank:code", "admit"),
        ("job:triple default:pair f1 y:yes", "y"),
        ("marital_status:triple f1 loan_status:yes", "loan_status"),
        ("previous_failure:bit f1 kind:yes", "kind"),
        ("time status:bit f1 disease:triple f2", "status"),
        ("survived:bit f1 target:yes", "target"),
        ("f1 breed:yes f2 number:yes_code", "breed"),
        ("f1 f2 sex:pair", "sex"),
        ("subject:nested f1 f2 status:yes", "status"),
        ("animal:nested f1 f2 diet:yes", "diet"),
        ("animal:nested f1 f2 diet:gaps", "diet"),
        ("Participant:crossed f1 posture:yes f2", "posture"),
        ("f1 f2 patient:yes", "patient"),
        ("species:nested f1 genus:yes", "species"),
    ],
)
def test_evident_label_has_no_rival(schema, label):
    assert infer_names(build_table(schema)) == [label]


@pytest.mark.parametrize(
    ("schema", "candidates"),
    [
        ("survived:bit f1 relapse:yes", "survived relapse"),
        ("survived:bit f1 class:code", "survived class"),
        ("status:triple f1 risk:yes", "status risk"),
        ("type:triple f1 stage:code", "type stage"),
        ("sp:yes sex:pair f1", "sp sex"),
        ("f1 sex:pair smoker:yes", "sex smoker"),
        ("animal:crossed f1 diet:yes", "animal diet"),
        ("animal:coarse f1 diet:yes", "animal diet"),
        ("a:yes b:pair c:triple f1 d:code e:flag", "a b c d e"),
    ],
)
def test_close_call_lists_every_candidate(schema, candidates):
    assert set(infer_names(build_table(schema))) == set(candidates.split())


@pytest.mark.parametrize(("kind", "expected"), [("numbers", True), ("bit", False), ("real", False)])
def test_subject_numbers_are_identifiers(kind, expected):
    assert is_evident_identifier(build_table(f"f1 patient:{kind} class:yes"), 1) == expected
