"""The contract suite, and `scrim run --cluster`, on a real API server."""

import datetime
import json
import os
import signal
import unittest

from cluster import Cluster, service
from peers import BIN, BUILD, PATIENCE, ROOT, Process, eventually, new_path, run

SUITE = ROOT / "scenarios/suite"


class OwnCluster(unittest.TestCase):
    controller_manager = True

    @classmethod
    def setUpClass(cls):
        cls.cluster = Cluster(cls.controller_manager)
        cls.addClassCleanup(cls.cluster.stop)

    def scrim(self, *arguments):
        return run(BIN / "scrim", "run", "--cluster", self.cluster.admin, *arguments)

    def scenario(self, *steps, **header):
        return new_path("scenario.json", json.dumps({"scenario": 1, "steps": steps, **header}))


class WithControllerManager(OwnCluster):
    def test_contract_suite(self):
        self.cluster.install_crds()
        result = run(BUILD / "tests/contract_tests", env={**os.environ, "CONTRACT_KUBECONFIG": str(self.cluster.admin)})
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertIn("widgets.contract.example", self.cluster.kubectl("get", "crd"))


class BareApiServer(OwnCluster):
    controller_manager = False

    def test_scenario_that_needs_controllers_is_skipped_and_a_namespace_is_removed(self):
        before = self.cluster.inventory()
        result = self.scrim(SUITE / "cluster/deletion-cascades.yaml", SUITE / "namespaces/star-watches-every-namespace.yaml")
        self.assertIn("needs a kube-controller-manager for its Deployment", result.stdout)
        self.assertEqual(result.stdout.splitlines()[-1], "1 passed, 0 failed, 1 skipped")
        self.assertEqual(self.cluster.inventory(), before)

    def test_foreign_object_is_neither_changed_nor_routed(self):
        foreign = service("default", "foreign", {"main": 80}, type="ExternalName", externalName="a.example")
        self.cluster.apply(foreign)
        self.addCleanup(self.cluster.kubectl, "delete", "svc/foreign")
        before = self.cluster.kubectl("get", "svc/foreign", "-oyaml")
        for step in ({"apply": foreign}, {"delete": {"ref": "svc/foreign"}},
                     {"patch": {"ref": "svc/foreign", "merge": {"metadata": {"labels": {"a": "b"}}}}}):
            result = self.scrim(self.scenario(step))
            self.assertEqual(result.returncode, 1)
            self.assertIn("was not made by this run", result.stdout)
        self.assertEqual(self.scrim(self.scenario({"request": {"host": "foreign", "status": 404}})).returncode, 0)
        self.assertEqual(self.cluster.kubectl("get", "svc/foreign", "-oyaml"), before)

    def test_cluster_with_another_controller_is_refused(self):
        now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        for name, labels in (("agones-controller-lock", {}), ("any-name", {"app.kubernetes.io/managed-by": "scrim"})):
            self.cluster.apply({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "spec": {"holderIdentity": "x", "renewTime": now},
                                "metadata": {"namespace": "kube-system", "name": name, "labels": labels}})
            result = self.scrim(self.scenario({"advance": "1s"}))
            self.cluster.kubectl("-n", "kube-system", "delete", "lease", name)
            self.assertEqual(result.returncode, 2)
            self.assertIn(f"another game-server controller runs here (see Lease kube-system/{name})", result.stderr)

    def test_missing_crd_says_what_to_install(self):
        result = self.scrim(self.scenario({"apply": str(SUITE / "manifests/duel.yaml")}))
        self.assertIn("install the CustomResourceDefinition gameservers.agones.dev", result.stdout)

    def test_interrupted_run_removes_what_it_made(self):
        before = self.cluster.inventory()
        held = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "held", "finalizers": ["a.example/f"]}}
        process = Process(BIN / "scrim", "run", "--cluster", self.cluster.admin, self.scenario(
            {"apply": held, "namespace": "own"}, {"patch": {"ref": "cm/held", "namespace": "own", "merge": {"metadata": {"labels": None}}}},
            {"apply": service("own", "last", {"main": 80})}, {"advance": "1h"}))
        eventually(lambda: "service/last" in self.cluster.inventory())
        process.process.send_signal(signal.SIGINT)
        self.assertEqual(process.process.wait(PATIENCE), 1)
        self.assertEqual(self.cluster.inventory(), before)
