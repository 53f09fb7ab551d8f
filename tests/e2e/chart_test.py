"""The Helm chart on a real API server. The other tests on a control plane run under it too."""

import http.client
import json
import re
import unittest

import yaml

from backends import HttpBackend
from chart import CHART, NAMESPACE, SHARED_NETWORK, rendered, secret_files
from cluster import endpoint_slice, service
from control_plane import NodesCase, game_server, say
from manual import Terminal, commands_in
from peers import BIN, PATIENCE, ROOT, TIMEOUT, eventually, get, new_port, run
from queries import missing_from, scrape


class Templates(unittest.TestCase):
    def test_has_the_programs_version_and_refuses_unknown_values(self):
        chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
        self.assertEqual({chart["version"], chart["appVersion"]}, {run(BIN / "scrim", "--version").stdout.split()[1]})
        with self.assertRaisesRegex(AssertionError, "namespace"):
            rendered("--set=gameservers.namespace=games")

    def test_with_cert_manager_whatever_calls_apiserver_gets_its_ca(self):
        for options, certificates in ((), 2), (("--set=certManager.issuerRef.name=ours",), 1):
            manifests = rendered("--set=certManager.enabled=true", *options)
            self.assertNotRegex(json.dumps(manifests), 'caBundle|"kind": "Secret"')
            issued = {manifest["metadata"]["name"]: manifest["spec"] for manifest in manifests if manifest["kind"] == "Certificate"}
            self.assertEqual((len(issued), issued["scrim-apiserver"]["dnsNames"]), (certificates, [f"scrim-apiserver.{NAMESPACE}.svc"]))
            self.assertIn(json.dumps({"secretName": issued["scrim-apiserver"]["secretName"]}), json.dumps(manifests))
            callers = [manifest["metadata"]["annotations"] for manifest in manifests if manifest["kind"].endswith(("APIService", "Configuration"))]
            self.assertEqual(callers, [{"cert-manager.io/inject-ca-from": f"{NAMESPACE}/scrim-apiserver"}] * 4)

    def test_a_load_balancer_keeps_the_clients_address(self):
        for kind, policy in ("ClusterIP", None), ("NodePort", None), ("LoadBalancer", "Local"):
            manifests = rendered(f"--set=gateway.enabled=true,gateway.externalServiceType={kind}")
            spec, = (manifest["spec"] for manifest in manifests if manifest["metadata"]["name"] == "scrim-gateway-external")
            self.assertEqual((spec.get("externalTrafficPolicy"), "--stop-delay=30s" in json.dumps(manifests)), (policy, policy == "Local"))

    def test_a_simulation_deploys_the_same_processes(self):
        manifests = rendered("--set=gateway.enabled=true,gateway.externalServiceType=LoadBalancer,allocator.enabled=true")
        header = (ROOT / "scenarios/simulation/chart.h").read_text()
        simulated = dict(re.findall(r'\.name = "(\w+)",([^;]*);', header))
        deployed = {manifest["metadata"]["name"].removeprefix("scrim-"): manifest["spec"]["template"]["spec"]
                    for manifest in manifests if manifest["kind"] == "Deployment"}
        self.assertEqual(simulated.keys(), deployed.keys())
        for name, pod in deployed.items():
            container, = (one for one in pod["containers"] if one["name"] != "envoy")
            flags = dict(flag.partition("=")[::2] for flag in container["args"])
            enabled = ", ".join(str(part == flags.get("--enable")).lower() for part in ("gateway", "gameservers", "apiserver"))
            self.assertEqual(re.findall(r"\.enabled = {{(.*?)}}", simulated[name]), [enabled] if "--enable" in flags else [])
            times = {"pre_stop_sleep": "0", "stop_delay": "0", "grace_period": "30"} | dict(re.findall(r"\.(\w+) = (\d+)s", simulated[name]))
            self.assertEqual(times, {"pre_stop_sleep": str(container.get("lifecycle", {}).get("preStop", {}).get("sleep", {}).get("seconds", 0)),
                                     "stop_delay": flags.get("--stop-delay", flags.get("--readiness-shutdown-duration", "0s")).removesuffix("s"),
                                     "grace_period": str(pod.get("terminationGracePeriodSeconds", 30))}, name)

    def test_prometheus_is_told_of_a_moved_port(self):
        manifests = rendered("--set=apiserver.httpPort=8090", r"--set-string=podAnnotations.prometheus\.io/port=8080")
        self.assertEqual({manifest["metadata"]["name"]: manifest["spec"]["template"]["metadata"]["annotations"]["prometheus.io/port"]
                          for manifest in manifests if manifest["kind"] == "Deployment"}, {"scrim-apiserver": "8090", "scrim-controller": "8080"})

    def test_values_reused_from_the_last_release_give_the_defaults(self):
        newer = "apiserver.hostNetwork apiserver.port apiserver.httpPort nodeAffinity gateway.accessLog gateway.drainSeconds gateway.externalTrafficPolicy"
        newer += " gateway.envoy.maxHeapMiB images.digests handover metrics priorityClass logLevel podLabels affinity topologySpreadConstraints disruptionBudget"
        allocator = [f"allocator.{key}" for key in yaml.safe_load((CHART / "values.yaml").read_text())["allocator"] if key != "enabled"]

        def without(names, *options):
            manifests = rendered("--set=gateway.enabled=true,certManager.enabled=true", *options, *(f"--set={name}=null" for name in names))
            return [{**manifest, "data": list(manifest["data"])} if manifest["kind"] == "Secret" else manifest for manifest in manifests]

        self.assertEqual(without([*newer.split(), "allocator"]), without([]))
        self.assertEqual(without([*newer.split(), *allocator], "--set=allocator.enabled=true"), without([], "--set=allocator.enabled=true"))


class Lifetime(NodesCase):
    def keys(self):
        return self.cluster.call("GET", f"/api/v1/namespaces/{NAMESPACE}/secrets/scrim-apiserver")["data"]

    def allocate(self):
        reply = self.cluster.call("POST", "/apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations", {"spec": {}})
        return reply["status"]["state"] == "Allocated" and reply

    def may(self, account, *request):
        try:
            return self.cluster.kubectl("auth", "can-i", f"--as=system:serviceaccount:{account}", *request) == "yes\n"
        except AssertionError:
            return False

    def allocate_from_outside(self, terminal, host):
        """The status of a request with the files that the manual's commands have saved."""
        return run("curl", "-so/dev/null", "-w%{http_code}", "--cacert", "tls-ca.crt", "--cert", "tls.crt", "--key", "tls.key", "-d", '{"namespace": "empty"}',
                   "--connect-to", f"::{self.runner.of('allocator')[0].address}:8443", f"https://{host}/gameserverallocation", cwd=terminal.folder).stdout

    def allocator_certificate(self):
        return secret_files(self.cluster, NAMESPACE, "allocator-tls")["tls.crt"].read_text()

    def assert_queries_find_their_series(self):
        self.cluster.apply({"apiVersion": "autoscaling.agones.dev/v1", "kind": "FleetAutoscaler", "metadata": {"name": "sample"},
                            "spec": {"fleetName": "sample", "policy": {"type": "Buffer", "buffer": {"bufferSize": 2, "maxReplicas": 3}}}})
        servers = "/apis/agones.dev/v1/namespaces/default/gameservers"
        for state in ("Unhealthy", "Error"):
            self.cluster.call("POST", servers, game_server(state.lower()))
            self.cluster.call("PATCH", f"{servers}/{state.lower()}", {"status": {"state": state}})
        labels = {pod["metadata"]["name"]: pod["metadata"]["labels"] for pod in self.cluster.call("GET", f"/api/v1/namespaces/{NAMESPACE}/pods")["items"]}

        def all_are_served():
            self.assertEqual(missing_from([series for name, pod in self.runner.pods.items() for series in scrape(pod, labels[name])]), set())
            return True

        eventually(all_are_served)
        self.cluster.kubectl("delete", "fleetautoscaler/sample", "gameserver/unhealthy", "gameserver/error")

    def test_from_install_to_uninstall_as_the_manual_says(self):
        images, install, allocator, gateway, uninstall = commands_in("docs/deploying.md")
        terminal = Terminal(KUBECONFIG=self.cluster.admin, REGISTRY="registry.example")
        self.cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE, "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}})
        terminal.run(images)
        terminal.run(install.replace("--wait", f"--wait '{SHARED_NETWORK}'"))
        self.admit_sidecars("default")
        self.assertEqual([len(self.runner.of(name)) for name in ("controller", "apiserver")], [2, 2])
        self.cluster.kubectl("apply", "-f", ROOT / "examples/fleet.yaml")
        self.cluster.kubectl("wait", "fleet/sample", "--for=jsonpath={.status.readyReplicas}=3", TIMEOUT)
        match = eventually(self.allocate)
        self.assertEqual(say(match, "hello"), "ACK: hello\n")
        self.assertIn("registry.example/scrim-sidecar:", self.cluster.kubectl("get", "pods", "-o", "yaml"))

        # The chart refuses to replace a Secret that it has not made, even when told to take ownership.
        self.cluster.kubectl("-n", NAMESPACE, "create", "secret", "generic", "allocator-client-ca")
        with self.assertRaisesRegex(AssertionError, "allocator-client-ca is not this release's"):
            terminal.run(allocator.replace("--wait", "--take-ownership"))
        self.cluster.kubectl("-n", NAMESPACE, "delete", "secret", "allocator-client-ca")
        terminal.run(allocator.replace("--wait", "--wait --set=allocator.args={--readiness-shutdown-duration=0s}"))
        self.assertEqual([self.allocate_from_outside(terminal, host) for host in ("allocator.example.com", "10.7.0.1")], ["429", "000"])
        self.assert_queries_find_their_series()
        certificate = self.allocator_certificate()

        self.assertTrue(self.may("default:agones-sdk", "patch", "gameservers.agones.dev"))
        for account, *request in [("default:agones-sdk", "patch", "gameservers.agones.dev", "-n", "kube-system"),
                                  (f"{NAMESPACE}:scrim-controller", "get", "secrets", "-n", NAMESPACE),
                                  (f"{NAMESPACE}:scrim-controller", "update", "leases", "-n", "kube-system"),
                                  (f"{NAMESPACE}:scrim-allocator", "get", "secrets", "-n", NAMESPACE),
                                  (f"{NAMESPACE}:scrim-allocator", "delete", "gameservers.agones.dev"),
                                  (f"{NAMESPACE}:scrim-apiserver", "create", "pods")]:
            self.assertFalse(self.may(account, *request), (account, request))

        keys, port = self.keys(), new_port()
        pair = self.cluster.ca.issue("/CN=games", "DNS:web.default.svc")
        self.addCleanup(HttpBackend("10.9.0.1", port).shutdown)
        self.cluster.apply(service("default", "web", {"http": 80}), endpoint_slice("default", "web", {"http": port}, ["10.9.0.1"]))
        self.cluster.kubectl("-n", NAMESPACE, "create", "secret", "tls", "games", f"--cert={pair.cert}", f"--key={pair.key}")
        terminal.run(gateway)
        self.assertEqual((self.keys(), self.allocator_certificate()), (keys, certificate))
        tls = self.cluster.ca.client_context()
        tls.check_hostname = False
        connection = http.client.HTTPSConnection(self.runner.of("gateway")[0].address, 1080, timeout=PATIENCE, context=tls)
        self.assertEqual(get(1080, headers={"Host": "web.default.svc"}, connection=connection)[0], 200)
        self.assertNotIn("forbidden", "".join(pod.log() for pod in self.runner.pods.values()))

        # A new address is added with no change to what the matchmaker has.
        upgrade = ("upgrade", "scrim", CHART, "-n", NAMESPACE, "--reuse-values")
        self.cluster.helm(*upgrade, "--set=allocator.ipAddresses={10.7.0.1}")
        self.runner.of("allocator")[0].fill_volumes()
        eventually(lambda: self.allocate_from_outside(terminal, "10.7.0.1") == "429")
        # A pair that the user has put in its place stays.
        self.cluster.call("PATCH", f"/api/v1/namespaces/{NAMESPACE}/secrets/allocator-tls",
                          {"stringData": {"tls.crt": pair.cert.read_text(), "tls.key": pair.key.read_text()}})
        self.cluster.helm(*upgrade)
        self.assertEqual(self.allocator_certificate(), pair.cert.read_text())

        before = self.cluster.kubectl("get", "gameservers,pods,fleets,serviceaccounts", "-o", "jsonpath={..uid}")
        terminal.run(uninstall)
        self.assertNotIn("agones", self.cluster.kubectl("get", "apiservices", "-o", "jsonpath={.items[?(@.spec.service)].metadata.name}"))
        self.assertEqual(self.cluster.kubectl("get", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "-o", "name"), "")
        # Kubernetes looks again only after minutes at a namespace whose Pods have a long grace period.
        eventually(lambda: not self.cluster.call("GET", f"/api/v1/namespaces/{NAMESPACE}/pods")["items"])
        # https://github.com/agones-dev/agones/issues/4381
        self.cluster.kubectl("delete", "namespace", NAMESPACE, TIMEOUT)
        self.assertEqual(self.cluster.kubectl("get", "gameservers,pods,fleets,serviceaccounts", "-o", "jsonpath={..uid}"), before)
        self.assertEqual(say(match, "EXIT"), "ACK: EXIT\n")
        eventually(lambda: "Shutdown" in self.cluster.kubectl("get", "gameserver", match["status"]["gameServerName"]))
