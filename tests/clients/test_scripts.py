"""The R script that comes with a model's result gives that result's estimate."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

PANEL = Path(__file__).parents[2] / "crates/stats/tests/methods/reference/panel.csv"
POLICY = {"treatment_field": "treat", "policy_time": 2007}
COHORTS = {"cohort_field": "start"}
EFFECT = "effect/estimate"
CASES = [
    ("did", POLICY | {"feature_metrics": "x", "weight_field": "size", "period_effects_by": "zone"}, EFFECT),
    ("event_study", POLICY | {"target_metric": "holes"}, EFFECT),
    ("psm_did", POLICY | {"feature_metrics": "x,z1", "neighbor_count": 2}, EFFECT),
    ("twfe_did", COHORTS, EFFECT),
    ("sun_abraham", COHORTS, EFFECT),
    ("imputation_did", COHORTS | {"feature_metrics": "x"}, EFFECT),
    ("staggered_did", COHORTS | {"feature_metrics": "x", "control_group": "not_yet_treated"}, EFFECT),
    ("staggered_did", COHORTS | {"target_metric": "holes", "aggregation": "group"}, EFFECT),
    ("synthetic_did", POLICY, EFFECT),
    ("synthetic_control", POLICY | {"treatment_field": "single"}, EFFECT),
    ("ols", {"feature_metrics": "x,w"}, "coefficients/x/estimate"),
    ("fixed_effects", {"feature_metrics": "x", "effects": "entity"}, "coefficients/x/estimate"),
    ("random_effects", {"feature_metrics": "x"}, "coefficients/x/estimate"),
    ("iv", {"endogenous": "w", "instruments": "z1,z2", "effects": "two_way"}, "coefficients/w/estimate"),
    ("mediation", {"feature_metrics": "z1", "mediator": "w"}, "mediation/indirect/estimate"),
    (
        "difference_gmm",
        {"feature_metrics": "x", "excluded_periods": "2007,2008,2009,2010"},
        "coefficients/L1_y/estimate",
    ),
]


@pytest.mark.parametrize(("method", "inputs", "path"), CASES)
def test_r_gives_the_same_estimate(tmp_path, method, inputs, path):
    with PANEL.open() as source, (tmp_path / "t.csv").open("w") as table:
        rows = [
            row | {"size": 1 + int(row["entity"]) % 5, "zone": int(row["entity"]) % 2} for row in csv.DictReader(source)
        ]
        writer = csv.DictWriter(table, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    given = {"model_method": method, "target_metric": "y", "with_scripts": "true"} | inputs
    words = [word for name, value in given.items() for word in ["--input", f"{name}={value}"]]
    command = [os.environ["LOCKGATE"], "run", "--workflow", "model_analysis", "--data", "t.csv", "--json", *words]
    done = subprocess.run([*command, "--entity", "entity"], cwd=tmp_path, capture_output=True, check=False)
    run = json.loads(done.stdout)
    assert run["status"] == "needs_human_review", run
    ours = json.loads(Path(run["outputs"]["model_analysis_result_path"]).read_text())
    for part in path.split("/"):
        ours = ours[part]
    folder = Path(run["outputs"]["replication_path"]).parent
    printed = subprocess.run(["Rscript", "estimate.R"], cwd=folder, capture_output=True, text=True, check=False)
    assert printed.returncode == 0, printed.stderr
    assert float(printed.stdout.split()[-1]) == pytest.approx(ours, rel=1e-4)
