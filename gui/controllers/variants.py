"""The commands that make variants of the scene: one to practise on, or a deck."""

import os
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QWidget

from quadrica.model.formatting import escape_control_characters, format_count
from quadrica.model.progress import Progress, scale_progress
from quadrica.model.variants.deck import save_variants
from quadrica.model.variants.search import generate_variants, get_next_number

from ..dialogs.exercises import VariantsDialog
from ..dialogs.files import get_last_directory
from ..store import Store
from ..tasks.modal import run_modal_task
from ..widgets.messages import report_input_errors
from .lectures import LectureController


def open_new_variant(parent: QWidget, store: Store) -> None:
    """Replace the scene with a random variant whose answers are hidden, as one undo step."""
    with report_input_errors(parent):
        store.require_valid_input()
        scene = store.scene_to_save
        generate = partial(generate_variants, scene, 1, None, first_number=get_next_number(scene))
        (variant,) = run_modal_task(parent, "Looking for a variant", generate)
        view = replace(variant.view, hides_answers=True)
        store.apply_edit("New variant", lambda _: replace(variant, view=view))
        store.select_point(0 if variant.points else None)


def make_variant_deck(parent: QWidget, store: Store, lectures: LectureController) -> None:
    """Ask for a count, a seed and a directory, write the variants there, and make that the open deck."""

    def write_deck(progress: Progress) -> None:
        variants = generate_variants(scene, variant_count, seed, scale_progress(progress, 0, 0.9))
        save_variants(variants, directory, scale_progress(progress, 0.9, 1))

    with report_input_errors(parent):
        store.require_valid_input()
        paths = (Path(get_last_directory(), f"variants-{number}") for number in count(1))
        dialog = VariantsDialog(parent, next(path for path in paths if not os.path.lexists(path)))
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if is_accepted:
            scene, directory = store.scene_to_save, dialog.directory
            variant_count, seed = dialog.count.value(), dialog.seed.value()
            run_modal_task(parent, "Making variants", write_deck)
            lectures.deck.set_directory(directory)
            message = f"Wrote {format_count(variant_count, 'variant')} to {directory}, now the open deck."
            store.post_message(escape_control_characters(message))
