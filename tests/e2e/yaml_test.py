"""Our reader beside `kubectl --local`, on generated and mutated YAML. YAML_SEED and YAML_CASES explore further."""

import json
import os
import random
import re
import unittest

import yaml

from peers import BIN, kubernetes_binary, new_path, run

WORDS = ["a", "web", "two words", "é😀", "", " a", "a:b", "a: b", "http://a/b#c", "a #b", "it's", 'say "hi"', "a\\b", "a\n", "a\nb\n", "a\n\n b", "\t",
         "-", "- a", "*a", "&a", "!a", "%a", "@a", "|", ">", "?", "a?b", "[a]", "{a}", "a,b", "<<", "---", "10.0.0.1", "fd00::1", "100m", "w " * 60]
UNQUOTED = ["yes", "No", "on", "OFF", "y", "n", "~", "null", "0555", "0o17", "0x1F", "0b11", "-012", "1_000", "+5", "08", "1.0", "1e3", ".5", "-.5e-2",
            "1.", "1:30", "2024-01-15", "2024-01-15T10:00:00Z", "0x", "1e", "9223372036854775807", "1e30", "=", "_1", "+", "."]
INSERTS = [*":,-?#&*!|>'\"%@`[]{}\\\t\n ", ": ", "- ", "\n  ", " #", "\r\n", "<<: *id001\n", "!!str ", "&id001 ", "*id001", "\n---\n", "\n...\n", "\n---#\n", "\\'"]
# Where kubectl would take a file in silence, and lose or misread a part.
OUR_OWN_REFUSALS = re.compile(r'is repeated|a space is missing|this << sets|a key cannot be|kubectl would skip it|a tag on line|an anchor.s name|needs "(apiVersion|kind)"|must be a map')
# What kubectl refuses and docs/input.md allows: five things of YAML 1.2, and a plain list.
WHAT_WE_ALSO_TAKE = re.compile(r"[\[{,\s]:\S|[\[{].*\?|\\/|[&*]\S*\.|^ *\t\s*(#|$)|^---#?\s*\[", re.M)


class Unquoted(str):
    pass


class Dumper(yaml.SafeDumper):
    def choose_scalar_style(self):
        return "" if self.event.tag == "!unquoted" else super().choose_scalar_style()

    def process_tag(self):
        if self.event.tag != "!unquoted":
            super().process_tag()


Dumper.add_representer(Unquoted, lambda dumper, text: dumper.represent_scalar("!unquoted", text))


def generate(rng, depth, shared):
    if depth == 0 or (depth < 3 and rng.random() < 0.4):
        return rng.choice([rng.choice(WORDS), Unquoted(rng.choice(UNQUOTED)), rng.randrange(-9, 99), *shared[-1:]])
    values = [generate(rng, depth - 1, shared) for _ in range(rng.randrange(4))]
    if depth == 3 or rng.random() < 0.6:
        values = dict(zip(rng.sample(["a", "b", "name", "x.y/z", "two words"], len(values)), values, strict=True))
        maps = [value for value in shared if isinstance(value, dict)]
        if maps and rng.random() < 0.3:
            values = {Unquoted("<<"): rng.choice(maps), **values}
    shared.append(values)
    return values


def mutate(rng, text):
    at = rng.randrange(len("spec:"), len(text))
    lines = text.splitlines(keepends=True)
    line = rng.randrange(len(lines))
    return rng.choice([text[:at] + rng.choice(INSERTS) + text[at:], text[:at] + rng.choice(INSERTS) + text[at + 1:], text[:at] + text[at + 1:],
                       text[:at], text.rstrip(), "".join(lines[:line + 1] + lines[line:]), text[:at] + text[at:].replace(": ", ":", 1)])


def by_name(objects):
    return {item["metadata"]["name"]: {key: value for key, value in item.items() if key != "metadata"} for item in objects}


def by_case(errors):
    return {match[1]: line for line in errors.splitlines() if (match := re.search(r"(case-\d+)\.yaml", line))}


def read_by_kubectl(folder):
    result = run(kubernetes_binary("kubectl"), "label", "--local", "-f", folder, "read=yes", "-o", "json")
    return by_name(json.loads("[" + result.stdout.replace("\n}\n{", "\n},{") + "]")), by_case(result.stderr)


def read_by_scrim(folder):
    def scenario(*paths):
        return new_path("scenario.json", json.dumps({"scenario": 1, "steps": [{"apply": list(map(str, paths))}]}))

    paths = sorted(folder.iterdir())
    errors = by_case(run(BIN / "scrim", "run", *map(scenario, paths)).stderr)
    result = run(BIN / "scrim", "run", scenario(*(path for path in paths if path.stem not in errors)), "--no-redact", "--trace=-")
    assert result.returncode == 0, result.stderr
    written = (event["object"] for event in map(json.loads, result.stdout.split("\n")[:-1]) if event.get("kind") == "sample")
    return by_name(json.loads(item["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]) for item in written), errors


class BesideKubectl(unittest.TestCase):
    def test_folder_with_a_kustomization_is_built(self):
        folder = new_path("overlay")
        folder.mkdir()
        (folder / "rules.yaml").write_text("{apiVersion: v1, kind: ConfigMap, metadata: {name: rules}, data: {players: '2'}}")
        (folder / "patch.yaml").write_text("- {op: replace, path: /data/players, value: '8'}")
        (folder / "kustomization.yaml").write_text("{namePrefix: eu-, resources: [rules.yaml], patches: [{path: patch.yaml, target: {name: rules}}]}")
        steps = [{"apply": str(folder)}, {"expect": {"ref": "configmap/eu-rules", "has": {"data": {"players": "8"}}}}]
        result = run("env", f"PATH={os.path.dirname(kubernetes_binary('kubectl'))}", BIN / "scrim", "run",
                     new_path("scenario.json", json.dumps({"scenario": 1, "steps": steps})))
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        (folder / "kustomization.yaml").write_text("secretGenerator: [{name: db, literals: [hunter2]}]")
        result = run(*result.args)
        self.assertEqual((result.returncode, "kubectl kustomize" in result.stderr, "hunter2" in result.stderr), (2, True, False))

    def test_the_same_object_or_a_refusal_that_names_the_cause(self):
        rng, folder, texts = random.Random(int(os.environ.get("YAML_SEED", 1))), new_path("cases"), {}
        folder.mkdir()
        for number in range(int(os.environ.get("YAML_CASES", 2000))):
            text = yaml.dump({"spec": generate(rng, 3, [])}, Dumper=Dumper, sort_keys=False, allow_unicode=rng.random() < 0.5,
                             default_flow_style=rng.choice([False, None]), default_style=rng.choice([None, None, None, '"', "'", "|", ">"]))
            name = f"case-{number}"
            texts[name] = mutate(rng, text) if number % 4 else text
            (folder / f"{name}.yaml").write_text(f"apiVersion: example.dev/v1\nkind: Sample\nmetadata: {{name: {name}}}\n{texts[name]}")
        theirs, their_errors = read_by_kubectl(folder)
        ours, our_errors = read_by_scrim(folder)

        for number, (name, text) in enumerate(texts.items()):
            with self.subTest(text):
                if name in our_errors:
                    self.assertNotEqual(number % 4, 0, our_errors[name])
                    self.assertRegex(our_errors[name], rf"{name}\.yaml:\d+:\d+: \S+ \S+")
                    if name not in their_errors:
                        self.assertRegex(our_errors[name], OUR_OWN_REFUSALS)
                elif name in their_errors:
                    self.assertRegex(text, WHAT_WE_ALSO_TAKE, their_errors[name])
                else:
                    self.assertEqual(ours[name], theirs[name])
        self.assertGreater(len(our_errors), len(texts) / 10)
        print(f"{len(ours.keys() - their_errors)} alike, {len(our_errors.keys() & their_errors)} refused by both, "
              f"{len(our_errors.keys() - their_errors)} only by us, {len(their_errors.keys() - our_errors)} only by kubectl")
