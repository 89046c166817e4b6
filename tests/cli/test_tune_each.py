"""tune --each makes one game for every size, which a sweep on another seed bears out."""
import json
import os
import shutil
import subprocess

from cli import ROOT, CliTest, long_play, rows_of

LEVERS = "--symbols 3..9 --line 3..5 --spawn 1..4"
SMALL = "tune --each size --strategy greedy --stronger none --threads 1"


def spawns(row):
    return int(row["spawn"]) + int(row["spawn_extra"]) / 100


def rules(row):
    return [row[name] for name in ("width", "height", "symbols", "line", "spawn", "spawn_extra",
                                   "opening")]


class Each(CliTest):
    def saved(self):
        lines = (self.dir / "g.rules").read_text().splitlines()
        return dict(line.split(" = ") for line in lines if not line.startswith("//"))

    def assert_file_plays_the_rows(self, rows, flags):
        """The saved rules give each row's very games."""
        for row in rows:
            again = self.rows(f"sweep --rules g.rules {flags} --strategy {row['strategy']} "
                              f"--seed {row['seed']} --games {row['games']}")
            self.assertIn((rules(row), row["moves_mean"]),
                          [(rules(other), other["moves_mean"]) for other in again])

    @long_play
    def test_a_narrow_band_holds_at_every_size(self):
        rows = self.rows(f"{SMALL} --rules freemove --size 6..10 {LEVERS} --target-moves 72..88 "
                         "--save-rules g.rules")
        self.assertEqual([(row["width"], row["on_target"]) for row in rows],
                         [(str(size), "yes") for size in range(6, 11)])
        for figures in ([int(row["line"]) for row in rows], [spawns(row) for row in rows]):
            self.assertEqual(figures, sorted(figures))
        self.assertNotIn("size", self.saved())
        for row in self.rows("sweep --rules g.rules --size 6..10 --strategy greedy --seed 77"):
            self.assertTrue(0.95 * 72 <= float(row["moves_mean"]) <= 1.05 * 88, row)

    def test_a_fraction_is_used_only_where_whole_spawns_miss(self):
        flags = f"{SMALL} --size 9 --symbols 6 --spawn 1..4 --games 60 --save-rules g.rules"
        (whole,) = self.rows(flags, "--target-moves", "40..70")
        self.assertEqual(spawns(whole), 3)
        (row,) = self.rows(flags, "--target-moves", "66..84")
        self.assertTrue(2 < spawns(row) < 3)
        self.assertIn(f"--spawn-extra {row['spawn_extra']}", row["command"])
        self.assertNotEqual(row["seed"], "1")
        self.assert_file_plays_the_rows([row], "--size 9")

    def test_rules_that_hit_are_kept_and_others_follow_their_formulas(self):
        (self.dir / "mine.rules").write_text("symbols = n - 2\nline = 5\nspawn = 3\nscoring = m*m")
        done = self.tilesim(f"{SMALL} --rules mine.rules --size 8..10 --target-moves 25..70 "
                            "--games 24 --save-rules g.rules")
        self.assertIn("--symbols 3..12 --line 3..6 --spawn 1..8", done.stderr)
        for row in rows_of(done.stdout):
            self.assertEqual(row["levers"], row["before_rules"])
            self.assertEqual((row["after"], row["after_is"]), (row["moves_mean"], "estimate"))
        self.assertEqual([self.saved()[key] for key in ("symbols", "line", "spawn", "scoring")],
                         ["n-2", "5", "3", "m*m"])

    def test_of_equally_near_rules_skill_decides(self):
        flags = "--size 7 --line 4 --spawn 4 --games 100"
        (self.dir / "mine.rules").write_text("symbols = 6")
        (row,) = self.rows(f"tune --each size --rules mine.rules {flags} --symbols 7,5 "
                           "--strategy random --stronger greedy --target-moves 5..30")
        self.assertEqual(row["symbols"], "5")
        self.assertGreater(float(row["stronger_after"]), float(row["stronger_before"]))

    def test_a_value_that_misses_keeps_its_row(self):
        flags = f"{SMALL} --size 6,9,20 --symbols 7..9 --line 5 --spawn 3 --games 24 -o g.csv"
        done = self.tilesim(f"{flags} --target-moves 30..60 --save-rules g.rules", status=1)
        self.assertEqual([(row["on_target"], row["limit"]) for row in self.read_rows("g.csv")],
                         [("no", "too short even at --symbols 7"), ("yes", ""),
                          ("no", "too long even at --symbols 9")])
        self.assertIn("--size 6 is off target", done.stderr)
        self.assertIn("// OFF TARGET at --size 20", (self.dir / "g.rules").read_text())
        self.tilesim(f"{flags} --target-moves 2..3 --save-rules g.rules", status=1)
        self.assertNotIn("g.rules", os.listdir(self.dir))
        self.assertEqual(len(self.read_rows("g.csv")), 3)

    @long_play
    def test_the_ceiling_holds_at_every_size(self):
        flags = ("tune --each size --size 7,8 --symbols 4..9 --line 4..5 --spawn 2..3 "
                 "--strategy random --stronger greedy --target-moves 15..40 --games 100 "
                 "--threads 1")
        self.assertGreater(max(float(row["stronger_after"]) for row in self.rows(flags)), 80)
        self.rows(flags, "--ceiling", 80, "--save-rules", "g.rules")
        for row in self.rows("sweep --rules g.rules --size 7,8 --strategy greedy --seed 5"):
            self.assertLess(float(row["moves_mean"]), 80)
        done = self.tilesim(flags, "--ceiling", 9, status=1)
        self.assertEqual({row["limit"] for row in rows_of(done.stdout)},
                         {"greedy is not within --ceiling"})

    def test_sizes_and_symbols_together(self):
        flags = "--size 7x9,7x12,10 --symbols 3,4,7"
        rows = self.rows(f"tune --each size,symbols {flags} --line 5 --spawn 1..9 --games 12 "
                         "--strategy greedy:noise=0.3 --stronger none --target-turns 18..30 "
                         "--save-rules g.rules")
        self.assertEqual(len(rows), 9)
        self.assertIn("w==7 && h==9 ?", self.saved()["spawn"])
        self.assert_file_plays_the_rows(rows[:1], flags)
        again = self.rows(f"sweep --rules g.rules {flags} --strategy random --games 1")
        self.assertEqual(list(map(rules, again)), list(map(rules, rows)))

    def test_the_saved_file_is_javascript(self):
        if not shutil.which("node"):
            self.skipTest("needs Node")
        for sizes in "5..12", "5..13:2", "5,6,9,14":
            rows = self.rows(f"tune --each size --size {sizes} --line 5 --spawn 1..30 --games 8 "
                             "--strategy random --stronger none --target-turns 8..12 "
                             "--save-rules g.rules")
            script = (self.dir / "g.rules").read_text()
            script = (f"for (n of {[int(row['width']) for row in rows]}) {{\n{script}\n"
                      "console.log(JSON.stringify([symbols, spawn, spawn_extra]))}")
            printed = subprocess.run(["node", "-e", script], capture_output=True, check=True)
            self.assertEqual([json.loads(line) for line in printed.stdout.splitlines()],
                             [[int(row[name]) for name in ("symbols", "spawn", "spawn_extra")]
                              for row in rows])

    def test_a_short_formula_is_found(self):
        self.rows("tune --each size --size 6..13 --line 5 --strategy random --stronger none "
                  "--target-turns 1..99 --games 4 --save-rules g.rules")
        self.assertEqual((self.saved()["spawn"], self.saved()["symbols"]),
                         ("Math.floor(n/3)", "Math.floor((2*n+1)/3)+1"))
        self.assertIn("The first was --size 6, the last --size 13",
                      (self.dir / "g.rules").read_text())

    def test_a_rule_that_is_no_lever_keeps_its_formula_at_other_sizes(self):
        self.rows(f"{SMALL} --size 7..9 --opening 3,4 --target-turns 1..999 --games 4 "
                  "--spawn 9 --save-rules g.rules")
        flags = "sweep --size 5..16 --strategy random --games 1"
        self.assertEqual(*([(row["symbols"], row["line"]) for row in self.rows(flags + more)]
                           for more in ("", " --rules g.rules")))
        self.rows(f"{SMALL} --size 9 --opening 3 --line 5,6 --target-turns 1..999 --games 4 "
                  "--save-rules g.rules")
        self.assertEqual(self.saved()["opening"], "3")

    def test_formulas_that_are_kept_become_javascript(self):
        if not shutil.which("node"):
            self.skipTest("needs Node")
        (self.dir / "mine.rules").write_text("spawn = max (2, Math.ceil(log2(n))) + floor(turn/9)")
        for flags, printing, printed in (
            ("--rules mine.rules --line 4,5 --target-moves 1..99", "spawn, symbols", "5 6"),
            ("--rules popstar --target-stages 0.5..9", "end_bonus", "1920"),
            ("--rules samegame --target-moves 1..99", "1 + end_bonus", "1"),
        ):
            self.rows(f"tune --each size --size 8 {flags} --strategy random --stronger none "
                      "--games 4 --save-rules g.rules")
            script = (f"n = 8, turn = 18, m = 3, left = 2, stage = 1\n"
                      f"{(self.dir / 'g.rules').read_text()}console.log({printing})")
            done = subprocess.run(["node", "-e", script], capture_output=True, text=True)
            self.assertEqual((done.stdout.strip(), done.stderr), (printed, ""))

    @long_play
    def test_the_default_cap_does_not_hide_a_long_mean(self):
        (row,) = self.rows(f"{SMALL} --size 8 --spawn 2 --spawn-extra 71 --games 200 "
                           "--target-moves 2000..5000")
        self.assertEqual((row["on_target"], row["max_turns"]), ("yes", "50000"))
        self.assertGreater(int(row["turns_max"]), 10000)

    def test_a_miss_names_its_true_cause(self):
        for flags, saying in (
            ("--spawn 1..6 --target-moves 150 --max-turns 170", "raise --max-turns"),
            ("--opening 3,6 --target-moves 5", "too long; the nearest is --opening"),
            ("--spawn 2..3 --target-moves 70..70", "around --spawn 2 --spawn-extra"),
        ):
            done = self.tilesim(f"{SMALL} --size 9 --games 24 {flags}", status=1)
            self.assertIn(saying, done.stderr)

    def test_klickety(self):
        rows = self.rows("tune --game klickety --each size --size 6..8 --target-cleared 8%..30% "
                         "--games 200")
        self.assertEqual([(row["strategy"], row["symbols"]) for row in rows], [("casual", "3")] * 3)
        rows = self.rows("tune --game klickety --each symbols --symbols 3,5 --size 5..12 "
                         "--target-moves 15..20 --games 50")
        self.assertEqual([row["on_target"] for row in rows], ["yes"] * 2)

    def test_minutes_are_moves(self):
        flags = f"{SMALL} --size 8,9 --symbols 5..9 --line 5 --games 24"
        rows = self.rows(f"{flags} --target-minutes 1.5..3.5 --seconds-per-move 3")
        for row in rows:
            self.assertEqual(row.pop("seconds_per_move"), "3")
        self.assertEqual(rows, self.rows(f"{flags} --target-moves 30..70 --threads 2"))

    def test_the_released_files_open(self):
        folder = ROOT / "tests/released/balance-1"
        rows = self.rows("sweep --size 7..9 --strategy random --games 1",
                         "--rules", folder / "g.rules")
        self.assertEqual(list(map(rules, rows)),
                         list(map(rules, rows_of((folder / "g.csv").read_text()))))
        rows = self.rows("levels --strategy casual --games 60 --board", folder / "c.txt")
        self.assertEqual([(row["board_id"], row["casual_score"]) for row in rows],
                         [(row["board_id"], row["casual_score"])
                          for row in rows_of((folder / "c.csv").read_text())])
        for name in "g.csv", "c.csv":
            self.tilesim("report -o r.html", folder / name)

    def test_it_works_under_the_rules_that_games_differ_in(self):
        for flags in ("--spawn-check never --move-check grid", "--extra-move no --short-round end",
                      "--preview cells --preview-taken skip --min-empty 3", "--min-empty 1..9:4"):
            rows = self.rows(f"{SMALL} --size 7,8 --line 5 --spawn 1..4 {flags} --games 24 "
                             "--target-moves 40..52 --save-rules g.rules")
            self.assert_file_plays_the_rows(rows[:1], "--size 7")

    def test_refusals(self):
        for flags, saying in (
            ("--each line", "size, symbols"),
            ("--each size", "--size 5..8"),
            ("--each symbols --symbols n,3", "formulas"),
            ("--each size --size 7,8 --preview none,cells", "--preview takes one value"),
            ("--each size --size 7,8 --rules standard,freemove", "--rules takes one value"),
            ("--each size --size 7,8 --strategy greedy:noise=0..1:0.5", "--strategy takes one"),
            ("--each size --size 3..8 --line 4..5", "--size 3: --line 4 does not fit"),
            ("--each symbols --symbols 4,5 --size 7,8 --save-rules a", "--each size,symbols"),
            ("--seconds-per-move 3", "--target-minutes"),
        ):
            self.refused(f"tune --target-moves 50 {flags}", saying=[saying])
        self.refused("tune --target-minutes 5..10", saying=["--seconds-per-move"])
