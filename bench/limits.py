#!/usr/bin/env python3
"""Gives the command input past each stated limit, with 1 GB of address space, and times its refusal."""

import gzip
import json
import resource
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from running import CELM

MEMORY = 10**9
FEW_IMAGES = b"".join(b"%d" % (i % 2) + b",%d" % (i * 20) * 256 + b"\n" for i in range(12))


def gigabytes_gzipped(start: bytes, unit: bytes) -> bytes:
    return gzip.compress(start) + gzip.compress(unit * (10**7 // len(unit))) * 400


def npy_header(shape: tuple[int, ...]) -> bytes:
    text = b"{'descr': '|u1', 'fortran_order': False, 'shape': %a}\n" % (shape,)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text


def npz_of_zeros() -> bytes:
    with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        members.writestr("x.npy", npy_header((600, 1000, 1000)) + bytes(600 * 10**6))
        members.writestr("y.npy", npy_header((600,)) + bytes(600))
    return archive.getvalue()


def png_header(side: int) -> bytes:
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(b"\0"), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def cases() -> Iterator[tuple[str, dict[str, bytes], str]]:
    """A name, the files of the folder `data`, and the command."""
    train = "train data -o model.celm"
    idx = struct.pack(">4I", 0x803, 4000, 1000, 1000)
    labels = {"train-labels-idx1-ubyte": struct.pack(">2I", 0x801, 4000) + bytes(4000)}
    yield "IDX that promises 4 GB", {"train-images-idx3-ubyte": idx, **labels}, train
    yield "IDX of 4 GB, gzipped", {"train-images-idx3-ubyte.gz": gigabytes_gzipped(idx, b"\0"), **labels}, train
    yield "CIFAR of 4 GB, gzipped", {"data_batch_1.bin.gz": gigabytes_gzipped(b"", b"\0")}, train
    yield "table of 4 GB, gzipped", {"table.csv.gz": gigabytes_gzipped(b"", b"1,2,3\n")}, train
    yield "table of 200 MB", {"table.csv": b"1,2\n" * 50_000_000}, train
    yield "NumPy archive of 600 MB", {"all.npz": npz_of_zeros()}, train
    yield "20,000 classes", {"table.csv": b"".join(b"%d,1,2\n" % i for i in range(20_000))}, train
    for name, picture in (("png", png_header(16_000)), ("pgm", b"P5 16000 16000 255\n" + bytes(99))):
        yield f"{name} of 256 megapixels", {f"a/1.{name}": picture, f"b/1.{name}": picture}, train
    table = {"table.csv": FEW_IMAGES}
    wide = {"type": "convolution", "filters": [{"type": "random", "count": 4096, "size": 1}], "padding": 128}
    yield "layer of 300 million values", {**table, "a.json": json.dumps(wide).encode()}, f"{train} --model data/a.json"
    yield "layers nested 100,000 deep", {**table, "a.json": b"[" * 100_000}, f"{train} --model data/a.json"
    yield "a million hidden nodes", table, f"{train} --model elm --set hidden=1000000"
    yield "model whose header promises 1 TB", {"m.celm": struct.pack("<Q", 10**12) + b"{}"}, "info data/m.celm"


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def main() -> None:
    for name, files, command in cases():
        with tempfile.TemporaryDirectory() as work:
            for path, content in ((Path(work, "data", file), content) for file, content in files.items()):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            start = time.perf_counter()
            done = subprocess.run(
                [CELM, *command.split()], cwd=work, capture_output=True, text=True, preexec_fn=cap_memory
            )
            print(f"{time.perf_counter() - start:.2f} s  {name}: {done.stderr.strip()}", flush=True)
        if done.returncode not in (1, 2):
            sys.exit(f"the exit status was {done.returncode}")


if __name__ == "__main__":
    main()
