"""The short text and the HTML by which a scene shows itself in a notebook."""

from ..classifier_display import escape_html
from ..formatting import escape_control_characters, format_count, quote_text
lazy from .scene import Scene


def _format_contents(scene: Scene) -> str:
    parts = [
        format_count(len(scene.classes), "class"),
        format_count(len(scene.features), "feature"),
        f"case {scene.case.name}",
    ]
    if scene.points:
        parts.append(format_count(len(scene.points), "test point"))
    if scene.data:
        parts.append(format_count(len(scene.data), "row"))
    return ", ".join(parts)


def format_scene_repr(scene: Scene) -> str:
    """Return one line that names `scene` and counts its contents."""
    title = f" {quote_text(escape_control_characters(' '.join(scene.title.split())))}" if scene.title else ""
    return f"<Scene{title}: {_format_contents(scene)}>"


def format_scene_html(scene: Scene) -> str:
    """Return the title of `scene`, the table of its parameters, and its note."""
    heading = f"<p><b>{escape_html(scene.title or 'Scene')}</b>: {_format_contents(scene)}</p>"
    note = f"<p>{escape_html(scene.note)}</p>" if scene.note else ""
    if scene.is_fitted:
        note += "<p><code>quadrica.build_report(scene)</code> gives its cross-validated error.</p>"
    return f"<div>{heading}{scene.classifier._repr_html_()}{note}</div>"
