"""tune finds the winners of the full sweep, for a fraction of its moves."""
import re

from cli import CliTest, rows_of

RANGES = "--size 5..8 --symbols 3..7 --line 3,4 --strategy greedy --games 100 --max-turns 2000"


def key(row):
    return row["width"], row["symbols"], row["line"]


def median(row):
    return int(row["turns_median"] or 10**9)


class Tune(CliTest):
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

    def test_bad_targets(self):
        for flags, saying in (
            ("", "--target-turns"),
            ("--target-turns 9..5", "upward"),
            ("--target-turns 20000", "--max-turns"),
            ("--target-cleared 5%", "lines"),
            ("--game klickety --target-cleared 0.3", "30%"),
            ("--target-turns 50 --strategy random,bfs", "one strategy"),
            ("--target-turns 50 --stronger nobody", "--stronger"),
        ):
            self.refused(f"tune {flags}", saying=[saying])
