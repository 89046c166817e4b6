"""End bonuses, columns that stay and stages, as a designer meets them."""
import csv
import math
import os
import shlex
import unittest
from pathlib import Path

from cli import SANITIZED, CliTest

PUBLIC_GAMES = Path(os.environ.get("TILESIM_DATA", "no data"), "public-games.csv")


class KlicketyRules(CliTest):
    def games(self, words, *more):
        self.tilesim(f"sweep --threads 1 --per-game g.csv {words}", *more)
        return self.read_rows("g.csv")

    @unittest.skipUnless(PUBLIC_GAMES.exists(), "TILESIM_DATA has no public-games.csv")
    def test_random_play_agrees_with_public_programs(self):
        with PUBLIC_GAMES.open() as file:
            programs = [row for row in csv.DictReader(file) if "klickety" in row["flags"]]
        self.assertGreater(len(programs), 0)
        for program in programs:
            row, = self.rows("sweep --strategy random --games", "2k" if SANITIZED else "20k",
                             *shlex.split(program["flags"]))
            for measure in "moves", "score":
                if program[f"{measure}_mean"]:
                    spread = "score_sd" if measure == "score" else "turns_sd"
                    ours = float(row[spread]) / math.sqrt(int(row["games"]))
                    self.assertAlmostEqual(
                        float(row[f"{measure}_mean"]), float(program[f"{measure}_mean"]),
                        delta=4 * math.hypot(ours, float(program[f"{measure}_se"])),
                        msg=f"{measure} of {program['repository']}")

    def test_players_play_for_the_end_bonus(self):
        """They outscore the games that they play without it, with the bonus added afterwards."""
        for bonus in "max(0,400-20*left*left)", "50*left":
            for strategy, games in ("casual", 400), ("nmcs:nodes=2k", 30), ("beam:nodes=2k", 30):
                with self.subTest(bonus=bonus, strategy=strategy):
                    words = (f"--game klickety --size 8 --symbols 5 --scoring squares "
                             f"--strategy {strategy} --games {games}")
                    unaware = sum(int(game["score"]) + eval(bonus, {"left": int(game["left"])})
                                  for game in self.games(words))
                    aware = sum(int(game["score"])
                                for game in self.games(words, "--end-bonus", bonus))
                    self.assertGreater(aware, 1.05 * unaware)

    def test_every_strategy_plays_on_through_the_stages(self):
        rows = self.rows("sweep --rules popstar --size 6 --symbols 2+stage --columns close,stay "
                         "--stage-target stage<7?0:1e9 --games 3 --strategy random,greedy,tabu,"
                         "casual,nmcs:nodes=300,beam:nodes=300,beam:nodes=300:noise=0.2")
        self.assertEqual([(row["forfeits"], float(row["stages_mean"])) for row in rows],
                         [("0", 7)] * 14)

    def test_searches_get_a_new_budget_for_each_board(self):
        words = "--rules popstar --size 7 --games 10 --strategy tabu,nmcs:nodes=3k,beam:nodes=3k"
        first, three = ([float(row["score_mean"]) for row in self.rows(
            f"sweep {words} --stage-target stage<{stages}?0:1e9")] for stages in (1, 3))
        for player in 1, 2:
            self.assertGreater(three[player] - first[player], 1.7 * first[player])
            self.assertGreater(three[player], 1.5 * three[0])

    def test_popstar_is_its_flags(self):
        spelt = self.games("--game klickety --size 10 --symbols 5 --scoring 5*m*m --end-bonus "
                           "max(0,2000-20*left*left) --stage-target 500*stage*(stage+1) "
                           "--strategy tabu --games 20")
        preset = self.games("--rules popstar --strategy tabu --games 20")
        self.assertEqual([game["score"] for game in preset], [game["score"] for game in spelt])
        for game in preset:
            stage = int(game["stages"])
            self.assertTrue(500 * stage * (stage - 1) <= int(game["score"])
                            < 500 * stage * (stage + 1))

    def test_a_stage_without_stages_is_noted(self):
        done = self.tilesim("sweep --game klickety --symbols 2+stage --strategy random --games 1")
        self.assertIn("without --stage-target", done.stderr)

    def test_casual_plays_the_moves_of_its_first_release(self):
        """The totals are those of tilesim 1.1.0, on crowded, wide and many-coloured grids."""
        for flags, total in [
                ("--size 16 --symbols 9 --min-group 1", 3073727),
                ("--size 40x20 --scoring squares", 168087967),
                ("--size 12 --symbols 3 --min-group 3 --scoring m+3", 2396257),
                ("--size 16 --symbols 2 --min-group 4 --scoring squares1", 201835096),
                ("--size 10x16", 1837464)]:
            games = self.games(f"--game klickety {flags} --games 4 --strategy",
                               "casual:skill=0..1:0.5")
            self.assertEqual(sum(int(g["score"]) * 1000 + int(g["moves"]) for g in games), total)
