"""The expert's general network, and its training."""
import hashlib
import struct
import unittest

from cli import CliTest, long_play
from test_expert import QUICK, SHIPPED, UNTRAINED, resealed

GENERAL = QUICK + ":weights=general"


class General(CliTest):
    def column(self, name, words):
        return [row[name] for row in self.rows("sweep " + words)]

    def turns(self, words):
        return list(map(float, self.column("turns_mean", words)))

    def test_it_is_the_default_where_no_weights_are_shipped(self):
        (self.dir / "w").write_bytes((SHIPPED / "general.weights").read_bytes())
        players = f"--strategy {QUICK},{GENERAL},{QUICK}:weights=w,{UNTRAINED}"
        games = "--games 3 --max-turns 60"
        default, general, file, untrained = self.column(
            "score_mean", f"--size 10 {players} {games}")
        self.assertEqual((default, file), (general, general))
        self.assertNotEqual(general, untrained)
        own, general, *_ = self.column("score_mean", f"--rules lines98 {players} {games}")
        self.assertNotEqual(own, general)

    @long_play
    def test_it_carries_over_to_rules_that_training_holds_out(self):
        for rules, games in (("--size 10", 20), ("--size 6 --symbols 9 --line 4 --spawn 2", 100)):
            with self.subTest(rules):
                untrained, general = self.turns(
                    f"{rules} --strategy {UNTRAINED},{GENERAL} --games {games}")
                self.assertGreater(general, 1.4 * untrained)

    @long_play
    def test_it_outlives_bfs_far_from_the_classic_rules(self):
        for rules in ("--size 12", "--size 14", "--size 16",
                      "--size 4 --symbols 5 --line 3 --spawn 3",
                      "--size 4 --symbols 16 --line 2 --spawn 3", "--rules freemove --size 12",
                      "--size 12x8 --symbols 6 --line 8 --spawn 2",
                      "--size 8 --line 5 --spawn 2+floor(turn/30) --symbols 4+floor(turn/15)"):
            with self.subTest(rules):
                bfs, general = self.turns(f"--games 40 {rules} --strategy bfs,{GENERAL}")
                self.assertGreaterEqual(general, bfs)

    @long_play
    def test_it_outlives_bfs_under_the_rarer_rules(self):
        for rules in ("--extra-move no", "--spawn-check never --spawn-extra 80",
                      "--spawn-check drawn --min-empty 18", "--short-round end --spawn-extra 90"):
            bfs, expert = self.turns(f"--size 6 --line 4 --symbols 7 --spawn 2 {rules} --games 30"
                                     " --max-turns 150 --strategy bfs,expert:depth=1")
            self.assertGreater(expert, 1.1 * bfs, rules)

    def test_weights_remember_the_rarer_rules(self):
        rules = "--size 6 --spawn turn%3 --opening 2 --spawn-check never --min-empty 4"
        self.tilesim(f"train {rules} --moves 1k -o w")
        play = f"--strategy {QUICK}:weights=w --games 1 --max-turns 9"
        self.assertEqual(self.turns(f"{rules} --score-by sum {play}"), [9])
        self.refused(f"sweep {rules} --extra-move no {play}", saying=["extra-move yes, not no"])

    def test_on_narrow_grids_the_heuristic_plays_alone(self):
        """With the network it lost to bfs there."""
        for rules in ("--size 4x9 --line 5", "--size 5 --line 5 --movement free",
                      "--size 6 --line 3 --movement free --max-turns 30"):
            general, untrained = self.column(
                "score_mean", f"{rules} --symbols 7 --spawn 2 --strategy {GENERAL},{UNTRAINED} "
                "--games 40")
            self.assertEqual(general, untrained, rules)

    def test_it_keeps_paths_open_on_the_smallest_grid(self):
        bfs, general, untrained = self.turns("--size 3 --line 3 --spawn 1 --symbols 4 --games 500 "
                                             f"--strategy bfs,{GENERAL},{UNTRAINED}")
        self.assertGreater(general, bfs)
        self.assertGreater(bfs, untrained)

    def test_train_starts_from_it(self):
        rules = "--size 6 --symbols 9 --line 4 --spawn 2"
        files = {}
        for start in "", "--from general", "--from untrained":
            self.tilesim(f"train {rules} --moves 1k -o w {start}")
            files[start] = (self.dir / "w").read_bytes()
        self.assertEqual(files[""], files["--from general"])
        (self.dir / "v").write_bytes(files[""])
        fresh, inherited = self.turns(
            f"{rules} --strategy {QUICK}:weights=w,{QUICK}:weights=v --games 20 --max-turns 100")
        self.assertGreater(inherited, 2 * fresh)

    def test_a_file_of_version_2_ends_with_the_share_of_the_heuristic(self):
        plain = (SHIPPED / "standard.weights").read_bytes()

        def write(share):
            payload = plain[128:-8] + struct.pack("<f", share)
            (self.dir / "w").write_bytes(resealed(
                plain[:20] + struct.pack("<I", 2) + plain[24:120] +
                struct.pack("<Q", len(payload)) + payload + bytes(8)))

        for share in 0, 0.9:
            write(share)
            shipped, blended = self.column(
                "score_mean", f"--strategy {QUICK},{QUICK}:weights=w --games 2 --max-turns 80")
            self.assertEqual(shipped == blended, share == 0)
        for share in -0.1, 1:
            write(share)
            self.refused("sweep --strategy expert:weights=w", saying=["w: ", "share"])

    def test_a_count_of_moves_gives_the_same_file_everywhere(self):
        """If this digest changes, `train --general` can no longer make the shipped weights."""
        for threads in 1, 5:
            self.tilesim(f"train --general --moves 2k --threads {threads} -o w")
            digest = hashlib.sha256((self.dir / "w").read_bytes()).hexdigest()
            self.assertEqual(digest[:16], "23d172ad46c771d1")
        self.tilesim("train --general --moves 1 --from w --seed 2 -o v")
        self.tilesim("sweep --size 6..7 --strategy expert:weights=v --games 1 --max-turns 5")

    def test_bad_usage(self):
        for words, saying in (("--size 10", "no rule flags"), ("--game klickety", "only Lines"),
                              ("--from untrained", "cannot start")):
            self.refused(f"train --general -o w {words}", saying=[saying])
        self.refused("train --general -o w --from", SHIPPED / "standard.weights",
                     saying=["for one rule set"])


if __name__ == "__main__":
    unittest.main()
