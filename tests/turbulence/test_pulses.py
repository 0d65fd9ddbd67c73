"""No force is missed, however small its place or short its time."""

import numpy as np
import pytest
from campaign import PI, run, snapshots
from numpy.testing import assert_allclose
from scipy.special import sici

SPOT = "max(0, 1 - ((x - 4.1)^2 + (y - 1.3)^2)/0.3^2)^4"


def heated(whorl, force, end, points=96, **options):
    """The last state of a scalar at rest, which is its force's integral."""
    case = {
        "grid": {"points": [points, points]},
        "physics": {"scalars": {"dye": {}}},
        "forcing": {"dye": force},
        "time": {"end": end},
        "output": {"snapshots": {"every": end}, "series": {"steps": 1}},
    }
    run(whorl, case, "--overwrite", **options)
    return snapshots(whorl)[-1]["dye"]


@pytest.mark.parametrize(
    ("course", "impulse"),
    [
        ("sin(7*t)", (1 - np.cos(140)) / 7),
        ("(t > 13.1 && t < 13.1001)", 1e-4),
        ("exp(-((t - 5)/0.002)^2)", 0.002 * np.sqrt(PI)),
        ("(mod(t, 3) < 0.01)", 0.07),
    ],
)
def test_a_small_heater_gives_its_whole_impulse(whorl, course, impulse):
    expected = impulse * heated(whorl, SPOT, 1)
    assert_allclose(heated(whorl, f"{SPOT}*{course}", 20), expected, atol=2e-3 * expected.max())


@pytest.mark.parametrize(
    ("course", "impulse"),
    [
        ("1/cosh(100*(t - 50))^2", 0.02),
        ("1/cosh(10*(t - 5))^2", 0.2),
        ("1/exp(100*(t - 5)^2)", np.sqrt(PI) / 10),
        ("1/(1 + exp(-1000*(t - 5))) - 1/(1 + exp(-1000*(t - 5.1)))", 0.1),
        ("1/(1 + exp(-10*(t - 200)))/(1 + exp(10*(t - 205)))", 5),
    ],
)
def test_a_pulse_is_found_though_its_formula_overflows_elsewhere(whorl, course, impulse):
    assert heated(whorl, f"({course})*sin(y)", 1000, 8).max() == pytest.approx(impulse, rel=2e-3)


@pytest.mark.parametrize(
    ("course", "end"),
    [
        ("1e8*(t > 1 && t < 1 + 1e-8) + 0.1*(t > 50 && t < 60)", 1000),
        ("1/sqrt(t + 1e-12)", 1),
        ("2e6*(t < 1e-6)", 100),
        ("2e8*exp(-1e8*t)", 100),
        ("(t > 0)", 2),
    ],
)
def test_a_strong_kick_is_whole_and_hides_no_later_force(whorl, course, end):
    assert heated(whorl, f"({course})*sin(y)", end, 8).max() == pytest.approx(2, rel=2e-3)


def test_a_force_may_be_undefined_for_an_instant(whorl):
    got = heated(whorl, "sin(y)*sin(t - 5.01)/(t - 5.01)", 10, 8)
    assert got.max() == pytest.approx(sici(5.01)[0] + sici(4.99)[0], rel=1e-4)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_force_that_is_yet_too_faint_to_measure_gets_no_warning(whorl, precision):
    case = {
        "grid": {"points": [16, 16]},
        "forcing": {"velocity": ["sin(y)/(1 + exp(-100*(t - 10)))", 0]},
        "time": {"end": 11, "max_dt": 0.01},
        "run": {"precision": precision},
    }
    assert "truncation" not in run(whorl, case)


def test_a_small_heater_is_found_beside_a_large_force_and_on_any_ranks(whorl):
    force = f"(sin(x) + t*cos(y))/1e5 + {SPOT}*(t > 2 && t < 2.5)"
    alone = heated(whorl, force, 30)
    expected = heated(whorl, f"(30*sin(x) + 450*cos(y))/1e5 + {SPOT}/2", 1)
    assert_allclose(alone, expected, atol=2e-3 * expected.max())
    assert np.array_equal(heated(whorl, force, 30, ranks=3), alone)


@pytest.mark.parametrize(("start", "length"), [(1, 0.5), (731.3, 1e-3), (0.01, 1e-6)])
@pytest.mark.parametrize("scheme", ["rk4", "rk3", "rk2"])
def test_a_kick_early_or_late_in_a_long_run(whorl, start, length, scheme):
    case = {
        "grid": {"points": [9, 12]},
        "physics": {"viscosity": 1e-3},
        "forcing": {"velocity": [f"(t > {start} && t < {start + length})*sin(y)/{length}", 0]},
        "time": {"end": 1000, "scheme": scheme},
        "output": {"series": {"every": 1000}},
    }
    run(whorl, case)
    amplitude = np.exp(-1e-3 * (1000 - start - length / 2))
    assert 2 * np.sqrt(whorl.table("out")["energy"][-1]) == pytest.approx(amplitude, rel=1e-3)


def test_a_moving_spot_is_followed(whorl):
    got = heated(whorl, "exp(200*(cos(x - t) + cos(y - 2) - 2))", 2 * PI, points=192)
    assert_allclose(got, got.mean(1, keepdims=True) + 0 * got, atol=1e-3 * got.max())


def test_a_moving_edge_needs_no_short_step_for_each_point_that_it_passes(whorl):
    got = heated(whorl, "(x - 2 - t)^2 + (y - 3)^2 < 1", 2)
    assert whorl.table("out")["step"][-1] < 2000  # it passes 1800 points
    assert got.mean() == pytest.approx(2 * PI / (2 * PI) ** 2, rel=0.01)


def test_a_small_force_that_grows_evenly_does_not_push_too_far_in_one_step(whorl):
    case = {
        "grid": {"points": [96, 96]},
        "physics": {"viscosity": 0.01},
        "forcing": {"velocity": [f"t*{SPOT}", 0]},
        "time": {"end": 4},
    }
    run(whorl, case)
    whorl.run("short", settings={"time.dt": 0.005})
    got, short = (whorl.table(output)["energy"][-1] for output in ("out", "short"))
    assert got == pytest.approx(short, rel=1e-3)
