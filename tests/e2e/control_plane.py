"""Scrim on a real API server and scheduler, with a stand-in kubelet that starts real processes."""

import base64
import re
import socket
import unittest

import yaml

from cluster import Cluster, endpoint_slice, service
from peers import BIN, BUILD, ROOT, Process, eventually, get, kubernetes_binary, new_port

NODES = {"node-a": "10.1.0.1", "node-b": "10.1.0.2"}
POD_ADDRESS = "10.2.0.1"


def manifests_in(page):
    """The YAML of a page of the manual, but for scenarios."""
    blocks = re.findall(r"```yaml\n(apiVersion: (?:rbac|admission|apiregistration).*?)```", (ROOT / "docs" / page).read_text(), re.S)
    return [document for block in blocks for document in yaml.safe_load_all(block)]


def game_server(name, **spec):
    return {"apiVersion": "agones.dev/v1", "kind": "GameServer", "metadata": {"name": name},
            "spec": {"ports": [{"name": "default", "containerPort": 7654}],
                     "template": {"spec": {"containers": [{"name": "game", "image": "sample-game"}]}}, **spec}}


def say(server, word):
    """What the game answers on its published address and port."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as player:
        player.settimeout(10)
        player.sendto(word.encode(), (server["status"]["address"], server["status"]["ports"][0]["port"]))
        return player.recv(1024).decode()


class Replica(Process):
    def __init__(self, cluster, *flags):
        self.http = new_port()
        super().__init__(BIN / "scrim-controller", f"--kubeconfig={cluster.kubeconfig({'token': 'scrim-token'})}",
                         f"--http-address=127.0.0.1:{self.http}", *flags)
        try:
            eventually(lambda: get(self.http, "/readyz")[0] == 200)
        except (AssertionError, OSError):
            raise AssertionError(self.log()) from None

    def leads(self):
        return re.search(r'^scrim_leader{lease="scrim-controller-gameservers"} 1', get(self.http, "/metrics")[1], re.M)


class ControlPlaneCase(unittest.TestCase):
    """Installs what the manual says, and no more. The user `scrim` has the manual's roles."""

    @classmethod
    def keep(cls, process):
        cls.addClassCleanup(process.kill)
        return process

    @classmethod
    def setUpClass(cls):
        cluster = cls.cluster = Cluster()
        cls.addClassCleanup(cluster.stop)
        cluster.install_crds()
        cls.keep(Process(kubernetes_binary("kube-scheduler"), f"--kubeconfig={cluster.admin}", "--leader-elect=false", "--secure-port=0"))
        for name, address in NODES.items():
            cluster.call("POST", "/api/v1/nodes", {
                "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, "topology.kubernetes.io/zone": f"zone-{name[-1]}"}},
                "status": {"addresses": [{"type": "InternalIP", "address": address}], "allocatable": {"pods": "250"}}})
            cluster.call("PATCH", f"/api/v1/nodes/{name}", {"spec": {"taints": None}})
        cls.install(manifests_in("sidecar.md"), "sidecar")
        cls.install(manifests_in("deploying.md") + manifests_in("gameservers.md") + manifests_in("allocation.md"), "scrim")
        cluster.kubectl("-n", "kube-system", "create", "rolebinding", "scrim", "--role=extension-apiserver-authentication-reader", "--user=scrim")
        cls.apiserver = cls.start_apiserver(POD_ADDRESS)
        cluster.apply(service("scrim-system", "scrim-apiserver", {"https": 443}),
                      endpoint_slice("scrim-system", "scrim-apiserver", {"https": 8081}, [POD_ADDRESS]))
        kubelet = Process(BUILD / "tests/stand-in-kubelet", f"--kubeconfig={cluster.admin}", f"--sidecar={BIN / 'scrim-sidecar'}",
                          f"--sidecar-kubeconfig={cluster.kubeconfig({'token': 'sidecar-token'})}", f"--game={BIN / 'sample-game'}")
        cls.addClassCleanup(kubelet.stop)
        eventually(lambda: cluster.call("POST", "/apis/agones.dev/v1/namespaces/default/gameservers?dryRun=All", game_server("probe"))["status"])
        cluster.kubectl("wait", "--for=condition=Available", "apiservice", "--all", "--timeout=90s")

    @classmethod
    def install(cls, manifests, user):
        cls.cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "scrim-system"}})
        for manifest in manifests:
            clients = [webhook["clientConfig"] for webhook in manifest.get("webhooks", [])]
            for client in [manifest["spec"]] if manifest["kind"] == "APIService" else clients:
                client["caBundle"] = base64.b64encode(cls.cluster.ca.cert.read_bytes()).decode()
            cls.cluster.apply(manifest)
            if manifest["kind"] == "ClusterRole":
                name = manifest["metadata"]["name"]
                cls.cluster.kubectl("create", "clusterrolebinding", name, f"--clusterrole={name}", f"--user={user}")

    @classmethod
    def start_apiserver(cls, address):
        pair = cls.cluster.ca.issue("/CN=scrim", f"DNS:scrim-apiserver.scrim-system.svc,IP:{address}")
        replica = cls.keep(Replica(cls.cluster, "--enable=apiserver", f"--apiserver-address={address}:8081", *pair.flags("apiserver")))
        replica.pair = pair
        return replica

    def setUp(self):
        self.ns = self.cluster.new_namespace()
        self.cluster.call("POST", f"/api/v1/namespaces/{self.ns}/serviceaccounts", {"metadata": {"name": "agones-sdk"}})
        self.collection = f"/apis/agones.dev/v1/namespaces/{self.ns}/gameservers"

    def tearDown(self):
        self.cluster.kubectl("delete", "--raw", self.collection)
        eventually(lambda: not self.servers() and not self.pods(), 120)

    def start_controller(self, *flags):
        replica = Replica(self.cluster, "--enable=gameservers", *flags)
        self.addCleanup(replica.stop)
        return replica

    def servers(self):
        return self.cluster.call("GET", self.collection)["items"]

    def pods(self):
        return self.cluster.call("GET", f"/api/v1/namespaces/{self.ns}/pods")["items"]

    def await_state(self, name, state):
        return eventually(lambda: (server := self.cluster.call("GET", f"{self.collection}/{name}"))["status"]["state"] == state and server)
