"""--board, --empty and --kde-game."""
import json
import random
import re

from cli import CliTest

BOARD = [[0, -1, -1, -1], [1, 2, 0, -1], [1, 1, 2, 2]]
CLEAN = "0...\n120.\n1122\n"
SPACED = "0 . . .\n1 2 0 .\n1 1 2 2\n"
COMMAS = SPACED.replace(" ", ",")

SAME_BOARD = {
    "no last line end": CLEAN.rstrip(),
    "spaces": SPACED,
    "aligned -1": " 0 -1 -1 -1\n 1  2  0 -1 \n 1  1  2  2\n",
    "-1 run together": CLEAN.replace(".", "-1"),
    "a typographic minus and spaces": SPACED.replace(".", "\u22121").replace(" ", "\u00a0"),
    "tabs": SPACED.replace(" ", "\t"),
    "commas": COMMAS,
    "semicolons, also trailing": SPACED.replace(" ", ";").replace("\n", ";;\n") + ";;;;;\n",
    "quotes": re.sub(r"[\d.]", r'"\g<0>"', COMMAS),
    "a blank first column": "".join(f",{line}\n" for line in COMMAS.split()),
    "floats": re.sub(r"\d", r"\g<0>.000e+00", SPACED.replace(".", "-1")),
    "exponents": re.sub(r"\d", r"\g<0>E+00", COMMAS),
    "full-width digits": CLEAN.replace("1", "１").replace(".", "．"),
    "a Markdown fence": f"```text\n{CLEAN}```\n",
    "letters": "B...\nGRB.\nGGRR\n",
    "numbers in numeric order": "2 . . .\n9 10 2 .\n9 9 10 10\n",
    "comments": "# one\n0... # two\n# three\n120.\n1122\n\n# four\n",
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF written in text mode": CLEAN.replace("\n", "\r\r\n"),
    "UTF-16": ("Größe 🍋\r\n" + SPACED).encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": ("Größe\n" + SPACED.replace(" ", "\u00a0")).encode("cp1252"),
    "a comment in Shift JIS": ("# 盤面　一\n" + CLEAN).encode("shift-jis"),
    "a title that starts with a date": "2024-05-01 export\n" + CLEAN,
    "a title in brackets": "{My first board}\n" + CLEAN,
    "a spreadsheet's header": "col1,col2,col3,col4\n" + COMMAS,
    "a title": "Level 12, 2024-05-01\n" + SPACED,
    "a title of one word": "PUZZLE\n" + CLEAN,
    "a title as wide as the rows": "Easy\n" + CLEAN,
    "a title apart": "Puzzle\n\n" + CLEAN,
    "titles and a rule": "My boards\n=========\n\nboard1\n" + CLEAN,
    "a title over letters": "board 1\nb...\ngrb.\nggrr\n",
    "a size": "4 3\n" + CLEAN,
    "a size with symbols": "4 3 5\n" + SPACED,
    "a size, height first": "3,4,,\n" + COMMAS,
    "a title and a size apart": "My board\n4x3\n\n" + CLEAN,
    "a game ID": "4x3c3s2:1,0,0,0,2,3,1,0,2,2,3,3\r\n",
    "a bare game ID under a title": "From a friend:\n4x3:1,0,0,0,2,7,1,0,2,2,7,7",
    "BGF": b"BGF2\4\3\2" + bytes([10, 0, 0, 0, 13, 200, 10, 0, 13, 13, 200, 200]),
}

BROKEN = [
    ("0101\n1010\n101\n", "b:3: row has 3 cells, the rows above have 4"),
    ("# c\r\n010\r\n1010\r\n1010\r\n", "b:3: row has 4 cells, the row above has 3"),
    ("ABA\nBABA\nABAB\n", "b:2: row has 4 cells"),
    ("01?1\n1010\n", "b:1: '?' in column 2"),
    ("0 1 NA 1\n1 0 1 0\n", "b:1: 'NA' in column 2"),
    ("0101\noops!\n1010\n", "b:2: '!' in column 4"),
    ("AB?A\nABAB\n\n01\n10\n", "b:1: '?'"),
    ("Board 1\n" + CLEAN + "Board 2\n" + CLEAN, "title, put a blank line above it"),
    ("#N/A,1,0\n1,0,1\n", "b:1: '#N/A' in column 0"),
    ("about 0,1,0\n1,0,1\n", "b:1: 'about' in column 0"),
    ("010\n \n101\n110\n", "b:1: a blank line parts this row from a board of its width"),
    ("2\n\n4 3\n" + CLEAN + "\n4 3\n" + CLEAN, "b:1: this could be a number or a board"),
    (SPACED + "\n10557\n", "b:5: this could be a number or a board of one row"),
    ("0,,1\n1,0,1\n", "b:1: column 1 is blank"),
    ("A\t\tB\nA\t\tB\nB\t\tA\n", "b:1: column 1 is blank"),
    ("\t1\t1\n1\t0\t\n", "b:2: the rows start in different columns"),
    ("G,R,,,\nR,G,B,B,R\nG,G,B,R,R\n", "the shorter ends in a blank, so write ."),
    ("1\t0\t\n1\t0\t1\n", "the shorter ends in a blank, so write ."),
    (",1,1,2\n1,0,2,2\n", "b:2: the rows start in different columns"),
    (",1,1\n1,0,\n", "b:2: the rows start in different columns"),
    ("1,0;2,0\n", "b:1: the row has both commas and semicolons"),
    ("01\n10\n\n011\n1.0\n", "b:4: the cell at row 0, column 1 floats"),
    ("0.1\n0.1\n", "b:2: column 1 is empty and column 2 is not"),
    ("4 4 2\n0101\n1010\n", "b:1: '4 4 2' is neither a row nor the size of the grid below"),
    ("2 2\n2 1\n1 2\n", "b:1: this could be the top row or a size header"),
    ("A,B,C\n0,1,1\n1,1,0\n", "b:1: this could be the top row or a title"),
    ("EASY\n" + "RGBB\n" * 3, "b:1: this could be the top row or a title"),
    ("easy\n" + "RGBB\n" * 3, "b:1: this could be the top row or a title"),
    ("0,1,2,3,4,5\n" + "0,1,1,0,0,1\n" * 3, "b:1: the top row or left column counts up"),
    (("# next\n" + "01\n" * 4) * 2, "b:7: this could go on with the board above"),
    ("# one\nAB\nBA\n# two\nAB\nBA\nBB\n", "b:5: this could go on with the board above"),
    ("rules: formulas=symbols=3\nAB\n", "b:1: write rules as"),
    ("12\n22\n\n10\n10\n\n00\n00\n", "b:4: the zeros lie just as empty cells would"),
    ("rules: columns=stay\n102\n102\n", "b:2: the zeros lie just as empty cells would"),
    ("ABBA#\nABBA#\nBAAB#\n", "b:1: '#' in column 4"),
    ("RG.#R\nRG.#R\n", "b:1: '#' in column 3"),
    ("A B # A\nA B # A\n", "b:1: '#' in column 2"),
    ("A,B,#\nA,B,#\n", "b:1: '#' in column 2"),
    ("#R#\nRGB\nGGB\n", "b:1: '#' in column 0"),
    ("RGB\n#GB\nGGB\n", "b:2: '#' in column 0"),
    ("R G B\n# G B\n", "b:2: '#' in column 0"),
    ("0 oops 1\n0 1 1 0\n", "b:1: 'oops' in column 1"),
    ("rules: scoring=sqares\nAB\n", "b:1: --scoring takes"),
    ("rules: symbols=3\nAB\n", "b:1: write rules as"),
    ("rules: min-group=2,3\nAB\n", "b:1: a board's rule takes one value"),
    ("rules: game=lines\nAB\n", "b:1: these boards are for lines"),
    ("rules: min-group=3\n", "holds no board"),
    ("RG___\nGR___\nRGBBR\nGGBRR\n", "b:1: '_' in column 2 is no cell"),
    ("YP⬜⬜⬜\nRGBBR\nGGBRR\n", "say so with --empty"),
    ("-----\nRGBBR\nGGBRR\n", "say so with --empty"),
    ("RG__\nRGBBR\nGGBRR\n", "say so with --empty"),
    ("NA NA NA\n0 1 1\n1 0 0\n", "b:1: 'NA' in column 0"),
    ("Y empty empty\nR G G\nG R R\n", "b:1: 'empty' in column 1"),
    ("YP  O\nRGBBR\nGGBRR\n", "b:1: 'YP' in column 0"),
    ("YP_\nPY_\n\n0101\n1100\n", "b:1: '_' in column 2"),
    ("Level 1\nRG_\nGR_\n", "b:2: '_' in column 2"),
    ("Abc\nABB\nBAA\n", "b:1: this could be the top row or a title"),
    ("Abc\nA B B\nB A A\n", "b:1: this could be the top row or a title"),
    ("Easy\n0101\n1100\n", "b:1: this could be the top row or a title"),
    ("xxxx\n0101\n1100\n", "name it with --empty"),
    ("2 100 2\n" + ("0 1 " * 50 + "\n") * 2, "b:2: the row is past the limit of 64 cells"),
    ("100x2\n" + ("01" * 50 + "\n") * 2, "b:2: the row is past the limit of 64 cells"),
    ("2 100\n" + "0 1\n" * 100, "b:66: the board is past the limit of 64 rows"),
    (r'{"testIn": "0 0 1\n2 2 1"}', "b:1: the file seems to be JSON; a board is plain text"),
    ("[\n [0, 1],\n [1, 0]\n]\n", "seems to be JSON"),
    (b"PK\3\4\x14\0", "seems to be a workbook"),
    (b"\x89PNG\r\n\x1a\n\0\0", "seems to be a picture"),
    ("0" * 65, "b:1: the row is past the limit of 64 cells"),
    ("0\n" * 65, "b:65: the board is past the limit of 64 rows"),
    (" ".join(map(str, range(27))), "b:1: the board has more than 26 different symbols"),
    ("# nothing\n\n", "b:1: the file holds no board"),
    ("01\n1\0\n", "b:2: byte 0x00 is not text"),
    ("\n2x2c3s2:1,2,3\n", "b:2: the game ID says 2x2, which is 4 cells, and lists 3"),
    ("2x2c3s2:1,2,3,4", "b:1: the game ID has '4' at row 1, column 1"),
    ("2x2c3s3:1,2,3,3", "b:1: the game ID says s3"),
    ("2x2:1,2,0,3", "b:1: the cell at row 0, column 0 floats"),
    ("5x5c3s2#1234", "b:1: this is a random seed"),
    (b"BGF2\2\2\2\1\1\1", "b: byte 0: the BGF header says 2x2, which is 4 cells, and 3 follow"),
    (b"BGF2\2\1\2\1\1\1", "b: byte 9: the board ends here"),
    (b"BGF2\x41\1\2", "b: byte 0: the BGF header says 65x1"),
]


class BoardTest(CliTest):
    def save(self, content, name="b"):
        (self.dir / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def start(self, flags):
        trace = self.tilesim(f"replay --format jsonl --strategy greedy {flags}").stdout
        return json.loads(trace.splitlines()[0])

    def test_every_way_of_saving_gives_the_same_board(self):
        for name, content in SAME_BOARD.items():
            with self.subTest(name):
                self.save(content)
                start = self.start("--rules samegame --board b")
                self.assertEqual((start["board"], start["symbols"]), (BOARD, 3))
                self.assertEqual(self.rows("sweep --board b --games 1")[0]["boards"], "1")

    def test_a_broken_file_is_refused_with_line_and_cause(self):
        for content, message in BROKEN:
            with self.subTest(message):
                self.save(content)
                self.refused("sweep --board b", saying=[message])

    def test_a_size_above_settles_what_is_doubtful(self):
        for content, board in [("2x3\n2 2\n2 1\n1 2\n", [[1, 1], [1, 0], [0, 1]]),
                               ("2x2\nA B\n0 1\n", [[2, 3], [0, 1]]),
                               ("2 2\n0 1\n1 0\n", [[0, 1], [1, 0]]),
                               ("2x3\n# top\nAB\nBA\n# base\nAA\n", [[0, 1], [1, 0], [0, 0]]),
                               ("2 1\n0 1\n1 2\n", [[2, 1], [0, 1], [1, 2]])]:
            with self.subTest(content):
                self.save(content)
                self.assertEqual(self.start("--board b")["board"], board)

    def test_a_title_in_capitals_over_capitals(self):
        self.save("PUZZLE\n" + "RGBB\n" * 3)
        self.assertEqual(self.start("--board b")["board"], [[2, 1, 0, 0]] * 3)
        self.save("4x4\nEASY\n" + "RGBB\n" * 3)
        self.assertEqual(self.start("--board b")["height"], 4)

    def notes(self, content, flags=""):
        self.save(content)
        return self.tilesim(f"replay --board b --format result {flags}").stderr

    def test_every_skipped_line_is_named(self):
        self.assertEqual(self.notes(CLEAN), "")
        self.assertEqual(self.notes("My boards\n\nLevel 1\n4x3\n" + CLEAN),
                         "tilesim: b:1: skipped 'My boards' as a title\n"
                         "tilesim: b:3: skipped 'Level 1' as a title\n")
        self.assertIn("b:1: skipped '2 2' as the board's size", self.notes("2 2\n0 1\n1 0\n"))
        many = self.notes(("第一关" * 30 + "\n" + CLEAN + "\n") * 25).splitlines()
        self.assertEqual(many[20:], ["tilesim: b: 5 more lines are skipped in the same way"])

    def test_zeros_that_lie_as_empty_cells_need_a_word_on_what_is_empty(self):
        zeros = "00000\n00000\n10000\n12200\n"
        self.save("11\n22\n\n" + zeros)
        self.refused("solve --board b", saying=["b:4:", "--empty 0", "--empty ."])
        self.assertEqual(self.start("--board b --index 1 --empty .")["board"][2], [1, 0, 0, 0, 0])
        self.assertEqual(self.start("--board b --index 1 --empty 0")["board"][2], [0] + [-1] * 4)
        for content in ("11\n01\n", "01\n01\n", "0.\n11\n", "00\n", zeros + "\n11\n01\n"):
            self.assertEqual(self.notes(content), "")

    def test_a_file_carries_rules_unless_the_command_has_its_own(self):
        def scores(flags=""):
            self.tilesim(f"sweep --board b --strategy greedy --games 4 --per-game g.csv {flags}")
            return [int(row["score"]) for row in self.read_rows("g.csv")]

        self.save("AAA\n\nrules: scoring=squares; clear-bonus=7\n# two\nAAA\n\nAAAA\n\n"
                  "rules: game=klickety\nAAAAA\n")
        self.assertEqual(scores(), [3, 8, 11, 5])
        self.assertEqual(scores("--scoring cells"), [3, 10, 11, 5])
        self.assertEqual(scores("--rules klickety"), [3, 3, 4, 5])
        self.save("rules: scoring=m>2?m*m:1\nAAA\n\nAA\n")
        self.assertEqual(scores(), [9, 1, 9, 1])
        self.save("rules: scoring=10*m\nAAA\n\nrules: clear-bonus=1\nAAA\n")
        self.refused("sweep --board b", saying=["b#1 has other formulas than b#0"])

    def test_an_empty_column_is_for_the_rules_to_judge(self):
        self.save("A.A\nA.A\n")
        self.assertEqual(self.start("--board b --columns stay")["board"], [[0, -1, 0]] * 2)
        self.refused("sweep --board b", saying=["b:2: column 1 is empty", "--columns stay"])
        self.assertEqual(self.notes("102\n102\n"), "")
        self.save("columns = stay", "my.rules")
        for flags in ("--columns close,stay", "--rules my.rules"):
            self.refused(f"sweep --board b {flags}", saying=["b:1:", "--empty 0"])

    def test_a_game_id_without_s_scores_as_s2_unless_rules_are_given(self):
        self.save("2x1c3:1,1")
        for flags, scoring in [("--board 2x1:1,1", "squares"), ("--board b", "squares"),
                               ("--board b --game klickety", "squares"),
                               ("--board b --rules klickety", "cells"),
                               ("--board b --scoring squares1", "squares1")]:
            self.assertEqual(self.start(flags)["scoring"], scoring)

    def test_clean_files_are_never_misread(self):
        """Small boards are the ones that can pass for titles and sizes."""
        chance = random.Random(1)
        for marks in ("012", "23", "ABCDEFGH", "abcxyz"):
            for separator in ("", " ", ","):
                sizes = [(chance.randint(4, 6), chance.randint(2, 5)) for _ in range(100)]
                self.save("\n".join("".join(separator.join(chance.choices(marks, k=width)) + "\n"
                                            for _ in range(height)) for width, height in sizes))
                self.tilesim("sweep --board b --strategy random --games 100 --per-game games.csv")
                self.assertEqual([(int(row["width"]), int(row["height"]))
                                  for row in self.read_rows("games.csv")], sizes)
        self.save("2 2\n2 2\n\n0 1\n1 0\n")
        self.assertEqual(self.start("--board b")["board"], [[0, 0], [0, 0]])

    def test_empty_names_another_mark(self):
        for mark, content in [("0", "1000\n2310\n2233"), ("_", CLEAN.replace(".", "_")),
                              ("#", "# the first\n" + CLEAN.replace(".", "#")),
                              ("-", CLEAN.replace(".", "-")), ("·", SPACED.replace(".", "·"))]:
            self.save(content)
            self.assertEqual(self.start(f"--board b --empty {mark}")["board"], BOARD)

    def test_a_board_sets_rules_over_the_preset_and_under_flags(self):
        self.save(b"BGF2\3\1\3\1\1\1")
        self.assertEqual(self.start("--board b")["min_group"], 3)
        self.assertEqual(self.start("--board b --min-group 1")["min_group"], 1)
        self.assertEqual(self.start("--rules samegame --board 2x1s1:1,1")["scoring"], "squares1")
        self.assertEqual(self.start("--board 2x1s2:1,1")["scoring"], "squares")
        self.assertEqual(self.start("--board 2x1s2:1,1 --scoring cells")["scoring"], "cells")

    def test_flags_that_do_not_go_together(self):
        self.save(CLEAN)
        self.refused("sweep --game lines --kde-game 1", saying=["lines", "--kde-game"])
        self.refused("sweep --board b --kde-game 1", saying=["--kde-game", "--board"])
        self.refused("sweep --board b --size 9", saying=["--size", "4x3"])
        self.refused("sweep --board b --subset A,B", saying=["--subset", "3 symbols"])
        self.refused("sweep --empty 0", saying=["--empty", "--board"])
        self.refused("sweep --kde-game 4294967296", saying=["--kde-game", "0..4294967295"])
        self.refused("sweep --board missing", saying=["missing", "No such file"])

    def test_no_output_replaces_an_input(self):
        self.save(CLEAN)
        (self.dir / "link").symlink_to("b")
        (self.dir / "m").write_text("0,0 0,1")
        for words in ("play --board b -o b", "sweep --board b --per-game ./b",
                      "compare --board 2x1:1,1 --board b -o link", "replay --moves m -o m"):
            self.refused(words, saying=["would overwrite"])
        with open(self.dir / "b", "a") as file:
            self.refused(f"sweep --board b -o /dev/fd/{file.fileno()}", saying=["would overwrite"],
                         pass_fds=[file.fileno()])
        self.assertEqual((self.dir / "b").read_text(), CLEAN)

    def test_sweep_plays_boards_in_turn_and_names_them(self):
        self.save("22\n11\n\nAAA\n", "a,b.txt")
        self.save(CLEAN)
        self.tilesim("sweep --board a,b.txt --board b --board 1x2:1,1 --strategy greedy --games 5 "
                     "--per-game games.csv -o all.csv")
        rows = [(row["board"], row["width"], row["symbols"], row["score"])
                for row in self.read_rows("games.csv")]
        self.assertEqual(rows, [("a,b.txt#0", "2", "2", "4"), ("a,b.txt#1", "3", "1", "3"),
                                ("b", "4", "3", "8"), ("1x2:1,1", "1", "1", "0"),
                                ("a,b.txt#0", "2", "2", "4")])
        summary = self.read_rows("all.csv")[0]
        self.assertEqual((summary["width"], summary["boards"]), ("", "4"))

    def test_a_board_with_no_move_is_below_no_floor(self):
        self.save("0.\n")
        row = self.rows("sweep --board b --strategy random --games 10")[0]
        self.assertEqual((row["turns_floor"], row["turns_mean"], row["turns_ci_low"]), ("0",) * 3)

    def test_a_double_spaced_file_gets_a_note(self):
        self.save("0101\n\n1010\n\n0011\n")
        self.assertIn("3 boards of one row each", self.tilesim("sweep --board b").stderr)

    def test_a_title_of_a_move_list_holds_no_cell(self):
        words = "replay --board 2x1:1,1 --moves -"
        for title in ("Run 1", "Level 12, 2024-05-01", "col1,col2", "Züge", "Game 3 score 120"):
            done = self.tilesim(words, stdin=f"{title}\n0,0\n")
            self.assertIn(f"skipped '{title}' as a title", done.stderr)
            self.assertIn("moves 1, end cleared", done.stdout)
        for line in ("NaN 0", "None,0", "O 0", "moves:0 0", "moves: (0, 0)", "first move 0  0"):
            self.refused(words, stdin=f"{line}\n0,0\n", saying=[":1:", "not a row or column"])

    def kde_rows(self, flags):
        return ["".join(map(str, row)) for row in self.start(flags)["board"]]

    def test_kde_game_numbers(self):
        self.assertEqual(self.kde_rows("--kde-game 1")[0], "0222203023")
        second = self.kde_rows("--kde-game 7,12345 --symbols 5 --index 3")
        self.assertEqual(second[15], "2412431001")

    def test_kde_boards_match_the_reference(self):
        path = self.reference("kde-game-numbers.txt")
        boards = path.read_text().strip().split("\n\n")
        self.assertEqual(len(boards), 4)
        for index, text in enumerate(boards):
            head, *rows = text.splitlines()
            flags = "--kde-game {} --size {}x{} --symbols {}".format(*re.findall(r"\d+", head))
            self.assertEqual(self.kde_rows(flags), rows)
            self.assertEqual(self.kde_rows(f"--board {path} --index {index}"), rows)
