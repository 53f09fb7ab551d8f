"""Ten minutes of the same requests, in the simulator and with real processes on a real kube-apiserver."""

import json
import sched
import statistics
import time
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import yaml

from control_plane import ControlPlaneCase, say
from measure import Samples, Target, row
from peers import BIN, ROOT, Process, eventually, new_path, run

SERVERS = 12
START_SECONDS = 5
LOAD = {"spec": {}, "demand": 0.4, "for": "10m", "match": {"min": "15s", "max": "45s"}}
WITHIN_15_PERCENT = Target(1.15, least=0.85)

Event = dict[str, Any]


class SlowGames(ControlPlaneCase):
    GAME = f"sleep {START_SECONDS}; {ControlPlaneCase.GAME}"


def fleet() -> dict[str, Any]:
    manifest: dict[str, Any] = yaml.safe_load((ROOT / "examples/fleet.yaml").read_text())
    manifest["spec"]["replicas"] = SERVERS
    manifest["spec"]["template"]["spec"]["health"] = {"initialDelaySeconds": 30}
    return manifest


def refill_seconds(states: Iterable[tuple[float, str, str]]) -> float:
    """From a server's Shutdown until another is Ready. Takes the time, name and state of each change."""
    first: dict[str, dict[str, float]] = {"Shutdown": {}, "Ready": {}}
    for at, name, state in states:
        first.get(state, {}).setdefault(name, at)
    return statistics.mean(ready - ended for ended, ready in zip(first["Shutdown"].values(), list(first["Ready"].values())[SERVERS:], strict=False))


def simulate() -> tuple[list[Event], Samples]:
    """Also returns the arrivals."""
    image = fleet()["spec"]["template"]["spec"]["template"]["spec"]["containers"][0]["image"]
    scenario = {"scenario": 1, "games": [{"image": image, "readyAfter": f"{START_SECONDS}s"}], "steps": [{"apply": fleet()}, {"at": "1m", "load": LOAD}]}
    events = [json.loads(line) for line in run(BIN / "scrim", "run", "--trace=-", new_path("load.json", json.dumps(scenario)), check=True).stdout.splitlines()]
    states = ((event["at_us"] / 1e6, event["name"], change["value"]) for event in events if event.get("kind") == "gameserver"
              for change in event.get("diff", ()) if change["path"] == "/status/state")
    refused = [event["refused"] for event in events if event["event"] == "load"][-1]
    return [event for event in events if event["event"] == "arrival"], {"refused": [refused], "refill": [refill_seconds(states)]}


def play(case: ControlPlaneCase, arrivals: list[Event]) -> Samples:
    case.start_controller()
    recording = new_path("recording.jsonl")
    recorder = Process(BIN / "scrim", "record", "-o", recording, "-n", case.ns, f"--kubeconfig={case.cluster.admin}")
    case.addCleanup(recorder.kill)
    eventually(lambda: "recording:" in recorder.log())
    case.create(fleet())
    eventually(lambda: [server["status"]["state"] for server in case.servers()] == ["Ready"] * SERVERS)
    schedule, refusals = sched.scheduler(time.monotonic), []

    def request(match_seconds: float) -> None:
        reply = case.allocate()
        if reply["status"]["state"] == "Allocated":
            schedule.enter(match_seconds, 0, say, (reply, "EXIT"))
        else:
            refusals.append(reply)

    for arrival in arrivals:
        schedule.enter(arrival["offset_us"] / 1e6, 0, request, (arrival["match_us"] / 1e6,))
    schedule.run()
    recorder.stop()
    changes = (line for line in map(json.loads, recording.read_text().splitlines()) if line.get("object", {}).get("kind") == "GameServer")
    states = ((datetime.fromisoformat(line["at"]).timestamp(), line["object"]["metadata"]["name"], line["object"]["status"]["state"]) for line in changes)
    return {"refused": [len(refusals)], "refill": [refill_seconds(states)]}


def measure() -> None:
    arrivals, simulated = simulate()
    case = SlowGames()
    try:
        case.setUpClass()
        case.setUp()
        real = play(case, arrivals)
    finally:
        case.doCleanups()
        case.doClassCleanups()
    row(f"Simulated load of {len(arrivals)} requests: refusals", "refused", "requests", simulated, "real", real, WITHIN_15_PERCENT)
    row("Simulated load: time to refill", "refill", "s", simulated, "real", real, WITHIN_15_PERCENT)
