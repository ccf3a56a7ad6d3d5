"""h5py reads a variable record by record, and hashes it as `hyperslab digest` does.

Usage: digest FILE VARIABLE
"""

import hashlib
import sys

import h5py

with h5py.File(sys.argv[1]) as file:
    digest = hashlib.sha256()
    for record in file[sys.argv[2]]:
        digest.update(record)
print(digest.hexdigest())
