"""--rules FILE."""
import json

from cli import ROOT, CliTest

MINE = """# My game
rules = freemove
size = 8x7
symbols = Math.round(n / 2) + 2   # as in game.js

spawn = n > 6 ? 2 + floor(turn / 9) : 2
spawn-check = each
"""
AS_FLAGS = ("--rules freemove --size 8x7 --symbols", "Math.round(n / 2) + 2", "--spawn",
            "n > 6 ? 2 + floor(turn / 9) : 2")


class RuleFiles(CliTest):
    def save(self, text, name="my.rules", encoding="utf-8"):
        (self.dir / name).write_bytes(text.encode(encoding))

    def sweep(self, flags, *more):
        return self.rows(f"sweep --games 3 --strategy greedy {flags}", *more)

    def test_a_file_plays_as_its_flags_however_it_was_saved(self):
        wanted = [{**row, "rules": "my.rules"} for row in self.sweep(*AS_FLAGS)]
        for text, encoding in (
            (MINE, "utf-8"),
            (MINE.replace("\n", "\r\n"), "utf-16"),
            (MINE.replace("\n", "\r").replace("game", "jeu é"), "cp1252"),
            (MINE.replace(" = ", ":\t").replace("\n", ",\n"), "utf-8-sig"),
            (MINE.replace("spawn-check = each", "--Spawn_Check='Each';"), "utf-8"),
            (MINE + "; line = 3\n;line = 3\n-- line = 3\n// line = 3\n;;;\n---\n", "utf-8"),
            (MINE.replace("size = 8x7", "export const size = '8x7'; // w=8, h=7"), "utf-8"),
            (MINE.replace("size = 8x7", "local size = 8x7 ; the usual one"), "utf-8"),
            ("\n".join(reversed(MINE.replace(" = ", "\u00a0=\u00a0").splitlines())), "utf-8"),
        ):
            with self.subTest(text):
                self.save(text, encoding=encoding)
                self.assertEqual(self.sweep("--rules my.rules"), wanted)

    def test_a_whole_number_may_have_decimals(self):
        self.save("const spawn = 2.0;")
        self.assertEqual(self.sweep("--rules my.rules --line 4.00")[0]["spawn"], "2")
        self.refused("sweep --spawn 2.5", saying=["whole numbers"])
        self.refused("sweep --games 1.000", saying=["--games"])

    def test_a_bonus_is_swept_as_a_number_and_may_be_negative(self):
        rows = self.sweep("--game klickety --end-bonus -100..100:100,-left")
        self.assertEqual([row["end_bonus"].lstrip("'") for row in rows],
                         ["-100", "0", "100", "-left"])
        self.assertEqual(self.sweep("--game klickety --end-bonus 2k")[0]["end_bonus"], "2000")
        self.save("rules = popstar\nend-bonus = -left")
        self.assertEqual(self.sweep("--rules my.rules")[0]["end_bonus"].lstrip("'"), "-left")

    def test_capitals_count_only_in_a_number(self):
        self.save("size = 6X5\nmin-group = 1*MIN(N,2)\nclear-bonus = 1M")
        row, = self.sweep("--rules my.rules")
        self.assertEqual((row["formulas"], row["clear_bonus"]), ("min-group=1*min(n,2)", "1000000"))

    def test_flags_override_a_file_and_presets_stand_beside_it(self):
        self.save(MINE)
        rows = self.sweep("--rules my.rules,standard --size 10 --spawn 4")
        self.assertEqual(
            [[row[name] for name in "rules width symbols opening movement formulas".split()]
             for row in rows],
            [["my.rules", "10", "7", "4", "free", "symbols=Math.round(n / 2) + 2"],
             ["standard", "10", "8", "4", "path", ""]])

    def test_a_base_that_follows_the_size_still_does(self):
        self.save("rules = balanced\nline = 4")
        self.assertEqual([(row["symbols"], row["line"])
                          for row in self.sweep("--rules my.rules --size 5,9")],
                         [("11", "4"), ("7", "4")])

    def test_the_game_comes_from_the_file_or_else_the_flags(self):
        for text, flags, game in (
            ("symbols = 3", "", "lines"),
            ("symbols = 3", ",samegame", "klickety"),
            ("symbols = 3", " --game klickety", "klickety"),
            ("clear-bonus = 1M", "", "klickety"),
            ("rules = ksame", "", "klickety"),
            ("game = klickety", "", "klickety"),
        ):
            self.save(text)
            self.assertEqual(self.sweep(f"--rules my.rules{flags}")[0]["game"], game, text + flags)

    def test_any_name_stays_text(self):
        for name, column in (("mine", "./mine"), ('a "b", c.txt', 'a "b", c.txt')):
            self.save("line = 4", name)
            self.assertEqual(self.sweep("--rules", name)[0]["rules"], column)
            trace = self.tilesim("replay --format jsonl --max-turns 1 --rules", name).stdout
            self.assertEqual(json.loads(trace.splitlines()[0])["rules"], column)

    def test_mistakes_name_the_line_and_the_cause(self):
        for text, flags, *saying in (
            ("", "", "sets no rule"),
            ("My game\nline = 4", "", "my.rules:1:", "key = value", "#"),
            ("line = 4\nsymbol = 7", "", "my.rules:2:", "did you mean symbols"),
            ("seed = 7", "", "'seed' is no rule", "spawn-check"),
            ("line = 4\n\nLINE = 5", "", "my.rules:3:", "line 1 too"),
            ("line =", "", "no value"),
            ("line = 4,5", "", "one value"),
            ("size = 5..9", "", "sweep with --size"),
            ("line = 2n", "", "my.rules:1:", "such as *"),
            ("line = 4 // short", "", "my.rules:1:", "comment", "#"),
            ("line = 5 -- 1", "", "my.rules:1:", "comment", "#"),
            ("--line = 4", "", "a flag or a comment"),
            ("' line = 4", "", "is no rule"),
            ("line = 4; spawn = 2", "", "a rule or a comment"),
            ('{\n  "line": 4\n}', "", "my.rules:1:", "JSON"),
            ('{"line": 4}', "", "JSON"),
            ("line = n / 2", "", "'n / 2' gives 4.5"),
            ("rules = other.rules", "", "no preset 'other.rules'"),
            ("game = lines\nrules = ksame", "", "my.rules:2:", "preset of klickety"),
            ("line = 4\nmin-group = 3", "", "my.rules:2:", "--game klickety"),
            ("rules = ksame", "--game lines", "are for klickety"),
            ("line = 4\0\0\0x", "", "my.rules"),
            ("#" * (1 << 20) + "\nline = 4", "", "limit of 1 MiB"),
            ("line = 4", "-o my.rules", "my.rules"),
        ):
            with self.subTest(text[:40]):
                self.save(text)
                self.refused(f"sweep --rules my.rules {flags}", saying=saying)
        self.refused("sweep --rules gone.rules", saying=["gone.rules", "No such file"])

    def test_results_outlast_the_file(self):
        self.save(MINE)
        sweep = "sweep --rules my.rules,standard --games 4 --size 7,8"
        self.tilesim(f"{sweep} -o whole.csv")
        for part in (0, 1):
            self.tilesim(f"{sweep} --shard {part}/2 -o {part}.shard")
        self.save(MINE.replace("turn / 9", "turn / 8"))
        self.tilesim(f"{sweep} --shard 1/2 -o changed.shard")
        (self.dir / "my.rules").unlink()
        self.refused("merge 0.shard changed.shard -o merged.csv", saying=["the rules differ"])
        self.tilesim("merge 0.shard 1.shard -o merged.csv")
        self.assertEqual(self.read_rows("merged.csv"), self.read_rows("whole.csv"))
        self.tilesim("report merged.csv -o report.html")
        self.assertIn("my.rules", (self.dir / "report.html").read_text())

    def test_the_released_samples_still_open(self):
        released = ROOT / "tests/released/formulas-1"
        row, = self.sweep("--rules", released / "sample.rules")
        self.assertEqual((row["height"], row["preview"], row["formulas"]),
                         ("7", "cells", "spawn=2 + floor(turn / 9); scoring=m * (m - 1)"))
        merged = self.rows("merge", released / "0.shard")
        for ours, theirs in zip(merged, self.read_rows(released / "whole.csv"), strict=True):
            for name in ("rules", "spawn", "scoring", "formulas", "turns_mean", "score_mean"):
                self.assertEqual(ours[name], theirs[name])
        self.tilesim("report -o report.html", released / "whole.csv")
