"""What a step, a fork and a rollout cost from Python, beside a move of `PROGRAM sweep`.

Each figure is the least processor time of several rounds, on one thread. The actions are those of
`random`, recorded beforehand, so the time is the environment's alone.
"""
import csv
import functools
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym

import tilesim

ROUNDS, BATCH = 5, 1024


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def program_move(program: str, rules: str, strategy: str, games: int) -> float:
    started = children_seconds()
    done = subprocess.run([program, "sweep", "--rules", rules, "--strategy", strategy, "--threads",
                           "1", "--games", str(games)], capture_output=True, text=True, check=True)
    row = next(csv.DictReader(done.stdout.splitlines()))
    return (children_seconds() - started) / (games * float(row["moves_mean"]))


def seconds_of(work: Callable[[], object]) -> float:
    started = time.thread_time()
    work()
    return time.thread_time() - started


def play(env: Any, actions: list[Any], record: int = 0,
         then: Callable[[], object] | None = None) -> None:
    """Replays the actions, or records so many. A step that deals a new game counts as a step."""
    single = not isinstance(env, tilesim.TilesimVectorEnv)
    env.reset(seed=1)
    for step in range(record or len(actions)):
        if record:
            actions.append(env.unwrapped.advise("random"))
        _, _, terminated, truncated, _ = env.step(actions[step])
        if then:
            then()
        if single and (terminated or truncated):
            env.reset()


def repeated(work: Callable[[], object], games: int) -> Callable[[], float]:
    """Seconds a game, over enough calls to be measured."""
    calls = 1 + 50000 // games

    def every_call() -> None:
        for _ in range(calls):
            work()

    return lambda: seconds_of(every_call) / calls / games


def rollout_move(root: tilesim.Batch, strategy: str, copies: int) -> float:
    """It counts every thread, since a long call is made on one of its own."""
    fork = root.fork(copies)
    started = time.process_time()
    fork.rollout(strategy)
    return float((time.process_time() - started) / fork.status()["moves"].sum())


def measure(program: str, name: str, rules: str, games: int) -> None:
    envs: Any = gym.make_vec(name, BATCH, rules=rules)
    env = gym.make(name, rules=rules)
    many: list[Any] = []
    one: list[Any] = []
    play(envs, many, record=200)
    play(env, one, record=5000)
    fresh, old, wide = (tilesim.Batch(count, rules=rules) for count in (64, 1, 16384))
    for _ in range(30):
        old.step(old.advise("greedy"))
    masks, packed = envs.action_masks(), envs.action_masks(packed=True)
    trials: dict[str, Callable[[], float]] = {
        "a move of the program": lambda: program_move(program, rules, "random", games),
        "a move of a rollout": lambda: rollout_move(fresh, "random", 100),
        "greedy in the program": lambda: program_move(program, rules, "greedy", games // 10),
        "greedy in a rollout": lambda: rollout_move(fresh, "greedy", 20),
        f"a step in a batch of {BATCH}":
            lambda: seconds_of(lambda: play(envs, many)) / BATCH / len(many),
        "the same with packed masks": lambda: seconds_of(lambda: play(
            envs, many, then=lambda: envs.action_masks(packed, packed=True))) / BATCH / len(many),
        "the same with whole masks": lambda: seconds_of(lambda: play(
            envs, many[:50], then=lambda: envs.action_masks(masks))) / BATCH / 50,
        "a step of one environment": lambda: seconds_of(lambda: play(env, one)) / len(one),
        **{f"a game of a fork of {copies}": repeated(functools.partial(old.fork, copies), copies)
           for copies in (64, 1024, 16384)},
        "the same of 16384 games": repeated(wide.fork, 16384),
    }
    rounds = [[trial() for trial in trials.values()] for _ in range(ROUNDS)]
    least = [min(times) for times in zip(*rounds)]
    for what, seconds in zip(trials, least):
        print(f"{rules:9} {what:27} {1e9 * seconds:6.0f} ns {1 / seconds:12,.0f} a second "
              f"{seconds / least[0]:6.1f} times the program's")


if __name__ == "__main__":
    measure(sys.argv[1], "tilesim/Lines-v0", "lines98", 100000)
    measure(sys.argv[1], "tilesim/Klickety-v0", "samegame", 40000)
