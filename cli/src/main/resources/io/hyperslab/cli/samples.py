"""Writes the files that SampleTraining reads, as netCDF-C and HDF5 lay them out. Run it here."""
import h5py
import netCDF4
import numpy as np

for name, kind in ("classic.nc", "NETCDF3_64BIT_OFFSET"), ("enhanced.nc", "NETCDF4"):
    with netCDF4.Dataset(name, "w", format=kind) as f:
        f.setncatts({f"note{i}": "text" for i in range(9)})
        f.createDimension("time", None)
        f.createDimension("x", 3)
        f.createDimension("letter", 2)
        time = f.createVariable("time", "f8", ("time",), chunksizes=(2,))
        time.setncatts({"units": "days since 2000-01-01 00:00:00", "calendar": "standard"})
        time[:] = [0, 1.5]
        f.createVariable("x", "f4", ("x",))[:] = [0.1, 1e-9, 3]
        f.createVariable("code", "S1", ("x", "letter"))[:] = "a"
        for i, type in enumerate(("i1", "i2", "i4", "f4")):
            v = f.createVariable(f"v{i}", type, ("time", "x"), zlib=i > 1, fill_value=-1)
            v.setncatts({"units": "K", "offset": 0.25, "range": np.array([0, 9], type)})
            v[0] = [1, 2, 3]
        if kind == "NETCDF4":
            group = f.createGroup("group")
            group.setncattr_string("names", ["a", "b"])
            group.createVariable("words", str, ("letter",))[0] = "word"
            pair = group.createCompoundType(np.dtype([("a", "i8"), ("b", "f8")]), "pair")
            group.createVariable("pairs", pair, ("x",))

with h5py.File("plain.h5", "w") as f:
    f.attrs.update(title="text", fixed=np.bytes_("text"), count=1, flag=True)
    f.create_dataset("group/packed", data=np.eye(4), compression="gzip", shuffle=True)
    f["group/names"] = [b"a", b"bc"]
    f["table"] = np.zeros(2, [("a", "u2"), ("b", "f4", (2,))])
    f["link"] = h5py.SoftLink("/table")
