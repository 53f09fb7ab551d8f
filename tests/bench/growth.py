"""Time and memory at ten times the size."""

import json
from functools import partial

from measure import TWELVEFOLD, Figures, alternate, row, timed
from peers import BIN, ROOT, new_path
from xds import serve


def fleet_of(servers: int) -> Figures:
    """The whole system in the simulator: a Fleet comes up, on a node for each 100 servers, and a tenth play a match."""
    return timed(BIN / "scrim", "run", new_path("fleet.json", json.dumps({
        "scenario": 1, "nodes": [{"name": f"node-{number}"} for number in range(servers // 100)], "steps": [
            {"apply": str(ROOT / "scenarios/suite/manifests/arena.yaml")},
            {"patch": {"ref": "fleet/arena", "merge": {"spec": {"replicas": servers}}}},
            {"expect": {"ref": "fleet/arena", "has": {"status": {"readyReplicas": servers}}, "within": "5m"}},
            {"load": {"spec": {}, "rate": servers / 100, "for": "10s", "match": "10s", "maxRefused": 0}}]})))


def measure() -> None:
    large, small = alternate(partial(fleet_of, 10_000), partial(fleet_of, 1000))
    row("10,000 game servers: time", "seconds", "s", large, "1,000", small, TWELVEFOLD)
    row("10,000 game servers: peak memory", "peak", "MiB", large, "1,000", small, TWELVEFOLD)

    base, services, clients = alternate(partial(serve, "scrim", 1000), partial(serve, "scrim", 10_000), partial(serve, "scrim", 1000, 100))
    for size, large, beside in ("10,000 Services", services, "1,000"), ("100 xDS clients", clients, "10"):
        for work, figure, unit in ("CPU to start and sync", "start", "ms"), ("CPU per change", "cpu", "ms"), ("peak memory", "peak", "MiB"):
            row(f"{size}: {work}", figure, unit, large, beside, base, TWELVEFOLD)
