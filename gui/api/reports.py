"""`build_report`: the results of a scene as JSON, numeric tables and documents."""

import json
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import methodcaller
from typing import Any, Unpack

from quadrica.model.analysis.results import Results
from quadrica.model.api.options import SceneOptions, apply_options
from quadrica.model.api.scenes import FilePath, SceneLike, convert_path, resolve_scene
from quadrica.model.errors import InputError
from quadrica.model.formatting import escape_control_characters, quote_text
from quadrica.model.io.files import open_atomic
from quadrica.model.io.overwrite import check_output_path, is_result_content
from quadrica.model.reports.blocks import Block
from quadrica.model.reports.data.json_values import build_fit_keys, build_report_keys, encode_json
from quadrica.model.reports.data.tables import Tables
from quadrica.model.reports.report import build_scene_report
from quadrica.model.reports.sections import describe_sections, parse_sections
from quadrica.model.reports.solution_page import build_solution_page
from quadrica.model.reports.write_up import SIGNATURES, WriteUp, build_write_up
from quadrica.model.reports.writers.latex import format_latex
from quadrica.model.reports.writers.text import format_text

lazy from ..rendering.write_up import encode_write_up


class Report:
    """The results of one scene. Each is computed once, when it is first needed."""

    def __init__(self, results: Results, sections: tuple[str, ...] = ()) -> None:
        self._results, self._sections = results, sections

    @cached_property
    def _blocks(self) -> list[Block]:
        if self._sections:
            return describe_sections(self._results, self._sections)
        return build_scene_report(self._results)

    def __repr__(self) -> str:
        return f"<Report of {self._results.scene!r}>"

    def __str__(self) -> str:
        return escape_control_characters(format_text(self._blocks))

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON of `quadrica report` and, for a fitted scene, of `quadrica fit`."""
        keys = build_report_keys(self._results)
        values: dict[str, Any] = json.loads(
            encode_json(keys | build_fit_keys(self._results) if self._results.scene.is_fitted else keys)
        )
        return values

    def to_latex(self) -> str:
        """Return the LaTeX fragment of `quadrica report --latex`."""
        return escape_control_characters(format_latex(self._blocks))

    @cached_property
    def tables(self) -> Tables:
        """Numeric tables by name. Each is a dictionary of columns, which suits `pandas.DataFrame`."""
        return Tables(self._results)

    @cached_property
    def _write_up(self) -> WriteUp:
        if self._sections:
            return build_solution_page(self._results, self._sections)
        return build_write_up(self._results, None)

    def _repr_html_(self) -> str:
        return encode_write_up(self._write_up, "fragment").decode()

    def save(self, path: FilePath) -> None:
        """Write a .pdf, .html, .txt, .tex or .json file. Only a report that Quadrica wrote is replaced."""
        target = convert_path(path, "path")
        suffix = target.suffix[1:].lower()
        formatters: dict[str, Callable[[], str]] = {
            "txt": lambda: f"\ufeff{self}",
            "tex": self.to_latex,
            "json": lambda: json.dumps(self.to_dict(), separators=(",", ":")),
        }
        if suffix not in (*SIGNATURES, *formatters):
            raise InputError(
                f"{quote_text(target.name)} has no known extension. "
                "End the name in .pdf, .html, .txt, .tex or .json."
            )
        is_report = (
            methodcaller("startswith", SIGNATURES[suffix]) if suffix in SIGNATURES else is_result_content
        )
        check_output_path(target, [], "report that Quadrica wrote", is_report)
        with open_atomic(target) as file:
            file.write(
                encode_write_up(self._write_up, suffix)
                if suffix in SIGNATURES
                else formatters[suffix]().encode()
            )


def build_report(
    scene: SceneLike, *, sections: str | Iterable[str] | None = None, **options: Unpack[SceneOptions]
) -> Report:
    """Return the report of `scene`, with any of the options of `quadrica report`, such as `alpha=0.05`.

    `sections`, such as ["boundaries", "solution"], limits its text and documents, but not its numbers.
    """
    names = () if sections is None else parse_sections(sections)
    return Report(Results(apply_options(resolve_scene(scene), **options)), names)
