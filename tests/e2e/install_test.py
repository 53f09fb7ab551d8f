"""What the Debian package and `cmake --install` leave works where the checkout is not to be seen."""

import os
import unittest

import yaml

from manual import commands_in
from peers import BUILD, PATIENCE, ROOT, kubernetes_binary, need, new_path, run

# The system's /usr and package database, with a scratch layer on top; and no checkout.
SANDBOX = """set -eo pipefail
cd "$WORK"
mount -t tmpfs none layers
for folder in /usr /var/lib/dpkg /var/log; do
  mkdir -p layers$folder/upper layers$folder/work
  mount -t overlay none -o lowerdir=$folder,upperdir=$PWD/layers$folder/upper,workdir=$PWD/layers$folder/work $folder
done
make() { command make --dry-run -C "$ROOT" "$@" >/dev/null; }
sudo() { "$@"; }
ln -s "$ROOT/build" build
mkdir tools && cp "$KUBECTL" "$HELM" tools && PATH=$PWD/tools:$PATH
"""
USE = """mount -t tmpfs none "$ROOT"
hash -r
share=$PREFIX/share/scrim
test "$(command -v scrim)" = $PREFIX/bin/scrim
scrim run $share/examples/match.yaml
helm template scrim $share/chart --kube-version=1.34.0 | grep -c CustomResourceDefinition
scrim up $share/examples/fleet.yaml --exec $PREFIX/libexec/scrim/sample-game > exports &
until test -s exports; do sleep 0.1; done
. ./exports
kubectl wait fleet/sample --for=jsonpath={.status.readyReplicas}=3 --timeout=5m
echo hello | nc -u -W1 -w60 127.0.0.1 $(kubectl create -f $share/examples/allocation.yaml -o jsonpath='{.status.ports[0].port}')
kill $! && wait $!
"""
COMPLETE = """. /usr/share/bash-completion/completions/scrim
for line in "scrim re" "scrim up --ex" "scrim-sidecar --loc"; do
  read -ra COMP_WORDS <<<"$line"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _scrim; echo "bash: ${COMPREPLY[*]}"
done
echo fish: $(fish -c 'complete -C "scrim ch"; complete -C "scrim up --ex"' | cut -f1)
zsh -fc 'autoload compinit; compinit -u; compadd() { shift; echo zsh: $@ }; words=(scrim check --); service=scrim; CURRENT=3; PREFIX=--; $_comps[scrim]'
"""
WIDEN = """sed -i s,10.0.0.0/16,10.0.0.0/8, $share/examples/rapidcheck/manifests/whitelist.yaml
RC_PARAMS="seed=1 max_success=1000" our-properties/ranges_test 2>&1 || true
"""


class Install(unittest.TestCase):
    def in_sandbox(self, script, prefix):
        work = new_path("work")
        (work / "layers").mkdir(parents=True)
        result = run("unshare", "--mount", "bash", "-c", SANDBOX + script, timeout=2 * PATIENCE, env={
            **os.environ, "WORK": str(work), "HOME": str(work), "ROOT": str(ROOT), "PREFIX": prefix,
            "KUBECTL": str(kubernetes_binary("kubectl")), "HELM": str(kubernetes_binary("helm"))})
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        for line in ("1 passed, 0 failed", "\n4\n", "ACK: hello"):
            self.assertIn(line, result.stdout)
        return result.stdout

    def test_the_package_with_its_completions_and_the_harness_library(self):
        package = need(next(BUILD.glob("scrim_*.deb"), BUILD / "scrim.deb"))
        self.assertLess({"ca-certificates", "tzdata"}, set(run("dpkg-deb", "--field", package, "Depends").stdout.strip().split(", ")))
        deb, _, library, properties = commands_in("docs/installing.md")
        output = self.in_sandbox(deb + USE + COMPLETE + library + properties + WIDEN, "/usr")
        self.assertIn("bash: record replay render\nbash: --exec\nbash: --local\nfish: check --exec\nzsh: --help --version --values\n", output)
        self.assertIn("[  PASSED  ] 1 test.", output)
        self.assertIn("[  PASSED  ] 3 tests.", output)
        self.assertEqual(output.count("want: only contains elements that"), 2)
        history = output[output.index("scenario: 1\n"):].split("\n\n")[0]
        self.assertLessEqual(len(yaml.safe_load(history)["steps"]), 5)
        self.assertIn("10.200.0.1", history)

    def test_cmake_install(self):
        self.in_sandbox(commands_in("docs/installing.md")[1] + USE, "/usr/local")
