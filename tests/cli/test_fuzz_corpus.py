"""Every seed of the fuzzers, and every input that once broke a parser, runs clean."""
import subprocess
import unittest
from pathlib import Path

from cli import ROOT, TILESIM


class Corpus(unittest.TestCase):
    def test_each_target_takes_its_corpus(self):
        targets = {path.stem for path in (ROOT / "tests/fuzz").glob("*.c")} - {"driver"}
        self.assertLessEqual({"flags", "saved"}, targets)
        for target in sorted(targets):
            with self.subTest(target):
                inputs = sorted((ROOT / "tests/fuzz/corpus" / target).iterdir())
                done = subprocess.run([Path(TILESIM).parent / "corpus" / target, *inputs],
                                      capture_output=True, text=True, errors="replace", timeout=300)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertIn(f"ran {len(inputs)} inputs", done.stdout)
