"""Drawing a sample of the scene's classes."""

from PySide6.QtWidgets import QWidget

from quadrica.model.document.sampling import resample_scene, sample_scene

from ..dialogs.sampling import SampleDialog
from ..store import Store
from ..tasks.modal import run_modal_task
from ..widgets.messages import report_input_errors


def draw_new_sample(parent: QWidget, store: Store) -> None:
    """Ask for a size and a seed, draw the sample, and show its estimated boundary."""
    dialog = SampleDialog(parent, bool(store.scene.data))
    with report_input_errors(parent):
        store.require_valid_input()
        if dialog.exec():
            scene, count, seed = store.scene, dialog.get_count(len(store.scene.classes)), dialog.seed.value()
            sampled = run_modal_task(parent, "Sampling", lambda _: sample_scene(scene, count, seed))
            store.apply_edit("Sample", lambda _: sampled)
            projection = "marginal" if store.projection.is_slice else store.view.projection
            store.set_view(projection=projection, layers=store.view.layers | {"data"}, estimate=True)
    dialog.deleteLater()


def draw_next_sample(parent: QWidget, store: Store) -> None:
    """Replace the sample with that of the next seed."""
    store.commit_pending_edit()
    scene = store.scene
    if not scene.has_sample:
        store.post_message("There is no sample to draw again. Choose Sample in the Data tab first.")
        return
    with report_input_errors(parent):
        sampled = run_modal_task(parent, "Sampling", lambda _: resample_scene(scene))
        store.apply_edit("Resample", lambda _: sampled)
