"""The Gymnasium environments: one game, and a native batch of them."""
import operator
import string
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._library import ENDS
from ._render import as_pictures, as_text
from ._text import Row, take_subset
from .batch import Batch, Mask, Observation, mask_kind, whole_number

Info = dict[str, Any]

FIGURES = ("seed", "index", "turns", "moves", "score", "left")
END_NAMES = np.array(ENDS, object)
RENDER_MODES = ["ansi", "rgb_array"]


class Actions(spaces.Discrete):  # type: ignore[type-arg, unused-ignore]
    """Its `sample` takes a mask of booleans too."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(None if mask is None else np.asarray(mask, np.int8), probability)


class BatchActions(spaces.MultiDiscrete):  # type: ignore[type-arg, unused-ignore]
    """Its `sample` takes a vector environment's masks too."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        rows = None if mask is None else tuple(np.asarray(row, np.int8) for row in mask)
        return super().sample(rows, probability)


@batch_space.register(Actions)
def _batch_actions(space: Actions, n: int = 1) -> BatchActions:
    return BatchActions(np.full(n, space.n), seed=int(space.np_random.integers(2**53)))


def _options(options: Info | None, *known: str) -> Info:
    for name in options or {}:
        if name not in (*known, "minari_autoseed"):  # Minari passes its own on
            raise ValueError(f"reset has no option {name!r}; choose from {', '.join(known)}")
    return options or {}


class OverBatch:
    """What the two environments have in common."""

    batch: Batch
    render_mode: str | None
    np_random: Any
    _np_random: Any
    _action_mask: str | None = None
    _started = False
    _generator: Any = None  # np_random at the last reset

    def _open(self, count: int, autoreset: bool, render_mode: str | None,
              keywords: dict[str, Any]) -> spaces.Space[Any]:
        """Returns the space of one game's observations."""
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode takes 'ansi', 'rgb_array' or None, not {render_mode!r}")
        if keywords.pop("seed", None) is not None:
            raise ValueError("an environment has no keyword seed; call reset(seed=...)")
        if own := keywords.keys() & {"count", "autoreset"}:
            raise ValueError(f"an environment has no keyword {min(own)}; a vector environment "
                             "takes num_envs and autoreset_mode")
        self.render_mode = render_mode
        self._action_mask = mask_kind(keywords.pop("action_mask", None))
        glyphs = take_subset(keywords)
        self.batch = batch = Batch(count, autoreset=autoreset, **keywords)
        needed = batch.symbols if keywords.get("pad") is None else batch.rules["symbols"]
        if 0 < len(glyphs) < needed:
            raise ValueError(f"subset has {len(glyphs)} glyphs for {needed} symbols")
        self._glyphs: Sequence[str] = [*glyphs, *string.ascii_uppercase[len(glyphs):]]
        ranges = {"cells": (-1 if keywords.get("pad") is None else -2, batch.symbols - 1),
                  "preview": (-1, batch.symbols - 1),
                  "preview_cells": (-1, batch.width * batch.height - 1)}
        parts: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(*ranges[name], array.shape[1:], array.dtype.type)
            for name, array in batch._arrays.seen.items()}
        if self._action_mask:
            parts["action_mask"] = spaces.MultiBinary(batch.actions)
        return spaces.Dict(parts)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._started and "_generator" not in state:  # a pickle of release 1.1
            self._generator = self.np_random

    def _drawn_seed(self) -> int | None:
        """A seed from np_random, if no reset has seen that generator yet."""
        if self.np_random is self._generator:
            return None
        self._generator = self.np_random
        return int(self.np_random.integers(2**53))

    def _pictures(self) -> tuple[Any, ...]:
        if self.render_mode == "ansi":
            return as_text(self.batch, self._glyphs)
        return as_pictures(self.batch)

    @property
    def rules(self) -> Row:
        return self.batch.rules


class TilesimEnv(OverBatch, gymnasium.Env[Observation, Any]):
    """One game at a time. The keywords are those of Batch but seed, and action_mask.

    reset(seed=S, options={"index": I}) deals the game of `--seed S --index I`. The index is 0 with
    a new seed, and otherwise the next one. A new np_random draws a new seed.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}

    def __init__(self, render_mode: str | None = None, **keywords: Any) -> None:
        self.observation_space = self._open(1, False, render_mode, keywords)
        self.action_space = Actions(self.batch.actions)

    def _seen(self) -> tuple[Observation, Info]:
        arrays = self.batch._current()
        observation = {name: array[0].copy() for name, array in arrays.seen.items()}
        seed, index, turns, moves, score, left, end = arrays.status.item()
        info = {"seed": seed, "index": index, "turns": turns, "moves": moves, "score": score,
                "left": left, "end": ENDS[end]}
        if self._action_mask:
            observation["action_mask"] = getattr(self, self._action_mask)().view(np.int8)
        if self.batch.has_stages:
            info["stages"] = self.batch.stages().item()
        return observation, info

    def reset(self, *, seed: int | None = None,
              options: Info | None = None) -> tuple[Observation, Info]:
        index = _options(options, "index").get("index")
        if seed is not None:
            super().reset(seed=(seed := whole_number("seed", seed, 64)))
            self._generator = self.np_random
        else:
            seed = self._drawn_seed()
        last_seed, last_index = self.batch._current().status.item()[:2]
        if index is None:
            index = (last_index + 1) % 2**64 if seed is None else 0
        self.batch.reset(last_seed if seed is None else seed, index)
        self._started = True
        return self._seen()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        reward, terminated, truncated = self.batch._step_one(operator.index(action))
        observation, info = self._seen()
        return observation, reward, terminated, truncated, info

    def action_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        """Whether each action is legal. The arguments are as for a Batch."""
        return self.batch.action_masks(None if out is None else out[None], packed).ravel()

    def group_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        """The same with one action for each Klickety group."""
        return self.batch.group_masks(None if out is None else out[None], packed).ravel()

    def source_masks(self) -> Mask:
        """Whether a legal action starts from each cell."""
        return self.batch.source_masks().ravel()

    def target_masks(self, source: int) -> Mask:
        """Where the symbol on this cell can go; in Klickety, its group."""
        return self.batch.target_masks([source]).ravel()

    def advise(self, strategy: str) -> int:
        """The action of a built-in strategy, spelled as for --strategy."""
        return int(self.batch.advise(strategy).item())

    def render(self) -> Any:
        return self._pictures()[0] if self.render_mode else None


class TilesimVectorEnv(OverBatch, VectorEnv[Observation, Any, NDArray[Any]]):
    """`num_envs` games, stepped in one call. The keywords are those of TilesimEnv.

    After reset(seed=S), environment i plays the games i, i + num_envs and so on of `--seed S`.
    `max_episode_steps` truncates as Gymnasium's TimeLimit does.
    """

    metadata = {**TilesimEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}
    _step_limit: int | None = None

    def __init__(self, num_envs: int = 1, render_mode: str | None = None,
                 autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
                 max_episode_steps: int | None = None, **keywords: Any) -> None:
        self.autoreset_mode = mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        if max_episode_steps not in (None, -1):  # which is gymnasium.make's word for none
            if not isinstance(max_episode_steps, (int, np.integer)) or max_episode_steps < 1:
                raise ValueError(
                    f"max_episode_steps takes a whole number from 1, not {max_episode_steps!r}")
            self._step_limit = max_episode_steps
        self.single_observation_space = self._open(
            num_envs, mode == AutoresetMode.NEXT_STEP and not self._step_limit, render_mode,
            keywords)
        self.num_envs = self.batch.count
        self.single_action_space = Actions(self.batch.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._all = np.ones(self.num_envs, np.bool_)
        if self._step_limit:
            self._steps = np.zeros(self.num_envs, np.int64)
            self._due = ~self._all  # to be dealt anew by the next step

    def _seen(self, which: Mask) -> tuple[Observation, Info]:
        status, info = self.batch._current().status, {}
        for name in FIGURES:
            info[name], info["_" + name] = status[name].copy(), which.copy()
        info["end"], info["_end"] = END_NAMES.take(status["end"]), which.copy()
        if self.batch.has_stages:
            info["stages"], info["_stages"] = self.batch.stages(), which.copy()
        return self.batch._observation(self._action_mask), info

    def _restart_count(self, which: Mask) -> None:
        if self._step_limit:
            self._steps[which], self._due[which] = 0, False

    def reset(self, *, seed: int | Sequence[int | None] | None = None,
              options: Info | None = None) -> tuple[Observation, Info]:
        """With a list of seeds, each environment starts as a single one does with its seed. The
        options are "index", of the first game, and Gymnasium's "reset_mask"."""
        options = _options(options, "index", "reset_mask")
        which = np.asarray(options.get("reset_mask", self._all), np.bool_)
        asked = np.asarray(seed, object)
        listed = asked.ndim > 0
        seeds: list[Any] = asked.tolist() if listed else [asked.item()] * self.num_envs
        if which.shape != (self.num_envs,) or len(seeds) != self.num_envs:
            raise ValueError(f"a list of seeds or a reset_mask has {self.num_envs} entries")
        first = whole_number("index", options.get("index", 0), 64)
        seeds = [None if one is None else whole_number("seed", one, 64) for one in seeds]
        if seeds[0] is not None:
            super().reset(seed=seeds[0])
        drawn = self._drawn_seed() if None in seeds or not which.all() else None
        self._generator = self.np_random
        if not self._started and drawn is not None:
            self.batch.reset(drawn)
        if drawn is None and seed is None and "index" not in options:
            self.batch.next(which)
        else:
            games = self.batch.status()[["seed", "index"]].tolist()
            for game in np.flatnonzero(which).tolist():
                (own_seed, index), given = games[game], seeds[game]
                start = first if listed and given is not None else first + game
                given = drawn if given is None else given
                index = index + self.num_envs if given is None and "index" not in options else start
                self.batch.replay(game, own_seed if given is None else given, index % 2**64)
        self._started = True
        self._restart_count(which)
        return self._seen(which)

    def _limit_steps(self, rewards: NDArray[np.float64], terminated: Mask, truncated: Mask) -> None:
        due = self._due.copy()
        self._steps += 1
        if due.any():
            self.batch.next(due)
            self._restart_count(due)
            rewards[due], terminated[due], truncated[due] = 0, False, False
        truncated |= self._steps >= (self._step_limit or 0)
        if self.autoreset_mode == AutoresetMode.NEXT_STEP:
            self._due = terminated | truncated

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], Mask, Mask, Info]:
        rewards, terminated, truncated = self.batch.step(actions)
        if self._step_limit:
            self._limit_steps(rewards, terminated, truncated)
        final: Info = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (
                ended := terminated | truncated).any():
            (last, final_info), final_obs = self._seen(ended), np.full(self.num_envs, None, object)
            for game in np.flatnonzero(ended):
                final_obs[game] = {name: array[game] for name, array in last.items()}
            final = {"final_obs": final_obs, "_final_obs": ended.copy(),
                     "final_info": final_info, "_final_info": ended.copy()}
            self.batch.next(ended)
            self._restart_count(ended)
        observation, info = self._seen(self._all)
        return observation, rewards, terminated, truncated, info | final

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """What each single environment would answer, as in Gymnasium's own vectors."""
        if name == "target_masks":
            return tuple(self.target_masks(np.full(self.num_envs, *(*args, *kwargs.values()))))
        if name in ("action_masks", "group_masks", "source_masks", "advise", "render"):
            answers = getattr(self, name)(*args, **kwargs)
            return (None,) * self.num_envs if answers is None else tuple(answers)
        value = getattr(self, f"single_{name}" if name.endswith("_space") else name)
        if callable(value):
            raise ValueError(f"{name} cannot be called on the games of a batch one by one")
        return (value,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def action_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        """(num_envs, actions): whether each action is legal. The arguments are as for a Batch."""
        return self.batch.action_masks(out, packed)

    def group_masks(self, out: NDArray[Any] | None = None, packed: bool = False) -> NDArray[Any]:
        """The same with one action for each Klickety group."""
        return self.batch.group_masks(out, packed)

    def source_masks(self) -> Mask:
        """(num_envs, cells): whether a legal action starts from each cell."""
        return self.batch.source_masks()

    def target_masks(self, sources: ArrayLike) -> Mask:
        """(num_envs, cells): where the symbol on each source can go; in Klickety, its group."""
        return self.batch.target_masks(sources)

    def advise(self, strategy: str) -> NDArray[np.int64]:
        """The actions of a built-in strategy, spelled as for --strategy."""
        return self.batch.advise(strategy)

    def render(self) -> Any:
        return self._pictures() if self.render_mode else None
