"""Warnings of formulas that the grid cannot hold, and of parts of fields that are dropped."""

import json
import re

import numpy as np
import pytest
from conftest import ROOT

BLOB = "exp(-((x - pi)^2 + (y - pi)^2))"


def write(whorl, points, **sections):
    case = {
        "grid": {"points": points},
        "physics": {"viscosity": 0.1, "scalars": {"c": {"diffusivity": 0.1}}},
        "time": {"end": 0.01, "dt": 0.01},
    }
    (whorl.folder / "case.yaml").write_text(json.dumps(case | sections))


def warnings_in(printed):
    """Those about the inputs. Whether the flow is resolved is another matter."""
    return [line for line in re.findall(r"warning: (.*)", printed) if "resolved" not in line]


def run(whorl, points, output="out", ranks=1, **sections):
    write(whorl, points, **sections)
    return warnings_in(whorl.run(output, ranks=ranks))


def percent(warning, of):
    return float(re.search(rf"([^ ]+)% of {of}", warning)[1])


@pytest.mark.parametrize(
    ("points", "formula", "verdict"),
    [
        ([14, 32], "sin(30*y)", "is aliased along y:"),  # lands on a kept mode
        ([14, 32], "sin(20*y)", "is aliased along y:"),  # on a truncated one
        ([14, 32], "cos(32*y)", "is aliased along y:"),  # on the mean
        ([14, 32], "sin(32*y)", "is aliased along y:"),  # on zero
        ([14, 32], "sin(16*y)", "is aliased along y:"),
        ([15, 11], "sin(8*x)*cos(y)", "is aliased along x:"),
        ([15, 11], "sin(15*x)*sin(22*y)", "is aliased along x and y:"),
        ([15, 11], "1e6 + sin(y) + 0.02*cos(301*x)", "is aliased along x:"),
        ([10, 9, 14], "1e-30*cos(x)*sin(13*z)", "is aliased along z:"),
        ([96, 90], "exp(-20*((x - 2)^2 + (y - 4)^2))*sin(90*x)", "is aliased along x:"),
        ([15, 11], "y", "is not periodic along y:"),
        ([15, 11], "sin(1.5*x + 1)", "is not periodic along x:"),
        ([15, 11], "y*(2*pi - y)", "is not periodic along y:"),  # only in its slope
        ([40, 42], "exp(-4*(x^2 + y^2))", "is not periodic along x and y:"),
        ([10, 9, 14], "sin(x)*tanh(z - 3)", "is not periodic along z:"),
        ([15, 11], "y < 2 ? 1 : 0", "is not periodic along y:"),
        ([30, 33], "(x - 3)^2 + (y - 2)^2 < 1", "jumps by 100% of its range along x and y,"),
        ([15, 11], "sign(sin(y))", "jumps by"),
    ],
)
def test_a_flawed_formula_gets_one_warning(whorl, points, formula, verdict):
    (warning,) = run(whorl, points, initial={"c": formula})
    assert warning.startswith(f"initial.c {verdict}")
    assert ("Raise grid.points" in warning) == ("aliased" in verdict)
    assert warnings_in(whorl("check", "case.yaml")) == [warning]


@pytest.mark.parametrize(
    ("points", "formula"),
    [
        ([15, 32], "sin(4*x)*cos(10*y + 1)"),
        ([33, 30], BLOB),
        ([33, 30], "exp(-((x - pi)^2 + (y - pi)^2)/2)"),
        ([150, 140], "exp(-30*((x - 1)^2 + (y - 5.2)^2))"),
        ([21, 20, 25], "exp(sin(x) + cos(y - z))"),
        ([9, 600], "abs(sin(y/2))"),
        ([9, 9000], "sin(2900*y)"),
        ([9, 10], "1e9 + sin(x)"),
        ([9, 10], "0.1 + 0*x"),
    ],
)
@pytest.mark.parametrize("precision", ["single", "double"])
def test_a_resolved_periodic_formula_gets_none(whorl, points, formula, precision):
    assert run(whorl, points, initial={"c": formula}, run={"precision": precision}) == []


def test_the_terms_of_a_sum_are_judged_together(whorl):
    write(whorl, [9, 10], initial={"c": {"sum": ["sin(x) + y", "-y"]}})
    assert warnings_in(whorl("check", "case.yaml", "--ranks", 1)) == []


@pytest.mark.parametrize("case", sorted((ROOT / "cases").glob("*/case.yaml")), ids=str)
def test_the_shipped_formulas_are_sound(whorl, case):
    assert not re.search("alias|not periodic", " ".join(warnings_in(whorl("check", case))))


@pytest.mark.quick
def test_any_ranks_give_the_same_warnings(whorl):
    sections = {
        "initial": {"velocity": ["z", "sin(9*x)", 0], "c": "abs(y - 3) < 1"},
        "forcing": {"velocity": ["sin(5*z)", 0, "sin(z)"], "c": "t*cos(11*y)"},
    }
    alone = run(whorl, [10, 11, 14], **sections)
    assert [warning.split(":")[0].split(",")[0] for warning in alone] == [
        "forcing velocity",
        "forcing velocity",
        "initial.velocity is not periodic along z",
        "initial.velocity is aliased along x",
        "initial.c jumps by 100% of its range along y",
        "forcing.c is aliased along y",
    ]
    assert run(whorl, [10, 11, 14], "three", ranks=3, **sections) == alone


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("sin(13*y)", "is aliased along y"),
        ("sin(t)*sin(13*y)", "is aliased along y"),
        ("(t > 1)*sin(14*y)", "is aliased along y"),
        ("(t > 1)*y", "is not periodic along y"),
        ("sin(y - t)", None),
    ],
)
def test_a_force_is_watched_through_the_run(whorl, formula, verdict):
    found = run(whorl, [9, 14], forcing={"velocity": [formula, 0]}, time={"end": 2, "dt": 0.01})
    expected = [f"forcing.velocity {verdict}"] if verdict else []
    assert [warning.split(":")[0] for warning in found] == expected


@pytest.mark.parametrize(
    ("points", "boundaries", "source", "verdict"),
    [
        ([18, 15], ["periodic", "periodic"], "sin(17*x)", "is aliased along x"),
        ([18, 15], ["dirichlet", "periodic"], "x*y", "is not periodic along y"),
        ([18, 15], ["periodic", "dirichlet"], "sin(13*y)", "is aliased along y"),
        ([20001], ["periodic"], "sin(20000*x)", "is aliased along x"),
        ([18, 15], ["dirichlet", "neumann"], "exp(x/2)*y^2 + sin(3*x)", None),
        ([8, 9], ["dirichlet", "neumann"], "x + y", None),
    ],
)
def test_a_poisson_source(whorl, points, boundaries, source, verdict):
    case = {
        "equation": "poisson",
        "grid": {"points": points, "boundaries": boundaries},
        "poisson": {"source": source, "screening": 1},
    }
    (whorl.folder / "case.yaml").write_text(json.dumps(case))
    found = warnings_in(whorl.run("out"))
    expected = [f"poisson.source {verdict}"] if verdict else []
    assert [warning.split(":")[0] for warning in found] == expected
    assert warnings_in(whorl("check", "case.yaml")) == found


def test_the_mean_of_a_vorticity(whorl):
    (warning,) = run(whorl, [33, 30], ranks=3, initial={"vorticity": BLOB})
    # The mean is 1 / (4 pi), and the mean square 1 / (8 pi).
    assert warning.startswith("initial.vorticity: its mean of 0.07957")
    assert percent(warning, "its mean square") == pytest.approx(100 / (2 * np.pi), abs=0.05)
    balanced = {"sum": [BLOB, "-1/(4*pi)"]}
    assert run(whorl, [33, 30], "balanced", initial={"vorticity": balanced}) == []


def test_a_large_mean_hides_no_loss(whorl):
    initial = {"velocity": ["1e4 + sin(x) + 2*sin(y)", 0], "c": "1e4 + sin(x) + 2*sin(6*y)"}
    projection, truncation = run(whorl, [9, 14], initial=initial, time={"end": 1e-9})
    assert projection.startswith("initial velocity: projection")
    assert percent(projection, "its variance") == 20
    assert truncation.startswith("initial c: truncation")
    assert percent(truncation, "its variance") == 80


def test_a_random_field_beyond_the_cutoff(whorl):
    (warning,) = run(whorl, [33, 26], initial={"c": {"random": {"energy": 1, "peak": 9}}})
    kx, ky = np.meshgrid(*2 * [np.arange(-60, 61)])
    squares = np.hypot(kx, ky) ** 3 * np.exp(-2 * (kx**2 + ky**2) / 81)
    lost = squares[(abs(kx) > 10) | (abs(ky) > 8)].sum() / squares.sum()
    assert percent(warning, "a random spectrum") == pytest.approx(100 * lost, abs=1)
    assert run(whorl, [33, 26], "low", initial={"c": {"random": {"energy": 1, "peak": 4}}}) == []


@pytest.mark.parametrize("kind", ["random", "constant_power"])
def test_a_band_beyond_the_cutoff(whorl, kind):
    def force(high, output):
        forcing = {"velocity": {kind: {"power": 0.01, "band": [2, high]}}}
        return run(whorl, [14, 13, 10], output, initial=start, forcing=forcing)

    start = {"velocity": ["sin(2*y)", 0, 0]}
    (warning,) = force(5, "wide")
    k = np.array(np.meshgrid(*3 * [np.arange(-5, 6)]))
    inside = ((k**2).sum(0) >= 4) & ((k**2).sum(0) <= 25)
    dropped = (abs(k[0]) > 4) | (abs(k[1]) > 4) | (abs(k[2]) > 3)
    assert percent(warning, "the modes") == pytest.approx(100 * dropped[inside].mean(), abs=0.05)
    assert force(3, "narrow") == []


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_branch_says_what_it_drops(whorl, ranks):
    def branch(output, **settings):
        settings = {"time.end": 2e-9} | settings
        return warnings_in(whorl.run(output, "--from", "out", ranks=ranks, settings=settings))

    initial = {"velocity": ["sin(y) + 2*cos(6*z)", 0, "sin(x)"], "c": "3 + sin(4*x + 3*y) + cos(z)"}
    assert run(whorl, [14, 11, 20], initial=initial, time={"end": 1e-9, "dt": 1e-9}) == []
    assert branch("same") == branch("finer", **{"grid.points": [15, 16, 21]}) == []

    (velocity,) = branch("coarse", **{"grid.points": [14, 11, 15]})
    assert velocity.endswith("66.7% of the mean square of velocity")
    (scalar,) = branch("sphere", **{"grid.dealias": "spherical"})
    assert scalar.endswith("5% of the mean square and 50% of the variance of c")
    (left,) = branch("bare", **{"physics.scalars": "null"})
    assert "field c is left behind" in left
