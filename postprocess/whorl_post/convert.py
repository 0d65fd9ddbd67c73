"""The convert command: netCDF-3 and MATLAB's older files as HDF5, which the solver reads."""

import warnings
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import h5netcdf
import h5py
import numpy as np
from scipy import io, sparse  # type: ignore[import-untyped]

from whorl_post.errors import InputError

SUFFIXES = (".h5", ".nc")
SLAB_BYTES = 32 << 20
# What SciPy's readers raise for a file that is damaged, or of another kind.
READ_ERRORS = (io.matlab.MatReadError, IndexError, OSError, TypeError, ValueError, zlib.error)


def plain(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value.decode(errors="replace") if isinstance(value, bytes) else value
        for name, value in attributes.items()
    }


def copy_variable(name: str, variable: Any, file: h5netcdf.File) -> None:
    """Copies the numbers as they are stored, with the attributes that say how to unpack them."""
    data, attributes = variable.data, plain(variable._attributes)
    fill = attributes.pop("_FillValue", None) if data.dtype.kind != "S" else None
    target = file.create_variable(
        name, variable.dimensions, data.dtype.newbyteorder("="), fillvalue=fill
    )
    target.attrs.update({key: value for key, value in attributes.items() if key != "_FillValue"})
    if data.ndim == 0:
        target[...] = data
    elif data.size > 0:
        step = max(1, SLAB_BYTES // data[0:1].nbytes)
        for start in range(0, len(data), step):
            target[start : min(start + step, len(data))] = data[start : start + step]


def convert_netcdf(source: Path, draft: Path) -> None:
    try:
        stored = io.netcdf_file(source, mmap=True)
    except READ_ERRORS as error:
        raise InputError(f"cannot read {source}; is it damaged? ({error})") from error
    with stored, h5netcdf.File(draft, "w") as file:
        file.attrs.update(plain(stored._attributes))
        file.dimensions = {
            name: stored._recs if size is None else size for name, size in stored.dimensions.items()
        }
        for name in stored.variables:
            copy_variable(name, stored.variables[name], file)


def real_arrays(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A variable's arrays of real numbers. The fields of a struct become a group."""
    array = np.asarray(value.toarray() if sparse.issparse(value) else value)
    if array.dtype.names and array.size == 1:
        for field in array.dtype.names:
            yield from real_arrays(f"{name}/{field}", array.flat[0][field])
    elif array.dtype.kind in "fiub":
        yield name, array
    else:
        warnings.warn(f"{name} is left out, as it does not hold real numbers", stacklevel=1)


def matlab_arrays(source: Path) -> Iterator[tuple[str, Any]]:
    """Holds one variable in memory at a time."""
    try:
        for name, _, _ in io.whosmat(source, appendmat=False):
            yield from real_arrays(
                name, io.loadmat(source, appendmat=False, variable_names=[name])[name]
            )
    except READ_ERRORS as error:
        raise InputError(
            f"cannot read {source} as netCDF-3 or as a MATLAB file; is it damaged? ({error})"
        ) from error


def convert_matlab(source: Path, draft: Path) -> None:
    """As MATLAB's -v7.3 does, this stores a(x, y, z) as [z][y][x]."""
    with h5py.File(draft, "w") as file:
        for name, array in matlab_arrays(source):
            file[name] = array.T
        if len(file) == 0:
            raise InputError(f"{source} holds no array of real numbers")


def save_converted(source: Path, draft: Path) -> None:
    try:
        with source.open("rb") as file:
            signature = file.read(4)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from error
    if h5py.is_hdf5(source):
        raise InputError(f"{source} is HDF5 already, and Whorl reads it as it is")
    if signature == b"CDF\x05":
        raise InputError(f"{source} is a CDF-5 file; netCDF's nccopy -k nc4 converts it")
    (convert_netcdf if signature.startswith(b"CDF") else convert_matlab)(source, draft)
