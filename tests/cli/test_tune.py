"""tune finds the winners of the full sweep, for a fraction of its moves."""
import re

from cli import CliTest, long_play, rows_of

RANGES = "--size 5..8 --symbols 3..7 --line 3,4 --strategy greedy --games 100 --max-turns 2000"
RANGES += " --threads 1"


def key(row):
    return row["width"], row["symbols"], row["line"]


def median(row):
    return int(row["turns_median"] or 10**9)


class Tune(CliTest):
    @long_play
    def test_same_winners_for_a_tenth_of_the_moves(self):
        full = self.rows(f"sweep {RANGES}")
        done = self.tilesim(f"tune {RANGES} --target-turns 30..100")
        found = rows_of(done.stdout)
        winners = {key(row) for row in full if 30 <= median(row) <= 100}
        self.assertGreater(len(winners), 2)
        self.assertEqual({key(row) for row in found}, winners)
        moves = int(re.search(r"played (\d+) moves", done.stderr).group(1))
        self.assertLess(moves, sum(100 * float(row["moves_mean"]) for row in full) / 10)
        self.assertLess(full[0].keys(), found[0].keys())
        skills = [float(row["skill"]) for row in found]
        self.assertEqual(skills, sorted(skills, reverse=True))
        self.assertIn("lower bound", [row["skill_is"] for row in found])

    def test_a_winner_is_confirmed_on_a_fresh_seed_and_plays_again(self):
        flags = "tune --size 9 --symbols 4..7 --strategy random --games 200 --target-turns 26..27"
        rows = self.rows(flags)
        self.assertEqual(rows, self.rows(f"{flags} --threads 1"))
        best = rows[0]
        self.assertEqual(
            (best["stronger"], best["on_target"], best["symbols"]), ("greedy", "yes", "4")
        )
        self.assertNotEqual(best["seed"], "1")
        (again,) = self.rows(
            f"{best['command'].removeprefix('tilesim')} --seed {best['seed']} --games 200"
        )
        self.assertLess(again.items(), best.items())
        self.assertAlmostEqual(
            float(best["luck"]), float(again["turns_sd"]) / float(again["turns_mean"]), 5
        )

    def test_with_no_winner_it_shows_the_nearest(self):
        done = self.tilesim(
            "tune --size 6..10 --strategy greedy --games 100 --target-turns 200 -o t.csv"
        )
        self.assertIn("no rule set of 5", done.stderr)
        self.assertRegex(done.stdout, r"\n +1 .* --rules standard --size 7\n")
        self.assertEqual({row["on_target"] for row in self.read_rows("t.csv")}, {"no"})

    def test_klickety_aims_at_a_share_cleared(self):
        rows = self.rows(
            "tune --game klickety --size 8 --symbols 2..5 --strategy random "
            "--target-cleared 5..30% --games 300"
        )
        self.assertEqual([row["symbols"] for row in rows], ["3"])

    def test_every_row_is_ranked_by_the_same_player(self):
        flags = "tune --size 9 --symbols 7,8 --target-turns 50..140 --games 12 --max-turns 150"
        done = self.tilesim(flags, "--stronger", "expert:depth=1")
        rows = rows_of(done.stdout)
        (stronger,) = {row["stronger"] for row in rows}
        self.assertRegex(stronger, "^expert:depth=1:weights=(general|untrained)$")
        self.assertIn(stronger, done.stderr)
        self.assertEqual((len(rows), rows), (2, self.rows(flags, "--stronger", stronger)))

    def test_nor_does_the_scoring_pick_the_weights(self):
        rows = self.rows("tune --rules klickety,samegame --size 5 --symbols 3 --games 12 "
                         "--target-turns 3..12 --strategy beam:nodes=100")
        self.assertEqual([row["strategy"] for row in rows], ["beam:nodes=100:weights=samegame"] * 2)

    def test_a_parameter_is_searched_for_a_mean_of_moves(self):
        flags = "--size 7,8 --symbols 6 --strategy greedy:noise=0.2..0.6:0.1 --games 200"
        rows = self.rows(f"tune {flags} --target-moves 63..100")
        found = {(row["width"], row["strategy"]) for row in rows}
        self.assertEqual(found, {(row["width"], row["strategy"])
                                 for row in self.rows(f"sweep {flags}")
                                 if 63 <= float(row["moves_mean"]) <= 100})
        self.assertGreater(len({strategy for _, strategy in found}), 1)
        self.assertEqual(
            [rows[0][f"target_{name}"] for name in ("metric", "statistic", "low", "high", "value")],
            ["moves", "mean", "63", "100", rows[0]["moves_mean"]])

    def test_a_ceiling_drops_the_rules_that_a_strong_player_outlives(self):
        rules = "--size 7..9 --symbols 5..7 --games 100 --max-turns 1000 --threads 1"
        flags = f"tune {rules} --strategy greedy --target-turns 30..120"
        strong = {key(row): median(row) for row in self.rows(f"sweep {rules} --strategy bfs")}
        winners = {key(row) for row in self.rows(flags)}
        rows = self.rows(flags, "--ceiling", 200)
        self.assertEqual({key(row) for row in rows}, {one for one in winners if strong[one] <= 200})
        self.assertLess(len(rows), len(winners))
        self.assertLessEqual(max(float(row["ceiling_value"]) for row in rows), 200)
        done = self.tilesim(flags, "--ceiling", 5)
        self.assertIn("bfs is above the ceiling", done.stderr)
        self.assertEqual({row["on_target"] for row in rows_of(done.stdout)}, {"no"})

    def test_the_winner_is_saved_as_a_rule_file(self):
        flags = "tune --size 7..9 --symbols n-2 --strategy greedy --games 50 --save-rules a.rules"
        best = self.rows(flags, "--target-turns", "30..100")[0]
        saved = (self.dir / "a.rules").read_text()
        (again,) = self.rows("sweep --rules a.rules --strategy greedy --games 50 --seed",
                             best["seed"])
        self.assertEqual((key(again), again["turns_mean"]), (key(best), best["turns_mean"]))
        self.assertIn("not written", self.tilesim(flags, "--target-turns", 3, status=1).stderr)
        self.assertFalse((self.dir / "a.rules").exists())
        self.assertEqual((self.dir / "a.rules.old").read_text(), saved)

    def test_no_rule_set_is_listed_twice(self):
        rows = self.rows("tune --rules standard,balanced --size 8,9 --symbols 7,n-2 --line 5 "
                         "--spawn 3,floor(n/3) --strategy random --target-turns 1..99 --games 12")
        self.assertEqual(sorted((row["width"], row["symbols"], row["spawn"]) for row in rows),
                         [("8", "6", "2"), ("8", "6", "3"), ("8", "7", "2"), ("8", "7", "3"),
                          ("9", "7", "3")])

    def test_most_rule_sets_are_never_played(self):
        done = self.tilesim("tune --size 7 --symbols 2..12 --line 3..7 --spawn 1..12 --games 12 "
                            "--strategy greedy --stronger none --target-turns 40..50 --threads 1")
        self.assertIn("of 660 rule sets", done.stderr)
        self.assertLess(int(re.search(r"under (\d+) rule sets", done.stderr).group(1)), 220)

    @long_play
    def test_a_few_short_games_do_not_pass_the_ceiling(self):
        """Most games of this opening end at once, and the others last for thousands of turns."""
        for seed in 11, 12:
            (row,) = self.rows("tune --size 7 --opening 47 --strategy greedy --target-moves 5..100 "
                               f"--ceiling 600 --seed {seed}")
            self.assertEqual(row["on_target"], "no")

    def test_forfeited_games_confirm_nothing(self):
        (self.dir / "bot.sh").write_text("while read -r _; do echo 60 60; done")
        flags = "tune --game klickety --size 4 --symbols 2 --games 12 --target-cleared 0%..99%"
        for players in "--strategy b", "--strategy random --stronger b --ceiling 50%":
            done = self.tilesim(f"{flags} {players} --bot", "b=sh bot.sh")
            self.assertEqual([row["on_target"] for row in rows_of(done.stdout)], ["no"])
            self.assertIn("cannot be confirmed", done.stderr)

    def test_stages_are_a_target(self):
        flags = ("--game klickety --size 5 --symbols 2..5 --scoring m*m --strategy random "
                 "--stage-target 25*stage*stage --games 200")
        wanted = [row["symbols"] for row in self.rows(f"sweep {flags}")
                  if 4.5 <= float(row["stages_mean"]) <= 5.5]
        (row,) = self.rows(f"tune {flags} --target-stages 4.5..5.5")
        self.assertEqual(([row["symbols"]], row["target_value"]), (wanted, row["stages_mean"]))
        self.assertIn("mean stages over", self.terminal_shows(f"tune {flags} --target-stages 5"))
        self.refused(f"tune {flags} --target-cleared 5%", saying=["--target-stages"])

    def test_bad_targets(self):
        for flags, saying in (
            ("", "--target-turns"),
            ("--target-turns 9..5", "upward"),
            ("--target-turns 20000", "--max-turns"),
            ("--target-cleared 5%", "lines"),
            ("--target-stages 5", "popstar"),
            ("--game klickety --target-cleared 0.3", "30%"),
            ("--target-turns 50 --strategy random,bfs", "one strategy"),
            ("--target-turns 50 --stronger nobody", "--stronger"),
            ("--target-turns 50 --stronger expert:weights=nope", "nope"),
            ("--target-turns 50 --target-moves 50", "one target"),
            ("--target-turns 50 --ceiling 5%", "--ceiling"),
            ("--target-turns 50 --ceiling 10000", "--max-turns"),
            ("--target-turns 50 --ceiling 99 --stronger none", "--stronger"),
        ):
            self.refused(f"tune {flags}", saying=[saying])
