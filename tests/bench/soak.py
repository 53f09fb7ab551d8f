"""Memory over 20 minutes of matches on a real control plane: that of the last five, beside that of the second five."""

import json
import re
import time
from pathlib import Path

import yaml

from control_plane import ControlPlaneCase, say
from measure import Samples, Target, row
from peers import ROOT, Process, eventually
from sidecars import Sidecar

SECONDS = 20 * 60
MATCHES_A_SECOND = 1


def anonymous_bytes(process: Process) -> float:
    return 1024.0 * int(re.findall(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.process.pid}/status").read_text())[0])


def lasting_sidecar(case: ControlPlaneCase) -> Sidecar:
    """Of a development server, which no match takes."""
    case.cluster.call("POST", case.collection, {
        "apiVersion": "agones.dev/v1", "kind": "GameServer", "metadata": {"name": "lobby", "annotations": {"agones.dev/dev-address": "10.3.0.1"}},
        "spec": {"counters": {"visits": {"capacity": 10**9}}, "template": {}}})
    return Sidecar(case, "--health-port=19999", env={"GAMESERVER_NAME": "lobby", "POD_NAMESPACE": case.ns, "KUBECONFIG": case.sidecar_kubeconfig})


def churn(case: ControlPlaneCase) -> list[Samples]:
    """Samples from each quarter of the time."""
    processes = {"controller": case.start_controller().processes[0], "apiserver": case.runner.of("apiserver")[0].processes[0]}
    sidecar = processes["sidecar"] = lasting_sidecar(case)
    fleet = yaml.safe_load((ROOT / "examples/fleet.yaml").read_text())
    fleet["spec"]["replicas"] = 30
    case.cluster.kubectl("-n", case.ns, "apply", "-f", "-", text=json.dumps(fleet))
    order = {"spec": {"selectors": [{"matchLabels": {"agones.dev/fleet": "sample"}}]}}

    def allocate() -> dict | None:
        reply = case.cluster.call("POST", f"/apis/allocation.agones.dev/v1/namespaces/{case.ns}/gameserverallocations", order)
        return reply if reply["status"]["state"] == "Allocated" else None

    quarters: list[Samples] = [{} for _ in range(4)]
    matches, began = [eventually(allocate) for _ in range(10)], time.monotonic()
    while (elapsed := time.monotonic() - began) < SECONDS:
        matches.append(eventually(allocate))
        say(matches.pop(0), "EXIT")
        next(sidecar.watch())
        for _ in range(10):
            assert sidecar.rest("PATCH", "/v1beta1/counters/visits", {"countDiff": 1})[0] == 200
            assert sidecar.rest("PUT", "/metadata/label", {"key": "at", "value": str(elapsed)})[0] == 200
        for name, process in processes.items():
            quarters[int(4 * elapsed / SECONDS)].setdefault(name, []).append(anonymous_bytes(process))
        time.sleep(1 / MATCHES_A_SECOND)
    return quarters


def measure() -> None:
    case = ControlPlaneCase()
    try:
        case.setUpClass()
        case.setUp()
        quarters = churn(case)
    finally:
        case.doCleanups()
        case.doClassCleanups()
    for name in quarters[0]:
        row(f"Soak: {name}, minutes 15–20", name, "MiB", quarters[3], "minutes 5–10", quarters[1], Target(1.05))
