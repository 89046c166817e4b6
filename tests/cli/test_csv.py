"""A CSV that a spreadsheet has saved gives the clean file's charts, or a line and a cause."""
import csv
import io
import json
import re
import shutil

from charts import ChartTest
from cli import ROOT, rows_of


def write(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(table)
    return text.getvalue()


def numbers(table, mark, group=""):
    def spell(field):
        if not re.fullmatch(r"-?\d+(\.\d+)?", field):
            return field
        whole, point, rest = field.lstrip("-").partition(".")
        sign = "-" * field.startswith("-")
        return sign + f"{int(whole):,}".replace(",", group) + (mark if point else "") + rest
    return [[spell(field) for field in row] for row in table]


class Reading(ChartTest):
    def setUp(self):
        super().setUp()
        self.sweep("--size 4,9 --strategy random,greedy:noise=0.5 --games 10 --max-turns 1500 "
                   "--seed 18446744073709551615")
        self.text = (self.dir / "s.csv").read_text()
        self.table = list(csv.reader(io.StringIO(self.text)))

    def save(self, content, name="s.csv"):
        (self.dir / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def changed(self, line, **fields):
        table = [row[:] for row in self.table]
        for column, value in fields.items():
            table[line - 1][table[0].index(column)] = value
        return table

    def drawn(self):
        return {name: (chart, chart.blocks) for name, chart in self.scripts().items()}

    def test_forms_of_one_file(self):
        clean, text, table = self.drawn(), self.text, self.table
        self.assertIn("survival-curves", clean)
        head, *rows = table
        forms = {
            "BOM and CRLF": "\ufeff" + text.replace("\n", "\r\n"),
            "CR": text.replace("\n", "\r"),
            "no last line end": text.rstrip(),
            "UTF-16 with tabs": write(table, delimiter="\t").encode("utf-16"),
            "UTF-16 without a mark": text.encode("utf-16-be"),
            "Windows-1252": ("Résumé – größe\n" + text).encode("cp1252"),
            "semicolons": write(numbers(table, ","), delimiter=";"),
            "sep=": "sep=;\n" + write(table, delimiter=";"),
            "quoted decimal commas": write(numbers(table, ",")),
            "thousands by commas": write(numbers(table, ".", ",")),
            "thousands by points": write(numbers(table, ",", "."), delimiter=";"),
            "thousands by spaces": write(numbers(table, ",", "\u202f"), delimiter=";"),
            "all quoted": write(table, quoting=csv.QUOTE_ALL),
            "padded": text.replace(",", " , "),
            "columns reversed": write(row[::-1] for row in table),
            "capitals": write([[name.replace("_", " ").title() for name in head], *rows])
            .replace("lines,standard", "Lines,STANDARD"),
            "extra columns": write(
                [["", *head, "my; notes"]]
                + [["1.2", *row, 'a "b";\nc'] for row in numbers(rows, ",", ".")], delimiter=";"),
            "blank rows": write([head, [], rows[0], [""] * len(head), *rows[1:], [" "], []]),
            "titles": 'The 9" game; rules\n"Run 2, by game"\n,,,\n' + text,
            "joined with cat": write([head, *rows[:2], head, *rows[2:]]),
            "R": write([["", *head, "formulas", "lifetime_by"]]
                       + [[number, *(field or "NA" for field in row), "NA", "NA"]
                          for number, row in enumerate(rows)]),
            "rounded seed": text.replace("18446744073709551615", "1.84467E+19"),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.save(content)
                self.assertEqual(self.drawn(), clean)
                self.assertNotIn("going on without", self.notes)

    def test_faults_name_their_line(self):
        lines = self.text.splitlines(keepends=True)
        plain = "game;rules;width;height;symbols;strategy;max_turns;games;censored;turns_mean\n"
        for content, *saying in (
                ("", "is empty"),
                ("a,b\n1,2\n", ":1:", "no header"),
                (b"PK\x03\x04\x14\x00\x00", "save it as CSV"),
                (lines[0], "no row"),
                (self.text[:-40], ":5:", "only"),
                (self.text + "Total,,\n", ":6:"),
                (self.text + 'lines,"standard\n', ":6:", "never closed"),
                (lines[0] + lines[3].replace(".", ","), ":2:", "fields"),
                (self.text.replace("turns_sd", "Games"), ":1:", "two columns"),
                (self.text.replace("symbols", "colours"), ":1:", "symbols"),
                (write(self.changed(3, turns_mean="#DIV/0!")), ":3:", "turns_mean", "#DIV/0!"),
                (write(self.changed(3, turns_mean="")), ":3:", "turns_mean"),
                (write(self.changed(2, turns_mean="1e999")), ":2:", "turns_mean"),
                (write(self.changed(4, width="33")), ":4:", "width", "3..32"),
                (write(self.changed(4, movement="fly")), ":4:", "path or free"),
                (write(self.changed(4, rules="\x1b[1m\nx")), ":4:", "'?[1m?x'"),
                (write(self.changed(4, game="klickety")), ":4:", "one game"),
                (write(self.changed(2, censored="11")), ":2:", "censored"),
                (write(self.changed(5, format_version="2")), ":5:", "format_version is 2"),
                (plain + "lines;standard;9;9;7;a;100;5;0;26.125\n", ":2:", "26.125 or 26125"),
                (self.text + "x" * (2**20 + 1), ":6:", "1 MiB"),
                ("x" * (2**20 + 1), ":1:", "1 MiB")):
            with self.subTest(saying):
                self.save(content)
                self.refused("chart s.csv", saying=["s.csv", *saying])

    def test_a_file_past_the_limit_is_not_read(self):
        with open(self.dir / "s.csv", "wb") as file:
            file.truncate(2**31 + 1)
        self.refused("chart s.csv", saying=["2048 MiB"])

    def test_files_beside_it_that_do_not_belong_are_left_out(self):
        run = (self.dir / "s.run.json").read_text()
        survival = (self.dir / "s.survival.csv").read_text()
        for name, content, saying in (
                ("s.run.json", run[:-9], "cut short"),
                ("s.run.json", "[" * 100000, "damaged"),
                ("s.run.json", run.replace('"format_version": 1', '"format_version": 2'),
                 "format_version 2"),
                ("s.run.json", run.replace(",1500", ",1600"), "another run"),
                ("s.survival.csv", survival.replace(",1500,", ",1600,"), "another run"),
                ("s.survival.csv", survival.replace(",10,", ",11,"), "does not follow"),
                ("s.survival.csv", survival[:survival.rindex("lines")], "cut short")):
            with self.subTest(saying):
                self.save(content, name)
                self.assertEqual("survival-curves" in self.scripts(), name == "s.run.json")
                self.assertRegex(self.notes, f"{name}.*{saying}")

    def test_a_repeated_row_is_noted_and_another_seed_is_kept(self):
        clean = self.drawn()
        self.save(write(self.table + self.table[1:2]))
        self.assertEqual(self.drawn(), clean)
        self.assertIn("s.csv:6: repeats", self.notes)
        self.save(self.text + self.text.replace("18446744073709551615", "7"))
        self.assertEqual(self.scripts()["turns-by-size"]["panels"], 2)

    def test_of_two_runs_of_one_combination_the_larger_counts(self):
        runs = [self.tilesim(f"sweep --size 8,9 --strategy random --games {games}").stdout
                for games in (5, 50)]
        self.save(runs[1], "j.csv")
        larger = self.scripts("j.csv")["turns-by-size"]
        for order in runs, runs[::-1]:
            self.save("".join(order), "j.csv")
            chart = self.scripts("j.csv")["turns-by-size"]
            self.assertEqual((chart, chart.blocks), (larger, larger.blocks))
        self.save(self.text + write(self.changed(3, turns_mean="7")))
        self.refused("chart s.csv", saying=["s.csv:8", "line 3", "other figures"])

    def test_joined_comparisons_have_one_metric_and_one_result_for_a_pair(self):
        def run(flags):
            self.tilesim(f"compare --size 9 --strategy random,greedy {flags} -o c.csv")
            return (self.dir / "c.csv").read_text()
        small = run("--games 20")
        self.save(small + small + run("--games 20 --symbols 8"), "j.csv")
        self.assertEqual(len(self.scripts("j.csv")["differences"]["row_name"]), 2)
        for flags, words in (("--games 60", "remove one"),
                             ("--games 9 --metric score", "one metric")):
            self.save(small + run(flags), "j.csv")
            self.refused("chart j.csv", saying=[words])


class Released(ChartTest):
    OLD = ("game,rules,width,height,symbols,line,spawn,opening,movement,directions,crossing,"
           "preview,spawn_check,scoring,formulas,").split(",")

    def as_released(self, text):
        """The file without the rules that came after release 1.1."""
        table = list(csv.reader(io.StringIO(text)))
        later = set(table[0][:table[0].index("strategy")]) - set(self.OLD)
        return write([field for name, field in zip(table[0], row) if name not in later]
                     for row in table)

    def test_a_run_file_and_a_survival_file_without_the_later_rules(self):
        shutil.copy(ROOT / "tests/released/1/whole.csv", self.dir / "s.csv")
        keys = [",".join(line.split(",")[:17])
                for line in (self.dir / "s.csv").read_text().splitlines()[1:]]
        (self.dir / "s.run.json").write_text(json.dumps({
            "format_version": 1, "version": "1.0.0", "command": "tilesim sweep", "swept": ["size"],
            "rows": [{"key": key, "ns_per_move": 50} for key in keys]}))
        self.findings()
        self.assertEqual(self.column("µs per move"), ["0.05", "0.05"])
        self.sweep("--size 5,6 --strategy random")
        survival = self.dir / "s.survival.csv"
        survival.write_text(self.as_released(survival.read_text()))
        self.assertIn("survival-curves", self.scripts())

    def test_files_of_every_release_join_into_one_curve(self):
        old = (ROOT / "tests/released/1/whole.csv").read_text()
        new = self.tilesim("sweep --size 7,8 --strategy random --games 5 --max-turns 40").stdout
        head = list(rows_of(new)[0])
        by_name = write([head] + [[row.get(name, "") for name in head]
                                  for row in rows_of(old) + rows_of(new)])
        for text in old + new, by_name:
            (self.dir / "s.csv").write_text(text)
            chart = self.scripts()["turns-by-size"]
            self.assertEqual([round(point[0]) for point in chart.series()["random"]], [5, 6, 7, 8])
            self.assertNotIn("extra", " ".join(chart["about"]))
        self.sweep("--size 7,8 --strategy random --extra-move no")
        self.assertIn("extra-move no", " ".join(self.scripts()["turns-by-size"]["about"]))

    def test_a_spawn_formula_of_a_release_placed_one_symbol_at_least(self):
        new = self.tilesim("sweep --size 5..7 --strategy random --games 5 --max-turns 40 "
                           "--spawn n-4-turn%2").stdout
        (self.dir / "s.csv").write_text(self.as_released(new) + new)
        self.assertEqual(
            {name: len(points) for name, points in self.scripts()["turns-by-size"].series().items()
             if "spawn" in name}, {"spawn=max(1, n-4-turn%2)": 3, "spawn=n-4-turn%2": 3})
