"""The fake API and kube-apiserver take and refuse the same manifests.

SCRIM_MUTATIONS is how many mutations to try, and SCRIM_MANIFESTS a folder of further manifests.
"""

import functools
import json
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from control_plane import ControlPlaneCase
from mutations import mutated, places
from peers import BIN, ROOT, eventually, new_path, run

MANIFESTS = Path(__file__).with_name("manifests")
DATA = ROOT.parent / "shared/data"
MUTATIONS = int(os.environ.get("SCRIM_MUTATIONS", 300))


def objects_in(path):
    """Those that have a name. A file that is a template, or not YAML, has none."""
    try:
        documents = list(yaml.load_all(path.read_text(), yaml.CSafeLoader))
        json.dumps(documents)
    except (yaml.YAMLError, TypeError, ValueError):
        return []
    objects = [item for document in documents if isinstance(document, dict) for item in document.get("items") or [document]]
    return [item for item in objects if isinstance(item, dict) and isinstance(item.get("metadata"), dict) and "name" in item["metadata"]]


def refusal_of_fake(manifest):
    """A step that expects a refusal ends the run at once if there is none."""
    steps = [{"apply": str(MANIFESTS / "admission.yaml")}, {"apply": str(new_path("manifest.json", json.dumps(manifest))), "rejected": "\0"}]
    result = run(BIN / "scrim", "run", new_path("scenario.json", json.dumps({"scenario": 1, "steps": steps})))
    assert result.returncode in (1, 2), (manifest, result)
    return None if "but it succeeded" in result.stdout else result.stderr or result.stdout.splitlines()[1]


class Validation(ControlPlaneCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.cluster.kubectl("apply", "-f", MANIFESTS / "admission.yaml")
        eventually(lambda: cls.cluster.call("GET", "/api/v1/namespaces/rationed/resourcequotas/share")["status"].get("used"))
        for namespace in ("baseline", "restricted", "limited", "rationed"):
            eventually(functools.partial(cls.cluster.call, "GET", f"/api/v1/namespaces/{namespace}/serviceaccounts/default"))
        cls.resources = {}
        for version in ("v1", *(version["groupVersion"] for group in cls.cluster.call("GET", "/apis")["groups"] for version in group["versions"])):
            path = "/api/v1" if version == "v1" else f"/apis/{version}"
            for resource in cls.cluster.call("GET", path)["resources"]:
                if "/" not in resource["name"]:
                    cls.resources[version, resource["kind"]] = path, resource

    def setUp(self):
        """Nothing is stored, so a test needs no namespace of its own."""

    def tearDown(self):
        pass

    def refusal_of_server(self, manifest):
        """As `kubectl apply --dry-run=server` asks for a new object."""
        found = self.resources.get((str(manifest.get("apiVersion")), str(manifest.get("kind"))))
        if found is None:
            return "no matches for kind"
        path, resource = found
        scope = f"/namespaces/{manifest['metadata'].get('namespace', 'default')}" if resource["namespaced"] else ""
        try:
            self.cluster.call("POST", f"{path}{scope}/{resource['name']}?dryRun=All&fieldValidation=Strict", manifest)
        except AssertionError as refusal:
            return refusal.args[0]["message"]
        return None

    def compare(self, manifests):
        with ThreadPoolExecutor(3) as pool:
            return list(pool.map(lambda manifest: (self.refusal_of_server(manifest), refusal_of_fake(manifest)), manifests))

    def assert_fake_takes_what_server_takes(self, paths):
        manifests = [manifest for path in paths for manifest in objects_in(path)]
        for manifest in manifests:
            for key in ("namespace", "uid", "resourceVersion"):
                manifest["metadata"].pop(key, None)
        verdicts = self.compare(manifests)
        self.assertEqual([ours for real, ours in verdicts if ours and not real], [])
        taken = sum(not real for real, ours in verdicts)
        self.assertGreater(taken, 20)
        print(f"both take {taken} of {len(manifests)} objects ... ", end="", flush=True)

    def test_public_manifests_are_taken(self):
        folders = [folder for folder in (DATA / "agones", DATA / "boutique", os.environ.get("SCRIM_MANIFESTS")) if folder and Path(folder).is_dir()]
        if not folders:
            self.skipTest(f"{DATA} is absent")
        self.assert_fake_takes_what_server_takes(path for folder in folders for path in sorted(Path(folder).rglob("*.yaml")))

    def test_mutations_get_the_same_verdict(self):
        originals = objects_in(MANIFESTS / "studio.yaml")
        self.assertEqual(set(self.compare(originals)), {(None, None)})
        # Halfway between each object and each field being as likely.
        weights = [len(list(places(manifest))) ** 0.5 for manifest in originals]
        cases = []
        for seed in range(MUTATIONS):
            chance = random.Random(seed)
            cases.append(mutated(chance, chance.choices(originals, weights)[0]))
        verdicts = self.compare([manifest for manifest, slip in cases])
        differences = [f"seed {seed}, {cases[seed][0].get('kind')}, {cases[seed][1]}\n  kube-apiserver: {real}\n  fake: {ours}"
                       for seed, (real, ours) in enumerate(verdicts) if bool(real) != bool(ours)]
        refused = sum(bool(real) for real, ours in verdicts)
        print(*differences, f"{len(cases) - len(differences)} of {len(cases)} agree; the server refused {refused} ... ", sep="\n", end="", flush=True)
        self.assertLessEqual(len(differences), len(cases) // 100)
        self.assertTrue(len(cases) / 4 < refused < len(cases) * 0.9)
