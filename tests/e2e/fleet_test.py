"""Fleets on a real control plane, beside the simulation of the same steps."""

import json
import ssl
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from certificates import Authority
from control_plane import ControlPlaneCase, game_server, say
from peers import BIN, TIMEOUT, eventually, new_path, run


def fleet(build):
    server = game_server("", health={"initialDelaySeconds": 300})
    return {"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": "arena"},
            "spec": {"template": {"metadata": {"labels": {"build": build}}, "spec": server["spec"]}}}


def simulated_end():
    """How many servers of each build and state the simulation ends with, and its Fleet's status."""
    def expect(**status):
        return {"expect": {"ref": "fleet/arena", "has": {"status": status}}}

    trace = new_path("trace")
    result = run(BIN / "scrim", "run", f"--trace={trace}", new_path("rollout.json", json.dumps({"scenario": 1, "steps": [
        {"apply": fleet("1")}, {"patch": {"ref": "fleet/arena", "merge": {"spec": {"replicas": 50}}}},
        expect(readyReplicas=50), {"allocate": {"spec": {}, "times": 10}}, {"apply": fleet("2")}]})))
    assert result.returncode == 0, result.stdout + result.stderr
    servers, status = {}, {}
    for write in (event for event in map(json.loads, trace.read_text().splitlines()) if event["event"] == "write"):
        changes = {change["path"]: change.get("value") for change in write.get("diff", [])}
        if write["kind"] == "fleet":
            status.update(changes.get("/status", {}))
            status.update({path.split("/")[2]: value for path, value in changes.items() if path.startswith("/status/")})
        elif write["kind"] == "gameserver" and write["verb"] == "delete":
            del servers[write["name"]]
        elif write["kind"] == "gameserver":
            build, state = servers.get(write["name"]) or (write["object"]["metadata"]["labels"]["build"], None)
            servers[write["name"]] = build, changes.get("/status/state", state)
    return Counter(servers.values()), status


class BufferWebhook(BaseHTTPRequestHandler):
    """Asks for as many servers beyond the Allocated ones as its path says."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["request"]
        replicas = request["status"]["allocatedReplicas"] + int(self.path[1:])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"response": {"uid": request["uid"], "scale": True, "replicas": replicas}}).encode())

    def log_message(self, *_):
        pass


class Fleets(ControlPlaneCase):
    def tearDown(self):
        self.kubectl("delete", "fleet", "arena", "--cascade=foreground", TIMEOUT)
        self.assertEqual(self.servers(), [])
        super().tearDown()

    def status(self):
        return self.cluster.call("GET", f"/apis/agones.dev/v1/namespaces/{self.ns}/fleets/arena").get("status", {})

    def start_webhook(self, pair=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), BufferWebhook)
        if pair:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(pair.cert, pair.key)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"{'https://localhost' if pair else 'http://127.0.0.1'}:{server.server_port}"

    def test_scale_and_rollout_of_fifty_with_ten_matches_end_as_simulated(self):
        servers, status = simulated_end()
        self.assertEqual(servers, {("1", "Allocated"): 10, ("2", "Ready"): 40})
        controller = self.start_controller()
        self.kubectl("apply", "-f", "-", text=json.dumps(fleet("1")))
        self.kubectl("scale", "fleet", "arena", "--replicas=50")
        eventually(lambda: self.status().get("readyReplicas") == 50)
        matches = [self.allocate() for _ in range(10)]
        self.kubectl("apply", "-f", "-", text=json.dumps(fleet("2")))
        eventually(lambda: Counter((server["metadata"]["labels"]["build"], server["status"]["state"])
                                   for server in self.servers()) == servers and self.status() == status, every=0.5)
        self.assertEqual({say(match, "hello") for match in matches}, {"ACK: hello\n"})
        self.assertEqual(self.kubectl("get", "flt").splitlines()[1].split()[:6], ["arena", "Packed", "50", "50", "10", "40"])
        gauge = f'agones_fleets_replicas_count{{name="arena",namespace="{self.ns}",type="ready"}} 40'
        eventually(lambda: gauge in controller.get("/metrics")[1].splitlines())
        for match in matches:
            say(match, "EXIT")
        eventually(lambda: self.status()["readyReplicas"] == 50 and len(self.kubectl("get", "gss", "-o", "name").split()) == 1)

    def test_autoscaler_scales_and_the_webhook_guards_updates(self):
        self.start_controller()
        scaler = {"apiVersion": "autoscaling.agones.dev/v1", "kind": "FleetAutoscaler", "metadata": {"name": "arena"}, "spec": {
            "fleetName": "arena", "sync": {"fixedInterval": {"seconds": 1}},
            "policy": {"type": "Buffer", "buffer": {"bufferSize": 2, "maxReplicas": 5}}}}
        self.kubectl("apply", "-f", "-", text=json.dumps(scaler))
        self.kubectl("apply", "-f", "-", text=json.dumps(fleet("1")))
        eventually(lambda: self.status().get("readyReplicas") == 2)
        self.allocate()
        eventually(lambda: self.status()["replicas"] == 3)
        self.assertIn("arena", self.kubectl("get", "fleets.stable.agones.dev"))
        with self.assertRaisesRegex(AssertionError, 'the policy "Wasm" is not supported'):
            self.kubectl("patch", "fas", "arena", "--type=merge", "-p", '{"spec": {"policy": {"type": "Wasm"}}}')
        with self.assertRaisesRegex(AssertionError, "scrim.dev/scale-up"):
            self.kubectl("annotate", "fas", "arena", "scrim.dev/scale-up=now")

    def test_chain_calls_webhooks_over_https_and_http(self):
        def entry(name, url, **keys):
            return {"id": name, "type": "Webhook", "webhook": {"url": url, **keys}}

        def decides(name):
            return self.kubectl("get", "fas", "arena", "-o=jsonpath={.status.lastAppliedPolicy}") == f"Chain:{name}:Webhook"

        self.start_controller()
        ca = Authority()
        secure = self.start_webhook(ca.issue("/CN=webhook"))
        chain = [entry("stranger", f"{secure}/9", caBundle=Authority().bundle()), entry("secure", f"{secure}/2", caBundle=ca.bundle()),
                 entry("plain", f"{self.start_webhook()}/1")]
        self.create(fleet("1"))
        self.create({"apiVersion": "autoscaling.agones.dev/v1", "kind": "FleetAutoscaler",
                     "metadata": {"name": "arena", "annotations": {"scrim.dev/scale-up": "immediate", "scrim.dev/scale-down-delay": "1ms"}},
                     "spec": {"fleetName": "arena", "sync": {"fixedInterval": {"seconds": 3600}}, "policy": {"type": "Chain", "chain": chain}}})
        eventually(lambda: self.status().get("readyReplicas") == 2 and decides("secure"))
        eventually(lambda: "has a certificate that is not trusted" in self.kubectl("get", "events", "--field-selector=reason=FleetAutoscaler"))
        self.allocate()
        eventually(lambda: self.status()["replicas"] == 3)
        self.kubectl("patch", "fas", "arena", "--type=json", "-p", '[{"op": "remove", "path": "/spec/policy/chain/1"}]')
        eventually(lambda: self.status()["replicas"] == 2 and decides("plain"))
