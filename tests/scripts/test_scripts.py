"""The scripts, in a copy of their folder, with stand-ins for all that would install or build."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
on_debian = pytest.mark.skipif(
    not Path("/etc/debian_version").exists() or shutil.which("mpicc") != "/usr/bin/mpicc",
    reason="needs Debian's own MPI",
)


def write_program(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my whorl"
    for part in ("scripts", "cases"):
        shutil.copytree(ROOT / part, folder / part)
    write_program(folder / "bin/apt-get", 'echo "apt-get was told: $*"')
    write_program(folder / "bin/sudo", '[ "$1" = --non-interactive ] && shift; exec "$@"')
    write_program(folder / "bin/python3", '[ "$1" = -c ]')
    write_program(folder / "bin/pkg-config", '[ "$2" != libxxhash ]')
    write_program(folder / "scripts/build", "true")
    write_program(folder / "build/whorl", "printf '%s\\n' \"$@\"; exit 75")
    return folder


def call(project, script, *arguments):
    return subprocess.run(
        [project / "scripts" / script, *arguments],
        cwd=project.parent,
        env={**os.environ, "PATH": f"{project / 'bin'}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


@on_debian
def test_setup_installs_only_what_is_missing(project):
    result = call(project, "setup")
    assert result.returncode == 0
    [install] = [line for line in result.stderr.splitlines() if "told: -qq install" in line]
    assert "libxxhash-dev" in install
    assert "libyaml-dev" not in install


def test_setup_lists_and_goes_on_beside_another_mpi(project):
    write_program(project / "bin/mpicc", "true")
    result = call(project, "setup")
    assert result.returncode == 0
    assert "  xxHash\n" in result.stderr
    assert "apt-get was told" not in result.stderr
    assert call(project, "setup", "--ci").returncode == 1


def test_run_passes_on_the_case_the_options_and_the_exit_code(project):
    (project.parent / "taylor-green").mkdir()
    result = call(project, "run", "--set", "title=a b")
    shipped = str(project / "cases/taylor-green")
    assert result.stdout.splitlines() == ["run", shipped, "--set", "title=a b"]
    assert result.returncode == 75

    (project.parent / "my case.yaml").touch()
    assert call(project, "run", "my case.yaml").stdout.splitlines() == ["run", "my case.yaml"]


@pytest.mark.parametrize(
    ("options", "folder"),
    [([], "from check"), (["-o", "a b"], "a b"), (["--output=c", "--", "-options_left"], "c")],
)
def test_run_ends_with_the_report(project, options, folder):
    write_program(project / "build/whorl", "[ $1 = run ] || echo 'output: {directory: from check}'")
    (project / ".venv").mkdir()
    write_program(project / ".venv/bin/python", f'exec "{sys.executable}" "$@"')
    write_program(project / ".venv/bin/whorl-post", 'echo "$3/report.html"')
    assert call(project, "run", *options).stdout == f"Report: {folder}/report.html\n"

    (project / ".venv/bin/whorl-post").unlink()
    result = call(project, "run", *options)
    assert result.returncode == 0
    assert "no report was made" in result.stderr


@pytest.mark.parametrize("name", ["USR1", "TERM"])
def test_run_passes_a_signal_on_and_waits(project, name):
    signal_and_wait = f"sleep 0.5; kill -{name} $PPID; for i in $(seq 100); do sleep 0.1; done"
    write_program(project / "build/whorl", f"trap 'exit 75' {name}; {signal_and_wait}")
    assert call(project, "run").returncode == 75


def test_run_lists_the_cases_for_an_unknown_name(project):
    result = call(project, "run", "taylor")
    assert result.returncode == 2
    assert "double-shear-layer" in result.stderr


@on_debian
def test_cmake_finds_hdf5_from_a_folder_with_a_space(tmp_path):
    command = ["cmake", "-S", ROOT, "-B", tmp_path / "my build", "-DBUILD_TESTING=OFF"]
    for _ in range(2):
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        assert "HDF5" not in result.stderr
