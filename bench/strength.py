"""Strength against cost per move for the Lines strategies: a table per part, and a chart of each
sweep that has several strategies, in BUILD/strength. Usage: strength.py BUILD [PART...]

The part `suite` bounds the points of the default expert on lines-v1, which is too slow to score."""
import csv
import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

# Training never draws from a sweep's streams, and no setting was chosen on this seed.
SEED = "1001"
WEAK = "random,greedy,bfs,expert:depth=1:weights=untrained"
GENERAL = "bfs,expert:depth=1:weights=untrained,expert:depth=1:weights=general"

# Each part: the figure that it reports, and its sweeps.
PARTS = {
    "standard": ("turns_mean", [
        f"--strategy {WEAK},expert:depth=1:width=2,expert:depth=1,expert --games 200 "
        "--max-turns 100k"]),
    "klines": ("turns_per_death", [
        f"--rules klines --strategy {WEAK},expert:depth=1 --games 100 --max-turns 100k",
        "--rules klines --strategy expert --games 30 --max-turns 100k"]),
    "lines98": ("moves_per_death", [
        f"--rules lines98 --strategy {WEAK} --games 100 --max-turns 50k",
        "--rules lines98 --strategy expert:depth=1 --games 400 --max-turns 50k",
        "--rules lines98 --strategy expert --games 100 --max-turns 50k"]),
    "general": ("turns_mean", [
        f"{rules} --strategy {GENERAL} --games {games}" for rules, games in (
            ("--size 9,10,11,12,16", 200),
            ("--size 7 --symbols 5 --line 5 --spawn 3", 400),
            ("--size 6 --symbols 9 --line 4 --spawn 2", 400),
            ("--size 5 --symbols 9 --line 3 --spawn 2", 100),
            ("--size 14 --symbols 6 --line 5 --spawn 5", 40))]),
}


def figure(text: str) -> str:
    return f"{float(text):,.{0 if float(text) >= 200 else 1}f}" if text else "-"


def print_rows(path: Path, measure: str) -> None:
    costs = json.loads(path.with_suffix(".run.json").read_text())["rows"]
    stem = measure.removesuffix("_mean")
    with path.open(newline="") as file:
        for row, cost in zip(csv.DictReader(file), costs):
            deaths = int(row["games"]) - int(row["censored"])
            interval = f"{figure(row[stem + '_ci_low'])} to {figure(row[stem + '_ci_high'])}"
            print(f"{row['width']:>4} {row['strategy']:34} {figure(row[measure]):>10} "
                  f"{interval:>24} {deaths:6} {cost['ns_per_move'] / 1000:9.2f}", flush=True)


def measure_part(tilesim: Path, folder: Path, part: str) -> None:
    measure, sweeps = PARTS[part]
    print(f"\n{part}: {measure}\nsize {'strategy':34} {'':10} {'95% interval':>24} deaths "
          "us a move", flush=True)
    for number, flags in enumerate(sweeps):
        path = folder / f"{part}-{number}.csv"
        subprocess.run([str(tilesim), "sweep", *flags.split(), "--seed", SEED, "-o", str(path)],
                       check=True)
        print_rows(path, measure)
    if shutil.which("gnuplot"):
        subprocess.run([str(tilesim), "chart", str(folder / f"{part}-0.csv"), "-o",
                        str(folder / part)], check=True)


def bound_suite_points(tilesim: Path) -> None:
    """A few capped games of each task. The cap can only lower a mean, and so the points."""
    games = 10
    listing = subprocess.check_output([str(tilesim), "suite", "lines-v1", "--tasks"], text=True)
    tasks = [line.split() for line in listing.splitlines() if " --game " in line]
    print(f"\nsuite: expert on lines-v1, {games} games a task")
    total = variance = 0.0
    for name, weak, strong, *flags in tasks:
        cap = 150 if name.startswith("15x15") else 1200  # A turn there takes milliseconds.
        command = [str(tilesim), "sweep", *flags, "--strategy", "expert", "--games", str(games),
                   "--max-turns", str(cap)]
        text = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
        row = next(csv.DictReader(text.splitlines()))
        mean, scale = float(row["turns_mean"]), 100 / math.log(float(strong) / float(weak))
        points = scale * math.log(mean / float(weak))
        total += points
        variance += (scale * float(row["turns_sd"]) / mean) ** 2 / games
        print(f"{name:22}{mean:8.0f} turns{row['censored']:>4} capped{points:7.1f}", flush=True)
    mean, error = total / len(tasks), math.sqrt(variance) / len(tasks)
    print(f"capped games: {mean:.1f} points, standard error {error:.1f}; "
          f"the expert has at least {mean - 2 * error:.0f}")


def main(build: str, *parts: str) -> None:
    for part in parts:
        if part not in [*PARTS, "suite"]:
            sys.exit(f"no part '{part}'; choose from {', '.join(PARTS)}, suite")
    folder = Path(build) / "strength"
    folder.mkdir(exist_ok=True)
    for part in parts or [*PARTS, "suite"]:
        if part == "suite":
            bound_suite_points(Path(build).resolve() / "tilesim")
        else:
            measure_part(Path(build).resolve() / "tilesim", folder, part)


if __name__ == "__main__":
    main(*sys.argv[1:])
