"""Checkpoints that were damaged, or written by another version."""

import os
import random
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

FIXTURES = Path(__file__).parent / "fixtures"
FLIPS = int(os.environ.get("WHORL_FLIPS", "200"))


def flipped(content, position, bits=0xFF):
    return content[:position] + bytes([content[position] ^ bits]) + content[position + 1 :]


@pytest.mark.quick
def test_every_flip_and_cut_is_caught(whorl):
    whorl.run("out", "--max-steps", 1, code=75)
    content = whorl.checkpoints("out")[0].read_bytes()
    chance = random.Random(1)
    # The file is verified before HDF5 reads more of it than the root's header, near its start.
    places = [chance.randrange(chance.choice([2048, len(content)])) for _ in range(FLIPS)]
    variants = [flipped(content, place, chance.randrange(1, 256)) for place in places]
    variants += [content[:size] for size in (0, 511, 512, 600, len(content) - 1, *places[:20])]
    variants.append(content + b"\0")
    for step, variant in enumerate(variants, 2):
        (whorl.folder / f"out/checkpoints/step-{step:09}.h5").write_bytes(variant)
    printed = whorl("info", "out", code=2)
    assert printed.count("is damaged") == len(variants)
    assert printed.count("a sound checkpoint") == 1


@pytest.mark.parametrize(
    ("damage", "ranks"),
    [(lambda content: flipped(content, len(content) - 100), 3), (lambda content: content[:999], 1)],
)
def test_a_damaged_checkpoint_is_set_aside_for_the_one_before(whorl, unbroken, damage, ranks):
    whorl.run("out", "--max-steps", 12, code=75)
    newest = whorl.checkpoints("out")[-1]
    content = damage(newest.read_bytes())
    newest.write_bytes(content)
    assert f"{newest.name} is damaged" in whorl.run("out", ranks=ranks)
    assert Path(f"{newest}.damaged").read_bytes() == content
    assert whorl.results("out") == unbroken


def test_with_no_sound_checkpoint_nothing_is_changed(whorl):
    whorl.run("out", "--max-steps", 12, code=75)
    for path in whorl.checkpoints("out"):
        with h5py.File(path, "r+") as file:
            file.attrs.modify("time", 0.0)
    assert "no sound checkpoint" in whorl.refuse("out")
    assert "damaged" in whorl.refuse("child", "--from", whorl.checkpoints("out")[-1])


def test_a_newer_format_is_refused_by_name(whorl):
    whorl.run("out", "--max-steps", 12, code=75)
    with h5py.File(whorl.checkpoints("out")[-1], "r+") as file:
        file.attrs["format_version"] = 99
    assert "format_version 99" in whorl.refuse("out")
    assert "format_version 99" in whorl("info", whorl.checkpoints("out")[-1], code=2)


def test_the_modes_are_laid_out_as_documented(whorl):
    whorl.run("out")
    spectrum = np.fft.fftn(whorl.fields("out/snapshots/000004.h5")["v"], norm="forward").T
    with h5py.File(whorl.checkpoints("out")[-1]) as file:
        modes = file["modes/v"][...]
    signed = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5]
    np.testing.assert_allclose(modes, spectrum[np.ix_(range(4), signed[:7], signed)], atol=1e-15)


@pytest.mark.quick
@pytest.mark.parametrize("version", [1])
def test_a_checkpoint_of_each_format_still_resumes(whorl, version):
    """fixtures/remake writes the fixture of the present format."""
    case = FIXTURES / "case.yaml"
    (whorl.folder / "out/checkpoints").mkdir(parents=True)
    shutil.copy(
        FIXTURES / f"format-{version}.h5", whorl.folder / "out/checkpoints/step-000000003.h5"
    )
    assert "Resuming" in whorl.run("out", case=case)
    # A branch from the same file takes the same steps, and the whole run's are as accurate.
    whorl.run("branch", "--from", FIXTURES / f"format-{version}.h5", case=case)
    whorl.run("whole", case=case)
    resumed, branch, whole = map(whorl.table, ("out", "branch", "whole"))
    assert resumed["step"][0] == 4
    for name in ("time", "energy", "enstrophy"):
        np.testing.assert_allclose(resumed[name], branch[name][1:], rtol=1e-13)
        np.testing.assert_allclose(resumed[name], whole[name][4:], rtol=1e-6)


def test_a_checkpoint_without_the_error_control_resumes_on_automatic_steps(whorl):
    (whorl.folder / "out/checkpoints").mkdir(parents=True)
    shutil.copy(FIXTURES / "format-1.h5", whorl.folder / "out/checkpoints/step-000000003.h5")
    case = FIXTURES / "case.yaml"
    assert "Resuming" in whorl.run("out", case=case, settings={"time.dt": "null", "time.end": 3})
    whorl.run("whole", case=case, settings={"time.dt": 0.01, "time.end": 3})
    resumed, whole = whorl.table("out"), whorl.table("whole")
    assert resumed["enstrophy"][-1] == pytest.approx(whole["enstrophy"][-1], rel=1e-4)
