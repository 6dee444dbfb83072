"""`plot_scene`: a figure of its own, or a plot in matplotlib axes."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any, overload

import numpy as np

from quadrica.model.api.figure_options import (
    PageOptions,
    ViewOptions,
    apply_view_options,
    convert_page_options,
)
from quadrica.model.api.options import check_option_names, select_keys
from quadrica.model.api.scenes import FilePath, SceneLike, convert_path, resolve_scene
from quadrica.model.cache import Cache
from quadrica.model.errors import InputError
from quadrica.model.io.files import open_atomic
from quadrica.model.io.overwrite import check_output_path, is_figure_content
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.page import Page
from quadrica.model.plotting.plot import Plot

lazy from ..rendering.application import use_qt
lazy from ..rendering.export import build_figure, encode_figure, get_file_format
lazy from ..rendering.matplotlib_axes import draw_scene

INSTALL_HINT = ' Install matplotlib with: pip install "quadrica[matplotlib]"'
MAX_INLINE_WIDTH = 960
"""In CSS pixels."""


@dataclass(frozen=True, eq=False, repr=False)
class SceneFigure:
    """Plots on a page. A notebook shows it as the value of a cell."""

    _plots: Sequence[Plot]
    _page: Page
    _contents: dict[str, bytes] = field(default_factory=dict)

    def __repr__(self) -> str:
        view = self._plots[0].view
        names = " and ".join(filter(None, (view.plot, view.beside)))
        return f"<Figure: {names}, {self._page.width}×{self._page.height} pixels>"

    def _encode_figure(self, file_format: str) -> bytes:
        with use_qt():
            if file_format not in self._contents:
                style = self._page.get_style(is_vector=file_format != "png")
                plots = [replace(plot, style=style, cache=Cache()) for plot in self._plots]
                self._contents[file_format] = encode_figure(build_figure(plots, self._page), file_format)
            return self._contents[file_format]

    def save(self, path: FilePath) -> None:
        """Write the figure to `path`, whose extension is .png, .svg or .pdf."""
        target = convert_path(path, "path")
        content = self._encode_figure(get_file_format(target))
        check_output_path(target, [], "figure", is_figure_content)
        with open_atomic(target) as file:
            file.write(content)

    def _repr_png_(self) -> bytes:
        return self._encode_figure("png")

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, bytes], dict[str, dict[str, int]]]:
        """Add a display width, so that a high resolution makes the image sharper and not larger."""
        page = self._page
        width = page.width if page.preset == "slide" else round(page.width * 144 / page.dpi)
        return {"image/png": self._repr_png_()}, {"image/png": {"width": min(width, MAX_INLINE_WIDTH)}}


@overload
def plot_scene(
    scene: SceneLike, plot: str | None = None, *, ax: None = None, no_answers: bool = False, **options: Any
) -> SceneFigure: ...
@overload
def plot_scene[Axes](
    scene: SceneLike, plot: str | None = None, *, ax: Axes, no_answers: bool = False, **options: Any
) -> Axes: ...
def plot_scene(
    scene: SceneLike, plot: str | None = None, *, ax: Any = None, no_answers: bool = False, **options: Any
) -> Any:
    """Return a figure of `scene` or, with `ax`, draw into those matplotlib axes and return them.

    Args:
        scene: A scene, or what `load_scene` or `make_scene` takes.
        plot: The name of a plot, such as "regions", "roc" or "surface". By default, the scene's plots.
        ax: A matplotlib Axes. Qt is then not imported.
        no_answers: Whether to omit the decisions.
        options: Those of `quadrica export`, such as shade="posterior" or view=(-5, 5, -4, 4).
    """
    check_option_names(options, ViewOptions, PageOptions)
    page = convert_page_options(**select_keys(options, PageOptions))
    if ax is not None:
        _check_axes(ax, options)
    scene = apply_view_options(resolve_scene(scene), plot=plot, **select_keys(options, ViewOptions))
    if no_answers:
        scene = replace(scene, view=scene.view.hide_answers())
    if ax is not None:
        draw_scene(ax, scene, page)
        return ax
    plots = create_view_plots(scene, page.get_style(is_vector=False))
    with use_qt():
        for problem in build_figure(plots, page).list_problems():  # a page that is too small raises here
            logging.getLogger("quadrica").warning(problem)
    return SceneFigure(plots, page)


def _check_axes(ax: object, options: dict[str, Any]) -> None:
    if isinstance(ax, np.ndarray | list | tuple):
        element = "axes[0, 0]" if getattr(ax, "ndim", 1) == 2 else "axes[0]"
        raise InputError(
            f"ax has the type {type(ax).__name__}. Give one 2-D matplotlib Axes, such as ax={element}."
        )
    if getattr(ax, "name", None) != "rectilinear":
        raise InputError(
            f"ax has the type {type(ax).__name__}. Give one 2-D matplotlib Axes, such as ax in "
            f"figure, ax = plt.subplots().{'' if find_spec('matplotlib') else INSTALL_HINT}"
        )
    if options.get("beside") is not None:
        raise InputError("One Axes holds one plot, so beside does not apply. Call plot_scene for each Axes.")
    for name in ("size", "dpi"):
        if options.get(name) is not None:
            raise InputError(f"{name} does not apply with ax. Set figsize and dpi on the matplotlib figure.")
