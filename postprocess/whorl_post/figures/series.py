"""Box means against time."""

from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from whorl_post.errors import require
from whorl_post.figures.style import GREY, label_of
from whorl_post.reading.run import Run

# By label. The label of a lone run is empty.
Runs = Mapping[str, Run]

OF_A_STEP = ("dt", "cfl", "budget_residual")


def join(*labels: str) -> str:
    return ", ".join(filter(None, labels))


def series_of(run: Run) -> xr.Dataset:
    if run.series is None:
        raise run.lacks("series")
    return run.series


def draw_series(axes: Axes, runs: Runs, names: Sequence[str]) -> None:
    for label, run in runs.items():
        series = series_of(run)
        for name in names:
            require(name, series.data_vars, "column", run.path)
            column = series[name]
            if name in OF_A_STEP:
                column = column[series.dt > 0]  # the first row follows no step
            axes.plot(
                column.time,
                column,
                marker="o" if column.size < 4 else "",
                label=join(label, label_of(name) if len(names) > 1 else ""),
            )
    kinds = {name.rpartition("_")[2] for name in names}
    shared = kinds.pop().capitalize() if len(kinds) == 1 else ""
    axes.set(xlabel="Time $t$", ylabel=label_of(names[0]) if len(names) == 1 else shared)
    # An axis that spans round-off alone would show noise as if it were a trend.
    low, high = axes.dataLim.intervaly
    if high - low < 1e-9 * abs(high):
        axes.set_ylim(min(0, 2 * high), max(0, 2 * high))


def driving_terms(series: xr.Dataset) -> list[str]:
    """The columns of work done on the velocity, unless they are zero throughout."""
    names = [str(name) for name in series if name == "injection" or str(name).endswith("_work")]
    return [name for name in names if np.any(series[name])]


def draw_budget(axes: Axes, runs: Runs) -> None:
    for label, run in runs.items():
        series = series_of(run)
        losses = [
            str(name) for name in series if str(name).endswith("_loss") and series[name].any()
        ]
        names = ["dissipation", *driving_terms(series), *(losses if len(losses) > 1 else [])]
        if "budget_residual" in series:
            names.append("budget_residual")
        draw_series(axes, {label: run}, names)
        if "budget_residual" in series and len(runs) == 1:
            axes.lines[-1].set(color=GREY, linewidth=0.9)
    axes.set_ylabel("Power")


def has_kolmogorov_scale(series: xr.Dataset) -> bool:
    """It says nothing of a flow in 2D, or of one with other means of dissipation."""
    others = {"palinstrophy", "hyperviscous_loss"} & set(series)
    return "kmax_eta" in series and bool(series.kmax_eta.any()) and not others


def draw_resolution(axes: Axes, runs: Runs) -> None:
    draw_series(axes, runs, ["kmax_eta"])
    # A flow that starts from rest has huge values, which would hide the ones that matter.
    top = 1.1 * max(1, min(axes.dataLim.y1, 5 * np.median(np.asarray(axes.lines[0].get_ydata()))))
    axes.axhline(1, color=GREY, linewidth=0.8, linestyle="--")
    axes.set_ylim(0, top)


def is_driven(series: xr.Dataset) -> bool:
    """Whether anything feeds the velocity. Stable layers only lend it energy."""
    names = set(map(str, series))
    lifted = [name.removesuffix("_buoyancy_work") for name in names if "_buoyancy_work" in name]
    is_heated = any(
        f"{scalar}_injection" in names
        or (f"{scalar}_production" in names and f"{scalar}_potential_energy" not in names)
        for scalar in lifted
    )
    return is_heated or "magnetic_injection" in names or "injection" in driving_terms(series)
