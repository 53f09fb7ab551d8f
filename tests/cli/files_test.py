"""No command loses a file, skips one, or lets text in one act on the terminal."""

import json
import os
import resource
import stat
import unittest
from xml.etree import ElementTree

from programs import ROOT, InFolder, scrim

PASSES = "scenario: 1\nsteps: [{advance: 1s}]\n"
FAILS = "scenario: 1\nsteps: [{expect: {ref: service/none, has: {kind: Service}, within: 1s}}]\n"
CONTROLLER = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: agones-controller}}"
WHITELIST = "items: [{address: 10.244.0.0/16}]"
REPORTS = "--junit=junit.xml", "--report=page.html", "--trace=trace.jsonl"


class Files(InFolder):
    def scrim(self, status, *arguments, **options):
        result = scrim(*arguments, cwd=self.folder, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def contents(self):
        return {path.name: path.read_text() for path in self.folder.iterdir()}

    def test_only_a_report_that_scrim_wrote_is_replaced(self):
        self.write("a.yaml", PASSES)
        self.scrim(0, "run", "a.yaml", *REPORTS)
        self.scrim(0, "run", "a.yaml", "--seed=77", *REPORTS)
        self.assertIn("seed 77", self.contents()["junit.xml"])
        self.write("pom.xml", '<?xml version="1.0" encoding="UTF-8"?>\n<project/>\n')
        self.write("others.xml", '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n  <testsuite name="pytest" tests="1"/>\n</testsuites>\n')
        self.write("index.html", "<!doctype html>\n<title>Scrim</title>\n")
        self.write("times.jsonl", '{"at_us":1}\n')
        before = self.contents()
        for flag in ("--junit=pom.xml", "--junit=others.xml", "--report=index.html", "--trace=times.jsonl", "--trace=junit.xml"):
            said = self.scrim(2, "run", "a.yaml", flag)
            self.assertRegex(said, f"^{flag.partition('=')[2]} exists, .*\n$")
        self.assertEqual(self.contents(), before)

    def test_edited_values_are_kept(self):
        self.write("dump.yaml", CONTROLLER)
        for _ in range(2):
            self.scrim(0, "check", "dump.yaml", "--values=values.yaml")
        edited = self.contents()["values.yaml"] + "mine: true\n"
        self.write("values.yaml", edited)
        self.assertIn("values.yaml exists", self.scrim(2, "check", "dump.yaml", "--values=values.yaml"))
        self.assertEqual(self.contents()["values.yaml"], edited)

    def test_a_write_that_fails_leaves_what_was_there(self):
        self.write("a.yaml", PASSES)
        self.write("dump.yaml", CONTROLLER)
        self.scrim(0, "run", "a.yaml", *REPORTS)
        before = self.contents()
        for arguments in (("run", "a.yaml", *REPORTS), ("replay", ROOT / "examples/fleet.yaml", "-o", "new.yaml"), ("check", "dump.yaml", "--values=new.yaml")):
            said = self.scrim(2, *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
            self.assertRegex(said, "cannot write .*: File too large")
        self.assertEqual(self.contents(), before)

    def test_an_output_keeps_its_link_and_its_mode_and_may_be_a_device(self):
        self.write("a.yaml", PASSES)
        (self.folder / "link.xml").symlink_to("real.xml")
        self.scrim(0, "run", "a.yaml", "--junit=link.xml", "--trace=/dev/null")
        (self.folder / "real.xml").chmod(0o640)
        self.scrim(0, "run", "a.yaml", "--junit=link.xml")
        self.assertEqual(os.readlink(self.folder / "link.xml"), "real.xml")
        self.assertEqual(stat.S_IMODE((self.folder / "real.xml").stat().st_mode), 0o640)
        self.assertIn("<testsuites", self.scrim(0, "run", "a.yaml", "--junit=/dev/stdout"))

    def test_linked_folders_run_once_and_loops_end(self):
        for folder in ("suite/own", "elsewhere/shared"):
            (self.folder / folder).mkdir(parents=True)
        self.write("suite/own/a.yaml", PASSES)
        self.write("elsewhere/service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}")
        self.write("elsewhere/shared/b.yaml", FAILS.replace("steps: [", "steps: [{apply: ../service.yaml}, "))
        self.write("outside.yaml", FAILS)
        for link, target in {"suite/shared": "../elsewhere/shared", "suite/again": "shared", "suite/alias": "own", "suite/own/up": "../..",
                             "suite/here": ".", "suite/self": "self", "elsewhere/shared/back": "../../suite"}.items():
            (self.folder / link).symlink_to(target)
        said = self.scrim(1, "run", "suite")
        self.assertIn("FAIL elsewhere/shared/b.yaml", said)
        self.assertTrue(said.endswith("1 passed, 1 failed\n"), said)
        (self.folder / "suite/v1.2").symlink_to("../gone")
        self.assertIn("cannot read suite/v1.2: No such file", self.scrim(2, "run", "suite"))

    def test_a_linked_folder_counts_as_a_copy_would(self):
        for link, target in {"00-base": "z", "10-override": "a", "lists": "lists"}.items():
            for folder in ("suite", target):
                (self.folder / folder).mkdir(exist_ok=True)
            (self.folder / "suite" / link).symlink_to(f"../{target}")
        for folder, host in ("z", "base"), ("a", "override"):
            self.write(f"{folder}/web.yaml", "{apiVersion: v1, kind: Service, metadata: {name: web}, "
                       f"spec: {{type: ExternalName, externalName: {host}.example, ports: [{{port: 80}}]}}}}")
        self.assertIn("override.example:80", self.scrim(0, "render", "suite"))
        self.write("lists/whitelist.yaml", WHITELIST)
        self.write("suite/a.yaml", PASSES + "controller: [--whitelist-file=lists/whitelist.yaml]")
        self.scrim(0, "run", "suite")

    def test_text_stays_text(self):
        evil = "a\x1b[2J\x1b]0;title\x07\x9b\x7f\u202e\uffff\r\nok   forged"
        service = {"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"name": "http", "port": 80}]},
                   "metadata": {"name": "web", "annotations": {"kuscia.secretflow/access-domain": evil, "kuscia.secretflow/protocol": evil}}}
        fleet = {"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": evil}, "spec": {evil: 1}}
        odd = [service, {**service, "metadata": {"name": evil}}, fleet, {"apiVersion": "v1", "kind": evil, "metadata": {"name": "a"}}]
        scenario = self.write("a\x1b[2J.yaml", json.dumps({"scenario": 1, "name": evil, "steps": [
            {"apply": service}, {"expect": {"ref": "service/web", "has": {"metadata": {"annotations": {evil: "1"}}}, "within": "1s"}}]}))
        dump = self.write("dump.json", json.dumps(odd))
        mistake = self.write("mistake.yaml", json.dumps({"scenario": 1, "steps": [{evil: 1}]}))
        for arguments in (("run", scenario, *REPORTS), ("run", scenario, "--trace=-"), ("run", mistake), ("fuzz", scenario, "--seeds=1"),
                          ("fuzz", scenario, "--print"), ("render", dump), ("render", dump, "-o", "json"), ("check", dump), ("replay", dump),
                          ("replay", dump, "-o", "-"), ("up", dump)):
            result = scrim(*arguments, cwd=self.folder)
            self.assertIn("forged", result.stdout + result.stderr, arguments)
            self.assertNotRegex(result.stdout + result.stderr, "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\uffff]|\nok   forged", arguments)
        self.assertIn("\\uffff", ElementTree.parse(self.folder / "junit.xml").find(".//testcase").get("name"))


if __name__ == "__main__":
    unittest.main()
