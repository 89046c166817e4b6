"""Learns to play Lines 98 from nothing, by natural policy gradient, and is judged by tilesim.

    python3 docs/examples/train.py [ROUNDS [GAMES]]

The policy is a softmax over afterstates. An afterstate's features count its windows, which are five
cells in a line, by how many cells hold the commonest symbol and how many hold others. So all
windows share their weights, and a move's source and target are scored together. Two more features
count the pairs of empty neighbours, and say whether the move clears. The reward is the number of
cells that are freed.
"""
import itertools
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tilesim

Array = NDArray[Any]
SIDE, LINE, SYMBOLS = 9, 5, 7
PLAYERS, STEPS, DISCOUNT, STEP_SIZE = 24, 100, 0.9, 0.8
KINDS = [(2, 0), (2, 1), (3, 0), (3, 1), (3, 2), (4, 0), (4, 1), (5, 0)]
FEATURES = len(KINDS) + 2

# The cells of each window.
WINDOWS = np.array([
    [(row + i * down) * SIDE + col + i * right for i in range(LINE)]
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)) for row, col in np.ndindex(SIDE, SIDE)
    if row + (LINE - 1) * down < SIDE and 0 <= col + (LINE - 1) * right < SIDE])
# Summed over a window, these give a code in which each symbol has a digit. Summed over all
# windows, the codes' tallies give a number in which each kind has a byte.
DIGIT = np.array([*(LINE + 1) ** np.arange(SYMBOLS), 0], np.int32)
TALLY = np.zeros(int(LINE * DIGIT.max()) + 1, "<u8")
for window in itertools.combinations_with_replacement(range(-1, SYMBOLS), LINE):
    most = max(window.count(symbol) for symbol in range(SYMBOLS))
    if (kind := (most, LINE - most - window.count(-1))) in KINDS:
        TALLY[int(DIGIT[list(window)].sum())] = 1 << 8 * KINDS.index(kind)


def options(games: tilesim.Batch | tilesim.Observations,
            seen: dict[str, Array]) -> Iterator[tuple[int, Array, Array]]:
    """Each game that has a move, its actions, and their features."""
    after = games.afterstates()
    starts = np.searchsorted(after["game"], range(len(seen["cells"]) + 1))
    for game in np.flatnonzero(np.diff(starts)).tolist():
        rows = slice(starts[game], starts[game + 1])
        # A row for each cell and a column for each afterstate, so that NumPy's loops are long.
        cells = after["cells"][rows].reshape(-1, SIDE * SIDE).T.copy()
        clears = after["reward"][rows] > 0
        for symbol, cell in zip(seen["preview"][game], seen["preview_cells"][game]):
            cells[cell, ~clears & (cells[cell] < 0)] = symbol
        digits = DIGIT.take(cells)
        tallies = np.zeros(len(clears), TALLY.dtype)
        for some in np.array_split(WINDOWS, 5):  # a part fits in the cache
            tallies += TALLY.take(digits[some.T].sum(axis=0, dtype=np.int32)).sum(axis=0)
        empty = cells.reshape(SIDE, SIDE, -1) < 0
        paths = sum((grid[1:] & grid[:-1]).sum(axis=(0, 1), dtype=np.uint8)
                    for grid in (empty, empty.swapaxes(0, 1)))
        yield game, after["action"][rows], np.column_stack(
            [tallies.view(np.uint8).reshape(-1, 8), paths, clears]).astype(float)


def train(rounds: int) -> Array:
    batch = tilesim.Batch(PLAYERS, rules="lines98", seed=1000)  # the judge has another seed
    random, weights = np.random.default_rng(0), np.zeros(FEATURES)
    for number in range(rounds):
        # For each step and game: the features that the policy expected, and how the move differed.
        expected, surprise = np.zeros((2, STEPS, PLAYERS, FEATURES))
        returns, goes_on = np.zeros((2, STEPS, PLAYERS))
        for step in range(STEPS):
            actions, before = np.zeros(PLAYERS, int), batch.status()
            for game, legal, features in options(batch, batch.observe()):
                odds = np.exp((scores := features @ weights) - scores.max())
                choice = random.choice(len(legal), p=odds / odds.sum())
                actions[game] = legal[choice]
                expected[step, game] = odds @ features / odds.sum()
                surprise[step, game] = features[choice] - expected[step, game]
            batch.step(actions)
            goes_on[step] = before["end"] == 0
            returns[step] = goes_on[step] * (before["left"] - batch.status()["left"])
        print(f"round {number + 1}: {returns.mean():.2f} cells freed a move", flush=True)
        for step in reversed(range(STEPS - 1)):
            returns[step] += DISCOUNT * goes_on[step] * returns[step + 1]
        # The natural gradient is the regression of the returns on the surprise, beside a baseline.
        inputs = np.dstack([surprise, expected, goes_on]).reshape(STEPS * PLAYERS, -1)
        gradient = np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1]),
                                   inputs.T @ returns.ravel())[:FEATURES]
        weights += STEP_SIZE * min(1, 8 / (number + 1)) * gradient / (surprise @ gradient).std()
    return weights


if __name__ == "__main__":
    learnt = train(int(sys.argv[1]) if sys.argv[1:] else 50)

    def policy(seen: tilesim.Observations) -> list[int]:
        return [legal[np.argmax(features @ learnt)] for _, legal, features in options(seen, seen)]

    result = tilesim.evaluate(policy, rules="lines98", games=sys.argv[2] if sys.argv[2:] else 200,
                              batch=32, against="random,greedy,bfs", threads=1)
    for pair in result.pairs[:3]:
        print(f"{pair['mean_a']:.1f} turns against {pair['mean_b']:.1f} of {pair['strategy_b']}: "
              f"{pair.get('strategy_' + pair['verdict'], 'neither')} is better")
