"""expert and train, as their users meet them."""
import hashlib
import os
import signal
import struct
import subprocess
import time
import unittest

from cli import ROOT, TILESIM, CliTest, long_play

SHIPPED = ROOT / "strategies" / "lines" / "expert"
QUICK = "expert:depth=1"
NAN = struct.pack("<f", float("nan"))
UNTRAINED = QUICK + ":weights=untrained"


def resealed(file):
    """The file with the checksum that fits its other bytes."""
    total = 0xcbf29ce484222325
    for byte in file[:-8]:
        total = (total ^ byte) * 0x100000001b3 % 2**64
    return file[:-8] + struct.pack("<Q", total)


class Expert(CliTest):
    def turns(self, words):
        return [float(row["turns_mean"]) for row in self.rows("sweep " + words)]

    @long_play
    def test_untrained_it_outlives_bfs(self):
        for rules in ("--size 9", "--size 12", "--size 16", "--size 6 --symbols 14",
                      "--size 11 --spawn 6", "--rules freemove --size 12"):
            with self.subTest(rules):
                bfs, expert = self.turns(f"{rules} --strategy bfs,{UNTRAINED} --games 60")
                self.assertGreater(expert, bfs)

    @long_play
    def test_the_shipped_weights_are_the_default_and_far_stronger(self):
        for rules in "standard", "klines", "lines98":
            with self.subTest(rules):
                (self.dir / "w").write_bytes((SHIPPED / f"{rules}.weights").read_bytes())
                untrained, default, named = self.rows(
                    f"sweep --rules {rules} --strategy {UNTRAINED},{QUICK},{QUICK}:weights=w "
                    f"--games 12 --max-turns {3000 if rules == 'lines98' else 1000}")
                self.assertGreater(float(default["turns_mean"]),
                                   1.5 * float(untrained["turns_mean"]))
                self.assertEqual(default["score_mean"], named["score_mean"])

    def test_the_look_ahead_keeps_the_grid_emptier(self):
        games = self.dir / "g.csv"
        self.tilesim(f"sweep --opening 60 --max-turns 15 --games 60 --strategy {QUICK}:width=1,"
                     "expert:width=4:futures=8 --per-game", games)
        left = [int(game["left"]) for game in self.read_rows(games)]
        self.assertLess(sum(left[60:]), sum(left[:60]))

    def test_released_games_stay_the_same(self):
        games = "--opening 30 --games 2 --max-turns 40 --strategy expert"
        rows = self.rows(f"sweep --rules standard,lines98,klines {games}")
        rows += self.rows(f"sweep --rules five-or-more-small {games}:weights=untrained")
        self.assertEqual([row["score_mean"] for row in rows], ["100.5", "122", "226", "235"])

    def test_the_run_file_has_the_hash_of_the_weights(self):
        self.tilesim(f"sweep --strategy {QUICK} --games 1 --max-turns 1 -o s.csv")
        checksum = struct.unpack("<Q", (SHIPPED / "standard.weights").read_bytes()[-8:])[0]
        self.assertIn(f"{checksum:016x}", (self.dir / "s.run.json").read_text())

    def test_bad_weights_are_refused_before_any_game(self):
        good = (SHIPPED / "standard.weights").read_bytes()
        for content, saying in (
                (b"", "not a weights file"),
                (b"width,height\n9,9\n", "not a weights file"),
                (good[:5000], "cut short"),
                (good + b"\n", "goes on after its end"),
                (good[:5000] + b"oops" + good[5004:], "checksum"),
                (resealed(good[:128] + NAN + good[132:]), "out of range"),
                (resealed(good[:120] + struct.pack("<Q", 4) + bytes(12)), "4 bytes of weights"),
                ((SHIPPED / "lines98.weights").read_bytes(), "other rules: preview cells")):
            (self.dir / "w").write_bytes(content)
            self.refused("sweep --strategy expert:weights=w", saying=["w: ", saying])
            self.refused("train --from w -o out", saying=["w: ", saying])
        self.refused("sweep --strategy expert:weights=absent", saying=["absent", "No such file"])
        self.refused("sweep --strategy expert:weights=.", saying=["Is a directory"])
        self.assertEqual(os.listdir(self.dir), ["w"])


class Train(CliTest):
    def trained(self, words):
        self.tilesim(f"train -o w {words}")
        return (self.dir / "w").read_bytes()

    @long_play
    def test_it_learns_to_beat_the_untrained_player(self):
        rules = "--size 9"
        self.trained(f"{rules} --moves 200k --from untrained")
        before, after = self.rows(
            f"sweep {rules} --strategy {UNTRAINED},{QUICK}:weights=w --games 60")
        self.assertGreater(float(after["turns_ci_low"]), float(before["turns_mean"]))
        curve = self.read_rows("w.curve.csv")
        self.assertEqual((len(curve), curve[-1]["moves"], curve[0]["width"]), (50, "200192", "9"))

    @long_play
    def test_a_count_of_moves_gives_the_same_file_everywhere(self):
        """If this digest changes, `train` can no longer make the shipped weights again."""
        for words in "--threads 1", "--threads 3":
            file = self.trained(f"--rules lines98 --from untrained --moves 54k {words}")
            self.assertEqual(hashlib.sha256(file).hexdigest()[:16], "04e0161a5bcfa3a4")

    def test_the_seed_and_the_start_count(self):
        first = self.trained("--moves 1k")
        self.assertNotEqual(first, self.trained("--moves 1k --seed 2"))
        self.tilesim("train --moves 1k -o w --from", SHIPPED / "standard.weights")
        row, = self.rows(f"sweep --strategy {QUICK}:weights=w --games 20 --max-turns 300")
        self.assertGreater(float(row["turns_mean"]), 180)

    def test_no_output_replaces_weights_that_are_read(self):
        first = self.trained("--moves 1k")
        (self.dir / "s.run.json").symlink_to("w")
        for words in ("train --from w --curve w -o v", f"sweep --strategy {QUICK}:weights=w -o w",
                      f"compare --strategy bfs,{QUICK}:weights=w --per-game ./w",
                      f"sweep --strategy {QUICK}:weights=w -o s.csv"):
            self.refused(words, saying=["would overwrite"])
        self.refused("train -o w --curve w.partial", saying=["unfinished runs"])
        self.assertEqual((self.dir / "w").read_bytes(), first)
        self.assertNotEqual(self.trained("--moves 1k --from w"), first)

    def test_a_sweep_reads_its_weights_once(self):
        """A pipe cannot be read again, just as a file that `train` replaces must not be."""
        sweep = f"sweep --scoring cells,gnome --games 4 --max-turns 20 --strategy {QUICK}:weights="
        weights = self.trained("--moves 1k")
        piped = subprocess.run([TILESIM, *f"{sweep}/dev/stdin".split()], input=weights,
                               capture_output=True, check=True)
        self.assertEqual(piped.stdout.decode().replace("/dev/stdin", "w"),
                         self.tilesim(f"{sweep}w").stdout)

    def test_a_stop_keeps_what_was_learnt(self):
        child = subprocess.Popen([TILESIM, *"train --size 5 --seconds 1000 -o w".split()],
                                 cwd=self.dir, stderr=subprocess.PIPE, text=True)
        self.addCleanup(child.kill)
        while child.poll() is None and not (self.dir / "w.curve.csv.partial").exists():
            time.sleep(0.005)
        child.send_signal(signal.SIGINT)
        self.assertIn("w has what was learnt", child.communicate(timeout=120)[1])
        self.assertEqual(child.returncode, 130)
        self.assertEqual(sorted(os.listdir(self.dir)), ["w", "w.curve.csv"])
        self.assertGreater(int(self.read_rows("w.curve.csv")[-1]["moves"]), 0)
        self.tilesim("sweep --size 5 --strategy expert:weights=w --games 1 --max-turns 5")

    def test_a_pipe_gets_one_file_and_one_curve(self):
        piped = subprocess.run([TILESIM, *"train --moves 1k -o -".split()], cwd=self.dir,
                               capture_output=True, check=True)
        self.assertEqual(os.listdir(self.dir), [])
        self.assertEqual(piped.stdout, self.trained("--moves 1k"))
        self.assertEqual(self.rows("train --moves 1k -o w --curve -"),
                         self.read_rows("w.curve.csv"))

    def test_bad_usage_leaves_no_file(self):
        for words, saying in (("", "-o FILE"), ("-o w --size 5,6", "one value"),
                              ("-o w --seconds 1 --moves 1", "not both"),
                              ("-o w --moves 0", "--moves"),
                              ("-o no/w", "no/w"), ("-o w --curve w", "same file"),
                              ("-o w --size 3 --symbols 26 --line 3 --opening 9",
                               "nothing to learn")):
            self.refused("train " + words, saying=[saying])
        self.assertEqual(os.listdir(self.dir), [])


if __name__ == "__main__":
    unittest.main()
