"""whorl-post plot, movie and export."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import xarray as xr
from conftest import ROOT
from PIL import Image
from post_runs import PLANAR
from whorl_post import export, open_run
from whorl_post.figures.fields import liveliest_cut
from whorl_post.figures.style import house_style, literal
from whorl_post.plot import Plot, Published, View, curve_figure, field_figure

pytest_plugins = ["post_runs"]


def axes_of(draw, folder, *arguments, **options):
    with house_style():
        return draw({"": open_run(folder)}, Plot(*arguments, **options)).axes[0]


def test_curves_show_the_solvers_numbers_and_the_reference(flow, tmp_path):
    run = open_run(flow)
    (tmp_path / "paper.csv").write_text("t;energy;enstrophy\n0;1;2\n0,5;3;4\n")
    references = [Published(tmp_path / "paper.csv", None, "paper")]
    ours, theirs = axes_of(curve_figure, flow, "enstrophy", references=references).lines
    assert np.array_equal(ours.get_ydata(), run.series.enstrophy)
    assert theirs.get_xydata().tolist() == [[0, 2], [0.5, 4]]

    spectrum, guide = axes_of(curve_figure, flow, "spectrum", times=[0.5]).lines
    energy, means = run.spectra.energy.sel(time=0.5)[1:], run.series.sel(time=0.5)
    energy = energy[energy > 1e-24]
    assert np.array_equal(spectrum.get_ydata(), energy)
    assert np.polyfit(*np.log(guide.get_xydata().T), 1)[0] == pytest.approx(-5 / 3)
    [line] = axes_of(curve_figure, flow, "compensated", times=[0.5]).lines
    expected = energy * energy.k ** (5 / 3) / means.dissipation ** (2 / 3)
    assert np.allclose(line.get_ydata(), expected, rtol=1e-12, atol=0)
    assert np.allclose(line.get_xdata(), energy.k * means.kolmogorov_scale)


def test_a_slice_is_the_right_way_round(flow):
    axes = axes_of(field_figure, flow, "v", times=[0], view=View(planes=[("y", 0), ("x", 1)]))
    x, z = np.arange(12) * np.pi / 6, np.arange(16)[:, None] * np.pi / 16
    assert np.allclose(axes.images[0].get_array(), np.sin(2 * z + x))
    assert axes.images[0].origin == "lower"
    assert axes.get_xlim() == pytest.approx((-np.pi / 12, 2 * np.pi - np.pi / 12))
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("$x$", "$z$")


def test_the_default_plane_is_not_one_of_symmetry():
    x, y, z = (xr.DataArray(np.arange(8) * np.pi / 4, dims=axis) for axis in "xyz")
    data = xr.Dataset({"u": np.cos(z) * (y + x), "w": np.sin(z) * (y + x)})
    assert liveliest_cut(data, ["u", "w"]) == {"z": 1}


def test_formats_and_user_text(flow, post, tmp_path):
    other = shutil.copytree(flow, tmp_path / "_$other$")
    title = "<b> & $\\frac{$ -- \x01 \\$"
    svg = post("plot", flow, other, "-q", "pdf:u", "--title", title, "-o", "a.svg")
    assert ElementTree.parse(svg).getroot().tag.endswith("svg")
    assert f"<!-- {literal(other.name)}, $u$ -->" in svg.read_text()
    assert b"/Type3" not in post("plot", flow, "-q", "budget", "-o", "a.PDF").read_bytes()
    path = post("plot", flow, "-q", "vorticity", "--box", "--size", 4, 3, "--dpi", 50)
    assert (path.name, Image.open(path).size) == ("vorticity.png", (200, 150))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("report nowhere", "there is no folder nowhere"),
        ("report .", "not the output folder"),
        ("plot RUN -o mine.png", "mine.png exists"),
        ("plot RUN -o a.docx", "must end in .png or"),
        ("plot RUN -o no/a.png", "there is no folder no"),
        ("plot RUN -q enrgy", "no quantity 'enrgy'; the nearest is 'energy'"),
        ("plot RUN -q density", "no quantity 'density'; it has budget"),
        ("plot RUN -q compensated:c", "leave out ':c'"),
        ("plot RUN --refrence=a", "no option '--refrence'; the nearest is '--reference'"),
        ("plot RUN --legend", "no option '--legend'; it has --label"),
        ("plot RUN -q energy,u", "no column 'u'"),
        ("plot RUN -q spectrum:u", "no spectrum 'u'"),
        ("plot RUN -q u --time 7", "from t = 0 to 1, not at 7"),
        ("plot RUN -q u --plane z=9", "z runs from 0"),
        ("plot RUN -q u --colours pink2", "no colour map 'pink2'; the nearest is 'pink'"),
        ("plot RUN --dpi nan", "'nan' is not a number"),
        ("plot RUN --dpi 0", "not between 20 and"),
        ("plot RUN --size 90 90", "lower --dpi"),
        ("plot RUN --reference gone.dat", "no file gone.dat"),
        ("plot RUN RUN", "given twice"),
        ("movie RUN -q energy", "no field 'energy'"),
        ("movie RUN --stream films", "no stream 'films'; it has snapshots"),
        ("export RUN --fields u,T", "no field 'T'"),
        ("export RUN --times 3 4", "no snapshot from t = 3 to 4"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(flow, post, tmp_path, arguments, message):
    (tmp_path / "mine.png").write_text("mine")
    assert message in post(*(flow if word == "RUN" else word for word in arguments.split()), code=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_without_ffmpeg_a_movie_is_a_gif(whorl, post, monkeypatch):
    whorl.run("out", settings=PLANAR)
    monkeypatch.setenv("PATH", "")
    with Image.open(post("movie", "out", "--width", 240, "--rate", 10)) as movie:
        assert (movie.format, movie.n_frames, movie.width) == ("GIF", 5, 240)
        assert movie.info["duration"] == 100
        centre = (60, 60, 140, 200)
        first = np.array(movie.convert("RGB").crop(centre), int)
        movie.seek(4)
        assert abs(np.array(movie.convert("RGB").crop(centre)) - first).mean() > 3
    whorl.run("line", settings={"grid.points": "[8, 1, 1]"})
    assert "two or three dimensions" in post("movie", "line", code=2)
    assert "needs ffmpeg" in post("movie", "out", "-o", "a.mp4", code=2)


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")
@pytest.mark.parametrize("options", [["--box"], ["--plane=z=1,2", "--width=341"]])
def test_with_ffmpeg_a_movie_is_an_mp4(flow, post, options):
    path = post("movie", flow, *options)
    probe = "ffprobe -v error -show_entries stream=nb_frames,pix_fmt -of csv=p=0"
    assert subprocess.check_output([*probe.split(), path], text=True).strip() == "yuv420p,5"


@pytest.mark.parametrize("slab_bytes", [500, 1 << 20])
def test_export_of_one_run(flow, post, monkeypatch, slab_bytes):
    monkeypatch.setattr(export, "SLAB_BYTES", slab_bytes)
    expected = open_run(flow).snapshots[["w"]].sel(time=[0.5, 0.75])
    with xr.open_dataset(post("export", flow, "--fields=w", "--times", 0.5, 0.8)) as exported:
        assert exported.equals(expected)
        assert exported.settings == expected.settings


def test_export_of_an_ensemble(whorl, post):
    for name, settings in {"a": {}, "b": {"physics.viscosity": 1}, "c": {"time.end": 0.5}}.items():
        whorl.run(name, settings=settings)
    with xr.open_dataset(post("export", "a", "b")) as ensemble:
        assert ensemble.u.dims == ("member", "time", "z", "y", "x")
        for name in "ab":
            member, snapshots = ensemble.sel(member=name), open_run(name).snapshots
            assert np.array_equal(member.pressure, snapshots.pressure)
            assert np.array_equal(member.step, snapshots.step)
            assert member.settings == snapshots.settings
    assert "a and c differ in time" in post("export", "a", "c", "-o", "bad.nc", code=2)
    post("export", "a", "c", "-o", "early.nc", "--times", 0, 0.5)


@pytest.mark.long
def test_the_installed_package_works_outside_the_checkout(flow, tmp_path):
    source = shutil.copytree(ROOT / "postprocess", tmp_path / "source")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path / "site"]
    subprocess.run([*pip, source], check=True)
    shutil.rmtree(source)
    command = [tmp_path / "site/bin/whorl-post", "report", flow, "-o", tmp_path / "a.html"]
    subprocess.run(command, env={"PYTHONPATH": tmp_path / "site"}, cwd=tmp_path, check=True)
    assert (tmp_path / "site/whorl_post/py.typed").exists()
    assert ".verdicts" in (tmp_path / "a.html").read_text()


def test_export_of_a_poisson_run_has_no_times(whorl, post):
    whorl.run("out", case=ROOT / "cases" / "poisson-periodic", settings={"grid.points": [8] * 3})
    assert "no times" in post("export", "out", "--times", 5, 6, code=2)
