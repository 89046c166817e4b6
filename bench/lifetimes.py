"""How often the intervals of --lifetimes cover a known truth, and what splitting gains."""
import csv
import math
import resource
import subprocess
import sys

SEEDS = 100
LINE_2 = "--strategy random --line 2 --spawn 1"

# The flags, the budget, and the truth: exact, or else so many plain games are played for it.
CASES: list[tuple[str, str, float | str]] = [
    (f"{LINE_2} --size 3 --symbols 5", "300k", 1589.68),
    (f"{LINE_2} --size 4x3 --symbols 4", "300k", 8.716e6),
    (f"{LINE_2} --size 4x3 --symbols 4", "60k", 8.716e6),
    ("--strategy greedy --size 7 --preview cells", "100k", "40k"),
    ("--strategy greedy:noise=0.2 --size 8 --preview symbols", "300k", "10k"),
    ("--strategy greedy --size 8 --opening 52", "300k", "4k"),
    ("--strategy bfs --size 6 --symbols 8 --line 4 --spawn 1 --preview cells", "300k", "5k"),
    ("--strategy greedy --size 16 --symbols 12 --line 4 --spawn 3", "300k", "5k"),
    ("--strategy greedy --size 7 --spawn turn<60?1:2", "300k", "40k"),
    (f"{LINE_2} --size 3 --symbols 5", "5M", 1589.68),
    (f"{LINE_2} --size 4x3 --symbols 4", "5M", 8.716e6),
]

# Hard openings, at the usual budget, with their means. The first two are from whole games.
# In the third, 0.446% of 1M games survive, and then last 1.22e9 turns.
OPENINGS = [
    ("--rules freemove --size 10 --strategy bfs --opening 99", 61.8),
    ("--strategy random --line 2 --size 3 --symbols 5 --spawn turn<200?9:1", 28.29),
    ("--strategy greedy --size 5 --spawn turn<22?20:1", 5.44e6),
]


def sweep(tilesim: str, flags: str) -> tuple[dict[str, str], float]:
    """The one row, and the processor seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    done = subprocess.run([tilesim, "sweep", *flags.split()], capture_output=True, text=True,
                          check=True)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    return next(csv.DictReader(done.stdout.splitlines())), seconds


def estimate(tilesim: str, flags: str, budget: str, seed: int) -> tuple[dict[str, str], float]:
    return sweep(tilesim, f"{flags} --games 200 --max-turns 100 --lifetime-budget {budget} "
                          f"--seed {seed} --threads 1")


def coverage(tilesim: str) -> None:
    print(f"| flags | budget | truth | covered, of {SEEDS} | bounds | median high / low |")
    for flags, budget, known in CASES:
        truth = known
        if isinstance(truth, str):
            row, _ = sweep(tilesim, f"{flags} --games {known} --max-turns 1e9 --seed 0")
            truth = float(row["turns_mean"])
        rows = [estimate(tilesim, flags, budget, seed)[0] for seed in range(1, SEEDS + 1)]
        ends = [(float(row["lifetime_ci_low"]), float(row["lifetime_ci_high"] or "inf"))
                for row in rows]
        covered = sum(low <= truth <= high for low, high in ends)
        widths = sorted(high / low for low, high in ends)
        print(f"| `{flags}` | {budget} | {truth:.4g} | {covered} | {widths.count(math.inf)} "
              f"| {widths[SEEDS // 2]:.2f} |", flush=True)


def openings(tilesim: str) -> None:
    print(f"| flags | truth | covered, of {SEEDS} | bounds |")
    for flags, truth in OPENINGS:
        rows = [sweep(tilesim, f"{flags} --lifetimes --seed {seed}")[0]
                for seed in range(1, SEEDS + 1)]
        covered = sum(float(row["lifetime_ci_low"]) <= truth
                      <= float(row["lifetime_ci_high"] or "inf") for row in rows)
        bounds = sum(row["lifetime_by"] == "bound" for row in rows)
        print(f"| `{flags}` | {truth:.4g} | {covered} | {bounds} |", flush=True)


def gain(tilesim: str) -> None:
    """Plain games give a lifetime within a share e from (1.96 / e)^2 deaths."""
    print("| flags | lifetime | within | seconds | plain games would take | gain |")
    for flags, budget in [("--size 8 --strategy greedy", "5M"), ("--size 7 --strategy bfs", "5M"),
                          ("--size 4 --strategy random", "5M"),
                          ("--size 5 --strategy greedy", "100M")]:
        row, seconds = estimate(tilesim, flags, budget, 1)
        value, low, high = (float(row["lifetime" + end]) for end in ("", "_ci_low", "_ci_high"))
        within = max(1 - low / value, high / value - 1)
        plain, plain_seconds = sweep(tilesim, f"{flags} --games 500 --max-turns 4000 --threads 1")
        per_turn = plain_seconds / (500 * float(plain["turns_mean"]))
        needed = (1.96 / within) ** 2 * value * per_turn
        print(f"| `{flags}` | {value:.3g} | {within:.1%} | {seconds:.1f} | {needed:.3g} s "
              f"| {needed / seconds:.3g} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[2:] or ["coverage", "openings", "gain"]:
        {"coverage": coverage, "openings": openings, "gain": gain}[part](sys.argv[1])
