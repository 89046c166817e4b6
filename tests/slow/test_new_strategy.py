"""A new file under strategies/ needs no other edit. This builds a copy of the project."""
import os
import shutil
import subprocess
import unittest

from cli import ROOT, CliTest, rows_of


class NewStrategy(CliTest):
    def test_the_example_is_listed_and_played_in_both_games(self):
        for folder in "engine", "strategies", "sim", "scripts":
            shutil.copytree(ROOT / folder, self.dir / folder)
        shutil.copy(ROOT / "Makefile", self.dir)
        for game in "lines", "klickety":
            shutil.copy(ROOT / "docs/examples/hasty.c", self.dir / "strategies" / game)
        plain = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}

        def output(command):
            return subprocess.run(command.split(), cwd=self.dir, env=plain, check=True, text=True,
                                  stdout=subprocess.PIPE).stdout

        output("make -s BUILD=build ISAS=baseline CFLAGS=-O0 WIDTHS_lines=2 WIDTHS_klickety=16")
        self.assertEqual(output("build/tilesim list").count(":among"), 2)
        for game in "lines", "klickety":
            rows = rows_of(output(f"build/tilesim sweep --game {game} --strategy hasty:among=1..2"))
            self.assertEqual([(row["strategy"], row["forfeits"]) for row in rows],
                             [("hasty:among=1", "0"), ("hasty:among=2", "0")])


if __name__ == "__main__":
    unittest.main()
