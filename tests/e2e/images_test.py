"""Each archive of `make images` does its job as its own user, on a root that cannot be written."""

import functools
import json
import shutil
import ssl
import tarfile
import unittest
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from chart import NAMESPACE
from cluster import service, shared_cluster
from control_plane import game_server
from peers import BUILD, ROOT, Process, eventually, get, need, new_path, new_port, run
from sidecars import sidecar_kubeconfig

ACCOUNT = "var/run/secrets/kubernetes.io/serviceaccount"
# The first argument is the root, and the second a folder in it that stays writable.
CONTAIN = """mount --bind "$1" "$1" && mount --bind "$1/$2" "$1/$2" && mount -o remount,bind,ro "$1" && shift 2 && exec "$@" """


class Image:
    def __init__(self, name):
        self.archive, self.root = need(BUILD / f"images/scrim-{name}.tar"), new_path(name)
        with tarfile.open(self.archive) as archive:
            def blob(descriptor):
                return archive.extractfile("blobs/" + descriptor["digest"].replace(":", "/"))

            manifest = json.load(blob(json.load(archive.extractfile("index.json"))["manifests"][0]))
            self.config = json.load(blob(manifest["config"]))["config"]
            layer, = manifest["layers"]
            with tarfile.open(fileobj=blob(layer)) as files:
                self.members = files.getmembers()
                files.extractall(self.root)
        (self.root / "volume").mkdir()

    def sign_in(self, kubeconfig):
        """Mounts that file's token as a Pod's is, and returns the variables that go with it."""
        (self.root / ACCOUNT).mkdir(parents=True)
        (self.root / ACCOUNT / "token").write_text(json.loads(kubeconfig.read_text())["users"][0]["user"]["token"])
        (self.root / ACCOUNT / "namespace").write_text(NAMESPACE)
        shutil.copy(shared_cluster().ca.cert, self.root / ACCOUNT / "ca.crt")
        return {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(shared_cluster().port)}

    def command(self, *arguments, entrypoint=None):
        user, group = self.config["User"].split(":")
        return ("unshare", "--mount", "sh", "-c", CONTAIN, "contain", self.root, "volume", "unshare", f"--map-user={user}", f"--map-group={group}",
                f"--root={self.root}", f"--wd={self.config.get('WorkingDir') or '/'}", *(entrypoint or self.config["Entrypoint"]), *arguments)


class Images(unittest.TestCase):
    def start(self, *command, env):
        process = Process(*command, env=env)
        self.addCleanup(process.kill)
        return process

    def test_each_is_bare_and_says_what_it_is_and_what_it_bundles(self):
        for name in ("sidecar", "controller", "harness"):
            image = Image(name)
            self.assertEqual(image.config["User"], "65532:65532")
            self.assertEqual(image.config["Labels"]["org.opencontainers.image.version"], run(*image.command("--version")).stdout.split()[1])
            self.assertEqual([member.name for member in image.members if not member.issym() and member.mode & 0o006 != 0o004], [])
            self.assertTrue(all(path.name.startswith("scrim") for path in (image.root / "usr/bin").iterdir()))
            rows = {line.split("\t")[0]: line.split("\t") for line in (image.root / "usr/share/doc/scrim/libraries.tsv").read_text().splitlines()[1:]}
            self.assertIn("Apache-2.0", rows["libssl3"][2])
            self.assertIn("nlohmann-json3-dev", rows)
            self.assertTrue(all((image.root / row[3][1:]).stat().st_size > 0 for row in rows.values()))
        self.assertLessEqual(Image("sidecar").archive.stat().st_size, 15e6)

    def test_those_that_run_autoscalers_have_time_zones_and_the_controller_public_cas(self):
        for name in ("harness", "controller"):
            image = Image(name)
            for zone, hours in ("Asia/Tokyo", 9), ("US/Eastern", -4):
                with open(image.root / "usr/share/zoneinfo" / zone, "rb") as data:
                    self.assertEqual(ZoneInfo.from_file(data).utcoffset(datetime(2026, 7, 1)), timedelta(hours=hours))
            self.assertIn("\ntzdata\t", (image.root / "usr/share/doc/scrim/libraries.tsv").read_text())
        # OpenSSL's default file.
        self.assertGreater(ssl.create_default_context(cafile=image.root / "usr/lib/ssl/cert.pem").cert_store_stats()["x509_ca"], 50)

    def test_sidecar_writes_its_server_with_a_pods_credentials(self):
        cluster, image, port = shared_cluster(), Image("sidecar"), new_port()
        env, ns = image.sign_in(sidecar_kubeconfig()), cluster.new_namespace()
        self.addCleanup(cluster.call, "DELETE", f"/api/v1/namespaces/{ns}")
        servers = f"/apis/agones.dev/v1/namespaces/{ns}/gameservers"
        cluster.call("POST", servers, {**game_server("duel"), "status": {"state": "Scheduled"}})
        sidecar = self.start(*image.command(f"--http-port={port}", f"--grpc-port={new_port()}", f"--health-port={new_port()}"),
                             env={**env, "GAMESERVER_NAME": "duel", "POD_NAMESPACE": ns})
        eventually(lambda: run("curl", "-fd{}", f"localhost:{port}/ready").returncode == 0)
        eventually(lambda: cluster.call("GET", f"{servers}/duel")["status"]["state"] == "RequestReady")
        self.assertEqual(sidecar.stop(), 0)

    def test_controller_follows_services_and_locality_writes_its_files(self):
        cluster, image, port = shared_cluster(), Image("controller"), new_port()
        env, ns = image.sign_in(cluster.admin), cluster.new_namespace()
        self.addCleanup(cluster.call, "DELETE", f"/api/v1/namespaces/{ns}")
        cluster.apply(service(ns, "web", {"http": 80}))
        controller = self.start(*image.command("--enable=gateway", f"--gateway-namespace={ns}", f"--lease-namespace={ns}",
                                               f"--http-address=127.0.0.1:{port}", f"--xds-address=127.0.0.1:{new_port()}"), env=env)
        eventually(lambda: "\nscrim_gateway_services 1" in get(port, "/metrics")[1])
        self.assertEqual(controller.stop(), 0)

        cluster.call("POST", "/api/v1/nodes", {"metadata": {"name": ns, "labels": {"topology.kubernetes.io/region": "eu", "topology.kubernetes.io/zone": "eu-a"}}})
        self.addCleanup(cluster.call, "DELETE", f"/api/v1/nodes/{ns}")
        self.assertIn("--client-ca-dir", run(*image.command("--help", entrypoint=["/usr/bin/scrim-allocator"])).stdout)
        locality = functools.partial(image.command, entrypoint=["/usr/bin/scrim-locality"])
        self.assertEqual(run(*locality("-dest=/volume"), env={**env, "KUBERNETES_NODE": ns, "PATH": "/usr/bin"}).returncode, 0)
        self.assertEqual((image.root / "volume/zone").read_text(), "eu-a")
        self.assertIn("Read-only", run(*locality("-dest=/usr"), env={**env, "KUBERNETES_NODE": ns, "PATH": "/usr/bin"}).stderr)

    def test_harness_runs_scenarios_from_its_working_folder(self):
        image = Image("harness")
        shutil.copytree(ROOT / "examples", image.root / "work", dirs_exist_ok=True)
        result = run(*image.command("run", "match.yaml", "--seeds=3", "--junit=/volume/junit.xml"))
        self.assertIn("3 passed, 0 failed", result.stdout, result.stderr)
        self.assertIn("<testcase", (image.root / "volume/junit.xml").read_text())
