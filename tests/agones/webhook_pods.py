"""Runs Agones's example of an autoscaler's webhook, in each Pod that has its image."""

from pathlib import Path
from typing import Any

from chart import secret_files
from cluster import Cluster
from peers import Process, new_port, with_files
from services import forward


class WebhookPods:
    """The stand-in kubelet gives such a Pod its address and status, and starts nothing in it."""

    def __init__(self, cluster: Cluster, program: Path) -> None:
        self.cluster, self.program = cluster, program
        self.processes: dict[str, Process] = {}

    def sync(self) -> None:
        pods = {pod["metadata"]["uid"]: pod for pod in self.cluster.call("GET", "/api/v1/pods?labelSelector=!agones.dev/role")["items"]
                if "/autoscaler-webhook:" in pod["spec"]["containers"][0]["image"] and "podIP" in pod["status"]}
        for uid in self.processes.keys() - pods.keys():
            self.processes.pop(uid).kill()
        for uid in pods.keys() - self.processes.keys():
            self.processes[uid] = self.start(pods[uid])

    def start(self, pod: dict[str, Any]) -> Process:
        container, = pod["spec"]["containers"]
        secrets = {volume["name"]: volume["secret"]["secretName"] for volume in pod["spec"].get("volumes", []) if "secret" in volume}
        files = {f"{mount['mountPath']}/{key}": file for mount in container.get("volumeMounts", []) if mount["name"] in secrets
                 for key, file in secret_files(self.cluster, pod["metadata"]["namespace"], secrets[mount["name"]]).items()}
        port = new_port()  # The program listens on every address, so each gets a port of its own.
        forward((pod["status"]["podIP"], container["ports"][0]["containerPort"]), lambda: [("127.0.0.1", port)])
        env = {variable["name"]: variable["value"] for variable in container.get("env", [])}
        return Process(*with_files(files, self.program), env={**env, "PORT": str(port)})
