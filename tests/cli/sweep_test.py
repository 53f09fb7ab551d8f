"""`scrim sweep`, and the shards of `run`, `fuzz` and `sweep`."""

import csv
import json
import os
import pty
import signal
import statistics
import subprocess
import unittest

from programs import BIN, SUITE, InFolder, scrim

SCENARIO = f"""scenario: 1
params: {{servers: 2, price: 1.5, pause: 5s, note: none}}
nodePools: [{{name: games, count: "${{servers}}", pricePerHour: "${{price}}"}}]
name: ${{note}}
steps:
  - apply: {SUITE}/manifests/duel-fleet.yaml
  - patch: {{ref: fleet/duel, merge: {{spec: {{replicas: "${{servers}}"}}}}}}
  - advance: ${{pause}}
  - load: {{spec: {{}}, demand: 0.5, for: 10s, match: 10s, maxRefused: 0}}
"""


class Sweep(InFolder):
    def setUp(self):
        super().setUp()
        self.path = self.write("s.yaml", SCENARIO)

    def sweep(self, status, *arguments):
        result = scrim("sweep", *arguments, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def lines(self, name):
        return [json.loads(line) for line in (self.folder / name).read_text().splitlines()]

    def test_rows_have_means_and_intervals_on_the_same_arrivals_and_the_cheapest_is_marked(self):
        rows = json.loads(self.sweep(0, self.path, "--vary", "servers=1,16,12", "--seeds=3", "-o", "json", "--results=runs").stdout)
        self.assertEqual([(row["params"]["servers"], row["passed"], row["cheapest"]) for row in rows], [(1, False, False), (16, True, False), (12, True, True)])
        self.assertEqual(rows[0]["requested"], rows[1]["requested"])
        refused = [line["loads"][0]["refused"] for line in self.lines("runs") if line["params"]["servers"] == 1]
        self.assertGreater(statistics.stdev(refused), 0)
        self.assertAlmostEqual(rows[0]["refused"]["mean"], statistics.mean(refused))
        self.assertAlmostEqual(rows[0]["refused"]["high"] - rows[0]["refused"]["mean"], 4.303 * statistics.stdev(refused) / 3 ** 0.5, 2)

    def test_exits_with_1_and_says_what_was_short_if_none_passed(self):
        table = self.sweep(1, self.path, "--vary=servers=0,1", "--seeds=2").stdout
        self.assertIn("servers=1: most refusals: short of replicas of fleet/duel", table)
        self.assertIn("no combination passed on every seed", table)

    def test_joined_shards_give_the_same_table_whether_they_count_from_0_or_1(self):
        flags = self.path, "--vary=servers=1,12", "--seeds=2"
        whole = self.sweep(0, *flags).stdout
        for shard in range(4):
            self.sweep(0, *flags, f"--shard={shard}/3", f"--results=part-{shard}")
        self.assertEqual(self.sweep(0, "--join", "part-0", "part-1", "part-2").stdout, whole)
        self.assertEqual(self.sweep(0, "--join", "part-1", "part-2", "part-3", "part-0").stdout, whole)
        self.assertIn("only 3 of 4 runs are here", self.sweep(1, "--join", "part-1", "part-2").stdout)
        self.write("later", "".join(json.dumps(line | {"seed": line["seed"] + 9}) + "\n" for line in self.lines("part-0")))
        self.assertIn("different seeds", self.sweep(1, "--join", "part-1", "part-2", "later").stdout)
        self.write("other", json.dumps(self.lines("part-1")[0] | {"cost": 7}))
        self.assertIn("other:1:1: an earlier line has other results", self.sweep(2, "--join", "part-1", "other").stderr)

    def test_shards_of_run_and_fuzz_make_each_run_once(self):
        other = self.write("t.yaml", "{scenario: 1, steps: [advance: 1s]}")
        for shard in (1, 2):
            result = scrim("run", self.path, other, "--set=servers=12", "--seeds=3", f"--shard={shard}/2", f"--results={self.folder}/part-{shard}")
            self.assertEqual((result.stdout.count("ok   "), result.stdout.splitlines()[-1]), (2, "3 passed, 0 failed"))
        self.assertCountEqual([(line["scenario"], line["seed"]) for name in ("part-1", "part-2") for line in self.lines(name)],
                              [(str(path), seed) for path in (self.path, other) for seed in (1, 2, 3)])
        self.assertEqual([scrim("fuzz", other, "--seeds=5", f"--shard={shard}/2").stdout.splitlines()[-1] for shard in (1, 2)],
                         ["3 passed, 0 failed", "2 passed, 0 failed"])

    def test_text_stays_text_in_the_csv_and_on_the_page(self):
        text = self.sweep(0, self.path, '--vary=note==1+1,@a,1.10,<b>"x"', "--set=servers=12", "--seeds=1", "-o", "csv", "--report=page").stdout
        self.assertEqual([row["note"] for row in csv.DictReader(text.splitlines())], ["'=1+1", "'@a", "'1.10", '<b>"x"'])
        page = (self.folder / "page").read_text()
        self.assertEqual((page.count("<circle"), page.count("<b>")), (4, 0))

    def test_ctrl_c_prints_what_is_done(self):
        ours, theirs = pty.openpty()
        with subprocess.Popen([BIN / "scrim", "sweep", self.path, "--vary=pause=5s,80000h", "--seeds=1", f"--results={self.folder}/runs"],
                              stdout=subprocess.PIPE, stderr=theirs, text=True, env={**os.environ, "TERM": "xterm"}) as sweep:
            shown = b""
            while b"left" not in shown:
                shown += os.read(ours, 4096)
            sweep.send_signal(signal.SIGINT)
            self.assertRegex(sweep.stdout.read(), r"\npause=5s .*\n(.*\n)?only 1 of 2 runs")
        self.assertRegex(shown, rb"\[#+ +\] 1 of 2 runs, \d+s left")
        self.assertEqual((sweep.returncode, len(self.lines("runs"))), (130, 1))

    def test_bad_usage_runs_nothing(self):
        many = ",".join(map(str, range(101)))
        for flags, message in ((["--vary=server=1,2"], 'did you mean "servers"'), (["--vary=servers=1,x"], "is of type number"), (["--vary=servers=1,1"], "twice"),
                               (["--vary=servers=1", "--set=servers=2"], "twice"), ([f"--vary=servers={many}", f"--vary=price={many}"], "10000 combinations"),
                               (["--vary=servers=1,2", "--seeds=600000"], "1000000 runs"), (["--shard=3/2"], "I/N"), (["-o", "cvs"], 'did you mean "csv"'),
                               (["--join"], "not a scenario"), ([f"--results={self.path}"], "would be overwritten")):
            result = self.sweep(2, self.path, *flags)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.stdout, "")


if __name__ == "__main__":
    unittest.main()
