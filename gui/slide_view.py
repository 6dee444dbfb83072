"""One scene in large type: its title, note and plots, and the panels that its view names."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from quadrica.model.formatting import truncate_text
from quadrica.model.plotting.figure import MAX_PARAGRAPH_LENGTH, MAX_TITLE_LENGTH
from quadrica.model.progress import Progress
from quadrica.model.reports.blocks import Block
from quadrica.model.reports.exact_forms import use_exact_forms
from quadrica.model.reports.slides import ANSWER_PANELS, describe_slide, get_slide_title
from quadrica.model.reports.working.solution import format_verdict

from .menus import add_plot_shortcuts
from .plot.linked_plots import LinkedPlots
from .store import Store
from .tasks.runner import Job
from .theme import Role
from .widgets.controls import make_label, set_optional_text
from .widgets.layouts import make_column, make_row, wrap_layout
from .widgets.live_report import LiveReport
from .widgets.slide_sliders import SlideSliders

DEFAULT_QUESTION = "Where does each class win?"
MAX_TEXT_LENGTH = 240
"""A longer note is set in a smaller font."""


def set_font_size(widget: QWidget, size: float, is_bold: bool = False) -> None:
    """Give `widget` and its children a font of `size` pixels."""
    font = widget.font()
    font.setPixelSize(max(8, round(size)))
    font.setBold(is_bold)
    widget.setFont(font)


class SlideView(QWidget):
    """Everything in it follows `store`, and the plots stay interactive."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.hides_answers, self._font_size = store, False, 20.0
        self.plots, self.sliders = LinkedPlots(store), SlideSliders(store)
        self.title, self.question, self.answer = (make_label(word_wrap=True) for _ in range(3))
        self.note = make_label(role=Role.PlaceholderText, word_wrap=True)
        self.report = LiveReport(store, "Numbers", self._get_report_inputs, self._create_report_job)
        self.report.report_view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.sidebar = wrap_layout(make_column(self.report, self.sliders))
        for plot in self.plots.views:
            plot.is_slide = True
            add_plot_shortcuts(plot)
        body = make_row(self.plots, self.sidebar)
        body.setStretch(0, 1)
        layout = make_column(self.title, self.question, self.note, body, self.answer, spacing=2)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        store.subscribe(
            self, lambda: self.isVisible() and (store.projection, store.committed_scene), self.update_text
        )

    def _get_report_panels(self) -> frozenset[str]:
        return self.store.view.panels - {"sliders"} - (ANSWER_PANELS if self.hides_answers else set())

    def _get_report_inputs(self) -> object:
        store = self.store
        scene, panels = store.scene, self._get_report_panels()
        points = scene.points if "parameters" in panels else ()
        return scene.classifier, store.view.compare, panels, points, store.is_previewing

    def _create_report_job(self) -> Job[list[Block]]:
        scene, panels = replace(self.store.scene, view=self.store.view), self._get_report_panels()
        is_previewing = self.store.is_previewing

        def compute_blocks(progress: Progress) -> list[list[Block]]:
            with use_exact_forms(not is_previewing):
                return [describe_slide(scene, panels, progress)]

        return compute_blocks

    def set_answers_hidden(self, is_hidden: bool) -> None:
        """Hide or show the regions, boundaries, note, equation, error and decision."""
        self.hides_answers = is_hidden
        for plot in self.plots.views:
            plot.hides_answers = is_hidden
            plot.refresh()
        self.update_text()
        self.store.notify()

    def update_text(self) -> None:
        """Show the store's title, question, note, decision and panels."""
        store, is_hidden, point = self.store, self.hides_answers, self.store.view.point
        document = store.scene_to_save
        self.title.setText(truncate_text(get_slide_title(document), MAX_TITLE_LENGTH))
        set_optional_text(self.question, truncate_text(document.question, MAX_TITLE_LENGTH))
        note = truncate_text(document.note, MAX_PARAGRAPH_LENGTH)
        policy = self.note.sizePolicy()  # hiding the answers must not move the plots
        policy.setRetainSizeWhenHidden(bool(document.note))
        self.note.setSizePolicy(policy)
        self.note.setText(note)
        self.note.setVisible(bool(document.note) and not is_hidden)
        set_font_size(
            self.note,
            0.9 * self._font_size * (MAX_TEXT_LENGTH / max(len(note), MAX_TEXT_LENGTH)) ** 0.4,
        )
        if is_hidden:
            self.answer.setText("" if document.question else DEFAULT_QUESTION)
        else:
            self.answer.setText("" if point is None else format_verdict(store.scene, point, brief=True))
        has_many_lines = len(store.scene.classes) > 2 or store.scene.rule.has_costs
        is_crowded = {"parameters", "equation"} <= store.view.panels and has_many_lines
        set_font_size(self.sidebar, (0.76 if is_crowded else 0.88) * self._font_size)
        self.sliders.setVisible("sliders" in store.view.panels)
        self.sidebar.setVisible(bool(store.view.panels))

    def scale_fonts(self, size: float) -> None:
        """Size all text relative to `size`, the font size of the plots in pixels."""
        self._font_size = size
        for widget, factor in (
            (self.title, 1.3),
            (self.question, 1.0),
            (self.answer, 1.05),
        ):
            set_font_size(widget, factor * size, widget in (self.title, self.answer))
        self.answer.setMinimumHeight(self.answer.fontMetrics().height())
        self.sidebar.setFixedWidth(round(21 * size))
        for plot in self.plots.views:
            plot.font_size = 0.9 * size
            plot.refresh()
        self.update_text()
