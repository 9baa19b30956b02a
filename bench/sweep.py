#!/usr/bin/env python3
"""Times the layers, readers, solvers and models on generated inputs, beside their bounds and their peers.

The rows go to sweep.csv, and a summary to docs/benchmarks.md. Keep the machine idle meanwhile.
"""

import argparse
import csv
import os
import re
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from statistics import median

from running import BENCH, DOCS, rewrite_table
from sweep_fits import time_models, time_solvers
from sweep_layers import time_layers
from sweep_readers import time_readers
from sweep_timing import Timing

RESULTS = BENCH / "sweep.csv"
PARTS = {"layers": time_layers, "readers": time_readers, "solvers": time_solvers, "models": time_models}
KEYS = ["part", "isa", "name", "input", "precision"]

# Every library reads its setting as it loads.
ONLY_AVX2 = {
    "CELM_ISA": "avx2",
    "OPENBLAS_CORETYPE": "Haswell",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}

Row = dict[str, str]


def row_of(part: str, timing: Timing) -> Row:
    cells = {key: f"{x:.3g}" if isinstance(x, float) else x or "" for key, x in timing._asdict().items()}
    return {"part": part, "isa": os.environ.get("CELM_ISA", "all"), **cells}


def record(new: list[Row]) -> list[Row]:
    """Replaces the same cases in the file, and returns all rows."""
    old = csv.DictReader(RESULTS.read_text().splitlines()) if RESULTS.exists() else []
    rows = [row for _, row in sorted({tuple(row[key] for key in KEYS): row for row in [*old, *new]}.items())]
    with RESULTS.open("w") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return rows


def write_summary(rows: list[Row]) -> None:
    table = [["Part", "Instructions", "Cases", "Time ÷ bound", "With a peer", "Behind it", "Lead", "Least lead"]]
    for (part, isa), group in groupby(rows, lambda row: (row["part"], row["isa"])):
        cases = list(group)
        gap = median(float(row["api"]) / float(row["bound"]) for row in cases)
        leads = [float(row["peer"]) / float(row["api"]) for row in cases if row["peer"]]
        race = (
            [len(leads), sum(x < 1 for x in leads), f"{median(leads):.1f}×", f"{min(leads):.2f}×"]
            if leads
            else [""] * 4
        )
        table.append(list(map(str, [part, isa, len(cases), f"{gap:.1f}", *race])))
    rewrite_table(DOCS / "benchmarks.md", table, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--only", default="", metavar="REGEX", help="such as 'max-pool .* float32'")
    parser.add_argument("--avx2", action="store_true", help="switch AVX-512 and AMX off, for the peers too")
    args = parser.parse_args()
    if args.avx2 and not ONLY_AVX2.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | ONLY_AVX2)
    for part in args.parts:
        rows = []
        with tempfile.TemporaryDirectory() as work:
            for timing in PARTS[part](Path(work), re.compile(args.only).search):
                rows.append(row_of(part, timing))
                print(*rows[-1].values(), sep=" | ", flush=True)
        write_summary(record(rows))


if __name__ == "__main__":
    main()
