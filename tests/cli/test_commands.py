"""The command line, `whorl check`, `whorl info`, and what a run prints."""

import os
import pty
import re
import subprocess

import pytest


def test_help_and_version(whorl):
    assert all(word in whorl("--help") for word in ("run", "check", "info", "75"))
    assert "--max-steps" in whorl("run", "case.yaml", "--help")
    assert re.match(r"whorl \d+\.\d+\.\d+ \(commit \S+\)", whorl("--version"))
    assert "Usage" in whorl(code=2)
    assert "no command 'rnu'" in whorl("rnu", code=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--max-steps", "ten"], "--max-steps needs a whole number"),
        (["--max-steps", "-1"], "--max-steps needs a whole number"),
        (["--max-steps"], "--max-steps needs a value"),
        (["--ranks", "2"], "no option --ranks"),
        (["-xy"], "no option -x"),
        (["-o", ""], "-o needs a path"),
        (["-o", "case.yaml"], "not a folder"),
        (["other.yaml"], "other.yaml"),
        (["--set", "time.end=-1"], "time.end"),
        (["--set", "output.series.every=1e-30"], "round-off"),
        (["--set", "grid.points=[16384,16384,16384]"], "of memory"),
    ],
)
def test_bad_arguments_write_nothing(whorl, arguments, cause):
    assert cause in whorl.refuse("out", *arguments)


def test_an_error_is_printed_once_on_several_ranks(whorl):
    assert "viscosity" in whorl.refuse("out", settings={"physics.viscosty": 1}, ranks=3)


@pytest.mark.quick
def test_check_prints_a_case_that_runs_and_its_cost(whorl, unbroken):
    before = whorl.tree()
    printed = whorl("check", "case.yaml", "--ranks", 3)
    assert whorl.tree() == before
    assert all(word in printed for word in ("two-thirds", "3 ranks", "Memory", "Messages"))
    (whorl.folder / "printed.yaml").write_text(printed)
    whorl.run("out", case="printed.yaml")
    assert whorl.results("out") == unbroken


def test_check_refuses_a_grid_too_large_unless_it_is_meant_for_many_ranks(whorl):
    huge = {"grid.points": "[8192,8192,8192]"}
    assert "TiB" in whorl("check", "case.yaml", settings=huge, code=2)
    assert "8192 ranks" in whorl("check", "case.yaml", "--ranks", 8192, settings=huge)


def test_check_evaluates_formulas(whorl):
    bad = {"initial.velocity": '["1/y", 0, 0]'}
    assert "initial.velocity" in whorl("check", "case.yaml", settings=bad, code=2)


def test_info_describes_runs_and_files(whorl):
    whorl.run("out", "--max-steps", 7, code=75)
    printed = whorl("info", "out")
    assert "stopped before its end" in printed
    assert printed.count("a sound checkpoint") == 2
    whorl.run("out")
    assert "has finished" in whorl("info", "out")
    assert "5 snapshots" in whorl("info", "out")

    printed = whorl("info", whorl.checkpoints("out")[-1])
    assert all(text in printed for text in ("format_version: 1", "time: 1", "modes/u", "viscosity"))
    printed = whorl("info", "out/snapshots/000001.h5")
    assert all(text in printed for text in ("commit", "time: 0.25", "16 x 10 x 12", "viscosity"))
    for path in ("case.yaml", "missing", "out/snapshots"):
        assert path in whorl("info", path, code=2)


def test_quiet_prints_nothing_and_logs_everything(whorl):
    assert whorl.run("out", "--quiet", settings={"time.end": 0.01}) == ""
    log = (whorl.folder / "out/run.log").read_text()
    assert all(text in log for text in ("Whorl ", "HDF5", "1 rank", "Where the time went"))


def test_a_terminal_gets_a_bar_and_the_log_does_not(whorl):
    screen, terminal = pty.openpty()
    endless = {"time.end": 1e5, "output.snapshots": "null", "checkpoint.steps": 10**9}
    process = subprocess.Popen(
        whorl.command("run", "case.yaml", "-o", "out", settings=endless),
        cwd=whorl.folder,
        env=whorl.environment,
        stdout=terminal,
        stderr=terminal,
    )
    whorl.started.append(process)
    os.close(terminal)
    shown = b""
    while b" left " not in shown:
        shown += os.read(screen, 4096)
    process.terminate()
    assert process.wait() == 75
    os.close(screen)
    assert re.search(rb"\r\[[#-]+\] +\d+%", shown)
    assert b"\r" not in (whorl.folder / "out/run.log").read_bytes()


def test_the_checkpoint_benchmark_leaves_nothing_behind(whorl):
    before = whorl.tree()
    printed = whorl("bench", "checkpoint", "--points", 12, "--seconds", 0.01, ranks=2)
    assert re.search(r"plain write.*\ncheckpoint +\d", printed)
    assert whorl.tree() == before


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("rnu", "the nearest valid command is 'run'"),
        ("solve", "the valid commands are run, check, init, info, bench"),
        ("run case.yaml --overwirte", "the nearest valid option is --overwrite"),
        ("run case.yaml --ouptut=a", "the nearest valid option is --output"),
        ("run case.yaml --restart", "it takes --output, --set, "),
        ("run case.yaml --quiet=yes", "--quiet takes no value"),
        ("init taylor-gren", "the nearest valid name is 'taylor-green'"),
        ("init channel", "the valid names are "),
        ("bench ftt", "the nearest valid benchmark is 'fft'"),
        ("check case.yaml --set equation=sqg", "poisson, not 'sqg'\n"),
        ("check case.yaml --set equation=poison", "the nearest is 'poisson'"),
        ("check case.yaml --set time.stop=1", "the valid keys are end, "),
        ("check case.yaml --set physics.viscosity=q", "the valid names are pi, "),
        ("check case.yaml --set initial.salt=1", "the valid keys are "),
        (
            "check case.yaml --set physics.viscosity=1/Re --set constants={Re:\t9} "
            "--set constants.Pr=1",
            "those in use are Re",
        ),
    ],
)
def test_only_a_close_spelling_is_suggested(whorl, arguments, advice):
    printed = whorl(*arguments.split(" "), code=2)
    assert advice in printed
    assert ("nearest" in printed) == ("nearest" in advice)


def test_check_counts_the_memory_of_snapshots(whorl):
    def bytes_a_point(stream):
        settings = {"grid.points": "[128, 128, 128]", "output.snapshots": stream}
        printed = whorl("check", "case.yaml", settings=settings)
        return float(re.search(r"(\S+) bytes a point", printed)[1])

    plain = bytes_a_point("{every: 1}")
    assert bytes_a_point("{every: 1, fields: [q_criterion]}") == pytest.approx(plain + 8, abs=0.1)
    assert bytes_a_point("{every: 1, points: [64, 64, 64]}") > plain + 1.5


def test_a_scalar_named_like_nothing_resumes(whorl):
    settings = {"physics.scalars": '{"Null": {}}', "output.snapshots": "{every: 1}"}
    whorl.run("out", "--max-steps", 1, settings=settings, code=75)
    whorl.run("out", settings=settings)
    assert "Null" in whorl.fields("out/snapshots/000001.h5")
