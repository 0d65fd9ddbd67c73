"""The plot command: one figure, of one run or of several."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whorl_post.errors import InputError, require
from whorl_post.figures import fields, fluxes, published, series, spectra, statistics
from whorl_post.figures.fields import Colours, Cut, Picture
from whorl_post.figures.legend import add_legend
from whorl_post.figures.series import Runs, join
from whorl_post.figures.style import house_style, literal, new_figure
from whorl_post.reading.reference import read_reference
from whorl_post.reading.run import Run
from whorl_post.reading.tables import Array

SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg")
CURVES = ("budget", "spectrum", "compensated", "flux", "pdf", "structure")
CURVE_SIZE = (4.8, 3.4)
MOST_PIXELS = 10**8


@dataclass(frozen=True)
class View:
    """How to show a field."""

    stream: str | None = None
    planes: Sequence[tuple[str, float]] = ()
    box: bool = False
    colours: Colours = field(default_factory=Colours)

    def source(self, run: Run, name: str | None) -> xr.Dataset:
        """The solution, the chosen stream, or the first stream that has the field."""
        if run.solution is not None:
            return run.solution
        holders = (key for key, data in run.streams.items() if name in fields.field_names(data))
        return run.stream(self.stream or next(holders, None))

    def panels(self, state: xr.Dataset, name: str) -> list[list[Cut]]:
        """The cuts of each picture."""
        if self.box:
            return [fields.faces(state)]
        chosen = [[fields.cut_at(state, *plane)] for plane in self.planes]
        return chosen or [[fields.liveliest_cut(state, [name])]]


@dataclass(frozen=True)
class Published:
    path: Path
    columns: tuple[str, str] | None
    label: str

    def read(self, x: str, y: str) -> tuple[Array, Array]:
        """The chosen columns, or else those of the quantities `x` and `y`."""
        table = read_reference(self.path)
        return table.pick(*self.columns) if self.columns else table.guess(x, y)


@dataclass(frozen=True)
class Plot:
    quantity: str
    times: Sequence[float] = ()
    view: View = field(default_factory=View)
    references: Sequence[Published] = ()
    title: str = ""
    size: tuple[float, float] | None = None
    logarithmic: bool = False
    x_limits: tuple[float, float] | None = None


def draw_curves(axes: Axes, runs: Runs, plot: Plot) -> tuple[str, str]:
    """Returns what a reference's columns would be called."""
    kind, _, detail = plot.quantity.partition(":")
    if detail and kind in ("budget", "compensated"):
        raise InputError(f"{kind} is of the kinetic energy alone; leave out ':{detail}'")
    match kind:
        case "spectrum":
            spectra.draw_spectrum(axes, runs, detail or "energy", plot.times)
            return "k", detail or "energy"
        case "compensated":
            spectra.draw_compensated(axes, runs, plot.times)
            return "k", kind
        case "flux":
            fluxes.draw_flux(axes, runs, detail or kind, plot.times)
            return "k", detail or kind
    if plot.times:
        raise InputError(f"--time chooses among spectra and snapshots, not for {plot.quantity}")
    match kind:
        case "pdf":
            statistics.draw_pdfs(axes, runs, (detail or "u,dudx,dudy").split(","))
            return "x", kind
        case "structure":
            statistics.draw_structure(axes, runs, detail or "x")
            return "r", kind
        case "budget":
            series.draw_budget(axes, runs)
            return "time", "dissipation"
    series.draw_series(axes, runs, plot.quantity.split(","))
    return "time", plot.quantity.split(",")[0]


def titled_figure(plot: Plot, size: tuple[float, float]) -> Figure:
    figure = new_figure(*(plot.size or size))
    if plot.title:
        figure.suptitle(literal(plot.title))
    return figure


def curve_figure(runs: Runs, plot: Plot) -> Figure:
    figure = titled_figure(plot, CURVE_SIZE)
    axes = figure.subplots()
    names = draw_curves(axes, runs, plot)
    if plot.references and len(runs) == 1 and not axes.get_legend_handles_labels()[1]:
        axes.lines[0].set_label("Whorl")
    marks = [
        published.draw_points(axes, *each.read(*names), each.label, number)
        for number, each in enumerate(plot.references)
    ]
    if plot.logarithmic:
        axes.set_yscale("log")
    for line in marks:
        published.make_room(axes, line)
    if plot.view.colours.limits:
        axes.set_ylim(plot.view.colours.limits)
    if plot.x_limits:
        axes.set_xlim(plot.x_limits)
    for line, each in zip(marks, plot.references, strict=True):
        published.thin_and_warn(axes, line, each.path)
    add_legend(figure, may_grow=plot.size is None)
    return figure


def field_figure(runs: Runs, plot: Plot) -> Figure:
    if plot.references or plot.logarithmic or plot.x_limits:
        raise InputError(
            f"--reference, --log and --x-range are for curves, not for {plot.quantity}"
        )
    pictures, titles = [], []
    view = plot.view
    for label, run in runs.items():
        data = view.source(run, plot.quantity)
        states = [data]
        if "time" in data.dims:
            indices = [spectra.nearest(data, time, run.path) for time in plot.times] or [-1]
            states = [data.isel(time=index) for index in indices]
        panels = view.panels(states[-1], plot.quantity)
        if not view.planes and not view.box:  # the runs that follow are cut at the same place
            planes = [(axis, float(data[axis][i])) for axis, i in panels[0][0].items()]
            view = replace(view, planes=planes)
        for state, cuts in product(states, panels):
            pictures.append(Picture.read(state, plot.quantity, cuts))
            titles.append(join(label, pictures[-1].place))
    figure = titled_figure(plot, fields.row_figure_size(pictures, 2.2 + 2.8 * len(pictures)))
    scale = view.colours.fit(pictures)
    fields.draw_row(figure, pictures, titles, fields.field_label(data, plot.quantity), scale)
    return figure


def save_plot(runs: Runs, plot: Plot, path: Path, dpi: float) -> None:
    first = next(iter(runs.values()))
    curves = [*CURVES, *map(str, first.series)] if first.series is not None else []
    kind = plot.quantity.partition(":")[0].partition(",")[0]
    if kind not in curves:
        sources = [first.solution] if first.solution is not None else first.streams.values()
        known = dict.fromkeys(name for data in sources for name in fields.field_names(data))
        require(plot.quantity, [*curves, *known], "quantity", first.path)
    with house_style():
        figure = curve_figure(runs, plot) if kind in curves else field_figure(runs, plot)
        if figure.get_size_inches().prod() * dpi**2 > MOST_PIXELS:
            raise InputError(f"the figure would have over {MOST_PIXELS:,} pixels; lower --dpi")
        options: dict[str, Any] = (
            {"pil_kwargs": {"quality": 90}} if path.suffix in (".jpg", ".jpeg") else {}
        )
        figure.savefig(path, dpi=dpi, **options)
