"""Fields with no symmetry, files in other programs' layouts, and what Whorl makes of them."""

import json

import h5py
import numpy as np
import xarray as xr

POINTS = [10, 8, 9]
LENGTH = [2 * np.pi, 4 * np.pi, 3.0]


def axis(number, points=POINTS):
    return np.arange(points[number]) * LENGTH[number] / points[number]


def velocity(points=POINTS):
    """[c][z][y][x]. It has no divergence, and only modes that POINTS keeps."""
    z, y, x = np.meshgrid(*(np.arange(n) * 2 * np.pi / n for n in points[::-1]), indexing="ij")
    return np.array([np.sin(y + 1) * np.cos(2 * z + 0.3), np.sin(2 * x - z + 2), np.cos(x + 2 * y)])


def write_flow(whorl, field, key="initial", **grid):
    case = {
        "grid": {"points": POINTS, "length": LENGTH} | grid,
        "physics": {"viscosity": 0.1},
        key: {"velocity": field},
        "time": {"end": 0.02, "dt": 0.01},
        "output": {"snapshots": {"steps": 1, "fields": ["velocity"]}},
    }
    (whorl.folder / "case.yaml").write_text(json.dumps(case))


def snapshot(whorl, output, number=0):
    fields = whorl.fields(f"{output}/snapshots/{number:06}.h5")
    return np.array([fields[name] for name in "uvw"])


def write_poisson(whorl, points, source, **grid):
    case = {
        "equation": "poisson",
        "grid": {"points": points, "length": LENGTH[: len(points)]} | grid,
        "poisson": {"source": source, "screening": 1, "inputs": True},
    }
    (whorl.folder / "case.yaml").write_text(json.dumps(case))


def source_as_read(whorl, ranks=1, **options):
    """A Poisson case's source, and all that the run printed."""
    printed = whorl.run("out", "--overwrite", ranks=ranks, **options)
    return whorl.fields("out/solution.h5")["source"], printed


def write_netcdf(path, arrays, dims, coordinates=None, **options):
    variables = {name: (dims, array) for name, array in arrays.items()}
    xr.Dataset(variables, coordinates).to_netcdf(path, **{"engine": "h5netcdf"} | options)


def write_hdf5(path, arrays, **attributes):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file[name] = array
            file[name].attrs.update(attributes)


def write_dedalus(path, writes, names="xyz"):
    """`writes` is [t][c][x][y][z], or lacks c. The component's index has no label."""
    with h5py.File(path, "w") as file:
        task = file.create_dataset("tasks/u", data=writes, chunks=True)
        task.dims[0].label = "t"
        for name in ("sim_time", "iteration"):
            file[f"scales/{name}"] = np.arange(len(writes))
            file[f"scales/{name}"].make_scale(name)
            task.dims[0].attach_scale(file[f"scales/{name}"])
        first = writes.ndim - len(names)
        for number, name in enumerate(names):
            scale = file.create_dataset(f"scales/{name}_hash_7e", data=axis(number))
            scale.make_scale(name)
            task.dims[first + number].label = name
            task.dims[first + number].attach_scale(scale)
