"""The commands of the designer's pages run, and the walk-through tells what they show."""
import os
import re
import subprocess

from cli import ROOT, TILESIM, CliTest


class Pages(CliTest):
    def run_page(self, name):
        (self.dir / "docs").symlink_to(ROOT / "docs")
        script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / name).read_text(), re.S))
        self.assertIn("tilesim", script)
        path = f"{os.path.dirname(TILESIM)}:{os.environ['PATH']}"
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=self.dir, input="",
                              env={**os.environ, "PATH": path}, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_the_walk_through(self):
        printed = self.run_page("balance.md")
        self.assertIn("the same: 1 games", printed)
        table = re.search(r"```\n(size .*?)```", (ROOT / "docs/balance.md").read_text(), re.S)
        for line in table.group(1).splitlines():
            self.assertIn(line[:len("size  symbols  line  spawn  spawn-extra")], printed)
        for row in self.read_rows("check.csv"):
            self.assertTrue(0.95 * 70 <= float(row["moves_mean"]) <= 1.05 * 80, row)
        self.assertEqual(len(self.read_rows("campaign.csv")), 10)
        for name in "game.html", "campaign.html", "hard.txt":
            self.assertTrue((self.dir / name).exists())

    def test_formulas(self):
        self.assertIn("3+floor(turn/20)", self.run_page("rules.md"))

    def test_the_dealer(self):
        self.assertIn("the same: 1 games", self.run_page("dealer.md"))
