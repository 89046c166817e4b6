"""Times `tune --each` and `levels --campaign`, and checks their answers on a fresh seed.

Usage: balance.py TILESIM [each] [campaign] [others]
"""
import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

Row = dict[str, str]

MOST_SECONDS = 60
FRESH = "--seed 20481"
RANGES = "--symbols 3..12 --line 3..6 --spawn 1..8"


class Bench:
    def __init__(self, program: str, folder: str) -> None:
        self.program = str(Path(program).resolve())
        self.folder = Path(folder)
        self.misses = 0

    def check(self, met: bool, text: str) -> None:
        self.misses += not met
        print(f"  {'ok  ' if met else 'MISS'} {text}", flush=True)

    def rows(self, command: str) -> list[Row]:
        done = subprocess.run([self.program, *command.split()], cwd=self.folder, check=True,
                              capture_output=True, text=True)
        return list(csv.DictReader(done.stdout.splitlines()))

    def timed(self, command: str) -> list[Row]:
        print(f"tilesim {command}", flush=True)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        started = time.monotonic()
        rows = self.rows(f"{command} --threads 2")
        seconds = time.monotonic() - started
        processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        self.check(seconds < MOST_SECONDS,
                   f"{seconds:.1f} s on two threads, {processor:.1f} s of processor time")
        return rows

    def each(self, sizes: str, player: str, low: int, high: int, flags: str) -> None:
        common = f"--size {sizes} --strategy {player}"
        self.timed(f"tune --each size {common} --target-moves {low}..{high} {flags} "
                   "--save-rules game.rules")
        rows = self.rows(f"sweep --rules game.rules {common} --games 2000 {FRESH}")
        means = [float(row["moves_mean"]) for row in rows]
        self.check(0.95 * low <= min(means) and max(means) <= 1.05 * high,
                   "means of 2,000 games: " + " ".join(f"{mean:.0f}" for mean in means))

    def campaign(self, levels: int, player: str, low: int, high: int, flags: str) -> None:
        self.timed(f"levels --campaign {levels} --strategy {player} "
                   f"--band cleared={low}%..{high}% {flags} --save-boards campaign.txt")
        rows = self.rows(f"levels --board campaign.txt --strategy {player} --games 1000 {FRESH}")
        slope = [high - (high - low) * level / (levels - 1) for level in range(levels)]
        errors = [abs(100 * float(row[f"{player}_cleared"]) - goal)
                  for row, goal in zip(rows, slope, strict=True)]
        mean = sum(errors) / levels
        self.check(mean <= 4 and max(errors) <= 12,
                   f"{mean:.1f} points off the slope on average, and {max(errors):.1f} at most")


def each(bench: Bench) -> None:
    bench.each("5..16", "casual:skill=0.5", 135, 165,
               f"--rules freemove {RANGES} --stronger casual:skill=0.9")


def campaign(bench: Bench) -> None:
    bench.campaign(30, "casual", 5, 90, "--size 5..12 --symbols 3..5")


def others(bench: Bench) -> None:
    bench.each("5..12", "bfs", 90, 110, "--rules standard --stronger none")
    bench.each("7..13", "greedy", 270, 330, f"--rules lines98 {RANGES} --stronger none")
    bench.campaign(50, "casual:skill=0.8", 10, 95, "--rules samegame --size 4..10 --symbols 2..4")
    bench.campaign(12, "random", 0, 60, "--size 6..9 --symbols 2..4")


PARTS = {"each": each, "campaign": campaign, "others": others}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        results = Bench(sys.argv[1], scratch)
        for part in sys.argv[2:] or ("each", "campaign"):
            PARTS[part](results)
    sys.exit(results.misses > 0)
