"""Agones's own example manifests, unchanged, in scenarios."""

import json
import sys
import unittest

import yaml

from programs import ROOT, InFolder, scrim

EXAMPLES = ROOT.parent / "shared/data/agones/v1"


def examples(kind):
    return [path for path in sorted(EXAMPLES.glob("*.yaml")) if yaml.safe_load(path.read_text())["kind"] == kind]


class Examples(InFolder):
    def passes(self, *steps, **header):
        result = scrim("run", self.write("s.json", json.dumps({"scenario": 1, "steps": steps, **header})), "--seeds=2")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_every_gameserver_becomes_ready_on_each_product(self):
        """The one with a Static port is a development server, which Autopilot's rules spare."""
        self.assertEqual(len(examples("GameServer")), 5)
        for path in examples("GameServer"):
            for product in ("generic", "gke-autopilot"):
                with self.subTest(path=path.name, product=product):
                    self.passes({"apply": str(path), "as": "server"},
                                {"expect": {"ref": "gs/$server", "has": {"status": {"state": "Ready", "ports": [{"port": {"$gte": 7000}}]}}}},
                                controller=[f"--cloud-product={product}"])

    def test_every_fleet_fills_up(self):
        paths = [*examples("Fleet"), EXAMPLES.parent / "v1alpha1/fleet.yaml"]
        self.assertEqual(len(paths), 5)
        for path in paths:
            fleet = yaml.safe_load(path.read_text())
            ref = "fleet/" + fleet["metadata"]["name"]
            with self.subTest(path=path):
                self.passes({"apply": str(path)},
                            {"expect": {"ref": ref, "has": {"status": {"readyReplicas": fleet["spec"]["replicas"]}}}},
                            {"patch": {"ref": ref, "merge": {"spec": {"replicas": 3}}}},
                            {"expect": {"ref": "gs", "has": {"status": {"state": "Ready"}}, "count": 3}})

    def test_every_autoscaler_scales_its_fleet(self):
        """A server of fleet.yaml holds 10 rooms and 1,000 players, which is above that policy's maxCapacity."""
        wanted = {"fleetautoscaler.yaml": 10, "counterfleetautoscaler.yaml": 1, "listfleetautoscaler.yaml": 1, "simple-fleetautoscaler.yaml": 2}
        self.assertCountEqual([path.name for path in examples("FleetAutoscaler")], wanted)
        for name, replicas in wanted.items():
            with self.subTest(name):
                self.passes({"apply": str(EXAMPLES / ("simple-fleet.yaml" if "simple" in name else "fleet.yaml")), "as": "fleet"},
                            {"patch": {"ref": "fleet/$fleet", "merge": {"spec": {"replicas": 4}}}},
                            {"expect": {"ref": "fleet/$fleet", "has": {"status": {"readyReplicas": 4}}}},
                            {"apply": str(EXAMPLES / name), "as": "scaler"},
                            {"expect": {"ref": "fas/$scaler", "has": {"status": {"ableToScale": True, "desiredReplicas": replicas}}}},
                            {"expect": {"ref": "gs", "has": {"status": {"state": "Ready"}}, "count": replicas}})


if __name__ == "__main__":
    if not EXAMPLES.exists():
        print("skipped: ../shared/data is absent")
        sys.exit(77)
    unittest.main()
