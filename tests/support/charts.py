"""Reads the scripts and data that `chart` leaves, so that tests need no gnuplot to see a chart."""
import html
import os
import re
import shutil

from cli import CliTest

VALUE = r'"[^"]*"|[^\s,\[\]]+'


def values(text):
    return tuple(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), word[1:-1])
                 if word[0] == '"' else float(word) for word in re.findall(VALUE, text))


def text_of(markup):
    return html.unescape(re.sub("<.*?>", "", markup))


def balanced_csv(symbols=(None,)):
    """What `tune --each` might write for the sizes 5 to 9, of which 7 failed."""
    figures = "".join(f",{name},{name}_ci_low,{name}_ci_high,{name}_is"
                      for name in ("after", "stronger_after", "before", "stronger_before"))
    text = ("game,rules,width,height,symbols,line,spawn,spawn_extra,strategy,seed,max_turns,games,"
            "censored,turns_mean,on_target,stronger,target_metric,target_statistic,target_low,"
            f"target_high,each,levers,limit,before_rules{figures}\n")
    for size in range(5, 10):
        for count in symbols:
            each, own = ('"size,symbols"', "") if count else ("size", "symbols={} ")
            hit, mean = ("no", 300) if size == 7 else ("yes", 140 + size)
            text += (f"lines,freemove,{size},{size},{count or size - 1},4,2,{5 * size},weak,1,9000,"
                     f"50,0,{mean - 20},{hit},strong,moves,mean,135,165,{each},"
                     f"{own.format(size - 1)}line=4 spawn-extra={5 * size},"
                     f"{'too <long>' * (size == 7)},{own.format(7)}line=3 spawn-extra=0,"
                     f"{mean},{mean - 5},{mean + 5},estimate,500,450,550,estimate,"
                     "50,45,55,estimate,3000,2900,,lower bound\n")
    return text


def campaign_csv():
    return ("game,rules,width,height,symbols,board,games,casual_cleared,casual_cleared_ci_low,"
            "casual_cleared_ci_high,judge,band_figure,band_low,band_high,level,goal,board_id\n"
            + "".join(f'klickety,samegame,{shape},b,50,{figure},casual,cleared,0.1,0.9,{rest}"\n'
                      for shape, figure, rest in (
                          ("2,2,2", "0.8,0.7,0.9", '1,0.9,"2x2:1,2,1,2'),
                          ("2,2,2", "0.85,0.8,0.9", '2,0.5,"2x2:1,1,2,2'),
                          ("3,2,3", "0.1,0.05,0.2", '3,0.1,"3x2:1,2,2,1,3,3'))))


class Chart(dict):
    """The script's settings by name, and in `blocks` the rows of its data."""

    def __init__(self, script):
        settings = script.read_text().split("set encoding utf8\n")[1].split("\n\n")[0]
        for array, name, text in re.findall(r"^(array )?(\w+)\S* = (.*)", settings, re.M):
            self[name] = list(values(text)) if array else values(text)[0]
        self.blocks = [[values(line) for line in block.splitlines() if line[0] != "#"]
                       for block in script.with_suffix(".dat").read_text().split("\n\n\n")]

    def series(self):
        """The points of each series; of a chart with several panels, the last panel's."""
        return {self["key_text"][int(key) - 1]: block
                for key, block in zip(self["block_key"], self.blocks)}


class ChartTest(CliTest):
    def sweep(self, flags):
        """A quick sweep into s.csv. Returns its rows."""
        self.tilesim(f"sweep --games 20 --max-turns 100 {flags} -o s.csv")
        return self.read_rows("s.csv")

    def without_gnuplot(self, words, status):
        return self.tilesim(words, status=status, env={**os.environ, "PATH": "/absent"})

    def scripts(self, name="s.csv"):
        """The charts by name. `self.notes` has what the command said."""
        shutil.rmtree(self.dir / "scripts", ignore_errors=True)
        self.notes = self.without_gnuplot(f"chart {name} -o scripts", status=1).stderr
        return {path.stem: Chart(path) for path in (self.dir / "scripts").glob("*.gp")}

    def findings(self, flags=""):
        """The sentence and the lines of each finding in s.csv's report, which is `self.page`."""
        self.notes = self.without_gnuplot(f"report s.csv -o r.html {flags}", status=0).stderr
        self.page = (self.dir / "r.html").read_text()
        articles = re.findall('<article id="(.*?)">(.*?)</article', self.page, re.S)
        return {name: list(map(text_of, re.findall("<(?:p|li)>(.*?)</(?:p|li)>", body, re.S)))
                for name, body in articles}

    def column(self, name, after=0):
        """The cells under a head of the report's last table, or so many columns after it."""
        heads, *rows = ([text_of(cell) for cell in re.findall("<t[hd][ >].*?</t[hd]>", row)]
                        for row in re.findall("<tr>.*", self.page.split("<table>")[-1]))
        return [row[heads.index(name) + after] for row in rows]
