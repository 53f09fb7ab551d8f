"""Runs the built programs as a user would."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SCRIM_BIN", ROOT / "build/bin"))
SUITE = ROOT / "scenarios/suite"


def scrim(*arguments, **options):
    return subprocess.run([BIN / "scrim", *arguments], capture_output=True, text=True, **options)


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name
