"""The export dialog: preset, size, title and layers, beside a live preview."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from quadrica.model.document.scene import Scene
from quadrica.model.document.view import LAYERS
from quadrica.model.errors import InputError
from quadrica.model.plots.surface import SurfacePlot
from quadrica.model.plotting.figure import Figure
from quadrica.model.plotting.page import CM_PER_INCH, Page, build_page
from quadrica.model.plotting.plot import Plot
from quadrica.model.plotting.projection import Projection

from ..rendering.export import MAX_SIDE, build_figure, render_image
from ..theme import Role, em_to_pixels
from ..widgets.controls import ComboBox, SpinBox, make_label, set_optional_text
from ..widgets.layouts import make_column, make_row
from ..widgets.messages import make_dialog_buttons
from .limits import LimitsEditor

PRESET_TITLES = {"slide": "Slide: large type", "paper": "Paper: 9 pt type", "grey": "Grey: for print"}
FORMAT_TITLES = {"png": "PNG", "svg": "SVG (vector)", "pdf": "PDF (vector)"}
MAX_PREVIEW_SIDE = 1600
COPY_RESULT = 2
"""The result of the dialog when the image is to be copied rather than saved."""


class ExportDialog(QDialog):
    """It keeps its settings from one export to the next."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self._plots: list[Plot] = []
        self._unit = "px"
        self._preview_timer = QTimer(self, singleShot=True, interval=30)
        self._preview_timer.timeout.connect(self._update_preview)
        self.preset_box = ComboBox("Preset", PRESET_TITLES.items(), self._set_preset)
        self.format_box = ComboBox("Format", FORMAT_TITLES.items(), lambda _: None)
        self.unit_box = ComboBox(
            "Unit", [("px", "px"), ("cm", "cm")], lambda unit: self._set_size(self._get_pixel_size(), unit)
        )
        self.sizes = [QDoubleSpinBox(minimum=1, maximum=MAX_SIDE) for _ in range(2)]
        for size, name in zip(self.sizes, ("Width", "Height")):
            size.setAccessibleName(name)
            size.setKeyboardTracking(False)
        self.dpi = SpinBox("Resolution", 10, 5000, 144)
        self.dpi.setSuffix(" dpi")
        self.title = QLineEdit(placeholderText="none", maxLength=300)
        self.title.setAccessibleName("Title")
        self.layers = {layer: QCheckBox(layer.capitalize()) for layer in LAYERS}
        self.caption = QCheckBox("Caption")
        self.caption.setChecked(True)
        self.ellipse_labels = QCheckBox("Ellipse labels")
        layer_grid = QGridLayout()
        for index, check_box in enumerate((*self.layers.values(), self.caption, self.ellipse_labels)):
            layer_grid.addWidget(check_box, *divmod(index, 2))
            check_box.toggled.connect(self._schedule_preview)
        for signal in (
            *(size.valueChanged for size in self.sizes),
            self.dpi.valueChanged,
            self.title.textChanged,
        ):
            signal.connect(self._schedule_preview)
        self.limits = LimitsEditor()
        self.limits.edited.connect(self._schedule_preview)
        form = QFormLayout()
        form.addRow("Preset", self.preset_box)
        form.addRow("Format", self.format_box)
        form.addRow("Size", make_row(self.sizes[0], make_label("×"), self.sizes[1], self.unit_box, spacing=4))
        form.addRow("Resolution", self.dpi)
        form.addRow("Title", self.title)
        form.addRow("Limits", self.limits)
        form.addRow("Layers", layer_grid)
        self.problem_label = make_label(role=Role.BrightText, word_wrap=True)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        self.preview.setAutoFillBackground(True)
        self.preview.setBackgroundRole(Role.Mid)
        self.preview.setFixedSize(em_to_pixels(self, 52), em_to_pixels(self, 38))
        buttons, self.save_button = make_dialog_buttons(self, "Save…")
        self.copy_button = buttons.addButton("Copy image", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.setAutoDefault(False)
        self.copy_button.clicked.connect(lambda: self.done(COPY_RESULT))
        self.setLayout(
            make_row(
                self.preview, make_column(form, self.problem_label, None, buttons), margin=12, spacing=14
            )
        )
        self._set_preset("slide")

    def set_plots(self, plots: list[Plot]) -> None:
        """Preview the complete `plots` of one scene."""
        self._plots = plots
        for layer, check_box in self.layers.items():
            check_box.setChecked(layer in plots[0].view.layers)
        view = plots[0].view
        if limits := Projection(plots[0].scene, view).fit_view().limits:
            self.limits.set_limits(limits)
        self.limits.setEnabled(any(plot.tool == "classes" or isinstance(plot, SurfacePlot) for plot in plots))
        for layer in ("data", "rings"):
            self.layers[layer].setEnabled(bool(plots[0].scene.data))
        self._update_preview()

    @property
    def scene(self) -> Scene:
        """The scene to export, with the chosen layers and limits. Raises InputError if those are invalid."""
        scene, layers = (
            self._plots[0].scene,
            frozenset(layer for layer, check_box in self.layers.items() if check_box.isChecked()),
        )
        view = replace(scene.view, layers=layers)
        if limits := self.limits.parse_limits():
            view = replace(view, limits=limits, equal_axes=False)
        return replace(scene, view=view)

    @property
    def page(self) -> Page:
        width, height = (size.value() for size in self.sizes)
        page = build_page(str(self.preset_box.value), (width, height), self._unit, self.dpi.value())
        return replace(
            page,
            title=self.title.text(),
            has_caption=self.caption.isChecked(),
            has_ellipse_labels=self.ellipse_labels.isChecked(),
        )

    def _get_pixel_size(self) -> list[float]:
        return [
            size.value() * (self.dpi.value() / CM_PER_INCH if self._unit == "cm" else 1)
            for size in self.sizes
        ]

    def _set_preset(self, preset: str) -> None:
        page = build_page(preset)
        self.dpi.setValue(round(page.dpi))
        self.format_box.set_value("png" if preset == "slide" else "pdf")
        self._set_size([page.width, page.height], "px" if preset == "slide" else "cm")

    def _set_size(self, pixels: list[float], unit: str) -> None:
        self._unit = unit
        self.unit_box.set_value(unit)
        for size, length in zip(self.sizes, pixels):
            size.setDecimals(1 if unit == "cm" else 0)
            size.setValue(length * (CM_PER_INCH / self.dpi.value() if unit == "cm" else 1))
        self._schedule_preview()

    def _schedule_preview(self) -> None:
        self._preview_timer.start()

    def _build_figure(self, page: Page) -> Figure:
        style = page.get_style(is_vector=False)
        view = self.scene.view
        # At full quality a three-dimensional plot could block the dialog for seconds.
        return build_figure(
            [replace(plot, view=view, style=style, is_draft=True) for plot in self._plots], page
        )

    def _render_preview(self) -> QImage:
        figure = self._build_figure(self.page)  # raises if the full size is invalid
        set_optional_text(self.problem_label, " ".join(figure.list_problems()))
        page, axes = figure.page, next((axes for axes in figure.axes if axes.plot.tool == "classes"), None)
        if axes and not self.limits.parse_limits():
            self.limits.set_limits(axes.viewport.limits)
        scale = min(1, MAX_PREVIEW_SIDE / max(page.width, page.height))
        width, height = (max(1, round(side * scale)) for side in (page.width, page.height))
        return render_image(
            self._build_figure(replace(page, width=width, height=height, dpi=page.dpi * scale))
        )

    def _update_preview(self) -> None:
        self._preview_timer.stop()
        if not self._plots:
            return
        problem, ratio = None, self.devicePixelRatioF()
        try:
            available_size = self.preview.size() * ratio * 0.96
            pixmap = QPixmap(
                self._render_preview().scaled(
                    available_size,
                    Qt.AspectRatioMode.KeepAspectRatio,
                    Qt.TransformationMode.SmoothTransformation,
                )
            )
            pixmap.setDevicePixelRatio(ratio)
            self.preview.setPixmap(pixmap)
        except InputError as error:
            problem = str(error)
            self.preview.clear()
            set_optional_text(self.problem_label, problem)
        for button in (self.save_button, self.copy_button):
            button.setEnabled(problem is None)
