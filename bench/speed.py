"""Speed and memory through the real command line, beside the plain array engines.

Each figure is the best of a few short runs, because other work on the machine can only slow a run
down, and the two sides of a ratio run in turn.
"""
import argparse
import csv
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PARSER = argparse.ArgumentParser(description=__doc__)
PARSER.add_argument("build", type=Path, help="the build folder")
PARSER.add_argument("sections", nargs="*", help="default: all")
PARSER.add_argument("--against", metavar="TILESIM", help="another build's program, to compare with")
PARSER.add_argument("--peer", metavar="PROGRAM", help="another Lines 98 engine: run as `PROGRAM "
                    "random|heuristic SECONDS`, it prints its nanoseconds a move first")
ARGS = PARSER.parse_intermixed_args()
BUILD = ARGS.build.resolve()
TILESIM = str(BUILD / "tilesim")
SCRATCH = tempfile.TemporaryDirectory()
SUMMARY = Path(SCRATCH.name) / "bench.csv"
DEMO = "--rules standard,freemove --size 3..16 --precision 3% --games 4k --max-turns 2000"
REPEATS = 3
# A shared machine can run a third slower for seconds on end, so ratios take many short rounds.
ROUNDS = 15
PLAYERS = ("random", "greedy", "bfs", "casual", "expert:depth=1")


def sweep(flags: str) -> tuple[float, float]:
    """Runs a sweep. Returns its seconds, and its peak memory in MB: 0 without /proc."""
    command = [TILESIM, "sweep", "-o", str(SUMMARY), *flags.split()]
    started = time.perf_counter()
    child = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    peak = 0.0
    # ru_maxrss would include the memory of this interpreter before the exec.
    while child.poll() is None:
        status = Path(f"/proc/{child.pid}/status")
        for line in status.read_text().splitlines() if status.exists() else []:
            if line.startswith("VmHWM:"):
                peak = int(line.split()[1]) / 1024
        try:
            child.wait(0.02)
        except subprocess.TimeoutExpired:
            pass
    if child.returncode != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - started, peak


def kernel_cost(rules: str, size: int, strategy: str, seconds: float) -> float:
    """Nanoseconds a move on one thread, as the sweep's run file gives them."""
    games, costs = 2, []
    for _ in range(1 + REPEATS):
        sweep(
            f"--rules {rules} --size {size} --strategy {strategy} --threads 1 --games"
            f" {games}"
        )
        run = json.loads(SUMMARY.with_suffix(".run.json").read_text())
        with SUMMARY.open() as file:
            moves = float(next(csv.DictReader(file))["moves_mean"])
        costs.append(float(run["rows"][0]["ns_per_move"]))
        games = max(1, int(1e9 * seconds / (costs[-1] * moves)))
    return min(costs[1:])


def plain_cost(rules: str, size: int, strategy: str, seconds: float) -> tuple[float, float]:
    """Nanoseconds a move, and moves a game."""
    command = [str(BUILD / "bench" / "plain"), rules, str(size), strategy, str(seconds)]
    runs = [subprocess.check_output(command).split() for _ in range(REPEATS)]
    return min((float(cost), float(moves)) for cost, moves in runs)


def cpu_run(command: list[str], flags: str) -> tuple[float, float]:
    """The processor seconds and the moves of a sweep on one thread."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([*command, "--threads", "1", *flags.split()], capture_output=True,
                          text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        sys.exit(f"failed: {' '.join(command)} {flags}\n{done.stderr}")
    row = next(csv.DictReader(done.stdout.splitlines()))
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
            float(row["moves_mean"]) * int(row["games"]))


def costs_in_turn(commands: list[list[str]], flags: str, seconds: float,
                  peer: list[str] | None = None) -> list[float]:
    """Each sweep command's nanoseconds a move on the same games, without the time to start, and
    then the peer's. The first is its best round, and the others stand to it as in a median one."""
    starts = [min(cpu_run(command, f"{flags} --games 1 --max-turns 1")[0] for _ in range(REPEATS))
              for command in commands]
    flags, games = f"{flags} --max-turns 2000 --games", 1
    seconds = max(seconds, 2 * starts[0])  # or the noise in the start would show
    while (spent := cpu_run(commands[0], f"{flags} {games}")[0] - starts[0]) < seconds / 8:
        games *= 6
    games = max(1, round(games * seconds / spent))
    rounds = []
    for _ in range(ROUNDS):
        runs = [cpu_run(command, f"{flags} {games}") for command in commands]
        rounds.append([1e9 * (took - start) / moves for (took, moves), start in zip(runs, starts)])
        if peer:
            rounds[-1].append(float(subprocess.check_output([*peer, str(seconds)]).split()[0]))
    best = min(costs[0] for costs in rounds)
    return [best * statistics.median(costs[i] / costs[0] for costs in rounds)
            for i in range(len(rounds[0]))]


def players() -> None:
    commands = [[TILESIM, "sweep"], [TILESIM, "sweep", "--kernel", "baseline"]]
    commands += [[ARGS.against, "sweep"]] if ARGS.against else []
    print("One thread's processor time. The other columns are multiples of the first.")
    print(f"{'rules':19}{'strategy':15}{'ns a move':>10}{'fallback':>10}"
          + f"{'other':>8}" * bool(ARGS.against) + f"{'peer':>8}" * bool(ARGS.peer))
    cases = [("lines98", name) for name in PLAYERS]
    cases += [(f"freemove --size {size}", "casual") for size in (5, 9, 16)]
    cases += [("samegame", "random"), ("samegame", "casual"), ("klickety", "casual")]
    for rules, strategy in cases:
        peer = [ARGS.peer, "random" if strategy == "random" else "heuristic"]
        cost, fallback, *others = costs_in_turn(
            commands, f"--rules {rules} --strategy {strategy}", 0.06,
            peer if ARGS.peer and rules == "lines98" else None)
        print(f"{rules:19}{strategy:15}{cost:10.0f}{fallback / cost:10.1f}"
              + "".join(f"{other / cost:8.2f}" for other in others), flush=True)


def fallback_sizes() -> None:
    commands = [[TILESIM, "sweep"], [TILESIM, "sweep", "--kernel", "baseline"]]
    print("Lines by size: the time without AVX2, as a multiple of the time with it.")
    print("size" + "".join(f"{name:>16}" for name in PLAYERS))
    for size in (7, 9, 11, 13, 16):
        pairs = [costs_in_turn(commands, f"--size {size} --strategy {name}", 0.02)
                 for name in PLAYERS]
        print(f"{size:4}" + "".join(f"{slow / fast:16.1f}" for fast, slow in pairs), flush=True)


def headline() -> None:
    print("One thread, ns a move. bfs stands beside the plain engine's greedy.")
    print("rules     strategy    tilesim    plain  plain/tilesim")
    cases = [
        (rules, 9, strategy)
        for rules in ("standard", "lines98")
        for strategy in ("random", "greedy", "bfs")
    ]
    for rules, size, strategy in [*cases, ("samegame", 15, "random")]:
        cost = kernel_cost(rules, size, strategy, 0.3)
        plain, moves = plain_cost(rules, size, "random" if strategy == "random" else "greedy", 0.2)
        games = f"  {1e9 / cost / moves:,.0f} games a second" if rules == "samegame" else ""
        print(
            f"{rules:10}{strategy:10}{cost:9.1f}{plain:9.0f}"
            f"{plain / cost:15.1f}{games}"
        )


def sizes() -> None:
    print("Lines by size: ns a move, and in brackets ns a move per cell.")
    print(f"{'size':>4}{'random':>16}{'greedy':>16}{'bfs':>16}{'plain/random':>14}")
    for size in range(5, 33):
        costs = [kernel_cost("standard", size, name, 0.04) for name in ("random", "greedy", "bfs")]
        cells = "".join(f"{cost:9.0f} ({cost / size**2:4.1f})" for cost in costs)
        print(f"{size:4}{cells}{plain_cost('standard', size, 'random', 0.04)[0] / costs[0]:14.1f}")


def best_pair(first: str, second: str) -> tuple[float, float]:
    """The least seconds of two sweeps, run in turn so that both meet the same noise."""
    times = [(sweep(first)[0], sweep(second)[0]) for _ in range(REPEATS)]
    return min(one for one, _ in times), min(two for _, two in times)


def two_processes(flags: str) -> float:
    """Half the mean seconds of two one-thread sweeps at once: what two cores can give here."""
    def seconds(_: int) -> float:
        started = time.perf_counter()
        subprocess.run([TILESIM, "sweep", "--threads", "1", *flags.split()],
                       capture_output=True, check=True)
        return time.perf_counter() - started

    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(seconds, range(2))) / 4


def threads() -> None:
    for name, flags in (("even", "--strategy random --games 1M"), ("the demo's uneven", DEMO)):
        runs = [(sweep(f"{flags} --threads 1")[0], sweep(f"{flags} --threads 2")[0],
                 two_processes(flags)) for _ in range(REPEATS)]
        one, two, apart = (min(run[i] for run in runs) for i in range(3))
        print(f"Two threads, {name} sweep: {one:.2f} s / {two:.2f} s = {one / two:.2f} times one;"
              f" two separate processes: {one / apart:.2f}")


def per_game() -> None:
    flags, rows = "--strategy random --games", f"--per-game {SUMMARY.with_name('games.csv')}"
    bare, kept = best_pair(f"{flags} 1M --threads 1", f"{flags} 1M --threads 1 {rows}")
    print(f"--per-game with random: {kept:.2f} s against {bare:.2f} s, {kept / bare - 1:+.0%}")
    peak = sweep(f"{flags} 10M --threads 2 {rows}")[1]
    print("Ten million games with --per-game:", f"{peak:.0f} MB" if peak else "memory not known")


SECTIONS: dict[str, Callable[[], None]] = {
    "players": players,
    "fallback": fallback_sizes,
    "headline": headline,
    "sizes": sizes,
    "threads": threads,
    "per-game": per_game,
}

if __name__ == "__main__":
    print(f"{os.cpu_count()} processors, load {os.getloadavg()[0]:.1f}")
    if unknown := set(ARGS.sections) - set(SECTIONS):
        PARSER.error(f"no section '{min(unknown)}'; choose from {', '.join(SECTIONS)}")
    for section in ARGS.sections or SECTIONS:
        print()
        SECTIONS[section]()
        sys.stdout.flush()
