"""The README's commands work, its output is real, and the manual's links lead somewhere."""
import os
import re
import subprocess

from cli import ROOT, TILESIM, CliTest

README = (ROOT / "README.md").read_text()


class Readme(CliTest):
    def shell(self, *words):
        env = dict(os.environ, TILESIM=TILESIM)
        env["PATH"] = f"{os.path.dirname(TILESIM)}:{env['PATH']}"
        done = subprocess.run(words, cwd=self.dir, env=env, input="", capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, 0, f"{words}: {done.stderr}")
        return done.stdout

    def test_every_command_of_the_tour(self):
        (self.dir / "docs").symlink_to(ROOT / "docs")
        commands = "".join(re.findall(r"```sh\n(.*?)```", README, re.S)).splitlines()
        self.assertGreater(len(commands), 8)
        for command in commands:
            self.shell("bash", "-ec", command)

    def test_the_output_shown_is_what_a_terminal_gets(self):
        command, shown = re.search(r"\$ build/(tilesim [^\n]*)\n(.*?)```", README, re.S).groups()
        printed = self.shell("script", "-qec", f"{command} 2>/dev/null", "/dev/null")
        self.assertEqual(printed.splitlines(), shown.splitlines())

    def test_the_demo(self):
        self.shell(ROOT / "scripts/demo.sh")
        self.assertEqual(len(self.read_rows("out/sweep.csv")), 2 * 14 * 3)
        for chart in ("lifetime-by-size", "turns-by-size", "subset/turns-map-size-symbols-bfs"):
            self.assertEqual((self.dir / f"out/charts/{chart}.png").read_bytes()[:4], b"\x89PNG")

    def test_links(self):
        pages = list((ROOT / "docs").glob("*.md"))
        for page in pages:
            self.assertIn(f"(docs/{page.name})", README)
        for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *pages]:
            for target, part in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
                path = page.parent / target if target else page
                self.assertTrue(path.exists(), f"{page.name}: {target}")
                if part:
                    headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
                    self.assertIn(part, [re.sub(r"[^\w -]", "", heading).replace(" ", "-")
                                         for heading in headings], page.name)
