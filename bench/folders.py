#!/usr/bin/env python3
"""Measures the way from a user's files to a model, and prints a line for each run.

DATA holds the folders orl, usps, cifar-10 and fashion-mnist. The pictures are written to WORK once.
"""

import argparse
import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from running import CELM, measure


def new_file(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_orl(data: Path, folder: Path, shift: int = 0) -> None:
    """Pictures 1 to 5 of each person train. Each is moved by up to `shift` of its own pixels."""
    random = np.random.default_rng(0)
    for path in sorted((data / "orl").glob("s*/*.pgm")):
        pixels = np.asarray(Image.open(path))
        top, left = random.integers(0, 2 * shift + 1, 2)
        moved = np.pad(pixels, shift, "edge")[top : top + pixels.shape[0], left : left + pixels.shape[1]]
        part = "train" if int(path.stem) <= 5 else "test"
        Image.fromarray(moved).save(new_file(folder / part / path.parent.name / path.name))


def write_cifar(data: Path, folder: Path, step: int = 1) -> None:
    """Every `step`-th image as a PNG file."""
    for path in sorted((data / "cifar-10").glob("*.bin")):
        part = "test" if path.stem.startswith("test") else "train"
        for i, record in enumerate(np.fromfile(path, np.uint8).reshape(-1, 3073)[::step]):
            image = Image.fromarray(record[1:].reshape(3, 32, 32).transpose(1, 2, 0))
            image.save(new_file(folder / part / str(record[0]) / f"{path.stem}-{i}.png"))


def write_large(data: Path, folder: Path) -> None:
    """500 JPEG files of 4000x3000: CIFAR's images, enlarged, with noise that gives them a photograph's file size."""
    records = np.fromfile(data / "cifar-10/data_batch_1.bin", np.uint8).reshape(-1, 3073)[:500]
    noise = np.random.default_rng(0).integers(0, 16, (3000, 4000, 1), np.uint8).repeat(3, axis=2)

    def write(i: int) -> None:
        small = Image.fromarray(np.minimum(records[i, 1:], 240).reshape(3, 32, 32).transpose(1, 2, 0))
        large = np.asarray(small.resize((4000, 3000), Image.Resampling.NEAREST)) + noise
        Image.fromarray(large).save(new_file(folder / str(records[i, 0]) / f"{i}.jpg"), quality=85)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(write, range(len(records))))


class Bench:
    def __init__(self, data: Path, work: Path, celm: Path) -> None:
        self.data, self.work, self.celm = data, work, celm

    def folder(self, name: str, write: Callable[[Path, Path], None]) -> Path:
        if not (self.work / name).exists():
            shutil.rmtree(self.work / "unfinished", ignore_errors=True)
            write(self.data, self.work / "unfinished")
            (self.work / "unfinished").rename(self.work / name)
        return self.work / name

    def run(self, *arguments: str | Path) -> dict[str, Any]:
        return measure(self.celm, *arguments, "--json")

    def train(self, name: str, data: Path, *options: str) -> None:
        self.show(name, self.run("train", data, "-o", self.work / "model.celm", *options))

    @staticmethod
    def show(name: str, result: dict[str, Any]) -> None:
        keys = ["accuracy", "calibration_error", "train_seconds", "test_seconds", "wall_seconds", "peak_gb"]
        figures = {key: result.get(key) for key in keys}
        figures |= {f"estimate_{key}": value for key, value in (result.get("estimate") or {}).items()}
        print(name, *(f"{key}={x:.4g}" for key, x in figures.items() if isinstance(x, float | int)), flush=True)

    def faces(self) -> None:
        orl = self.folder("orl", write_orl)
        moved = self.folder("orl-moved", partial(write_orl, shift=9))
        for seed in "012":
            self.train(f"orl, seed {seed}", orl, "--seed", seed)
        self.train("orl, training part alone", orl / "train")
        self.train("orl, all moved", moved)
        self.train("orl, all moved, no trials", moved, "--set", "coarse=false", "--set", "shifts=false")
        self.train("orl, test part moved", orl, "--test", str(moved))
        self.train("orl, test part moved, shifts", orl, "--test", str(moved), "--set", "shifts=true")

    def updates(self) -> None:
        orl = self.folder("orl", write_orl)
        people = sorted((orl / "train").iterdir())
        for name, some in (("first", people[:2]), ("rest", people[2:])):
            for person in some:
                shutil.copytree(person, self.work / name / person.name, dirs_exist_ok=True)
        self.train("orl, two people", self.work / "first", "--keep-state", "--folds", "0")
        self.show(
            "orl, the rest added", self.run("update", self.work / "model.celm", self.work / "rest", "--test", orl)
        )
        self.train("fashion, with its state", self.data / "fashion-mnist", "--keep-state")
        test_images = next((self.data / "fashion-mnist").glob("t10k-images*"))
        self.show("fashion, 1,000 added", self.run("update", self.work / "model.celm", test_images, "--limit", "1000"))

    def large_pictures(self) -> None:
        folder = self.folder("large", write_large)
        start = time.perf_counter()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda path: bool(Image.open(path).load()), folder.glob("*/*.jpg")))
        self.show("large, decoded once by Pillow", {"wall_seconds": time.perf_counter() - start})
        self.train("large", folder)

    def cifar(self) -> None:
        whole = self.folder("cifar", write_cifar)
        tenth = self.folder("cifar-tenth", partial(write_cifar, step=10))
        for path in [*whole.rglob("*.png"), *(self.data / "cifar-10").iterdir()]:
            path.read_bytes()  # so that both are read from the system's cache
        for seed in "012":
            self.train(f"cifar, binary, seed {seed}", self.data / "cifar-10", "--seed", seed)
            self.train(f"cifar, PNG, seed {seed}", whole, "--seed", seed)
        for name, folder in (("a tenth", tenth), ("all", whole)):
            self.train(f"cifar in 300 MB, {name}", folder, "--memory", "300MB", "--set", "flip=false")

    def calibration(self) -> None:
        self.train("fashion", self.data / "fashion-mnist")
        self.show("fashion, eval", self.run("eval", self.work / "model.celm", self.data / "fashion-mnist"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--celm", type=Path, default=CELM)
    parser.add_argument("--only", nargs="+", metavar="SET", help="orl, usps, large, cifar, fashion or update")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(args.data, args.work, args.celm)
    usps = partial(bench.train, "usps", args.data / "usps")
    sets: dict[str, Callable[[], None]] = {
        "orl": bench.faces,
        "usps": usps,
        "large": bench.large_pictures,
        "cifar": bench.cifar,
        "fashion": bench.calibration,
        "update": bench.updates,
    }
    for name in args.only or sets:
        sets[name]()


if __name__ == "__main__":
    main()
