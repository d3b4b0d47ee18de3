"""Find the table's form in its first 100 lines, and hold every row to it."""

import re
from contextlib import suppress
from itertools import islice
from statistics import multimode

import pandas as pd

from .cells import GAPS, Table, counts, has_fractions, is_number
from .text import SPACES, Lines, Rows, count_cells, lines_of, parse, split, tidy

is_value = re.compile(r"[-+]?\d+$|[\WOl]?\d*[.,]\d").match  # even "O.5", but not "x.1"


def read_table(
    text: str, header: bool | None, row_numbers: bool | None, decimal: str | None
) -> Table:
    """Read the rows below the titles and the header."""
    text, comments = tidy(text)
    head = dict(islice(lines_of(text), 100))
    sep = find_separator(head, decimal)
    names, rows = find_header(head, comments, sep, header, row_numbers)
    first, width, decimal = min(rows), len(names), decimal or find_decimal(rows, sep)
    room = max(width, *(count_cells(head[n], sep) for n in rows)) + 1

    def check_widths() -> None:
        for n, line in lines_of(text):
            size, used = count_cells(line, sep), count_cells(line.rstrip(" \t,;"), sep)
            if n >= first and not used <= width <= size <= room:
                cause = f"{size} column{'s' * (size > 1)}, where the table has {width}."
                if size > width:
                    cause += " A cell that holds the separator needs quotes."
                if not is_value(line.strip()):
                    cause += " If the line is not data, begin it with #."
                raise ValueError(f"line {n} has {cause}")

    try:
        body = text.split("\n", first - 1)[-1]
        cells = parse(body, sep, room, decimal=decimal, na_values=[""])
    except pd.errors.ParserError:
        check_widths()
        raise
    cells.index += first
    cells = cells.dropna(how="all") if cells[width - 1].hasnans else cells
    if cells[width - 1].hasnans or cells.loc[:, width:].notna().any(axis=None):
        check_widths()
    unsure = first if header is None and not any(names) else 0
    is_range = re.fullmatch(r"(0,)?0,1(,2(,.*)?|,0)", ",".join(rows[first]))
    if unsure and is_range and set().union(*rows.values()) - {"-1", "0", "1"}:
        raise ValueError(  # but "0,1,0" in a truth table is a row
            f"line {first} may name the columns. Pass header=True or header=False."
        )
    return Table(cells, dict(enumerate(names)), decimal, text, comments, unsure)


def find_separator(head: Lines, decimal: str | None) -> str:
    """Choose the separator that yields numbers, and leaves the fewest other words."""
    sample, misfits = dict(list(head.items())[len(head) // 2 :][-15:]), {}  # no titles
    for sep in [";", "\t", *([SPACES, ","] if decimal == "," else [",", SPACES])]:
        with suppress(ValueError):  # the quotes may not suit this separator
            rows = split(sample, sep).values()
            words = "".join(f"{c}," for r in rows for c in r if c and not is_number(c))
            n_words = len(re.split("[,;]", words))  # "a,1,b" counts as three
            if numbers := [c for row in rows if row[1:] for c in row if is_number(c)]:
                # For a tie, prefer rows of one width, then tabs, then more numbers.
                misfits[sep] = (
                    n_words,
                    len({*map(len, rows)}),
                    sep != "\t",
                    -len(numbers),
                )
    if not misfits:
        raise ValueError(
            "found no data rows. Is the file, or a workbook's first sheet, empty? A "
            "row is numbers and a label, between spaces, tabs, commas or semicolons."
        )
    best = min(misfits, key=lambda sep: misfits[sep])
    if best == "," and misfits[","] == misfits.get(SPACES) and not decimal:
        raise ValueError(  # as in "1,5 stars"
            f"from line {min(head)}, the commas could separate the cells or be "
            'decimal marks. Pass decimal="." or decimal=",".'
        )
    return best


def find_header(
    head: Lines, comments: Lines, sep: str, header: bool | None, numbered: bool | None
) -> tuple[list[str], Rows]:
    """Return the names, which are empty if there are none, and the first rows."""
    lines = split(head, sep)
    first, widths = find_first_row(lines, head, sep)
    above, width = max((n for n in lines if n < first), default=0), widths[0]
    comment, n_words = comments.get(first - 1, ""), len(lines.get(first - 1, []))
    index = [row[0] for n, row in lines.items() if n >= first]
    is_index = len(set(index)) == len(index) and not has_fractions(index)

    # The header, on the line `top`, is the last above the rows that has their width.
    top = max((n for n in lines if n < first and len(lines[n]) in widths), default=0)
    if header is False:
        top, first = 0, top or first
    elif top:  # Of two in a row the lower is units, but with spaces the upper a title.
        top -= sep != SPACES and len(lines.get(top - 1, [])) in widths
    elif count_cells(comment, sep) == width and is_names(comment, sep, head[first]):
        top, lines = first - 1, split({first - 1: comment}, sep) | lines
    elif 1 < n_words == width - 1 and is_index and numbered is not False:
        top = above  # R gives no name to its row names, which it quotes or counts
        if numbered or counts(index) or head[top][0] == head[first][0] == '"':
            lines[top].insert(0, "")
    elif above and is_names(head[above], sep):
        top = above  # to be refused below, for its width
    elif header or (lines[first][:3] == ["", "0", "1"] and is_index):  # as pandas does
        top = first

    names = [" ".join(name.split()) for name in lines[top]] if top else [""] * width
    if top:  # Pass over units, which are words with a gap: "cm,kg,".
        units = list(filter(None, lines.get(top + 1, []))) if top + 1 < first else names
        first = top + 1 + (len(units) < len(names) and not any(map(is_value, units)))
    if len(names) not in widths or first > max(lines):
        raise ValueError(
            f"line {top} has {len(names)} names, but no rows that wide follow. Begin a "
            "title with #, or pass row_numbers=True if the first column has no name."
        )
    return names, {n: row for n, row in lines.items() if n >= first}


def find_first_row(lines: Rows, head: Lines, sep: str) -> tuple[int, range]:
    """Return the first row's line, and the rows' width without and with empty cells."""
    sure = [n for n, row in lines.items() if row[1:] and any(map(is_number, row))]
    sure = sure[(len(sure) - 1) // 2 :]  # these later lines show what a row is like
    sizes = [len(row) for row in lines.values()]
    width = max(multimode(len(lines[n]) for n in sure), key=sizes.count)
    widths = range(width, max(width, count_cells(head[sure[0]], sep)) + 1)
    known = {cell for n in sure for cell in lines[n]} - {""}

    def is_row(cells: list[str]) -> bool:
        # When in doubt say yes: a faulty row is then reported, never dropped.
        words = cells if len(cells) in widths else " ".join(cells).split()
        values = [w in known or is_value(w) or w.lower() in GAPS - {"-"} for w in words]
        share = sum(map(bool, values)) / len(words)
        if len(cells) in widths:
            return share >= 0.5 or any(map(is_number, cells))
        is_long = len(cells) > width and has_fractions(cells)
        return share > 0.5 or is_long or cells[0].lstrip("+-.")[:1].isdigit()

    return next(n for n in lines if is_row(lines[n])), widths


def is_names(line: str, sep: str, row: str = "") -> bool:
    """Tell names from prose, which has spaces after its commas where rows have none."""
    if sep == SPACES:  # names have tabs between them, or quotes round them
        is_prose = not re.search(r'\t|" |^#\w', line.strip())
    else:
        is_spaced = f"{sep} " in line and f"{sep} " not in row
        is_prose = is_spaced or sep not in line.rstrip(sep)
    return not is_prose and not any(is_number(c.strip()) for c in re.split(sep, line))


def find_decimal(rows: Rows, sep: str) -> str:
    """Choose the commoner decimal mark, unless it could be grouping thousands."""
    numbers = [c for row in rows.values() for c in row if is_number(c)]
    mark = max(".,", key="".join(numbers).count)
    marked = [cell for cell in numbers if mark in cell]
    grouped = all(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", c) for c in marked)
    if marked and grouped and (mark == "," or sep == ";"):
        raise ValueError(
            f"numbers such as {marked[0]!r} could have a decimal mark or a thousands "
            f'separator. Pass decimal="{mark}", or save plain numbers.'
        )
    return mark
