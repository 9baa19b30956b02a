#!/usr/bin/env python3
"""Draws docs/accuracy.svg, and rewrites the tables of docs/benchmarks.md, from results.json."""

from statistics import mean, median

from matplotlib import pyplot, ticker

from compare import OWN_MODELS, PUBLISHED_MODELS, Race, Run, load_results, own_key, peer_key
from running import DOCS, rewrite_table

PLOTTED = {"mnist": "MNIST", "fashion-mnist": "Fashion-MNIST", "cifar-10": "CIFAR-10"}


def percent(runs: list[Run]) -> float:
    return 100 * mean(run["accuracy"] for run in runs)


def seconds(runs: list[Run]) -> float:
    return median(run["train_seconds"] for run in runs)


def cells(race: Race, runs: list[Run]) -> list[str]:
    return [
        "" if race.data == "norb-shape" else f"{percent(runs):.2f}",
        f"{seconds(runs):.3g}",
        f"{median(run['test_seconds'] for run in runs):.2f}",
        f"{max(run['peak_gb'] for run in runs):.1f}",
    ]


def table(races: list[Race], results: dict[str, list[Run]]) -> list[list[str]]:
    rows = [["Data", "Run", "Test %", "Train s", "Test s", "Peak GB", "Trains faster by"]]
    for race in races:
        own, peer = results[own_key(race)], results.get(peer_key(race))
        ratio = f"**{seconds(peer) / seconds(own):.1f}×**" if peer else ""
        rows.append([race.data, f"`{race.model}`", *cells(race, own), ratio])
        if peer:
            rows.append(["", f"peer: `{race.peer}`", *cells(race, peer), ""])
    return rows


def write_tables(results: dict[str, list[Run]]) -> None:
    for occurrence, races in enumerate([OWN_MODELS, PUBLISHED_MODELS]):
        rewrite_table(DOCS / "benchmarks.md", table(races, results), 2, occurrence)


def draw(results: dict[str, list[Run]]) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "celm", "font.family": "sans-serif"})
    figure, panels = pyplot.subplots(1, len(PLOTTED), figsize=(10, 3.1), layout="constrained")
    for panel, (data, title) in zip(panels, PLOTTED.items(), strict=True):
        races = [race for race in OWN_MODELS if race.data == data and "--limit" not in race.model]
        own = [results[own_key(race)] for race in races]
        peers = [results[peer_key(race)] for race in races if race.peer]
        for line, name, style, colour in ((own, "celm", "o-", "#1565c0"), (peers, "PyTorch CNN", "s--", "#757575")):
            panel.semilogx(list(map(seconds, line)), list(map(percent, line)), style, color=colour, label=name)
        for race, runs in zip(races, own, strict=True):
            place = (seconds(runs), percent(runs))
            panel.annotate(race.model, place, xytext=(-3, 6), textcoords="offset points", ha="right")
        panel.set(title=title, xlabel="training time (s)")
        panel.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        panel.margins(0.2, 0.15)
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("test accuracy (%)")
    panels[-1].legend(loc="lower right", frameon=False)
    figure.savefig(DOCS / "accuracy.svg", metadata={"Date": None})


if __name__ == "__main__":
    measured = load_results()
    write_tables(measured)
    draw(measured)
