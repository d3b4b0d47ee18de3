"""Turn cells into features and classes, or name the first that is faulty."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from itertools import islice
from statistics import mode
from typing import NamedTuple

import numpy as np
import pandas as pd

GAPS = {"?", "-", ".", "na", "n/a", "#n/a", "<na>", "nan", "null"}
ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#NAME?")
KINDS = {int: "numbers", bool: "true or false", str: "words"}
CHOOSE = "Choose the label column with label=, as in label=0 for the first."
is_number = re.compile(r"(?a)[-+]?(\d+(\.\d*|,\d+)?|[.,]\d+)([eE][-+]?\d+)?$").match


class Table(NamedTuple):
    """A file's rows, by their lines from 1, and its columns, by their places from 0."""

    cells: pd.DataFrame
    names: dict[int, str]
    decimal: str
    text: str
    comments: dict[int, str]
    unsure: int = 0  # the first row's line, if that might be a header after all

    def fault(self, n: int, j: int, cause: str) -> ValueError:
        """Make the error for a cell."""
        cause += " If it is a header, pass header=True." if n == self.unsure else ""
        return ValueError(f"line {n}, column {j + 1} ({self.names[j]}): {cause}")


def to_number(cell: object, decimal: str = ".") -> float:
    """Return the value of a cell, which pandas may have converted already, or NaN."""
    word = str(cell).strip()
    has_wrong_mark = isinstance(cell, str) and {".": ",", ",": "."}[decimal] in word
    is_valid = is_number(word) and not has_wrong_mark
    return float(word.replace(",", ".") if is_valid else "nan")


def counts(cells: Iterable[object]) -> bool:
    """Say whether the first cells count up in ones, from 0 or 1."""
    return {to_number(c) - i for i, c in enumerate(islice(cells, 100))} in ({0}, {1})


def has_fractions(cells: Iterable[object]) -> bool:
    """Say whether any of the first cells is a number that is not whole."""
    return any(to_number(str(c).replace(",", ".")) % 1 > 0 for c in islice(cells, 100))


def to_features(table: Table, keys: dict[int, str | int]) -> pd.DataFrame:
    """Return some columns as finite floats. Their keys are what ``drop`` would take."""
    X = table.cells[list(keys)]
    for j in X.select_dtypes(exclude="number"):
        X[j] = X[j].map(lambda cell: to_number(cell, table.decimal))
    if (is_sound := np.isfinite(X := X.astype(float))).all(axis=None):
        return X.rename(columns=table.names).reset_index(drop=True)
    n = is_sound.all(axis=1).idxmin()
    j = is_sound.loc[n].idxmin()
    word = str(table.cells.at[n, j]).strip()[:40]
    cause = f"{word!r} is not a number."
    if word.lower() in GAPS or np.isinf(X.at[n, j]):
        cause = "the value is missing or infinite."
    if re.fullmatch(r"[-+]?\d+([\s.,']-?\d+)+", word):
        cause += " Use one separator, one decimal mark and no thousands separators."
    elif is_sound[j].mean() < 0.1:
        cause += (
            f" Pass drop={keys[j]!r} to leave the column out, or label={keys[j]!r}."
        )
    else:
        cause += " Correct or remove the row. If it is not data, begin it with #."
    raise table.fault(n, j, cause)


def to_labels(table: Table, j: int) -> pd.Series:
    """Return a column as whole numbers, booleans or words."""
    # There are few spellings, so judge each once, on the line where it first appears.
    firsts = table.cells[j].drop_duplicates()
    labels = {n: to_label(table, n, j) for n in firsts.index}
    y = table.cells[j].map(dict(zip(firsts, labels.values(), strict=True)))
    classes = set(map(str, labels.values()))
    gaps = [word for word in classes if word.lower() in GAPS or word == "None"]
    if gaps and len(classes) > 2:
        lines = table.text.split("\n")
        for n, word in y[y.isin(gaps)].items():
            if f'"{word}"' not in lines[n - 1]:  # R writes "NA" only for the word
                cause = "Fill it in, or if it is a class put it in quotes on every row."
                raise table.fault(n, j, f"the label is missing ({word!r}). {cause}")

    usual = mode(map(type, y)) if y.dtype == object else None  # if the kinds are mixed
    seen: dict[str, int] = {}
    for n, label in labels.items():
        if usual and type(label) is not usual:
            cause = f"the label is {label!r}, but the others are {KINDS[usual]}."
            raise table.fault(n, j, cause)
        letters = unicodedata.normalize("NFKC", str(label)).casefold().rstrip(".")
        visible = "".join(c for c in letters if c.isprintable() and c != " ")
        if labels[other := seen.setdefault(visible, n)] != label:
            cause = f"the label {label!r} is nearly {labels[other]!r} of line {other}."
            raise table.fault(n, j, f"{cause} Spell each class in one way.")

    if len(classes) > 2 and (lone := y.drop_duplicates(keep=False)).size:
        n = lone.index[0]
        doubt = table.fault(n, j, f"the label {y[n]} appears only once. Is it a slip?")
        if list(lone.index) == [table.unsure]:
            raise ValueError(f"{doubt} If it is a class, pass header=False.")
        if len(classes) <= len(y) / 5:
            warnings.warn(str(doubt), stacklevel=4)
    return y.reset_index(drop=True).rename(table.names[j])


def to_label(table: Table, n: int, j: int) -> int | bool | str:
    """Return the class that one cell names."""
    cell = table.cells.at[n, j]
    word = "" if pd.isna(cell) else unicodedata.normalize("NFC", str(cell).strip())
    if word in ("", "?", *ERRORS):
        raise table.fault(n, j, "the label is missing. Fill it in or remove the row.")
    if re.search(r"[\0-\x1f]|^[-+]?(\d*\.\d+[,;]|\d+;|\d+,[^\d ])", word):  # "2.5,cat"
        cause = "has a control character, or is two cells. Use one separator."
        raise table.fault(n, j, f"{word[:40]!r} {cause}")
    if np.isnan(number := to_number(cell, table.decimal)):
        return {"true": True, "false": False}.get(word.lower(), word)
    if not (number.is_integer() and abs(number) < 2**53):
        raise table.fault(n, j, f"{word} looks continuous, not like a class. {CHOOSE}")
    return int(number)
