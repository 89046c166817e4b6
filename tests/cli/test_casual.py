"""casual, the model of a person, in both games."""
import unittest

from cli import CliTest, long_play

SKILLS = "casual:skill=0..1:0.25"


class Casual(CliTest):
    def assert_spans_the_baselines(self, words, baselines, column):
        """`baselines` starts with greedy. A result is better when it is greater."""
        rows = self.rows(f"sweep {words} --strategy {baselines},{SKILLS}")
        results = [float(row[column]) for row in rows]
        known, casual = results[:-5], results[-5:]
        self.assertLessEqual(casual[0], 1.1 * known[0])
        self.assertGreaterEqual(casual[-1], 0.9 * max(known))
        return casual

    @long_play
    def test_in_lines_it_rises_from_greedy_to_bfs(self):
        for rules in ("--size 9", "--size 13", "--rules freemove --size 11",
                      "--size 6 --symbols 9 --line 4 --spawn 2 --preview cells",
                      "--size 5 --symbols 12 --line 3 --spawn 2",
                      "--symbols 5+floor(turn/10) --spawn 3+floor(turn/30)"):
            with self.subTest(rules):
                turns = self.assert_spans_the_baselines(f"{rules} --games 30", "greedy,bfs",
                                                        "turns_mean")
                self.assertEqual(turns, sorted(set(turns)))

    @long_play
    def test_in_klickety_it_rises_from_greedy_to_tabu(self):
        for rules in ("--rules ksame", "--rules codingame", "--rules klickety --symbols 7",
                      "--rules samegame --symbols 3 --min-group 4",
                      "--game klickety --scoring m<=3?100:m", "--game klickety --scoring 10"):
            with self.subTest(rules):
                score = self.assert_spans_the_baselines(f"{rules} --games 150",
                                                        "greedy,random,tabu", "score_mean")
                self.assertEqual(score[::2], sorted(set(score[::2])))

    @long_play
    def test_it_keeps_paths_open_on_the_smallest_grid(self):
        self.assert_spans_the_baselines("--size 3 --line 3 --spawn 1 --symbols 4 --games 500",
                                        "greedy,bfs", "turns_mean")

    def test_it_and_the_expert_play_the_released_moves_on_each_width_of_kernel(self):
        for rules, scores in (
                ("lines98", ["97", "126.625"]),
                ("klines --size 7", ["11.25", "120"]),
                ("freemove --size 5", ["45.25", "45.75"]),
                ("freemove --size 16", ["30.5", "70.5"]),
                ("lines98 --size 12 --line 4 --spawn 9 --symbols 20", ["13.25", "48.25"]),
                ("five-or-more-large --preview cells", ["260.5", "363.5"])):
            rows = self.rows(f"sweep --rules {rules} --strategy casual,expert:depth=1:width=4"
                             " --games 8 --max-turns 50")
            self.assertEqual([row["score_mean"] for row in rows], scores, rules)

    def test_its_games_stay_the_same(self):
        """Designers' results depend on them."""
        scores = [row["score_mean"] for rules in ("lines98 --max-turns 60", "samegame")
                  for row in self.rows(
                      f"sweep --rules {rules} --strategy casual:skill=0.1..0.9:0.4 --games 2")]
        self.assertEqual(scores, ["13.5", "70.5", "148.5", "-88", "326", "308"])

    def test_skill_has_a_range(self):
        for game in "lines", "klickety":
            self.refused(f"sweep --game {game} --strategy casual:skill=1.5", saying=["skill"])


if __name__ == "__main__":
    unittest.main()
