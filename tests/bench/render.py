"""`scrim render` on a dump of 100 MB, beside kubectl reading the same file."""

import json
import textwrap
from functools import partial
from pathlib import Path

import yaml

from measure import Target, alternate, row, timed
from peers import BIN, kubernetes_binary, new_path

BYTES = 100e6
PODS = 10


def application() -> list[dict]:
    """A Service with its slice and Pods, as a cluster stores them. NNN stands for its number."""
    def stored(api_version: str, kind: str, name: str, labels: dict[str, str], **fields: object) -> dict:
        return {"apiVersion": api_version, "kind": kind, **fields, "metadata": {
            "creationTimestamp": "2030-01-01T00:00:00Z", "labels": labels, "name": name, "namespace": "shop",
            "resourceVersion": "123456", "uid": "0b0e6f0c-2a54-4f0e-9d3c-5a1f7c0e8b11"}}

    def labels() -> dict[str, str]:
        return {"app": "app-NNN"}

    def pod(number: int) -> dict:
        container = {"name": "server", "image": "shop/server:1.2.3", "imagePullPolicy": "IfNotPresent", "ports": [{"containerPort": 8080, "protocol": "TCP"}],
                     "env": [{"name": f"SETTING_{i}", "value": f"value-{i}"} for i in range(5)], "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}}}
        conditions = [{"type": kind, "status": "True", "lastTransitionTime": "2030-01-01T00:00:05Z"} for kind in ("Initialized", "Ready", "PodScheduled")]
        return stored("v1", "Pod", f"app-NNN-{number}", labels(), spec={"containers": [container], "nodeName": f"node-{number}", "restartPolicy": "Always"},
                      status={"conditions": conditions, "phase": "Running", "podIP": f"fd00::NNN:{number}"})

    endpoints = [{"addresses": [f"fd00::NNN:{number}"], "conditions": {"ready": True}, "nodeName": f"node-{number}",
                  "targetRef": {"kind": "Pod", "name": f"app-NNN-{number}", "namespace": "shop"}} for number in range(PODS)]
    return [stored("v1", "Service", "app-NNN", labels(), spec={"ports": [{"name": "http", "port": 80, "targetPort": 8080}], "selector": labels()}),
            stored("discovery.k8s.io/v1", "EndpointSlice", "app-NNN-a", {"kubernetes.io/service-name": "app-NNN"},
                   addressType="IPv6", endpoints=endpoints, ports=[{"name": "http", "port": 8080}]), *map(pod, range(PODS))]


def write_dump(form: str) -> Path:
    """Laid out as kubectl does."""
    if form == "json":
        head, between, tail = '{\n    "apiVersion": "v1",\n    "items": [\n', ",\n", '\n    ],\n    "kind": "List"\n}\n'
        text = between.join(textwrap.indent(json.dumps(item, indent=4, sort_keys=True), " " * 8) for item in application())
    else:
        head, between, tail, text = "apiVersion: v1\nitems:\n", "", "kind: List\n", yaml.safe_dump(application())
    return new_path(f"dump.{form}", head + between.join(text.replace("NNN", f"{number:04}") for number in range(round(BYTES / len(text)))) + tail)


def measure() -> None:
    for form in ("json", "yaml"):
        dump = write_dump(form)
        ours, theirs = alternate(partial(timed, BIN / "scrim", "render", dump),
                                 partial(timed, kubernetes_binary("kubectl"), "label", "--local", "-f", dump, "seen=yes", "-o", "name"))
        row(f"`scrim render`, {form.upper()}: time", "seconds", "s", ours, "kubectl", theirs, Target(1 / 2))
        row(f"`scrim render`, {form.upper()}: peak memory", "peak", "MiB", ours, "kubectl", theirs, Target(1 / 8))
        dump.unlink()
