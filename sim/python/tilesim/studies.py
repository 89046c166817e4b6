"""The statistics of `tilesim sweep`, `compare` and `suite`, from Python."""
import ctypes
import functools
import queue
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import (HERE, POLICY, Error, EvaluationHandle, Tasks, lib, open_with,
                       run_interruptibly)
from ._text import SWITCHES, Row, flags_of, in_keywords, rows_of, take_subset, warn_of
from .batch import JUDGING, Afterstates, Batch, Games, Mask, mask_kind


class Observations(dict[str, NDArray[Any]]):
    """What a policy gets: a vector environment's observation, with the methods of Games.

    The arrays are the policy's to keep. The methods work only until it returns.
    """

    def __init__(self, games: Games, action_mask: str | None = None) -> None:
        super().__init__(games._observation(action_mask))
        self._games: Games | None = games

    def _live(self) -> Games:
        if self._games is None:
            raise RuntimeError("these games have moved on; ask about them inside the policy")
        return self._games

    @property
    def rules(self) -> Row:
        return self._live().rules

    def status(self) -> NDArray[np.void]:
        return self._live().status()

    def stages(self) -> NDArray[np.int64]:
        return self._live().stages()

    def action_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        return self._live().action_masks(out, packed)

    def group_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        return self._live().group_masks(out, packed)

    def source_masks(self) -> Mask:
        return self._live().source_masks()

    def target_masks(self, sources: ArrayLike) -> Mask:
        return self._live().target_masks(sources)

    def advise(self, strategy: str) -> NDArray[np.int64]:
        return self._live().advise(strategy)

    def fork(self, copies: int = 1, games: ArrayLike | None = None, future: int = 0) -> Batch:
        return self._live().fork(copies, games, future)

    def rollout(self, strategy: str = "random", moves: int | None = None) -> NDArray[np.float64]:
        """That of a fork, since the games themselves must not change."""
        return self.fork().rollout(strategy, moves)

    def afterstates(self, cells: bool = True) -> Afterstates:
        return self._live().afterstates(cells)

    def set_position(self, cells: ArrayLike, *more: Any, **named: Any) -> Batch:
        """As Batch.set_position, into a new batch with a game for each position given."""
        return self._live()._from_positions(cells, *more, **named)

    def hashes(self) -> NDArray[np.uint64]:
        return self._live().hashes()

    @property
    def _handle(self) -> ctypes.c_void_p:
        return self._live()._handle

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


Policy = Callable[[Observations], ArrayLike]


class PolicyCaller:
    """Passes the library's calls of a policy over to the thread that runs `tasks`."""

    def __init__(self, policy: Policy, flags: list[tuple[str, str]],
                 action_mask: str | None) -> None:
        self.policy = policy
        self.flags = [flag for flag in flags if flag[0] in ("reward", "pad")]
        self.action_mask = action_mask
        self.tasks = Tasks()
        self.replies: queue.SimpleQueue[int] = queue.SimpleQueue()
        self.slowest: dict[Any, float] = {}

    def __call__(self, _context: int, handle: int, actions: Any) -> int:
        self.tasks.put(functools.partial(self.answer, handle, actions))
        return self.replies.get()

    def answer(self, handle: int, actions: Any) -> None:
        games = Games(ctypes.c_void_p(handle), self.flags, self.slowest)
        seen = Observations(games, self.action_mask)
        before = JUDGING.set(True)
        try:
            chosen = games._integers("the policy's actions", self.policy(seen))
        finally:
            JUDGING.reset(before)
            seen._games = None
        np.ctypeslib.as_array(actions, (games.count,))[:] = chosen
        self.replies.put(0)


@dataclass(frozen=True)
class Evaluation:
    """`summaries` has a row of `sweep` for the policy, then one for each opponent. `pairs` has the
    rows of `compare`, those with the policy as strategy_a first."""

    summaries: list[Row]
    pairs: list[Row]
    _games: str = field(default="", repr=False)

    @functools.cached_property
    def games(self) -> list[Row]:
        """A row of --per-game for each game of the policy and of its opponents."""
        return rows_of(self._games)

    @property
    def summary(self) -> Row:
        """The policy's row."""
        return self.summaries[0]

    @property
    def verdict(self) -> str | None:
        """Against the first opponent: "a" for the policy, "b", "equivalent" or "undecided"."""
        return str(self.pairs[0]["verdict"]) if self.pairs else None

    @property
    def winner(self) -> str | None:
        """The name of the one that the verdict finds better, if it finds one."""
        decided = self.verdict in ("a", "b")
        return str(self.pairs[0][f"strategy_{self.verdict}"]) if decided else None


def _play(policy: Policy, keywords: dict[str, Any]) -> EvaluationHandle:
    if not callable(policy):
        raise TypeError(f"the policy must be a function of observations, not {policy!r}")
    action_mask = mask_kind(keywords.pop("action_mask", None))
    flags = flags_of(keywords)
    handle = EvaluationHandle(open_with(lib.tilesim_evaluation_open, flags))
    caller, error = PolicyCaller(policy, flags, action_mask), Error()

    def run() -> None:
        lib.tilesim_evaluation_run(handle, POLICY(caller), None, ctypes.byref(error))

    def stop() -> None:
        lib.tilesim_evaluation_stop(handle)
        caller.replies.put(1)

    run_interruptibly(run, stop, caller.tasks)
    if error.code:
        raise error.exception()
    return handle


def evaluate(policy: Policy, **keywords: Any) -> Evaluation:
    """Plays a batched policy on the games of `tilesim sweep`, and judges it as `compare` does.

    The policy gets Observations of up to `batch` (1024) running games, and returns an action for
    each. It is called on this thread. `against` names built-in strategies, and `name` the policy.
    The other keywords are the flags of `compare` for one rule set, such as rules, size, games,
    seed, max_turns, metric, precision, margin, until_decided and threads; and an environment's
    action_mask, pad and reward.
    """
    if "per_game" in keywords:
        raise ValueError("evaluate has no keyword per_game; its result's `games` has the rows")
    take_subset(keywords)
    handle = _play(policy, {**keywords, "per_game": "on"})
    warn_of(lib.tilesim_evaluation_notes(handle).decode(errors="replace"))
    return Evaluation(rows_of(lib.tilesim_evaluation_summary(handle).decode(errors="replace")),
                      rows_of(lib.tilesim_evaluation_pairs(handle).decode(errors="replace")),
                      lib.tilesim_evaluation_games(handle).decode(errors="replace"))


def suite(benchmark: str, policy: Policy, **keywords: Any) -> list[Row]:
    """Scores a batched policy as `tilesim suite` does, and returns its rows with `ns_per_move`.

    The rules change from task to task, and so do the arrays' shapes unless `pad` is true. `task`
    names the one to play, and `against` built-in strategies to score too. `check` plays fresh games
    as well, and gives every row a "check" of "passed" or "failed". The other keywords are seed,
    threads, name, batch, action_mask and reward.
    """
    if not isinstance(keywords.get("pad"), str):
        keywords["pad"] = benchmark if keywords.get("pad") else None
    handle = _play(policy, {**keywords, "suite": benchmark})
    warn_of(lib.tilesim_evaluation_notes(handle).decode(errors="replace"))
    rows = rows_of(lib.tilesim_evaluation_points(handle).decode(errors="replace"))
    if keywords.get("check"):
        verdict = "passed" if lib.tilesim_evaluation_agrees(handle) else "failed"
        rows = [row | {"check": verdict} for row in rows]
    return [row | {"ns_per_move": 1e9 * lib.tilesim_evaluation_cost(handle, number)}
            for number, row in enumerate(rows)]


def sweep(**keywords: Any) -> list[Row]:
    """Runs `tilesim sweep`, and returns the summary's rows, which pandas.DataFrame takes.

    Each flag is a keyword: size=range(5, 13), strategy=["greedy", "bfs"], precision="2%",
    lifetimes=True, per_game="games.csv". The program's notes become a warning.
    """
    flags = flags_of(keywords)
    for name, value in flags:
        if name in ("shard", "dry-run", "help") or (name, value) == ("output", "-"):
            raise ValueError(in_keywords(f"--{name} gives no rows here; run the program for that"))
    words = [f"--{name}" if name in SWITCHES else f"--{name}={value}" for name, value in flags]
    with subprocess.Popen([str(HERE / "bin" / "tilesim"), "sweep", *words], text=True,
                          errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as program:
        try:
            rows, said = program.communicate()
        except BaseException:
            program.terminate()  # which lets it save its progress
            program.communicate()
            raise
    said = re.sub(r"(?m)^tilesim: (\S+ games in .* a second$)?", "", said).strip()
    if program.returncode == 2:
        raise ValueError(in_keywords(said))
    if program.returncode:
        raise RuntimeError(in_keywords(said) or f"tilesim ended with status {program.returncode}")
    warn_of(said)
    output = dict(flags).get("output")
    return rows_of(Path(output).read_text(errors="replace") if output else rows)
