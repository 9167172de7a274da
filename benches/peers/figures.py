"""What an analyst would write in pandas for a direct question, and to check a draft. Prints a JSON list of figures.

    figures.py question COUNTIES.csv
    figures.py draft GDP.csv DRAFT.md

The second knows the one form that the draft's sentences have.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import pandas

SENTENCE = re.compile(r"(\d{4})年，(\w+?县)地区生产总值为([\d.]+)亿元，比上年(增长|下降)([\d.]+)%")


def question(table: str) -> list[Any]:
    """The three counties whose GDP grew fastest in 2023, each with its growth."""
    gdp = pandas.read_csv(table).pivot(index="county_name_en", columns="year", values="gdp (万元)")
    return list(((gdp[2023] / gdp[2022] - 1) * 100).nlargest(3).items())


def draft(table: str, text: str) -> list[Any]:
    """For each claim, whether it holds, and the figure in the data."""
    rows = pandas.read_csv(table).set_axis(["name", "year", "level"], axis=1).sort_values(["name", "year"])
    rows["growth"] = rows.groupby("name")["level"].pct_change() * 100
    said = pandas.DataFrame(SENTENCE.findall(Path(text).read_text()), columns=["year", "name", "amount", "way", "rate"])
    said = said.astype({"year": int, "amount": float, "rate": float}).merge(rows, how="left")
    said["level_holds"] = (said.amount - said.level).abs() <= 0.05
    said["growth_holds"] = (said.rate.where(said.way == "增长", -said.rate) - said.growth).abs() <= 0.05 + 1e-9
    return [
        pair for one in said.itertuples() for pair in [(one.level_holds, one.level), (one.growth_holds, one.growth)]
    ]


print(json.dumps(question(sys.argv[2]) if sys.argv[1] == "question" else draft(*sys.argv[2:4])))
