"""A Lines bot: steps a random symbol onto an empty cell beside it.

tilesim compare --bot 'stepper=python3 lines_bot.py'
"""
import random
import sys


def choose(cells: str, width: int, height: int) -> str:
    """`cells` has the grid row by row: a letter for a symbol, and a dot for an empty cell."""
    while True:
        row, col = divmod(random.randrange(width * height), width)
        if cells[row * width + col] == ".":
            continue
        steps = [(r, c) for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1))
                 if 0 <= r < height and 0 <= c < width and cells[r * width + c] == "."]
        if steps:
            to_row, to_col = random.choice(steps)
            return f"{row} {col} {to_row} {to_col}"


for line in sys.stdin:
    word, *rest = line.split()
    fields = dict(field.split("=") for field in rest)
    if word == "game":
        rules = fields
        random.seed(int(rules["seed"]))
    elif word == "move":
        print(choose(fields["cells"], int(rules["width"]), int(rules["height"])), flush=True)
