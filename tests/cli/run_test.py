"""`scrim run`: exit statuses, reports and traces."""

import json
import os
import pty
import subprocess
import unittest
from xml.etree import ElementTree

from programs import BIN, SUITE, InFolder, scrim

PASSES = "scenario: 1\nname: Fine\nseed: 7\nsteps:\n  - expect: {ref: node, count: 1}\n"
FAILS = "scenario: 1\nname: a <b> & c\nsteps:\n  - advance: 1m\n  - expect: {ref: node, count: 2}\n"


class Run(InFolder):
    def test_wrong_expectation_exits_1_with_enough_to_act_on(self):
        self.write("good.yaml", PASSES)
        path = self.write("bad.yaml", FAILS)
        result = scrim("run", self.folder, "--seed", "3")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, rf"FAIL {path}:5  at 1m11\S*s  seed 3\n")
        self.assertIn("\n  node count: want 2, have 1", result.stdout)
        self.assertIn("\n  last changes:\n", result.stdout)
        self.assertIn(f"\n  rerun: scrim run {path} --seed 3 --trace -\n", result.stdout)
        self.assertEqual(result.stdout.splitlines()[-1], "1 passed, 1 failed")

    def test_typo_exits_2_and_runs_nothing(self):
        self.write("good.yaml", PASSES)
        path = self.write("typo.yaml", PASSES.replace("expect", "expcet"))
        result = scrim("run", self.folder)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertEqual(result.stderr, f'{path}:5:5: unknown step "expcet" (did you mean "expect"?)\n')

    def test_fault_without_a_target_exits_2(self):
        result = scrim("run", self.write("s.yaml", PASSES + "  - fault: {drain: nowhere}\n"))
        self.assertEqual(result.returncode, 2)
        self.assertIn("s.yaml:6", result.stdout)

    def test_bad_usage_exits_2(self):
        path = self.write("good.yaml", PASSES)
        for arguments in ([], ["rnu"], ["run"], ["run", "missing.yaml"], ["run", path, "--sede=1"],
                          ["run", path, "--seeds=0"], ["run", path, "--filter=nothing"],
                          ["run", path, "--junit", self.folder / "no/such/folder.xml"]):
            result = scrim(*arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)
            self.assertTrue(result.stderr)

    def test_help_and_version_exit_0(self):
        for command in ([], ["run"], ["render"]):
            self.assertIn("Usage:", scrim(*command, "--help", check=True).stdout)
            self.assertRegex(scrim(*command, "--version", check=True).stdout, r"^scrim \d+\.\d+\.\d+\n$")

    def test_long_apply_gives_cluster_ips_in_order_on_every_seed(self):
        services = [{"apiVersion": "v1", "kind": "Service", "metadata": {"name": f"s{n}"}, "spec": {"ports": [{"port": 80}]}}
                    for n in range(40)]
        checks = [{"expect": {"ref": f"service/s{n}", "has": {"spec": {"clusterIP": f"10.96.0.{n + 2}"}}}} for n in range(40)]
        path = self.write("s.json", json.dumps({"scenario": 1, "steps": [{"apply": services}, *checks]}))
        self.assertEqual(scrim("run", path, "--seeds=5").stdout.splitlines()[-1], "5 passed, 0 failed")

    def test_order_of_a_long_apply_decides_which_service_a_quota_refuses(self):
        quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "few"}, "spec": {"hard": {"count/services": "19"}}}
        services = [{"apiVersion": "v1", "kind": "Service", "metadata": {"name": f"s{n}"}, "spec": {"ports": [{"port": 80}]}}
                    for n in range(1, 21)]
        path = self.write("s.json", json.dumps({"scenario": 1, "steps": [
            {"apply": quota}, {"apply": services, "rejected": "quota"},
            {"expect": {"ref": "service", "count": 19}}, {"expect": {"ref": "service/s20", "absent": True}}]}))
        self.assertEqual(scrim("run", path, "--seeds=20").stdout.splitlines()[-1], "20 passed, 0 failed")

    def test_filter_and_seeds_choose_the_runs(self):
        self.write("good.yaml", PASSES)
        self.write("bad.yaml", FAILS)
        result = scrim("run", self.folder, "--filter=FINE", "--seeds=3", "--trace=-", check=True)
        events = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual([event["seed"] for event in events if event["event"] == "start"], [7, 8, 9])
        self.assertEqual(result.stderr.splitlines()[-1], "3 passed, 0 failed")

    def test_junit_has_a_case_for_each_run(self):
        self.write("good.yaml", PASSES)
        self.write("bad.yaml", FAILS)
        scrim("run", self.folder, "--seeds=2", "--junit", self.folder / "report.xml")
        suite = ElementTree.parse(self.folder / "report.xml").find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures"), len(suite)), ("4", "2", 4))
        self.assertEqual(suite[0].get("name"), "a <b> & c (seed 1)")
        self.assertIn("want 2, have 1", suite[0].find("failure").get("message"))

    def test_load_prints_its_result_and_fails_past_its_limit(self):
        def play(limit):
            return scrim("run", self.write("load.yaml", f"""scenario: 1
steps:
  - apply: {SUITE / "manifests/trio.yaml"}
  - expect: {{ref: gs, has: {{status: {{state: Ready}}}}, count: 3}}
  - load: {{spec: {{}}, rate: 1, for: 5s, match: 1m, maxRefused: {limit}}}
    background: true
"""))

        passing, failing = play(2), play(1)
        self.assertEqual((passing.returncode, failing.returncode), (0, 1))
        self.assertIn("load at line 5: 5 asked, 2 refused", passing.stdout)
        self.assertRegex(passing.stdout, r"1s +1 +0 +0 +2 to 2\n.*\n +3s +1 +1 +0 +0 to 0")
        self.assertRegex(failing.stdout, r"load.yaml:5 .*\n  load: want at most 1 refused, have 2")

    def test_two_processes_give_the_same_trace_for_one_seed(self):
        def trace(seed, jobs):
            scrim("run", SUITE / "faults", SUITE / "allocation", SUITE / "fleets/adoption-makes-and-restarts-nothing.yaml",
                  SUITE / "fleet-reports/busy-fleet-finishes-its-rollout.yaml",
                  "--seed", seed, "--jobs", jobs, "--trace", self.folder / "t", check=True)
            return (self.folder / "t").read_bytes()

        first = trace("5", "1")
        self.assertTrue(first == trace("5", "4"), "the traces differ")
        self.assertTrue(first.replace(b'"seed":5', b'"seed":6') != trace("6", "4"), "seeds change nothing")
        self.assertEqual({json.loads(line)["event"] for line in first.splitlines()},
                         {"start", "step", "write", "push", "log", "fault", "guess", "miss", "arrival", "load", "usage", "end"})

    def test_terminal_gets_colour_and_progress(self):
        path = self.write("good.yaml", PASSES)
        ours, theirs = pty.openpty()
        subprocess.run([BIN / "scrim", "run", path, "--seeds=2"], stdout=theirs, stderr=theirs,
                       env={**os.environ, "TERM": "xterm", "NO_COLOR": ""}, check=True)
        shown = b""
        while b"passed" not in shown:
            shown += os.read(ours, 4096)
        self.assertIn(b"1 of 2 runs", shown)
        self.assertIn(b"\x1b[1;32mok", shown)


if __name__ == "__main__":
    unittest.main()
