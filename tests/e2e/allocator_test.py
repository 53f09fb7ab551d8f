"""The chart's allocator service, called by curl and two gRPC stacks."""

import base64
import http.client
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc
from google.protobuf import descriptor_pool, message_factory

from certificates import Authority, Pair
from chart import NAMESPACE, Pod, secret_files
from control_plane import ControlPlaneCase, game_server
from manual import Terminal, commands_in
from peers import PATIENCE, ROOT, eventually, new_path, node, run
from proto_test import compiled

NAME = "agones-allocator"
PATH = "/gameserverallocation"


def message_type(name):
    pool = descriptor_pool.DescriptorPool()
    for file in compiled([ROOT / "proto"], ["allocation/allocation.proto"]):
        pool.Add(file)
    return message_factory.MessageFactory(pool).GetPrototype(pool.FindMessageTypeByName(f"allocation.{name}"))


class AllocatorService(ControlPlaneCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.upgrade("--set=allocator.enabled=true,allocator.replicas=0")
        cls.request, cls.response = message_type("AllocationRequest"), message_type("AllocationResponse")

    def setUp(self):
        super().setUp()
        self.start_controller()
        self.ca = secret_files(self.cluster, NAMESPACE, "allocator-tls-ca")["tls-ca.crt"]
        client = secret_files(self.cluster, self.ns, "allocator-client.default")
        self.client = client["tls.crt"], client["tls.key"]
        self.replica = self.start_replica()

    def start_replica(self, *flags):
        deployment = self.cluster.call("GET", f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/scrim-allocator")
        replica = Pod(self.cluster, deployment["spec"]["template"]["spec"], "--readiness-shutdown-duration=0s", *flags)
        self.addCleanup(replica.stop)
        replica.processes[0].wait_until(replica.ready)
        return replica

    def curl(self, client, *options):
        """The exit status, the HTTP status and the body."""
        result = run("curl", "--silent", "--cacert", self.ca, "--resolve", f"{NAME}:8443:{self.replica.address}",
                     *(("--cert", client[0], "--key", client[1]) if client else ()), "--write-out", "\n%{http_code}",
                     "--data", json.dumps({"namespace": self.ns}), *options, f"https://{NAME}:8443{PATH}")
        body, status = result.stdout.rsplit("\n", 1)
        return result.returncode, int(status), body and json.loads(body)

    def node_grpc(self, client):
        return json.loads(node("allocate.js", f"{self.replica.address}:8443", NAME, self.ca, json.dumps({"namespace": self.ns}), *(client or ())))

    def channel(self, client, replica=None):
        certificate, key = (path.read_bytes() for path in client) if client else (None, None)
        channel = grpc.secure_channel(f"{(replica or self.replica).address}:8443", grpc.ssl_channel_credentials(self.ca.read_bytes(), key, certificate),
                                      [("grpc.ssl_target_name_override", NAME), ("grpc.use_local_subchannel_pool", 1)])
        self.addCleanup(channel.close)
        return channel

    def allocate_on(self, channel, timeout=PATIENCE, **metadata):
        """The server's name, or the error's code."""
        call = channel.unary_unary("/allocation.AllocationService/Allocate", self.request.SerializeToString, self.response.FromString)
        try:
            return call(self.request(namespace=self.ns), timeout, [(key.replace("_", "-"), value) for key, value in metadata.items()]).gameServerName
        except grpc.RpcError as error:
            return error.code()

    def allocated(self):
        return [server["metadata"]["name"] for server in self.servers() if server["status"]["state"] == "Allocated"]

    def change_secret(self, name, data):
        path = f"/api/v1/namespaces/{NAMESPACE}/secrets/{name}"
        old = self.cluster.call("GET", path)["data"]
        self.addCleanup(self.cluster.call, "PATCH", path, {"data": {**dict.fromkeys(data), **old}})
        self.cluster.call("PATCH", path, {"data": {key: base64.b64encode(file.read_bytes()).decode() for key, file in data.items()}})
        self.replica.fill_volumes()

    def test_only_trusted_clients_allocate_and_certificates_reload(self):
        """https://github.com/agones-dev/agones/issues/1421, 1599 and 1945"""
        self.add_development_servers(8)
        other_ca = Authority()
        stranger, self_signed = other_ca.issue("/CN=matchmaker"), Pair("/CN=matchmaker")
        stranger = stranger.cert, stranger.key
        for client in (None, stranger, (self_signed.cert, self_signed.key)):
            self.assertEqual(self.curl(client)[1:], (0, ""))
            self.assertEqual(self.node_grpc(client), {"code": 14})
            self.assertEqual(self.allocate_on(self.channel(client)), grpc.StatusCode.UNAVAILABLE)
        self.assertEqual(self.allocated(), [])

        self.kubectl("label", "gameserver", "dev-5", "agones.dev/fleet=duel")
        example, = commands_in("docs/allocator.md")
        terminal = Terminal()
        for name, path in zip(("tls.crt", "tls.key", "tls-ca.crt"), (*self.client, self.ca), strict=True):
            shutil.copy(path, terminal.folder / name)
        example = example.replace("curl", f"curl --connect-to ::{self.replica.address}:8443").replace('"default"', f'"{self.ns}"')
        self.assertEqual(json.loads(terminal.run(example))["gameServerName"], "dev-5")

        old_channel = self.channel(self.client)
        names = ["dev-5", self.node_grpc(self.client)["gameServerName"], self.allocate_on(old_channel)]
        for version in ("--http1.1", "--http2"):
            _, status, reply = self.curl(self.client, version, "--header", f"Idempotency-Key: {version}")
            self.assertEqual((status, reply["source"], reply["counters"], len(reply["ports"])), (200, "local", {}, 1))
            self.assertEqual(self.allocate_on(old_channel, idempotency_key=version), reply["gameServerName"])
            names.append(reply["gameServerName"])

        cleartext = self.start_replica("--disable-tls")
        with grpc.insecure_channel(f"{cleartext.address}:8443") as channel:
            names.append(self.allocate_on(channel))
            self.assertEqual(channel.unary_unary("/grpc.health.v1.Health/Check")(b"", PATIENCE), b"\x08\x01")
        names.append(json.loads(run("curl", "--data", json.dumps({"namespace": self.ns}), f"http://{cleartext.address}:8443{PATH}").stdout)["gameServerName"])
        self.assertCountEqual(names, self.allocated())
        self.assertRegex(self.replica.get("/metrics")[1], r"process_resident_memory_bytes \d{7}")

        trusted = self.cluster.call("GET", f"/api/v1/namespaces/{NAMESPACE}/secrets/allocator-client-ca")["data"]
        self.change_secret("allocator-client-ca", {**dict.fromkeys(trusted, new_path("broken", "not PEM")), "other.pem": other_ca.cert})
        renewed = other_ca.issue("/CN=renewed", f"DNS:{NAME}")
        self.change_secret("allocator-tls", {"tls.crt": renewed.cert, "tls.key": renewed.key})
        self.ca = other_ca.cert
        eventually(lambda: self.curl(stranger)[1] == 200)
        self.assertEqual(self.curl(stranger)[1:], (429, {"code": 8, "details": [], "message": f"no available GameServer in {self.ns} matches"}))
        self.assertEqual(self.curl(self.client)[1], 0)
        self.assertEqual(self.allocate_on(old_channel), grpc.StatusCode.UNAVAILABLE)
        self.assertIn("skipping a client CA", self.replica.log())

    def test_killing_a_replica_under_load_grants_no_server_twice(self):
        self.add_development_servers(150)
        replicas, granted = [self.replica, self.start_replica()], []

        def matchmaker(number):
            channels = [self.channel(self.client, replica) for replica in (replicas[number % 2], replicas[1])]
            for ticket in range(150):
                key = {"idempotency_key": f"{number}-{ticket}"} if number < 6 else {}
                while isinstance(answer := self.allocate_on(channels[0], **key), grpc.StatusCode):
                    if answer == grpc.StatusCode.RESOURCE_EXHAUSTED:
                        return
                    channels[0] = channels[1]
                granted.append(answer)
                if len(granted) >= 50:
                    replicas[0].kill()

        with ThreadPoolExecutor(12) as pool:
            list(pool.map(matchmaker, range(12)))
        self.assertEqual(len(granted), len(set(granted)))
        self.assertEqual(len(self.allocated()), 150)
        # Only the three without a key at the killed replica can each lose a server.
        self.assertGreaterEqual(len(granted), 147)

    def test_waiting_caller_gets_the_next_server_unless_it_has_gone(self):
        """https://github.com/agones-dev/agones/issues/4408"""
        channel = self.channel(self.client)
        self.assertEqual(self.allocate_on(channel, 0.5, scrim_wait="45s"), grpc.StatusCode.DEADLINE_EXCEEDED)
        for version in ("--http1.1", "--http2"):
            self.assertEqual(self.curl(self.client, version, "--max-time", "1", "--header", "Scrim-Wait: 45s")[0], 28)
        waiting = {"metadata": {"annotations": {"scrim.dev/wait": "45s"}}, "spec": {}}
        with closing(http.client.HTTPSConnection("127.0.0.1", self.cluster.port, timeout=1, context=self.cluster.tls)) as connection:
            connection.request("POST", self.allocations, json.dumps(waiting), {"Authorization": "Bearer admin-token", "Content-Type": "application/json"})
            self.assertRaises(TimeoutError, connection.getresponse)

        with ThreadPoolExecutor(2) as pool:
            answers = [pool.submit(self.allocate_on, channel, scrim_wait="45s"), pool.submit(lambda: self.allocate(waiting)["status"]["gameServerName"])]
            time.sleep(0.5)
            for name in ("first", "second", "spare"):
                self.cluster.call("POST", self.collection, game_server(name))
            names = [answer.result() for answer in answers]
        spare, = {"first", "second", "spare"}.difference(names)
        self.await_state(spare, "Ready")
        self.assertEqual(self.allocate_on(channel), spare)

        # A stopping replica sends an open channel away, and still answers the call that is under way.
        stopping = self.start_replica("--readiness-shutdown-duration=5m")
        channel, states = self.channel(self.client, stopping), []
        channel.subscribe(states.append)
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(self.allocate_on, channel, scrim_wait="45s")
            eventually(lambda: states[-1:] == [grpc.ChannelConnectivity.READY])
            stopping.processes[0].process.terminate()
            eventually(lambda: states[-1] != grpc.ChannelConnectivity.READY)
            self.cluster.call("POST", self.collection, game_server("last"))
            self.assertEqual(answer.result(), "last")
        self.assertEqual(stopping.get("/ready")[0], 503)
        stopping.kill()
