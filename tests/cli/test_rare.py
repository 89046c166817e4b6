"""Figures hold where a rare long game, a rare bonus, the cap or a forfeit could mislead."""
import math
import re
import statistics
import sys

from cli import CliTest, long_play

# 1 game in 40 survives the opening and then lasts about 1,600 turns. The mean is from 100k games.
HARD = ["--strategy", "random", "--line", "2", "--size", "3", "--symbols", "5",
        "--spawn", "turn<100?9:1"]
HARD_TURNS = 65
BONUS = "--rules codingame --size 6 --symbols 5 --strategy random"
BONUS_SCORE = 22.63
STAGES = "--rules popstar --strategy random"


def holds(row, name, truth):
    return float(row[f"{name}_ci_low"] or "-inf") <= truth <= float(row[f"{name}_ci_high"] or "inf")


class Rare(CliTest):
    def one(self, flags, *more):
        (row,) = self.rows(f"sweep --threads 1 {flags}", *more)
        return row

    def assert_mostly_holds(self, name, truth, flags, *more, seeds=20):
        rows = [self.one(f"{flags} --seed {seed}", *more) for seed in range(seeds)]
        self.assertGreaterEqual(sum(holds(row, name, truth) for row in rows), 0.9 * seeds)
        return rows


class HardOpenings(Rare):
    def test_a_sample_with_no_survivor_does_not_look_sure(self):
        rows = self.assert_mostly_holds("turns", HARD_TURNS, "--games 30", *HARD)
        self.assertGreater(sum(int(row["turns_max"] or 1e9) < 100 for row in rows), 5)

    def test_the_budget_is_spent_although_no_game_was_capped(self):
        rows = self.assert_mostly_holds("lifetime", HARD_TURNS, "--games 30 --lifetime-budget 200k",
                                        *HARD)
        for row in rows:
            self.assertEqual(row["lifetime_by"], "games")
            self.assertLess(float(row["lifetime_ci_high"]), 2 * HARD_TURNS)

    def test_a_mild_opening_costs_no_width(self):
        row = self.one("--strategy random --opening 40 --games 1k")
        self.assertLess(float(row["turns_ci_high"]) - float(row["turns_ci_low"]), 0.1)

    @long_play
    def test_splitting_measures_what_follows_the_opening(self):
        """The games that survive last 1.22e9 turns."""
        flags = ["--strategy", "greedy", "--size", "5", "--spawn", "turn<12?20:1"]
        alive = int(self.one("--games 20k --max-turns 50", *flags)["censored"]) / 20000
        self.assertLess(alive, 0.1)
        row = self.one("--games 5 --lifetime-budget 3M", *flags)
        self.assertEqual(row["lifetime_by"], "splitting")
        self.assertTrue(holds(row, "lifetime", alive * 1.22e9), row)

    def test_an_early_stop_waits_for_the_survivors(self):
        for seed in range(1, 11):
            [pair] = self.rows("compare --size 8 --strategy greedy --by spawn --until-decided "
                               f"--spawn turn<10?10:2,4 --max-turns 2000 --seed {seed}")
            self.assertIn(pair["verdict"], ("a", "undecided"))

    def test_a_small_sample_does_not_undo_a_large_one(self):
        row = self.one("--size 7 --strategy bfs --spawn turn<30?7:2 --games 20k --seed 10 "
                       "--lifetime-budget 100k")
        self.assertEqual(row["lifetime_by"], "bound")

    def test_the_budget_is_kept(self):
        done = self.tilesim("sweep --size 8 --strategy bfs --opening 63 --lifetime-budget 300k "
                            "--max-turns 1000 --games 100")
        games, moves, unit = re.search(r"([\d.]+) games and ([\d.]+)([kM]) moves a second",
                                       done.stderr).groups()
        self.assertLess(float(moves) * {"k": 1e3, "M": 1e6}[unit] / float(games) * 100, 600e3)

    def test_a_first_stage_that_few_pass(self):
        row = self.one("--game klickety --size 8 --scoring m*m --stage-target 700 "
                       "--strategy random --games 100 --max-turns 500")
        self.assertEqual((row["stages_mean"], row["stages_ci_high"]), ("1", ""))

    def test_a_stage_that_none_can_pass_is_no_opening(self):
        row = self.one(f"{STAGES} --stage-target stage<2?0:1e9 --games 20")
        self.assertEqual(row["stages_mean"], "2")
        self.assertLess(float(row["stages_ci_high"]), 2.5)


class Bonuses(Rare):
    def test_precision_waits_for_the_clear_bonus(self):
        self.assert_mostly_holds("score", BONUS_SCORE, f"{BONUS} --precision 15%", seeds=40)

    def test_an_end_bonus_counts_as_the_same_clear_bonus_does(self):
        flags = f"{BONUS} --games 50 --clear-bonus 0 --end-bonus"
        clear = self.one(f"{BONUS} --games 50")
        self.assertEqual(clear["cleared"], "0")
        self.assertTrue(holds(clear, "score", BONUS_SCORE))
        same = self.one(f"{flags} left==0?1000:0")
        self.assertEqual(same["score_ci_high"], clear["score_ci_high"])
        self.assertLess(float(self.one(f"{flags} left==0?-1000:0")["score_ci_low"]), -40)

    def test_a_bonus_that_no_game_has_met_delays_a_verdict(self):
        """With the bonus the first side scores 22.6 against 18.8, but mostly the very same."""
        [pair] = self.rows(f"compare {BONUS} --by clear-bonus --clear-bonus 1000,0 --margin 2 "
                           "--until-decided")
        self.assertEqual(pair["verdict"], "a")

    def test_a_player_without_chance_is_known_exactly_on_given_boards(self):
        row = self.one("--kde-game 1..2 --clear-bonus 1000 --strategy greedy --games 4")
        self.assertEqual(row["score_ci_low"], row["score_ci_high"])


class TheCap(Rare):
    def test_it_makes_no_rate_and_no_upper_end(self):
        row = self.one("--strategy bfs --max-turns 90 --games 200")
        for name in ("turns_ci_high", "moves_ci_high", "score_ci_high", "turns_per_death",
                     "turns_per_death_ci_low", "moves_per_death"):
            self.assertEqual(row[name], "", name)
        row = self.one("--strategy bfs --max-turns 30 --games 200")
        self.assertLessEqual(float(row["turns_per_death_ci_low"]), 30)

    def test_a_level_risk_gives_a_rate(self):
        row = self.one("--strategy random --line 2 --spawn 1 --size 3 --symbols 5 --max-turns 500")
        self.assertTrue(holds(row, "turns_per_death", 1589.68))
        self.assertLess(float(row["turns_per_death_ci_high"]), 2000)

    def test_capped_games_are_not_called_precise(self):
        flags = "--size 3 --strategy random --max-turns 50 --precision 5%"
        self.assertEqual(self.one(flags)["stopped_by"], "cap")
        [pair] = self.rows(f"compare {flags} --strategy greedy")
        self.assertEqual(pair["stopped_by"], "cap")


class Stages(Rare):
    def test_they_are_a_measure_only_where_the_rules_have_them(self):
        row = self.one(f"{STAGES} --games 300 --per-game g.csv")
        stages = [int(game["stages"]) for game in self.read_rows("g.csv")]
        self.assertAlmostEqual(float(row["stages_mean"]), statistics.fmean(stages), 5)
        self.assertAlmostEqual(float(row["stages_sd"]), statistics.stdev(stages), 5)
        self.assertNotIn("stages_mean", self.one("--rules samegame --games 2 --strategy random "
                                                 "--per-game g.csv"))
        self.assertNotIn("stages", self.read_rows("g.csv")[0])

    def test_they_can_be_compared(self):
        done = self.tilesim(f"compare {STAGES},tabu --metric stages -o out.csv")
        self.assertIn("tabu reaches more stages", done.stdout)

    def test_they_have_a_lifetime(self):
        truth = float(self.one(f"{STAGES} --games 10k")["turns_mean"])
        row = self.one(f"{STAGES} --games 20 --max-turns 40 --lifetime-budget 50k")
        self.assertEqual(row["lifetime_by"], "games")
        self.assertTrue(holds(row, "lifetime", truth))


class Forfeits(Rare):
    def quitter(self):
        """A bot that fails before its first move."""
        return "--bot", f"quit={sys.executable} -c pass"

    def test_a_forfeited_game_counts_as_it_stands(self):
        row = self.one("--size 3 --strategy quit --games 3 --lifetimes", *self.quitter())
        names = "forfeits", "turns_mean", "left_mean", "lifetime"
        self.assertEqual([row[name] for name in names], ["3", "1", "9", "1"])

    def test_giving_up_does_not_escape_a_loss(self):
        [pair] = self.rows("compare --strategy random,quit --games 4", *self.quitter())
        self.assertEqual((pair["verdict"], pair["forfeits_b"]), ("a", "4"))
        self.assertTrue(math.isclose(float(pair["mean_b"]), 1))
