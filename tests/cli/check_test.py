"""`scrim check`, as a user runs it."""

import json
import re
import unittest

import yaml

from programs import ROOT, InFolder, scrim

EXAMPLES = ROOT.parent / "shared/data/agones/v1"
FLEET = yaml.safe_load((ROOT / "examples/fleet.yaml").read_text())


def deployment(name, version="1.60.0", **env):
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "namespace": "agones-system"},
            "spec": {"template": {"spec": {"priorityClassName": "high", "containers": [
                {"image": f"{name}:{version}", "env": [{"name": key, "value": value} for key, value in env.items()]}]}}}}


def allocator_service(name, target, **spec):
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "namespace": "agones-system"},
            "spec": {"selector": {"multicluster.agones.dev/role": "allocator"}, "ports": [{"name": "grpc", "port": 443, "targetPort": target}], **spec}}


def autoscaler(**policy):
    return {"apiVersion": "autoscaling.agones.dev/v1", "kind": "FleetAutoscaler", "metadata": {"name": "scaler"}, "spec": {"fleetName": "a", "policy": policy}}


def fleet(**spec):
    return {**FLEET, "spec": {"template": {"spec": {**FLEET["spec"]["template"]["spec"], **spec}}}}


class Check(InFolder):
    def check(self, *objects, flags=()):
        return scrim("check", self.write("dump.yaml", "\n---\n".join(map(json.dumps, objects))).name, *flags, cwd=self.folder)

    def test_what_is_supported_passes(self):
        result = self.check(FLEET, deployment("agones-controller", FEATURE_GATES="ScheduledAutoscaler=true&PortRanges=true&WasmAutoscaler=false"), deployment("agones-extensions"))
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "1 object checked, 0 things not supported\n", ""))

    def test_webhook_schedule_and_chain_autoscalers_pass(self):
        webhook = {"type": "Webhook", "webhook": {"url": "http://scaler.example/scale"}}
        schedule = {"type": "Schedule", "schedule": {"activePeriod": {"timezone": "Asia/Tokyo", "startCron": "0 18 * * *", "duration": "4h"},
                                                     "policy": {"type": "Buffer", "buffer": {"bufferSize": 5, "maxReplicas": 50}}}}
        result = self.check(autoscaler(**webhook), autoscaler(**schedule), autoscaler(type="Chain", chain=[{"id": "a", **schedule}, {"id": "b", **webhook}]))
        self.assertEqual((result.returncode, result.stdout), (0, "3 objects checked, 0 things not supported\n"))

    def test_lists_everything_with_its_place(self):
        result = self.check(
            deployment("agones-ping"), deployment("agones-controller", "1.45.0", FEATURE_GATES="WasmAutoscaler=true", STACKDRIVER_EXPORTER="true"),
            autoscaler(type="Wasm"),
            {"apiVersion": "multicluster.agones.dev/v1", "kind": "GameServerAllocationPolicy", "metadata": {"name": "far"}},
            {"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation", "spec": {"selectors": [{"players": {"minAvailable": 1}}]}},
            fleet(newer=1), fleet(template={"spec": {"nodeSelector": {"kubernetes.io/os": "windows"}}}))
        self.assertEqual(result.returncode, 1, result.stderr)
        for line in ("1:1: deployment agones-system/agones-ping: Scrim has no ping service", "3:1: .*gate WasmAutoscaler has no effect",
                     "3:1: .*only to Prometheus", '5:1: fleetautoscaler scaler: spec.policy.type: the policy "Wasm" is not supported',
                     "3:1: .*older than 1.56.*SidecarContainers", "13:1: .*Windows",
                     "7:1: .*no multi-cluster allocation", r"9:1: .*selectors\[0\].players: Scrim does not select by players", "11:1: fleet sample: spec.template.spec.newer: .*drops it"):
            self.assertRegex(result.stdout, f"(?m)^dump.yaml:{line}")

    def test_judges_by_agoness_settings_and_hands_them_to_the_chart(self):
        voice = fleet(ports=[{"containerPort": 1, "range": "voice"}])
        self.assertIn('no port range "voice"', self.check(voice).stdout)
        account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "agones-sdk", "namespace": "empty", "annotations": {"role": "a", "meta.helm.sh/release-name": "b"}}}
        controller = deployment("agones-controller", ADDITIONAL_PORT_RANGES='{"voice":[9000,9100]}', MAX_PORT="7500", SIDECAR_CPU_REQUEST="30m")
        self.assertEqual(self.check(voice, account, controller, flags=["--values=values.yaml"]).returncode, 0)
        values = yaml.safe_load((self.folder / "values.yaml").read_text())["gameservers"]
        self.assertEqual((values["namespaces"], values["maxPort"], values["additionalPortRanges"]), (["default", "empty"], 7500, {"voice": [9000, 9100]}))
        self.assertIn("--sidecar-cpu-request=30m", values["args"])
        self.assertEqual(values["accountAnnotations"], {"empty": {"role": "a"}})
        self.assertIn("\npriorityClassName: high", (self.folder / "values.yaml").read_text())

    def test_host_network_is_carried_over_on_ports_that_agones_leaves_free(self):
        extensions = deployment("agones-extensions")
        pod = extensions["spec"]["template"]["spec"]
        pod.update(hostNetwork=True, dnsPolicy="ClusterFirstWithHostNet")
        pod["containers"][0]["ports"] = [{"containerPort": 8090}, {"containerPort": 8101}]
        extensions["spec"]["replicas"] = 3
        result = self.check(extensions, deployment("agones-controller", MAX_PORT="8099"), flags=["--values=values.yaml"])
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertIn("let the control plane reach 8102", result.stdout)
        self.assertEqual(yaml.safe_load((self.folder / "values.yaml").read_text())["apiserver"],
                         {"hostNetwork": True, "httpPort": 8100, "port": 8102, "replicas": 3})

    def values_of(self, *objects):
        result = self.check(*objects, flags=["--values=values.yaml"])
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return yaml.safe_load((self.folder / "values.yaml").read_text())

    def test_each_component_keeps_its_own_placement_labels_and_log_level(self):
        controller, extensions = deployment("agones-controller", LOG_LEVEL="Warning"), deployment("agones-extensions", LOG_LEVEL="info")
        controller["spec"]["template"]["metadata"] = {"labels": {"app": "agones", "release": "agones"}, "annotations": {"mesh": "on", "prometheus.io/scrape": "true"}}
        pod = extensions["spec"]["template"]["spec"]
        pod.update(nodeSelector={"pool": "a"}, topologySpreadConstraints=[{"topologyKey": "zone", "labelSelector": {}}])
        del pod["priorityClassName"]
        values = self.values_of(controller, extensions)
        self.assertEqual(values["metrics"], {"annotations": True})
        self.assertEqual(values["controller"], {"logLevel": "warn", "podLabels": {"app": "agones"}, "podAnnotations": {"mesh": "on"}})
        self.assertEqual(values["apiserver"], {"nodeSelector": {"pool": "a"}, "priorityClassName": "", "topologySpreadConstraints": [{"topologyKey": "zone"}]})

    def test_the_allocator_keeps_its_namespace_service_and_secrets(self):
        allocator = deployment("agones-allocator", GRPC_PORT="9443", DISABLE_MTLS="true", DISABLE_TLS="false", HTTP_UNALLOCATED_STATUS_CODE="503")
        allocator["spec"]["template"]["spec"]["volumes"] = [{"name": "tls", "secret": {"secretName": "allocator-tls"}}]
        service = allocator_service("front", 9443, type="LoadBalancer", loadBalancerSourceRanges=["10.0.0.0/8"], clusterIP="10.96.0.9")
        service["metadata"].update(labels={"component": "allocator"}, annotations={"internal": "yes", "meta.helm.sh/release-name": "agones"})
        values = self.values_of(allocator_service("metrics", 8080), allocator_service("second", 9443), allocator, service, deployment("agones-controller"))
        self.assertEqual(values["allocator"], {
            "enabled": True, "namespace": "agones-system", "restPort": 0, "grpcPort": 9443, "disableMTLS": True, "disableTLS": False,
            "generateTLS": False, "generateClientTLS": False, "args": ["--http-unallocated-status-code=503"],
            "service": {"name": "front", "type": "LoadBalancer", "annotations": {"internal": "yes"}, "loadBalancerSourceRanges": ["10.0.0.0/8"],
                        "ports": service["spec"]["ports"]}})

        allocator["spec"]["template"]["spec"]["volumes"][0]["secret"]["secretName"] = "ours"
        service["spec"].update(publishNotReadyAddresses=True)
        self.assertEqual(re.findall(r": ([\w ]*) is not carried over", self.check(allocator, service, FLEET).stdout), ["the volume tls", "publishNotReadyAddresses"])
        self.assertIn("the input lacks its Service", self.check(allocator, allocator_service("metrics", 8080), FLEET).stdout)
        self.assertRegex(self.check(deployment("agones-allocator", GRPC_PORT="grpc"), FLEET).stderr, "dump.yaml:1:1: .*GRPC_PORT")

    def test_a_newer_agones_gets_a_note(self):
        result = self.check(deployment("agones-controller", "1.61.0"))
        self.assertEqual(result.returncode, 0)
        self.assertIn("newer than 1.60", result.stdout)

    def test_every_setting_that_is_not_carried_over_is_named(self):
        controller, extensions = deployment("agones-controller", NUM_WORKERS="200", HTTPS_PROXY="secret", SIDECAR_IMAGE="team/sdk:1"), deployment("agones-extensions", CLOUD_PRODUCT="generic")
        pod = controller["spec"]["template"]
        pod["spec"].update(hostNetwork=True, hostAliases=[{}], dnsPolicy="ClusterFirst", affinity={"podAntiAffinity": {}}, volumes=[{"name": "own"}])
        pod["spec"]["containers"][0]["env"].append({"name": "MIN_PORT", "valueFrom": {"configMapKeyRef": {}}})
        pod["spec"]["containers"].append({"name": "agent"})
        result = self.check(controller, extensions)
        self.assertEqual(result.returncode, 1)
        self.assertCountEqual(re.findall(r"agones-\w+: (.*) is not carried over", result.stdout), [
            "HTTPS_PROXY", "a sidecar image of your own", "hostNetwork", "hostAliases", "affinity.podAntiAffinity", "the volume own",
            "MIN_PORT, whose value is not in the Deployment,", "the container agent", "CLOUD_PRODUCT, which differs from the controller's,"])
        self.assertIn("settings of their own: NUM_WORKERS, SIDECAR_IMAGE\n", result.stdout)
        self.assertNotIn("secret", result.stdout)

    def test_input_that_shows_nothing_is_no_pass(self):
        for result, complaint in [(self.check(deployment("web")), "nothing of Agones's"), (self.check(FLEET, flags=["--values=v"]), "needs the Deployment"),
                                  (self.check(deployment("agones-controller"), flags=["--values=./dump.yaml"]), "would be overwritten"), (self.check({"kind": "Fleet"}), "dump.yaml:1:1")]:
            self.assertEqual(result.returncode, 2)
            self.assertIn(complaint, result.stderr)

    @unittest.skipUnless(EXAMPLES.exists(), "../shared/data is absent")
    def test_agoness_own_fleets_pass(self):
        result = scrim("check", *(path for path in EXAMPLES.glob("*fleet*.yaml") if "autoscaler" not in path.name))
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)


if __name__ == "__main__":
    unittest.main()
