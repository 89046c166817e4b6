"""A CSV that a spreadsheet has saved gives the clean file's charts, or a line and a cause."""
import csv
import io
import re

from charts import ChartTest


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
