"""tilesim suite: fixed tasks, one score, and files that stay the same."""
import csv
import math
import shlex
import shutil
import statistics
import subprocess

import test_plugins
from charts import ChartTest
from cli import ROOT, TILESIM, CliTest, long_play, rows_of
from long_run import OUTPUTS, LongRun

RELEASED = ROOT / "tests" / "released" / "suite-1"
BASELINE = {"lines-v1": "bfs", "klickety-v1": "tabu"}
FILES = ("s.csv", "s.summary.csv", "s.survival.csv", "g.csv")


def points(rows, strategy, column="points"):
    return {row["task"]: float(row[column]) for row in rows if row["strategy"] == strategy}


def drawn(charts, name):
    return [row[1] for row in charts["points-by-task"].series()[name] if not math.isnan(row[1])]


class Scores(CliTest):
    @long_play
    def test_a_released_suite_never_changes(self):
        """The upper ends of intervals are a method's, and allow for a bonus that no game won."""
        def fixed(text):
            return [{key: row[key] for key in row if not key.endswith("ci_high")}
                    for row in rows_of(text)]

        for name in BASELINE:
            self.assertEqual(fixed(self.tilesim(f"suite {name} --threads 3").stdout),
                             fixed((RELEASED / f"{name}.csv").read_text()))

    def test_the_baselines_stand_at_0_and_100_on_every_published_task(self):
        for name, best in BASELINE.items():
            rows = rows_of((RELEASED / f"{name}.csv").read_text())
            for strategy, wanted in (("random", 0), (best, 100)):
                self.assertEqual(len(points(rows, strategy)), 13)
                for task, value in points(rows, strategy).items():
                    self.assertAlmostEqual(value, wanted, delta=1, msg=task)

    @long_play
    def test_fresh_games_differ_and_keep_the_scale(self):
        for name, best in BASELINE.items():
            rows = self.rows(f"suite {name} --strategy random,{best} --seed 1")
            published = rows_of((RELEASED / f"{name}.csv").read_text())
            self.assertEqual({(row["seed"], row["suite_hash"]) for row in rows},
                             {("1", published[0]["suite_hash"])})
            seeds = {row["task_seed"] for row in rows} - {row["task_seed"] for row in published}
            self.assertEqual(len(seeds), 12)
            self.assertAlmostEqual(points(rows, "random")["all"], 0, delta=3)
            self.assertAlmostEqual(points(rows, best)["all"], 100, delta=5)

    @long_play
    def test_points_follow_from_the_sweeps_that_tasks_lists(self):
        for name, measure, scale in (("lines-v1", "turns", math.log),
                                     ("klickety-v1", "score", float)):
            *rows, whole = self.rows(f"suite {name} --strategy greedy --seed 5")
            listed = self.tilesim(f"suite {name} --tasks --seed 5").stdout
            flags = {line.split()[0]: line[line.index("--game"):]
                     for line in listed.splitlines() if "--game " in line}
            for row in rows[::4]:
                [played] = self.rows(f"sweep {flags[row['task']]} --strategy greedy --games",
                                     row["games"])
                value, low, high = (scale(float(text)) for text in (
                    played[f"{measure}_mean"], row["value_at_0"], row["value_at_100"]))
                self.assertAlmostEqual(float(row["points"]), 100 * (value - low) / (high - low), 3)
            self.assertAlmostEqual(float(whole["points"]),
                                   statistics.fmean(float(row["points"]) for row in rows), 4)

    @long_play
    def test_people_see_the_score_beside_its_cost(self):
        words = "suite klickety-v1 --strategy random"
        for shown in (self.terminal_shows(words), self.tilesim(f"{words} -o s.csv").stdout,
                      self.tilesim(words).stderr):
            self.assertRegex(shown, r"random +-?0\.\d +-1\.\d to 1\.\d +[\d.]+ [nmu]s +0")
            self.assertNotIn("points_ci_low", shown)

    def test_refusals(self):
        self.refused("suite", saying=["lines-v1 or klickety-v1"])
        self.refused("suite lines-v1 klickety-v1", saying=["one suite"])
        self.refused("suite lines", saying=["no suite 'lines'", "lines-v1"])
        self.refused("suite lines-v1 --strategy tabu", saying=["tabu", "bfs"])
        self.refused("suite lines-v1 --seed x", saying=["--seed"])
        for flag in ("--games 5", "--size 9", "--max-turns 50"):
            self.refused(f"suite lines-v1 {flag}", saying=[flag.split()[0]])
        self.refused("suite lines-v1 --strategy random:stream=0..1000", saying=["limit of 1000"])


class Entrants(test_plugins.PluginTest):
    @long_play
    def test_giving_up_lost_games_gains_nothing(self):
        for name, losing in (("lines-v1", "game->turns < 40 && game->left + 6 > "
                                          "game->width * game->height"),
                             ("klickety-v1", "game->left < 30 && game->score < 300")):
            self.build_choice(f"if ({losing}) return (TilesimMove){{-1, -1}};"
                              'return tilesim_advise(game, "greedy");')
            done = self.tilesim(f"suite {name} --plugin p.so --strategy greedy,p")
            rows = rows_of(done.stdout)
            self.assertIn(f" --seed {rows[0]['task_seed']})", done.stderr)
            fair, quitting = points(rows, "greedy"), points(rows, "p")
            self.assertGreater(points(rows, "p", "forfeits")["all"], 500)
            self.assertLess(quitting["all"], fair["all"])
            for task in fair:
                self.assertLessEqual(quitting[task], fair[task], task)

    def test_a_player_that_is_good_only_on_the_published_games_fails_the_check(self):
        self.build_choice('static int games; games += game->moves == 0;'
                          'return tilesim_advise(game, games <= 300 ? "tabu" : "random");')
        done = self.tilesim("suite klickety-v1 --task 8x8-s3 --check --threads 1 --plugin p.so "
                            "--strategy p -o s.csv", status=1)
        self.assertIn("p fails the check", done.stdout)
        self.assertEqual(len(self.read_rows("s.csv")), 2)
        self.assertFalse((self.dir / "s.csv.resume").exists())

    def test_giving_up_past_the_cap_gains_no_lifetime(self):
        words = ("sweep --size 3 --symbols 5 --line 2 --spawn 1 --games 20 --max-turns 100 "
                 "--lifetime-budget 30k --plugin p.so --strategy p")
        for left, is_past_cap in ((9, True), (8, False)):
            self.build_choice(f"if (game->turns > 100 && game->left >= {left} && "
                              "tilesim_random(game, 4) == 0) return (TilesimMove){-1, -1};"
                              + test_plugins.AT_RANDOM)
            [row] = self.rows(words)
            self.assertEqual(float(row["lifetime_ci_low"]) > 100, is_past_cap)

    @long_play
    def test_a_bot_plays_every_task(self):
        bot = f"step=python3 {shlex.quote(str(ROOT / 'docs/examples/lines_bot.py'))}"
        *_, whole = self.rows("suite lines-v1 --strategy step --move-timeout 60 --bot", bot)
        self.assertEqual((whole["games"], whole["forfeits"]), ("2400", "0"))
        self.assertAlmostEqual(float(whole["points"]), 0, delta=2)


class Parts(CliTest):
    def test_one_task_has_its_row_of_the_whole_suite(self):
        for seed in "", "--seed 4":
            words = f"suite lines-v1 --strategy random {seed}"
            self.assertEqual(self.rows(f"{words} --task 9x9-s7"),
                             [row for row in self.rows(words) if row["task"] == "9x9-s7"])
        self.refused("suite lines-v1 --task 9x9", saying=["no task '9x9'", "9x9-s7"])

    def test_the_check_plays_published_and_fresh_games(self):
        words = "suite klickety-v1 --strategy random --task 8x8-s3"
        done = self.tilesim(f"{words} --check --seed 4")
        self.assertIn("random passes the check", done.stderr)
        self.assertEqual(rows_of(done.stdout), self.rows(words) + self.rows(f"{words} --seed 4"))
        for part in 0, 1:
            self.tilesim(f"{words} --check --seed 4 --shard {part}/2 -o {part}.shard")
        self.assertEqual(self.tilesim("merge .").stdout, done.stdout)
        drawn = [subprocess.run([TILESIM, *words.split(), "--check"], capture_output=True,
                                text=True).stdout for _ in range(2)]
        self.assertNotEqual(*(rows_of(text)[1]["seed"] for text in drawn))


class LongRuns(LongRun):
    def test_shards_merge_into_the_same_bytes(self):
        for name in BASELINE:
            words = f"suite {name} --strategy random,greedy --seed 9"
            self.tilesim(f"{words} {OUTPUTS}")
            whole = self.take(FILES)
            for part in range(3):
                self.tilesim(f"{words} --shard {part}/3 -o {part}.shard --per-game {part}.csv")
            self.tilesim(f"merge 2.shard 0.shard 1.shard {OUTPUTS}")
            self.assertEqual(self.take(FILES), whole)
            self.assertIn(f'"tilesim {words}"', (self.dir / "s.run.json").read_text())
        self.tilesim("suite klickety-v1 --strategy random,greedy --shard 1/3 -o 1.shard")
        self.refused("merge 0.shard 1.shard 2.shard", saying=["--seed is published, not 9"])

    @long_play
    def test_an_interrupted_run_ends_with_the_same_bytes(self):
        words = f"suite lines-v1 --strategy greedy,bfs --resume {OUTPUTS}"
        self.tilesim(words)
        whole = self.take(FILES)
        self.interrupt(f"{words} --threads 1")
        if self.saved():
            self.refused(f"{words} --seed 1", saying=["--seed is published, not 1"])
        self.tilesim(words)
        self.assertEqual(self.take(FILES), whole)

    def test_the_released_shards_and_resume_file_open(self):
        shutil.copytree(RELEASED, self.dir, dirs_exist_ok=True)
        self.assertEqual(self.tilesim("merge 0.shard 1.shard").stdout,
                         (RELEASED / "lines-v1.csv").read_text())
        self.assertIn("resuming", self.tilesim("suite lines-v1 -o s.csv --resume").stderr)
        self.assertEqual((self.dir / "s.csv").read_text(), (RELEASED / "lines-v1.csv").read_text())


class Pictures(ChartTest):
    def setUp(self):
        super().setUp()
        self.tilesim("suite klickety-v1 --strategy random,tabu -o s.csv")
        self.played = self.read_rows("s.csv")

    def write(self, name, rows, **options):
        with open(self.dir / name, "w", newline="") as file:
            writer = csv.DictWriter(file, rows[0], **options)
            writer.writeheader()
            writer.writerows(rows)

    def test_the_charts_hold_the_rows(self):
        charts = self.scripts()
        self.assertEqual(set(charts), {"points-by-task", "performance-profile", "points-by-cost"})
        *tasks, whole = points(self.played, "tabu").values()
        self.assertEqual(drawn(charts, "tabu"), [*tasks, whole])
        profile = charts["performance-profile"].series()["tabu"]
        self.assertEqual((profile[1][:2], profile[-1][:2]), ((min(tasks), 1), (max(tasks), 0)))
        [(cost, total, *_)] = charts["points-by-cost"].series()["tabu"]
        self.assertEqual(total, whole)
        self.assertGreater(cost, 0)

    def test_the_report_has_every_task_and_the_command(self):
        self.findings()
        self.assertEqual(self.column("points"), [f"{round(float(row['points']), 1) + 0:.1f}"
                                                 for row in self.played if row["task"] != "all"])
        self.assertIn("<pre>tilesim suite klickety-v1", self.page)

    def test_joined_and_sorted_files_tell_fresh_games_from_published_ones(self):
        fresh = self.rows("suite klickety-v1 --strategy tabu --seed 3")
        self.write("j.csv", sorted(self.played + fresh, key=lambda row: row["task"]), delimiter=";")
        charts = self.scripts("j.csv")
        self.assertIn("without costs", self.notes)
        self.assertEqual(set(charts), {"points-by-task", "performance-profile"})
        self.assertEqual(drawn(charts, "tabu, seed 3"), list(points(fresh, "tabu").values()))
        self.assertEqual(self.scripts("j.csv --only tabu")["points-by-task"]["key_text"],
                         ["tabu, published", "tabu, seed 3"])

    def test_a_bound_is_shown_as_one(self):
        self.played[0].update(points="250.79", points_ci_high="", points_by="bound")
        self.write("s.csv", self.played)
        self.assertEqual(self.scripts()["points-by-task"].series()["random"][0][4], 1)
        self.findings()
        self.assertEqual(self.column("points")[0], "≥ 250.7")

    def test_files_that_would_mislead_are_refused(self):
        for change, saying in (({"suite": "lines-v1"}, "different scales"),
                               ({"suite": "lines-v9"}, "no suite"), ({"task": "x"}, "no task"),
                               ({"suite_hash": "12ab"}, "other tasks"),
                               ({"points": "1.25"}, "other points"), ({"points": ""}, "empty")):
            self.write("b.csv", [*self.played, {**self.played[0], **change}])
            self.refused("chart b.csv", saying=["b.csv:28", saying])
        self.refused("chart s.csv --metric score", saying=["no --metric"])
        self.refused("chart s.csv --only size=8", saying=["strategy or seed"])
