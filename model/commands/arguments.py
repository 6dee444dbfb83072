"""The options of every subcommand."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path
lazy from importlib import metadata

from ..document.view import LAYERS, PROJECTIONS, SHADES
from ..estimation.estimator import DIVISORS
from ..estimation.simulation.learning_curve import DEFAULT_REPEAT_COUNT
from ..rules.families import RULE_TITLES
lazy from ..plots.registry import PLOT_TYPES
lazy from ..plotting.page import PRESETS

SIGNED_OPTIONS = re.compile(
    "--(view|camera|direction|point|through|costs|priors|missing-values|positive|alpha|threshold|reject-cost)"
)
"""The options whose value can start with a minus sign."""


class _VersionAction(Action):
    """Like argparse's "version" action, but it reads the package metadata only when it is used."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        print(f"quadrica {metadata.version('quadrica')}")
        parser.exit()


def _add_decision_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("decision").add_argument
    add("--case", help="1 to 5, or a name such as shared-full or diagonal; for fit, also auto")
    add("--rule", help=", ".join(RULE_TITLES))
    add("--priors", metavar="equal|P1,P2,…|NAME=P,…", help="classes that are not named share the remainder")
    add("--costs", metavar='"0 1; 5 0"', help="a row for each truth, a column for each decision")
    add("--positive", metavar="CLASS", help="of two classes (default: the second)")
    add("--alpha", metavar="A", help="Neyman–Pearson: fix the false positive rate")
    add("--minimax", action="store_true", help="equalise the two conditional risks")
    add("--threshold", metavar="P", help="decide the positive class where its posterior exceeds P")
    add("--reject-cost", metavar="C", help="reject a point where every decision costs more than C")


def _add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add = parser.add_argument_group("reading the table").add_argument
    add("--sheet", help="of a workbook, by name or number (default: the first visible one)")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, for cells like 1,234")
    add("--percent", choices=["fraction", "number"], help="read 12%% as 0.12 (default) or as 12")
    add("--transpose", action=BooleanOptionalAction, help="the table has a row for each feature")
    add("--missing-values", metavar="V,…", help="the codes for a missing value, or none (default: detected)")


def _add_digits_option(parser: ArgumentParser) -> None:
    parser.add_argument("--digits", type=int, metavar="N", help="digits in the text (default: 4 to 6)")


def _add_sample_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("truth and estimate").add_argument
    add("--sample", type=int, metavar="N", help="estimate the classes from N sampled rows of each")
    add("--seed", type=int, default=0, help="of the sample (default: 0)")


def _add_animation_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("animation (.gif or .mp4)").add_argument
    add("--to", metavar="SCENE", action="append", help="move to it; repeatable (default: from the pin)")
    add("--orbit", action="store_true", help="turn the camera of a 3-D plot once")
    add("--frames", type=int, metavar="N", help="2 to 1,000, at 20 a second (default: 60; an orbit 120)")


def _add_learning_curve_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE")
    add("--sizes", metavar="N1,N2,…", help="rows per class (default: eight, by the number of features)")
    add(
        "--repeats",
        type=int,
        default=DEFAULT_REPEAT_COUNT,
        help="samples of each size (default: %(default)s)",
    )
    add("--seed", type=int, default=0, help="default: 0")
    add("--json", action="store_true", help="print JSON")
    add("-o", "--output", metavar="FILE", type=Path, help="write a .txt or .json file instead of printing")
    _add_decision_options(parser)


def _add_export_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE", help="or a directory of scenes, or lecture, for a PDF with a page for each")
    add("out", metavar="OUT")
    add("--no-answers", action="store_true", help="omit the decisions, and a deck's notes and numbers")
    add(
        "--exercises",
        action="store_true",
        help="a deck's worked keys, or with --no-answers its exercise sheets",
    )
    add("--paper", choices=("a4", "letter"), type=str.lower, help="of the exercises; default: a4")
    add("--plot", choices=PLOT_TYPES, type=str.lower, help="default: the scene's plots")
    add("--beside", choices=PLOT_TYPES, type=str.lower, metavar="PLOT", help="a second plot")
    add("--size", help="in pixels or cm, such as 1920x1080, 12x9cm or 8cm")
    add("--dpi", type=float, help="default: 144 for slide, otherwise 300")
    add("--preset", choices=PRESETS, default="slide", type=lambda name: name.lower().replace("gray", "grey"))
    add("--title", default="")
    add("--view", metavar="X0,X1,Y0,Y1")
    add("--equal-axes", action="store_true", help="make a unit equally long on both axes, on any page")
    add("--camera", metavar="AZIMUTH,ELEVATION", help="of the surface and space plots, in degrees")
    add("--translucent", action="store_true", default=None, help="each class's own density on the surface")
    add("--direction", metavar="fisher|means|DEGREES", help="of the projection plot")
    add("--layers", help=f"some of {','.join(LAYERS)}")
    add("--shade", choices=SHADES, type=str.lower)
    add("--bare", action="store_true", help="the plot area alone")
    add("--no-caption", action="store_true", help="omit the lines under the plot")
    add("--ellipse-labels", action="store_true", help="label the ellipses 39%% and 86%%")
    add("--axes", metavar="A,B", help="the two features shown")
    add("--projection", choices=PROJECTIONS, type=str.lower)
    add("--through", metavar="X1,X2,…", help="the point that a slice goes through")
    add("--compare", metavar="RULE", help="a second rule, drawn dashed")
    add("--fan", action="store_true", help="with a sample: the boundaries from many other samples")
    add("--all-cases", action="store_true", help="the learning curves of every case, not only LDA and QDA")
    _add_sample_options(parser)
    _add_animation_options(parser)
    _add_decision_options(parser)


def _add_report_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE")
    add(
        "--point",
        action="append",
        metavar="X1,X2,…",
        help="replaces the scene's points; repeatable; ? is a missing feature",
    )
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    formats.add_argument("--latex", action="store_true", help="print a LaTeX fragment that needs amsmath")
    add(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        help="write a .txt, .tex or .json file instead of printing",
    )
    add(
        "--sections",
        metavar="A,B,…",
        help="only these, of parameters, estimation, discriminants, boundaries, working, error, performance "
        "and solution",
    )
    add("--html", metavar="OUT.html", type=Path, help="write a report with figures, tables and methods")
    add("--pdf", metavar="OUT.pdf", type=Path, help="write that report as PDF")
    _add_digits_option(parser)
    _add_sample_options(parser)
    _add_decision_options(parser)


def _add_variant_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE")
    add("--count", type=int, required=True, metavar="N", help="the number of variants")
    add("--seed", type=int, default=0, help="the same seed gives the same variants (default: 0)")
    add("-o", "--output", metavar="DIRECTORY", type=Path, required=True, help="it must hold no scenes")
    _add_decision_options(parser)


def _add_row_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("rows")
    add, add_test = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add("--log", metavar="A,B,…", action="append", default=[], help="use the logarithm of these features")
    add("--exclude-rows", metavar="L1,L2,…", help="leave out the rows on these lines of the file")
    add_test("--test", metavar="TABLE", type=Path, help="test on a second table")
    add_test("--test-where", metavar='"year>=2005"', help="test on the rows that match, and fit the others")
    add_test("--test-fraction", metavar="F", type=float, help="test on a random fraction of each class")
    add("--seed", type=int, default=0, help="of --test-fraction (default: 0)")
    add(
        "--rows-output",
        metavar="ROWS.csv",
        type=Path,
        help="write each row's decision, posteriors and scores",
    )
    add("--no-data", action="store_true", help="save the scene without its rows")


def _add_fit_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("tables", metavar="TABLE", nargs="*", help="one table with a label column, or one for each class")
    add(
        "--points",
        metavar='"{(1,2),…} {…}"',
        help="training points as an exercise prints them, instead of TABLE",
    )
    add("--classes", type=int, metavar="K", help="with --points: the number of classes side by side")
    add("--label", metavar="COLUMN[,COLUMN]", help="by name or number; two are joined (default: guessed)")
    add("--group", metavar="COLUMN|none", help="hold out the rows of one subject together (default: guessed)")
    add("--id", metavar="COLUMN", help="name the rows by this column, and save it with the scene")
    add("--encode-categories", action="store_true", help="use text columns as 0/1 features")
    add(
        "--missing",
        choices=["skip", "impute"],
        help="for incomplete rows (default: skip, unless they are most)",
    )
    add("--features", metavar="A,B,…", help="default: the other numeric columns, except ids")
    add(
        "--exclude",
        metavar="A,B,…",
        action="append",
        default=[],
        help="columns that are neither the label nor features",
    )
    add("--divisor", choices=DIVISORS, default="n-1")
    add("--pooling", default="0", metavar="P|auto", help="from 0 (own matrices) to 1 (the shared one)")
    add("--shrinkage", default="0", metavar="S|auto", help="from 0 to 1")
    add("--select", choices=["stepwise"], type=str.lower, help="select features by Wilks' Λ")
    add("--full", action="store_true", help="also print the analysis and the parameters")
    add("--label-case", choices=["merge", "keep"], help="for labels that differ only in letter case")
    add("-o", "--output", metavar="SCENE", type=Path, help="save the scene, with its data")
    _add_digits_option(parser)
    _add_row_options(parser)
    _add_table_options(parser)
    _add_decision_options(parser)


def _add_classify_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE")
    add("table", metavar="TABLE")
    add("-o", "--output", metavar="OUT.csv", type=Path, help="default: print the rows")
    add("--features", metavar="A,B,…", help="the column of each feature, in order (default: matched by name)")
    add(
        "--missing",
        choices=["skip", "marginalise", "impute"],
        type=lambda name: name.replace("ize", "ise"),
        help="for a row that lacks some features (default: as in the fit)",
    )
    _add_table_options(parser)
    _add_decision_options(parser)


def _build_parser(argv: Sequence[str]) -> ArgumentParser:
    parser = ArgumentParser(
        "quadrica",
        usage="quadrica [SCENE | TABLE]\n       quadrica COMMAND ...",
        description="See and understand Bayes classifiers of Gaussian classes. With no command it opens the "
        "window. SCENE is a .json file or a built-in example; TABLE is a data file such as CSV or Excel.",
    )
    parser.add_argument(
        "--version", action=_VersionAction, nargs=0, default=SUPPRESS, help="print the version"
    )
    subparsers = parser.add_subparsers(
        title="commands", metavar="COMMAND", prog="quadrica", dest="command", required=True
    )

    def add_command(name: str, summary: str) -> ArgumentParser:
        return subparsers.add_parser(name, help=summary, description=f"{summary.capitalize()}.")

    add_command("examples", "list the built-in examples")
    export_parser = add_command("export", "draw a scene to a .png, .svg, .pdf, .gif or .mp4 file")
    if "export" in argv:  # the choices of --plot import every plot module
        _add_export_arguments(export_parser)
    add = (
        add_command("present", "show a deck of scenes on the full screen")
        .add_mutually_exclusive_group()
        .add_argument
    )
    add("directory", metavar="DIRECTORY", nargs="?", type=Path, help="default: the built-in lecture")
    add(
        "--copy-to",
        metavar="DIRECTORY",
        type=Path,
        help="only write an editable copy of the built-in lecture",
    )
    _add_report_arguments(add_command("report", "print equations, errors and worked solutions"))
    _add_variant_arguments(add_command("make-variants", "write hand-solvable variants of an exercise"))
    _add_fit_arguments(add_command("fit", "fit classes to a table"))
    _add_classify_arguments(add_command("classify", "classify the rows of a table"))
    _add_learning_curve_arguments(
        add_command("learning-curve", "print the true error of estimates by sample size")
    )
    return parser


def _join_signed_values(argv: Sequence[str]) -> list[str]:
    """Rewrite `--view -5,5,-5,5` as `--view=-5,5,-5,5`; argparse would parse the value as an option."""
    joined: list[str] = []
    for argument in argv:
        if joined and SIGNED_OPTIONS.fullmatch(joined[-1]) and re.match("-[^-]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """Return the options in `argv`, and `argv` itself. A usage error raises SystemExit."""
    return _build_parser(argv).parse_args(_join_signed_values(argv), Namespace(argv=argv))
