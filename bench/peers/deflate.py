"""One h5py process writes, compressed, the field that two ranks of `bench h5block` write.

Usage: deflate FILE EDGE STEPS CHUNK_EDGE LEVEL
"""

import pathlib
import statistics
import sys
import time

import h5py
import numpy as np

path = pathlib.Path(sys.argv[1])
edge, steps, chunk, level = map(int, sys.argv[2:])
s, k, j, i = np.indices((steps, edge, edge, 2 * edge), sparse=True)
field = ((((s * 131 + k) * 131 + j) * 131 + i) % 2**24).astype("f4")


def write():
    path.unlink(missing_ok=True)
    begin = time.perf_counter()
    with h5py.File(path, "w") as file:
        for step, values in enumerate(field):
            name = f"Step#{step}/Block/test/0"
            file.create_dataset(name, data=values, chunks=(chunk,) * 3, compression=level)
    return time.perf_counter() - begin


speeds = [field.nbytes / 2**20 / write() for _ in range(5)]
print(f"h5block.write {statistics.median(speeds):.3f} MiB/s {speeds[0]:.3f}")
