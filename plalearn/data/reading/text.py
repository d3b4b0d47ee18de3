"""From text to cells. pandas is the one parser, and reads a row from a line."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from .cells import ERRORS

Lines = dict[int, str]  # by their numbers, from 1
Rows = dict[int, list[str]]  # their cells
PIECE = 2**16  # characters
SPACES = r"\s+"  # pandas' name for any run of spaces and tabs
OPENS = re.compile(r'(?<![^\s,;])"')  # a quote at the start of a cell
QUOTED = re.compile(OPENS.pattern + r'([^"]|"")*+"(?![^\s,;])')
# After a row's numbers, a comment is "# words": "C#" and "class # 1" are labels.
REMARK = re.compile(r'^((?:.*?[^\w.])?\d.*?)\s#\s+[^\d\s"][^"]*$')


def tidy(text: str) -> tuple[str, Lines]:
    """Return the text with one row to a line, and apart from it the comment lines."""
    text = re.sub(r"−(?<![^\WeE]−)(?=[.,]?\d)", "-", text)  # a typeset minus
    last = max(text.rfind("#"), text.rfind('"'))  # no line after this needs work
    lines, comments = text.split("\n", text.count("\n", 0, last + 1) + (last >= 0)), {}
    for i, line in enumerate(lines):
        if "#" in line:  # pandas' own comment="#" would cut "C#"
            lines[i] = REMARK.sub(r"\1", line)
            if re.match(r"\s*#++(?![,;])", line) and not line.startswith(ERRORS):
                comments[i + 1], lines[i] = line.strip(), ""
        if '"' in line and lines[i].count('"') % 2 and OPENS.search(line):
            odd = (k for k in range(i + 1, len(lines)) if lines[k].count('"') % 2)
            broken = lines[i : next(odd, i) + 1]  # by line breaks in a cell
            lines[i : i + len(broken)] = ["\v".join(broken)] + [""] * (len(broken) - 1)
            if '"' in QUOTED.sub("", lines[i]):
                raise ValueError(f"line {i + 1} has a quote that is not closed.")
    return "\n".join(lines), comments


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that have something in a cell, with their numbers from 1."""
    lines = enumerate((match[1] for match in re.finditer("(.*)\n?", text)), start=1)
    return ((n, line) for n, line in lines if line.strip(' \t,;"'))


def parse(text: str, sep: str, width: int, **options: Any) -> pd.DataFrame:
    """Return a row for every line, padded to the width."""
    text = text.replace("\t", " ") if sep in ",;" else text
    # "NA" may be a class. Skipping spaces costs a third more time.
    options |= {"keep_default_na": False, "skipinitialspace": " " in text}
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder) / "rows"  # pandas uses several cores only on a file
        with path.open("wb") as file:  # in pieces, which saves a copy of the whole
            file.writelines(
                text[i : i + PIECE].encode() for i in range(0, len(text), PIECE)
            )
        table = pd.read_csv(
            path, sep=sep, names=range(width), skip_blank_lines=False, **options
        )
    if '"' in text and len(table) < text.count("\n", 0, -1) + 1:
        raise pd.errors.ParserError("a quote is not closed at the end of its cell.")
    return table


def split(lines: Lines, sep: str) -> Rows:
    """Return each line's cells as text, without any empty ones at the end."""
    width = max(len(re.split(sep, line)) for line in lines.values())
    table = parse("\n".join(lines.values()), sep, width, dtype=object)
    rows = ("\n".join(map(str.strip, row)).rstrip() for row in table.to_numpy())
    return {n: row.split("\n") for n, row in zip(lines, rows, strict=True) if row}


def count_cells(line: str, sep: str) -> int:
    """Count a line's cells, empty ones too, which `parse` cannot tell from padding."""
    return len(QUOTED.sub("_", line).split(None if sep == SPACES else sep))
