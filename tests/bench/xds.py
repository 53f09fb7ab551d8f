"""The gateway, beside go-control-plane serving the same resources."""

import json
from functools import partial

from measure import Figures, Target, alternate, drive, driver, row
from peers import BIN, SCRATCH, new_path, new_port

SIZE = 10_000


def serve(server: str, services: int = SIZE, clients: int = 10, delta: bool = True, changes: int = 100) -> Figures:
    """`server` is scrim, or the cache of a peer that serves what Scrim last did at that size."""
    api, xds = (f"127.0.0.1:{new_port()}" for _ in range(2))
    resources = SCRATCH / f"resources-{services}"
    options = ["gateway", f"-api={api}", f"-xds={xds}", f"-services={services}", f"-clients={clients}", f"-delta={delta}", f"-changes={changes}"]
    if server != "scrim":
        return drive(*options, driver(), "peer", f"-api={api}", f"-xds={xds}", f"-resources={resources}", f"-cache={server}")
    kubeconfig = new_path("kubeconfig", json.dumps({
        "current-context": "a", "contexts": [{"name": "a", "context": {"cluster": "a"}}], "clusters": [{"name": "a", "cluster": {"server": f"http://{api}"}}]}))
    # With nothing to write, a dry run only spares the stand-in API the Lease.
    return drive(*options, f"-save={resources}", BIN / "scrim-controller", "--enable=gateway", "--dry-run", f"--kubeconfig={kubeconfig}",
                 f"--xds-address={xds}", f"--http-address=127.0.0.1:{new_port()}")


def measure() -> None:
    servers = ("scrim", "snapshot", "linear")
    ours, snapshot, linear, lean = alternate(*(partial(serve, server) for server in servers), partial(serve, "lean", changes=10))
    # The p99 of 100 changes is the worst of them, which is too rough for two figures this close.
    large, small = alternate(partial(serve, "scrim", changes=1000), partial(serve, "scrim", 100, changes=1000))
    for work, figure in ("CPU per endpoint change", "cpu"), ("p99 from change to client", "p99"):
        for own, beside, theirs, most in (ours, "snapshot cache", snapshot, 1 / 10), (ours, "linear cache", linear, 1), (large, "100 Services", small, 2):
            row(f"Gateway: {work}", figure, "ms", own, beside, theirs, Target(most))
    for beside, theirs in ("snapshot cache", snapshot), ("the same, without reuse", lean), ("linear cache", linear):
        row("Gateway: resident memory", "memory", "MiB", ours, beside, theirs, Target(1 / 2))

    ours, snapshot, linear = alternate(*(partial(serve, server, delta=False, changes=10) for server in servers))
    for work, figure in ("CPU per change", "cpu"), ("p99", "p99"):
        for beside, theirs in ("snapshot cache", snapshot), ("linear cache", linear):
            row(f"Gateway, state of the world: {work}", figure, "ms", ours, beside, theirs, None)
