"""What each release stored opens whole. The samples are as it wrote them, and are never made again.

Each folder under interrupted/ and shards/ has the run's command, and as whole.csv what the same
release wrote when nothing stopped the run.
"""
import shlex
import shutil

from cli import ROOT, CliTest

RELEASED = ROOT / "tests" / "released"

# Methods that a release may improve, unlike the games and their sums.
METHODS = ("ci_low", "ci_high", "per_death", "log_rank_p", "death_rate_ratio", "stopped_by")


class Sample(CliTest):
    def open(self, folder):
        """Copies a sample into an empty self.dir, and returns the words of its command."""
        shutil.rmtree(self.dir)
        shutil.copytree(RELEASED / folder, self.dir)
        command = self.dir / "command.txt"
        return shlex.split(command.read_text()) if command.exists() else []

    def assert_as_released(self, name, whole="whole.csv", but=()):
        for row, released in zip(self.read_rows(name), self.read_rows(whole), strict=True):
            self.assertNotIn(None, [*row, *row.values()], "a row and the header differ in length")
            kept = [key for key in released if not key.endswith((*METHODS, *but))]
            self.assertEqual({key: row[key] for key in kept}, {key: released[key] for key in kept})

    def outputs(self):
        names = "s.csv", "s.summary.csv", "s.survival.csv", "s.explain.csv", "g.csv", "m.npy"
        return {name: (self.dir / name).read_bytes() for name in names
                if (self.dir / name).exists()}


class Interrupted(Sample):
    def resume(self, name, today=(), but=()):
        """The run ends with the files that an unbroken one writes with the flags `today` added."""
        words = self.open(f"interrupted/{name}")
        notes = self.tilesim("", *words, "-o", "s.csv", "--resume").stderr
        self.assertIn("resuming after", notes)
        self.assertEqual([*self.dir.glob("*.partial"), *self.dir.glob("*.resume")], [])
        self.assert_as_released("s.csv", but=but)
        resumed = self.outputs()
        self.tilesim("", *words, *today, "-o", "s.csv")
        self.assertEqual(resumed, self.outputs())
        return notes

    def test_each_command_goes_on(self):
        for name in "1.1-sweep-logs", "1.1-levels", "1.2-sweep", "1.2-compare", "1.2-solve":
            with self.subTest(name):
                self.resume(name)

    def test_a_run_keeps_its_metric(self):
        self.resume("1.1-sweep-precision", ["--metric", "turns"])
        notes = self.resume("1.1-compare", ["--metric", "turns"])
        self.assertRegex(notes, r"tilesim: [1-7] games? in")

    def test_a_spawn_below_one_stays_one(self):
        notes = self.resume("1.1-sweep-spawn", ["--spawn", "max(1, turn%2?0:3)"], ["formulas"])
        self.assertNotIn("50k games", notes)

    def test_capped_games_that_paid_a_penalty_are_played_again(self):
        self.resume("1.1-sweep-penalty", but=["score_mean", "score_sd"])

    def test_solved_boards_are_not_searched_again(self):
        words = self.open("interrupted/1.1-solve")
        marked = self.read_rows("s.csv")[0]["nodes"]
        (self.dir / "s.csv").write_text((self.dir / "s.csv").read_text().replace(marked, "77", 1))
        self.tilesim("", *words, "-o", "s.csv", "--resume")
        self.assertEqual(self.read_rows("s.csv")[0]["nodes"], "77")
        self.assertEqual([row["stopped_by"] for row in self.read_rows("s.csv")], ["budget"] * 6)
        self.assert_as_released("s.csv", but=["nodes"])

    def test_the_files_of_much_work_are_kept(self):
        words = self.open("interrupted/1.1-long")
        self.refused("", *words, "-o", "s.csv", saying=["Add --resume"])
        self.tilesim("", *words, "-o", "s.csv", "--resume")
        self.assert_as_released("s.csv")
        for name in "s.csv.resume", "s.csv.partial":
            self.assertEqual((self.dir / f"{name}.old").read_bytes(),
                             (RELEASED / "interrupted/1.1-long" / name).read_bytes())

    def test_the_first_resume_files(self):
        self.open("1")
        self.tilesim("sweep --size 5,6 --strategy random --games 150k --max-turns 40 --resume "
                     "-o s.csv")
        self.assert_as_released("s.csv")
        self.open("resume-2")
        self.tilesim("compare --size 9,10 --strategy greedy,bfs --games 600 --resume -o c.csv")
        self.assert_as_released("c.csv", "whole-c.csv")
        tune = ("tune --size 8..10 --symbols 6,7 --strategy greedy --target-turns 30..80 "
                "--games 2k -o t.csv")
        self.assertIn("resuming after", self.tilesim(f"{tune} --resume").stderr)
        self.assertEqual({(row["width"], row["symbols"]) for row in self.read_rows("t.csv")},
                         {(row["width"], row["symbols"]) for row in self.read_rows("whole-t.csv")})


class Shards(Sample):
    def merge(self, folder, *flags, but=()):
        self.open(folder)
        (self.dir / "s.csv.resume").unlink(missing_ok=True)
        notes = self.tilesim("merge . -o s.csv", *flags).stderr
        self.assert_as_released("s.csv", but=but)
        return notes

    def test_each_kind_merges(self):
        for folder in ("1", "compare-shard-1", "shards/1.1-compare", "shards/1.1-no-rival",
                       "shards/1.2-compare", "shards/1.2-levels", "shards/1.2-solve"):
            with self.subTest(folder):
                self.assertNotIn("played again", self.merge(folder))

    def test_per_game_rows_get_todays_columns(self):
        for name in "1.0-sweep", "1.1-sweep", "1.2-sweep":
            with self.subTest(name):
                self.merge(f"shards/{name}", "--per-game", "g.csv")
                merged = self.outputs()
                self.assert_as_released("g.csv", "whole-games.csv")
                self.tilesim((self.dir / "command.txt").read_text(), "-o", "s.csv", "--per-game",
                             "g.csv")
                self.assertEqual(merged, self.outputs())

    def test_a_shard_of_today_joins_an_old_one(self):
        words = self.open("shards/1.1-sweep")
        self.tilesim("", *words, "--shard", "1/2", "-o", "1.shard")
        self.assertEqual(self.tilesim("merge .").stdout, self.tilesim("", *words).stdout)

    def test_a_spawn_below_one_stays_one(self):
        self.merge("shards/1.1-spawn", but=["formulas"])
        self.assertEqual(self.read_rows("s.csv")[0]["formulas"], "spawn=max(1, turn%2?0:3)")
        self.tilesim("", *self.open("shards/1.1-spawn"), "--shard", "1/2", "-o", "1.shard")
        self.refused("merge .", saying=["another run", "max(1, ...)"])

    def test_capped_games_that_paid_a_penalty_are_played_again(self):
        words = self.open("shards/1.1-penalty")
        self.assertEqual(self.tilesim("merge .").stdout, self.tilesim("", *words).stdout)

    def test_forfeits_gain_nothing(self):
        self.open("shards/1.1-forfeits")
        row, = self.rows("merge .")
        self.assertEqual([row[key] for key in ("games", "forfeits", "turns_mean", "left_mean")],
                         ["4", "4", "0", "81"])

    def test_a_hard_opening_is_played_again(self):
        words = self.open("shards/1.1-opening")
        self.assertEqual(self.tilesim("merge .").stdout, self.tilesim("", *words).stdout)

    def test_a_comparison_with_a_lone_side_does_not_run_its_bot(self):
        self.open("shards/1.1-no-rival-bot")
        self.assertEqual([row["games"] for row in self.rows("merge .")], ["2", "2"])
        self.assertFalse((self.dir / "ran").exists())
