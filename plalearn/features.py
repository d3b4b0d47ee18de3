"""From the user's features to rows that compiled code can read safely."""

from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import assert_all_finite, check_array

from .arrays import Matrix, Rows


def as_matrix(X: Any) -> Matrix:
    """Return the features as C-ordered floats, or as a CSR matrix if they are sparse.

    NaN and infinity are let through: see `check_finite`.
    """
    if sparse.issparse(X):
        return as_csr(X)
    # A plain table of numbers needs none of the checks that take longer than a fit.
    if isinstance(X, list):
        X = np.array(X, np.float64)
    elif isinstance(X, pd.DataFrame) and all(map(is_numeric, set(X.dtypes))):
        X = X.to_numpy(np.float64)
    if type(X) is np.ndarray and X.ndim == 2 and X.size and is_numeric(X.dtype):
        return np.ascontiguousarray(X, dtype=np.float64)
    return check_array(
        X, dtype=np.float64, order="C", ensure_all_finite=False, input_name="X"
    )


def is_numeric(dtype: Any) -> bool:
    """Say whether this is one of NumPy's types for truth values or real numbers."""
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def as_csr(X: Any) -> Matrix:
    """Return a sound CSR matrix of floats, each row's columns once and in order."""
    X = sound(X)  # SciPy's conversions trust the indices as blindly as numba does
    if not (X.format == "csr" and X.dtype == float and X.ndim == 2 and X.nnz):
        X = sound(check_array(X, "csr", dtype=np.float64, ensure_all_finite=False))
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def sound(X: Any) -> Any:
    """Refuse a sparse matrix whose indices point outside it."""
    X = copy(X)  # checking tidies the matrix, and the user's must stay as it is
    try:
        if X.format == "coo":
            X = sparse.coo_array((X.data, X.coords), shape=X.shape)
        elif X.format in ("csr", "csc", "bsr"):
            X.check_format()
            if (X.indptr[1:] < X.indptr[:-1]).any():  # SciPy skips this if nnz is 0
                raise ValueError("indptr must not decrease")
    except ValueError as error:
        raise ValueError(f"X is a malformed sparse matrix: {error}.") from None
    return X


def as_rows(X: Matrix) -> Rows:
    """Return checked features in the form that the compiled loops take."""
    if isinstance(X, np.ndarray):
        return X
    starts, columns = (a.view(f"u{a.itemsize}") for a in (X.indptr, X.indices))
    return starts, columns, X.data, np.empty(4)  # the last is room for four sums


def check_finite(X: Matrix) -> None:
    """Refuse NaN and infinity.

    Scoring a row notices them too. Code that scores every row calls this only after
    an error, to name the cause, and so reads the features once less.
    """
    assert_all_finite(X, input_name="X")
