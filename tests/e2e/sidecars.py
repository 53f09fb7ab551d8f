"""The real scrim-sidecar, alone or on a real API server, and clients for it."""

import functools
import http.client
import json
import re
from pathlib import Path

import grpc

from cluster import shared_cluster
from peers import BIN, Process, new_port

GATES = "PlayerTracking=true&SomeLaterGate=false"
STATUS = {"state": "Ready", "players": {"capacity": 0}, "counters": {"rooms": {"count": 1, "capacity": 10}},
          "lists": {"players": {"capacity": 100, "values": ["test0", "test1", "test2"]}}}


@functools.cache
def sidecar_kubeconfig():
    """The chart's account for sidecars, with its role in every test's namespace."""
    cluster = shared_cluster()
    cluster.install_crds()
    cluster.kubectl("create", "clusterrolebinding", "sidecar", "--clusterrole=agones-sdk", "--serviceaccount=default:agones-sdk")
    return cluster.kubeconfig_of("default", "agones-sdk")


class Sidecar(Process):
    def __init__(self, test, *arguments, env=None, wrapper=(), program=BIN / "scrim-sidecar"):
        self.grpc_port, self.http_port = new_port(), new_port()
        super().__init__(*wrapper, program, f"--grpc-port={self.grpc_port}", f"--http-port={self.http_port}",
                         *arguments, env={"FEATURE_GATES": GATES, **(env or {})})
        test.addCleanup(self.kill)
        self.channel = grpc.insecure_channel(f"127.0.0.1:{self.grpc_port}")
        test.addCleanup(self.channel.close)
        self.wait_until(lambda: self.rest("GET", "/v1beta1/none"))

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=60)

    def rest(self, method, path, body=None, connection=None):
        connection = connection or self.connect()
        connection.request(method, path, None if body is None else json.dumps(body))
        response = connection.getresponse()
        return response.status, json.load(response)

    def watch(self):
        connection = self.connect()
        connection.request("GET", "/watch/gameserver")
        return (json.loads(line)["result"] for line in connection.getresponse())

    def threads(self):
        return len(list(Path(f"/proc/{self.process.pid}/task").iterdir()))

    def private_kib(self):
        return int(re.search(r"Private_Dirty: +(\d+)", Path(f"/proc/{self.process.pid}/smaps_rollup").read_text())[1])


class ClusterSidecar(Sidecar):
    """With a GameServer of its own, much like that of local mode. No controller runs."""

    def __init__(self, test, *arguments, env=None, **options):
        kubeconfig = sidecar_kubeconfig()
        self.cluster = shared_cluster()
        self.namespace, self.health_port = self.cluster.new_namespace(), new_port()
        collection = f"/apis/agones.dev/v1/namespaces/{self.namespace}/gameservers"
        self.path = f"{collection}/duel"
        self.cluster.call("POST", collection, {
            "apiVersion": "agones.dev/v1", "kind": "GameServer", "metadata": {"name": "duel"},
            "spec": {"template": {}, "health": {"periodSeconds": 1}}, "status": STATUS})
        super().__init__(test, f"--health-port={self.health_port}", *arguments, **options, env={
            "GAMESERVER_NAME": "duel", "POD_NAMESPACE": self.namespace, "KUBECONFIG": str(kubeconfig), **(env or {})})

    def stored(self):
        return self.cluster.call("GET", self.path)
