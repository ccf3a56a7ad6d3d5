"""Writes, with the reference libraries, the kinds of file that the corpus lacks.

Usage: generate.py FOLDER SET...   Each set is a function below, and gets a folder of its own.
"""
import ctypes
import os
import sys

import h5py
import hdf5plugin
import netCDF4
import numpy as np
from h5py import h5d, h5f, h5g, h5p, h5s, h5t, h5z

LIBRARY = ctypes.CDLL(h5p.__file__)  # for the calls that h5py does not wrap
VERSIONS = {"earliest": "earliest", "v110": ("v110", "v110"), "latest": "latest"}
random = np.random.default_rng(1)


def call(name, *arguments):
    wrapped = [ctypes.c_int64(a.id) if hasattr(a, "id") else a for a in arguments]
    assert getattr(LIBRARY, name)(*wrapped) >= 0, name


def create(name, prepare, latest=False):
    creation, access = h5p.create(h5p.FILE_CREATE), h5p.create(h5p.FILE_ACCESS)
    access.set_libver_bounds(h5f.LIBVER_LATEST if latest else h5f.LIBVER_EARLIEST, h5f.LIBVER_LATEST)
    prepare(creation)
    return h5py.File(h5f.create(name.encode(), fcpl=creation, fapl=access))


def ramp(shape, dtype):
    count = int(np.prod(shape))
    return (np.arange(count) // 3 + random.integers(0, 4, count)).astype(dtype).reshape(shape)


def low_level(group, name, stored_type, data, prepare=lambda properties: None, maxshape=None):
    properties = h5p.create(h5p.DATASET_CREATE)
    prepare(properties)
    space = h5s.create_simple(data.shape, maxshape)
    dataset = h5d.create(group.id, name.encode(), stored_type, space, properties)
    dataset.write(h5s.ALL, h5s.ALL, data, h5t.NATIVE_B16 if stored_type.get_class() == h5t.BITFIELD else None)


def sample(file):
    for i in range(40):
        dataset = file.create_dataset(f"g/d{i}", data=ramp((9, 7), ">i2"), chunks=(2, 3), fillvalue=7, compression=1)
        for j in range(i % 12):
            dataset.attrs[f"a{j}"] = np.arange(j * 10.0)
        dataset.attrs["text"] = "µm"
    file["strings"] = np.array(["", "K", "m/s", "µm"], h5py.string_dtype())
    file.attrs["reference"] = file["g/d3"].ref
    file["soft"] = h5py.SoftLink("/g/d1")


def share_everything(creation):
    call("H5Pset_shared_mesg_nindexes", creation, 2)
    call("H5Pset_shared_mesg_index", creation, 0, 1 << 1 | 1 << 3 | 1 << 5 | 1 << 11, 1)
    call("H5Pset_shared_mesg_index", creation, 1, 1 << 12, 1)


def superblocks():
    def small_trees(creation):
        call("H5Pset_istore_k", creation, 2)
        call("H5Pset_sym_k", creation, 2, 1)

    setups = {
        "one": small_trees,
        "shared": share_everything,
        "narrow": lambda creation: creation.set_sizes(4, 4),
        "uneven": lambda creation: creation.set_sizes(4, 8),
        "user_block": lambda creation: creation.set_userblock(4096),
        "paged": lambda creation: creation.set_file_space_strategy(h5f.FSPACE_STRATEGY_PAGE, True, 1),
    }
    for name, setup in setups.items():
        for latest in (False, True):
            with create(f"{name}_{latest}.h5", setup, latest) as file:
                sample(file)
    with open("one_False.h5", "rb") as plain, open("prefixed.h5", "wb") as prefixed:
        contents = plain.read()
        assert contents[8] == 1, "superblock version"
        prefixed.write(bytes(512) + contents)
    with open("shared_True.h5", "rb") as shared:
        assert b"SMTB" in shared.read(), "shared message table"


def indexes():
    for label, version in VERSIONS.items():
        with h5py.File(f"indexes_{label}.h5", "w", libver=version) as file:
            for level in (None, 1):
                def add(name, shape, chunks, maxshape=None, dtype="i4"):
                    return file.create_dataset(f"{name}_{level}", shape, dtype, chunks=chunks, maxshape=maxshape, compression=level, fillvalue=9)

                for count in (1024, 1025):
                    add(f"fixed{count}", (count,), (1,))[:] = np.arange(count)
                add("single", (5, 6), (5, 6))[:] = ramp((5, 6), "i4")
                add("roomy", (7, 9), (2, 4), (20, 30))[:] = ramp((7, 9), "i4")
                add("middle", (5, 41, 6), (2, 3, 4), (9, None, 11))[:] = ramp((5, 41, 6), "i4")
                add("tree", (70, 90), (1, 1), (None, None))[:] = ramp((70, 90), "i4")
                add("unwritten", (4, 4), (2, 2), (None, 4))
                for name, maxshape in (("sparse_fixed", None), ("sparse_extensible", (None,))):
                    sparse = add(name, (150_000,), (1,), maxshape, "u1")
                    for index in (0, 3, 4, 19, 20, 243, 244, 5000, 131_059, 131_060, 133_200, 149_999):
                        sparse[index] = index % 200 + 10
                shrunk = add("shrunk", (20, 20), (6, 6), (None, None))
                shrunk[:] = ramp((20, 20), "i4")
                shrunk.resize((8, 9))
                shrunk.resize((15, 15))

            def early(properties):
                properties.set_chunk((3, 4))
                properties.set_alloc_time(h5d.ALLOC_TIME_EARLY)

            def raw_edges(properties):
                properties.set_chunk((3, 4))
                properties.set_deflate(1)
                call("H5Pset_chunk_opts", properties, 2)

            low_level(file, "implicit", h5t.STD_I32BE, ramp((7, 9), "i4"), early, (10, 20))
            low_level(file, "raw_edges", h5t.STD_I32LE, ramp((7, 9), "i4"), raw_edges)


def narrowed(base, precision, offset):
    stored = base.copy()
    stored.set_precision(precision)
    stored.set_offset(offset)
    return stored


def filters():
    choices = {
        "lz4": hdf5plugin.LZ4(),
        "lz4_blocks": hdf5plugin.LZ4(nbytes=100),
        "zstd": hdf5plugin.Zstd(),
        "zstd_best": dict(hdf5plugin.Zstd(clevel=9), shuffle=True, fletcher32=True),
        "lzf": {"compression": "lzf", "shuffle": True},
        "deflate0": {"compression": 0},
        "deflate9": {"compression": 9, "shuffle": True},
        "szip_nn": {"compression": "szip", "compression_opts": ("nn", 8)},
        "szip_ec": {"compression": "szip", "compression_opts": ("ec", 32)},
        "szip_odd": {"compression": "szip", "compression_opts": ("nn", 10)},
    }
    shape, chunks = (50, 70), (20, 33)
    with h5py.File("filters.h5", "w") as file:
        for dtype in ("i1", "<u2", ">i2", "<i4", ">f4", "<f8", ">u8"):
            noise = np.frombuffer(random.bytes(3500 * np.dtype(dtype).itemsize), dtype).reshape(shape)
            spikes = (random.random(shape) < 0.02).astype(dtype)
            for kind, data in (("ramp", ramp(shape, dtype)), ("noise", noise), ("spikes", spikes)):
                for name, options in choices.items():
                    file.create_dataset(f"{name}/{kind}{dtype}", data=data, chunks=chunks, **options)
                if data.dtype.kind != "f" or kind != "noise":
                    for fill in (None, 3):
                        scaled = data / 7 if data.dtype.kind == "f" else data
                        digits = 2 if data.dtype.kind == "f" else 0
                        file.create_dataset(f"scaled/{kind}{dtype}{fill}", data=scaled.astype(dtype), chunks=chunks, scaleoffset=digits, fillvalue=fill)
        file.create_dataset("scaled/constant", data=np.full(shape, -5), chunks=chunks, scaleoffset=0)
        file.create_dataset("scaled/bits", data=ramp(shape, "i4"), chunks=chunks, scaleoffset=12)
        file.create_dataset("zstd/large", data=ramp((3_000_000,), "f4"), chunks=(3_000_000,), **choices["zstd_best"])

        def checksum_first(properties):
            properties.set_chunk(chunks)
            properties.set_fletcher32()
            properties.set_shuffle()
            properties.set_deflate(4)

        def nbit(properties):
            properties.set_chunk(chunks)
            properties.set_filter(h5z.FILTER_NBIT)

        low_level(file, "checksum_first", h5t.IEEE_F64LE, random.random(shape), checksum_first)
        low_level(file, "nbit_whole", h5t.STD_I32LE, ramp(shape, "i4"), nbit)
        low_level(file, "nbit_little", narrowed(h5t.STD_I32LE, 13, 5), ramp(shape, "i4") - 600, nbit)
        low_level(file, "nbit_big", narrowed(h5t.STD_U64BE, 41, 3), ramp(shape, "u8") << 25, nbit)
        record = h5t.create(h5t.COMPOUND, 16)
        record.insert(b"n", 0, narrowed(h5t.STD_I16BE, 12, 2))
        record.insert(b"list", 2, h5t.array_create(narrowed(h5t.STD_U16LE, 11, 0), (3,)))
        record.insert(b"text", 10, h5t.py_create(np.dtype("S4")))
        data = np.zeros(shape, [("n", "i2"), ("list", "u2", (3,)), ("text", "S4")])
        data["n"], data["list"], data["text"] = -ramp(shape, "i2"), ramp((*shape, 3), "u2") % 2048, b"abc"
        low_level(file, "nbit_compound", record, data, nbit)


def groups():
    for label, version in VERSIONS.items():
        with h5py.File(f"groups_{label}.h5", "w", libver=version) as file:
            file["data"] = 1
            for ordered in (False, True):
                group = file.create_group(f"large{ordered}", track_order=ordered)
                for i in random.permutation(1500):
                    group[f"{i}" + "x" * 400] = h5py.SoftLink("/data")
                    if i < 300:
                        group.attrs[f"{i}µ"] = i
                for i in range(0, 1500, 7):
                    del group[f"{i}" + "x" * 400]
                group["y" * 70_000] = file["data"]
                group["温度 é"] = [1.5]
            file["largeTrue"].attrs["huge"] = np.arange(20_000.0)
            file["a/b/values"] = [1, 2, 3]
            file["a/b/relative"] = h5py.SoftLink("./values")
            file["a/dangling"] = h5py.SoftLink("/nowhere")
    with h5py.File("filtered_heap.h5", "w", libver="latest") as file:
        properties = h5p.create(h5p.GROUP_CREATE)
        call("H5Pset_deflate", properties, 6)
        group = h5py.Group(h5g.create(file.id, b"deflated", gcpl=properties))
        for i in range(400):
            group[f"{i}" + "x" * (6000 if i == 7 else 100)] = h5py.SoftLink("/")


def types():
    text = h5py.string_dtype()
    inner = np.dtype([("x", ">f4"), ("tag", "S3")])
    padded = np.dtype({"names": ["b", "a", "inner"], "formats": ["<i8", ">u2", (inner, (2,))], "offsets": [24, 0, 4], "itemsize": 40})
    for label, version in VERSIONS.items():
        with h5py.File(f"types_{label}.h5", "w", libver=version) as file:
            for dtype in ("<f2", ">f2", "?", "c8", ">c16", "V5", "S7", np.longdouble):
                values = np.array([0, 1, 1.5, -2e-7, np.inf, 1 / 3])
                data = np.frombuffer(random.bytes(30), dtype) if dtype == "V5" else values.astype(dtype)
                file[f"plain {np.dtype(dtype).str}"] = file.attrs[np.dtype(dtype).str] = data
            file["committed"] = padded
            file["committed"].attrs["note"] = "a named type"
            records = np.zeros((4, 5), padded)
            records["a"], records["b"] = ramp((4, 5), "u2"), -ramp((4, 5), "i8")
            records["inner"]["x"], records["inner"]["tag"] = ramp((4, 5, 2), "f4"), b"ab"
            file.create_dataset("records", data=records, dtype=file["committed"], chunks=(3, 2), compression=1)
            file.attrs.create("records", records[0], dtype=file["committed"])
            colours = h5py.enum_dtype({"red": -1, "green": 300}, ">i2")
            file.create_dataset("colours", data=[-1, 300, -1], dtype=colours)
            mixed = file.create_dataset("mixed", (3,), [("name", text), ("list", h5py.vlen_dtype("i4")), ("to", h5py.ref_dtype)])
            mixed[1] = ("µ", np.arange(3, dtype="i4"), file["colours"].ref)
            words = file.create_dataset("words", (5000,), text, chunks=(700,), compression=1, fillvalue="none")
            words[:3000] = ["w" * (i % 90) for i in range(3000)]
            file["null"] = h5py.Empty("f4")
            file.attrs["four"] = ["", "K", "m/s", "µm"]

            spaces = h5t.C_S1.copy()
            spaces.set_size(6)
            spaces.set_strpad(h5t.STR_SPACEPAD)
            brain = h5t.IEEE_F32LE.copy()
            brain.set_fields(15, 7, 8, 0, 7)
            brain.set_precision(16)
            brain.set_size(2)
            low_level(file, "spaces", spaces, np.array([b"a b", b"", b"sixsix"], "S6"))
            low_level(file, "bfloat16", brain, np.array([0, -1.5, 3e38, 1e-39, -np.inf], "f4"))
            low_level(file, "bits", h5t.STD_B16BE, np.array([1, 0x8001], "u2"))


def netcdf():
    with netCDF4.Dataset("rich.nc", "w") as file:
        for name, length in (("time", None), ("z", 2), ("station", None), ("x", 3), ("bare", 4)):
            file.createDimension(name, length)
        file.createVariable("x", "f4", "x")[:] = [1, 2, 3]
        file.createVariable("z", "S1", ("z", "x"))[:] = np.array([list("abc"), list("de\0")], "S1")
        file.createVariable("bare", "i2", ("x",))[:] = [4, 5, 6]
        file.createVariable("time", "f8", "time")[:2] = [0.5, 1.5]
        # Whole, since netCDF-C reads garbage where a variable is short on one of two unlimited axes.
        file.createVariable("both", ">i4", ("time", "station"), endian="big", compression="zlib")[:6, :3] = ramp((6, 3), "i4")
        file.createVariable("own_fill", "i2", ("time", "x"), fill_value=-1)[1] = [7, 8, 9]
        file.createVariable("no_fill", ">f4", ("time",), endian="big", fill_value=False)[:2] = [1, 2]
        file.createVariable("square", "u8", ("x", "x"))[:] = ramp((3, 3), "u8")
        file.createVariable("names", str, ("station",))[1] = "Zürich"
        file.createVariable("scalar", "i8")[...] = 5
        file.createVariable("never", "f8", ("bare",))
        ragged = file.createVariable("ragged", file.createVLType("i4", "list"), ("z",))
        ragged[0], ragged[1] = np.arange(2, dtype="i4"), np.arange(5, dtype="i4")
        sky = file.createEnumType("u1", "sky", {"clear": 0, "cloudy": 1})
        file.createVariable("weather", sky, ("x",), fill_value=0)[:] = np.array([1, 0, 1], "u1")
        for i in reversed(range(12)):
            file.setncattr(f"a{i}", np.arange(i + 1, dtype="f4"))
        file.title, file.empty = "µ", ""
        file.setncattr_string("strings", ["", "K"])
        inner = file.createGroup("outer").createGroup("inner")
        inner.createDimension("x", 5)
        inner.createVariable("longest", "i1", ("time", "x"))[5] = np.arange(5)
        file["outer"].createVariable("above", "i1", ("station", "x"))[0] = [1, 2, 3]
    with netCDF4.Dataset("classic.nc", "w", format="NETCDF4_CLASSIC") as file:
        file.createDimension("time", None)
        file.createVariable("empty", "f4", "time").units = "s"


def special():
    """What h5py cannot read back, and what Hyperslab refuses."""
    with h5py.File("other.h5", "w") as other:
        other["data"] = [1, 2, 3]
    with h5py.File("special.h5", "w", libver="latest") as file:
        file["good"] = [4, 5, 6]
        layout = h5py.VirtualLayout((3,), "i8")
        layout[:] = h5py.VirtualSource("other.h5", "data", (3,))
        file.create_virtual_dataset("virtual", layout).attrs["units"] = "K"
        file["outside"] = h5py.ExternalLink("other.h5", "/data")
        file.create_dataset("external", data=[1, 2, 3], external=[("raw.bin", 0, 24)])
        file.create_dataset("blosc2", data=np.zeros(1000), **hdf5plugin.Blosc2())
        inverted = file.create_dataset("inverted", (4,), "u1", chunks=(4,), compression=300, compression_opts=(255,), allow_unknown_filter=True)
        inverted.id.write_direct_chunk((0,), bytes([254, 253, 252, 251]))
        file.create_dataset("regions", (1,), h5py.regionref_dtype)[0] = file["good"].regionref[1:]
        file.attrs["region"] = file["good"].regionref[1:]
        file.attrs["title"] = "kept"
        file["a/b/values"] = [1, 2, 3]
        file["a/b/up"], file["a/root"] = file["a"], file["/"]
        latin = file.create_group("latin")
        for i in range(20):
            latin[b"%d \xe9" % i] = [i]
        file["a/soft"], file["loop"] = h5py.SoftLink("b"), h5py.SoftLink("/loop")

        three = h5t.STD_I32BE.copy()
        three.set_precision(24)
        three.set_size(3)
        low_level(file, "three_bytes", three, np.array([-1, 8388607, -8388608], "i4"))

        def native(name):
            return ctypes.c_int64.in_dll(LIBRARY, name)

        def write(name, stored, count, buffer):
            LIBRARY.H5Dcreate2.restype = ctypes.c_int64
            zero, space = ctypes.c_int64(0), h5s.create_simple((count,))
            dataset = ctypes.c_int64(LIBRARY.H5Dcreate2(ctypes.c_int64(file.id.id), name, stored, ctypes.c_int64(space.id), zero, zero, zero))
            call("H5Dwrite", dataset, stored, zero, zero, zero, buffer)
            call("H5Dclose", dataset)

        references = ctypes.create_string_buffer(128)
        call("H5Rcreate_object", file.id, b"/a/b/values", ctypes.c_int64(0), references)
        write(b"revised", native("H5T_STD_REF_g"), 2, references)
        call("H5Rdestroy", references)
        write(b"complex", native("H5T_COMPLEX_IEEE_F32LE_g"), 1, np.array([1.5, -2], "<f4").tobytes())
    with netCDF4.Dataset("short.nc", "w") as file:  # netCDF-C 4.10 itself misplaces these rows
        file.createDimension("row", None)
        file.createDimension("column", None)
        file.createVariable("short", "i2", ("row", "column"), fill_value=-1)[:2, :2] = [[1, 2], [3, 4]]
        file.createVariable("long", "i2", ("row", "column"))[2, 2] = 0
    with h5py.File("family%d.h5", "w", driver="family", memb_size=1 << 20) as family:
        family["data"] = [1]


top = os.path.abspath(sys.argv[1])
for chosen in sys.argv[2:]:
    os.mkdir(os.path.join(top, chosen))
    os.chdir(os.path.join(top, chosen))
    globals()[chosen]()
