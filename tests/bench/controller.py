"""A Fleet fills on a real kube-apiserver, under Scrim's controller and under Agones's if AGONES_CONTROLLER names it."""

import json
import os
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from chart import NAMESPACE
from control_plane import ControlPlaneCase, game_server
from measure import SERVERS, Figures, Target, alternate, cpu_seconds, row
from peers import Process, eventually, get, new_path

ACCOUNTS = "scrim-controller", "agones"
AUDIT_LOG = new_path("audit.log")
AUDIT_POLICY = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived", "ResponseStarted"],
                "rules": [{"level": "Metadata", "users": [f"system:serviceaccount:{NAMESPACE}:{account}" for account in ACCOUNTS]}]}


class Fill(ControlPlaneCase):
    APISERVER_FLAGS = f"--audit-log-path={AUDIT_LOG}", f"--audit-policy-file={new_path('policy', json.dumps(AUDIT_POLICY))}"

    def prepare(self) -> None:
        self.setUpClass()
        self.setUp()
        self.upgrade("--set=apiserver.httpPort=8090")  # Agones's controller takes 8080 on every address.
        eventually(lambda: len(self.runner.of("apiserver")) == 2)
        for number in range(SERVERS // 100):
            self.add_node(f"node-{number}", f"10.1.1.{number + 1}")
        self.agones_kubeconfig = self.cluster.kubeconfig_of(NAMESPACE, self.add_administrator("agones"))

    def start_scrim(self) -> Process:
        controller: Process = self.start_controller("--cloud-product=generic").processes[0]
        return controller

    def start_agones(self, program: str) -> Process:
        """With the workers and the rate of its chart."""
        controller = Process(program, f"--kubeconfig={self.agones_kubeconfig}", "--cloud-product=generic", "--stackdriver-exporter=false",
                             "--min-port=7000", "--max-port=8000", "--num-workers=100", "--api-server-qps=400", "--api-server-qps-burst=500")
        self.addCleanup(controller.kill)
        return controller.wait_until(lambda: get(8080, "/live")[0] == 200)

    def scale(self, replicas: int) -> None:
        fleet = f"/apis/agones.dev/v1/namespaces/{self.ns}/fleets/duel"
        self.cluster.call("PATCH", fleet, {"spec": {"replicas": replicas}})
        eventually(lambda: self.cluster.call("GET", fleet).get("status", {}).get("readyReplicas") == replicas, 1200, every=1)
        await_no_requests()

    def fill(self, start: Callable[[], Process]) -> Figures:
        controller = start()
        self.create({"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": "duel"},
                     "spec": {"template": {"spec": game_server("", health={"disabled": True})["spec"]}}})
        self.scale(0)
        pid = controller.process.pid
        cpu, requests = cpu_seconds(pid), count_requests()
        self.scale(SERVERS)
        figures = {"cpu": cpu_seconds(pid) - cpu, "requests": (count_requests() - requests) / SERVERS,
                   "memory": 1024.0 * int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0])}
        self.kubectl("delete", "fleet", "duel")
        eventually(lambda: not any(self.cluster.call("GET", f"{path}?limit=1")["items"]
                                   for path in (self.collection, f"/api/v1/namespaces/{self.ns}/pods")), 1200, every=1)
        controller.stop()
        return figures


def count_requests() -> int:
    """The controllers' so far, apart from watches and Leases."""
    return sum('"verb":"watch"' not in line and '"resource":"leases"' not in line for line in AUDIT_LOG.read_text().splitlines())


def await_no_requests() -> None:
    """Events are still posted after the last server is Ready."""
    before = -1
    while before != (now := count_requests()):
        before = now
        time.sleep(3)


def measure() -> None:
    case, agones = Fill(), os.environ.get("AGONES_CONTROLLER")
    try:
        case.prepare()
        ours, theirs = alternate(partial(case.fill, case.start_scrim), partial(case.fill, partial(case.start_agones, agones)) if agones else None)
    finally:
        case.doCleanups()
        case.doClassCleanups()
    work = f"Controller, filling a Fleet of {SERVERS:,}"
    row(f"{work}: CPU", "cpu", "s", ours, "Agones", theirs, Target(1 / 5))
    row(f"{work}: resident memory", "memory", "MiB", ours, "Agones", theirs, Target(1 / 4))
    row(f"{work}: API requests a server", "requests", "requests", ours, "Agones", theirs, None)
    row(f"{work}: API requests a server", "requests", "requests", ours, "the limit", {"requests": [7]}, Target(1))
