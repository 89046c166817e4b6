"""The wheel and the installed C library work outside the checkout. Both reuse build/'s objects."""
import os
import re
import subprocess
import sys
import tarfile
import zipfile

from cli import ROOT, CliTest, rows_of
from package import needs

USE = """
import gymnasium as gym, tilesim
assert tilesim.__file__.startswith(__import__("sys").argv[1])
env = gym.make("tilesim/Lines-v0", rules="lines98")
env.reset(seed=1)
info = {"end": ""}
while not info["end"]:
    info = env.step(env.unwrapped.advise("greedy"))[4]
print(tilesim.__version__, info["score"],
      tilesim.sweep(rules="lines98", strategy="greedy", games=1)[0]["score_mean"])
"""


class Package(CliTest):
    def shell(self, script, **names):
        plain = {name: value for name, value in os.environ.items()
                 if not name.startswith(("MAKE", "PYTHONPATH"))}
        done = subprocess.run(["bash", "-ec", script], cwd=self.dir, capture_output=True, text=True,
                              env=dict(plain, ROOT=str(ROOT), PY=sys.executable, **names))
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def greedy_games(self):
        self.tilesim("sweep --rules lines98 --strategy greedy --games 4 --per-game g.csv")
        return self.read_rows("g.csv")

    @needs("hatchling", "gymnasium")
    def test_the_wheel_is_a_whole_install(self):
        self.shell('out=$PWD; cd "$ROOT"; "$PY" -m hatchling build -d "$out/dist"')
        with zipfile.ZipFile(next(self.dir.glob("dist/*-py3-none-*.whl"))) as wheel:
            self.assertIn("tilesim/py.typed", wheel.namelist())
            for name in wheel.namelist():
                self.assertNotIn(f"{ROOT}/".encode(), wheel.read(name), name)
        self.shell('"$PY" -m pip install -q --no-index --no-deps --target site dist/*.whl')
        version = self.shell("site/bin/tilesim --version").split()[1]
        score = self.greedy_games()[0]["score"]
        self.assertEqual(self.shell('PYTHONPATH=site "$PY" -c "$USE" "$PWD/site"', USE=USE).split(),
                         [version, score, score])

        # Building the sdist would take a minute, and needs only that it holds these.
        with tarfile.open(next(self.dir.glob("dist/*.tar.gz"))) as sdist:
            packed = {name.partition("/")[2] for name in sdist.getnames()}
        sources = {str(path.relative_to(ROOT)) for top in ("engine", "strategies", "sim", "scripts")
                   for path in (ROOT / top).rglob("*.*") if "__pycache__" not in path.parts}
        linked = {os.path.relpath(page.parent / link, ROOT)
                  for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
                  for link in re.findall(r"\]\(([^#:)]+)[#)]", page.read_text())
                  if (page.parent / link).is_file()}
        self.assertIn("LICENSE", linked)
        self.assertEqual((sources | linked | {"Makefile", "pyproject.toml", "CITATION.cff",
                                              "CHANGELOG.md"}) - packed, set())

    def test_the_installed_library_links_both_ways_and_exports_only_its_own(self):
        names = self.shell("""
            make -s -C "$ROOT" install PREFIX="$PWD/usr" >&2
            export PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig
            example=usr/share/doc/tilesim/docs/examples/library.c
            cc -std=c99 -Wall -Wpedantic -Werror $example $(pkg-config --cflags --libs tilesim)
            nm -D --defined-only usr/lib/libtilesim.so
            nm -g --defined-only usr/lib/libtilesim.a | grep ' '
            LD_LIBRARY_PATH=usr/lib ./a.out >shared.txt 2>&1
            cc $example $(pkg-config --cflags --libs tilesim-static)
            test -z "$(objdump -p a.out | grep 'NEEDED.*tilesim')"
            ./a.out | cmp - shared.txt
            released=$ROOT/tests/released/library-1
            cc -I"$released" "$released/library.c" -Lusr/lib -ltilesim
            LD_LIBRARY_PATH=usr/lib ./a.out | cmp - shared.txt
            make -s -C "$ROOT" uninstall PREFIX="$PWD/usr" >&2
            test -z "$(find usr ! -type d)"
        """).split()[2::3]
        self.assertIn("tilesim_batch_step", names)
        self.assertEqual([name for name in names if not name.startswith("tilesim_")], [])
        lines = (self.dir / "shared.txt").read_text().splitlines()
        form = "game {index}: {turns} turns, {score} points, {end}"
        self.assertEqual(lines[:4], [form.format(**row) for row in self.greedy_games()])
        self.assertEqual([row["games"] for row in rows_of("\n".join(lines[4:]))], ["1000"])

    @needs("gymnasium")
    def test_the_training_example_learns(self):
        said = self.shell('PYTHONPATH="$ROOT/build/python" "$PY" "$ROOT/docs/examples/train.py"'
                          " 6 20", OPENBLAS_NUM_THREADS="1")
        self.assertIn("of greedy: policy is better", said)

    @needs("gymnasium")
    def test_the_search_example_beats_what_it_rolls_out(self):
        said = self.shell('PYTHONPATH="$ROOT/build/python" "$PY" "$ROOT/docs/examples/search.py"'
                          " 60")
        self.assertEqual(said.count(": search is better"), 2)

    @needs("gymnasium", "pandas")
    def test_the_manuals_python(self):
        pages = (ROOT / "README.md").read_text() + (ROOT / "docs/python.md").read_text()
        blocks = re.findall(r"```python\n(.*?)```", pages, re.S)
        self.assertGreater(len(blocks), 4)
        said = self.shell('PYTHONPATH="$ROOT/build/python" "$PY" -c "$CODE"', CODE="".join(blocks))
        self.assertRegex(said, r"^[\d.]+ b bfs\n$")
