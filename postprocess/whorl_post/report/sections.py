"""The parts of the report that show results. Each yields the items of one section."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import xarray as xr

from whorl_post.figures import fields, fluxes, series, spectra, statistics
from whorl_post.figures.fields import Colours, Cut, Picture
from whorl_post.figures.legend import add_legend
from whorl_post.figures.style import new_figure
from whorl_post.reading.run import Run
from whorl_post.reading.statistics import time_mean, time_span
from whorl_post.report.markup import Markup, embed, note, table

# Widths in inches, of figures that stand one, two or three to a row.
WIDTHS = {"whole": 10.0, "half": 4.9, "third": 3.3}
CURVE_HEIGHT = 3.2
MOST_FRAMES, MOST_FIELDS = 4, 9
LEAST_ROWS = 3  # for a curve

Items = Iterator[Markup]


def curve(run: Run, caption: str, draw: Callable[..., None], *arguments: Any) -> Markup:
    figure = new_figure(WIDTHS["half"], CURVE_HEIGHT)
    axes = figure.subplots()
    draw(axes, {"": run}, *arguments)
    add_legend(figure, may_grow=False)
    return embed(figure, caption, "half")


def words(name: str) -> str:
    return name.replace("_", " ")


def missing(run: Run, output: str) -> Markup:
    if output in run.settings.get("output", {}):
        return note(f"This run has no {output} yet.")
    return note(f"This run has no {output}. The key output.{output} schedules them.")


def show_series(run: Run) -> Items:
    data = run.series
    if data is None:
        return
    if data.sizes["time"] < LEAST_ROWS:
        heads = ["", *(f"t = {time:.6g}" for time in data.time.values)]
        means = data.drop_vars(series.OF_A_STEP, errors="ignore")
        rows = [[str(name), *(f"{x:.10g}" for x in means[name].values)] for name in means]
        yield table(rows, heads, "numbers half")
        return
    names = [str(name) for name in data]
    draw = series.draw_series
    yield curve(
        run, "Energy, as a mean over the box.", draw, [n for n in names if n.endswith("energy")]
    )
    yield curve(run, "Gains and losses of kinetic energy.", series.draw_budget)
    yield curve(run, "Half the mean squared vorticity.", draw, ["enstrophy"])
    if variances := [name for name in names if name.endswith("_variance")]:
        yield curve(run, "The scalars' variance.", draw, variances)
    if "palinstrophy" in data:
        yield curve(run, "Half the mean squared gradient of vorticity.", draw, ["palinstrophy"])
    elif series.has_kolmogorov_scale(data):
        caption = "The largest wavenumber times the Kolmogorov scale. It should stay above 1."
        yield curve(run, caption, series.draw_resolution)
    if bool(variances) == ("palinstrophy" in data or series.has_kolmogorov_scale(data)):
        yield curve(run, "The step just before each row.", draw, ["dt"])  # fills the last row


def show_spectra(run: Run) -> Items:
    if run.series is None:
        return
    if run.spectra is None and run.statistics is None:
        yield missing(run, "spectra")
        return
    source = run.spectra if run.statistics is None else run.statistics["spectra"]
    assert source is not None
    names = [str(name) for name in source]
    caption = "The kinetic energy spectrum. Any shading marks shells past the cutoff."
    yield curve(run, caption, spectra.draw_spectrum, "energy", ())
    cascade = "an enstrophy cascade" if spectra.is_planar(run) else "an inertial range"
    yield curve(run, f"Compensated, so that {cascade} is level.", spectra.draw_compensated, ())
    for name in names:
        if name.endswith(("_energy", "_variance")):
            yield curve(run, f"The spectrum of {words(name)}.", spectra.draw_spectrum, name, ())
    for name in sorted(names, key=lambda name: name != "flux"):
        if name.endswith("flux"):
            subject = "kinetic energy flux" if name == "flux" else words(name)
            caption = f"The {subject} through k. It is positive towards small scales."
            yield curve(run, caption, fluxes.draw_flux, name, ())
    if sum(name.endswith(("flux", "_energy", "_variance")) for name in names) % 2:
        caption = "The kinetic energy that each shell gains by advection."
        yield curve(run, caption, fluxes.draw_flux, "transfer", ())


def show_statistics(run: Run) -> Items:
    data = run.statistics
    if run.series is None or "steady" in run.settings:
        return
    if data is None:
        yield missing(run, "statistics")
        return
    groups = statistics.distributions(data)
    values = [name for name, path in groups.items() if path.startswith("/fields")]
    scalars = [name for name in values if name not in ("u", "v", "w", "bx", "by", "bz")]
    slopes = ["dudx", "dudy", *(f"d{name}dx" for name in scalars)]
    samples = int(data.samples.sum())
    span = "t = {:.4g} to {:.4g}".format(*time_span(data))
    caption = f"PDFs of the fields, from {samples} sample{'s' * (samples > 1)} over {span}."
    yield curve(run, caption, statistics.draw_pdfs, values)
    caption = "PDFs of gradients. Tails above the Gaussian show intermittency."
    yield curve(run, caption, statistics.draw_pdfs, slopes)
    yield curve(run, "Moments of velocity increments.", statistics.draw_structure, "x")
    moments = ("variance", "skewness", "flatness")
    rows = []
    for name in values + slopes:
        variance, *shape = (float(time_mean(data, f"{groups[name]}/{each}")) for each in moments)
        rows.append([name, f"{variance:.3g}", *(f"{round(each, 2) + 0:.2f}" for each in shape)])
    yield table(rows, ["", *moments], "numbers half")


def pictures(
    states: Sequence[xr.Dataset], name: str, cuts: Sequence[Cut], kind: str, caption: str
) -> Markup:
    row = [Picture.read(state, name, cuts) for state in states]
    figure = new_figure(*fields.row_figure_size(row, WIDTHS[kind]))
    label = fields.field_label(states[0], name)
    titles = [each.place for each in row]
    if kind == "third":  # no room beside the colour bar
        label, titles = "", [series.join(label, titles[0])]
    fields.draw_row(figure, row, titles, label, Colours().fit(row))
    return embed(figure, caption, kind)


def fill_rows(count: int) -> list[str]:
    """Widths for that many figures, such that every row is full."""
    thirds = max((n for n in range(0, count + 1, 3) if (count - n) % 2 == 0), default=0)
    return ["half"] * (count - thirds) + ["third"] * thirds


def show_stream(data: xr.Dataset, stream: str) -> Items:
    """The most telling field through the run, and then the others as they are at its end."""
    last, count = data.isel(time=-1), data.sizes["time"]
    lead = fields.field_names(data)[0]
    others = [str(name) for name in data if name != lead]
    others = sorted(others, key=lambda name: (len(name) > 1, name))[:MOST_FIELDS]
    is_solid = len(fields.space_of(data)) == 3
    cut = fields.liveliest_cut(last, others or [lead])
    # A field that starts at zero would waste a picture.
    skipped = int(count > 1 and not fields.read_cut(data.isel(time=0), lead, cut, 64).any())
    chosen = spectra.spread(count - skipped, MOST_FRAMES - is_solid)
    frames = [data.isel(time=skipped + index) for index in chosen]
    origin = f"From {stream}/, which has {count} snapshot{'s' * (count > 1)}"
    caption = f"{origin}: three faces of the box." if is_solid else f"{origin}."
    cuts = fields.faces(data) if is_solid else [cut]
    kinds = ["whole", *fill_rows(len(others))]
    if len(frames) == 1:
        others = [lead, *others] if is_solid else others
        kinds = fill_rows(1 + len(others))
    yield pictures(frames, lead, cuts, kinds[0], caption)
    for name, kind in zip(others, kinds[1:], strict=True):
        yield pictures([last], name, [cut], kind, "")


def show_solution(data: xr.Dataset) -> Items:
    captions = {
        "u": "The solution.",
        "source": "The source, as the solver sampled it.",
        "coefficient": "The coefficient.",
        "error": "The difference from the exact solution.",
    }
    cut = fields.liveliest_cut(data, [name for name in ("u", "source") if name in data])
    captions |= {f"dud{axis}": f"The gradient along {axis}." for axis in "xyz"}
    names = [name for name in captions if name in data]
    for name, kind in zip(names, fill_rows(len(names)), strict=True):
        yield pictures([data], name, [cut], kind, captions[name])
    if "source" not in data:
        yield note(
            "With poisson.inputs: true, the error and a source that is not random are shown too."
        )


def show_fields(run: Run) -> Items:
    if run.solution is not None:
        yield from show_solution(run.solution)
    elif run.series is not None and not run.streams:
        yield missing(run, "snapshots")
    for name, stream in run.streams.items():
        yield from show_stream(stream, name)
