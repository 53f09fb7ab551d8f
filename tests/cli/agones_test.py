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
        result = scrim("run", self.write("s.json", json.dumps({"scenario": 1, "steps": steps, **header})), "--seeds=5")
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


if __name__ == "__main__":
    if not EXAMPLES.exists():
        print("skipped: ../shared/data is absent")
        sys.exit(77)
    unittest.main()
