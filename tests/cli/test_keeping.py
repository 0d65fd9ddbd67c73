"""What users keep in a run's folder, and results that nothing replaces, are never lost."""

import shutil

import h5py
import numpy as np
import pytest

LONGER = {"time.end": 1.3}
OFF_SCHEDULE = {"time.end": 0.9, "output.spectra": "{every: 0.5}"}


def kept(before, after, prefix):
    names = [name for name in before if name.startswith(prefix)]
    return names and all(after.get(name) == before[name] for name in names)


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
@pytest.mark.parametrize("archive", [shutil.move, shutil.copytree])
def test_an_archived_stream_is_left_alone(whorl, archive, options):
    whorl.run("out")
    out = whorl.folder / "out"
    archive(out / "snapshots", out / "old")
    (out / "old.xdmf").write_text((out / "snapshots.xdmf").read_text().replace("snapshots", "old"))
    before = whorl.tree("out")
    assert "old/000000.h5" in whorl.refuse(
        "out", *options, settings={**LONGER, "output.snapshots.name": "old"}
    )
    whorl.run("out", *options, settings=LONGER)
    assert kept(before, whorl.tree("out"), "old")


def test_a_stream_of_another_run_is_not_rolled_back(whorl):
    whorl.run("out")
    whorl.run("other", settings={"output.snapshots.name": "theirs"})
    for name in ("theirs", "theirs.xdmf"):
        shutil.move(whorl.folder / "other" / name, whorl.folder / "out")
    before = whorl.tree("out")
    whorl.run("out", settings=LONGER)
    assert kept(before, whorl.tree("out"), "theirs")


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_a_copy_among_the_snapshots_is_left_alone(whorl, options):
    whorl.run("out")
    shutil.copy(whorl.folder / "out/snapshots/000002.h5", whorl.folder / "out/snapshots/000100.h5")
    before = whorl.tree("out")
    whorl.run("out", *options, settings=LONGER)
    assert kept(before, whorl.tree("out"), "snapshots/000100.h5")


@pytest.mark.quick
@pytest.mark.parametrize("ranks", [1, 2])
def test_final_outputs_outlast_a_change_of_output(whorl, ranks):
    whorl.run("out", settings=OFF_SCHEDULE)
    finished = whorl.results("out")
    for change in (
        {"output.snapshots": "null", "output.spectra": "null"},
        {"output.snapshots.fields": "[u]"},
    ):
        whorl.run("out", settings={**OFF_SCHEDULE, **change}, ranks=ranks)
        assert whorl.results("out") == finished
    # They still give way to an extension.
    whorl.run("out", settings={**OFF_SCHEDULE, **LONGER})
    assert 0.9 not in whorl.table("out", "spectra.csv")["time"]
    assert whorl.fields("out/snapshots/000004.h5")["time"] == 1


def test_an_extension_keeps_the_end_of_what_it_drops(whorl):
    whorl.run("out", settings=OFF_SCHEDULE)
    before = whorl.tree("out")
    for end in (1.3, 1.4):
        whorl.run("out", settings={"time.end": end, "output.snapshots": "null"})
        assert kept(before, whorl.tree("out"), ("snapshots", "spectra.csv"))


@pytest.mark.parametrize("later_rows", [0, 20_000])
def test_a_note_after_the_checkpoints_row_is_kept(whorl, later_rows):
    whorl.run("out")
    with (whorl.folder / "out/series.csv").open("a") as series:
        series.write("# looks steady\n" + "1,2,3\n" * later_rows)
    noted = whorl.tree("out")["series.csv"]
    assert "series.csv.1" in whorl.run("out", settings=LONGER)
    assert whorl.tree("out")["series.csv.1"] == noted


@pytest.mark.parametrize(
    ("name", "text"),
    [("series.csv", "step,time,dt,energy\n"), ("spectra.csv", "time,k,e\n"), ("run.log", "Whorl ")],
)
def test_a_likeness_does_not_make_a_file_whorls(whorl, name, text):
    (whorl.folder / "out").mkdir()
    (whorl.folder / "out" / name).write_text(text)
    assert name in whorl.refuse("out", "--overwrite")


def test_copied_settings_do_not_reach_the_original(whorl):
    whorl.run("out")
    shutil.copytree(whorl.folder / "out", whorl.folder / "copy")
    before = whorl.tree()
    assert "-o" in whorl("run", "copy/settings.yaml", "--overwrite", code=2)
    assert whorl.tree() == before
    whorl.run("copy", case="copy/settings.yaml", settings=LONGER)
    whorl("run", "out/settings.yaml", settings=LONGER)
    assert whorl.results("copy") == whorl.results("out")


def test_another_initial_file_of_the_same_name_is_another_run(whorl):
    case = (whorl.folder / "case.yaml").read_text()
    for project, factor in (("a", 1), ("b", 3)):
        (whorl.folder / project).mkdir()
        (whorl.folder / project / "case.yaml").write_text(
            case.replace("physics: {", "physics: {scalars: {c: {}}, ").replace(
                "initial:", "initial:\n  c: {file: in.h5, dataset: c}"
            )
        )
        with h5py.File(whorl.folder / project / "in.h5", "w") as file:
            file["c"] = np.full((16, 10, 12), float(factor))
    whorl.run("out", case="a/case.yaml")
    assert "initial.c" in whorl.refuse("out", case="b/case.yaml")
    shutil.copytree(whorl.folder / "a", whorl.folder / "copy")
    whorl.run("out", case="copy/case.yaml", settings=LONGER)
