"""Keywords as the program's flags, and its CSV and notes as Python's rows and warnings."""
import csv
import io
import math
import os
import re
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

Row = dict[str, Any]

SWITCHES = {"check", "explain", "lifetimes", "resume", "until-decided"}
REPEATED = {"board", "bot", "plugin"}
TEXT_COLUMNS = {"rules", "formulas", "scoring", "strategy", "strategy_a", "strategy_b",
                "suite_hash", "board"}


def _word(value: Any) -> str:
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (float, np.floating)) and float(value).is_integer():
        return str(int(value))  # as in games=1e5, or from a row of a DataFrame
    return str(value)


def flags_of(keywords: Mapping[str, Any]) -> list[tuple[str, str]]:
    """max_turns=5 is ("max-turns", "5"), a list is joined by commas, and None is left out.

    It takes a row's rules too: width and height make a size, and NaN is left out.
    """
    given = {keyword: value for keyword, value in keywords.items()
             if value is not None and not (isinstance(value, float) and math.isnan(value))}
    if given.keys() & {"width", "height"}:
        if "size" in given or not given.keys() >= {"width", "height"}:
            raise ValueError("give either size, or both width and height")
        given["size"] = f"{_word(given.pop('width'))}x{_word(given.pop('height'))}"
    if "formulas" in given:
        given["formulas"] = given.pop("formulas")  # last, to override the values of turn 0
    flags = []
    for keyword, value in given.items():
        name = keyword.replace("_", "-")
        if name in SWITCHES:
            flags += [(name, "")] if value else []
        else:
            several = np.iterable(value) and not isinstance(value, (str, bytes))
            words = [_word(item) for item in (value if several else [value])]
            flags += [(name, word) for word in (words if name in REPEATED else [",".join(words)])]
    return flags


def take_subset(keywords: dict[str, Any]) -> list[str]:
    """Replaces `subset` by the `symbols` that it implies, and returns its glyphs."""
    subset = flags_of({"subset": keywords.pop("subset", None)})
    glyphs = [glyph.strip() for _, text in subset for glyph in text.split(",")]
    if len(glyphs) != len(set(glyphs) - {""}):
        raise ValueError("subset takes different glyphs, such as A,F,Q")
    if glyphs and keywords.get("symbols") is None:
        keywords["symbols"] = len(glyphs)
    elif glyphs and (given := _word(keywords["symbols"])).isdecimal() and int(given) != len(glyphs):
        raise ValueError(
            f"subset has {len(glyphs)} glyphs, which does not go with symbols={given}")
    return glyphs


def _value(column: str, field: str) -> Any:
    if not field:
        return math.nan
    if column in TEXT_COLUMNS or not re.fullmatch(r"-?(\d+(\.\d+)?(e[-+]?\d+)?|inf)", field):
        return field.removeprefix("'")  # which keeps a spreadsheet from running the field
    return int(field) if field.lstrip("-").isdigit() else float(field)


def rows_of(text: str) -> list[Row]:
    """With numbers as numbers, and NaN for what is not known."""
    return [{column: _value(column, field) for column, field in row.items()}
            for row in csv.DictReader(io.StringIO(text, newline=""))]


def in_keywords(message: str) -> str:
    """The program's message with "--max-turns 5" as "max_turns=5". What it quotes, and any command
    that it gives, stay as they are."""
    def keyword(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0].replace("flag", "keyword") if found["flag"] else found[0]
        name, value = found["name"].replace("-", "_"), found["value"]
        return f"{name}={value}" if value else name

    message = re.sub(r"(?m)^skipped --.*?: ", lambda rules: re.sub(
        r"--([a-z-]+) ", lambda flag: flag[1].replace("-", "_") + "=", rules[0]), message)
    return re.sub(r"(?<![\w/.-])('[^'\n]*'|tilesim \w+ -.*|(?P<flag>flags?\b(?![./]))"
                  r"|--(?P<name>[a-z][a-z-]*)(?: (?P<value>\d[^\s,;:)]*|'[^'\n]*'))?)",
                  keyword, message)


def warn_of(notes: str) -> None:
    if notes.strip():
        warnings.warn(in_keywords(notes.strip()), stacklevel=3)
