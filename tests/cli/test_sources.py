"""A result never passes for the answer to an input that has since been replaced."""

import shlex
import shutil

import h5py
import numpy as np
import pytest

FROM_FILE = """\
grid: {points: [12, 9]}
initial: {vorticity: {file: in.h5, dataset: w}}
time: {end: 1, dt: 0.1}
"""


def write_vorticity(whorl, factor, name="w"):
    with h5py.File(whorl.folder / "in.h5", "w") as file:
        file[name] = factor * np.sin(np.arange(12) * np.pi / 6) * np.ones((9, 1))


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("replacement", [(5, "w"), (1, "other")])
def test_a_replaced_initial_file(whorl, ranks, replacement):
    (whorl.folder / "case.yaml").write_text(FROM_FILE)
    write_vorticity(whorl, 1)
    whorl.run("done")
    whorl.run("going", "--max-steps", 3, code=75)
    write_vorticity(whorl, 1)
    assert "Finished earlier" in whorl.run("done", ranks=ranks)

    write_vorticity(whorl, *replacement)
    for settings in {}, {"time.end": 2}:
        printed = whorl.refuse("done", ranks=ranks, settings=settings)
        assert "in.h5 has been replaced" in printed
        assert "--overwrite" in printed
    assert "warning: the initial file in.h5 has been replaced" in whorl.run("going", ranks=ranks)
    assert whorl.results("going") == whorl.results("done")
    assert "has been replaced" in whorl.refuse("going")

    (whorl.folder / "in.h5").unlink()
    assert "replaced" not in whorl.run("done", ranks=ranks, settings={"time.end": 2})
    write_vorticity(whorl, 5)
    whorl.run("done", "--overwrite")
    assert whorl.table("done")["enstrophy"][-1] == pytest.approx(6.25)


def branch(whorl, output, *options, parent="parent", call="run", **more):
    return getattr(whorl, call)(output, "--from", parent, "--set=time.end=1.3", *options, **more)


def test_a_parent_that_is_extended_pruned_repeated_or_gone_is_the_same(whorl):
    whorl.run("parent")
    branch(whorl, "child")
    start = whorl.checkpoints("parent")[-1]
    whorl.run("parent", "--overwrite")
    assert "Finished earlier" in branch(whorl, "child")
    whorl.run("parent", "--max-steps", 12, code=75, settings={"time.end": 2})
    assert not start.exists()
    assert "Finished earlier" in branch(whorl, "child", ranks=2)
    for end in 2, 3:
        whorl.run("parent", settings={"time.end": end})
        assert "Finished earlier" in branch(whorl, "child")
    shutil.rmtree(whorl.folder / "parent")
    assert "Finished earlier" in branch(whorl, "child")


@pytest.mark.parametrize("end", [0.5, 1, 2])
def test_a_replaced_parent(whorl, end):
    whorl.run("parent")
    branch(whorl, "done")
    branch(whorl, "going", "--max-steps", 2, code=75)
    whorl.run("parent", "--overwrite", settings={"physics.viscosity": 0.03, "time.end": end})
    assert "the parent parent has been replaced" in branch(whorl, "done", call="refuse", ranks=2)
    assert "warning: the parent parent has been replaced" in branch(whorl, "going")
    assert whorl.results("going") == whorl.results("done")


def test_a_parent_under_way_is_known_by_its_settings(whorl):
    whorl.run("parent")
    branch(whorl, "child")
    early = ("parent", "--overwrite", "--max-steps", 5)
    whorl.run(*early, code=75, settings={"physics.viscosity": 0.1})
    assert "has been replaced" in branch(whorl, "child", call="refuse")
    whorl.run(*early, code=75, settings={"time.end": 3, "title": "again", "checkpoint.keep": 1})
    assert "Finished earlier" in branch(whorl, "child")
    whorl.run("parent", settings={"time.end": 3})
    assert "Finished earlier" in branch(whorl, "child", ranks=2)
    whorl.run("parent", "--overwrite", settings={"time.end": 0.5})
    assert "has been replaced" in branch(whorl, "child", call="refuse")


def test_a_parent_redone_from_other_values_is_replaced(whorl):
    (whorl.folder / "case.yaml").write_text(FROM_FILE)
    write_vorticity(whorl, 1)
    whorl.run("parent")
    branch(whorl, "child")
    write_vorticity(whorl, 2)
    whorl.run("parent", "--overwrite", settings={"time.end": 3})
    assert "has been replaced" in branch(whorl, "child", call="refuse")


def test_a_replaced_checkpoint_file(whorl):
    whorl.run("parent")
    older, newer = whorl.checkpoints("parent")
    shutil.copy(newer, whorl.folder / "start.h5")
    branch(whorl, "done", parent="start.h5")
    assert "Finished earlier" in branch(whorl, "done", parent="start.h5")
    shutil.copy(older, whorl.folder / "start.h5")
    assert "has been replaced" in branch(whorl, "done", parent="start.h5", call="refuse")


AWKWARD = "it's a $run (1)"


def test_the_advice_to_branch_can_be_pasted(whorl):
    whorl.run(AWKWARD)
    change = {"physics.viscosity": 0.05, "time.end": 1.1}
    advice = whorl.refuse(AWKWARD, settings=change).split("add ")[1].split(";")[0]
    assert "Branching from " + AWKWARD in whorl(
        "run", "case.yaml", *shlex.split(advice), settings=change
    )


@pytest.mark.parametrize("title", ["a [b]", "long " * 500])
def test_the_command_after_a_blow_up_can_be_pasted(whorl, title):
    settings = {"time": "{end: 100, dt: 0.5}", "checkpoint": "{steps: 1}", "title": title}
    printed = whorl.run(AWKWARD, code=3, settings=settings | {"output": "{}", "run": "{}"})
    command = shlex.split(printed.split("add the change to:\n")[1].splitlines()[0])
    assert command[:2] == ["whorl", "run"]
    assert command[-2:] == ["-o", AWKWARD + "-branch"]
    assert "Branching from" in whorl(*command[1:], "--max-steps", 0, code=75)
