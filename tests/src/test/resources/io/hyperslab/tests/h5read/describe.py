"""Prints, as JSON, what h5py ("hdf5") or netCDF4-python ("netcdf4") reads from some files.

Description.java gives the same form for what Hyperslab reads.
"""
import hashlib
import json
import sys

import h5py
import hdf5plugin  # noqa: F401 (registers LZ4 and Zstandard)
import netCDF4
import numpy as np


def text(value):
    if isinstance(value, str):
        value = value.encode("utf-8", "surrogateescape")
    return bytes(value).rstrip(b"\0").decode("utf-8", "surrogateescape")


def bits(kind, data):
    return kind + ":" + (data.hex() if len(data) <= 64 else hashlib.sha256(data).hexdigest())


def element(value, file):
    if isinstance(value, h5py.Reference):
        try:
            return file[value].name or ""
        except (KeyError, ValueError):  # null, or its object is gone
            return ""
    return text(value) if isinstance(value, (str, bytes)) else values(value, file)


def values(array, file):
    """Flattens an array; a compound becomes its columns."""
    array = np.asarray(array)
    dtype = array.dtype
    if dtype.names:
        return {name: values(array[name], file) for name in dtype.names}
    if dtype.kind == "c":
        return {"r": values(array.real, file), "i": values(array.imag, file)}
    if dtype.kind in "OSU":
        return [element(value, file) for value in array.ravel()]
    if dtype.kind == "V" or dtype == np.longdouble:
        return bits("bytes", array.tobytes())
    kind = "i1" if dtype.kind == "b" else dtype.kind + str(min(8, dtype.itemsize))
    return bits(kind, array.astype("<" + kind).tobytes())


def hdf5_array(shape, dtype, read, file):
    if shape is None:
        return {"shape": [0], "values": values(np.zeros(0, dtype), file)}
    data = read()
    if dtype.kind == "O" and shape == ():
        holder = np.empty(1, object)
        holder[0] = data
        data = holder
    return {"shape": list(shape), "values": values(data, file)}


def hdf5_attributes(owner):
    described = []
    for name in owner.attrs:
        stored = owner.attrs.get_id(name)
        array = hdf5_array(stored.shape, stored.dtype, lambda: owner.attrs[name], owner.file)
        described.append([text(name), array])
    return described


def hdf5_group(group, path, out, entered):
    out[path or "/"] = {"attributes": hdf5_attributes(group), "names": [], "types": []}
    for name in group:
        link = group.get(name, getlink=True)
        member = group[name] if isinstance(link, h5py.HardLink) else None
        here = path + "/" + text(name)
        listing = "types" if isinstance(member, h5py.Datatype) else "names"
        out[path or "/"][listing].append(text(name))
        if isinstance(member, h5py.Dataset):
            # h5py casts opaque bytes to the type that their tag names.
            view = f"V{member.dtype.itemsize}" if member.id.get_type().get_class() == h5py.h5t.OPAQUE else None
            read = (lambda: member[...].view(view)) if view else (lambda: member[()])
            out[here] = hdf5_array(member.shape, member.dtype, read, group.file)
            out[here]["attributes"] = hdf5_attributes(member)
            out[here]["chunk"] = list(member.chunks or [])
            out[here]["unlimited"] = [n is None for n in member.maxshape or [0] * len(out[here]["shape"])]
        elif isinstance(member, h5py.Group) and member not in entered:
            entered.add(member)
            hdf5_group(member, here, out, entered)
        elif isinstance(link, h5py.SoftLink):
            out[here] = {"soft": link.path}


def hdf5(path):
    out = {}
    with h5py.File(path, "r") as file:
        hdf5_group(file["/"], "", out, {file["/"]})
    return out


def netcdf_attribute(owner, name):
    """Gets text as Latin-1, which keeps every byte."""
    value = np.asarray(owner.getncattr(name, encoding="latin-1"))
    return values(np.char.encode(value, "latin-1") if value.dtype.kind == "U" else value, None)


def netcdf_attributes(owner):
    return [[name, netcdf_attribute(owner, name)] for name in owner.ncattrs()]


def dimension_path(dimension):
    return dimension.group().path.rstrip("/") + "/" + dimension.name


def netcdf_group(group, out):
    out[group.path] = {
        "attributes": netcdf_attributes(group),
        "dimensions": [[dimension_path(d), len(d), d.isunlimited()] for d in group.dimensions.values()],
        "variables": list(group.variables),
        "groups": list(group.groups),
    }
    for name, variable in group.variables.items():
        variable.set_auto_maskandscale(False)
        variable.set_auto_chartostring(False)
        data = variable[...]
        if variable.dtype == "S1":
            data = np.frombuffer(np.asarray(data).tobytes(), "V1")
        elif isinstance(variable.datatype, netCDF4.VLType) and variable.shape == ():
            data, item = np.empty(1, object), data
            data[0] = item
        out[group.path.rstrip("/") + "/" + name] = {
            "shape": list(variable.shape),
            "dimensions": [dimension_path(d) for d in variable.get_dims()],
            "values": values(data, None),
            "attributes": netcdf_attributes(variable),
        }
    for inner in group.groups.values():
        netcdf_group(inner, out)


def netcdf4(path):
    out = {}
    with netCDF4.Dataset(path) as file:
        netcdf_group(file, out)
    return out


describe = {"hdf5": hdf5, "netcdf4": netcdf4}[sys.argv[1]]
json.dump({path: describe(path) for path in sys.argv[2:]}, sys.stdout)
