"""The native batch as a vector environment of Stable-Baselines3, which this module needs."""
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import vec_env  # type: ignore[import-not-found, unused-ignore]

from .batch import Observation
from .envs import Info, TilesimVectorEnv


def _info_of(info: Info, game: int) -> Info:
    return {name: values.item(game) for name, values in info.items() if name[0] != "_"}


class VecEnv(vec_env.VecEnv):  # type: ignore[misc, unused-ignore]
    """`num_envs` games, stepped in one call. The keywords are those of TilesimVectorEnv.

    After seed(S), it plays the games of `--seed S`. Only the info of an episode's last step has the
    game's figures. Wrap it in VecMonitor to have episodes logged.
    """

    def __init__(self, num_envs: int = 1, **keywords: Any) -> None:
        self.envs = TilesimVectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords)
        super().__init__(num_envs, self.envs.single_observation_space,
                         self.envs.single_action_space)
        self.metadata = dict(self.envs.metadata)

    def reset(self) -> Observation:
        observation, info = self.envs.reset(seed=self._seeds[0], options=self._options[0])
        self.reset_infos = [_info_of(info, game) for game in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        return observation

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[Any], NDArray[Any], list[Info]]:
        observation, rewards, terminated, truncated, info = self.envs.step(self._actions)
        ended = terminated | truncated
        infos: list[Info] = [{"TimeLimit.truncated": cut}
                             for cut in (truncated & ~terminated).tolist()]
        for game in np.flatnonzero(ended).tolist():
            infos[game].update(_info_of(info["final_info"], game),
                               terminal_observation=info["final_obs"][game])
        return observation, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Any:
        return self.envs.call("render")

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        value = getattr(self.envs, attr_name)
        values = [value] * self.num_envs if callable(value) else self.envs.get_attr(attr_name)
        return [values[game] for game in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if indices is not None:
            raise ValueError("the games of a batch share their attributes, so give no indices")
        setattr(self.envs, attr_name, value)

    def env_method(self, method_name: str, *method_args: Any, indices: Any = None,
                   **method_kwargs: Any) -> list[Any]:
        answers = self.envs.call(method_name, *method_args, **method_kwargs)
        return [answers[game] for game in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
