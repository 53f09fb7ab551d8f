"""scrim-sidecar under load. `make race` runs the first test under ThreadSanitizer."""

import os
import socket
import unittest
from concurrent.futures import ThreadPoolExecutor

import websocket

from peers import eventually
from sidecars import ClusterSidecar, Sidecar

CALLERS, CALLS, WATCHES = 200, 20, 50
INCREMENT = b"\x0a\x09\x0a\x05rooms\x20\x01"  # UpdateCounterRequest{name: rooms, countDiff: 1}
LAST_LABEL = "agones.dev/sdk-last"


def watch_to_the_end(sidecar, number):
    if number % 3 == 0:
        stream = sidecar.channel.unary_stream("/agones.dev.sdk.SDK/WatchGameServer")(b"", timeout=300)
        return any(LAST_LABEL.encode() in message for message in stream)
    if number % 3 == 1:
        return any(LAST_LABEL in server["object_meta"]["labels"] for server in sidecar.watch())
    return any(LAST_LABEL in text for text in websocket.create_connection(
        f"ws://127.0.0.1:{sidecar.http_port}/watch/gameserver", timeout=60))


def call_repeatedly(sidecar, number):
    connection = sidecar.connect()
    for _ in range(CALLS):
        if number % 2:
            sidecar.channel.unary_unary("/agones.dev.sdk.beta.SDK/UpdateCounter")(INCREMENT, timeout=120)
        else:
            assert sidecar.rest("PATCH", "/v1beta1/counters/rooms", {"countDiff": 1}, connection)[0] == 200
    assert sidecar.rest("PUT", "/metadata/label", {"key": "caller", "value": str(number)}, connection)[0] == 200


class Concurrency(unittest.TestCase):
    def test_200_callers_and_50_watches_lose_nothing(self):
        for sidecar in (ClusterSidecar(self, "--request-rate-limit=5ms"), Sidecar(self, "--local", "--log-level=Error")):
            self.addCleanup(lambda own=sidecar: self.assertNotIn("Sanitizer", own.log(), own.log()[:6000]))
            sidecar.rest("PATCH", "/v1beta1/counters/rooms", {"count": 0, "capacity": CALLERS * CALLS})
            with ThreadPoolExecutor(CALLERS + WATCHES) as pool:
                watches = [pool.submit(watch_to_the_end, sidecar, number) for number in range(WATCHES)]
                list(pool.map(lambda number: call_repeatedly(sidecar, number), range(CALLERS)))
                sidecar.rest("PUT", "/metadata/label", {"key": "last", "value": "1"})
                self.assertTrue(all(watch.result() for watch in watches))
            self.assertEqual(sidecar.rest("GET", "/gameserver")[1]["status"]["counters"]["rooms"]["count"], str(CALLERS * CALLS))
            self.assertEqual(sidecar.stop(), 0, sidecar.log())


class Footprint(unittest.TestCase):
    def test_threads_do_not_follow_the_cores(self):
        """https://github.com/agones-dev/agones/issues/4568"""
        for wrapper in ((), ("taskset", "--cpu-list", min(os.sched_getaffinity(0)))):
            local, cluster = Sidecar(self, "--local", wrapper=wrapper), ClusterSidecar(self, wrapper=wrapper)
            for sidecar in (local, cluster):
                sidecar.channel.unary_unary("/agones.dev.sdk.SDK/Allocate")(b"")
            eventually(lambda: cluster.stored()["status"]["state"] == "Allocated")
            self.assertEqual(local.threads(), 1)
            self.assertLessEqual(cluster.threads(), 4)  # The loop, the watch, a patch and an Event.

    def test_watcher_that_stops_reading_costs_bounded_memory(self):
        sidecar = Sidecar(self, "--local", "--log-level=Error")
        stuck = socket.create_connection(("127.0.0.1", sidecar.http_port))
        stuck.sendall(b"GET /watch/gameserver HTTP/1.1\r\n\r\n")
        stream = sidecar.channel.unary_stream("/agones.dev.sdk.SDK/WatchGameServer")(b"")
        before = sidecar.private_kib()
        for number in range(1000):  # 100 MB for each watcher.
            sidecar.rest("PUT", "/metadata/annotation", {"key": "a", "value": f"{number}." + "x" * 100000})
        self.assertLess(sidecar.private_kib() - before, 8 << 10)
        self.assertTrue(any(b"999.x" in message for message in stream))
        self.assertTrue(any(b"999.x" in line for line in stuck.makefile("rb")))
