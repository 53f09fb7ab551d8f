"""Allocations through a real kube-apiserver under the chart, beside bare conditional patches of the same servers."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from control_plane import ControlPlaneCase, game_server
from measure import ROUNDS, SERVERS, Figures, Target, alternate, drive, row
from peers import eventually

BURST, LONE = SERVERS, 100


def add_server(case: ControlPlaneCase, number: int) -> None:
    """A development server needs no Pod."""
    server = game_server(f"dev-{number}", ports=[{"portPolicy": "Static", "hostPort": 7000 + number}])
    server["metadata"]["annotations"] = {"agones.dev/dev-address": f"10.3.0.{number % 50}"}
    case.cluster.call("POST", case.collection, server)


def write(case: ControlPlaneCase, *flags: str) -> Figures:
    send = partial(drive, "writes", f"-server=https://127.0.0.1:{case.cluster.port}", f"-ca={case.cluster.ca.cert}",
                   "-token=admin-token", f"-namespace={case.ns}", *flags)
    latency = send(f"-count={LONE}")["latency"]
    time.sleep(1)
    rate = send(f"-count={BURST}", "-clients=16")["rate"]
    time.sleep(1)
    return {"rate": rate, "latency": latency}


def measure() -> None:
    case = ControlPlaneCase()
    try:
        case.setUpClass()
        case.setUp()
        case.start_controller()
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(partial(add_server, case), range(ROUNDS * (BURST + LONE))))
        eventually(lambda: time.sleep(2) or {server["status"]["state"] for server in case.servers()} == {"Ready"}, 300)
        ours, bare = alternate(partial(write, case), partial(write, case, "-bare"))
    finally:
        case.doCleanups()
        case.doClassCleanups()
    row("Allocations, 16 clients", "rate", "/s", ours, "bare patches", bare, Target(0.85, at_most=False))
    row("A lone allocation", "latency", "ms", ours, "a bare patch", bare, Target(3))
