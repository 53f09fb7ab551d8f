"""Random arrivals, and the CSV files that give their rate."""

import json
import statistics
import unittest

import yaml

from programs import InFolder, scrim

CURVE = [("0s", 0.5), ("30m", 1250.25), ("1h", 0)]
RATES = ("0.5", "1250.25", "0")


def rows(times, rates=RATES, separator=",", head=""):
    return head + "".join(f"{time}{separator}{rate}\n" for time, rate in zip(times, rates, strict=True))


STAMPS = ("2031-05-06 23:30:00", "2031-05-07 00:00:00", "2031-05-07 00:30:00")
SAME_CURVE = [
    rows(("0", "30m", "1h")),
    rows(("10m", "40m", "1h 10m"), head="at,rate\n"),
    rows(("0", "1800", "3600"), separator="\t"),
    rows(("0", "30", "60"), head="Minute,Rate\n"),
    rows(("0", "0,5", "1"), ("0,5", "1.250,25", "0"), ";", "hours;rate\n"),
    rows(("23:30", "0:00", "0:30")),
    rows(("11:30:00 AM", "12:00:00\u202fPM", "12:30:00 PM")),
    rows(STAMPS, head='\ufeffsep=,\n"Time","sum(rate(allocations{a=""b"",c=""d""}[5m]))"\n').replace("\n", "\r\n"),
    rows(STAMPS, ("0.500 req/s", '"1,250.25 req/s"', "0 req/s")),
    rows(STAMPS, ('"0,5"', '"1\u00a0250,25"', "0")),
    rows(STAMPS, ("30", "75015", "0"), head="Time,Matches per minute\n"),
    rows(STAMPS, ("30,", "75015,doors open", "0"), head="Time,Matches/min,Notes\n"),
    rows(STAMPS, ("150", "375075", "0"), head="Time,matches-per-5-minutes\n"),
    rows(("0", "30", "60"), ("30", "75015", "0"), head="Time (m),rpm\n"),
    rows(STAMPS, head='Time,"rate(http{path=""/m""}[5m])"\n'),
    rows(STAMPS[::-1], RATES[::-1]),
    rows(RATES, ("0", "1800", "3600"), head="rate,time\n"),
    rows(stamp.replace(" ", ",") for stamp in STAMPS),
    rows(("1935876600000", "1935878400000", "1935880200000")),
    rows(("2031-05-06T23:30:00Z", "2031-05-07T02:00:00+02:00", "2031-05-06T19:30:00.000-0500")),
    rows(("6.5.2031 23:30", "7.5.2031", "07.05.2031 00:30"), ("0,5", "1250,25", "0"), ";", "Samstag;;\n;;\nZeit;Rate;\n"),
    rows(("5/13/31 11:30 PM", "5/14/31 12:00 AM", "5/14/31 12:30 AM")),
    rows(("13/05/2031 23:30", "14/05/2031 00:00", "14/05/2031 00:30")),
    rows(("05/06/2031 10:00", "05/06/2031 10:30", "05/06/2031 11:00")),
    rows(('"May 6, 2031 23:30"', "7 May 2031 00:00", "7-May-31 00:30"), head='"Launch day,\nby region"\n\n# forecast\n'),
    rows(STAMPS, head="Zeit,Spiele\n").encode("utf-16"),
    rows(STAMPS, head="Durée,Débit\n").encode("latin-1")]
REFUSED = [
    (rows(("05/06/2031 23:30", "06/06/2031 00:00", "06/06/2031 00:30")), r':2: "06/06/2031 00:00" may start with the day or the month'),
    (rows(STAMPS, ("1,250", "2", "0"), ";"), r':1: "1,250" may have a decimal mark or a group'),
    (rows(STAMPS, ("0,5", "0.5", "0"), ";"), r':2: "0.5" has another decimal mark'),
    (rows(STAMPS, ("1,2", "1,2", "1,2"), head="Time,eu,us\n"), ":2: this row has several rates"),
    (rows(STAMPS, ("", "1", "0")), ":1: .* stands alone"),
    (rows(STAMPS, ("1", "", "0")), ":2: .* stands alone"),
    (rows(STAMPS, ("O.5", "1", "0")), ':1: "O.5" is not a number'),
    (rows(STAMPS, ("1", "1.2K", "0")), ':2: "1.2K" is not a number'),
    (rows(STAMPS, ("1", "-1", "0")), ':2: "-1" is no rate'),
    (rows(STAMPS) + "Total,1250\n", ':4: "Total" is not a time'),
    (rows(("2031-13-45 10:00", *STAMPS[1:])), ":1: .* is not a time"),
    (rows(("0s", "2h", "1h")), ':3: "1h" is out of order'),
    (rows(("47974.5", "47974.6", "47974.7")), "day number"),
    (rows(STAMPS, head='"Time,Rate\n'), ":1: a quote is not closed"),
    (rows(STAMPS, head="Time,Matches per tick\n"), ":1: the heading .* does not say what time"),
    ("Time,Rate\n", "no row has a time and a rate"),
    ("0,1\n" * 200_001, "at most 200000 rows"),
    (b"PK\x03\x04", "save it as CSV")]


class Demand(InFolder):
    def scenario(self, **load):
        return self.write("s.json", json.dumps({"scenario": 1, "steps": [{"load": {"spec": {}, **load}}]}))

    def read(self, content):
        (self.folder / "demand.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return scrim("fuzz", "--print", self.scenario(demand={"file": "demand.csv"}))

    def test_files_as_people_save_them_give_the_same_curve(self):
        for content in SAME_CURVE:
            with self.subTest(content):
                result = self.read(content)
                self.assertEqual(result.stderr, "")
                points = yaml.safe_load(result.stdout)["steps"][0]["load"]["demand"]
                self.assertEqual([(str(point["at"]), point["rate"]) for point in points], CURVE)

    def test_file_that_is_ambiguous_or_wrong_is_refused_with_its_line(self):
        for content, message in REFUSED:
            with self.subTest(content[:100]):
                result = self.read(content)
                self.assertEqual(result.returncode, 2)
                self.assertRegex(result.stderr, r"s\.json:1:\d+: \S*demand\.csv.*" + message)

    def test_file_that_gives_no_request_is_refused(self):
        self.assertIn("gives 0.1 requests in 1s", self.read("18.00;0,1\n18.30;0,1\n19.00;0,1\n").stderr)

    def test_arrivals_follow_the_curve_and_are_as_uneven_as_poissons(self):
        points = [{"at": "0s", "rate": 0}, {"at": "200s", "rate": 10}, {"at": "200s", "rate": 5}]
        trace = scrim("run", self.scenario(demand=points, match={"min": "1m", "max": "3m"}, **{"for": "400s"}), "--trace=-").stdout
        arrivals = [event for event in map(json.loads, trace.splitlines()) if event["event"] == "arrival"]
        seconds = [event["offset_us"] / 1e6 for event in arrivals]
        for start, expected in (0, 250), (100, 750), (200, 500), (300, 500):
            self.assertAlmostEqual(sum(start <= second < start + 100 for second in seconds), expected, delta=3.5 * expected ** 0.5)
        gaps = [later - earlier for earlier, later in zip(seconds, seconds[1:], strict=False) if earlier > 200]
        self.assertAlmostEqual(statistics.stdev(gaps) / statistics.mean(gaps), 1, delta=0.12)
        matches = [event["match_us"] / 60e6 for event in arrivals]
        self.assertEqual([round(figure, 1) for figure in (min(matches), statistics.mean(matches), max(matches))], [1, 2, 3])

    def test_mistakes_in_a_load_are_refused(self):
        for load, message in (({"demand": 1, "rate": 1, "for": "1s"}, "cannot stand beside"), ({"demand": 1}, '"for"'),
                              ({"demand": 10_000, "for": "24h"}, "the limit is 100000000"),
                              ({"demand": [{"at": "1m", "rate": 1}, {"at": "0s", "rate": 1}]}, "must not be before"),
                              ({"demand": 1, "for": "1s", "release": {"call": "ready"}}, "needs match"),
                              ({"demand": 1, "for": "1s", "retry": {"every": "5s", "for": "1s"}}, "must not be less than every")):
            result = scrim("run", self.scenario(**load))
            self.assertEqual(result.returncode, 2, load)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
