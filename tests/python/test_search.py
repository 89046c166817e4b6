"""Forks, rollouts, afterstates, positions, hashes and masks; and that a policy cannot see ahead."""
import os
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

from cli import ROOT, CliTest
from package import needs_package, np, tilesim

STAGES = {"game": "klickety", "size": 5, "symbols": "2+stage", "stage_target": "stage-1",
          "end_bonus": "9-left", "max_turns": 30}
RULE_SETS = (
    {"rules": "lines98"}, {"rules": "klines", "size": "13x6", "reward": "turns"},
    {"size": 5, "line": 3, "spawn": "turn%3", "opening": 4, "preview": "symbols", "max_turns": 40},
    {"size": 6, "line": 3, "spawn_check": "never", "move_check": "grid", "min_empty": 3,
     "preview": "cells", "preview_taken": "source", "short_round": "end", "spawn_extra": 30},
    {"size": 6, "line": 4, "symbols": "min(9,2+floor(turn/4))", "scoring": "m*m+spawned",
     "extra_move": "no", "spawn_check": "drawn", "score_by": "line", "pad": "lines-v1"},
    {"rules": "samegame", "size": "7x6"}, {"kde_game": 7, "columns": "stay", "pad": "klickety-v1"},
    STAGES, {"rules": "popstar", "size": 6, "symbols": 3},
)


def advanced(keywords, count=6, moves=4):
    batch = tilesim.Batch(count, autoreset=False, seed=3, **keywords)
    for _ in range(moves):
        batch.step(batch.advise("greedy"))
    return batch


def state(batch):
    return batch.observe(), batch.status().tolist(), batch.stages()


@needs_package
class Search(CliTest):
    def setUp(self):
        super().setUp()
        warnings.simplefilter("ignore")

    def test_a_fork_copies_the_chosen_games_with_streams_of_their_own(self):
        for keywords in ({"rules": "klines"}, {"rules": "samegame"}):
            root = advanced(keywords)
            before = state(root)
            fork = root.fork(8, games=[4, 1, 4], future=5)
            np.testing.assert_array_equal(fork.observe()["cells"],
                                          before[0]["cells"][np.repeat([4, 1, 4], 8)])
            same, other = root.fork(8, [4, 1, 4], 5), root.fork(8, [4, 1, 4], 6)
            np.testing.assert_equal(state(root.fork(2, np.arange(6) == 1)), state(root.fork(2, 1)))
            for batch in (fork, same, other):
                batch.rollout()
            np.testing.assert_equal(state(root), before)
            np.testing.assert_equal(state(fork), state(same))
            self.assertEqual(len({*fork.hashes(), *other.hashes()}), 48)
            ended = state(fork)
            del root
            self.assertFalse(fork.step(np.zeros(24, int))[0].any())
            np.testing.assert_equal(state(fork), ended)

    def test_a_forks_spawns_are_uniform_and_not_the_real_ones(self):
        root = advanced({"spawn": 1, "symbols": 4}, count=1, moves=0)
        fork, action = root.fork(8000), root.advise("random")
        after = root.afterstates()
        moved = after["cells"][after["action"] == action]
        fork.step(action.repeat(8000))
        _, counts = np.unique(fork.hashes(), return_counts=True)
        kinds = 4 * (moved < 0).sum()
        self.assertEqual(len(counts), kinds)
        chi_square = ((counts - 8000 / kinds) ** 2).sum() / (8000 / kinds)
        self.assertLess(abs(chi_square - kinds), 4 * (2 * kinds) ** 0.5)

    def test_a_rollout_from_the_deal_is_the_game_of_sweep(self):
        for keywords in RULE_SETS:
            for strategy in ("random", "greedy:noise=0.3"):
                batch = tilesim.Batch(5, seed=2, **keywords)
                rewards = batch.rollout(strategy)
                flags = {name: value for name, value in keywords.items()
                         if name not in ("reward", "pad")}
                tilesim.sweep(strategy=strategy, seed=2, games=5, per_game=self.dir / "g.csv",
                              **flags)
                rows = self.read_rows("g.csv")
                for name in ("turns", "moves", "score", "left"):
                    self.assertEqual(list(batch.status()[name]), [int(row[name]) for row in rows])
                np.testing.assert_array_equal(
                    rewards, batch.status()["turns" if "reward" in keywords else "score"])

    def test_a_rollout_stops_after_so_many_moves(self):
        root = advanced({"rules": "samegame"})
        for strategy in ("tabu", "beam:nodes=300"):
            fork = root.fork(2)
            rewards = fork.rollout(strategy, moves=3)
            self.assertEqual(set(fork.status()["moves"]), {7})
            rewards += fork.rollout(strategy, moves=0) + fork.rollout(strategy)
            np.testing.assert_array_equal(
                rewards, fork.status()["score"] - root.status()["score"].repeat(2))

    def test_afterstates_are_what_each_action_leaves(self):
        for keywords in RULE_SETS:
            root = advanced(keywords, count=3)
            after, masks = root.afterstates(), root.group_masks()
            self.assertEqual(sorted(zip(after["game"], after["action"])),
                             list(zip(*masks.nonzero())))
            fork = root.fork(games=after["game"])
            rewards = fork.step(after["action"])[0]
            cells, was = fork.observe()["cells"], root.status()[after["game"]]
            # Chance has not acted where a player moves again, or Klickety is on the same board.
            quiet = (fork.status()["turns"] == was["turns"]) & (fork.status()["end"] == 0) \
                if root.has_targets else fork.stages() == root.stages()[after["game"]]
            np.testing.assert_array_equal(after["cells"][quiet], cells[quiet])
            np.testing.assert_array_equal(after["reward"][quiet], rewards[quiet])
            if root.has_targets:
                left = (after["cells"] >= 0).sum(axis=(1, 2))
                self.assertTrue((left <= was["left"]).all())
                stayed = np.flatnonzero(left == was["left"])
                moved = root.observe()["cells"].reshape(3, -1)[after["game"][stayed]]
                row, (source, target) = range(len(moved)), divmod(after["action"][stayed],
                                                                  moved.shape[1])
                moved[row, target], moved[row, source] = moved[row, source], -1
                np.testing.assert_array_equal(after["cells"][stayed].reshape(moved.shape), moved)

    def test_masks_agree_in_every_form(self):
        for keywords in (*RULE_SETS, {"size": 17, "opening": 200}, {"size": 8}):
            batch = advanced(keywords)
            batch.step(batch.advise("random") - 10**9 * (np.arange(6) == 2))
            for masks in (batch.action_masks, batch.group_masks):
                plain, out = masks(), np.full((6, batch.actions), 7, np.int8)
                self.assertIs(masks(out), out)
                np.testing.assert_array_equal(out, plain)
                np.testing.assert_array_equal(masks(packed=True), np.packbits(plain, axis=1))
        batch = advanced({"rules": "samegame"}, count=1)
        groups = [batch.target_masks([cell]) for cell in np.flatnonzero(batch.group_masks())]
        np.testing.assert_array_equal(sum(groups), batch.action_masks())
        for out in (np.zeros((1, 224), bool), np.zeros((1, 225)), np.zeros((1, 450), bool)[:, ::2]):
            self.assertRaisesRegex(ValueError, "out must be", batch.action_masks, out)

    def test_a_position_that_is_set_is_the_same_position(self):
        for keywords in RULE_SETS:
            root = advanced(keywords, moves=7)
            root = root.fork(games=root.status()["end"] == 0)
            twin = tilesim.Batch(root.count, pad=keywords.get("pad"),
                                 reward=keywords.get("reward"), **root.rules)
            self.assertEqual(twin.rules, root.rules)
            twin.set_position(**root.observe(), turn=root.status()["turns"],
                              score=root.status()["score"], stage=root.stages())
            np.testing.assert_equal(twin.afterstates(), root.afterstates())
            np.testing.assert_array_equal(twin.hashes(), root.hashes())
            before = twin.status()["turns" if "reward" in keywords else "score"]
            gained = twin.rollout() - ("reward" in keywords)
            np.testing.assert_array_equal(
                before + gained, twin.status()["turns" if "reward" in keywords else "score"])

    def test_every_presets_rules_make_the_same_batch(self):
        (self.dir / "my.rules").write_text("line = 4\nspawn = 2 + floor(turn/9)\n")
        for rules in (*"standard lines98 klines samegame popstar".split(), self.dir / "my.rules"):
            for more in ({}, {"symbols": "n-5"}):
                batch = tilesim.Batch(rules=rules, **more)
                np.testing.assert_equal(tilesim.Batch(**batch.rules).rules, batch.rules)

    def test_a_position_that_cannot_be_is_refused_and_changes_nothing(self):
        batch = advanced({"rules": "klines", "preview": "cells"}, count=2)
        before, seen = state(batch), batch.observe()
        line = np.full((9, 9), -1)
        line[0, :5] = 2
        for change, text in (
            ({"cells": seen["cells"][:, 1:]}, "shape"), ({"cells": line}, "a line of 5"),
            ({"cells": line + 256}, "holds 258"), ({"cells": line * 4}, "holds 8"),
            ({"preview": [0, -1, 1]}, "then only -1"), ({"preview": [-1] * 3}, "show 3"),
            ({"preview_cells": [[1, 2, 3], [4, 5, 4]]}, "position 1: .* cell 4 twice"),
            ({"preview_cells": [1, 2, 81]}, "off the grid"), ({"preview_cells": None}, "give them"),
            ({"turn": 0}, "from 1 to 10000"), ({"stage": 2}, "stage"), ({"future": -1}, "future"),
        ):
            self.assertRaisesRegex(ValueError, text, batch.set_position, **{**seen, **change})
        np.testing.assert_equal(state(batch), before)
        small = tilesim.Batch(rules="samegame", size=2)
        self.assertRaisesRegex(ValueError, "floats", small.set_position, [[0, 1], [-1, 1]])
        for arguments in ((0,), (2**20,), (1, [2]), (1, [2**32]), (1, [-1]), (1, []),
                          (1, None, -1)):
            self.assertRaises(ValueError, batch.fork, *arguments)

    def test_hashes_are_equal_just_for_equal_positions(self):
        fork = tilesim.Batch(rules="samegame", size=6, symbols=3).fork(3000)
        fork.rollout(moves=4)
        boards = [cells.tobytes() for cells in fork.observe()["cells"]]
        pairs = set(zip(boards, fork.hashes()))
        self.assertTrue(3000 > len(set(boards)) == len(set(fork.hashes())) == len(pairs))
        cells = tilesim.Batch().observe()["cells"]
        for keywords, given, kinds in (
            ({}, {"turn": [1, 2, 3]}, 1), ({"spawn": "1+turn%2"}, {"turn": [1, 2, 1]}, 2),
            ({"spawn_extra": 10}, {"turn": [1, 2, 101]}, 2),
            ({"spawn_extra": 50}, {"turn": [1, 2, 3]}, 2),
            ({"spawn_extra": 1}, {"turn": [1, 51, 100]}, 3),
            ({"preview": "symbols"}, {"preview": [[0, 1, 2], [0, 1, 3], [0, 1, 2]]}, 2),
        ):
            batch = tilesim.Batch(3, **keywords).set_position(cells, **given)
            self.assertEqual(len(set(batch.hashes())), kinds)

    def test_a_game_that_a_short_round_ended_has_a_hash_of_its_own(self):
        ended = tilesim.Batch(size=5, spawn=4, opening=4, short_round="end")
        ended.rollout()
        running = tilesim.Batch(**ended.rules).set_position(**ended.observe())
        self.assertEqual(running.status()["end"], 0)
        self.assertNotEqual(running.hashes(), ended.hashes())

    def test_forks_share_their_threads_and_may_be_used_at_once(self):
        def play(fork):
            return [fork.rollout(moves=2).tolist() for _ in range(9)], fork.hashes().tolist()

        before = len(os.listdir("/proc/self/task"))
        plain, forks = ([root.fork(copies) for copies in range(1, 30)]
                        for root in (tilesim.Batch(), tilesim.Batch(threads=3)))
        for fork in forks:
            fork.action_masks()
        self.assertLessEqual(len(os.listdir("/proc/self/task")), before + 2)
        with ThreadPoolExecutor(3) as pool:
            self.assertEqual(list(pool.map(play, forks)), list(map(play, plain)))

    def test_a_fork_survives_pickling(self):
        for keywords in RULE_SETS:
            fork = advanced(keywords).fork(2)
            for moves in (2, None):
                fork.step(fork.advise("random") - 10**9 * (np.arange(12) == 2))
                twin = pickle.loads(pickle.dumps(fork))
                np.testing.assert_equal(twin.rollout("greedy", moves),
                                        fork.rollout("greedy", moves))
                np.testing.assert_equal(state(twin), state(fork))
            np.testing.assert_equal(state(pickle.loads(pickle.dumps(fork))), state(fork))

    def test_forks_that_release_1_2_pickled_open(self):
        for fork, scores in pickle.loads((ROOT / "tests/released/batch-2.pickle").read_bytes()):
            fork.rollout("random")
            self.assertEqual(fork.status()[["turns", "score"]].tolist(), scores)

    def test_reseeded_copies_differ_and_are_not_dealt_anew(self):
        tries = tilesim.Batch(16, rules="samegame")
        tries.copy(range(16), tilesim.Batch(rules="samegame"))
        for game in range(16):
            tries.reseed(game, game)
        tries = pickle.loads(pickle.dumps(tries))
        for _ in range(120):
            tries.step(tries.advise("random"))
        self.assertTrue(tries.status()["end"].all())
        self.assertEqual(len(set(tries.hashes())), 16)
        plain = tilesim.Batch()
        for _ in range(2):
            plain.step([-1])
        self.assertEqual(plain.status()["index"], 1)

    def test_nothing_that_a_policy_gets_foretells_the_spawns(self):
        def guesses(seen):
            status, rules = seen.status(), seen.rules
            copied, dealt = tilesim.Batch(20, **rules), tilesim.Batch(20, **rules)
            for game in range(20):
                copied.copy(game, seen, game)
                dealt.replay(game, status["seed"][game], status["index"][game])
            placed = tilesim.Batch(20, **rules).set_position(**seen)
            return [copied, dealt, placed, seen.set_position(**seen), seen.fork(),
                    seen.fork().fork(), pickle.loads(pickle.dumps(seen.fork(future=1)))]

        def run(seed):
            calls, tried = [], []

            def policy(seen):
                calls.append(seen["cells"])
                actions = seen.advise("greedy")
                if len(calls) == 1:
                    self.assertEqual(list(seen.status()["index"]), list(range(20)))
                    self.assertEqual(seen.rollout(moves=2).shape, (20,))
                    tried.extend(guesses(seen))
                    for batch in tried:
                        batch.step(actions)
                return actions

            tilesim.evaluate(policy, games=20, seed=seed, max_turns=2)
            for batch in tried:
                self.assertFalse((batch.observe()["cells"] == calls[1]).all(axis=(1, 2)).any())
                self.assertNotIn(987654321, batch.status()["seed"])

        run(0)
        run(1)
        run(987654321)

    def test_a_padded_game_is_the_same_game(self):
        plain, padded = (tilesim.Batch(3, size="7x5", preview="cells", pad=pad)
                         for pad in (None, "lines-v1"))
        for _ in range(5):
            cells = padded.observe()["cells"]
            np.testing.assert_array_equal(cells[:, :5, :7], plain.observe()["cells"])
            self.assertEqual((cells.shape, (cells == -2).sum()), ((3, 15, 15), 3 * (225 - 35)))
            masks = padded.action_masks().reshape(3, 15, 15, 15, 15)
            self.assertEqual(masks.sum(), plain.action_masks().sum())
            np.testing.assert_array_equal(masks[:, :5, :7, :5, :7].reshape(3, -1),
                                          plain.action_masks())
            np.testing.assert_equal(padded.step(padded.advise("bfs")),
                                    plain.step(plain.advise("bfs")))
        self.assertTrue(padded.step([14] * 3)[1].all())
