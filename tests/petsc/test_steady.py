"""steady: Newton-Krylov."""

import re

import numpy as np
import pytest
from conftest import ROOT

pytestmark = pytest.mark.usefixtures("with_petsc")

KOLMOGOROV = ROOT / "cases" / "kolmogorov-branch"

# A mean flow that nothing damps, and a force that leaves no symmetry.
COUPLED = """\
grid: {points: [14, 12, 10]}
physics:
  viscosity: 0.6
  rotation: [0, 0.2, 0.5]
  magnetic: {diffusivity: 0.8, background: [0.3, 0, 0.2]}
  scalars:
    theta: {diffusivity: 0.7, gradient: [0, 0, 1], buoyancy: [0, 0, 0.5]}
initial: {velocity: [0.25, -0.5, 0], theta: 2}
forcing:
  velocity: ["sin(y + 1) + cos(z)", "sin(z + x)", "cos(x + 2)*sin(y)"]
  theta: "cos(x - y)"
steady: {}
"""


def write(whorl, text):
    (whorl.folder / "case.yaml").write_text(text)


def state(whorl, output):
    fields = whorl.fields(max((whorl.folder / output / "snapshots").glob("*.h5")))
    return np.array([fields[name] for name in ("u", "v", "w", "bx", "by", "bz", "theta")])


def test_the_branch_of_kolmogorov_flow(whorl):
    whorl.run("start", case=KOLMOGOROV)
    parent, found = "start", {}
    for reynolds in (12, 14, 17, 20, 24, 28, 32, 36, 40):
        settings = {"steady": "{}", "constants.Re": reynolds}
        whorl.run(reynolds, "--from", parent, case=KOLMOGOROV, settings=settings)
        parent = str(reynolds)
        series = whorl.table(parent)
        assert series["step"] <= 5
        assert series["injection"] == pytest.approx(series["dissipation"], rel=1e-9)
        found[reynolds] = [*series["energy"], *series["dissipation"]]
    # From an independent solver. Stepping to t = 300 also gives 0.22922860399 for the second.
    assert found[12] == pytest.approx([0.1328902504, 0.2292286041], abs=2e-10)
    assert found[40] == pytest.approx([0.6146778985, 0.0795725312], abs=1e-10)

    # Near round-off, the search must not wander along the flow's translations.
    whorl.run("tight", "--from", "start", case=KOLMOGOROV, settings={"steady.tolerance": 1e-14})


@pytest.mark.quick
def test_a_coupled_state_stands_still_in_time(whorl):
    write(whorl, COUPLED)
    whorl.run("one")
    found = state(whorl, "one")
    np.testing.assert_allclose(found.mean((1, 2, 3)), [0.25, -0.5, 0, 0, 0, 0, 2], atol=1e-12)
    assert found.std((1, 2, 3)).min() > 0.01

    whorl.run("three", ranks=3)
    np.testing.assert_allclose(state(whorl, "three"), found, atol=1e-9)
    stepped = {"time": "{end: 0.1, dt: 0.001}", "output.snapshots": "{every: 1}"}
    whorl.run("stepped", "--from", "one", settings=stepped)
    np.testing.assert_allclose(state(whorl, "stepped"), found, atol=1e-9)


def test_a_trust_region_finds_the_same_state(whorl):
    write(whorl, COUPLED)
    whorl.run("search")
    process = whorl.start("run", "case.yaml", "-o", "region", "--", "-snes_type", "newtontr")
    printed = process.communicate()[0]
    if process.returncode == 2 and "transpose in this version of PETSc" in printed:
        pytest.skip("this PETSc has no matrix-free trust region, and the program says so")
    assert process.returncode == 0, printed
    np.testing.assert_allclose(state(whorl, "region"), state(whorl, "search"), atol=1e-8)


def test_stops_and_finished_runs(whorl):
    write(whorl, COUPLED)
    printed = whorl.run("whole")
    residuals = [float(number) for number in re.findall(r"residual ([^,\s]+)", printed)]
    assert residuals == sorted(residuals, reverse=True)
    assert residuals[0] > 0.1 > 1e-10 > residuals[-1]
    assert list(whorl.table("whole")["step"]) == [len(residuals) - 1]
    assert len(whorl.checkpoints("whole")) == 1

    before = whorl.tree("whole")
    assert "Finished earlier" in whorl.run("whole")
    assert whorl.tree("whole") == before
    assert "physics.viscosity" in whorl.refuse("whole", settings={"physics.viscosity": 1})

    whorl.run("parts", "--max-steps", 1, code=75)
    assert "has not finished" in whorl.refuse("child", "--from", "parts")
    assert "Newton step 0" not in whorl.run("parts")
    np.testing.assert_allclose(state(whorl, "parts"), state(whorl, "whole"), atol=1e-9)

    whorl.run("parts", settings={"output.spectra": "{steps: 1}"})
    assert len(whorl.table("parts")["step"]) == 1
    assert len(set(whorl.table("parts", "spectra.csv")["time"])) == 1


@pytest.mark.parametrize("speed", [1e-12, 1, 1e6])
def test_the_tolerance_has_no_units(whorl, speed):
    write(
        whorl,
        f"constants: {{U: {speed}}}\ngrid: {{points: [12, 12]}}\nphysics: {{viscosity: U/2}}\n"
        "initial: {velocity: [0, 'U*sin(x)/10']}\n"
        "forcing: {velocity: ['U^2*sin(2*y)', 0]}\nsteady: {}\n",
    )
    whorl.run("out")
    assert whorl.table("out")["energy"] / speed**2 == pytest.approx(1 / 16, rel=1e-9)


@pytest.mark.parametrize(
    ("text", "energy"),
    [
        ("physics: {viscosity: 1}", 0),
        ("physics: {viscosity: 1}\ninitial: {velocity: ['sin(2*y)', 'sin(x)']}", 0),
        ("initial: {vorticity: 'sin(x)*sin(y)'}", 1 / 16),
        ("physics: {viscosity: 1, drag: 0.5}\nforcing: {velocity: [1, 0]}", 2),
        (
            "physics: {viscosity: 0.5}\ninitial: {velocity: ['sin(y)', 0]}\n"
            "forcing: {velocity: {constant_power: {power: 0.1, band: [0.5, 1.2]}}}",
            0.1,
        ),
    ],
    ids=["rest", "decay", "inviscid", "drag", "constant power"],
)
def test_exact_states(whorl, text, energy):
    write(whorl, f"grid: {{points: [12, 12]}}\nsteady: {{}}\n{text}\n")
    whorl.run("out")
    assert whorl.table("out")["energy"] == pytest.approx(energy, rel=1e-9, abs=1e-30)


def test_no_convergence_gives_the_best_residual(whorl):
    write(whorl, COUPLED)
    printed = whorl.run("short", "--", "-snes_max_it", 1, code=3)
    reached = float(re.findall(r"step 1: residual ([^,]+)", printed)[0])
    assert float(re.findall(r"best residual was ([^,]+)", printed)[0]) == pytest.approx(
        reached, rel=0.01
    )
    assert whorl.checkpoints("short") == []
    assert len(whorl.table("short")["step"]) == 0
    whorl.run("short")

    pushed = {"forcing.velocity": "['1 + sin(y)', 0, 0]", "grid.points": [6, 6, 6]}
    assert "best residual" in whorl.run("pushed", settings=pushed, code=3)


def test_refusals(whorl):
    write(whorl, COUPLED)
    single = {"run.precision": "single"}
    assert "run.precision: double" in whorl.refuse("out", settings=single)
    assert "run.precision: double" in whorl("check", "case.yaml", settings=single, code=2)
    assert "steady.tolerance" in whorl.refuse("out", "--", "-snes_rtol", "1e-3")
    assert "transpose" in whorl.refuse("out", "--", "-snes_type", "newtontrdc")
    assert "nonsense" in whorl.refuse("out", "--", "-snes_type", "nonsense")


def test_a_steady_state_is_written_whatever_the_outputs_start(whorl):
    write(whorl, COUPLED + "output: {series: {every: 1, start: 5}, snapshots: {start: 5}}\n")
    whorl.run("out")
    assert len(whorl.table("out")["energy"]) == 1
    assert np.abs(state(whorl, "out")).max() > 0


def last_fields(whorl, output):
    return whorl.fields(max((whorl.folder / output / "snapshots").glob("*.h5")))


def sheared_scalar(diffusivity, x, y):
    """Solves sin(y) dc/dx = diffusivity laplacian(c) + sin(x), in the modes |ky| <= 6."""
    ky = np.arange(-6, 7)
    matrix = np.diag(diffusivity * (1.0 + ky**2)) + (np.eye(13, k=-1) - np.eye(13, k=1)) / 2
    modes = np.linalg.solve(matrix, 1.0 * (ky == 0))
    return np.imag(np.outer(np.exp(1j * np.outer(y, ky)) @ modes, np.exp(1j * x)))


@pytest.mark.parametrize(
    ("size", "diffusivity", "start", "ranks"),
    [
        (1e-12, 0.1, "0", 3),
        (1e-60, 0.1, "0", 1),
        (1e40, 0.1, "0", 1),
        (1e-12, 0.002, "0", 1),
        (1e-22, 0.1, "cos(x + y)", 1),
    ],
)
def test_a_passive_scalar_of_any_size(whorl, size, diffusivity, start, ranks):
    write(
        whorl,
        f"grid: {{points: [14, 20]}}\nsteady: {{}}\ninitial: {{c: '{start}'}}\n"
        f"physics: {{viscosity: 1, scalars: {{c: {{diffusivity: {diffusivity}}}}}}}\n"
        f"forcing: {{velocity: ['sin(y)', 0], c: '{size}*sin(x)'}}\n",
    )
    whorl.run("out", ranks=ranks)
    found = last_fields(whorl, "out")
    x, y = (2 * np.pi * np.arange(points) / points for points in (14, 20))
    exact = sheared_scalar(diffusivity, x, y)
    # The round-off in the start's mean stays, as nothing damps it.
    varying = found["c"] - found["c"].mean()
    np.testing.assert_allclose(varying / size, exact, atol=1e-8 * np.abs(exact).max())
    np.testing.assert_allclose(found["u"][:, 0], np.sin(y), atol=1e-9)
    if start == "0":
        assert whorl.table("out")["step"] <= 4


@pytest.mark.parametrize(("speed", "heat"), [(1, 1e-14), (1, 1e14), (1e-9, 1e9), (1e9, 1e-20)])
def test_coupled_fields_in_any_units(whorl, speed, heat):
    write(whorl, COUPLED)
    whorl.run("plain")
    write(
        whorl,
        f"constants: {{U: {speed}, T: {heat}}}\n"
        """\
grid: {points: [14, 12, 10]}
physics:
  viscosity: 0.6*U
  rotation: [0, 0.2*U, 0.5*U]
  magnetic: {diffusivity: 0.8*U, background: [0.3*U, 0, 0.2*U]}
  scalars:
    theta: {diffusivity: 0.7*U, gradient: [0, 0, T], buoyancy: [0, 0, 0.5*U^2/T]}
initial: {velocity: [0.25*U, -0.5*U, 0], theta: 2*T}
forcing:
  velocity: ["U^2*(sin(y + 1) + cos(z))", "U^2*sin(z + x)", "U^2*cos(x + 2)*sin(y)"]
  theta: "U*T*cos(x - y)"
steady: {}
""",
    )
    whorl.run("scaled")
    units = np.array(6 * [speed] + [heat]).reshape(-1, 1, 1, 1)
    np.testing.assert_allclose(state(whorl, "scaled") / units, state(whorl, "plain"), atol=1e-8)
    assert whorl.table("scaled")["step"] == whorl.table("plain")["step"]


# Each has exact fields, as (amplitude, shape, error allowed).
WEAK_FIELDS = {
    "induced magnetic field": (
        "physics: {viscosity: 1, magnetic: {diffusivity: 0.5, background: [0, 1e-15]}}\n"
        "forcing: {velocity: ['sin(y)', 0]}",
        {"u": (1, "sin", 1e-9), "bx": (2e-15, "cos", 1e-23)},
    ),
    "scalar from a weak gradient": (
        "physics: {viscosity: 1, scalars: {c: {diffusivity: 0.25, gradient: [1e-18, 0]}}}\n"
        "forcing: {velocity: ['sin(y)', 0]}",
        {"u": (1, "sin", 1e-9), "c": (-4e-18, "sin", 1e-26)},
    ),
    "flow from a weak buoyancy": (
        "physics: {viscosity: 2, scalars: {c: {diffusivity: 1, buoyancy: [1e-16, 0]}}}\n"
        "forcing: {c: 'sin(y)'}",
        {"c": (1, "sin", 1e-9), "u": (5e-17, "sin", 1e-25)},
    ),
    "fields that die in a forced flow": (
        "physics: {viscosity: 1, magnetic: {diffusivity: 1}, scalars: {c: {diffusivity: 0.3}}}\n"
        "initial: {c: '1e-20*cos(x + y)', magnetic: ['1e-9*sin(2*y)', '1e-9*sin(x)']}\n"
        "forcing: {velocity: ['sin(y)', 0]}",
        {"u": (1, "sin", 1e-9), "c": (0, "sin", 1e-35), "by": (0, "sin", 1e-24)},
    ),
    "weak scalar on a large mean": (
        "physics: {viscosity: 1, scalars: {c: {diffusivity: 0.5}}}\n"
        "initial: {c: 300}\nforcing: {velocity: ['sin(y)', 0], c: '1e-6*cos(y)'}",
        {"u": (1, "sin", 1e-9), "c": (2e-6, "cos", 1e-11)},
    ),
    "scalar in the round-off of a gradient force": (
        "physics: {viscosity: 1, scalars: {c: {diffusivity: 0.1}}}\n"
        "forcing: {velocity: ['sin(x + 2*y)', '2*sin(x + 2*y)'], c: '1e-12*sin(y)'}",
        {"u": (0, "sin", 1e-14), "c": (1e-11, "sin", 1e-20)},
    ),
    "round-off of a hydrostatic balance": (
        "physics:\n  viscosity: 1\n  scalars:\n    c: {diffusivity: 1, buoyancy: [0.3, 0.6]}\n"
        "    d: {diffusivity: 1, gradient: [1, 0]}\nforcing: {c: '5*sin(x + 2*y)'}",
        {"u": (0, "sin", 1e-14), "d": (0, "sin", 1e-14)},
    ),
}


@pytest.mark.parametrize("name", WEAK_FIELDS)
def test_each_field_is_right_on_its_own_scale(whorl, name):
    text, exact = WEAK_FIELDS[name]
    write(whorl, f"grid: {{points: [10, 14]}}\nsteady: {{}}\n{text}\n")
    whorl.run("out")
    found = last_fields(whorl, "out")
    y = 2 * np.pi * np.arange(14)[:, None] / 14
    for field, (amplitude, shape, error) in exact.items():
        varying = found[field] - found[field].mean()
        assert np.abs(varying - amplitude * getattr(np, shape)(y)).max() <= error, field
    assert whorl.table("out")["step"] <= 8
