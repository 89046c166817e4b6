"""--board as the opening position of Lines."""
import json

from cli import CliTest
from traces import Trace

FOUR = "CCCC.....\n" + ".........\n" * 7 + "A.......C\n"
TWO = ".........\n" * 8 + "B...G....\n"
RESULT = ("turns", "moves", "score", "left", "end")


class OpeningTest(CliTest):
    def save(self, content, name="b"):
        (self.dir / name).write_text(content)

    def trace(self, flags):
        return Trace(self.tilesim(f"replay --format jsonl --max-turns 30 {flags}").stdout)

    def test_the_first_move_is_made_on_the_board(self):
        self.save(FOUR)
        trace = self.trace("--rules lines98 --board b --strategy greedy")
        self.assertEqual(trace.positions[0], {**{(0, col): 2 for col in range(4)},
                                              (8, 0): 0, (8, 8): 2})
        self.assertEqual([event["event"] for event in trace.events[1:4]],
                         ["preview", "move", "clear"])
        self.assertEqual((trace.start["symbols"], trace.start["opening"]), (7, 6))
        self.assertEqual({event["symbol"] for event in trace.events if event["event"] == "spawn"},
                         set(range(7)))
        self.assertIn(" 0  C  C  C  C ", self.tilesim("play --game lines --board b").stdout)

    def test_skewed_games_get_a_longer_interval_on_one_board_and_a_note_on_several(self):
        flags = "sweep --game lines --symbols 7 --board b --strategy greedy --games 30"
        self.save(FOUR)
        row, = self.rows(flags)
        low, mean, high = (float(row[f"turns_{part}"]) for part in ("ci_low", "mean", "ci_high"))
        self.assertGreater(high - mean, 1.02 * (mean - low))
        self.assertNotIn("may miss", self.tilesim(flags).stderr)
        self.save(FOUR + "\n" + TWO)
        self.assertIn("may miss", self.tilesim(flags).stderr)

    def test_symbols_keep_their_numbers_where_they_fit(self):
        for row, flags, symbols in [("1.3", "", [1, 3]), ("b.d", "", [1, 3]),
                                    ("104", "--empty 0", [0, 3]), ("147", "", [1, 0, 2]),
                                    ("RGB", "--symbols 7", [0, 6, 1])]:
            self.save(f"{row}\n...\n...\n")
            start = self.trace(f"--game lines --line 3 --symbols 4 --board b {flags}").start
            self.assertEqual([symbol for symbol in start["board"][0] if symbol >= 0], symbols)

    def test_a_position_that_no_game_reaches_is_refused(self):
        for content, message in [
                ("AAA\n...\n...\n", "b: the board already holds a line of 3, from row 0, column 0"),
                ("..A\n.A.\nA..\n", "a line of 3, from row 0, column 2"),
                ("010\n001\n100\n", "full, so the game is over; if a mark such as 0"),
                ("...\n...\n...\n", "holds no symbol"),
                ("ABC\nD..\n...\n", "4 different symbols, and the rules have 3"),
                ("A..\n..b\n...\n", "b:2: a board of lines is in numbers, capitals or small"),
                ("A.\n..\n..\n", "width is 2, and lines takes 3..32"),
                ("BGF2\3\1\2\1\1\1", "BGF holds boards of klickety")]:
            with self.subTest(message):
                self.save(content)
                self.refused("sweep --game lines --line 3 --board b", saying=[message])
        self.save("..A\n.A.\nA..\n")
        self.trace("--game lines --line 3 --directions 3 --board b")
        self.refused("sweep --board b", saying=["floats", "--game lines"])

    def test_a_sweep_skips_the_rules_that_the_board_does_not_fit(self):
        self.save(FOUR)
        done = self.tilesim("sweep --game lines --board b --line 4..6 --strategy random --games 2")
        self.assertIn("--line 4: b: the board already holds a line", done.stderr)
        self.assertEqual(len(done.stdout.splitlines()), 3)
        self.assertIn("--opening has no effect",
                      self.tilesim("replay --game lines --board b --opening 5").stderr)

    def test_the_floor_counts_the_board(self):
        self.save(FOUR)
        self.save(TWO, "c")
        flags = "sweep --game lines --symbols 26 --line 9 --strategy random --games 20 --board b"
        row = self.rows(flags)[0]
        self.assertEqual((row["opening"], row["turns_floor"], row["turns_mean"]), ("6", "25", "25"))
        row = self.rows(f"{flags} --board c")[0]
        self.assertEqual((row["opening"], row["turns_floor"], row["turns_mean"]), ("", "0", "26"))

    def test_rows_replay_and_shards_merge(self):
        self.save(FOUR + "\n" + TWO + "\nA....\n" + ".....\n" * 4)
        flags = "--rules standard,klines --board b --strategy greedy --games 6 --max-turns 30"
        self.tilesim(f"sweep {flags} -o whole.csv --per-game games.csv")
        rows = self.read_rows("games.csv")
        self.assertEqual([(row["board"], row["opening"], row["symbols"]) for row in rows[:3]],
                         [("b#0", "6", "7"), ("b#1", "2", "7"), ("b#2", "1", "4")])
        for row in rows:
            end = self.trace("--board b --strategy greedy --rules {rules} --opening {opening} "
                             "--size {width} --index {index}".format(**row)).end
            self.assertEqual([str(end[key]) for key in RESULT], [row[key] for key in RESULT])
        for part in (0, 1):
            self.tilesim(f"sweep {flags} --shard {part}/2 -o {part}.shard")
        self.tilesim("merge 0.shard 1.shard -o merged.csv")
        self.assertEqual(self.read_rows("merged.csv"), self.read_rows("whole.csv"))

    def test_a_bot_is_shown_the_board(self):
        self.save(FOUR)
        bot = "b=read -r rules; read -r question; echo $question >seen; echo 8 8 0 4"
        trace = self.tilesim("replay --game lines --board b --format jsonl --bot", bot).stdout
        self.assertEqual(json.loads(trace.splitlines()[-1])["score"], 5)
        self.assertIn("cells=" + FOUR.replace("\n", ""), (self.dir / "seen").read_text())

    def test_compare_takes_a_position(self):
        self.save(FOUR)
        row = self.rows("compare --game lines --board b --strategy random,bfs --games 20")[0]
        self.assertEqual((row["opening"], row["strategy_b"], row["verdict"]), ("6", "bfs", "b"))
