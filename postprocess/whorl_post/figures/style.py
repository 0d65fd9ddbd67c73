"""How figures look, and what things are called in them."""

import re
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

INK, GREY = "#1d2433", "#7b8494"
# These stay apart for colour-blind readers.
COLOURS = ("#1f5fa8", "#d1495b", "#e69f00", "#00897b", "#7b52ab", "#56b4e9", "#8c6d46")
DASHES = ("-", "--", "-.", ":")

STYLE = {
    "axes.edgecolor": INK,
    "axes.formatter.limits": (-3, 4),
    "axes.formatter.use_mathtext": True,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(linestyle=DASHES) * cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "axes.xmargin": 0,
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 11,
    "grid.color": "#e9ebf0",
    "grid.linewidth": 0.6,
    "legend.fontsize": 9.5,
    "legend.edgecolor": "none",
    "legend.handlelength": 1.6,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.5,
    "mathtext.fontset": "stix",
    "pdf.fonttype": 42,  # journals refuse Type 3
    "svg.hashsalt": "whorl",
    "text.color": INK,
    "xtick.color": INK,
    "xtick.labelsize": 10,
    "ytick.color": INK,
    "ytick.labelsize": 10,
}

LABELS = {
    "budget_residual": "Residual of the budget",
    "bx": "$b_x$",
    "by": "$b_y$",
    "bz": "$b_z$",
    "cfl": "CFL number",
    "dissipation": r"Dissipation $\varepsilon$",
    "dt": r"Step $\Delta t$",
    "energy": "Kinetic energy $E$",
    "error": "Error, $u$ \N{MINUS SIGN} exact",
    "kmax_eta": r"$k_{\max}\eta$",
    "kolmogorov_scale": r"Kolmogorov scale $\eta$",
    "q_criterion": "$Q$",
    "taylor_reynolds": r"$Re_\lambda$",
    "u": "$u$",
    "v": "$v$",
    "vorticity": r"Vorticity $\omega$",
    "vorticity_x": r"$\omega_x$",
    "vorticity_y": r"$\omega_y$",
    "vorticity_z": r"$\omega_z$",
    "w": "$w$",
}
FIRST_WORDS = re.findall(
    r"\w+",
    "coefficient cross current drag enstrophy helicity hyperviscous hypoviscous injection integral "
    "lorentz magnetic palinstrophy pressure source transfer viscous",
)


def house_style() -> AbstractContextManager[Any]:
    """Figures must be both made and saved within this."""
    return matplotlib.style.context(["default", STYLE])


def new_figure(width: float, height: float) -> Figure:
    figure = Figure((width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def literal(text: str) -> str:
    """Makes Matplotlib show `text` as it is: not as mathematics, nor hidden from a legend."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return re.sub("^_", " _", text).replace("$", r"\$")


def label_of(name: str) -> str:
    if name in LABELS:
        return LABELS[name]
    if derivative := re.fullmatch("d(.+)d([xyz])", name):
        return rf"$\partial${label_of(derivative[1])}$/\partial {derivative[2]}$"
    words = name.replace("_", " ")
    # Any other name starts with a scalar's, whose case is the user's to choose.
    return words.capitalize() if name.partition("_")[0] in FIRST_WORDS else literal(words)
