"""The package against Stable-Baselines3 and PyTorch themselves: `make test-torch`."""
import re
import warnings

import torch
from cli import ROOT, CliTest
from package import gym, np, tilesim
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor
from tilesim.sb3 import VecEnv

torch.set_num_threads(1)


class StableBaselines(CliTest):
    def setUp(self):
        super().setUp()
        warnings.simplefilter("ignore")

    def test_make_vec_env_trains_and_renders(self):
        for name in ("tilesim/Lines-v0", "tilesim/Klickety-v0"):
            check_env(gym.make(name, size=5, action_mask=True).unwrapped, skip_render_check=False)
            envs = make_vec_env(name, 2, seed=1)
            PPO("MultiInputPolicy", envs, n_steps=8, batch_size=16, n_epochs=1).learn(16)
            self.assertEqual(envs.render().dtype, np.uint8)

    def test_the_adapter_behaves_as_a_dummy_vec_env(self):
        keywords = {"rules": "samegame", "size": 5, "max_episode_steps": 4,
                    "render_mode": "rgb_array"}
        ours = VecEnv(1, **keywords)
        theirs = DummyVecEnv([lambda: gym.make("tilesim/Klickety-v0", **keywords)])
        for envs in (ours, theirs):
            envs.seed(7)
        np.testing.assert_equal(dict(ours.reset()), dict(theirs.reset()))
        self.assertEqual(ours.reset_infos, theirs.reset_infos)
        cut = set()
        for _ in range(60):
            np.testing.assert_equal(ours.env_method("action_masks"),
                                    theirs.env_method("action_masks"))
            np.testing.assert_equal(ours.render(), theirs.render())
            actions = np.array(ours.env_method("advise", "random"))
            (seen, *results, (info,)), (wanted, *theirs_results, (their_info,)) = (
                envs.step(actions) for envs in (ours, theirs))
            np.testing.assert_equal((seen, results), (dict(wanted), theirs_results))
            if results[1][0]:
                np.testing.assert_equal(info, their_info)
                cut.add(info["TimeLimit.truncated"])
        self.assertEqual(cut, {True, False})

    def test_maskable_ppo_trains_on_the_adapter_and_never_forfeits(self):
        keywords = {"rules": "samegame", "size": 5, "symbols": 3}
        envs = VecMonitor(VecEnv(16, **keywords))
        MaskablePPO("MultiInputPolicy", envs, n_steps=16, n_epochs=1, seed=100).learn(256).save(
            self.dir / "model.zip")
        self.assertGreater(envs.episode_count, 16)
        model = MaskablePPO.load(self.dir / "model.zip", envs)
        result = tilesim.evaluate(
            lambda seen: model.predict(seen, action_masks=seen.action_masks())[0], games=50,
            **keywords)
        self.assertEqual(result.summary["forfeits"], 0)

    def test_the_manuals_moves_become_tensors(self):
        self.tilesim("sweep --rules lines98 --strategy bfs --games 2 --per-move moves.npy")
        (code,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
        names = {}
        exec(code.replace('"moves.npy"', repr(str(self.dir / "moves.npy"))), names)
        for name, tensor in names["tensors"].items():
            self.assertIsInstance(tensor, torch.Tensor)
            np.testing.assert_array_equal(tensor.numpy(), names["moves"][name])
