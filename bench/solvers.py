#!/usr/bin/env python3
"""Sweeps solver, precision and size on ELM-LRF's features of MNIST, and records the runs in solvers.csv.

It then draws docs/solvers.svg and rewrites the tables of docs/choosing.md. Keep the machine idle meanwhile.
"""

import argparse
import csv
import gzip
import os
import re
import struct
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib import pyplot

from running import BENCH, CELM, DOCS, measure, rewrite_table

RESULTS = BENCH / "solvers.csv"
SAMPLES = [100, 1000, 10_000, 100_000]
LAYERS = {100: (4, 5), 1014: (6, 2), 5000: (8, 1), 20_000: (32, 1)}  # features: filters and stride
MOST_WORK = 2.3e12  # float32 operations; a run that would need more is left out, unless it is `auto`
ADEQUATE = 0.003  # how far accuracy may fall short of the run with the least residual


class Run(NamedTuple):
    samples: int
    features: int
    solver: str
    precision: str
    used: str
    seconds: float
    megabytes: float
    residual: float | None
    accuracy: float

    @property
    def name(self) -> str:
        return f"{self.solver} {self.precision}".removesuffix(" auto")


def rough_work(n: int, d: int) -> dict[tuple[str, str], float]:
    """Of each solver and precision."""
    order, block = min(n, d), min(d, 2048)
    gram, factor, steps = n * d * order, order**3 / 3, n * d * 1100
    return {
        ("auto", "auto"): 0,
        ("cholesky", "int8"): gram / 1.5 + factor,
        ("cholesky", "float32"): gram + factor,
        ("cholesky", "float64"): 2 * (gram + factor),
        ("cg", "float32"): min(steps, MOST_WORK),
        ("cg", "float64"): 2 * steps,
        ("block", "float32"): n * d * block + 2 * steps,
        ("block", "float64"): 2 * (n * d * block + 2 * steps),
        ("qr", "float64"): 7 * gram,
        ("svd", "float64"): 7 * gram + 100 * factor,
        ("eigen", "float64"): 2 * gram + 60 * factor,
        ("os-elm", "float64"): 8 * n * d * d + 200 * d * d,
        ("b-elm", "auto"): n * d * min(order, 4096),
        ("i-elm", "float32"): 1.5 * n * d * block,
        ("convex-i-elm", "float32"): 1.5 * n * d * block,
    }


def write_samples(mnist: Path, folder: Path, count: int) -> None:
    """The first training images, followed if need be by copies moved one pixel, and all test images."""
    folder.mkdir()
    for path in mnist.glob("t*-ubyte*"):
        raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if path.name.startswith("train"):
            start = 4 + 4 * raw[3]
            rows = np.frombuffer(raw, np.uint8, offset=start).reshape(struct.unpack(">i", raw[4:8])[0], -1)
            rows = np.concatenate([rows, np.roll(rows, 1, axis=1)])[:count]
            raw = raw[:4] + struct.pack(">i", count) + raw[8:start] + rows.tobytes()
        (folder / path.name.removesuffix(".gz")).write_bytes(raw)


def sweep(celm: Path, mnist: Path, work: Path, only: str) -> Iterator[Run]:
    """Runs that `only` does not match are taken from the last sweep."""
    earlier = {run[:4]: run for run in load_runs()} if only else {}
    for n in SAMPLES:
        write_samples(mnist, work / str(n), n)
        for d, (filters, stride) in LAYERS.items():
            model = f"--model elm-lrf --set filters={filters} --set stride={stride} --lambda {d / 100} --json".split()
            for (solver, precision), cost in rough_work(n, d).items():
                if cost > MOST_WORK:
                    continue
                if not re.search(only, f"{n} {d} {solver}"):
                    yield earlier[n, d, solver, precision]
                    continue
                options = [*model, "--solver", solver, "--precision", precision]
                runs = [measure(celm, "train", work / str(n), "-o", work / "model.celm", *options)]
                while len(runs) < 5 and runs[0]["solve_seconds"] < 0.3:
                    runs.append(measure(celm, "train", work / str(n), "-o", work / "model.celm", *options))
                best = min(runs, key=lambda run: float(run["solve_seconds"]))
                residual = best["residual"] and float(f"{best['residual']:.2g}")
                figures = round(best["solve_seconds"], 5), round(best["solve_bytes"] / 1e6, 1), residual
                yield Run(n, d, solver, precision, f"{best['solver']} {best['precision']}", *figures, best["accuracy"])


def load_runs() -> list[Run]:
    with RESULTS.open() as file:
        rows = list(csv.reader(file))[1:]
    return [
        Run(int(n), int(d), solver, precision, used, float(s), float(mb), float(r) if r else None, float(accuracy))
        for n, d, solver, precision, used, s, mb, r, accuracy in rows
    ]


def write_tables(runs: list[Run]) -> None:
    rows = [["Samples", "Features", "`auto` takes", "Fastest adequate", "`auto`, s", "Ratio"]]
    for n, d in product(SAMPLES, LAYERS):
        auto, *named = [run for run in runs if (run.samples, run.features) == (n, d)]
        truth = min(named, key=lambda run: run.residual or 0).accuracy
        exact = [run for run in named if (run.residual or 0) < 0.01 and run.accuracy >= truth - ADEQUATE]
        best = min(exact, key=lambda run: run.seconds)
        rows.append(
            [f"{n:,}", f"{d:,}", auto.used, best.name, f"{auto.seconds:.3g}", f"{auto.seconds / best.seconds:.2f}"]
        )
    rewrite_table(DOCS / "choosing.md", rows, 4)

    rows = [["Solver", "Seconds", "MB", "Residual", "Test %"]]
    for run in runs:
        if (run.samples, run.features) == (10_000, 1014) and run.residual is not None:
            figures = f"{run.seconds:.2f}", f"{run.megabytes:.0f}", f"{run.residual:.0e}", f"{100 * run.accuracy:.2f}"
            rows.append([run.name, *figures])
    rewrite_table(DOCS / "choosing.md", rows, 1)


def draw(runs: list[Run]) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "celm", "font.family": "sans-serif"})
    figure, panels = pyplot.subplots(2, len(LAYERS), figsize=(11, 5.6), layout="constrained", sharex=True, sharey="row")
    solvers = list(dict.fromkeys(run.solver for run in runs))
    for column, d in enumerate(LAYERS):
        for name in dict.fromkeys(run.name for run in runs):
            line = [run for run in runs if run.features == d and run.name == name]
            if not line or line[0].solver == "convex-i-elm":
                continue
            dashes = {"int8": ":", "float32": "--"}.get(line[0].precision, "-")
            style = {"color": f"C{solvers.index(line[0].solver) - 1}", "ls": dashes, "marker": ".", "lw": 1.2}
            if name == "auto":
                style = {"color": "black", "lw": 6, "alpha": 0.25}
            samples = [run.samples for run in line]
            panels[0, column].loglog(samples, [run.seconds for run in line], label=name, **style)
            panels[1, column].loglog(samples, [max(run.megabytes, 0.1) for run in line], **style)
        panels[0, column].set_title(f"{d:,} features")
        panels[1, column].set_xlabel("samples")
    for panel in panels.flat:
        panel.grid(alpha=0.25)
        panel.minorticks_off()
        panel.spines[["top", "right"]].set_visible(False)
    panels[0, 0].set_ylabel("seconds")
    panels[1, 0].set_ylabel("peak MB")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(DOCS / "solvers.svg", metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path, nargs="?", help="without it, only the docs are rewritten")
    parser.add_argument("--celm", type=Path, default=CELM)
    parser.add_argument("--only", default="", metavar="REGEX", help="such as '^1000 5000 cg'")
    args = parser.parse_args()
    if args.mnist:
        # By default OpenBLAS's threads spin for the first 0.1 s of a process, which would swamp the smallest runs.
        os.environ["OPENBLAS_THREAD_TIMEOUT"] = "18"
        with tempfile.TemporaryDirectory() as work:
            runs = list(sweep(args.celm, args.mnist, Path(work), args.only))
        with RESULTS.open("w") as file:
            csv.writer(file, lineterminator="\n").writerows([Run._fields, *runs])
    write_tables(load_runs())
    draw(load_runs())


if __name__ == "__main__":
    main()
