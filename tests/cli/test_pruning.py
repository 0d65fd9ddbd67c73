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
def test_a_run_that_takes_no_step_deletes_nothing(whorl, stop):
    whorl.run("out", settings=MANY | {"time.end": 0.93})
    before = whorl.tree("out")
    if stop == "STOP":
        (whorl.folder / "out/STOP").touch()
    code = {"--max-steps=0": 75, "STOP": 76}.get(stop, 1)
    whorl.run("out", *([] if stop == "STOP" else [stop]), code=code, settings={"time.end": 2})
    after = whorl.tree("out")
    for name in before.keys() - {".whorl", "run.log", "settings.yaml", "snapshots.xdmf"}:
        assert before[name] in after.values(), name


def test_an_end_at_the_checkpoint_keeps_the_later_rows_and_snapshots(whorl):
    whorl.run("out", settings={"checkpoint": "{every: 0.5}"})
    whorl.checkpoints("out")[-1].unlink()
    before = whorl.tree("out")
    whorl.run("out", settings={"time.end": 0.5})
    after = whorl.tree("out")
    assert after["series.csv.aside"] == before["series.csv"]
    assert whorl.table("out")["time"][-1] == 0.5
    assert after["snapshots/000004.h5.aside-1"] == before["snapshots/000004.h5"]


def test_a_checkpoint_of_another_run_is_spared(whorl):
    whorl.run("other", "--max-steps", 1, code=75)
    whorl.run("out", "--max-steps", 7, code=75)
    stranger = shutil.copy(whorl.checkpoints("other")[0], whorl.folder / "out/checkpoints")
    whorl.run("out")
    assert [str(path) for path in whorl.checkpoints("out")[:-2]] == [str(stranger)]


def copy_with_linked_checkpoints(whorl, *options, **more):
    for name in "out", "scratch":
        (whorl.folder / name).mkdir()
    (whorl.folder / "out/checkpoints").symlink_to(whorl.folder / "scratch")
    whorl.run("out", *options, **more)
    shutil.copytree(whorl.folder / "out", whorl.folder / "copy", symlinks=True)


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_a_copy_with_linked_checkpoints_leaves_the_originals_alone(whorl, options):
    copy_with_linked_checkpoints(whorl)
    original = {path: path.read_bytes() for path in whorl.checkpoints("out")}
    assert len(original) == 2

    for end in 2, 3:
        whorl.run("copy", *options, settings={"time.end": end})
    assert {path: path.read_bytes() for path in whorl.checkpoints("out")} == original
    assert len(names(whorl, "copy")) == (2 if options else 3)
    assert "Finished earlier" in whorl.run("out")
    whorl.run("out", settings={"time.end": 3})
    assert len(names(whorl, "out")) == 2
    assert whorl.results("out") == whorl.results("copy")


@pytest.mark.parametrize(
    ("keep", "ranks", "start"), [(2, 1, "starts again"), (100, 2, "step-000000007.h5: step 7")]
)
def test_a_copy_ignores_what_the_original_wrote_later(whorl, unbroken, keep, ranks, start):
    settings = {"checkpoint.keep": keep}
    copy_with_linked_checkpoints(whorl, "--max-steps", 7, code=75, settings=settings)
    whorl.run("out", settings=settings)
    original = {path: path.read_bytes() for path in whorl.checkpoints("out")}
    whorl.refuse("child", "--from", "copy", "--set=time.end=2")
    assert start in whorl.run("copy", ranks=ranks, settings=settings)
    assert whorl.results("copy") == unbroken
    assert {path: path.read_bytes() for path in whorl.checkpoints("out")} == original


def test_a_finished_copy_keeps_its_results_when_the_original_prunes(whorl):
    copy_with_linked_checkpoints(whorl)
    whorl.run("out", settings={"time.end": 2})
    assert "no checkpoint to resume from" in whorl.refuse("copy")


def test_a_checkpoint_that_is_put_back_stays(whorl):
    whorl.run("out", "--max-steps", 12, code=75)
    backup = {path: path.read_bytes() for path in whorl.checkpoints("out")}
    whorl.run("out", settings={"time.end": 2})
    for path, content in backup.items():
        assert not path.exists()
        path.write_bytes(content)
    whorl.run("out", settings={"time.end": 3})
    assert whorl.checkpoints("out")[:-2] == list(backup)
    whorl.run("out", "--overwrite")
    assert len(names(whorl, "out")) == 2


@pytest.mark.parametrize("ends_early", [False, True])
def test_rolling_back_again_and_again_loses_no_row(whorl, ends_early):
    settings = MANY | {"time": "{end: 1, dt: 0.05}"}
    whorl.run("out", settings=settings)
    whole = whorl.tree("out")["series.csv"]
    for path in whorl.checkpoints("out")[3:]:
        path.unlink()
    if ends_early:  # at the checkpoint, with a final row that the whole table lacks
        whorl.run("out", settings=settings | {"time.end": 0.45})
    else:
        whorl.run("out", "--max-steps=0", code=75, settings=settings)
    shorter = whorl.tree("out")["series.csv"]
    whorl.checkpoints("out")[-1].unlink()
    whorl.run("out", "--max-steps=0", code=75, settings=settings)
    waiting = [path.read_bytes() for path in whorl.folder.glob("out/series.csv.aside*")]
    assert waiting.count(whole) == 1
    assert any(text.startswith(shorter) for text in waiting)
    whorl.run("out", settings=settings)
    assert not list(whorl.folder.glob("out/series.csv.*"))
