"""The findings of `report`, on figures whose answers are plain to see."""
from charts import ChartTest

HEAD = ("game,rules,width,height,symbols,line,spawn,strategy,max_turns,games,censored,forfeits,"
        "turns_floor,turns_mean,turns_ci_low,turns_ci_high\n")


def row(size, strategy, mean, censored=0, half=1, forfeits=0):
    figures = f"{mean},{mean - half},{mean + half}" if mean else ",,"
    return (f"lines,standard,{size},{size},{round(2 * size / 3) + 1},{(size + 1) // 2},{size // 3},"
            f"{strategy},1000,100,{censored},{forfeits},25,{figures}\n")


class Findings(ChartTest):
    def findings(self, *rows):
        if rows:
            (self.dir / "s.csv").write_text(HEAD + "".join(rows))
        return super().findings()

    def test_each_finding(self):
        found = self.findings(row(7, "weak", 1000, 100, 0), row(7, "strong", 1000, 100, 0),
                              row(8, "weak", 400), row(8, "strong", 1000, 100, 0),
                              row(9, "weak", 26), row(9, "strong", 130),
                              row(10, "weak", 26), row(10, "strong", 27),
                              row(11, "weak", None, forfeits=100), row(11, "strong", 60, 1))
        self.assertEqual(found["endless"][1:], ["Every strategy: 7×7", "strong: 8×8"])
        self.assertRegex(found["endless"][0], "In 3 of 10 .* Some games did in 1,")
        self.assertEqual(found["hopeless"][1:], ["Every strategy: 10×10"])
        self.assertEqual(found["forfeits"][1:], ["weak: 11×11"])
        self.assertEqual(found["skill"][1:], [
            "9×9: strong lasts 5 times as long as weak (130 turns against 26)",
            "8×8: strong lasts at least 2.5 times as long as weak "
            "(at least 1,000 turns against 400)"])
        step = "8×8 → 9×9, and with it symbols 6 → 7, line 4 → 5, spawn 2 → 3"
        self.assertEqual(found["cliffs"][1:], [
            f"{step} (weak): from 400 turns to 26",
            f"{step} (strong): from at least 1,000 turns to 130",
            "9×9 → 10×10, and with it symbols 7 → 8 (strong): from 130 turns to 27"])

    def test_strategies_that_never_met_are_not_ranked(self):
        found = self.findings(row(9, "weak", 26), row(10, "strong", 130))
        self.assertIn("No two strategies played the same rules", found["skill"][0])

    def test_chance_and_the_cap_make_no_finding(self):
        found = self.findings(row(7, "a", 100, half=90), row(7, "b", 400, half=300),
                              row(8, "a", 400, half=300), row(8, "b", 100, censored=5))
        self.assertEqual([len(lines) for lines in found.values()], [1, 1, 1, 1])
        self.assertIn("No step", found["cliffs"][0])

    def test_hopeless_judges_by_the_best_strategy(self):
        found = self.findings(row(9, "weak", 26), row(9, "strong", 130))
        self.assertEqual(found["hopeless"],
                         ["No rule set is hopeless for the best strategy that played it."])
        self.assertIn("Only weak played", self.findings(row(9, "weak", 26))["hopeless"][0])

    def test_a_capped_mean_has_no_upper_end_and_is_rounded_down(self):
        found = self.findings(row(7, "a", 1000, 100, 0), row(8, "a", 495.51, 3, 20),
                              row(9, "a", 99.99, 1, 0.001), row(10, "a", 30.06, 0, 0.98))
        self.assertEqual(self.column("mean turns"), ["≥ 1,000", "≥ 495", "≥ 99.9", "30.1"])
        self.assertEqual(self.column("mean turns", after=1),
                         ["1,000 or more", "475 or more", "99.9 or more", "29 to 31.1"])
        self.assertIn("from at least 99.9 turns", found["cliffs"][1])
        self.assertIn("--lifetimes", found["endless"][0])

    def test_long_lists_are_folded_and_whole(self):
        found = self.findings(*(row(size, name, mean) for size in range(5, 25)
                                for name, mean in (("weak", 100), ("strong", 200 + size))),
                              *(row(size, "weak", 26) for size in range(25, 33)),
                              *(row(size, "best", 1000, 100, 0) for size in range(5, 25)))
        self.assertEqual(len(found["skill"]), 1 + 20)
        self.assertIn("<summary>and 12 more</summary>", self.page)
        self.assertRegex(found["endless"][1], "16×16; and 8 more\n17×17; .* 24×24")

    def test_the_largest_lead_comes_first_whether_or_not_games_were_capped(self):
        found = self.findings(*(row(size, "weak", 30 + size) for size in range(5, 25)),
                              *(row(size, "strong", 900, 50) for size in range(5, 15)),
                              *(row(size, "strong", 200) for size in range(15, 25)))
        leads = [float(line.split(" times")[0].split()[-1]) for line in found["skill"][1:]]
        self.assertEqual((len(leads), leads), (20, sorted(leads, reverse=True)))

    def test_a_comparison_is_left_to_its_verdicts(self):
        self.tilesim("compare --size 7 --strategy greedy,bfs --games 30 --max-turns 500 -o s.csv")
        pair, = self.read_rows("s.csv")
        self.assertNotIn("skill", self.findings())
        self.assertIn({"b": "bfs lasts longer", "undecided": "undecided"}[pair["verdict"]],
                      self.page)
        self.assertNotIn("not the aim", self.page)

    def test_nobody_wins_by_what_is_not_the_aim(self):
        self.tilesim("compare --rules samegame --strategy random,greedy --metric turns --games 30 "
                     "-o s.csv")
        self.findings()
        self.assertIn("Turns are not the aim", self.page)
        self.assertIn("random lasts longer", self.page)
        self.assertNotIn("random wins", self.page)

    def test_sentences_about_nothing_are_plain(self):
        self.sweep("--game klickety --size 4 --symbols 1,2")
        self.assertEqual(self.findings()["hopeless"],
                         ["No rule set is hopeless for the best strategy that played it."])
        self.assertEqual(self.findings(row(9, "a", 50))["endless"], ["No game reached the cap."])

    def test_klickety(self):
        rows = self.sweep("--game klickety --size 8 --symbols 2,8 --strategy tabu")
        self.assertEqual([row["cleared"] == "0" for row in rows], [False, True])
        found = self.findings()
        self.assertEqual(found["hopeless"][1:], ["tabu: colours 8"])
        self.assertRegex(found["cliffs"][1], r"colours 2 → 8 \(tabu\): from .* cells left to")
        self.assertNotIn("endless", found)

    def test_the_command_and_the_lack_of_gnuplot_are_told(self):
        self.sweep("--strategy random")
        self.findings()
        self.assertIn("<pre>tilesim sweep --games 20 --max-turns 100 --strategy random -o s.csv<",
                      self.page)
        self.assertIn("gnuplot-nox", self.page)
        self.assertIn("gnuplot-nox", self.notes)
        (self.dir / "s.run.json").unlink()
        self.findings()
        self.assertIn("It is not known", self.page)

    def test_a_cap_below_the_floor_shows_no_endless_game(self):
        self.tilesim("sweep --max-turns 10 --games 3 -o low.csv")
        self.tilesim("report low.csv")
        self.assertIn("The cap is too low to tell. In 3 combinations it is not above the floor",
                      (self.dir / "low.html").read_text())

    def test_a_failure_leaves_files_as_they_were(self):
        rows = self.sweep("--strategy random")
        self.refused("report s.csv -o ./s.csv", saying=["overwrite"])
        self.assertEqual(self.read_rows("s.csv"), rows)
        (self.dir / "r.html").write_text("old")
        self.refused("report s.run.json -o r.html", saying=["s.run.json"])
        self.assertEqual((self.dir / "r.html").read_text(), "old")
