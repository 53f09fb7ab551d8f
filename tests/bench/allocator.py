"""scrim-allocator on a real kube-apiserver, beside Agones's allocator service if AGONES_ALLOCATOR names it."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from certificates import Authority
from chart import NAMESPACE
from control_plane import ControlPlaneCase
from measure import SERVERS, Figures, alternate, drive, row
from peers import BIN, Process, get, new_path, new_port, with_files

LONE = 20
# Agones's service does not start without this kind.
POLICIES = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": "gameserverallocationpolicies.multicluster.agones.dev"},
            "spec": {"group": "multicluster.agones.dev", "scope": "Namespaced",
                     "names": {"kind": "GameServerAllocationPolicy", "plural": "gameserverallocationpolicies"},
                     "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}


class Service(ControlPlaneCase):
    def prepare(self) -> None:
        self.setUpClass()
        self.setUp()
        self.upgrade("--set=apiserver.httpPort=8090")  # The services take 8080 on every address.
        controller = self.start_controller()
        self.add_development_servers(SERVERS + LONE)
        controller.stop()
        self.cluster.apply(POLICIES)
        self.ca = Authority()
        self.client, serving = self.ca.issue("/CN=matchmaker"), self.ca.issue("/CN=allocator")
        token = self.cluster.kubectl("-n", NAMESPACE, "create", "token", self.add_administrator("allocator"), "--duration=2h")
        account = "/var/run/secrets/kubernetes.io/serviceaccount"
        self.files = {"/home/allocator/tls/tls.crt": serving.cert, "/home/allocator/tls/tls.key": serving.key,
                      "/home/allocator/client-ca/ca.crt": self.ca.cert, f"{account}/ca.crt": self.cluster.ca.cert,
                      f"{account}/token": new_path("token", token.strip()), f"{account}/namespace": new_path("namespace", NAMESPACE)}

    def allocate_all(self, program: Path | str, *flags: str) -> Figures:
        port = new_port()
        service = Process(*with_files(self.files, program, f"--http-port={port}", f"--grpc-port={port}", *flags),
                          env={"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(self.cluster.port)})
        self.addCleanup(service.kill)
        service.wait_until(lambda: get(8080, "/ready")[0] == 200)
        time.sleep(3)  # Agones's is ready before it has listed the servers.
        send = partial(drive, "allocator", f"-address=127.0.0.1:{port}", f"-pid={service.process.pid}", f"-ca={self.ca.cert}",
                       f"-cert={self.client.cert}", f"-key={self.client.key}", f"-namespace={self.ns}")
        latency = send(f"-count={LONE}")["latency"]
        figures = send(f"-count={SERVERS}", "-clients=16") | {"latency": latency}
        service.kill()
        servers = self.servers()
        assert {server["status"]["state"] for server in servers} == {"Allocated"}, "a server was granted twice"
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda server: self.cluster.call("PATCH", f"{self.collection}/{server['metadata']['name']}", {"status": {"state": "Ready"}}), servers))
        return figures


def measure() -> None:
    case, agones = Service(), os.environ.get("AGONES_ALLOCATOR")
    try:
        case.prepare()
        theirs = partial(case.allocate_all, agones or "", "--stackdriver-exporter=false")
        ours, default, short = alternate(partial(case.allocate_all, BIN / "scrim-allocator"), theirs if agones else None,
                                         partial(theirs, "--allocation-batch-wait-time=5ms") if agones else None)
    finally:
        case.doCleanups()
        case.doClassCleanups()
    for work, figure, unit in [("16 clients", "rate", "/s"), ("a lone call", "latency", "ms"), ("CPU per call", "cpu", "ms"), ("resident memory", "memory", "MiB")]:
        row(f"Allocator service: {work}", figure, unit, ours, "Agones", default, None)
        row(f"Allocator service: {work}", figure, unit, ours, "Agones with a batch wait of 5 ms", short, None)
