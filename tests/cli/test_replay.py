"""replay: traces, text, the symbol subset and move lists."""
import re
import subprocess

from cli import TILESIM, CliTest, rows_of
from traces import Trace

RESULT = ("turns", "moves", "score", "left", "end")


def drawn_boards(text, glyphs):
    """Each board of a text replay, as {(row, col): symbol}."""
    for rows in re.findall(r"^ +0[ \d]*\n((?:[ \d]\d .*\n)+)", text, re.MULTILINE):
        yield {(int(line[:2]), col): glyphs.index(glyph) for line in rows.splitlines()
               for col, glyph in enumerate(line[4::3]) if glyph in glyphs}


class ReplayTest(CliTest):
    def trace(self, flags, **options):
        return Trace(self.tilesim(f"replay --format jsonl {flags}", **options).stdout)

    def check_rows(self, flags, boards=""):
        """Every row of the sweep replays from its own columns, with a trace that adds up."""
        self.tilesim(f"sweep {flags} {boards} --seed 18446744073709551615 --per-game games.csv")
        rows = self.read_rows("games.csv")
        self.assertGreater(len(rows), 0)
        for row in rows:
            names = list(row)[:list(row).index("index") + 1]
            own = " ".join(f"--{name.replace('_', '-')} {row[name].replace(' ', '')}"
                           for name in names
                           if name not in ("width", "height"))
            with self.subTest(own):
                end = self.trace(f"{own} --size {row['width']}x{row['height']} {boards}").end
                self.assertEqual([str(end[key]) for key in RESULT], [row[key] for key in RESULT])

    def test_lines_rows_replay(self):
        self.check_rows("--rules standard,freemove,lines98,five-or-more-large --games 2 "
                        "--max-turns 60")
        self.check_rows("--size 3,5,32x4 --symbols 1,3 --preview cells --games 1 --max-turns 40 "
                        "--strategy greedy:noise=0.3")

    def test_rows_of_the_rarer_rules_replay(self):
        self.check_rows("--size 5 --symbols 3 --line 3 --spawn 2 --spawn-extra 30 --games 1 "
                        "--spawn-check never,drawn --move-check grid --extra-move no "
                        "--score-by sum --preview cells --preview-taken skip,source "
                        "--min-empty 2 --short-round end --strategy random,bfs --max-turns 60")
        self.check_rows("--rules samegame --size 5 --symbols 3 --columns close,stay --games 2 "
                        "--end-bonus 30-4*left --stage-target none,20*stage --strategy tabu "
                        "--max-turns 60")

    def test_stages_are_told_in_words(self):
        flags = "--board 3x1:1,1,2 --scoring cells --end-bonus 5*left --stage-target 107*stage-100"
        text = self.tilesim(f"replay {flags}").stdout
        for words in ("score 0, stage 1, target 7\n", "the board ends with 1 left: +5 to the score",
                      "stage 2 is dealt", "stages 2, end", "the score is below the target)"):
            self.assertIn(words, text)

    def test_klickety_rows_replay(self):
        self.check_rows("--rules klickety,samegame --games 2")
        self.check_rows("--game klickety --size 1,40x3,3x64 --min-group 1,3 --games 1 "
                        "--strategy tabu --scoring squares1 --max-turns 50")

    def test_rows_of_mixed_boards_replay(self):
        (self.dir / "a").write_text("0011\n0122\n\n" + "ABCDEFGHIJKLMNOPQRST\n" * 3 + "\n..\n")
        (self.dir / "b").write_bytes(b"BGF2\3\3\5\1\1\1\1\2\2\1\2\2")
        self.check_rows("--rules klickety,samegame --strategy random --games 7",
                        "--board a --board b --board 2x2s1:1,1,1,2")
        self.check_rows("--size 6,20x5 --symbols 3,5 --strategy greedy --games 3", "--kde-game 8,9")

    def test_text_draws_the_boards_of_the_trace(self):
        for flags in ("--rules lines98 --size 12x7 --strategy greedy", "--rules ksame",
                      "--game klickety --size 5 --columns stay --stage-target 18*stage"):
            trace = self.trace(flags)
            text = self.tilesim(f"replay {flags}").stdout
            self.assertEqual(list(drawn_boards(text, trace.start["glyphs"])), trace.positions)
            self.assertRegex(text.splitlines()[-1], "score {score}, left {left}, turns {turns}, "
                             r"moves {moves}, (stages \d+, )?end {end}".format(**trace.end))

    def shown(self, **variables):
        variables = {"TERM": "xterm", "NO_COLOR": "", **variables}
        return self.terminal_shows("replay --board 2x1:1,1", **variables)

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn("\x1b[", self.shown())
        self.assertNotIn("\x1b", self.shown(NO_COLOR="1") + self.shown(TERM="dumb"))
        self.assertNotIn("\x1b", self.tilesim("replay --board 2x1:1,1").stdout)
        self.assertIn("\x1b[", self.tilesim("replay --board 2x1:1,1 --color always").stdout)

    def test_the_seed_picks_the_letters(self):
        picks = [tuple(self.trace(f"--strategy random --index {i}").start["glyphs"])
                 for i in (0, 1, 2, 0)]
        self.assertEqual(picks[0], tuple("BCQSVWZ"))
        self.assertEqual([len(set(pick)) for pick in picks], [7] * 4)
        self.assertEqual(len(set(picks)), 3)

    def test_a_subset_sets_the_symbols_and_changes_no_game(self):
        own = self.trace('--strategy random --subset A,",🍋')
        self.assertEqual(own.start["glyphs"], ["A", '"', "🍋"])
        self.assertEqual(own.events[1:], self.trace("--strategy random --symbols 3").events[1:])
        self.assertEqual(self.rows("sweep --games 9 --subset A,F,🍋"),
                         self.rows("sweep --games 9 --symbols 3"))
        text = self.tilesim("replay --board 3x1:1,1,2 --subset 🍋,x").stdout
        self.assertIn("\n 0 [🍋][🍋]  x\n", text)
        for subset, cause in [("A,A", "twice"), ("A,,B", "missing"), ("A,\x1b", "not visible"),
                              (",".join(map(str, range(27))), "26")]:
            self.refused("replay --subset", subset, saying=["--subset", cause])
        self.refused("sweep --subset A,B --symbols 3", saying=["--subset", "--symbols 3"])

    def test_the_output_name_implies_the_format(self):
        for name, start in [("a.html", "<!DOCTYPE"), ("a.jsonl", '{"event"'), ("a.txt", "lines")]:
            self.assertEqual(self.tilesim(f"replay --strategy random -o {name}").stdout, "")
            self.assertTrue((self.dir / name).read_text().startswith(start))

    def test_a_forfeit_ends_the_trace(self):
        done = self.tilesim("replay --board 3x1:1,1,2 --format jsonl --bot", "b=read row; echo 2 0")
        end = Trace(done.stdout).end
        self.assertEqual(end["end"], "forfeit")
        self.assertIn("no neighbour", end["cause"])

    def test_it_shows_one_game(self):
        self.refused("replay --size 5,6", saying=["--size", "one value"])
        self.refused("replay --strategy random,greedy", saying=["one strategy"])

    def test_a_closed_pipe_stops_a_long_game(self):
        command = [TILESIM, *"replay --size 3 --max-turns 1e9 --strategy greedy".split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.read(100000)
            process.stdout.close()
            self.assertEqual((process.wait(60), process.stderr.read()), (141, b""))


class MoveListTest(CliTest):
    """The board is 0 0 1 over 2 2 1 over 2 2 2."""

    def check(self, moves, flags="", status=0):
        (self.dir / "b").write_text("00\n\n001\n221\n222\n")
        (self.dir / "m").write_text(moves)
        return self.tilesim(f"replay --rules samegame --board b --moves m --index 1 {flags}",
                            status=status)

    def test_every_way_of_writing_moves(self):
        for moves, flags in [("2,0 2,0 2,0", ""), ("2,0,2,0,2,0,\n", ""), ("2\n0\n2\n0\n2\n0", ""),
                             ("\ufeffSolution 1\r\nrow;col\r\n2;0 # big\r\n\r\n2;0\r\n2;0\r\n", ""),
                             ("[(2, 0), (2, 1), (1, 0)]", ""), ('"2.0","0E+00"\n2 0\n2 0', ""),
                             ("3 1 3 1 3 1", "--coords one-based"),
                             ("x y\n2 0\n1 0\n0 1", "--coords codingame")]:
            with self.subTest(moves):
                self.assertEqual(self.check(moves, flags).stdout, "score 1009, left 0, turns 3, "
                                 "moves 3, end cleared (the grid is empty)\n")

    def test_a_list_may_stop_early(self):
        self.assertIn("score 9, left 4, turns 1, moves 1, end unfinished", self.check("2 0").stdout)
        self.assertIn("score 0, left 9", self.check("# none\n").stdout)
        self.assertIn("m holds no move", self.check("").stderr)

    def test_the_index_picks_from_a_list_of_several_games(self):
        first, own = "# index 0\n0,0\n", "# index 1\r\n2,0 2,0 2,0\n"
        for moves in (first + own, own + first, first + own + "# index 2\n\n"):
            self.assertIn("score 1009, left 0", self.check(moves).stdout)
        self.assertIn("moves 0, end unfinished", self.check("# index 1\n\n" + first).stdout)
        self.assertIn("m: it has no moves for --index 1; its 2 games go from index 0 to 5",
                      self.check(first + "# index 5\n2,0\n", status=2).stderr)

    def test_a_skipped_title_is_named(self):
        self.assertEqual(self.check("My moves\n2 0").stderr.splitlines()[0],
                         "tilesim: m:1: skipped 'My moves' as a title")

    def test_the_first_illegal_move_is_named(self):
        for moves, flags, message in [
                ("2,0\n0,0\n9,9", "", "m:2: move 2, 0,0, is illegal: the cell is empty"),
                ("-1,0", "", "m:1: move 1, -1,0, is illegal: the cell is off the grid"),
                ("0,0", "--min-group 3", "the group is too small"),
                ("2,0 2,0 2,0 2,0", "", "move 4, 2,0, is illegal: the game is already over"),
                ("0 0 0 2", "--coords codingame", "0,2 (row 0, column 0 from 0), is illegal"),
                ("3 1 3 1 3 1", "", "Every move is legal with --coords one-based")]:
            with self.subTest(moves):
                self.assertIn(message, self.check(moves, flags, status=1).stderr)
        end = Trace(self.check("2,0 0,0", "--format jsonl", status=1).stdout).end
        self.assertEqual((end["end"], end["moves"]), ("forfeit", 1))

    def test_a_broken_list_is_refused(self):
        for moves, flags, message in [
                ("2,0\n2\n2,0\n", "", "m:2: a number has no partner"),
                ("2,0\n2,O\n", "", "m:2: 'O' is not a row or column number"),
                ("l,0\n2,0\n", "", "m:1: 'l' is not"),
                ("NaN,0\n2,0\n", "", "m:1: 'NaN' is not"),
                ("#DIV/0!,0\n2,0\n", "", "m:1: '#DIV/0!' is not"),
                ("2,0\n2,\n2,0\n,0\n", "", "m:2: a number has no partner"),
                ("moves: 2,0\n2,0\n", "", "m:1: 'moves:' is not"),
                ("2,0.5", "", "m:1: '0.5' is not"),
                ("1 2 0\n2 2 0\n", "", "m:1: every line has three numbers"),
                ("x,y\n2,0\n", "", "m:1: the header puts the column first"),
                ("BM DI FO\nAA\n", "", "it seems to name cells by letters, but a move list is"),
                ("a1 b2\n", "", "m:1: 'a1' is not a row or column number; it seems to name cells"),
                ('{"moves": [[2, 0]]}', "", "seems to be JSON; a move list is plain text"),
                ("hello\n", "", "m:1: no move follows"),
                ("2,0", "--index 2", "--index 2 is past the last board"),
                ("2,0", "--strategy greedy", "--strategy")]:
            with self.subTest(moves):
                self.assertIn(message, self.check(moves, flags, status=2).stderr)

    def test_the_published_games_score_as_listed(self):
        boards = self.reference("samegame-standard.txt")
        games = rows_of(self.reference("samegame-games.csv").read_text())
        self.assertEqual(len(games), 20)
        for game in games:
            for rules in ("samegame", "codingame"):
                done = self.tilesim(f"replay --rules {rules} --index {int(game['position']) - 1} "
                                    "--moves - --coords codingame --format jsonl --board", boards,
                                    stdin=game["moves_x_y"])
                end = Trace(done.stdout).end
                self.assertEqual((end["score"], end["left"]),
                                 (int(game[f"score_{rules}"]), int(game["left"])))
