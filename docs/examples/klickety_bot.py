"""A Klickety bot on CodinGame's protocol: clicks the highest pair of equal neighbours.

tilesim compare --rules codingame --metric score --bot 'top=python3 klickety_bot.py'
"""
import os

# CodinGame's grid has 15 rows. tilesim also tells the rules, so that any size works.
rules = dict(field.split("=") for field in os.environ.get("TILESIM_RULES", "").split())
height = int(rules.get("height", 15))

while True:
    rows = [input().split() for _ in range(height)]
    grid = {(x, height - 1 - row): symbol
            for row in range(height) for x, symbol in enumerate(rows[row]) if symbol != "-1"}
    x, y = next((x, y) for (x, y), symbol in grid.items()
                if symbol in (grid.get((x + 1, y)), grid.get((x, y - 1))))
    print(x, y, "any message may follow", flush=True)
