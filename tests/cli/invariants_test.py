"""A user's own invariants, under `scrim run` and `scrim fuzz`."""

import re
import shutil
import subprocess
import unittest

import yaml

from programs import ROOT, SUITE, InFolder, scrim

LOBBY, WEB = (SUITE / "manifests/lobby.yaml"), (SUITE / "manifests/web.yaml")
SERVED = "{name: served, from: 1m, request: {host: lobby, reachesPods: {selector: app=lobby, port: 8080}}}"


class Invariants(InFolder):
    def scenario(self, always, *steps, header=""):
        return self.write("mine.yaml", f"scenario: 1\n{header}always: [{always}]\nsteps:\n" + "".join(f"  - {step}\n" for step in steps))

    def fuzz(self, *arguments):
        return scrim("fuzz", *arguments, cwd=self.folder)

    def shrunk(self, result, name):
        """The steps of the one file that the search wrote, which fails alike."""
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        path, = (self.folder / "fuzz-failures").iterdir()
        self.assertIn(f'invariant "{name}": ', scrim("run", path).stdout)
        steps = yaml.safe_load(path.read_text())["steps"]
        shutil.rmtree(path.parent)
        self.assertLessEqual(len(steps), 5)
        return steps

    def test_a_moment_counts_whatever_follows_it_and_so_does_the_time_after_the_steps(self):
        for steps in (("{delete: {ref: svc/lobby}, try: true}", f"apply: {LOBBY}", "advance: 1m"), ("delete: {ref: svc/lobby}",)):
            result = scrim("run", self.scenario(SERVED, f"apply: {LOBBY}", "advance: 2m", "fault: {stall-watches: endpointslices}", *steps))
            self.assertRegex(result.stdout, r'FAIL \S+mine.yaml:2  at 2m\S*  seed 1\n  invariant "served": request to lobby')

    def test_the_run_lasts_until_from_and_says_if_it_never_held(self):
        result = scrim("run", self.scenario(SERVED, f"apply: {WEB}"))
        self.assertRegex(result.stdout, r'at 1m  seed 1\n  invariant "served" has never held: .*later from')

    def test_mistakes_are_named_with_their_place(self):
        for always, complaint in (
                ("{xds: {type: cluster, count: 1}}", "name"), (f"{SERVED}, {SERVED}", "listed twice"), ("{name: a, advance: 1s}", "advance"),
                ("{name: a, xds: {type: cluster, count: 1, within: 1s}}", "no meaning in always"), ("{name: a, xds: {type: clusters, count: 1}}", "not one of cluster"),
                ("{name: a, xds: {type: cluster, count: {$gte: 0}}}", "always holds"), ("{name: a, xds: {type: cluster, name: a}}", "has, absent"),
                ("{name: a, xds: {type: endpoints, count: 0, has: {clusterName: a}}}", '"cluster_name"?'),
                ("{name: a, xds: {type: cluster, count: 0, has: {type: EDZ}}}", '"EDS"?')):
            result = scrim("run", self.scenario(always, "advance: 1s"))
            self.assertEqual(result.returncode, 2, always)
            self.assertRegex(result.stderr + result.stdout, rf"mine.yaml:2:\d+: .*{re.escape(complaint)}")

    def test_a_failure_shows_no_private_key(self):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=a",
                        "-keyout", "key.pem", "-out", "cert.pem"], cwd=self.folder, capture_output=True, check=True)
        key = "{typed_config: {common_tls_context: {tls_certificates: [{private_key: {inline_string: other}}]}}}"
        result = scrim("run", self.scenario("", f"apply: {WEB}", f"xds: {{type: cluster, name: service-web, has: {{transport_socket: {key}}}}}",
                                            header="controller: [--upstream-cert=cert.pem, --upstream-key=key.pem]\n"))
        self.assertIn('want "other", have "redacted"', result.stdout)

    def test_the_example_fails_and_shrinks_with_a_mistake_in_its_manifests(self):
        manifests = (ROOT / "examples/invariant/lobby.yaml").read_text()
        example = shutil.copy(ROOT / "examples/invariant/two-zones.yaml", self.folder)
        for right, wrong, verb in (("replicas: 6", "replicas: 2", None), ("maxUnavailable: 1", "maxUnavailable: 100%", "patch")):
            self.write("lobby.yaml", manifests.replace(right, wrong))
            self.assertEqual(scrim("run", example).returncode, 0)
            steps = self.shrunk(self.fuzz(example, "--fail-fast"), "two-zones-serve-the-lobby")
            self.assertEqual(len(steps[0]["apply"]), 2)
            self.assertTrue(verb is None or any(verb in step for step in steps), steps)

    def test_shrinking_keeps_what_the_user_does(self):
        patch = "patch: {ref: deployment/lobby, merge: {spec: {replicas: 5, strategy: {type: Recreate, rollingUpdate: null}}}}"
        mine = self.scenario(SERVED, f"apply: {LOBBY}", "advance: 5s", patch, "advance: 5s", "expect: {ref: svc, count: 1}")
        steps = self.shrunk(self.fuzz(mine, "--faults=none", "--fail-fast"), "served")
        self.assertEqual([set(step) - {"try", "at"} for step in steps], [{"apply"}, {"advance"}, {"patch"}, {"patch"}])

    def test_a_sound_system_passes_though_faults_delay_its_steps_and_addresses_go(self):
        self.write("other.yaml", WEB.read_text().replace("web", "other"))
        mine = self.scenario("{name: one-is-whole, from: 5s, xds: {type: endpoints, count: {$gte: 1}, has: {endpoints: [{lb_endpoints: [{}, {}]}]}}}",
                             f"apply: [{WEB}, other.yaml]")
        self.assertIn("20 passed, 0 failed", self.fuzz(mine, "--faults=none", "--changes=endpoints", "--seeds=20").stdout)
        mine = self.scenario("{name: one-is-routed, from: 5s, xds: {type: endpoints, count: {$gte: 1}}}", f"apply: {WEB}", "advance: 10s",
                             "apply: other.yaml", "request: {host: other, reaches: ['10.0.0.1:8080', '10.0.0.2:8080']}", "delete: {ref: svc/web}")
        self.assertIn("20 passed, 0 failed", self.fuzz(mine, "--faults=merge-events,stall-watches", "--changes=none", "--seeds=20").stdout)

    def test_faults_picks_what_the_system_must_survive(self):
        mine = self.scenario(SERVED, f"apply: {LOBBY}")
        result = self.fuzz(mine, "--faults=crash gateway,xds-disconnect", "--seeds=30")
        self.assertIn("faults: all 2 were reached\n", result.stdout)
        self.assertTrue(result.stdout.endswith("30 passed, 0 failed\n"), result.stdout)
        steps = self.shrunk(self.fuzz(mine, "--faults=drain", "--changes=none", "--fail-fast"), "served")
        self.assertEqual(steps[1]["fault"]["drain"], "node-1")
        for flags, complaint in ((["--faults=drian"], '"drain"?'), (["--changes=zone"], '"zones"?'), (["--faults=drain", "--strict"], "may end a game")):
            self.assertIn(complaint, self.fuzz(mine, *flags).stderr)
        self.assertIn("--faults needs a scenario", self.fuzz("--faults=none").stderr)

    def test_each_kind_of_change_finds_what_it_breaks(self):
        for kind, always, manifests in (
                ("endpoints", "request: {host: web, reaches: ['10.0.0.1:8080', '10.0.0.2:8080']}", WEB),
                ("endpoints", "expect: {ref: deployment/lobby, has: {status: {readyReplicas: 2}}}", LOBBY),
                ("zones", "xds: {type: endpoints, name: service-lobby, has: {endpoints: [{locality: {zone: null}}]}}", LOBBY),
                ("scale", "expect: {ref: pod, count: {$lte: 2}}", LOBBY), ("rollouts", "expect: {ref: pod, count: {$lte: 2}}", LOBBY)):
            mine = self.scenario(f"{{name: fixed, from: 30s, {always}}}", f"apply: {manifests}", "expect: {ref: svc, count: 1}")
            self.assertEqual(self.fuzz(mine, "--faults=none", "--changes=none", "--seeds=2").returncode, 0)
            self.assertEqual(len(self.shrunk(self.fuzz(mine, "--faults=none", f"--changes={kind}", "--fail-fast"), "fixed")), 2, kind)


if __name__ == "__main__":
    unittest.main()
