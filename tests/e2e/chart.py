"""The Helm chart, and its Pods as processes with the arguments, files and tokens that it gives them."""

import base64
import http.client
import itertools
import re
import socket
import threading

import yaml

from peers import BIN, PATIENCE, ROOT, Process, envoy_binary, get, kubernetes_binary, new_path, run

CHART = ROOT / "docker/chart"
NAMESPACE = "scrim-system"
# The Pods share one network, in which any 10.x address is local.
SHARED_NETWORK = "--set=bindAddress=$(POD_IP)"

_addresses = (f"10.2.{number // 250}.{number % 250 + 1}" for number in itertools.count())


def rendered(*options):
    result = run(kubernetes_binary("helm"), "template", "scrim", CHART, f"--namespace={NAMESPACE}", "--kube-version=1.34.0", *options)
    assert result.returncode == 0, result.stderr
    return [manifest for manifest in yaml.load_all(result.stdout, yaml.CSafeLoader) if manifest]


class Pod:
    """`flags` go after the first container's own."""

    def __init__(self, cluster, spec, *flags, name=None, namespace=NAMESPACE):
        self.cluster, self.spec, self.namespace, self.address = cluster, spec, namespace, next(_addresses)
        self.containers = [*spec["containers"], *spec.get("initContainers", [])]  # In the order in which the kubelet stops them.
        self.secrets = {volume["name"]: volume["secret"]["secretName"] for volume in spec.get("volumes", []) if "secret" in volume}
        self.folders = {volume["name"]: new_path("volume") for volume in spec.get("volumes", [])}
        for folder in self.folders.values():
            folder.mkdir()
        self.fill_volumes()
        env = {"POD_IP": self.address, "POD_NAME": name or f"pod-{self.address}",
               "KUBECONFIG": str(cluster.kubeconfig_of(namespace, spec["serviceAccountName"]))}
        self.processes = [Process(*self.command_of(container), *(flags if index == 0 else ()), env=env)
                          for index, container in enumerate(self.containers)]

    def command_of(self, container):
        arguments = [argument.replace("$(POD_IP)", self.address) for argument in container["args"]]
        for mount in (mount for mount in container.get("volumeMounts", []) if mount["name"] in self.folders):
            arguments = [re.sub(re.escape(mount["mountPath"]) + "(?=/|$)", str(self.folders[mount["name"]]), argument) for argument in arguments]
        program, = container.get("command", ["scrim-controller"])
        return [envoy_binary() if container["name"] == "envoy" else BIN / program.removeprefix("/usr/bin/"), *arguments]

    def fill_volumes(self):
        for volume, secret_name in self.secrets.items():
            folder = self.folders[volume]
            secret = self.cluster.call("GET", f"/api/v1/namespaces/{self.namespace}/secrets/{secret_name}")
            for name, content in secret["data"].items():
                (folder / ".next").write_bytes(base64.b64decode(content))
                (folder / ".next").rename(folder / name)

    def get(self, path, port=8080):
        return get(port, path, connection=http.client.HTTPConnection(self.address, port, timeout=PATIENCE))

    def passes(self, container, probe):
        if "tcpSocket" in probe:
            socket.create_connection((self.address, probe["tcpSocket"]["port"])).close()
            return True
        port = next(port["containerPort"] for port in container["ports"] if port["name"] == probe["httpGet"]["port"])
        return self.get(probe["httpGet"]["path"], port)[0] == 200

    def ready(self):
        try:
            return all(self.passes(container, container[kind]) for container in self.containers
                       for kind in ("livenessProbe", "readinessProbe") if kind in container)
        except OSError:
            return False

    def log(self):
        return "".join(process.log() for process in self.processes)

    def stop(self):
        for process in self.processes:
            process.stop()

    def kill(self):
        for process in self.processes:
            process.kill()


def secret_files(cluster, namespace, name):
    """A file for each key of the Secret, by key."""
    data = cluster.call("GET", f"/api/v1/namespaces/{namespace}/secrets/{name}")["data"]
    return {key: new_path(key, base64.b64decode(content).decode()) for key, content in data.items()}


class PodRunner(threading.Thread):
    """Runs the chart's Pods in `namespaces`. The stand-in kubelet is told to leave them alone."""

    SELECTOR = "app.kubernetes.io/name=scrim"

    def __init__(self, cluster, namespace=NAMESPACE):
        super().__init__(daemon=True)
        self.cluster, self.pods, self.reported, self.ended = cluster, {}, set(), threading.Event()
        self.namespaces = [namespace]
        self.start()

    def of(self, component):
        return [pod for name, pod in sorted(self.pods.items()) if name.startswith(f"scrim-{component}-")]

    def run(self):
        while not self.ended.wait(0.3):
            try:
                for namespace in self.namespaces:
                    for pod in self.cluster.call("GET", f"/api/v1/namespaces/{namespace}/pods?labelSelector={self.SELECTOR}")["items"]:
                        self.tend(pod)
            except (AssertionError, OSError, ValueError, http.client.HTTPException):
                pass  # The API server is restarting, or a Secret is not there yet.

    def start_pod(self, manifest):
        return Pod(self.cluster, manifest["spec"], name=manifest["metadata"]["name"], namespace=manifest["metadata"]["namespace"])

    def tend(self, manifest):
        name, namespace = manifest["metadata"]["name"], manifest["metadata"]["namespace"]
        path = f"/api/v1/namespaces/{namespace}/pods/{name}"
        if "deletionTimestamp" in manifest["metadata"]:
            if name in self.pods:
                self.pods.pop(name).stop()
            self.cluster.call("DELETE", path + "?gracePeriodSeconds=0")
        elif name not in self.pods:
            if manifest["spec"].get("nodeName"):
                self.pods[name] = self.start_pod(manifest)
        elif name not in self.reported and (pod := self.pods[name]).ready():
            self.cluster.call("PATCH", path + "/status", {"status": {
                "phase": "Running", "podIP": pod.address, "podIPs": [{"ip": pod.address}], "conditions": [{"type": "Ready", "status": "True"}]}})
            self.reported.add(name)

    def stop(self):
        self.ended.set()
        self.join()
        for pod in self.pods.values():
            pod.stop()
