"""What the command-line tests share."""
import contextlib
import csv
import io
import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TILESIM = os.environ.get("TILESIM", str(ROOT / "build" / "tilesim"))
SANITIZED = Path(TILESIM).parent.name == "sanitize"

# For a test of how well a strategy plays, whose code shorter tests run too.
long_play = unittest.skipIf(SANITIZED, "takes minutes when sanitized")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


class CliTest(unittest.TestCase):
    """Each test runs tilesim in an empty folder of its own, self.dir."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)

    def tilesim(self, words, *more, status=0, stdin="", **options):
        """Runs `words`, split at spaces, then `more` as they are, and checks the exit status."""
        done = subprocess.run([TILESIM, *words.split(), *map(str, more)], cwd=self.dir, input=stdin,
                              capture_output=True, text=True, timeout=600, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def terminal_shows(self, words, **variables):
        """All that the command prints when its standard output is a terminal."""
        ours, theirs = pty.openpty()
        with subprocess.Popen([TILESIM, *words.split()], cwd=self.dir, stdout=theirs,
                              stderr=subprocess.DEVNULL, env={**os.environ, **variables}) as run:
            os.close(theirs)
            shown = b""
            with contextlib.suppress(OSError):  # a terminal ends with an error
                while part := os.read(ours, 1 << 16):
                    shown += part
        os.close(ours)
        self.assertEqual(run.returncode, 0)
        return shown.decode()

    def rows(self, words, *more):
        """The CSV that the command prints."""
        return rows_of(self.tilesim(words, *more).stdout)

    def read_rows(self, name):
        return rows_of((self.dir / name).read_text())

    def refused(self, words, *more, saying, **options):
        """The command exits 2, with every text of `saying` in its message."""
        message = self.tilesim(words, *more, status=2, **options).stderr
        for text in saying:
            self.assertIn(text, message)

    def reference(self, name):
        """A file of reference data that is not part of the project. Skips without it."""
        folder = os.environ.get("TILESIM_DATA")
        path = Path(folder or "").resolve() / name
        if not folder or not path.exists():
            self.skipTest(f"the reference file {name} is absent; TILESIM_DATA names its folder")
        return path
