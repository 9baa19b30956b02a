"""Each reader from files to arrays in memory, beside NumPy or Pillow on as many threads."""

import gzip
import os
import struct
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from sweep_timing import Timing, bytes_a_second, least_seconds, probe

Array = Any


class Format(NamedTuple):
    name: str
    write: Callable[[Path, Array, Array], object]  # into a folder, from images and labels
    read: Callable[[Path], Array]
    sizes: list[tuple[int, ...]]


def write_npy(kind: str, folder: Path, images: Array, labels: Array) -> None:
    np.save(folder / "x.npy", images if kind == "uint8" else (images / 255).astype(kind))
    np.save(folder / "y.npy", labels)


def read_npy(folder: Path) -> Array:
    np.load(folder / "y.npy")
    x = np.load(folder / "x.npy")
    return np.asarray_chkfinite(x)


def write_idx(folder: Path, images: Array, labels: Array) -> None:
    for name, array in (("images-idx3", images[..., 0]), ("labels-idx1", labels.astype(np.uint8))):
        header = struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape)
        (folder / f"train-{name}-ubyte.gz").write_bytes(gzip.compress(header + array.tobytes(), 1))


def read_idx(folder: Path) -> Array:
    return [np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8) for path in folder.iterdir()]


def write_cifar(folder: Path, images: Array, labels: Array) -> None:
    records = np.c_[labels.astype(np.uint8), images.transpose(0, 3, 1, 2).reshape(len(images), -1)]
    records.tofile(folder / "data_batch_1.bin")


def read_cifar(folder: Path) -> Array:
    planes = np.fromfile(folder / "data_batch_1.bin", np.uint8).reshape(-1, 3073)[:, 1:].reshape(-1, 3, 32, 32)
    return np.stack([planes[:, channel] for channel in range(3)], axis=-1)


def write_table(style: str, folder: Path, images: Array, labels: Array) -> None:
    rows = images.reshape(len(images), -1) / (1 if style == "%d" else 255)
    np.savetxt(folder / "table.csv", np.c_[labels, rows], ["%d", *[style] * rows.shape[1]], ",")


def read_table(folder: Path) -> Array:
    return np.loadtxt(folder / "table.csv", np.float32, delimiter=",")


def write_pictures(suffix: str, folder: Path, images: Array, labels: Array) -> None:
    for i, (image, label) in enumerate(zip(images, labels, strict=True)):
        (folder / str(label)).mkdir(exist_ok=True)
        Image.fromarray(image.squeeze()).save(folder / str(label) / f"{i}.{suffix}")


def read_picture(path: Path) -> Array:
    """At the size that celm takes by default."""
    image = Image.open(path)
    if image.width > 64:
        image.draft(None, (256, 256))
        return np.asarray(image.resize((64, 64), Image.Resampling.BILINEAR))
    return np.asarray(image)


def read_pictures(folder: Path) -> Array:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return np.stack(list(pool.map(read_picture, folder.glob("*/*"))))


GREY: list[tuple[int, ...]] = [(20, 16, 16, 1), (200_000, 16, 16, 1), (60, 512, 512, 1)]
ARRAYS = [*GREY, (3000, 37, 53, 3), (300, 19, 23, 200)]
TABLES: list[tuple[int, ...]] = [(20, 16, 16, 1), (30_000, 16, 16, 1), (1_000_000, 3, 3, 1)]
PICTURES: list[tuple[int, ...]] = [(20, 16, 16, 1), (2000, 37, 53, 3), (60, 512, 512, 3)]
FORMATS = [
    *(Format(f"npy {kind}", partial(write_npy, kind), read_npy, ARRAYS) for kind in ("uint8", "float32", "float64")),
    Format(
        "npz",
        lambda folder, x, y: np.savez_compressed(folder / "all.npz", x=x, y=y),
        lambda folder: np.asarray(np.load(folder / "all.npz")["x"]),
        ARRAYS,
    ),
    Format("idx gzip", write_idx, read_idx, GREY),
    Format("cifar", write_cifar, read_cifar, [(20, 32, 32, 3), (20_000, 32, 32, 3)]),
    Format("csv whole", partial(write_table, "%d"), read_table, TABLES),
    Format("csv decimal", partial(write_table, "%.6f"), read_table, TABLES),
    *(
        Format(suffix, partial(write_pictures, suffix), read_pictures, PICTURES)
        for suffix in ("png", "jpg", "bmp", "gif", "ppm", "tiff", "webp")
    ),
]


def waves(size: tuple[int, ...]) -> Array:
    """Smooth images with a little noise, which compress about as photographs do."""
    random = np.random.default_rng(0)
    count, height, width, channels = size
    down, across = (
        np.sin(random.uniform(0, 0.3, (count, 1, channels)) * np.arange(side)[:, None], dtype=np.float32)
        for side in (height, width)
    )
    return (120 + 120 * down[:, :, None] * across[:, None]).astype(np.uint8) + random.integers(0, 8, size, np.uint8)


def time_readers(work: Path, is_wanted: Callable[[str], object]) -> Iterator[Timing]:
    for form in FORMATS:
        for size in form.sizes:
            title = "x".join(map(str, size))
            if not is_wanted(f"{form.name} {title}"):
                continue
            folder = work / f"{form.name} {title}"
            folder.mkdir()
            form.write(folder, waves(size), np.arange(size[0]) % 10)
            if own := probe(kind="read", data=folder):
                moved = sum(path.stat().st_size for path in folder.rglob("*.*")) + int(np.prod(size))
                peer = least_seconds(partial(form.read, folder))
                yield Timing(form.name, title, "", own["seconds"], moved / bytes_a_second(), peer=peer)
