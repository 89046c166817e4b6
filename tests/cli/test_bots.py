"""--bot: the protocols, every way to misbehave, and that no process is left."""
import os
import re
import resource
import shlex
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path
from urllib.parse import unquote

from cli import ROOT, TILESIM, CliTest, rows_of

PYTHON = shlex.quote(sys.executable) + " -S "
LINES_BOT = PYTHON + shlex.quote(str(ROOT / "docs/examples/lines_bot.py"))
KLICKETY_BOT = PYTHON + shlex.quote(str(ROOT / "docs/examples/klickety_bot.py"))
GAMES = "--game lines", "--game klickety"

# Leaves a child, and an orphan in a session of its own. All three write down their numbers.
FORKER = ("sleep 600 & echo $! >> pids; (setsid sleep 600 & echo $! >> pids); echo $$ >> pids; "
          "trap '' INT TERM HUP; read line; echo >> asked; ")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


class BotTest(CliTest):
    def sweep(self, flags, command, **options):
        """Gives the bot time enough for any machine, unless the flags say otherwise."""
        return self.tilesim("sweep --strategy b --move-timeout 50 " + flags, "--bot",
                            "b=" + command, **options)

    def lines_of(self, name):
        path = self.dir / name
        return path.read_text().splitlines() if path.exists() else []

    def living(self):
        pids = self.lines_of("pids")
        self.assertGreaterEqual(len(pids), 3)
        return [pid for pid in pids if Path("/proc", pid).exists()]


class Protocols(BotTest):
    def test_the_examples_are_short(self):
        for name in "lines_bot.py", "klickety_bot.py", "plugin.c":
            self.assertLess(len((ROOT / "docs/examples" / name).read_text().splitlines()), 40)

    def test_a_lines_bot_has_one_process_per_worker_and_threads_change_nothing(self):
        flags = "--size 7,9x6 --preview none,cells --games 10 --threads "
        one = self.sweep(flags + "1", f"echo >> starts; {LINES_BOT}; echo >> ends").stdout
        self.assertEqual([(row["games"], row["forfeits"]) for row in rows_of(one)],
                         [("10", "0")] * 4)
        # The first start only checks that it can start.
        self.assertEqual(len(self.lines_of("starts")), 2)
        self.assertEqual(self.sweep(flags + "3", LINES_BOT).stdout, one)

    def test_what_a_lines_bot_is_told(self):
        self.sweep("--rules lines98 --games 2 --threads 1 --max-turns 2",
                   'while read -r line; do echo "$line" >> heard; echo "$line"; done | '
                   + LINES_BOT)
        heard = self.lines_of("heard")
        self.assertEqual([line.split()[0] for line in heard], ["game", "move", "move"] * 2)
        self.assertRegex(heard[0], "^game version=1 width=9 height=9 symbols=7 line=5 spawn=3 "
                         "opening=3 movement=path directions=4 crossing=all preview=cells "
                         "spawn-check=after scoring=lines98 spawn-extra=0 score-by=clear "
                         "extra-move=yes move-check=destination short-round=place min-empty=1 "
                         r"preview-taken=random max-turns=2 seed=\d+$")
        self.assertNotEqual(heard[0], heard[3])
        self.assertRegex(heard[1],
                         r"^move cells=[.A-G]{81} next=([A-G]:\d:\d,?){3} turns=1 score=0$")
        before, after = (dict(field.split("=") for field in line.split()[1:])
                         for line in heard[1:3])
        for symbol, row, col in (spawn.split(":") for spawn in before["next"].split(",")):
            self.assertEqual(after["cells"][9 * int(row) + int(col)], symbol)

    def test_a_bot_is_told_rules_that_are_formulas(self):
        spawn, scoring = "turn >= 2 ? 2 + turn % 3 : 1", "m*m"
        self.tilesim("sweep --strategy b --move-timeout 50 --games 1 --max-turns 6 --line n-1 "
                     "--symbols min(5,2+turn) --bot", "b=tee heard | " + LINES_BOT,
                     "--spawn", spawn, "--scoring", scoring)
        game, *moves = [dict(field.split("=") for field in line.split()[1:])
                        for line in self.lines_of("heard")]
        self.assertEqual([unquote(game[name]) for name in (
            "line", "symbols", "spawn", "spawn-formula", "scoring", "scoring-formula")],
            ["8", "5", "1", spawn, "formula", scoring])
        self.assertEqual("".join(move["round-symbols"] for move in moves), "345555")
        for before, after in zip(moves, moves[1:]):
            self.assertEqual(before["cells"].count(".") - after["cells"].count("."),
                             int(before["round-spawn"]))

    def test_a_bot_hears_nothing_but_its_games(self):
        (self.dir / "board.txt").write_text("0011\n")
        self.sweep("--board board.txt --games 1", "tee -a grids | " + KLICKETY_BOT)
        self.sweep("--games 1 --max-turns 1", "tee -a lines | " + LINES_BOT)
        self.assertEqual(self.lines_of("grids")[0], "0 0 1 1")
        self.assertEqual([line.split()[0] for line in self.lines_of("lines")], ["game", "move"])

    def ends_heard(self, flags, bot):
        (self.dir / "heard").write_text("")
        self.sweep("--size 5 --games 6 --threads 1 --per-game g.csv " + flags,
                   'printf " want  end\\r\\n"; while read -r line; do echo "$line" >> heard; '
                   'echo "$line"; done | ' + bot)
        return [dict(field.split("=") for field in line.split()[1:])
                for line in self.lines_of("heard") if line.startswith("end ")]

    def test_a_bot_that_asks_is_told_how_each_game_ended(self):
        ends = self.ends_heard("--max-turns 25 --line 4", LINES_BOT)
        names = "end", "turns", "moves", "score", "left"
        self.assertEqual([[end[name] for name in names] for end in ends],
                         [[game[name] for name in names] for game in self.read_rows("g.csv")])
        self.assertEqual({end["end"] for end in ends}, {"full", "cap"})
        for end in ends:
            self.assertEqual(25 - end["cells"].count("."), int(end["left"]))
        ends = self.ends_heard("--games 1", "{ echo 0 0 0 0; cat > /dev/null; }")
        self.assertEqual([(end["end"], end["left"]) for end in ends], [("forfeit", "25")])

    def test_with_a_bot_every_strategy_is_timed_by_the_clock(self):
        table = self.tilesim("compare --games 1 --strategy random,b --bot", "b=" + LINES_BOT).stderr
        self.assertRegex(table, "rank .* clock/move")

    def test_a_bot_that_does_not_play_is_noted(self):
        flags = "sweep --games 1 --bot b=yes --strategy "
        self.assertIn("b does not play", self.tilesim(flags + "random").stderr)
        self.assertNotIn("does not play", self.tilesim(flags + "random,b:noise=1").stderr)

    def test_a_klickety_bot_has_one_process_and_one_seed_per_game(self):
        done = self.sweep("--rules codingame --games 3",
                          "echo $TILESIM_SEED >> seeds; " + KLICKETY_BOT)
        self.assertEqual(rows_of(done.stdout)[0]["forfeits"], "0")
        self.assertNotIn("Traceback", done.stderr)
        self.assertEqual(len(set(self.lines_of("seeds")[1:])), 3)

    def test_codingame_s_grid_and_coordinates(self):
        (self.dir / "board.txt").write_text("1 . .\n1 0 0\n")
        done = self.sweep("--board board.txt --games 1",
                          "head -2 > first; echo '0 1 high'; head -2 > second; printf '1 0\\r\\n'")
        self.assertEqual(self.lines_of("first"), ["1 -1 -1", "1 0 0"])
        self.assertEqual(self.lines_of("second"), ["-1 -1 -1", "0 0 -1"])
        self.assertEqual(rows_of(done.stdout)[0]["cleared"], "1")

    def test_published_games_score_as_they_do_on_codingame(self):
        boards = self.reference("samegame-standard.txt")
        games = rows_of(self.reference("samegame-games.csv").read_text())
        # The first start only checks that it can start.
        (self.dir / "moves").write_text("".join("\n" + game["moves_x_y"] for game in games))
        self.tilesim("sweep --rules codingame --strategy b --games 20 --threads 1 --per-game g.csv",
                     "--board", boards, "--move-timeout", 50, "--bot",
                     'b=echo >> starts; printf "%s %s\\n" $(sed -n "$(wc -l < starts)p" moves)')
        self.assertEqual([game["score"] for game in self.read_rows("g.csv")],
                         [game["score_codingame"] for game in games])

    def test_a_bot_joins_the_baselines(self):
        rows = self.rows("sweep --game klickety --games 1 --bot", 'a "b"=yes')
        self.assertEqual([row["strategy"] for row in rows], ["random", "greedy", "tabu", 'a "b"'])

    def test_a_bot_gets_default_signals_and_no_other_descriptor(self):
        self.sweep("--games 1 -o out.csv", "read line; grep SigIgn /proc/self/status > ignored; "
                   "ls /proc/self/fd > fds")
        self.assertFalse(int(self.lines_of("ignored")[0].split()[1], 16) >> signal.SIGPIPE - 1 & 1)
        self.assertEqual(self.lines_of("fds"), ["0", "1", "2", "3"])  # the last is that of ls


class Forfeits(BotTest):
    def forfeits(self, command, cause, timeout=60):
        for game in GAMES:
            with self.subTest(game=game, command=command):
                done = self.sweep(f"{game} --games 2 --threads 2 --move-timeout {timeout} "
                                  "--per-game g.csv", command)
                [row] = rows_of(done.stdout)
                turns = sum(int(played["turns"]) for played in self.read_rows("g.csv"))
                self.assertEqual((row["games"], row["forfeits"], float(row["turns_mean"])),
                                 ("2", "2", turns / 2))
                for index in 0, 1:
                    self.assertRegex(done.stderr, f"b forfeits game {index}: .*{cause}")
                self.assertNotIn("\x1b", done.stderr)

    def later_timeout(self, command):
        """The message of a timeout after the first move, and the --move-timeout of it. It allows
        more time for as long as the machine is too busy for the first."""
        for timeout in 0.05, 0.5, 5:
            notes = self.sweep(f"--board board.txt --games 1 --move-timeout {timeout}",
                               command.format(twice=2 * timeout)).stderr
            if f"within {10 * timeout:g} s" not in notes:
                break
        return notes, timeout

    def test_hangs(self):
        self.forfeits("cat > /dev/null", r"timeout: .* within 0\.2 s", timeout=0.02)

    def test_never_reads(self):
        self.forfeits("sleep 600", "did not read its input", timeout=0.01)

    def test_crashes(self):
        self.forfeits("read line; kill -KILL $$", "crashed with signal 9")
        self.forfeits("read line; exit 3", "exited with status 3")
        self.forfeits("sleep 600 & exit 0", "exited with status 0")

    def test_a_slow_death_is_still_named(self):
        done = self.sweep("--games 1 --move-timeout 60", "read line; exec >&-; sleep 0.7; exit 3")
        self.assertIn("exited with status 3", done.stderr)

    def test_floods(self):
        self.forfeits("cat /dev/zero", "flooded its output")
        self.forfeits("yes", "nonsense, 'y'")
        self.forfeits("yes 0 0 0 0", "illegal move '0 0 0 0'")

    def test_answers_nonsense(self):
        self.forfeits(r"printf '\033[2J%%s\n'", r"nonsense, '\\x1b\[2J%s'")
        self.forfeits("echo", "nonsense, ''")
        self.forfeits("echo 1.5 2 3 4", "nonsense")

    def test_moves_off_the_grid(self):
        self.forfeits("echo 4294967296 0 0 1", "off the grid")
        self.forfeits("echo -1 0 0 0", "off the grid")

    def test_a_sweep_names_the_rules_of_each_forfeit(self):
        notes = self.sweep("--size 7,9 --games 1", "yes").stderr
        self.assertEqual(re.findall(r"forfeits game 0: .* \((.*)\)", notes),
                         ["--rules standard --size 7", "--rules standard --size 9"])

    def test_legal_answers_to_unread_questions_end_when_the_pipe_is_full(self):
        (self.dir / "board.txt").write_text(("01" * 32 + "\n") * 64)
        notes, timeout = self.later_timeout("yes 0 0")
        self.assertIn(f"did not read its input within {timeout} s", notes)

    def test_only_a_first_move_gets_ten_times_as_long(self):
        (self.dir / "board.txt").write_text("0011\n")
        notes, timeout = self.later_timeout("read line; sleep {twice}; echo 0 0; sleep 600")
        self.assertIn(f"within {timeout} s", notes)

    def test_the_first_move_s_time_is_set_apart(self):
        (self.dir / "board.txt").write_text("0011\n")
        flags = "--board board.txt --games 1 --first-move-timeout "
        notes = self.sweep(flags + "60 --move-timeout 0.01",
                           "read line; sleep 0.3; echo 0 0; read line; sleep 600").stderr
        self.assertIn("within 0.01 s (--move-timeout)", notes)
        notes = self.sweep(flags + "0.02", "cat > /dev/null").stderr
        self.assertIn("within 0.02 s (--first-move-timeout)", notes)

    def test_asking_for_the_end_without_end_is_a_timeout(self):
        self.assertIn("timeout", self.sweep("--games 1 --move-timeout 0.01", "yes want end").stderr)

    def test_time_in_which_tilesim_is_stopped_does_not_count(self):
        """The bot stops tilesim for longer than a move may take, and answers after it goes on."""
        (self.dir / "board.txt").write_text("00\n")
        with subprocess.Popen(
                [TILESIM, *"sweep --board board.txt --games 1 --strategy b".split(),
                 "--first-move-timeout", "2", "--bot", "b=read line; read pid < pid; sleep 0.05; "
                 "kill -STOP $pid; sleep 2.1; kill -CONT $pid; sleep 0.05; echo 0 0"],
                cwd=self.dir, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                preexec_fn=lambda: (self.dir / "pid").write_text(f"{os.getpid()}\n")) as run:
            self.assertEqual(rows_of(run.stdout.read())[0]["forfeits"], "0")

    def test_the_next_game_gets_a_new_process_and_a_forfeit_wins_nothing(self):
        once = ("if read line && mkdir crashed 2> /dev/null; then exit 1; fi; "
                '{ echo "$line"; cat; } | ' + LINES_BOT)
        flags = "compare --games 12 --strategy b --move-timeout 50 --by spawn --threads 1 --spawn "
        for more, earned, given in (("2,3", "a", "undecided"), ("3,2", "b", "b"),
                                    ("3,2 --margin 99", "equivalent", "undecided")):
            [pair] = self.rows(flags + more, "--bot", "b=" + LINES_BOT)
            self.assertEqual(pair["verdict"], earned)
            [pair] = self.rows(flags + more, "--bot", "b=" + once)
            (self.dir / "crashed").rmdir()
            self.assertEqual([pair[name] for name in ("forfeits_a", "forfeits_b", "verdict")],
                             ["1", "0", given])
            self.assertEqual(pair["ci_low"] == "", given == "undecided")

    def test_until_decided_does_not_wait_for_a_bot_that_forfeits(self):
        done = self.tilesim("compare --until-decided --strategy b,random --bot b=yes")
        [pair] = rows_of(done.stdout)
        self.assertEqual([pair[name] for name in ("verdict", "stopped_by", "games")],
                         ["b", "forfeit", "32"])
        self.assertRegex(done.stderr, r"1 +random .*\n +2 +b ")


class Refusals(BotTest):
    def test_a_bot_that_cannot_start(self):
        (self.dir / "broken.py").write_text("def\n")
        for game in GAMES:
            for command, cause in (("./absent", "status 127"), ("./broken.py", "status 126"),
                                   (PYTHON + "absent.py", "absent.py"),
                                   (PYTHON + "broken.py", "SyntaxError"),
                                   ("x=$(sleep 0.1); echo late >&2; exit 1", "late")):
                self.refused(f"sweep {game} --strategy b -o out.csv --bot", "b=" + command,
                             saying=["cannot start", cause])
        self.assertEqual(os.listdir(self.dir), ["broken.py"])

    def test_too_few_open_files_are_not_the_bot_s_fault(self):
        def sweep(hard, status):
            return self.sweep(
                "--games 8 --threads 8", LINES_BOT, status=status,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, hard)))

        self.assertEqual(rows_of(sweep(200, 0).stdout)[0]["forfeits"], "0")
        self.assertIn("ulimit -n", sweep(16, 2).stderr)

    def test_flags(self):
        self.refused("sweep --bot cat", saying=["NAME=COMMAND"])
        self.refused("sweep --bot", "python3 bot.py --depth=3", saying=["NAME= missing"])
        self.refused("sweep --bot b=", saying=["NAME=COMMAND"])
        self.refused("sweep --bot =cat", saying=["needs a name"])
        self.refused("sweep --bot a:b=cat", saying=["colon"])
        self.refused("sweep --bot random=cat", saying=["already", "random"])
        self.refused("sweep --bot b=cat --bot b=cat", saying=["already"])
        self.refused("sweep --move-timeout 0", saying=["--move-timeout"])


class NothingIsLeft(BotTest):
    def test_after_a_run(self):
        for game, bot in zip(GAMES, (LINES_BOT, KLICKETY_BOT)):
            self.sweep(f"{game} --games 2", FORKER.replace("read line; ", "") + bot + "; sleep 600")
            self.sweep(f"{game} --games 2", FORKER + "echo nonsense; sleep 600")
            self.assertEqual(self.living(), [])

    def test_after_a_signal(self):
        for command, number in (("sweep", signal.SIGINT), ("compare", signal.SIGTERM),
                                ("sweep", signal.SIGHUP), ("sweep", signal.SIGKILL)):
            with self.subTest(signal=number):
                (self.dir / "asked").write_text("")
                run = subprocess.Popen(
                    [TILESIM, command, "--strategy", "b,random", "--threads", "2", "--move-timeout",
                     "600", "--bot", "b=" + FORKER + "sleep 600"], cwd=self.dir,
                    stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True,
                    # The tests may run under nohup, which tilesim respects.
                    preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
                self.addCleanup(run.kill)
                self.assertTrue(wait_until(lambda: len(self.lines_of("asked")) == 2))
                self.assertGreaterEqual(len(self.living()), 6)
                os.killpg(run.pid, number)
                if number == signal.SIGKILL:
                    self.assertEqual(run.wait(60), -number)
                    wait_until(lambda: not self.living())
                else:
                    self.assertEqual(run.wait(60), 128 + number)
                self.assertEqual(self.living(), [])


if __name__ == "__main__":
    unittest.main()
