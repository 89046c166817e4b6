"""Starts runs that save their progress, and interrupts them."""
import os
import signal
import subprocess
import time

from cli import SANITIZED, TILESIM, CliTest

FILES = ("s.csv", "s.survival.csv", "g.csv")
OUTPUTS = "-o s.csv --per-game g.csv"
ENDLESS = f"sweep --strategy random --size 5 --games 5M {OUTPUTS}"
GAMES = 500 if SANITIZED else 3000  # long enough to be interrupted


class LongRun(CliTest):
    def take(self, names=FILES):
        """The finished files, which are then removed. Nothing unfinished may be left."""
        self.assertEqual(
            [n for n in os.listdir(self.dir) if n.endswith((".partial", ".resume"))], []
        )
        found = [(self.dir / name).read_bytes() for name in names]
        for name in names:
            (self.dir / name).unlink()
        return found

    def start(self, words):
        """Starts a run, and returns once it has saved progress anew or has ended. Saves fall due
        by the clock, so the run is held still for most of its first seconds: on a fast machine too,
        the first save then comes early in its work."""
        before = self.saved()
        child = subprocess.Popen(
            [TILESIM, *words.split()], cwd=self.dir, stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE, text=True,
        )
        self.addCleanup(child.stderr.close)
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)
        held_until = time.monotonic() + 3
        while child.poll() is None and self.saved() in (before, None):
            if time.monotonic() < held_until:
                child.send_signal(signal.SIGSTOP)
                time.sleep(0.03)
                child.send_signal(signal.SIGCONT)
            time.sleep(0.003)
        return child

    def saved(self):
        try:
            return (self.dir / "s.csv.resume").read_bytes()
        except FileNotFoundError:
            return None

    def interrupt(self, words):
        child = self.start(words)
        child.terminate()
        child.communicate()
