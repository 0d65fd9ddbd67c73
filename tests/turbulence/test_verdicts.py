"""A run says when its grid or its precision was too coarse, and when it grows without bound."""

import re

import numpy as np
import pytest
from campaign import noise, run, snapshots

DECAYING = {
    "grid": {"points": [30, 36]},
    "physics": {"viscosity": 0.005},
    "initial": {"velocity": noise(0.5, 3)},
    "time": {"end": 60},
}


def resolution(printed):
    return re.findall("^Resolution: .*", printed, re.MULTILINE)[-1]


def test_resolution_is_judged_whatever_the_outputs_and_across_stops(whorl):
    sparse = run(whorl, DECAYING | {"output": {"series": {"steps": 10**6}}})
    assert sparse.count("warning: the flow is under-resolved") == 1
    first, last = map(float, re.findall(r"t = ([0-9.]+)", resolution(sparse))[:2])
    assert 0 < first < 1.5
    assert 5 < last < 40

    run(whorl, DECAYING | {"output": {"series": {"steps": 1}}}, output="dense")
    whorl.run("pieces", "--max-steps", 37, code=75)
    for printed in whorl.run("dense", "--overwrite"), whorl.run("pieces", ranks=3):
        assert resolution(printed) == resolution(sparse)


def test_a_resolved_run_says_so(whorl):
    printed = run(whorl, DECAYING | {"physics": {"viscosity": 0.1}})
    assert "warning" not in printed
    assert "at most" in resolution(printed)


def test_a_formula_that_is_not_periodic_is_blamed_in_place_of_the_grid(whorl):
    printed = run(whorl, DECAYING | {"initial": {"velocity": ["y", 0]}, "time": {"end": 0.1}})
    assert "under-resolved" in printed
    assert "aise grid.points" not in printed


def test_a_steady_state_at_rest_is_resolved(whorl, with_petsc):
    case = {
        "grid": {"points": [21, 32]},
        "physics": {"viscosity": 1},
        "forcing": {"velocity": ["sin(x + 2*y)", "2*sin(x + 2*y)"]},
        "steady": {},
    }
    assert "under-resolved" not in run(whorl, case)


CONVECTION = {
    "physics": {
        "viscosity": 0.1,
        "scalars": {"heat": {"diffusivity": 0.1, "gradient": [0, -2], "buoyancy": [0, 1]}},
    },
    "initial": {"heat": "cos(x)/1000"},
}
AMPLIFIED = {"linear": {"rate": 0.5}}
RUNAWAYS = {
    "elevator": (CONVECTION, {"end": 200}, "mean gradient of heat"),
    "elevator on fixed steps": (CONVECTION, {"end": 200, "dt": 0.01}, "mean gradient of heat"),
    "linear force": (
        {"initial": {"velocity": ["sin(y)", 0]}, "forcing": {"velocity": AMPLIFIED}},
        {"end": 100},
        "forcing.velocity",
    ),
    "uniform force": ({"forcing": {"velocity": [1, 0]}}, {"end": 1e6}, "forcing.velocity"),
    "growing force": (
        {"physics": {"viscosity": 0.01}, "forcing": {"velocity": ["t*sin(y)", 0]}},
        {"end": 1e4},
        "forcing.velocity",
    ),
    "scalar": (
        {
            "physics": {"scalars": {"dye": {}}},
            "initial": {"dye": "sin(x)"},
            "forcing": {"dye": AMPLIFIED},
        },
        {"end": 1e4},
        "forcing.dye",
    ),
}


@pytest.mark.parametrize("name", RUNAWAYS)
@pytest.mark.parametrize("precision", ["double", "single"])
def test_growth_without_bound_ends_soon_with_its_cause(whorl, name, precision):
    case, time, cause = RUNAWAYS[name]
    case = case | {"grid": {"points": [8, 8]}, "time": time, "run": {"precision": precision}}
    printed = run(whorl, case, "--max-steps", 10000, code=3)
    assert "grows without bound" in printed
    assert cause in printed


@pytest.mark.parametrize(
    "case",
    [
        CONVECTION | {"time": {"end": 13}},
        CONVECTION | {"initial": {"heat": noise(1e-12)}, "time": {"end": 30}},
        {
            "physics": {"viscosity": 1e-3},
            "forcing": {"velocity": ["sin(y)/100", 0]},
            "time": {"end": 1e7},
        },
        {"forcing": {"velocity": ["exp(-((t - 3000)/1000)^2)/200", 0]}, "time": {"end": 1e7}},
    ],
    ids=["ends in time", "breaks up", "viscosity will balance it", "force will fade"],
)
def test_growth_that_may_end_is_left_alone(whorl, case):
    case = case | {"grid": {"points": [12, 12]}, "output": {"series": {"steps": 1000}}}
    code = 75 if case["time"]["end"] > 100 else 0
    run(whorl, case, "--max-steps", 40000, code=code)


@pytest.mark.parametrize("step", [{}, {"dt": 0.1}])
@pytest.mark.parametrize("third", [0.3333333, 0.3333334, 0.33333])
def test_schedules_that_nearly_coincide_share_a_state(whorl, third, step):
    case = {
        "grid": {"points": [8, 8]},
        "physics": {"viscosity": 0.1},
        "forcing": {"velocity": {"random": {"power": 0.1, "band": [1, 2]}}},
        "time": {"end": 3} | step,
        "output": {"series": {"steps": 1}, "spectra": {"every": 1}, "snapshots": {"every": third}},
    }
    run(whorl, case)
    assert whorl.table("out")["dt"][1:].min() > 0.01
    assert set(whorl.table("out", "spectra.csv")["time"]) == {0, 1, 2, 3}
    times = [snapshot["time"] for snapshot in snapshots(whorl)]
    assert times == pytest.approx(np.arange(10) / 3, abs=1e-4)

    for end in 1, 2, 3:
        whorl.run("pieces", settings={"time.end": end})
    assert whorl.results("pieces") == whorl.results("out")


SHEAR = {"initial": {"velocity": ["sin(y)", 0]}}


def with_dye(formula):
    return {"physics": {"scalars": {"dye": {}}}, "initial": {"dye": formula}}


@pytest.mark.parametrize(
    ("case", "limit"),
    [
        (SHEAR | {"physics": {"viscosity": 5e-8}}, "round-off swallows"),
        (SHEAR | {"forcing": {"velocity": ["1e-7*sin(y)", 0]}}, "round-off swallows"),
        (with_dye("300 + sin(x)/1000"), "few digits"),
        (with_dye(3000) | {"forcing": {"dye": "1e-6*sin(x)"}}, "few digits"),
        (with_dye("1e-17*sin(x)"), "underflow"),
        (SHEAR, None),
        (SHEAR | {"physics": {"viscosity": 1e-3}}, None),
        (SHEAR | {"physics": {"viscosity": 0.1}, "forcing": {"velocity": ["sin(y)/5", 0]}}, None),
    ],
)
def test_single_precision_warns_where_it_cannot_follow(whorl, case, limit):
    case = case | {"grid": {"points": [16, 16]}, "time": {"end": 5000}}
    printed = run(whorl, case | {"run": {"precision": "single"}})
    assert printed.count("single precision cannot") == (limit is not None)
    assert limit is None or limit in printed
    assert "warning" not in run(whorl, case, output="double")
