"""What the benchmarks share."""

import subprocess
import tempfile
import time
from pathlib import Path


def timed(folder: Path, *command: object) -> tuple[float, float, str]:
    """Seconds, megabytes at the peak, and the output. GNU time reports the peak,
    since a child of Python would count Python's own."""
    with tempfile.TemporaryFile("w+") as out:
        began = time.perf_counter()
        words = ["/usr/bin/time", "-f", "%M", *map(str, command)]
        ended = subprocess.run(words, cwd=folder, stdout=out, stderr=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - began
        out.seek(0)
        return seconds, int(ended.stderr.split()[-1]) * 1024 / 1e6, out.read()


def stored_megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in (folder / ".lockgate").rglob("*") if file.is_file()) / 1e6
