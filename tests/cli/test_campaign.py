"""levels --campaign, checked by rating its boards again and playing its solutions."""
import os

from cli import CliTest, long_play

SMALL = "levels --size 4..6 --symbols 3 --games 60 --deal 40"


class Campaign(CliTest):
    @long_play
    def test_the_slope_holds_on_a_fresh_seed(self):
        rows = self.rows("levels --campaign 12 --size 5..7 --symbols 3..4 --band cleared=5%..80% "
                         "--save-boards c.txt")
        self.assertEqual([int(row["level"]) for row in rows], list(range(1, 13)))
        self.assertEqual(len({row["board_id"] for row in rows}), 12)
        sizes = [int(row["width"]) for row in rows]
        self.assertEqual((sizes, set(sizes)), (sorted(sizes), {5, 6, 7}))
        again = self.rows("levels --board c.txt --strategy casual --games 1000 --seed 9")
        errors = [abs(float(row["casual_cleared"]) - (0.8 - 0.75 * level / 11))
                  for level, row in enumerate(again)]
        self.assertLess(sum(errors) / 12, 0.04)
        self.assertLess(max(errors), 0.12)

    def test_the_figures_are_free_of_the_luck_that_picked_a_board(self):
        """Among so many, boards can be found that 16 games put right on the goal."""
        done = self.tilesim("levels --campaign 20 --size 5 --symbols 3 --games 8 --deal 300 "
                            "--band cleared=25%..25% -o c.csv", "--seed", 3)
        self.assertRegex(done.stdout, r"level +size +symbols +goal")
        self.assertGreater(len({row["casual_cleared"] for row in self.read_rows("c.csv")}), 3)

    def test_a_row_is_all_that_a_game_needs(self):
        flags = f"{SMALL} --campaign 3 --min-group 2..3 --scoring m*m --band cleared=0%..40%"
        rows = self.rows(flags, "--save-boards", "c.txt")
        self.assertEqual(rows, self.rows(flags, "--threads", 1))
        again = self.rows("levels --board c.txt --strategy casual --games 60")
        for row, saved in zip(rows, again, strict=True):
            for column in "board_id", "min_group", "scoring", "casual_cleared", "casual_score":
                self.assertEqual(row[column], saved[column])
            (self.dir / "moves.txt").write_text(row["solution"])
            done = self.tilesim(f"replay --board {row['board_id']} --min-group {row['min_group']} "
                                "--moves moves.txt --format jsonl")
            self.assertRegex(done.stdout.splitlines()[-1], '"cleared"')

    def test_fewer_cells_left_are_easier(self):
        rows = self.rows(f"{SMALL} --campaign 4 --strategy greedy --band left=0..6")
        self.assertEqual([row["greedy_left"] for row in rows], ["0", "2", "4", "6"])

    def test_given_boards_make_a_campaign(self):
        self.tilesim("levels --size 5 --symbols 3 --deal 60 --games 1 --save-boards all.txt")
        rows = self.rows("levels --campaign 3 --board all.txt --games 60 --band cleared=10%..50%")
        self.assertEqual([row["goal"] for row in rows], ["0.5", "0.3", "0.1"])
        self.assertTrue(all(row["board"].startswith("all.txt") for row in rows))

    def test_a_slope_that_cannot_be_had_fails(self):
        done = self.tilesim("levels --campaign 3 --size 8 --symbols 4 --games 60 --deal 16 "
                            "--band cleared=10%..90% -o c.csv", status=1)
        self.assertIn("most of all level 1", done.stderr)
        self.assertEqual(len(self.read_rows("c.csv")), 3)
        done = self.tilesim("levels --campaign 9 --size 2x1 --symbols 2 --games 4 -o c.csv",
                            status=1)
        self.assertIn("not 9 different boards", done.stderr)
        self.assertNotIn("c.csv", os.listdir(self.dir))

    def test_refusals(self):
        for flags, saying in (
            ("--campaign 0", "--campaign"),
            ("--campaign 1001", "1000"),
            ("--campaign 3 --strategy greedy", "no chance"),
            ("--campaign 3 --kde-game 1..2", "not 2"),
            ("--campaign 3 --scoring m,m*m", "one formula"),
            ("--campaign 3 --shard 0/2 -o s", "--shard"),
        ):
            self.refused(f"levels {flags}", saying=[saying])
