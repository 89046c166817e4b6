"""Interrupted and sharded runs end with the bytes of an unbroken one."""
import os
import pty
import random
import re
import resource
import shlex
import shutil
import signal
import subprocess
import time

from cli import ROOT, SANITIZED, TILESIM, CliTest, long_play

FILES = ("s.csv", "s.survival.csv", "g.csv")
OUTPUTS = "-o s.csv --per-game g.csv"
ENDLESS = f"sweep --strategy random --size 5 --games 5M {OUTPUTS}"
GAMES = 500 if SANITIZED else 3000  # long enough to be interrupted


class LongRun(CliTest):
    def take(self, names=FILES):
        """The finished files, which are then removed. Nothing unfinished may be left."""
        self.assertEqual(
            [n for n in os.listdir(self.dir) if n.endswith((".partial", ".resume"))], []
        )
        found = [(self.dir / name).read_bytes() for name in names]
        for name in names:
            (self.dir / name).unlink()
        return found

    def start(self, words):
        """Starts a run, and returns once it has saved progress anew or has ended. Saves fall due
        by the clock, so the run is held still for most of its first seconds: on a fast machine too,
        the first save then comes early in its work."""
        before = self.saved()
        child = subprocess.Popen(
            [TILESIM, *words.split()], cwd=self.dir, stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE, text=True,
        )
        self.addCleanup(child.stderr.close)
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)
        held_until = time.monotonic() + 3
        while child.poll() is None and self.saved() in (before, None):
            if time.monotonic() < held_until:
                child.send_signal(signal.SIGSTOP)
                time.sleep(0.03)
                child.send_signal(signal.SIGCONT)
            time.sleep(0.003)
        return child

    def saved(self):
        try:
            return (self.dir / "s.csv.resume").read_bytes()
        except FileNotFoundError:
            return None

    def interrupt(self, words):
        child = self.start(words)
        child.terminate()
        child.communicate()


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


class Shards(LongRun):
    def play(self, flags, parts, command="sweep"):
        for part in range(parts):
            self.tilesim(
                f"{command} {flags} --shard {part}/{parts} -o {part}.shard --per-game {part}.csv"
            )

    def test_merged_shards_are_one_machines_bytes(self):
        for flags, names in (
            (
                "--size 4..7 --strategy random,greedy --games 101 --max-turns 90 --explain",
                (*FILES, "s.explain.csv"),
            ),
            ("--size 5,6,9 --strategy random --precision 4%", FILES),
            ("--game klickety --games 2", FILES),
            ("--rules samegame --kde-game 1..4 --games 30", FILES),
        ):
            self.tilesim(f"sweep {flags} {OUTPUTS}")
            whole = self.take(names)
            self.play(flags, 3)
            self.tilesim(f"merge 2.shard 0.shard 1.shard {OUTPUTS}")
            self.assertEqual(self.take(names), whole, flags)

    def test_merged_comparisons_are_one_machines_bytes(self):
        names = (*FILES, "s.summary.csv")
        for flags in (
            "--size 5,9 --strategy random,greedy,bfs --games 101 --max-turns 90 --margin 5%",
            "--size 3 --max-turns 1 --strategy random:stream=0..15 --games 8300",
            "--strategy random --by size --size 5,6,7 --spawn 2,n-3 --until-decided --games 500",
            "--size 5,6,9 --strategy random,random:stream=1 --precision 4%",
            "--size 4,5 --strategy random,greedy --max-turns 60 --games 20 --lifetime-budget 20k",
            "--game klickety --metric left --games 2",
            "--rules samegame --kde-game 1..4 --games 30 --metric score",
        ):
            tables = self.tilesim(f"compare {flags} {OUTPUTS}").stdout
            whole = self.take(names)
            self.play(flags, 3, "compare")
            merged = self.tilesim(f"merge 2.shard 0.shard 1.shard {OUTPUTS}").stdout
            self.assertEqual(self.take(names), whole, flags)
            self.assertEqual(*([line.split() for line in text.splitlines() if line[-2:] not in
                                ("ns", "us", "ms")] for text in (merged, tables)))
        again = self.tilesim(f"compare {flags} --shard 0/3 -o 0.shard --resume")
        self.assertIn("already finished", again.stderr)
        self.tilesim("sweep --rules samegame --kde-game 1..4 --games 30 --shard 0/3 -o 0.shard")
        self.refused("merge 2.shard 0.shard 1.shard", saying=["0.shard", "another run"])

    def test_more_shards_than_open_files(self):
        flags = "--strategy random --games 100"
        self.tilesim(f"sweep {flags} {OUTPUTS}")
        whole = self.take()
        self.play(flags, 24)
        self.tilesim(f"merge . {OUTPUTS}",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)))
        self.assertEqual(self.take(), whole)

    def test_shards_share_each_combination_evenly(self):
        self.play("--size 3,9 --strategy random --games 10 --max-turns 5", 4)
        for part in range(4):
            widths = [row["width"] for row in self.read_rows(f"{part}.csv")]
            self.assertLessEqual({widths.count("3"), widths.count("9")}, {2, 3})

    def test_an_interrupted_shard_resumes(self):
        flags = f"sweep --size 9,7 --strategy bfs --max-turns 80 --games {GAMES}"
        self.interrupt(f"{flags} --shard 0/1 -o s.csv --threads 1")
        self.tilesim(f"{flags} --shard 0/1 -o s.csv --resume")
        self.assertEqual(self.tilesim("merge s.csv").stdout, self.tilesim(flags).stdout)
        again = "--shard 0/1 -o s.csv --resume"
        self.assertIn("already finished", self.tilesim(f"{flags} {again}").stderr)
        self.refused(f"{flags} --games 1 {again}", saying=[f"--games is {GAMES}, not 1"])

    def test_merge_names_what_is_wrong(self):
        self.play("--games 6", 3)
        self.tilesim("sweep --games 6 --seed 2 --shard 2/3 -o other.shard")
        self.tilesim("sweep --games 6 --shard 2/4 -o quarter.shard")
        sound = (self.dir / "2.shard").read_bytes()
        (self.dir / "cut.shard").write_bytes(sound[:-9])
        (self.dir / "flipped.shard").write_bytes(
            sound[:-20] + bytes([sound[-20] ^ 4]) + sound[-19:]
        )
        for last, *saying in (
            ("", "missing", "2/3"),
            ("1.shard", "1/3 is repeated"),
            ("cut.shard", "cut.shard is damaged"),
            ("flipped.shard", "flipped.shard is damaged"),
            ("other.shard", "other.shard", "--seed is 2, not 1"),
            ("quarter.shard", "quarter.shard", "one of 4"),
            ("0.csv", "0.csv is no shard"),
            ("none.shard", "cannot read none.shard"),
        ):
            self.refused(f"merge 0.shard 1.shard {last} -o s.csv", saying=saying)
        (self.dir / "1.csv").write_text((self.dir / "1.csv").read_text().replace("full", "fool"))
        self.refused(f"merge 0.shard 1.shard 2.shard {OUTPUTS}", saying=["1.csv", "damaged"])
        self.assertFalse((self.dir / "s.csv").exists())
        self.refused("sweep --shard 3/3 -o x", saying=["--shard", "0 to N-1"])

    def test_levels_and_solve_shard_by_board(self):
        for words, flag in (("levels --size 5 --symbols 3 --deal 7 --games 20", "--save-boards"),
                            ("levels --kde-game 1,2 --games 5 --strategy random", "--save-boards"),
                            ("solve --size 6 --index 2 --games 5 --nodes 9k", "--save-moves")):
            self.tilesim(f"{words} -o s.csv {flag} saved")
            whole = self.take(("s.csv", "saved"))
            for part in range(3):
                self.tilesim(f"{words} --shard {part}/3 -o {part}.shard")
            self.tilesim(f"merge . -o s.csv {flag} saved")
            self.assertEqual(self.take(("s.csv", "saved")), whole, words)
        self.assertEqual(whole[1].decode().splitlines()[::2], [f"# index {i}" for i in range(2, 7)])
        self.refused("merge . --per-game g.csv", saying=["--per-game", "shards of solve"])

    def test_merge_runs_no_code_that_a_shard_names(self):
        (self.dir / "bot.sh").write_text("echo >>ran\n")
        (self.dir / "p.c").write_text(
            (ROOT / "docs/examples/plugin.c").read_text() + "#include <stdio.h>\n"
            '__attribute__((constructor)) static void mark(void) { fclose(fopen("ran", "a")); }\n')
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-shared", "-fPIC", "p.c", "-o",
                        "p.so", f"-I{ROOT}/strategies"], cwd=self.dir, check=True)
        players = "--plugin", "p.so", "--bot", "b=sh bot.sh"
        for words in "levels --deal 3", "sweep --game klickety", "compare --game klickety":
            words += " --size 4 --symbols 2 --games 3"
            whole = self.tilesim(words, *players).stdout
            for part in range(2):
                self.tilesim(f"{words} --shard {part}/2 -o {part}.shard", *players)
            (self.dir / "ran").unlink()
            self.assertEqual(self.tilesim("merge .").stdout, whole)
            self.assertFalse((self.dir / "ran").exists(), words)
            for name in "bot.sh", "p.so":
                self.refused(f"merge . -o {name}", saying=["would overwrite an input"])

    def test_a_sweep_merges_without_its_inputs(self):
        (self.dir / "b.txt").write_text("ABB\nAAB\n")
        (self.dir / "r.rules").write_text("game = klickety\nscoring = m*m\n")
        flags = "--rules r.rules --board b.txt --games 4"
        whole = self.tilesim(f"sweep {flags}").stdout
        self.play(flags, 2)
        self.refused("merge . -o r.rules", saying=["would overwrite an input"])
        for name in "b.txt", "r.rules":
            (self.dir / name).unlink()
        self.assertEqual(self.tilesim("merge .").stdout, whole)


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
