"""The further quantities that exercises ask for: eigensystems, whitening, and the separation of a pair."""

import numpy as np

from ...analysis.pairs import PairResult
from ...classifier import Classifier
from ..blocks import (
    Block,
    Cell,
    Math,
    Paragraph,
    TableBlock,
    make_heading,
    typeset_matrix,
    typeset_number,
    typeset_probability,
)
from .discriminants import MAX_BRIEF_CLASSES


def describe_eigensystems(model: Classifier, brief: bool = False) -> list[Block]:
    """Return the eigenvalues, eigenvectors and whitening matrix of each distinct covariance."""
    if len(model.features) == 1:
        return []
    covariances = model.classes.covariances
    blocks: list[Block] = [
        make_heading("Eigenvalues and whitening"),
        Paragraph(
            (
                Math("Σ = ΦΛΦᵀ"),
                ". With ",
                Math("A = Φ(√Λ)⁻¹"),
                ", the point ",
                Math("Aᵀ(x−μ)"),
                " has covariance ",
                Math("I"),
                ".",
            ),
            "muted",
        ),
    ]
    for index in range(1 if covariances.is_shared else len(covariances))[
        : MAX_BRIEF_CLASSES if brief else None
    ]:
        eigenvalues, vectors = covariances[index].compute_eigensystem()
        values = {
            "Eigenvalues Λ": eigenvalues,
            "Eigenvectors Φ": vectors,
            "Whitening A": vectors / np.sqrt(eigenvalues),
        }
        header: list[Cell] = ["", "Shared Σ" if covariances.is_shared else model.names[index]]
        blocks.append(
            TableBlock([header, *([label, typeset_matrix(array, brief)] for label, array in values.items())])
        )
    return blocks


def describe_separation(model: Classifier, result: PairResult, brief: bool = False) -> list[Block]:
    """Return the distances between a pair of classes, and Fisher's discriminant with its definitions."""
    separation, (first, second) = result.separation, (model.names[index] for index in result.pair)
    rows: list[list[Cell]] = [
        ["", f"{first} | {second}"],
        [("Bhattacharyya ", Math("k(½)")), typeset_number(separation.bhattacharyya_distance, 6)],
        [("Chernoff ", Math("s")), typeset_number(separation.chernoff_s)],
        ["AUC", typeset_probability(result.auc, 6, 8)],
    ]
    if separation.d_prime is not None:
        rows.append([Math("d′"), typeset_number(separation.d_prime, 6)])
    definitions: tuple[str, ...] = (Math("J = (μ₂−μ₁)²/(σ₁² + σ₂²)"), ". ")
    if len(model.features) > 1:
        rows += [
            [("Within ", Math("S_W")), typeset_matrix(separation.within_scatter, brief)],
            [("Between ", Math("S_B")), typeset_matrix(separation.between_scatter, brief)],
            [("Fisher's ", Math("w")), typeset_matrix(separation.fisher_direction, brief, 6)],
        ]
        definitions = (
            *(Math("S_W = Σ₁ + Σ₂"), ", ", Math("S_B = (μ₂−μ₁)(μ₂−μ₁)ᵀ"), ", ", Math("w")),
            *(" is the unit vector along ", Math("S_W⁻¹(μ₂−μ₁)"), ", and ", Math("J = wᵀS_B w / wᵀS_W w")),
            *(". Books scale ", Math("S_W"), " differently. "),
        )
    rows.append([("Fisher's ", Math("J")), typeset_number(separation.fisher_criterion, 6)])
    return [
        make_heading(f"Separation of {first} and {second}"),
        TableBlock(rows),
        Paragraph((*definitions, Math("s"), f" is the exponent of {first}."), "muted"),
    ]
