"""An independent reader of jsonl traces, which applies every event to a plain board."""
import json


def beside(cell):
    row, col = cell
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]


def flood(start, allowed):
    """The steps from `start` to each cell that can be reached through allowed ones."""
    steps, queue = {start: 0}, [start]
    for cell in queue:
        for other in beside(cell):
            if other not in steps and allowed(other):
                steps[other] = steps[cell] + 1
                queue.append(other)
    return steps


def value(formula, **names):
    """Of a test's own formula, which must be Python as well."""
    return eval(formula, names)


def cells_of(rows):
    return {(row, col): symbol for row, line in enumerate(rows)
            for col, symbol in enumerate(line) if symbol != -1}


class Trace:
    """Fails an assertion on any event that does not fit. `positions` holds the board, as
    {(row, col): symbol}, before each move and at the end; `scores` the score at those times."""

    def __init__(self, text):
        self.events = [json.loads(line) for line in text.splitlines()]
        self.start, self.end = self.events[0], self.events[-1]
        assert (self.start["event"], self.end["event"]) == ("start", "end")
        self.width, self.height = self.start["width"], self.start["height"]
        self.board, self.stage, self.announced = cells_of(self.start.get("board", [])), 1, 0
        self.positions, self.scores, self.score, self.coming = [], [], 0, []
        for event in self.events[1:-1]:
            getattr(self, "_" + event["event"])(event)
        assert self.end["moves"] == len(self.positions)
        if self.end["end"] in ("stuck", "cleared"):
            self._close_board()
        if self.end["end"] != "forfeit":
            assert (self.end["left"], self.end["score"]) == (len(self.board), self.score)
        if self.end["end"] == "full" and self.start["short_round"] == "place":
            assert self.width * self.height - len(self.board) < self.start["min_empty"]
        assert self.end.get("stages", 1) == self.stage
        self._keep()

    def _keep(self):
        self.positions.append(dict(self.board))
        self.scores.append(self.score)

    def is_free(self, cell):
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width and cell not in self.board

    def group(self, cell):
        return set(flood(cell, lambda other: self.board.get(other) == self.board[cell]))

    def _spawn(self, event):
        cell = tuple(event["cell"])
        assert self.is_free(cell) and 0 <= event["symbol"] < self.start["symbols"]
        if self.start["preview_taken"] == "skip" and self.start["preview"] == "cells":
            while self.coming and self.coming[0][1] != cell:
                self.coming.pop(0)
        if self.coming:
            symbol, shown = self.coming.pop(0)
            assert symbol == event["symbol"]
            assert cell == shown or not self.is_free(shown) or self.start["spawn_check"] == "drawn"
        self.board[cell] = event["symbol"]

    def _preview(self, event):
        cells = event.get("cells", [(-1, -1)] * len(event["symbols"]))
        self.coming = list(zip(event["symbols"], map(tuple, cells), strict=True))

    def _move(self, event):
        self._keep()
        source, target = tuple(event["from"]), tuple(event["to"])
        assert self.is_free(target) and ("path" in event) == (self.start["movement"] == "path")
        if "path" in event:
            path = list(map(tuple, event["path"]))
            assert (path[0], path[-1]) == (source, target)
            assert all(b in beside(a) and self.is_free(b) for a, b in zip(path, path[1:]))
            assert len(path) - 1 == flood(source, self.is_free)[target]
        self.board[target] = self.board.pop(source)

    def _in_line(self, cell, cells):
        line = self.start["line"]
        alike = {other for other in cells if self.board[other] == self.board[cell]}
        return any(all((cell[0] + i * down, cell[1] + i * right) in alike
                       for i in range(-back, line - back))
                   for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)] for back in range(line))

    def _clear(self, event):
        cells = set(map(tuple, event["cells"]))
        assert len(cells) == len(event["cells"]) and all(self._in_line(c, cells) for c in cells)
        for cell in cells:
            del self.board[cell]
        self.score += event["points"]

    def _remove(self, event):
        self._keep()
        group = self.group(tuple(event["cell"]))
        count = len(group)
        assert group == set(map(tuple, event["cells"]))
        assert count == event["count"] >= self.start["min_group"]
        points = {"cells": count, "squares": max(0, count - 2) ** 2, "squares1": (count - 1) ** 2}
        scoring = self.start["scoring"]
        wanted = points[scoring] if scoring in points else value(scoring, m=count)
        assert event["points"] == wanted
        self.score += event["points"]
        columns = [[self.board[row, col] for row in reversed(range(self.height))
                    if (row, col) in self.board and (row, col) not in group]
                   for col in range(self.width)]
        if self.start["columns"] == "close":
            columns = filter(None, columns)
        self.board = {(self.height - 1 - level, col): symbol for col, column in enumerate(columns)
                      for level, symbol in enumerate(column)}

    def _bonus(self, event):
        self.announced = event["points"]

    def _deal(self, event):
        self._close_board()
        assert self.score >= value(self.start["stage_target"], stage=self.stage)
        self.board, self.stage = cells_of(event["board"]), self.stage + 1
        assert event["stage"] == self.stage

    def _close_board(self):
        assert all(len(self.group(cell)) < self.start["min_group"] for cell in self.board)
        symbols = list(self.board.values())
        points = value(self.start["end_bonus"], left=len(symbols))
        points += 0 if symbols else self.start["clear_bonus"]
        if self.start["penalty"] == "per-symbol":
            points -= sum(max(0, symbols.count(symbol) - 2) ** 2 for symbol in set(symbols))
        assert self.announced == (0 if self.start["stage_target"] == "none" else points)
        self.score, self.announced = self.score + points, 0
