"""scrim-locality, and through it each kind of credentials, on a real API server."""

import base64
import json
import os
import unittest
from pathlib import Path

from certificates import Authority
from cluster import shared_cluster
from peers import BIN, new_path, new_port, run

FILES = {"region": b"eu", "zone": b"eu-a", "locality": b"--locality=region=eu,az=eu-a"}


class Locality(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cluster = shared_cluster()
        for name, labels in {"placed": {"topology.kubernetes.io/region": "eu", "topology.kubernetes.io/zone": "eu-a"}, "bare": {}}.items():
            cls.cluster.apply({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}})
            cls.addClassCleanup(cls.cluster.kubectl, "delete", "node", name)
        cls.cluster.kubectl("create", "clusterrole", "locality", "--verb=get", "--resource=nodes")
        cls.cluster.kubectl("create", "clusterrolebinding", "locality", "--clusterrole=locality", "--serviceaccount=default:default", "--user=reader")

    def setUp(self):
        self.folder = new_path("locality")
        self.folder.mkdir()

    def locality(self, *arguments, **env):
        return run(BIN / "scrim-locality", "-dest", self.folder, *arguments, umask=0o077,
                   env={"PATH": os.environ["PATH"], "KUBERNETES_NODE": "placed", "KUBECONFIG": str(self.cluster.admin), **env})

    def written(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def assert_works(self, *arguments, **env):
        result = self.locality(*arguments, **env)
        self.assertEqual((result.returncode, result.stderr, self.written()), (0, "", FILES))
        for path in self.folder.iterdir():
            self.assertEqual(path.stat().st_mode & 0o777, 0o644)
            path.unlink()

    def assert_fails(self, text, *arguments, **env):
        result = self.locality(*arguments, **env)
        self.assertEqual((result.returncode, self.written()), (1, {}))
        self.assertIn(text, result.stderr)

    def test_prefix_takes_one_dash_or_two(self):
        for arguments in (["-prefix", "aws-"], ["--prefix", "aws-"], ["-prefix=aws-"], ["--prefix=aws-"]):
            self.assertEqual(self.locality(*arguments).returncode, 0)
            self.assertEqual(self.written(), {"region": b"aws-eu", "zone": b"aws-eu-a", "locality": b"--locality=region=aws-eu,az=aws-eu-a"})
        self.assert_works("-prefix=", "-timeout=10s")
        self.assertEqual([self.locality(flag).returncode for flag in ("-prefx=a", "-kubeconfig=gone")], [2, 2])

    def test_missing_labels_fail_only_when_asked(self):
        self.assert_fails("has no label", KUBERNETES_NODE="bare", ERROR_ON_MISSING_LABELS="1")
        (self.folder / "zone").write_text("old")
        self.assertEqual(self.locality(KUBERNETES_NODE="bare", ERROR_ON_MISSING_LABELS="true").returncode, 0)
        self.assertEqual(self.written(), {"zone": b"old"})

    def test_failures_exit_1_and_name_the_cause(self):
        self.assert_fails("KUBERNETES_NODE must be set", KUBERNETES_NODE="")
        self.assert_fails('nodes "other" not found', KUBERNETES_NODE="other")
        self.assert_fails("cannot write", "-dest", self.folder / "missing")
        away = self.cluster.kubeconfig({}, server=f"https://127.0.0.1:{new_port()}")
        self.assert_fails("within 1s: the API server at", "-timeout=1s", "-kubeconfig", away)

    def test_service_account_of_a_pod(self):
        run("mount", "-t", "tmpfs", "none", "/var/run", check=True)
        self.addCleanup(run, "umount", "/var/run")
        in_pod = {"KUBECONFIG": "", "KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(self.cluster.port)}
        self.assert_fails("automountServiceAccountToken", **in_pod)
        account = Path("/var/run/secrets/kubernetes.io/serviceaccount")
        account.mkdir(parents=True)
        (account / "token").write_text(self.cluster.kubectl("create", "token", "default"))
        (account / "ca.crt").write_bytes(self.cluster.ca.cert.read_bytes())
        self.assert_works(**in_pod)

    def test_each_kind_of_user_in_a_kubeconfig(self):
        pair = self.cluster.ca.issue("/CN=reader")

        def plugin(status):
            output = json.dumps({"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential", "status": status})
            return {"exec": {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "cat", "args": [str(new_path("output", output))]}}

        for user in ({"client-certificate": pair.cert.name, "client-key": pair.key.name},
                     {"client-certificate-data": base64.b64encode(pair.cert.read_bytes()).decode(),
                      "client-key-data": base64.b64encode(pair.key.read_bytes()).decode()},
                     {"tokenFile": new_path("token", "admin-token\n").name},
                     {"token": "admin-token", "as": "reader"},
                     plugin({"token": "admin-token", "expirationTimestamp": "2099-01-01T00:00:00Z"}),
                     plugin({"clientCertificateData": pair.cert.read_text(), "clientKeyData": pair.key.read_text()})):
            with self.subTest(list(user)):
                self.assert_works("--kubeconfig", self.cluster.kubeconfig(user))
        self.assert_fails('User "nobody" cannot get', "--kubeconfig", self.cluster.kubeconfig({"token": "admin-token", "as": "nobody"}))

    def test_merged_kubeconfig_and_context(self):
        extra = new_path("extra", "contexts: [{name: weak, context: {cluster: test, user: weak}}]\n"
                                  "users: [{name: weak, user: {token: wrong}}, {name: test, user: {token: wrong}}]\n"
                                  "current-context: weak\n")
        merged = f"{self.cluster.admin}:/no/such/file::{extra}"
        self.assert_works(KUBECONFIG=merged)
        self.assert_fails(f'credentials of user "weak" in {extra} (401)', "--context=weak", KUBECONFIG=merged)

    def test_server_is_verified_against_its_own_ca_and_name_alone(self):
        admin = {"token": "admin-token"}
        other_ca = self.cluster.kubeconfig(admin, **{"certificate-authority": str(Authority().cert)})
        self.assert_fails("certificate is not trusted", "-timeout=5s", "-kubeconfig", other_ca, SSL_CERT_FILE=str(self.cluster.ca.cert))
        other_name = self.cluster.kubeconfig(admin, **{"tls-server-name": "other.example"})
        self.assert_fails("hostname mismatch", "-timeout=5s", "-kubeconfig", other_name)
        self.assert_works("-kubeconfig", self.cluster.kubeconfig(admin, **{"tls-server-name": "localhost"}))
        self.assert_works("-kubeconfig", self.cluster.kubeconfig(admin, **{"certificate-authority": "", "insecure-skip-tls-verify": True}))
