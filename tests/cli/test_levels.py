"""levels, checked against the games of a sweep."""
import os
import statistics

from cli import CliTest

RULES = "--game klickety --size 6 --symbols 3"


class Levels(CliTest):
    def test_a_row_has_the_figures_of_its_board(self):
        rows = self.rows(f"levels {RULES} --deal 5 --games 40 --strategy random,greedy:noise=0.5")
        self.assertEqual([row["board"] for row in rows], list("01234"))
        self.tilesim("levels --kde-game 1..3 --symbols 2 --games 40 -o l.csv")
        self.tilesim("sweep --kde-game 1..3 --symbols 2 --games 120 --per-game g.csv -o s.csv")
        for row in self.read_rows("l.csv"):
            for strategy in "random", "greedy", "tabu":
                games = [game for game in self.read_rows("g.csv")
                         if (game["board"], game["strategy"]) == (row["board"], strategy)]
                self.assertAlmostEqual(float(row[f"{strategy}_cleared"]),
                                       statistics.fmean(game["left"] == "0" for game in games), 5)
                self.assertAlmostEqual(float(row[f"{strategy}_score"]),
                                       statistics.fmean(int(game["score"]) for game in games), 5)

    def test_dealt_boards_are_those_of_the_seed(self):
        rows = self.rows(f"levels {RULES} --seed 9 --deal 8 --games 1 --strategy random")
        self.tilesim(f"sweep {RULES} --seed 9 --games 8 --strategy random --per-game g.csv")
        self.assertEqual([row["random_score"] for row in rows],
                         [game["score"] for game in self.read_rows("g.csv")])

    def test_the_band_is_saved_easiest_first(self):
        rows = self.rows(f"levels {RULES} --deal 40 --games 400 --band cleared=20..60% "
                         "--save-boards b.txt")
        wanted = [row for row in rows if 0.2 <= float(row["tabu_cleared"]) <= 0.6]
        self.assertEqual([row for row in rows if row["in_band"] == "yes"], wanted)
        self.assertTrue(3 < len(wanted) < 30)
        again = self.rows("levels --board b.txt --strategy tabu --games 400 --seed 2")
        shares = sorted((float(row["tabu_cleared"]) for row in wanted), reverse=True)
        for row, share in zip(again, shares, strict=True):
            self.assertAlmostEqual(float(row["tabu_cleared"]), share, delta=0.12)

    def test_a_saved_board_carries_its_rules(self):
        for flags in ("--board 3x2s1:1,1,1,1,3,3", "--rules samegame --size 4 --deal 1"):
            (row,) = self.rows(f"levels {flags} --games 9 --save-boards saved.txt")
            (again,) = self.rows("levels --board saved.txt --games 9")
            for column in "scoring", "clear_bonus", "penalty", "random_score":
                self.assertEqual(row[column], again[column])

    def test_only_a_board_that_can_be_cleared_is_in_a_band_of_cleared(self):
        flags = "--rules samegame --size 5 --symbols 3"
        rows = self.rows(f"levels {flags} --deal 30 --strategy casual --band cleared=0%..10% "
                         "--save-boards hard.txt")
        best = self.rows("solve --size 5 --symbols 3 --games 30 --nodes 1M")
        hard = [(row, solved) for row, solved in zip(rows, best)
                if float(row["casual_cleared"]) <= 0.1]
        self.assertEqual([row["in_band"] for row, _ in hard],
                         ["yes" if solved["left"] == "0" else "no" for _, solved in hard])
        self.assertEqual({row["in_band"] for row, _ in hard if row["casual_cleared"] == "0"},
                         {"yes", "no"})
        self.assertEqual({row["left"] for row in
                          self.rows("solve --board hard.txt --rules klickety --nodes 1M")}, {"0"})
        for row in [row for row in rows if row["solution"]][:8]:
            (self.dir / "moves.txt").write_text(row["solution"])
            done = self.tilesim(f"replay --board {row['board_id']} --moves moves.txt "
                                "--format jsonl")
            self.assertIn('"cleared"', done.stdout.splitlines()[-1])

    def test_a_strategy_without_chance_plays_a_board_once(self):
        (row,) = self.rows(f"levels {RULES} --deal 1 --strategy greedy --games 1e11 --max-turns 99")
        for figure in "cleared", "score", "left":
            self.assertEqual(row[f"greedy_{figure}_ci_low"], row[f"greedy_{figure}_ci_high"])

    def test_an_empty_band_fails_and_leaves_no_earlier_boards(self):
        self.tilesim(f"levels {RULES} --deal 3 --save-boards b.txt")
        done = self.tilesim(f"levels {RULES} --deal 3 --band score=900..999 --save-boards b.txt",
                            status=1)
        self.assertIn("0 of 3 boards", done.stderr)
        self.assertEqual(os.listdir(self.dir), ["b.txt.old"])

    def test_capped_and_forfeited_games_get_a_note(self):
        flags = f"levels {RULES} --deal 2 --games 2"
        self.assertEqual(self.tilesim(flags).stderr, "")
        self.assertIn("reached the cap", self.tilesim(f"{flags} --max-turns 1").stderr)
        (self.dir / "bot.sh").write_text("while read -r _; do echo 60 60; done")
        self.assertIn("games were forfeited",
                      self.tilesim(f"{flags} --bot", "b=sh bot.sh").stderr)

    def test_a_terminal_gets_a_table(self):
        self.assertRegex(self.terminal_shows(f"levels {RULES} --deal 2"),
                         r"board +random cleared +score +left .*\n +\d +[\d.]+%")

    def test_refusals(self):
        for flags, saying in (
            ("--game lines", "klickety"),
            ("--size 5,6", "one rule set"),
            ("--deal 1M --strategy casual:skill=0..1:0.1", "limit of 3000000"),
            ("--stage-target 100*stage", "--stage-target none"),
            ("--deal 0", "--deal"),
            ("--deal 5 --kde-game 1", "--deal"),
            ("--band 20%..40%", "cleared=20%..40%"),
            ("--band cleared=0.2..0.4", "cleared=20%..40%"),
            ("--band left=5..1", "upward"),
            ("--save-boards -", "standard output"),
        ):
            self.refused(f"levels {flags}", saying=[saying])
