"""Requires each copy to equal its original in netCDF-C. Arguments: CHECKS ORIGINAL COPY ..."""
import sys
import warnings

import netCDF4
import numpy as np

warnings.simplefilter("ignore")


def value(item):
    item = np.asarray(item)
    if item.dtype.kind in "OU":
        return item.shape, [value(x) if isinstance(x, np.ndarray) else x for x in item.ravel().tolist()]
    little = item.astype(item.dtype.newbyteorder("<"))
    return little.dtype.str, little.shape, little.tobytes()


def attributes(owner):
    return [(name, value(owner.getncattr(name))) for name in owner.ncattrs()]


def facts(group):
    yield "dimensions", [(d.name, len(d), d.isunlimited()) for d in group.dimensions.values()]
    yield "attributes", attributes(group)
    yield "members", (list(group.variables), list(group.groups))
    for name, variable in group.variables.items():
        yield name + " axes", variable.dimensions
        yield name + " attributes", attributes(variable)
        yield name + " values", value(variable[...])
    for child in group.groups.values():
        yield from facts(child)


def raw(path, mode="r"):
    file = netCDF4.Dataset(path, mode)
    file.set_auto_maskandscale(False)
    file.set_auto_chartostring(False)
    return file


def same_in_xarray(original, copy):
    import xarray

    with xarray.open_dataset(original, decode_cf=False) as a, xarray.open_dataset(copy, decode_cf=False) as b:
        xarray.testing.assert_identical(a, b)


def append(original, copy):
    """Adds a record to every record variable; returns whether there was any."""
    with raw(copy, "a") as file:
        growing = [v for v in file.variables.values() if v.ndim and v.get_dims()[0].isunlimited()]
        count = len(growing[0]) if growing else 0
        added = {v.name: np.full(v.shape[1:], 7).astype(v.dtype) for v in growing}
        for name, record in added.items():
            file[name][count] = record
    with raw(original) as a, raw(copy) as b:
        for name, record in added.items():
            assert len(b[name]) == count + 1, (copy, name)
            assert value(b[name][:count]) == value(a[name][:]), (copy, name)
            assert np.array_equal(b[name][count], record), (copy, name)
    return bool(added)


checks = sys.argv[1].split(",")
pairs = list(zip(sys.argv[2::2], sys.argv[3::2]))
appended = 0
for original, copy in pairs:
    with raw(original) as a, raw(copy) as b:
        for expected, found in zip(facts(a), facts(b), strict=True):
            assert expected == found, f"{copy}: {str(found)[:600]} is not {str(expected)[:600]}"
        for level in [int(check[7:]) for check in checks if check.startswith("deflate")]:
            assert all(v.filters()["complevel"] == level for v in b.variables.values() if v.ndim), copy
    if "xarray" in checks:
        same_in_xarray(original, copy)
    if "append" in checks:
        appended += append(original, copy)
print(len(pairs), "same,", appended, "appended")
