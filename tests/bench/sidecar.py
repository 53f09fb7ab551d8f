"""scrim-sidecar in local mode, beside Agones's if AGONES_SDK_SERVER names it."""

import os
import time
import unittest
from functools import partial
from pathlib import Path

from measure import ROUNDS, Figures, Target, alternate, drive, row
from peers import BIN, new_port
from sidecars import Sidecar


def one_life(program: Path) -> Figures:
    owner = unittest.TestCase()
    # At its default level, Agones's logs every call in local mode.
    sidecar = Sidecar(owner, "--local", program=program, env={"FEATURE_GATES": "", "LOG_LEVEL": "Error"})
    sidecar.rest("GET", "/gameserver")
    sidecar.channel.unary_unary("/agones.dev.sdk.SDK/Ready")(b"")
    time.sleep(2)
    figures = {"idle": 1024.0 * sidecar.private_kib()}
    for name, port, *flags in [("rest", sidecar.http_port), ("rest16", sidecar.http_port, "-connections=16"), ("grpc", sidecar.grpc_port, "-grpc")]:
        figures[name] = drive("calls", f"-pid={sidecar.process.pid}", f"-address=127.0.0.1:{port}", *flags)["cpu"]
    owner.doCleanups()
    port = new_port()
    return figures | drive("start", f"http://127.0.0.1:{port}/gameserver", program, "--local", f"--http-port={port}", f"--grpc-port={new_port()}")


def measure() -> None:
    agones = os.environ.get("AGONES_SDK_SERVER")
    ours, theirs = alternate(partial(one_life, BIN / "scrim-sidecar"), partial(one_life, Path(agones)) if agones else None, rounds=ROUNDS + 2)
    for work, figure, unit, most in [("idle private memory", "idle", "MiB", 1 / 4), ("CPU per REST call, 1 connection", "rest", "µs", 1 / 6),
                                     ("CPU per REST call, 16 connections", "rest16", "µs", 1 / 6), ("CPU per gRPC call", "grpc", "µs", 1),
                                     ("start to first answer", "seconds", "ms", 1 / 2)]:
        row(f"Sidecar: {work}", figure, unit, ours, "Agones", theirs, Target(most))
