"""Rules as formulas, from the flags to every file that holds them."""
import itertools
import json
import math

from cli import CliTest, rows_of
from traces import flood

RAMP = "--spawn 3+floor(turn/5) --symbols min(9,5+floor(turn/4))"


def played(rows):
    """What a summary says of the games, without the rules."""
    return [[row[name] for name in ("strategy", "turns_mean", "moves_mean", "score_mean")]
            for row in rows]


class Flags(CliTest):
    def test_columns_hold_the_values_and_formulas_the_text(self):
        rows = self.rows("sweep --size 5..16 --games 1 --max-turns 5 --strategy random --line "
                         "min(5,ceil(n/2)) --symbols", "Math.round(n / 2)  +  2")
        self.assertEqual([(int(row["symbols"]), int(row["line"])) for row in rows],
                         [((n + 1) // 2 + 2, min(5, math.ceil(n / 2))) for n in range(5, 17)])
        self.assertEqual({row["formulas"] for row in rows},
                         {"symbols=Math.round(n / 2) + 2; line=min(5,ceil(n/2))"})

    def test_each_name(self):
        row, = self.rows("sweep --size 12x7 --games 1 --strategy random --symbols w-h --line n "
                         "--spawn cells/21 --opening spawn+symbols --directions n>5?3:4")
        self.assertEqual([row[name] for name in "symbols line spawn opening directions".split()],
                         ["5", "7", "4", "9", "3"])
        row, = self.rows("sweep --game klickety --games 1 --strategy random --min-group n/5+1 "
                         "--clear-bonus cells*min_group")
        self.assertEqual((row["min_group"], row["clear_bonus"]), ("3", "480"))

    def test_a_list_mixes_numbers_ranges_and_formulas(self):
        rows = self.rows("sweep --games 1 --strategy random --line 3..4,min(5,n),5,min(5,n)")
        self.assertEqual([(row["line"], row["formulas"]) for row in rows],
                         [("3", ""), ("4", ""), ("5", "line=min(5,n)"), ("5", "")])
        self.assertNotIn("formulas", self.rows("sweep --games 1 --line 3..4")[0])

    def test_a_result_out_of_range_is_skipped_or_refused(self):
        done = self.tilesim("sweep --size 6..8 --line n/2 --games 1 --strategy random")
        self.assertEqual([row["width"] for row in rows_of(done.stdout)], ["6", "8"])
        self.assertIn("--line 'n/2' gives 3.5 on a 7x7 grid", done.stderr)
        for flags, *saying in (
            ("--line n+1", "'n+1' gives 10 on a 9x9 grid", "2..9"),
            ("--spawn turn", "no symbol at turn 0", "--opening"),
            ("--spawn 0.1*3*10", "3.0000000000000004"),
            ("--symbols sqrt(-n)", "gives nan"),
            ("--line turn+3", "cannot use 'turn'"),
            ("--symbols line", "cannot use 'line'"),
            ("--game klickety --symbols 3+turn", "cannot use 'turn'"),
            ("--scoring m*turn", "cannot use 'turn'"),
            ("--scoring m/2", "2.5 for m = 5"),
            ("--scoring m-6", "-1 for m = 5", "max(0"),
            ("--scoring 2**m", "for m = 30", "min(1e9"),
            ("--scoring formula", "the formula itself"),
            ("--scoring 1e9 --max-turns 1e9", "lower --max-turns"),
            ("--scoring 1e9 --games 1e12", "lower --games"),
            ("--game klickety --scoring 1e8 --strategy beam", "beam counts up to 1e9"),
            ("--symbols 9-5", "whole numbers 1..26"),
            ("--spawn n/3..n", "a range takes numbers"),
            ("--movement n>1", "path or free"),
            ("--formulas movement=1", "should be like"),
        ):
            with self.subTest(flags):
                self.refused(f"sweep --games 1 {flags}", saying=saying)

    def test_likely_slips_get_a_note(self):
        self.assertIn("gives 3.02 at turn 1; it is rounded down",
                      self.tilesim("sweep --games 1 --spawn 3+turn/50").stderr)
        self.assertIn("gives nan at turn 5",
                      self.tilesim("sweep --games 1 --spawn 3+0/(5-turn)").stderr)
        self.assertIn("the cells cleared are m",
                      self.tilesim("sweep --games 1 --scoring 2*cells").stderr)


class Games(CliTest):
    def test_formulas_play_the_games_of_their_values(self):
        lines = "sweep --games 4 --max-turns 60 --strategy random,greedy,bfs,casual,expert:depth=1 "
        klickety = ("sweep --games 3 --rules samegame --size 8 --symbols 3 --strategy "
                    "random,tabu,casual,nmcs:level=1,beam:nodes=2k ")
        for start, plain, formulas in (
            (lines, "--scoring lines98", "--symbols round(2*n/3)+1 --scoring m*(m-line+1)"),
            (lines, "--preview cells", "--preview cells --spawn 3+floor(turn/1000)"),
            (lines, "", "--symbols 7+floor(turn/1000)"),
            (klickety, "--scoring cells", "--scoring m"),
            (klickety, "--scoring squares", "--scoring (m-2)**2"),
        ):
            with self.subTest(formulas):
                self.assertEqual(played(self.rows(start + formulas)),
                                 played(self.rows(start + plain)))

    def test_each_round_follows_its_turn(self):
        for preview in ("none", "symbols", "cells"):
            trace = self.tilesim("replay --format jsonl --size 20 --strategy random --max-turns 12 "
                                 "--spawn turn%5*2-turn%2*9+1 --symbols 1+turn --preview", preview)
            rounds = [[]]
            for event in map(json.loads, trace.stdout.splitlines()):
                if event["event"] == "move":
                    rounds.append([])
                elif event["event"] == "spawn":
                    rounds[-1].append(event["symbol"])
            self.assertEqual(list(map(len, rounds)),
                             [max(0, t % 5 * 2 - t % 2 * 9 + 1) for t in range(13)])
            self.assertTrue(all(max(symbols, default=0) <= t for t, symbols in enumerate(rounds)))
            self.assertGreater(max(sum(rounds, [])), 4)

    def test_the_floor_follows_the_turn(self):
        row, = self.rows("sweep --spawn 1+turn --line 9 --strategy random --games 20")
        self.assertEqual((row["spawn"], row["opening"]), ("1", "1"))
        self.assertEqual((row["turns_floor"], row["turns_min"], row["turns_max"]), ("12",) * 3)

    def test_every_strategy_and_kernel_copes_with_growing_rules(self):
        words = ("sweep --size 6 --spawn 1+turn*turn/9|0 --symbols 2+turn --preview none,cells "
                 "--games 5 --strategy random,greedy,bfs,casual,expert")
        rows = self.rows(words)
        self.assertEqual({(row["forfeits"], row["censored"]) for row in rows}, {("0", "0")})
        self.assertEqual(rows, self.rows(words + " --kernel baseline --threads 1"))

    def test_the_solver_proves_the_best_score_where_small_groups_pay(self):
        def best(columns, points):
            cells = {(x, y): s for x, column in enumerate(columns) for y, s in enumerate(column)}
            groups = {frozenset(flood(cell, lambda other: cells.get(other) == cells[cell]))
                      for cell in cells}
            return max((points(len(group)) + best(
                [rest for x, column in enumerate(columns)
                 if (rest := [s for y, s in enumerate(column) if (x, y) not in group])], points)
                for group in groups if len(group) > 1), default=0)

        for (text, points), rows in itertools.product(
                (("m<3?10:1", lambda m: 10 if m < 3 else 1), ("m%3*7", lambda m: m % 3 * 7)),
                (("ABAB", "BBAA", "ABBA"), ("AABB", "BAAB", "ABAA"), ("ABBC", "CACC", "AABB"))):
            (self.dir / "board").write_text("\n".join(rows))
            row, = self.rows("solve --board board --nodes 100k -o - --scoring", text)
            wanted = best([column[::-1] for column in zip(*rows)], points)
            self.assertEqual((int(row["score"]), row["proven"]), (wanted, "1"), (text, rows))


class Files(CliTest):
    SWEEP = "sweep --size 7,8 --spawn 2,2+floor(turn/9) --scoring cells,+m*m --games 6"

    def test_every_csv_has_the_column_and_shards_merge_to_the_same_bytes(self):
        self.tilesim(f"{self.SWEEP} --explain -o whole.csv --per-game whole-games.csv")
        for part in (0, 1):
            self.tilesim(f"{self.SWEEP} --explain --shard {part}/2 -o {part}.shard "
                         f"--per-game {part}.games")
        self.tilesim("merge 0.shard 1.shard -o merged.csv --per-game merged-games.csv")
        for ending in (".csv", ".survival.csv", ".explain.csv", "-games.csv"):
            self.assertEqual((self.dir / f"merged{ending}").read_text(),
                             (self.dir / f"whole{ending}").read_text())
            self.assertEqual({row["formulas"] for row in self.read_rows(f"whole{ending}")},
                             {"", "scoring=+m*m", "spawn=2+floor(turn/9)",
                              "spawn=2+floor(turn/9); scoring=+m*m"})
        self.assertEqual(self.tilesim("report whole.csv -o whole.html").stderr.count("run"), 0)

    def test_shards_of_formulas_that_agree_at_turn_0_do_not_mix(self):
        for part in (0, 1):
            self.tilesim(f"sweep --games 4 --spawn 3+turn*{part + 1} --shard {part}/2 -o {part}.s")
        self.refused("merge 0.s 1.s -o m.csv", saying=["the rules differ"])

    def test_a_row_replays_from_its_columns(self):
        self.tilesim(f"sweep {RAMP} --scoring m*m --strategy bfs --games 3 --per-game games.csv")
        row = self.read_rows("games.csv")[-1]
        names = list(itertools.takewhile("turns".__ne__, row))
        flags = [f"--{name.replace('_', '-')}={row[name]}" for name in names
                 if name not in ("width", "height")]
        events = self.tilesim("replay --format jsonl", *flags).stdout.splitlines()
        start, end = json.loads(events[0]), json.loads(events[-1])
        self.assertEqual((end["turns"], end["score"]), (int(row["turns"]), int(row["score"])))
        self.assertEqual((start["formulas"], start["scoring"], len(start["glyphs"])),
                         (row["formulas"], "m*m", 9))

    def test_a_replay_names_its_formulas_and_needs_enough_glyphs(self):
        self.assertIn("spawn 3+floor(turn/5)", self.tilesim(f"replay {RAMP} --max-turns 1").stdout)
        self.refused(f"replay {RAMP} --subset A,B,C,D,E", saying=["may have 9 symbols"])

    def test_compare_tells_formulas_apart(self):
        rows = self.rows("compare --by spawn --spawn 3,3+floor(turn/5) --line ceil(n/2) "
                         "--strategy greedy --games 50 -o -")
        self.assertEqual([(row["value_a"], row["value_b"], row["verdict"], row["spawn"],
                           row["formulas"]) for row in rows],
                         [("3", "3+floor(turn/5)", "a", "", "line=ceil(n/2)")])
        rows = self.rows("compare --by size --size 9,12 --spawn 3,floor(n/3) --strategy greedy "
                         "--games 20 -o -")
        self.assertEqual([(row["spawn"], row["formulas"]) for row in rows],
                         [("3", ""), ("", "spawn=floor(n/3)")])
