"""whorl check refuses what whorl run does, in the same words, and writes nothing."""

import h5py
import numpy as np
import pytest

POISSON = "equation: poisson\ngrid: {points: [12, 10]}\npoisson: {source: sin(x)}\n"
POWER = "{constant_power: {power: 1, band: [%s]}}"
LONG_BOX = {"grid.length": "[1e6, 1, 1]", "initial": "null"}
# Finite but for one point, which is on no line that the review of formulas looks along.
ONE_BAD_POINT = "log(abs(x - 7*pi/6) + abs(y - 1.2*pi) + abs(z - 11*pi/16) - 1e-3)"


def nothing(whorl):
    pass


def poisson(whorl):
    (whorl.folder / "case.yaml").write_text(POISSON)


def finished(whorl):
    whorl.run("out")


def finished_then_poisson(whorl):
    finished(whorl)
    poisson(whorl)


def solved(whorl):
    poisson(whorl)
    finished(whorl)


def parent(whorl):
    whorl.run("parent")


def unfinished_parent(whorl):
    whorl.run("parent", "--max-steps", 1, code=75)


def replaced_parent(whorl):
    parent(whorl)
    whorl.run("out", "--from", "parent", settings={"time.end": 1.1})
    whorl.run("parent", "--overwrite", settings={"physics.viscosity": 1})


def without_checkpoints(whorl):
    finished(whorl)
    for path in whorl.checkpoints("out"):
        path.unlink()


def damaged_checkpoints(whorl):
    finished(whorl)
    for path in whorl.checkpoints("out"):
        path.write_bytes(path.read_bytes()[:-9])


def foreign_series(whorl):
    (whorl.folder / "out").mkdir()
    (whorl.folder / "out" / "series.csv").write_text("mine\n")


def file_with_a_hole(whorl):
    values = np.ones((16, 10, 12))
    values[11, 3, 7] = np.nan
    with h5py.File(whorl.folder / "c.h5", "w") as file:
        file["c"] = values


STEADY = {"time": "null", "output": "null", "checkpoint": "null", "steady": "{}"}
SCALAR = {"physics.scalars": "{c: {}}"}
FROM_FILE = SCALAR | {"initial.c": "{file: c.h5, dataset: c}"}
# What is there beforehand, further arguments, settings, and a part of the message.
REFUSALS = [
    (nothing, "", {"output.series.every": 1e-15}, "round-off"),
    (nothing, "", {"grid.length": 1e26, "run.precision": "single"}, "other units"),
    (nothing, "", {"grid.length": 1e-19, "run.precision": "single"}, "other units"),
    (nothing, "", {"grid.points": "[16384, 16384, 16384]"}, "of memory"),
    (
        nothing,
        "",
        {"physics.scalars": "{theta: {gradient: [0, 0, 1]}}", "physics.scalars.thta": "{}"},
        "theta",
    ),
    (
        nothing,
        "",
        {"grid": "{points: [8, 8]}", "initial": "null", "physics.scalars.enstrophy": "{}"},
        "two columns named 'enstrophy_",
    ),
    (nothing, "", LONG_BOX | {"output.spectra": "{every: 1}"}, "shells"),
    (nothing, "", LONG_BOX | {"output.statistics": "{every: 1}"}, "shells"),
    (nothing, "", {"forcing.velocity": POWER % "90, 91"}, "holds no mode"),
    (nothing, "", {"forcing.velocity": POWER % "1, 2", "initial": "null"}, "energy"),
    (
        nothing,
        "",
        {"grid.points": "[2, 2, 2]", "initial.velocity": "{random: {energy: 1, peak: 1}}"},
        "keeps no mode",
    ),
    (nothing, "", SCALAR | {"initial.c": ONE_BAD_POINT}, "not finite at"),
    (nothing, "", SCALAR | {"forcing.c": ONE_BAD_POINT}, "not finite at"),
    (nothing, "", FROM_FILE, "c.h5"),
    (file_with_a_hole, "", FROM_FILE, "dataset 'c'"),
    (parent, "--from parent", {"grid.length": 1}, "a branch cannot change"),
    (parent, "--from parent", {"time.end": 0.5}, "already at t = 1"),
    (replaced_parent, "--from parent", {"time.end": 1.1}, "been replaced"),
    (finished, "", {"physics.viscosity": 1}, "settings differ"),
    (finished, "", {"time.end": 0.5}, "already at t = 1"),
    (finished, "--overwrite --from out", {}, "--overwrite is refused"),
    (without_checkpoints, "", {}, "no checkpoint to resume"),
    (damaged_checkpoints, "", {}, "no sound checkpoint"),
    (foreign_series, "", {}, "not written by Whorl"),
    (poisson, "", {"poisson.source": "1 + sin(x)"}, "has a mean of"),
    (poisson, "", {"poisson.source": "1e200*sin(x)"}, "too large"),
    (solved, "", {"poisson.source": "cos(x)"}, "other settings"),
    (finished_then_poisson, "", {}, "results of a flow"),
]
PETSC_REFUSALS = [
    (poisson, "", {"poisson.coefficient": "0.5 + sin(y)"}, "must be positive"),
    (poisson, "-- -ksp_type guess", {"poisson.coefficient": "2 + sin(y)"}, "guess"),
    (nothing, "-- -ts_type beuler", {"time": "{end: 1, scheme: petsc}"}, "not among"),
    (nothing, "-- -ts_max_time 3", {"time": "{end: 1, scheme: petsc}"}, "keeps the clock"),
    (nothing, "-- -snes_rtol 0.1", STEADY, "steady.tolerance ends the search"),
]


def refuse_alike(whorl, prepare, arguments, settings, cause, ranks=1):
    prepare(whorl)
    before = whorl.tree()
    words = ["case.yaml", "-o", "out", *(f"--set={key}={value}" for key, value in settings.items())]
    checked, ran = (
        whorl(command, *words, *arguments.split(), code=2, ranks=ranks)
        .partition("error: ")[2]
        .partition("\n---")[0]  # where the launcher's own words start
        for command in ("check", "run")
    )
    assert cause in checked
    assert checked == ran
    assert whorl.tree() == before


@pytest.mark.parametrize("row", REFUSALS, ids=lambda row: row[-1])
def test_check_and_run_refuse_alike(whorl, row):
    refuse_alike(whorl, *row)


@pytest.mark.parametrize("row", PETSC_REFUSALS, ids=lambda row: row[-1])
def test_they_refuse_alike_with_petsc(whorl, with_petsc, row):
    refuse_alike(whorl, *row)


def test_they_refuse_alike_on_several_ranks(whorl):
    refuse_alike(whorl, nothing, "", SCALAR | {"initial.c": ONE_BAD_POINT}, "not finite", ranks=3)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("prepare", "arguments"),
    [
        (nothing, ""),
        (poisson, ""),
        (solved, ""),
        (finished, "--set time.end=2"),
        (finished, "--set physics.viscosity=1 --overwrite"),
        (parent, "--from parent --set time.end=2"),
    ],
)
def test_a_check_that_passes_changes_nothing(whorl, prepare, arguments):
    prepare(whorl)
    before = whorl.tree()
    assert "Not checked" not in whorl("check", "case.yaml", "-o", "out", *arguments.split())
    assert whorl.tree() == before


def test_a_resumed_run_needs_its_initial_file_no_more(whorl):
    with h5py.File(whorl.folder / "c.h5", "w") as file:
        file["c"] = np.ones((16, 10, 12))
    whorl.run("out", "--max-steps", 1, settings=FROM_FILE, code=75)
    (whorl.folder / "c.h5").unlink()
    assert "# Memory" in whorl("check", "case.yaml", "-o", "out", settings=FROM_FILE)


@pytest.mark.parametrize("output", ["case.yaml/out", "case.yaml/deep/out"])
def test_a_folder_that_cannot_be_made_is_refused(whorl, output):
    for command in "check", "run":
        assert "could not" in whorl(command, "case.yaml", "-o", output, code=1)


def test_a_folder_in_use_is_refused_and_its_run_goes_on(whorl):
    settings = {"time.end": 1e9, "output.snapshots": "null", "checkpoint.steps": 10**9}
    process = whorl.start("run", "case.yaml", "-o", "out", "--quiet", settings=settings)
    assert whorl.wait_for((whorl.folder / "out" / "series.csv").exists, process)
    assert "in use" in whorl("check", "case.yaml", "-o", "out", settings=settings, code=1)
    (whorl.folder / "out" / "STOP").touch()
    whorl.finish(process, 76)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [("--ranks=2", "--ranks describes"), ("--set=grid.points=[288,256,256]", "the grid is large")],
)
def test_what_is_not_checked_is_said(whorl, arguments, reason):
    at_rest = {"forcing.velocity": POWER % "1, 2", "initial": "null"}
    assert f"# Not checked, because {reason}" in whorl(
        "check", "case.yaml", arguments, settings=at_rest
    )
    settings = LONG_BOX | {"output.spectra": "{every: 1}"}
    assert "shells" in whorl("check", "case.yaml", arguments, settings=settings, code=2)


@pytest.mark.parametrize(
    ("prepare", "cause"), [(nothing, "does not exist"), (unfinished_parent, "has not finished")]
)
def test_a_parent_that_may_yet_come_gets_a_warning(whorl, prepare, cause):
    prepare(whorl)
    printed = whorl("check", "case.yaml", "--from=parent")
    assert "warning: this case cannot start yet" in printed
    assert cause in printed
