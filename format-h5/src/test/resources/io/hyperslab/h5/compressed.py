"""Writes compressed.h5 beside this script, with h5py and hdf5plugin: python compressed.py

Each dataset is one chunk that holds i * i // 1000 for i below 1,003, as 32-bit integers.
"""
import pathlib

import h5py
import hdf5plugin
import numpy as np

hdf5plugin.register()  # in place of any that HDF5_PLUGIN_PATH holds
choices = {
    "deflate": {"compression": 4},
    "szip": {"compression": "szip"},
    "scale-offset": {"scaleoffset": 0},
    "lzf": {"compression": "lzf", "shuffle": True},
    "lz4": dict(hdf5plugin.LZ4(nbytes=1000), shuffle=True),
    "zstandard": hdf5plugin.Zstd(),
    "bzip2": hdf5plugin.BZip2(),
}
for name in ("none", "lz4", "zstd"):
    choices["bitshuffle-" + name] = hdf5plugin.Bitshuffle(nelems=256, cname=name)
for name in ("blosclz", "lz4", "snappy", "zlib", "zstd"):
    choices["blosc-" + name] = hdf5plugin.Blosc(name, 9)

values = (np.arange(1003) ** 2 // 1000).astype("<i4")
with h5py.File(pathlib.Path(__file__).with_suffix(".h5"), "w", libver="v110") as file:
    for name, options in choices.items():
        dataset = file.create_dataset(name, data=values, chunks=values.shape, **options)
        assert dataset.id.get_chunk_info(0).filter_mask == 0, name
