import pytest


@pytest.mark.parametrize(
    ("text", "expected"), [("S <- matrix(c(2,1,1,3), 2)", [[2, 1], [1, 3]]), ("3*diag(2)", [[3, 0], [0, 3]])]
)
def test_r_literal_typed_into_a_cell_sets_the_matrix(app, card, text, expected):
    app.click_cell(card.covariance.table)
    app.type_text(f"{text}\n")
    assert app.store.scene.classes[0].covariance.matrix.tolist() == expected
