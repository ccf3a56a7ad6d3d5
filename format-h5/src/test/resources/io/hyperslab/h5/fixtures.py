"""Writes the fixtures beside this script, with h5py and netCDF4-python: python fixtures.py

They are committed, so that the tests which read them need no Python.
"""
import os

import h5py
import hdf5plugin
import netCDF4
import numpy as np

os.chdir(os.path.dirname(os.path.abspath(__file__)))

# Every dataset has two elements, which stand for 1 and 100.
with h5py.File("types.h5", "w", libver="latest") as file:
    for code in "i1 u1 <i2 >u2 >i4 <u4 <i8 >u8 <f2 >f4 <f8 g".split():
        file["numbers/" + code] = np.array([1, 100], code)
    file.create_dataset("numbers/enum", data=[1, 100], dtype=h5py.enum_dtype({"one": 1, "many": 100}, "i2"))
    odd = h5py.h5t.STD_I32BE.copy()
    odd.set_precision(24)
    odd.set_size(3)
    for name, kind in ("i3", odd), ("flags", h5py.h5t.STD_B8LE):
        stored = h5py.h5d.create(file["numbers"].id, name.encode(), kind, h5py.h5s.create_simple((2,)))
        stored.write(h5py.h5s.ALL, h5py.h5s.ALL, np.array([1, 100], "u1"), kind if name == "flags" else None)
    for width in 4, 8:
        file[f"texts/S{width}"] = np.array([b"1", b"100"], f"S{width}")
    file["texts/variable"] = ["1", "100"]
    file["others/complex"] = np.array([1 + 2j, 100 + 4j], "c8")
    file["others/compound"] = np.array([(1, 2), (100, 4)], [("n", "i4"), ("x", "f4")])
    file["others/shorts"] = np.array([(1, 2), (100, 4)], [("n", "i2"), ("m", "i2")])
    file["others/opaque"] = np.array([1, 100], "i8").view("V8")
    file.create_dataset("others/array", (2,), np.dtype(("i2", (2,))))[:] = [[1, 2], [100, 4]]
    lists = file.create_dataset("others/lists", (2,), h5py.vlen_dtype("i4"))
    lists[0], lists[1] = [1], [100, 4]

ramp = np.arange(7 * 9, dtype="<i4").reshape(7, 9)
for name, version, block in ("earliest.h5", "earliest", 512), ("latest.h5", "latest", 0):
    with h5py.File(name, "w", libver=version, userblock_size=block) as file:
        file["ramps/contiguous"] = ramp
        file["ramps/swapped"] = ramp.astype(">f8")
        for key, options in {
            "chunked": {},
            "growing": {"maxshape": (None, 9)},
            "unlimited": {"maxshape": (None, None)},
            "deflate": {"compression": "gzip", "shuffle": True, "fletcher32": True},
            "lzf": {"compression": "lzf"},
            "scaled": {"scaleoffset": 0},
            "lz4": hdf5plugin.LZ4(),
            "zstandard": hdf5plugin.Zstd(),
        }.items():
            file.create_dataset("ramps/" + key, data=ramp, chunks=(4, 8), **options)
        file["alias"] = h5py.SoftLink("/ramps/deflate")
        file.attrs["title"] = "Ångström"
        for index in range(12):
            file["ramps"].attrs[f"a{index}"] = index

with netCDF4.Dataset("station.nc", "w") as file:
    file.createDimension("time", None)
    file.createDimension("level", 2)
    file.createVariable("time", "f8", "time")[:] = [0, 6, 12]
    air = file.createGroup("air").createVariable("t", "i2", ("time", "level"), zlib=True, fill_value=-99)
    air.scale_factor, air.add_offset, air.units = 0.5, 270.0, "K"
    air[:2] = [[280, 281.5], [283, 284.5]]
