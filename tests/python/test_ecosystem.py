"""The environments in Minari's collector and Gymnasium's video recorder."""
import os
import warnings
from unittest import mock

from cli import CliTest
from package import gym, needs, needs_package


def play(env, **reset):
    env.reset(**reset)
    rewards, over = [], False
    while not over:
        _, reward, terminated, truncated, _ = env.step(env.unwrapped.advise("greedy"))
        rewards.append(reward)
        over = terminated or truncated
    return rewards


@needs_package
class Ecosystem(CliTest):
    def setUp(self):
        super().setUp()
        warnings.simplefilter("ignore")

    @needs("minari", "h5py", "jax")
    def test_minari_stores_episodes_with_their_infos(self):
        import minari
        with mock.patch.dict(os.environ, MINARI_DATASETS_PATH=str(self.dir)):
            env = minari.DataCollector(
                gym.make("tilesim/Lines-v0", rules="lines98", size=6, line=4, action_mask=True),
                record_infos=True)
            played = [play(env, seed=2**64 - 1), play(env),
                      play(env, options={"minari_autoseed": False})]
            env.create_dataset("lines/greedy-v0")
            dataset = minari.load_dataset("lines/greedy-v0")
            self.assertEqual([list(episode.rewards) for episode in dataset], played)
            first = dataset[0]
            self.assertEqual(first.infos["score"][-1], sum(played[0]))
            self.assertIn(first.infos["end"][-1], ("full", b"full"))
            self.assertEqual(play(dataset.recover_environment(), seed=2**64 - 1), played[0])

    @needs("moviepy")
    def test_record_video_writes_a_frame_for_each_step(self):
        import moviepy
        env = gym.wrappers.RecordVideo(
            gym.make("tilesim/Klickety-v0", size=5, symbols=3, render_mode="rgb_array"),
            str(self.dir / "videos"))
        steps = len(play(env, seed=1))
        env.close()
        with moviepy.VideoFileClip(str(next(self.dir.glob("videos/*.mp4")))) as clip:
            self.assertEqual((clip.n_frames, clip.size), (steps + 1, [160, 160]))
