"""Runs Agones's end-to-end tests on Scrim, and judges the results by the exceptions in docs/agones-suite.md.

AGONES_BIN is the folder of its programs, TESTS names some tests, and SUITE_JOBS says how many run at once.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from installation import GAME_IMAGE, Installation
from peers import BUILD, ROOT, kubernetes_binary, new_path

PACKAGES = ("e2e.test", "allocator.test", "controller.test", "extensions.test")
PROGRAMS = (*PACKAGES, "simple-game-server", "autoscaler-webhook")
LOGS = BUILD / "agones-suite"
GATES = "PlayerTracking=true"
OTHER_GATES = GATES + "&SidecarContainers=false"  # For the tests that skip with the first.

# The tests that match one of these run in turn: they share a Static port, or replace the allocator's certificate.
STATIC_PORT, ALLOCATOR = "TestGameServerStatic", "Test(Rest)?Allocator"
# It makes a namespace, which any other test would delete as it starts.
MAKES_NAMESPACE = "TestCounterAutoscalerAllocatedMultipleNamespaces"


def listed_under(heading: str) -> dict[str, str]:
    """The reason for each test in that section's table."""
    section = (ROOT / "docs/agones-suite.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return {name: reason for names, reason in re.findall(r"^\| (.*) \| (.*) \|$", section, re.M) for name in re.findall(r"`(Test\w+)`", names)}


class Suite:
    def __init__(self, programs: Path, installation: Installation) -> None:
        self.programs, self.installation, self.gates = programs, installation, GATES
        self.results: dict[str, str] = {}
        self.exceptions, self.left_out = listed_under("Tests that fail"), listed_under("Tests that are not run")
        self.packages = {name: package for package in PACKAGES
                         for name in re.findall(r"^Test\w+$", self.call(package, "default", "-test.list=.").stdout, re.M)}

    def call(self, package: str, namespace: str, *flags: str) -> subprocess.CompletedProcess[str]:
        kubeconfig = self.installation.cluster.admin
        env = {"PATH": f"{kubernetes_binary('kubectl').parent}:{os.environ['PATH']}", "KUBECONFIG": str(kubeconfig), "HOME": str(new_path("home"))}
        return subprocess.run([self.programs / package, *flags, "--cloud-product=generic", f"--kubeconfig={kubeconfig}", f"--namespace={namespace}",
                               f"--feature-gates={self.gates}", f"--gameserver-image={GAME_IMAGE}"],
                              env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")

    def report(self, name: str, result: str, remark: str) -> None:
        self.results[name] = result
        print(f"{result:9} {name}  {remark}", flush=True)

    def run_one(self, name: str) -> None:
        namespace, began = self.installation.new_namespace(), time.monotonic()
        ended = self.call(self.packages[name], namespace, f"-test.run=^{name}$", "-test.v", "-test.timeout=10m", "-test.parallel=8")
        took, log = f"{time.monotonic() - began:.0f}s", LOGS / f"{name}.log"
        log.write_text(ended.stdout)
        verdict = re.search(rf"^--- (\w+): {name} ", ended.stdout, re.M)
        if ended.returncode == 0 and verdict and verdict[1] == "PASS":
            self.report(name, "passed", took + ("; the manual lists it as failing" if name in self.exceptions else ""))
        elif ended.returncode == 0 and verdict and self.gates == GATES:
            self.results[name] = "skipped"
        elif name in self.exceptions:
            self.report(name, "excepted", f"{took}; {self.exceptions[name]}")
        else:
            self.report(name, "FAILED", f"{took}; see {log.relative_to(ROOT)}")
        self.installation.delete_namespace(namespace)

    def run_in_turn(self, names: list[str]) -> None:
        for name in names:
            self.run_one(name)

    def run_together(self, names: list[str]) -> None:
        alone = [name for name in names if name == MAKES_NAMESPACE or self.packages[name] != PACKAGES[0]]
        groups = [[name for name in names if name not in alone and re.match(pattern, name)] for pattern in (STATIC_PORT, ALLOCATOR)]
        groups += [[name] for name in names if not any(name in group for group in (alone, *groups))]
        with ThreadPoolExecutor(int(os.environ.get("SUITE_JOBS", 12))) as pool:
            list(pool.map(self.run_in_turn, groups))
        self.run_in_turn(alone)

    def run(self, chosen: list[str]) -> None:
        if unknown := {*chosen, *self.exceptions, *self.left_out} - self.packages.keys():
            sys.exit(f"TESTS or docs/agones-suite.md names what the suite lacks: {', '.join(sorted(unknown))}")
        names = chosen or list(self.packages)
        for name in names:
            if name in self.left_out:
                self.report(name, "not run", self.left_out[name])
        names = [name for name in names if name not in self.left_out]
        if any(re.match(ALLOCATOR, name) for name in names):
            self.installation.start_allocator()
        self.run_together(names)
        if skipped := [name for name in names if self.results[name] == "skipped"]:
            self.gates = OTHER_GATES
            self.installation.install(self.gates)
            self.run_together(skipped)


def main() -> None:
    programs = Path(os.environ.get("AGONES_BIN", "")).resolve()
    if missing := [name for name in PROGRAMS if not (programs / name).is_file()]:
        sys.exit(f"AGONES_BIN must name a folder with {', '.join(missing)}; see docs/agones-suite.md")
    shutil.rmtree(LOGS, ignore_errors=True)
    LOGS.mkdir()
    installation = Installation()
    try:
        installation.start(programs, GATES)
        suite = Suite(programs, installation)
        suite.run(os.environ.get("TESTS", "").split())
        (LOGS / "scrim.log").write_text(installation.log())
    finally:
        installation.doClassCleanups()
    tally = Counter(suite.results.values())
    print(f"agones-suite: {len(suite.results)} tests: " + ", ".join(f"{tally[result]} {result}" for result in ("passed", "excepted", "not run", "FAILED")))
    sys.exit(tally["FAILED"] > 0)


if __name__ == "__main__":
    main()
