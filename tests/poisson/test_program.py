"""`equation: poisson` through the program: accuracy, the iteration, refusals and the folder."""

import itertools
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from conftest import ROOT

PERIODIC = ROOT / "cases" / "poisson-periodic"


def write_case(whorl, points, grid=None, **poisson):
    case = {"equation": "poisson", "grid": {"points": points, **(grid or {})}, "poisson": poisson}
    (whorl.folder / "case.yaml").write_text(json.dumps(case))


def write_fields(whorl, **fields):
    """Returns each as a FIELD."""
    with h5py.File(whorl.folder / "fields.h5", "w") as file:
        file.update(fields)
    return {name: {"file": "fields.h5", "dataset": name} for name in fields}


def solution(whorl, output):
    with h5py.File(whorl.folder / output / "solution.h5") as file:
        return {name: file[name][...] for name in file} | dict(file.attrs)


def solve(whorl, *petsc, settings=None, **options):
    assignments = [f"--set={key}={value}" for key, value in (settings or {}).items()]
    whorl.run("out", "--overwrite", *assignments, "--", *petsc, **options)
    return solution(whorl, "out")


def errors(whorl, sizes, **settings):
    return [
        solve(whorl, case=PERIODIC, settings={"grid.points": [n] * 3, **settings})["max_error"]
        for n in sizes
    ]


@pytest.mark.quick
@pytest.mark.parametrize(("points", "ranks"), [([10], 1), ([10, 7], 1), ([10, 7, 6], 3)])
def test_inputs_add_the_source_and_the_error(whorl, points, ranks):
    write_case(whorl, points, source="-4*sin(2*x)", exact="sin(2*x) + cos(x)", gradient=True)
    plain = solve(whorl)
    full = solve(whorl, settings={"poisson.inputs": "true"}, ranks=ranks)
    assert set(full) - set(plain) == {"source", "error"}
    assert np.abs(full["source"] + 4 * np.sin(2 * full["x"])).max() < 1e-14
    assert np.abs(full["error"] + np.cos(full["x"])).max() < 1e-14
    assert np.abs(full["error"]).max() == full["max_error"]
    assert np.array_equal(full["dudx"], plain["dudx"])


def test_inputs_leave_out_a_random_source(whorl):
    write_case(whorl, [8, 6], source={"random": {"energy": 1, "peak": 2, "seed": 1}}, inputs=True)
    assert "source" not in solve(whorl)


def test_spectral_error_falls_exponentially(whorl):
    coarse, medium, fine = errors(whorl, [8, 16, 32])
    assert 1e-4 < coarse < 1e-1
    assert medium < 1e-4 * coarse
    assert fine < 1e-13


def test_stencil_is_second_order(whorl):
    coarse, fine = errors(whorl, [24, 48], **{"poisson.laplacian": "finite-difference"})
    assert coarse / fine == pytest.approx(4, rel=0.02)


@pytest.mark.quick
@pytest.mark.parametrize("centering", ["cell", "node"])
def test_walls_coordinates_and_gradient(whorl, centering):
    exact = "sin(pi*(x - 1))*cos(pi*(y - 1)/2)*cos(2*pi*z/3)"
    grid = {"length": [1, 2, 3], "origin": 1, "centering": centering}
    grid["boundaries"] = ["dirichlet", "neumann", "periodic"]
    source = f"-(pi^2*(1 + 1/4 + 4/9) + 2)*{exact}"
    write_case(whorl, [9, 6, 5], grid, source=source, screening=2, exact=exact, gradient=True)
    found = solve(whorl)
    if centering == "cell":
        np.testing.assert_allclose(found["x"], 1 + (np.arange(9) + 0.5) / 9)
    else:
        np.testing.assert_allclose(found["x"], np.linspace(1, 2, 11)[1:-1])
        np.testing.assert_allclose(found["y"], np.linspace(1, 3, 6))
    z, y, x = np.meshgrid(found["z"], found["y"], found["x"], indexing="ij")
    a, b, c = np.pi * (x - 1), np.pi * (y - 1) / 2, 2 * np.pi * z / 3
    expected = {
        "u": np.sin(a) * np.cos(b) * np.cos(c),
        "dudx": np.pi * np.cos(a) * np.cos(b) * np.cos(c),
        "dudy": -np.pi / 2 * np.sin(a) * np.sin(b) * np.cos(c),
        "dudz": -2 * np.pi / 3 * np.sin(a) * np.cos(b) * np.sin(c),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, rtol=0, atol=1e-13)
    assert found["max_error"] < 1e-14


def test_long_line_on_several_ranks(whorl):
    grid = {"length": 1, "boundaries": "dirichlet"}
    source = {"sum": ["-pi^2*sin(pi*x)", "-9*pi^2*sin(3*pi*x)"]}
    write_case(whorl, [300007], grid, source=source, gradient=True)
    found = solve(whorl, ranks=2)
    x = np.pi * found["x"]
    np.testing.assert_allclose(found["u"], np.sin(x) + np.sin(3 * x), rtol=0, atol=1e-13)
    np.testing.assert_allclose(found["dudx"] / np.pi, np.cos(x) + 3 * np.cos(3 * x), atol=1e-13)


@pytest.mark.quick
def test_source_with_a_mean_is_refused_unless_removed(whorl):
    write_case(whorl, [8, 6], source="sin(x) + 1e-5", exact="-sin(x)")
    assert "remove_mean" in whorl.refuse("out")
    found = solve(whorl, settings={"poisson.remove_mean": "true"})
    assert found["max_error"] < 1e-15
    assert found["removed_mean"] == pytest.approx(1e-5)
    assert solve(whorl, settings={"poisson.source": "sin(x) + 1e-7"})["max_error"] < 1e-15


def test_finished_run_is_kept(whorl):
    noise = np.random.default_rng(1).normal(size=(6, 8))
    write_case(whorl, [8, 6], {"length": 1}, screening=1, **write_fields(whorl, source=noise))
    whorl.run("out")
    before = whorl.tree()
    assert "Finished earlier" in whorl.run("out", ranks=2)
    assert whorl.tree() == before
    assert "has finished" in whorl("info", "out")
    assert "poisson.screening" in whorl.refuse("out", "--set=poisson.screening=2")
    # A refusal comes before --overwrite removes anything, even one that only the last point causes.
    whorl.refuse("out", "--overwrite", "--set=poisson.screening=0")
    whorl.refuse("out", "--overwrite", "--set=poisson.exact=1/(x - 0.875)")
    first = solution(whorl, "out")["u"]

    write_fields(whorl, source=2 * noise)
    assert "fields.h5" in whorl.refuse("out")
    assert np.array_equal(solve(whorl, ranks=3)["u"], 2 * first)
    whorl.run("again", case="out/settings.yaml")
    assert np.array_equal(solution(whorl, "again")["u"], 2 * first)


def test_other_files_are_kept(whorl):
    whorl.run("flow", settings={"time.end": 0.1})
    assert "--overwrite" in whorl.refuse("flow", case=PERIODIC)
    whorl.run("solved", case=PERIODIC)
    whorl.refuse("solved")
    (whorl.folder / "mine").mkdir()
    (whorl.folder / "mine" / "solution.h5").write_text("mine")
    assert "not written by Whorl" in whorl.refuse("mine", "--overwrite", case=PERIODIC)


def test_check_writes_nothing(whorl):
    before = whorl.tree()
    printed = whorl("check", PERIODIC, "--ranks", 64, "--set=grid.points=[2048,2048,2048]")
    assert "Method: direct" in printed
    assert "memory" in whorl("check", PERIODIC, "--set=grid.points=[65536,65536,65536]", code=2)
    assert whorl.tree() == before


def test_walls_case_shares_the_charge_between_its_plates(whorl):
    found = solve(whorl, case=ROOT / "cases" / "poisson-walls")
    assert 2 * found["dudz"][[0, -1]].mean(axis=(1, 2)) == pytest.approx([0.7, -0.3], abs=1e-9)


@pytest.mark.quick
@pytest.mark.parametrize("points", [[16, 12, 9], [33, 20]])
def test_random_source(whorl, points):
    first, second = ({"random": {"energy": 0.3, "peak": peak, "seed": peak}} for peak in (2, 5))

    def source_of(field, **options):
        write_case(whorl, points, source=field, screening=1)
        u = solve(whorl, **options)["u"]
        return spectral_operator(np.ones_like(u), u, 2 * np.pi) - u

    one, other = source_of(first), source_of(second)
    assert [np.mean(one**2), np.mean(other**2), one.mean()] == pytest.approx([0.6, 0.6, 0])
    total = source_of({"sum": [2, first, second]}, ranks=3, settings={"fft.transpose": "alltoall"})
    np.testing.assert_allclose(total, 2 + one + other, rtol=0, atol=1e-12)
    assert "periodic" in whorl.refuse("walls", "--set=grid.boundaries=neumann")


def spectral_operator(a, u, length):
    """div(a grad u), with the mean of a for the second derivative of a Nyquist mode."""
    total = 0
    for axis, n in enumerate(u.shape):
        k = 2 * np.pi / length * np.fft.fftfreq(n, 1 / n)
        nyquist = np.where(2 * np.arange(n) == n, k, 0)

        def times(factor, f, axis=axis):
            shaped = factor.reshape([-1 if i == axis else 1 for i in range(f.ndim)])
            return np.fft.ifft(shaped * np.fft.fft(f, axis=axis), axis=axis).real

        slope = 1j * (k - nyquist)
        total += times(slope, a * times(slope, u)) - a.mean() * times(nyquist**2, u)
    return total


def stencil_operator(a, u, length):
    total = 0
    for axis, n in enumerate(u.shape):
        flux = (np.roll(u, -1, axis) - u) * 2 / (1 / a + 1 / np.roll(a, -1, axis))
        total += (flux - np.roll(flux, 1, axis)) * (n / length) ** 2
    return total


@pytest.mark.usefixtures("with_petsc")
@pytest.mark.parametrize("laplacian", ["spectral", "finite-difference"])
@pytest.mark.parametrize(
    ("shape", "screening", "ranks"),
    [pytest.param((6, 19, 12), 0, 1, marks=pytest.mark.quick), ((34, 11), 3, 3), ((26,), 0, 2)],
)
def test_noise_in_a_two_phase_medium(whorl, laplacian, shape, screening, ranks):
    random = np.random.default_rng(2)
    a, u = np.where(random.random(shape) < 0.4, 5e-7, 1e-8), random.normal(size=shape)
    u -= u.mean()
    operator = spectral_operator if laplacian == "spectral" else stencil_operator
    screening *= 1e-7
    fields = write_fields(whorl, source=operator(a, u, 2) - screening * u, coefficient=a, exact=u)
    settings = {"laplacian": laplacian, "screening": screening, "tolerance": 1e-12}
    write_case(whorl, shape[::-1], {"length": 2}, **settings, **fields)
    found = solve(whorl, ranks=ranks)
    assert found["residual"] <= 1e-12
    assert found["max_error"] < 1e-9


@pytest.mark.usefixtures("with_petsc")
def test_random_medium_has_the_conductivity_of_weak_disorder(whorl):
    """To second order, a variance v about 1 takes v/2 off a plane's conductivity."""
    medium = {"sum": [1, {"random": {"energy": 0.002, "peak": 16}}]}
    write_case(whorl, [128, 128], source="sin(x)", coefficient=medium)
    found = solve(whorl)
    assert found["mean_coefficient"] == pytest.approx(1, abs=1e-14)
    assert 1 + 0.5 / found["mean_source_times_u"] == pytest.approx(0.002, rel=0.2)


SMOOTH = "10^(sin(x)*cos(y)*cos(z))"


@pytest.mark.usefixtures("with_petsc")
def test_iterations_do_not_grow_with_the_grid(whorl):
    source = f"{SMOOTH}*(ln(10)*cos(x)^2*cos(y)*cos(z) - sin(x))"
    counts = []
    for n in (32, 64):
        write_case(whorl, [n] * 3, source=source, coefficient=SMOOTH, exact="sin(x)", gradient=True)
        found = solve(whorl)
        assert found["max_error"] < 1e-9
        assert np.abs(found["dudx"] - np.cos(found["x"])).max() < 1e-8
        counts.append(found["iterations"])
    assert counts[1] <= counts[0] < 30


@pytest.mark.usefixtures("with_petsc")
def test_composite_case_is_near_rayleighs_conductivity(whorl):
    settings = {"grid.points": [256, 256], "constants.edge": 0.008}
    coarse = solve(whorl, case=ROOT / "cases" / "poisson-composite", settings=settings)
    settings = {"grid.points": [512, 512], "constants.edge": 0.004}
    fine = solve(whorl, case=ROOT / "cases" / "poisson-composite", settings=settings)
    wide, narrow = (s["mean_coefficient"] + s["mean_source_times_u"] for s in (coarse, fine))
    assert 2 * narrow - wide == pytest.approx(1.652, abs=1e-3)


@pytest.mark.usefixtures("with_petsc")
def test_petsc_options_and_missed_tolerances(whorl):
    inclusion = "(x - 3)^2 + (y - 3)^2 < 2 ? 100 : 1"
    write_case(whorl, [32, 32], source="x < 2 ? 1 : 0", coefficient=inclusion, remove_mean=True)
    printed = whorl.run("plain", "--", "-ksp_monitor", "-ksp_monitr", "-log_view")
    assert "KSP Residual norm" in printed
    assert "KSPSolve" in printed
    assert "-ksp_monitr was not used" in printed
    expected = solution(whorl, "plain")["u"]
    for method in ("gmres", "minres"):
        found = solve(whorl, "-ksp_type", method)
        assert found["residual"] <= 1e-10
        np.testing.assert_allclose(found["u"], expected, rtol=0, atol=1e-8)
    single = solve(whorl, settings={"run.precision": "single", "poisson.tolerance": 1e-4})
    np.testing.assert_allclose(single["u"], expected, rtol=0, atol=1e-3)

    unreachable = ["--set=poisson.tolerance=1e-19"]
    for arguments in (["--", "-ksp_max_it", 3], ["--", "-ksp_type", "preonly"], unreachable):
        assert "did not converge" in whorl.run("failed", *arguments, code=3)
        assert not (whorl.folder / "failed").exists()
    assert "nonsense" in whorl.refuse("failed", "--", "-ksp_type", "nonsense", ranks=2)
    assert "tolerance" in whorl.refuse("failed", "--set=run.precision=single")
    assert "were not used" in whorl.run("direct", "--", "-ksp_monitor", case=PERIODIC)


@pytest.mark.usefixtures("with_petsc")
def test_coefficient_is_refused_by_position(whorl):
    a = np.ones((4, 5, 6))
    a[3, 2, 1] = 0
    write_case(whorl, [6, 5, 4], {"length": 1}, source=0, **write_fields(whorl, coefficient=a))
    assert "ix = 1, iy = 2, iz = 3" in whorl.refuse("out", ranks=2)


@pytest.mark.usefixtures("with_petsc")
def test_interrupt_ends_an_iteration(whorl):
    write_case(whorl, [64, 64, 64], source="sin(x)", coefficient="x*y*z < 9 ? 1 : 1e9")
    process = whorl.start("run", "case.yaml", "-o", "out", "--", "-ksp_monitor")
    next(itertools.dropwhile(lambda line: "KSP" not in line, process.stdout))
    process.send_signal(signal.SIGINT)
    whorl.finish(process, -signal.SIGINT)
    assert not (whorl.folder / "out").exists()


def test_benchmark_runs(whorl):
    printed = whorl("bench", "poisson", "--points", "8,6,4", "--seconds", 0.01)
    assert printed.count("FFTW and a division") == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_the_start_is_not_lost(whorl, number):
    """A full pipe holds the program at its first line, before it knows the equation."""

    def is_listening():
        caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())
        return int(caught[1], 16) >> (number - 1) & 1

    write_case(whorl, [8, 8], source="sin(x)")
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    os.write(writer, bytes(2**24))
    os.set_blocking(writer, True)
    command = whorl.command("run", "case.yaml")
    process = subprocess.Popen(command, cwd=whorl.folder, env=whorl.environment, stdout=writer)
    os.close(writer)
    with open(reader, "rb") as pipe:
        assert whorl.wait_for(is_listening, process)
        process.send_signal(number)
        pipe.read()
    assert process.wait() == -number


def test_named_dimensions_are_not_read_the_wrong_way_round(whorl):
    wave = np.outer(np.sin(2 * np.pi * np.arange(8) / 8), np.ones(8))
    fields = {"s": (("x", "y"), wave), "t": (("y", "x"), wave.T)}
    xarray.Dataset(fields).to_netcdf(whorl.folder / "in.nc", engine="h5netcdf")
    write_case(whorl, [8, 8], {"length": 1}, source={"file": "in.nc", "dataset": "s"})
    assert "axes: xy" in whorl.refuse("out", settings={"poisson.source.axes": "zyx"})
    for settings in ({}, {"poisson.source.axes": "xyz"}, {"poisson.source.dataset": "t"}):
        u = solve(whorl, settings=settings)["u"]
        np.testing.assert_allclose(u, -wave.T / (2 * np.pi) ** 2, atol=1e-16)


def test_single_precision_refuses_a_box_that_it_cannot_hold(whorl):
    write_case(whorl, [8, 8], {"length": 1e26}, source="1e-30*sin(2*pi*x/1e26)")
    assert "other units" in whorl.refuse("out", settings={"run.precision": "single"})
    assert solve(whorl)["u"].max() == pytest.approx(1e22 / (2 * np.pi) ** 2)


def test_a_buffer_that_is_streamed_gives_the_same_bits(whorl):
    """One rank's buffer passes 8 MiB, and those of three do not."""
    settings = {"grid.points": [128, 96, 100], "poisson.gradient": "true"}
    for ranks in (1, 3):
        whorl.run(ranks, case=PERIODIC, settings=settings, ranks=ranks)
    streamed, cached = solution(whorl, "1"), solution(whorl, "3")
    assert streamed["max_error"] < 1e-13
    for name in ("u", "dudx", "dudz"):
        np.testing.assert_array_equal(streamed[name], cached[name])
