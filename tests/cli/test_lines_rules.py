"""The rules in which public Lines programs differ, as a user meets them."""
import json
import math
import shlex
import subprocess
import time

from cli import TILESIM, CliTest, rows_of


class LinesRules(CliTest):
    def events(self, flags, rows=None, moves=""):
        """Of `random`'s game, or of the moves on a board."""
        if rows:
            (self.dir / "board").write_text(rows.replace(" ", "\n"))
            flags += " --game lines --board board --moves - --symbols 26 --line 3 --movement free"
        else:
            flags += " --strategy random"
        trace = self.tilesim(f"replay --format jsonl {flags}", stdin=moves).stdout
        return list(map(json.loads, trace.splitlines()))

    def rounds(self, flags):
        """The sizes of the opening and of each later round, where no line can clear."""
        sizes = [0]
        for event in self.events(f"--line 9 {flags}"):
            sizes += [0] * (event["event"] == "move")
            sizes[-1] += event["event"] == "spawn"
        return sizes

    def test_random_plays_as_in_the_public_programs(self):
        games = rows_of(self.reference("public-games.csv").read_text())
        games = [game for game in games if "klickety" not in game["flags"]]
        self.assertGreaterEqual(len(games), 11)
        for game in games:
            row, = self.rows("sweep --strategy random --games 20k", *shlex.split(game["flags"]))
            for name in (name for name in ("moves", "score") if game[f"{name}_mean"]):
                width = float(row[f"{name}_ci_high"]) - float(row[f"{name}_ci_low"])
                error = math.hypot(float(game[f"{name}_se"]), width / 2 / 1.96)
                self.assertAlmostEqual(float(row[f"{name}_mean"]), float(game[f"{name}_mean"]),
                                       delta=4 * error, msg=(name, game["flags"]))

    def test_extra_spawns_are_evenly_spread(self):
        for percent in (1, 25, 67, 99):
            for preview in ("none", "cells"):
                sizes = self.rounds(f"--size 32 --spawn 2 --spawn-extra {percent} --max-turns 210 "
                                    f"--preview {preview}")
                self.assertEqual(sizes, [2] + [2 + t * percent // 100 - (t - 1) * percent // 100
                                               for t in range(1, 211)])

    def test_a_round_may_have_no_symbols(self):
        self.assertEqual(self.rounds("--spawn turn%2?0:3 --max-turns 4"), [3, 0, 3, 0, 3])
        self.assertEqual(self.rounds("--spawn turn-2 --opening 4 --max-turns 4"), [4, 0, 0, 1, 2])

    def test_a_board_is_an_opening(self):
        events = self.events("--spawn turn%2?2:0", "A... .... ...B", "0 0 0 1")
        self.assertEqual([event["event"] for event in events[1:-1]], ["move", "spawn", "spawn"])

    def test_turns_pass_on_an_empty_grid_until_the_cap(self):
        flags = "--size 3 --symbols 1 --line 2 --opening 2 --spawn turn<1?1:0"
        end = self.events(f"{flags} --seed 1 --max-turns 50")[-1]
        self.assertEqual((end["turns"], end["left"], end["end"]), (50, 0, "cap"))
        self.assertLess(end["moves"], 20)
        row, = self.rows(f"sweep {flags} --strategy greedy --games 100 --max-turns 1e9")
        self.assertEqual((row["censored"], row["turns_mean"]), ("100", "1000000000"))

    def test_turns_without_a_move_can_be_interrupted(self):
        for flags in ("--size 9 --symbols 1 --spawn 81 --spawn-check after",
                      "--game klickety --size 16 --min-group 200 --stage-target 0"):
            command = f"sweep {flags} --strategy greedy --games 1 --max-turns 1e9 -o out.csv"
            for path in self.dir.iterdir():
                path.unlink()
            with subprocess.Popen([TILESIM, *command.split()], cwd=self.dir,
                                  stderr=subprocess.DEVNULL) as run:
                try:
                    while run.poll() is None and not any(self.dir.iterdir()):
                        time.sleep(0.01)
                    time.sleep(0.3)
                    run.terminate()
                    self.assertIn(run.wait(20), (-15, 143))
                finally:
                    run.kill()
            self.assertFalse((self.dir / "out.csv").exists())

    def test_the_floor_is_the_length_of_a_game_with_no_clear(self):
        for flags, floor in [("--spawn-extra 50", 23), ("--min-empty 4", 25), ("--min-empty 79", 0),
                             ("--opening 4 --short-round end", 26), ("--spawn turn%2?0:3", 52)]:
            row, = self.rows(f"sweep --line 9 --strategy random --games 20 {flags}")
            self.assertEqual({row[f"turns_{name}"] for name in ("floor", "min", "max")},
                             {str(floor)}, flags)

    def test_a_cross_scores_by_the_clear_by_each_line_or_by_their_sum(self):
        for way, points in [("clear", 36), ("line", 16 + 9), ("sum", 49)]:
            events = self.events(f"--score-by {way} --scoring m*m+1000*spawned",
                                 "AA.A ..A. ..A. A..B", "3 0 0 2")
            self.assertEqual([event["points"] for event in events if "points" in event], [points])

    def test_a_standing_line_waits_for_a_move(self):
        for check, moves, cleared in [("destination", "2 0 2 1", []), ("grid", "2 0 2 1", [3]),
                                      ("destination", "2 0 0 3", [4])]:
            events = self.events(f"--spawn-check never --move-check {check}", "AAA. .... A..B",
                                 moves)
            sizes = [len(event["cells"]) for event in events if "points" in event]
            self.assertEqual(sizes, cleared)

    def test_a_round_follows_a_clear_without_extra_moves(self):
        for extra, kinds in [("yes", ["move", "clear"]), ("no", ["move", "clear", "spawn"])]:
            events = self.events(f"--extra-move {extra} --spawn 1", "AA.. .... A..B", "2 0 0 2")
            self.assertEqual([event["event"] for event in events[1:-1]], kinds)

    def test_rules_that_cannot_go_together_are_refused(self):
        self.refused("sweep --rules lines98 --preview-taken skip", saying=["--min-empty"])
        self.refused("sweep --rules freemove --move-check grid", saying=["--crossing first"])
        self.refused("sweep --size 4 --min-empty 17", saying=["--min-empty 17", "1..16"])
        self.refused("sweep --spawn-extra 100", saying=["0..99"])
        self.refused("sweep --game lines --board 3x3:1,2,3,4,5,6,7,0,0 --symbols 7 --min-empty 3",
                     saying=["--min-empty 3"])

    def test_every_strategy_plays_under_every_rule(self):
        rows = self.rows("sweep --size 5 --symbols 3 --line 3 --spawn turn%4 --opening 9 --games 3 "
                         "--spawn-extra 40 --spawn-check never,drawn --move-check destination,grid "
                         "--extra-move yes,no --preview cells --preview-taken skip,source "
                         "--min-empty 2 --short-round end --max-turns 25 "
                         "--strategy greedy,bfs,casual,expert:depth=1")
        self.assertEqual([row["forfeits"] for row in rows], ["0"] * 64)
