#!/usr/bin/env python3
"""Runs celm and its peers in turn, once for each seed, and records every run in results.json.

DATA holds the folders mnist, fashion-mnist, cifar-10, norb-subset and norb-shape. Keep the machine idle meanwhile.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple, TypedDict

from running import BENCH, CELM, measure

RESULTS = BENCH / "results.json"


class Race(NamedTuple):
    data: str
    model: str  # what follows `celm train --model`
    peer: str = ""  # what follows `peers.py`, without the data
    seeds: int = 3


class Run(TypedDict):
    accuracy: float
    train_seconds: float
    test_seconds: float
    peak_gb: float


OWN_MODELS = [
    Race("mnist", "fast", "cnn --epochs 1 --width 16"),
    Race("mnist", "auto", "cnn --epochs 2 --width 32"),
    Race("mnist", "auto --limit 1000"),
    Race("mnist", "best", seeds=1),
    Race("fashion-mnist", "fast", "cnn --epochs 1 --width 16"),
    Race("fashion-mnist", "auto", "cnn --epochs 2 --width 32"),
    Race("fashion-mnist", "best", seeds=1),
    Race("cifar-10", "fast", "cnn --epochs 1 --width 16 --flip"),
    Race("cifar-10", "auto", "cnn --epochs 3 --width 32 --flip"),
    Race("cifar-10", "best", seeds=1),
    Race("norb-subset", "auto", "cnn --epochs 10 --width 32"),
]
PUBLISHED_MODELS = [
    Race("mnist", "elm-lrf --set filters=16 --lambda 100", "elm-lrf --filters 16"),
    Race("mnist", "elm-lrf --set filters=16"),
    Race("norb-shape", "elm-lrf --lambda 100", "elm-lrf", seeds=1),
    Race("norb-subset", "elm-lrf", "elm-lrf", seeds=5),
    Race("mnist", "elm --set hidden=8192 --lambda 1", "hpelm"),
    Race("mnist", "ml-elm", seeds=1),
    Race("mnist", "ml-elm-lrf"),
]


def load_results() -> dict[str, list[Run]]:
    """The runs of each "DATA COMMAND"."""
    results: dict[str, list[Run]] = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    return results


def own_key(race: Race) -> str:
    return f"{race.data} celm {race.model}"


def peer_key(race: Race) -> str:
    return f"{race.data} peer {race.peer}"


def run_once(command: list[str], seed: int) -> Run:
    printed = measure(*command, "--seed", seed)
    return Run(
        accuracy=round(printed["accuracy"], 4),
        train_seconds=round(printed["train_seconds"], 3),
        test_seconds=round(printed["test_seconds"], 3),
        peak_gb=round(printed["peak_gb"], 2),
    )


def run_race(race: Race, data: Path, celm: Path) -> dict[str, list[Run]]:
    folder = str(data / race.data)
    with tempfile.TemporaryDirectory() as scratch:
        train = [str(celm), "train", folder, "-o", f"{scratch}/model.celm", "--json"]
        commands = {own_key(race): [*train, "--model", *race.model.split()]}
        if race.peer:
            commands[peer_key(race)] = [sys.executable, str(BENCH / "peers.py"), *race.peer.split(), folder]
        runs: dict[str, list[Run]] = {key: [] for key in commands}
        for seed in range(race.seeds):
            for key, command in commands.items():
                runs[key].append(run_once(command, seed))
                print(key, runs[key][-1], flush=True)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--celm", type=Path, default=CELM)
    parser.add_argument("--only", default="", metavar="REGEX", help="such as 'mnist celm auto'")
    args = parser.parse_args()
    for race in OWN_MODELS + PUBLISHED_MODELS:
        if re.search(args.only, own_key(race)):
            results = load_results() | run_race(race, args.data, args.celm)
            lines = [f"{json.dumps(key)}: {json.dumps(runs)}" for key, runs in sorted(results.items())]
            RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
