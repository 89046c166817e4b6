"""Bots and plug-ins under the rules that are not the default: they play, and are told the rules."""
from urllib.parse import unquote

from test_bots import KLICKETY_BOT, LINES_BOT, BotTest
from test_plugins import PluginTest

LINES = "--game lines --size 6 --line 4 "
RULES = (
    LINES + "--scoring m*(1-spawned) --spawn-extra 50 --extra-move no --score-by sum",
    LINES + "--spawn turn%2?0:3 --opening 4 --symbols 2+turn%3 --spawn-check drawn",
    LINES + "--spawn-check never --move-check grid --min-empty 3 --preview cells "
            "--preview-taken skip --short-round end",
    "--rules popstar --size 5 --symbols 2+stage --columns stay",
    "--game klickety --size 3 --stage-target 0 --end-bonus 50-left",
)
SMALL = " --games 3 --max-turns 30 --threads 1"
FIGURES = "turns_mean", "moves_mean", "score_mean", "left_mean", "forfeits"


def figures(row):
    return [row[name] for name in FIGURES]


class Rules(BotTest, PluginTest):
    def test_what_a_bot_is_told_makes_the_same_games(self):
        for rules in RULES:
            lines = rules.startswith(LINES)
            bot = "tee told | " + LINES_BOT if lines else \
                'echo game "$TILESIM_RULES" > told; ' + KLICKETY_BOT
            played, expected = self.rows(
                f"sweep {rules}{SMALL} --strategy b,random --move-timeout 50", "--bot", "b=" + bot)
            self.assertEqual(played["forfeits"], "0")
            words = (self.dir / "told").read_text().splitlines()[0].split()[1:]
            told = dict(word.split("=") for word in words)
            flags = [f"--{name}={unquote(told.get(name + '-formula', value))}"
                     for name, value in told.items() if not name.endswith("-formula")
                     and name not in ("version", "seed", "width", "height", "max-turns")]
            [again] = self.rows(f"sweep --game {'lines' if lines else 'klickety'} --strategy random"
                                f" --size {told['width']}x{told['height']}{SMALL}", *flags)
            self.assertEqual(figures(again), figures(expected))

    def test_a_plug_in_that_follows_advice_plays_that_strategys_games(self):
        self.build_choice('return tilesim_advise(game, "greedy");')
        for rules in RULES:
            own, greedy = self.rows(f"sweep {rules}{SMALL} --plugin p.so --strategy p,greedy")
            self.assertEqual(figures(own), figures(greedy))
