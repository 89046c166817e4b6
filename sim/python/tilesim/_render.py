"""A batch's games as text and as pictures."""
import colorsys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import ENDS
from .batch import Batch

PIXELS = 32  # of a cell's side; video encoders want a multiple of 16
OUTSIDE, EMPTY = (24, 24, 24), (56, 56, 56)
FIRST_COLOURS = [(230, 60, 60), (70, 130, 240), (60, 190, 90), (245, 215, 60), (190, 90, 220),
                 (80, 220, 230), (245, 145, 50), (240, 240, 240), (150, 100, 60), (250, 170, 200)]
# By a cell's value plus 2.
COLOURS = np.array([OUTSIDE, EMPTY, *FIRST_COLOURS, *(
    [255 * part for part in colorsys.hsv_to_rgb(i / 16, (0.4, 0.9)[i % 2], (0.8, 0.55)[i % 2])]
    for i in range(16))], np.uint8)


def as_text(batch: Batch, glyphs: Sequence[str]) -> tuple[str, ...]:
    pictures, seen, stages = [], batch.observe(), batch.stages()
    for game, status in enumerate(batch.status()):
        lines = [" ".join("." if symbol < 0 else glyphs[symbol] for symbol in row if symbol >= -1)
                 for row in seen["cells"][game].tolist() if row[0] >= -1]
        coming = []
        for i, symbol in enumerate(seen["preview"][game].tolist() if "preview" in seen else []):
            cell = int(seen["preview_cells"][game, i]) if "preview_cells" in seen else -1
            if symbol >= 0:
                coming.append(glyphs[symbol] + (f" at {divmod(cell, batch.width)}" * (cell >= 0)))
        lines += [f"next: {', '.join(coming)}"] if coming else []
        stage = f"stage {stages[game]}  " * batch.has_stages
        lines.append(f"{stage}turns {status['turns']}  score {status['score']}  "
                     f"{ENDS[status['end']]}")
        pictures.append("\n".join(lines).rstrip() + "\n")
    return tuple(pictures)


def _tiles(round_symbols: bool) -> NDArray[np.uint8]:
    """By whether the symbol is only previewed, and by the cell's value plus 2."""
    y, x = abs(np.indices((PIXELS, PIXELS)) - (PIXELS - 1) / 2) / PIXELS
    inside = np.maximum(x, y) < 0.47
    tiles = np.empty((2, len(COLOURS), PIXELS, PIXELS, 3), np.uint8)
    tiles[:] = OUTSIDE
    tiles[:, 1:, inside] = EMPTY
    tiles[0][:, np.hypot(x, y) < 0.4 if round_symbols else inside] = COLOURS[:, None]
    tiles[1][:, np.hypot(x, y) < 0.16] = COLOURS[:, None]
    return tiles


def as_pictures(batch: Batch) -> tuple[NDArray[Any], ...]:
    """A previewed symbol is a dot on its cell or, if that is not shown, below the grid."""
    seen, count, width = batch.observe(), batch.count, batch.width
    preview = seen.get("preview", np.empty((count, 0), np.int8))
    grid = batch.height * width
    places = seen.get("preview_cells", np.full(preview.shape, -1))
    rows = batch.height + -(-preview.shape[1] // width)
    values, small = np.full((count, rows * width), -2), np.zeros((count, rows * width), int)
    values[:, :grid] = seen["cells"].reshape(count, grid)
    game, slot = np.nonzero(preview >= 0)
    cell = places[game, slot]
    cell = np.where((cell >= 0) & (values[game, cell] == -1), cell, grid + slot)
    values[game, cell], small[game, cell] = preview[game, slot], 1
    tiles = _tiles(batch.has_targets)[small, values + 2].reshape(count, rows, width, PIXELS, -1)
    return tuple(tiles.swapaxes(2, 3).reshape(count, rows * PIXELS, width * PIXELS, 3))
