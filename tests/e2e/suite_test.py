"""The scenario suite on real API servers."""

import re
import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor

import yaml

from cluster import Cluster
from peers import BIN, PATIENCE, ROOT, new_path, run

SUITE = ROOT / "scenarios/suite"
CLUSTERS = 4  # Each runs one scenario at a time.


def is_short(text):
    """A scenario runs in real time here, so those that wait for minutes, or that set a time for an invariant, are left to the simulation."""
    return ("always:" not in text and ("fault:" in text or not re.search(r"throughout: \d+m", text))
            and not ("arena" in text and re.search(r": (\d+m|[4-9]0s)\b|at: \d+m|at: 4\d", text)))


def patient_copy(path, folder):
    """The scenario, with its waits long enough for a busy machine. The simulation holds it to those that it states."""
    scenario = yaml.safe_load(path.read_text())
    for step in scenario["steps"]:
        for wait in (step[key] for key in ("expect", "request", "xds", "pick") if key in step and not step.get("try")):
            if "throughout" not in wait:
                wait["within"] = f"{PATIENCE}s"
    copy = folder / path.relative_to(SUITE)
    copy.write_text(yaml.safe_dump(scenario))
    return copy


class Suite(unittest.TestCase):
    def run_on_own_cluster(self, paths):
        cluster = Cluster()
        self.addCleanup(cluster.stop)
        cluster.install_crds()
        before = cluster.inventory()
        result = run(BIN / "scrim", "run", "--cluster", cluster.admin, *paths)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual(cluster.inventory(), before)
        return result.stdout

    def test_scenarios_pass_or_say_why_they_are_skipped(self):
        texts = {path: path.read_text() for path in sorted(SUITE.glob("*/*.yaml"))}
        folder = shutil.copytree(SUITE, new_path("suite"))
        paths = [patient_copy(path, folder) for path, text in texts.items() if text.startswith("scenario:") and is_short(text)]
        with ThreadPoolExecutor(CLUSTERS) as pool:
            output = "".join(pool.map(self.run_on_own_cluster, (paths[first::CLUSTERS] for first in range(CLUSTERS))))
        skipped = re.findall(r"^skip \S+  line \d+ (.*)", output, re.M)
        self.assertEqual(set(skipped), {"needs a simulated fault", "needs a simulated Autopilot", "needs simulated node pools", "restores an object with a uid",
                                        "needs simulated webhooks", "needs the simulated allocator service"})
        passed = len(re.findall("^ok ", output, re.M))
        self.assertGreater(passed, 45)
        print(f"{passed} scenarios passed and {len(skipped)} were skipped ... ", end="", flush=True)
