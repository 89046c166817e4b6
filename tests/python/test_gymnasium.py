"""The Python package's environments, against Gymnasium's contracts and the program's games."""
import copy
import itertools
import os
import pickle
import signal
import subprocess
import sys
import time
import warnings

from cli import ROOT, CliTest
from package import PACKAGE, gym, needs_package, np, tilesim

LINES, KLICKETY = "tilesim/Lines-v0", "tilesim/Klickety-v0"
FIGURES = ("turns", "moves", "score", "left", "end")

# Another library starts OpenMP's threads, and a child plays: with tilesim not yet used, and used.
OPENMP = """
import ctypes, os, signal
processors = os.sched_getaffinity(0)
import tilesim
assert os.sched_getaffinity(0) == processors
ctypes.CDLL("libgomp.so.1").GOMP_parallel(ctypes.CDLL(None).getpid, None, 2, 0)

def play():
    batch = tilesim.Batch(4, threads=2)
    batch.step(batch.advise("random"))
    tilesim.evaluate(lambda seen: seen.advise("random"), games=4, against="random", threads=2)

def in_child():
    if (child := os.fork()) == 0:
        signal.alarm(60)
        play()
        os._exit(0)
    return os.waitpid(child, 0)[1]

first = in_child()
play()
assert os.sched_getaffinity(0) == processors
print(first, in_child())
"""


def figures(row):
    return [str(row[name]) for name in FIGURES]


def follow(env, strategy):
    """Plays to the end, and returns the sum of the rewards and the last step's flags and info."""
    total = 0
    while True:
        observation, reward, terminated, truncated, info = env.step(env.unwrapped.advise(strategy))
        assert observation in env.observation_space
        total += reward
        if terminated or truncated:
            return total, terminated, truncated, info


@needs_package
class Environments(CliTest):
    def games(self, words, *more):
        self.tilesim(f"sweep {words} --per-game g.csv", *more)
        return self.read_rows("g.csv")

    def test_check_env_has_no_warning(self):
        from gymnasium.utils.env_checker import check_env
        for name, keywords in ((LINES, {}), (LINES, {"rules": "lines98", "render_mode": "ansi"}),
                               (LINES, {"rules": "klines", "size": "7x5", "symbols": 1}),
                               (KLICKETY, {"rules": "samegame"}), (KLICKETY, {"size": 1}),
                               (LINES, {"rules": "klines", "render_mode": "rgb_array",
                                        "action_mask": True, "pad": "lines-v1"}),
                               (KLICKETY, {"rules": "popstar", "action_mask": "groups"})):
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                check_env(gym.make(name, **keywords).unwrapped)

    def test_following_advice_gives_the_rows_of_per_game(self):
        (self.dir / "b.txt").write_text("AAB\nBAB\nCCB\n\nABC\nBCA\nCAB\n")
        for name, strategy, keywords in (
            (LINES, "greedy:noise=0.2", {"rules": "lines98"}),
            (LINES, "expert:depth=1", {"rules": "klines", "max_turns": 30}),
            (LINES, "bfs", {"rules": "lines98", "spawn": "2+floor(turn/5)",
                            "symbols": "3+floor(turn/4)"}),
            (LINES, "random", {"size": 4, "symbols": 1, "max_turns": 9, "spawn": 3}),
            (LINES, "greedy", {"size": 6, "spawn": "turn%2?0:4", "opening": 3, "min_empty": 2,
                               "preview": "cells", "preview_taken": "skip", "extra_move": "no"}),
            (KLICKETY, "greedy", {"size": 4, "symbols": "2+stage", "stage_target": "stage-1",
                                  "end_bonus": "9-left", "max_turns": 20}),
            (KLICKETY, "random", {"rules": "samegame", "max_turns": 5}),
            (KLICKETY, "nmcs:level=1", {"rules": "samegame", "size": "6x7"}),
            (KLICKETY, "tabu", {"kde_game": "1..3", "symbols": 4}),
            (KLICKETY, "greedy", {"rules": "samegame", "board": self.dir / "b.txt"}),
        ):
            flags = [f"--{key.replace('_', '-')}={value}" for key, value in keywords.items()]
            rows = self.games(f"--game {name[8:-3].lower()} --seed 5 --games 4", *flags,
                              "--strategy", strategy)
            for reward, column in (("points", "score"), ("turns", "turns")):
                env = gym.make(name, reward=reward, **keywords)
                env.reset(seed=5, options={"index": 1})
                for row in rows[1:]:
                    total, terminated, truncated, info = follow(env, strategy)
                    self.assertEqual(figures(info), figures(row), (strategy, keywords))
                    self.assertEqual(total, int(row[column]))
                    self.assertEqual((truncated, terminated),
                                     (row["end"] == "cap", row["end"] != "cap"))
                    env.reset()

    def test_an_action_is_from_times_cells_plus_to(self):
        env = gym.make(LINES, size="7x5", preview="cells", render_mode="ansi", subset="x,y,z,w")
        before, _ = env.reset(seed=1)
        self.assertEqual((before["cells"].shape, before["cells"].dtype), ((5, 7), np.int8))
        masks = env.get_wrapper_attr("action_masks")().reshape(35, 35)
        source = int(np.flatnonzero(env.unwrapped.source_masks())[-1])
        np.testing.assert_array_equal(env.unwrapped.target_masks(source), masks[source])
        target = min(set(np.flatnonzero(masks[source])) - set(before["preview_cells"]))
        after = env.step(source * 35 + target)[0]["cells"].ravel()
        self.assertEqual(after[target], before["cells"].flat[source])
        np.testing.assert_array_equal(after[before["preview_cells"]], before["preview"])
        self.assertEqual(env.render().split()[:35], ["xyzw."[symbol] for symbol in after])

    def test_an_illegal_action_forfeits(self):
        env = gym.make(LINES)
        for action in (0, -1, 6561, 2**64 + 5, np.uint64(2**63)):
            env.reset(seed=1)
            _, reward, terminated, truncated, info = env.step(action)
            self.assertEqual((reward, terminated, truncated, info["end"]),
                             (0, True, False, "forfeit"))
            self.assertFalse(env.unwrapped.action_masks().any())

    def test_giving_up_pays_the_penalty_and_the_cap_does_not(self):
        env = gym.make(KLICKETY, rules="samegame", max_turns=2)
        cells = env.reset(seed=1)[0]["cells"]
        penalty = sum((count - 2) ** 2 for count in np.bincount(cells.ravel()))
        _, reward, _, _, info = env.step(-1)
        self.assertEqual((reward, info["score"], info["end"]), (-penalty, -penalty, "forfeit"))
        env.reset(seed=1)
        total, _, truncated, _ = follow(env, "greedy")
        self.assertTrue(truncated and total > 0)

    def test_a_new_generator_deals_new_games(self):
        for env in (gym.make(LINES).unwrapped, gym.make_vec(LINES, 2)):
            dealt = []
            for seed in (7, 8, 7):
                env.np_random = np.random.default_rng(seed)
                dealt.append([env.reset()[0]["cells"].tolist() for _ in range(2)])
            self.assertEqual(dealt[0], dealt[2])
            self.assertNotEqual(dealt[0], dealt[1])
            self.assertNotEqual(*dealt[0])

    def test_masks_fit_sample_and_call(self):
        env = gym.make(LINES, action_mask=True)
        seen, _ = env.reset(seed=1)
        masks = env.unwrapped.action_masks()
        np.testing.assert_array_equal(seen["action_mask"], masks)
        self.assertTrue(masks[env.action_space.sample(mask=masks)])
        ours, theirs = (gym.make_vec(KLICKETY, 2, mode) for mode in (None, "sync"))
        for envs in (ours, theirs):
            envs.reset(seed=[4, 5])
            masks = np.array(envs.call("action_masks"))
            self.assertTrue(masks[[0, 1], envs.action_space.sample(mask=masks)].all())
        for call in (["group_masks"], ["advise", "tabu"], ["target_masks", 7], ["rules"],
                     ["action_space"], ["render_mode"]):
            np.testing.assert_equal(ours.call(*call), theirs.call(*call))

    def test_a_picture_shows_each_symbol_in_a_colour_of_its_own(self):
        env = gym.make(LINES, size="9x7", symbols=26, opening=55, preview="cells",
                       render_mode="rgb_array")
        seen, _ = env.reset(seed=1)
        seen["cells"].flat[seen["preview_cells"]] = seen["preview"]
        middles = env.render()[16:7 * 32:32, 16::32].reshape(63, 3).tolist()
        pairs = set(zip(seen["cells"].flat, map(tuple, middles)))
        self.assertEqual({len(pairs)}, {len(set(side)) for side in zip(*pairs)})

    def test_each_autoreset_mode_behaves_as_gymnasiums_own(self):
        from gymnasium.utils.env_checker import data_equivalence

        class Strided(gym.Wrapper):
            index = 0

            def reset(self, seed=None, options=None):
                self.index += 3
                return self.env.reset(seed=8, options={"index": self.index})

        def make(number):
            env = Strided(gym.make(LINES, **keywords))
            env.index = number - 3
            return env

        def shown(info):
            """Only where its masks say that there is something."""
            return {key: shown(value) if isinstance(value, dict) else list(value[info["_" + key]])
                    for key, value in info.items() if key[0] != "_"}

        for mode, limit in itertools.product(gym.vector.AutoresetMode,
                                             ({"max_turns": 36}, {"max_episode_steps": 38})):
            keywords = {"rules": "lines98", **limit}
            ours = gym.make_vec(LINES, 3, autoreset_mode=mode, threads=2, **keywords)
            theirs = gym.vector.SyncVectorEnv([lambda i=i: make(i) for i in range(3)],
                                              autoreset_mode=mode)
            self.assertIsInstance(ours, tilesim.TilesimVectorEnv)
            self.assertEqual(ours.metadata["autoreset_mode"], mode)
            self.assertEqual(ours.observation_space, theirs.observation_space)
            pairs, ends = [(ours.reset(seed=8), theirs.reset())], set()
            for step in range(130):
                actions = ours.advise("greedy")
                actions[0] *= step % 13 != 12
                pairs.append((ours.step(actions), theirs.step(actions)))
                _, _, terminated, truncated, info = pairs[-1][0]
                ends |= set(info.get("final_info", info)["end"][terminated | truncated])
                if mode.name == "DISABLED" and (done := terminated | truncated).any():
                    pairs.append((ours.reset(options={"reset_mask": done}),
                                  theirs.reset(options={"reset_mask": done})))
            self.assertLessEqual({"full", "cap" if "max_turns" in limit else "", "forfeit"}, ends)
            # Only now, so that an array that was overwritten would show.
            for one, other in pairs:
                self.assertTrue(data_equivalence(one[:-1], other[:-1], exact=True))
                np.testing.assert_equal(shown(one[-1]), shown(other[-1]))

    def test_a_list_of_seeds_starts_each_as_a_single_environment(self):
        ours = gym.make_vec(LINES, 3)
        theirs = gym.make_vec(LINES, 3, vectorization_mode="sync")
        for seeds in ([5, 6, 5], np.array([7, 2**62 + 1, 0], np.uint64), range(3)):
            for options in (None, {"index": 4}):
                wanted, _ = theirs.reset(seed=list(map(int, seeds)), options=options)
                np.testing.assert_equal(ours.reset(seed=seeds, options=options)[0], wanted)
        self.assertEqual(list(ours.reset(seed=5)[1]["index"]), [0, 1, 2])

    def test_pickles_and_copies_go_on_with_the_same_game(self):
        for name, strategy in ((LINES, "random"), (KLICKETY, "beam:nodes=500")):
            env = gym.make(name, size=7)
            env.reset(seed=3)
            for _ in range(3):
                env.step(env.unwrapped.advise(strategy))
            twins = pickle.loads(pickle.dumps(env)), copy.deepcopy(env)
            wanted = follow(env, strategy), env.reset()[1]
            for twin in twins:
                self.assertEqual((follow(twin, strategy), twin.reset()[1]), wanted)
        envs = gym.make_vec(LINES, 4, rules="lines98")
        envs.reset()
        envs.step(envs.advise("bfs") * [0, 1, 1, 1])
        twin, actions = pickle.loads(pickle.dumps(envs)), envs.advise("bfs")
        np.testing.assert_equal(twin.step(actions), envs.step(actions))

    def test_a_pickle_of_version_1_opens(self):
        batch = pickle.loads((ROOT / "tests/released/batch-1.pickle").read_bytes())
        while not batch.status()["end"].all():
            batch.step(batch.advise("random"))
        rows = self.games("--rules lines98 --strategy random --games 2")
        self.assertEqual(list(batch.status()["turns"]), [int(row["turns"]) for row in rows])

    def test_environments_that_release_1_1_pickled_play_on_as_they_did(self):
        stored = pickle.loads((ROOT / "tests/released/environments-1.pickle").read_bytes())
        for env, actions, cells in stored:
            for action in actions:
                seen = env.step(action)[0]
            np.testing.assert_array_equal(seen["cells"], cells[0])
            np.testing.assert_array_equal(env.reset()[0]["cells"], cells[1])

    def test_a_pickle_notices_a_changed_rule_file(self):
        path = self.dir / "my.rules"
        path.write_text("line = 4\n")
        stored = pickle.dumps(gym.make(LINES, rules=path))
        path.write_text("line = 5\n")
        with self.assertRaisesRegex(ValueError, "has changed"):
            pickle.loads(stored)

    def test_threads_work_after_a_fork(self):
        envs = gym.make_vec(LINES, 8, threads=2)
        envs.reset(seed=1)
        envs.step(envs.advise("greedy"))
        twin, actions = copy.deepcopy(envs), envs.advise("greedy")
        wanted = twin.step(actions)[0]["cells"]
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(int((envs.step(actions)[0]["cells"] != wanted).any()))
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        np.testing.assert_equal(envs.step(actions)[0]["cells"], wanted)

    def test_openmp_neither_pins_the_process_nor_hangs_a_child(self):
        done = subprocess.run([sys.executable, "-c", OPENMP], capture_output=True, text=True,
                              env=dict(os.environ, PYTHONPATH=str(PACKAGE), OMP_PROC_BIND="true"))
        self.assertEqual((done.returncode, done.stdout), (0, "0 0\n"), done.stderr)

    def test_a_search_can_copy_and_reseed(self):
        root, tries = tilesim.Batch(rules="klines", seed=4), tilesim.Batch(3, rules="klines")
        root.step(root.advise("bfs"))
        tries.copy(range(3), root)
        tries.reseed(2, 77)
        action = root.advise("bfs")
        root.step(action)
        tries.step(action.repeat(3))
        same = (tries.observe()["cells"] == root.observe()["cells"]).all(axis=(1, 2))
        self.assertEqual(list(same), [True, True, False])

    def test_a_whole_number_may_have_any_numeric_type(self):
        wanted = gym.make(LINES, size=7, symbols=5, max_turns=100).unwrapped.rules
        for kind in (float, np.float32, np.uint8, np.array):
            env = gym.make(LINES, size=kind(7), symbols=kind(5), max_turns=kind(100))
            self.assertEqual(env.unwrapped.rules, wanted)
        self.assertRaisesRegex(ValueError, "not '7.5'", gym.make, LINES, size=7.5)

    def test_evaluate_takes_the_subset_of_an_environment(self):
        def judged(**rules):
            return tilesim.evaluate(lambda obs: obs.advise("greedy"), games=200, **rules).summary

        np.testing.assert_equal(judged(subset="A,F,Q,X,Y,Z"), judged(symbols=6))
        self.assertRaisesRegex(ValueError, "does not go with", judged, subset="A,F", symbols=6)
        self.assertRaisesRegex(ValueError, "2 glyphs for 9", gym.make, LINES, subset="A,F",
                               symbols="n")

    def test_bad_keywords_get_the_programs_message(self):
        for keywords in ({"line": 12}, {"size": 99}, {"rules": "nope"}, {"preview": False},
                         {"max_turns": 0}, {"spawn": "3+"}, {"min_group": 2}, {"threads": -1},
                         {"rules": "samegame"}, {"kernel": "x"}, {"board": "absent.txt"}):
            flags = [f"--{key.replace('_', '-')}={value}" for key, value in keywords.items()]
            said = self.tilesim("sweep --game lines", *flags, status=2).stderr
            for make in (gym.make, gym.make_vec):
                with self.assertRaises(ValueError) as caught:
                    make(LINES, **keywords)
                self.assertEqual(f"tilesim: {caught.exception}\n", tilesim._text.in_keywords(said))
                self.assertNotIn("--", str(caught.exception))
        for keywords, text in (({"sise": 7}, "mean size"), ({"size": [7, 9]}, "one value"),
                               ({"reward": "x"}, "points or turns"), ({"size": "7\0"}, "NUL"),
                               ({"num_envs": 2**32 + 1}, "1 to 1048576"), ({"games": 3}, "keyword"),
                               ({"max_turns": 0}, "^max_turns takes"), ({"line": 12}, "^line=12 "),
                               ({"spawn": "3--x"}, "'3--x'"), ({"width": 7}, "both width and"),
                               ({"seed": 43}, r"reset\(seed="), ({"action_mask": 2}, "'groups'"),
                               ({"pad": "klickety-v1"}, "^pad klickety-v1 holds"),
                               ({"size": 16, "pad": "lines-v1"}, "up to 15x15"),
                               ({"max_episode_steps": 0}, "from 1"),
                               ({"autoreset": True}, "takes num_envs and autoreset_mode"),
                               ({"render_mode": "human"}, "ansi"), ({"subset": "A,A"}, "differ")):
            with self.assertRaisesRegex(ValueError, text):
                gym.make_vec(LINES, **keywords)
        for env in (gym.make(LINES).unwrapped, gym.make_vec(LINES, 2)):
            for keywords in ({"seed": 2**64}, {"seed": -1}, {"options": {"index": -1}},
                             {"options": {"idnex": 1}}):
                self.assertRaises(ValueError, env.reset, **keywords)
            self.assertRaisesRegex(ValueError, "no strategy 'gredy'", env.advise, "gredy")
        self.assertRaises(ValueError, env.step, [1, 2, 3])
        self.assertRaises(TypeError, env.step, [0.5, 1.5])

    def test_ctrl_c_ends_long_calls(self):
        env = gym.make(KLICKETY, rules="samegame").unwrapped
        env.reset(seed=1)
        endless = {"size": 3, "games": 1, "max_turns": 10**9}
        self.addCleanup(signal.signal, signal.SIGALRM,
                        signal.signal(signal.SIGALRM, signal.default_int_handler))
        self.addCleanup(signal.setitimer, signal.ITIMER_REAL, 0)
        for call in (lambda: env.advise("nmcs:level=4:nodes=1G"),
                     lambda: env.batch.fork().rollout("nmcs:level=4:nodes=1G"),
                     lambda: tilesim.sweep(**endless),
                     lambda: tilesim.evaluate(lambda _: time.sleep(10**6)),
                     lambda: tilesim.evaluate(lambda _: [-1], against="bfs", **endless)):
            with self.assertRaises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.2)
                call()
        self.assertNotEqual(follow(env, "tabu")[3]["end"], "forfeit")
