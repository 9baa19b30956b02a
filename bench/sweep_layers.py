"""Each layer on one core, beside PyTorch in the faster of its two memory formats."""

import ctypes
import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn import functional

from sweep_timing import Timing, bytes_a_second, least_seconds, operations_a_second, probe

Tensor = Any
Peer = Callable[[Tensor], Tensor]
SHAPES = [(16, 16, 1), (37, 53, 3), (61, 47, 12), (19, 23, 200), (512, 512, 1), (512, 512, 3), (257, 255, 32)]
VOLUMES = [(16, 16, 16), (37, 53, 29), (19, 23, 200), (128, 128, 128)]
BATCH_VALUES = 1 << 19
DENSE_ROWS, DENSE_OUTPUTS = 256, 250


class Case(NamedTuple):
    name: str
    layer: dict[str, object]
    peer_for: Callable[[Tensor], Peer] | None = None  # makes any weights for that input
    depth: Callable[[int, int, int], float] = lambda height, width, channels: 0  # multiply-adds for each output
    is_dense: bool = False


def plain(kind: str, peer: Peer | None, **options: object) -> Case:
    name = " ".join([kind, *(f"{key}={value}" for key, value in options.items())])
    return Case(name, {"type": kind, **options}, (lambda _: peer) if peer else None)


def convolution(count: int, size: int, stride: int = 1, padding: int = 0, *, in_depth: bool = False) -> Case:
    def peer_for(x: Tensor) -> Peer:
        if in_depth:
            cubes = torch.randn(count, 1, size, size, size, dtype=x.dtype)
            return lambda x: functional.conv3d(x[:, None], cubes, None, stride, padding)
        squares = torch.randn(count, x.shape[1], size, size, dtype=x.dtype)
        return lambda x: functional.conv2d(x, squares, None, stride, padding)

    kind = "volume-convolution" if in_depth else "convolution"
    filters = [{"type": "random", "count": count, "size": size}]
    layer = {"type": kind, "filters": filters, "stride": stride, "padding": padding}
    return Case(f"{kind} {count}x{size}/{stride}", layer, peer_for, lambda h, w, c: size**2 * (size if in_depth else c))


def dense(kind: str, option: str, peer: Callable[[Tensor, Tensor], Tensor], **options: object) -> Case:
    def peer_for(x: Tensor) -> Peer:
        weights = torch.randn(DENSE_OUTPUTS, x[0].numel(), dtype=x.dtype) / x[0].numel() ** 0.5
        return lambda x: peer(x.flatten(1), weights)

    return Case(kind, {"type": kind, option: DENSE_OUTPUTS, **options}, peer_for, lambda h, w, c: h * w * c, True)


def sqrt_pool(x: Tensor, radius: int, stride: int) -> Tensor:
    return functional.avg_pool2d(x.square(), 2 * radius + 1, stride, radius, divisor_override=1).add_(1e-4).sqrt_()


def sqrt_pool_3d(x: Tensor) -> Tensor:
    squares = functional.pad(x[:, None].square(), [1] * 6)
    return functional.avg_pool3d(squares, 3, 2, divisor_override=1).add_(1e-4).sqrt_()


def smooth(x: Tensor, size: int, stride: int, padding: int = 0) -> Tensor:
    line = torch.hann_window(size + 2, periodic=False, dtype=x.dtype)[1:-1]
    window = line.outer(line).expand(x.shape[1], 1, size, size)
    return functional.conv2d(x, window, None, stride, padding, groups=x.shape[1])


def local_contrast(x: Tensor) -> Tensor:
    centred = x - smooth(x.mean(1, keepdim=True), 9, 1, 4)
    return centred / smooth(centred.square().mean(1, keepdim=True), 9, 1, 4).add_(1e-3).sqrt_()


def gradient(x: Tensor) -> Tensor:
    down, across = torch.gradient(x, dim=(2, 3))
    length, place = torch.hypot(across, down).max(1, keepdim=True)
    return torch.cat([across.gather(1, place), down.gather(1, place), length], 1)


def resize(side: int) -> Case:
    peer = partial(functional.interpolate, size=side, mode="bilinear", antialias=True)
    return plain("resize", peer, height=side, width=side)


def scale_columns_for(x: Tensor) -> Peer:
    means, factors = x[:1].clone(), x[:1].clone()
    return lambda x: (x - means).mul_(factors)


def convolve_and_pool() -> Case:
    first = convolution(16, 4)

    def peer_for(x: Tensor) -> Peer:
        assert first.peer_for is not None
        convolve = first.peer_for(x)
        return lambda x: sqrt_pool(convolve(x), 3, 1)

    layers = [first.layer, {"type": "sqrt-pool", "radius": 3}]
    return Case("convolution 16x4, sqrt-pool", {"type": "sequential", "layers": layers}, peer_for, first.depth)


CASES = [
    convolution(5, 3),
    convolution(48, 5),
    convolution(33, 7, 2, 3),
    convolution(64, 1),
    convolution(12, 3, 2, in_depth=True),
    convolve_and_pool(),
    plain("sqrt-pool", partial(sqrt_pool, radius=3, stride=1), radius=3, stride=1),
    plain("sqrt-pool", partial(sqrt_pool, radius=1, stride=3), radius=1, stride=3),
    plain("volume-sqrt-pool", sqrt_pool_3d, radius=1, stride=2),
    plain("max-pool", lambda x: functional.max_pool2d(x, 2), size=2, stride=2),
    plain("mean-pool", lambda x: functional.avg_pool2d(x, 3, 2, 1), size=3, stride=2, padding=1),
    plain("smooth-pool", lambda x: smooth(x, 5, 2), size=5, stride=2),
    plain("smooth-rms-pool", lambda x: smooth(x.square(), 5, 2).add_(1e-4).sqrt_(), size=5, stride=2),
    plain("stochastic-pool", lambda x: functional.avg_pool2d(x.square(), 2) / functional.avg_pool2d(x.abs(), 2)),
    plain("activate", torch.relu, function="relu"),
    plain("activate", torch.sigmoid, function="sigmoid"),
    plain("activate", torch.tanh, function="tanh"),
    plain("activate", torch.sin, function="sine"),
    plain("rectify", lambda x: torch.cat([x, -x], 1).relu_(), two_sided=True),
    plain("power", lambda x: x.abs().pow_(0.3).copysign_(x), exponent=0.3),
    plain("normalize", lambda x: functional.normalize(x.flatten(1))),
    plain("normalize", functional.normalize, per_pixel=True),
    plain(
        "normalize", lambda x: functional.normalize(functional.normalize(x).clamp_(-0.2, 0.2)), per_pixel=True, clip=0.2
    ),
    plain("standardize", lambda x: functional.layer_norm(x, x.shape[1:])),
    plain("local-contrast", local_contrast),
    plain("gradient", gradient),
    resize(32),
    resize(97),
    Case("scale-columns", {"type": "scale-columns"}, scale_columns_for),
    plain("balance", lambda x: x * 0.3),
    plain("windows", lambda x: functional.unfold(x, 3), size=3),
    plain("take-channels", lambda x: x[:, :1].clone()),
    plain("fold-channels", lambda x: torch.add(*x.chunk(2, 1))),
    plain("coordinates", None),
    plain("binary-hash", None),
    plain("block-histogram", None, bins=16),
    plain("codebook", None, atoms=64),
    dense("random-dense", "hidden", lambda x, w: functional.linear(x, w).sigmoid_()),
    dense("autoencoder", "hidden", lambda x, w: functional.linear(x, w).sigmoid_()),
    dense("project", "count", functional.linear),
    dense("landmarks", "count", lambda x, w: functional.linear(functional.normalize(x), w).exp_()),
    dense("kernel", "count", lambda x, w: torch.cdist(x, w).square_().mul_(-1e-4).exp_(), nystrom=False, gamma=1),
]


@contextmanager
def recycled_memory() -> Iterator[None]:
    """celm writes to an array that it is given, so PyTorch should not pay for fresh pages either."""
    trim_threshold, most_mappings = -1, -4  # glibc's numbers for these settings
    set_option = ctypes.CDLL(None).mallopt
    set_option(trim_threshold, 1 << 30)
    set_option(most_mappings, 0)
    yield
    set_option(trim_threshold, 1 << 26)
    set_option(most_mappings, 1 << 16)


def peer_seconds(case: Case, batch: tuple[int, ...], precision: str) -> float | None:
    if case.peer_for is None:
        return None
    x = torch.rand(batch, dtype=getattr(torch, precision)).sub_(0.5).permute(0, 3, 1, 2)
    with torch.inference_mode(), recycled_memory():
        return min(least_seconds(partial(case.peer_for(form), form)) for form in (x, x.contiguous()))


def time_layers(work: Path, is_wanted: Callable[[str], object]) -> Iterator[Timing]:
    torch.set_num_threads(1)
    runs = [(case, shape) for case in CASES for shape in (VOLUMES if case.name.startswith("volume") else SHAPES)]
    for (case, shape), precision in product(runs, ["float32", "float64"]):
        values, size = math.prod(shape), "x".join(map(str, shape))
        if not is_wanted(f"{case.name} {size} {precision}") or (case.is_dense and values > 40_000):
            continue
        batch = (DENSE_ROWS if case.is_dense else max(BATCH_VALUES // values, 1), *shape)
        (work / "layer.json").write_text(json.dumps(case.layer))
        if own := probe(kind="layer", file=work / "layer.json", shape=batch, precision=precision):
            moved = (math.prod(batch) + own["outputs"]) * (8 if precision == "float64" else 4)
            operations = 2 * own["outputs"] * case.depth(*shape)
            bound = max(moved / bytes_a_second(), operations / operations_a_second(precision))
            yield Timing(case.name, size, precision, own["seconds"], bound, peer=peer_seconds(case, batch, precision))
