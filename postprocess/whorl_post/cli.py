"""The whorl-post command line."""

import math
import re
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Any, NoReturn

from whorl_post import export, movie, plot
from whorl_post.errors import InputError, require
from whorl_post.figures.fields import Colours
from whorl_post.figures.style import literal
from whorl_post.reading.run import Run, open_run
from whorl_post.report import page
from whorl_post.writing import publishing

EXIT_MACHINE, EXIT_INPUT, EXIT_INTERRUPTED = 1, 2, 130


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")

    def parse_known_args(self, *arguments: Any, **keywords: Any) -> Any:
        options, unknown = super().parse_known_args(*arguments, **keywords)
        known = dict.fromkeys(re.findall(r"--[a-z][a-z-]+", self.format_help()))
        for word in unknown:
            if word.startswith("--"):
                require(word.partition("=")[0], known, "option", self.prog)
        return options, unknown


def number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' is not a number")


def between(low: float, high: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        if not low <= number(text) <= high:
            raise ArgumentTypeError(f"{text} is not between {low:g} and {high:g}")
        return number(text)

    return convert


def pair(text: str) -> tuple[str, str]:
    if text.count(",") != 1:
        raise ArgumentTypeError(f"'{text}' should be two values with a comma between them")
    first, second = text.split(",")
    return first.strip(), second.strip()


def planes(text: str) -> list[tuple[str, float]]:
    if not (match := re.fullmatch(r"([xyz])\s*=(.+)", text)):
        raise ArgumentTypeError(f"'{text}' should be like z=3.14, or z=1,2,3")
    return [(match[1], number(position)) for position in match[2].split(",")]


def interval(ends: Sequence[float] | None) -> tuple[float, float] | None:
    if ends and ends[0] >= ends[1]:
        raise InputError(f"a range must rise, and {ends[0]:g} {ends[1]:g} does not")
    return (ends[0], ends[1]) if ends else None


def open_labelled(folders: Sequence[str], labels: Sequence[str]) -> dict[str, Run]:
    """By the labels given, else by the folders' names or, if those are alike, their paths."""
    runs = [open_run(folder) for folder in folders]
    if labels and len(labels) != len(runs):
        raise InputError(f"give --label once for each of the {len(runs)} runs")
    names = [run.name for run in runs]
    labels = labels or (names if len(set(names)) == len(runs) else folders)
    if len(set(labels)) < len(runs):
        raise InputError("a run or a label is given twice")
    return dict(zip(labels, runs, strict=True))


def view_of(options: Namespace) -> plot.View:
    colours = Colours(options.colours, interval(options.range))
    return plot.View(options.stream, options.plane or (), options.box, colours)


def references_of(options: Namespace) -> list[plot.Published]:
    paths, columns, labels = options.reference, options.columns, options.reference_label
    if max(len(columns), len(labels)) > len(paths):
        raise InputError("each --columns and --reference-label needs a --reference")
    return [
        plot.Published(path, chosen, label or path.stem)
        for path, chosen, label in zip_longest(paths, columns, labels)
    ]


def do_report(options: Namespace) -> Path:
    run = open_run(options.folder)
    path: Path = options.output or run.path / "report.html"
    with publishing(
        path, page.SUFFIXES, options.overwrite or page.is_report_of(path, run)
    ) as draft:
        draft.write_text(page.compose(run), encoding="utf-8", errors="replace")
    return path


def do_plot(options: Namespace) -> Path:
    runs = open_labelled(options.folders, options.label)
    first = next(iter(runs.values()))
    is_labelled = len(runs) > 1 or options.label
    request = plot.Plot(
        quantity=options.quantity or ("energy" if first.solution is None else "u"),
        times=options.time,
        view=view_of(options),
        references=references_of(options),
        title=options.title,
        size=options.size,
        logarithmic=options.log,
        x_limits=interval(options.x_range),
    )
    path: Path = options.output or Path(re.sub(r"\W", "-", request.quantity) + ".png")
    with publishing(path, plot.SUFFIXES, options.overwrite) as draft:
        labelled = {literal(label) if is_labelled else "": run for label, run in runs.items()}
        plot.save_plot(labelled, request, draft, options.dpi)
    return path


def do_movie(options: Namespace) -> Path:
    run = open_run(options.folder)
    path: Path = options.output or Path(run.name + movie.default_suffix())
    with publishing(path, movie.SUFFIXES, options.overwrite) as draft:
        view = view_of(options)
        movie.save_movie(run, options.quantity, view, draft, options.rate, options.width)
    return path


def do_export(options: Namespace) -> Path:
    runs = open_labelled(options.folders, options.label)
    names = options.fields.split(",") if options.fields else []
    members = {
        label: export.select(run, options.stream, names, options.times)
        for label, run in runs.items()
    }
    name = next(iter(runs.values())).name if len(runs) == 1 else "ensemble"
    path: Path = options.output or Path(f"{name}.nc")
    with publishing(path, export.SUFFIXES, options.overwrite) as draft:
        export.save_export(members, draft)
    return path


def do_convert(options: Namespace) -> Path:
    from whorl_post import convert  # SciPy is slow to load, and only this command needs it

    path: Path = options.output or Path(f"{options.source}.h5")
    if path.exists() and options.source.exists() and path.samefile(options.source):
        raise InputError(f"{path} is the file to convert; choose another name with -o")
    with publishing(path, convert.SUFFIXES, options.overwrite) as draft:
        convert.save_converted(options.source, draft)
    return path


def add_files(command: ArgumentParser, output: str, several: bool = False) -> None:
    add = command.add_argument
    if several:
        add("folders", metavar="DIR", nargs="+", help="the output folders of runs")
        add("--label", action="append", default=[], help="a run's name; once for each DIR")
    else:
        add("folder", metavar="DIR", help="the output folder of a run")
    add("-o", "--output", metavar="FILE", type=Path, help=output)
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def add_view(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--stream", metavar="NAME", help="of snapshots (default: the first that has the field)")
    cut = command.add_mutually_exclusive_group().add_argument
    cut(
        "--plane",
        metavar="z=Z,...",
        type=planes,
        action="extend",
        help="(default: where the field varies most)",
    )
    cut("--box", action="store_true", help="show three faces of the box")
    add("--colours", "--cmap", metavar="MAP", help="one of Matplotlib's colour maps")
    add("--range", metavar=("LOW", "HIGH"), nargs=2, type=number, help="of the values shown")


def add_plot(command: ArgumentParser) -> None:
    add_files(command, "PNG, PDF, SVG or JPEG (default: QUANTITY.png)", several=True)
    add = command.add_argument
    quantities = (
        "columns of the series (energy,enstrophy), a field (vorticity), budget, compensated, "
        "spectrum[:COLUMN], flux[:COLUMN], pdf[:NAMES] or structure[:AXIS] (default: energy)"
    )
    add("-q", "--quantity", help=quantities)
    add("--time", metavar="T", nargs="+", type=number, default=[], help="of spectra or fields")
    for flag, metavar, kind, text in (
        ("--reference", "FILE", Path, "published columns to draw as points"),
        ("--columns", "X,Y", pair, "of the reference, by name or by number from 1"),
        ("--reference-label", "TEXT", str, "(default: the file's name)"),
    ):
        add(flag, metavar=metavar, type=kind, action="append", default=[], help=text)
    add_view(command)
    add("--x-range", metavar=("LOW", "HIGH"), nargs=2, type=number, help="of a curve")
    add("--log", action="store_true", help="a logarithmic vertical axis")
    add("--title", metavar="TEXT", default="")
    add("--size", metavar=("WIDTH", "HEIGHT"), nargs=2, type=between(1, 100), help="in inches")
    add("--dpi", type=between(20, 2400), default=300, help="(default: 300)")


def add_movie(command: ArgumentParser) -> None:
    add_files(command, "MP4 or GIF (default: named after DIR, and a GIF without ffmpeg)")
    add = command.add_argument
    add("-q", "--quantity", metavar="FIELD", help="(default: the vorticity if there is one)")
    add_view(command)
    add("--rate", type=between(0.1, 120), default=15, help="frames a second (default: 15)")
    add("--width", metavar="PIXELS", type=between(120, 4096), default=840, help="(default: 840)")


def add_export(command: ArgumentParser) -> None:
    add_files(command, "(default: named after DIR, or ensemble.nc)", several=True)
    add = command.add_argument
    add("--stream", metavar="NAME", help="of snapshots (default: the first)")
    add("--fields", metavar="u,v", help="(default: all)")
    add("--times", metavar=("FIRST", "LAST"), nargs=2, type=number, help="(default: all)")


def add_report(command: ArgumentParser) -> None:
    add_files(command, "(default: DIR/report.html)")


def add_convert(command: ArgumentParser) -> None:
    add = command.add_argument
    add("source", metavar="SOURCE", type=Path, help="netCDF-3, or MATLAB's from before -v7.3")
    add("-o", "--output", metavar="FILE", type=Path, help="(default: SOURCE.h5)")
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def build_parser() -> ArgumentParser:
    parser = Parser(prog="whorl-post", description="Shows the results of Whorl's runs.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('whorl-post')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, text, add_options, perform in (
        ("report", "write one web page about a run", add_report, do_report),
        ("plot", "draw one figure, of one run or several", add_plot, do_plot),
        ("movie", "animate a field", add_movie, do_movie),
        ("export", "gather snapshots in one netCDF file", add_export, do_export),
        ("convert", "make a netCDF-3 or MATLAB file readable by Whorl", add_convert, do_convert),
    ):
        command = commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        add_options(command)
        command.set_defaults(perform=perform)
    return parser


def tell(kind: str, message: object) -> None:
    print(f"{kind}:", *str(message).split(), file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell("warning", message)
            options = build_parser().parse_args(arguments)
            print(options.perform(options))
    except InputError as error:
        tell("error", error)
        return EXIT_INPUT
    except (OSError, MemoryError) as error:
        tell("error", str(error) or "out of memory")
        return EXIT_MACHINE
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return 0
