"""h5py over fsspec: the twin of the program RemoteRead.

remote.py make FOLDER        writes the files
remote.py read FOLDER URL    finds fsspec's best cache and block size for each case, and times that
"""
import os
import statistics
import sys
import time
import urllib.request

import fsspec
import h5py
import numpy as np

REPETITIONS = 5
LISTINGS = 15
SETTINGS = [("blockcache", kib << 10) for kib in (256 << 10, 64 << 10, 32 << 10, 16 << 10, 4 << 10, 64)]
SETTINGS += [("readahead", 256 << 20), ("readahead", 32 << 20)]


def make(folder):
    import netCDF4

    os.makedirs(folder, exist_ok=True)
    random = np.random.default_rng(1)
    # Each variable is written before the next is defined, so their headers lie all over the file.
    with netCDF4.Dataset(f"{folder}/many.nc", "w") as file:
        for name, length in ("time", 8), ("y", 256), ("x", 256):
            file.createDimension(name, length)
        for i in range(60):
            variable = file.createVariable(f"field_{i}", "f4", ("time", "y", "x"), chunksizes=(1, 256, 256))
            variable.setncatts({"units": "K", "long_name": f"field number {i}"})
            variable[:] = random.random((8, 256, 256), "f4")
    # A series takes nearly all chunks of the first, which has netCDF's default for records,
    # and every fourth of the second.
    y, x = np.mgrid[:256, :256]
    for leaf, edge in ("maps.nc", 256), ("tiles.nc", 128):
        with netCDF4.Dataset(f"{folder}/{leaf}", "w") as file:
            for name, length in ("time", 1024), ("y", 256), ("x", 256):
                file.createDimension(name, length)
            cube = file.createVariable("cube", "f4", ("time", "y", "x"), zlib=True, chunksizes=(1, edge, edge))
            for step in range(1024):
                field = 280 + 20 * np.sin(x / 40 + step / 9) * np.cos(y / 50) + random.normal(0, 0.3, x.shape)
                cube[step] = np.round(field * 1024) / 1024


def listing(file):
    # The dimension lists are part of a netCDF listing, but have no plain text.
    return [
        (name, str(each.dtype), each.shape, {key: len(str(value)) for key, value in each.attrs.items()})
        for name, each in file.items()
    ]


class TooSlow(Exception):
    pass


def attempt(url, work, cache, block_bytes, most_seconds):
    begin = time.perf_counter()
    with fsspec.open(url, "rb", cache_type=cache, block_size=block_bytes) as remote:
        inner = remote.cache.fetcher

        def fetcher(start, end):
            if time.perf_counter() - begin > most_seconds:
                raise TooSlow
            return inner(start, end)

        remote.cache.fetcher = fetcher
        with h5py.File(remote, "r") as file:
            result = work(file)
    return time.perf_counter() - begin, result


def counts(server):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{server}/count") as answer:
        return [int(word) for word in answer.read().split()]


def measure(name, folder, server, leaf, work, repetitions=REPETITIONS):
    url = f"{server}/{leaf}"
    with h5py.File(f"{folder}/{leaf}", "r") as file:
        expected = work(file)
    best = (20, None, None)
    for cache, block_bytes in SETTINGS:
        try:
            best = min(best, (attempt(url, work, cache, block_bytes, best[0])[0], cache, block_bytes))
        except TooSlow:
            pass
    times = []
    for _ in range(repetitions):
        counts(server)
        seconds, found = attempt(url, work, *best[1:], float("inf"))
        assert found == expected if isinstance(found, list) else np.array_equal(found, expected)
        times.append(seconds)
    requests, fetched = counts(server)
    print(f"{name}: h5py is fastest with {best[1]} and blocks of {best[2] >> 10} KiB", file=sys.stderr)
    print(f"{name}.time {statistics.median(times) * 1000:.1f} ms")
    print(f"{name}.requests {requests} requests")
    print(f"{name}.fetched {fetched / 2**20:.2f} MiB")


def read(folder, server):
    target = np.empty((1024, 256, 256), "f4")

    def whole(file):
        if file.driver != "fileobj":
            return file["cube"][:]
        file["cube"].read_direct(target)
        return target

    measure("list", folder, server, "many.nc", listing, LISTINGS)
    measure("whole", folder, server, "maps.nc", whole)
    for name, leaf in ("series", "maps.nc"), ("scattered", "tiles.nc"):
        measure(name, folder, server, leaf, lambda file: file["cube"][:1000, 200, 100])


{"make": make, "read": read}[sys.argv[1]](*sys.argv[2:])
