"""The controls for the estimate from a sample."""

from PySide6.QtWidgets import QCheckBox, QWidget

from quadrica.model.estimation.simulation.sampled_moments import FAN_SIZE

from ..store import Store
from ..widgets.controls import make_button
from ..widgets.layouts import make_row
lazy from ..controllers.sampling import draw_next_sample


class SampleControls(QWidget):
    """Switches for the estimated boundary and the fan, and a button that samples again."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.estimate_box, self.fan_box = QCheckBox("Estimated boundary"), QCheckBox(f"Fan of {FAN_SIZE}")
        self.fan_box.setToolTip(f"The boundaries estimated from {FAN_SIZE} other samples of this size")
        self.estimate_box.clicked.connect(lambda is_checked: store.set_view(estimate=is_checked))
        self.fan_box.clicked.connect(lambda is_checked: store.set_view(fan=is_checked))
        resample_button = make_button(
            "Sample again", lambda: draw_next_sample(self, store), "Sample again with the next seed (R)"
        )
        self.setLayout(make_row(self.estimate_box, self.fan_box, None, resample_button))
        store.subscribe(self, lambda: (store.view.estimate, store.view.fan), self._update_boxes)

    def _update_boxes(self) -> None:
        self.estimate_box.setChecked(self.store.view.estimate)
        self.fan_box.setChecked(self.store.view.fan)
