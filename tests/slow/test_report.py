"""The page of `report`, in headless Chromium."""
import csv
import shutil
import unittest

from browser import Browser
from charts import ChartTest

NAME = "=</td><script>window.hit=1</script><img src=x> &lt; \"'"
WIDTHS = "[...document.images].map(image => image.naturalWidth)"
FITS = "document.documentElement.scrollWidth <= {}"


@unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")
class Page(ChartTest):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def open(self, source="s.csv", width=1200):
        self.tilesim("report -o r.html", source)
        self.page.media("screen")
        self.page.viewport(width, 900, mobile=width < 500)
        self.page.open(self.dir / "r.html")
        self.assertEqual(self.page.errors, [])
        self.assertEqual([url for url in self.page.requests[1:] if not url.startswith("data:")], [])

    def place(self, name):
        return self.page.run("[...document.querySelectorAll('th')].map(head => head.textContent)"
                             ).index(name) + 1

    def column(self, name):
        return self.page.run(f"[...document.querySelectorAll('td:nth-child({self.place(name)})')]"
                             ".map(cell => cell.textContent)")

    def test_the_table_sorts_by_mouse_and_keyboard(self):
        self.sweep("--size 4,9,10 --strategy random,greedy --max-turns 1200")
        self.open()
        means = sorted(self.column("mean turns"),
                       key=lambda text: float(text.strip("≥ ").replace(",", "")))
        self.assertEqual(means[-1], "≥ 1,200")
        self.page.click(f"th:nth-child({self.place('mean turns')}) button")
        self.assertEqual(self.column("mean turns"), means)
        self.page.press("Enter")
        self.assertEqual(self.column("mean turns"), means[::-1])
        self.page.click("th button")
        self.assertEqual(self.column("grid size")[::2], ["4×4", "9×9", "10×10"])
        self.page.click(f"th:nth-child({self.place('strategy')}) button")
        self.assertEqual(self.column("strategy"), ["greedy"] * 3 + ["random"] * 3)

    def test_screen_phone_and_print(self):
        self.sweep("--size 7..10 --symbols 5..7 --strategy random,greedy --explain")
        self.open()
        wide = self.page.run(WIDTHS)
        self.assertEqual(set(wide), {504})
        self.page.media("print")
        self.page.viewport(700, 900)
        self.assertTrue(self.page.run(FITS.format(700)))
        self.assertTrue(self.page.run(
            "(box => box.scrollHeight <= box.clientHeight)(document.querySelector('.scroll'))"))
        self.open(width=360)
        self.assertEqual(self.page.run(WIDTHS), [288] * len(wide))
        self.assertTrue(self.page.run(FITS.format(360)))

    def test_on_a_phone_rows_sort_by_their_whole_name(self):
        self.sweep("--size 9,10 --symbols 6,7 --strategy greedy,random")
        self.open(width=360)
        names = "[...document.querySelectorAll('td [data-name]')].map(cell => cell.dataset.name)"
        in_order = self.page.run(names)
        self.page.click(f"th:nth-child({self.place('mean turns')}) button")
        self.assertNotEqual(self.page.run(names), in_order)
        for expected in in_order, in_order[::-1]:
            self.page.click("th button")
            self.assertEqual(self.page.run(names), expected)

    def test_a_wide_table_fits_until_all_columns_are_asked_for(self):
        self.sweep("--rules standard,freemove --size 9,10 --strategy random,greedy --explain "
                   "--lifetimes --lifetime-budget 20k")
        for width in 1000, 360:
            self.open(width=width)
            self.assertTrue(self.page.run(
                "(box => box.scrollWidth <= box.clientWidth)(document.querySelector('.scroll'))"))
        self.page.click(".hint input")
        name, left, right, scrolled = self.page.run("""(box => {
            box.scrollLeft = box.scrollWidth;
            const name = box.querySelector('td [data-name]'), at = name.getBoundingClientRect();
            return [getComputedStyle(name, '::before').content, at.left, at.right, box.scrollLeft];
        })(document.querySelector('.scroll'))""")
        self.assertEqual(name, '"standard, 9×9, random"')
        self.assertTrue(0 < left < right < 200 < scrolled)

    def test_dark_theme_and_folded_lists(self):
        self.sweep("--size 3..18 --symbols 1 --line 2 --spawn 1 --strategy greedy --games 2 "
                   "--max-turns 400")
        self.open()
        background = "getComputedStyle(document.body).backgroundColor"
        self.assertEqual(self.page.run(background), "rgb(255, 255, 255)")
        self.page.media(dark=True)
        self.assertEqual(self.page.run(background), "rgb(20, 20, 20)")
        shown = "document.querySelector('#endless').innerText"
        self.assertNotIn("18×18", self.page.run(shown))
        self.page.click("#endless summary")
        self.assertIn("18×18", self.page.run(shown))

    def test_a_dark_heat_map_keeps_its_scale(self):
        self.sweep("--size 8,9 --symbols 6,7 --strategy random")
        self.open()
        self.page.media(dark=True)
        self.page.open(self.dir / "r.html")
        self.assertEqual(self.page.run("[...document.images].map(image => "
                                       "getComputedStyle(image).filter === 'none')"),
                         [False, False, True, False])
        self.page.go(self.page.run("document.querySelector('.heat img').src"))
        self.assertEqual(self.page.run(
            "[document.querySelector('rect'), [...document.querySelectorAll('text')].find("
            "text => text.textContent.includes('Survival'))].map(e => getComputedStyle(e).fill)"),
            ["rgb(20, 20, 20)", "rgb(228, 230, 233)"])

    def test_a_comparison_has_its_verdicts(self):
        self.tilesim("compare --strategy random,greedy --games 50 -o s.csv")
        self.open()
        self.assertIn("greedy lasts longer",
                      self.page.run("document.querySelector('#pairs').textContent"))

    def test_names_stay_text(self):
        rows = self.sweep("--size 8,9 --strategy random")
        source = "<b>a & `b`.csv"
        with open(self.dir / source, "w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows({**row, "strategy": "'" + NAME} for row in rows)
        self.open(source)
        self.assertEqual(self.column("strategy"), [NAME] * 2)
        self.assertEqual(self.page.run("document.title"), f"Balance report: {source}")
        self.assertIsNone(self.page.run("window.hit"))
        self.assertEqual(self.page.run(WIDTHS), [504])
