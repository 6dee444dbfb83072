"""The editor of one class, and the covariance table with its summary."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QColorDialog, QLineEdit, QSizePolicy, QWidget

from quadrica.model.document import edits
from quadrica.model.document.scene import ClassSpec, resolve_prior_weights
from quadrica.model.formatting import format_number
from quadrica.model.plotting.artists import Markers
from quadrica.model.reports.blocks import typeset_exponential
from quadrica.model.stats.covariance import Covariance

from ..controllers import editing
from ..rendering.painter import paint_artists
from ..store import Store
from ..theme import Role, em_to_pixels, scale_font
from ..widgets.buffered_table import make_offer_button, make_problem_label
from ..widgets.controls import ShortcutFilter, Slider, make_button, make_label
from ..widgets.covariance_table import MAX_CARD_ORDER, CovarianceTable
from ..widgets.layouts import make_column, make_row
from ..widgets.mean_table import MeanTable
from ..widgets.prior_cell import PriorBuffer, PriorCell
lazy from ..dialogs.matrix import edit_matrix

TOP = Qt.AlignmentFlag.AlignTop
MAX_IMMEDIATE_CARDS, CARD_DELAY_MS = 8, 25
"""Later cards change their layout one after another, since dozens at once would freeze the window."""


class Card(QWidget):
    """A rounded frame. Its outline has `outline_colour` if that is set."""

    outline_colour: str | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(self.palette().base())
            painter.setPen(
                QPen(QColor(self.outline_colour), 1.5)
                if self.outline_colour
                else QPen(self.palette().color(Role.Mid))
            )
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.75, 0.75, -0.75, -0.75), 6, 6)


def _format_summary(covariance: Covariance) -> str:
    deviations = [format_number(value, 3) for value in covariance.standard_deviations]
    if len(deviations) == 1:
        return f"σ={deviations[0]}"
    determinant = f"|Σ|={typeset_exponential(covariance.log_determinant)}"
    if len(deviations) > 2:
        return determinant
    correlation = format_number(covariance.correlation[0, 1], 3)
    return f"σ₁={deviations[0]}   σ₂={deviations[1]}   ρ={correlation}   {determinant}"


class CovarianceBlock:
    """The covariance table of class `index`, a label with σ1, σ2, ρ and |Σ|, and a button for a large Σ."""

    def __init__(self, store: Store, index: int) -> None:
        self.store, self.class_index = store, index
        self.table = CovarianceTable(store, index)
        self.summary = make_label(role=Role.PlaceholderText, word_wrap=True)
        self.matrix_button = make_button(
            "Σ…", lambda: edit_matrix(self.table, store, index), "Show and edit the whole covariance matrix"
        )
        self.offer_button = make_offer_button(self.table)
        self.summary.setFont(scale_font(self.summary.font(), 0.9))
        self.table.edit_buffer.changed.connect(self._update_summary)

    @property
    def tab_order(self) -> list[QWidget]:
        return [self.table, self.offer_button, self.matrix_button]

    def _update_summary(self) -> None:
        scene = self.store.scene
        if self.class_index >= len(scene.classes):
            return
        is_shown, is_large = not self.table.isHidden(), self.table.shows_variances
        self.matrix_button.setVisible(is_shown and is_large)
        self.summary.setVisible(is_shown and not is_large)
        if is_shown:
            self.table.horizontalHeader().setVisible(is_large)
            self.table.refresh()
        if is_shown and not is_large:
            covariance = scene.covariances[self.class_index]
            self.summary.setText("–" if self.table.edit_buffer.problem else _format_summary(covariance))


class ClassCard(Card):
    """Edits the class at `index`."""

    def __init__(self, store: Store, index: int, priors: PriorBuffer) -> None:
        super().__init__()
        self.store, self.class_index, self._max_width = store, index, 300
        self.colour_button = make_button("", self._choose_colour, "Change the colour")
        self.name = QLineEdit(frame=False)
        self.name.setAccessibleName("Class name")
        self.name.setFont(scale_font(self.font(), 1.1, bold=True))
        self.name.editingFinished.connect(self._commit_name)
        store.commit_requested.connect(self._commit_name)
        ShortcutFilter(self.name, self.name)
        self.remove_button = make_button("✕", lambda: editing.remove_class(store, index), "Remove this class")
        for button in (self.colour_button, self.remove_button):
            button.setAutoRaise(True)
        self.remove_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.prior, self.slider = PriorCell(priors, index), Slider("Prior", 100)
        self.slider.valueChanged.connect(self._preview_prior)
        self.slider.sliderReleased.connect(store.commit_preview)
        self.effective_prior_label = make_label(role=Role.PlaceholderText)
        self.mean = MeanTable(store, index)
        self.mean_offer_button = make_offer_button(self.mean)
        self.covariance = CovarianceBlock(store, index)
        self.mean_label, self.covariance_label = make_label("μ"), make_label("Σ")
        prior_label = make_label("P")
        for widget in (prior_label, self.mean_label):
            widget.setFixedWidth(em_to_pixels(self, 0.9))
        tables = make_row(
            self.mean_label, self.mean, self.covariance_label, self.covariance.table, None, spacing=5
        )
        for table in (self.mean, self.covariance.table):
            tables.setAlignment(table, TOP)
        bars = self.mean.verticalScrollBar(), self.covariance.table.verticalScrollBar()
        bars[0].valueChanged.connect(bars[1].setValue)
        bars[1].valueChanged.connect(bars[0].setValue)
        prior_row = make_row(prior_label, self.prior, self.slider, self.effective_prior_label, spacing=5)
        prior_row.addWidget(self.covariance.matrix_button)
        prior_row.setStretchFactor(self.slider, 1)
        self.setLayout(
            make_column(
                make_row(self.colour_button, self.name, self.remove_button, spacing=0),
                prior_row,
                tables,
                self.covariance.summary,
                make_problem_label(self.mean.edit_buffer, self.covariance.table.edit_buffer),
                self.mean_offer_button,
                self.covariance.offer_button,
                margin=7,
                spacing=4,
            )
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._subscribe_to_class(
            lambda spec: (spec.name, spec.colour, spec.marker, store.selected_class == index),
            self._update_identity,
        )
        self._subscribe_to_class(lambda _: store.scene.typed_priors, self._update_prior)
        self._subscribe_to_class(
            lambda _: (store.scene.features, store.scene.case.shared), self._schedule_table_update
        )

    @property
    def tab_order(self) -> list[QWidget]:
        """The focusable widgets, in the order that Tab visits them."""
        header = [self.colour_button, self.name, self.prior, self.slider]
        return [*header, self.mean, self.mean_offer_button, *self.covariance.tab_order]

    def _subscribe_to_class(
        self, selector: Callable[[ClassSpec], object], update: Callable[[ClassSpec], None]
    ) -> None:
        def get_specs() -> tuple[ClassSpec, ...]:
            return self.store.scene.classes[self.class_index : self.class_index + 1]

        self.store.subscribe(
            self, lambda: list(map(selector, get_specs())), lambda: list(map(update, get_specs()))
        )

    def _update_identity(self, spec: ClassSpec) -> None:
        self.name.setText(spec.name)
        self.name.setCursorPosition(0)
        for title, widget in (
            ("Prior", self.prior),
            ("Mean", self.mean),
            ("Covariance", self.covariance.table),
        ):
            widget.setAccessibleName(f"{title} of {spec.name}")
        icon = QPixmap(64, 64)
        icon.fill(Qt.GlobalColor.transparent)
        with QPainter(icon) as painter:
            paint_artists(painter, [Markers(np.full((1, 2), 32.0), spec.marker, 46, spec.colour)])
        self.colour_button.setIcon(QIcon(icon))
        self.colour_button.setIconSize(QSize(em_to_pixels(self, 1.4), em_to_pixels(self, 1.4)))
        self.outline_colour = spec.colour if self.store.selected_class == self.class_index else None
        self.update()

    def _update_prior(self, spec: ClassSpec) -> None:
        scene = self.store.scene
        prior = float(scene.classifier.priors[self.class_index])
        self.slider.set_value(round(100 * prior))
        self.effective_prior_label.setText(f"= {format_number(prior, 3)}")
        self.effective_prior_label.setVisible(
            abs(sum(resolve_prior_weights(scene.typed_priors, scene.names)) - 1) > 1e-9
        )
        self.prior.refresh()

    def _schedule_table_update(self, spec: ClassSpec) -> None:
        if self.class_index < MAX_IMMEDIATE_CARDS or not self.isVisible():
            self._update_tables()
        else:
            QTimer.singleShot(CARD_DELAY_MS * self.class_index, self, self._update_tables)

    def _update_tables(self) -> None:
        size, shared = len(self.store.scene.features), self.store.scene.case.shared
        has_headers, policy = size > MAX_CARD_ORDER, Qt.ScrollBarPolicy
        self.covariance_label.setText("σ²" if size == 1 else "Σ")
        self.mean_label.setVisible(not has_headers)
        self.covariance_label.setVisible(not has_headers and not shared)
        self.mean.verticalHeader().setVisible(has_headers)
        self.mean.horizontalHeader().setVisible(has_headers)
        self.mean.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if shared else policy.ScrollBarAlwaysOff
        )
        self.covariance.table.setVisible(not shared)
        self.covariance.table.edit_buffer.changed.emit()
        self.set_max_width(self._max_width)

    def set_max_width(self, max_width: int) -> None:
        """Divide `max_width` pixels between the mean and covariance tables."""
        self._max_width, has_headers = max_width, not self.mean.verticalHeader().isHidden()
        if self.store.scene.case.shared:
            self.mean.set_max_width(max_width - em_to_pixels(self, 3))
        elif has_headers:
            self.mean.set_max_width(max_width - em_to_pixels(self, 8.5))
        else:
            self.mean.set_max_width(max_width // 3)
        self.covariance.table.set_max_width(
            max_width - self.mean.width() - em_to_pixels(self, 1.7 if has_headers else 4.4)
        )

    def _commit_name(self) -> None:
        name = self.name.text()
        if self.name.isModified() and self.class_index < len(self.store.scene.classes):
            self.name.setModified(False)
            self.store.try_edit(
                "Rename class", lambda scene: edits.rename_class(scene, self.class_index, name)
            )
            self.name.setText(self.store.scene.names[self.class_index])

    def _choose_colour(self) -> None:
        colour = QColorDialog.getColor(
            QColor(self.store.scene.classes[self.class_index].colour), self, "Class colour"
        )
        if colour.isValid():
            self.store.try_edit(
                "Change colour", lambda scene: edits.set_colour(scene, self.class_index, colour.name())
            )

    def _preview_prior(self, percent: int) -> None:
        self.store.preview_edit(
            "Change prior", lambda scene: edits.slide_prior(scene, self.class_index, percent / 100)
        )
        if not self.slider.isSliderDown():
            self.store.commit_preview()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.store.select_class(self.class_index)
