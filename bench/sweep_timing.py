"""What the parts of the sweep share: its rows, its clocks and the machine's limits."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from running import CELM

PROBE = CELM.parent / "bench/celm_probe"


class Timing(NamedTuple):
    """Times are in seconds. `bound` is what arithmetic or memory allows."""

    name: str
    input: str
    precision: str
    api: float
    bound: float
    command: float | None = None
    peer: float | None = None


def least_seconds(job: Callable[[], object], runs: int = 2) -> float:
    """By the same rule as in probe.cpp."""
    times: list[float] = []
    while len(times) < runs or sum(times) < 0.05:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def probe(**job: object) -> dict[str, Any] | None:
    """None if celm refuses the job, as when a window does not fit."""
    settings = os.environ | {"OPENBLAS_THREAD_TIMEOUT": "20"}  # or its threads spin through the first short job
    done = subprocess.run([PROBE, json.dumps(job, default=str)], capture_output=True, text=True, env=settings)
    if done.returncode == 1:
        print("refused:", done.stderr.strip(), flush=True)
        return None
    done.check_returncode()
    return dict(json.loads(done.stdout))


@cache
def operations_a_second(precision: str) -> float:
    """Of one core, in a matrix product by OpenBLAS."""
    own = probe(kind="product", precision=precision)
    assert own is not None
    return float(own["operations"] / own["seconds"])


@cache
def bytes_a_second() -> float:
    """That one core reads and writes, in a copy as large as the layers' batches."""
    source, target = np.ones((2, 1 << 22), np.uint8)
    return 2 * (1 << 22) / least_seconds(lambda: np.copyto(target, source), 5)
