"""Charts and reports of a balanced game, of levels, of a band and of stages."""
import math
import re

from charts import ChartTest, balanced_csv, campaign_csv, text_of


def strips(chart, panel):
    found = {}
    for own, strip, value in zip(chart["step_panel"], chart["step_strip"], chart["step_value"]):
        if own == panel:
            found.setdefault(chart["strip_name"][int(strip) - 1], []).append(value)
    return found


def lines(block):
    """The x of each point, in one list for each unbroken piece of the line."""
    pieces = [[]]
    for x, y, *_ in block:
        if math.isnan(y):
            pieces.append([])
        else:
            pieces[-1].append(round(x))
    return [piece for piece in pieces if piece]


class Balance(ChartTest):
    def chart(self, text, flags=""):
        (self.dir / "s.csv").write_text(text)
        (name, chart), = self.scripts(f"s.csv {flags}").items()
        return name, chart

    def test_before_and_after_over_the_band_with_the_rules(self):
        name, chart = self.chart(balanced_csv())
        self.assertEqual((name, chart["panel_title"]), ("balance-by-size", ["Before", "After"]))
        self.assertEqual(chart["key_text"], ["weak", "strong (stronger)"])
        self.assertEqual((chart["band_low"], chart["band_high"], chart["band_text"]),
                         (135, 165, "target: 135 to 165 moves"))
        self.assertEqual([block[0][1:] for block in chart.blocks],
                         [(50, 45, 55, 0), (3000, 2900, 3000, 1), (145, 140, 150, 0),
                          (500, 450, 550, 0)])
        self.assertEqual(strips(chart, 1), {"symbols": ["7"] * 5, "line": ["3"] * 5,
                                            "spawn": ["2"] * 5, "spawn-extra": ["0"] * 5})
        self.assertEqual(strips(chart, 2), {
            "symbols": ["4", "5", "6", "7", "8"], "line": ["4"] * 5, "spawn": ["2"] * 5,
            "spawn-extra": ["25", "30", "35", "40", "45"]})

    def test_no_line_runs_through_a_size_that_failed(self):
        _, chart = self.chart(balanced_csv())
        self.assertEqual([lines(block) for block in chart.blocks[2:]], [[[5, 6], [7], [8, 9]]] * 2)
        self.assertEqual((chart["miss_panel"], chart["miss_at"]), ([2], [7]))
        name, chart = self.chart(balanced_csv(), "--metric turns")
        self.assertEqual((name, lines(chart.series()["weak"])),
                         ("turns-by-size", [[5, 6], [7], [8, 9]]))

    def test_the_report_names_what_failed_and_lists_the_rules(self):
        (self.dir / "s.csv").write_text(balanced_csv())
        self.assertEqual(self.findings(), {"target": [
            "On target: 4 of 5. The target is a mean of 135 to 165 moves. These miss it:",
            "7×7: too <long>; the nearest rules give 300 moves"]})
        self.assertEqual(self.column("size")[1:3], ["6×6", "7×7 (off target)"])
        self.assertEqual(self.column("spawn-extra"), ["25", "30", "35", "40", "45"])
        self.assertEqual([self.column(name)[0] for name in
                          ("after", "before", "stronger, after", "stronger, before")],
                         ["145", "50", "500", "≥ 3,000"])

    def test_a_target_in_minutes_is_told_in_both_units(self):
        head, rows = balanced_csv().split("\n", 1)
        _, chart = self.chart(head + ",seconds_per_move\n" + rows.replace("\n", ",4\n"))
        for words in " ".join(chart["notes"]), self.findings()["target"][0]:
            self.assertIn("At 4 seconds a move, the target is 9 to 11 minutes.", words)

    def test_each_number_of_symbols_gets_its_panels(self):
        text = balanced_csv(symbols=range(3, 10))
        (self.dir / "s.csv").write_text(text)
        charts = self.scripts()
        titles = [title for name in sorted(charts) for title in charts[name]["panel_title"]]
        self.assertEqual(titles,
                         [f"{when}: symbols {symbols}" for symbols in range(3, 10)
                          for when in ("Before", "After")])
        name, chart = self.chart(text, "--x symbols --only size=7")
        self.assertEqual((name, chart["miss_at"]), ("balance-by-symbols", list(range(3, 10))))

    def test_what_tune_writes_is_what_is_drawn(self):
        self.tilesim("tune --rules freemove --each symbols --symbols 6,7 --spawn 1..4 --strategy "
                     "greedy --target-moves 50..120 --games 30 --max-turns 400 -o s.csv")
        rows, chart = self.read_rows("s.csv"), self.scripts()["balance-by-symbols"]
        self.assertEqual([[point[1] for point in block] for block in chart.blocks],
                         [[float(row[name]) for row in rows]
                          for name in ("before", "stronger_before", "after", "stronger_after")])
        self.assertEqual([strips(chart, panel)["spawn"] for panel in (1, 2)],
                         [["3", "3"], [row["spawn"] for row in rows]])

    def test_files_with_other_targets_share_no_band(self):
        (self.dir / "s.csv").write_text(
            balanced_csv() + balanced_csv().replace("135,165", "10,20").replace("weak", "other"))
        self.assertFalse([name for name, chart in self.scripts().items() if "band_low" in chart])


class Levels(ChartTest):
    def boards(self):
        self.findings()
        return [(text_of(caption), text_of(cells)) for caption, cells in
                re.findall('<figcaption><b>(.*?)</b>.*?<div class="board".*?>(.*?)</div>',
                           self.page, re.S)]

    def test_a_campaign(self):
        (self.dir / "s.csv").write_text(campaign_csv())
        chart = self.scripts()["difficulty-curve"]
        self.assertEqual([point[:4] for point in chart.series()["casual"]],
                         [(1, 0.8, 0.7, 0.9), (2, 0.85, 0.8, 0.9), (3, 0.1, 0.05, 0.2)])
        self.assertEqual([point[1] for point in chart.series()["even slope"]], [0.9, 0.5, 0.1])
        self.assertEqual((chart["band_low"], chart["band_high"]), (0.1, 0.9))
        self.assertEqual(strips(chart, 1), {"size": ["2", "3×2"], "colours": ["2", "3"]})
        self.assertEqual(self.boards(),
                         [("Level 1", "ABAB"), ("Level 2", "AABB"), ("Level 3", "ABBACC")])
        self.assertEqual(self.column("cleared", after=1), ["70% to 90%", "80% to 90%", "5% to 20%"])
        chart = self.scripts("s.csv --only symbols=2")["difficulty-curve"]
        self.assertEqual(len(chart.blocks[0]), 2)
        self.refused("chart s.csv --metric score", saying=["rated by cleared"])
        self.refused("chart s.csv --only seed=1", saying=["size or symbols"])

    def test_a_campaign_that_went_through_r(self):
        head, rows = campaign_csv().split("\n", 1)
        (self.dir / "s.csv").write_text(head.replace("casual", "casual.skill.0.5") + "\n"
                                        + rows.replace("casual", "casual:skill=0.5"))
        self.assertEqual(len(self.scripts()["difficulty-curve"].series()["casual:skill=0.5"]), 3)

    def test_plain_levels_go_from_the_easiest(self):
        self.tilesim("levels --size 4 --symbols 3 --deal 6 --games 20 --strategy random -o s.csv")
        shares = [float(row["random_cleared"]) for row in self.read_rows("s.csv")]
        self.assertEqual([point[1] for point in self.scripts()["difficulty-curve"].blocks[0]],
                         sorted(shares, reverse=True))


class Bands(ChartTest):
    def test_a_band_is_shaded_where_its_metric_is_drawn(self):
        rows = self.sweep("--size 9..12 --symbols 6,7 --strategy greedy")
        for flags, metric in (("40..50", "turns"), ("moves=40..50", "moves"),
                              ("40..50 --metric median", "median")):
            charts = self.scripts(f"s.csv --band {flags}")
            self.assertEqual({name for name, chart in charts.items() if "band_low" in chart},
                             {f"{metric}-by-size", f"{metric}-by-symbols"})
        cells = self.scripts("s.csv --band 40..50")["turns-map-size-symbols-greedy"].blocks[0]
        inside = [(int(row["width"]), int(row["symbols"])) for row in rows
                  if 40 <= float(row["turns_mean"]) <= 50 and row["censored"] == "0"]
        self.assertTrue(0 < len(inside) < len(rows))
        self.assertEqual(sorted((9 + x, 6 + y) for x, y, _, _, own, *_ in cells if own), inside)
        self.assertEqual(self.findings("--band 40..50")["band"][1], "greedy: " + "; ".join(
            f"{size}×{size}, symbols {symbols}" for size, symbols in inside))

    def test_a_band_beyond_the_figures_is_still_in_view(self):
        self.sweep("--game klickety --size 8,9 --strategy random")
        chart = self.scripts("s.csv --band 60..80%")["cleared-by-size"]
        self.assertTrue(chart["y_low"] < chart["band_low"] == 0.6 < 0.8 < chart["y_high"])

    def test_bad_bands(self):
        self.sweep("--size 8,9 --strategy random")
        for band, saying in (("9..1", "upward"), ("lots", "upward"), ("speed=1..2", "median"),
                             ("turns=1%..2%", "percentage"), ("cleared=5..90", "100%"),
                             ("stages=1..2", "--stage-target"), ("5%..9%", "cleared")):
            self.refused(f"chart s.csv --band {band}", saying=["--band", saying])


class Stages(ChartTest):
    def test_stages_are_the_length_of_a_game_that_has_them(self):
        rows = self.sweep("--rules popstar --size 8,10 --symbols 3,6 --strategy random "
                          "--max-turns 150")
        charts = self.scripts()
        self.assertLessEqual({"stages-by-size", "stages-by-symbols",
                              "stages-map-size-symbols-random"}, set(charts))
        self.assertEqual([point[1::3] for point in charts["stages-by-size"].series()["colours 3"]],
                         [(float(row["stages_mean"]), row["censored"] != "0")
                          for row in rows if row["symbols"] == "3"])
        self.assertIn("capped at 150 turns", " ".join(charts["stages-by-size"]["about"]))
        found = self.findings()
        self.assertEqual(len(found["hopeless"]), 1)
        self.assertRegex(found["cliffs"][1], r"colours 3 → 6 .* from \S+ stages to")
        self.sweep("--rules samegame --size 5,6 --strategy random")
        self.assertNotIn("stages-by-size", self.scripts())
        self.findings()
        self.assertNotRegex(self.page, "(?i)klickety|stages")
