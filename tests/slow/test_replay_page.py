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
                      "--game klickety --size 7x3 --symbols 2", "--board 2x1:1,2",
                      "--rules samegame --size 4 --symbols 2 --columns stay --end-bonus 9-left "
                      "--stage-target 500*stage --max-turns 20",
                      "--size 4 --symbols 2 --line 3 --spawn turn%3 --opening 2 --max-turns 30 "
                      "--spawn-check never --preview cells --preview-taken source"):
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

    def test_a_typed_move_number_holds_and_the_keys_go_on(self):
        self.open("--rules samegame")
        for digits, keys, step in [("12", ["Enter", "ArrowRight"], 13), ("7", ["ArrowLeft"], 6),
                                   ("999", ["Enter"], self.last), ("3", ["Tab"], 3),
                                   ("25", [], 25)]:
            self.page.click("#step", across=0.3)
            for key in [*digits, *keys]:
                self.page.press(key)
            self.assert_shows(step)
            self.assertEqual(self.page.run("document.getElementById('step').value"), str(step))
        self.page.click("#forward")
        self.assert_shows(26)
        self.assertEqual(self.page.run("document.getElementById('step').value"), "26")

    def test_the_slider_overrides_a_typed_move_number(self):
        self.open("--rules samegame")
        self.page.click("#step", across=0.3)
        self.page.press("5")
        self.page.click("#scrub", across=0.5)
        self.assertAlmostEqual(self.step(), self.last / 2, delta=1)
        self.assertEqual(self.page.run("document.getElementById('step').value"), str(self.step()))

    def test_space_plays_after_a_speed_is_chosen(self):
        self.open("--rules samegame")
        self.page.run("document.getElementById('speed').focus()")
        self.page.press("ArrowUp")
        self.page.press(" ")
        self.assertEqual(self.text("play"), "Pause")

    def test_the_end_of_a_stage_is_explained(self):
        self.open("--board 3x1:1,1,2 --scoring cells --end-bonus 5*left "
                  "--stage-target 7+100*(stage-1)")
        self.assertIn("Ending with 1 cell left earns a bonus of 5 points. The target is reached, "
                      "and stage 2 is dealt.", self.text("story"))
        self.page.press("ArrowRight")
        self.assertEqual((self.text("stage"), self.text("target")), ("2", "107"))

    def test_the_address_follows_the_step(self):
        self.open("--rules samegame")
        visited = self.page.run("history.length")
        self.page.press("ArrowRight")
        self.assertEqual(self.page.run("location.hash"), "#1")
        for _ in range(40):
            self.page.press("ArrowRight")
        self.page.wait_for("location.hash === '#41'")
        self.assertEqual(self.page.run("history.length"), visited)

    def test_a_line_that_a_spawn_clears_is_drawn(self):
        self.open("--size 5 --symbols 2 --spawn 3 --strategy random --max-turns 20")
        clears = []
        for event in self.trace.events:
            if event["event"] == "move":
                clears.append(0)
            elif event.get("by") == "spawn" and clears:
                clears[-1] += 1
        self.assertGreater(sum(clears), 0)
        for count in clears:
            self.assertEqual(self.page.run("document.querySelectorAll('.spawn-clearing').length"),
                             count)
            self.page.press("ArrowRight")

    def test_the_bonus_and_the_penalty_are_explained(self):
        for board, words in [("3x1:1,1,1", "bonus of 1000 points"),
                             ("9x1:3,3,1,2,1,2,1,2,1", "penalty of 5 points")]:
            self.open(f"--rules samegame --board {board}")
            self.assertIn(words, self.text("story"))
            self.page.press("End")
            self.assertIn(words, self.text("story"))
        self.assertIn("4 for 4 of A, 1 for 3 of B", self.text("result"))

    def test_marks_stay_visible_on_a_large_grid(self):
        self.open("--size 32 --symbols 2 --line 4 --strategy greedy --max-turns 9")
        self.page.run("""(() => { while (step < lastStep && !document.querySelector(".clearing"))
                                      go(step + 1); })()""")
        for mark in ("chosen", "clearing"):
            pixels = self.page.run(f"""(mark => mark.getScreenCTM().a *
                getComputedStyle(mark).strokeWidth.match(/[0-9.]+/)[0])(
                    document.querySelector(".{mark}"))""")
            self.assertTrue(2 < pixels < 8, pixels)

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
        self.assertLess((self.dir / "game.html").stat().st_size, 700000)
        self.assertLess(self.page.run("document.querySelectorAll('*').length"), 300)
        for _ in range(10):
            self.page.press("PageDown")
            self.assert_shows(self.step())
        self.assertEqual((self.step(), self.text("turn")), (self.last, "10000"))

    def test_users_text_stays_text(self):
        name = "<img src=x>@game@.txt"
        (self.dir / name).write_text("AAB\nCCB\n")
        self.open("--subset </script>,<!--,🍋 --board", name)
        self.assert_shows(0)
        self.assertIn(name, self.text("title"))

    def test_the_board_and_the_controls_share_a_phone_s_screen(self):
        self.addCleanup(self.page.viewport, 1200, 900)
        for flags in ("--rules five-or-more-large --strategy random", "--rules klickety",
                      "--game klickety --size 4x30 --stage-target 1000"):
            self.open(flags)
            for width, height in ((360, 640), (390, 664), (667, 340)):
                self.page.viewport(width, height, mobile=True)
                self.assertLessEqual(self.page.run("document.documentElement.scrollWidth"), width)
                for name in ("board", "scrub", "play", "speed"):
                    box = f"document.getElementById('{name}').getBoundingClientRect()"
                    self.assertLessEqual(self.page.run(f"{box}.bottom"), height, (flags, name))
