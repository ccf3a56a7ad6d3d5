"""Writes virtual datasets, and beside them what h5py reads from them.

virtual.py FOLDER fixtures       the files that are committed in fixtures/
virtual.py FOLDER random COUNT   seeded cases, one folder each
"""
import os
import random
import sys

import h5py
import numpy as np
from h5py import h5d, h5p, h5s, h5t

ENDLESS = h5s.UNLIMITED


def space(shape, *slabs, maxshape=None):
    """Selects the union of hyperslabs (start, stride, count, block), or with none everything."""
    selected = h5s.create_simple(tuple(shape), maxshape and tuple(maxshape))
    for i, (start, stride, count, block) in enumerate(slabs):
        selected.select_hyperslab(tuple(start), tuple(count), tuple(stride), tuple(block),
                                  h5s.SELECT_OR if i else h5s.SELECT_SET)
    return selected


def virtual(file, name, dtype, shape, mappings, fill=None, maxshape=None):
    """A mapping is (the target's hyperslabs, file, dataset, the source's dataspace)."""
    plist = h5p.create(h5p.DATASET_CREATE)
    if fill is not None:
        plist.set_fill_value(np.array(fill, dtype))
    plist.set_layout(h5d.VIRTUAL)
    for slabs, source_file, dataset, source in mappings:
        plist.set_virtual(space(shape, *slabs, maxshape=maxshape),
                          source_file.encode(), dataset.encode(), source)
    h5d.create(file.id, name.encode(), h5t.py_create(np.dtype(dtype), logical=True),
               space(shape, maxshape=maxshape), dcpl=plist)


def read(dataset):
    """HDF5 leaves gaps unfilled if overlapping mappings add up to as many elements as are read."""
    if not dataset.is_virtual or dataset.dtype.kind not in 'iuf' or not dataset.size:
        return dataset[()]
    values = np.full(dataset.shape, dataset.fillvalue, dataset.dtype)
    dataset.read_direct(values)
    return values


def record(folder, names):
    """Copies every dataset that h5py can reach, as values."""
    def visit(group, out):
        for name in group:
            item = group.get(name)
            if isinstance(item, h5py.Group):
                visit(item, out.create_group(name))
            elif item is not None:
                out.create_dataset(name, data=read(item), dtype=item.dtype)

    with h5py.File(os.path.join(folder, 'expected.h5'), 'w', libver='v110') as out:
        for name in names:
            with h5py.File(os.path.join(folder, name), 'r') as file:
                visit(file, out.create_group(name))


def box(start, shape):
    return (start, [1] * len(shape), [1] * len(shape), shape)


def master(path, libver):
    pair = np.dtype([('a', '>i2'), ('b', '<f8')], align=True)
    frames = lambda i: ('frames_%d.h5' % i, '/data')
    with h5py.File(path, 'w', libver=libver) as f:
        entry = f.create_group('entry')
        for i in range(3):
            entry['data_%d' % i] = h5py.ExternalLink(*frames(i))
        f['detector'] = h5py.ExternalLink('sub/more.h5', '/detector')
        f['gain'] = h5py.SoftLink('/detector/gain')
        f['own'] = np.arange(12, dtype='>i4').reshape(3, 4)
        whole = space((2, 3, 4))
        # As in a detector's master file, the sources are this file's own links.
        virtual(f, 'stack', 'u2', (8, 3, 4),
                [([box((2 * i, 0, 0), (2, 3, 4))], '.', '/entry/data_%d' % i, whole)
                 for i in range(3)] + [([box((6, 0, 0), (2, 3, 4))], *frames(9), whole)], fill=7)
        virtual(f, 'woven', '>f4', (6, 3, 4),
                [([((i, 0, 0), (3, 1, 1), (2, 1, 1), (1, 3, 4))], *frames(i), whole)
                 for i in (0, 2)], fill=-1)
        endless = (ENDLESS, 3, 4)
        each = lambda start, stride, block: (
            (start, 0, 0), (stride, 1, 1), (ENDLESS, 1, 1), (block, 3, 4))
        virtual(f, 'series', 'i8', (1, 3, 4), [([each(1, 3, 2)], 'frames_%b.h5', 'data', whole)],
                fill=-2, maxshape=endless)
        virtual(f, 'growing', 'u2', (1, 3, 4),
                [([each(i, 2, 1)], *frames(9 * i), space((1, 3, 4), each(0, 1, 1), maxshape=endless))
                 for i in range(2)], maxshape=endless)
        virtual(f, 'clipped', 'i1', (24,), [([], *frames(1), whole)])
        virtual(f, 'ragged', 'i4', (4, 4),
                [([box((0, 0), (3, 2)), box((1, 1), (3, 3))], '.', 'stack',
                  space((8, 3, 4), box((0, 0, 0), (1, 3, 4)), box((2, 1, 1), (1, 1, 1))))])
        virtual(f, 'pairs', pair, (3,), [([box((1,), (2,))], 'sub/more.h5', 'pairs', space((2,)))],
                fill=(5, 0.5))
        layout = h5py.VirtualLayout((2, 2), h5py.string_dtype())
        for i in range(2):
            layout[:, i] = h5py.VirtualSource('frames_%d.h5' % i, 'names', (2,))
        f.create_virtual_dataset('names', layout)
        virtual(f, 'unmapped', 'f8', (2,), [], fill=1.5)
        f.create_dataset('raw', (4, 5), '>i2', external=[('a.raw', 3, 13), ('sub/b.raw', 0, ENDLESS)])


def hostile():
    one = space((1,))
    with h5py.File('sub/hostile.h5', 'w', libver='latest') as f:
        f['data'] = [1]
        for label, name in (('up', '../frames_0.h5'), ('absolute', '/nowhere/frames_0.h5'),
                            ('inner', 'in:ner.h5')):
            f['link_' + label] = h5py.ExternalLink(name, '/data')
            virtual(f, 'virtual_' + label, 'u2', (24,), [([], name, 'data', space((2, 3, 4)))])
            plist = h5p.create(h5p.DATASET_CREATE)
            plist.set_external(name.encode(), 0, 4)
            h5d.create(f.id, b'raw_' + label.encode(), h5t.STD_U8LE, space((4,)), dcpl=plist)
        f['loop'] = h5py.ExternalLink('hostile.h5', '/loop')
        f['home'] = h5py.ExternalLink('./hostile.h5', '/')
        f['no_object'] = h5py.ExternalLink('more.h5', '/nothing')
        f['no_hdf5'] = h5py.ExternalLink('b.raw', '/')
        virtual(f, 'cycle', 'i8', (1,), [([], 'hostile.h5', 'cycle', one)])
        endless = ((0,), (1,), (ENDLESS,), (1,))
        virtual(f, 'endless_cycle', 'i8', (1,),
                [([endless], '.', 'endless_cycle', space((1,), endless, maxshape=(ENDLESS,)))],
                maxshape=(ENDLESS,))
        for level in range(12):
            below = 'fan_%d' % (level + 1) if level < 11 else 'data'
            virtual(f, 'fan_%d' % level, 'i8', (1,), [([], '.', below, one)] * 8)
        virtual(f, 'short', 'i8', (2,), [([], '.', 'data', space((3,), box((0,), (2,))))])
        virtual(f, 'resized', 'i8', (2,), [([], '.', 'data', space((2,)))])
        virtual(f, 'retyped', 'i8', (2,), [([], 'more.h5', 'pairs', space((2,)))])


def fixtures(folder):
    os.makedirs(os.path.join(folder, 'sub'), exist_ok=True)
    os.chdir(folder)  # HDF5 looks for external storage in the working directory.
    for i in range(3):
        with h5py.File('frames_%d.h5' % i, 'w', libver='v110') as f:
            f.create_dataset('data', data=np.arange(24, dtype='u2').reshape(2, 3, 4) + 115 * i,
                             chunks=(1, 3, 4), compression='gzip').attrs['number'] = i
            if i < 2:
                f['names'] = ['first of %d' % i, 'second of %d' % i]
    with h5py.File('sub/more.h5', 'w', libver='v110') as f:
        f['detector/gain'] = 2.5
        f['detector/mask'] = h5py.ExternalLink('../frames_0.h5', '/data')
        f['pairs'] = np.array([(1, 1.5), (2, 2.5)], [('a', '<i2'), ('b', '>f8')])
    for name, size in (('a.raw', 20), ('sub/b.raw', 22)):
        with open(name, 'wb') as f:
            f.write(bytes(range(size, 2 * size)))
    master('v110.h5', 'v110')
    master('v200.h5', 'latest')
    record('.', ['v200.h5'])
    hostile()


# No two integers differ in both sign and byte order alone: HDF5 then only swaps the bytes.
TYPES = ['i1', 'u1', '>i2', '>u2', '<i4', '<u4', '>i8', '<i8', '<f4', '>f8']


def axis(rng, count):
    """Returns a start, stride, count and block that select so many indices."""
    block = rng.choice([b for b in range(1, count + 1) if count % b == 0])
    return rng.randrange(3), block + rng.choice([0, 0, 1, 2]), count // block, block


def grid(rng, counts):
    return [list(each) for each in zip(*[axis(rng, count) for count in counts])]


def ends(slab):
    return [start + (count - 1) * stride + block for start, stride, count, block in zip(*slab)]


def reshaped(rng, counts):
    counts = list(counts)
    kind = rng.randrange(6)
    if kind == 0:
        return [int(np.prod(counts))]
    if kind == 1:
        rng.shuffle(counts)
    if kind == 2:
        counts.insert(rng.randrange(len(counts) + 1), 1)
    return [count for count in counts if count > 1] or [1] if kind == 3 else counts


def case(folder, seed):
    rng = random.Random(seed)
    os.makedirs(folder)
    rank = rng.randint(1, 3)
    grows = rng.randrange(rank) if seed % 2 else None
    mappings, shape = [], [1] * rank
    with h5py.File(os.path.join(folder, 'main.h5'), 'w',
                   libver=rng.choice(['earliest', 'v110', 'v112', 'latest'])) as main:

        def store(name, dataset, lengths):
            values = np.random.default_rng(rng.randrange(1 << 30)).uniform(-300, 70000, lengths)
            dtype = np.dtype(rng.choice(TYPES))
            values = values.astype(dtype) if dtype.kind == 'f' else values.astype('i8').astype(dtype)
            packed = {'chunks': tuple(rng.randint(1, n) for n in lengths), 'compression': 'gzip'
                      } if min(lengths) and rng.random() < .5 else {}
            if name == '.':
                main.create_dataset(dataset, data=values, **packed)
            else:
                with h5py.File(os.path.join(folder, name), 'a') as file:
                    file.create_dataset(dataset, data=values, **packed)

        for i in range(rng.randint(1, 5)):
            name, dataset = rng.choice(['.', 'a.h5', 'b 100%%.h5']), 'source%d' % i
            counts = [rng.choice([1, 2, 3, 4, 6]) for _ in range(rank)]
            target = grid(rng, counts)
            kind = rng.choice(['grid', 'grid', 'union'] + ['growing', 'series'] * 2 * (seed % 2))
            slabs = [target]
            if kind == 'union':
                slabs.append(grid(rng, counts))
                counts = [space([40] * rank, *slabs).get_select_npoints()]
            shape = [max(each) for each in zip(shape, *map(ends, slabs))]
            if kind == 'growing':
                source = grid(rng, counts)
                lengths, maxima = ends(source), ends(source)
                lengths[grows], maxima[grows] = rng.randrange(12), ENDLESS
                for slab in (source, target):
                    if rng.random() < .25:
                        slab[1][grows], slab[2][grows], slab[3][grows] = 1, 1, ENDLESS
                    else:
                        slab[2][grows] = ENDLESS
                selected = space(lengths, source, maxshape=maxima)
            else:
                if kind == 'series':
                    counts[grows], target[2][grows] = target[3][grows], ENDLESS
                    target[1][grows] += 1
                counts = reshaped(rng, counts)
                source = grid(rng, counts)
                whole = rng.random() < .3
                lengths = counts if whole else [end + rng.randrange(2) for end in ends(source)]
                selected = space(lengths) if whole else space(lengths, source)
            blocks = [0] if rng.random() < .8 else []
            if kind == 'series':
                name, dataset = (name, dataset + '_%b') if rng.random() < .5 else (
                    's%d-%%b.h5' % i, dataset)
                blocks = [block for block in range(5) if rng.random() < .75]
            for block in blocks:
                store(*[each.replace('%b', str(block)).replace('%%', '%')
                        for each in (name, dataset)], lengths)
            mappings.append((slabs, name, dataset, selected))
        maxshape = [ENDLESS if each == grows else length for each, length in enumerate(shape)]
        virtual(main, 'virtual', rng.choice(TYPES), shape, mappings,
                rng.choice([None, 99]), maxshape)
    try:
        record(folder, ['main.h5'])
    except OSError as e:
        # HDF5 fails on some of its own unlimited mappings, whose first block is cut short.
        assert 'different number of elements' in str(e) and grows is not None, e
        os.remove(os.path.join(folder, 'expected.h5'))


if sys.argv[2] == 'fixtures':
    fixtures(sys.argv[1])
else:
    for seed in range(int(sys.argv[3])):
        case(os.path.join(sys.argv[1], str(seed)), seed)
