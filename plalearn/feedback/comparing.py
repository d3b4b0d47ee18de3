"""Say how a result differs from the expected one."""

import reprlib
import sys
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np


class Brief(reprlib.Repr):
    """Shortens long values, and writes NumPy's numbers as plain ones."""

    def repr1(self, x: Any, level: int) -> str:
        """Write one value, at any depth."""
        is_number = isinstance(x, np.number | np.bool_)
        return str(x) if is_number else super().repr1(x, level)


brief = Brief()
brief.maxother = brief.maxstring = 600
brief.maxlist = brief.maxtuple = brief.maxdict = 20


def difference(actual: Any, expected: Any, rtol: float, atol: float) -> str | None:
    """Say how a result differs from the expected one, or return None."""
    actual, expected = _plain(actual), _plain(expected)
    if _kind(actual) != _kind(expected) and not (
        _kind(expected) == "a sequence" and _is_pandas(actual, "Series", "DataFrame")
    ):
        return f"expected {_kind(expected)}, got {_kind(actual)}"

    if _is_pandas(expected, "Series", "DataFrame"):
        for axis, ours, theirs in zip(
            ("row", "column"), expected.axes, actual.axes, strict=False
        ):
            if difference(list(theirs), list(ours), rtol, atol):
                return f"the {axis} labels should be {brief.repr(list(ours))}"
        return difference(actual.to_numpy(), expected.to_numpy(), rtol, atol)

    if isinstance(expected, Mapping):
        if actual.keys() != expected.keys():
            return f"the keys should be {brief.repr(list(expected))}"
        parts = [(key, actual[key], expected[key]) for key in expected]
    elif _kind(expected) == "a sequence":
        if hasattr(actual, "shape"):
            actual = np.asarray(actual)
            if isinstance(expected, np.ndarray) and actual.shape != expected.shape:
                return f"expected shape {expected.shape}, got shape {actual.shape}"
        if len(actual) != len(expected):
            return f"expected length {len(expected)}, got length {len(actual)}"
        parts = list(zip(range(len(expected)), actual, expected, strict=True))
    elif _same(actual, expected, rtol, atol):
        return None
    else:
        return f"expected {brief.repr(expected)}, got {brief.repr(actual)}"

    for key, actual_part, expected_part in parts:
        if reason := difference(actual_part, expected_part, rtol, atol):
            inner = reason.removeprefix("at ")
            return f"at [{key!r}]{inner if inner != reason else ', ' + reason}"
    return None


def _same(actual: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Compare two single values of one kind."""
    if _kind(expected) != "a number":
        return bool(actual == expected)
    if isinstance(expected, Integral):
        rtol = 0  # a count of millions that is off by one is still wrong
    return bool(np.isclose(float(actual), float(expected), rtol, atol, equal_nan=True))


def _plain(value: Any) -> Any:
    """Turn a NumPy scalar into Python's own, and a pandas NA into NaN."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        return value.item()
    return np.nan if type(value).__name__ == "NAType" else value


def _kind(value: Any) -> str:
    """Name a value's kind; only values of one kind can be equal."""
    kinds: dict[Any, str] = {
        type(None): "None",
        bool: "True or False",
        Real: "a number",
        str: "a string",
        Mapping: "a dictionary",
        list | tuple | range | np.ndarray: "a sequence",
    }
    for types, kind in kinds.items():
        if isinstance(value, types):
            return kind
    if _is_pandas(value, "Index"):
        return "a sequence"
    return f"a value of type {type(value).__name__}"


def _is_pandas(value: Any, *classes: str) -> bool:
    """Recognise a pandas object. If there is one, pandas is imported already."""
    pandas = sys.modules.get("pandas")
    return any(isinstance(value, getattr(pandas, name, ())) for name in classes)
