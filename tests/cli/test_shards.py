"""Sharded runs end with the bytes of an unbroken one."""
import os
import resource
import shlex
import subprocess

from cli import ROOT
from long_run import FILES, GAMES, OUTPUTS, LongRun


class Shards(LongRun):
    def play(self, flags, parts, command="sweep"):
        for part in range(parts):
            self.tilesim(
                f"{command} {flags} --shard {part}/{parts} -o {part}.shard --per-game {part}.csv"
            )

    def test_merged_shards_are_one_machines_bytes(self):
        for flags, names in (
            (
                "--size 4..7 --strategy random,greedy --games 101 --max-turns 90 --explain",
                (*FILES, "s.explain.csv"),
            ),
            ("--size 5,6,9 --strategy random --precision 4%", FILES),
            ("--game klickety --games 2", FILES),
            ("--rules samegame --kde-game 1..4 --games 30", FILES),
        ):
            self.tilesim(f"sweep {flags} {OUTPUTS}")
            whole = self.take(names)
            self.play(flags, 3)
            self.tilesim(f"merge 2.shard 0.shard 1.shard {OUTPUTS}")
            self.assertEqual(self.take(names), whole, flags)

    def test_merged_comparisons_are_one_machines_bytes(self):
        names = (*FILES, "s.summary.csv")
        for flags in (
            "--size 5,9 --strategy random,greedy,bfs --games 101 --max-turns 90 --margin 5%",
            "--size 3 --max-turns 1 --strategy random:stream=0..15 --games 8300",
            "--strategy random --by size --size 5,6,7 --spawn 2,n-3 --until-decided --games 500",
            "--size 5,6,9 --strategy random,random:stream=1 --precision 4%",
            "--size 4,5 --strategy random,greedy --max-turns 60 --games 20 --lifetime-budget 20k",
            "--game klickety --metric left --games 2",
            "--rules samegame --kde-game 1..4 --games 30 --metric score",
        ):
            tables = self.tilesim(f"compare {flags} {OUTPUTS}").stdout
            whole = self.take(names)
            self.play(flags, 3, "compare")
            merged = self.tilesim(f"merge 2.shard 0.shard 1.shard {OUTPUTS}").stdout
            self.assertEqual(self.take(names), whole, flags)
            self.assertEqual(*([line.split() for line in text.splitlines() if line[-2:] not in
                                ("ns", "us", "ms")] for text in (merged, tables)))
        again = self.tilesim(f"compare {flags} --shard 0/3 -o 0.shard --resume")
        self.assertIn("already finished", again.stderr)
        self.tilesim("sweep --rules samegame --kde-game 1..4 --games 30 --shard 0/3 -o 0.shard")
        self.refused("merge 2.shard 0.shard 1.shard", saying=["0.shard", "another run"])

    def test_more_shards_than_open_files(self):
        flags = "--strategy random --games 100"
        self.tilesim(f"sweep {flags} {OUTPUTS}")
        whole = self.take()
        self.play(flags, 24)
        self.tilesim(f"merge . {OUTPUTS}",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)))
        self.assertEqual(self.take(), whole)

    def test_shards_share_each_combination_evenly(self):
        self.play("--size 3,9 --strategy random --games 10 --max-turns 5", 4)
        for part in range(4):
            widths = [row["width"] for row in self.read_rows(f"{part}.csv")]
            self.assertLessEqual({widths.count("3"), widths.count("9")}, {2, 3})

    def test_an_interrupted_shard_resumes(self):
        flags = f"sweep --size 9,7 --strategy bfs --max-turns 80 --games {GAMES}"
        self.interrupt(f"{flags} --shard 0/1 -o s.csv --threads 1")
        self.tilesim(f"{flags} --shard 0/1 -o s.csv --resume")
        self.assertEqual(self.tilesim("merge s.csv").stdout, self.tilesim(flags).stdout)
        again = "--shard 0/1 -o s.csv --resume"
        self.assertIn("already finished", self.tilesim(f"{flags} {again}").stderr)
        self.refused(f"{flags} --games 1 {again}", saying=[f"--games is {GAMES}, not 1"])

    def test_merge_names_what_is_wrong(self):
        self.play("--games 6", 3)
        self.tilesim("sweep --games 6 --seed 2 --shard 2/3 -o other.shard")
        self.tilesim("sweep --games 6 --shard 2/4 -o quarter.shard")
        sound = (self.dir / "2.shard").read_bytes()
        (self.dir / "cut.shard").write_bytes(sound[:-9])
        (self.dir / "flipped.shard").write_bytes(
            sound[:-20] + bytes([sound[-20] ^ 4]) + sound[-19:]
        )
        for last, *saying in (
            ("", "missing", "2/3"),
            ("1.shard", "1/3 is repeated"),
            ("cut.shard", "cut.shard is damaged"),
            ("flipped.shard", "flipped.shard is damaged"),
            ("other.shard", "other.shard", "--seed is 2, not 1"),
            ("quarter.shard", "quarter.shard", "one of 4"),
            ("0.csv", "0.csv is no shard"),
            ("none.shard", "cannot read none.shard"),
        ):
            self.refused(f"merge 0.shard 1.shard {last} -o s.csv", saying=saying)
        (self.dir / "1.csv").write_text((self.dir / "1.csv").read_text().replace("full", "fool"))
        self.refused(f"merge 0.shard 1.shard 2.shard {OUTPUTS}", saying=["1.csv", "damaged"])
        self.assertFalse((self.dir / "s.csv").exists())
        self.refused("sweep --shard 3/3 -o x", saying=["--shard", "0 to N-1"])

    def test_levels_and_solve_shard_by_board(self):
        for words, flag in (("levels --size 5 --symbols 3 --deal 7 --games 20", "--save-boards"),
                            ("levels --kde-game 1,2 --games 5 --strategy random", "--save-boards"),
                            ("solve --size 6 --index 2 --games 5 --nodes 9k", "--save-moves")):
            self.tilesim(f"{words} -o s.csv {flag} saved")
            whole = self.take(("s.csv", "saved"))
            for part in range(3):
                self.tilesim(f"{words} --shard {part}/3 -o {part}.shard")
            self.tilesim(f"merge . -o s.csv {flag} saved")
            self.assertEqual(self.take(("s.csv", "saved")), whole, words)
        self.assertEqual(whole[1].decode().splitlines()[::2], [f"# index {i}" for i in range(2, 7)])
        self.refused("merge . --per-game g.csv", saying=["--per-game", "shards of solve"])

    def test_merge_runs_no_code_that_a_shard_names(self):
        (self.dir / "bot.sh").write_text("echo >>ran\n")
        (self.dir / "p.c").write_text(
            (ROOT / "docs/examples/plugin.c").read_text() + "#include <stdio.h>\n"
            '__attribute__((constructor)) static void mark(void) { fclose(fopen("ran", "a")); }\n')
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-shared", "-fPIC", "p.c", "-o",
                        "p.so", f"-I{ROOT}/strategies"], cwd=self.dir, check=True)
        players = "--plugin", "p.so", "--bot", "b=sh bot.sh"
        for words in "levels --deal 3", "sweep --game klickety", "compare --game klickety":
            words += " --size 4 --symbols 2 --games 3"
            whole = self.tilesim(words, *players).stdout
            for part in range(2):
                self.tilesim(f"{words} --shard {part}/2 -o {part}.shard", *players)
            (self.dir / "ran").unlink()
            self.assertEqual(self.tilesim("merge .").stdout, whole)
            self.assertFalse((self.dir / "ran").exists(), words)
            for name in "bot.sh", "p.so":
                self.refused(f"merge . -o {name}", saying=["would overwrite an input"])

    def test_a_sweep_merges_without_its_inputs(self):
        (self.dir / "b.txt").write_text("ABB\nAAB\n")
        (self.dir / "r.rules").write_text("game = klickety\nscoring = m*m\n")
        flags = "--rules r.rules --board b.txt --games 4"
        whole = self.tilesim(f"sweep {flags}").stdout
        self.play(flags, 2)
        self.refused("merge . -o r.rules", saying=["would overwrite an input"])
        for name in "b.txt", "r.rules":
            (self.dir / name).unlink()
        self.assertEqual(self.tilesim("merge .").stdout, whole)
