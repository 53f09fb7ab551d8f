"""The chart's gateway Pod with its default values, as a first deployment meets it."""

import json
import os
import resource
import signal
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

from backends import GrpcBackend, HttpBackend, say
from certificates import Authority
from chart import SHARED_NETWORK, Pod, rendered
from cluster import endpoint_slice, service
from gateway import GatewayCase, Load
from peers import BIN, PATIENCE, Process, eventually, get, listening, new_path, new_port, run

INTERNAL, EXTERNAL, METRICS = 10080, 1080, 9102
CLIENT = "10.77.0.1"
UPGRADE = b"GET / HTTP/1.1\r\nHost: web\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n"
BACKEND = "import sys, threading, backends; backends.HttpBackend(sys.argv[1], 9000); threading.Event().wait()"


def curl(pod, host, *options, port=EXTERNAL, path="/", scheme="http"):
    """The body and the status."""
    return run("curl", "--silent", "--path-as-is", "--max-time", PATIENCE, "--interface", CLIENT, "--write-out", " %{http_code}",
               "--connect-to", f"::{pod.address}:{port}", *options, f"{scheme}://{host}{path}").stdout.strip()


def echo(pod, *headers, path="/echo", port=EXTERNAL):
    """The path and the headers that the backend got."""
    return json.loads(curl(pod, "web", *(word for header in headers for word in ("-H", header)), path=path, port=port).removesuffix(" 200"))


class Edge(GatewayCase):
    def start_pod(self, *flags):
        manifests = rendered("--set=gateway.enabled=true,gateway.gameserverDomain=", f"--set=gateway.namespaces={{{self.ns}}}", SHARED_NETWORK)
        deployment, = (one for one in manifests if (one["kind"], one["metadata"]["name"]) == ("Deployment", "scrim-gateway"))
        pod = self.keep(Pod(self.cluster, deployment["spec"]["template"]["spec"], f"--lease-name={self.ns}", *flags))
        for process in pod.processes:
            process.wait_until(pod.ready)
        return pod

    def add(self, name, *addresses, app_protocol=None, **annotations):
        made = service(self.ns, name, {"main": 80}, annotations)
        made["spec"]["ports"][0]["appProtocol"] = app_protocol
        self.cluster.apply(made, endpoint_slice(self.ns, name, {"main": 9000}, addresses))

    def add_web(self):
        self.keep(HttpBackend("10.4.0.1", 9000))
        self.add("web", "10.4.0.1")

    def test_callers_choice_of_http2_breaks_no_backend(self):
        ca = Authority()
        self.add_web()
        self.keep(GrpcBackend("10.4.0.2:9000"))
        self.keep(HttpBackend("10.4.0.3", 9000, ca.issue("/CN=backend")))
        self.add("undeclared", "10.4.0.2")
        self.add("h2c", "10.4.0.2", app_protocol="kubernetes.io/h2c")
        self.add("secure", "10.4.0.3", app_protocol="https")
        self.add("overruled", "10.4.0.1", app_protocol="grpc", protocol="HTTP")
        pod = self.start_pod(*ca.issue("/CN=gateway", "DNS:web,DNS:h2c,DNS:secure,DNS:overruled").flags("external"))
        for host, want in ("web", "10.4.0.1:9000"), ("overruled", "10.4.0.1:9000"), ("secure", "10.4.0.3:9000 tls"):
            self.expect(lambda: curl(pod, host, "--cacert", ca.cert, "--write-out", " %{http_version}", scheme="https"), f"{want} 2")
        self.assertEqual(curl(pod, "web", "--http2-prior-knowledge", port=INTERNAL), "10.4.0.1:9000 200")
        for host in ("undeclared", "h2c"):
            self.expect(lambda: say(INTERNAL, host, pod.address), "10.4.0.2:9000")
        # Only in HTTP/2 does the gRPC server answer a request that is no call.
        self.assertIn("grpc-status", curl(pod, "h2c", "--include", "--http1.1", "--data", "", port=INTERNAL))

    def test_killed_backend_loses_only_the_requests_in_flight(self):
        backends = [self.keep(Process(sys.executable, "-c", BACKEND, address)) for address in ("10.4.1.1", "10.4.1.2")]
        self.add("web", "10.4.1.1", "10.4.1.2")
        pod = self.start_pod()
        loads = [self.keep(Load(EXTERNAL, lambda: pod.address, b"x" * 100_000)) for _ in range(4)]
        for load in loads:
            eventually(lambda: all(load.outcomes[200, f"10.4.1.{number}:9000"] for number in (1, 2)))
        # A process that dies closes its sockets one by one. Envoy waits, or it could send a client's next request to one too.
        envoy = pod.processes[-1].process
        envoy.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, envoy.pid, os.WSTOPPED)
        backends[0].kill()
        envoy.send_signal(signal.SIGCONT)
        for load in loads:
            seen = load.outcomes.total()
            eventually(lambda: load.outcomes.total() > seen + 100)
            load.kill()
            self.assertLessEqual(sum(load.failures().values()), 1, load.failures())
        self.assertEqual({curl(pod, "web", "-H", f"Kuscia-Session-Id: {number}") for number in range(20)}, {"10.4.1.2:9000 200"})
        metrics = pod.get("/metrics", METRICS)[1]
        self.assertRegex(metrics, r'ejections_enforced_total{envoy_cluster_name="service-web"} [1-9]')

    def test_2500_websockets_are_held_at_once(self):
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        self.add_web()
        pod = self.start_pod()
        self.expect(lambda: curl(pod, "web"), "10.4.0.1:9000 200")
        for _ in range(25):
            players = [self.enterContext(socket.create_connection((pod.address, EXTERNAL), timeout=PATIENCE)) for _ in range(100)]
            for player in players:
                player.sendall(UPGRADE)
            self.assertEqual({player.recv(4096)[:12] for player in players}, {b"HTTP/1.1 101"})
        self.assertEqual(curl(pod, "web"), "10.4.0.1:9000 200")

    def test_strangers_forge_neither_address_nor_name_and_names_of_cluster_dns_work(self):
        self.add_web()
        self.add("private", "10.4.0.1", **{"access-domain": "alice"})
        pod = self.start_pod()
        slow = self.enterContext(socket.create_connection((pod.address, EXTERNAL), timeout=PATIENCE))
        slow.sendall(b"GET / HTTP/1.1\r\nHost: web\r\n")
        self.expect(lambda: curl(pod, "private", "-H", "Kuscia-Source: alice", port=INTERNAL), "10.4.0.1:9000 200")
        for port in (INTERNAL, EXTERNAL):
            for host in ("web.", f"web.{self.ns}.svc.cluster.local", f"web.{self.ns}.svc.cluster.local.:80"):
                self.expect(lambda: curl(pod, "web", "-H", f"Host: {host}", port=port), "10.4.0.1:9000 200")
        self.assertEqual(curl(pod, "private", "-H", "Kuscia-Source: alice"), "404")
        forged = ("X-Forwarded-For", "X_Forwarded-For", "X-Real-IP", "Forwarded", "X-Envoy-External-Address", "Kuscia-Source", "Kuscia_Source")
        seen = echo(pod, *(f"{name}: 10.6.6.6" for name in forged), "User_Id: 7", path="/a/..//echo/./b%2Fc?d=//")
        self.assertNotIn("10.6.6.6", json.dumps(seen))
        self.assertEqual((seen["x-forwarded-for"], seen["user_id"], seen["path"]), (CLIENT, "7", "/echo/b%2Fc?d=//"))
        self.assertEqual(echo(pod, "X-Forwarded-For: 10.6.6.6", port=INTERNAL)["x-forwarded-for"], "10.6.6.6")
        self.assertIn(slow.recv(4096)[:12], (b"HTTP/1.1 408", b""))

        behind = self.start_pod("--external-trusted-hops=1", "--external-trust-caller-header")
        self.expect(lambda: curl(behind, "private", "-H", "Kuscia-Source: alice"), "10.4.0.1:9000 200")
        self.assertEqual(curl(behind, "private", "-H", "Kuscia-Source: bob"), "404")
        self.assertEqual(echo(behind, "X-Forwarded-For: 10.6.6.6, 10.7.7.7")["x-forwarded-for"], "10.7.7.7")

    def test_rollout_loses_no_request_and_no_websocket(self):
        self.add_web()
        old, new = self.start_pod(), self.start_pod()
        for pod in (old, new):
            self.expect(lambda: curl(pod, "web"), "10.4.0.1:9000 200")
        target = old
        player = self.enterContext(socket.create_connection((old.address, EXTERNAL), timeout=PATIENCE))
        player.sendall(UPGRADE)
        self.assertIn(b" 101 ", player.recv(4096))
        loads = [self.keep(Load(EXTERNAL, lambda: target.address)) for _ in range(4)]
        eventually(lambda: all(load.outcomes for load in loads))
        stopped = self.enterContext(ThreadPoolExecutor()).submit(old.stop)
        eventually(lambda: old.get("/readyz")[0] == 503)
        # A load balancer that has not noticed yet still gets answers, and from current endpoints.
        self.keep(HttpBackend("10.4.0.4", 9000))
        self.add("web", "10.4.0.4")
        self.expect(lambda: curl(old, "web"), "10.4.0.4:9000 200")
        target = new
        eventually(lambda: all(load.connection.host == new.address for load in loads))
        # A Pod without a WebSocket, which is stopped later, has now had all the time that it takes.
        self.start_pod().stop()
        player.sendall(b"ping")
        self.assertEqual((player.recv(100), stopped.done()), (b"ping", False))
        player.close()
        stopped.result(PATIENCE)
        self.assertEqual(old.processes[0].process.returncode, 0)
        for load in loads:
            load.kill()
            self.assertEqual(load.failures(), {})

    def test_stop_delay_keeps_the_pod_ready_and_undrained(self):
        pod, other = self.start_pod("--stop-delay=1h"), self.start_pod()
        pod.processes[0].process.terminate()
        other.stop()  # This takes a whole drain.
        self.assertTrue(pod.ready())
        self.assertNotIn("connection: close", curl(pod, "web", "--include"))

    def test_one_reset_ejects_no_host(self):
        self.add_web()
        pod = self.start_pod()
        self.expect(lambda: curl(pod, "web"), "10.4.0.1:9000 200")
        for _ in range(3):
            self.assertRegex(curl(pod, "web", path="/reset"), "503$")
        self.assertIn('ejections_enforced_total{envoy_cluster_name="service-web"} 0', pod.get("/metrics", METRICS)[1])

    def test_restart_of_the_controller_alone_leaves_envoy_undrained(self):
        pod = self.start_pod()
        pod.processes[0].stop()
        self.assertIn("connection: close", curl(pod, "web", "--include"))
        pod.processes[0].start()
        eventually(lambda: "connection: close" not in curl(pod, "web", "--include"))
        self.add_web()
        self.expect(lambda: curl(pod, "web"), "10.4.0.1:9000 200")

    def test_external_name_is_verified_by_name(self):
        public, private = Authority(), Authority()
        hosts = {"good.example": public.issue("/CN=a", "DNS:*.example,DNS:good.example"), "misnamed.example": public.issue("/CN=a", "DNS:other.example"),
                 "private.example": private.issue("/CN=a", "DNS:private.example"), "10.4.2.4": private.issue("/CN=a", "IP:10.4.2.4")}
        addresses = {host: f"10.4.2.{number}" for number, host in enumerate(hosts, 1)}
        for path, text in (("/etc/hosts", "127.0.0.1 localhost\n" + "".join(f"{address} {host}\n" for host, address in addresses.items())),
                           ("/etc/ssl/certs/ca-certificates.crt", public.cert.read_text())):
            run("mount", "--bind", new_path("bound", text), path, check=True)
            self.addCleanup(run, "umount", "--lazy", path)
        for number, (host, pair) in enumerate(hosts.items()):
            self.keep(HttpBackend(addresses[host], 9000, pair))
            self.cluster.apply(service(self.ns, f"s{number}", {"main": 9000}, {"protocol": "HTTPS"}, type="ExternalName", externalName=host))
        for flags, trusted in ((), {0}), ((f"--upstream-ca={private.cert}",), {2, 3}):
            pod = self.start_pod(*flags)
            for number in range(len(hosts)):
                if number in trusted:
                    self.expect(lambda: curl(pod, f"s{number}"), f"10.4.2.{number + 1}:9000 tls 200")
                else:
                    eventually(lambda: curl(pod, f"s{number}").endswith("503") and any(
                        f'"service-s{number}"' in line and "CERTIFICATE_VERIFY_FAILED" in line for line in pod.log().splitlines()))

    def test_no_tcp_port_holds_keys_or_controls_envoy_and_it_can_be_observed(self):
        self.add_web()
        pod = self.start_pod(*Authority().issue("/CN=gateway").flags("external"))
        self.assertEqual(listening(*pod.processes), {f"{pod.address}:{port}" for port in (INTERNAL, EXTERNAL, METRICS, 8080)})
        self.assertEqual({path.name: stat.S_IMODE(path.stat().st_mode) for path in pod.folders["sockets"].iterdir()},
                         {"xds.sock": 0o600, "admin.sock": 0o600})
        self.expect(lambda: curl(pod, "web", path="/a?token=secret", port=INTERNAL), "10.4.0.1:9000 200")
        for path in ("/metrics", "/stats/prometheus"):
            self.assertIn('envoy_cluster_upstream_rq_total{envoy_cluster_name="service-web"}', pod.get(path, METRICS)[1])
        for path in ("/config_dump", "/quitquitquit", "/stats/prometheus/../../config_dump", "/metrics/../config_dump"):
            self.assertEqual(curl(pod, "envoy", "--data", "", path=path, port=METRICS), "404")
        entry, = eventually(lambda: [json.loads(line) for line in pod.processes[1].log().splitlines() if '"status":200' in line])
        self.assertEqual([entry[key] for key in ("client", "host", "path", "cluster", "endpoint")], [CLIENT, "web", "/a", "service-web", "10.4.0.1:9000"])

    def test_xds_is_on_loopback_by_default(self):
        port = new_port()
        controller = self.keep(Process(BIN / "scrim-controller", "--enable=gateway", "--dry-run", f"--kubeconfig={self.cluster.admin}", f"--http-address=127.0.0.1:{port}"))
        controller.wait_until(lambda: get(port, "/readyz")[0] == 200)
        self.assertEqual(listening(controller), {"127.0.0.1:10001", f"127.0.0.1:{port}"})
