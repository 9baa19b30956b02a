#!/usr/bin/env python3
"""Times one and two one-thread ranks on a million augmented images, and measures how memory grows with the rows.

DATA holds the folder mnist. The command must be built with MPI.
"""

import argparse
import json
import tempfile
from pathlib import Path

from running import CELM, measure


def layers(copies: int) -> str:
    augment = {"type": "augment", "copies": copies, "shift": 2, "rotation": 10}
    convolution = {"type": "convolution", "filters": [{"type": "pca", "count": 16, "size": 5}]}
    pool = {"type": "sqrt-pool", "radius": 2, "stride": 3}
    return json.dumps({"type": "sequential", "layers": [augment, convolution, pool]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for ranks, threads, copies in [(1, 1, 16), (2, 1, 16), (1, 2, 0), (1, 2, 83)]:
            (work / "layers.json").write_text(layers(copies))
            launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
            options = ["--model", str(work / "layers.json"), "--threads", str(threads), "--json"]
            result = measure(*launcher, CELM, "train", args.data / "mnist", "-o", work / "model.celm", *options)
            figures = {
                key: result[key] for key in ("accuracy", "precision", "train_seconds", "wall_seconds", "peak_gb")
            }
            print(f"{ranks} ranks of {threads} threads, {result['samples'] * (copies + 1)} rows:", figures, flush=True)


if __name__ == "__main__":
    main()
