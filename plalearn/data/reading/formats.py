"""Open a file. Workbooks and ARFF become CSV, so every table gets the same checks."""

import io
import re
import zlib
from csv import QUOTE_ALL
from gzip import GzipFile
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from scipy.io.arff import loadarff
from scipy.sparse import csr_matrix

from .cells import Table, to_labels
from .text import lines_of

MAX_BYTES = 512 * 10**6
LOADERS = {".mat": "scipy.io.loadmat", ".npz": "numpy.load", ".npy": "numpy.load"}


def read_text(path: Path, encoding: str) -> str:
    """Return the file as text, with each row on the line where its user sees it."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    advice = 'Pass its encoding, as in encoding="cp1252", or save the table as CSV.'
    advice = f"Load it with {LOADERS[suffix]}." if suffix in LOADERS else advice
    with path.open("rb") as file:
        try:
            source = GzipFile(fileobj=file) if file.peek()[:2] == b"\x1f\x8b" else file
            data = io.BytesIO(content := source.read(MAX_BYTES + 1))
            book = suffix == ".xlsx" and content[:2] == b"PK" and ZipFile(data)
            size = sum(p.file_size for p in book.filelist) if book else len(content)
            if size > MAX_BYTES:
                raise ValueError(f"it is over the limit of {MAX_BYTES / 1e6:g} MB.")
            text = _as_csv(data) if book else io.TextIOWrapper(data, encoding).read()
        except UnicodeDecodeError as e:
            line = e.object.count(b"\n", 0, e.start) + 1
            raise ValueError(f"line {line} is not {encoding} text. {advice}") from None
        except (OSError, EOFError, zlib.error, BadZipFile, KeyError, SyntaxError) as e:
            raise ValueError(f"the file is damaged: {e}") from None
    if "\0" in text:  # pandas would end the cell there, in silence
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"line {line} is binary, not {encoding} text. {advice}")
    text = text.removeprefix("\ufeff")  # the byte-order mark
    return _from_arff(text) if re.match(r"(?i)(\s|%.*)*+@relation\s", text) else text


def _as_csv(workbook: io.BytesIO) -> str:
    as_typed = {"header": None, "dtype": object, "na_filter": False}
    sheet = pd.read_excel(workbook, engine="openpyxl", **as_typed)
    sheet = sheet.map(lambda cell: " ".join(str(cell).splitlines()))
    return sheet.to_csv(header=False, index=False, lineterminator="\n")


def _from_arff(text: str) -> str:
    try:
        table = pd.DataFrame(loadarff(io.StringIO(text))[0])
    except (OSError, ValueError, NotImplementedError, StopIteration, IndexError) as why:
        raise ValueError(
            "an ARFF file needs numeric or nominal attributes, and a value for each on "
            f"every line, quoted as on the first. Otherwise save it as CSV. ({why!r})"
        ) from None
    table = table.map(lambda cell: cell.decode() if type(cell) is bytes else cell)
    # The quotes keep a declared class such as None from being taken for a gap.
    rows = table.to_csv(index=False, quoting=QUOTE_ALL).splitlines()
    lines = [re.sub("'.*?'|\".*?\"", "_", s).split("%")[0] for s in text.split("\n")]
    for i in reversed(range(len(lines))):  # the header goes where @data was
        if rows and lines[i].strip(", \t").count(",") >= table.shape[1]:
            raise ValueError(f"line {i + 1} has more values than attributes.")
        lines[i] = rows.pop() if rows and lines[i].strip() else ""
    return "\n".join(lines)


def is_libsvm(text: str) -> bool:
    """Say whether most of the first lines are like "-1 3:0.5 17:2"."""
    rows = [line.split("#")[0] for _, line in islice(lines_of(text), 100)]
    fits = [r for r in rows if re.fullmatch(r"\s*[-+.\de]*(\s+\w+:[^\s,;]+)*\s*", r)]
    return 2 * len(fits) > len(rows) and any(":" in row for row in fits)


def read_libsvm(text: str, n_features: int | None) -> tuple[csr_matrix, pd.Series]:
    """Read a LIBSVM file. Its indices count from 1: a guess could shift a test file."""
    from sklearn.datasets import load_svmlight_file  # slow to import

    file = io.BytesIO(text.encode())
    try:
        X, y = load_svmlight_file(file, n_features=n_features, zero_based=False)
    except (ValueError, OverflowError) as error:
        if "n_features" in str(error):
            raise
        line = file.getvalue().count(b"\n", 0, file.tell() - 1) + 1
        raise ValueError(
            f"line {line} is not LIBSVM, with indices that rise from 1 ({error}). If "
            "they count from 0, use sklearn's load_svmlight_files with zero_based=True."
        ) from None
    lines = np.array([n for n, line in lines_of(text) if line.split("#")[0].strip()])
    for n in lines[X.tocoo().row[~np.isfinite(X.data)]]:
        raise ValueError(f"line {n}: a value is missing or infinite.")
    X = csr_matrix((X.data, X.indices, X.indptr), X.shape)  # with 32-bit indices
    return X, to_labels(Table(pd.DataFrame(y, lines), {0: "y"}, ".", text, {}), 0)
