"""The typed Pod template of the CRDs, the table of built-in types, and the upgrade from CRDs that took any."""

import json

import yaml

from control_plane import ControlPlaneCase, game_server
from peers import ROOT, eventually, kubernetes_binary, new_path, run

CRDS = ROOT / "proto/crds/agones.yaml"
TYPES = ROOT / "fakes/kube/built_in/types.json"


def with_game(name, **container):
    return game_server(name, template={"spec": {"containers": [{"name": "game", "image": "game", **container}]}})


def untyped_crds():
    crds = yaml.safe_load(CRDS.read_text())
    # The Fleet's and the set's templates are aliases of this one.
    server = crds["items"][0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    server["properties"]["template"] = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    return json.dumps(crds)


class Template(ControlPlaneCase):
    def test_schemas_are_what_the_script_makes_of_this_api_server(self):
        copy, script = new_path("checkout"), ROOT / "ci/kubernetes-schemas"
        for path in (script, CRDS, TYPES):
            (copy / path.relative_to(ROOT)).parent.mkdir(parents=True)
            (copy / path.relative_to(ROOT)).write_text(path.read_text().replace("hostUsers", "stale"))
        run("python3", copy / script.relative_to(ROOT), kubernetes_binary("kubectl"), f"--kubeconfig={self.cluster.admin}", check=True)
        for path in (CRDS, TYPES):
            self.assertEqual((copy / path.relative_to(ROOT)).read_text(), path.read_text())

    def test_what_go_cannot_read_or_would_drop_is_refused(self):
        for container, message in (({"env": [{"name": "PORT", "value": 7777}]}, r"env\[0\].value.* must be of type string"),
                                   ({"resorces": {}}, 'unknown field ".*resorces"'),
                                   ({"ports": [{"containerPort": 1 << 32}]}, "containerPort"),
                                   ({"resources": {"limits": {"cpu": "lots"}}}, r"limits.cpu")):
            with self.subTest(container), self.assertRaisesRegex(AssertionError, message):
                self.create(with_game("duel", **container))

    def test_servers_are_selected_by_state_and_node(self):
        self.start_controller()
        self.create(game_server("duel"))
        node = self.await_state("duel", "Ready")["status"]["nodeName"]
        for selector, names in (("status.state=Ready", 1), ("status.state=Allocated", 0), (f"status.nodeName={node}", 1)):
            self.assertEqual(len(self.kubectl("get", "gs", "-oname", f"--field-selector={selector}").split()), names)

    def test_upgrade_starts_no_rollout_and_a_malformed_server_can_end(self):
        self.cluster.kubectl("apply", "--server-side", "--force-conflicts", "--field-manager=helm", "-f", "-", text=untyped_crds())
        fleets = f"/apis/agones.dev/v1/namespaces/{self.ns}/fleets"
        spec = with_game("", resorces={"limits": {"cpu": 1}}, resources={"requests": {"cpu": 0.5}})["spec"]
        fleet = {"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": "duel"}, "spec": {"replicas": 2, "template": {"spec": spec}}}
        eventually(lambda: self.cluster.call("POST", fleets + "?fieldValidation=Strict", fleet))
        controller = self.start_controller()
        eventually(lambda: self.cluster.call("GET", f"{fleets}/duel").get("status", {}).get("readyReplicas") == 2)
        before = {server["metadata"]["uid"] for server in self.servers()}
        controller.stop()
        self.create(with_game("malformed", env=[{"name": "PORT", "value": 7777}]))

        self.upgrade()
        eventually(lambda: "resorces" not in json.dumps(self.cluster.call("GET", f"{fleets}/duel")["spec"]))
        self.start_controller()
        self.await_state("malformed", "Error")
        eventually(lambda: "Its Pod is refused" in self.kubectl("get", "events", "--field-selector=involvedObject.name=malformed"))
        self.kubectl("delete", "gs", "malformed")
        self.cluster.call("PATCH", f"{fleets}/duel", {"spec": {"replicas": 3}})
        eventually(lambda: self.cluster.call("GET", f"{fleets}/duel")["status"]["readyReplicas"] == 3)
        self.assertLess(before, {server["metadata"]["uid"] for server in self.servers()})
        self.assertEqual(len(self.kubectl("get", "gameserversets", "-oname").split()), 1)
        self.assertEqual({pod["spec"]["containers"][0]["resources"]["requests"]["cpu"] for pod in self.pods()}, {"500m"})
        self.kubectl("delete", "fleet", "duel")
