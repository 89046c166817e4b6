"""scripts/layers.sh, which `make lint` runs, on small trees."""
import subprocess

from cli import ROOT, CliTest


class Layers(CliTest):
    def check(self, path, included):
        for folder in "engine", "strategies", "sim":
            (self.dir / folder).mkdir(exist_ok=True)
        file = self.dir / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f'#include <stdio.h>\n#include "{included}"\n')
        done = subprocess.run(["sh", ROOT / "scripts" / "layers.sh"], cwd=self.dir,
                              capture_output=True, text=True)
        file.unlink()
        return done

    def test_includes_may_point_down(self):
        for pair in [("sim/run/a.c", "sim/run/a.h"), ("sim/cli/commands/a.c", "engine/game.h"),
                     ("strategies/chess/deep/a.h", "engine/chess/rules.h")]:
            self.assertEqual(self.check(*pair).returncode, 0, pair)

    def test_any_other_is_named(self):
        for path, included in [
            ("sim/stats/a.h", "sim/run/plan.h"), ("engine/a.c", "strategies/player.h"),
            ("strategies/nn/a.c", "strategies/lines/a.h"), ("sim/new/a.c", "engine/game.h"),
            ("engine/lines/a.c", "engine/klickety/rules.h"), ("sim/run/a.c", "../cli/args.h"),
            ("sim/view/chart/a.c", "sim/view/game/a.h"),
        ]:
            done = self.check(path, included)
            self.assertNotEqual(done.returncode, 0, path)
            self.assertIn(f"{path}:2: {included}", done.stdout)

    def test_a_circle_of_modules_is_named(self):
        (self.dir / "sim/run").mkdir(parents=True)
        (self.dir / "sim/run/one.c").write_text('#include "sim/run/other.h"\n')
        done = self.check("sim/run/other.c", "sim/run/one.h")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("sim/run/one", done.stderr)
