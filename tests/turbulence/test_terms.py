"""Every term, force and diagnostic at once, against the textbook solver."""

import numpy as np
import pytest
from campaign import datasets, everything, noise, run, snapshots
from numpy.testing import assert_allclose
from textbook import Textbook, ratio

SETUPS = [
    pytest.param(3, "two-thirds", marks=pytest.mark.quick),
    pytest.param(2, "phase-shift", marks=pytest.mark.quick),
    (3, "phase-shift"),
    (2, "spherical"),
]


def mean(a, b):
    return (a.conj() * b).real.sum()


def textbook_error(whorl, case, output="out"):
    run(whorl, case, output=output)
    book, time = Textbook(case), case["time"]
    first, last = snapshots(whorl, output)
    state = book.state(first)
    for step in range(2):
        state = book.step(state, step * time["dt"], time["dt"], time["scheme"])
    return max(
        abs(book.points(state[group] - field)).max() for group, field in book.state(last).items()
    )


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(
    ("dealias", "scheme"), [("two-thirds", "rk4"), ("spherical", "rk3"), ("two-thirds", "rk2")]
)
def test_steps(whorl, dims, dealias, scheme):
    assert textbook_error(whorl, everything(dims, dealias, scheme)) < 1e-13


@pytest.mark.parametrize("scheme", ["rk4", "rk3", "rk2"])
@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-13), ("single", 1e-5)])
def test_steps_that_damp_modes_many_times_over(whorl, scheme, precision, tolerance):
    case = everything(2, scheme=scheme) | {"run": {"precision": precision}}
    case["physics"]["hyperviscosity"]["coefficient"] = 0.01
    case["physics"]["magnetic"]["diffusivity"] = 3
    case["physics"]["scalars"]["heat"]["diffusivity"] = 40
    assert textbook_error(whorl, case) < tolerance


@pytest.mark.parametrize("dims", [2, 3])
def test_single_precision(whorl, dims):
    assert textbook_error(whorl, everything(dims) | {"run": {"precision": "single"}}) < 1e-5


@pytest.mark.parametrize(("dims", "scheme"), [(3, "rk4"), (2, "rk2")])
def test_phase_shifting_cancels_aliasing_at_first_order(whorl, dims, scheme):
    errors = []
    for dt in (1e-3, 1e-4):
        case = everything(dims, "phase-shift", scheme)
        case["time"] |= {"dt": dt, "end": 2 * dt}
        errors.append(textbook_error(whorl, case, f"out{dt}"))
    assert errors[0] < 1e-4
    assert errors[0] / errors[1] == pytest.approx(100, rel=0.05)


@pytest.mark.parametrize(("dims", "dealias"), SETUPS)
def test_diagnostics(whorl, dims, dealias):
    case = everything(dims, dealias)
    run(whorl, case)
    book, taken = Textbook(case), snapshots(whorl)
    state = book.state(taken[-1])
    for group, field in state.items():
        assert abs(field * ~book.kept).max() < 1e-15, group
    check_derived_fields(book, state, taken[-1])
    check_series(book, state, whorl.table("out"))
    check_spectra(book, state, whorl.table("out", "spectra.csv"))
    check_statistics(book, taken[-1], datasets(whorl.folder / "out/statistics.h5"))


def check_derived_fields(book, state, snapshot):
    assert_allclose(snapshot["pressure"], book.pressure(state, snapshot["time"]), atol=1e-13)
    gradient = book.points(1j * book.k[:, None] * state["velocity"])
    assert_allclose(
        snapshot["q_criterion"], -np.einsum("ij...,ji...", gradient, gradient) / 2, atol=1e-12
    )


def check_series(book, state, series):
    time, dims, viscosity = series["time"][-1], book.dims, book.physics["viscosity"]
    u, b = state["velocity"], state["magnetic"]
    varying, w = book.k2 > 0, book.curl(u)
    variance = mean(u, u * varying) / dims
    taylor = np.sqrt(variance / mean(w, w) * (15 if dims == 3 else 8))
    eta = (viscosity**3 / (viscosity * mean(w, w))) ** 0.25
    potential = ratio(book.curl(b), book.k2)
    expected = {
        "energy": mean(u, u) / 2,
        "enstrophy": mean(w, w) / 2,
        "taylor_reynolds": np.sqrt(variance) * taylor / viscosity,
        "integral_scale": (np.pi / 4 if dims == 3 else 1)
        * mean(u, ratio(u, np.sqrt(book.k2)))
        / variance,
        "kolmogorov_scale": eta,
        "kmax_eta": eta * min((k * book.kept).max() for k in book.k),
        "viscous_loss": viscosity * mean(w, w),
        "hyperviscous_loss": mean(u, book.power_loss("hyperviscosity") * u),
        "hypoviscous_loss": mean(u, book.power_loss("hypoviscosity") * u),
        "drag_loss": book.physics["drag"] * mean(u, u),
        "magnetic_energy": mean(b, b) / 2,
        "cross_helicity": mean(u, b),
        "lorentz_work": mean(u, book.nonlinear(state)[1]),
    }
    if dims == 3:
        expected |= {"helicity": mean(u, w), "magnetic_helicity": mean(potential, b)}
    else:
        expected |= {
            "palinstrophy": mean(w, book.k2 * w) / 2,
            "magnetic_potential_squared": mean(potential, potential),
        }
    for group, whole in state.items():
        prefix = "" if group == "velocity" else f"{group}_"
        field = whole * varying if group in book.scalars else whole
        expected[f"{prefix}dissipation"] = mean(field, book.loss_rate(group) * field)
        expected[f"{prefix}injection"] = mean(field, book.force(group, whole, time))
    for name, scalar in book.scalars.items():
        field = state[name] * varying
        expected[f"{name}_variance"] = mean(field, field)
        if "gradient" in scalar:
            expected[f"{name}_production"] = -mean(field, book.vector(scalar["gradient"]) * u)
        if "buoyancy" in scalar:
            expected[f"{name}_buoyancy_work"] = mean(field, book.vector(scalar["buoyancy"]) * u)
    up, lift = (np.array(book.scalars["heat"][key]) for key in ("gradient", "buoyancy"))
    expected["heat_potential_energy"] = up @ lift / (up @ up) * expected["heat_variance"] / 2
    rate = series["injection"] - series["dissipation"] + series["lorentz_work"]
    rate += series["heat_buoyancy_work"] + series["salt_buoyancy_work"]
    expected["budget_residual"] = np.diff(series["energy"])[-1] / 0.02 - rate[-2:].mean()

    assert set(series) - set(expected) == {"step", "time", "dt", "cfl"}
    assert {name: series[name][-1] for name in expected} == pytest.approx(
        expected, abs=1e-12, rel=1e-12
    )


def check_spectra(book, state, table):
    spectra = {name: values[table["time"] > 0] for name, values in table.items()}
    width = 2 * np.pi / max(book.length)
    assert_allclose(spectra["k"], width * np.arange(len(spectra["k"])))
    shell = np.rint(np.sqrt(book.k2) / width).astype(int)[book.kept]

    def density(a, b):
        return np.bincount(shell, (a.conj() * b).real.sum(0)[book.kept], len(spectra["k"])) / width

    slope, lorentz = book.nonlinear(state)
    u, b = state["velocity"], state["magnetic"]
    expected = {
        "energy": density(u, u) / 2,
        "transfer": density(u, slope["velocity"]),
        "magnetic_energy": density(b, b) / 2,
        "magnetic_transfer": density(b, slope["magnetic"]),
        "lorentz_exchange": density(u, lorentz),
    }
    if book.dims == 2:
        expected["enstrophy"] = density(book.curl(u), book.curl(u)) / 2
        expected["enstrophy_transfer"] = density(book.curl(u), book.curl(slope["velocity"]))
    for name in book.scalars:
        expected[f"{name}_variance"] = density(state[name], state[name] * (book.k2 > 0))
        expected[f"{name}_transfer"] = 2 * density(state[name], slope[name])
    for name in [name for name in expected if name.endswith("transfer")]:
        moved = expected[name] + (
            expected["lorentz_exchange"] if name == "magnetic_transfer" else 0
        )
        flux = name.replace("transfer", "flux")
        expected[flux] = -np.cumsum(moved) * width
        assert abs(spectra[flux][-1]) < 1e-13 < 1e-4 < abs(spectra[flux]).max(), flux
    assert set(spectra) - set(expected) == {"time", "k"}
    for name, values in expected.items():
        assert_allclose(spectra[name], values, atol=1e-13, err_msg=name)


def check_statistics(book, snapshot, statistics):
    assert list(statistics["samples"]) == [1, 1]
    assert statistics["time_start"][-1] == statistics["time_end"][-1] == snapshot["time"]
    width = np.diff(statistics["pdf_bins"])[0]
    edges = np.append(statistics["pdf_bins"], statistics["pdf_bins"][-1] + width) - width / 2
    for name in sum(book.datasets().values(), ()):
        gradient = book.points(1j * book.k * book.modes(snapshot[name]))
        groups = {f"gradients/d{name}d{axis}": g for axis, g in zip("xyz", gradient, strict=False)}
        for group, values in (groups | {f"fields/{name}": snapshot[name]}).items():
            standard = (values - values.mean()) / values.std()
            expected = {
                "mean": values.mean(),
                "variance": values.var(),
                "skewness": (standard**3).mean(),
                "flatness": (standard**4).mean(),
                "pdf": np.histogram(standard, edges, density=True)[0],
            }
            for key, value in expected.items():
                assert_allclose(statistics[f"{group}/{key}"][-1], value, atol=1e-12, err_msg=group)
    for axis in range(book.dims):
        group, values = f"structure_functions/{'xyz'[axis]}", snapshot["uvw"[axis]]
        cells = np.rint(statistics[f"{group}/r"] / book.length[axis] * values.shape[-1 - axis])
        assert list(cells) == [
            n for n in (1, 2, 3, 4, 6, 8, 12) if 2 * n <= values.shape[-1 - axis]
        ]
        increments = np.array(
            [(np.roll(values, -int(n), -1 - axis) - values).ravel() for n in cells]
        )
        for order in (2, 3, 4):
            assert_allclose(
                statistics[f"{group}/order{order}"][-1], (increments**order).mean(1), atol=1e-13
            )


def test_q_on_a_coarser_grid_is_that_of_the_coarse_velocity(whorl):
    case = everything(3)
    case["output"]["snapshots"]["points"] = [10, 7, 5]
    run(whorl, case)
    case["grid"]["points"] = [10, 7, 5]
    book, last = Textbook(case), snapshots(whorl)[-1]
    gradient = book.points(1j * book.k[:, None] * book.state(last)["velocity"])
    assert_allclose(
        last["q_criterion"], -np.einsum("ij...,ji...", gradient, gradient) / 2, atol=1e-12
    )


def test_the_budget_closes_at_second_order(whorl):
    residuals = []
    for dt in (0.002, 0.001):
        run(
            whorl,
            everything(3) | {"time": {"end": 0.02, "dt": dt}, "output": {"series": {"steps": 1}}},
            output=f"out{dt}",
        )
        residuals.append(whorl.table(f"out{dt}")["budget_residual"][1:].mean())
    assert residuals[0] / residuals[1] == pytest.approx(4, rel=0.01)


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(("magnetic", "scalars"), [(False, 0), (False, 1), (True, 0), (False, 32)])
def test_each_set_of_fields_has_a_kernel(whorl, dims, magnetic, scalars):
    case = everything(dims)
    case["grid"]["points"] = [9, 8, 7][:dims]
    physics, names = case["physics"], [f"s{n}" for n in range(scalars)]
    physics["scalars"] = dict.fromkeys(names, physics["scalars"]["heat"])
    if not magnetic:
        del physics["magnetic"]
    case["initial"] = dict.fromkeys(["velocity", *names] + ["magnetic"] * magnetic, noise())
    case |= {"forcing": {}, "output": {"snapshots": {"steps": 2}}}
    assert textbook_error(whorl, case) < 1e-13
