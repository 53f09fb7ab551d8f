"""The fake scheduler places Pods as kube-scheduler does. SCRIM_CLUSTERS is how many clusters to try.

kube-scheduler gets one Pod at a time. The fake gets the same Pod, beside the others where kube-scheduler put them.
"""

import collections
import json
import os
import random
import re
import unittest
from concurrent.futures import ThreadPoolExecutor

from cluster import Cluster
from peers import BIN, Process, eventually, kubernetes_binary, new_path, run
from random_clusters import PRIORITIES, SURROUNDINGS, random_node, random_pod

CLUSTERS = int(os.environ.get("SCRIM_CLUSTERS", 25))
PODS_PER_CLUSTER = 12

Placement = collections.namedtuple("Placement", "node message victims")


def path_of(pod):
    return f"/api/v1/namespaces/{pod['metadata']['namespace']}/pods"


def priorities(pods):
    return sorted(PRIORITIES.get(pod["spec"].get("priorityClassName"), 0) for pod in pods)


def reasons(message):
    """The fake names the taint, and adds nothing about preemption."""
    return sorted(re.sub(r"taint \{.*?\}", "taint(s)", message).split(". ")[0].rstrip(".").split(": ", 1)[1].split(", "))


def placement_by_fake(nodes, placed, pod):
    name = pod["metadata"]["name"]
    # The last step fails, which spares the run its settling.
    steps = [{"apply": [*SURROUNDINGS, *nodes, *placed]}, {"advance": "1s"}, {"apply": pod}, {"advance": "3s"},
             {"expect": {"ref": "node", "count": 0, "within": "0s"}}]
    result = run(BIN / "scrim", "run", "--trace=-", new_path("scenario.json", json.dumps({"scenario": 1, "nodes": [], "steps": steps})))
    assert "node count: want 0" in result.stderr, result.stderr
    writes = [event for event in map(json.loads, result.stdout.splitlines()) if event.get("kind") == "pod"]
    changes = {change["path"]: change.get("value") for write in writes if write["name"].endswith("/" + name) for change in write.get("diff", ())}
    gone = {write["name"].split("/")[1] for write in writes if write["verb"] == "delete"}
    node = changes.get("/spec/nodeName")
    return Placement(node, None if node else changes["/status/conditions"][0]["message"], [other for other in placed if other["metadata"]["name"] in gone])


class Scheduling(unittest.TestCase):
    def setUp(self):
        self.cluster = Cluster(False, "--disable-admission-plugins=TaintNodesByCondition")
        self.addCleanup(self.cluster.stop)
        self.cluster.apply(*SURROUNDINGS)
        self.scheduler = Process(kubernetes_binary("kube-scheduler"), f"--kubeconfig={self.cluster.admin}", "--leader-elect=false", "--secure-port=0",
                                 # Otherwise it may miss the end of a victim, and wait for five minutes.
                                 "--feature-gates=SchedulerAsyncPreemption=false", "--pod-max-in-unschedulable-pods-duration=1s",
                                 "--vmodule=eventhandlers=4,schedule_one=10")
        self.addCleanup(self.scheduler.kill)
        self.log = self.enterContext(open(self.scheduler.log_file))
        self.logged = ""

    def await_log(self, event, name):
        """Its caches are up to date once it has logged the event."""
        def is_logged():
            self.logged += self.log.read()
            return re.search(rf'"{event}".*"(\w+/)?{name}"', self.logged)
        eventually(is_logged, every=0.005)

    def place(self, placed, pod):
        """Also returns whether the best score was shared."""
        name = pod["metadata"]["name"]
        self.cluster.call("POST", path_of(pod), pod)

        def decided():
            found = self.cluster.call("GET", f"{path_of(pod)}/{name}")
            is_refused = found["status"].get("conditions") and "nominatedNodeName" not in found["status"]
            assert found["spec"].get("nodeName") or is_refused, found["status"]
            return found

        found = eventually(decided, every=0.01)
        node = found["spec"].get("nodeName")
        if not node:
            self.remove(pod, "unscheduled")
            return Placement(None, found["status"]["conditions"][0]["message"], []), False
        self.await_log("Add event for scheduled pod", name)
        scores = sorted(map(int, re.findall(rf'final score for pod" pod="\w+/{name}" node="\S+" score=(\d+)', self.logged)))
        left = {item["metadata"]["name"] for item in self.cluster.call("GET", "/api/v1/pods")["items"]}
        victims = [other for other in placed if other["metadata"]["name"] not in left]
        for victim in victims:
            self.await_log("Delete event for scheduled pod", victim["metadata"]["name"])
        # Among equal victims it goes by start times, which only a kubelet sets.
        return Placement(node, None, victims), bool(victims) or scores.count(max(scores, default=0)) > 1

    def remove(self, pod, state="scheduled"):
        self.cluster.call("DELETE", f"{path_of(pod)}/{pod['metadata']['name']}")
        self.await_log(f"Delete event for {state} pod", pod["metadata"]["name"])

    def decisions_in_cluster(self, seed):
        chance = random.Random(seed)
        nodes = [random_node(chance, f"node-{seed}-{number}") for number in range(chance.randint(2, 6))]
        self.logged = self.logged.rpartition("\n")[2]
        for node in nodes:
            self.cluster.call("POST", "/api/v1/nodes", node)
            self.await_log("Add event for node", node["metadata"]["name"])
        placed = []
        for number in range(PODS_PER_CLUSTER):
            pod = random_pod(chance, f"pod-{seed}-{number}")
            real, is_tie = self.place(placed, pod)
            yield (nodes, placed, pod), real, is_tie
            placed = [other for other in placed if other not in real.victims]
            if real.node:
                placed = [*placed, pod | {"spec": pod["spec"] | {"nodeName": real.node}}]
        for pod in placed:
            self.remove(pod)
        for node in nodes:
            self.cluster.call("DELETE", f"/api/v1/nodes/{node['metadata']['name']}")
            self.await_log("Delete event for node", node["metadata"]["name"])

    def test_generated_clusters(self):
        with ThreadPoolExecutor(1) as pool:
            decisions = [(case[2]["metadata"]["name"], real, is_tie, pool.submit(placement_by_fake, *case))
                         for seed in range(CLUSTERS) for case, real, is_tie in self.decisions_in_cluster(seed)]
        counts = collections.Counter()
        for name, real, is_tie, future in decisions:
            ours = future.result()
            with self.subTest(name):
                self.assertEqual(bool(ours.node), bool(real.node), (ours, real))
                self.assertEqual(priorities(ours.victims), priorities(real.victims))
                if not real.node:
                    self.assertEqual(reasons(ours.message), reasons(real.message))
            outcome = "unschedulable" if not real.node else "preempting" if real.victims else "tied" if is_tie else "same" if ours.node == real.node else "other"
            counts[outcome] += 1
            if outcome == "other":
                print(f"{name}: {ours.node} instead of {real.node}")
        print(f"{dict(counts)} ... ", end="", flush=True)
        self.assertGreaterEqual(counts["same"], 0.95 * (counts["same"] + counts["other"]))
        self.assertGreater(min(counts["same"] / 4, counts["unschedulable"], counts["preempting"] * 10), CLUSTERS)
