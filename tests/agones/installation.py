"""The chart on the harness of tests/e2e, under the names and labels by which Agones's tests look for Agones."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path

from chart import CHART, SHARED_NETWORK
from control_plane import NodesCase
from peers import NOT_YET, TIMEOUT, eventually, new_path, run
from services import Services
from webhook_pods import WebhookPods

SYSTEM = "agones-system"
GAME_IMAGE = "simple-game-server"
VALUES = {
    # The tests' Static ports are below this range.
    "gameservers": {"cloudProduct": "generic", "minPort": 10000, "maxPort": 11000},
    "controller": {"podLabels": {"agones.dev/role": "controller"}},
    # The delay stands in for the chart's preStop sleep, which the harness does not run.
    "apiserver": {"podLabels": {"agones.dev/role": "extensions"}, "args": ["--stop-delay=5s"]},
    "allocator": {"enabled": True, "replicas": 0, "service": {"type": "LoadBalancer"}},
}


class Installation(NodesCase):
    KUBELET_FLAGS = (f"--game-image={GAME_IMAGE}",)

    @classmethod
    def add_node(cls, name: str, address: str) -> None:
        super().add_node(name, address)
        cls.cluster.call("PATCH", f"/api/v1/nodes/{name}", {"metadata": {"labels": {"topology.kubernetes.io/zone": None}}})
        run("ip", "address", "add", f"{address}/32", "dev", "lo", check=True)  # Or UDP replies come from another address.

    def start(self, programs: Path, gates: str) -> None:
        # A real container takes a moment to start, and the game counts on finding its ports in the status by then.
        type(self).GAME = f'sleep 1; PORT=${{GAME_PORT:-0}} exec "{programs}/simple-game-server" "$@"'
        self.setUpClass()
        self.runner.namespaces[:] = [SYSTEM]
        self.admitted: set[str] = set()
        self.services, self.webhooks = Services(self.cluster), WebhookPods(self.cluster, programs / "autoscaler-webhook")
        threading.Thread(target=self.keep_in_sync, daemon=True).start()
        self.install(gates)
        self.cluster.restart_controller_manager()

    def install(self, gates: str) -> None:
        self.cluster.helm("upgrade", "--install", "scrim", CHART, "-n", SYSTEM, "--create-namespace", "--wait", TIMEOUT, SHARED_NETWORK,
                          "--force-conflicts", "-f", new_path("values", json.dumps(VALUES)), f"--set=gameservers.featureGates={gates}")
        self.cluster.kubectl("wait", "--for=condition=Available", "apiservice", "--all", TIMEOUT)
        eventually(lambda: len(self.runner.of("controller") + self.runner.of("apiserver")) == 4)  # The earlier Pods have gone.

    def start_allocator(self) -> None:
        """The chart's Deployment, under Agones's name."""
        deployments = f"/apis/apps/v1/namespaces/{SYSTEM}/deployments"
        spec = self.cluster.call("GET", f"{deployments}/scrim-allocator")["spec"]
        self.cluster.call("POST", deployments, {"metadata": {"name": "agones-allocator"}, "spec": {**spec, "replicas": 3}})
        self.cluster.kubectl("-n", SYSTEM, "rollout", "status", "deployment/agones-allocator", TIMEOUT)

    def new_namespace(self) -> str:
        """As the suite would make it: with the sidecar's account, and no disruption budget."""
        namespace: str = self.cluster.new_namespace()
        self.cluster.call("POST", f"/api/v1/namespaces/{namespace}/serviceaccounts", {"metadata": {"name": "agones-sdk"}})
        self.cluster.call("POST", f"/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}/rolebindings", {
            "metadata": {"name": "agones-sdk"}, "roleRef": {"kind": "ClusterRole", "name": "agones-sdk"},
            "subjects": [{"kind": "ServiceAccount", "name": "agones-sdk", "namespace": namespace}]})
        eventually(lambda: namespace in self.admitted)
        return namespace

    def delete_namespace(self, namespace: str) -> None:
        """Returns when its games have given up their ports."""
        self.cluster.call("DELETE", f"/api/v1/namespaces/{namespace}")
        eventually(lambda: not self.cluster.call("GET", f"/api/v1/namespaces/{namespace}/pods?limit=1")["items"], every=1)

    def keep_in_sync(self) -> None:
        while True:
            for sync in (self.admit_new_sidecars, self.services.sync, self.webhooks.sync, self.renew_allocators_secrets):
                with suppress(*NOT_YET):
                    sync()
            time.sleep(1)

    def admit_new_sidecars(self) -> None:
        accounts = self.cluster.call("GET", "/api/v1/serviceaccounts?fieldSelector=metadata.name=agones-sdk")["items"]
        for namespace in {account["metadata"]["namespace"] for account in accounts} - self.admitted:
            self.admit_sidecars(namespace)
            self.admitted.add(namespace)

    def renew_allocators_secrets(self) -> None:
        for name, pod in list(self.runner.pods.items()):
            if name.startswith("agones-allocator-"):
                pod.fill_volumes()

    def log(self) -> str:
        return "".join(f"== {name}\n{pod.log()}" for name, pod in sorted(self.runner.pods.items()))
