"""A policy's intervals allow for the rare game that survives a hard opening."""
from cli import CliTest
from package import needs_package, tilesim


@needs_package
class HardOpening(CliTest):
    def test_a_sample_with_no_survivor_does_not_look_sure(self):
        """1 game in 2,000 survives the opening, and then lasts about 1,600 turns."""
        row = tilesim.evaluate(lambda obs: obs.advise("random"), games=20, size=3, line=2,
                               symbols=5, spawn="turn<200?9:1", max_turns=100_000).summary
        self.assertLess(row["turns_max"], 200)
        self.assertGreater(row["turns_ci_high"], row["turns_mean"] + 100)
