"""The limits that the manual states, tried just past them, in programs that get 2 GB and 20s of CPU."""

import http.client
import json
import re
import resource
import select
import socket
import ssl
import subprocess
import unittest
from pathlib import Path

import grpc
import yaml

import http2
from control_plane import game_server
from peers import BIN, PATIENCE, Process, eventually, new_path, new_port, run
from sidecars import Sidecar

KIB, MIB = 1 << 10, 1 << 20
CAP = "prlimit", "--as=2000000000", "--cpu=20"
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n"


def setUpModule():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def peak_mib(process):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.process.pid}/status").read_text())[1]) / KIB


class Input(unittest.TestCase):
    def assert_limit(self, within, past, cause):
        for text, status in (within, 0), (past, 2):
            result = run(*CAP, BIN / "scrim", "render", new_path("input", text))
            self.assertEqual(result.returncode, status, result.stderr)
        self.assertRegex(result.stderr, rf"input:\d+:\d+: .*{cause}")

    def test_the_size_of_a_file_and_of_standard_input(self):
        path = new_path("large")
        with open(path, "wb") as file:
            file.truncate(1024 * MIB + 1)
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
            for argument in (path, "-"):
                result = run(*CAP, BIN / "scrim", "render", argument, stdin=cat.stdout)
                self.assertEqual(result.returncode, 2, result.stderr)
                self.assertIn("limit of 1 GiB", result.stderr)

    def test_nesting(self):
        for head, tail in (SERVICE + "x: ", ""), ('{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "x": ', "}"):
            self.assert_limit(*(head + "[" * depth + "]" * depth + tail for depth in (199, 200)), "limit of 200")

    def test_the_number_of_values(self):
        for head, tail in (SERVICE + "x: [", "1]"), ('{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "x": [', "1]}"):
            self.assert_limit(*(head + "1," * (count - 7) + tail for count in (2_000_000, 2_000_001)), "limit of 2000000 values")

    def test_what_aliases_expand_to(self):
        self.assert_limit(*(f"{SERVICE}x: &x {'a' * (MIB - 64)}\nz: [{'*x,' * count}]" for count in (128, 129)), "limit of 128 MiB")

    def test_nested_anchors_share_their_memory(self):
        nested = SERVICE + "x: " + "".join(f"&a{depth} [" for depth in range(190)) + "1," * 1_000_000 + "]" * 190
        self.assert_limit(nested, nested + "\nz: [*a0, *a1]", "limit of")


class Sidecars(unittest.TestCase):
    def setUp(self):
        self.sidecar = Sidecar(self, "--local", "--log-level=Error", wrapper=CAP)

    def tearDown(self):
        self.assertEqual(self.sidecar.rest("GET", "/gameserver")[0], 200)

    def send(self, request):
        connection = self.enterContext(socket.create_connection(("127.0.0.1", self.sidecar.http_port), PATIENCE))
        connection.sendall(request.encode())
        return connection

    def status_of(self, request):
        return int(self.send(request).recv(12).split()[1])

    def test_bodies_and_headers(self):
        self.assertEqual([self.status_of(f"POST /ready HTTP/1.1\r\nContent-Length: {size}\r\n\r\n" + "{}".ljust(size)) for size in (MIB, MIB + 1)], [200, 413])
        self.assertEqual([self.status_of(f"GET /gameserver HTTP/1.1\r\nA: {'a' * size}\r\n\r\n") for size in (16 * KIB - 100, 16 * KIB)], [200, 431])

    def test_a_grpc_message(self):
        ready = self.sidecar.channel.unary_unary("/agones.dev.sdk.SDK/Ready")
        self.assertEqual(ready(b"\x78\x01" * (MIB // 2), timeout=PATIENCE), b"")  # An unknown field, again and again.
        with self.assertRaises(grpc.RpcError) as caught:
            ready(b"\x78" * (MIB + 1), timeout=PATIENCE)
        self.assertEqual(caught.exception.code(), grpc.StatusCode.RESOURCE_EXHAUSTED)

    def test_connections(self):
        connections = [self.send("") for _ in range(1025)]
        self.assertEqual(connections[0].recv(1), b"")

    def test_watches(self):
        self.assertEqual([self.status_of("GET /watch/gameserver HTTP/1.1\r\n\r\n") for _ in range(513)], [200] * 512 + [429])

    def test_annotations_and_all_that_a_game_stores(self):
        self.assertEqual([self.sidecar.rest("PUT", "/metadata/annotation", {"key": "a", "value": "a" * size})[0] for size in (254 * KIB, 255 * KIB)], [200, 400])
        self.assertEqual([self.sidecar.rest("POST", "/v1beta1/lists/players:addValue", {"value": letter * 256 * KIB})[0] for letter in "abcd"], [200] * 3 + [429])

    def test_the_sum_of_unfinished_bodies(self):
        answers = select.poll()
        for _ in range(300):
            connection = self.send(f"POST /ready HTTP/1.1\r\nContent-Length: {MIB}\r\n\r\n" + " " * (MIB - 1))
            answers.register(connection, select.POLLIN)
        eventually(lambda: len(answers.poll(0)) == 300 - 32)
        with socket.fromfd(answers.poll(0)[0][0], socket.AF_INET, socket.SOCK_STREAM) as refused:
            self.assertRegex(refused.recv(999), rb"(?s)^HTTP/1.1 429 .*more than 32 MiB")
        self.assertLess(peak_mib(self.sidecar), 64)

    def test_the_sum_of_unfinished_messages(self):
        def leave_unfinished(client, count):
            for _ in range(count):
                client.begin_call("/agones.dev.sdk.SDK/Ready", b"\0" + MIB.to_bytes(4, "big") + b"x" * (MIB - 6))
            return client

        self.assertIn("more than 8 MiB", leave_unfinished(http2.Client(self.sidecar.grpc_port), 9).grpc_message())
        clients = [leave_unfinished(http2.Client(self.sidecar.grpc_port), 7) for _ in range(10)]
        self.assertIn("more than 32 MiB", clients[0].grpc_message())
        self.assertLess(peak_mib(self.sidecar), 64)


class Up(unittest.TestCase):
    SERVERS = "/apis/agones.dev/v1/namespaces/default/gameservers"

    def setUp(self):
        kubeconfig, self.port = new_path("kubeconfig"), new_port()
        self.up = Process(*CAP, BIN / "scrim", "up", f"--kubeconfig={kubeconfig}", f"--port={self.port}", new_path("duel.json", json.dumps(game_server("duel"))))
        self.addCleanup(self.up.kill)
        self.up.wait_until(lambda: "export KUBECONFIG" in self.up.log())
        self.token = yaml.safe_load(kubeconfig.read_text())["users"][0]["user"]["token"]

    def tearDown(self):
        self.assertEqual(self.call("GET", self.SERVERS).status, 200)

    def call(self, method, path, body=None, kind="application/json", agent="kubectl"):
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=ssl._create_unverified_context())
        self.addCleanup(connection.close)
        connection.request(method, path, body, {"Authorization": f"Bearer {self.token}", "Content-Type": kind, "User-Agent": agent})
        return connection.getresponse()

    def test_a_body(self):
        self.assertEqual([self.call("POST", self.SERVERS, json.dumps(game_server(f"of-{size}")).ljust(size)).status
                          for size in (3 * MIB, 3 * MIB + 1, 4 * MIB + 1)], [201, 413, 413])

    def test_a_json_patch(self):
        def status_of(operations):
            return self.call("PATCH", f"{self.SERVERS}/duel", json.dumps(operations), "application/json-patch+json").status

        self.assertEqual([status_of([{"op": "test", "path": "/kind", "value": "GameServer"}] * count) for count in (10_000, 10_001)], [200, 422])
        self.assertEqual([status_of([{"op": "add", "path": "/a", "value": "a" * (MIB - 100)}, *[{"op": "copy", "from": "/a", "path": "/b"}] * count,
                                     {"op": "remove", "path": "/a"}, {"op": "remove", "path": "/b"}]) for count in (3, 4)], [200, 422])

    def test_watches_and_those_of_sidecars_apart(self):
        watches = [self.call("GET", f"{self.SERVERS}?watch=true") for _ in range(33)]
        self.assertEqual([watch.status for watch in watches], [200] * 32 + [429])
        watches = [self.call("GET", f"{self.SERVERS}?watch=true", agent="scrim-sidecar/1") for _ in range(641)]
        self.assertEqual([watch.status for watch in watches], [200] * 640 + [429])

    def test_what_a_watcher_has_not_read(self):
        maps = "/api/v1/namespaces/default/configmaps"
        watch = self.call("GET", f"{maps}?watch=true")
        for number in range(32):  # The sockets' buffers take some.
            self.assertEqual(self.call("POST", maps, json.dumps({"metadata": {"name": f"m{number}"}, "data": {"a": "a" * (MIB - KIB)}})).status, 201)
        self.assertEqual(json.loads(watch.readlines()[-1])["object"]["code"], 410)
