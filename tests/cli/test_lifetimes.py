"""sweep --lifetimes: against known truths, and the same bytes however it is run."""
import math
import os
import resource
import signal
import subprocess
import sys
import time
import unittest

from cli import ROOT, SANITIZED, TILESIM, CliTest, long_play, rows_of

COLUMNS = ["lifetime", "lifetime_ci_low", "lifetime_ci_high", "lifetime_by"]
FEW = "--games 20 --max-turns 100"
# These two lifetimes come from solving the whole Markov chain.
SHORT, SHORT_TURNS = "--strategy random --line 2 --spawn 1 --size 3 --symbols 5", 1589.68
LONG, LONG_TURNS = "--strategy random --line 2 --spawn 1 --size 4x3 --symbols 4", 8.716e6
MIXED = (f"sweep --size 3,5,7,9 --strategy random,greedy {FEW} --lifetime-budget 100k "
         "--preview none,cells")
RELEASED = ROOT / "tests" / "released" / "2"


def ends(row):
    return float(row["lifetime_ci_low"]), float(row["lifetime_ci_high"] or "inf")


class Lifetimes(CliTest):
    def one(self, flags, *more):
        (row,) = self.rows(f"sweep {flags}", *more)
        return row

    def assert_covers(self, row, truth, slack=1.1):
        low, high = ends(row)
        self.assertTrue(low / slack <= truth <= high * slack, f"{truth} is not in {low}..{high}")


class Numbers(Lifetimes):
    def test_an_uncapped_row_has_its_mean(self):
        row = self.one("--strategy greedy --games 50 --lifetimes")
        self.assertEqual([row[name] for name in COLUMNS],
                         [row["turns_mean"], row["turns_ci_low"], row["turns_ci_high"], "games"])

    def test_the_other_columns_stay_and_the_note_points_here(self):
        plain = self.tilesim(f"sweep {LONG} {FEW}")
        self.assertIn("--lifetimes", plain.stderr)
        self.assertNotIn("lifetime", plain.stdout)
        row = self.one(f"{LONG} {FEW} --lifetime-budget 50k")
        self.assertEqual({k: v for k, v in row.items() if k not in COLUMNS},
                         self.one(f"{LONG} {FEW}"))

    @long_play
    def test_exact_lifetimes_are_found(self):
        for flags, truth, kind in (SHORT, SHORT_TURNS, "games"), (LONG, LONG_TURNS, "splitting"):
            row = self.one(f"{flags} {FEW} --lifetime-budget 1M")
            self.assertEqual(row["lifetime_by"], kind)
            self.assert_covers(row, truth, 1)
            self.assertLess(ends(row)[1] / ends(row)[0], 1.5)

    @long_play
    def test_intervals_and_bounds_hold_on_a_small_budget(self):
        rows = [self.one(f"{LONG} {FEW} --lifetime-budget {budget} --seed {seed} --threads 1")
                for budget in ("40k", "150k") for seed in range(20)]
        self.assertGreaterEqual(sum(low <= LONG_TURNS <= high for low, high in map(ends, rows)), 36)
        self.assertEqual({row["lifetime_by"] for row in rows}, {"splitting", "bound"})

    @long_play
    def test_early_deaths_count(self):
        """Half of these games die in their crowded opening, and the rest last for long."""
        flags = f"--strategy greedy --size 8 {FEW} --lifetime-budget 1500k"
        crowded = f"{flags} --opening 52"
        died = self.one("--strategy greedy --size 8 --opening 52 --games 4k --max-turns 300")
        survive = int(died["censored"]) / 4000
        self.assertLess(survive, 0.6)
        self.assert_covers(self.one(crowded), survive * 27500)

    @long_play
    def test_rules_that_get_harder_are_not_taken_for_steady(self):
        flags = ["--strategy", "greedy", "--size", "5", "--spawn", "1+floor(turn/3000)"]
        truth = float(self.one("--games 30 --max-turns 1M", *flags)["turns_mean"])
        row = self.one(f"{FEW} --lifetime-budget 400k", *flags)
        self.assertEqual(row["lifetime_by"], "games")
        self.assert_covers(row, truth)
        row = self.one(f"{FEW} --lifetime-budget 30k", *flags)
        self.assertEqual(row["lifetime_by"], "bound")
        self.assertTrue(1000 < ends(row)[0] < truth)
        late = self.one(f"{FEW} --lifetime-budget 100k --size 3 --strategy random --symbols",
                        "turn<1e6?3:9")
        self.assertEqual(late["lifetime_by"], "bound")
        self.assertLess(ends(late)[0], 1e6)

    def test_a_symbol_that_is_dealt_no_more_allows_no_single_rate(self):
        """In 42% of games the fourth symbol never comes, and then the grid cannot fill."""
        row = self.one(f"{FEW} --lifetime-budget 400k --size 3 --strategy random --symbols",
                       "turn<3?4:3")
        self.assertEqual(row["lifetime_by"], "bound")

    def test_games_that_all_end_soon_after_the_run_in_are_played_whole(self):
        """Their mean is 101.3 turns."""
        row = self.one("--size 9 --strategy bfs --games 50 --max-turns 100 --lifetimes "
                       "--lifetime-budget 200k --seed 14")
        self.assert_covers(row, 101.3, slack=1)
        self.assertLess(ends(row)[1], 1.1 * ends(row)[0])

    def test_a_table_shows_the_gap_to_a_game_that_never_ends(self):
        shown = self.terminal_shows("compare --rules freemove --size 3 --strategy random,greedy "
                                    f"{FEW} --lifetime-budget 300k")
        self.assertRegex(shown, r"random +greedy +-inf +- +0\.0 +- ")

    @long_play
    def test_a_climb_that_is_too_steep_still_gives_a_high_bound(self):
        row = self.one(f"--rules freemove --size 6 --strategy bfs {FEW} --lifetime-budget 3M")
        self.assertEqual(row["lifetime_by"], "bound")
        self.assertGreater(ends(row)[0], 1e9)

    def test_precision_stops_sooner(self):
        row = self.one(f"{SHORT} {FEW} --lifetime-budget 1G --precision 20%")
        self.assertLess(ends(row)[1], 1.2 * float(row["lifetime"]))
        self.assert_covers(row, SHORT_TURNS)

    def test_a_board_is_the_opening(self):
        (self.dir / "b.txt").write_text("AB.\nCDE\n.A.\n")
        flags = "--game lines --board b.txt --strategy random --line 2 --spawn 1 --symbols 5"
        truth = float(self.one(f"{flags} --games 1k --max-turns 1M")["turns_mean"])
        self.assert_covers(self.one(f"{flags} {FEW} --lifetime-budget 200k"), truth)


class Proofs(Lifetimes):
    def proof(self, flags):
        done = self.tilesim(f"sweep {flags} {FEW} --lifetime-budget 2M")
        self.assertIn(",inf,inf,inf,proof,", done.stdout)
        return done.stderr

    def test_a_grid_that_cannot_fill(self):
        self.assertIn("a full grid cannot exist", self.proof("--size 3 --strategy random"))

    def test_a_strategy_that_never_lets_it(self):
        note = self.proof("--rules freemove --size 4 --strategy greedy")
        self.assertIn("no round leaves more than 5 symbols", note)

    def test_a_game_that_outlives_the_last_spawn(self):
        self.assertIn("may last for ever", self.proof("--size 4 --line 4 --strategy random "
                                                      "--spawn turn<9?2:0"))

    def test_what_can_end_gets_none(self):
        for strategy in "random", "greedy:noise=0.0001":
            row = self.one(f"--rules freemove --size 3 --strategy {strategy} {FEW} "
                           "--lifetime-budget 200k")
            self.assertIn(row["lifetime_by"], ("splitting", "bound"))
            self.assertTrue(math.isfinite(ends(row)[0]))


class Bots(Lifetimes):
    BOT = ["--bot", f"step={sys.executable} {ROOT / 'docs' / 'examples' / 'lines_bot.py'}"]
    FLAGS = "--line 2 --spawn 1 --size 3 --symbols 6 --games 20 --max-turns 20 --precision 40%"

    def test_a_bot_plays_whole_games(self):
        row = self.one(f"{self.FLAGS} --symbols 9 --lifetime-budget 3k --strategy step", *self.BOT)
        self.assertNotEqual(row["lifetime_by"], "splitting")
        self.assertGreater(ends(row)[0], 20)

    @long_play
    def test_only_a_memoryless_bot_is_forked(self):
        truth = float(self.one("--line 2 --spawn 1 --size 3 --symbols 6 --games 100 "
                               "--strategy step", *self.BOT)["turns_mean"])
        for strategy, kind in ("step", "games"), ("step:memoryless=1", "splitting"):
            row = self.one(f"{self.FLAGS} --lifetime-budget 90k --strategy {strategy}", *self.BOT)
            self.assertEqual(row["lifetime_by"], kind)
            self.assert_covers(row, truth, 1.2)
            self.assertGreater(ends(row)[0], truth / 2)


class Running(Lifetimes):
    def test_threads_kernels_and_shards_change_no_byte(self):
        whole = self.tilesim(f"{MIXED} --threads 1").stdout
        self.assertEqual(self.tilesim(f"{MIXED} --threads 3").stdout, whole)
        one = f"--size 5 --strategy random --symbols 3 {FEW} --lifetime-budget 100k"
        self.assertEqual(self.one(f"{one} --kernel baseline"), self.one(one))
        for part in range(3):
            self.tilesim(f"{MIXED} --shard {part}/3 -o {part}.shard")
        self.assertEqual(self.tilesim("merge 0.shard 1.shard 2.shard").stdout, whole)
        self.tilesim(f"{MIXED.replace('--lifetime-budget 100k', '')} --shard 1/3 -o 1.shard")
        self.refused("merge 0.shard 1.shard 2.shard", saying=["--lifetimes"])

    @long_play
    def test_a_run_that_is_stopped_in_a_lifetime_goes_on(self):
        for more in "--games 20", "--precision 30%":
            sweep = (f"sweep --size 4,5 --strategy random,greedy --max-turns 50 {more} "
                     "--lifetime-budget 1M --resume --per-game g.csv -o s.csv")
            self.tilesim(sweep)
            whole = [(self.dir / name).read_bytes() for name in ("s.csv", "g.csv")]
            with subprocess.Popen([TILESIM, *sweep.split()], cwd=self.dir,
                                  stderr=subprocess.DEVNULL) as child:
                while child.poll() is None and not (self.dir / "s.csv.resume").exists():
                    time.sleep(0.002)
                time.sleep(0.02)
                child.send_signal(signal.SIGINT)
            self.tilesim(sweep)
            self.assertEqual([(self.dir / name).read_bytes() for name in ("s.csv", "g.csv")], whole)

    @unittest.skipIf(SANITIZED, "the sanitizer needs all the address space")
    def test_a_lack_of_memory_is_an_error_and_no_forfeit(self):
        words = f"sweep {LONG} {FEW} --lifetime-budget 100k --threads 1"
        whole = self.tilesim(words).stdout

        def within(limit):
            return subprocess.run(
                [TILESIM, *words.split()], capture_output=True, text=True, check=False,
                env={**os.environ, "MALLOC_MMAP_THRESHOLD_": "1"},  # so that any block can fail
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))

        too_little, enough = 1 << 20, 1 << 30
        while enough - too_little > 1 << 14:
            limit = (too_little + enough) // 2
            if within(limit).returncode == 0:
                enough = limit
            else:
                too_little = limit
        self.assertEqual(within(enough).stdout, whole)
        for less in range(0, 1 << 15, 1 << 12):
            # The block that fails may be the OpenMP runtime's, which says "Out of memory".
            self.assertIn("out of memory", within(too_little - (1 << 14) - less).stderr.lower())

    def test_a_stored_shard_still_merges(self):
        merged = self.rows("merge", RELEASED / "lifetimes.shard")
        stored = rows_of((RELEASED / "lifetimes.csv").read_text())
        self.assertEqual(*([[row[name] for name in ("strategy", "turns_mean", *COLUMNS)]
                            for row in rows] for rows in (merged, stored)))

    def test_a_terminal_shows_each_kind(self):
        shown = self.terminal_shows(f"sweep --size 3,5,7 --strategy random,greedy {FEW} "
                                    "--lifetime-budget 60k")
        self.assertRegex(shown, r"inf +- +proof")
        self.assertRegex(shown, r"\d +\[[\d.]+, [\d.]+\] +games")
        self.assertRegex(shown, r"- +>[\d.e+]+ +bound")

    def test_refusals(self):
        self.refused("sweep --game klickety --lifetimes", saying=["--lifetimes", "klickety"])
        self.refused("sweep --lifetime-budget 0", saying=["--lifetime-budget", "from 1000"])
