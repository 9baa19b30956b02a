#!/usr/bin/env python3
"""Measures backbones, cubes, modalities, descriptors, volumes, segmentation and detection, on small and large inputs.

DATA holds the folders cifar-10, fashion-mnist, mnist, norb-subset, indian-pines and horses. The backbone needs timm,
and WORK/resnet18.onnx from examples/export_backbone.py.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path

import numpy as np

from running import CELM, measure

EXAMPLES = CELM.parent / "examples"


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.network = work / "resnet18.onnx"

    def show(self, *command: object) -> None:
        result = measure(*command, "--json")
        keys = ("accuracy", "kappa", "iou", "seconds", "disjoint")
        print(*command[1:], {key: value for key, value in result.items() if key.endswith(keys)}, flush=True)

    def train(self, data: str, *options: object) -> None:
        self.show(CELM, "train", self.data / data, "-o", self.work / "model.celm", *options)

    def parity(self) -> None:
        """The features of 256 CIFAR images, beside those of PyTorch."""
        import timm
        import torch

        records = np.fromfile(self.data / "cifar-10/data_batch_1.bin", np.uint8).reshape(-1, 3073)[:256]
        images = records[:, 1:].reshape(-1, 3, 32, 32)
        arrays, layer, model, saved = (
            self.work / name for name in ("few.npz", "layer.json", "model.celm", "features.npy")
        )
        np.savez(arrays, x=images, y=records[:, 0])
        layer.write_text(json.dumps({"type": "backbone", "file": str(self.network)}))
        measure(CELM, "train", arrays, "-o", model, "--model", layer, "--limit", 20, "--folds", 0, "--json")
        start = time.perf_counter()
        subprocess.run([CELM, "transform", model, arrays, "-o", saved], check=True, stdout=subprocess.DEVNULL)
        own_seconds = time.perf_counter() - start

        peer = timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True, num_classes=0).eval()
        peer = peer.to(memory_format=torch.channels_last)
        mean, deviation = (torch.tensor(peer.pretrained_cfg[key]).view(3, 1, 1) for key in ("mean", "std"))
        start = time.perf_counter()
        with torch.inference_mode():
            parts = []
            for batch in torch.tensor(images / 255, dtype=torch.float32).split(8):
                large = torch.nn.functional.interpolate(batch, 224, mode="bicubic", antialias=True)
                parts.append(peer(((large - mean) / deviation).contiguous(memory_format=torch.channels_last)))
        peer_seconds = time.perf_counter() - start
        gap = np.abs(np.load(saved) - torch.cat(parts).numpy()).max()
        print(f"largest difference {gap:.2g}; celm {own_seconds:.2f} s, PyTorch {peer_seconds:.2f} s", flush=True)

    def backbone(self) -> None:
        self.train("cifar-10", "--backbone", self.network, "--limit", 5000)

    def descriptors(self) -> None:
        for options in (["--limit", "1000"], [], ["--set", "head=elm"]):
            self.train("fashion-mnist", "--model", "hog-elm", *options)
        for options in (
            ["--limit", "1000"],
            [],
            ["--set", "coding=llc"],
            ["--set", "coding=words"],
            ["--solver", "b-elm"],
        ):
            self.train("cifar-10", "--model", "sift", *options)

    def modalities(self) -> None:
        for model in ("mm-elm-lrf", "jdrkc-elm", "cspmpr-elm", "dlpcca"):
            self.train("norb-subset", "--model", model)
            self.train("cifar-10", "--model", model)  # for its time: red is one modality, and green and blue the other

    def cubes(self) -> None:
        pines = self.data / "indian-pines"
        files = pines / "Indian_pines_corrected.mat", pines / "Indian_pines_gt.mat"
        for window in (39, 5):
            self.show(EXAMPLES / "hyperspectral", *files, "--window", window)
        random = np.random.default_rng(0)  # noisy fields at the size of Pavia University
        truth = (random.integers(1, 10, (61, 34)) * (random.random((61, 34)) < 0.2)).repeat(10, 0).repeat(10, 1)
        np.save(self.work / "truth.npy", truth)
        np.save(self.work / "cube.npy", random.normal(size=(10, 103))[truth] + random.normal(0, 4, (610, 340, 103)))
        self.show(EXAMPLES / "hyperspectral", self.work / "cube.npy", self.work / "truth.npy", "--draws", 1)

    def segmentation(self) -> None:
        horses = self.data / "horses"
        for options in (["--train", "228"], ["--train", "228", "--superpixels", "400"], ["--train", "5"]):
            self.show(EXAMPLES / "segmentation", horses / "images", horses / "masks", *options)

    def detection(self) -> None:
        subprocess.run([EXAMPLES / "detection", self.data / "mnist", self.work / "model.celm"], check=True)

    def volumes(self) -> None:
        for side in ("16", "30", "64"):
            print("side", side, flush=True)
            subprocess.run([EXAMPLES / "volumes", side], check=True)


def main() -> None:
    names = ["parity", "backbone", "descriptors", "modalities", "cubes", "segmentation", "detection", "volumes"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        getattr(Bench(args.data, args.work), name)()


if __name__ == "__main__":
    main()
