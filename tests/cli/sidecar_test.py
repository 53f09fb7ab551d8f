"""scrim-sidecar's flags, and its HTTP server on loopback."""

import contextlib
import json
import os
import random
import resource
import socket
import subprocess
import time
import unittest
import urllib.request

from programs import BIN, ROOT, InFolder

SIDECAR = BIN / "scrim-sidecar"


def free_ports(count):
    """Below those that the kernel hands out, so that no other test's socket gets one before the sidecar does."""
    ports = []
    for port in random.sample(range(20000, 30000), 100):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports.append(port)
    return ports[:count]


def until(check):
    deadline = time.monotonic() + 60
    while True:
        try:
            if check():
                return
        except OSError:
            pass
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Sidecar(InFolder):
    def start(self, *arguments, **options):
        grpc, self.port = free_ports(2)
        self.log = self.folder / f"{self.port}.log"
        with open(self.log, "w") as log:
            process = subprocess.Popen([SIDECAR, "--local", f"--grpc-port={grpc}", *arguments],
                                       env={"HTTP_PORT": str(self.port)}, stderr=log, **options)
        self.addCleanup(lambda: self.assertEqual(process.wait(60), 0))
        self.addCleanup(process.terminate)
        until(lambda: process.poll() is not None or self.server())
        self.assertIsNone(process.returncode, self.log.read_text())

    def server(self):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"http://127.0.0.1:{self.port}/gameserver", timeout=30) as reply:
            return json.load(reply)

    def connect(self):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=30)
        self.addCleanup(connection.close)
        return connection

    def exchange(self, request):
        connection = self.connect()
        connection.sendall(request)
        return b"".join(iter(lambda: connection.recv(65536), b""))

    def refusal(self, *arguments, **env):
        result = subprocess.run([SIDECAR, *arguments], env=env, capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, 2, result.stderr)
        return result.stderr

    def test_mistakes_name_their_cause(self):
        self.assertIn("cannot read nowhere.yaml: No such file", self.refusal("--local", "-f", "nowhere.yaml"))
        self.assertIn("bad.yaml:1:10: status.state", self.refusal("--local", FILE=self.write("bad.yaml", "status: {state: 1}")))
        self.assertIn("GAMESERVER_NAME and POD_NAMESPACE must be set", self.refusal())
        self.assertIn('GRPC_PORT: "x" is not a whole number', self.refusal("--local", GRPC_PORT="x"))
        self.assertIn('LOCAL: "yes" is not true or false', self.refusal(LOCAL="yes"))
        self.assertIn('did you mean "ready"', self.refusal("--test=redy"))
        self.assertIn('gate "A"', self.refusal("--local", "--feature-gates=A"))

    def test_taken_port_and_failed_test_exit_with_1(self):
        self.start()
        grpc, http = free_ports(2)
        for arguments, complaint in (([f"--http-port={self.port}", "--local"], f"cannot listen on localhost:{self.port}"),
                                     ([f"--http-port={http}", "--test=ready", "--timeout=1"], "missing: ready")):
            result = subprocess.run([SIDECAR, f"--grpc-port={grpc}", *arguments], env={}, capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertIn(complaint, result.stderr)

    def test_file_is_reloaded_after_an_editors_rename(self):
        path = self.write("gs.yaml", "metadata: {name: one}")
        self.start("-f", path)
        for name in ("two", "three"):
            os.replace(self.write("draft", f"metadata: {{name: {name}}}"), path)
            until(lambda: self.server()["object_meta"]["name"] == name)

    def test_agoness_examples_load(self):
        examples = sorted((ROOT.parent / "shared/data/agones").glob("*/*gameserver.yaml"))
        if not examples:
            self.skipTest("../shared/data is absent")
        for path in examples:
            self.start("-f", path)
            self.assertNotEqual(self.server()["object_meta"]["name"], "local")

    def test_oversized_and_malformed_requests_are_answered(self):
        self.start()
        post = b"POST /ready HTTP/1.1\r\n"
        for request, status in ((post + b"Content-Length: 2000000\r\n\r\n" + b"x" * 2000000, b"413"),
                                (post + b"A: " + b"x" * 20000 + b"\r\n\r\n", b"431"),
                                (post + b"Transfer-Encoding: chunked\r\n\r\n1;" + b"x" * 20000, b"431"),
                                (post + b"Content-Length: -1\r\n\r\n", b"400"),
                                (b"\x16\x03\x01 hello\r\n\r\n", b"400")):
            self.assertEqual(self.exchange(request).split()[1], status)

    def test_old_and_plain_clients_are_served(self):
        self.start()
        self.assertTrue(self.exchange(b"POST /ready HTTP/1.0\r\n\r\n").endswith(b"\r\n\r\n{}"))
        pipelined = self.exchange(b"POST /allocate HTTP/1.1\r\n\r\n"
                                  b"POST /health HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"
                                  b"GET http://localhost/gameserver?a=\"b\" HTTP/1.1\r\nConnection: close\r\n\r\n")
        self.assertEqual(pipelined.count(b"200 OK"), 3)
        self.assertIn(b'"Allocated"', pipelined)
        connection = self.connect()
        connection.sendall(b"POST /ready HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")
        self.assertIn(b"100 Continue", connection.recv(100))
        connection.sendall(b"{}")
        self.assertIn(b"200 OK", connection.recv(100))

    def test_each_chunk_of_an_open_health_request_is_a_ping(self):
        self.start()
        connection = self.connect()
        connection.sendall(b"POST /health HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n")
        for pings in (1, 2, 3):
            connection.sendall(b"2\r\n{}\r\n")
            until(lambda: self.log.read_text().count("Health") == pings)
        connection.sendall(b"0\r\n\r\n")
        self.assertIn(b"200 OK", connection.recv(100))

    def test_idle_connections_starve_no_call_and_close_no_watch(self):
        self.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
        watch = self.connect()
        watch.sendall(b"GET /watch/gameserver HTTP/1.1\r\n\r\n")
        events = watch.makefile("rb")
        self.addCleanup(events.close)
        self.assertTrue(any(b'"Ready"' in line for line in events))
        for number in range(200):
            self.connect().sendall(b"GET /game" * (number % 2))
        self.assertIn(b"200 OK", self.exchange(b"POST /allocate HTTP/1.0\r\n\r\n"))
        self.assertTrue(any(b'"Allocated"' in line for line in events))


if __name__ == "__main__":
    unittest.main()
