"""The table of a class's mean."""

import numpy as np

from quadrica.model.arrays import Floats
from quadrica.model.document import edits
from quadrica.model.formatting import format_count
from quadrica.model.limits import MAX_FEATURES

from ..store import Store
from .buffered_table import BufferedTable
from .edit_buffer import EditBuffer, Offer


class MeanTable(BufferedTable):
    """The mean of class `index`. A longer vector is rejected, with an offer to add the missing features."""

    def __init__(self, store: Store, index: int) -> None:
        edit_buffer = EditBuffer(
            store,
            "Edit mean",
            lambda scene: [spec.mean for spec in scene.classes[index : index + 1]],
            lambda scene: np.array(scene.classes[min(index, len(scene.classes) - 1)].mean)[:, None],
            lambda scene, values: edits.set_mean(scene, index, values),
        )
        super().__init__(edit_buffer, "Mean", lambda: store.scene.features, "μ")

    def set_matrix(self, values: Floats) -> None:
        feature_count = len(self.store.scene.features)
        if self.store.scene.data or 1 not in values.shape or not feature_count < values.size <= MAX_FEATURES:
            super().set_matrix(values)
            return
        added_count = values.size - feature_count
        self.reject(
            f"This mean has {values.size} numbers, but the scene has "
            f"{format_count(feature_count, 'feature')}."
        )
        self.edit_buffer.set_offer(
            Offer(
                f"Add {format_count(added_count, 'feature')}",
                lambda scene: self.edit_buffer.set_values(edits.add_features(scene, added_count), values),
            )
        )
