"""How time and memory grow with a table, with the steps of a run, and with the runs in a store. Prints Markdown tables.

    python benches/scale.py BINARY

Each figure is of one whole process, run once. A wrong result ends the benchmark.
"""

import json
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import xlsxwriter
from measure import stored_megabytes, timed

HERE, BINARY = Path(__file__).resolve().parent, Path(sys.argv[1]).resolve()
YEARS, METRICS = [str(year) for year in range(2000, 2024)], [f"指标{n}" for n in range(30)]


def measured(folder: Path, is_right: Callable[[Any], bool], *words: object) -> str:
    seconds, peak, out = timed(folder, BINARY, *words, "--json")
    if not is_right(out.splitlines() if "batch" in words else json.loads(out)):
        sys.exit(f"a wrong result from {words}: {out[:500]}")
    return f"{seconds:.3f} s | {peak:.0f} MB"


def rows(layout: str, counties: int) -> Iterator[list[Any]]:
    key, down, across = ("指标", METRICS, YEARS) if layout == "years across" else ("年份", YEARS, METRICS)
    draw = random.Random(1).random
    yield ["行政区划代码", "地区", key, *across]
    for county in range(counties):
        for label in down:
            yield [str(100_001 + 7 * county), f"第{county}县", label, *(int(draw() * 9e6) / 100 for _ in across)]


def table(folder: Path, layout: str, counties: int) -> str:
    file = folder / "table"
    if layout == "xlsx":
        with xlsxwriter.Workbook(file) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows(layout, counties)):
                sheet.write_row(number, 0, row)
    else:
        with file.open("w") as out:
            out.writelines(",".join(map(str, row)) + "\n" for row in rows(layout, counties))

    def is_whole(found: Any) -> bool:
        return (found["row_count"], len(found["metrics"])) == (counties * len(YEARS), len(METRICS))

    return (
        f"| {layout} | {counties:,} | {file.stat().st_size / 1e6:.0f} MB | {measured(folder, is_whole, 'data', file)} |"
    )


def store(folder: Path, size: int) -> Iterator[str]:
    def row(name: str, is_right: Callable[[Any], bool], *words: object) -> str:
        figures = measured(folder, is_right, *words, "--catalog", HERE / "catalogue")
        return f"| {name} | {size:,} | {figures} | {stored_megabytes(folder):.0f} MB |"

    shutil.rmtree(folder / ".lockgate", ignore_errors=True)
    yield row("a run of so many steps", lambda run: run["outputs"]["count"] == size, "run", "--input", f"n={size}")
    yield row("`verify` of it", lambda found: found["intact"], "verify", "-")
    yield row("`replay` of it", lambda found: found["same"], "replay", "-")
    shutil.rmtree(folder / ".lockgate")
    (folder / "runs.jsonl").write_text('{"inputs": {"n": 1}}\n' * size)
    yield row("a batch of so many runs", lambda lines: len(lines) == size, "batch", "runs.jsonl")
    yield row("`runs --limit 30` of them", lambda runs: len(runs) == 30, "runs", "--limit", 30)
    yield row("`runs --status failed`", lambda runs: not runs, "runs", "--status", "failed")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        print("| Layout | Counties | File | Time | Peak memory |\n|" + " --- |" * 5)
        for layout, counties in [("tidy", 2850), ("tidy", 28_500), ("years across", 2850), ("xlsx", 2850)]:
            print(table(folder, layout, counties), flush=True)
        print("\n| Work | Size | Time | Peak memory | Store |\n|" + " --- |" * 5)
        for size in (10_000, 100_000):
            print(*store(folder, size), sep="\n", flush=True)


if __name__ == "__main__":
    main()
