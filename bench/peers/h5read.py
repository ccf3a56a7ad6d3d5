"""h5py's twin of `bench h5read`, and the maker of its files.

Usage: h5read make DIR [EDGE [DATASETS]] | h5read read DIR
"""

import os
import statistics
import sys
import time

import h5py
import numpy as np

REPEATS, REGIONS, OPENINGS = 5, 1000, 100
STORAGE = {
    "contiguous": {},
    "chunked": {"chunks": (64, 64, 64)},
    "deflated": {"chunks": (64, 64, 64), "compression": "gzip", "compression_opts": 1},
}


def cube(shape):
    k, j, i = np.indices(shape, dtype="i4", sparse=True)
    return (((k * 131 + j) * 131 + i) % 2**24).astype("f4")


def make(folder, edge=512, datasets=100_000):
    if os.path.exists(f"{folder}/cubes.h5"):
        return
    os.makedirs(folder, exist_ok=True)
    for name, count in (("many", datasets), ("few", OPENINGS)):
        with h5py.File(f"{folder}/{name}.h5", "w") as file:
            for i in range(count):
                file[f"d{i}"] = i
    values = cube((edge, edge, 2 * edge))
    with h5py.File(f"{folder}/cubes.part", "w") as file:
        for name, options in STORAGE.items():
            file.create_dataset(name, data=values, **options)
    os.rename(f"{folder}/cubes.part", f"{folder}/cubes.h5")
    os.sync()


def timed_read(path, name, selections, memory, expected):
    memory.fill(np.nan)
    begin = time.perf_counter()
    with h5py.File(path) as file:
        dataset = file[name]
        if len(selections) == 1:
            dataset.read_direct(memory[0])
        else:
            for target, selection in zip(memory, selections):
                target[...] = dataset[selection]  # faster than read_direct for small regions
    seconds = time.perf_counter() - begin
    assert all(np.array_equal(found, expected[each]) for found, each in zip(memory, selections))
    return seconds


def timed_opening(path):
    begin = time.perf_counter()
    for i in range(OPENINGS):
        with h5py.File(path) as file:
            assert file[f"d{i}"][()] == i
    return (time.perf_counter() - begin) / OPENINGS


def report(case, measure, *arguments):
    millis = [1e3 * measure(*arguments) for _ in range(REPEATS)]
    print(f"{case} {statistics.median(millis):.3f} ms {millis[0]:.3f}")


def read(folder):
    path = f"{folder}/cubes.h5"
    with h5py.File(path) as file:
        shape = file["contiguous"].shape
    expected = cube(shape)
    corners = np.outer(range(REGIONS), (7919, 104_729, 1_299_709)) % (np.array(shape) - 8)
    regions = [tuple(slice(int(at), int(at) + 8) for at in corner) for corner in corners]
    whole, parts = np.empty((1, *shape), "f4"), np.empty((REGIONS, 8, 8, 8), "f4")
    for name in STORAGE:
        report(f"{name}.whole", timed_read, path, name, [...], whole, expected)
        report(f"{name}.regions", timed_read, path, name, regions, parts, expected)
    for name in ("many", "few"):
        report(f"open.{name}", timed_opening, f"{folder}/{name}.h5")


{"make": make, "read": read}[sys.argv[1]](sys.argv[2], *map(int, sys.argv[3:]))
