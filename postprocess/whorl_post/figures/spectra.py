"""Spectra against wavenumber."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

from whorl_post.errors import InputError, require
from whorl_post.figures.series import Runs, join, series_of
from whorl_post.figures.style import COLOURS, GREY, INK, label_of
from whorl_post.reading.run import Run
from whorl_post.reading.statistics import time_mean, time_span
from whorl_post.reading.tables import Array

MOST_TIMES = 6
DECADES = 12  # shown below a spectrum's peak
ROUND_OFF = 1e-24  # of the peak


@dataclass(frozen=True)
class Spectrum:
    """One column over the shells above k = 0, at an instant or as a mean from `start` to `end`."""

    run: Run
    label: str
    k: Array
    values: Array
    start: float
    end: float
    style: dict[str, Any] = field(default_factory=dict)
    index: int | None = None  # among the times of the spectra; None for a mean

    def box_mean(self, name: str) -> float:
        series = series_of(self.run)
        require(name, series.data_vars, "column", self.run.path)
        times = np.linspace(self.start, self.end, 1000)
        return float(np.interp(times, series.time, series[name]).mean())

    def losses(self, *names: str) -> float:
        """The sum of those of these box means that the run has."""
        return sum(self.box_mean(name) for name in names if name in series_of(self.run))

    def small_scale_loss(self) -> float:
        """The dissipation that a cascade feeds. Drag and hypoviscosity act before it."""
        return self.losses("viscous_loss", "hyperviscous_loss")

    def viscosity(self) -> float:
        """From the series, since the settings may give it as a formula."""
        enstrophy = self.box_mean("enstrophy")
        return self.box_mean("viscous_loss") / (2 * enstrophy) if enstrophy else 0

    def column(self, name: str) -> Array:
        """Another column, at the same instant or as the same mean."""
        if self.index is None:
            return mean_spectrum(self.run, "", name, {}).values
        return instant(self.run, "", name, self.index, {}).values


def spread(count: int, most: int) -> list[int]:
    """At most that many indices, evenly apart, and with the last among them."""
    return sorted({round(index) for index in np.linspace(count - 1, 0, min(count, most))})


def nearest(data: xr.Dataset, time: float, owner: object) -> int:
    """The index of the nearest time. A time well outside the data is refused."""
    times = data.time.values
    slack = max(np.diff(times).max(initial=0) / 2, 1e-3 * abs(times[-1]))
    if not times[0] - slack <= time <= times[-1] + slack:
        raise InputError(
            f"{owner} has this from t = {times[0]:g} to {times[-1]:g}, not at {time:g}"
        )
    return int(np.abs(times - time).argmin())


def is_planar(run: Run) -> bool:
    return len(run.settings.get("grid", {}).get("points", ())) == 2


def mean_spectrum(run: Run, label: str, name: str, style: dict[str, Any]) -> Spectrum:
    assert run.statistics is not None
    require(name, run.statistics["spectra"].data_vars, "spectrum", run.path)
    mean = time_mean(run.statistics, f"spectra/{name}")[1:]
    start, end = time_span(run.statistics)
    label = join(label, f"mean, $t$ = {start:.4g} to {end:.4g}")
    return Spectrum(run, label, mean.k.values, mean.values, start, end, style)


def instant(run: Run, label: str, name: str, index: int, style: dict[str, Any]) -> Spectrum:
    assert run.spectra is not None
    require(name, run.spectra.data_vars, "spectrum", run.path)
    row = run.spectra[name][index, 1:]
    time = float(row.time)
    return Spectrum(
        run, join(label, f"$t$ = {time:.4g}"), row.k.values, row.values, time, time, style, index
    )


def choose(runs: Runs, name: str, times: Sequence[float]) -> Iterator[Spectrum]:
    """Those times. Else a lone run's history and mean, or each run's mean or last spectrum."""
    for label, run in runs.items():
        has_mean = run.statistics is not None and not times
        if run.spectra is None and not has_mean:
            raise run.lacks("spectra")
        if run.spectra is not None and times:
            for time in times:
                yield instant(run, label, name, nearest(run.spectra, time, run.path), {})
        elif run.spectra is not None and len(runs) == 1:
            indices = spread(run.spectra.sizes["time"], MOST_TIMES)
            indices = indices[1:] if len(indices) > 2 else indices  # the initial state is made up
            shades = colormaps["YlGnBu"](np.linspace(0.92, 0.35, len(indices)))[::-1]
            for index, shade in zip(indices, shades, strict=True):
                style = {"color": shade, "linewidth": 1 if has_mean else 1.5}
                yield instant(run, label, name, index, style)
        elif not has_mean:
            yield instant(run, label, name, -1, {})
        if has_mean:
            yield mean_spectrum(run, label, name, {"color": COLOURS[1]} if len(runs) == 1 else {})


def draw_positive(axes: Axes, spectrum: Spectrum, x: Array, y: Array) -> None:
    """Passes over the shells that a symmetry leaves empty but for round-off."""
    filled = spectrum.values > ROUND_OFF * spectrum.values.max(initial=0)
    marker = "o" if filled.sum() < 4 else ""
    axes.plot(x[filled], y[filled], marker=marker, label=spectrum.label, **spectrum.style)


def set_logarithmic(axes: Axes, decades: float) -> None:
    values = np.concatenate([np.asarray(line.get_ydata(), float) for line in axes.lines])
    values = values[np.isfinite(values)]
    if values.size:
        axes.set(xscale="log", yscale="log")
        axes.set_ylim(max(values.min() / 2, values.max() / 10**decades), 4 * values.max())
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.text(0.5, 0.5, "Zero in every shell", ha="center", transform=axes.transAxes)


def draw_slope(axes: Axes, spectra: Sequence[Spectrum], slope: float, label: str) -> None:
    """A guide that lies just above the spectra, over the range where one might be inertial."""
    k = max((spectrum.k for spectrum in spectra), key=len)
    ends = np.array([k[min(2, k.size - 1)], k[k.size // 3]])
    level = 2 * max(
        (each.values / each.k**slope)[(each.k >= ends[0]) & (each.k <= ends[1])].max(initial=0)
        for each in spectra
    )
    if ends[1] > ends[0] and level > 0:
        axes.plot(ends, level * ends**slope, color=INK, linewidth=0.8, linestyle="--")
        place = (ends[1], level * ends[1] ** slope)
        axes.annotate(label, place, (3, 0), textcoords="offset points")


def shade_corners(axes: Axes, spectrum: Spectrum) -> None:
    """Shells past the cutoff hold only the corners of the kept modes, so they fall off falsely."""
    series = spectrum.run.series
    if series is not None and "kmax_eta" in series and series.kmax_eta[-1] > 0:
        cutoff = float(series.kmax_eta[-1] / series.kolmogorov_scale[-1])
        if cutoff < spectrum.k[-1]:
            axes.axvspan(cutoff, spectrum.k[-1], color=GREY, alpha=0.12, linewidth=0)


def draw_spectrum(axes: Axes, runs: Runs, name: str, times: Sequence[float]) -> None:
    spectra = list(choose(runs, name, times))
    for each in spectra:
        draw_positive(axes, each, each.k, each.values)
    if name.endswith(("energy", "variance")):
        draw_slope(axes, spectra, -5 / 3, "$k^{-5/3}$")
    if name == "energy" and is_planar(spectra[0].run):
        draw_slope(axes, spectra, -3, "$k^{-3}$")
    set_logarithmic(axes, DECADES)
    if len(runs) == 1:
        shade_corners(axes, spectra[0])
    quantity = "$E(k)$" if name == "energy" else f"{label_of(name)} spectrum"
    axes.set(xlabel="Wavenumber $k$", ylabel=quantity)


def draw_compensated(axes: Axes, runs: Runs, times: Sequence[float]) -> None:
    """In Kolmogorov's units, or as far towards them as the flows allow.

    Both axes are scaled by the same dissipation. With hyperviscosity, that gives no eta.
    """
    spectra = list(choose(runs, "energy", times))
    is_dissipative = all(each.small_scale_loss() > 0 for each in spectra)
    has_eta = is_dissipative and not any(each.losses("hyperviscous_loss") for each in spectra)
    planar = all(map(is_planar, runs.values()))
    for each in spectra:
        k, values = each.k, each.values * each.k ** (3 if planar else 5 / 3)
        if is_dissipative and not planar:
            values = values / each.small_scale_loss() ** (2 / 3)
        if has_eta and not planar:
            k = k * (each.viscosity() ** 3 / each.small_scale_loss()) ** (1 / 4)
        draw_positive(axes, each, k, values)
    set_logarithmic(axes, 4)
    scaled = r"\varepsilon^{-2/3}\," if is_dissipative else ""
    axes.set_ylabel(r"$k^3\,E(k)$" if planar else rf"${scaled}k^{{5/3}}\,E(k)$")
    axes.set_xlabel(r"$k\eta$" if has_eta and not planar else "Wavenumber $k$")
