"""Flat Monte Carlo search with fork and rollout, judged against the strategy that it rolls out.

    python3 docs/examples/search.py [GAMES | SUITE]

The candidates are the strategy's own move and some random ones. Each is tried in several forks,
which the strategy then plays on, and the one that does best on average is made.
"""
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import tilesim

# The strategy, the candidates, the rollouts of each, and their length.
SEARCHES = {"lines": ("greedy", 16, 16, 5), "klickety": ("tabu", 8, 2, None)}


def search(strategy: str, candidates: int, rollouts: int,
           moves: int | None) -> Callable[[tilesim.Observations], NDArray[np.int64]]:
    def policy(seen: tilesim.Observations) -> NDArray[np.int64]:
        actions = seen.fork(candidates).advise("random").reshape(-1, candidates)
        actions[:, 0] = seen.advise(strategy)
        tries = seen.fork(candidates * rollouts, future=1)
        rewards = tries.step(actions.repeat(rollouts))[0] + tries.rollout(strategy, moves)
        # A game that is not played to its end is as good as its grid is empty.
        values = rewards if moves is None else -tries.status()["left"]
        best = values.reshape(-1, candidates, rollouts).mean(axis=2).argmax(axis=1)
        return np.take_along_axis(actions, best[:, None], axis=1).ravel()

    return policy


if __name__ == "__main__":
    wanted = sys.argv[1] if sys.argv[1:] else "200"
    if not wanted.isdigit():
        row = tilesim.suite(wanted, search(*SEARCHES[wanted.partition("-")[0]]), batch=16)[-1]
        print(f"{row['points']:.1f} points ({row['points_ci_low']:.1f} to "
              f"{row['points_ci_high']:.1f}), {row['ns_per_move'] / 1000:.0f} microseconds a move")
        sys.exit()
    for rules, game in (("lines98", "lines"), ("samegame", "klickety")):
        result = tilesim.evaluate(search(*SEARCHES[game]), rules=rules, games=wanted, batch=16,
                                  name="search", against=SEARCHES[game][0])
        pair = result.pairs[0]
        print(f"{rules}: {pair['metric']} {pair['mean_a']:.1f} against {pair['mean_b']:.1f} of "
              f"{pair['strategy_b']}: {result.winner or 'neither'} is better")
