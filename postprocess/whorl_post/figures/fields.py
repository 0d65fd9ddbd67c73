"""Fields in colour: on a plane, or on three faces of the box."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D

from whorl_post.errors import InputError, require
from whorl_post.figures.style import label_of
from whorl_post.reading.fields import AXES
from whorl_post.reading.tables import Array

VECTORS = {
    "vorticity": (("vorticity_x", "vorticity_y", "vorticity_z"), r"Vorticity $|\omega|$"),
    "velocity": (("u", "v", "w"), r"Speed $|\mathbf{u}|$"),
    "magnetic": (("bx", "by", "bz"), r"Magnetic field $|\mathbf{b}|$"),
}
FAVOURITES = ("vorticity", "vorticity_z", "current", "velocity", "u")
MOST_POINTS = 2048  # along a side of a picture
CANDIDATE_PLANES = 16
OUTLIERS = 0.2  # the percentage of values at each end that may saturate the colours
# Where a unit step along each axis leads on the page, for a box seen from above its front edge.
PROJECTION = {"x": (0.9, -0.2), "y": (0.5, 0.36), "z": (0.0, 0.94)}

# The index at which to cut each axis that is cut.
Cut = dict[str, int]


def space_of(data: xr.Dataset) -> list[str]:
    """The axes that have more than one point."""
    return [axis for axis in AXES if data.sizes.get(axis, 0) > 1]


def components(data: xr.Dataset, name: str) -> list[str]:
    """The datasets behind a field, which may be a vector's magnitude. None if any is missing."""
    if name in data or name not in VECTORS:
        return [name] if name in data else []
    parts = VECTORS[name][0][: 3 if "z" in data.dims else 2]
    return list(parts) if all(part in data for part in parts) else []


def field_names(data: xr.Dataset) -> list[str]:
    """All that can be drawn, the most telling first."""
    names = dict.fromkeys([*FAVOURITES, *VECTORS, *map(str, data)])
    return [name for name in names if components(data, name)]


def field_label(data: xr.Dataset, name: str) -> str:
    return label_of(name) if name in data else VECTORS[name][1]


def read_cut(data: xr.Dataset, name: str, cut: Cut, most: int = MOST_POINTS) -> xr.DataArray:
    """Reads one state's field on a cut, with at most `most` points along an axis."""
    require(name, field_names(data), "field", "this run")
    data = data[components(data, name)].isel(cut).squeeze()
    strides = {axis: -(-data.sizes[axis] // most) for axis in space_of(data)}
    # Whole rows are far quicker to read than every other value.
    rows = data.thin(strides | {"x": 1} if "x" in strides else strides).compute()
    values = rows.thin(x=strides["x"]) if "x" in strides else rows
    return (
        values[name]
        if name in values
        else (values.to_dataarray() ** 2).sum("variable", skipna=False) ** 0.5
    )


def liveliest_cut(data: xr.Dataset, names: Sequence[str], axis: str | None = None) -> Cut:
    """The plane on which the fields vary most. A fixed one would often be a plane of symmetry."""
    space = space_of(data)
    if len(space) < 3:
        return {}
    normal = axis or min(space, key=lambda name: data.sizes[name])

    def variation(index: int) -> float:
        deviations = [float(read_cut(data, name, {normal: index}, 64).std()) for name in names]
        # Rounding settles ties between mirror images the same way every time.
        return round(float(np.nansum(np.log(np.add(deviations, 1e-300)))), 6)

    size = data.sizes[normal]
    return {normal: max(range(0, size, -(-size // CANDIDATE_PLANES)), key=variation)}


def cut_at(data: xr.Dataset, axis: str, position: float) -> Cut:
    if len(space_of(data)) < 3:
        raise InputError("--plane needs a field in three dimensions")
    points = data[axis].values
    spacing = points[1] - points[0]
    if not points[0] - spacing <= position <= points[-1] + 1.001 * spacing:
        raise InputError(f"{axis} runs from {points[0]:g} to {points[-1]:g}, not to {position:g}")
    return {axis: int(np.abs(points - position).argmin())}


def faces(data: xr.Dataset) -> list[Cut]:
    if len(space_of(data)) < 3:
        raise InputError("--box needs a field in three dimensions")
    return [{"z": -1}, {"y": 0}, {"x": -1}]


@dataclass(frozen=True)
class Picture:
    """The values on one cut, or on the box's faces."""

    parts: list[xr.DataArray]

    @classmethod
    def read(cls, data: xr.Dataset, name: str, cuts: Sequence[Cut]) -> "Picture":
        return cls([read_cut(data, name, cut) for cut in cuts])

    @property
    def is_box(self) -> bool:
        return len(self.parts) > 1

    @property
    def place(self) -> str:
        """Its time and plane."""
        first = self.parts[0]
        fixed = [name for name in ("time", *AXES) if name in first.coords and not first[name].ndim]
        return ", ".join(
            f"${name[0]}$ = {float(first[name]):.4g}"
            for name in fixed
            if name == "time" or not self.is_box
        )

    @property
    def aspect(self) -> float:
        """Height over width, within bounds that keep a thin box readable."""
        if self.is_box or self.parts[0].ndim < 2:
            return 1 if self.is_box else 0.65
        left, right, bottom, top = extent(self.parts[0])
        return float(np.clip((top - bottom) / (right - left), 1 / 4, 2))


def extent(part: xr.DataArray) -> tuple[float, float, float, float]:
    """The outer edges of the cells."""
    (bottom, top), (left, right) = (
        (points[0] - (points[1] - points[0]) / 2, points[-1] + (points[1] - points[0]) / 2)
        for points in (part[axis].values for axis in part.dims)
    )
    return left, right, bottom, top


@dataclass(frozen=True)
class Colours:
    """The user's choices, if any."""

    map: str | None = None
    limits: tuple[float, float] | None = None

    def fit(self, pictures: Sequence[Picture]) -> ScalarMappable:
        """Centred on zero for a field of both signs, and otherwise darkest nearest to zero."""
        values = finite_values(pictures)
        low, high = values.min(), values.max()
        inner_low, inner_high = np.percentile(values, (OUTLIERS, 100 - OUTLIERS))
        if 0 < inner_high - inner_low < (high - low) / 1.5:
            low, high = inner_low, inner_high
        is_signed = min(-low, high) > 0.02 * (high - low) or low == high == 0
        if is_signed:
            high = max(-low, high) or 1
            low = -high
        name = self.map or ("RdBu_r" if is_signed else "magma" if low + high > 0 else "magma_r")
        require(name, colormaps, "colour map", "Matplotlib")
        # A few intense structures would leave all else black on a linear scale.
        if not self.limits and 0 <= low < high / 20 and np.median(values) < high / 6:
            return ScalarMappable(PowerNorm(0.5, low, high), name)
        return ScalarMappable(Normalize(*(self.limits or (low, high))), name)


def finite_values(pictures: Sequence[Picture]) -> Array:
    """At least one."""
    values = np.concatenate([part.values.ravel() for each in pictures for part in each.parts])
    return values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)


def saturated_ends(pictures: Sequence[Picture], scale: ScalarMappable) -> str:
    """As a colour bar's `extend` takes them."""
    values, (low, high) = finite_values(pictures), scale.get_clim()
    slack = (high - low) / 100
    below, above = bool(values.min() < low - slack), bool(values.max() > high + slack)
    return ("neither", "min", "max", "both")[below + 2 * above]


def paint(axes: Axes, part: xr.DataArray, scale: ScalarMappable) -> AxesImage:
    image = axes.imshow(
        part.values,
        scale.cmap,
        origin="lower",
        extent=extent(part),
        interpolation="spline36",
        interpolation_stage="data",
    )
    image.set_norm(scale.norm)
    return image


def draw_box(axes: Axes, picture: Picture, scale: ScalarMappable) -> list[AxesImage]:
    top, front, _ = picture.parts
    edges = dict(zip("xyz", (extent(top)[:2], extent(top)[2:], extent(front)[2:]), strict=True))
    images, outlines = [], []
    for part, normal, side in zip(picture.parts, "zyx", (1, 0, 1), strict=True):
        up, across = (PROJECTION[str(axis)] for axis in part.dims)
        offset = edges[normal][side] * np.array(PROJECTION[normal])
        skew = Affine2D.from_values(*across, *up, *offset)
        left, right, low, high = extent(part)
        outlines.append(skew.transform([(left, low), (right, low), (right, high), (left, high)]))
        images.append(paint(axes, part, scale))
        images[-1].set_transform(skew + axes.transData)
        shade = (0, 0, 0, {"z": 0, "y": 0.04, "x": 0.16}[normal])
        axes.add_patch(Polygon(outlines[-1], fc=shade, ec="white", lw=0.9, clip_on=False))
    corners = np.concatenate(outlines)
    for axis, start, end in (("x", 4, 5), ("y", 8, 9), ("z", 4, 7)):
        shift = {"x": (-8, -13), "y": (4, -12), "z": (-11, 0)}[axis]
        middle = (corners[start] + corners[end]) / 2
        axes.annotate(f"${axis}$", middle, shift, textcoords="offset points")
    (left, low), (right, high) = corners.min(axis=0), corners.max(axis=0)
    axes.set(xlim=(left, right), ylim=(low, high))
    axes.set_axis_off()
    return images


def draw_picture(axes: Axes, picture: Picture, scale: ScalarMappable) -> list[AxesImage]:
    if picture.is_box:
        return draw_box(axes, picture, scale)
    [part] = picture.parts
    axes.set(xlabel=f"${part.dims[-1]}$")
    if part.ndim == 1:
        axes.plot(part[part.dims[0]], part)
        return []
    image = paint(axes, part, scale)
    axes.set(ylabel=f"${part.dims[0]}$", aspect="auto", box_aspect=picture.aspect)
    axes.locator_params(nbins=5, steps=(1, 2, 5, 10))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    return [image]


def draw_row(
    figure: Figure,
    pictures: Sequence[Picture],
    titles: Sequence[str],
    label: str,
    scale: ScalarMappable,
) -> list[AxesImage]:
    """Pictures side by side, with one colour bar."""
    figure.set_layout_engine("compressed")
    row = figure.subplots(1, len(pictures), squeeze=False)[0]
    images = []
    for axes, picture, title in zip(row, pictures, titles, strict=True):
        images += draw_picture(axes, picture, scale)
        axes.set_title(title)
        if axes is not row[0] and axes.get_ylim() == row[0].get_ylim():
            axes.set(ylabel="", yticks=[])
    if not images:
        row[0].set_ylabel(label)
        return images
    is_box = pictures[0].is_box
    bar = figure.colorbar(
        scale,
        ax=list(row),
        label=label,
        extend=saturated_ends(pictures, scale),
        shrink=0.7 if is_box else 1,
        pad=0.04 / len(row),
        aspect=24 * min(1, pictures[0].aspect),
    )
    bar.ax.spines[:].set_visible(False)
    bar.ax.yaxis.set_offset_position("left")
    return images


def row_figure_size(pictures: Sequence[Picture], width: float) -> tuple[float, float]:
    """Leaves room for the labels and the colour bar."""
    return width, (width - min(1.3, width / 3.3)) / len(pictures) * pictures[0].aspect + 0.8
