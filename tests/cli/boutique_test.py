"""A real application and a real dump of it, from ../shared/data."""

import json
import sys
import unittest

import yaml

from programs import ROOT, InFolder, scrim

DATA = ROOT.parent / "shared/data/boutique"


def of_kind(objects, kind):
    return {item["metadata"]["name"]: item for item in objects if item["kind"] == kind}


def dumped_hosts():
    """Service name to its port and {address:port: zone}. It reads the Endpoints; Scrim, the slices."""
    objects = yaml.safe_load((DATA / "dump.yaml").read_text())["items"]
    nodes = of_kind(objects, "Node")
    services = {}
    for name, service in of_kind(objects, "Service").items():
        subset = of_kind(objects, "Endpoints")[name]["subsets"][0]
        services[name] = service["spec"]["ports"][0]["port"], {
            f"{address['ip']}:{subset['ports'][0]['port']}":
                nodes[address["nodeName"]]["metadata"]["labels"]["topology.kubernetes.io/zone"]
            for address in subset.get("addresses", [])}
    return services


class Boutique(InFolder):
    def play(self, steps, flags=()):
        path = self.write("s.json", json.dumps({"scenario": 1, "controller": flags, "steps": steps}))
        result = scrim("run", path, "--seeds=5")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_render_shows_every_service_of_the_dump(self):
        services = dumped_hosts()
        self.assertEqual((len(services), services["emailservice"][1]), (12, {}))
        want = [f"{name}.shop.svc:{port} HTTP {endpoint} anyone" for name, (port, hosts) in services.items()
                for endpoint in [f"{host} europe-west1 {zone}" for host, zone in hosts.items()] or ["no ready host - -"]]
        rows = scrim("render", DATA / "dump.yaml", check=True).stdout.split("\n\n")[0].splitlines()[1:]
        self.assertCountEqual([" ".join(row.split()) for row in rows], want)

    def test_scenario_routes_the_dump_the_same_way(self):
        steps = [{"apply": str(DATA / "dump.yaml")}]
        for name, (_, hosts) in dumped_hosts().items():
            outcome = {"reaches": list(hosts), "zones": hosts} if hosts else {"status": 503}
            steps.append({"request": {"host": name, "throughout": "5s", **outcome}})
        for source in ("endpointslices", "endpoints"):
            self.play(steps, ["--gateway-namespace=shop", f"--endpoints-source={source}"])

    def test_plain_manifests_reach_a_pod_of_every_service(self):
        objects = filter(None, yaml.safe_load_all((DATA / "manifests.yaml").read_text()))
        steps = [{"apply": str(DATA / "manifests.yaml")}]
        for name, service in of_kind(objects, "Service").items():
            pods = {"selector": "app=" + service["spec"]["selector"]["app"],
                    "port": service["spec"]["ports"][0]["targetPort"]}
            steps.append({"request": {"host": name, "reachesPods": pods, "within": 0}})
        self.assertEqual(len(steps), 13)
        self.play(steps)


if __name__ == "__main__":
    if not DATA.is_dir():
        print(f"skipped: {DATA} is absent")
        sys.exit(77)
    unittest.main()
