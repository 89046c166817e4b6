"""A program with one more rule in each game and one more column opens all that releases stored."""
import os
import re
import subprocess
import sys
from pathlib import Path

from cli import ROOT, TILESIM, CliTest, rows_of

TABLE_END = r"(static const (?:Param params|CsvColumn columns)\[\] = \{.*?)\n    \{0\},"
RULE = r'\1 {"later-rule", "a rule of a later release", .max = 9, .initial = 3}, {0},'
CHANGES = {
    "engine/lines/rules.c": (TABLE_END, RULE),
    "engine/klickety/rules.c": (TABLE_END, RULE),
    "sim/results/summary.c": (TABLE_END, r'\1 {"later_column", FIELD(REAL, median)}, {0},'),
}


class LaterRelease(CliTest):
    def build(self):
        """The changed files come before the library, whose own copies are then not linked."""
        sources = []
        for number, (name, (pattern, change)) in enumerate(CHANGES.items()):
            text, count = re.subn(pattern, change, (ROOT / name).read_text(), count=1, flags=re.S)
            self.assertEqual(count, 1, name)
            sources.append(self.dir / f"{number}.c")
            sources[-1].write_text(text)
        build = Path(TILESIM).parent
        subprocess.run([os.environ.get("CC", "cc"), "-std=c11", "-D_GNU_SOURCE", "-fopenmp",
                        "-ffp-contract=off", "-I", ROOT, *sources, build / "obj/sim/cli/main.o",
                        build / "internal.a", "-lm", "-ldl", "-o", self.dir / "later"], check=True)
        return self.dir / "later"

    def test_it_resumes_and_merges_the_released_samples(self):
        later = self.build()

        def rows(words):
            return rows_of(subprocess.run([later, *words.split()], check=True, text=True,
                                          capture_output=True).stdout)

        row = rows(f"merge {ROOT / 'tests/released/shards/1.1-sweep'}")[0]
        self.assertEqual((row["later_rule"], row["later_column"]), ("3", row["turns_median"]))
        for suite in "lines-v1", "klickety-v1":
            words = f"suite {suite} --strategy random"
            self.assertEqual(rows(words), self.rows(words))
        done = subprocess.run(
            [sys.executable, "-m", "unittest", "test_released"], text=True, capture_output=True,
            env={**os.environ, "TILESIM": str(later),
                 "PYTHONPATH": f"{ROOT / 'tests/cli'}:{ROOT / 'tests/support'}"})
        self.assertEqual(done.returncode, 0, done.stderr)
