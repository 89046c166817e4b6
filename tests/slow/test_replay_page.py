"""replay --format html, in headless Chromium."""
from browser import Browser
from cli import CliTest
from traces import Trace

SHOWN = """[[...document.querySelectorAll(".cell text")].map(cell => cell.textContent),
            document.getElementById("score").textContent]"""
LONG = "--size 6 --strategy greedy --max-turns 10000"


class PageTest(CliTest):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        self.assertEqual(self.page.errors, [])
        self.assertEqual([url for url in self.page.requests[1:] if url[:5] != "data:"], [])

    def open(self, flags, *more, fragment=""):
        self.tilesim(f"replay -o game.html {flags}", *more)
        self.trace = Trace(self.tilesim(f"replay --format jsonl {flags}", *more).stdout)
        self.last = self.trace.end["moves"]
        self.page.open(self.dir / "game.html", fragment)

    def text(self, name):
        return self.page.run(f"document.getElementById('{name}').textContent")

    def step(self):
        return int(self.page.run("document.getElementById('scrub').value"))

    def assert_shows(self, step):
        trace, glyphs = self.trace, [*self.trace.start["glyphs"], ""]
        cells = [glyphs[trace.positions[step].get((row, col), -1)]
                 for row in range(trace.height) for col in range(trace.width)]
        self.assertEqual(self.step(), step)
        self.assertEqual(self.page.run(SHOWN), [cells, str(trace.scores[step])])

    def test_every_step_shows_the_board_of_the_trace(self):
        for flags in ("--rules lines98 --strategy greedy", "--rules samegame",
                      "--rules freemove --size 3 --symbols 2 --max-turns 30",
                      "--game klickety --size 7x3 --symbols 2", "--board 2x1:1,2"):
            with self.subTest(flags):
                self.open(flags)
                for step in range(self.last + 1):
                    self.assert_shows(step)
                    self.page.press("ArrowRight")
                self.assert_shows(self.last)
                self.assertIn(f"end {self.trace.end['end']}", self.text("story"))

    def test_keys_buttons_and_slider(self):
        self.open("--rules samegame", fragment="#7")
        self.assert_shows(7)
        tenth = -(-self.last // 10)
        for key, shift, step in [("ArrowLeft", False, 6), ("ArrowRight", True, 16),
                                 ("End", False, self.last), ("PageUp", False, self.last - tenth),
                                 ("Home", False, 0), ("ArrowLeft", False, 0),
                                 ("PageDown", False, tenth)]:
            self.page.press(key, shift)
            self.assert_shows(step)
        for button, step in [("last", self.last), ("back", self.last - 1), ("first", 0),
                             ("forward", 1)]:
            self.page.click(f"#{button}")
            self.assert_shows(step)
        self.page.click("#scrub", across=0.5)
        middle = self.step()
        self.assertAlmostEqual(middle, self.last / 2, delta=1)
        self.page.press("ArrowRight")
        self.assert_shows(middle + 1)

    def test_it_plays_pauses_and_stops_at_the_end(self):
        self.open("--rules samegame")
        self.page.press(" ")
        self.page.wait_for("document.getElementById('scrub').value > 0")
        self.page.press(" ")
        paused = self.step()
        self.page.run("new Promise(done => setTimeout(done, 700))")
        self.assert_shows(paused)
        self.page.click("#play")
        for _ in range(3):
            self.page.press("+")
        self.page.wait_for("document.getElementById('play').textContent === 'Play'")
        self.assert_shows(self.last)

    def test_ten_thousand_turns_stay_light(self):
        self.open(LONG)
        self.assertEqual(self.trace.end["turns"], 10000)
        self.assertLess((self.dir / "game.html").stat().st_size, 1000000)
        self.assertLess(self.page.run("document.querySelectorAll('*').length"), 300)
        for _ in range(10):
            self.page.press("PageDown")
            self.assert_shows(self.step())
        self.assertEqual((self.step(), self.text("turn")), (self.last, "10000"))

    def test_users_text_stays_text(self):
        name = "<img src=x>@game@.txt"
        (self.dir / name).write_text("001\n221\n")
        self.open("--subset </script>,<!--,🍋 --board", name)
        self.assert_shows(0)
        self.assertIn(name, self.text("title"))

    def test_it_fits_a_phone(self):
        self.open("--rules five-or-more-large --strategy random")
        self.page.viewport(360, 700)
        self.addCleanup(self.page.viewport, 1200, 900)
        self.assertLessEqual(self.page.run("document.documentElement.scrollWidth"), 360)
