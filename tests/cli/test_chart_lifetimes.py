"""Lifetimes in charts and reports, on figures whose answers are plain to see."""
import math
import shutil
import unittest
import xml.etree.ElementTree as Xml

from charts import ChartTest

HEAD = ("game,rules,width,height,symbols,strategy,max_turns,games,censored,turns_floor,turns_mean,"
        "turns_ci_low,turns_ci_high,lifetime,lifetime_ci_low,lifetime_ci_high,lifetime_by\n")
CAPPED = "100,8,1000,1000,1000"
ROWS = [(3, "weak", CAPPED, "inf,inf,inf,proof"), (3, "strong", CAPPED, "inf,inf,inf,proof"),
        (4, "weak", CAPPED, "1.24e10,1e10,1.5e10,splitting"),
        (4, "strong", CAPPED, "inf,inf,inf,proof"),
        (5, "weak", "0,8,80,75,85", "80,75,85,games"), (5, "strong", CAPPED, ",2.999e40,,bound")]


def table(rows=ROWS):
    return HEAD + "".join(f"lines,standard,{n},{n},{round(2 * n / 3) + 1},{strategy},1000,100,"
                          f"{played},{lifetime}\n" for n, strategy, played, lifetime in rows)


class Lifetimes(ChartTest):
    def setUp(self):
        super().setUp()
        (self.dir / "s.csv").write_text(table())

    def test_one_axis_holds_the_four_kinds_apart(self):
        charts = self.scripts()
        self.assertEqual(set(charts), {"lifetime-by-size", "turns-by-size"})
        chart = charts["lifetime-by-size"]
        self.assertEqual([point[1:] for point in chart.series()["weak"]],
                         [(math.inf,) * 3 + (3,), (1.24e10, 1e10, 1.5e10, 2), (80, 75, 85, 0)])
        self.assertEqual(chart.series()["strong"][2][1::3], (2.999e40, 1))
        self.assertEqual(len({chart[key] for key in
                              ("by_games", "by_splitting", "at_least", "by_proof")}), 4)
        self.assertEqual((chart["y_log"], chart["y_text"][-1]), (1, "never"))
        self.assertEqual(chart["y_at"], sorted(chart["y_at"]))
        highest = chart["knee"] * (2.999e40 / chart["knee"]) ** chart["compression"]
        self.assertTrue(chart["y_low"] < 8 < highest < chart["never_at"] < chart["y_high"])

    def test_findings_and_table_use_them(self):
        found = self.findings()
        self.assertEqual(found["endless"][1:], ["Every strategy: 3×3", "strong: 4×4"])
        self.assertEqual(found["long"][1:], ["weak: 4×4 (about 1.24×10¹⁰)",
                                             "strong: 5×5 (at least 2.99×10⁴⁰)"])
        self.assertEqual(found["skill"][1:], [
            "4×4: strong never dies, while weak lasts about 1.24×10¹⁰ turns",
            "5×5: strong lasts at least 3.74×10³⁸ times as long as weak "
            "(at least 2.99×10⁴⁰ turns against 80)"])
        self.assertEqual([line.split(": ")[1] for line in found["cliffs"][1:]],
                         ["from about 1.24×10¹⁰ turns to 80",
                          "from an endless game to about 1.24×10¹⁰ turns"])
        self.assertEqual(self.column("expected turns"),
                         ["∞", "∞", "≈ 1.24×10¹⁰", "∞", "80", "≥ 2.99×10⁴⁰"])

    def test_an_endless_side_of_a_comparison_has_a_verdict_and_no_point(self):
        self.tilesim("compare --strategy random --by size --size 6,3 --games 30 --max-turns 200 "
                     "--lifetime-budget 20k -o s.csv")
        chart = self.scripts()["differences"]
        self.assertEqual(chart["row_remark"], ["size 3 lasts longer (endless)"])
        self.assertTrue(math.isnan(chart.blocks[0][0][1]))
        self.assertNotIn("never", chart["x_text"])
        self.findings()
        self.assertNotRegex(self.page, "(∞|>0) or (less|more)")

    def test_a_rough_difference_has_three_digits(self):
        (self.dir / "s.csv").write_text(
            "game,rules,strategy_a,strategy_b,statistic,verdict,difference,ci_low,ci_high\n"
            "lines,standard,x,y,lifetime,a,455009772,123456789,876543219\n")
        self.findings()
        self.assertEqual(self.column("difference") + self.column("difference", after=1),
                         ["455,000,000", "123,000,000 to 877,000,000"])

    def test_a_spreadsheet_may_respell_them(self):
        clean = self.scripts()["lifetime-by-size"].blocks
        (self.dir / "s.csv").write_text(table().replace(",", ";").replace(".", ",")
                                        .replace("e10", "E+10").replace("inf", "Inf")
                                        .replace("splitting", "Splitting"))
        self.assertEqual(self.scripts()["lifetime-by-size"].blocks, clean)

    def test_figures_that_contradict_their_kind_are_refused(self):
        for lifetime, saying in (("5,4,6,guess", "splitting"), ("inf,1,inf,splitting", "proof"),
                                 ("5,4,6,proof", "proof"), ("1e999,1,2,games", "lifetime")):
            (self.dir / "s.csv").write_text(table([(3, "a", CAPPED, lifetime)]))
            self.refused("chart s.csv", saying=["s.csv:2", saying])

    @unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")
    def test_they_are_drawn_whichever_kinds_there_are(self):
        for only in ("weak,strong", "size=3", "size=5", "size=3,4,strategy=strong"):
            path, = self.tilesim("chart s.csv --metric lifetime --format svg --only",
                                 only).stdout.split()
            words = ["".join(text.itertext()).strip()
                     for text in Xml.parse(self.dir / path).iterfind(".//{*}text")]
            self.assertEqual("never" in words, only != "size=5", only)
