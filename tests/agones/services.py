"""Cluster DNS, kube-proxy and a load balancer, for a network in which every 10.x address is local."""

import random
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from cluster import Cluster
from peers import new_path, run

Address = tuple[str, int]


def copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def forward(address: Address, targets: Callable[[], list[Address]]) -> None:
    """From now on, joins each connection to one of the targets, or closes it if there is none."""
    listener = socket.create_server(address)

    def join(client: socket.socket) -> None:
        with suppress(OSError, IndexError), client, socket.create_connection(random.choice(targets())) as server:
            replies = threading.Thread(target=copy, args=(server, client), daemon=True)
            replies.start()
            copy(client, server)
            replies.join()

    def accept() -> None:
        while True:
            threading.Thread(target=join, args=(listener.accept()[0],), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()


class Services:
    """A Service's cluster IP leads to its ready endpoints. NAME.NAMESPACE.svc names that IP, and a LoadBalancer has it too."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.served: set[str] = set()
        self.hosts = new_path("hosts", "127.0.0.1 localhost\n")
        run("mount", "--bind", self.hosts, "/etc/hosts", check=True)  # Only in the mount namespace of ci/isolate.

    def sync(self) -> None:
        for service in self.cluster.call("GET", "/api/v1/services")["items"]:
            if service["metadata"]["uid"] not in self.served and service["spec"].get("selector") and service["spec"]["clusterIP"] != "None":
                self.serve(service)
                self.served.add(service["metadata"]["uid"])

    def serve(self, service: dict[str, Any]) -> None:
        namespace, name, address = service["metadata"]["namespace"], service["metadata"]["name"], service["spec"]["clusterIP"]
        if service["spec"]["type"] == "LoadBalancer":
            self.cluster.call("PATCH", f"/api/v1/namespaces/{namespace}/services/{name}/status",
                              {"status": {"loadBalancer": {"ingress": [{"ip": address}]}}})
        for port in service["spec"]["ports"]:
            forward((address, port["port"]), partial(self.endpoints, namespace, name, port.get("name", "")))
        with self.hosts.open("a") as hosts:
            hosts.write(f"{address} {name}.{namespace}.svc {name}.{namespace}.svc.cluster.local\n")

    def endpoints(self, namespace: str, name: str, port_name: str) -> list[Address]:
        slices = f"/apis/discovery.k8s.io/v1/namespaces/{namespace}/endpointslices?labelSelector=kubernetes.io/service-name={name}"
        return [(endpoint["addresses"][0], port["port"]) for one in self.cluster.call("GET", slices)["items"]
                for port in one["ports"] or [] if port["name"] == port_name
                for endpoint in one["endpoints"] or [] if endpoint["conditions"]["ready"]]
