"""The widget that shows one plot of the store's scene as pyqtgraph items."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent, QResizeEvent

from quadrica.model.arrays import Floats
from quadrica.model.cache import Cache
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.plots.registry import create_plot_or_message
from quadrica.model.plotting.artists import Artist, Image, Polygons, Rectangle, Text, build_box
from quadrica.model.plotting.axes import Axes
from quadrica.model.plotting.plot import Plot
from quadrica.model.plotting.style import Style
from quadrica.model.progress import Progress
lazy from quadrica.model.plots.box_plot import share_box

from ..rendering.fonts import measure_text
from ..rendering.items import FigureItem, PlotAreaItem
from ..store import Store
from ..tasks.latest import LatestTask
from ..tasks.runner import Job, pause_tasks
from ..theme import Role, get_colour

type PlotSlot = Literal["plot", "beside"]
"""The field of `View` that names the plot to show."""
_STYLE_EVENTS = (
    QEvent.Type.PaletteChange,
    QEvent.Type.FontChange,
    QEvent.Type.DevicePixelRatioChange,
    QEvent.Type.Show,
)

REFINE_DELAY_MILLISECONDS = 120
SECOND_PLOT_MILLISECONDS = 33
MAX_IMMEDIATE_ENTRIES = 1_000_000
"""With more covariance entries, input is handled between an edit and its frame, since both are slow."""
MAX_IMMEDIATE_ROWS = 200_000
"""The same for the first frame of new rows."""

pg.setConfigOptions(mouseRateLimit=0)  # the default drops half of a drag's events


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """The layout is in device pixels, and a root item scales it to the scene's logical pixels.

    Attributes:
        font_size: In logical pixels; None follows the widget's font.
        hides_answers: Whether to omit the regions and boundaries.
        is_slide: Whether the plot is part of a presentation, where rows cannot be painted.
    """

    play_requested = Signal()

    def __init__(self, store: Store, slot: PlotSlot = "plot") -> None:
        self._is_initialised = False
        super().__init__(background=None)
        self.store, self.slot = store, slot
        self.font_size: float | None = None
        self.hides_answers = self.is_slide = False
        self._cache, self._label_choices = Cache(), list[Any]()
        self._axes: Axes | None = None
        self._is_layout_stale = self._is_content_stale = True
        self._decoration_key: object = None
        self._painted_decoration_key: object = None
        self._painted_plot: Plot | None = None
        self._style_event_count = 0
        self._throttle_timer = QTimer(self, singleShot=True, interval=SECOND_PLOT_MILLISECONDS)
        self._throttle_timer.timeout.connect(self._request_paint)
        self.root_item, self.area_item = FigureItem(), PlotAreaItem()
        self.area_item.setParentItem(self.root_item)
        self.root_item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.scene().addItem(self.root_item)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setOptimizationFlag(self.OptimizationFlag.DontAdjustForAntialiasing)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setAccessibleName("Plot" if slot == "plot" else "Second plot")
        self.setMinimumSize(240, 200)
        self.setAcceptDrops(False)
        self.analysis_task: LatestTask[Any] = LatestTask(
            self, store, self._get_analysis_inputs, self._create_analysis_job
        )
        self.analysis_task.changed.connect(self.refresh)
        self._pause_timer = QTimer(self, singleShot=True, interval=REFINE_DELAY_MILLISECONDS)
        self._pause_timer.timeout.connect(self._start_refining)
        self._refined_axes: Axes | None = None
        self._refine_task: LatestTask[list[Artist]] = LatestTask(
            self, store, lambda: self._refined_axes, self._create_refine_job
        )
        self._refine_task.changed.connect(self._show_refined_content)
        self._is_initialised = True
        store.subscribe(self, self._get_inputs, self.refresh)

    @property
    def is_draft(self) -> bool:
        """Whether a three-dimensional plot is shown at reduced resolution, until a worker has refined it."""
        is_refined = self._refined_axes is self.axes and self._refine_task.is_current
        return self.axes.plot.tool == "rotate" and not is_refined

    @property
    def is_pressed(self) -> bool:
        """Whether a drag started on this plot."""
        return False

    @property
    def is_dragged(self) -> bool:
        """Whether the picture is in motion, so that another frame will follow."""
        return self.store.is_previewing or self.is_pressed

    def _start_refining(self) -> None:
        if self.isVisible() and self.is_draft:
            self._refined_axes = self.axes
            self.store.notify()

    def _create_refine_job(self) -> Job[list[Artist]]:
        plot, bounds, area = self.axes.plot, self.axes.bounds, self.axes.area

        def build_content(progress: Progress) -> list[list[Artist]]:
            finished = replace(plot, is_draft=False, progress=progress)
            return [Axes(finished, bounds, measure_text, area=area).build_content()]

        return build_content

    def _show_refined_content(self) -> None:
        self._is_content_stale = True
        self.viewport().update()

    def _get_inputs(self) -> object:
        store = self.store
        return (
            store.projection,
            store.selected_class,
            store.selected_pair,
            store.row_selection,
            store.is_painting,
            store.problems.first_message,
            store.is_previewing,
        )

    def _build_style(self) -> Style:
        font_size = (self.font_size or self.fontInfo().pixelSize() + 1) * self.devicePixelRatioF()
        return Style(font_size, get_colour(self, Role.Base), get_colour(self, Role.Text))

    def _needs_draft(self, plot: Plot) -> bool:
        """A 3-D plot is refined later. Regions are a draft only while a drag changes them."""
        painted = self._painted_plot
        if plot.tool != "classes" or not (painted and self.is_dragged):
            return plot.tool == "rotate"
        return painted.model is not plot.model or painted.view.limits != plot.view.limits

    def _get_plot(self) -> Plot:
        """Return the plot of the store's current state, without its analysis."""
        store, key = self.store, (self.font_size, self._style_event_count)
        style = self._cache.get_or_compute("style", key, self._build_style)

        def create() -> Plot:
            view = store.view.hide_answers() if self.hides_answers else store.view
            return create_plot_or_message(
                getattr(view, self.slot) or "regions", store.scene, view, style, self._cache
            )

        return self._cache.get_or_compute("plot", (store.projection, style, self.hides_answers), create)

    def _get_analysis_inputs(self) -> object:
        if not self.isVisible() or (plot := self._get_plot()).analysis_key is None or plot.is_analysis_quick:
            return None
        return type(plot), plot.analysis_key

    def _create_analysis_job(self) -> Job[tuple[type, Any]]:
        plot = replace(self._get_plot(), cache=Cache())  # the worker must not evict the frame's entries
        return lambda progress: ((type(plot), analysis) for analysis in plot.iterate_analysis(progress))

    def _share_box(self, plot: Plot) -> Plot:
        """During a motion, give a three-dimensional `plot` the box of its first and last scenes."""
        if plot.tool != "rotate" or not (frame := self.store.frame):
            return plot
        scenes = frame.start, self.store.committed_scene

        def create_sample_frames() -> list[Plot]:
            views = (plot.view.restrict_to_sizes(len(scene.features), len(scene.points)) for scene in scenes)
            return [type(plot)(scene, view, plot.style) for scene, view in zip(scenes, views)]

        key = scenes, type(plot), plot.view
        return share_box(plot, self._cache.get_or_compute("sample frames", key, create_sample_frames))

    def _attach_analysis(self, plot: Plot) -> Plot:
        if plot.analysis_key is None:
            return plot
        if plot.is_analysis_quick:
            key = type(plot), plot.analysis_key
            return replace(
                plot,
                analysis=self._cache.get_or_compute(
                    "analysis", key, lambda: plot.complete_analysis().analysis
                ),
            )
        plot_type, analysis = self.analysis_task.value or (None, None)
        is_usable = plot_type is type(plot) and (plot.keeps_stale_analysis or self.analysis_task.is_current)
        return replace(plot, analysis=analysis) if is_usable else plot

    @property
    def axes(self) -> Axes:
        """The current plot and its layout."""
        if self._is_layout_stale or self._axes is None:
            bounds, previous = (
                Rectangle(0, 0, *(self.viewport().size() * self.devicePixelRatioF()).toTuple()),
                self._axes,
            )
            # During a drag the plot area stays where it is, even if its caption grows.
            plot = self._share_box(self._attach_analysis(self._get_plot()))
            is_same_layout = previous and previous.bounds == bounds and type(previous.plot) is type(plot)
            is_held = is_same_layout and (self.store.is_previewing or self.store.frame)
            area = previous.area if previous and is_held else None
            self._axes = Axes(
                replace(plot, is_draft=True) if self._needs_draft(plot) else plot,
                bounds,
                measure_text,
                area=area,
                max_legend_share=0.25,
            )
            if self.store.frame and previous and area and previous.plot.view == plot.view:
                self._axes.viewport = previous.viewport  # limits that follow the scene hold still in a motion
            self._decoration_key, self._is_layout_stale = self._axes.decoration_key, False
        return self._axes

    def refresh(self) -> None:
        """Schedule a repaint. The second plot follows a drag elsewhere at a limited rate."""
        self._is_layout_stale = self._is_content_stale = True
        self._refined_axes = None
        if self.slot == "plot" or not (self.store.is_previewing and self.isVisible()) or self.is_pressed:
            self._request_paint()
        elif not self._throttle_timer.isActive():
            self._throttle_timer.start()

    def _request_paint(self) -> None:
        """Repaint the plot area alone, if nothing around it has changed."""
        if self.isVisible():
            self._pause_timer.start()
            scene, painted_rows = self.store.scene, self._painted_plot and self._painted_plot.scene.rows
            new_row_count = len(scene.rows) if scene.rows and scene.rows is not painted_rows else 0
            if new_row_count > MAX_IMMEDIATE_ROWS:  # the layout changes too, which would repaint at once
                self.viewport().setUpdatesEnabled(False)
                QTimer.singleShot(1, self, lambda: self.viewport().setUpdatesEnabled(True))
                return
            if scene.covariance_entry_count > MAX_IMMEDIATE_ENTRIES:
                QTimer.singleShot(1, self, self.viewport().update)
                return
            area = self.get_logical_area().toAlignedRect()
            self.viewport().update(
                area if self._decoration_key == self._painted_decoration_key else self.viewport().rect()
            )

    def get_feature_limits(self) -> ViewLimits:
        """Return the range of the features that this plot shows, or else that of the view."""
        if self.axes.plot.tool == "classes":
            return self.axes.viewport.limits
        return self.store.projection.get_square_limits()

    def get_logical_area(self) -> QRectF:
        """Return the plot area in the widget's coordinates."""
        return QRectF(*(length / self.devicePixelRatioF() for length in self.axes.area))

    def map_to_pixel(self, position: QPointF) -> Floats:
        """Convert a `position` in the widget to the pixels (2,) of the plot area."""
        return np.array(
            np.subtract((position * self.devicePixelRatioF()).toTuple(), self.axes.area[:2]), float
        )

    def map_from_data(self, point: Floats) -> QPointF:
        """Convert the data coordinates `point` (2,) to a position in the widget."""
        return QPointF(
            *((self.axes.viewport.to_pixels(point) + self.axes.area[:2]) / self.devicePixelRatioF()).tolist()
        )

    def build_overlay(self) -> list[Artist]:
        """Return what only the screen shows, such as selection rings."""
        return []

    def _build_stale_notice(self) -> list[Artist]:
        style, (width, height) = self.axes.plot.style, self.axes.area[2:]
        text, size, background = (
            "Out of date: a marked table is not valid yet",
            style.font_size,
            style.background_colour,
        )
        notice = Text(text, width / 2, size, size, get_colour(self, Role.BrightText), 0.5, True, background)
        return [Polygons([build_box(0, 0, width, height)], background, 0.65), notice]

    def update_items(self) -> None:
        """Bring the scene's items up to date with the store."""
        axes, ratio = self.axes, self.devicePixelRatioF()
        background = axes.plot.style.background_colour
        if self._decoration_key != self._painted_decoration_key:
            self._painted_decoration_key = self._decoration_key
            self.root_item.setScale(1 / ratio)
            self.root_item.artists, self.root_item.background_colour = axes.build_decorations(), background
            self.root_item.content_rect = QRectF(*axes.area)
        if self._is_content_stale:
            self._is_content_stale, self._painted_plot = False, axes.plot
            # Labels that jump between positions would distract from a drag.
            if not (self.is_dragged or self.store.frame or axes.plot.is_draft):
                self._label_choices.clear()
            if axes.plot.tool == "rotate" and not self.is_draft:
                artists = list(self._refine_task.value or ())
                self._label_choices.clear()
            else:
                artists = axes.build_content(self.build_overlay(), self._label_choices)
            if self.store.problems.first_message:
                artists += self._build_stale_notice()
            self.root_item.is_content_opaque = (
                bool(artists) and isinstance(artists[0], Image) and not artists[0].has_alpha
            )
            self.area_item.show_artists(artists, axes.area, ratio)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.area_item.is_dragged = self.is_dragged
        with pause_tasks():
            self.update_items()
            super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._is_initialised:
            self.refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() in _STYLE_EVENTS and self._is_initialised:
            self._style_event_count += 1
            self.refresh()
            if event.type() == QEvent.Type.Show:  # a hidden plot computes no analysis
                QTimer.singleShot(0, self, self.store.notify)
        return bool(super().event(event))
