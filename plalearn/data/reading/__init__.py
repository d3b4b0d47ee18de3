"""Read a labelled table from a file: rightly, or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from scipy.sparse import csr_matrix

from ...checks import check_choice
from .columns import Key, split_table
from .formats import is_libsvm, read_libsvm, read_text
from .table import read_table


def read_dataset(
    path: str | os.PathLike[str],
    label: Key | None = None,
    *,
    drop: Key | Iterable[Key] | None = None,
    header: bool | None = None,
    row_numbers: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    n_features: int | None = None,
) -> tuple[pd.DataFrame | csr_matrix, pd.Series]:
    """Read numeric features and a class label from a file.

    Titles, ``#`` comments, empty rows and columns, and identifiers are passed over.
    A faulty file raises a ValueError with the line and column, counted from 1. Where a
    file can be read in two ways, the error names the argument that settles it.

    Parameters
    ----------
    path : str or path-like
        A table as text, LIBSVM, ARFF or ``.xlsx``; gzipped or not, up to 512 MB.
    label : str or int, optional
        The label column's name, or its position from 0 without any row numbers. By
        default, the one headed ``label``, ``class``, ``target`` or ``y``, or the last.
    drop : str, int or a list of them, optional
        Columns to leave out, given as for `label`.
    header : bool, optional
        Whether the table's first line names the columns.
    row_numbers : bool, optional
        True leaves out the first column. False keeps it, and every identifier.
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str
        The file's text encoding, such as ``"cp1252"`` or ``"utf-16"``.
    n_features : int, optional
        The width of a LIBSVM file. Give a training file and its test file the same.

    Returns
    -------
    X : DataFrame of float64, or a sparse matrix for LIBSVM
        The features. Without a header they are named ``x1``, ``x2``, ...
    y : Series of int64, bool or str
        The labels. Without a header they are named ``y``.

    Examples
    --------
    >>> from plalearn import practice_path
    >>> X, y = read_dataset(practice_path(), drop="x4")
    >>> X.loc[0].to_dict(), y.head(2).tolist()
    ({'x1': 0.20846, 'x2': 0.48168, 'x3': 0.42054}, [1, -1])
    """
    check_choice("header", header, (None, True, False))
    check_choice("row_numbers", row_numbers, (None, True, False))
    check_choice("decimal", decimal, (None, ".", ","))
    if type(header) is int:  # to pandas, header=0 means that there is one
        raise ValueError(f"header must be True or False; got {header}.")
    if not isinstance(drop, Iterable) or isinstance(drop, str):
        drop = [] if drop is None else [drop]

    file, keys = Path(path).expanduser(), list(drop)
    try:
        text = read_text(file, encoding)
        if is_libsvm(text):
            if label not in (None, 0) or keys or header or row_numbers:
                raise ValueError("a LIBSVM file has no header or columns to choose.")
            return read_libsvm(text, n_features)
        if n_features:
            raise ValueError("n_features= is for LIBSVM files, and this is not one.")
        table = read_table(text, header, row_numbers, decimal)
        return split_table(table, label, keys, row_numbers)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
