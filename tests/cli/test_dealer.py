"""docs/dealer.md is right, and docs/examples/lines.js plays our games from it."""
import json
import re
import subprocess

from cli import ROOT, CliTest

EXAMPLES = ROOT / "docs/examples"
ROWS = [[cell.strip(" `") for cell in line.split("|")[1:-1]]
        for line in (ROOT / "docs/dealer.md").read_text().splitlines() if line.startswith("|")]

SMALL = "--size 5x4 --symbols 2 --line 3 --strategy random"
GAMES = [
    *(f"--rules {name}" for name in ("standard", "freemove", "balanced", "lines98", "klines")),
    "--rules five-or-more-large --strategy greedy",
    "--seed 18446744073709551615 --index 999999999999",
    "--size 3 --symbols 1 --line 2",
    "--size 32x3 --line 4 --spawn 9 --opening 40 --directions 2 --scoring gnome",
    "--size 4 --opening 16 --preview cells",
    *(f"{SMALL} --spawn {spawn} --preview {preview} {more}"
      for spawn in (3, 11) for preview in ("none", "symbols", "cells")
      for more in ("--crossing first", "--spawn-check after --scoring klines", "--movement free")),
    *(f"--spawn 1+turn/4 --symbols min(8,2+(turn>>2)) --line n-5 --preview {preview} "
      "--scoring Math.round(m**1.5*spawn/line)" for preview in ("none", "symbols", "cells")),
    "--size 6 --spawn 5-turn%7 --symbols turn%2?30:2 --preview cells --spawn-check after",
    *(f"{SMALL} --spawn 2 --spawn-extra 37 --spawn-check {check} {more}"
      for check in ("each", "after", "never", "drawn")
      for more in ("--score-by line --scoring m*m+spawned*min_empty --extra-move no",
                   "--score-by sum --move-check grid --short-round end --preview cells",
                   "--preview cells --preview-taken skip --min-empty 3",
                   "--preview cells --preview-taken source")),
    f"{SMALL} --spawn-check never --crossing first --score-by sum",
    f"{SMALL} --spawn [0,0,4][turn%3] --opening 3 --preview symbols",
    "--size 3 --symbols 1 --line 2 --spawn turn<9?2:0",
    "--game klickety --size 4 --symbols min(5,1+stage) --stage-target 5*stage",
    "--rules lines98 --board opening.txt",
    "--rules samegame --max-turns 1",
    "--game klickety --size 7x5 --symbols 26 --seed 9 --index 3",
]


def node(*words, stdin=""):
    return subprocess.run(["node", *map(str, words)], input=stdin, capture_output=True, text=True,
                          timeout=300)


def spelled(symbol, cell):
    return f"{symbol}@{cell[0]},{cell[1]}" if cell else str(symbol)


class Dealer(CliTest):
    def trace(self, flags):
        cap = "" if "--max-turns" in flags else "--max-turns 120"
        return self.tilesim(f"replay --format jsonl {cap} {flags}").stdout

    def test_lines_js_plays_our_traces_move_for_move(self):
        (self.dir / "opening.txt").write_text("AA....\n.B.C..\n......\n..A..B\n......\n")
        traces = "".join(map(self.trace, GAMES))
        done = node(EXAMPLES / "check_trace.js", stdin=traces)
        moves = traces.count('"event":"move"')
        self.assertEqual(done.stdout, f"the same: {len(GAMES)} games, {moves} moves\n", done.stderr)
        self.assertIn("only the deal", done.stderr)
        self.assertGreater(moves, 1000)
        for seen in ('"by":"spawn"', '"by":"move"', '"end":"full"', '"end":"cap"', '"stage":3'):
            self.assertIn(seen, traces)

    def test_the_check_notices_another_game(self):
        trace = self.trace("--rules lines98 --max-turns 30")
        for right, wrong in (('"seed":1', '"seed":2'), ('"line":5', '"line":4'),
                             ('"scoring":"lines98"', '"scoring":"klines"'),
                             ('"preview":"cells"', '"preview":"symbols"')):
            with self.subTest(wrong):
                done = node(EXAMPLES / "check_trace.js", stdin=trace.replace(right, wrong, 1))
                self.assertIn("AssertionError", done.stderr)

    def test_the_words_on_the_page_without_node_s_modules(self):
        vectors = [row for row in ROWS if re.fullmatch("[0-9a-f]{16}", row[2])]
        self.assertEqual(len(vectors), 4)
        script = (EXAMPLES / "lines.js").read_text() + f"""
            JSON.stringify({json.dumps(vectors)}.map(([seed, index]) => {{
                const dealer = new tilesim.Dealer(seed, index);
                const words = [dealer.state, dealer.next(), dealer.next()];
                return [seed, index, ...words.map(word => word.toString(16).padStart(16, "0"))];
            }}))"""
        done = node("-p", "vm.runInNewContext(fs.readFileSync(0, 'utf8'))", stdin=script)
        self.assertEqual(json.loads(done.stdout), vectors)

    def test_the_spawns_on_the_page(self):
        vectors = [row for row in ROWS if row[0] in ("none", "symbols", "cells")]
        self.assertEqual(len(vectors), 3)
        for preview, *shown in vectors:
            dealt = []
            trace = self.trace(f"--preview {preview} --strategy greedy --max-turns 1")
            for event in map(json.loads, trace.splitlines()):
                if event["event"] == "spawn":
                    dealt.append(spelled(event["symbol"], event["cell"]))
                elif event["event"] == "preview":
                    dealt += map(spelled, event["symbols"], event.get("cells", [None] * 3))
            self.assertIn('"from":[6,0],"to":[1,1]', trace)
            self.assertEqual(dealt, " ".join(shown).split())

    def test_the_klickety_board_on_the_page(self):
        seed, index, size, symbols, rows = ROWS[-1]
        trace = self.trace(f"--game klickety --seed {seed} --index {index} --size {size} "
                           f"--symbols {symbols}")
        board = json.loads(trace.splitlines()[0])["board"]
        self.assertEqual(["".join(map(str, row)) for row in board], rows.split())
