"""The idle private memory of scrim-sidecar, beside that of Agones's if AGONES_SDK_SERVER names it.

Run it as `ci/e2e --script tests/bench/sidecar_memory.py`, after `make e2e`.
"""

import os
import statistics
import time
import unittest
from pathlib import Path

from peers import BIN
from sidecars import ClusterSidecar, Sidecar

ROUNDS = 5


def idle_mib(program: Path, in_cluster: bool) -> float:
    """After a call over each protocol, and a pause."""
    owner = unittest.TestCase()
    options = {"program": program, "env": {"FEATURE_GATES": ""}}
    sidecar = ClusterSidecar(owner, **options) if in_cluster else Sidecar(owner, "--local", **options)
    sidecar.rest("GET", "/gameserver")
    sidecar.channel.unary_unary("/agones.dev.sdk.SDK/Ready")(b"")
    time.sleep(2)
    mib = sidecar.private_kib() / 1024
    owner.doCleanups()
    return mib


def main() -> None:
    os.sync()  # The pages of a program that was just linked count as dirty.
    programs = [BIN / "scrim-sidecar", *map(Path, filter(None, [os.environ.get("AGONES_SDK_SERVER")]))]
    for in_cluster in (False, True):
        rounds = [[idle_mib(program, in_cluster) for program in programs] for _ in range(ROUNDS)]
        ours, *theirs = (statistics.median(column) for column in zip(*rounds))
        peer = f"; Agones {theirs[0]:.2f} MiB, ratio {ours / theirs[0]:.2f}" if theirs else ""
        print(f"{'cluster' if in_cluster else 'local'} mode: {ours:.2f} MiB{peer}")


if __name__ == "__main__":
    main()
