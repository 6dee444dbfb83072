"""`quadrica report`: print a scene's equations, errors and worked solutions."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from operator import methodcaller
from pathlib import Path

from ..analysis.results import Results
from ..api.options import convert_matrix
from ..document import edits
from ..errors import InputError
from ..io.files import open_atomic
from ..io.overwrite import check_distinct_outputs, check_output_path
from ..reports.report import build_scene_report
from ..reports.sections import describe_sections, parse_sections
from ..reports.solution_page import build_solution_page
from ..reports.write_up import SIGNATURES, WriteUp, build_write_up
from ..reports.writers.text import format_text
from ..shell_quoting import join_arguments
from .options import load_scene_argument
from .output import format_json
from .result_file import select_result_format, write_result
lazy from ..reports.data.json_values import build_report_keys
lazy from ..reports.writers.latex import format_latex


def _write_files(
    build: Callable[[], WriteUp],
    paths: dict[str, Path],
    source_paths: list[Path],
    encode: Callable[[WriteUp, str], bytes],
) -> None:
    """Write the report in each format of `paths`, or none if one fails."""
    with ExitStack() as stack:
        files = {name: stack.enter_context(open_atomic(path, source_paths)) for name, path in paths.items()}
        write_up = build()
        for file_format, file in files.items():
            file.write(encode(write_up, file_format))


def run_command(arguments: Namespace, encode_report: Callable[[WriteUp, str], bytes]) -> None:
    """Print or write the report as text, LaTeX or JSON, or write it as HTML or PDF.

    `encode_report` is the Qt back end, which the model cannot import.
    """
    paths = {name: path for name in SIGNATURES if (path := getattr(arguments, name))}
    for name, path in paths.items():
        is_report = methodcaller("startswith", SIGNATURES[name])
        check_output_path(path, [arguments.scene], f"report in {name.upper()}", is_report)
    result_format = select_result_format(arguments, ("latex", "json"))
    sections = None if arguments.sections is None else parse_sections(arguments.sections)
    if sections and result_format == "json":
        raise InputError(
            "--sections applies to text, LaTeX, HTML and PDF. Omit it for JSON, which has every key."
        )
    options = {"-o": arguments.output, "--html": arguments.html, "--pdf": arguments.pdf}
    check_distinct_outputs({option: path for option, path in options.items() if path})
    scene = load_scene_argument(arguments)
    if arguments.point:
        points = [convert_matrix(text, "point", allows_missing=True) for text in arguments.point]
        scene = edits.add_points(replace(scene, points=()), points)
    results = Results(scene, arguments.progress)
    source_paths = [path for path in [Path(arguments.scene)] if scene.rows and path.exists()]
    if paths:
        command = join_arguments(["quadrica", *arguments.argv])
        build = (
            partial(build_solution_page, results, sections)
            if sections
            else partial(build_write_up, results, command)
        )
        _write_files(build, paths, source_paths, encode_report)
    if result_format == "json":
        write_result(format_json(build_report_keys(results)), result_format, arguments.output)
    elif result_format == "latex" or arguments.output or not paths:
        format_blocks = format_latex if result_format == "latex" else format_text
        blocks = describe_sections(results, sections) if sections else build_scene_report(results)
        write_result(format_blocks(blocks), result_format, arguments.output, source_paths)
