"""Judges files that Hyperslab has changed: changed.py FOLDER, with old/NAME and new/NAME in it.

Prints one line for each fault. new/NAME.records lists the records that repeat the one before.
"""
import json, os, shutil, subprocess, sys, warnings
import h5py, hdf5plugin, netCDF4, numpy as np
from h5py import h5l, h5o, h5r

ADDED = (b'added_', b'_HyperslabAxes')
# What a netCDF-4 file gains when its dimensions get a variable or their numbers.
BOOKKEEPING = (b'_Netcdf4Dimid', b'REFERENCE_LIST')


def attempt(read):
    try:
        return read()
    except Exception as failure:
        return type(failure).__name__


def plain(value, file):
    if isinstance(value, h5r.Reference):
        return attempt(lambda: h5o.get_info(file[value].id).addr)
    if isinstance(value, (np.ndarray, np.void)):
        if value.dtype.names:
            return [plain(value[name], file) for name in value.dtype.names]
        if value.dtype.hasobject:
            return [plain(each, file) for each in value.ravel()]
        return value.dtype.str, value.tobytes()
    return repr(value)


def links(group):
    found = []
    tracked = group.id.get_create_plist().get_link_creation_order()
    index = h5py.h5.INDEX_CRT_ORDER if tracked else h5py.h5.INDEX_NAME
    group.id.links.iterate(found.append, idx_type=index)
    return found


def objects(file):
    found, waiting = {}, [(b'', file['/'])]
    while waiting:
        path, item = waiting.pop()
        address = h5o.get_info(item.id).addr
        if address not in found:
            found[address] = path, item
            for name in links(item) if isinstance(item, h5py.Group) else []:
                if item.id.links.get_info(name).type == h5l.TYPE_HARD:
                    member = attempt(lambda: item[name])
                    waiting += [] if isinstance(member, str) else [(path + b'/' + name, member)]
    return found


def link(group, name):
    info = group.id.links.get_info(name)
    return name, info.type, info.u if info.type == h5l.TYPE_HARD else attempt(lambda: group.id.links.get_val(name))


def facts(item, shape):
    def is_old(name):
        return not name.startswith(ADDED + BOOKKEEPING)

    names = [name if isinstance(name, bytes) else name.encode(errors='surrogateescape') for name in item.attrs]
    yield 'attributes', [name for name in names if is_old(name)]
    for name in filter(is_old, names):
        yield name, attempt(lambda: (item.attrs.get_id(name).get_type().encode(), plain(item.attrs[name], item.file)))
    yield 'link count', h5o.get_info(item.id).rc
    if isinstance(item, h5py.Group):
        yield 'links', [link(item, name) for name in links(item) if is_old(name)]
    elif isinstance(item, h5py.Dataset):
        made = item.id.get_create_plist()
        yield 'filters', [made.get_filter(i) for i in range(made.get_nfilters())]
        yield 'form', (item.id.get_type().encode(), item.maxshape, item.chunks, attempt(lambda: repr(item.fillvalue)))
        box = tuple(slice(0, length) for length in shape or ())
        if np.prod(shape or 1, dtype=float) < 1e7:
            yield 'values', attempt(lambda: plain(item[box], item.file))


def variable(file, path):
    group, name = os.path.split(path)
    return file[group].get('_nc4_non_coord_' + name) or file[path]


def compare(old, new, records):
    after = objects(new)
    for address, (path, item) in objects(old).items():
        if address not in after:
            yield f'{path} is gone'
            continue
        shape = getattr(item, 'shape', None)
        for before, now in zip(facts(item, shape), facts(after[address][1], shape)):
            if before != now:
                yield f'{path}: {str(before)[:200]} became {str(now)[:200]}'
    for path in records['noted']:
        if variable(new, path).attrs['added_note'] not in ('noted', b'noted'):
            yield f'{path} lacks the attribute'
    for path, axis, index in records['repeated']:
        item = variable(new, path)
        rows = [plain(item[(slice(None),) * axis + (slice(i, i + 1),)], new) for i in (index - 1, index)]
        if item.shape[axis] <= index or rows[0] != rows[1]:
            yield f'{path} lacks its record {index}'
    if new['added_values'][:].tolist() != [1, 2, 3] or new.attrs['added_note'] not in ('noted', b'noted'):
        yield 'the additions differ'
    if open(old.filename, 'rb').read(old.userblock_size) != open(new.filename, 'rb').read(old.userblock_size):
        yield 'the user block differs'


def netcdf(path):
    def walk(group):
        variables = {name: v.ndim for name, v in group.variables.items() if not name.startswith('added_')}
        return variables, {name: walk(member) for name, member in group.groups.items()}
    # netCDF-C crashes on some plain HDF5 files.
    if subprocess.run(['ncdump', '-h', path], capture_output=True).returncode:
        return None
    with netCDF4.Dataset(path) as file:
        return walk(file)


def appends(path):
    def append():
        with netCDF4.Dataset(shutil.copy(path, 'trial'), 'a') as file:
            file.createVariable('theirs', 'i4', list(file.dimensions)[-1:])
    # In a process of its own, since a failure can corrupt the library's heap.
    if not os.fork():
        os._exit(attempt(append) is not None)
    return os.wait()[1] == 0


def change_again(path):
    with h5py.File(path, 'r+') as file:
        for _, item in list(objects(file).values())[:40]:
            item.attrs['again'] = 7
            if isinstance(item, h5py.Group):
                item['again'] = [4, 5]
            elif isinstance(item, h5py.Dataset) and None in (item.maxshape or ()):
                axis = item.maxshape.index(None)
                last = attempt(lambda: item[(slice(None),) * axis + (slice(-1, None),)])
                item.resize(item.shape[axis] + 1, axis)
                if not isinstance(last, str) and last.size:
                    item[(slice(None),) * axis + (slice(-1, None),)] = last
        del file.attrs['added_note']
        file['added_values'][0] = 9


def judge(old, new):
    with h5py.File(old) as before, h5py.File(new) as after:
        yield from compare(before, after, json.load(open(new + '.records')))
    if subprocess.run(['h5dump', '-H', new], capture_output=True).returncode:
        if not subprocess.run(['h5dump', '-H', old], capture_output=True).returncode:
            yield 'HDF5 1.10 no longer reads it'
    before = attempt(lambda: netcdf(old))
    if isinstance(before, tuple) and before != attempt(lambda: netcdf(new)):
        yield 'netCDF-C reads something else'
    if isinstance(before, tuple) and appends(old) and not appends(new):
        yield 'netCDF-C no longer appends to it'
    change_again(new)


if __name__ == '__main__':
    warnings.simplefilter('ignore')
    os.chdir(sys.argv[1])
    for name in sorted(os.listdir('old')):
        try:
            for fault in judge('old/' + name, 'new/' + name):
                print(name, fault)
        except Exception as failure:
            print(name, repr(failure))
