"""Formulas, rule files and joined sweeps are curves of their own, and never a false axis."""
from charts import ChartTest


class Variants(ChartTest):
    def joined(self, *sweeps, headers=True):
        """The charts of several sweeps in one file."""
        texts = [self.tilesim(f"sweep --games 5 --max-turns 60 --strategy random {flags}").stdout
                 for flags in sweeps]
        rest = texts[1:] if headers else [text.split("\n", 1)[1] for text in texts[1:]]
        (self.dir / "j.csv").write_text("".join(texts[:1] + rest))
        return self.scripts("j.csv")

    def curves(self, chart):
        return {name: [round(point[0]) for point in points]
                for name, points in chart.series().items() if not name.startswith(("floor", "cap"))}

    def test_sweeps_of_other_rules_are_two_curves(self):
        sizes = list(range(5, 11))
        charts = self.joined("--size 5..10", "--size 5..10 --symbols 6 --line 4 --spawn 2")
        self.assertEqual(set(charts), {"turns-by-size"})
        self.assertEqual(self.curves(charts["turns-by-size"]),
                         {"standard": sizes, "symbols 6, line 4, spawn 2": sizes})
        self.assertNotIn("repeats", self.notes)
        self.assertEqual(set(self.joined("--size 5..10", "--size 5..10 --symbols 9 --line 3",
                                         headers=False)), {"turns-by-size"})

    def test_sweeps_of_other_flags_make_no_map(self):
        for headers in (True, False):
            charts = self.joined("--size 5..10", "--symbols 4..8", headers=headers)
            self.assertEqual(set(charts), {"turns-by-size", "turns-by-symbols"})

    def test_sweeps_that_make_one_grid_are_one(self):
        charts = self.joined(*(f"--size 7..9 --symbols {symbols}" for symbols in (4, 5, 6)))
        self.assertEqual(len(charts["turns-map-size-symbols-random"].blocks[0]), 9)

    def test_a_grid_may_lack_only_what_cannot_exist(self):
        lines = [f"--size 3..6 --symbols 3 --spawn 2 --line {line}" for line in (3, 4, 5, 6)]
        self.assertEqual(len(self.joined(*lines)["turns-map-size-line-random"].blocks[0]), 10)
        self.assertEqual(set(self.joined(*lines[:3], lines[3].replace("3..6", "6,7"))),
                         {"turns-by-size"})

    def test_a_named_choice_never_follows_from_the_size(self):
        chart = self.joined("--size 7,8", "--size 9,10 --extra-move no")["turns-by-size"]
        self.assertEqual(self.curves(chart), {"standard": [7, 8], "extra-move no": [9, 10]})

    def test_a_loop_over_sizes_is_one_curve(self):
        charts = self.joined(*(f"--size {size} --symbols {size - 1}" for size in range(5, 9)))
        self.assertEqual(set(charts), {"turns-by-size"})
        self.assertEqual(self.curves(charts["turns-by-size"]), {"random": [5, 6, 7, 8]})

    def test_joined_files_may_have_other_columns(self):
        charts = self.joined("--size 7,8", "--size 9,10 --explain")
        self.assertEqual(self.curves(charts["turns-by-size"]), {"random": [7, 8, 9, 10]})
        self.assertEqual(self.curves(charts["fullness-by-size"]), {"random": [9, 10]})
        path = self.dir / "j.csv"
        path.write_text(path.read_text().replace("game,rules", "\ufeffgame,rules"))
        self.assertEqual(set(self.scripts("j.csv")), set(charts))

    def test_long_seeds_are_told_apart(self):
        for first in (10**11, 2**53, 2**64 - 2):
            chart = self.joined(f"--seed {first}", f"--seed {first + 1}")["turns-intervals"]
            self.assertEqual(chart["row_name"], [f"seed {first}", f"seed {first + 1}"])

    def test_a_formula_is_no_axis(self):
        self.sweep("--size 5..9 --symbols n-1 --line min(4,n-2) --strategy random,greedy")
        for _ in ("with the run file", "without"):
            charts = self.scripts()
            self.assertEqual(set(charts), {"turns-by-size", "survival-curves"})
            self.assertIn("symbols=n-1; line=min(4,n-2)",
                          " ".join(charts["turns-by-size"]["about"]))
            self.assertIn("symbols", charts["turns-by-size"]["strip_name"])
            (self.dir / "s.run.json").unlink(missing_ok=True)
        self.refused("chart s.csv --x symbols", saying=["no axis"])

    def test_two_sets_of_formulas_are_two_curves_even_where_they_meet(self):
        self.sweep("--size 5..8 --symbols n-1,round(n/2)+2 --spawn 1+floor(turn/9) "
                   "--strategy random")
        chart = self.scripts()["turns-by-size"]
        self.assertIn("Formulas: spawn=1+floor(turn/9).", " ".join(chart["about"]))
        self.assertEqual(self.curves(chart),
                         {"symbols=n-1": [5, 6, 7, 8], "symbols=round(n/2)+2": [5, 6, 7, 8]})

    def test_a_caption_says_of_a_rule_only_what_holds_for_every_row(self):
        for sizes, name in (("9", "turns-by-rules"), ("9,12", "turns-by-size")):
            self.sweep(f"--size {sizes} --spawn 3+floor(turn/5),3,n-5 --strategy random")
            self.assertNotIn("spawn", " ".join(self.scripts()[name]["about"]))
        self.sweep("--spawn 3+floor(turn/5),3 --strategy random")
        self.assertNotIn("spawn", " ".join(self.scripts()["turns-by-rules"]["about"]))

    def test_a_formula_beside_swept_values(self):
        self.sweep("--size 7..9 --symbols 4,5,n-1 --strategy random")
        charts = self.scripts()
        self.assertEqual(len(charts["turns-map-size-symbols-random"].blocks[0]), 6)
        self.assertEqual(charts["turns-by-symbols"]["x_text"], ["4", "5"])

    def test_a_rules_file_is_a_curve_beside_a_preset(self):
        (self.dir / "my.rules").write_text("line = 4\nmovement = free\nsymbols = n\n")
        self.sweep("--rules my.rules,standard --size 5..8 --strategy random")
        (self.dir / "my.rules").unlink()
        charts = self.scripts()
        self.assertEqual(set(charts), {"turns-by-size", "survival-curves"})
        self.assertEqual(self.curves(charts["turns-by-size"]),
                         {"my.rules": [5, 6, 7, 8], "standard": [5, 6, 7, 8]})

    def test_openings_of_several_sizes(self):
        (self.dir / "b.txt").write_text("A...\n" + "....\n" * 3 + "\nAB....\n" + "......\n" * 5)
        self.sweep("--game lines --board b.txt --strategy random")
        about = " ".join(self.scripts()["turns-intervals"]["about"])
        self.assertIn("mixed sizes", about)
        self.assertIn("on 2 given boards", about)

    def test_a_caption_calls_derived_only_what_the_preset_derives(self):
        for symbols, derived in ((("", ""), True), (("--symbols 9", "--symbols 4"), False)):
            joined = ""
            for size, flag in zip((7, 9), symbols):
                self.sweep(f"--size {size} {flag} --strategy random")
                joined += (self.dir / "s.csv").read_text()
            (self.dir / "j.csv").write_text(joined)
            about = " ".join(self.scripts("j.csv")["turns-by-size"]["about"])
            self.assertEqual("derived from the size" in about, derived, about)
            self.assertNotIn("given board", about)
