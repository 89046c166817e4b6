"""sweep --per-move, read here with nothing but the description of the .npy format."""
import ast
import json
import math
import signal
import struct
import subprocess
import time

from cli import ROOT, TILESIM, CliTest

FIGURES = ("turns", "moves", "score", "left")


def load(path):
    data = path.read_bytes()
    assert data[:8] == b"\x93NUMPY\1\0"
    at = 10 + int.from_bytes(data[8:10], "little")
    assert at % 64 == 0 and data[at - 1:at] == b"\n"
    header, records = ast.literal_eval(data[10:at].decode()), []
    for _ in range(header["shape"][0]):
        records.append({})
        for name, kind, *shape in header["descr"]:
            code = {"u1": "B", "i1": "b", "i2": "h", "i4": "i", "i8": "q", "S8": "8s"}[kind[-2:]]
            layout = "<" + code * math.prod(shape[0] if shape else ())
            values = struct.unpack_from(layout, data, at)
            records[-1][name] = list(values) if shape else values[0]
            at += struct.calcsize(layout)
    assert at == len(data)
    return records


class PerMove(CliTest):
    def test_records_agree_with_the_per_game_rows(self):
        for flags in ("--rules lines98,klines --size 6,7x5 --strategy random,greedy --max-turns 12",
                      "--rules samegame --size 6,4x8 --strategy tabu,greedy --explain"):
            self.tilesim(f"sweep {flags} --games 3 --per-game g.csv --per-move m.npy -o s.csv")
            records = load(self.dir / "m.npy")
            for number, game in enumerate(self.read_rows("g.csv")):
                own = [r for r in records if (r["combination"], r["index"]) == divmod(number, 3)]
                self.assertEqual([r["move"] for r in own], list(range(int(game["moves"]))))
                self.assertEqual(sum(r["reward"] for r in own), int(game["score"]))
                self.assertEqual((own[0]["turn"], own[-1]["turn"]), (1, int(game["turns"])))
                for record in own:
                    self.assertEqual([str(record[name]) for name in FIGURES],
                                     [game[name] for name in FIGURES])
                    self.assertEqual(record["end"].rstrip(b"\0").decode(), game["end"])
                    self.assertEqual(sum(cell != -2 for cell in record["cells"]),
                                     int(game["width"]) * int(game["height"]))

    def test_the_bytes_depend_on_neither_threads_nor_kernel(self):
        flags = "sweep --rules lines98 --strategy random,greedy --precision 4% --games 500"
        self.tilesim(f"{flags} --threads 1 --per-move a.npy")
        self.tilesim(f"{flags} --threads 3 --kernel baseline --per-move b.npy")
        self.assertEqual((self.dir / "a.npy").read_bytes(), (self.dir / "b.npy").read_bytes())

    def test_version_1_is_still_what_is_written(self):
        folder = ROOT / "tests/released/per-move-1"
        self.tilesim(*json.loads((folder / "command.json").read_text()))
        self.assertEqual(load(self.dir / "moves.npy"), load(folder / "moves.npy"))

    def test_a_resumed_run_writes_the_same_file(self):
        (self.dir / "bot.sh").write_text(
            'while read -r _; do read -r _; [ -e go ] || sleep 100; '
            'echo 0 0; done')
        flags = ["sweep", "--game=klickety", "--size=2", "--symbols=1", "--games=20", "--threads=1",
                 "--strategy=random,b", "--bot=b=sh bot.sh", "--move-timeout=100"]
        with subprocess.Popen([TILESIM, *flags, "-o", "s.csv", "--per-move", "m.npy"], cwd=self.dir,
                              stderr=subprocess.DEVNULL) as run:
            partial = self.dir / "m.npy.partial"
            while run.poll() is None and not (partial.exists() and partial.stat().st_size > 1500):
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
        self.assertFalse((self.dir / "m.npy").exists())
        (self.dir / "go").touch()
        self.refused(*flags, "-o", "s.csv", "--resume", saying=["cannot resume"])
        said = self.tilesim(*flags, "-o", "s.csv", "--per-move", "m.npy", "--resume").stderr
        self.assertIn("resuming after", said)
        self.tilesim(*flags, "--per-move", "whole.npy")
        self.assertEqual(len(load(self.dir / "m.npy")), 40)
        self.assertEqual((self.dir / "m.npy").read_bytes(), (self.dir / "whole.npy").read_bytes())

    def test_refusals_leave_no_file(self):
        self.refused("sweep --per-move -", saying=["regular file"])
        self.refused("sweep --per-move m.npy --max-turns 2M", saying=["up to 1000000"])
        self.refused("sweep --per-move m.npy --shard 0/2 -o s", saying=["--shard"])
        self.refused("sweep --per-move s.csv -o s.csv", saying=["already being written"])
        self.refused("sweep --per-move no/m.npy", saying=["cannot write no/m.npy"])
        self.assertEqual(list(self.dir.iterdir()), [])
