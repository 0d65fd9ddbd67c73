"""What figures of curves show: their scaling, their levels, their references and their legends."""

import numpy as np
import pytest
from conftest import Whorl
from post_runs import DIAGNOSED, PLANAR
from whorl_post import open_run
from whorl_post.figures.style import house_style
from whorl_post.plot import Plot, Published, curve_figure
from whorl_post.report import sections

pytest_plugins = ["post_runs"]

HYPER = {"constants.p": 2, "physics.hyperviscosity": "{laplacian_power: p, coefficient: 0.001}"}
RUNS = {
    "dragged": {
        "physics.drag": 0.4,
        "physics.scalars": "{c: {diffusivity: 0.03}}",
        "initial.c": "sin(x + y)",
    },
    "hyper": HYPER,
    "planar": PLANAR | {"physics.drag": 0.1},
    # One mode, with k = 3, is a steady solution but for its losses.
    "planar_hyper": PLANAR | HYPER | {"initial": "{vorticity: sin(3*x)}"},
    "magnetic": {
        "physics.magnetic": "{diffusivity: 0.05}",
        "initial.magnetic": "[sin(2*z), cos(x), 0]",
    },
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    program = Whorl(tmp_path_factory.mktemp("curves"))
    for name, settings in RUNS.items():
        program.run(name, settings=DIAGNOSED | settings)
    return {name: open_run(program.folder / name) for name in RUNS}


def axes_of(run, *arguments, **options):
    with house_style():
        return curve_figure({"": run}, Plot(*arguments, **options)).axes[0]


def levels(run, quantity):
    """The heights of the horizontal lines after the zero line and the flux, at t = 0.5."""
    heights = [line.get_ydata() for line in axes_of(run, quantity, times=[0.5]).lines[2:]]
    return [y[0] for y in heights if len(y) == 2]


def test_a_compensated_spectrum_leaves_drag_out_of_both_axes(runs):
    run = runs["dragged"]
    loss = float(run.series.viscous_loss.sel(time=0.5))
    energy = run.spectra.energy.sel(time=0.5)[1:]
    energy = energy[energy > 1e-24]
    [line] = axes_of(run, "compensated", times=[0.5]).lines
    assert np.allclose(line.get_ydata(), energy * energy.k ** (5 / 3) / loss ** (2 / 3), 1e-12, 0)
    assert np.allclose(line.get_xdata(), energy.k * (0.02**3 / loss) ** (1 / 4), 1e-12, 0)


def test_a_mean_spectrum_has_the_eta_of_its_mean_dissipation(runs):
    run = runs["dragged"]
    x, y = axes_of(run, "compensated").lines[-1].get_xydata()[0]
    k = float(run.spectra.k[1])
    energy = np.average(run.statistics["spectra/energy"][:, 1], weights=run.statistics.samples)
    assert (energy * k ** (5 / 3) / y) ** (3 / 2) == pytest.approx(0.02**3 / (x / k) ** 4)


def test_hyperviscosity_gives_no_eta(runs):
    axes = axes_of(runs["hyper"], "compensated", times=[0.5])
    assert axes.get_xlabel() == "Wavenumber $k$"
    assert axes.lines[0].get_xdata()[0] == 0.5


def test_each_flux_is_beside_its_dissipation(runs):
    dragged, hyper, planar, one_mode, magnetic = (run.series.sel(time=0.5) for run in runs.values())
    total = magnetic.dissipation + magnetic.magnetic_dissipation
    for name, quantity, expected in [
        ("dragged", "flux", [dragged.dissipation - dragged.drag_loss]),
        ("dragged", "flux:c_flux", [2 * dragged.c_dissipation]),
        ("dragged", "flux:transfer", []),
        ("hyper", "flux", [hyper.dissipation]),
        ("planar", "flux", [planar.viscous_loss, -planar.drag_loss]),
        ("planar", "flux:enstrophy_flux", [2 * 0.02 * planar.palinstrophy]),
        ("planar_hyper", "flux:enstrophy_flux", [9 * one_mode.dissipation]),
        ("magnetic", "flux", [total]),
        ("magnetic", "flux:magnetic_flux", [total]),
    ]:
        assert levels(runs[name], quantity) == pytest.approx(list(map(float, expected))), quantity
    spectra = runs["magnetic"].spectra.sel(time=0.5)
    both = axes_of(runs["magnetic"], "flux", times=[0.5]).lines[2].get_ydata()
    assert np.array_equal(both, (spectra.flux + spectra.magnetic_flux)[1:])


def test_a_dissipation_that_cannot_be_known_is_left_out(whorl):
    formula = {"physics.hyperviscosity.laplacian_power": "p + 1"}
    whorl.run("out", settings=DIAGNOSED | RUNS["planar_hyper"] | formula)
    with pytest.warns(UserWarning, match="enstrophy is not drawn"):
        assert levels(open_run(whorl.folder / "out"), "flux:enstrophy_flux") == []


@pytest.mark.parametrize("quantity", ["spectrum", "compensated", "pdf", "structure", "flux", "dt"])
def test_the_axes_take_in_a_reference(flow, tmp_path, quantity):
    (tmp_path / "a.txt").write_text("0.01 1e-7\n60 5000\n")
    axes = axes_of(open_run(flow), quantity, references=[Published(tmp_path / "a.txt", None, "a")])
    assert axes.get_xlim()[0] < 0.01 < 60 < axes.get_xlim()[1]
    assert axes.get_ylim()[0] < 1e-7 < 5000 < axes.get_ylim()[1]


@pytest.mark.parametrize(("limits", "outside"), [(None, 2), ((1.5, 9), 3)])
def test_points_that_cannot_be_shown_are_counted(flow, tmp_path, limits, outside):
    (tmp_path / "a.txt").write_text("0 1\n1 1\n2 1\n3 -1\n")
    references = [Published(tmp_path / "a.txt", None, "a")]
    with pytest.warns(UserWarning, match=f"{outside} of the 4 points of .*a.txt are outside"):
        axes_of(open_run(flow), "spectrum", references=references, x_limits=limits)


def covered_pixels(figure):
    """Draws the curves alone, and counts their pixels where the legend was."""
    [axes] = figure.axes
    legend = axes.get_legend() or next(iter(figure.legends), None)
    if legend is None:
        return 0
    figure.canvas.draw()
    figure.set_layout_engine("none")
    left, bottom, right, top = legend.get_window_extent().extents.round().astype(int)
    assert 0 <= left < right <= figure.bbox.width
    assert 0 <= bottom < top <= figure.bbox.height
    for artist in (legend, *axes.patches):
        artist.set_visible(False)
    axes.set_axis_off()
    figure.canvas.draw()
    return int((np.asarray(figure.canvas.buffer_rgba())[::-1][bottom:top, left:right] < 255).sum())


@pytest.mark.parametrize("quantity", ["budget", "spectrum", "flux", "pdf", "structure"])
def test_no_legend_of_a_plot_covers_a_curve(runs, quantity):
    with house_style():
        assert covered_pixels(curve_figure(runs, Plot(quantity, title="Five runs"))) == 0


@pytest.mark.parametrize("name", ["dragged", "planar", "magnetic"])
def test_no_legend_of_a_report_covers_a_curve(runs, name, monkeypatch):
    monkeypatch.setattr(
        sections, "embed", lambda figure, caption, _: (caption, covered_pixels(figure))
    )
    shows = (sections.show_series, sections.show_spectra, sections.show_statistics)
    with house_style():
        found = [item for show in shows for item in show(runs[name]) if isinstance(item, tuple)]
    assert len(found) > 10
    assert [caption for caption, pixels in found if pixels] == []
