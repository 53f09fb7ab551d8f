"""The page of --report, in headless Chromium."""

import html
import json
import os
import re
import shutil
import unittest

from control_plane import game_server
from peers import BIN, PATIENCE, need, new_path, run

HOSTILE = "</script><img src=x onerror=\"document.title='run'\"><!-- & \u2028"
LOOK = """<script>
const lane = (name) => [...document.querySelectorAll(".lane")].find((row) => row.firstChild.textContent.startsWith(name));
const texts = (root, selector) => [...root.querySelectorAll(selector)].map((element) => element.textContent);
const seen = {title: document.title, images: document.images.length, lanes: texts(document, ".label"), message: texts(document, "#message")[0],
  states: texts(lane("gameserver duel"), ".span"), moments: lane("gameserver duel").querySelectorAll(".moment").length,
  charts: texts(document, ".chart .label"), faults: document.querySelectorAll(".chart .fault").length,
  pushes: lane("proxy").querySelectorAll(".mark").length,
  details: [...lane("gameserver duel").querySelectorAll(".mark")].map((mark) => (mark.click(), texts(document, "#detail > *").join("\\n")))};
document.body.textContent = JSON.stringify(seen);
</script>"""


class Page(unittest.TestCase):
    def test_shows_a_failed_run_and_keeps_users_text_as_text(self):
        server = game_server("duel")
        server["metadata"]["annotations"] = {"note": HOSTILE}
        page = new_path("page.html")
        result = run(BIN / "scrim", "run", "--no-redact", f"--report={page}", new_path("scenario.json", json.dumps({"scenario": 1, "name": HOSTILE, "steps": [
            {"apply": server}, {"advance": "5s"}, {"fault": {"xds-disconnect": True, "for": "2s"}},
            {"load": {"spec": {}, "rate": 1, "for": "6s"}},
            {"expect": {"ref": "gameserver/duel", "has": {"metadata": {"annotations": {"note": "<b>"}}}, "within": "1s"}}]})))
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertNotRegex(page.read_text().replace(HOSTILE[9:18], ""), r"<(link|img|iframe)|<script src|url\(")

        browser = run(need(shutil.which("chromium") or "chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                      "--disable-background-networking", "--disable-component-update", "--disable-sync", f"--user-data-dir={new_path('profile')}",
                      *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom", new_path("looked-at.html", page.read_text() + LOOK).as_uri(), timeout=PATIENCE)
        seen = json.loads(html.unescape(re.search(r"<body[^>]*>(.*)</body>", browser.stdout, re.S)[1]))
        self.assertEqual((seen["title"], seen["images"]), (HOSTILE, 0))
        self.assertIn('want "<b>"', seen["message"])
        self.assertLessEqual({"steps", "fault xds-disconnect", "gameserver duel", "pod duel", "node node-1"}, set(seen["lanes"]))
        self.assertEqual(seen["states"], ["PortAllocation", "Creating", "Starting", "Scheduled", "RequestReady", "Ready", "Allocated"])
        self.assertEqual((seen["moments"], len(seen["charts"]), seen["faults"]), (1, 5, 5))
        self.assertIn("asked, 6 in allrefused, 5 in all", seen["charts"][0])
        self.assertGreater(seen["pushes"], 0)
        self.assertIn("</script><img", seen["details"][0])
        self.assertIn('status.state\n- "Ready"\n+ "Allocated"', seen["details"][-1])
