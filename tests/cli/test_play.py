"""play, driven through standard input."""
import re
import signal
import subprocess

from cli import ROOT, TILESIM, CliTest
from traces import Trace, flood

BOARD = "--board 3x3:1,1,2,3,3,2,3,3,4"


def table_of(text):
    """{player: [turns, moves, score, left, end]}"""
    lines = text.split("same seed:\n")[1].splitlines()
    return {name: rest for name, *rest in map(str.split, lines)}


def clicks_of(trace):
    return ["{} {}".format(*event[key]) for event in trace.events for key in ("from", "to", "cell")
            if event["event"] in ("move", "remove") and key in event]


class PlayTest(CliTest):
    def play(self, flags, *lines):
        return self.tilesim(f"play --max-turns 60 {flags}", stdin="\n".join(lines)).stdout

    def trace(self, flags):
        return Trace(self.tilesim(f"replay --max-turns 60 --format jsonl {flags}").stdout)

    def test_an_index_past_the_last_board_is_noted(self):
        for index, noted in (2, False), (3, True):
            notes = self.tilesim(f"play --kde-game 1..3 --index {index}", stdin="").stderr
            self.assertEqual("starts over, at board 0" in notes, noted)

    def test_a_baselines_clicks_give_its_result_beside_the_others(self):
        for flags in ("--rules lines98 --seed 5", "--rules samegame --size 8 --seed 5",
                      "--game klickety --size 5 --stage-target 12*stage"):
            clicks = clicks_of(self.trace(f"{flags} --index 2 --strategy greedy"))
            table = table_of(self.play(f"{flags} --index 2", *clicks, "undo"))
            self.assertEqual(table["you"], table["greedy"])
            self.tilesim(f"sweep {flags} --max-turns 60 --games 3 --per-game games.csv")
            rows = [row for row in self.read_rows("games.csv") if row["index"] == "2"]
            self.assertEqual(len(rows), 3)
            for row in rows:
                self.assertEqual(table[row["strategy"]], [row[key] for key in table["player"]])

    def test_the_four_click_cases(self):
        flags = "--opening 55 --symbols 9"
        trace = self.trace(f"{flags} --strategy random")
        trace.board = trace.positions[0]
        source, target = clicks_of(trace)[:2]
        reached = flood(tuple(map(int, source.split())), trace.is_free)
        cells = [(row, col) for row in range(9) for col in range(9) if (row, col) not in reached]
        other = "{} {}".format(*next(cell for cell in cells if not trace.is_free(cell)))
        walled = "{} {}".format(*next(filter(trace.is_free, cells)))
        text = self.play(flags, target, other, source, walled, target)
        answers = re.findall(r"^(?:Nothing|Selected|move:).*?(?=\. Click| in |$)", text, re.M)
        self.assertEqual(answers, [
            f"Nothing happens at {target}: the cell is empty, and no symbol is selected.",
            f"Selected {other}", f"Selected {source}",
            f"Nothing happens at {walled}: no path leads there. The selection stays.",
            "move: {} from {} to {}".format(
                trace.start["glyphs"][trace.board[tuple(map(int, source.split()))]],
                source.replace(" ", ","), target.replace(" ", ","))])
        self.assertEqual(table_of(text)["you"][1], "1")

    def test_mistakes_are_explained_and_cost_nothing(self):
        mistakes = {"2 2": "no neighbour", "3 0": "off the grid", "-1 0": "off the grid",
                    "1": "two numbers", "1 1 1 1": "one cell", "1 x": "'x' is not", "hnit": "hint?",
                    "1 99999999999": "is not", "undo": "no move to undo", "undo 2": "alone",
                    "hint nobody": "no strategy 'nobody'", "\x1b[A": "control characters",
                    "1\0 1": "control characters", "1 " * 5000: "limit"}
        text = self.play(BOARD, *mistakes, "", "# a comment", " 2,0 \r")
        answers = text.split("\nremove:")[0].splitlines()[-len(mistakes):]
        for answer, expected in zip(answers, mistakes.values(), strict=True):
            self.assertIn(expected, answer)
        self.assertEqual(table_of(text)["you"], ["1", "1", "4", "5", "unfinished"])

    def test_undo_takes_back_the_spawns_too(self):
        clicks = clicks_of(self.trace("--rules lines98 --strategy greedy"))
        detour = [*clicks[:10], "undo", "undo", *clicks[6:]]
        straight, back = (self.play("--rules lines98", *lines) for lines in (clicks, detour))
        self.assertEqual(back.split("\nturns ")[-1], straight.split("\nturns ")[-1])

    def test_hints_are_the_strategys_own_game(self):
        for flags in ("--strategy random", "--rules lines98 --strategy bfs",
                      "--game klickety --strategy tabu"):
            clicks = clicks_of(self.trace(flags))
            text = self.play(flags, *(line for click in clicks for line in ("hint", click)))
            hints = re.findall(r"^hint from \w+: (.*)", text, re.M)
            if "klickety" not in flags:
                self.assertEqual(hints[0::2], hints[1::2])
                hints = ", then ".join(hints[0::2]).split(", then ")
            self.assertEqual(hints, clicks)

    def test_hint_takes_a_strategy_or_a_bot(self):
        self.assertRegex(self.play(BOARD, "hint greedy"), "hint from greedy: [12] [01]\n")
        bot = "b=while read a && read b && read c; do echo 2 1; done"
        typed = "hint\n1 2\nhint\nundo\nhint\n"
        text = self.tilesim(f"play {BOARD} --move-timeout 50 --bot", bot, stdin=typed).stdout
        self.assertEqual(text.count("hint from b: 1 2\n"), 2)
        self.assertIn("No hint: b has no move", text)

    def test_no_input_and_quit_end_cleanly(self):
        for lines in ([], ["quit", "2 0"]):
            table = table_of(self.play(BOARD, *lines))
            self.assertEqual(table["you"], ["0", "0", "0", "9", "unfinished"])

    def test_saved_moves_replay(self):
        for flags in ("--rules klines", "--kde-game 7"):
            trace = self.trace(f"{flags} --strategy random")
            self.play(f"{flags} -o moves.txt", *clicks_of(trace))
            self.assertEqual(self.trace(f"{flags} --moves moves.txt").events[1:], trace.events[1:])

    def listed(self, flags="", status=0):
        return self.tilesim(f"replay --moves moves.txt --format jsonl {flags}", status=status)

    def test_saved_moves_name_their_own_game(self):
        (self.dir / "b").write_text("00\n\nRG_\nGGB\nRRB\n")
        for flags in ("--rules lines98 --seed 7",
                      "--size 6 --spawn min(3,1+floor(turn/4)) --scoring m*(m-1) --symbols n-3",
                      "--size 7x5 --spawn 1 --index 3 --preview symbols",
                      "--rules samegame --size 8 --seed 18446744073709551615 --min-group 3",
                      "--size 5 --spawn [0,3][turn%2] --opening 2 --spawn-extra 20 --min-empty 2 "
                      "--spawn-check never --preview cells --preview-taken skip --score-by line",
                      "--game klickety --size 5 --symbols min(4,1+stage) --columns stay "
                      "--end-bonus max(0,9-left) --stage-target 20*stage",
                      "--kde-game 7,8 --index 1 --symbols 3", "--board b --empty _ --index 1",
                      "--game lines --board 3x3:0,2,0,0,0,0,3,0,0 --line 3 --index 5"):
            with self.subTest(flags):
                trace = self.trace(f"{flags} --strategy random")
                self.play(f"{flags} -o moves.txt", *clicks_of(trace))
                for done in (self.listed(), self.listed(flags)):
                    self.assertEqual((Trace(done.stdout).events[1:], done.stderr),
                                     (trace.events[1:], ""))
                    self.assertEqual(Trace(done.stdout).start["max_turns"], 60)

    def test_a_flag_overrides_the_header_with_a_note(self):
        flags = "--rules samegame --size 6 --seed 7"
        trace = self.trace(f"{flags} --strategy greedy")
        self.play(f"{flags} -o moves.txt", *clicks_of(trace))
        done = self.listed("--rules klickety")
        self.assertEqual(Trace(done.stdout).end["score"], 36 - trace.end["left"])
        self.assertIn("played with --rules samegame, and is replayed with --rules klickety",
                      done.stderr)
        self.assertIn("played with --seed 7", self.listed("--seed 8", status=1).stderr)
        self.assertIn("header of moves.txt", self.listed("--rules lines98", status=2).stderr)

    def test_a_header_is_read_whole_or_refused(self):
        self.play("--rules lines98 --seed 7 -o moves.txt")
        saved = (self.dir / "moves.txt").read_text()
        (self.dir / "moves.txt").write_bytes(
            f"# my game\n{saved}# board 2 was harder\n".replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(Trace(self.listed().stdout).start["seed"], 7)
        (self.dir / "moves.txt").write_text("".join(f" \t{x}\n" for x in saved.splitlines()))
        self.assertEqual(Trace(self.listed().stdout).start["seed"], 7)
        (self.dir / "moves.txt").write_text(saved.split("\n", 1)[1])
        self.assertIn("its header lacks the first line", self.listed().stderr)
        for old, new, message in [("format 3", "format 4", "use a newer tilesim"),
                                  ("spawn 3", "output x", "'output', which is no rule"),
                                  ("seed 7", "seed 7x", "header of moves.txt")]:
            (self.dir / "moves.txt").write_text(saved.replace(old, new))
            self.assertIn(message, self.listed(status=2).stderr)

    def test_each_released_format_of_saved_moves_replays(self):
        for version, result in [(1, "score 10, left 23, turns 11, moves 12, end unfinished"),
                                (2, "score 6, left 4, turns 6, moves 7, end cap")]:
            saved = ROOT / "tests" / "released" / str(version) / "moves.txt"
            self.assertIn(result, self.tilesim("replay --moves", saved).stdout)

    def test_a_saved_spawn_formula_keeps_the_meaning_that_it_had(self):
        for name, result in [("2/moves-formula.txt", "score 22, left 5, turns 12, moves 19"),
                             ("3/moves.txt", "score 15, left 6, turns 12, moves 17")]:
            saved = ROOT / "tests" / "released" / name
            self.assertIn(result, self.tilesim("replay --moves", saved).stdout)

    def test_an_old_spawn_formula_is_rewritten_only_where_it_can_give_none(self):
        for old, new in [("3+floor(turn/9)", "3+floor(turn/9)"), ("3-turn", "max(1, 3-turn)"),
                         ("sqrt(9-turn)", "max(1, (sqrt(9-turn))||0)")]:
            self.play(f"--spawn {old} -o moves.txt")
            saved = self.dir / "moves.txt"
            saved.write_text(saved.read_text().replace("format 3", "format 2"))
            self.assertEqual(Trace(self.listed().stdout).start["formulas"], f"spawn={new}")

    def test_ctrl_c_keeps_the_moves(self):
        with subprocess.Popen([TILESIM, "play", *BOARD.split(), "-o", "moves.txt"], cwd=self.dir,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, text=True) as process:
            print("2 0", file=process.stdin, flush=True)
            next(line for line in process.stdout if line.startswith("remove:"))
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=60)
        self.assertEqual(process.returncode, 130)
        self.assertTrue((self.dir / "moves.txt").read_text().endswith("\n2,0\n"))
