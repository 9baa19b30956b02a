#!/usr/bin/env python3
"""Exports a timm network, without its classifier, as a backbone that states its own preprocessing.

pip install timm onnx onnxscript
python export_backbone.py timm/resnet18.a1_in1k resnet18.onnx
"""

import argparse
from pathlib import Path

import onnx
import timm
import torch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", help="at huggingface.co")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    network = timm.create_model(f"hf-hub:{args.name}", pretrained=True, num_classes=0).eval()
    config = timm.data.resolve_model_data_config(network)
    blank = torch.zeros(1, *config["input_size"])
    # The optimiser of onnxscript 0.5.6 changes a ResNet's outputs, and ONNX Runtime has its own.
    graph = torch.onnx.export(network, (blank,), dynamo=True, optimize=False).model_proto
    onnx.helper.set_model_props(graph, {key: str(config[key]) for key in ("mean", "std", "interpolation")})
    onnx.save(graph, args.output)


if __name__ == "__main__":
    main()
