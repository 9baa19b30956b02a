"""What the benchmark scripts share: running a command that prints JSON, and rewriting a table in the docs."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
DOCS = BENCH.parent / "docs"
CELM = BENCH.parent / "build/release/celm"


def measure(*command: object) -> dict[str, Any]:
    """The last line that it prints, with its wall time and its peak memory."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    measured = {"wall_seconds": time.perf_counter() - start, "peak_gb": usage.ru_maxrss * 1024 / 1e9}
    return dict(json.loads(printed.splitlines()[-1])) | measured


def rewrite_table(page: Path, rows: list[list[str]], text_columns: int, occurrence: int = 0) -> None:
    """Replaces the table whose header starts with the same two cells."""
    alignment = ["---"] * text_columns + ["--:"] * (len(rows[0]) - text_columns)
    table = "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], alignment, *rows[1:]])
    text = page.read_text()
    old = list(re.finditer(re.escape(f"| {rows[0][0]} | {rows[0][1]} |") + r".*\n(\|.*\n)*", text))[occurrence]
    page.write_text(text[: old.start()] + table + text[old.end() :])
