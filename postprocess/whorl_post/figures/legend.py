"""A legend that covers nothing: in a free part of the axes, or else below them."""

from typing import Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Bbox

PLACES: Final = (
    "upper right",
    "upper left",
    "lower left",
    "lower right",
    "center right",
    "center left",
    "lower center",
    "upper center",
)
CLEARANCE = 3 / 72  # in inches; more than a marker's radius
MOST_COLUMNS = 4


def touches(line: Line2D, box: Bbox) -> bool:
    points = line.get_transform().transform(line.get_xydata())
    if box.count_contains(points):
        return True
    is_joined = line.get_linestyle() != "None" and np.isfinite(points).all(axis=1).sum() > 1
    return is_joined and Path(points).intersects_bbox(box, filled=False)


def is_free(axes: Axes, box: Bbox) -> bool:
    """Whether `box` is within the axes, and clear of their curves and labels."""
    padded = box.padded(CLEARANCE * axes.figure.dpi)
    return (
        axes.bbox.count_contains(box.corners()) == 4
        and not any(touches(line, padded) for line in axes.lines)
        and not any(text.get_window_extent().overlaps(padded) for text in axes.texts)
    )


def put_below(figure: Figure, may_grow: bool) -> None:
    for columns in range(MOST_COLUMNS, 0, -1):
        legend = figure.legend(loc="outside lower center", ncols=columns, columnspacing=1.2)
        box = legend.get_window_extent()
        if box.width < 0.97 * figure.bbox.width or columns == 1:
            break
        legend.remove()
    if may_grow:
        figure.set_figheight(figure.get_figheight() + box.height / figure.dpi)


def add_legend(figure: Figure, may_grow: bool) -> None:
    """Call last, on a figure with one pair of axes. It may grow taller only if `may_grow`."""
    [axes] = figure.axes
    if not axes.get_legend_handles_labels()[1]:
        return
    if layout := figure.get_layout_engine():
        layout.execute(figure)  # settles where everything is
    for place in PLACES:
        legend = axes.legend(loc=place)
        legend.set_in_layout(False)
        if is_free(axes, legend.get_window_extent()):
            return
    legend.remove()
    put_below(figure, may_grow)
