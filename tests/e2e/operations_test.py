"""scrim-controller as an operator sees it."""

import json
import queue
import re
import shutil
import socket
from pathlib import Path

import grpc

from certificates import Authority
from cluster import endpoint_slice, service
from gateway import Controller, GatewayCase
from peers import BIN, PATIENCE, eventually, get, run

ADS = "/envoy.service.discovery.v3.AggregatedDiscoveryService/StreamAggregatedResources"
CLUSTERS = "type.googleapis.com/envoy.config.cluster.v3.Cluster"


def field(number, data):
    """One short protobuf field."""
    data = data if isinstance(data, bytes) else data.encode()
    return bytes([number << 3 | 2, len(data)]) + data


class RawClient:
    """Asks for all clusters, and reads and answers only when told to."""

    def __init__(self, port, credentials=None):
        target = f"localhost:{port}"
        # No shared connection, and no window that grows by itself.
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.http2.bdp_probe", 0)]
        self.channel = grpc.secure_channel(target, credentials, options) if credentials else grpc.insecure_channel(target, options)
        self.requests = queue.Queue()
        self.responses = self.channel.stream_stream(ADS)(iter(self.requests.get, None), timeout=2 * PATIENCE)
        self.requests.put(field(2, field(1, "raw")) + field(4, CLUSTERS))

    def answer(self, nonce, rejection=None):
        self.requests.put(field(4, CLUSTERS) + field(5, str(nonce)) + (field(6, field(2, rejection)) if rejection else b""))

    def kill(self):
        self.requests.put(None)
        self.channel.close()


class Operations(GatewayCase):
    def add_services(self, prefix, count):
        for i in range(count):
            self.cluster.call("POST", f"/api/v1/namespaces/{self.ns}/services", service(self.ns, f"{prefix}-{i}", {"main": 80}, clusterIP="None"))

    def test_probes_metrics_logs_and_a_clean_exit(self):
        controller = self.keep(Controller(self.ns)).wait_until_ready()
        self.assertEqual(get(controller.http, "/healthz"), (200, "ok\n"))
        self.assertEqual(get(controller.http, "/nothing")[0], 404)
        self.assertEqual(get(controller.http, "/healthz", {"Big": "x" * 17000})[0], 431)
        with socket.create_connection(("127.0.0.1", controller.http)) as raw:
            raw.sendall(b"not http\r\n\r\n")
            self.assertIn(b" 400 ", raw.recv(100))
        client = self.keep(RawClient(controller.xds))
        next(client.responses)
        client.answer(1, "no thanks")
        eventually(lambda: controller.metric("scrim_xds_nacks_total") == 1)
        self.assertEqual(controller.metric("scrim_xds_streams"), 1)
        self.assertEqual(controller.stop(), 0)
        entries = [json.loads(line) for line in controller.log().splitlines()]
        self.assertEqual({tuple(entry) for entry in entries}, {("time", "level", "message")})
        self.assertIn('xDS client "raw" rejected its clusters: no thanks', [entry["message"] for entry in entries])

    def test_every_replica_serves_and_one_writes(self):
        replicas = [self.keep(Controller(self.ns)).wait_until_ready() for _ in range(2)]
        eventually(lambda: sum(replica.metric("scrim_leader") for replica in replicas) == 1)
        follower, leader = sorted(replicas, key=lambda replica: replica.metric("scrim_leader"))
        self.add_services("a", 1)
        for replica in replicas:
            eventually(lambda: b"service-a-0" in next(self.keep(RawClient(replica.xds)).responses))
        self.assertEqual(leader.stop(), 0)
        holder = self.cluster.call("GET", f"/apis/coordination.k8s.io/v1/namespaces/scrim-system/leases/{self.ns}")["spec"]
        self.assertNotIn(holder.get("holderIdentity", "nobody"), leader.log())
        self.cluster.apply(endpoint_slice(self.ns, "a-0", {"main": 80}, ["10.4.0.1"]))
        eventually(lambda: "ready-time" in self.cluster.kubectl("-n", self.ns, "get", "svc/a-0", "-oyaml"))
        self.assertEqual(follower.metric("scrim_leader"), 1)

    def test_stuck_clients_cost_little_and_delay_nobody(self):
        self.add_services("a", 300)
        controller = self.keep(Controller(self.ns)).wait_until_ready()
        silent, deaf, healthy = (self.keep(RawClient(controller.xds)) for _ in range(3))
        next(healthy.responses)

        def resident_kib():
            return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{controller.process.pid}/status").read_text())[1])

        before = resident_kib()
        for nonce in range(1, 301):  # 300 responses of 100 KB or more each, if nothing held them back.
            deaf.answer(nonce)
            healthy.answer(nonce)
            self.add_services(f"b{nonce}", 1)
            self.assertIn(f"service-b{nonce}-0".encode(), next(healthy.responses))
        self.assertLess(resident_kib() - before, 20_000)
        # The one that answers without reading is cut off. The silent one then gets the newest state.
        eventually(lambda: controller.metric("scrim_xds_streams") == 2)
        next(silent.responses)
        silent.answer(1)
        self.assertIn(b"service-b300-0", next(silent.responses))

    def test_xds_takes_only_clients_of_its_ca_and_reloads(self):
        ca, next_ca = Authority(), Authority()
        serving = ca.issue("/CN=scrim")
        controller = self.keep(Controller(self.ns, *serving.flags("xds", ca))).wait_until_ready()

        def credentials(trusted, pair=None):
            return grpc.ssl_channel_credentials(trusted.cert.read_bytes(), pair and pair.key.read_bytes(), pair and pair.cert.read_bytes())

        def served(identity):
            try:
                return bool(next(self.keep(RawClient(controller.xds, identity)).responses))
            except grpc.RpcError:
                return False

        old, new = credentials(ca, ca.issue("/CN=envoy")), credentials(next_ca, next_ca.issue("/CN=envoy"))
        self.assertEqual([served(one) for one in (old, None, credentials(ca), credentials(ca, next_ca.issue("/CN=x")))],
                         [True, False, False, False])
        connected = self.keep(RawClient(controller.xds, old))
        next(connected.responses)
        successor = next_ca.issue("/CN=scrim")
        shutil.copy(successor.cert, serving.cert)
        eventually(lambda: "keeping the certificates in use" in controller.log())
        self.assertTrue(served(old))
        shutil.copy(next_ca.cert, ca.cert)
        shutil.copy(successor.key, serving.key)
        eventually(lambda: served(new))
        self.assertFalse(served(old))
        self.assertTrue(connected.responses.done())

    def test_401_and_403_say_what_to_fix_and_keep_it_unready(self):
        for token, advice in (("wrong", "renew its token"), ("nobody-token", "grant that verb with a Role")):
            controller = self.keep(Controller(self.ns, kubeconfig=self.cluster.kubeconfig({"token": token})))
            eventually(lambda: advice in controller.log())
            self.assertEqual((get(controller.http, "/healthz")[0], get(controller.http, "/readyz")[0]), (200, 503))
            self.assertEqual(controller.stop(), 0)

    def test_port_in_use_exits_1(self):
        first = self.keep(Controller(self.ns)).wait_until_ready()
        for flag in (f"--xds-address=127.0.0.1:{first.xds}", f"--http-address=127.0.0.1:{first.http}"):
            second = self.keep(Controller(self.ns, flag))
            self.assertEqual(second.process.wait(PATIENCE), 1)
            self.assertIn("cannot listen on", second.log())

    def test_all_configuration_errors_come_together(self):
        result = run(BIN / "scrim-controller", "--enable=gatewy", "--idle-timeout=5", "--kubeconfig=gone", "--whitelist-file=lost",
                     *Authority().flags("upstream"), "--xds-key=alone")
        self.assertEqual(result.returncode, 2)
        for line, text in zip(result.stderr.splitlines(), (
                'did you mean "gateway"', "is not a duration", "cannot read gone", "cannot read lost",
                "--xds-cert and --xds-key go together", "--upstream-key is sent to Envoy over xDS"), strict=True):
            self.assertIn(text, line)
