"""The default step is right for driven and damped modes, waves, spectra, and any mixture."""

import os

import numpy as np
import pytest
from campaign import PI, noise, run, snapshots
from numpy.testing import assert_allclose

SCHEMES = ["rk4", "rk3", "rk2"]


def steps(whorl, output="out"):
    return whorl.table(output)["step"][-1]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("step", [{}, {"dt": 0.05}])
def test_a_strongly_damped_mode_balances_its_force(whorl, scheme, step):
    case = {
        "grid": {"points": [5, 75]},
        "physics": {"viscosity": 2, "scalars": {"dye": {"diffusivity": 30}}},
        "forcing": {"velocity": ["sin(y) + 0.1*sin(23*y)", 0], "dye": "cos(y) + cos(17*y)"},
        "time": {"end": 15, "scheme": scheme} | step,
        "output": {"snapshots": {"every": 15}},
    }
    run(whorl, case)
    last = snapshots(whorl)[-1]
    y = last["y"]
    assert_allclose(last["u"][:, 0], (np.sin(y) + 0.1 * np.sin(23 * y) / 23**2) / 2, atol=1e-12)
    assert_allclose(last["dye"][:, 0], (np.cos(y) + np.cos(17 * y) / 17**2) / 30, atol=1e-14)


# Each has 8 points a wavelength and a frequency of 4, and names the columns of its energy.
STREAM = {"velocity": [1, 0]}
DYE = {"scalars": {"dye": {}}}
FIELD = {"magnetic": {"background": [1, 0]}}
WAVES = {
    "scalar": (DYE, STREAM | {"dye": "sin(4*x)"}, ["dye_variance"]),
    "scalar on a mean": (DYE, STREAM | {"dye": "1e-6*(3000 + sin(4*x))"}, ["dye_variance"]),
    "shear in a stream": ({}, {"velocity": [1, "1e-4*sin(4*x)"]}, ["enstrophy"]),
    "standing Alfven": (FIELD, {"velocity": [0, "sin(4*x)/100"]}, ["energy", "magnetic_energy"]),
    "Alfven on a mean": (
        {"magnetic": {}},
        {"velocity": [0, "1e-3*sin(4*x)"], "magnetic": [1, "1e-3*sin(4*x)"]},
        ["enstrophy"],
    ),
}


def wave_energy(whorl, name, time, grid=None, **more):
    """At the end of 1000 radians, over that at the start."""
    physics, initial, columns = WAVES[name]
    case = {
        "grid": {"points": [32, 9]} | (grid or {}),
        "physics": physics,
        "initial": initial,
        "time": {"end": 250} | time,
        "output": {"series": {"every": 250}},
    }
    run(whorl, case | more, "--overwrite")
    first, last = sum(whorl.table("out")[column] for column in columns)
    return last / first


@pytest.mark.parametrize("name", WAVES)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_wave_keeps_its_energy_over_a_thousand_radians(whorl, name, scheme):
    assert wave_energy(whorl, name, {"scheme": scheme}) == pytest.approx(1, abs=0.01)
    assert steps(whorl) < {"rk4": 5500, "rk3": 26000, "rk2": 55000}[scheme]


@pytest.mark.parametrize("name", ["scalar", "standing Alfven"])
def test_so_it_does_under_phase_shifting_and_in_single_precision(whorl, name):
    assert wave_energy(whorl, name, {}, {"dealias": "phase-shift"}) == pytest.approx(1, abs=0.01)
    assert wave_energy(whorl, name, {}, run={"precision": "single"}) == pytest.approx(1, abs=0.01)


def test_a_faint_wave_is_followed_on_a_strong_steady_field(whorl):
    case = {
        "grid": {"points": [32, 9]},
        "physics": DYE,
        "initial": STREAM | {"dye": "sin(y) + sin(4*x)/500"},
        "time": {"end": 250},
        "output": {"snapshots": {"every": 250}},
    }
    run(whorl, case)
    row = snapshots(whorl)[-1]["dye"][0]
    assert 2 * row.var() * 500**2 == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("mode", "amplitude"), [(4, 0.1), (8, 1e-3), (3, 1e-5)])
def test_a_faint_wave_is_followed_beside_a_strong_one(whorl, mode, amplitude):
    case = {
        "grid": {"points": [36, 4]},
        "physics": DYE,
        "initial": STREAM | {"dye": f"sin(x) + {amplitude}*sin({mode}*x)"},
        "time": {"end": 1000 / mode},
        "output": {"snapshots": {"every": 1000}},
    }
    run(whorl, case)
    left = abs(np.fft.rfft(snapshots(whorl)[-1]["dye"][0])[mode]) / 18
    assert (left / amplitude) ** 2 == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_single_precision_follows_a_wave_on_a_large_mean(whorl, scheme):
    case = {
        "grid": {"points": [16, 16]},
        "physics": DYE,
        "initial": STREAM | {"dye": "200 + sin(2*x)/25"},
        "time": {"end": 500, "scheme": scheme},
        "run": {"precision": "single"},
    }
    run(whorl, case)
    assert whorl.table("out")["dye_variance"][-1] == pytest.approx(8e-4, rel=0.01)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(("diffusivity", "mode"), [(1, 3), (8, 1)])
def test_a_carried_wave_decays_at_its_own_rate_to_the_last(whorl, scheme, diffusivity, mode):
    case = {
        "grid": {"points": [16, 16]},
        "physics": {"scalars": {"dye": {"diffusivity": diffusivity}}},
        "initial": STREAM | {"dye": f"sin({mode}*x)"},
        "time": {"end": 2.5, "scheme": scheme},
    }
    run(whorl, case)
    exact = np.exp(-5 * diffusivity * mode**2) / 2
    assert whorl.table("out")["dye_variance"][-1] / exact == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_mode_follows_a_fading_force(whorl, scheme):
    case = {
        "grid": {"points": [8, 16]},
        "physics": {"viscosity": 1},
        "forcing": {"velocity": ["sin(y)*exp(-t/2)/1000", 0]},
        "time": {"end": 16, "scheme": scheme},
    }
    run(whorl, case)
    amplitude = (np.exp(-8) - np.exp(-16)) / 500
    assert whorl.table("out")["energy"][-1] / (amplitude**2 / 4) == pytest.approx(1, abs=0.01)


def test_a_uniform_part_does_not_hide_the_course_of_a_force(whorl):
    case = {
        "grid": {"points": [16, 8]},
        "physics": {"scalars": {"dye": {"diffusivity": 1}}},
        "forcing": {"dye": "5000 + sin(x)*cos(3*t)"},
        "time": {"end": 20},
    }
    run(whorl, case)
    amplitude = (np.cos(60) + 3 * np.sin(60)) / 10
    assert whorl.table("out")["dye_variance"][-1] == pytest.approx(amplitude**2 / 2, rel=0.01)


@pytest.mark.parametrize("start", [0, 1e8 - 1])
def test_a_jump_is_crossed_at_a_late_time(whorl, start):
    case = {
        "grid": {"points": [8, 8]},
        "physics": {"viscosity": 0.1},
        "initial": {"time": start},
        "forcing": {"velocity": ["sin(y)*(t > 1e8)", 0]},
        "time": {"end": 1e8 + 5},
    }
    run(whorl, case)
    assert whorl.table("out")["energy"][-1] == pytest.approx(25 * np.expm1(-0.5) ** 2, rel=0.01)


@pytest.mark.parametrize("scheme", SCHEMES[:2])
@pytest.mark.parametrize("viscosity", [0.05, 1])
def test_the_kicks_of_a_random_force_are_not_taken_for_errors(whorl, scheme, viscosity):
    case = {
        "grid": {"points": [32, 32]},
        "physics": {"viscosity": viscosity, "scalars": {"dye": {"diffusivity": viscosity}}},
        "initial": {"dye": "sin(x)"},
        "forcing": {"velocity": {"random": {"power": 0.01, "band": [4, 6]}}},
        "time": {"end": 2.5 / viscosity, "scheme": scheme},
    }
    run(whorl, case)
    assert steps(whorl) < 1.1 * 262  # what the band's losses alone ask for


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_error_is_in_proportion_to_the_tolerance(whorl, scheme):
    errors = []
    for tolerance in (1e-2, 1e-3, 1e-5):
        case = {
            "grid": {"points": [16, 4]},
            "physics": DYE,
            "initial": STREAM | {"dye": "sin(x)"},
            "time": {"end": 20 * PI, "scheme": scheme, "tolerance": tolerance},
            "output": {"snapshots": {"every": 20 * PI}, "series": {"steps": 10**6}},
        }
        run(whorl, case, "--overwrite")
        last = snapshots(whorl)[-1]
        errors.append(abs(last["dye"] - np.sin(last["x"])).max() / tolerance)
    assert errors == pytest.approx([{"rk4": 1, "rk3": 0.25, "rk2": 10}[scheme]] * 3, rel=0.15)


def test_a_tolerance_below_the_round_off_is_refused(whorl):
    settings = {"time.tolerance": 1e-8, "run.precision": "single"}
    assert "at least 1e-06" in whorl.refuse("out", settings=settings)


def spectral_error(whorl, case, short_step):
    """The largest relative error of any spectrum, from shell 1 to the cutoff."""
    end = case["time"]["end"]
    case["output"] = {"spectra": {"every": end / 2}}
    run(whorl, case)
    run(whorl, case | {"time": {"end": end, "dt": short_step}}, output="short")
    got, short = (whorl.table(output, "spectra.csv") for output in ("out", "short"))
    rows = (got["time"] > 0) & (got["k"] > 0) & (3 * got["k"] < case["grid"]["points"][0])
    names = got.keys() & {"energy", "magnetic_energy", "dye_variance"}
    return max(abs(got[name][rows] / short[name][rows] - 1).max() for name in names)


TAILS = {
    "hyperviscosity": {"hyperviscosity": {"laplacian_power": 4, "coefficient": 1e-9}},
    "steep hyperviscosity": {"hyperviscosity": {"laplacian_power": 8, "coefficient": 1e-21}},
    "low Prandtl": {"viscosity": 3e-3, "magnetic": {"diffusivity": 2, "background": [0, 0.6]}},
    "low Schmidt": {"viscosity": 3e-3, "scalars": {"dye": {"diffusivity": 2, "gradient": [1, 0]}}},
}


@pytest.mark.parametrize("name", TAILS)
@pytest.mark.parametrize("stream", [0, 4])
def test_spectra_are_right_up_to_the_cutoff(whorl, name, stream):
    case = {
        "grid": {"points": [90, 90]},
        "physics": TAILS[name],
        "initial": {"velocity": {"sum": [noise(0.5, 3), [stream, 0]]}},
        "time": {"end": 1.5},
    }
    assert spectral_error(whorl, case, 3e-4) < 0.01


def test_viscous_turbulence_takes_long_steps(whorl):
    case = {
        "grid": {"points": [36, 36, 36]},
        "physics": {"viscosity": 0.025},
        "initial": {"velocity": noise()},
        "forcing": {"velocity": {"constant_power": {"power": 0.1, "band": [0.5, 2.5]}}},
        "time": {"end": 12},
    }
    assert spectral_error(whorl, case, 0.015) < 0.005
    whorl.run("bounded", settings={"time.dt": "null", "time.cfl": 0.8})
    assert steps(whorl) <= 0.7 * steps(whorl, "bounded")


AT_REST = {
    "hydrostatic": {
        "physics": {"scalars": {"heat": {"buoyancy": [1, 2], "gradient": [1, 2]}}},
        "initial": {"heat": "sin(x + 2*y)"},
    },
    "gradient force": {"forcing": {"velocity": ["sin(x + 2*y)", "2*sin(x + 2*y)"]}},
    "uniform": {
        "physics": {"scalars": {"dye": {"gradient": [0, 1]}}, "magnetic": {}},
        "initial": {"velocity": [0.7, 0], "dye": 0.3, "magnetic": [0.1, 0.2]},
    },
}


@pytest.mark.parametrize("name", AT_REST)
@pytest.mark.parametrize("precision", ["double", "single"])
def test_round_off_is_taken_for_no_error_and_no_lack_of_resolution(whorl, name, precision):
    case = {"grid": {"points": [21, 25]}, "time": {"end": 20}, "run": {"precision": precision}}
    assert "under-resolved" not in run(whorl, case | AT_REST[name])
    assert steps(whorl) < 200


def random_case(rng):
    """Any mixture of terms, in any units, over about one turnover."""

    def spread(low, high):
        return float(10 ** rng.uniform(low, high))

    def direction(size):
        vector = rng.normal(size=dims)
        return (size * vector / np.linalg.norm(vector)).tolist()

    def field(size):
        return noise(size**2 / 2, rng.uniform(1, 3) * k, int(rng.integers(1000)))

    def wave(size):
        pulse = f"cos({spread(-0.5, 1.3) * rate}*t)" if rng.random() < 0.5 else "1"
        return f"{size * rate}*{pulse}*sin({int(rng.integers(1, 5)) * k}*y)"

    dims, k, speed = int(rng.choice([2, 2, 3])), spread(-2, 2), spread(-3, 3)
    rate, diffusion, unit = speed * k, speed / k, spread(-9, 9)
    physics = {"viscosity": diffusion * spread(-2, 0.5)}
    initial = {"velocity": {"sum": [field(speed * spread(-3, 0))]}}
    forcing = {}
    if rng.random() < 0.3:
        initial["velocity"]["sum"].append(direction(speed * spread(-0.5, 1)))
    if rng.random() < 0.3:
        physics["drag"] = rate * spread(-1, 0.7)
    if rng.random() < 0.3:
        physics["hyperviscosity"] = {
            "laplacian_power": 3,
            "coefficient": diffusion / k**4 * spread(-5, -1),
        }
    if rng.random() < 0.4:
        turn = rate * spread(-0.5, 1.3)
        physics |= {"rotation": direction(turn)} if dims == 3 else {"beta": turn * k}
    if rng.random() < 0.4:
        background = direction(speed * spread(-1, 0.7))
        physics["magnetic"] = {"diffusivity": diffusion * spread(-2, 2), "background": background}
    if rng.random() < 0.6:
        heat = {"diffusivity": diffusion * spread(-2, 1.5)}
        up = direction(1)
        if rng.random() < 0.6:
            heat["gradient"] = [unit * k * x for x in up]
        if rng.random() < 0.6:
            lift = spread(-1, 2) if rng.random() < 0.8 else -spread(-1, 0.5)
            heat["buoyancy"] = [lift * speed * rate / unit * x for x in up]
        physics["scalars"] = {"heat": heat}
        initial["heat"] = field(unit * spread(-3, -1))
        if rng.random() < 0.4:
            forcing["heat"] = wave(unit / 10)
    if rng.random() < 0.6:
        forcing["velocity"] = [
            [wave(speed), 0, 0][:dims],
            {"linear": {"rate": rate * spread(-1, 0)}},
            {"constant_power": {"power": speed**2 * rate / 10, "band": [k, 2.5 * k]}},
        ][rng.integers(3)]
    return {
        "grid": {"points": [27, 20] if dims == 2 else [14, 15, 12], "length": 2 * PI / k},
        "physics": physics,
        "initial": initial,
        "forcing": forcing,
        "time": {"end": 2 / rate},
        "output": {"snapshots": {"every": 1 / rate}, "series": {"steps": 1}},
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("WHORL_SEEDS", "24"))))
def test_any_mixture_agrees_with_a_short_step(whorl, seed):
    case = random_case(np.random.default_rng(seed))
    run(whorl, case)
    end, taken = case["time"]["end"], steps(whorl)
    assert taken < 3000
    short = {"time.tolerance": 1e-7, "time.max_dt": end / max(400, 6 * taken)}
    whorl.run("short", settings=short | {"output.series": "{steps: 1000000}"})
    first = snapshots(whorl)[0]
    for got, right in zip(snapshots(whorl), snapshots(whorl, "short"), strict=True):
        for group in ["u", "v", "w"], ["bx", "by", "bz"], ["heat"]:
            names = [name for name in group if name in got]
            error = sum(((got[name] - right[name]) ** 2).mean() for name in names)
            # What has fallen to a trillionth of the first state is lost in that state's round-off.
            size = sum(right[name].var() + 1e-24 * (first[name] ** 2).mean() for name in names)
            assert np.sqrt(error) <= 0.01 * np.sqrt(size), (names, got["time"] / end)
