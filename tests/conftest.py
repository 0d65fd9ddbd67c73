"""Fixtures for the tests that drive the whorl program.

WHORL names the program and MPIEXEC its launcher. CTest sets both, and Open MPI's switches.
"""

import csv
import os
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
PATIENCE = 120  # seconds
BOOKKEEPING = ("run.log", "settings.yaml", ".whorl-ledger")

# An uneven box and a flow with no symmetry, on automatic steps that the outputs cut short.
SMALL_CASE = """\
equation: navier-stokes
grid: {points: [12, 10, 16], length: [2*pi, 4*pi, pi]}
physics: {viscosity: 0.02}
initial:
  velocity: ["sin(y/2 + 1) + cos(2*z)", "sin(2*z + x)", "cos(x + 2)*sin(y)"]
time: {end: 1, cfl: 0.3}
output:
  series: {every: 0.1}
  snapshots: {every: 0.25, fields: [velocity, pressure]}
checkpoint: {steps: 5}
"""


class Whorl:
    """The program, run in a folder that holds SMALL_CASE as case.yaml."""

    def __init__(self, folder):
        self.folder = folder
        self.program = os.environ.get("WHORL", str(ROOT / "build" / "whorl"))
        self.launcher = os.environ.get("MPIEXEC", "mpiexec")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("SLURM_")},
            "OMP_NUM_THREADS": "1",
            # Open MPI otherwise takes two seconds over every exit code but 0.
            "OMPI_MCA_odls_base_sigkill_timeout": "0",
        }
        self.started = []
        (folder / "case.yaml").write_text(SMALL_CASE)

    def command(self, *arguments, ranks=1, settings=None):
        """`settings` is a dictionary for --set."""
        launch = [self.launcher, "-n", str(ranks)] if ranks > 1 else []
        assignments = [f"--set={key}={value}" for key, value in (settings or {}).items()]
        return [*launch, self.program, *map(str, arguments), *assignments]

    def start(self, *arguments, env=None, prefix=(), **options):
        process = subprocess.Popen(
            [*prefix, *self.command(*arguments, **options)],
            cwd=self.folder,
            env={**self.environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.started.append(process)
        return process

    def finish(self, process, code=0):
        """Waits, checks the exit code, and returns all that was printed."""
        printed = process.communicate(timeout=PATIENCE)[0]
        assert process.returncode == code, printed
        return printed

    def __call__(self, *arguments, code=0, **options):
        return self.finish(self.start(*arguments, **options), code)

    def run(self, output, *arguments, case="case.yaml", **options):
        return self("run", case, "-o", output, *arguments, **options)

    def refuse(self, output, *arguments, **options):
        """A run that must exit with 2 and leave every file as it was."""
        before = self.tree()
        printed = self.run(output, *arguments, code=2, **options)
        assert self.tree() == before
        assert printed.count("error: ") == 1, printed
        return printed

    def wait_for(self, condition, process):
        """Returns False if `process` ends first."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if process.poll() is not None:
                return False
            assert time.monotonic() < deadline
            time.sleep(0.001)
        return True

    def tree(self, output="."):
        """Every path below `output`, with its bytes."""
        top = self.folder / output
        return {
            str(path.relative_to(top)): path.read_bytes() if path.is_file() else None
            for path in top.rglob("*")
        }

    def table(self, output, name="series.csv"):
        """A CSV file's columns, by name."""
        with (self.folder / output / name).open() as file:
            header, *rows = csv.reader(file)
        return dict(zip(header, np.array(rows, float).reshape(-1, len(header)).T, strict=True))

    def fields(self, path):
        """A snapshot's datasets, and its time and step."""
        with h5py.File(self.folder / path) as file:
            return {name: file[name][...] for name in file} | {
                name: file.attrs[name] for name in ("time", "step") if name in file.attrs
            }

    def checkpoints(self, output):
        return sorted((self.folder / output / "checkpoints").glob("step-*.h5"))

    def results(self, output):
        """All that the promise of the same bits covers, and the name of any stray file."""
        results = {}
        for name, content in self.tree(output).items():
            if name.startswith("checkpoints") or name in BOOKKEEPING:
                continue
            if name.endswith(".h5"):
                fields = self.fields(Path(output) / name)
                content = {key: values.tobytes() for key, values in fields.items()}
            results[name] = content
        return results

    def close(self):
        for process in self.started:
            if process.poll() is None:
                process.terminate()
            process.communicate(timeout=PATIENCE)


@pytest.fixture
def whorl(tmp_path):
    program = Whorl(tmp_path)
    yield program
    program.close()


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The results of SMALL_CASE, run in one go on one core."""
    program = Whorl(tmp_path_factory.mktemp("unbroken"))
    program.run("out")
    return program.results("out")


@pytest.fixture(scope="session")
def with_petsc(tmp_path_factory):
    program = Whorl(tmp_path_factory.mktemp("with_petsc"))
    process = program.start("check", "case.yaml", settings={"time.scheme": "petsc"})
    if "-DWHORL_PETSC=ON" in process.communicate()[0] and process.returncode == 2:
        pytest.skip("this build has no PETSc, and says so")
