"""tilesim.evaluate and tilesim.sweep, against the program."""
import copy
import threading
import warnings

from cli import CliTest
from package import needs, needs_package, np, tilesim


def advised(strategy):
    return lambda observations: observations.advise(strategy)


@needs_package
class Studies(CliTest):
    def setUp(self):
        super().setUp()
        warnings.simplefilter("ignore")

    def assert_same(self, rows, name, strategy):
        """The rows are those of a file in which `strategy` stands in the policy's place."""
        wanted = [{column: "policy" if "strategy" in column and value == strategy else value
                   for column, value in row.items()}
                  for row in tilesim._text.rows_of((self.dir / name).read_text())]
        np.testing.assert_equal(rows, wanted)

    def test_a_batch_made_from_a_policy_s_rules_deals_other_games(self):
        first = []

        def policy(obs):
            if not first:
                first.extend([obs["cells"], tilesim.Batch(4, **obs.rules).observe()["cells"]])
            return obs.advise("random")

        tilesim.evaluate(policy, games=4)
        np.testing.assert_equal(tilesim.Batch(4).observe()["cells"], first[0])
        self.assertFalse((first[0] == first[1]).all(axis=(1, 2)).any())

    def test_a_policy_alone_gets_the_row_of_sweep(self):
        for strategy, keywords in (
            ("greedy:noise=0.1", {"rules": "lines98", "games": 70, "max_turns": 45, "seed": 3}),
            ("random", {"size": 6, "precision": "3%"}),
            ("tabu", {"rules": "samegame", "size": 3, "games": 200}),
            ("greedy", {"kde_game": "1..4", "games": 12}),
        ):
            flags = [f"--{key.replace('_', '-')}={value}" for key, value in keywords.items()]
            self.tilesim(f"sweep -o s.csv --per-game g.csv --strategy {strategy}", *flags)
            result = tilesim.evaluate(advised(strategy), batch=16, **keywords)
            self.assert_same(result.summaries, "s.csv", strategy)
            self.assert_same(result.games, "g.csv", strategy)
            self.assertIsNone(result.verdict)

    def test_against_others_it_gets_the_verdicts_of_compare(self):
        for strategy, against, keywords in (
            ("greedy", "bfs,random", {"rules": "lines98", "games": 60, "max_turns": 80}),
            ("greedy", "random", {"until_decided": True, "margin": "2%", "threads": 3}),
            ("tabu", "random", {"rules": "samegame", "games": 80}),
        ):
            flags = [f"--{key.replace('_', '-')}={value}".removesuffix("=True")
                     for key, value in keywords.items()]
            self.tilesim(f"compare -o c.csv --per-game g.csv --strategy {strategy},{against}",
                         *flags)
            result = tilesim.evaluate(advised(strategy), against=against, **keywords)
            self.assert_same(result.pairs, "c.csv", strategy)
            self.assert_same(result.summaries, "c.summary.csv", strategy)
            self.assert_same(result.games, "g.csv", strategy)
            self.assertEqual(result.winner, "bfs" if "bfs" in against else "policy")

    def test_lifetimes_come_from_playing_on_past_the_cap(self):
        keywords = {"size": 7, "max_turns": 20, "games": 50, "lifetime_budget": "50k"}
        row = tilesim.evaluate(advised("random"), **keywords).summary
        truth = tilesim.sweep(size=7, strategy="random", games=20000)[0]["turns_mean"]
        self.assertEqual(row["turns_mean"], 20)
        self.assertEqual(row["lifetime_by"], "games")
        self.assertTrue(0.9 * truth < row["lifetime_ci_low"] < truth < row["lifetime_ci_high"])

    def test_a_policy_gets_the_points_of_suite(self):
        self.tilesim("suite klickety-v1 --strategy random --seed 4 -o s.csv")
        rows = tilesim.suite("klickety-v1", advised("random"), seed=4)
        self.assertTrue(all(row.pop("ns_per_move") > 0 for row in rows))
        self.assert_same(rows, "s.csv", "random")
        self.assertRaisesRegex(ValueError, "no keyword size", tilesim.suite, "lines-v1", min,
                               size=5)

    def test_one_padded_task_with_a_check(self):
        shapes = set()

        def policy(seen):
            shapes.add(tuple(array.shape[1:] for array in seen.values()))
            return seen.advise("greedy")

        self.tilesim("suite lines-v1 --strategy greedy --task 6x6-s8 --check --seed 4 -o s.csv")
        rows = tilesim.suite("lines-v1", policy, task="6x6-s8", check=True, seed=4, pad=True)
        self.assertEqual([(row.pop("check"), row.pop("ns_per_move") > 0) for row in rows],
                         [("passed", True)] * 2)
        self.assert_same(rows, "s.csv", "greedy")
        self.assertEqual(shapes, {((15, 15), (8,), (8,))})

    def test_the_check_catches_a_policy_that_knows_the_published_games(self):
        known = {cells.tobytes() for cells in tilesim.Batch(
            300, game="klickety", size=8, symbols=3, seed=1155).observe()["cells"]}
        published = []

        def policy(seen):
            if not seen.status()["moves"].any():
                published.append(seen["cells"][0].tobytes() in known)
            return seen.advise("tabu" if published[-1] else "random")

        with self.assertWarnsRegex(UserWarning, "policy"):
            rows = tilesim.suite("klickety-v1", policy, task="8x8-s3", check=True, threads=1)
        self.assertEqual({row["check"] for row in rows}, {"failed"})

    def test_the_calls_are_on_this_thread_and_the_same_on_any_threads(self):
        def calls_on(threads):
            calls = []

            def policy(observations):
                calls.append((threading.get_ident(), list(observations.status()["index"])))
                self.assertIs(type(copy.deepcopy(observations)), dict)
                return observations.action_masks().argmax(axis=1)
            tilesim.evaluate(policy, size=7, games=30, batch=8, against="random", threads=threads)
            return calls

        calls = calls_on(1)
        self.assertEqual(calls[0], (threading.get_ident(), list(range(8))))
        self.assertEqual(calls, calls_on(3))

    def test_a_policy_that_forfeits_cannot_win(self):
        def policy(observations):
            return observations.advise("bfs") * (observations.status()["index"] != 7)

        with self.assertWarnsRegex(UserWarning, "mine forfeits game 7: there is no symbol"):
            result = tilesim.evaluate(policy, games=20, against="random", name="mine")
        self.assertEqual((result.summary["forfeits"], result.verdict), (1, "undecided"))

    def test_dropping_bad_games_gains_nothing(self):
        def choosy(seen):
            status = seen.status()
            return np.where((status["moves"] >= 30) & (status["score"] < 100), -1,
                            seen.advise("random"))

        keywords = {"rules": "samegame", "games": 60}
        fair = tilesim.evaluate(advised("random"), **keywords)
        dropped = tilesim.evaluate(choosy, **keywords)
        self.assertGreater(dropped.summary["forfeits"], 10)
        self.assertLess(dropped.summary["score_mean"], fair.summary["score_mean"])
        self.assertAlmostEqual(dropped.summary["score_mean"],
                               np.mean([row["score"] for row in dropped.games]), 1)
        rows = tilesim.evaluate(lambda seen: 0 * seen.advise("random"), games=3).games
        self.assertEqual([(row["end"], row["left"]) for row in rows], [("forfeit", 81)] * 3)

    def test_faults_are_raised(self):
        kept = []
        with self.assertRaises(ZeroDivisionError):
            tilesim.evaluate(lambda seen: kept.append(seen) or 1 / 0)
        self.assertRaises(RuntimeError, kept[0].action_masks)
        self.assertRaisesRegex(ValueError, r"shape \(1000,\)", tilesim.evaluate, lambda _: [0])
        for keywords, text in (({"against": "gredy"}, "no strategy 'gredy'"),
                               ({"name": "bfs"}, "already is"), ({"games": 0}, "^games takes"),
                               ({"margin": "2%"}, "^margin needs against")):
            self.assertRaisesRegex(ValueError, text, tilesim.evaluate, advised("bfs"), **keywords)
        self.assertRaisesRegex(ValueError, "^sweep has no keyword sise", tilesim.sweep, sise=7)
        self.assertRaisesRegex(ValueError, "^line=12 does not fit", tilesim.sweep, line=12)

    @needs("pandas")
    def test_sweep_gives_the_frame_that_the_csv_does(self):
        import pandas
        with self.assertWarnsRegex(UserWarning, "^skipped rules=standard size=4 line=5: "):
            rows = tilesim.sweep(size=range(4, 7), line=5, strategy=["random", "greedy"], games=20,
                                 lifetimes=True, explain=False, output=self.dir / "s.csv")
        frame = pandas.DataFrame(rows)
        self.assertEqual(list(frame["lifetime_by"]), ["games"] * 4)
        pandas.testing.assert_frame_equal(frame, pandas.read_csv(self.dir / "s.csv"))
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual(tilesim.sweep(strategy="random", games=500)[0]["games"], 500)
