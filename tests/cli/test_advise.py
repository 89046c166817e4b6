"""advise: a strategy's move in a position of the user's own."""
from cli import CliTest, rows_of
from traces import Trace

FOUR = "RRRR.....\n" + ".........\n" * 7 + "B.......R\n"
LINES98 = "advise --rules lines98 --board b"


class AdviseTest(CliTest):
    def setUp(self):
        super().setUp()
        (self.dir / "b").write_text(FOUR)
        (self.dir / "k").write_text("AAB\nCCB\nCCC\n\nAB\nBA\n\nAA\nAB\n")

    def test_it_names_the_move_and_its_points(self):
        done = self.tilesim(f"{LINES98} --strategy greedy,bfs")
        for name in ("greedy", "bfs"):
            self.assertIn(f"\n{name}: 8,8 to 0,4, which clears 5 cells for 5 points\n", done.stdout)
        self.assertIn(" 0  R  R  R  R [*]", done.stdout)
        self.assertIn("the preview is dealt from --seed", done.stderr)

    def test_each_board_of_a_file_gets_a_row(self):
        self.tilesim("advise --rules samegame --board k --strategy greedy -o moves.csv")
        self.assertEqual([(row["board"], row["cells"], row["points"], row["cause"])
                          for row in self.read_rows("moves.csv")],
                         [("k#0", "5", "9", ""), ("k#1", "", "", "no legal move remains"),
                          ("k#2", "3", "1", "")])
        picked = self.rows("advise --board k --index 2 --format csv")
        self.assertEqual([row["board"] for row in picked], ["k#2"])

    def test_it_gives_the_first_move_of_the_strategys_own_game(self):
        for flags, names in [("--rules klines --board b --max-turns 3", "random,bfs,expert"),
                             ("--kde-game 3,4 --size 6 --index 1", "random,tabu,beam:nodes=100")]:
            for row in self.rows(f"advise --format csv --seed 5 {flags} --strategy {names}"):
                trace = Trace(self.tilesim(f"replay --format jsonl --seed 5 {flags} --strategy",
                                           row["strategy"]).stdout)
                move = next(event for event in trace.events if event["event"] in ("move", "remove"))
                cells = move["from"] + move["to"] if "to" in move else move["cell"]
                keys = ("row", "col", "to_row", "to_col")
                self.assertEqual([int(row[key]) for key in keys if key in row], cells)

    def asked(self, flags):
        """What a bot is asked, with the board's first and last row."""
        bot = "b=read -r rules; read -r question; echo $question >seen; echo 8 8 0 4"
        done = self.tilesim(f"{flags} --bot", bot)
        self.assertEqual(done.stderr, "")
        fields = dict(word.split("=") for word in (self.dir / "seen").read_text().split()[1:])
        return fields["cells"][:9], fields["cells"][-9:], fields["next"]

    def test_the_strategy_sees_the_given_preview(self):
        """R is past the seven symbols, and takes the first number that A and B leave free."""
        self.assertEqual(self.asked(f"{LINES98} --next R:1:2,a:3:4,B:8:1"),
                         ("CCCC.....", "B.......C", "C:1:2,A:3:4,B:8:1"))
        self.assertIn("next: R 1,2  A 3,4  Y 8,1\n",
                      self.tilesim(f"{LINES98} --next R:1:2,A:3:4,Y:8:1").stdout)
        (self.dir / "b").write_text(FOUR.translate(str.maketrans("RB.", "710")))
        self.assertEqual(self.asked("advise --rules klines --board b --empty 0 --next 7,1,2"),
                         ("GGGG.....", "A.......G", "G,A,B"))

    def test_a_preview_that_does_not_fit_is_refused(self):
        for flags, message in [
                ("--next A,B,C", "SYMBOL:ROW:COLUMN for each"),
                ("--next A:1:1", "has 1 symbol, and these rules show 3"),
                ("--next A:0:0,A:1:1,A:2:2", "row 0, column 0 is taken"),
                ("--next A:1:1,A:1:1,A:2:2", "row 1, column 1 is taken"),
                ("--next A:9:0,A:1:1,A:2:2", "row 9, column 0 is off the grid"),
                ("--next A:1,B,C", "not 'A:1,B,C'"), ("--next red,B,C", "not 'red,B,C'"),
                ("--preview symbols --next A:1:1,A:1:2,A:2:2", "the symbols alone"),
                ("--preview symbols --symbols 3 --next A,C,C", "4 different symbols"),
                ("--preview none --next A,B,C", "no preview"),
                ("--board b --next A,B,C", "pick it with --index"),
                ("--index 1", "past the last board")]:
            with self.subTest(flags):
                self.refused(f"{LINES98} {flags}", saying=[message])
        self.refused("advise --board k --index 0 --next A", saying=["klickety has no preview"])
        self.refused("advise --rules lines98", saying=["--board"])

    def test_a_strategy_that_fails_costs_no_other_answer(self):
        done = self.tilesim("advise --board k --index 0 --format csv --strategy b,greedy --bot",
                            "b=read -r row; echo 9 9", status=1)
        self.assertEqual([row["cells"] for row in rows_of(done.stdout)], ["", "5"])
        self.assertIn("off the grid", done.stderr)
