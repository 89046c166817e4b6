"""The tables of docs/compare.md: how well the intervals and constants hold, and the scores."""
import csv
import resource
import statistics
import subprocess
import sys
import tempfile

# The suite, the strategies, and how many fresh seeds they play.
COVERAGE = [("lines-v1", "random,greedy,bfs", 100), ("klickety-v1", "random,greedy,tabu", 200)]
BY_DEFINITION = {"random": 0.0, "bfs": 100.0, "tabu": 100.0}

REFERENCE = {
    "lines-v1": ["random", "greedy", "casual", "bfs", "expert:depth=1"],
    "klickety-v1": ["greedy", "random", "casual", "tabu", "beam:nodes=10000", "nmcs", "beam"],
}


def suite(tilesim: str, *words: str) -> str:
    return subprocess.run([tilesim, "suite", *words], capture_output=True, text=True,
                          check=True).stdout


def share_covered(rows: list[dict[str, str]], truth: float) -> float:
    return statistics.fmean(float(row["points_ci_low"]) <= truth <= float(row["points_ci_high"])
                            for row in rows)


def coverage(tilesim: str) -> None:
    """Where the truth is not 0 or 100 by definition, it is the mean over all seeds."""
    print("| suite | strategy | seeds | mean points | suite's interval covers | a task's covers |")
    for name, strategies, seeds in COVERAGE:
        runs: dict[str, dict[str, list[dict[str, str]]]] = {}
        for seed in range(1, seeds + 1):
            text = suite(tilesim, name, "--strategy", strategies, "--seed", str(seed))
            for row in csv.DictReader(text.splitlines()):
                runs.setdefault(row["strategy"], {}).setdefault(row["task"], []).append(row)
        for strategy, tasks in runs.items():
            points = {task: [float(row["points"]) for row in rows] for task, rows in tasks.items()}
            covered = {task: share_covered(rows, BY_DEFINITION.get(strategy,
                                                                   statistics.fmean(points[task])))
                       for task, rows in tasks.items()}
            error = 1.96 * statistics.stdev(points["all"]) / seeds ** 0.5
            print(f"| `{name}` | `{strategy}` | {seeds} "
                  f"| {statistics.fmean(points['all']):.2f} ± {error:.2f} "
                  f"| {covered.pop('all'):.1%} | {statistics.fmean(covered.values()):.1%} |",
                  flush=True)


def reference(tilesim: str) -> None:
    print("| suite | `--strategy` | points | 95% interval | a move | processor time |")
    for name, strategies in REFERENCE.items():
        for strategy in strategies:
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            with tempfile.TemporaryDirectory() as folder:
                shown = suite(tilesim, name, "--strategy", strategy, "-o", f"{folder}/s.csv")
            seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
            line = next(line for line in shown.splitlines() if line.startswith(strategy))
            _, points, *interval, cost, unit, _ = line.split()
            print(f"| `{name}` | `{strategy}` | {points} | {' '.join(interval)} | {cost} {unit} "
                  f"| {seconds:.1f} s |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[2:] or ["coverage", "reference"]:
        {"coverage": coverage, "reference": reference}[part](sys.argv[1])
