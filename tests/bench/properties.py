"""The installed library's generated cases a second, on one core."""

import json

from measure import Figures, Target, alternate, row
from peers import BUILD, need, run


def rates() -> Figures:
    result = run("taskset", "--cpu-list", "0", need(BUILD / "tests/property-bench"))
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def measure() -> None:
    ours, = alternate(rates)
    for work, figure, goal in (("Generate a cluster, translate it and list its endpoints", "endpoints", 2000),
                               ("The same, and route a request instead", "routes", 2000),
                               ("Generate a history and simulate it, with a check after each change", "histories", 100)):
        row(work, figure, "/s", ours, "the goal", {figure: [goal]}, Target(1, at_most=False))
