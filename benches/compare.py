"""The engine beside the fastest peer for each workload. Prints a Markdown table.

    python benches/compare.py BINARY [WORKLOAD...]

Our time is always that of the whole process. Each figure is the median of five, taken in turn with the peer's.
A wrong result ends the benchmark.
"""

import json
import math
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from measure import stored_megabytes, timed

HERE, BINARY = Path(__file__).resolve().parent, Path(sys.argv[1]).resolve()
# The peers' own words, in peers/engines.py.
TOPICS = ["监测", "产业", "瓶颈", "政策", "招商", "回归", "治理", "规划", "财政", "人口"]
JOB = """
steps:
  - {id: name, node: set, with: {value: "{{ route.workflow_id }}"}}
  - {id: size, node: set, with: {value: {counties: 12, periods: 5}}}
  - {id: gate, node: gate, with: {require: [{that: size.counties >= 8 and size.periods >= 4, message: too few}]}}
  - {id: score, node: set, with: {value: "{{ size.counties * size.periods }}"}}
  - {id: text, node: set, with: {value: "{{ name }}: {{ score }}"}}
"""
# Each with whether it is asked about one county.
CHAINS = {"data_governance": False, "general_monitoring": False, "risk_warning": False, "industry_diagnosis": True}
# Seconds for each unit of work, and megabytes at the peak.
Measured = tuple[float, float]
# How to measure Lockgate, the name of the peer, and how to measure that.
Sides = tuple[Callable[[], Measured], str, Callable[[], Measured]]


def ours(folder: Path, units: int, is_right: Callable[[Any], bool], *words: object) -> Measured:
    if "--store" not in words:
        shutil.rmtree(folder / ".lockgate", ignore_errors=True)
    seconds, peak, out = timed(folder, BINARY, *words, "--json")
    runs = [json.loads(part) for part in (out.splitlines() if "batch" in words or "--each" in words else [out])]
    if not all(is_right(run) for run in runs) or len(runs) not in (1, units):
        sys.exit(f"a wrong result from {words}: {runs[0]}")
    return seconds / units, peak


def cold_start(folder: Path) -> Measured:
    """Timed as the peer is, without GNU time, whose own start would add a tenth. A second run gives the peak."""
    words = ["run", "请做A县的产业评估", "--no-store", "--catalog", "ten"]
    began = time.perf_counter()
    subprocess.check_output([str(BINARY), *words, "--json"], cwd=folder)
    seconds = time.perf_counter() - began
    return seconds, ours(folder, 1, lambda run: run["outputs"]["text"] == "job1: 60", *words)[1]


def engine(peer: str, workload: str, units: int, *flags: str) -> Measured:
    found = json.loads(timed(HERE, sys.executable, "peers/engines.py", peer, workload, "--n", units, *flags)[2])
    return found["seconds"] / units, found["peak_rss_mb"]


def two_commits(folder: Path) -> Measured:
    """With the store's own settings, and one small row in each."""
    database = sqlite3.connect(tempfile.mkstemp(dir=folder)[1], isolation_level=None)
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (body)")
    began = time.perf_counter()
    for _ in range(2000):
        database.execute("INSERT INTO t VALUES (?)", ["x" * 300])
    return (time.perf_counter() - began) / 1000, 0


def analysis(folder: Path) -> Measured:
    seconds, peak, out = timed(folder, sys.executable, HERE / "peers/analysis.py", "panel.csv")
    return seconds - json.loads(out)["warm_seconds"], peak


def graph_flow(steps: int, *flags: str) -> Measured:
    """Cargo builds it the first time."""
    build = ["cargo", "build", "--release", "--locked", "--quiet", "--message-format", "json"]
    built = map(json.loads, subprocess.check_output(build, cwd=HERE / "peers/graph-flow").splitlines())
    _, peak, out = timed(HERE, next(one["executable"] for one in built if one.get("executable")), steps, *flags)
    return float(out) / steps, peak


def beside_pandas(folder: Path, figures: Callable[[Any], list[Any]], words: list[object], *script: object) -> Sides:
    """Each figure comes with its name or its verdict, and both sides must have the same."""

    def theirs() -> tuple[float, float, str]:
        return timed(folder, sys.executable, HERE / "peers/figures.py", *script)

    def is_right(run: Any) -> bool:
        pairs = zip(figures(run), json.loads(theirs()[2]), strict=True)
        return all(own[0] == other[0] and math.isclose(own[1], other[1], abs_tol=1e-8) for own, other in pairs)

    return lambda: ours(folder, 1, is_right, "run", *words), "pandas", lambda: theirs()[:2]


def write_draft(folder: Path) -> None:
    """Five pages and fifty, at the national standard's 616 characters a page. Their 180 and 1,800 claims are true."""
    draw, sentences, lines = random.Random(2), [], ["地区,年份,地区生产总值(亿元)"]
    for name in (f"{first}{second}县" for first in "青白柳石松竹梅兰桂枫" for second in "溪桥沙山川原岭泉林湖"):
        levels = [round(draw.uniform(100, 900), 1) for _ in range(10)]
        lines += [f"{name},{2014 + at},{level}" for at, level in enumerate(levels)]
        for at in range(1, 10):
            growth = 100 * (levels[at] / levels[at - 1] - 1)
            change = f"{'增长' if growth > 0 else '下降'}{abs(growth):.1f}%"
            sentences.append(f"{2014 + at}年，{name}地区生产总值为{levels[at]}亿元，比上年{change}。")
    paragraphs = ["".join(sentences[at : at + 9]) for at in range(0, len(sentences), 9)]
    (folder / "gdp.csv").write_text("\n".join(lines))
    (folder / "long.md").write_text("\n\n".join(paragraphs))
    (folder / "short.md").write_text("\n\n".join(paragraphs[:10]))


def write_inputs(folder: Path) -> None:
    write_draft(folder)
    shutil.copytree(HERE / "catalogue", folder / "own")
    (folder / "ten/workflows").mkdir(parents=True)
    (folder / "ten/lockgate.yaml").write_text("default_workflow: job0")
    for number, topic in enumerate(TOPICS):
        head = f"workflow_id: job{number}\ntrigger_phrases: [{topic}分析, {topic}评估]\noutputs: [text]"
        for catalogue in ("own", "ten"):
            (folder / f"{catalogue}/workflows/job{number}.yaml").write_text(head + JOB)
    questions = (json.dumps({"question": f"请做A县的{TOPICS[n % 10]}评估"}) for n in range(20_000))
    (folder / "jobs.jsonl").write_text("\n".join(questions))

    draw, names = random.Random(1), [f"x{n}" for n in range(30)]
    with (folder / "panel.csv").open("w") as panel:
        print("county", "year", "y", *names, sep=",", file=panel)
        for county, year in ((100_000 + n // 24, 2000 + n % 24) for n in range(2850 * 24)):
            x = [draw.gauss(0, 1) for _ in names]
            values = [2 * x[0] + county % 7 + draw.gauss(0, 1), *x]
            print(county, year, *(f"{value:.6f}" for value in values), sep=",", file=panel)

    header, *sample = (HERE.parent / "data/counties.csv").read_text().splitlines()
    with (folder / "counties.csv").open("w") as counties:
        print(header, file=counties)
        for n, size in ((n, draw.uniform(0.6, 1.6)) for n in range(2850)):
            for cells in (row.split(",") for row in sample[15 * (n % 60) :][:15]):
                sums = (f"{float(cell) * size:.2f}" if cell and float(cell) > 3000 else cell for cell in cells[4:])
                print(100_001 + 7 * n, f"第{n}县", f"County {n}", cells[3], *sums, sep=",", file=counties)

    # One figure in a hundred is typed in a wrong unit, which gives `data_governance` thousands to list.
    with (folder / "noisy.csv").open("w") as noisy:
        print(header, file=noisy)
        for cells in (row.split(",") for row in (folder / "counties.csv").read_text().splitlines()[1:]):
            typed = (f"{float(cell) * 1e4:.0f}" if cell and draw.random() < 0.01 else cell for cell in cells[4:-2])
            print(*cells[:4], *typed, *cells[-2:], sep=",", file=noisy)

    fit = {"model_method": "fixed_effects", "effects": "two_way", "std_errors": "cluster", "target_metric": "y"}
    table = [
        {"county": f"C{n:05}", "year": 2000 + n % 25, "value": 1e5 + n + 0.5, "note": f"{n:041}"} for n in range(50_000)
    ]
    inputs = {"fit": fit | {"feature_metrics": names}, "table": {"n": 100, "table": table}}
    for name, given in (inputs | {"many": {"items": [*range(100_000)]}, "few": {"items": [*range(1000)]}}).items():
        (folder / f"{name}.json").write_text(json.dumps(given))


def workloads(folder: Path) -> dict[str, Sides]:
    def own(units: int, key: str, ending: object, words: str) -> Callable[[], Measured]:
        def is_right(run: Any) -> bool:
            return str(run["outputs"][key]).endswith(str(ending))

        return lambda: ours(folder, units, is_right, *words.split(), "--catalog", "own")

    def has_slope(run: Any) -> bool:
        result = json.loads(Path(run["outputs"]["model_analysis_result_path"]).read_text())
        return abs(result["coefficients"]["x0"]["estimate"] - 2) < 0.02

    def burr(workload: str, units: int, *flags: str) -> tuple[str, Callable[[], Measured]]:
        return "Burr", lambda: engine("burr", workload, units, *flags)

    def question(table: Path, *flags: str) -> Sides:
        def figures(run: Any) -> list[Any]:
            return [(row["entity"], row["value"]) for row in run["outputs"]["answer"]["rows"]]

        words = ["Which three counties had the fastest GDP growth in 2023?", "--data", table, *flags]
        return beside_pandas(folder, figures, words, "question", table)

    def verdicts(run: Any) -> list[Any]:
        claims = json.loads(Path(run["outputs"]["check_result_path"]).read_text())["claims"]
        return [(claim["verdict"] == "supported", claim["fact"]["value"]) for claim in claims]

    def draft(file: str, *flags: str) -> Sides:
        words: list[object] = ["--workflow", "report_check", "--input", f"document={file}", "--data", "gdp.csv"]
        return beside_pandas(folder, verdicts, [*words, *flags], "draft", "gdp.csv", file)

    n, loop, fan = 100_000, "run --input n=100000", "run --workflow fanout --inputs many.json --no-store"
    calls = "run --workflow effects --inputs few.json"
    fit = ["run", "--workflow", "model_analysis", "--data", "panel.csv", "--inputs", "fit.json"]
    return {
        "loop": (own(n, "count", n, f"{loop} --no-store"), *burr("loop", 1000)),
        "loop-rust": (own(n, "count", n, f"{loop} --no-store"), "graph-flow", lambda: graph_flow(n)),
        "loop-rust-sessions": (
            own(n, "count", n, f"{loop} --no-store"),
            "graph-flow",
            lambda: graph_flow(n, "--sessions"),
        ),
        "loop-stored": (own(n, "count", n, loop), *burr("loop", 1000, "--durable")),
        "fanout": (own(n, "count", n * (n - 1), fan), *burr("fanout", 1000)),
        "job": (own(20_000, "text", ": 60", "batch jobs.jsonl --no-store"), *burr("jobs", 200)),
        "job-stored": (own(20_000, "text", ": 60", "batch jobs.jsonl"), *burr("jobs", 200, "--durable")),
        "cold": (lambda: cold_start(folder), "pydantic-graph", lambda: engine("pydantic-graph", "cold", 1)),
        "analysis": (lambda: ours(folder, 1, has_slope, *fit), "pyfixest", lambda: analysis(folder)),
        "analysis-scripts": (
            lambda: ours(folder, 1, has_slope, *fit, "--input", "with_scripts=true"),
            "pyfixest",
            lambda: analysis(folder),
        ),
        # This store is kept, so it has the table from the second time on.
        "analysis-again": (
            lambda: ours(folder, 1, has_slope, *fit, "--store", "kept"),
            "pyfixest",
            lambda: analysis(folder),
        ),
        "effect": (own(1000, "count", 1000, calls), "two bare commits", lambda: two_commits(folder)),
        "question": question(HERE.parent / "data/counties.csv"),
        "question-again": question(HERE.parent / "data/counties.csv", "--store", "kept"),
        "question-large": question(folder / "counties.csv"),
        "draft": draft("short.md"),
        "draft-again": draft("short.md", "--store", "kept"),
        "draft-large": draft("long.md"),
    }


def cost(folder: Path, runs: int, *words: str) -> str:
    """Of one process, in a new store."""
    endings = ["succeeded"] if runs > 1 else ["succeeded", "needs_human_review"]
    seconds, peak = ours(folder, runs, lambda run: run["status"] in endings and run["artifacts"], "run", *words)
    return f"{seconds * runs:.2f} s, {peak:.0f} MB at peak, {stored_megabytes(folder):.0f} MB on disk"


def main() -> None:
    def is_wanted(name: str) -> bool:
        return name in sys.argv[2:] or not sys.argv[2:]

    with tempfile.TemporaryDirectory() as temporary:
        write_inputs(folder := Path(temporary))
        print("| Workload | Lockgate | Peak | Peer | | Peak | Ratio |\n|" + " --- |" * 7)
        for name, (own, peer, theirs) in workloads(folder).items():
            if is_wanted(name):
                pairs = [(*own(), *theirs()) for _ in range(5)]
                a, a_peak, b, b_peak = (median(column) for column in zip(*pairs))
                sides = f"{a * 1e6:,.1f} µs | {a_peak:.0f} MB | {peer} | {b * 1e6:,.1f} µs | {b_peak:.0f} MB"
                print(f"| {name} | {sides} | {b / a:.{1 if b > a else 2}f}× |", flush=True)
        if is_wanted("table"):
            shutil.rmtree(folder / ".lockgate", ignore_errors=True)
            peak = max(timed(folder, BINARY, "run", "--inputs", "table.json", "--catalog", "own")[1] for _ in range(3))
            words = ["peers/engines.py", "langgraph-delta", "bigstate", "--durable"]
            theirs_each = json.loads(timed(HERE, sys.executable, *words)[2])["store_bytes"] / 1e6
            print(
                f"table: {stored_megabytes(folder):.1f} MB for three runs, {peak:.0f} MB at peak; LangGraph {theirs_each:.1f} MB for each"
            )
        if is_wanted("chains"):
            for chain, is_of_one in CHAINS.items():
                words = ["--workflow", chain, "--data", "counties.csv"]
                print(f"{chain}: {cost(folder, 1, *words, *['--input', 'county_code=100001'] * is_of_one)}")
            print(f"data_governance, noisy: {cost(folder, 1, '--workflow', 'data_governance', '--data', 'noisy.csv')}")
        each = ["--workflow", "general_monitoring", "--each", "county_code", "--data", "counties.csv"]
        if is_wanted("monitoring"):
            print(f"monitoring: {cost(folder, 2850, *each)}", flush=True)
        if is_wanted("monitoring-files"):
            print(f"monitoring-files: {cost(folder, 2850, *each, '--write-files')}")


if __name__ == "__main__":
    main()
