"""The aggregated API behind a real kube-apiserver, on two replicas."""

import http.client
import json
import re
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import yaml

from certificates import Authority
from control_plane import ControlPlaneCase, game_server
from peers import PATIENCE, ROOT, TIMEOUT, Process, eventually, kubernetes_binary

EXAMPLES = ROOT.parent / "shared/data/agones"
OLD = "gameservers.stable.agones.dev"


class AggregatedApi(ControlPlaneCase):
    def setUp(self):
        super().setUp()
        self.controller = self.start_controller()

    def example(self, path):
        if not EXAMPLES.exists():
            self.skipTest("../shared/data is absent")
        return EXAMPLES / path

    def add_server(self, name, labels, **spec):
        server = game_server(name, **spec)
        server["metadata"]["labels"] = labels
        self.cluster.call("POST", self.collection, server)
        return self.await_state(name, "Ready")

    def test_each_example_allocation_gets_agoness_reply(self):
        paths = sorted(self.example("v1").glob("*allocation*.yaml"))
        self.assertEqual(len(paths), 3)
        for number, path in enumerate(paths):
            fleet = "simple-game-server" if "simple" in path.name else "blue-fleet"
            server = self.add_server(f"duel-{number}", {"agones.dev/fleet": fleet}, counters={"rooms": {}}, lists={"players": {}})
            create = "create", "--as=matchmaker", "--as-group=matchmakers", "--validate=false", "-o", "json", "-f"
            allocation = yaml.safe_load(path.read_text())
            selectors = [*allocation["spec"].get("selectors", []), allocation["spec"].get("required", {})]
            if [selector.pop("players") for selector in selectors if "players" in selector]:
                with self.assertRaisesRegex(AssertionError, "players: Scrim does not select by players"):
                    self.kubectl(*create, path)
            reply = json.loads(self.kubectl(*create, "-", text=json.dumps(allocation)))
            stored = self.await_state(f"duel-{number}", "Allocated")
            self.assertEqual((reply["kind"], reply["metadata"]["name"]), ("GameServerAllocation", f"duel-{number}"))
            self.assertEqual(reply["status"], {
                "state": "Allocated", "source": "local", "gameServerName": f"duel-{number}",
                "metadata": {key: stored["metadata"][key] for key in ("labels", "annotations")},
                **{key: server["status"][key] for key in ("address", "addresses", "ports", "nodeName")},
                **{key: stored["status"][key] for key in ("counters", "lists")}})
            if path.name == "gameserverallocation.yaml":
                self.assertEqual(stored["status"]["counters"], {"rooms": {"count": 1, "capacity": 5}})
                self.assertEqual(stored["status"]["lists"], {"players": {"capacity": 40, "values": ["x7un", "8inz"]}})

    def test_kubectl_discovers_explains_and_validates(self):
        listed = eventually(lambda: OLD in (names := self.kubectl("api-resources", "-o", "name")) and names)
        self.assertIn("gameserverallocations.allocation.agones.dev", listed)
        for output in ("plaintext", "plaintext-openapiv2"):
            eventually(lambda: "gameServerState" in self.kubectl("explain", "gsa.spec.selectors", f"--output={output}"))
        self.assertIn("portPolicy", self.kubectl("explain", "gameservers.spec.ports", "--api-version=stable.agones.dev/v1alpha1"))
        self.assertIn("apiVersion: agones.dev/v1", self.add_server("duel", {}) and self.kubectl("get", "gameserver", "duel", "-o", "yaml"))
        allocation = {"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation", "spec": {"selector": []}}
        with self.assertRaisesRegex(AssertionError, 'unknown field "selector"'):
            self.kubectl("create", "-f", "-", text=json.dumps(allocation))
        self.assertIn("duel", self.kubectl("create", "--dry-run=server", "-f", "-", text=json.dumps({**allocation, "spec": {}})))
        self.assertEqual(self.servers()[0]["status"]["state"], "Ready")

    def test_old_example_runs_without_its_host_port_and_is_watched(self):
        watch = self.keep(Process(kubernetes_binary("kubectl"), f"--kubeconfig={self.cluster.admin}",
                                  f"--cache-dir={self.cluster.admin}.cache", "-n", self.ns, "get", OLD, "-w"))
        path = self.example("v1alpha1/gameserver.yaml")
        with self.assertRaisesRegex(AssertionError, r"spec.ports\[0\].hostPort: cannot be given with the policy Dynamic"):
            self.kubectl("apply", "-f", path)
        server = yaml.safe_load(path.read_text())
        del server["spec"]["ports"][0]["hostPort"]
        self.kubectl("apply", "-f", "-", text=json.dumps(server))
        before = self.await_state("gds-example", "Ready")
        watch.wait_until(lambda: ["gds-example", "Ready", before["status"]["address"]] in [line.split()[:3] for line in watch.log().splitlines()])

        server["metadata"]["labels"] = {"stable.agones.dev/fleet": "old"}
        self.kubectl("apply", "-f", "-", text=json.dumps(server))
        self.assertEqual(self.servers()[0]["metadata"]["labels"]["agones.dev/fleet"], "old")
        spec = self.servers()[0]["spec"]
        self.assertEqual((spec["sdkServer"], spec["ports"][0]["range"]), (before["spec"]["sdkServer"], "default"))
        self.kubectl("delete", OLD, "--dry-run=server", "gds-example")
        self.assertNotIn("deletionTimestamp", self.servers()[0]["metadata"])
        self.kubectl("delete", OLD, "-l", "stable.agones.dev/fleet=old")
        self.assertEqual(self.servers(), [])

    def test_namespace_deletes_to_the_end(self):
        """https://github.com/agones-dev/agones/issues/3172"""
        self.add_server("duel", {})
        self.kubectl("delete", "namespace", self.ns, TIMEOUT)
        self.assertEqual(self.pods(), [])

    def test_only_a_user_with_the_role_through_the_proxy_allocates(self):
        """https://github.com/agones-dev/agones/issues/4572"""
        def post(host, port, pair=None, **headers):
            tls = self.cluster.ca.client_context(pair)
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
            connection = http.client.HTTPSConnection(host, port, timeout=PATIENCE, context=tls)
            connection.request("POST", self.allocations, "{}", {"Content-Type": "application/json", **headers})
            return connection.getresponse().status

        replica = self.runner.of("apiserver")[0].address
        as_admin = {"X-Remote-User": "admin", "X-Remote-Group": "system:masters"}
        for pair in (None, Authority().issue("/CN=front-proxy"), self.cluster.ca.issue("/CN=front-proxy"), self.cluster.proxy_ca.issue("/CN=other")):
            self.assertEqual(post(replica, 8081, pair, **as_admin), 401)
        self.assertEqual(post(replica, 8081, self.cluster.proxy, **{"X-Remote-User": "nobody"}), 403)
        as_nobody = {"Authorization": "Bearer nobody-token"}
        self.assertEqual(post("127.0.0.1", self.cluster.port, **as_nobody), 403)
        self.kubectl("create", "rolebinding", "nobody", "--role=matchmaker", "--group=scrim")
        eventually(lambda: post("127.0.0.1", self.cluster.port, **as_nobody) == 201)

    def test_fifty_clients_get_each_of_a_thousand_servers_once(self):
        """https://github.com/agones-dev/agones/issues/1856"""
        in_doubt = set()

        def ask():
            """On a busy machine, one may lose every race for 8s, or have its write outlast the deadline."""
            try:
                return self.allocate()["status"]
            except AssertionError as error:
                if error.args[0]["code"] != 504:
                    raise
                in_doubt.update(re.findall(r"(dev-\d+) may have been allocated", error.args[0]["message"]))
                return {"state": "Contention"}

        def client(_):
            names = []
            while (status := ask())["state"] != "UnAllocated":
                if status["state"] != "Contention":
                    names.append(status["gameServerName"])
            return names, time.time()

        self.add_development_servers(1000)
        with ThreadPoolExecutor(50) as pool:
            results = list(pool.map(client, range(50)))
        granted = [name for names, _ in results for name in names]
        self.assertCountEqual([*granted, *in_doubt.difference(granted)], [f"dev-{number}" for number in range(1000)])
        last_grant = max(server["metadata"]["annotations"]["agones.dev/last-allocated"] for server in self.servers())
        self.assertLess(datetime.fromisoformat(last_grant).timestamp(), min(refused_at for _, refused_at in results))
        self.assertEqual(len(self.runner.of("apiserver")), 2)
        for replica in self.runner.of("apiserver"):
            self.assertRegex(replica.get("/metrics")[1], r'allocations_duration_seconds_count{.*status="Allocated"} \d{3}')
