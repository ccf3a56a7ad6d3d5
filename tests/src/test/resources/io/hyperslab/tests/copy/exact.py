"""Prints what h5py sees differently in each copy. Usage: exact.py ORIGINAL COPY [ORIGINAL COPY]..."""

import resource
import sys

import h5py
import hdf5plugin  # noqa: F401
import numpy as np
from h5py import h5l, h5o, h5t

resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))


def plain(value, file):
    """Returns a value that == compares bit for bit, with a reference as its target's names."""
    if isinstance(value, h5py.Reference):
        try:
            return ("reference", file.names[h5o.get_info(file[value].id).addr] if value else None)
        except (KeyError, ValueError):
            return ("reference", None)
    if isinstance(value, (np.ndarray, np.generic)):
        value = np.asarray(value)
        if value.dtype.names:
            return [plain(value[name], file) for name in value.dtype.names]
        if value.dtype.hasobject:
            return (value.shape, [plain(each, file) for each in value.flat])
        if value.dtype.kind in "fc" and value.dtype.char in "gG":
            return (value.shape, repr(value.tolist()))
        return (value.shape, value.tobytes())
    return repr(value)


def attempt(read):
    try:
        return read()
    except (OSError, TypeError, ValueError, KeyError, RuntimeError) as e:
        return type(e).__name__


def kind(type_id, file):
    shared = type_id.committed() and file.names.get(h5o.get_info(type_id).addr, False)
    return (details(type_id), shared)


def details(t):
    facts = [t.get_class(), t.get_size()]
    if isinstance(t, h5t.TypeCompoundID):
        members = range(t.get_nmembers())
        facts += [(t.get_member_name(i), t.get_member_offset(i), details(t.get_member_type(i))) for i in members]
    elif isinstance(t, h5t.TypeEnumID):
        facts += [(t.get_member_name(i), t.get_member_value(i)) for i in range(t.get_nmembers())]
    for name in "order precision offset sign fields ebias norm strpad cset tag array_dims".split():
        if hasattr(t, "get_" + name):
            facts.append(attempt(getattr(t, "get_" + name)))
    if isinstance(t, (h5t.TypeEnumID, h5t.TypeArrayID, h5t.TypeVlenID)):
        facts.append(details(t.get_super()))
    return facts


def chunks(dataset):
    found = []
    dataset.id.chunk_iter(lambda info: found.append(info.chunk_offset))
    if dataset.id.get_create_plist().get_nfilters() and not attempt(lambda: dataset.dtype.hasobject):
        return {at: dataset.id.read_direct_chunk(at)[1] for at in found}
    return sorted(found)


def describe(path):
    facts = {}
    with h5py.File(path) as file:
        facts["user block"] = open(path, "rb").read(file.userblock_size)
        links = []
        file.id.links.visit(links.append)
        file.names = {h5o.get_info(file["/"].id).addr: [b"/"]}
        for name in sorted(links):
            info = file.id.links.get_info(name)
            if info.type == h5l.TYPE_HARD:
                file.names.setdefault(h5o.get_info(file.id, name).addr, []).append(name)
            else:
                facts[name, "link"] = file.id.links.get_val(name)
        for names in file.names.values():
            name, item = names[0], file[names[0]]
            facts[name, "names"] = names
            facts[name, "attributes"] = list(item.attrs)
            for key in item.attrs:
                attribute = item.attrs.get_id(key)
                facts[name, key, "type"] = kind(attribute.get_type(), file)
                facts[name, key, "shape"] = attribute.shape
                facts[name, key, "value"] = attempt(lambda: plain(item.attrs[key], file))
            if isinstance(item, h5py.Group):
                facts[name, "members"] = list(item)
            elif isinstance(item, h5py.Datatype):
                facts[name, "type"] = details(item.id)
            else:
                made = item.id.get_create_plist()
                facts[name, "type"] = kind(item.id.get_type(), file)
                facts[name, "shape"] = (item.shape, item.maxshape)
                facts[name, "layout"] = (made.get_layout(), item.chunks)
                facts[name, "filters"] = [made.get_filter(i)[:3] for i in range(made.get_nfilters())]
                if made.fill_value_defined() == h5py.h5d.FILL_VALUE_USER_DEFINED:
                    facts[name, "fill"] = attempt(lambda: plain(item.fillvalue, file))
                facts[name, "has storage"] = item.id.get_storage_size() > 0
                if item.id.get_storage_size() or (item.size or 0) < 1 << 20:
                    facts[name, "values"] = attempt(lambda: plain(item[()], file))
                if item.chunks:
                    facts[name, "chunks"] = attempt(lambda: chunks(item))
    return facts


for original, copy in zip(sys.argv[1::2], sys.argv[2::2]):
    old, new = describe(original), attempt(lambda: describe(copy))
    if isinstance(new, str):
        print(original, "cannot be read:", new)
        continue
    different = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    for key in different[:2]:
        print(original.split("/")[-1], key, str(old.get(key))[:120], "became", str(new.get(key))[:120])
print(len(sys.argv) // 2, "compared")
