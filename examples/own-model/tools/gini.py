"""Reads the gated rows on stdin, and prints a result in the form that `lockgate schema model-result` gives."""

import json
import sys
from collections import Counter, defaultdict
from typing import Any


def gini(values: list[float]) -> float:
    count = len(values)
    weighted = sum((2 * place - count - 1) * value for place, value in enumerate(sorted(values), start=1))
    return weighted / (count * sum(values))


def estimate(rows: list[dict[str, Any]], metric: str) -> dict[str, Any]:
    by_period: dict[Any, list[float]] = defaultdict(list)
    for row in rows:
        by_period[row["period"]].append(row[metric])
    if any(min(values) < 0 or sum(values) == 0 for values in by_period.values()):
        why = {
            "zh": "指标有负值，或某期全为 0，基尼系数没有定义。",
            "en": "A value is negative, or a whole period is 0, so there is no Gini coefficient.",
        }
        return {"refusal": {"code": "not_positive", "message": why}}

    series = [(period, gini(values), len(values)) for period, values in sorted(by_period.items())]
    lengths = Counter(row["county_code"] for row in rows).values()
    title = {"zh": "基尼系数", "en": "Gini coefficient"}
    columns = [{"zh": "时期", "en": "Period"}, title, {"zh": "县数", "en": "Counties"}]
    points = [{"x": period, "y": value} for period, value, _ in series]
    return {
        "fields": {
            "gini": {"first": series[0][1], "last": series[-1][1]},
            "share_complete": sum(length == len(series) for length in lengths) / len(lengths),
        },
        "tables": [{"title": title, "columns": columns, "rows": series}],
        "charts": [{"title": title, "kind": "line", "series": [{"name": metric, "points": points}]}],
        "facts": [{"period": period, "measure": "gini", "value": value} for period, value, _ in series],
    }


if __name__ == "__main__":
    given = json.load(sys.stdin.buffer)
    json.dump(estimate(given["rows"], given["request"]["target_metric"]), sys.stdout)
