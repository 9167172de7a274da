"""Prints how many runs end in a second. It asserts results, and never a speed. See it with `pytest -s`."""

import json
import os
import time

import pytest
from harness import Model, Office, Servers

RUNS = int(os.environ.get("RUNS_FOR_EACH_WORKER", "48"))


@pytest.mark.parametrize("count", [1, 2, 4])
def test_throughput_with_a_model_that_takes_a_second(count, tmp_path):
    with Servers() as servers:
        office = Office(servers, tmp_path, Model(1))
        try:
            for number in range(count):
                office.worker(f"worker-key-{number}")
            requests, began = office.requests("reply", RUNS * count), time.monotonic()
            lines = office.start("batch", requests, *office.flags).communicate()[0].splitlines()
            print(
                f"\nworkers: {count}, runs: {len(lines)}, runs a second: {len(lines) / (time.monotonic() - began):.1f}"
            )
        finally:
            office.close()
    assert [json.loads(line)["outputs"]["words"] for line in lines] == [f"<reply {n}>" for n in range(RUNS * count)]
    assert len({key for key, _ in office.model.heard}) == count
