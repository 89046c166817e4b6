"""Interrupted runs end with the bytes of an unbroken one."""
import os
import pty
import random
import re
import resource
import shutil
import signal
import subprocess
import time

from cli import TILESIM, CliTest, long_play
from long_run import ENDLESS, FILES, GAMES, OUTPUTS, LongRun


class Resume(LongRun):
    def test_kills_at_random_points_lose_nothing(self):
        chance = random.Random(6)
        sweep = (
            "sweep --size 5..10 --strategy random,greedy,bfs --max-turns 150 --precision 1% "
            f"--games {GAMES * 2 // 3} --resume {OUTPUTS}"
        )
        self.tilesim(sweep)
        whole = self.take()
        for stops, stop in enumerate(
            [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM]
        ):
            child = self.start(f"{sweep} --threads {chance.randint(1, 3)}")
            time.sleep(chance.uniform(0, 0.1))
            child.send_signal(stop)
            message = child.communicate()[1]
            if (self.dir / "s.csv").exists():
                self.assertGreater(stops, 0)
                break
            if stop != signal.SIGKILL:
                self.assertEqual(child.returncode, 128 + stop)
                self.assertIn("--resume", message)
        else:
            self.assertIn("resuming after", self.tilesim(sweep).stderr)
        self.assertEqual(self.take(), whole)

    @long_play
    def test_a_full_disk_loses_nothing(self):
        sweep = f"sweep --size 9,7 --strategy bfs --max-turns 80 --games {GAMES} --resume {OUTPUTS}"
        self.tilesim(sweep)
        whole = self.take()
        (self.dir / "s.csv").write_text("precious")
        room = len(whole[2]) * 9 // 10
        done = self.tilesim(
            f"{sweep} --threads 1",
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        )
        self.assertIn("cannot write g.csv", done.stderr)
        self.assertEqual((self.dir / "s.csv").read_text(), "precious")
        self.assertFalse((self.dir / "g.csv").exists())
        self.tilesim(sweep)
        self.assertEqual(self.take(), whole)

    @long_play
    def test_a_warning_about_an_early_row_outlasts_a_stop(self):
        for words in ("sweep --size 10 --strategy random,expert:depth=1 --games 60",
                      "compare --size 10 --by symbols --symbols 8,9 --strategy "
                      "random,expert:depth=1 --games 40"):
            words += " --threads 1 --resume -o s.csv"
            self.interrupt(words)
            self.assertIn("with so few games", self.tilesim(words).stderr)

    def test_one_endless_game_does_not_delay_a_stop(self):
        child = self.start(
            "sweep --size 9,3 --strategy random --max-turns 1e9 --games 200k -o s.csv"
        )
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        child.communicate(timeout=20)
        self.assertEqual(child.returncode, 130)

    def test_a_second_run_on_the_same_output_is_refused(self):
        child = self.start(ENDLESS)
        self.refused(f"{ENDLESS} --resume", saying=["s.csv is already being written"])
        child.terminate()
        self.assertIn("Progress is saved", child.communicate()[1])

    def test_other_settings_are_refused_and_nothing_is_lost(self):
        self.interrupt(ENDLESS)
        before = {name: (self.dir / name).read_bytes() for name in os.listdir(self.dir)}
        for change, reason in (
            ("--seed 2", "--seed is 1, not 2"),
            ("--size 6", "the rules differ"),
            ("--strategy bfs", "the strategies differ"),
            ("--per-game h.csv", "--per-game is g.csv"),
            ("--explain", "--explain"),
        ):
            self.refused(f"{ENDLESS} --resume {change}", saying=[reason, ENDLESS])
        self.assertEqual(
            {name: (self.dir / name).read_bytes() for name in os.listdir(self.dir)}, before
        )
        self.refused("sweep --resume", saying=["-o FILE"])

    def test_no_other_command_destroys_a_saved_run(self):
        self.tilesim("sweep --games 1 --shard 0/1 -o part")
        self.interrupt(ENDLESS)
        for other in (
            "merge part -o s.csv",
            "compare -o s.csv",
            "tune --target-turns 9 -o s.csv",
            "sweep -o t.csv --per-game g.csv",
        ):
            self.refused(other, saying=["unfinished sweep"])
        self.refused("merge part -o part", saying=["would overwrite"])
        self.refused("sweep -o t.csv --per-game t.csv.resume", saying=["unfinished runs"])
        self.assertIn("resuming after", self.start(f"{ENDLESS} --resume").stderr.readline())

    def test_a_copy_of_its_folder_resumes(self):
        self.interrupt(ENDLESS)
        self.dir = shutil.copytree(self.dir, self.dir / "copy", symlinks=True)
        self.assertIn("resuming after", self.start(f"{ENDLESS} --resume").stderr.readline())

    def test_damage_is_never_trusted(self):
        self.interrupt(ENDLESS)
        for name in ("s.csv.resume", "g.csv.partial"):
            sound = (self.dir / name).read_bytes()
            for damaged in (b"", sound[:-1], sound[:40] + bytes([sound[40] ^ 1]) + sound[41:]):
                (self.dir / name).write_bytes(damaged)
                self.refused(f"{ENDLESS} --resume", saying=[name, "damaged"])
                if name.endswith(".resume"):
                    self.refused(ENDLESS, saying=[name, "damaged"])
                    self.assertEqual((self.dir / name).read_bytes(), damaged)
            (self.dir / name).write_bytes(sound)


class OtherCommands(LongRun):
    def resumes(self, words, names):
        """Stopped in three ways, the command ends with the files of an unbroken run."""
        words += " --resume --threads 1 -o s.csv"
        self.tilesim(words, "--threads", 2)
        whole = self.take(names)
        (self.dir / "s.csv").write_text("precious")
        stops = 0
        for stop in signal.SIGINT, signal.SIGKILL, signal.SIGTERM:
            child = self.start(words)
            child.send_signal(stop)
            child.communicate()
            if (self.dir / "s.csv").read_text() != "precious":
                break
            stops += 1
        self.assertGreater(stops, 0)
        done = self.tilesim(words)
        self.assertEqual(self.take(names), whole)
        return done

    def test_compare(self):
        done = self.resumes(
            f"compare --size 10,9 --strategy random,bfs,greedy --games {GAMES // 2} "
            "--per-game g.csv", (*FILES, "s.summary.csv"))
        self.assertEqual(done.stdout.count("a outlasts b"), 2)

    @long_play
    def test_compare_that_stops_early_and_has_lifetimes(self):
        self.resumes("compare --strategy random --by size --size 6,5,4,7 --until-decided "
                     f"--max-turns 150 --lifetime-budget {GAMES * 500}",
                     ("s.csv", "s.summary.csv"))

    @long_play
    def test_tune(self):
        self.resumes(f"tune --size 8..10 --symbols 6..8 --strategy greedy --games {GAMES} "
                     "--target-turns 30..80 --ceiling 300 --save-rules r", ("s.csv", "r"))

    @long_play
    def test_tune_each(self):
        self.resumes(f"tune --each size --size 8..10 --spawn 1..5 --games {GAMES} --save-rules r "
                     "--strategy greedy --stronger none --target-moves 60..70", ("s.csv", "r"))

    @long_play
    def test_campaign(self):
        self.resumes(f"levels --campaign 6 --size 5,6 --symbols 3 --games {GAMES * 2} "
                     "--save-boards b", ("s.csv", "b"))

    def test_solve(self):
        self.resumes("solve --rules samegame --games 10 --nodes 100k", ["s.csv"])

    def test_levels(self):
        self.resumes(f"levels --size 8 --symbols 3 --deal 20 --games {GAMES * 3} --save-boards b",
                     ("s.csv", "b"))

    def test_a_half_searched_board_is_marked_and_takes_no_name(self):
        (self.dir / "m").write_text("precious")
        words = "solve --seconds 600 --rules samegame -o s.csv --save-moves m".split()
        child = subprocess.Popen([TILESIM, *words],
                                 cwd=self.dir, stderr=subprocess.PIPE, text=True)
        self.addCleanup(child.kill)
        while not (self.dir / "s.csv.partial").exists() and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        self.assertIn("s.csv.partial", child.communicate()[1])
        self.assertEqual((self.dir / "m").read_text(), "precious")
        self.assertFalse((self.dir / "s.csv").exists())
        self.assertEqual([row["stopped_by"] for row in self.read_rows("s.csv.partial")],
                         ["interrupted"])

    def test_other_settings_are_refused(self):
        words = "compare --size 5 --strategy random,greedy --max-turns 50 --games 1G -o s.csv"
        self.interrupt(words)
        self.refused(f"{words} --resume --margin 1", saying=["--margin is 0, not 1"])
        self.refused(f"{words} --resume --metric score", saying=["--metric is turns"])
        self.refused(f"{words} --resume".replace("compare", "sweep"), saying=["It was", words])
        for command in "compare", "tune --target-turns 9", "solve", "levels":
            self.refused(f"{command} --resume", saying=["-o FILE"])


class Progress(CliTest):
    def test_a_long_game_shows_its_turn(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        words = "sweep --size 3 --strategy random --max-turns 1e9 --games 4"
        with subprocess.Popen([TILESIM, *words.split()], stdout=subprocess.DEVNULL,
                              stderr=theirs) as child:
            os.close(theirs)
            shown = b""
            while b"games" not in shown:
                shown += os.read(ours, 4096)
            child.terminate()
        self.assertRegex(shown.decode(), r"at turn [1-9].* 0 games")

    def test_a_forecast_counts_only_what_it_knows(self):
        done = self.tilesim("sweep --size 3 --strategy random --max-turns 1e9 --threads 8",
                            "--dry-run", env={**os.environ, "OMP_THREAD_LIMIT": "1"})
        self.assertIn("on 1 thread: up to", done.stdout)


class Inputs(LongRun):
    """No output replaces an input, and an input that has changed is noticed."""

    def setUp(self):
        super().setUp()
        (self.dir / "bot.sh").write_text("echo started >>bot.log\n")

    def test_an_output_may_not_replace_an_input(self):
        self.tilesim("sweep --games 2 --shard 0/1 -o 0.shard --per-game g0.csv")
        self.tilesim("sweep --games 2 -o s.csv")
        (self.dir / "bot.sh").write_text("exit\n")
        (self.dir / "link").symlink_to("bot.sh")
        (self.dir / "t.resume.partial").write_text("AB\n")
        self.tilesim("sweep --game klickety --games 1 --board t.resume.partial -o t")
        self.assertTrue((self.dir / "t.resume.partial").exists())
        before = {path: path.read_bytes() for path in self.dir.iterdir()}
        for words in (["merge 0.shard --per-game g0.csv -o m.csv"], ["merge . -o g0.csv"],
                      ["report s.csv -o s.survival.csv"], ["report s.csv -o s.run.json"],
                      ["sweep -o bot.sh --bot", "b=sh bot.sh"],
                      ["compare -o c.csv --per-game link --bot", "b=cd . && sh './bot.sh' 2>&1"],
                      ["replay -o bot.sh --bot", "b=sh -c 'sh bot.sh'"]):
            self.refused(*words, saying=["would overwrite an input"])
        self.assertEqual({path: path.read_bytes() for path in self.dir.iterdir()}, before)

    def test_a_bots_script_is_part_of_a_run_and_its_log_is_not(self):
        def play(part, *more, status=0):
            return self.tilesim(f"sweep --strategy b --games 2 --shard {part}/2 -o {part}.shard",
                                "--bot", "b=sh bot.sh bot.log 2>>err.log", *more, status=status)

        play(0)
        play(1)
        self.tilesim("merge .")
        self.assertIn("already finished", play(0, "--resume").stderr)
        (self.dir / "bot.sh").write_text("exit\n")
        self.assertIn("script", play(0, "--resume", status=2).stderr)
        play(1)
        self.refused("merge .", saying=["another run", "script"])

    def test_a_script_is_found_however_it_is_named(self):
        variables = {**os.environ, "BOTS": str(self.dir), "PATH": f"{self.dir}/bin:{os.defpath}"}
        words = "sweep --strategy random --games 1 --shard 0/1 -o 0.shard --resume --bot"
        for name, command in (("bot.sh", "sh $BOTS/bot.sh"), ("bot.sh", 'sh "${BOTS}/bot.sh"'),
                              ("bot.sh", "bash -ec 'sh bot.sh'"), ("bin/mine", "mine --fast"),
                              ("a/b.py", "python3 -m a.b"), ("c/__main__.py", "python3 -u -m c"),
                              ("d.js", "node d"), ("E.class", "java -cp . E")):
            (self.dir / "0.shard").unlink(missing_ok=True)
            (self.dir / name).parent.mkdir(exist_ok=True)
            (self.dir / name).write_text("#!/bin/sh\n")
            self.tilesim(words, f"b={command}", env=variables)
            (self.dir / name).write_text("#!/bin/sh\nexit\n")
            self.refused(words, f"b={command}", saying=["script"], env=variables)


class DiskSpace(CliTest):
    def test_per_move_says_its_size_first(self):
        words = "sweep --strategy random --per-move m.npy -o s.csv --games"
        said = re.search(r"will write about ([\d.]+)MB", self.tilesim(words, 2000).stderr)
        self.assertAlmostEqual(float(said[1]) * 1e6 / (self.dir / "m.npy").stat().st_size, 1,
                               delta=0.1)
        self.refused(words, "1e12", saying=["--per-move would write", "has room for"])

    def test_a_file_size_limit_is_an_error_in_every_command(self):
        for words in "replay -o out", "advise --help", "list":
            with open(self.dir / "stdout", "w") as file:
                done = subprocess.run(
                    [TILESIM, *words.split()], cwd=self.dir, stdout=file, stderr=subprocess.PIPE,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
            self.assertEqual(done.returncode, 1)
            self.assertIn(b"cannot write", done.stderr)

    def test_a_merge_that_runs_out_of_room_has_failed_on_good_input(self):
        self.tilesim("sweep --size 5..30 --strategy random --games 1 --shard 0/1 -o 0.shard")
        done = self.tilesim(
            "merge 0.shard -o out", status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
        self.assertIn("cannot write", done.stderr)
