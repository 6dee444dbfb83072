"""The dialog for what is chosen from the data: the case, pooling, shrinkage and features."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from quadrica.model.document.fitting import get_procedure, refit_scene
from quadrica.model.document.scene import Scene
from quadrica.model.estimation.folds import FOLD_COUNT

from ..theme import Role, em_to_pixels
from ..widgets.controls import make_label
from .scene_edit import SceneEditDialog, SceneJob

SETTING_TEXTS = frozendict(
    case="The &case",
    pooling="&Pooling, between own matrices (QDA) and the shared one (LDA)",
    shrinkage="&Shrinkage, towards the diagonal",
    features="The &features, by stepwise selection",
)


class ChoicesDialog(SceneEditDialog):
    """Fits the scene again, and chooses each checked setting from its rows."""

    def __init__(self, parent: QWidget, scene: Scene) -> None:
        super().__init__(parent, scene)
        self.boxes = {name: QCheckBox(text) for name, text in SETTING_TEXTS.items()}
        for name, box in self.boxes.items():
            box.setChecked(name in scene.fit.automatic)
        note = (
            f"The error then comes from {FOLD_COUNT}-fold cross-validation that repeats these choices in "
            "each "
            "fold, so they cannot flatter it."
        )
        self.set_content(
            "Choose from the data",
            make_label("Choose from the rows:"),
            *self.boxes.values(),
            make_label(note, Role.PlaceholderText, word_wrap=True),
        )
        self.setMinimumWidth(em_to_pixels(self, 36))

    def create_job(self) -> SceneJob:
        scene, automatic = self.scene, frozenset(name for name, box in self.boxes.items() if box.isChecked())
        procedure = replace(get_procedure(scene), automatic=automatic)
        return lambda progress: (refit_scene(scene, procedure, progress), [])
