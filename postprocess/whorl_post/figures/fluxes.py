"""Fluxes against wavenumber, each beside the dissipation at which it should level off."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

from whorl_post.figures.series import Runs, series_of
from whorl_post.figures.spectra import Spectrum, choose, is_planar
from whorl_post.figures.style import GREY, label_of
from whorl_post.reading.run import Run

Style = dict[str, Any]
DASHED: Style = {"linestyle": (0, (5, 2)), "linewidth": 0.9}
DASH_DOTTED: Style = {"linestyle": "-.", "linewidth": 0.9}
DOTTED: Style = {"linestyle": ":", "linewidth": 1.3}


def is_of_total_energy(flux: Spectrum, name: str) -> bool:
    """With a magnetic field, only the sum of the two fluxes of energy levels off."""
    return name in ("flux", "magnetic_flux") and "magnetic_energy" in series_of(flux.run)


def laplacian_power(run: Run) -> int | None:
    """That of the hyperviscosity, if the settings give it as a number or as a constant."""
    text = run.settings.get("physics", {}).get("hyperviscosity", {}).get("laplacian_power", "")
    text = run.settings.get("constants", {}).get(text, text)
    return int(text) if text.isdecimal() else None


def enstrophy_dissipation(flux: Spectrum) -> float:
    """A loss of energy at k takes k^2 times as much enstrophy. 0 if it cannot be known."""
    loss = flux.viscosity() * 2 * flux.box_mean("palinstrophy")
    if hyper := flux.losses("hyperviscous_loss"):
        if (power := laplacian_power(flux.run)) is None:
            cause = f"the settings of {flux.run.path} do not give laplacian_power as a number"
            warnings.warn(f"the dissipation of enstrophy is not drawn: {cause}", stacklevel=2)
            return 0
        weights = flux.column("energy") * (flux.k / flux.k[-1]) ** (2 * power)
        loss += hyper * float(np.average(flux.k**2, weights=weights)) if weights.any() else 0
    return loss


def forward_level(flux: Spectrum, name: str) -> tuple[str, float]:
    """The label and the rate of what the small scales take."""
    if name == "enstrophy_flux":
        return "Dissipation of enstrophy", enstrophy_dissipation(flux)
    if is_of_total_energy(flux, name):
        return "Kinetic and magnetic dissipation", flux.small_scale_loss() + flux.box_mean(
            "magnetic_dissipation"
        )
    if name == "flux":
        return "Small-scale dissipation", flux.small_scale_loss()
    # The flux is of the whole variance, and the column is the rate of half of it.
    column = f"{name.removesuffix('_flux')}_dissipation"
    return f"2 \N{MULTIPLICATION SIGN} {label_of(column)}", 2 * flux.box_mean(column)


def draw_levels(axes: Axes, flux: Spectrum, name: str, colour: Any) -> dict[str, Style]:
    """Returns the style of each kind of line that it drew, by label."""
    kinds: dict[str, Style] = {}
    if is_of_total_energy(flux, name):
        axes.plot(
            flux.k, flux.column("flux") + flux.column("magnetic_flux"), color=colour, **DOTTED
        )
        kinds["Kinetic and magnetic flux"] = DOTTED
    levels = [(*forward_level(flux, name), DASHED)]
    if name == "flux" and is_planar(flux.run):  # where energy goes to the large scales
        loss = flux.losses("drag_loss", "hypoviscous_loss")
        levels.append(("\N{MINUS SIGN} large-scale dissipation", -loss, DASH_DOTTED))
    for label, level, style in levels:
        if level:
            axes.plot(flux.k[[0, -1]], [level, level], color=colour, **style)
            kinds[label] = style
    return kinds


def draw_flux(axes: Axes, runs: Runs, name: str, times: Sequence[float]) -> None:
    """Any column of the spectra, on a linear scale."""
    axes.axhline(0, color=GREY, linewidth=0.6)
    fluxes = list(choose(runs, name, times))
    lines = [
        axes.semilogx(each.k, each.values, label=each.label, **each.style)[0] for each in fluxes
    ]
    # A lone run's history would bury its levels, so only its mean or last flux has them.
    first = -1 if len(runs) == 1 and not times else 0
    kinds: dict[str, Style] = {}
    for each, line in zip(fluxes[first:], lines[first:], strict=True):
        if name.rpartition("_")[2] == "flux" and each.run.series is not None:
            kinds |= draw_levels(axes, each, name, line.get_color())
    colour = lines[-1].get_color() if len(lines[first:]) == 1 else GREY
    for label, style in kinds.items():
        axes.plot([], [], color=colour, label=label, **style)
    axes.xaxis.set_minor_formatter(NullFormatter())
    quantity = r"Energy flux $\Pi(k)$" if name == "flux" else label_of(name)
    axes.set(xlabel="Wavenumber $k$", ylabel=quantity)
