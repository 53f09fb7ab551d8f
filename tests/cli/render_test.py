"""`scrim render`: formats, defaults and input."""

import json
import subprocess
import unittest

import yaml

from programs import SUITE, InFolder, scrim

WEB = (SUITE / "manifests/web.yaml").read_text()
OLD_KIND = """
{apiVersion: v1, kind: Service, metadata: {name: db, namespace: shop}, spec: {ports: [{port: 1}]}}
---
apiVersion: v1
kind: Endpoints
metadata: {name: db, namespace: shop}
subsets: [{addresses: [{ip: 10.0.7.1}], ports: [{port: 2}]}]
"""


def render(text, *arguments):
    return scrim("render", "-", *arguments, input=text, check=True).stdout


class Render(InFolder):
    def test_table_shows_hosts_endpoints_and_reasons(self):
        bad = "{apiVersion: v1, kind: Service, metadata: {name: udp}, spec: {ports: [{port: 1, protocol: UDP}]}}"
        self.assertEqual(render(f"{WEB}---\n{bad}").splitlines(), [
            "HOST                PROTOCOL  ENDPOINT       REGION  ZONE  CALLERS",
            "web.default.svc:80  HTTP      10.0.0.1:8080  -       -     anyone",
            "web.default.svc:80  HTTP      10.0.0.2:8080  -       -     anyone",
            "",
            "Services in default also answer to <name>.",
            "service default/udp: it has no TCP port; it is not routed",
        ])

    def test_namespaces_and_source_follow_the_input_unless_given(self):
        both = f"{OLD_KIND}---\n{WEB}"
        self.assertRegex(render(both), r"web.default.svc:80 (.|\n)*db.shop.svc:1 .* 10.0.7.1:2")
        self.assertIn("Services in shop also", render(OLD_KIND))
        self.assertRegex(render(both, "--endpoints-source=endpointslices"), r"db.shop.svc:1 .* no ready host")
        chosen = render(both, "--gateway-namespace=blog")
        self.assertIn("web.blog.svc:80", chosen)
        self.assertIn("namespace shop: not named by --gateway-namespace", chosen)

    def test_repeated_service_is_noted(self):
        self.assertIn("service default/web: it is in the input more than once", render(f"{WEB}---\n{WEB}"))

    def test_json_has_four_lists_and_the_bootstrap_needs_no_server(self):
        resources = json.loads(render(WEB, "-o", "json"))
        self.assertEqual({kind: len(items) for kind, items in resources.items()},
                         {"listeners": 2, "routes": 2, "clusters": 2, "endpoints": 1})
        bootstrap = render(WEB, "-o", "envoy")
        self.assertNotIn('"ads"', bootstrap)
        cluster = json.loads(bootstrap)["static_resources"]["clusters"][0]
        self.assertEqual((cluster["type"], cluster["load_assignment"]), ("STATIC", resources["endpoints"][0]))

    def test_diff_names_what_changes_against_any_format_or_older_manifests(self):
        changed = WEB.replace("10.0.0.2", "10.0.0.3") + "---\n{apiVersion: v1, kind: Service, metadata: {name: chat}, spec: {ports: [{port: 1}]}}"
        for output in ("table", "json", "envoy", None):
            text = render(WEB, "-o", output) if output else WEB
            (old := self.folder / "old").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
            self.assertEqual(render(WEB, "--diff", old), "")
            result = scrim("render", "-", "--diff", old, input=changed)
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertRegex(result.stdout, r"(?s)- endpoint 10.0.0.2:8080 of \S+\n\+ endpoint 10.0.0.3:8080 of .*\+ host chat.default.svc")
            self.assertNotIn("10.0.0.1", result.stdout)
            self.assertEqual("+ cluster service-chat\n" in result.stdout, output != "table")

    def test_diff_shows_what_a_flag_changes(self):
        old = self.write("old.json", render(WEB, "-o", "json"))
        self.assertRegex(scrim("render", "-", "--diff", old, "--idle-timeout=7s", input=WEB).stdout, r'^~ .*\n    \S+idle_timeout: .* -> "7s"\n')
        edited = self.write("edited.json", '{"listeners": [], "endpoints": [{"endpoints": [{"lb_endpoints": ["a"]}]}]}')
        for path in (edited, self.write("empty", ""), self.write("cut.json", old.read_text()[:500]), self.folder / "absent"):
            result = scrim("render", "-", "--diff", path, input=WEB)
            self.assertEqual(result.returncode, 2)
            self.assertIn(path.name, result.stderr)

    def test_output_does_not_depend_on_the_order_of_the_input(self):
        documents = [document for path in sorted((SUITE / "manifests").iterdir()) for document in yaml.safe_load_all(path.read_text())]
        for output in ("table", "json", "envoy"):
            self.assertEqual(render(yaml.dump_all(documents), "-o", output), render(yaml.dump_all(documents[::-1]), "-o", output))

    def test_no_output_holds_a_private_key(self):
        pair = self.folder / "pair.pem"
        pair.write_text(subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=a", "-keyout", "-"],
                                       capture_output=True, text=True, check=True).stdout)
        flags = [f"--{side}-{part}=pair.pem" for side in ("upstream", "internal", "external") for part in ("cert", "key", "ca")]
        for output in ("json", "envoy"):
            text = scrim("render", "-", "-o", output, *flags, input=WEB, cwd=self.folder, check=True).stdout
            self.assertNotIn("-----BEGIN", text)
            self.assertEqual(text.count('"filename": "pair.pem"'), 12)

    def test_flags_that_contradict_each_other_are_refused(self):
        for flags, complaint in ((["--gameserver-domain=cluster.local"], "are within --gameserver-domain"), (["--cluster-domain=K8s"], "not a lower-case domain"),
                                 (["--external-trust-caller-header", "--external-ca=ca.pem"], "leave out --external-trust-caller-header")):
            self.assertIn(complaint, scrim("render", "-", *flags, input=WEB).stderr)

    def test_file_saved_another_way_gives_the_same_bytes(self):
        want = render(WEB, "-o", "json")
        objects = list(yaml.safe_load_all(WEB))
        listed = {"apiVersion": "v1", "items": objects[::-1], "kind": "List"}
        stranger = "---\n{apiVersion: serving.example/v1, kind: Service, metadata: {name: web}, spec: 1}\n"
        for content in (WEB.replace("\n", "\r\n").encode("utf-16"), f"---\n---\n{WEB}{stranger}".encode("utf-8-sig"),
                        json.dumps(listed, indent="\t").encode(), yaml.safe_dump(listed).encode()):
            (self.folder / "f").write_bytes(content)
            self.assertEqual(scrim("render", self.folder / "f", "-ojson", check=True).stdout, want)

    def test_bad_input_exits_2_with_file_line_and_cause(self):
        path = self.write("f.yaml", WEB.replace("port: 80}", "port: http}"))
        result = scrim("render", path)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertEqual(result.stderr,
                         f'{path}:6:24: spec.ports[0].port: must be a whole number, not the string "http"\n')

    def test_file_past_the_size_limit_is_refused_unread(self):
        with open(self.folder / "huge", "wb") as file:
            file.truncate(2 << 30)
        self.assertIn("larger than the limit of 1 GiB", scrim("render", self.folder / "huge").stderr)


if __name__ == "__main__":
    unittest.main()
