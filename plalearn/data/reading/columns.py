"""Give each column its role: a feature, the label, or neither."""

import re
from numbers import Integral

import pandas as pd

from .cells import CHOOSE, Table, counts, has_fractions, to_features, to_labels

Key = str | int  # a column's name or position

# These match a name as lower-case words: "PassengerId" as "passenger id".
LABEL = re.compile(r"(label|class|target)( label| id)?|labels|y")
IDENTIFIER = re.compile(
    r"(.+ )?(id|(uu|gu|u)id|identifier)( .+)?|id(no|num|number|x)|index|serial"
    r"|row ?names?|unnamed 0( \d+)?|(s|sl|sr|serial|roll|row|record|case|sample"
    r"|subject|patient|passenger|person|student|customer|client|user|employee|member"
    r"|account|item|order|product) ?(id|no|nr|num|number|index|code)( number)?"
)
ROW_NUMBERS = {"#", "...1", "id", "index", "no", "no.", "row", "rowid", "rownames"}


def split_table(
    table: Table, label: Key | None, drop: list[Key], row_numbers: bool | None
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the features and the labels."""
    cells, has_header = table.cells, any(table.names.values())
    names = {j: n for j, n in table.names.items() if n or cells[j].notna().any()}
    if row_numbers or (row_numbers is None and is_numbered(table, names, label, drop)):
        # pandas adds an "Unnamed: 0" each time that a table is saved again.
        names = {j: n for j, n in list(names.items())[1:] if "Unnamed: 0" not in n}

    def named(place: int) -> dict[int, str]:
        numbered = {j: f"x{n + (j < place)}" for n, j in enumerate(names)}
        return names if has_header else numbered | {place: "y"}

    place = find("label", -1 if label is None else label, named(max(names, default=0)))
    dropped = {find("drop", key, named(place)) for key in drop}
    kept = [j for j in names if j not in dropped]
    useful = [j for j in kept if row_numbers is False or not is_id(names[j], cells[j])]
    place = find_label(table, useful, kept[-1]) if label is None and useful else place
    features = [j for j in useful if j != place and cells[j].notna().any()]
    if not features or place in dropped:
        raise ValueError("a label and a feature must stay, besides any identifiers.")
    for n, comment in table.comments.items():  # "#1,0.5,0.3"
        if place == 0 and re.match(r"#[^\s,;]+[\s,;]+[-+.]*\d", comment):
            raise ValueError(
                f"line {n} could be a comment or a row. Put a label in quotes, or a "
                "space after a comment's #."
            )

    table = table._replace(names=named(place))
    headings = pd.Series(table.names)[features]
    for j in headings.index[headings.duplicated() | (headings == "")]:
        raise ValueError(f"in the header, column {j + 1} needs a name of its own.")
    keys = {j: name or i for i, (j, name) in enumerate(names.items())}
    X, y = to_features(table, {j: keys[j] for j in features}), to_labels(table, place)
    n_classes = y.nunique() if label is None else 0
    if n_classes > 10 and (2 * n_classes > len(y) or X.iloc[:, 0].nunique() == 2):
        raise ValueError(
            f"the column {y.name} has {n_classes} different values in {len(y)} rows, "
            f"so it looks continuous. {CHOOSE} If they are classes, name this one."
        )
    return X, y


def find(argument: str, key: Key, names: dict[int, str]) -> int:
    """Return the place in the file of a column that the user gave."""
    if len(matches := [j for j in names if names[j] == key]) == 1:
        return matches[0]
    is_position = isinstance(key, Integral) and not isinstance(key, bool)
    if is_position and -len(names) <= int(key) < len(names):
        return list(names)[int(key)]
    raise ValueError(
        f"{argument}={key!r} is not one column. Give a position from 0 to "
        f"{len(names) - 1}, or one of the names {list(names.values())}."
    )


def words(name: str) -> str:
    """Spell a name as lower-case words."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_id(name: str, cells: pd.Series) -> bool:
    """Go by the name, but a measurement is a feature: "ID" may be an inner diameter."""
    is_named = IDENTIFIER.fullmatch(words(name)) and not LABEL.fullmatch(words(name))
    # "row" and "NO" may be features too, but then their values repeat.
    is_named = is_named or (name.lower() in ROW_NUMBERS and cells.is_unique)
    return bool(is_named) and not has_fractions(cells)


def is_numbered(
    table: Table, names: dict[int, str], label: Key | None, drop: list[Key]
) -> bool:
    """Say whether the first column only numbers the rows; raise if that is unclear."""
    name, cells, keys = names[min(names)], table.cells[min(names)], [label, *drop]
    if any(names.values()):
        is_named = name.lower() in ROW_NUMBERS and is_id(name, cells)
        found = name not in keys and (is_named or name[:10] in ("", "Unnamed: 0"))
        # A position does not count them, which could surprise.
        risky = drop if counts(cells) or not name else keys
        is_unclear = found and any(isinstance(k, Integral) and k >= 0 for k in risky)
        is_unclear |= not name and has_fractions(cells)
    else:  # A few rows count 1, 2, 3 by chance, and a sole feature is a feature.
        found, is_settled = False, 0 in keys or "x1" in keys or len(names) == 2
        is_unclear = counts(cells) and len(cells) >= 5 and not is_settled
    if is_unclear:
        raise ValueError(
            f"from line {cells.index[0]}, the first column may only number the rows. "
            "Pass row_numbers=True to leave it out (position 0 is then the next "
            "column), or row_numbers=False to keep it."
        )
    return found


def find_label(table: Table, useful: list[int], last_kept: int) -> int:
    """Choose the column that is headed as the label, or else the last."""
    heading, last = {j: words(name) for j, name in table.names.items()}, useful[-1]
    points = [j for j in useful[:-1] if (heading.get(j - 1), heading[j]) == ("x", "y")]
    found = [j for j in useful if LABEL.fullmatch(heading[j]) and j not in points]
    if not found and last_kept != last and not table.cells[last_kept].is_unique:
        found = [last, last_kept]  # "species_id" repeats, as a class would
    if len(found) > 1:
        choices = " or ".join(f"label={table.names[j]!r}" for j in found)
        raise ValueError(f"several columns could hold the labels. Pass {choices}.")
    return found[0] if found else last
