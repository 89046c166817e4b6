"""Which charts a run gets, and what is in them."""
import os

from charts import ChartTest


class Choice(ChartTest):
    def test_sizes_under_the_formulas_are_one_axis_with_steps(self):
        self.sweep("--size 5..10 --strategy random,greedy")
        for run_file in (True, False):
            charts = self.scripts()
            self.assertEqual(set(charts), {"turns-by-size", "survival-curves"})
            chart = charts["turns-by-size"]
            steps = {name: [] for name in chart["strip_name"]}
            for strip, at, value in zip(*map(chart.get, ("step_strip", "step_at", "step_value"))):
                steps[chart["strip_name"][int(strip) - 1]].append((at, int(value)))
            self.assertEqual(steps["line"], [(5, 3), (6.5, 4), (8.5, 5)])
            self.assertEqual(steps["spawn"], [(5, 1), (5.5, 2), (8.5, 3)])
            self.assertEqual(set(steps), {"symbols", "line", "spawn"})
            (self.dir / "s.run.json").unlink(missing_ok=not run_file)

    def test_points_intervals_floor_and_lower_bounds_are_the_rows(self):
        rows = self.sweep("--size 4,9,10 --strategy random,greedy")
        chart = self.scripts()["turns-by-size"]
        series = chart.series()
        for strategy in ("random", "greedy"):
            own = [row for row in rows if row["strategy"] == strategy]
            self.assertEqual(
                [(round(x), *rest) for x, *rest in series[strategy]],
                [(int(row["width"]), float(row["turns_mean"]), float(row["turns_ci_low"]),
                  float(row["turns_ci_high"] or row["turns_mean"]), row["censored"] != "0")
                 for row in own])
        self.assertEqual([point[4] for point in series["random"]], [1, 0, 0])
        self.assertEqual([point[1] for point in series["floor (no game is shorter)"]], [15, 26, 33])
        self.assertIn("at least", chart["at_least"])

    def test_the_scale_is_logarithmic_only_where_needed(self):
        self.sweep("--size 9,10 --strategy random")
        self.assertEqual(self.scripts()["turns-by-size"]["y_log"], 0)
        self.sweep("--size 3,9 --strategy random --max-turns 1000")
        self.assertEqual(self.scripts()["turns-by-size"]["y_log"], 1)

    def test_heat_maps_outline_the_formula_and_mark_the_cap(self):
        rows = self.sweep("--size 5..8 --symbols 2..6 --line 4 --spawn 2 --strategy random,greedy")
        (self.dir / "s.run.json").unlink()
        charts = self.scripts()
        self.assertEqual(set(charts), {
            "turns-by-size", "turns-by-symbols", "turns-map-size-symbols-random",
            "turns-map-size-symbols-greedy", "survival-curves"})
        self.assertNotIn("step_at", charts["turns-by-size"])
        cells = charts["turns-map-size-symbols-greedy"].blocks[0]
        self.assertEqual({(5 + x, 2 + y) for x, y, _, _, own, *_ in cells if own},
                         {(5, 4), (6, 5), (7, 6), (8, 6)})
        capped = {(int(row["width"]), int(row["symbols"])) for row in rows
                  if row["strategy"] == "greedy" and row["censored"] != "0"}
        self.assertTrue(0 < len(capped) < 20)
        self.assertEqual({(5 + x, 2 + y) for x, y, *_, text in cells if text[0] == "≥"}, capped)

    def test_what_a_preset_or_another_flag_sets_is_no_axis(self):
        for flags, axes in (("--rules five-or-more-small,five-or-more,freemove", {"rules"}),
                            ("--rules standard,lines98 --size 7..9", {"size"}),
                            ("--spawn 2..4", {"spawn"}),
                            ("--size 7,9x7,20x15 --movement path,free", {"size", "movement"})):
            self.sweep(f"{flags} --strategy random")
            (self.dir / "s.run.json").unlink()
            found = {name[9:] for name in self.scripts() if name.startswith("turns-by-")}
            self.assertEqual(found, axes, flags)

    def test_klickety(self):
        rows = self.sweep("--game klickety --size 4..6 --symbols 3,4 --strategy tabu")
        charts = self.scripts()
        for metric in ("turns", "left", "cleared"):
            for kind in ("by-size", "by-symbols", "map-size-symbols-tabu"):
                self.assertIn(f"{metric}-{kind}", charts)
        self.assertEqual([point[1] for point in charts["cleared-by-size"].series()["colours 3"]],
                         [float(row["cleared"]) for row in rows if row["symbols"] == "3"])

    def test_a_strategy_parameter_is_an_axis(self):
        rows = self.sweep("--strategy random,greedy,greedy:noise=0.2..0.4:0.2")
        series = self.scripts()["turns-by-noise"].series()
        means = [float(row["turns_mean"]) for row in rows]
        self.assertEqual([point[:2] for point in series["greedy"]],
                         list(zip((0, 0.2, 0.4), means[1:])))
        self.assertEqual([point[:2] for point in series["random"]],
                         [(0, means[0]), (0.4, means[0])])

    def test_survival_curves_follow_the_games(self):
        self.sweep("--strategy greedy --max-turns 40 --per-game g.csv")
        games = self.read_rows("g.csv")
        curve = self.scripts()["survival-curves"].series()["greedy"]
        for turn, share in dict(point[:2] for point in curve).items():
            alive = sum(int(game["turns"]) > turn or game["end"] == "cap" for game in games)
            self.assertAlmostEqual(share, alive / len(games))
        self.assertEqual((curve[-1][0], curve[-1][4]), (40, 1))

    def test_explain_is_drawn_only_for_its_own_run(self):
        self.sweep("--strategy random,greedy --explain")
        charts = self.scripts()
        for name in ("fullness", "death-rate", "legal-moves", "spawn-clears"):
            self.assertIn(f"{name}-by-turn", charts)
        turn, fullness, *_ = charts["fullness-by-turn"].series()["random"][0]
        self.assertEqual(turn, 1)
        self.assertAlmostEqual(fullness, 3 / 81, places=5)
        self.assertNotIn("strength-by-cost", charts)
        self.sweep("--strategy random,greedy")
        self.assertEqual(set(self.scripts()),
                         {"turns-intervals", "survival-curves", "strength-by-cost"})

    def test_a_comparison(self):
        self.tilesim("compare --strategy random,greedy --games 50 -o s.csv")
        pair, = self.read_rows("s.csv")
        charts = self.scripts()
        self.assertEqual(set(charts), {"differences", "ratios", "turns-intervals",
                                       "survival-curves", "strength-by-cost"})
        self.assertEqual(charts["differences"]["row_remark"], ["greedy lasts longer"])
        self.assertEqual(charts["differences"].blocks[0][0][1:4],
                         tuple(float(pair[name]) for name in ("difference", "ci_low", "ci_high")))
        self.assertIn("strength-by-cost", self.scripts("s.summary.csv"))
        (self.dir / "s.summary.csv").unlink()
        self.assertEqual(set(self.scripts()), {"differences", "ratios"})

    def test_a_side_that_never_dies_gives_a_bound(self):
        self.tilesim("compare --size 5 --strategy random,bfs --games 20 --max-turns 900 -o s.csv")
        pair, = self.read_rows("s.csv")
        _, value, _, _, bound, _ = self.scripts()["ratios"].blocks[0][0]
        self.assertEqual((value, bound), (float(pair["ratio_ci_high"]), -1))

    def test_a_comparison_that_the_cap_leaves_open_names_the_cap_and_has_no_empty_chart(self):
        self.tilesim("compare --strategy bfs,bfs:noise=0.01 --games 20 --max-turns 70 -o s.csv")
        charts = self.scripts()
        self.assertEqual(set(charts), {"turns-intervals", "survival-curves", "strength-by-cost"})
        self.assertEqual([row[4] for row in charts["turns-intervals"].blocks[0]], [1, 1])
        (self.dir / "s.summary.csv").unlink()
        for chart in *charts.values(), self.scripts()["differences"]:
            self.assertIn("capped at 70 turns", " ".join(chart["about"]))

    def test_a_comparison_of_rules(self):
        self.tilesim("compare --by preview --preview none,cells --size 9,10 --strategy greedy "
                     "--games 20 -o s.csv")
        self.assertEqual(self.scripts()["differences"]["row_name"],
                         [f"{n}×{n}: preview none vs preview cells" for n in (9, 10)])

    def test_capped_strength_is_a_lower_bound(self):
        _, row = self.sweep("--strategy random,greedy --max-turns 38")
        point, = self.scripts()["strength-by-cost"].series()["greedy"]
        self.assertEqual((point[1], point[4]), (float(row["turns_mean"]), 1))

    def test_the_winners_of_tune_are_rows(self):
        self.tilesim("tune --size 6..9 --symbols 4..8 --line 4,5 --strategy greedy "
                     "--target-turns 40..70 --games 100 --max-turns 200 -o s.csv")
        charts = self.scripts()
        self.assertEqual(set(charts), {"turns-intervals"})
        self.assertEqual(charts["turns-intervals"]["row_name"],
                         ["{width}×{height}, symbols {symbols}, line {line}".format(**row)
                          for row in self.read_rows("s.csv")])

    def test_what_does_not_fit_is_said(self):
        self.sweep("--size 6..11 --symbols 3..8 --line 3..5 --strategy random,greedy --games 1 "
                   "--max-turns 20")
        chart = self.scripts()["turns-by-size"]
        self.assertEqual(chart["panels"], 6)
        self.assertIn("Shown for line 5.", " ".join(chart["about"]))

    def test_without_gnuplot_it_says_what_to_install(self):
        self.sweep("--strategy random")
        done = self.tilesim("chart s.csv -o a/b", status=1, env={**os.environ, "PATH": "/absent"})
        self.assertIn("gnuplot-nox", done.stderr)
        self.assertEqual({path.suffix for path in (self.dir / "a/b").iterdir()}, {".gp", ".dat"})

    def test_an_edited_script_stays_with_its_data(self):
        def files():
            self.notes = self.without_gnuplot("chart s.csv --metric turns", status=1).stderr
            return {path.name: path.read_text() for path in (self.dir / "charts").iterdir()}

        self.sweep("--size 8,9 --strategy random")
        first = files()
        self.sweep("--size 8..10 --strategy random")
        second = files()
        self.assertEqual(set(first), set(second))
        self.assertNotEqual(first["turns-by-size.gp"], second["turns-by-size.gp"])
        script = self.dir / "charts/turns-by-size.gp"
        own = second["turns-by-size.gp"]
        unsealed = own[:own.rindex("# tilesim")]
        self.sweep("--size 8,9 --strategy random")
        for text in own.replace("Survival", "Survivor"), own + "# mine\n", unsealed:
            script.write_text(text)
            found = files()
            self.assertEqual((found["turns-by-size.gp"], found["turns-by-size.dat"]),
                             (text, second["turns-by-size.dat"]))
            self.assertEqual(found["turns-by-size.new.dat"], first["turns-by-size.dat"])
            self.assertEqual(len(found), 4)
            self.assertIn("turns-by-size.gp was edited", self.notes)
        os.utime(script, (0, 0))  # as release 1.1 left it: with no checksum, and before its data
        self.assertEqual(files()["turns-by-size.gp"], first["turns-by-size.gp"])

    def test_bad_usage(self):
        self.sweep("--strategy random")
        self.refused("chart", saying=["FILE.csv"])
        self.refused("chart s.csv --format gif", saying=["--format", "png, svg or pdf"])
        self.refused("chart absent.csv", saying=["absent.csv", "No such file"])
        self.refused("chart s.survival.csv", saying=["s.survival.csv:1", "turns_mean"])
        self.assertIn("s.csv/x", self.tilesim("chart s.csv -o s.csv/x", status=1).stderr)
