"""The fake controllers roll workloads out as kube-controller-manager does.

A scheduling gate keeps the Pods from running, so that the test makes them ready one at a time, on `scrim up` and on a real
cluster alike. After each, both must come to the same numbers of old and new Pods.
"""

import functools
import http.client
import json
import ssl
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import yaml

import up_test
from cluster import Cluster
from peers import PATIENCE, eventually


def rolling(key, **bounds):
    return {key: {"type": "RollingUpdate", "rollingUpdate": bounds}}


WORKLOADS = [
    *(("Deployment", {"replicas": replicas}) for replicas in (1, 3, 10)),
    ("Deployment", {"replicas": 6, **rolling("strategy", maxSurge=0, maxUnavailable=2)}),
    ("Deployment", {"replicas": 6, **rolling("strategy", maxSurge=2, maxUnavailable=0)}),
    ("Deployment", {"replicas": 7, **rolling("strategy", maxSurge="50%", maxUnavailable="30%")}),
    ("Deployment", {"replicas": 3, **rolling("strategy", maxSurge=0, maxUnavailable="10%")}),
    ("Deployment", {"replicas": 4, **rolling("strategy", maxSurge="100%", maxUnavailable="100%")}),
    ("Deployment", {"replicas": 3, "strategy": {"type": "Recreate"}}),
    ("StatefulSet", {"replicas": 3}),
    ("StatefulSet", {"replicas": 4, "podManagementPolicy": "Parallel", **rolling("updateStrategy", partition=2)}),
    ("DaemonSet", {}),
    ("DaemonSet", rolling("updateStrategy", maxUnavailable="30%")),
    ("DaemonSet", rolling("updateStrategy", maxSurge=2, maxUnavailable=0)),
]


def caller_of(kubeconfig):
    """As Cluster.call, for `scrim up`."""
    config = yaml.safe_load(kubeconfig.read_text())
    server, token = urlsplit(config["clusters"][0]["cluster"]["server"]), config["users"][0]["user"]["token"]
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE

    def call(method, path, body=None):
        connection = http.client.HTTPSConnection(server.hostname, server.port, timeout=PATIENCE, context=tls)
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        connection.request(method, path, body and json.dumps(body), {"Authorization": f"Bearer {token}", "Content-Type": kind})
        reply = json.load(response := connection.getresponse())
        connection.close()
        assert response.status < 300, reply
        return reply
    return call


class Workload:
    def __init__(self, call, name, kind, spec):
        self.call, self.name, self.collection = call, name, f"/apis/apps/v1/namespaces/default/{kind.lower()}s"
        call("POST", self.collection, {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": {
            **spec, "selector": {"matchLabels": {"app": name}}, "template": {"metadata": {"labels": {"app": name, "build": "old"}}, "spec": {
                "schedulingGates": [{"name": "example.com/test"}], "nodeSelector": {"pool": "test"}, "containers": [{"name": "main", "image": "main"}]}}}})

    def pods(self):
        """By name, each with its build and whether it is ready."""
        return {pod["metadata"]["name"]: (pod["metadata"]["labels"]["build"], pod["status"]["phase"] == "Running")
                for pod in self.call("GET", f"/api/v1/namespaces/default/pods?labelSelector=app={self.name}")["items"]}

    def make_one_ready(self):
        name = min(name for name, (build, ready) in self.pods().items() if not ready)
        self.call("PATCH", f"/api/v1/namespaces/default/pods/{name}/status", {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})

    def update(self):
        self.call("PATCH", f"{self.collection}/{self.name}", {"spec": {"template": {"metadata": {"labels": {"build": "new"}}}}})


def common_state(real, fake, before):
    """What both have at two moments in a row, once that is no longer `before`."""
    def is_common():
        states = [sorted(real.pods().values()), sorted(fake.pods().values())]
        time.sleep(0.3)
        states += [sorted(real.pods().values()), sorted(fake.pods().values())]
        assert all(state == states[0] != before for state in states), f"{real.name}: real {states[2]}, fake {states[3]}"
        return states[0]
    return eventually(is_common)


class Rollouts(unittest.TestCase):
    def follow(self, calls, number, workload):
        real, fake = (Workload(call, f"workload-{number}", *workload) for call in calls)
        state = common_state(real, fake, [])
        for build in ("old", "new"):
            while any(not ready for _, ready in state):
                real.make_one_ready()
                fake.make_one_ready()
                state = common_state(real, fake, state)
            self.assertIn((build, True), state)
            if build == "old":
                real.update()
                fake.update()
                state = common_state(real, fake, state)

    def test_each_step_has_the_same_old_and_new_pods(self):
        cluster = Cluster(True, "--disable-admission-plugins=TaintNodesByCondition")
        self.addCleanup(cluster.stop)
        calls = cluster.call, caller_of(up_test.Cluster(self).kubeconfig)
        for call in calls:
            for number in range(5):
                call("POST", "/api/v1/nodes", {"metadata": {"name": f"node-{number}", "labels": {"pool": "test"}}})
        with ThreadPoolExecutor(len(WORKLOADS)) as pool:
            list(pool.map(functools.partial(self.follow, calls), range(len(WORKLOADS)), WORKLOADS))
