"""What users do to a folder while its run is live loses nothing, and harms no other run."""

import os
import re
import shutil
import signal
import time

import numpy as np
import pytest

ENDLESS = {"time.end": 1e6, "output.series": "{steps: 1}", "output.snapshots.every": 20}


def start(whorl, **options):
    process = whorl.start("run", "case.yaml", "-o", "out", settings=ENDLESS, **options)
    assert whorl.wait_for(lambda: rows(whorl, "out") > 20, process)
    return process


def rows(whorl, output):
    try:
        return (whorl.folder / output / "series.csv").read_bytes().count(b"\n")
    except FileNotFoundError:
        return 0


def stop(whorl, process, output):
    (whorl.folder / output / "STOP").touch()
    return whorl.finish(process, 76)


def has_every_row(whorl, output):
    steps = whorl.table(output)["step"]
    last = int(whorl.checkpoints(output)[-1].stem.removeprefix("step-"))
    return np.array_equal(steps, np.arange(last + 1))


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_run_follows_its_folder_and_spares_the_one_that_takes_its_name(whorl, ranks):
    process = start(whorl, ranks=ranks)
    (whorl.folder / "out").rename(whorl.folder / "put aside")
    whorl.run("out", settings={"physics.viscosity": 1})
    newcomer = whorl.tree("out")
    seen = rows(whorl, "put aside")
    assert whorl.wait_for(lambda: rows(whorl, "put aside") > seen + 50, process)
    assert f"-o '{whorl.folder.resolve()}/put aside'" in stop(whorl, process, "put aside")

    assert whorl.tree("out") == newcomer
    assert has_every_row(whorl, "put aside")
    assert "Stopped by" in (whorl.folder / "put aside/run.log").read_text()
    assert "Resuming" in whorl.run("put aside", "--max-steps", 1, code=75, settings=ENDLESS)


def test_a_run_whose_folder_is_deleted_ends_and_spares_the_new_one(whorl):
    process = start(whorl)
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    shutil.rmtree(whorl.folder / "out")
    whorl.run("out", settings={"physics.viscosity": 1})
    newcomer = whorl.tree("out")
    process.send_signal(signal.SIGCONT)
    assert "was deleted" in whorl.finish(process, 1)
    assert whorl.tree("out") == newcomer


def test_a_run_goes_on_when_its_snapshots_are_moved_away(whorl):
    process = start(whorl)
    (whorl.folder / "out/snapshots").rename(whorl.folder / "archive")
    assert whorl.wait_for(lambda: list(whorl.folder.glob("out/snapshots/*.h5")), process)
    assert "out/snapshots is gone" in stop(whorl, process, "out")
    assert has_every_row(whorl, "out")
    listed = set(re.findall(r"\d{6}\.h5", (whorl.folder / "out/snapshots.xdmf").read_text()))
    assert listed == {path.name for path in whorl.folder.glob("out/snapshots/*.h5")}


def test_a_message_names_a_file_where_it_is_now(whorl):
    process = start(whorl)
    (whorl.folder / "out").rename(whorl.folder / "moved")
    replace(whorl.folder / "moved/series.csv", b"# mine\n")
    assert "/moved/series.csv.1" in stop(whorl, process, "moved")


def replace(path, text):
    path.with_name("saved").write_bytes(text)
    path.with_name("saved").rename(path)


SAVES = {
    "replaced": replace,
    "in place": lambda path, text: path.write_bytes(text),
    "edited": lambda path, text: replace(path, b"# mine\n" + text),
    "deleted": lambda path, text: path.unlink(),
}


@pytest.mark.parametrize("how", SAVES)
def test_a_table_or_log_that_is_saved_over_loses_nothing(whorl, how):
    process = start(whorl)
    paths = [whorl.folder / "out" / name for name in ("series.csv", "run.log")]
    stale = [path.read_bytes() for path in paths]
    time.sleep(0.1)
    for path, text in zip(paths, stale, strict=True):
        SAVES[how](path, text)
    printed = stop(whorl, process, "out")

    assert has_every_row(whorl, "out")
    logged = paths[1].read_text().splitlines()
    assert sorted(logged) == sorted(printed.splitlines())
    if how == "edited":
        assert (whorl.folder / "out/series.csv.1").read_bytes() == b"# mine\n" + stale[0]
    if how in ("replaced", "deleted"):
        assert not list(whorl.folder.glob("out/*.1"))
    assert "warning: out/" not in whorl.run("out", "--max-steps", 1, code=75, settings=ENDLESS)
