"""Each program's layout gives the same velocity, on one rank and on three."""

import os
import subprocess
import sys

import h5netcdf
import h5py
import numpy as np
import pytest
import scipy.io
from fields import (
    LENGTH,
    axis,
    snapshot,
    velocity,
    write_dedalus,
    write_flow,
    write_hdf5,
    write_netcdf,
)
from numpy.testing import assert_allclose, assert_array_equal

U = velocity()
CXYZ = U.transpose(0, 3, 2, 1)
PARTS = dict(zip("uvw", U, strict=True))
NAMES = {"dataset": list("uvw")}


def dedalus(path):
    write_dedalus(path, np.array([2 * CXYZ, 3 * CXYZ, CXYZ]))
    return {"dataset": "tasks/u", "frame": -1}


def dedalus_from_several_processes(path):
    keys = dedalus(path)
    with h5py.File(path, "a") as file:
        writes = file["tasks/u"][...]
        layout = h5py.VirtualLayout(writes.shape, float)
        for name, rows in (("p0.h5", slice(0, 3)), ("p1.h5", slice(3, 8))):
            part = writes[:, :, :, rows]
            write_hdf5(path.with_name(name), {"u": part})
            layout[:, :, :, rows] = h5py.VirtualSource(name, "u", part.shape)
        task = file.create_virtual_dataset("tasks/joined", layout)
        for index, label in ((0, "t"), (2, "x"), (3, "y"), (4, "z")):
            task.dims[index].label = label
    return keys | {"dataset": "tasks/joined"}


def jhtdb(path):
    coordinates = {f"{name}coor": axis(i).astype("f4") for i, name in enumerate("xyz")}
    write_hdf5(path, {"Velocity_0001": np.moveaxis(U, 0, -1).astype("f4")} | coordinates)
    return {"dataset": "Velocity_0001"}


def fluidsim(path):
    with h5netcdf.File(path, "w") as file:
        state = file.create_group("state_phys")
        state.dimensions = dict(zip("zyx", U.shape[1:], strict=True))
        for name, part in zip("xyz", U, strict=True):
            state.create_variable(f"v{name}", ("z", "y", "x"), data=part)
        sides = dict(zip(("Lx", "Ly", "Lz"), LENGTH, strict=True))
        file.create_group("info_simul/params/oper").attrs.update(sides)
    return {"dataset": [f"state_phys/v{name}" for name in "xyz"]}


def npy(axes, order, dtype):
    def write(path):
        array = np.einsum(f"tczyx->{axes}", np.array([0 * U, U]))
        np.save(path.with_suffix(".npy"), np.array(array, dtype, order=order))
        return {"file": "in.npy", "axes": axes} | ({"frame": 1} if "t" in axes else {})

    return write


def raw(axes, dtype, name):
    def write(path):
        np.einsum(f"tczyx->{axes}", np.array([0 * U, U])).astype(dtype).tofile(path)
        return {"raw": name, "axes": axes} | ({"frame": -1} if "t" in axes else {})

    return write


def named(order, names, attributes=False):
    def write(path):
        by_letter = dict(zip(order, names, strict=True))
        coordinates = {
            by_letter[letter]: (
                by_letter[letter],
                axis(i),
                {"axis": letter.upper()} if attributes else {},
            )
            for i, letter in enumerate("xyz")
        }
        parts = {name: np.einsum(f"zyx->{order}", part) for name, part in PARTS.items()}
        write_netcdf(path, parts, names, coordinates)
        return NAMES

    return write


def descending_with_end_points(path):
    closed = np.pad(U, [(0, 0), (0, 0), (0, 1), (0, 1)], "wrap")[:, ::-1, ::-1]
    x, y = (np.append(axis(i), LENGTH[i]) for i in range(2))
    packing = {name: {"zlib": True, "chunksizes": (4, 4, 3)} for name in "uvw"}
    coordinates = {"x": x, "y": y[::-1], "z": axis(2)[::-1]}
    parts = dict(zip("uvw", closed, strict=True))
    write_netcdf(path, parts, ("z", "y", "x"), coordinates, encoding=packing)
    return NAMES


def resampled(points):
    def write(path):
        parts = dict(zip("uvw", velocity(points), strict=True))
        coordinates = {name: axis(i, points) for i, name in enumerate("xyz")}
        write_netcdf(path, parts, ("z", "y", "x"), coordinates)
        return NAMES | {"resample": True}

    return write


DOUBLE, SINGLE = 1e-14, 2e-7
PRODUCERS = {
    "dedalus": (dedalus, DOUBLE),
    "dedalus-virtual": (dedalus_from_several_processes, DOUBLE),
    "jhtdb": (jhtdb, SINGLE),
    "fluidsim": (fluidsim, DOUBLE),
    "npy-c": (npy("cxyz", "C", "<f8"), DOUBLE),
    "npy-c-big": (npy("zyxct", "C", ">f8"), DOUBLE),
    "npy-fortran": (npy("xyzc", "F", "<f4"), SINGLE),
    "npy-fortran-big": (npy("tczyx", "F", ">f8"), DOUBLE),
    "raw": (raw("czyx", "<f4", "float32"), SINGLE),
    "raw-big": (raw("txyzc", ">f8", "float64-be"), DOUBLE),
    "xC": (named("xyz", ("xC", "yC", "zC")), DOUBLE),
    "x_caa": (named("yzx", ("y_aca", "z_aac", "x_caa")), DOUBLE),
    "lon-lat": (named("xyz", ("lon", "lat", "depth")), DOUBLE),
    "cf-axis": (named("zxy", ("a", "b", "d"), attributes=True), DOUBLE),
    "descending": (descending_with_end_points, DOUBLE),
    "finer": (resampled([21, 16, 14]), DOUBLE),
    "coarser": (resampled([5, 6, 7]), DOUBLE),
}


def check_reads_velocity(whorl, tolerance):
    for ranks in (1, 3):
        assert "warning: initial" not in whorl.run(f"on{ranks}", ranks=ranks)
    assert_allclose(snapshot(whorl, "on1"), U, rtol=0, atol=tolerance)
    assert_array_equal(snapshot(whorl, "on3"), snapshot(whorl, "on1"))


@pytest.mark.parametrize("name", PRODUCERS)
def test_a_layout_gives_the_field(whorl, name):
    write, tolerance = PRODUCERS[name]
    write_flow(whorl, {"file": "in.dat"} | write(whorl.folder / "in.dat"))
    check_reads_velocity(whorl, tolerance)


@pytest.mark.parametrize("name", ["dedalus", "npy-c", "finer"])
def test_a_force_is_read_as_an_initial_field_is(whorl, name):
    write_hdf5(whorl.folder / "plain.h5", PARTS)
    write_flow(whorl, {"file": "plain.h5"} | NAMES, "forcing")
    whorl.run("plain")
    write_flow(whorl, {"file": "in.dat"} | PRODUCERS[name][0](whorl.folder / "in.dat"), "forcing")
    whorl.run("out", "--max-steps", 1, code=75)
    whorl.run("out", ranks=3)
    assert_allclose(snapshot(whorl, "out", 2), snapshot(whorl, "plain", 2), rtol=0, atol=1e-15)
    assert abs(snapshot(whorl, "out", 2)).max() > 0.01


def test_pencils_and_threads_resample_to_the_same_bits(whorl):
    write_flow(whorl, {"file": "in.nc"} | resampled([21, 16, 15])(whorl.folder / "in.nc"))
    whorl.run("serial")
    whorl.run("pencils", ranks=4, settings={"fft.decomposition": "pencil", "run.threads": 2})
    assert_array_equal(snapshot(whorl, "pencils"), snapshot(whorl, "serial"))


@pytest.mark.parametrize("write", [jhtdb, fluidsim, dedalus])
def test_another_box_is_refused_with_the_one_that_fits(whorl, write):
    write_flow(whorl, {"file": "in.dat"} | write(whorl.folder / "in.dat"), length=1)
    assert "grid.length: [2*pi, 4*pi, 3] and grid.origin: [0, 0, 0]" in whorl.refuse("out")


def test_whorl_reads_its_own_snapshots(whorl):
    write_hdf5(whorl.folder / "in.h5", PARTS)
    write_flow(whorl, {"file": "in.h5"} | NAMES, origin=[-1, 0, 0.5])
    streams = "[{}, {name: coarse, points: [7, 6, 5]}, {name: cut, plane: {y: 0}}]"
    streams = streams.replace("{}", "{steps: 1}").replace("name:", "steps: 1, name:")
    whorl.run("first", settings={"output.snapshots": streams})

    write_flow(whorl, {"file": "first/snapshots/000000.h5"} | NAMES)
    assert "grid.origin: [-1, 0, 0.5]" in whorl.refuse("out")
    coarse = {"file": "first/coarse/000000.h5"} | NAMES
    write_flow(whorl, coarse, origin=[-1, 0, 0.5])
    assert "grid.points: [7, 6, 5], or resample: true" in whorl.refuse("out")
    write_flow(whorl, coarse | {"resample": True}, origin=[-1, 0, 0.5])
    check_reads_velocity(whorl, DOUBLE)

    (whorl.folder / "cut.yaml").write_text(
        "equation: poisson\ngrid: {points: [10, 9], length: [2*pi, 3], origin: [-1, 0.5]}\n"
        "poisson: {source: {file: first/cut/000000.h5, dataset: v}, screening: 1, inputs: true}"
    )
    for ranks in (1, 3):
        whorl.run("cut", "--overwrite", case="cut.yaml", ranks=ranks)
        assert_allclose(whorl.fields("cut/solution.h5")["source"], U[1, :, 0], rtol=0, atol=DOUBLE)


def test_a_transposed_velocity_is_suspected(whorl):
    np.save(whorl.folder / "in.npy", velocity([8, 8, 8]))
    write_flow(whorl, {"file": "in.npy", "axes": "cxyz"}, points=[8, 8, 8])
    assert "the likely cause is the order of its axes" in whorl.run("file")
    write_flow(whorl, ["sin(x)", 0, 0])
    printed = whorl.run("formula")
    assert "projection removed" in printed
    assert "likely cause" not in printed


def netcdf3(path):
    parts = {name: part.T[None] for name, part in PARTS.items()}
    coordinates = {name: axis(i) for i, name in enumerate("xyz")}
    options = {"engine": "scipy", "unlimited_dims": ["time"]}
    write_netcdf(path, parts, ("time", "x", "y", "z"), coordinates, **options)
    return NAMES


def matlab(path):
    arrays = {"s": {name: part.T for name, part in PARTS.items()}, "note": "text"}
    scipy.io.savemat(path, arrays, appendmat=False, do_compression=True)
    return {"dataset": ["s/u", "s/v", "s/w"]}


def paste(whorl, command):
    script = command.replace("whorl-post", "convert", 1)
    return subprocess.run(
        ["sh", "-c", f'convert() {{ "$0" -m whorl_post "$@"; }}; {script}', sys.executable],
        cwd=whorl.folder,
        env=os.environ,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("write", [netcdf3, matlab])
def test_the_command_in_a_refusal_converts_the_file(whorl, write):
    name = "-Ann's $old file"
    keys = write(whorl.folder / name)
    write_flow(whorl, {"file": name} | keys)
    command = whorl.refuse("out").splitlines()[-1]
    assert command.startswith("  whorl-post convert ")
    assert paste(whorl, command).returncode == 0
    assert "exists" in paste(whorl, command).stderr
    write_flow(whorl, {"file": f"{name}.h5"} | keys)
    check_reads_velocity(whorl, DOUBLE)


@pytest.mark.parametrize("write", [netcdf3, matlab])
def test_a_damaged_file_is_not_converted(whorl, write):
    path = whorl.folder / "old"
    write(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    result = paste(whorl, "whorl-post convert old")
    assert (result.returncode, "is it damaged?" in result.stderr) == (2, True), result.stderr
    assert not (whorl.folder / "old.h5").exists()


def test_conversion_keeps_packing_and_reads_version_4(whorl):
    with scipy.io.netcdf_file(whorl.folder / "a.nc", "w") as file:
        file.createDimension("x", 3)
        variable = file.createVariable("s", "b", ("x",))
        variable[:] = [1, -2, 3]
        variable.scale_factor, variable._Unsigned, variable._FillValue = 0.5, "true", np.int8(-1)
    scipy.io.savemat(whorl.folder / "b.mat", {"s": U[0, 0]}, format="4")
    for name in ("a.nc", "b.mat"):
        assert paste(whorl, f"whorl-post convert {name}").returncode == 0
    assert_array_equal(whorl.fields("b.mat.h5")["s"], U[0, 0].T)
    with h5py.File(whorl.folder / "a.nc.h5") as file:
        assert list(file["s"]) == [1, -2, 3]
        kept = [file["s"].attrs[name] for name in ("scale_factor", "_Unsigned", "_FillValue")]
        assert kept == [0.5, "true", -1]
