"""A file of another resolution keeps exactly the modes that both grids have."""

import json
import re

import numpy as np
import pytest
from fields import source_as_read, write_hdf5, write_poisson
from numpy.testing import assert_allclose, assert_array_equal


def series(boundary, centering, points, fewer):
    """At `points` points, every function that `fewer` points can hold: [point][function]."""
    i = np.arange(points)[:, None]
    if boundary == "periodic":
        angle = 2 * np.pi * i / points
        cosines, sines = np.arange(fewer // 2 + 1), np.arange(1, (fewer + 1) // 2)
        return np.hstack([np.cos(angle * cosines), np.sin(angle * sines)])
    if boundary == "dirichlet":
        x = (i + 0.5) / points if centering == "cell" else (i + 1) / (points + 1)
        return np.sin(np.pi * x * np.arange(1, fewer + 1))
    x = (i + 0.5) / points if centering == "cell" else i / (points - 1)
    return np.cos(np.pi * x * np.arange(fewer))


def sampled(amplitudes, boundaries, centering, points):
    """[z][y][x], from amplitudes that are [x][y][z]."""
    values = amplitudes
    for boundary, count, fewer in zip(boundaries, points, amplitudes.shape, strict=True):
        values = np.tensordot(values, series(boundary, centering, count, fewer), (0, 1))
    return values.T


PERIODIC, MIXED = ["periodic"] * 3, ["dirichlet", "neumann", "periodic"]
GRIDS = [
    (PERIODIC, "cell", [6, 7, 4], [9, 12, 11]),
    (PERIODIC, "cell", [6, 13, 2], [8, 13, 5]),
    (PERIODIC[:2], "cell", [40, 5], [7, 36]),
    (PERIODIC[:1], "cell", [10], [17]),
    (MIXED, "cell", [5, 6, 3], [8, 9, 4]),
    (MIXED, "node", [5, 6, 3], [8, 9, 4]),
    (["neumann", "dirichlet"], "node", [9, 4], [2, 7]),
]


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize(("boundaries", "centering", "stored", "points"), GRIDS)
def test_shared_modes_are_exact(whorl, boundaries, centering, stored, points, is_reversed):
    if is_reversed:
        stored, points = points, stored
    amplitudes = np.random.default_rng(1).normal(size=np.minimum(stored, points))
    np.save(whorl.folder / "in.npy", sampled(amplitudes, boundaries, centering, stored))
    source = {"file": "in.npy", "axes": "zyx", "resample": True}
    write_poisson(whorl, points, source, boundaries=boundaries, centering=centering)
    read, printed = source_as_read(whorl)
    assert "dropped 0 of its variance" in printed
    assert_allclose(read, sampled(amplitudes, boundaries, centering, points), rtol=0, atol=2e-13)
    assert_array_equal(source_as_read(whorl, ranks=3)[0], read)


def test_what_is_dropped_is_told_and_does_not_alias(whorl):
    def waves(n):
        return np.meshgrid(*[np.arange(n) * 2 * np.pi / n] * 2)

    x, y = waves(21)
    short = np.cos(7 * x + y) + np.sin(4 * y)
    write_hdf5(whorl.folder / "in.h5", {"s": 100 + 2 * np.sin(x + 3 * y) + short})
    write_poisson(whorl, [8, 8], {"file": "in.h5", "dataset": "s", "resample": True})
    x, y = waves(8)
    for ranks in (1, 3):
        read, printed = source_as_read(whorl, ranks)
        assert_allclose(read, 100 + 2 * np.sin(x + 3 * y), rtol=0, atol=1e-12)
        assert re.search(r"warning: .* from 21 x 21 to 8 x 8 points.* 33.3% of its", printed)


def test_a_change_to_any_stored_value_is_noticed(whorl):
    values = np.ones((11, 13))
    write_poisson(whorl, [4, 16], {"file": "in.npy", "axes": "yx", "resample": True})
    np.save(whorl.folder / "in.npy", values)
    whorl.run("out")
    whorl.run("out", ranks=3)
    values[-1, -1] = 2
    np.save(whorl.folder / "in.npy", values)
    assert "have changed" in whorl.refuse("out")


def test_reversed_proportions_need_axes(whorl):
    write_hdf5(whorl.folder / "in.h5", {"s": np.ones((16, 8))})
    write_poisson(whorl, [8, 4], {"file": "in.h5", "dataset": "s", "resample": True})
    assert "set axes: xyz" in whorl.refuse("out")
    read, _ = source_as_read(whorl, settings={"poisson.source.axes": "zyx"})
    assert_allclose(read, np.ones((4, 8)))


def test_a_2d_flow_starts_from_another_resolution(whorl):
    def vorticity(nx, ny):
        x, y = np.meshgrid(np.arange(nx) * 2 * np.pi / nx, np.arange(ny) * 2 * np.pi / ny)
        return np.sin(2 * x + y + 1) + np.cos(3 * y - x)

    np.save(whorl.folder / "in.npy", vorticity(7, 9))
    (whorl.folder / "case.yaml").write_text(
        "grid: {points: [20, 50]}\ntime: {end: 0.01}\n"
        "initial: {vorticity: {file: in.npy, axes: yx, resample: true}}\n"
        "output: {snapshots: {every: 1, fields: [vorticity]}}"
    )
    for ranks in (1, 3):
        whorl.run(ranks, ranks=ranks)
        read = whorl.fields(f"{ranks}/snapshots/000000.h5")["vorticity"]
        assert_allclose(read, vorticity(20, 50), rtol=0, atol=1e-13)


@pytest.mark.parametrize("points", [[24], [24, 20, 18]])
def test_a_coefficient_and_an_exact_solution_are_resampled(whorl, with_petsc, points):
    x = np.zeros([7] * len(points)) + np.arange(7) * 2 * np.pi / 7
    fields = {"source": -2 * np.sin(x) - np.sin(2 * x), "coefficient": 2 + np.cos(x)}
    write_hdf5(whorl.folder / "in.h5", fields | {"exact": np.sin(x)})
    files = {
        name: {"file": "in.h5", "dataset": name, "resample": True} for name in (*fields, "exact")
    }
    case = {"equation": "poisson", "grid": {"points": points, "length": "2*pi"}, "poisson": files}
    (whorl.folder / "case.yaml").write_text(json.dumps(case))
    for ranks in (1, 3):
        assert float(re.search(r"max_error: (.*)", whorl.run(ranks, ranks=ranks))[1]) < 1e-9
