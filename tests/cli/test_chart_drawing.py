"""What gnuplot makes of the charts. OTHER_GNUPLOT may name a second one, to test that as well."""
import csv
import os
import re
import resource
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as Xml
from unittest import mock

from charts import ChartTest, balanced_csv, campaign_csv

AWKWARD = "=a\"1\"'07', `touch hit`$1 @x<i>&lt;%s_^{\\1#2é\\"


@unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")
class Drawing(ChartTest):
    def draw(self, format="svg", folder="out"):
        paths = self.tilesim(f"chart s.csv --format {format} -o", folder).stdout.splitlines()
        self.assertTrue(paths)
        return [self.dir / path for path in paths]

    def words(self, path):
        return ["".join(text.itertext()).strip() for text in Xml.parse(path).iterfind(".//{*}text")]

    def test_every_script_in_every_format(self):
        self.tilesim("compare --size 8,9 --symbols 6,7 --strategy random,greedy --games 8 "
                     "--max-turns 50 -o s.csv")
        for format, start in (("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")):
            for path in self.draw(format):
                self.assertEqual(path.read_bytes()[:len(start)], start, path)

    def test_the_scripts_left_behind_draw_the_same(self):
        self.sweep("--size 7..9 --strategy random")
        for path in self.draw():
            drawn = self.words(path)
            path.unlink()
            subprocess.run(["gnuplot", path.stem + ".gp"], cwd=path.parent, check=True,
                           capture_output=True)
            self.assertEqual(self.words(path), drawn)

    def test_odd_sweeps(self):
        for flags in ("--strategy random --games 1", "--size 3,4 --symbols 1,2 --explain",
                      "--game klickety --size 1,2 --symbols 1,26 --strategy random --explain",
                      "--max-turns 1 --strategy greedy:noise=0..1:0.05"):
            self.sweep(flags)
            for path in self.draw():
                self.assertNotRegex(" ".join(self.words(path)), r"(?i)\b(nan|inf)\b", flags)

    def test_a_balanced_game_and_a_campaign(self):
        for text, words in ((balanced_csv(), {"off target", "target: 135 to 165 moves", "45"}),
                            (campaign_csv(), {"even slope", "band: 10% to 90% cleared", "3×2"})):
            (self.dir / "s.csv").write_text(text)
            self.assertLessEqual(words, set(self.words(self.draw()[0])))

    def test_a_lower_bound_has_dots_in_place_of_a_bar(self):
        for kind, dotted in ("lower bound", True), ("estimate", False):
            (self.dir / "s.csv").write_text(balanced_csv().replace("lower bound", kind))
            drawn = self.draw()[0].read_text()
            self.assertEqual(bool(re.search("dasharray=[^>]* d=.M[^>]*L", drawn)), dotted)

    def test_forfeited_rows(self):
        self.tilesim("sweep --size 8,9 --games 2 -o s.csv --strategy quitter --bot quitter=true")
        self.assertIn("with forfeits", " ".join(self.words(self.draw()[0])))
        (self.dir / "s.csv").write_text(
            "game,rules,width,height,symbols,strategy,max_turns,games,censored,forfeits,"
            "turns_mean\nlines,standard,9,9,7,quitter,100,2,0,2,\n")
        self.assertIn("all forfeited", self.words(self.draw()[0]))

    def test_names_and_paths_stay_text(self):
        for flags in ("", "--size 8,9 --symbols 6,7"):
            rows = self.sweep(f"{flags} --strategy random,greedy")
            with open(self.dir / "s.csv", "w", newline="") as file:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                names = {"random": "random", "greedy": "'" + AWKWARD}
                writer.writerows({**row, "strategy": names[row["strategy"]]} for row in rows)
            paths = self.draw(folder=AWKWARD)
            self.assertIn(AWKWARD, self.words(paths[0]))
            for path in paths:
                self.assertTrue(re.fullmatch("[a-z0-9-]+", path.stem))
                self.words(path)
                subprocess.run(["gnuplot", path.stem + ".gp"], cwd=path.parent, check=True,
                               capture_output=True)
        self.assertEqual(list(self.dir.rglob("hit")), [])

    def test_a_picture_that_is_cut_short_is_an_error(self):
        self.sweep("--size 5..9 --symbols 3..6 --strategy random,greedy --games 1")
        done = self.tilesim("chart s.csv --metric score --x size -o out", status=1,
                            restore_signals=False,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE,
                                                                  (40_000, 40_000)))
        self.assertIn("temporary file: File too large", done.stderr)
        self.assertEqual(list(self.dir.glob("out/*.png")), [])

    def test_a_failing_gnuplot_is_quoted_and_damages_nothing(self):
        self.sweep("--strategy random")
        before = {path: path.read_bytes() for path in self.draw()}
        (self.dir / "gnuplot").write_text("#!/bin/sh\necho '<svg'; echo no terminal >&2; exit 1\n")
        (self.dir / "gnuplot").chmod(0o755)
        done = self.tilesim("chart s.csv --format svg -o out", status=1,
                            env={**os.environ, "PATH": str(self.dir)})
        self.assertIn("no terminal", done.stderr)
        self.assertEqual({path: path.read_bytes() for path in before}, before)


@unittest.skipUnless(os.environ.get("OTHER_GNUPLOT"), "OTHER_GNUPLOT names no second gnuplot")
class OtherDrawing(Drawing):
    def setUp(self):
        super().setUp()
        (self.dir / "bin").mkdir()
        (self.dir / "bin/gnuplot").symlink_to(os.path.abspath(os.environ["OTHER_GNUPLOT"]))
        self.assertTrue((self.dir / "bin/gnuplot").exists())
        path = mock.patch.dict(os.environ, PATH=f"{self.dir / 'bin'}:{os.environ['PATH']}")
        path.start()
        self.addCleanup(path.stop)
