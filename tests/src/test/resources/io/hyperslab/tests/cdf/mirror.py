"""Describes each file as netCDF-C reads it, in FILE.txt, and has netCDF-C write it as FILE.c.nc."""
import sys

import netCDF4
import numpy as np

NAMES = {"i": "INT", "u": "UINT", "f": "FLOAT"}


def values(item):
    if isinstance(item, str):
        return "CHAR " + item.encode().hex()
    item = np.asarray(item)
    kind = item.dtype.kind
    name = "CHAR" if kind == "S" else NAMES[kind] + str(8 * item.dtype.itemsize)
    return name + " " + item.astype(item.dtype.newbyteorder("=")).tobytes().hex()


def copy_attributes(owner, source, target, lines):
    for name in source.ncattrs():
        lines.append(f"attribute {owner}:{name} {values(source.getncattr(name))}")
        if name != "_FillValue":
            target.setncattr(name, source.getncattr(name))


for path in sys.argv[1:]:
    lines = []
    with netCDF4.Dataset(path) as ours, netCDF4.Dataset(path + ".c.nc", "w", format=ours.data_model) as theirs:
        for d in ours.dimensions.values():
            length = None if d.isunlimited() else len(d)
            lines.append(f"dimension {d.name} {length or 'unlimited'}")
            theirs.createDimension(d.name, length)
        copy_attributes("", ours, theirs, lines)
        for v in ours.variables.values():
            twin = theirs.createVariable(v.name, v.dtype, v.dimensions, fill_value=getattr(v, "_FillValue", None))
            v.set_auto_maskandscale(False)
            twin.set_auto_maskandscale(False)
            lines.append(f"variable {v.name}({', '.join(v.dimensions)}) {values(v[...])}")
            copy_attributes(v.name, v, twin, lines)
        for v in ours.variables.values():
            if v.size:
                theirs[v.name][tuple(slice(0, n) for n in v.shape)] = v[...]
    with open(path + ".txt", "w", encoding="utf-8") as out:
        out.writelines(line + "\n" for line in lines)
