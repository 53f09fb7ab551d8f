"""What the chart's values make, by `helm template` alone."""

import base64
import unittest

import yaml

from certificates import Authority
from chart import CHART, NAMESPACE, rendered
from peers import new_path, run

COMPONENTS = ("controller", "apiserver", "allocator", "gateway")


def render(values=""):
    """Each manifest of a chart with all four components, by kind and name."""
    manifests = rendered("--set=allocator.enabled=true,gateway.enabled=true", "-f", new_path("values.yaml", values))
    return {(manifest["kind"], manifest["metadata"]["name"]): manifest for manifest in manifests}


def pod_of(manifests, component):
    return manifests["Deployment", f"scrim-{component}"]["spec"]["template"]


def secrets_of(manifests):
    return {name: {key: base64.b64decode(content).decode() for key, content in manifest["data"].items()}
            for (kind, name), manifest in manifests.items() if kind == "Secret" and "allocator" in name}


class Allocator(unittest.TestCase):
    def test_is_absent_unless_asked_for(self):
        self.assertEqual([manifest for manifest in rendered() if "allocator" in manifest["metadata"]["name"]], [])

    def test_has_mutual_tls_with_agoness_secrets_and_every_name(self):
        studio = Authority().cert.read_text()
        manifests = render(f"""
            allocator:
              dnsNames: [eu.example]
              ipAddresses: [10.7.0.1]
              clientCAs: {{studio.pem: "{studio.encode("unicode_escape").decode()}"}}
              service: {{type: LoadBalancer, loadBalancerIP: 10.7.0.2, annotations: {{internal: "yes"}}}}""")
        secrets, pod = secrets_of(manifests), pod_of(manifests, "allocator")
        self.assertNotIn("--disable", str(pod))
        self.assertEqual([volume["secret"]["secretName"] for volume in pod["spec"]["volumes"]], ["allocator-tls", "allocator-client-ca"])
        self.assertEqual(secrets["allocator-client-ca"], {"allocator-client.default.crt": secrets["allocator-client.default"]["tls.crt"], "studio.pem": studio})
        self.assertEqual(manifests["Secret", "allocator-client.default"]["metadata"]["namespace"], "default")
        ca, server = new_path("ca", secrets["allocator-tls-ca"]["tls-ca.crt"]), new_path("server", secrets["allocator-tls"]["tls.crt"])
        for *name, status in (("-verify_hostname", f"agones-allocator.{NAMESPACE}.svc.cluster.local", 0), ("-verify_hostname", "eu.example", 0),
                              ("-verify_ip", "10.7.0.1", 0), ("-verify_ip", "10.7.0.2", 0), ("-verify_hostname", "us.example", 2)):
            self.assertEqual(run("openssl", "verify", "-purpose", "sslserver", "-CAfile", ca, *name, server).returncode, status, name)
        service = manifests["Service", "agones-allocator"]
        self.assertEqual(service["metadata"]["annotations"], {"internal": "yes"})
        self.assertLessEqual(service["spec"].pop("selector").items(), pod["metadata"]["labels"].items())
        self.assertEqual(service["spec"], {"type": "LoadBalancer", "loadBalancerIP": "10.7.0.2", "ports": [{"name": "https", "port": 443, "targetPort": 8443}]})

    def test_without_tls_it_has_no_secrets_and_a_protocol_can_be_off(self):
        manifests = render("allocator: {disableTLS: true, grpcPort: 0, restPort: 9000}")
        pod = pod_of(manifests, "allocator")["spec"]
        self.assertEqual((secrets_of(manifests), pod.get("volumes")), ({}, None))
        self.assertLess({"--disable-tls", "--disable-mtls", "--grpc-port=-1", "--http-port=9000"}, set(pod["containers"][0]["args"]))
        self.assertEqual(manifests["Service", "agones-allocator"]["spec"]["ports"], [{"name": "http", "port": 443, "targetPort": 9000}])

    def test_on_standby_agoness_service_does_not_lead_to_it(self):
        manifests = render("{standby: true, allocator: {namespace: agones-system, generateTLS: false, generateClientTLS: false}}")
        self.assertEqual(secrets_of(manifests), {})
        self.assertNotIn(("Service", "agones-allocator"), manifests)
        self.assertNotIn("multicluster.agones.dev/role", pod_of(manifests, "allocator")["metadata"]["labels"])
        self.assertEqual(manifests["ClusterRoleBinding", "scrim-allocator"]["subjects"][0]["namespace"], "agones-system")


class Components(unittest.TestCase):
    def test_each_has_the_shared_settings_unless_it_has_its_own(self):
        digest = "sha256:" + "a" * 64
        manifests = render(f"""
            images: {{digests: {{controller: "{digest}", sidecar: "{digest.replace("aa", "bb")}"}}}}
            priorityClass: {{create: true}}
            tolerations: [{{key: system}}]
            nodeAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: []}}
            controller: {{logLevel: debug, tolerations: [], priorityClassName: own, podLabels: {{team: a}}, disruptionBudget: {{enabled: false}}}}
            apiserver: {{affinity: {{podAntiAffinity: {{}}}}, nodeSelector: {{pool: a}}, disruptionBudget: {{minAvailable: 50%}}}}
            allocator: {{topologySpreadConstraints: [{{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}}]}}""")
        pods = [pod_of(manifests, component)["spec"] for component in COMPONENTS]
        self.assertEqual([pod["priorityClassName"] for pod in pods], ["own", *["scrim-system"] * 3])
        self.assertEqual(manifests["PriorityClass", "scrim-system"]["value"], 1000000)
        self.assertEqual([pod.get("tolerations") for pod in pods], [None, *[[{"key": "system"}]] * 3])
        self.assertEqual([len(pod["affinity"]) for pod in pods], [1, 2, 1, 1])
        self.assertEqual([*pods[0]["nodeSelector"], *pods[1]["nodeSelector"]], ["kubernetes.io/os", "pool"])
        self.assertEqual([[flag for flag in pod["containers"][0]["args"] if "log-level" in flag] for pod in pods], [["--log-level=debug"], [], [], []])
        self.assertEqual([pod_of(manifests, component)["metadata"]["labels"].get("team") for component in COMPONENTS], ["a", None, None, None])
        spread, = pods[2]["topologySpreadConstraints"]
        self.assertEqual((spread["topologyKey"], spread["labelSelector"]), ("zone", manifests["Deployment", "scrim-allocator"]["spec"]["selector"]))
        budgets = [manifests.get(("PodDisruptionBudget", f"scrim-{component}"), {}).get("spec", {}) for component in COMPONENTS]
        self.assertEqual([(budget.get("minAvailable"), budget.get("maxUnavailable")) for budget in budgets], [(None, None), ("50%", None), (None, 1), (None, 1)])
        for pod in pods:
            self.assertRegex(pod["containers"][0]["image"], f"^scrim-controller:[\\d.]+@{digest}$")
        self.assertRegex(str(pods[0]), r"--sidecar-image=scrim-sidecar:[\d.]+@sha256:b{64}'")

    def test_prometheus_finds_each_port_and_gets_the_alerts_and_the_dashboard(self):
        manifests = render("""
            {apiserver: {httpPort: 8090}, allocator: {namespace: agones-system}, gateway: {podAnnotations: {prometheus.io/scrape: "false"}},
             metrics: {serviceMonitor: {enabled: true, labels: {release: ours}}, prometheusRule: {enabled: true}, dashboard: {enabled: true}}}""")
        annotations = [pod_of(manifests, component)["metadata"]["annotations"] for component in COMPONENTS]
        self.assertEqual([(one["prometheus.io/scrape"], one["prometheus.io/port"]) for one in annotations],
                         [("true", "8080"), ("true", "8090"), ("true", "8080"), ("false", "8080")])
        monitor = manifests["ServiceMonitor", "scrim"]
        self.assertEqual(monitor["metadata"]["labels"]["release"], "ours")
        ports = [endpoint["port"] for endpoint in monitor["spec"]["endpoints"] if endpoint["honorLabels"]]
        scraped = [(service["spec"]["selector"]["app.kubernetes.io/component"], port["port"])
                   for (kind, _), service in manifests.items()
                   if kind == "Service" and service["metadata"]["namespace"] in monitor["spec"]["namespaceSelector"]["matchNames"]
                   and monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
                   for port in service["spec"]["ports"] if port["name"] in ports]
        self.assertCountEqual(scraped, [("controller", 8080), ("apiserver", 8090), ("allocator", 8080), ("gateway", 8080), ("gateway", 9102)])
        self.assertEqual(manifests["PrometheusRule", "scrim"]["spec"], yaml.safe_load((CHART / "files/alerts.yaml").read_text()))
        self.assertEqual(manifests["ConfigMap", "scrim-dashboard"]["data"], {"scrim.json": (CHART / "files/dashboard.json").read_text()})
        for values in ("metrics: {annotations: false}", "{standby: true, metrics: {serviceMonitor: {enabled: true}}}"):
            self.assertNotRegex(str(render(values)), "prometheus.io|ServiceMonitor")

    def test_a_bad_value_is_named(self):
        for values, complaint in (
                ("logLevel: loud", "logLevel"),
                ("images: {digests: {sidecar: latest}}", "digests/sidecar"),
                ("gateway: {disruptionBudget: {minAvailable: 1, maxUnavailable: 1}}", "gateway/disruptionBudget"),
                ("podLabels: {app.kubernetes.io/name: ours}", "podLabels may not have app.kubernetes.io/name"),
                ("allocator: {restPort: 0, grpcPort: 0}", "would serve nothing"),
                ("allocator: {restPort: 8080}", "must differ from restPort"),
                ("allocator: {grpcPort: 9443}", "service.ports must say"),
                ("allocator: {service: {ports: [{name: a, port: 443, targetPort: 8080}]}}", "targetPort 8080 is neither"),
                ("allocator: {service: {loadBalancerIP: 10.7.0.2}}", "needs the type LoadBalancer"),
                ("allocator: {generateTLS: false, dnsNames: [a]}", "certificate that the chart makes"),
                ("allocator: {clientCAs: {a.crt: /a/path}}", "clientCAs/a.crt"),
                ("allocator: {disableMTLS: true, clientCAs: {a.crt: -----BEGIN CERTIFICATE-----}}", "needs mutual TLS")):
            with self.subTest(values), self.assertRaisesRegex(AssertionError, complaint):
                render(values)
