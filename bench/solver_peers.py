#!/usr/bin/env python3
"""Races celm's solvers with scikit-learn and SciPy on the same arrays, and rewrites that table in docs/choosing.md.

Run it with a Python whose SciPy is built on the same BLAS as celm, such as Debian's. Keep the machine idle meanwhile.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import RidgeClassifier, RidgeCV

from running import CELM, DOCS, measure, rewrite_table

Array = Any
LAMBDA = 100.0


def centred(x: Array, t: Array) -> tuple[Array, Array]:
    return x - x.mean(axis=0), t - t.mean(axis=0)


def gram(x: Array) -> Array:
    return linalg.blas.dsyrk(1.0, x.T)


def by_cholesky(x: Array, t: Array) -> Array:
    x, t = centred(x, t)
    matrix = gram(x)
    matrix[np.diag_indices_from(matrix)] += LAMBDA
    return linalg.cho_solve(linalg.cho_factor(matrix, overwrite_a=True, check_finite=False), x.T @ t)


def by_eigen(x: Array, t: Array) -> Array:
    x, t = centred(x, t)
    values, vectors = linalg.eigh(gram(x), lower=False, overwrite_a=True, check_finite=False, driver="evd")
    return vectors @ (vectors.T @ (x.T @ t) / (values + LAMBDA)[:, None])


def by_least_squares(driver: str, x: Array, t: Array) -> Array:
    return linalg.lstsq(*centred(x, t), overwrite_a=True, check_finite=False, lapack_driver=driver)[0]


def ridge_classifier(x: Array, t: Array) -> object:
    return RidgeClassifier(alpha=LAMBDA).fit(x, t.argmax(axis=1))


def kernel_ridge(x: Array, t: Array) -> object:
    return KernelRidge(alpha=0.02, kernel="rbf", gamma=0.5 / x.var(axis=0).sum()).fit(x, t)


def ridge_cv(x: Array, t: Array) -> object:
    return RidgeCV(alphas=np.logspace(-5, 5, 21)).fit(x, t)


class Race(NamedTuple):
    samples: int
    features: int
    options: str
    peer: str
    fit: Callable[[Array, Array], object]
    types: tuple[str, ...] = ("float64",)


BOTH = ("float64", "float32")
EXACT = "--precision float64 --solver"
LAYERS = {8192: "filters=128 size=5 stride=3", 2048: "filters=32 size=5 stride=3"}
KERNEL = "--model kernel-elm --set landmarks=20000 --set gamma=0.5 --lambda 0.02"
RACES = [
    Race(20_000, 8192, "--lambda 100", "`RidgeClassifier`", ridge_classifier, BOTH),
    Race(20_000, 784, KERNEL, "`KernelRidge`", kernel_ridge, BOTH),
    Race(20_000, 2048, "--solver eigen", "`RidgeCV`, 21 values of λ", ridge_cv),
    Race(20_000, 2048, f"{EXACT} cholesky --lambda 100", "`dsyrk`, `cho_factor`", by_cholesky),
    Race(20_000, 2048, f"{EXACT} eigen --lambda 100", "`dsyrk`, `eigh`", by_eigen),
    Race(20_000, 2048, f"{EXACT} qr --lambda 0", "`lstsq` by `gelsy`", partial(by_least_squares, "gelsy")),
    Race(20_000, 2048, f"{EXACT} svd --lambda 0", "`lstsq` by `gelsd`", partial(by_least_squares, "gelsd")),
]


def write_arrays(celm: Path, mnist: Path, folder: Path, race: Race) -> None:
    """ELM-LRF's features, or the pixels, of some training images, and their labels."""
    folder.mkdir()
    settings = [word for setting in LAYERS.get(race.features, "").split() for word in ("--set", setting)]
    model = ["--model", "elm-lrf", *settings] if settings else ["--model", folder.parent / "none.json"]
    measure(celm, "train", mnist, "-o", folder / "model.celm", *model, "--limit", 100, "--json")
    command: list[str | Path] = [
        celm,
        "transform",
        folder / "model.celm",
        mnist,
        "--part",
        "train",
        "-o",
        folder / "x.npy",
    ]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    np.save(folder / "x.npy", np.array(np.load(folder / "x.npy", mmap_mode="r")[: race.samples]))
    np.save(folder / "y.npy", [int(line.split(",")[-1]) for line in lines[1 : 1 + race.samples]])


def run(celm: Path, mnist: Path, work: Path, race: Race) -> list[list[str]]:
    folder = work / str(race.features)
    if not folder.exists():
        write_arrays(celm, mnist, folder, race)
    plain = [] if "--model" in race.options else ["--model", work / "none.json", "--shape", race.features]
    own = measure(
        celm, "train", folder, "-o", work / "model.celm", "--folds", 0, "--json", *plain, *race.options.split()
    )
    rows = []
    for kind in race.types:
        x, t = np.load(folder / "x.npy").astype(kind), np.eye(10, dtype=kind)[np.load(folder / "y.npy")]
        start = time.perf_counter()
        race.fit(x, t)
        seconds = time.perf_counter() - start
        times = f"{own['train_seconds']:.3g}", f"{seconds:.3g}", f"**{seconds / own['train_seconds']:.2f}×**"
        size = f"{race.samples:,} × {race.features:,}"
        rows.append([size, f"`{own['solver']}` in {own['precision']}", f"{race.peer} in {kind}", *times])
        print(*rows[-1], flush=True)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path)
    parser.add_argument("--celm", type=Path, default=CELM)
    args = parser.parse_args()
    rows = [["Size", "celm", "Peer", "celm, s", "Peer, s", "Faster by"]]
    with tempfile.TemporaryDirectory() as work:
        Path(work, "none.json").write_text('{"type": "sequential"}')
        for race in RACES:
            rows += run(args.celm, args.mnist, Path(work), race)
    rewrite_table(DOCS / "choosing.md", rows, 3)


if __name__ == "__main__":
    main()
