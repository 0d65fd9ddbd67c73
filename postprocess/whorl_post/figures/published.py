"""Published points beside a run's curves."""

import warnings
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D

from whorl_post.figures.spectra import DECADES
from whorl_post.figures.style import INK, literal
from whorl_post.reading.tables import Array

MARKERS = "os^Dv"
MOST_MARKERS = 60
MARGIN = 0.02  # of an axis, so that no marker is cut


def draw_points(axes: Axes, x: Array, y: Array, label: str, number: int) -> Line2D:
    [line] = axes.plot(x, y, MARKERS[number % len(MARKERS)], label=literal(label), zorder=1.8)
    line.set(color=INK, markersize=3.5, markerfacecolor="none", markeredgewidth=0.7)
    return line


def widened(axis: Axis, values: Array) -> tuple[float, float]:
    """The limits that also hold `values`. A logarithmic axis does not go down to round-off."""
    low, high = axis.get_view_interval()
    values = values[np.isfinite(values)]
    if axis.get_scale() == "log":
        values = values[values >= min(low, values.max(initial=high) / 10**DECADES)]
    if values.size:
        scale = axis.get_transform()
        least, most = scale.transform(np.array([values.min(), values.max()]))
        margin = MARGIN * np.ptp([least, most, *scale.transform(np.array([low, high]))])
        least, most = scale.inverted().transform(np.array([least - margin, most + margin]))
        low, high = min(low, least), max(high, most)
    return low, high


def make_room(axes: Axes, line: Line2D) -> None:
    x, y = np.asarray(line.get_xydata()).T
    axes.set(xlim=widened(axes.xaxis, x), ylim=widened(axes.yaxis, y))


def thin_and_warn(axes: Axes, line: Line2D, path: Path) -> None:
    """Once the limits are final: marks some of the points within them, and tells of the others."""
    x, y = np.asarray(line.get_xydata()).T
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    inside = np.flatnonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))
    line.set_markevery(inside[:: max(1, inside.size // MOST_MARKERS)].tolist())
    if inside.size < x.size:
        warnings.warn(
            f"{x.size - inside.size} of the {x.size} points of {path} are outside the axes; they "
            f"run from {x.min():g} to {x.max():g}, with values from {y.min():g} to {y.max():g}",
            stacklevel=2,
        )
