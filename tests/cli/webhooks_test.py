"""What a run says of an autoscaler's webhook that fails or is not declared, and of mistakes in `webhooks`."""

import json
import unittest

from programs import SUITE, InFolder, scrim

URL = "https://me:hunter2-password@scaler.example/hunter2-path?token=hunter2-query"
HOOK = {"type": "Webhook", "webhook": {"url": URL}}
CHAIN = {"type": "Chain", "chain": [HOOK, {"type": "Buffer", "buffer": {"bufferSize": 2, "maxReplicas": 9}}]}
FILLED = {"expect": {"ref": "fleet/duel", "has": {"status": {"readyReplicas": 5}}}}


def webhook(*replies, **keys):
    return {"name": "scaler", "url": URL, "replies": replies, **keys}


class Webhooks(InFolder):
    def scenario(self, policy, *steps, **top):
        scaler = {"apiVersion": "autoscaling.agones.dev/v1", "kind": "FleetAutoscaler", "metadata": {"name": "duel"},
                  "spec": {"fleetName": "duel", "policy": policy}}
        return self.write("s.json", json.dumps({"scenario": 1, **top, "steps": [
            {"apply": str(SUITE / "manifests/duel-fleet.yaml")}, {"apply": scaler}, *steps]}))

    def output(self, status, *arguments):
        result = scrim(*arguments, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertNotIn("hunter2", result.stdout + result.stderr)
        return result.stdout + result.stderr

    def test_a_failing_or_undeclared_webhook_is_named_as_the_cause(self):
        load = {"at": "10s", "load": {"spec": {}, "rate": 1, "for": "5s", "maxRefused": 0}}
        for webhooks, cause in (([], "is not among the scenario's webhooks"), ([webhook({"status": 503})], "answered with status 503")):
            for policy in (HOOK, CHAIN):
                for step in (FILLED, load):
                    with self.subTest(cause=cause, policy=policy["type"], step=step):
                        self.assertIn("the webhook at https://scaler.example:443 " + cause,
                                      self.output(1, "run", self.scenario(policy, step, webhooks=webhooks)))

    def test_a_run_that_passes_names_an_undeclared_webhook(self):
        self.assertIn("not simulated: webhook https://scaler.example:443", self.output(0, "run", self.scenario(CHAIN, {"advance": "1s"}), "--trace=-"))

    def test_a_redacted_scenario_still_reaches_its_webhook(self):
        too_few = {"expect": {"ref": "fleet/duel", "has": {"spec": {"replicas": 2}}}}
        self.output(1, "fuzz", self.scenario(HOOK, too_few, webhooks=[webhook({"replicas": 5})]), "--seeds=1", "-o", "found")
        shrunk, = (self.folder / "found").iterdir()
        self.assertNotIn("hunter2", shrunk.read_text())
        self.assertIn("want 2, have 5", self.output(1, "run", shrunk))

    def test_mistakes_are_named(self):
        good = webhook({"buffer": 1})
        for webhooks, step, message in (
                ([webhook()], FILLED, "needs at least one reply"),
                ([webhook({"at": "1m", "buffer": 1}, {"buffer": 2})], FILLED, "later than that of the reply before it"),
                ([webhook({"buffer": 1, "replicas": 2})], FILLED, "replicas"),
                ([{"name": "a", "service": "scaler", "replies": []}], FILLED, "is not NAMESPACE/NAME"),
                ([good, good | {"name": "other"}], FILLED, 'has the same address as "scaler"'),
                ([good], {"fault": {"webhook-down": "scalre"}}, 'did you mean "scaler"')):
            self.assertIn(message, self.output(2, "run", self.scenario(HOOK, step, webhooks=webhooks)))


if __name__ == "__main__":
    unittest.main()
