"""Each solver beside SciPy, and each named model, on generated classes and all cores."""

import os
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg

from running import CELM, measure
from sweep_timing import Timing, least_seconds, operations_a_second, probe

Array = Any
LAMBDA = 10.0

# Samples, features or the sides of an image, and classes.
TABLES = [(20, 301, 2), (1501, 6007, 37), (5003, 1201, 1000), (30_011, 613, 2), (1_000_000, 47, 5)]
IMAGES = [(20, 16, 16, 1, 2), (200, 37, 53, 3, 11)]
LARGE_IMAGES = [(300, 19, 23, 200, 3), (40, 512, 512, 3, 2), (5000, 33, 31, 3, 1000), (1_000_000, 16, 16, 1, 5)]
SCALING_MODELS = ["fast", "auto", "hog-elm", "elm-hlrf"]  # only these get the large ones, and float64


def penalised(matrix: Array) -> Array:
    matrix[np.diag_indices_from(matrix)] += LAMBDA
    return matrix


def by_normal_equations(solve: Callable[[Array, Array], Array], x: Array, t: Array) -> Array:
    """In the primal or the dual form, whichever is smaller."""
    if len(x) < x.shape[1]:
        return x.T @ solve(penalised(x @ x.T), t)
    return solve(penalised(x.T @ x), x.T @ t)


def cholesky(matrix: Array, sides: Array) -> Array:
    return linalg.cho_solve(linalg.cho_factor(matrix.T, overwrite_a=True, check_finite=False), sides)


def eigen(matrix: Array, sides: Array) -> Array:
    values, vectors = linalg.eigh(matrix.T, overwrite_a=True, check_finite=False, driver="evd")
    return vectors @ (vectors.T @ sides / values[:, None])


def least_squares(driver: str, x: Array, t: Array) -> Array:
    return linalg.lstsq(x, t, overwrite_a=True, check_finite=False, lapack_driver=driver)[0]


PEERS: dict[str, Callable[[Array, Array], Array] | None] = {
    "auto": partial(by_normal_equations, cholesky),
    "cholesky": partial(by_normal_equations, cholesky),
    "eigen": partial(by_normal_equations, eigen),
    "qr": partial(least_squares, "gelsy"),
    "svd": partial(least_squares, "gelsd"),
    **dict.fromkeys(["cg", "block", "os-elm", "b-elm", "i-elm", "convex-i-elm", "op-elm"]),
}
IN_FLOAT32_TOO = ["auto", "cholesky", "cg", "block"]


@cache
def write_classes(work: Path, size: tuple[int, ...]) -> Path:
    """Each class is a faint pattern in noise: bytes for images, and floats for tables."""
    count, *shape, classes = size
    random = np.random.default_rng(0)
    labels = np.arange(count) % classes
    x = random.integers(0, 200, (count, *shape), np.uint8) + random.integers(0, 56, (classes, *shape), np.uint8)[labels]
    folder = work / title_of(size)
    folder.mkdir()
    np.save(folder / "x.npy", x if len(shape) > 1 else x.astype(np.float32) / 255)
    np.save(folder / "y.npy", labels)
    return folder


def title_of(size: tuple[int, ...]) -> str:
    return f"{'x'.join(map(str, size[:-1]))}, {size[-1]} classes"


def ridge_bound(size: tuple[int, ...], features: int, precision: str) -> float:
    """One triangle of the Gram matrix, its factor, and the products with the targets. Rounding may beat it."""
    samples, classes = size[0], size[-1]
    order = min(samples, features)
    operations = samples * features * (order + 2 * classes) + order**3 / 3
    rate = operations_a_second("float64" if precision == "float64" else "float32")
    return operations / rate / (os.cpu_count() or 1)


def command_seconds(data: Path, *options: object) -> float:
    """Of the whole command, with reading and saving."""
    train = [CELM, "train", data, "-o", data.parent / "model.celm", "--folds", 0, "--json"]
    return float(measure(*train, *options)["wall_seconds"])


def peer_seconds(solver: str, data: Path, precision: str) -> float | None:
    if (peer := PEERS[solver]) is None:
        return None
    x, labels = np.load(data / "x.npy").astype(precision), np.load(data / "y.npy")
    t = np.eye(labels.max() + 1, dtype=precision)[labels]
    return least_seconds(lambda: peer(x - x.mean(axis=0), t - t.mean(axis=0)), 1)


def time_solvers(work: Path, is_wanted: Callable[[str], object]) -> Iterator[Timing]:
    (work / "none.json").write_text('{"type": "sequential"}')
    for size, solver, precision in product(TABLES, PEERS, ["float32", "float64"]):
        is_offered = precision == "float64" or solver in IN_FLOAT32_TOO
        if not is_offered or not is_wanted(f"{solver} {title_of(size)} {precision}"):
            continue
        data = write_classes(work, size)
        penalty = 0 if solver in ("qr", "svd") else LAMBDA
        if own := probe(kind="fit", data=data, solver=solver, precision=precision, **{"lambda": penalty}):
            options = ["--solver", solver, "--precision", precision, "--lambda", penalty]
            command = command_seconds(data, "--model", work / "none.json", *options)
            bound, peer = ridge_bound(size, size[1], precision), peer_seconds(solver, data, precision)
            yield Timing(solver, title_of(size), precision, own["seconds"], bound, command, peer)


def time_models(work: Path, is_wanted: Callable[[str], object]) -> Iterator[Timing]:
    listed = subprocess.check_output([CELM, "models"], text=True).splitlines()
    cases = [
        *product(IMAGES, [line.split()[0] for line in listed], ["auto"]),
        *product(IMAGES, SCALING_MODELS, ["float64"]),
        *product(LARGE_IMAGES, SCALING_MODELS, ["auto"]),
    ]
    for size, model, precision in cases:
        if not is_wanted(f"{model} {title_of(size)} {precision}"):
            continue
        data = write_classes(work, size)
        if own := probe(kind="fit", data=data, model=model, precision=precision):
            command = command_seconds(data, "--model", model, "--precision", precision)
            bound = ridge_bound(size, own["features"], precision)
            yield Timing(model, title_of(size), precision, own["seconds"], bound, command)
