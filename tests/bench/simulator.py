"""The simulator on one core, beside real time."""

import os
from pathlib import Path

from measure import Target, alternate, row, timed
from peers import BIN

LOAD_SECONDS = 2 * 3600  # The scenario's start and its last matches are not counted, but take their time.


def measure() -> None:
    core = min(os.sched_getaffinity(0))
    ours, = alternate(lambda: timed("taskset", "-c", core, BIN / "scrim", "run", Path(__file__).with_name("matches.yaml")))
    row("Simulator: 100 servers", "seconds", "s", ours, "real time", {"seconds": [LOAD_SECONDS]}, Target(1 / 1000))
