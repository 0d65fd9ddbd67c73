"""What a file says of itself is honoured, or the file is refused with the cause."""

import fcntl
import re
import subprocess

import h5py
import numpy as np
import pytest
from fields import (
    axis,
    snapshot,
    source_as_read,
    write_dedalus,
    write_flow,
    write_hdf5,
    write_netcdf,
    write_poisson,
)
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.quick

A = np.arange(80.0).reshape(8, 10)  # [y][x]
X, Y = axis(0), axis(1)
FILE = {"file": "in.h5", "dataset": "s"}


def read(whorl, keys=None, **grid):
    write_poisson(whorl, grid.pop("points", [10, 8]), FILE | (keys or {}), **grid)
    return source_as_read(whorl)[0]


def refusal(whorl, keys=None, **grid):
    write_poisson(whorl, grid.pop("points", [10, 8]), FILE | (keys or {}), **grid)
    return whorl.refuse("refused")


@pytest.fixture
def path(whorl):
    return whorl.folder / "in.h5"


def test_axes_may_repeat_the_names_but_not_contradict_them(whorl, path):
    write_dedalus(path, np.array([A.T, -A.T]), "xz")
    task = {"dataset": "tasks/u", "frame": 0}
    for axes in (None, "xyz", "txy", "txz"):
        assert_array_equal(read(whorl, task | {"axes": axes}), A)
    assert "set axes: txy" in refusal(whorl, task | {"axes": "tyx"})
    assert "has 2 frames; pick one with `frame`" in refusal(whorl, task | {"frame": None})
    assert "has no frame -3" in refusal(whorl, task | {"frame": -3})


def test_a_layer_is_picked_with_t(whorl, path):
    for dims in (("z", "y", "x"), ("p", "q", "r")):
        write_netcdf(path, {"s": np.array([0 * A, A, 0 * A])}, dims)
        assert "set axes: tzyx and pick a `frame`" in refusal(whorl)
        assert_array_equal(read(whorl, {"axes": "tyx", "frame": 1}), A)
    write_hdf5(path, {"s": np.ones((4, 1, 8, 10))})
    assert "too few indices" in refusal(whorl, {"axes": "tzyx", "frame": 0}, points=[10, 8, 4])


def test_names_that_tell_nothing_leave_the_default(whorl, path):
    for dims in (("x_1", "x_2"), ("x1", "x2"), ("xi", "eta"), ("row", "x")):
        write_netcdf(path, {"s": A}, dims)
        assert_array_equal(read(whorl), A)
    write_netcdf(path, {"s": A.T}, ("x", "row"))
    assert_array_equal(read(whorl), A)
    write_netcdf(path, {"s": A}, ("ky", "kx"))
    assert "wavenumbers" in refusal(whorl)


@pytest.mark.parametrize(
    "names", ["Xp1 Yp1", "lons lats", "xi yi", "xx yy", "x0 y0", "dimx dimy", "xᶜᵃᵃ yᵃᶜᵃ"]
)
def test_pairs_of_names_give_the_order(whorl, path, names):
    write_netcdf(path, {"s": A.T}, names.split())
    assert_array_equal(read(whorl), A)


@pytest.mark.parametrize(
    "attributes", [{"standard_name": "projection_x_coordinate"}, {"units": "degrees_east"}]
)
def test_cf_attributes_give_the_order(whorl, path, attributes):
    for name in ("p", "auxiliary"):
        write_netcdf(path, {"s": A.T}, ("p", "q"), {name: ("p", X, attributes)})
        assert_array_equal(read(whorl), A)


@pytest.mark.parametrize("dims", [("ny", "nx"), ("j", "i")])
@pytest.mark.parametrize("names", [("lat", "lon"), ("y", "x"), ("across", "x")])
def test_auxiliary_coordinates_give_order_and_direction(whorl, path, dims, names):
    coordinates = {names[0]: (dims[0], Y[::-1]), names[1]: (dims[1], X)}
    write_netcdf(path, {"s": A[::-1]}, dims, coordinates)
    assert_array_equal(read(whorl), A)
    write_netcdf(path, {"s": A[::-1].T}, dims[::-1], coordinates)
    assert_array_equal(read(whorl), A)


@pytest.mark.parametrize("name", ["Y", "lat", "y_coord", "/y", "/grid/Y"])
def test_a_list_near_the_dataset_gives_the_direction(whorl, path, name):
    place = name if name.startswith("/") else f"fields/{name}"
    write_hdf5(path, {"fields/s": A[::-1], place: Y[::-1], "fields/mean_y": Y})
    assert_array_equal(read(whorl, {"dataset": "fields/s"}), A)


def test_the_nearest_list_with_the_axis_name_wins(whorl, path):
    write_hdf5(path, {"fields/s": A[::-1], "fields/y": Y[::-1], "fields/yf": Y + 1, "y": Y})
    assert_array_equal(read(whorl, {"dataset": "/fields/s"}), A)
    write_hdf5(path, {"s": A[::-1], "z": Y[::-1], "y": Y})
    assert_array_equal(read(whorl, {"axes": "zx"}), A)


def test_meshes_give_order_and_direction(whorl, path):
    x, y = np.meshgrid(X, Y[::-1], indexing="ij")
    write_hdf5(path, {"s": A[::-1].T, "x": x, "y": y})
    assert_array_equal(read(whorl), A)
    write_netcdf(path, {"s": A[::-1].T}, ("i", "j"), {"lat": (("j", "i"), y.T)})
    assert_array_equal(read(whorl), A)


def test_fields_are_not_taken_for_meshes(whorl, path):
    x, y = np.meshgrid(X, Y)
    write_hdf5(path, {"u/x": y, "u/y": x, "s": A, "depth": x})
    assert_array_equal(read(whorl, {"dataset": "u/y"}), x)
    assert_array_equal(read(whorl), A)


def test_doubtful_coordinates_are_refused(whorl, path):
    write_hdf5(path, {"s": A, "yc": Y + 1, "yf": Y})
    assert "may have 'yc' or 'yf' as its coordinates along y" in refusal(whorl)
    write_hdf5(path, {"s": A, "yc": Y + 1, "yf": Y}, coordinates="yf")
    assert_array_equal(read(whorl), A)
    write_netcdf(path, {"s": A}, ("y", "x"), {"lat": ("x", X), "lon": ("y", Y)})
    assert "names an index x, but the coordinate along it, 'lat'" in refusal(whorl)
    write_netcdf(path, {"s": A}, ("j", "i"), {"lon": (("j", "i"), X + Y[:, None])})
    assert "'lon' changes along several indices" in refusal(whorl)
    assert_array_equal(read(whorl, {"coordinates": "ignore"}), A)


def test_a_time_is_not_an_axis(whorl, path):
    write_netcdf(path, {"s": A}, ("time", "x"))
    assert "The t is a time, which leaves 1 for the grid's 2 axes" in refusal(whorl)


def test_an_ambiguous_component_is_refused(whorl, path):
    write_hdf5(path, {"s": np.ones((3, 3, 8, 10)), "scalar": np.ones((9, 8, 10))})
    write_flow(whorl, FILE, points=[10, 8, 3])
    assert "with a c in `axes`" in whorl.refuse("out")
    write_flow(whorl, FILE | {"dataset": "scalar"})
    assert "give a list of 3 names" in whorl.refuse("out")


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (X - np.pi, "grid.length: [2*pi, 4*pi] and grid.origin: [-pi, 0]"),
        (X / 2 / np.pi, "grid.length: [1, 4*pi] and grid.origin: [0, 0]"),
        (np.linspace(0, 2 * np.pi, 10), "grid.points: [9, 8]"),
        (X**2, "unevenly spaced coordinates along x"),
    ],
)
def test_coordinates_must_fit_unless_ignored(whorl, path, x, cause):
    write_netcdf(path, {"s": A}, ("y", "x"), {"x": x, "y": Y})
    assert cause in refusal(whorl)
    assert_array_equal(read(whorl, {"coordinates": "ignore"}), A)


@pytest.mark.parametrize("boundary", ["periodic", "dirichlet", "neumann"])
@pytest.mark.parametrize("centering", ["cell", "node"])
def test_the_box_in_a_refusal_fits(whorl, path, boundary, centering):
    coordinates = {"x": (0.3 + X * 1.1).astype("f4"), "y": -7 - Y / 3}
    write_netcdf(path, {"s": A}, ("y", "x"), coordinates)
    walls = {"boundaries": boundary, "centering": centering}
    box = dict(re.findall(r"grid\.(length|origin): \[(.*?)\]", refusal(whorl, **walls)))
    assert_array_equal(read(whorl, **walls, **{k: v.split(",") for k, v in box.items()}), A[::-1])


def test_points_on_dirichlet_walls_are_dropped(whorl, path):
    coordinates = {"x": np.linspace(0, 1, 10), "y": np.linspace(1, 0, 8)}
    write_netcdf(path, {"s": A}, ("y", "x"), coordinates)
    grid = {"points": [8, 6], "length": 1, "boundaries": "dirichlet"}
    assert "grid.centering: node" in refusal(whorl, **grid)
    assert_array_equal(read(whorl, **grid, centering="node"), A[-2:0:-1, 1:-1])


@pytest.mark.parametrize("order", ["zyx", "xyz", "xzy"])
def test_large_files_are_read_through_several_windows(whorl, path, order):
    values = np.random.default_rng(2).normal(size=(70, 75, 66))
    points = [66, 75, 70]
    stored = np.einsum(f"zyx->{order}", values)
    coordinates = {name: axis(i, points)[::-1] for i, name in enumerate("xyz")}
    chunks = {"s": {"chunksizes": (16, 9, 31)}}
    write_netcdf(path, {"s": stored[::-1, ::-1, ::-1]}, tuple(order), coordinates, encoding=chunks)
    np.save(whorl.folder / "in.npy", np.ascontiguousarray(stored))
    for keys in (FILE, {"file": "in.npy", "axes": order}):
        write_poisson(whorl, points, keys)
        assert_array_equal(source_as_read(whorl, settings={"run.threads": 2})[0], values)


@pytest.mark.parametrize(
    ("stored", "attributes"),
    [
        (A, {"missing_value": [-1, 13]}),
        (A, {"missing_value": "-1 13"}),
        (A, {"_FillValue": np.bytes_("13.")}),
        (np.where(A == 13, 1e20, A).astype("f4"), {"missing_value": 1e20}),
        (np.where(A == 13, -1, A).astype("i1"), {"_Unsigned": "true", "_FillValue": 255}),
    ],
)
def test_missing_values_are_refused(whorl, path, stored, attributes):
    write_hdf5(path, {"s": stored}, **attributes)
    assert re.search(r"missing value.*ix = 3, iy = 1", refusal(whorl))


@pytest.mark.parametrize("dtype", ["f8", "f4", "i2"])
@pytest.mark.parametrize("chunks", [None, (3, 4)])
def test_values_left_at_the_fill_value_are_refused(whorl, path, dtype, chunks):
    with h5py.File(path, "w") as file:
        for name, rows in (("s", 7), ("whole", 8)):
            file.create_dataset(name, A.shape, dtype, chunks=chunks, fillvalue=-999)
            file[name][:rows] = A[:rows]
    assert re.search(r"fill value.*ix = 0, iy = 7", refusal(whorl))
    assert_array_equal(read(whorl, {"dataset": "whole"}), A)


def test_packing_may_be_spelled_as_text(whorl, path):
    write_hdf5(path, {"s": 2 * (A - 1), "y": 2 * (Y - 1)}, scale_factor="0.5", add_offset="1")
    assert_array_equal(read(whorl), A)
    for text in ("0,5", "half", "1 2"):
        write_hdf5(path, {"s": A}, scale_factor=text)
        assert f"has the text '{text}' as its scale_factor" in refusal(whorl)
    write_hdf5(path, {"s": A}, add_offset=[1, 2])
    assert "add_offset that is not one number" in refusal(whorl)


def test_unsigned_is_honoured(whorl, path):
    for text in ("true", np.bytes_("true")):
        write_hdf5(path, {"s": (3 * A).astype("u1").view("i1")}, _Unsigned=text, scale_factor=2)
        assert_array_equal(read(whorl), 6 * A)


def write_virtual(path, sources):
    """`sources` maps a file's name to the rows that it gives."""
    layout = h5py.VirtualLayout(A.shape, float)
    for name, rows in sources.items():
        layout[rows] = h5py.VirtualSource(name, "s", A.shape)[rows]
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("s", layout)


def test_a_virtual_dataset_needs_all_its_sources(whorl, path):
    top, second = {"a.h5": slice(0, 5)}, path.with_name("b.h5")
    write_hdf5(path.with_name("a.h5"), {"s": A})
    write_virtual(path, top)
    assert "30 of its values are missing" in refusal(whorl)
    write_virtual(path, top | {"b.h5": slice(5, 8)})
    assert "its source b.h5 is missing" in refusal(whorl)
    write_hdf5(second, {"other": A})
    assert "has no dataset 's'" in refusal(whorl)
    write_hdf5(second, {"s": A[:6]})
    assert "is smaller than" in refusal(whorl)
    write_virtual(second, {"gone.h5": slice(None)})
    assert "its source gone.h5 is missing" in refusal(whorl)
    write_hdf5(second, {"s": A})
    assert_array_equal(read(whorl), A)


def test_more_sources_than_may_be_open_are_not_read_as_zeros(whorl, path):
    layout = h5py.VirtualLayout(A.shape, float)
    for (row, column), value in np.ndenumerate(A):
        write_hdf5(path.with_name(f"{value}.h5"), {"s": [value]})
        layout[row, column] = h5py.VirtualSource(f"{value}.h5", "s", (1,))
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("s", layout)
    write_poisson(whorl, [10, 8], FILE)
    assert "needs ulimit -n" in whorl.refuse("out", prefix=["prlimit", "--nofile=64:64"])
    assert_array_equal(source_as_read(whorl, prefix=["prlimit", "--nofile=64:"])[0], A)


def test_values_in_other_files_must_be_there(whorl, path):
    write_hdf5(path, {})
    with h5py.File(path, "a") as file:
        file["s"] = h5py.ExternalLink("gone.h5", "s")
        file.create_dataset("short", A.shape, float, external=[("a.bin", 0, A.nbytes)])
        file.create_dataset("blank", A.shape, float)
        file.create_dataset("partial", A.shape, float, chunks=(3, 4))[:6] = 1
        file.create_dataset("whole", data=A, chunks=(3, 4))
    A[:7].tofile(path.with_name("a.bin"))
    assert "is a link to 's' of gone.h5" in refusal(whorl)
    assert "a.bin, whose end is missing" in refusal(whorl, {"dataset": "short"})
    for name in ("blank", "partial", "whole"):
        write_poisson(whorl, [10, 8], FILE | {"dataset": name})
        assert ("was never written" in source_as_read(whorl)[1]) == (name != "whole")


def test_a_virtual_dataset_that_grows_needs_its_source(whorl, path):
    shape = {"shape": (2, *A.shape), "maxshape": (None, *A.shape)}
    layout, frames = h5py.VirtualLayout(dtype=float, **shape), slice(0, h5py.h5s.UNLIMITED)
    layout[frames] = h5py.VirtualSource("a.h5", "s", **shape)[frames]
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("s", layout)
    last = {"axes": "tyx", "frame": -1}
    assert "is empty" in refusal(whorl, last)
    write_hdf5(path.with_name("a.h5"), {"s": [-A, -A, A]})
    assert_array_equal(read(whorl, last), A)


def test_a_format_from_the_future_is_called_too_new(whorl, path):
    write_hdf5(path, {"s": A})
    content = bytearray(path.read_bytes())
    content[8] = 9  # the superblock's version
    path.write_bytes(content)
    assert "is too new for this program's HDF5" in refusal(whorl)


@pytest.mark.parametrize("dtype", ["<f2", ">f2", ">i2", "<u8", "i1", "?"])
def test_npy_types(whorl, dtype):
    np.save(whorl.folder / "in.npy", A.astype(dtype))
    assert_array_equal(
        read(whorl, {"file": "in.npy", "dataset": None, "axes": "yx"}), A.astype(dtype)
    )


def test_bare_files_are_refused_with_the_cause(whorl):
    npy = {"file": "in.npy", "dataset": None, "axes": "yx"}
    path = whorl.folder / "in.npy"
    np.save(path, A)
    assert "'axes' is missing" in refusal(whorl, npy | {"axes": None})
    assert "set axes: zyx" in refusal(whorl, npy | {"axes": "xy"})
    assert "each at most once" in refusal(whorl, npy | {"axes": "xyx"})
    assert "leave out `raw`" in refusal(whorl, npy | {"raw": "float64"})
    path.write_bytes(path.read_bytes()[:-8])
    assert "cut short" in refusal(whorl, npy)
    np.save(path, A * 1j)
    assert "does not hold real numbers" in refusal(whorl, npy)
    A.tofile(whorl.folder / "in.bin")
    raw = npy | {"file": "in.bin", "raw": "float32"}
    assert "has 640 bytes, but the grid's shape (8, 10) needs 320" in refusal(whorl, raw)
    assert "does not say its shape" in refusal(whorl, raw | {"resample": True})


NO_LOCKS = """
#include <errno.h>
int flock(int descriptor, int operation) { errno = 524; return -1; }
"""


def test_inputs_open_where_locks_are_refused(whorl, path):
    library = whorl.folder / "no_locks.so"
    compiler = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(compiler, input=NO_LOCKS, text=True, check=True)
    write_hdf5(path.with_name("plain.h5"), {"s": A})
    write_hdf5(path.with_name("link.h5"), {})
    with h5py.File(path.with_name("link.h5"), "a") as file:
        file["s"] = h5py.ExternalLink("plain.h5", "s")
    write_virtual(path.with_name("virtual.h5"), {"plain.h5": slice(None)})
    write_virtual(path.with_name("nested.h5"), {"virtual.h5": slice(4), "link.h5": slice(4, 8)})
    options = whorl.environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    for name in ("plain.h5", "link.h5", "virtual.h5", "nested.h5"):
        write_poisson(whorl, [10, 8], FILE | {"file": name})
        values, _ = source_as_read(whorl, env={"LD_PRELOAD": str(library), "ASAN_OPTIONS": options})
        assert_array_equal(values, A, name)


def test_a_file_that_a_writer_has_locked_is_refused(whorl, path):
    write_hdf5(path, {"s": A})
    with path.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "is being written" in refusal(whorl)


def store_as_release_0_1(whorl):
    """Rewrites a run's settings. A checkpoint's are sealed, so test_case_files.c covers those."""
    stored = whorl.folder / "out/settings.yaml"
    new_keys = r"( *)coordinates: \w+\n *resample: false\n"
    settings = re.sub(new_keys, r"\1axes: zyx\n", stored.read_text())
    assert "axes: zyx" in settings
    stored.write_text(settings)
    for solution in whorl.folder.glob("out/solution.h5"):
        with h5py.File(solution, "a") as file:
            file.attrs["settings"] = settings
    return settings


def test_the_settings_and_checksums_of_release_0_1_still_hold(whorl, path):
    values = np.arange(3 * 720.0).reshape(3, 9, 8, 10) % 7 / 8
    coordinates = {name: axis(i) for i, name in enumerate("xyz")}
    write_netcdf(path, dict(zip("uvw", values, strict=True)), ("z", "y", "x"), coordinates)
    write_flow(whorl, FILE | {"dataset": list("uvw")}, "forcing")
    whorl.run("unbroken")
    whorl.run("out", "--max-steps", 1, code=75)
    # Release 0.1 gave this checksum for these values.
    assert "forcing.velocity: 4da55e0f58d4baa7" in store_as_release_0_1(whorl)
    assert "Resuming" in whorl.run("out", case="out/settings.yaml")
    assert_array_equal(snapshot(whorl, "out", 2), snapshot(whorl, "unbroken", 2))


def test_a_run_that_release_0_1_misread_can_go_on_ignoring_coordinates(whorl, path):
    write_netcdf(path, {"s": A}, ("y", "x"), {"y": Y[::-1]})
    assert_array_equal(read(whorl, {"coordinates": "ignore"}), A)
    store_as_release_0_1(whorl)
    unchanged = {"poisson.source.coordinates": "null"}
    assert "release 0.1 misread it" in whorl.refuse("out", settings=unchanged)
    whorl.run("out")
