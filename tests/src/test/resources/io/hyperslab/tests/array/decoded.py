"""Stores what netCDF4-python and xarray decode from each variable of numbers in some files.

Prints KEY, FILE and VARIABLE for each. The folder gets KEY.netcdf4 and KEY.xarray, of doubles with
NaN for what is masked.
"""
import itertools
import os
import sys
import warnings

import netCDF4
import numpy as np
import xarray

warnings.simplefilter("ignore")
xarray.conventions.decode_cf_variable("loaded once", xarray.Variable("x", [1]))
folder, counter = sys.argv[1], itertools.count()


def visit(path, group):
    for name, variable in group.variables.items():
        if not isinstance(variable.datatype, np.dtype) or variable.dtype.kind not in "iuf":
            continue
        try:
            attributes = {key: variable.getncattr(key) for key in variable.ncattrs()}
            first = np.ma.filled(np.ma.asarray(variable[...]).astype("f8"), np.nan)
            variable.set_auto_maskandscale(False)
            raw = np.asarray(variable[...])
        except (RuntimeError, OSError, KeyError, AttributeError, ValueError):  # beyond netCDF-C
            continue
        axes = [str(axis) for axis in range(raw.ndim)]
        second = xarray.conventions.decode_cf_variable(
            name, xarray.Variable(axes, raw, attributes), decode_times=False, decode_timedelta=False
        ).values.astype("f8")
        key = f"{number}-{next(counter)}"
        first.tofile(f"{folder}/{key}.netcdf4")
        second.tofile(f"{folder}/{key}.xarray")
        print(key, path, group.path.rstrip("/") + "/" + name, sep="\t", flush=True)
    for inner in group.groups.values():
        visit(path, inner)


for number, path in enumerate(sys.argv[2:]):
    if os.fork() == 0:  # netCDF-C crashes on some HDF5 files.
        try:
            with netCDF4.Dataset(path) as file:
                visit(path, file)
        finally:
            os._exit(0)
    os.wait()
