"""The solve command, and the strategies that search."""
import functools
import hashlib
import itertools
import json
import os
import random
import resource
import signal
import subprocess
import time
import unittest

from cli import SANITIZED, TILESIM, CliTest, long_play, rows_of


def best_score(columns, least, scoring, bonus, penalty, end_bonus="0", stay=False):
    """The best final score, by trying everything. Columns are tuples, from the bottom."""
    points = {"cells": lambda m: m, "squares": lambda m: max(0, m - 2) ** 2,
              "squares1": lambda m: (m - 1) ** 2}[scoring]

    @functools.cache
    def best(columns):
        cells = {(x, y): s for x, column in enumerate(columns) for y, s in enumerate(column)}
        unseen, scores = set(cells), []
        while unseen:
            group = [unseen.pop()]
            for x, y in group:
                for near in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
                    if near in unseen and cells[near] == cells[x, y]:
                        unseen.remove(near)
                        group.append(near)
            if len(group) >= least:
                after = (tuple(s for y, s in enumerate(column) if (x, y) not in group)
                         for x, column in enumerate(columns))
                after = tuple(after if stay else filter(None, after))
                scores.append(points(len(group)) + best(after))
        counts = [list(cells.values()).count(symbol) for symbol in set(cells.values())]
        closing = -penalty * sum(max(0, k - 2) ** 2 for k in counts) if cells else bonus
        return max(scores, default=closing + eval(end_bonus, {"left": len(cells)}))

    return best(columns)


class Solve(CliTest):
    def write_boards(self, boards):
        (self.dir / "boards.txt").write_text("\n".join(
            "".join("".join(row) + "\n" for row in reversed(list(zip(*columns))))
            for columns in boards))

    def assert_replays(self, flags, row):
        (self.dir / "moves.txt").write_text(row["solution"])
        trace = self.tilesim(f"replay {flags} --moves moves.txt --format jsonl --index",
                             row["index"])
        end = json.loads(trace.stdout.splitlines()[-1])
        self.assertEqual([end["score"], end["left"], end["moves"]],
                         [int(row[name]) for name in ("score", "left", "moves")])
        self.assertIn(end["end"], ("stuck", "cleared"))

    def test_counts_the_columns_of_two_colours_that_can_be_cleared(self):
        """OEIS A035615."""
        (self.dir / "boards.txt").write_text("".join(
            f"1x{n}:{','.join(column)}\n"
            for n in range(1, 11) for column in itertools.product("12", repeat=n)))
        rows = self.rows("solve --board boards.txt --scoring cells --nodes 1M --threads 1")
        self.assertEqual({row["proven"] for row in rows}, {"1"})
        self.assertEqual([sum(row["left"] == "0" for row in rows if row["height"] == str(n))
                          for n in range(1, 11)], [0, 2, 2, 6, 12, 26, 58, 126, 278, 602])

    def test_a_proven_score_is_the_best_there_is(self):
        rng = random.Random(1)
        for least, scoring, bonus, penalty in [(2, "cells", 0, 0), (2, "squares", 1000, 1),
                                               (3, "squares1", 10**9, 1), (1, "squares", 0, 0),
                                               (2, "cells", 5, 1), (2, "squares1", 0, 0)]:
            width, height = (3, 3) if least == 1 else (5, 4)
            boards = [tuple(tuple(rng.choices("abc", k=height)) for _ in range(width))
                      for _ in range(12)]
            self.write_boards(boards)
            rows = self.rows(f"solve --board boards.txt --nodes 10M --min-group {least} "
                             f"--threads 1 --scoring {scoring} --clear-bonus {bonus} --penalty",
                             "per-symbol" if penalty else "none")
            self.assertEqual([(row["proven"], int(row["score"])) for row in rows],
                             [("1", best_score(b, least, scoring, bonus, penalty)) for b in boards])

    def test_proofs_hold_under_end_bonuses_and_columns_that_stay(self):
        rng = random.Random(2)
        for scoring, bonus, end_bonus, columns in [
                ("cells", 0, "0", "stay"), ("squares", 1000, "0", "stay"),
                ("cells", 0, "3*left", "close"), ("cells", 0, "-left", "stay"),
                ("squares1", 0, "max(0,200-20*left*left)", "close"),
                ("squares", 50, "(left==5)*100-(left==0)*300", "stay"),
                ("cells", 10**9, "10**9-left%3", "close"), ("squares", 0, "left-10**9", "close")]:
            boards = [tuple(tuple(rng.choices("abc", k=4)) for _ in range(5)) for _ in range(10)]
            self.write_boards(boards)
            rows = self.rows(f"solve --board boards.txt --nodes 10M --threads 1 --scoring "
                             f"{scoring} --clear-bonus {bonus} --columns {columns}",
                             "--end-bonus", end_bonus)
            self.assertEqual([(row["proven"], int(row["score"])) for row in rows],
                             [("1", best_score(b, 2, scoring, bonus, 0, end_bonus,
                                               columns == "stay")) for b in boards])

    def test_a_search_that_is_cut_short_claims_no_proof(self):
        for nodes in 1, 300, 30000:
            row, = self.rows(f"solve --rules samegame --nodes {nodes}")
            self.assertEqual(row["proven"], "0")
            self.assertLess(int(row["nodes"]), nodes + 500)
            self.assert_replays("--rules samegame", row)

    def test_nodes_give_the_same_bytes_on_any_threads_and_kernel(self):
        nodes = "40k" if SANITIZED else "100k"
        command = f"solve --rules samegame --size 9x11 --symbols 4 --games 2 --nodes {nodes}"
        first = self.tilesim(command, "--threads", 1).stdout
        kernels = self.tilesim(command, "--kernel", "?", status=2).stderr.split("choose from")[1]
        for threads, kernel in enumerate(kernels.replace(",", " ").split(), 2):
            self.assertEqual(self.tilesim(command, "--threads", threads, "--kernel", kernel).stdout,
                             first)

    @long_play
    def test_local_search_is_the_same_everywhere_and_its_games_replay(self):
        """Each budget is enough for many steps, on grids that fill or overflow a kernel."""
        for flags in ["--rules samegame --size 16x5 --symbols 4", "--rules ksame --size 64x2",
                      "--rules samegame --size 4x33", "--rules codingame --size 1x64 --symbols 2",
                      "--rules samegame --size 32x3 --symbols 9 --min-group 1",
                      "--game klickety --size 11 --symbols 8 --min-group 3"]:
            with self.subTest(flags):
                row, = self.rows(f"solve {flags} --nodes 150k --threads 1")
                self.assert_replays(flags, row)
                self.assertEqual(
                    self.rows(f"solve {flags} --nodes 150k --threads 3 --kernel baseline"), [row])

    @long_play
    def test_it_is_stronger_than_the_first_release(self):
        """Whose beams, without local search, made 34,350 of these boards with as many nodes."""
        rows = self.rows("solve --rules samegame --games 10 --nodes 2M")
        self.assertGreater(sum(int(row["score"]) for row in rows), 34350 + 300)

    def test_solutions_replay_under_any_rules_and_size(self):
        for flags in ["--game klickety --size 1", "--game klickety --size 64x1 --symbols 2",
                      "--rules ksame --size 3x64", "--rules samegame --size 64 --symbols 3",
                      "--rules codingame --size 20 --symbols 9", "--rules ksame --symbols 1",
                      "--game klickety --size 7 --symbols 26 --min-group 1",
                      "--rules samegame --columns stay", "--rules popstar --stage-target none",
                      "--rules ksame --size 40x3 --columns stay --end-bonus 9*left",
                      "--rules ksame --min-group 5", "--kde-game 7"]:
            with self.subTest(flags):
                self.assert_replays(flags, self.rows(f"solve {flags} --nodes 20k")[0])

    def test_it_stops_at_a_clear_and_saves_the_moves(self):
        row, = self.rows("solve --kde-game 7 --seconds 500 --save-moves saved.txt")
        self.assertEqual((row["left"], row["proven"]), ("0", "1"))
        self.assertEqual((self.dir / "saved.txt").read_text(), row["solution"] + "\n")

    def test_a_proof_stops_the_other_searches_of_its_round(self):
        """Beams clear these boards. The whole round of them would take 280,000 nodes or more."""
        command = "solve --symbols 6 --games 4 --nodes 1M --threads"
        rows = self.rows(command, 1)
        self.assertEqual({row["proven"] for row in rows}, {"1"})
        self.assertLess(max(int(row["nodes"]) for row in rows), 120000)
        self.assertEqual(self.rows(command, 4), rows)

    def test_short_games_on_a_large_board_are_proven(self):
        rows = self.rows("solve --size 10 --symbols 16 --games 3 --nodes 1M")
        self.assertEqual([(row["score"], row["proven"]) for row in rows],
                         [("26", "1"), ("18", "1"), ("36", "1")])

    @long_play
    def test_a_bonus_out_of_reach_costs_few_points(self):
        def total(bonus):
            rows = self.rows("solve --rules ksame --symbols 10 --games 10 --nodes 200k",
                             "--clear-bonus", bonus)
            self.assertGreater(min(int(row["left"]) for row in rows), 0)
            return sum(int(row["score"]) for row in rows)

        self.assertGreater(total(1000), 0.95 * total(0))

    def test_ctrl_c_keeps_the_best_so_far(self):
        words = "solve --rules samegame --games 3 --seconds 500 -o s.csv".split()
        child = subprocess.Popen([TILESIM, *words], cwd=self.dir, stderr=subprocess.DEVNULL)
        while not (self.dir / "s.csv.partial").exists() and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(), 130)
        self.assertFalse((self.dir / "s.csv").exists())
        row, = rows_of((self.dir / "s.csv.partial").read_text())
        self.assert_replays("--rules samegame", row)

    def test_bad_input_is_named(self):
        (self.dir / "junk").write_text("junk")
        self.refused("solve --game lines", saying=["lines", "klickety"])
        self.refused("solve --seconds 1 --nodes 5", saying=["not both"])
        self.refused("solve --rules popstar", saying=["--stage-target none"])
        self.refused("solve --seconds 0", saying=["--seconds"])
        self.refused("solve --memory 12", saying=["--memory", "64M"])
        self.refused("solve --symbols 3,4", saying=["--symbols"])
        self.refused("solve --kde-game 1,2 --index 2", saying=["--index"])
        self.refused("solve --weights junk", saying=["junk"])
        self.refused("sweep --game klickety --strategy beam:weights=junk", saying=["junk"])

    @long_play
    def test_beam_beats_nmcs_which_beats_tabu(self):
        rows = self.rows("sweep --rules samegame --games 6 --strategy",
                         "tabu,nmcs:nodes=50k,beam:nodes=50k")
        tabu, nmcs, beam = (float(row["score_mean"]) for row in rows)
        self.assertLess(tabu + 300, nmcs)
        self.assertLess(nmcs + 300, beam)

    def test_strategies_plan_again_after_a_move_that_is_not_theirs(self):
        for row in self.rows("sweep --rules ksame --size 8 --games 10 --strategy "
                             "nmcs:nodes=2k:noise=0.3,nmcs:level=2:nodes=1,"
                             "beam:nodes=2k:noise=0.3"):
            self.assertEqual(row["forfeits"], "0")

    def test_noise_buys_no_new_budget(self):
        """With a whole budget for each new plan, noise made these players far stronger."""
        for strategy in "beam:nodes=1000", "nmcs:nodes=1000", "nmcs:nodes=0":
            with self.subTest(strategy):
                plain, noisy = self.rows("sweep --rules klickety --size 10x12 --games 40 --seed 2 "
                                         f"--strategy {strategy}:noise=0..0.25:0.25")
                self.assertGreater(float(noisy["left_mean"]), float(plain["left_mean"]))

    def test_shipped_weights_have_names(self):
        default, same, other = (row["score_mean"] for row in self.rows(
            "sweep --rules samegame --size 10 --games 4 --strategy beam:nodes=3k,"
            "beam:nodes=3k:weights=samegame,beam:nodes=3k:weights=klickety"))
        self.assertEqual(default, same)
        self.assertNotEqual(default, other)

    @long_play
    def test_searches_fit_a_small_thread_stack(self):
        """musl gives a thread 128 KB."""
        for words in ("sweep --game klickety --size 33 --strategy beam:nodes=1k,"
                      "nmcs:level=4:nodes=1k,casual --games 3",
                      "solve --size 33 --nodes 5k",
                      "sweep --size 32 --line 5 --strategy expert:depth=8:futures=60,casual "
                      "--opening 700 --max-turns 1 --games 3"):
            self.tilesim(f"{words} --threads 3", env={**os.environ, "OMP_STACKSIZE": "128K"})

    @unittest.skipIf(SANITIZED, "the sanitizer needs all the address space")
    def test_a_beam_too_wide_for_the_memory_is_an_error(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (40 << 20, 40 << 20))
        done = self.tilesim("solve --rules samegame --size 8 --min-group 1 --nodes 1e11 "
                            "--threads 1", status=1, preexec_fn=limit)
        self.assertIn("in a beam of width", done.stderr)

    @long_play
    def test_training_learns(self):
        self.tilesim("train --rules klickety --size 8 --moves 60k -o a.weights --curve curve.csv")
        curve = [float(row["left_mean"]) for row in self.read_rows("curve.csv")]
        self.assertLess(curve[-1], 0.7 * curve[0])
        row, = self.rows("solve --size 6 --nodes 9k --weights a.weights")
        self.assert_replays("--game klickety --size 6", row)

    @long_play
    def test_training_gives_the_network_of_the_first_release(self):
        """Or the manual's commands would no longer make the shipped weights."""
        self.tilesim("train --rules samegame --size 10 --moves 6k -o a.weights")
        network = (self.dir / "a.weights").read_bytes()[-1291512:-8]  # without header and checksum
        self.assertEqual(hashlib.sha256(network).hexdigest()[:16], "bbfa7249716777b1")

    def test_training_keeps_to_a_small_budget(self):
        self.tilesim("train --rules klickety --size 6 --moves 2k -o a.weights")
        self.assertLess(int(self.read_rows("a.weights.curve.csv")[-1]["moves"]), 3000)

    @long_play
    def test_with_nothing_learnt_the_old_weights_stay(self):
        (self.dir / "a.weights").write_text("precious")
        done = self.tilesim("train --game klickety --size 64 --seconds 0.01 -o a.weights", status=1)
        self.assertIn("before anything was learnt", done.stderr)
        self.assertEqual([path.read_text() for path in self.dir.iterdir()], ["precious"])

    def test_no_output_replaces_an_input(self):
        for name in "in", "out.partial":
            (self.dir / name).write_text("ab\nab\n")
        self.tilesim("train --rules klickety --size 3 --moves 1 -o w")
        for words in ("--board in --save-moves in", "--board out.partial -o out",
                      "--weights w -o w"):
            self.refused(f"solve {words}", saying=["would overwrite"])
        self.assertEqual((self.dir / "out.partial").read_text(), "ab\nab\n")

    @long_play
    def test_little_memory_runs_fewer_searches_at_once_not_useless_ones(self):
        """A proof needs width. 88.1M would hold seven searches, with none."""
        row, = self.rows("solve --rules samegame --size 5 --symbols 3 --seconds 60 --threads 7 "
                         "--memory 88.1M")
        self.assertEqual(row["proven"], "1")

    @long_play
    def test_training_repeats_on_any_threads_and_kernel(self):
        self.tilesim("train --rules klickety --size 8 --moves 60k -o a.weights")
        command = "train --rules samegame --size 3 --symbols 2 --moves 160k"
        self.tilesim(f"{command} --from a.weights --threads 1 -o b.weights")
        self.tilesim(f"{command} --from a.weights --threads 3 --kernel baseline -o c.weights")
        a, b, c = ((self.dir / f"{name}.weights").read_bytes() for name in "abc")
        self.assertTrue(a != b == c)
