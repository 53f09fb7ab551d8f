"""An incident on a real control plane is recorded, and replayed with no network."""

import json
import re
from collections import Counter

from cluster import endpoint_slice, service
from control_plane import ControlPlaneCase, game_server, say
from peers import BIN, TIMEOUT, Process, eventually, new_path, run


def fleet(name, replicas, password):
    spec = game_server("", health={"initialDelaySeconds": 300})["spec"]
    spec["template"]["spec"]["containers"][0]["env"] = [{"name": "PASSWORD", "value": password}]
    return {"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": name}, "spec": {"replicas": replicas, "template": {"spec": spec}}}


class Incident(ControlPlaneCase):
    def tearDown(self):
        self.cluster.kubectl("-n", self.ns, "delete", "fleet", "--all", "--cascade=foreground", TIMEOUT)
        super().tearDown()

    def apply(self, manifest):
        self.cluster.kubectl("-n", self.ns, "apply", "-f", "-", text=json.dumps(manifest))

    def allocate_from(self, name):
        return self.allocate({"spec": {"selectors": [{"matchLabels": {"agones.dev/fleet": name}}]}})

    def await_states(self, **fleets):
        wanted = {(name, state): count for name, states in fleets.items() for state, count in states.items()}
        eventually(lambda: Counter((server["metadata"]["labels"]["agones.dev/fleet"], server["status"]["state"]) for server in self.servers()) == wanted)

    def one_that_is(self, name, state):
        return next(server for server in self.servers() if server["status"]["state"] == state and server["metadata"]["name"].startswith(name))

    def test_replays_to_the_same_servers_and_routing(self):
        self.start_controller()
        self.apply(fleet("arena", 4, "hunter2"))
        self.cluster.apply(service(self.ns, "lobby", {"http": 80}), endpoint_slice(self.ns, "lobby", {"http": 8080}, ["10.7.0.1"]),
                           service(self.ns, "old", {"http": 80}))
        self.cluster.kubectl("-n", self.ns, "create", "secret", "generic", "keys", "--from-literal=key=hunter2")
        self.await_states(arena={"Ready": 4})
        early = self.allocate_from("arena")

        recording = new_path("incident.jsonl")
        recorder = self.keep(Process(BIN / "scrim", "record", "-o", recording, f"--kubeconfig={self.cluster.admin}"))
        eventually(lambda: "recording:" in recorder.log())
        self.apply(fleet("duel", 3, "hunter2"))
        self.cluster.kubectl("-n", self.ns, "scale", "fleet", "arena", "--replicas=6")
        self.await_states(arena={"Ready": 5, "Allocated": 1}, duel={"Ready": 3})
        for name in ("arena", "arena", "duel"):
            self.allocate_from(name)
        say(self.one_that_is("duel", "Ready"), "ALLOCATE")
        say(early, "EXIT")
        self.await_states(arena={"Ready": 4, "Allocated": 2}, duel={"Ready": 1, "Allocated": 2})

        # The recorder must reconnect, and list again.
        self.cluster.server.kill()
        self.cluster.server.start()
        self.cluster.wait_until_ready()
        self.cluster.apply(endpoint_slice(self.ns, "lobby", {"http": 8080}, ["10.7.0.2", "10.7.0.3"]))
        self.cluster.kubectl("-n", self.ns, "delete", "service", "old")
        self.cluster.kubectl("-n", self.ns, "delete", "pod", self.one_that_is("duel", "Allocated")["metadata"]["name"], "--wait=false")
        self.apply(fleet("arena", 5, "swordfish"))
        self.await_states(arena={"Ready": 3, "Allocated": 2}, duel={"Ready": 2, "Allocated": 1})
        eventually(lambda: all("swordfish" in json.dumps(server) for server in self.servers()
                               if server["status"]["state"] == "Ready" and server["metadata"]["name"].startswith("arena")))
        self.await_states(arena={"Ready": 3, "Allocated": 2}, duel={"Ready": 2, "Allocated": 1})

        scenario = new_path("incident.yaml")
        wanted = {f"fleet {self.ns}/arena": "2 Allocated, 3 Ready", f"fleet {self.ns}/duel": "1 Allocated, 2 Ready",
                  f"lobby.{self.ns}.svc": "2 hosts", f"old.{self.ns}.svc": "gone"}

        def replays_alike():
            scenario.unlink(missing_ok=True)
            result = run("unshare", "--net", BIN / "scrim", "replay", recording, "-o", scenario, "--seeds=5")
            rows = {cells[0]: cells[1:] for cells in (re.split("  +", line) for line in result.stdout.splitlines())}
            self.assertEqual({name: rows.get(name) for name in wanted}, {name: [end, end] for name, end in wanted.items()}, result.stdout + result.stderr)
            self.assertIn("5 of 5 seeds end with no difference.\n5 passed", result.stdout)
            return True

        eventually(replays_alike, every=1)  # The recorder's watches may be the last to come back.
        recorder.kill()
        with open(recording, "a") as cut_off:
            cut_off.write('{"at":"20')
        replays_alike()
        self.assertEqual(run(BIN / "scrim", "run", scenario).returncode, 0)
        self.assertIn("call: allocate", scenario.read_text())
        self.assertNotRegex(recording.read_text(), 'hunter2|swordfish|"Secret"')
        self.assertEqual(len(set(re.findall(r'"value":"redacted-\w+', recording.read_text()))), 2)

    def test_record_ends_by_itself_and_says_what_it_may_not_read(self):
        recording = new_path("short.jsonl")
        command = [BIN / "scrim", "record", "-o", recording, "--for=1s", "-n", self.ns]
        result = run(*command, f"--kubeconfig={self.sidecar_kubeconfig}")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("nodes are not recorded", result.stderr)
        self.assertEqual(json.loads(recording.read_text().splitlines()[-1])["type"], "END")
        self.assertIn("exists", run(*command, f"--kubeconfig={self.cluster.admin}").stderr)
