"""One scene in large type: its title, note and plots, and the panels that its view names."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from quadrica.model.formatting import truncate_text
from quadrica.model.plotting.figure import MAX_PARAGRAPH_LENGTH, MAX_TITLE_LENGTH
from quadrica.model.reports.slides import get_slide_title, list_steps
from quadrica.model.reports.working.solution import format_verdict

from .menus import add_plot_shortcuts
from .panels.slide_text import SlideText
from .plot.linked_plots import LinkedPlots
from .store import Store
from .theme import Role
from .widgets.controls import make_label, set_optional_text
from .widgets.layouts import make_column, make_row, wrap_layout
from .widgets.slide_sliders import SlideSliders
from .widgets.typeset_text import MathLabel

DEFAULT_QUESTION = "Where does each class win?"
MAX_TEXT_LENGTH, LINE_LENGTH = 240, 60
"""A longer note is set in a smaller font. A line break counts as LINE_LENGTH characters."""
STEP_PANELS = frozenset({"derivation", "solution"})


def set_font_size(widget: QWidget, size: float, is_bold: bool = False) -> None:
    """Give `widget` and its children a font of `size` pixels."""
    font = widget.font()
    font.setPixelSize(max(8, round(size)))
    font.setBold(is_bold)
    widget.setFont(font)


class SlideView(QWidget):
    """Everything in it follows `store`, and the plots stay interactive.

    Going forward reveals each step of `text`, and then the regions, note, equation, error and decision.
    """

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.hides_answers, self._font_size = store, False, 20.0
        self.plots, self.sliders, self.text = LinkedPlots(store), SlideSliders(store), SlideText(store)
        self.title, self.question, self.note = MathLabel(), MathLabel(Role.Highlight), MathLabel()
        self.answer = make_label(word_wrap=True)
        self.sidebar = wrap_layout(make_column(self.text, self.sliders))
        for plot in self.plots.views:
            plot.is_slide = True
            add_plot_shortcuts(plot)
        body = make_row(self.plots, self.sidebar, spacing=12)
        body.setStretch(0, 1)
        layout = make_column(self.title, self.question, body, self.note, self.answer, spacing=4)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        store.subscribe(
            self,
            lambda: self.isVisible() and (store.view.panels, store.view.point, store.committed_scene),
            self.update_text,
        )
        store.subscribe(self, lambda: self.isVisible() and store.scene, self._update_answer)

    def _count_steps(self) -> int:
        return len(list_steps(replace(self.store.committed_scene, view=self.store.view)))

    @property
    def is_at_end(self) -> bool:
        """Whether every step and the answers are revealed."""
        return not self.hides_answers and self.text.step_count >= self._count_steps()

    def show_stage(self, step_count: int, hides_answers: bool) -> None:
        """Show the first `step_count` steps, with or without the answers."""
        self.hides_answers = hides_answers
        self.text.step_count, self.text.has_answers = step_count, not hides_answers
        for plot in self.plots.views:
            if plot.hides_answers != hides_answers:
                plot.hides_answers = hides_answers
                plot.refresh()
        self.update_text()
        self.store.notify()

    def show_start(self, hides_answers: bool = False) -> None:
        """Hide the steps and answers if there is a question or `hides_answers`, or else show one step."""
        hides_answers = hides_answers or bool(self.store.scene.question)
        self.show_stage(0 if hides_answers else 1, hides_answers)

    def show_end(self) -> None:
        """Reveal every step, and the answers."""
        self.show_stage(max(1, self._count_steps()), False)

    def step_forward(self) -> bool:
        """Reveal one more step, or else the answers. Return False if everything was shown already."""
        step_count, last = self.text.step_count + 1, self._count_steps()
        if step_count <= last:
            is_last_text = self.store.view.is_text_page and step_count == last  # it has no other answer
            self.show_stage(step_count, self.hides_answers and not is_last_text)
        elif self.hides_answers:
            self.show_end()
        else:
            return False
        return True

    def step_backward(self) -> bool:
        """Undo one `step_forward`. Return False at the start of the page."""
        step_count, has_question = (
            min(self.text.step_count, self._count_steps()),
            bool(self.store.scene.question),
        )
        if has_question and not self.hides_answers:
            self.show_stage(max(0, step_count - self.store.view.is_text_page), True)
        elif step_count > (0 if self.hides_answers else 1):
            self.show_stage(step_count - 1, self.hides_answers)
        else:
            return False
        return True

    def _update_answer(self) -> None:
        store, point = self.store, self.store.view.point
        if self.hides_answers:
            self.answer.setText("" if store.scene.question else DEFAULT_QUESTION)
        else:
            self.answer.setText("" if point is None else format_verdict(store.scene, point, brief=True))

    def update_text(self) -> None:
        """Show the store's title, question, note, decision and panels."""
        document, view = self.store.scene_to_save, self.store.view
        self.title.setText(truncate_text(get_slide_title(document), MAX_TITLE_LENGTH))
        set_optional_text(self.question, truncate_text(document.question, MAX_TITLE_LENGTH))
        note = "" if view.is_text_page else truncate_text(document.note, MAX_PARAGRAPH_LENGTH)
        policy = self.note.sizePolicy()  # hiding the answers must not move the plots
        policy.setRetainSizeWhenHidden(bool(note))
        self.note.setSizePolicy(policy)
        self.note.setText(note)
        self.note.setVisible(bool(note) and not self.hides_answers)
        length = max(len(note) + LINE_LENGTH * note.count("\n"), MAX_TEXT_LENGTH)
        set_font_size(self.note, 0.9 * self._font_size * (MAX_TEXT_LENGTH / length) ** 0.4)
        self._update_answer()
        if view.is_text_page and not self.plots.isHidden():
            self.setFocus()  # otherwise hiding the plots would pass the focus to some control
        self.plots.setHidden(view.is_text_page)
        self.answer.setHidden(view.is_text_page)
        self.sliders.setVisible("sliders" in view.panels and not view.is_text_page)
        self.sidebar.setVisible(bool(view.panels))
        margin = round(self._font_size) if view.is_text_page else 0
        self.sidebar.setContentsMargins(margin, margin, margin, margin)
        set_font_size(self.sidebar, (1.25 if view.is_text_page else 0.85) * self._font_size)
        width = round((32 if view.panels & STEP_PANELS else 21) * self._font_size)
        self.sidebar.setMinimumWidth(0 if view.is_text_page else width)
        self.sidebar.setMaximumWidth(self.maximumWidth() if view.is_text_page else width)

    def scale_fonts(self, size: float) -> None:
        """Size all text relative to `size`, the font size of the plots in pixels."""
        self._font_size = size
        for widget, factor in ((self.title, 1.3), (self.question, 1.0), (self.answer, 1.05)):
            set_font_size(widget, factor * size, widget in (self.title, self.answer))
        self.answer.setMinimumHeight(self.answer.fontMetrics().height())
        for plot in self.plots.views:
            plot.font_size = 0.9 * size
            plot.refresh()
        self.update_text()
