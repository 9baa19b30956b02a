#!/usr/bin/env python3
"""Trains each published model once on each data set, records the runs, and rewrites their table in docs/published.md.

DATA holds the folders mnist, norb-subset and orl. Keep the machine idle meanwhile.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from folders import write_orl
from running import BENCH, CELM, DOCS, measure, rewrite_table

RESULTS = BENCH / "published.json"
DATA = {"mnist": "MNIST", "norb-subset": "`norb-subset`", "orl": "ORL"}

# A model with its settings, and its authors' accuracies on MNIST and on the whole of small NORB. A control
# stands just before the model that it is for, and has about as many features.
MODELS = {
    "h-elm": "99.13, 91.28",
    "elm-lrf size=7 radius=2 stride=2": "",
    "elm-hlrf": "–, 97.45",
    "elm-lrf filters=15": "",
    "elm-lrf filters=65 size=5 radius=2 stride=2": "",
    "ms-elm-lrf": "",
    "ml-elm-lrf": "",
    "ml-elm-lrf stages=6": "",
    "ml-elm-lrf stages=6 links=dense": "",
    "ml-elm-lrf stochastic=true": "98.43, –",
    "mixed-filters": "",
    "elm-arf": "98.95, 98.00",
    "elm-maerf": "99.43, 98.53",
    "r2-elm-lrf": "99.21, 97.61",
    "r2-celm": "",
    "pcanet": "99.38, –",
    "2dpcanet": "",
    "elmaenet": "99.46, 98.28",
    "pcanet-elm-ae": "99.02, –",
    "elm-cnn": "99.16, –",
    "cnn-ml-elm": "99.35, 94.92",
    "nin-elm solved=false": "",
    "nin-elm": "",
    "target-prop sweeps=0": "",
    "target-prop": "",
    "shallow-conv": "99.63, 97.8",
    "ensemble": "99.33, –",
    "edlt depth=1": "",
    "edlt": "",
}

Results = dict[str, dict[str, float]]


def train(celm: Path, data: Path, model: str, work: Path) -> dict[str, float]:
    name, *settings = model.split()
    options = [word for setting in settings for word in ("--set", setting)]
    if data.name == "orl":
        if not (work / "orl").exists():
            write_orl(data.parent, work / "orl")
        data = work / "orl"
        options += ["--shape", "34x28"]
    run = measure(celm, "train", data, "-o", work / "model.celm", "--model", name, *options, "--json")
    return {key: round(run[key], 4) for key in ("accuracy", "features", "train_seconds", "peak_gb")}


def write_table(results: Results) -> None:
    rows = [
        [
            "Model",
            "Published",
            "Features",
            *(f"{title} {unit}" for title in DATA.values() for unit in ("%", "s")),
            "Peak GB",
        ]
    ]
    for model, published in MODELS.items():
        runs = [results[f"{data} {model}"] for data in DATA]
        cells = [cell for run in runs for cell in (f"{100 * run['accuracy']:.2f}", f"{run['train_seconds']:.1f}")]
        rows.append([f"`{model}`", published, f"{runs[0]['features']:,}", *cells, f"{runs[0]['peak_gb']:.1f}"])
    rewrite_table(DOCS / "published.md", rows, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--celm", type=Path, default=CELM)
    parser.add_argument("--only", default="", metavar="REGEX", help="such as 'mnist pcanet'")
    args = parser.parse_args()
    results: Results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    with tempfile.TemporaryDirectory() as work:
        for key in (f"{data} {model}" for data in DATA for model in MODELS):
            if re.search(args.only, key):
                data, model = key.split(maxsplit=1)
                results[key] = train(args.celm, args.data / data, model, Path(work))
                print(key, results[key], flush=True)
                lines = [f"{json.dumps(key)}: {json.dumps(run)}" for key, run in sorted(results.items())]
                RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    write_table(results)


if __name__ == "__main__":
    main()
