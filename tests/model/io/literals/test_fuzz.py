"""Fuzz tests of typed text: R, training points, conditions and priors."""

import math

import numpy as np
from fuzz_strategies import generate_mutations, generate_text
from hypothesis import strategies as st
from table_builders import parse_content

from quadrica.model.api.options import apply_options
from quadrica.model.io.literals.matrix_literals import parse_matrix
from quadrica.model.io.literals.point_sets import parse_training_points
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.tables.conditions import parse_condition

NUMBERS = ("0", "1", "2", "-1", "0.5", "1e99", "1e999", "1e-320", "1/0", "NA", "?")
PUNCTUATION = ("", *"()[]{},;:=*/^-+ \t\n")


def test_r_literals(fuzz):
    def extend(inner):
        names = st.sampled_from(["", "", "", "nrow=", "ncol=", "byrow=", "times=", "x=", "n="])
        arguments = st.lists(st.tuples(names, inner).map("".join), min_size=1, max_size=4).map(",".join)
        functions = st.sampled_from(["c", "matrix", "rbind", "cbind", "diag", "rep", "t", "sqrt", "log", ""])
        operations = st.tuples(inner, st.sampled_from("+-*/^:"), inner).map("".join)
        return st.builds("{}({})".format, functions, arguments) | operations

    expressions = st.recursive(
        st.sampled_from([*NUMBERS, "3", "1:4", "TRUE", "diag(2)"]), extend, max_leaves=6
    )
    mutations = generate_mutations(
        "> S <- matrix(c(1,2,3,4), nrow=2, byrow=TRUE)",
        "     [,1] [,2]\n[1,]    1    3\n[2,]    2    4\n     [,3]\n[1,] 5\n[2,] 6",
        "  a b\na 1 2\nb 3 4",
        "## [1] 1 2\n## [3] 3",
        pieces=(*NUMBERS, *PUNCTUATION, "[,1]", "[1,]", "[1] ", "<-", "#", ">", "x"),
    )

    def check(case):
        matrix = parse_matrix(*case)
        return matrix.ndim == 2 and matrix.size and (np.abs(matrix) <= 1e200).all()

    fuzz(st.tuples(expressions | mutations, st.sampled_from([None, 1, 2, 3])), check, 0.1)


def test_training_points(fuzz):
    pieces = (*NUMBERS, *PUNCTUATION, "A", "ω1", "x1", "|", "&", "ᵀ", "and", "c(", "(1,2)", "[1] ")
    texts = generate_text(*pieces, max_size=12) | generate_mutations(
        "A = {(1,2), (3,4)} and B = {(0,1)ᵀ, (5,2)ᵀ}",
        "a: 1 2 3\nb: 4 5",
        "[1 2; 3 4]\n[[5,6],[7,8]]",
        "ω1 ω2\nx1 x2 x1 x2\n1 1 2 3 4\n2 5 6 7 8\n3 1 0 2 2",
        pieces=pieces,
    )

    def check(case):
        data, names = parse_training_points(*case)
        is_consistent = data.values.shape == (len(data.labels), len(data.columns))
        return is_consistent and np.isfinite(data.values).all() and set(data.labels) == set(range(len(names)))

    fuzz(st.tuples(texts, st.none() | st.integers(-1, 5)), check, 0.05)


def test_conditions(fuzz):
    table = parse_content("year,a<b,set,blank\n2001,0.5,train,\n2005,,test,\n,1.5,,\n2010,2,test,\n")
    pieces = (*NUMBERS, *"<>=! ,%", "", "year", "set", "blank", "a<b", "nan", "inf", "²", "9" * 5000)
    texts = generate_text(*pieces, max_size=5) | generate_mutations(
        "year>=2005", "set != test", "a<b<1", pieces=pieces
    )
    parts = (
        st.sampled_from(table.names),
        st.sampled_from(["=", "==", "!=", "<", ">="]),
        generate_text(*pieces, "test", max_size=2),
    )
    conditions = texts | st.tuples(*parts).map("".join)
    fuzz(conditions, lambda text: parse_condition(text, table).match_rows(table).shape == (4,), 0.02)


def test_priors(fuzz):
    scene = load_example("case5")
    pieces = (*NUMBERS, *PUNCTUATION, "ω1", "ω3", "equal", "%", "²", "c(")

    def check(text):
        priors = apply_options(scene, priors=text).classifier.priors
        return (priors >= 0).all() and math.isclose(priors.sum(), 1)

    mutations = generate_mutations("1,2,3", "ω1=0.2,ω2=1/3", "c(1, 1, 2)/4", "equal", pieces=pieces)
    lists = st.lists(st.sampled_from(NUMBERS) | st.floats(0).map(repr), min_size=3, max_size=3).map(",".join)
    fuzz(generate_text(*pieces, max_size=8) | mutations | lists, check, 0.02)
