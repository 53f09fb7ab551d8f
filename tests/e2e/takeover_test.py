"""Taking over from Agones with matches running, and going back, by the manual's commands.

AGONES_CHART names Agones's own chart, to be used in place of the stand-in.
"""

import itertools
import json
import os
from types import SimpleNamespace

from chart import SHARED_NETWORK, PodRunner, secret_files
from control_plane import NODES, NodesCase, say
from manual import Terminal, commands_in
from peers import ROOT, Process, eventually, kubernetes_binary, run

AGONES_CHART = os.environ.get("AGONES_CHART", ROOT / "tests/e2e/agones-like")
GROUP = "/apis/agones.dev/v1/namespaces/games"
VERSION = {"agones.dev/sdk-version": "1.56.0"}
BALANCER = "10.7.0.1"
ALLOCATOR = "/api/v1/namespaces/agones-system/services/agones-allocator"
API_SERVICE = "/apis/apiregistration.k8s.io/v1/apiservices/v1.allocation.agones.dev"
GAME = {"name": "game", "image": "sample-game"}


def owned_by(owner):
    return [{"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"],
             "uid": owner["metadata"]["uid"], "controller": True, "blockOwnerDeletion": True}]


def pod_of(server, node):
    """As Agones 1.56 builds it."""
    name, port = server["metadata"]["name"], server["spec"]["ports"][0]["hostPort"]
    sidecar = {"name": "agones-gameserver-sidecar", "image": "agones-sdk:1.56.0", "restartPolicy": "Always",
               "args": ["--grpc-port=9357", "--http-port=9358"],
               "env": [{"name": "GAMESERVER_NAME", "value": name}, {"name": "POD_NAMESPACE", "valueFrom": {"fieldRef": {"fieldPath": "metadata.namespace"}}},
                       {"name": "FEATURE_GATES", "value": "CountsAndLists=true&PortRanges=true&SidecarContainers=true"}]}
    return {"metadata": {"name": name, "ownerReferences": owned_by(server),
                         "labels": {"agones.dev/role": "gameserver", "agones.dev/gameserver": name, "agones.dev/safe-to-evict": "false"},
                         "annotations": {**VERSION, "agones.dev/container": "game", "cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}},
            "spec": {"nodeName": node, "hostname": name, "restartPolicy": "Never", "serviceAccountName": "agones-sdk", "initContainers": [sidecar],
                     "containers": [{**GAME, "ports": [{"containerPort": 7654, "hostPort": port, "protocol": "UDP"}]}]}}


class AgonesPods(PodRunner):
    """Reports Agones's Pods as ready, and runs nothing."""

    SELECTOR = "app=agones,release=agones"
    numbers = itertools.count(1)

    def start_pod(self, manifest):
        return SimpleNamespace(address=f"10.8.0.{next(self.numbers)}", ready=lambda: True, stop=lambda: None)


class Takeover(NodesCase):
    def create(self, kind, metadata, **fields):
        return self.cluster.call("POST", f"{GROUP}/{kind.lower()}s", {"apiVersion": "agones.dev/v1", "kind": kind, "metadata": metadata, **fields})

    def servers(self):
        return {server["metadata"]["name"]: server for server in self.cluster.call("GET", f"{GROUP}/gameservers")["items"]}

    def leave_a_fleet_as_agones_does(self):
        """Go writes a set's template with empty fields that the user's Fleet does not have."""
        template = {"spec": {"ports": [{"name": "default", "containerPort": 7654}], "template": {"spec": {"containers": [GAME]}}}}
        from_go = {"metadata": {}, "spec": {**template["spec"], "health": {}, "sdkServer": {}, "template": {
            "metadata": {}, "spec": {"containers": [{**GAME, "resources": {}}]}}}}
        fleet = self.create("Fleet", {"name": "arena", "annotations": VERSION}, spec={
            "replicas": 4, "scheduling": "Packed", "template": template,
            "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}}})
        labels = {"agones.dev/fleet": "arena"}
        owner = self.create("GameServerSet", {"name": "arena-x7k2p", "labels": labels, "ownerReferences": owned_by(fleet)},
                            spec={"replicas": 4, "scheduling": "Packed", "template": from_go})
        for number, (node, address) in enumerate([*NODES.items()] * 2):
            name, port = f"arena-x7k2p-{number}", 9000 + number
            server = self.create("GameServer", {
                "name": name, "labels": {**labels, "agones.dev/gameserverset": "arena-x7k2p"}, "annotations": VERSION,
                "finalizers": ["agones.dev/controller"], "ownerReferences": owned_by(owner)},
                spec={**from_go["spec"], "container": "game", "scheduling": "Packed", "eviction": {"safe": "Never"},
                      "health": {"initialDelaySeconds": 5, "periodSeconds": 5, "failureThreshold": 3},
                      "sdkServer": {"logLevel": "Info", "grpcPort": 9357, "httpPort": 9358},
                      "ports": [{"name": "default", "container": "game", "containerPort": 7654, "hostPort": port,
                                 "portPolicy": "Dynamic", "protocol": "UDP", "range": "default"}]},
                status={"state": "Scheduled", "nodeName": node, "address": address, "addresses": [{"type": "InternalIP", "address": address}],
                        "ports": [{"name": "default", "port": port}], "eviction": {"safe": "Never"}, "players": None, "reservedUntil": None})
            self.cluster.call("POST", "/api/v1/namespaces/games/pods", pod_of(server, node))
        eventually(lambda: {server["status"]["state"] for server in self.servers().values()} == {"RequestReady"})
        for number, name in enumerate(self.servers()):
            self.cluster.call("PATCH", f"{GROUP}/gameservers/{name}", {"status": {"state": "Allocated" if number < 3 else "Ready"}})

    def facts(self, *names):
        """What a match depends on."""
        servers = self.servers()
        pods = {pod["metadata"]["name"]: pod for pod in self.cluster.call("GET", "/api/v1/namespaces/games/pods")["items"]}
        return [(servers[name]["metadata"]["uid"], pods[name]["metadata"]["uid"], pods[name]["status"]["containerStatuses"][0]["restartCount"],
                 servers[name]["status"]["state"], servers[name]["status"]["ports"], say(servers[name], "hello")) for name in names]

    def front(self):
        """What a matchmaker outside the cluster depends on."""
        service = self.cluster.call("GET", ALLOCATOR)
        secrets = [("agones-system", "allocator-tls"), ("agones-system", "allocator-client-ca"), ("games", "allocator-client.default")]
        return (service["metadata"]["uid"], service["spec"], service["status"],
                [self.cluster.call("GET", f"/api/v1/namespaces/{ns}/secrets/{name}")["data"] for ns, name in secrets])

    def definitions(self):
        """The parts of shared objects in which the two charts differ."""
        return (self.cluster.call("GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/gameservers.agones.dev")["spec"]["versions"],
                self.cluster.call("GET", API_SERVICE)["spec"]["service"])

    def allocators(self):
        """The Pods behind the Service, by address."""
        endpoints = self.cluster.call("GET", ALLOCATOR.replace("/services/", "/endpoints/"))
        return {one["ip"]: one["targetRef"]["name"] for subset in endpoints.get("subsets", []) for one in subset.get("addresses", [])}

    def allocate(self):
        reply = self.cluster.call("POST", "/apis/allocation.agones.dev/v1/namespaces/games/gameserverallocations", {"spec": {}})
        return reply["status"]["gameServerName"]

    def allocate_from_outside(self):
        """With the certificates that Agones made, at one of Scrim's Pods behind the Service."""
        address = next(address for address, name in self.allocators().items() if name.startswith("scrim-"))
        client = secret_files(self.cluster, "games", "allocator-client.default")
        reply = run("curl", "-sS", "--fail-with-body", "--cacert", secret_files(self.cluster, "agones-system", "allocator-tls-ca")["tls-ca.crt"],
                    "--cert", client["tls.crt"], "--key", client["tls.key"], "--connect-to", f"{BALANCER}:443:{address}:8443",
                    "-d", '{"namespace": "games"}', f"https://{BALANCER}/gameserverallocation")
        self.assertEqual(reply.returncode, 0, reply.stdout + reply.stderr)
        return json.loads(reply.stdout)["gameServerName"]

    def test_matches_keep_their_uid_pod_and_port_there_and_back(self):
        check, stand_by, take_over, tidy, *go_back, swap_sidecar = commands_in("docs/moving-from-agones.md")
        terminal = Terminal(KUBECONFIG=self.cluster.admin, REGISTRY="registry.example", AGONES_CHART=AGONES_CHART)
        self.cluster.kubectl("create", "namespace", "games")
        self.cluster.kubectl("create", "namespace", "agones-system")
        self.runner.namespaces.append("agones-system")
        self.addCleanup(AgonesPods(self.cluster, "agones-system").stop)
        # Nothing serves Agones's webhooks here, so they come after the objects.
        install = ("upgrade", "--install", "agones", AGONES_CHART, "-n", "agones-system", "--server-side=false",
                   f"--set=agones.allocator.service.loadBalancerIP={BALANCER},agones.extensions.replicas=1",
                   "--set=gameservers.namespaces={games},gameservers.minPort=9000,gameservers.maxPort=9010",
                   "--set=agones.serviceaccount.sdk.annotations.games.identity=cloud-role,agones.extensions.hostNetwork=true")
        self.cluster.helm(*install, "--set=agones.registerWebhooks=false")
        self.admit_sidecars("games")
        self.leave_a_fleet_as_agones_does()
        self.cluster.helm(*install, "--reset-values")
        everyone = list(self.servers())
        matches, before = everyone[:2], self.facts(*everyone)
        self.cluster.call("PATCH", f"{ALLOCATOR}/status", {"status": {"loadBalancer": {"ingress": [{"ip": BALANCER}]}}})
        account = ("-n", "games", "get", "serviceaccount/agones-sdk", "-o", "jsonpath={.metadata.uid}")  # The sidecars' tokens end with it.
        uid = self.cluster.kubectl(*account)
        front, definitions = self.front(), self.definitions()
        eventually(self.allocators)
        history = self.keep(Process(kubernetes_binary("kubectl"), f"--kubeconfig={self.cluster.admin}", "-n", "agones-system", "get", "--watch",
                                    "endpoints/agones-allocator", "-o", r"jsonpath=ready: [{.subsets[*].addresses[*].ip}]{'\n'}"))

        found = terminal.run(check.rstrip() + " || test $? = 1")
        self.assertIn(f"6 objects checked, {'1 thing' if 'no ping service' in found else '0 things'} not supported", found)
        stand_by = stand_by.replace("--wait", f"--wait '{SHARED_NETWORK}' --set=allocator.args={{--readiness-shutdown-duration=0s}}")
        terminal.run(stand_by)
        self.assertEqual(self.cluster.kubectl("-n", "scrim-system", "get", "pods", "-l", "app.kubernetes.io/component=apiserver", "-o",
                                              "jsonpath={.items[0].spec.hostNetwork} {.items[0].spec.containers[0].ports[*].hostPort}"), "true 8090 8091")
        self.assertEqual(self.facts(*everyone), before)
        self.assertNotIn("scrim-", str(self.allocators()))
        terminal.run(take_over)
        eventually(lambda: {name.split("-")[0] for name in self.allocators().values()} == {"agones", "scrim"})
        for step in go_back:  # As if that had gone wrong.
            terminal.run(step)
        self.assertEqual(self.definitions(), definitions)
        self.assertEqual(self.cluster.kubectl("-n", "agones-system", "get", "deployment/agones-controller", "-o", "jsonpath={.spec.replicas}"), "2")
        for step in (stand_by, take_over, tidy):
            terminal.run(step)
        self.assertIn("cloud-role", self.cluster.kubectl("-n", "games", "get", "serviceaccount/agones-sdk", "-o", "yaml"))
        self.assertEqual(self.facts(*everyone), before)

        # An old sidecar's token still works, and Scrim replaces its server from the same set and range.
        self.assertEqual(say(self.servers()[everyone[2]], "EXIT"), "ACK: EXIT\n")
        new, = eventually(lambda: [server for name, server in self.servers().items() if name not in everyone and server["status"]["state"] == "Ready"])
        self.assertEqual(new["metadata"]["labels"]["agones.dev/gameserverset"], "arena-x7k2p")
        self.assertIn(new["status"]["ports"][0]["port"], range(9002, 9011))
        self.assertEqual(self.facts(*matches, everyone[3]), [*before[:2], before[3]])
        matches.append(self.allocate())
        eventually(lambda: "agones-" not in str(self.allocators()))
        self.assertEqual(self.front(), front)

        # While Agones cannot be installed, Scrim goes on making and allocating servers.
        with self.assertRaisesRegex(AssertionError, "x-kubernetes-patch-"):
            terminal.run(go_back[0].replace("--server-side=false", "--force-conflicts"))
        matches.append(self.allocate_from_outside())
        self.cluster.kubectl("-n", "games", "scale", "fleet/arena", "--replicas=5")
        eventually(lambda: "Ready" in {server["status"]["state"] for server in self.servers().values()})
        terminal.run(go_back[0])
        self.assertEqual(self.cluster.kubectl("-n", "agones-system", "get", "pods", "-l", "agones.dev/role=controller", "-o", "jsonpath={..nodeName}"), "")
        matches.append(self.allocate())
        before = self.facts(*matches)

        # Scrim allocates until the very end of the second step.
        start_agones, switch = go_back[1].split("&&")
        terminal.run(start_agones)
        self.assertEqual(self.cluster.call("GET", API_SERVICE)["spec"]["service"]["name"], "scrim-apiserver")
        terminal.run(switch)
        terminal.run(go_back[2])
        self.assertEqual(self.definitions(), definitions)
        self.assertEqual((self.facts(*matches), self.front()), (before, front))
        left = self.cluster.kubectl("get", "-A", "deployments,apiservices,mutatingwebhookconfigurations,validatingwebhookconfigurations")
        self.assertEqual([line for line in left.splitlines() if "scrim" in line], [])
        self.assertEqual((history.process.poll(), "ready: [10." in history.log(), "ready: []" in history.log()), (None, True, False))
        self.assertEqual(self.cluster.kubectl(*account), uid)
        for shared in ("crd/gameservers.agones.dev", "serviceaccount/agones-sdk"):
            self.assertEqual(self.cluster.kubectl("-n", "games", "get", shared, "-o", r"jsonpath={.metadata.annotations.meta\.helm\.sh/release-name}"), "agones")
        terminal.run(swap_sidecar)
        self.assertIn("registry.example/scrim-sidecar:", self.cluster.kubectl("-n", "agones-system", "get", "deployment/agones-controller", "-o", "yaml"))
