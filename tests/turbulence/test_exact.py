"""Waves, ideal invariants and the schemes' orders, against exact answers."""

import numpy as np
import pytest
from campaign import noise, run, snapshots
from numpy.testing import assert_allclose

# A single plane wave solves the full equations at any amplitude. Each entry holds the physics, the
# frequency, and the fields as formulas in its phase P, for the wavevector (1, 2) or (1, 2, 2).
WAVES = {
    "inertial": (
        {"rotation": [1, 0, 2]},
        2 * 5 / 3,
        {"velocity": ["(2*cos(P) - 2*sin(P))", "(cos(P) + 2*sin(P))", "(-2*cos(P) - sin(P))"]},
    ),
    "internal": (
        {"scalars": {"theta": {"diffusivity": 0, "gradient": [0, 0, 1], "buoyancy": [0, 0, 9]}}},
        5**0.5,
        {"velocity": ["-2*cos(P)", "-4*cos(P)", "5*cos(P)"], "theta": "5**0.5*sin(P)"},
    ),
    "rossby": ({"beta": 10}, -2, {"velocity": ["2*cos(P)", "-cos(P)"]}),
    "alfven": (
        {"magnetic": {"diffusivity": 0, "background": [1, 0.25, 0.5]}},
        2.5,
        {"velocity": ["2*cos(P)", "0*P", "-cos(P)"], "magnetic": ["-2*cos(P)", "0*P", "cos(P)"]},
    ),
}


@pytest.mark.parametrize("name", WAVES)
@pytest.mark.parametrize(
    ("amplitude", "step", "tolerance"), [(0.1, {"dt": 0.002}, 1e-9), (1e-9, {}, 1e-3)]
)
def test_waves_have_their_exact_frequencies(whorl, name, amplitude, step, tolerance):
    physics, frequency, fields = WAVES[name]
    dims = len(fields["velocity"])
    phase = "(x + 2*y + 2*z)" if dims == 3 else "(x + 2*y)"

    def typed(formula):
        return f"{amplitude}*{formula}".replace("P", phase).replace("**", "^")

    case = {
        "grid": {"points": [16, 12, 16][:dims]},
        "physics": {"viscosity": 0} | physics,
        "initial": {k: typed(f) if k == "theta" else [*map(typed, f)] for k, f in fields.items()},
        "time": {"end": 2} | step,
        "output": {"snapshots": {"every": 2}},
    }
    run(whorl, case)
    last = snapshots(whorl)[-1]
    x, y, z = last["x"], last["y"][:, None], last["z"][:, None, None] if dims == 3 else 0
    names = {"P": x + 2 * y + 2 * z - frequency * 2, "sin": np.sin, "cos": np.cos}
    for dataset, formula in zip("uvw", fields["velocity"], strict=False):
        assert_allclose(last[dataset] / amplitude, eval(formula, names), atol=tolerance)


STABLE = {"diffusivity": 0, "gradient": [0, 0, 2], "buoyancy": [0, 0, 3]}
IDEAL = {
    "rotating": (3, {"rotation": [0, 1, 2]}, ["energy", "helicity"]),
    "stratified": (3, {"scalars": {"theta": STABLE}}, ["energy + theta_potential_energy"]),
    "beta": (
        2,
        {"beta": 3, "scalars": {"theta": {"diffusivity": 0}}},
        ["energy", "enstrophy", "theta_variance"],
    ),
    "mhd": (
        3,
        {"magnetic": {"diffusivity": 0}},
        ["energy + magnetic_energy", "cross_helicity", "magnetic_helicity"],
    ),
    "plane-mhd": (
        2,
        {"magnetic": {"diffusivity": 0}},
        ["energy + magnetic_energy", "cross_helicity", "magnetic_potential_squared"],
    ),
}


@pytest.mark.parametrize("name", IDEAL)
def test_ideal_invariants_are_conserved(whorl, name):
    dims, physics, invariants = IDEAL[name]
    fields = ["velocity", *physics.get("scalars", ()), *(physics.keys() & {"magnetic"})]
    case = {
        "grid": {
            "points": [12, 15, 10][:dims],
            "dealias": "spherical" if "mhd" in name else "two-thirds",
        },
        "physics": {"viscosity": 0} | physics,
        "initial": {field: noise() for field in fields},
        "time": {"end": 0.5, "dt": 0.002},
    }
    run(whorl, case)
    series = whorl.table("out")
    assert np.ptp(series["enstrophy" if dims == 3 else "palinstrophy"]) > 1e-3
    for invariant in invariants:
        assert np.ptp(eval(invariant, {}, series)) < 1e-10, invariant


# u = (cos(2t) sin y, sin(3t) sin 2x), whose nonlinear term is not a gradient.
MANUFACTURED = [
    "(0.1*cos(2*t) - 2*sin(2*t))*sin(y) + cos(2*t)*sin(3*t)*sin(2*x)*cos(y)",
    "(0.4*sin(3*t) + 3*cos(3*t))*sin(2*x) + 2*cos(2*t)*sin(3*t)*sin(y)*cos(2*x)",
]


@pytest.mark.parametrize(
    ("scheme", "order", "dealias"),
    [
        ("rk4", 4, "two-thirds"),
        ("rk3", 3, "spherical"),
        ("rk2", 2, "two-thirds"),
        ("rk4", 4, "phase-shift"),
    ],
)
def test_each_scheme_keeps_its_order_under_a_varying_force(whorl, scheme, order, dealias):
    errors = []
    for dt in (0.02, 0.01):
        case = {
            "grid": {"points": [24, 18], "dealias": dealias},
            "physics": {"viscosity": 0.1},
            "initial": {"velocity": ["sin(y)", 0]},
            "forcing": {"velocity": MANUFACTURED},
            "time": {"end": 1, "dt": dt, "scheme": scheme},
            "output": {"snapshots": {"every": 1}},
        }
        run(whorl, case, output=f"out{dt}")
        last = snapshots(whorl, f"out{dt}")[-1]
        exact = np.cos(2) * np.sin(last["y"])[:, None], np.sin(3) * np.sin(2 * last["x"])
        errors.append(np.hypot(last["u"] - exact[0], last["v"] - exact[1]).max())
    assert np.log2(errors[0] / errors[1]) == pytest.approx(order, abs=0.1)


def test_a_coefficient_below_single_precision_still_damps(whorl):
    case = {
        "grid": {"points": [8, 64], "length": 2e-2 * np.pi},
        "physics": {"viscosity": 0, "hyperviscosity": {"laplacian_power": 8, "coefficient": 1e-48}},
        "initial": {"velocity": ["1e-6*sin(1000*y)", 0]},
        "time": {"end": 1},
        "run": {"precision": "single"},
    }
    run(whorl, case)
    energy = whorl.table("out")["energy"]
    assert energy[-1] / energy[0] == pytest.approx(np.exp(-2), rel=1e-4)
