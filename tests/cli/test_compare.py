"""compare, checked against the games that it played."""
import json
import math
import re
import statistics
import unittest

from cli import CliTest

SMALL = "compare --size 5 --symbols 5 "
COPIES = SMALL + "--strategy random,random:stream=1 "
Z = statistics.NormalDist().inv_cdf


def column(games, strategy, name):
    return [int(game[name]) for game in games if game["strategy"] == strategy]


class Figures(CliTest):
    def test_each_pair_matches_its_games(self):
        pairs = self.rows("compare --rules samegame --clear-bonus 0 --games 2000 --per-game g.csv")
        games = self.read_rows("g.csv")
        self.assertEqual([(pair["strategy_a"], pair["strategy_b"]) for pair in pairs],
                         [("random", "greedy"), ("random", "tabu"), ("greedy", "tabu")])
        for pair in pairs:
            a, b = (column(games, pair[side], "score") for side in ("strategy_a", "strategy_b"))
            gaps = [x - y for x, y in zip(a, b)]
            half = Z(1 - 0.025 / 3) * statistics.stdev(gaps) / math.sqrt(len(gaps))
            self.assertAlmostEqual(float(pair["difference"]), statistics.fmean(gaps), 4)
            width = float(pair["ci_high"]) - float(pair["ci_low"])
            self.assertAlmostEqual(width / 2 / half, 1, 2)
            self.assertAlmostEqual(float(pair["ratio"]), sum(a) / sum(b), 4)
            self.assertAlmostEqual(float(pair["correlation"]), statistics.correlation(a, b), 4)
            self.assertAlmostEqual(float(pair["outlast"]),
                                   statistics.fmean((gap > 0) + (gap == 0) / 2 for gap in gaps), 4)
        self.assertEqual([pair["verdict"] for pair in pairs[1:]], ["b", "b"])

    def test_fewer_cells_left_win(self):
        done = self.tilesim("compare --game klickety --strategy random,greedy --metric left "
                            "--games 4k -o out.csv")
        [pair] = self.read_rows("out.csv")
        self.assertLess(float(pair["ci_high"]), 0)
        self.assertEqual(pair["verdict"], "a")
        self.assertGreater(float(pair["outlast"]), 0.5)
        self.assertRegex(done.stdout, r"(?s)time/move\n +1 +random .* random leaves fewer")

    def test_klickety_is_judged_by_its_score(self):
        [pair] = self.rows("compare --rules samegame --strategy random,tabu --games 200")
        self.assertEqual((pair["metric"], pair["verdict"]), ("score", "b"))
        done = self.tilesim("compare --rules samegame --metric turns --games 50 -o out.csv")
        self.assertRegex(done.stderr, "not the aim of this game: .* --metric score")
        self.assertIn("random lasts longer, which is not the aim", done.stdout)

    def test_the_death_rate_is_given_but_decides_nothing(self):
        done = self.tilesim("compare --strategy random --size 3 --line 2 --spawn 1 --by symbols "
                            "--symbols 5,6 --max-turns 400 -o out.csv")
        [pair], sides = self.read_rows("out.csv"), self.read_rows("out.summary.csv")
        a, b = (float(side["turns_per_death"]) for side in sides)
        self.assertEqual((pair["statistic"], pair["verdict"]), ("capped", "undecided"))
        self.assertEqual({pair[name] for name in ("difference", "ratio_ci_low", "p_value")}, {""})
        self.assertAlmostEqual(float(pair["death_rate_ratio"]), b / a, 4)
        self.assertEqual(pair["censored_a"], sides[0]["censored"])
        self.assertLess(float(pair["log_rank_p"]), 1e-6)
        self.assertRegex(done.stdout, r"(?s) 1\? .*undecided: capped games.*--lifetimes")

    def test_the_cap_is_never_passed_off_as_a_lifetime(self):
        flags = "compare --max-turns 200 --games 50 --margin 50% "
        [pair] = self.rows(flags + "--size 4 --strategy random,random:stream=1")
        self.assertEqual((pair["verdict"], pair["difference"]), ("undecided", ""))
        [pair] = self.rows(flags + "--strategy random --by size --size 4,9")
        self.assertEqual((pair["verdict"], pair["difference"], pair["ci_high"]), ("a", "", ""))
        self.assertTrue(170 < float(pair["ci_low"]) < 200 - float(pair["mean_b"]))

    def test_a_high_floor_does_not_win_under_a_cap(self):
        flags = "compare --strategy greedy --by size --size 7,20 --games 100"
        for metric in "turns", "score":
            [pair] = self.rows(flags, "--metric", metric)
            self.assertEqual(pair["verdict"], "a")
            [pair] = self.rows(flags, "--metric", metric, "--max-turns", 50)
            self.assertEqual(pair["verdict"], "undecided")

    def test_lifetimes_judge_the_pairs_with_capped_games(self):
        flags = "compare --strategy random --by size --size 6,5,3,7 --games 300 -o out.csv"
        self.tilesim(flags, "--max-turns", 150, "--lifetime-budget", "200k")
        pairs, sides = self.read_rows("out.csv"), self.read_rows("out.summary.csv")
        self.assertEqual([side["lifetime_by"] for side in sides],
                         ["games", "games", "proof", "games"])
        self.assertEqual([(pair["statistic"], pair["verdict"]) for pair in pairs],
                         [("lifetime", "b"), ("lifetime", "b"), ("mean", "a"), ("lifetime", "b"),
                          ("lifetime", "a"), ("lifetime", "a")])
        self.assertEqual([pairs[1][name] for name in ("ci_high", "ratio", "p_value")],
                         ["-inf", "0", "0"])
        self.assertEqual(pairs[0]["estimate_b"], sides[1]["lifetime"])
        [whole] = self.rows("compare --strategy random --by size --size 6,5 --games 20k")
        self.assertTrue(float(pairs[0]["ratio_ci_low"]) < float(whole["ratio"])
                        < float(pairs[0]["ratio_ci_high"]))
        self.tilesim("report out.csv -o out.html")

    def test_a_table_never_rounds_a_bound_the_wrong_way(self):
        for cap in range(60, 66):
            flags = f"--size 5 --strategy random,greedy --games 301 --max-turns {cap}"
            mean = float(self.rows(f"sweep {flags}")[0]["turns_mean"])
            for command in "sweep", "compare":
                shown = self.terminal_shows(f"{command} {flags}")
                bound = float(re.search(r"random +301 +>=([\d.]+) +- ", shown)[1])
                self.assertTrue(mean - 0.0101 < bound <= mean)

    def test_few_games_come_with_a_warning(self):
        for flags, warned in (
            ("--size 7 --strategy greedy --games 9", True),
            ("--size 7 --strategy greedy --games 10", False),
            ("--size 9 --strategy random --games 30", True),
            ("--rules samegame --strategy tabu --games 9", True),
            ("--rules samegame --strategy tabu --games 10", False),
        ):
            self.assertEqual("may miss" in self.tilesim(f"sweep {flags}").stderr, warned, flags)

    def test_one_game_gives_no_interval(self):
        self.assertRegex(self.tilesim("compare --board 2x1:1,1 --games 1 --scoring 1").stderr,
                         r"random +greedy +0\.0 +- +1\.0 +- .* undecided")

    def test_margin(self):
        for margin, verdict in ("5%", "equivalent"), ("0.5%", "undecided"), ("2", "equivalent"):
            [pair] = self.rows(COPIES + "--games 4k --margin", margin)
            self.assertEqual(pair["verdict"], verdict)

    def test_replayed_boards_count_only_the_spread_within_each(self):
        flags = "compare --kde-game 1..4 --metric left --strategy greedy,random --games"
        [once] = self.rows(flags, 4)
        [often] = self.rows(flags, 2000, "--per-game", "g.csv")
        self.assertEqual((once["interval_about"], often["interval_about"]),
                         ("boards at large", "these boards"))
        left = column(self.read_rows("g.csv"), "random", "left")
        within = statistics.fmean(statistics.variance(left[board::4]) for board in range(4))
        half = float(often["ci_high"]) - float(often["difference"])
        self.assertAlmostEqual(half / (Z(0.975) * math.sqrt(within / 2000)), 1, 2)


class Rules(CliTest):
    def test_by_pairs_values_within_each_other_setting(self):
        pairs = self.rows("compare --by size --size 7,9x8,8 --movement path,free --games 20 "
                          "--strategy random,random:stream=1")
        self.assertEqual(
            [(p["movement"], p["strategy_a"], p["value_a"], p["value_b"]) for p in pairs],
            [(movement, strategy, *sizes) for movement in ("path", "free")
             for strategy in ("random", "random:stream=1")
             for sizes in (("7", "9x8"), ("7", "8"), ("9x8", "8"))])
        self.assertEqual([pairs[2][name] for name in ("by", "width", "height", "tests")],
                         ["size", "", "8", "12"])

    def test_by_rules(self):
        [pair] = self.rows("compare --by rules --rules standard,lines98 --strategy random")
        self.assertEqual([pair[name] for name in ("rules", "value_a", "value_b", "line")],
                         ["", "standard", "lines98", "5"])

    def test_refusals(self):
        self.refused("compare --strategy random", saying=["two or more", "--by"])
        self.refused("compare --strategy random --by preview", saying=["values of --preview"])
        self.refused("compare --strategy random --by min-group", saying=["min-group", "spawn"])
        self.refused("compare --strategy random:stream=0..256", saying=["up to 256"])
        self.refused(COPIES + "--per-game -", saying=["share standard output"])
        for margin in "0", "-1%", "x", "nan", "":
            self.refused(COPIES + "--margin", margin, saying=["--margin"])


class Stopping(CliTest):
    THREE = "compare --strategy random --size 5 --by symbols --symbols 4,11,12 --until-decided "

    def test_each_side_stops_when_its_verdicts_are_known(self):
        self.tilesim(self.THREE + "-o out.csv")
        pairs, sides = self.read_rows("out.csv"), self.read_rows("out.summary.csv")
        self.assertEqual({(p["verdict"], p["stopped_by"]) for p in pairs}, {("a", "decided")})
        self.assertLess(int(sides[0]["games"]), 100)
        self.assertGreater(int(sides[1]["games"]), 100)
        self.assertEqual(pairs[2]["games"], sides[2]["games"])

    def test_a_slightly_weaker_player_is_found_out(self):
        [pair] = self.rows("compare --strategy greedy,greedy:noise=0.02 --until-decided")
        self.assertEqual(pair["verdict"], "a")
        self.assertTrue(float(pair["ratio_ci_low"]) < 1.02 < float(pair["ratio_ci_high"]))

    def test_it_stops_when_only_longer_games_could_decide(self):
        [pair] = self.rows(COPIES + "--until-decided --max-turns 40")
        self.assertEqual([pair[name] for name in ("verdict", "games", "stopped_by")],
                         ["undecided", "32", "cap"])

    def test_threads_change_no_byte(self):
        written = set()
        for threads in 1, 2, 7:
            self.tilesim(self.THREE + "-o out.csv --per-game out.games.csv --threads", threads)
            written.add(tuple(path.read_bytes() for path in sorted(self.dir.glob("*.csv"))))
        self.assertEqual([len(files) for files in written], [4])

    def test_copies_stop_at_the_margin_or_at_games(self):
        [pair] = self.rows(COPIES + "--until-decided --games 500 --seed 2")
        self.assertEqual([pair[name] for name in ("verdict", "games", "stopped_by")],
                         ["undecided", "500", "games"])
        [pair] = self.rows(COPIES + "--until-decided --margin 10%")
        self.assertEqual((pair["verdict"], pair["stopped_by"]), ("equivalent", "decided"))

    def test_precision_holds_for_every_side(self):
        self.tilesim(COPIES + "--precision 1% -o out.csv")
        for side in self.read_rows("out.summary.csv"):
            self.assertEqual(side["stopped_by"], "precision")
            self.assertTrue(1.008 < float(side["turns_ci_high"]) / float(side["turns_mean"]) < 1.01)


class Files(CliTest):
    def test_the_files_beside_it_are_a_sweep_s(self):
        flags = " --strategy random,random:stream=1 --size 5,9 --games 70k -o"
        self.tilesim("compare --max-turns 9" + flags, "c.csv")
        self.tilesim("sweep --max-turns 9" + flags, "s.csv")
        self.assertEqual(self.read_rows("c.summary.csv"), self.read_rows("s.csv"))
        self.assertEqual(self.read_rows("c.survival.csv"), self.read_rows("s.survival.csv"))
        rows = json.loads((self.dir / "c.run.json").read_text())["rows"]
        self.assertEqual([row["ns_per_move"] > 0 for row in rows], [True] * 4)

    def test_a_terminal_gets_tables_and_no_csv(self):
        shown = self.terminal_shows(COPIES)
        self.assertRegex(shown, r"(?s)rank .*time/move.*a outlasts b.*undecided")
        self.assertNotIn("strategy_a", shown)


if __name__ == "__main__":
    unittest.main()
