"""The simulator on one core, beside a released `scrim` if SCRIM_RELEASED names it."""

import os
from functools import partial
from pathlib import Path

from measure import Figures, Target, alternate, row, timed
from peers import BIN


def run_matches(program: Path) -> Figures:
    core = min(os.sched_getaffinity(0))
    return timed("taskset", "-c", core, program, "run", Path(__file__).with_name("matches.yaml"))


def measure() -> None:
    released = Path(os.environ.get("SCRIM_RELEASED", ""))
    ours, theirs = alternate(partial(run_matches, BIN / "scrim"), partial(run_matches, released) if released.is_file() else None)
    row("Simulator, 100 servers: CPU", "cpu", "s", ours, "the released build" if theirs else "SCRIM_RELEASED", theirs, Target(1 / 5))
