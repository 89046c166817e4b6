"""The flags that steer `chart` and `report`."""
import os
import re
import shutil
import struct
import unittest

from charts import ChartTest


def heights(chart, series):
    return [point[1] for point in chart.series()[series]]


class Steering(ChartTest):
    def test_metric_draws_that_column_and_no_other(self):
        rows = self.sweep("--size 9..11 --strategy greedy")
        for metric, name, column in (("score", "score", "score_mean"),
                                     ("turns_median", "median", "turns_median"),
                                     ("P90", "p90", "turns_p90"), ("moves", "moves", "moves_mean")):
            charts = self.scripts(f"s.csv --metric {metric}")
            self.assertEqual(set(charts), {f"{name}-by-size"})
            self.assertEqual(heights(charts[f"{name}-by-size"], "greedy"),
                             [float(row[column]) for row in rows])
        self.assertEqual(len(self.scripts("s.csv --metric score,left --metric median")), 3)

    def test_a_median_at_the_cap_is_a_lower_bound(self):
        self.sweep("--size 4,9 --strategy random")
        first, second = self.scripts("s.csv --metric median")["median-by-size"].series()["random"]
        self.assertEqual((first[1], first[4], second[4]), (100, 1, 0))

    def test_x_chooses_the_axis(self):
        self.sweep("--size 8,9 --symbols 6,7 --strategy greedy:noise=0..0.5:0.5")
        self.assertEqual({name for name in self.scripts("s.csv --x symbols") if "map" not in name},
                         {"turns-by-symbols"})
        self.assertIn("turns-map-symbols-size-greedy-noise-0-5", self.scripts("s.csv --x symbols"))
        self.assertEqual(set(self.scripts("s.csv --x noise")), {"turns-by-noise"})
        self.assertEqual(set(self.scripts("s.csv --x strategy")), {"turns-by-strategy"})

    def test_only_keeps_the_rows_named(self):
        rows = self.sweep("--size 8..10 --symbols 6,7 --strategy random,greedy:noise=0..0.5:0.5")
        wanted = [float(row["turns_mean"]) for row in rows if row["symbols"] == "7"
                  and row["strategy"] == "greedy:noise=0.5" and row["width"] != "8"]
        for only in ("size=9..10 --only symbols=7 --only strategy=greedy:noise=0.5",
                     "size=9,10x10,symbols=7,noise=0.5", "GREEDY,Noise=0.50,width=9,10,symbols=7"):
            charts = self.scripts(f"s.csv --only {only}")
            self.assertEqual(set(charts), {"turns-by-size", "survival-curves"}, only)
            self.assertEqual(heights(charts["turns-by-size"], "greedy:noise=0.5"), wanted)

    def test_only_keeps_the_pairs_of_a_comparison_whose_sides_both_stay(self):
        self.tilesim("compare --size 9,10 --strategy random,greedy,bfs --games 5 -o s.csv")
        self.assertEqual(self.scripts("s.csv --only size=10,strategy=random,bfs")
                         ["differences"]["row_name"], ["random vs bfs"])
        self.tilesim("compare --by size --size 9..11 --strategy random --games 5 -o s.csv")
        self.assertEqual(len(self.scripts("s.csv --only size=9,11")["differences"]["row_name"]), 1)

    def test_only_tells_a_formula_from_the_number_that_it_starts_with(self):
        flags = "--size 9,12 --spawn 3,3+floor(turn/5),min(n,4) --games 5 -o s.csv"
        for command in ("sweep --strategy greedy", "compare --strategy random,greedy"):
            self.tilesim(f"{command} {flags}")
            for spawn in ("3", "3+floor(turn/5)", "min(n,4)"):
                charts = self.scripts(f"s.csv --only spawn={spawn}")
                self.assertIn(f"spawn {spawn}", " ".join(charts["turns-by-size"]["about"]))
                if "differences" in charts:
                    self.assertEqual(len(charts["differences"]["row_name"]), 2)

    def test_title_and_seed_are_in_the_heading_and_the_caption(self):
        self.sweep("--size 8,9 --strategy random --seed 18446744073709551615")
        chart = self.scripts("s.csv --title Mine`x`")["turns-by-size"]
        self.assertEqual(chart["heading"], ["Mine`x`"])
        self.assertRegex(" ".join(chart["about"]),
                         r"^Survival against grid size\. .* seed 18446744073709551615\.$")
        self.without_gnuplot("report s.csv --title <Mine>", status=0)
        self.assertIn("<h1>&#60;Mine&#62;</h1>", (self.dir / "s.html").read_text())

    def test_what_cannot_be_drawn_is_refused_with_the_choices(self):
        self.sweep("--size 6..9 --strategy random")
        for command in ("chart", "report"):
            for flags, *saying in (("--x line", "follows from", "choose from size"),
                                   ("--x movement", "not swept"),
                                   ("--metric speed", "median", "score"),
                                   ("--metric lifetime", "--lifetimes"),
                                   ("--metric fullness", "--explain"),
                                   ("--only size=20", "6x6, 7x7"), ("--only gredy", "random"),
                                   ("--only depth=2", "'depth' is none of"),
                                   ("--size 9", "pixels", "--only size="),
                                   ("--size 800x", "pixels"), ("--title " + "x" * 301, "limit")):
                self.refused(f"{command} s.csv {flags}", saying=saying)

    def test_the_target_band_of_tune(self):
        self.tilesim("tune --size 6..9 --symbols 4..8 --line 4,5 --strategy greedy "
                     "--target-turns 40..70 --games 50 --max-turns 200 -o s.csv")
        chart = self.scripts()["turns-intervals"]
        self.assertEqual((chart["band_low"], chart["band_high"]), (40, 70))
        self.assertEqual([row[1] for row in chart.blocks[0]],
                         [float(row["turns_median"]) for row in self.read_rows("s.csv")])

    def test_a_gnuplot_without_cairo_points_to_svg(self):
        self.sweep("--strategy random")
        (self.dir / "gnuplot").write_text(
            "#!/bin/sh\necho 'line 9: unknown or ambiguous terminal type; type just' >&2; exit 1\n")
        (self.dir / "gnuplot").chmod(0o755)
        done = self.tilesim("chart s.csv", status=1, env={**os.environ, "PATH": str(self.dir)})
        self.assertIn("--format svg", done.stderr)


@unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")
class Pictures(ChartTest):
    def test_size_is_that_of_the_picture(self):
        self.sweep("--size 8,9 --symbols 6,7 --strategy random")
        for size in (1600, 500), (333, 777):
            done = self.tilesim("chart s.csv --x size --size {}x{}".format(*size))
            for path in done.stdout.split():
                self.assertEqual(struct.unpack(">II", (self.dir / path).read_bytes()[16:24]), size)

    def test_a_report_has_a_few_charts_and_stays_light(self):
        self.sweep("--game klickety --size 5..10 --symbols 2..5")
        self.tilesim("report s.csv")
        page = (self.dir / "s.html").read_text()
        self.assertEqual(len(self.scripts()), 18)
        self.assertRegex(" ".join(re.findall('<picture id="(.*?)"', page)),
                         r"^cleared-by-size cleared-by-symbols cleared-map\S+ left-by-size "
                         r"score-by-size$")
        self.assertLess(page.index("<picture"), page.index("<article"))
        self.assertLess(len(page), 800_000)
