"""The fault-free scenarios in the simulator, beside the same on a real API server."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

from cluster import Cluster
from measure import Figures, Target, alternate, row, timed
from peers import BIN, ROOT, new_path, run

MOST_SECONDS = 20  # Of waiting in one scenario, or a round would take hours.
SETTLING = 1.0
BEFORE_ALLOCATING = 0.1


def steps_of(trace: Path) -> dict[str, list[dict]]:
    """Each scenario's steps and its end."""
    runs: dict[str, list[dict]] = {}
    for event in map(json.loads, trace.read_text().splitlines()):
        if event["event"] == "start":
            steps = runs[event["scenario"]] = []
        elif event["event"] in ("step", "end"):
            steps.append(event)
    return runs


def waiting(file: str, steps: list[dict]) -> float:
    """In `advance`, `load` and `throughout`, and the pauses that a check and an allocation start with."""
    lines, total, settled = Path(file).read_text().splitlines(), 0.0, False
    for step, following in zip(steps, steps[1:], strict=False):
        text = "".join(lines[step["line"] - 1:following.get("line", len(lines) + 1) - 1])
        is_check = step["step"] in ("expect", "request")
        if step["step"] in ("advance", "load") or "throughout" in text:
            total += (following["at_us"] - step["at_us"]) / 1e6
        elif is_check and not settled:
            total += SETTLING
        elif step["step"] == "allocate":
            total += BEFORE_ALLOCATING
        settled = is_check
    return total


def short_and_fault_free() -> list[str]:
    trace = new_path("trace")
    run(BIN / "scrim", "run", ROOT / "scenarios/suite", f"--trace={trace}", check=True)
    return [file for file, steps in steps_of(trace).items()
            if steps[-2]["at_us"] < MOST_SECONDS * 1e6 and not re.search(r"fault:|throughout: \d+m|load:|background:", Path(file).read_text())]


def measure() -> None:
    cluster, files = Cluster(), short_and_fault_free()

    def for_real() -> Figures:
        trace, junit = new_path("trace"), new_path("junit.xml")
        run(BIN / "scrim", "run", f"--cluster={cluster.admin}", f"--trace={trace}", f"--junit={junit}", *files, check=True)
        runs = steps_of(trace)
        files[:] = runs  # Without those that it skipped.
        took = sum(float(case.attrib["time"]) for case in ElementTree.parse(junit).iter("testcase"))
        waited = sum(waiting(*entry) for entry in runs.items())
        return {"seconds": took - waited, "steps": sum(steps[-1]["at_us"] - steps[0]["at_us"] for steps in runs.values()) / 1e6 - waited}

    try:
        cluster.install_crds()
        real, = alternate(for_real, rounds=1)  # It takes minutes.
    finally:
        cluster.stop()
    ours, = alternate(lambda: timed(BIN / "scrim", "run", "--jobs=1", *files))
    work = f"The {len(files)} short fault-free scenarios"
    row(work, "seconds", "s", ours, "`--cluster`", real, Target(1 / 100))
    row(work, "seconds", "s", ours, "its steps alone, with no set-up or clean-up", {"seconds": real["steps"]}, None)
