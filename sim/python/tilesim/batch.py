"""Many games of one rule set, stepped in one call. The environments are made of this."""
import ctypes
import operator
import time
from collections.abc import Callable
from ctypes import byref
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._library import (ENDS, STATUS, BatchHandle, Buffers, Error, c_text, lib, open_with,
                       pointers, run_interruptibly)
from ._text import Row, flags_of, rows_of, warn_of

Observation = dict[str, NDArray[Any]]
Afterstates = dict[str, NDArray[Any]]
Mask = NDArray[np.bool_]
Flags = list[tuple[str, str]]

PICKLE_VERSION = 2
# A call that has never taken longer is not worth a thread of its own for the sake of Ctrl-C.
QUICK_SECONDS = 0.02
NO_AUTORESET = ("autoreset", "off")


def whole_number(name: str, value: Any, bits: int) -> int:
    """ctypes would drop the bits that do not fit."""
    if not isinstance(value, (int, np.integer)) or not 0 <= int(value) < 1 << bits:
        raise ValueError(f"{name} takes a whole number from 0 to {(1 << bits) - 1}, not '{value}'")
    return int(value)


def _c_int(value: int) -> int:
    """Keeps a number that is out of the library's range out of it."""
    value = operator.index(value)
    return value if -1 <= value < 2**31 else -1


def _fitted(name: str, values: ArrayLike | None, kind: DTypeLike,
            shape: tuple[int, ...]) -> NDArray[Any] | None:
    """As an array of this type and shape. What is given for one game stands for all."""
    if values is None:
        return None
    array = np.asarray(values)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if array.shape not in (shape, shape[1:], (1, *shape[1:])):
        raise ValueError(f"{name} must have the shape {shape} or {shape[1:]}, not {array.shape}")
    fitted = np.ascontiguousarray(np.broadcast_to(array, shape), kind)
    if (lost := fitted != array).any():
        raise ValueError(f"{name} holds {np.broadcast_to(array, shape)[lost][0]}, which is out of "
                         "range")
    return fitted


def mask_kind(action_mask: Any) -> str | None:
    """The method that gives an observation's "action_mask"."""
    kinds: dict[Any, str | None] = {None: None, False: None, True: "action_masks",
                                    "groups": "group_masks"}
    if not isinstance(action_mask, (str, int, np.bool_, type(None))) or action_mask not in kinds:
        raise ValueError(f"action_mask takes True, False or 'groups', not {action_mask!r}")
    return kinds[action_mask]


# True while a judged policy runs. The usual seed may then be that of the games it is judged on,
# so a Batch that it makes has another.
JUDGING = ContextVar("JUDGING", default=False)
SEED_IN_POLICY = 2**63


class Arrays:
    """What the library writes a batch's games into."""

    def __init__(self, games: "Games") -> None:
        count = games.count
        self.seen: Observation = {"cells": np.empty((count, games.height, games.width), np.int8)}
        if games._preview:
            self.seen["preview"] = np.empty((count, games._preview), np.int8)
        if games._preview and games._preview_cells:
            self.seen["preview_cells"] = np.empty((count, games._preview), np.int16)
        self.status = np.empty(count, STATUS)
        self.actions = np.empty(count, np.int64)
        self.rewards = np.empty(count, np.float64)
        self.terminated = np.empty(count, np.bool_)
        self.truncated = np.empty(count, np.bool_)
        named = {**self.seen, "status": self.status, "rewards": self.rewards,
                 "terminated": self.terminated, "truncated": self.truncated}
        self.buffers = Buffers(**{name: array.ctypes.data for name, array in named.items()})
        self.step_arguments = (games._handle, ctypes.c_void_p(self.actions.ctypes.data),
                               byref(self.buffers), byref(games._error))


class Games:
    """What can be asked about some games. Each answer is a new array with a row for each game."""

    count: int
    width: int
    height: int
    symbols: int
    actions: int
    has_targets: bool
    has_stages: bool
    _preview: int
    _preview_cells: bool
    _rules: bytes
    _slowest: dict[Any, float]  # seconds a game, by call
    _stale = True  # the games have changed since the library wrote _arrays

    def __init__(self, handle: ctypes.c_void_p, flags: Flags, slowest: dict[Any, float]) -> None:
        """`flags` are those that a batch of these games needs beside their rules."""
        shape = lib.tilesim_batch_shape(handle).contents
        self._inherited: dict[str, Any] = {  # by forks
            "width": shape.width, "height": shape.height, "symbols": shape.symbols,
            "actions": shape.actions, "has_targets": bool(shape.has_targets),
            "has_stages": bool(shape.has_stages), "_preview": shape.preview,
            "_preview_cells": bool(shape.preview_cells), "_rules": shape.rules,
            "_slowest": slowest, "_flags": [*flags, NO_AUTORESET],
            "_by_rules": not isinstance(self, Batch)}
        vars(self).update(self._inherited, count=shape.count)
        self._handle = handle

    @cached_property
    def _error(self) -> Error:
        return Error()

    @cached_property
    def _arrays(self) -> Arrays:
        return Arrays(self)

    def _current(self) -> Arrays:
        if self._stale:
            lib.tilesim_batch_observe(self._handle, byref(self._arrays.buffers))
            self._stale = False
        return self._arrays

    def _check(self, code: int) -> None:
        if code:
            raise self._error.exception()

    def _integers(self, name: str, values: ArrayLike) -> NDArray[Any]:
        array = np.asarray(values)
        if array.shape != (self.count,):
            raise ValueError(f"{name} must have the shape ({self.count},), not {array.shape}")
        if array.dtype.kind not in "iu":
            raise TypeError(f"{name} must be integers, not {array.dtype}")
        return array

    def _filled(self, function: Any, kind: DTypeLike, *row: int) -> NDArray[Any]:
        array = np.empty((self.count, *row), kind)
        function(self._handle, array.ctypes.data)
        return array

    @property
    def rules(self) -> Row:
        """Every rule and the cap, named as the columns of a sweep. Batch takes them as keywords."""
        return rows_of(self._rules.decode(errors="replace"))[0]

    def observe(self) -> Observation:
        """`cells`, and `preview` and `preview_cells` if the rules show them."""
        return {name: array.copy() for name, array in self._current().seen.items()}

    def _observation(self, action_mask: str | None) -> Observation:
        if not action_mask:
            return self.observe()
        return {"action_mask": getattr(self, action_mask)().view(np.int8), **self.observe()}

    def status(self) -> NDArray[np.void]:
        """Records of seed, index, turns, moves, score, left, and end: 0 while the game runs.

        The seed is 2**64 - 1 in the games that a policy is judged on, and in their forks.
        """
        return self._current().status.copy()

    def stages(self) -> NDArray[np.int64]:
        """The boards dealt so far, the present one included; 0 in Lines."""
        return self._filled(lib.tilesim_batch_stages, np.int64)

    def _masks(self, by_group: bool, out: NDArray[Any] | None, packed: bool) -> NDArray[Any]:
        shape = self.count, (self.actions + 7) // 8 if packed else self.actions
        if out is None:
            out = np.empty(shape, np.uint8 if packed else np.bool_)
        elif not (isinstance(out, np.ndarray) and out.shape == shape and out.itemsize == 1
                  and out.dtype.kind in ("iu" if packed else "biu") and out.flags.carray):
            raise ValueError(f"out must be a writable, contiguous array of the shape {shape}, of "
                             f"{'' if packed else 'bool, '}uint8 or int8")
        if packed:
            self._check(lib.tilesim_batch_packed_masks(self._handle, by_group, out.ctypes.data,
                                                       byref(self._error)))
        else:
            write = lib.tilesim_batch_group_masks if by_group else lib.tilesim_batch_action_masks
            write(self._handle, out.ctypes.data)
        return out

    def action_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        """(count, actions): whether each action is legal. It is written into `out`, if that is
        given. `packed` gives what numpy.packbits would make of each row."""
        return self._masks(False, out, packed)

    def group_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        """The same with one action for each Klickety group."""
        return self._masks(True, out, packed)

    def source_masks(self) -> Mask:
        """(count, cells): whether a legal action starts from each cell."""
        return self._filled(lib.tilesim_batch_source_masks, np.bool_, self.width * self.height)

    def target_masks(self, sources: ArrayLike) -> Mask:
        """(count, cells): where the symbol on each game's source can go; in Klickety, its group."""
        cells = np.ascontiguousarray(self._integers("sources", sources), np.int64)
        masks = np.empty((self.count, self.width * self.height), np.bool_)
        lib.tilesim_batch_target_masks(self._handle, cells.ctypes.data, masks.ctypes.data)
        return masks

    def _wait_for(self, kind: Any, call: Callable[[], int]) -> None:
        """Makes a call that may be long. Those of one `kind` take about as long for a game."""
        code, seconds = 0, 0.0

        def timed() -> None:
            nonlocal code, seconds
            started = time.perf_counter()
            code = call()
            seconds = (time.perf_counter() - started) / self.count

        known = kind in self._slowest
        if known and self._slowest[kind] * self.count < QUICK_SECONDS:
            timed()
        else:
            known = known or not self._current().status["end"].all()
            run_interruptibly(timed, lambda: lib.tilesim_batch_stop(self._handle))
        self._check(code)
        if known and seconds > self._slowest.get(kind, 0):
            self._slowest[kind] = seconds

    def advise(self, strategy: str) -> NDArray[np.int64]:
        """The actions of a built-in strategy, spelled as for --strategy; 0 where a game is over."""
        name, actions = c_text(strategy), np.empty(self.count, np.int64)
        self._wait_for(strategy, lambda: int(lib.tilesim_batch_advise(
            self._handle, name, actions.ctypes.data, byref(self._error))))
        return actions

    def _adopt(self, address: int | None, count: int) -> "Batch":
        if not address:
            raise self._error.exception()
        fork = Batch.__new__(Batch)
        vars(fork).update(self._inherited, _inherited=self._inherited, count=count,
                          _handle=BatchHandle(address))
        return fork

    def fork(self, copies: int = 1, games: ArrayLike | None = None, future: int = 0) -> "Batch":
        """A new batch with `copies` of each game, game by game. `games` is a list or a mask.

        Each copy has unseen spawns and random streams of its own, which are never the real ones.
        Equal `future`s, from 0 to 2**30, give equal forks. A fork has no autoreset.
        """
        chosen, count = None, self.count
        if games is not None:
            array = np.asarray(games)
            if array.dtype == np.bool_:
                array = np.flatnonzero(self._integers("a mask of games", array.view(np.uint8)))
            if array.ndim > 1 or (array.size and array.dtype.kind not in "iu"):
                raise TypeError("games must be a list of numbers, or a mask")
            numbers, count = array.astype(np.int32), array.size
            chosen = numbers.tobytes()
            if numbers.astype(array.dtype).tobytes() != array.tobytes():
                raise ValueError(f"games holds a number that is not below {self.count}")
        address = lib.tilesim_batch_fork(self._handle, chosen, _c_int(count), _c_int(copies),
                                         _c_int(future), byref(self._error))
        return self._adopt(address, count * int(copies))

    def afterstates(self, cells: bool = True) -> Afterstates:
        """A row for each action of group_masks, game by game: `game`, `action`, and the `reward`
        and `cells` after the move and its clear, before any spawn."""
        starts = np.empty(self.count + 1, np.int64)
        lib.tilesim_batch_count_afterstates(self._handle, starts.ctypes.data)
        rows = starts[-1]
        after: Afterstates = {"game": np.empty(rows, np.int64), "action": np.empty(rows, np.int64),
                              "reward": np.empty(rows, np.float64)}
        if cells:
            after["cells"] = np.empty((rows, self.height, self.width), np.int8)
        arrays = pointers(starts, after["game"], after["action"], after["reward"],
                          after.get("cells"))
        self._check(lib.tilesim_batch_afterstates(self._handle, arrays, byref(self._error)))
        return after

    def hashes(self) -> NDArray[np.uint64]:
        """Of the cells and the preview, and of the turn, stage and score where rules use them."""
        return self._filled(lib.tilesim_batch_hashes, np.uint64)

    def _positions(self, count: int, cells: ArrayLike, preview: ArrayLike | None,
                   preview_cells: ArrayLike | None,
                   **figures: ArrayLike | None) -> list[NDArray[Any] | None]:
        if preview is not None and not self._preview:
            raise ValueError("these rules have no preview")
        if preview_cells is not None and not self._preview_cells:
            raise ValueError("these rules do not show the preview's cells")
        return [_fitted("cells", cells, np.int8, (count, self.height, self.width)),
                _fitted("preview", preview, np.int8, (count, self._preview)),
                _fitted("preview_cells", preview_cells, np.int16, (count, self._preview)),
                *(_fitted(name, value, np.int64, (count,)) for name, value in figures.items())]

    def _from_positions(self, cells: ArrayLike, preview: ArrayLike | None = None,
                        preview_cells: ArrayLike | None = None, turn: ArrayLike | None = None,
                        score: ArrayLike | None = None, stage: ArrayLike | None = None,
                        future: int = 0) -> "Batch":
        count = np.shape(cells)[0] if np.ndim(cells) == 3 else 1
        arrays = self._positions(count, cells, preview, preview_cells, turn=turn, score=score,
                                 stage=stage)
        return self._adopt(lib.tilesim_batch_from_positions(
            self._handle, pointers(*arrays), _c_int(count), _c_int(future), byref(self._error)),
            count)


class Batch(Games):
    """`count` games to play, which start as games 0 to count - 1 of `seed`.

    Any rule flag is a keyword, and so are game, rules, board, empty, kde_game, seed, max_turns,
    kernel, threads, pad, and reward: "points" or "turns". With `autoreset`, the step after a game's
    end deals its next game. By default that holds until the batch is used for search: by copy,
    reseed, set_position or rollout. One thread at a time may use a batch.
    """

    _flags: Flags
    _by_rules: bool  # it is a fork of a policy's games, so _flags lacks the rules

    def __init__(self, count: int = 1, *, autoreset: bool | None = None, **keywords: Any) -> None:
        switch = [] if autoreset is None else [("autoreset", "on" if autoreset else "off")]
        if JUDGING.get() and keywords.get("seed") is None:
            keywords["seed"] = SEED_IN_POLICY
        self._open([*flags_of(keywords), *switch], count)
        warn_of(lib.tilesim_batch_shape(self._handle).contents.notes.decode(errors="replace"))

    def _open(self, flags: Flags, count: int) -> None:
        handle = BatchHandle(open_with(lib.tilesim_batch_open, flags, _c_int(count)))
        super().__init__(handle, flags, {})
        self._flags = flags

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], Mask, Mask]:
        """Returns rewards, terminated and truncated. An illegal action forfeits its game."""
        arrays = self._arrays
        arrays.actions[:] = self._integers("actions", actions)
        self._stale = True
        self._check(lib.tilesim_batch_step(*arrays.step_arguments))
        self._stale = False
        return arrays.rewards.copy(), arrays.terminated.copy(), arrays.truncated.copy()

    def _step_one(self, action: int) -> tuple[float, bool, bool]:
        arrays = self._arrays
        arrays.actions[0] = action if 0 <= action < self.actions else -1
        if lib.tilesim_batch_step(*arrays.step_arguments):
            raise self._error.exception()
        self._stale = False
        return arrays.rewards.item(), arrays.terminated.item(), arrays.truncated.item()

    def reset(self, seed: int, index: int = 0) -> None:
        """Game i becomes that of `--seed seed --index index + i`."""
        self._stale = True
        lib.tilesim_batch_reset(self._handle, whole_number("seed", seed, 64),
                                whole_number("index", index, 64))

    def next(self, which: ArrayLike) -> None:
        """Deals the next game where `which` is true: the same seed, and the index plus `count`."""
        chosen = self._integers("the mask", np.asarray(which, np.bool_).astype(np.uint8))
        self._stale = True
        lib.tilesim_batch_next(self._handle, chosen.ctypes.data)

    def _begin_search(self) -> None:
        """The library ends the default autoreset, and a pickle must know."""
        if not self._flags or self._flags[-1][0] != "autoreset":
            self._flags = [*self._flags, NO_AUTORESET]
        self._stale = True

    def rollout(self, strategy: str = "random", moves: int | None = None) -> NDArray[np.float64]:
        """Lets a built-in strategy play every game on, to its end or for so many moves. Returns
        the sum of each game's rewards for those moves."""
        name, rewards = c_text(strategy), np.empty(self.count, np.float64)
        limit = -1 if moves is None else whole_number("moves", moves, 63)
        try:
            self._wait_for((strategy, limit), lambda: int(lib.tilesim_batch_rollout(
                self._handle, name, limit, rewards.ctypes.data, byref(self._error))))
        finally:
            self._begin_search()
        return rewards

    def set_position(self, cells: ArrayLike, preview: ArrayLike | None = None,
                     preview_cells: ArrayLike | None = None, turn: ArrayLike | None = None,
                     score: ArrayLike | None = None, stage: ArrayLike | None = None,
                     future: int = 0) -> "Batch":
        """Starts the games from arrays like those of observe, and returns this batch.

        What is given for one game stands for all. `turn` counts as status()["turns"] does. Without
        a preview, one is drawn. The spawns to come are those of `future`, as in a fork.
        """
        arrays = self._positions(self.count, cells, preview, preview_cells, turn=turn, score=score,
                                 stage=stage)
        self._check(lib.tilesim_batch_set_position(self._handle, pointers(*arrays), _c_int(future),
                                                   byref(self._error)))
        self._begin_search()
        return self

    def copy(self, games: ArrayLike, source: "Batch", source_game: int = 0) -> None:
        """Makes one or more games the same as one of `source`, which may be this batch, with the
        real spawns to come. A search wants fork."""
        for game in np.ravel(games).tolist():
            self._check(lib.tilesim_batch_copy(self._handle, _c_int(game), source._handle,
                                               _c_int(source_game), byref(self._error)))
            self._begin_search()
            source, source_game = self, game  # within a batch, a copy is quicker

    def reseed(self, game: int, future: int) -> None:
        """Gives a game other spawns, and strategies other random streams in it: one set for each
        `future` up to 2**30."""
        self._check(lib.tilesim_batch_reseed(self._handle, _c_int(game), _c_int(future),
                                             byref(self._error)))
        self._begin_search()

    def history(self, game: int) -> list[int]:
        """What replay needs: the game's actions so far, with numbers below 0 for a forfeit or a
        reseed; or, after fork, set_position or rollout, a description of its position."""
        entries = ctypes.POINTER(ctypes.c_int32)()
        length = lib.tilesim_batch_history(self._handle, range(self.count)[game], byref(entries))
        return list(entries[:length])

    def replay(self, game: int, seed: int, index: int, history: ArrayLike = ()) -> None:
        """Deals the game of this seed and index, and plays a history in it."""
        entries = np.ascontiguousarray(history, np.int32)
        self._stale = True
        self._check(lib.tilesim_batch_replay(
            self._handle, _c_int(game), whole_number("seed", seed, 64),
            whole_number("index", index, 64), entries.ctypes.data, entries.size,
            byref(self._error)))

    def __getstate__(self) -> dict[str, Any]:
        arrays, rules = self._current(), self.rules
        return {"version": PICKLE_VERSION, "rules": rules, "status": arrays.status.tolist(),
                "flags": (flags_of(rules) if self._by_rules else []) + self._flags,
                "cells": arrays.seen["cells"].tobytes(),
                "histories": [self.history(game) for game in range(self.count)]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise ValueError("these games were pickled by a later version of tilesim")
        first = state["version"] == 1
        self._open(_flags_of_version_1(state["flags"]) if first else state["flags"],
                   len(state["status"]))
        for game, (status, history) in enumerate(zip(state["status"], state["histories"])):
            self.replay(game, status[0], status[1], history)
        now = self.__getstate__()
        if first:
            state = _as_version_2(state, now)
        if (any(str(now["rules"].get(name)) != str(value) for name, value in state["rules"].items())
                or now["status"] != state["status"] or now["cells"] != state["cells"]):
            raise ValueError("a rule file or board file has changed since these games were pickled")


def _flags_of_version_1(flags: Flags) -> Flags:
    """Release 1.1 took a board's zeros for symbols, and placed a symbol in every round."""
    zeros = [("empty", ".")] if "board" in dict(flags) else []
    return [("stored-by", "1.1"), *zeros, *flags]


def _as_version_2(state: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """Release 1.1 scored a capped or forfeited game otherwise, and wrote a formula for spawn
    without the least that it gave. The moves and the cells still have to agree."""
    rules = dict(state["rules"])
    if "spawn=max(1, " in str(now["rules"].get("formulas")):
        rules.pop("formulas", None)
    status = [(*old[:4], *new[4:6], old[6]) if ENDS[old[6]] in ("cap", "forfeit") else old
              for old, new in zip(state["status"], now["status"])]
    return {**state, "rules": rules, "status": status}
