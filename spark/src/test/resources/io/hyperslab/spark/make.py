"""Writes the tests' inputs into a folder."""
import sys

import h5py
import hdf5plugin
import numpy as np
import pandas as pd
import xarray as xr

folder = sys.argv[1]
random = np.random.default_rng(1)
for year in (1999, 2000, 2001):
    time = pd.date_range(f"{year}-01-01 12:00", periods=12, freq="30D")
    axes = {"time": time, "lat": np.arange(80, -81, -10, dtype="f4"), "lon": np.arange(0, 360, 45.0)}
    tas, pr = random.uniform(250, 300, (2, 12, 17, 8))
    tas[tas < 255] = np.nan
    data = xr.Dataset({"tas": (list(axes), tas, {"units": "K"}), "pr": (list(axes), pr.astype("f4"))}, axes)
    packed = {"dtype": "i2", "scale_factor": 0.01, "add_offset": 275.0, "_FillValue": -9999}
    chunked = {"zlib": True, "chunksizes": (5, 4, 3)}
    data.to_netcdf(f"{folder}/tas_{year}.nc", encoding={"tas": packed | chunked, "pr": chunked})

with h5py.File(f"{folder}/large.h5", "w") as file:
    noise = random.random((200, 200, 200), dtype="f4")
    file.create_dataset("noise", data=noise, chunks=(20, 20, 200), compression="gzip", compression_opts=1)

with h5py.File(f"{folder}/types.h5", "w") as file:
    sky = h5py.enum_dtype({"clear": 0, "fog": 1}, "u1")
    kinds = [("id", "u8"), ("name", h5py.string_dtype()), ("ok", "?"), ("sky", sky), ("xy", ">f4", (2,)),
             ("at", [("h", "u1"), ("code", "S3")]), ("list", h5py.vlen_dtype("i2"))]
    rows = [(2**64 - 1, "Zürich", True, 1, (1.5, 2), (200, b"abc"), np.array([1, 2], "i2")),
            (7, "", False, 0, (3, 4), (1, b"d"), np.array([], "i2"))]
    file["g/table"] = np.array(rows, kinds)
    filters = {"lzf": {"compression": "lzf"}, "lz4": hdf5plugin.LZ4(), "zstd": hdf5plugin.Zstd(),
               "bzip2": hdf5plugin.BZip2(), "blosc": hdf5plugin.Blosc()}
    for name, how in filters.items():
        file.create_dataset(name, data=np.arange(5000) // 10, chunks=(1000,), **how)
    file["exact/big"] = np.array([2**62 + 1, -5])
    file["exact/big"].attrs["_FillValue"] = -5
    file["exact/bytes"] = np.array([-1, 3], "i1")
    file["exact/bytes"].attrs["_Unsigned"] = "true"
    file["exact/half"] = np.array([0.5, np.nan], "f2")
