"""scripts/slurm.sh, against an sbatch that runs each job at once. tests/cluster has a real one."""
import json
import os
import shutil
import subprocess
import sys
import unittest

from cli import ROOT, TILESIM, CliTest

# It follows sbatch's manual on --chdir, --array, --parsable and the patterns of --output.
SBATCH = r'''
import json, os, re, subprocess, sys
words, given = sys.argv[1:], {}
while words[0].startswith("-"):
    name, _, value = words.pop(0).partition("=")
    given[name] = value
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps(given), file=calls)
folder = given.get("--chdir", ".")
for task in range(0 if "--hold" in given else int(given.get("--array", "0-0")[2:]) + 1):
    log = os.path.join(os.path.abspath(folder), given["--output"])
    if "\\" in log:
        log = re.sub(r"\\(\\?)", r"\1", log)
    else:
        log = re.sub("%([%a])", lambda found: {"%": "%", "a": str(task)}[found[1]], log)
    with open(log, "a") as file:
        subprocess.run(words, cwd=folder, stdout=file, stderr=file, check=True,
                       env=dict(os.environ, SLURM_ARRAY_TASK_ID=str(task)))
print("7;" + given["--clusters"].split(",")[-1] if "--clusters" in given else "7")
'''


class Slurm(CliTest):
    def setUp(self):
        super().setUp()
        for folder in "mock", "installed", "elsewhere":
            (self.dir / folder).mkdir()
        self.mock("sbatch", f"#!{sys.executable} -S{SBATCH}")
        self.mock("scontrol", "#!/bin/sh\nexit 1")
        self.mock("tilesim", "#!/bin/sh\nexit 1")  # the one beside the script comes first
        shutil.copy(ROOT / "scripts/slurm.sh", self.dir / "installed/tilesim-slurm")
        (self.dir / "installed/tilesim").symlink_to(TILESIM)
        (self.dir / "boards.txt").write_text("0011\n0110\n\n0101\n0011\n")

    def mock(self, name, text):
        (self.dir / "mock" / name).write_text(text)
        (self.dir / "mock" / name).chmod(0o755)

    def submit(self, *words, status=0):
        done = subprocess.run(
            ["installed/tilesim-slurm", *words, "--strategy", "random", "--games", "20"],
            cwd=self.dir, capture_output=True, text=True, input="0011\n",
            env=dict(os.environ, PATH=f"{self.dir}/mock:{os.environ['PATH']}", TILESIM="",
                     CALLS=str(self.dir / "calls")))
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def calls(self):
        return [json.loads(line) for line in (self.dir / "calls").read_text().splitlines()]

    def assert_whole(self, name, flags=""):
        whole = self.tilesim(f"sweep --strategy random --games 20 {flags}").stdout
        self.assertEqual((self.dir / name).read_text(), whole)

    def test_relative_and_awkward_names_under_chdir(self):
        for name in "100%a.csv", "back\\slash%a.csv":
            self.submit("--chdir=elsewhere", "2", name, "--board", "boards.txt", "--per-game", "g")
            self.assert_whole(name, "--board boards.txt")
            self.assertEqual(len(self.read_rows("g")), 20)
            for log in "0.log", "1.log", "merge.log":
                self.assertTrue((self.dir / f"{name}.shards" / log).exists())
        self.assertEqual(os.listdir(self.dir / "elsewhere"), [])

    def test_more_shards_than_an_array_holds(self):
        self.submit("--hold", "100000", "held.csv")
        self.mock("scontrol", "#!/bin/sh\necho 'MaxArraySize     = 3'\n"
                  "echo 'SchedulerParameters = defer,max_array_tasks=2,bf_continue'")
        self.assertIn("up to 3 shards", self.submit("5", "out.csv"))
        self.assert_whole("out.csv")
        self.assertEqual([call["--array"] for call in self.calls()[::2]], ["0-1000", "0-1"])

    def test_the_merge_goes_to_the_array_s_cluster(self):
        self.submit("--hold", "--clusters=north,south", "2", "out.csv")
        merge = self.calls()[1]
        self.assertEqual((merge["--clusters"], merge["--dependency"]), ("south", "afterok:7"))

    def test_only_the_limit_of_an_array_counts_however_it_is_spelled(self):
        for option in "--array=0-9%2", "-a0-9%2", "-a%2":
            self.submit("--hold", option, "3", "out.csv")
            array, merge = self.calls()[-2:]
            self.assertEqual(array["--array"], "0-2%2")
            self.assertFalse([name for name in merge if name.startswith(("-a", "--ar"))])

    def test_refusals_submit_nothing(self):
        os.mkfifo(self.dir / "fifo")
        for words, cause in (("100001 out.csv", "limit is 100000"), ("9" * 30 + " o", "limit"),
                             ("2 out.csv --board -", "name a file"), ("2 -", "name a file"),
                             ("2 out.csv --board=/dev/stdin", "name a file"),
                             ("2 out.csv --board fifo", "name a file"),
                             ("2 out.csv --per-game -", "name a file"),
                             ("2 out.csv --per-move m.npy", "cannot be sharded"),
                             ("-a 0-9%2 2 out.csv", "one word"),
                             ("2 out.csv --dry-run", "--dry-run"), ("2 no/o.csv", "cannot write"),
                             ("2 out.csv --size 99", "--size")):
            self.assertIn(cause, self.submit(*words.split(), status=2))
        self.assertFalse((self.dir / "calls").exists())


if __name__ == "__main__":
    unittest.main()
