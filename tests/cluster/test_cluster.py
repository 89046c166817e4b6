"""The cluster recipes, on a real Slurm and GNU parallel. Run by `make test-cluster`."""
import os
import re
import subprocess
import time

from cli import ROOT, TILESIM, CliTest

AWKWARD = '=it\'s "a" `run`, $HOME <100%a> \\'


class Cluster(CliTest):
    def call(self, *words):
        path = f"{os.path.dirname(TILESIM)}:{os.environ['PATH']}"
        return subprocess.check_output(
            words, cwd=self.dir, text=True, env=dict(os.environ, PATH=path)
        )

    def wait_for(self, condition):
        deadline = time.monotonic() + 400
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.call("squeue"))
            time.sleep(0.2)

    def assert_same(self, *pairs):
        for ours, whole in pairs:
            self.assertEqual((self.dir / ours).read_bytes(), (self.dir / whole).read_bytes())

    def test_a_requeued_array_merges_to_one_machines_bytes(self):
        flags = "--size 9,10 --strategy random,bfs --games 24k"
        said = self.call(
            ROOT / "scripts/slurm.sh",
            "--cpus-per-task=1",
            "--chdir=/",
            "4",
            f"{AWKWARD}.csv",
            *flags.split(),
            "--per-game",
            f"{AWKWARD} games.csv",
        )
        task = re.search(r"job (\d+) plays", said).group(1) + "_0"
        shards = self.dir / f"{AWKWARD}.csv.shards"
        self.wait_for((shards / "0.shard.resume").exists)
        self.call("scontrol", "requeue", task)
        self.wait_for(lambda: self.call("squeue", "-h", "-j", task, "-o", "%t").strip() == "PD")
        self.call("scontrol", "update", f"job={task}", "StartTime=now")
        self.wait_for(lambda: not self.call("squeue", "-h"))
        self.assertIn("resuming after", (shards / "0.log").read_text())
        self.tilesim(f"sweep {flags} -o whole.csv --per-game games.csv")
        self.assert_same(
            (f"{AWKWARD}.csv", "whole.csv"),
            (f"{AWKWARD} games.csv", "games.csv"),
            (f"{AWKWARD}.survival.csv", "whole.survival.csv"),
        )

    def test_the_manuals_gnu_parallel_line(self):
        manual = (ROOT / "docs/sweep.md").read_text()
        recipe = re.search(r"^parallel .*?^tilesim merge.*?$", manual, re.M | re.S).group()
        self.call("bash", "-ec", recipe)
        flags = re.search(r"tilesim (sweep .*?) --shard", recipe.replace("\\\n", ""), re.S).group(1)
        self.tilesim(f"{flags} -o whole.csv")
        self.assert_same(("sweep.csv", "whole.csv"))
