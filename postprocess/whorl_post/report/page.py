"""The page as a whole: verdicts, sections of results, and the record of the run."""

import hashlib
import os
import re
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from whorl_post.errors import InputError
from whorl_post.figures.style import house_style
from whorl_post.reading.log import SECONDS
from whorl_post.reading.run import Run
from whorl_post.report import sections
from whorl_post.report.markup import Markup, note, table, tag
from whorl_post.report.sections import Items
from whorl_post.report.verdict import Verdict
from whorl_post.report.verdicts import judge

SUFFIXES = (".html", ".htm")
LOG_LINES = 200
EQUATIONS = {"navier-stokes": "Navier\N{EN DASH}Stokes", "poisson": "Poisson"}


def opening(run: Run) -> str:
    folder = hashlib.sha256(os.fsencode(run.name)).hexdigest()[:16]
    return f"<!DOCTYPE html>\n<!-- Written by whorl-post, about run {folder}. -->\n"


def is_report_of(path: Path, run: Run) -> bool:
    """Whether `path` is an earlier report on this run, which a new one may replace."""
    if not path.is_file():
        return False
    with path.open(errors="replace") as file:
        start = file.read(len(opening(run)))
    # A report inside the folder has followed it through any renaming.
    is_inside = path.parent.samefile(run.path) and path.name == "report.html"
    return start == opening(run) or (is_inside and start.startswith(opening(run).split(",")[0]))


def describe_seconds(seconds: float) -> str:
    unit = next((unit for unit in reversed(SECONDS) if seconds >= SECONDS[unit]), "us")
    return f"{seconds / SECONDS[unit]:.3g} {unit.replace('u', 'µ')}"


def show_timing(run: Run) -> Items:
    timing = run.log.timing
    total = sum(timing.values())
    if total:
        rows = [
            (
                name,
                describe_seconds(seconds),
                f"{seconds / total:.1%}",
                tag("div", kind="bar", style=f"width:{seconds / total:.1%}"),
            )
            for name, seconds in timing.items()
        ]
        yield table([*rows, ("total", describe_seconds(total), "", "")], kind="timing half")
    facts = {
        "Jobs": str(len(run.log.jobs)) if len(run.log.jobs) > 1 else None,
        "Ran on": run.log.last(" points on ([^;\n]*)"),
        "Layout": run.log.last(" points on [^;\n]*; (.*)"),
        "A step": run.log.last("steps? at (.*) each;") or run.log.last("([0-9.]+ \\w+) a step"),
        "Peak memory": run.log.last("peak memory (.*)"),
        "Program": run.log.last(r"^(Whorl \S+ \(commit [^;\n]*)"),
        "Started": run.log.last(r"^Whorl \S+ \(commit .*; (.*)"),
    }
    if any(facts.values()):
        yield table([(name, fact) for name, fact in facts.items() if fact], kind="half")


def show_record(run: Run) -> Items:
    settings = re.sub(r"\A#.*\n", "", run.text("settings.yaml"))
    if settings:
        yield tag("pre", settings, kind="settings")
    if lines := run.log.text.splitlines():
        name = "run.log" if len(lines) <= LOG_LINES else f"The last {LOG_LINES} lines of run.log"
        yield tag("details", tag("summary", name), tag("pre", "\n".join(lines[-LOG_LINES:])))


SECTIONS: dict[str, Callable[[Run], Items]] = {
    "Fields": sections.show_fields,
    "Energy": sections.show_series,
    "Spectra": sections.show_spectra,
    "Statistics": sections.show_statistics,
    "Timing": show_timing,
    "Settings": show_record,
}


def card(topic: str, verdict: Verdict) -> Markup:
    evidence = tag("p", verdict.evidence).replace("kmax η", "<i>k</i><sub>max</sub><i>η</i>")
    return tag(
        "div", tag("h3", topic), tag("b", verdict.answer), Markup(evidence), kind=verdict.tone
    )


def summary(run: Run) -> str:
    settings = run.settings
    points = " \N{MULTIPLICATION SIGN} ".join(settings.get("grid", {}).get("points", ()))
    constants = [f"{name} = {value}" for name, value in settings.get("constants", {}).items()]
    facts = (EQUATIONS.get(settings.get("equation", "")), points and f"{points} points", *constants)
    return "  ·  ".join(filter(None, facts))


def compose(run: Run) -> str:
    """A damaged output stops the report: one with a part missing could be taken for the whole."""
    cards = [card(topic, verdict) for topic, verdict in judge(run).items()]
    if not run.settings and run.series is None and run.solution is None:
        raise InputError(f"{run.path} holds nothing to report on")
    warnings = [
        note(f"Warning: {text}") for text in run.log.warnings if "under-resolved" not in text
    ]
    with house_style():
        parts = {name: list(show(run)) for name, show in SECTIONS.items()}
    parts = {name: items for name, items in parts.items() if items}
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", run.title),
        tag("style", Markup(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))),
    )
    header = tag(
        "header",
        tag("p", f"Whorl  /  {run.name}", kind="origin"),
        tag("h1", run.title),
        tag("p", summary(run)),
        tag("nav", *(tag("a", name, href=f"#{name.lower()}") for name in parts)),
    )
    main = tag(
        "main",
        tag("div", *cards, kind="verdicts"),
        *warnings,
        *(
            tag("section", tag("h2", name), tag("div", *items, kind="items"), id=name.lower())
            for name, items in parts.items()
        ),
    )
    return opening(run) + tag("html", head, tag("body", header, main), lang="en") + "\n"
