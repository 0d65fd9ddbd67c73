"""A run removes only its own checkpoints, and only as it makes new ones."""

import shutil

import pytest

MANY = {"checkpoint": "{steps: 3, keep: 100}"}


def names(whorl, output):
    return [path.name for path in whorl.checkpoints(output)]


def test_a_lower_keep_spares_what_a_higher_one_kept(whorl):
    whorl.run("out", settings=MANY)
    kept = names(whorl, "out")
    assert len(kept) > 5
    whorl.run("out")
    assert names(whorl, "out") == kept
    for end in 2, 3:
        whorl.run("out", settings={"time.end": end})
        assert names(whorl, "out")[:-2] == kept


def test_pruning_goes_on_across_jobs_and_a_renamed_folder(whorl):
    whorl.run("first", "--max-steps", 12, code=75)
    (whorl.folder / "first").rename(whorl.folder / "out")
    whorl.run("out", ranks=2)
    assert len(names(whorl, "out")) == 2


@pytest.mark.parametrize("stop", ["--max-steps=0", "STOP", "--set=run.walltime=0.001s"])
def test_a_run_that_takes_no_step_changes_nothing(whorl, stop):
    whorl.run("out", settings=MANY | {"time.end": 0.93})
    before = whorl.tree()
    if stop == "STOP":
        (whorl.folder / "out/STOP").touch()
    code = {"--max-steps=0": 75, "STOP": 76}.get(stop, 1)
    whorl.run("out", *([] if stop == "STOP" else [stop]), code=code, settings={"time.end": 2})
    assert whorl.tree() == before


def test_an_end_at_the_checkpoint_keeps_the_later_rows_and_snapshots(whorl):
    whorl.run("out", settings={"checkpoint": "{every: 0.5}"})
    whorl.checkpoints("out")[-1].unlink()
    before = whorl.tree("out")
    whorl.run("out", settings={"time.end": 0.5})
    after = whorl.tree("out")
    assert after["series.csv.1"] == before["series.csv"]
    assert whorl.table("out")["time"][-1] == 0.5
    assert after["snapshots/000004.h5.aside-1"] == before["snapshots/000004.h5"]


def test_a_checkpoint_of_another_run_is_spared(whorl):
    whorl.run("other", "--max-steps", 1, code=75)
    whorl.run("out", "--max-steps", 7, code=75)
    stranger = shutil.copy(whorl.checkpoints("other")[0], whorl.folder / "out/checkpoints")
    whorl.run("out")
    assert [str(path) for path in whorl.checkpoints("out")[:-2]] == [str(stranger)]


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_a_copy_with_linked_checkpoints_leaves_the_originals_alone(whorl, options):
    for name in "out", "scratch":
        (whorl.folder / name).mkdir()
    (whorl.folder / "out/checkpoints").symlink_to(whorl.folder / "scratch")
    whorl.run("out")
    original = {path: path.read_bytes() for path in whorl.checkpoints("out")}
    assert len(original) == 2
    shutil.copytree(whorl.folder / "out", whorl.folder / "copy", symlinks=True)

    for end in 2, 3:
        whorl.run("copy", *options, settings={"time.end": end})
    assert {path: path.read_bytes() for path in whorl.checkpoints("out")} == original
    assert len(names(whorl, "copy")) == (2 if options else 3)
    assert "Finished earlier" in whorl.run("out")
    whorl.run("out", settings={"time.end": 3})
    assert len(names(whorl, "out")) == 2
    assert whorl.results("out") == whorl.results("copy")
