"""sweep: its numbers, its files, and that nothing but the seed decides them."""
import json
import math
import os
import pty
import statistics
import subprocess
from pathlib import Path

from cli import ROOT, TILESIM, CliTest, long_play, rows_of

RULE_COLUMNS = "symbols line spawn opening movement directions crossing preview spawn_check".split()


class Numbers(CliTest):
    def assert_mean(self, row, mean, sd, games):
        error = math.sqrt(sd**2 / games + float(row["turns_sd"]) ** 2 / int(row["games"]))
        self.assertLess(abs(float(row["turns_mean"]) - mean), 4 * error, row)

    def test_random_survives_as_in_the_reference_engine(self):
        for known in rows_of(self.reference("lines-random.csv").read_text()):
            flags = " ".join(f"--{name.replace('_', '-')} {known[name]}" for name in RULE_COLUMNS)
            (row,) = self.rows(
                f"sweep --size {known['width']}x{known['height']} {flags} "
                "--strategy random --games 20k"
            )
            self.assert_mean(
                row, float(known["turns_mean"]), float(known["turns_sd"]), int(known["games"])
            )

    def test_random_on_the_classic_grid(self):
        (row,) = self.rows("sweep --strategy random --games 20k")
        self.assert_mean(row, 26.1286, 0.5128, 200000)
        self.assertEqual((row["turns_floor"], row["turns_min"]), ("26", "26"))

    def test_the_baselines_keep_their_strength(self):
        greedy, blind, bfs = (
            float(row["turns_mean"])
            for row in self.rows("sweep --strategy greedy,bfs:paths=0..1 --games 400")
        )
        self.assertGreater(greedy, 37)
        self.assertGreater(blind, 75)
        self.assertGreater(bfs, 1.1 * blind)

    def test_bfs_outlives_greedy_at_every_size(self):
        rows = self.rows("sweep --size 5..16 --strategy greedy,bfs --games 24 --max-turns 300")
        for greedy, bfs in zip(rows[::2], rows[1::2]):
            if greedy["censored"] != greedy["games"]:
                self.assertGreater(float(bfs["turns_mean"]), float(greedy["turns_mean"]), bfs)

    @long_play
    def test_the_baselines_play_the_released_games(self):
        printed = subprocess.check_output([Path(TILESIM).parent / "bench" / "signature"], text=True)
        self.assertEqual(printed, (ROOT / "bench" / "signature.txt").read_text())

    @long_play
    def test_balanced_is_about_as_hard_at_every_size(self):
        flags = "--strategy bfs --games 100 --max-turns 200"
        (classic,) = self.rows(f"sweep {flags}")
        done = self.tilesim(f"sweep --rules balanced --size 4..16 {flags}")
        self.assertIn("not 4x4", done.stderr)
        medians = [int(row["turns_median"]) for row in rows_of(done.stdout)]
        self.assertEqual(len(medians), 12)
        for median in medians:
            self.assertLess(abs(math.log(median / int(classic["turns_median"]))), math.log(1.5))

    def test_formulas_follow_each_size_unless_set(self):
        def of(flags):
            return [
                tuple(int(row[name]) for name in RULE_COLUMNS[:4])
                for row in self.rows(f"sweep {flags} --strategy random --games 1 --max-turns 1")
            ]

        self.assertEqual(
            of("--size 3,4,8,20x10,32"),
            [(3, 2, 1, 1), (4, 2, 1, 1), (6, 4, 2, 2), (8, 5, 3, 3), (22, 16, 10, 10)],
        )
        self.assertEqual(of("--size 12 --spawn 2"), [(9, 6, 2, 2)])
        self.assertEqual(of("--rules lines98 --size 12 --line 4"), [(7, 4, 3, 3)])

    def test_summary_and_survival_follow_from_the_games(self):
        done = self.tilesim(
            "sweep --size 5 --strategy random --games 500 --max-turns 100 -o s.csv --per-game g.csv"
        )
        self.assertIn("cap of 100 turns", done.stderr)
        (row,) = self.read_rows("s.csv")
        games = self.read_rows("g.csv")
        self.assertEqual([int(game["index"]) for game in games], list(range(500)))
        turns = sorted(int(game["turns"]) for game in games)
        capped = sum(game["end"] == "cap" for game in games)
        self.assertTrue(50 < capped < 250)
        expected = {
            "censored": capped,
            "turns_mean": statistics.mean(turns),
            "turns_sd": statistics.stdev(turns),
            "turns_min": turns[0],
            "turns_p10": turns[49],
            "turns_median": turns[249],
            "turns_ci_low": statistics.mean(turns) - 1.964729 * statistics.stdev(turns) / 500**0.5,
            "score_sd": statistics.stdev(int(game["score"]) for game in games),
        }
        for name, value in expected.items():
            self.assertAlmostEqual(float(row[name]), value, 5, name)
        self.assertEqual((row["turns_p90"], row["turns_max"]), ("", ""))
        self.assertEqual(
            [
                tuple(int(step[name]) for name in ("turn", "at_risk", "deaths", "censored"))
                for step in self.read_rows("s.survival.csv")
            ],
            [
                (
                    turn,
                    sum(t >= turn for t in turns),
                    turns.count(turn) - capped * (turn == 100),
                    capped * (turn == 100),
                )
                for turn in sorted(set(turns))
            ],
        )

    def test_the_cap_is_never_passed_off_as_a_lifetime(self):
        (row,) = self.rows("sweep --size 3 --strategy random --games 10 --max-turns 50")
        for (
            name
        ) in "turns_min turns_median turns_max turns_per_death turns_per_death_ci_high".split():
            self.assertEqual(row[name], "", name)
        self.assertTrue(30 < float(row["turns_per_death_ci_low"]) < 50)

    def test_an_opening_that_fills_the_grid_lasts_no_turn(self):
        (row,) = self.rows(
            "sweep --size 4 --symbols 26 --line 4 --opening 16 --strategy bfs --games 5"
        )
        self.assertEqual((row["turns_floor"], row["turns_max"], row["censored"]), ("0", "0", "0"))

    def test_precision_stops_at_a_fixed_prefix(self):
        easy, hard = self.rows("sweep --size 9,5 --strategy random --precision 3%")
        self.assertEqual((easy["games"], easy["stopped_by"]), ("256", "precision"))
        self.assertLessEqual(float(hard["turns_ci_high"]), 1.03 * float(hard["turns_mean"]))
        (fixed,) = self.rows(f"sweep --size 5 --strategy random --games {hard['games']}")
        self.assertEqual(hard, dict(fixed, stopped_by="precision"))
        (short,) = self.rows("sweep --size 5 --strategy random --precision 1% --games 300")
        self.assertEqual((short["games"], short["stopped_by"]), ("300", "games"))

    def test_games_that_all_agree_do_not_prove_a_fine_precision(self):
        (row,) = self.rows("sweep --size 16 --strategy random --precision 0.01%")
        self.assertGreater(int(row["games"]), 3 / 0.0001 / 51)

    def test_intervals_stay_within_what_is_possible(self):
        (row,) = self.rows("sweep --strategy random --games 10")
        self.assertEqual(
            [row[f"{name}_ci_low"] for name in ("score", "turns", "turns_per_death")],
            ["0", "26", "26"],
        )

    def test_every_game_reaches_its_first_stage(self):
        rows = self.rows("sweep --rules popstar --stage-target 2000*stage --games 2")
        self.assertEqual({row["stages_ci_low"] for row in rows}, {"1"})
        self.assertTrue(any(float(row["stages_sd"]) > 0 for row in rows))

    def test_a_cap_that_no_game_reached_is_not_said_to_be_reached(self):
        done = self.tilesim("sweep --rules popstar --strategy random --games 20 --stage-target",
                            "min(5000*stage,20000)")
        self.assertIn("may reach the cap", done.stderr)
        self.assertNotIn("reached the cap", done.stderr)

    def test_explain_agrees_with_the_trace(self):
        flags = "--size 6 --strategy random --seed 4"
        self.tilesim(f"sweep {flags} --games 3 --explain -o s.csv")
        by_spawn, clears = 0, 0
        for index in range(3):
            trace = self.tilesim(f"replay {flags} --index {index} --format jsonl").stdout
            events = [json.loads(line)["event"] for line in trace.splitlines()]
            causes = [before for before, event in zip(events, events[1:]) if event == "clear"]
            by_spawn, clears = by_spawn + causes.count("spawn"), clears + len(causes)
        self.assertTrue(0 < by_spawn < clears)
        (row,) = self.read_rows("s.csv")
        self.assertAlmostEqual(float(row["spawn_clear_share"]), by_spawn / clears, 5)
        turns = self.read_rows("s.explain.csv")
        self.assertAlmostEqual(float(turns[0]["fullness_mean"]), 2 / 36, 6)
        self.assertEqual(turns[0]["legal_moves_mean"], str(2 * 34))
        self.assertEqual(sum(int(turn["deaths"]) for turn in turns), 3)
        self.assertEqual(turns[-1]["death_rate"], "1")
        (plain,) = self.rows(f"sweep {flags} --games 3")
        self.assertLess(plain.items(), row.items())


class Repeatable(CliTest):
    def files(self, flags):
        self.tilesim(f"sweep {flags} -o s.csv --per-game g.csv")
        return [(self.dir / name).read_bytes() for name in ("s.csv", "s.survival.csv", "g.csv")]

    def test_threads_and_kernels_change_no_byte(self):
        for flags in (
            "--size 4..9 --max-turns 60 --strategy random,greedy --games 300",
            "--size 5,6,9 --strategy random,greedy:noise=0.7 --max-turns 200 --precision 3%",
            "--game klickety --size 6,9 --metric left --precision 4%",
        ):
            first = self.files(f"{flags} --threads 1")
            for other in ("--threads 2", "--threads 7", "--kernel baseline"):
                self.assertEqual(self.files(f"{flags} {other}"), first, other)

    def test_a_combination_does_not_depend_on_its_sweep(self):
        (alone,) = self.rows("sweep --size 7 --strategy greedy --games 20")
        self.assertIn(alone, self.rows("sweep --size 9,7 --strategy random,greedy --games 20"))
        (other,) = self.rows(
            "sweep --size 7 --strategy greedy --games 20 --seed 18446744073709551615"
        )
        self.assertNotEqual(alone["turns_mean"], other["turns_mean"])


class Flags(CliTest):
    def test_lists_and_ranges(self):
        rows = self.rows(
            "sweep --size 4..12:4,20x15,8 --movement path,free --games 1e0 "
            "--strategy random:noise=0.1..0.3:0.1 --max-turns 0.01k"
        )
        self.assertEqual(
            [(r["width"], r["height"], r["movement"], r["strategy"]) for r in rows],
            [
                (w, h, m, f"random:noise={n}")
                for w, h in (("4", "4"), ("8", "8"), ("12", "12"), ("20", "15"))
                for m in ("path", "free")
                for n in ("0.1", "0.2", "0.3")
            ],
        )
        self.assertEqual(rows[0]["max_turns"], "10")

    def test_bad_flags_name_the_flag_and_what_it_takes(self):
        for flags, *saying in (
            ("--size 2", "--size", "3..32"),
            ("--size 9..5", "--size", "upward"),
            ("--size 9x", "--size", "WxH"),
            ("--size 5..9:0", "--size", "step"),
            ("--size 5,,9", "--size"),
            ("--games -5", "--games", "from 1 to"),
            ("--games 1e99", "--games", "from 1 to"),
            ("--games 0", "--games"),
            ("--games 1.5", "--games"),
            ("--games 1.000", "--games"),
            ("--seed 18446744073709551616", "--seed", "18446744073709551615"),
            ("--symbols 7x", "--symbols", "1..26"),
            ("--movement fly", "path or free"),
            ("--strategy gredy", "gredy", "greedy"),
            ("--rules line98", "--rules", "lines98"),
            ("--game line", "--game", "klickety"),
            ("--strategy bfs:path=1", "paths"),
            ("--strategy bfs:noise=2", "noise", "0..1"),
            ("--strategy bfs:noise", "needs a value"),
            ("--precision 2", "--precision", "2%"),
            ("--threads 0", "--threads"),
            ("--max-turns 2e9", "--max-turns", "1000000000"),
            ("--metric fun", "turns"),
            ("--symbol 7", "did you mean --symbols"),
            ("--size", "--size needs a value"),
            ("--size 5 7", "'7'"),
            ("--kernel avx9", "--kernel", "baseline"),
            ("--line 12", "--line 12 does not fit a 9x9 grid (2..9)"),
            ("--crossing first --spawn-check after", "--crossing first"),
            ("--min-group 3", "--game klickety"),
            ("--rules standard,samegame", "klickety"),
            ("--games 1e12 --max-turns 1e9", "limit"),
            ("--size 3..32 --spawn 1..1000 --opening 1..1000", "limit of 1000000"),
        ):
            with self.subTest(flags):
                self.refused(f"sweep {flags}", saying=saying)

    def test_impossible_combinations_are_skipped_with_a_note(self):
        done = self.tilesim("sweep --size 5,6 --line 6 --strategy random --games 1")
        self.assertEqual([row["width"] for row in rows_of(done.stdout)], ["6"])
        self.assertIn("--line 6 does not fit a 5x5 grid", done.stderr)
        self.refused("sweep --size 4,5 --line 6", saying=["no combination is left"])

    def test_every_command_has_help_with_examples(self):
        listing = self.tilesim("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        names = [line.split()[0] for line in listing.splitlines()]
        self.assertLessEqual({"sweep", "chart", "list"}, set(names))
        for name in names:
            self.assertIn(
                f"tilesim {name}", self.tilesim(f"{name} --help").stdout.split("Examples:")[1]
            )
        self.assertRegex(self.tilesim("--version").stdout, r"^tilesim \d+\.\d+\.\d+\n$")
        self.assertRegex(self.tilesim("list").stdout, r"(?s)lines98.*bfs.*:paths.*samegame.*:noise")

    def test_dry_run_lists_the_work_and_writes_nothing(self):
        done = self.tilesim("sweep --size 3,9 --strategy random --max-turns 1e9 --dry-run -o s.csv")
        self.assertRegex(
            done.stdout, r"--size 3 +random +1000 +<\d.*\n.*--size 9 +random +1000 +\d"
        )
        self.assertRegex(done.stdout, "2 combinations .* about .* up to")
        self.assertEqual(os.listdir(self.dir), [])


class Outputs(CliTest):
    def test_an_unwritable_output_fails_before_any_game(self):
        (self.dir / "kept.csv").write_text("precious")
        self.refused("sweep --games 1e12 -o no/s.csv", saying=["no/s.csv", "No such file"])
        self.refused("sweep --games 1e12 -o .", saying=["Is a directory"])
        self.refused("sweep --games 1e12 -o kept.csv --per-game no/g.csv", saying=["no/g.csv"])
        self.refused("sweep --games 1e12 -o kept.csv --per-game ./kept.csv", saying=["already"])
        self.refused("sweep --games 1e12 -o kept.csv --per-game /dev/full", saying=["No space"])
        self.assertEqual(os.listdir(self.dir), ["kept.csv"])
        self.assertEqual((self.dir / "kept.csv").read_text(), "precious")

    def test_only_a_regular_file_gets_companions(self):
        self.assertEqual(len(self.rows("sweep --games 2 -o /dev/stdout")), 3)
        self.assertEqual(os.listdir(self.dir), [])
        name = 'it\'s a "$(run)", <b>'
        self.tilesim("sweep --games 2 --size 8,9 --strategy random -o", f"{name}.csv")
        self.assertEqual(
            sorted(os.listdir(self.dir)),
            [name + end for end in (".csv", ".run.json", ".survival.csv")],
        )
        run = json.loads((self.dir / f"{name}.run.json").read_text())
        self.assertEqual((run["swept"], len(run["rows"])), (["size"], 2))
        words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {run['command']}"], text=True)
        self.assertEqual(words.splitlines()[-1], f"{name}.csv")

    def test_a_link_stays_a_link(self):
        (self.dir / "real.csv").write_text("old")
        (self.dir / "link.csv").symlink_to("real.csv")
        self.tilesim("sweep --games 1 -o link.csv")
        self.assertEqual(len(self.read_rows("real.csv")), 3)

    def on_terminal(self, words, until):
        """What the command shows, up to the text `until`."""
        reader, terminal = pty.openpty()
        with subprocess.Popen([TILESIM, *words.split()], stdout=terminal, stderr=terminal) as child:
            os.close(terminal)
            shown = ""
            while until not in shown:
                shown += os.read(reader, 4096).decode()
            child.terminate()
        os.close(reader)
        return shown

    def test_a_terminal_gets_a_table_and_progress(self):
        self.assertRegex(
            self.on_terminal("sweep --strategy random", "a second"),
            r"standard +9x9 +7 +5 +3 +random +1000 +26\.1",
        )
        self.assertRegex(
            self.on_terminal("sweep --games 1G", "left"), r"\[ +\] +0% .* games/s .* left"
        )
        self.assertNotIn("games/s", self.tilesim("sweep --strategy random --games 300k").stderr)
