"""The simulator on a day of demand, and on ten. BENCH_DAYS_PEAK is the peak of servers in the second comparison."""

import json
import os
from functools import partial
from pathlib import Path

import yaml

from measure import Figures, Target, alternate, row, timed
from peers import BIN, new_path

DAY = Path(__file__).with_name("day.yaml")
PEAK = int(os.environ.get("BENCH_DAYS_PEAK", 100))


def run_with_page(scenario: Path) -> Figures:
    page = new_path("page.html")
    return timed(BIN / "scrim", "run", scenario, f"--report={page}") | {"page": page.stat().st_size}


def run_days(days: int) -> Figures:
    scenario = yaml.safe_load(DAY.read_text())
    load = scenario["steps"][-1]["load"]
    load["demand"] = [{"at": f"{24 * day + int(point['at'][:-1])}h", "rate": point["rate"] * PEAK / 1000} for day in range(days) for point in load["demand"]]
    scenario["steps"][1] = {"patch": {"ref": "fas/duel", "merge": {"spec": {"policy": {"buffer": {"bufferSize": 10 + PEAK // 15}}}}}}
    scenario["nodePools"][0] |= {"count": 3 + PEAK // 40, "min": 1}
    return timed(BIN / "scrim", "run", new_path("days.json", json.dumps(scenario)))


def measure() -> None:
    day, = alternate(partial(run_with_page, DAY), rounds=1)
    for work, figure, unit, limit in ("CPU", "cpu", "s", 60), ("peak memory", "peak", "MiB", 500e6), ("its page", "page", "MiB", 3e6):
        row(f"A day that peaks at 1,000 servers: {work}", figure, unit, day, "the limit", {figure: [limit]}, Target(1))
    ten, one = alternate(partial(run_days, 10), partial(run_days, 1), rounds=1)
    row(f"Ten days that peak at {PEAK:,} servers: CPU", "cpu", "s", ten, "one", one, Target(11))
    row(f"Ten days that peak at {PEAK:,} servers: peak memory", "peak", "MiB", ten, "one", one, Target(1.1))
