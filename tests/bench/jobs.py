"""CPU time at ten times the size, for jobs that need no peer."""

import http.client
import json
import subprocess
from collections.abc import Callable
from functools import partial

from measure import TWELVEFOLD, Figures, alternate, cpu_seconds, row, timed
from peers import BIN, ROOT, eventually, new_path, new_port


def service_with_slice(number: int, **metadata: str) -> list[dict]:
    name, address = f"web-{number}", f"10.1.{number // 250}.{number % 250 + 1}"
    return [{"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "namespace": "default", **metadata},
             "spec": {"ports": [{"name": "http", "port": 80}]}},
            {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4",
             "metadata": {"name": f"{name}-a", "namespace": "default", "labels": {"kubernetes.io/service-name": name}, **metadata},
             "ports": [{"name": "http", "port": 8080}], "endpoints": [{"addresses": [address], "conditions": {"ready": True}}]}]


def services(count: int) -> list[dict]:
    return [item for number in range(count) for item in service_with_slice(number)]


def run_steps(steps: list[dict], nodes: int = 1, **of_nodes: dict) -> Figures:
    scenario = {"scenario": 1, "nodes": [{"name": f"node-{number}", **of_nodes} for number in range(nodes)], "steps": steps}
    return timed(BIN / "scrim", "run", new_path("scenario.json", json.dumps(scenario)))


def scale_fleet(servers: int) -> list[dict]:
    return [{"apply": str(ROOT / "scenarios/suite/manifests/arena.yaml")},
            {"patch": {"ref": "fleet/arena", "merge": {"spec": {"replicas": servers}}}}]


def apply_services(count: int) -> Figures:
    return run_steps([{"apply": services(count)}, {"request": {"host": "web-0.default.svc", "reaches": ["10.1.0.1:8080"]}}])


def count_servers(servers: int) -> Figures:
    expect = {"ref": "gameserver", "has": {"status": {"state": "Ready"}}, "count": servers, "within": "5m"}
    return run_steps([*scale_fleet(servers), {"expect": expect}], nodes=servers // 100)


def place_pods(count: int) -> Figures:
    """Each has requests and the default spread of a Deployment, and there is a node for every ten."""
    container = {"name": "main", "image": "main", "resources": {"requests": {"cpu": "500m", "memory": "1Gi"}}}
    deployment = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {
        "replicas": count, "selector": {"matchLabels": {"app": "web"}}, "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}}}
    expect = {"ref": "deployment/web", "has": {"status": {"readyReplicas": count}}, "within": "5m"}
    return run_steps([{"apply": deployment}, {"expect": expect}], nodes=count // 10, allocatable={"cpu": 8, "memory": "32Gi"})


def replay_dump(count: int) -> Figures:
    items = [item for number in range(count) for item in service_with_slice(number, creationTimestamp="2030-01-01T00:00:00Z")]
    for number, item in enumerate(items):
        item["metadata"] |= {"uid": f"uid-{number}", "resourceVersion": str(number + 1)}
    return timed(BIN / "scrim", "replay", new_path("dump.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items})))


def render_list(count: int) -> Figures:
    return timed(BIN / "scrim", "render", new_path("list.json", json.dumps(services(count))))


def many_steps(count: int) -> Figures:
    return run_steps([{"advance": "1ms"}] * count)


def set_labels(count: int) -> Figures:
    port = new_port()
    command = [BIN / "scrim-sidecar", "--local", f"--http-port={port}", f"--grpc-port={new_port()}"]
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as sidecar:
        try:
            eventually(lambda: connection.connect() is None, seconds=30)
            before = cpu_seconds(sidecar.pid)
            for number in range(count):
                connection.request("PUT", "/metadata/label", json.dumps({"key": f"key-{number}", "value": "value"}))
                response = connection.getresponse()
                body = response.read()
                assert response.status == 200, body
            return {"cpu": cpu_seconds(sidecar.pid) - before}
        finally:
            sidecar.kill()


JOBS: list[tuple[str, Callable[[int], Figures], int]] = [
    ("A scenario applies {:,} Services, each with a slice", apply_services, 100),
    ("`expect` with `count`, while a Fleet of {:,} fills", count_servers, 100),
    ("Placing {:,} Pods, on a node for every ten", place_pods, 1000),
    ("`scrim replay` of a dump of {:,} Services", replay_dump, 300),
    ("`scrim render` of a plain JSON list of {:,} Services", render_list, 3000),
    ("A scenario of {:,} steps", many_steps, 2000),
    ("The sidecar sets {:,} labels", set_labels, 800),
]


def measure() -> None:
    for work, job, size in JOBS:
        large, small = alternate(partial(job, 10 * size), partial(job, size))
        row(f"{work.format(10 * size)}: CPU", "cpu", "ms", large, f"{size:,}", small, TWELVEFOLD)
