"""read_dataset reads a file rightly, or says what is wrong and where."""

import csv
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plalearn import read_dataset

X3 = [[1.5, -2.0], [0.25, 4.0], [3.0, 0.5]]
Y3 = [1, -1, 1]
ROWS = "1.5,-2,1\n0.25,4,-1\n3,0.5,1\n"
# Longer than the head that decides the layout, so that pandas meets the fault first.
LONG = ROWS * 100
# pandas 3.1 reads every float exactly; earlier versions may miss the last digits.
IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
ROUNDING = {"rtol": 0, "atol": 0} if IS_EXACT else {"rtol": 1e-12, "atol": 1e-300}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "table.txt"

    def read(content, *args, **kwargs):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, *args, **kwargs)

    return read


def with_labels(*labels, sep=","):
    return "".join(f"0.5{sep}{n}.5{sep}{label}\n" for n, label in enumerate(labels))


HEADERLESS = {
    "commas": ROWS,
    "spaces": ROWS.replace(",", " "),
    "tabs": ROWS.replace(",", "\t"),
    "aligned tabs": ROWS.replace(",", "\t\t"),
    "a blank before a comma": "1.5,-2,1\n0.25,4,-1\n3,0.5 ,1\n",
    "semicolons": ROWS.replace(",", ";"),
    "spaces then a tab": "1.5 -2\t1\n0.25 4\t-1\n3 0.5\t1\n",
    "blanks": " 1.5 , -2 , 1 \n0.25,\t4,-1\t\n  3,0.5,  1",
    "leading spaces": "  1.5  -2  1 \n  0.25  4  -1\n\t3  0.5  1\n",
    "decimal commas": ROWS.replace(",", ";").replace(".", ","),
    "decimal commas, tabs": ROWS.replace(",", "\t").replace(".", ","),
    "decimal commas, spaces": ROWS.replace(",", " ").replace(".", ","),
    "decimal commas, quoted": '"1,5",-2,1\n"0,25",4,-1\n3,"0,5",1\n',
    "quoted": '"1.5","-2","1"\n"0.25","4","-1"\n"3","0.5","1"\n',
    "trailing separator": ROWS.replace("\n", ",\n"),
    "trailing separators": "1.5,-2,1\n0.25,4,-1,,,\n3,0.5,1, \t\n",
    "crlf": ROWS.replace("\n", "\r\n"),
    "cr": ROWS.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + ROWS,
    "blank lines": "\n\n1.5,-2,1\n  \n0.25,4,-1\n,,\n3,0.5,1\n\n",
    "comments": "# 1,2,3\n1.5,-2,1 # first\n  # it's \"odd\n0.25,4,-1\n#9,9,1\n3,0.5,1",
    "titles": "Homework 1\nSaved 2024-01-02 12:30\nMy data, all of it\n\n" + ROWS,
    "title of punctuation": '",;"\n' + ROWS,
    "title of a no-break space": "\xa0\n" + ROWS,
    "title like LIBSVM": "Saved 12:30\n" + ROWS,
    "title of two words": "Heights, spring\n" + ROWS,
    "title with a comma": "Heights, by hand\n" + ROWS,
    "title with a comma, over comma and space": "Heights, spring 2024\n"
    + ROWS.replace(",", ", "),
    "title over spaces": "Homework 1\n" + ROWS.replace(",", " "),
    "typeset minus": "15e−1,−2,1\n0.25,4,−1\n3,0.5,1\n",
    "empty column": "1.5,,-2,1\n0.25,,4,-1\n3,,0.5,1\n",
    "exponents": "15e-1,-2E0,1.0e+00\n.25,+4.,-1.0e+00\n3,5e-1,+1\n",
}


@pytest.mark.parametrize("text", HEADERLESS.values(), ids=HEADERLESS)
def test_forms_without_a_header(read, text):
    X, y = read(text)
    pd.testing.assert_frame_equal(X, pd.DataFrame(X3, columns=["x1", "x2"]))
    pd.testing.assert_series_equal(y, pd.Series(Y3, name="y"))


WITH_HEADER = {
    "plain": "a,b,c\n" + ROWS,
    "padded": " a , b , c ,\n\n" + ROWS,
    "titles": "Report 7,,\nRows:,3\n,,\na,b,c\n" + ROWS,
    "title with as many cells": "Heights,by Ann,in cm\n\na,b,c\n" + ROWS,
    "sep line": "sep=,\na,b,c\n" + ROWS,
    "title of the same width": "My homework data\na b c\n" + ROWS.replace(",", " "),
    "pandas": ",a,b,c\n0,1.5,-2,1\n1,0.25,4,-1\n2,3,0.5,1\n",
    "pandas, shuffled": ",a,b,c\n7,1.5,-2,1\n2,0.25,4,-1\n7,3,0.5,1\n",
    "pandas, tabs": "\ta\tb\tc\n0\t1.5\t-2\t1\n1\t0.25\t4\t-1\n2\t3\t0.5\t1\n",
    "pandas, spaces": " a b c\n0 1.5 -2 1\n1 0.25 4 -1\n2 3 0.5 1\n",
    "pandas, twice": ",Unnamed: 0,a,b,c\n0,0,1.5,-2,1\n1,1,0.25,4,-1\n2,2,3,0.5,1\n",
    "write.csv": '"","a","b","c"\n"1",1.5,-2,1\n"2",0.25,4,-1\n"3",3,0.5,1\n',
    "write.csv2": '"";"a";"b";"c"\n"1";1,5;-2;1\n"2";0,25;4;-1\n"3";3;0,5;1\n',
    "write.table": '"a" "b" "c"\n"9" 1.5 -2 1\n"4" 0.25 4 -1\n"5" 3 0.5 1\n',
    "write.table, bare": "a,b,c\n1,1.5,-2,1\n2,0.25,4,-1\n3,3,0.5,1\n",
    "row names": ",a,b,c\nAnn,1.5,-2,1\nBo,0.25,4,-1\nCy,3,0.5,1\n",
    "id": "Id,a,b,c\n1,1.5,-2,1\n2,0.25,4,-1\n3,3,0.5,1\n",
    "id, shuffled": "ID,a,b,c\n9,1.5,-2,1\n2,0.25,4,-1\n5,3,0.5,1\n",
    "id, last": "a,b,c,id\n1.5,-2,1,7\n0.25,4,-1,8\n3,0.5,1,3\n",
    "units": "a,b,c\ncm,m/s^2,\n" + ROWS,
    "no units": "a,b,c\n-,-,\n" + ROWS,
    "empty column": "a,z,b,c\n1.5,,-2,1\n0.25,,4,-1\n3,,0.5,1\n",
    "empty column, tabs": "a\tz\tb\tc\n1.5\t\t-2\t1\n0.25\t\t4\t-1\n3\t\t0.5\t1\n",
    "offset": ",,,\n,a,b,c\n,1.5,-2,1\n,0.25,4,-1\n,3,0.5,1\n",
    "hash": "#,a,b,c\n1,1.5,-2,1\n2,0.25,4,-1\n3,3,0.5,1\n",
}


@pytest.mark.parametrize("text", WITH_HEADER.values(), ids=WITH_HEADER)
def test_forms_with_a_header(read, text):
    X, y = read(text)
    pd.testing.assert_frame_equal(X, pd.DataFrame(X3, columns=["a", "b"]))
    pd.testing.assert_series_equal(y, pd.Series(Y3, name="c"))


@pytest.mark.parametrize(
    "names",
    [
        ["400nm", "3P%", "c"],
        ["age", "# of cats", "c"],
        ["x 1", "x 2", "y"],
        ["x.1", "x.2", "y"],
        ["#rooms", "PM2.5", "c"],
    ],
)
@pytest.mark.parametrize("sep", [",", ", ", "\t"])
def test_awkward_names(read, names, sep):
    X, y = read(sep.join(names) + "\n" + ROWS.replace(",", sep))
    assert [*X.columns, y.name] == names
    assert X.to_numpy().tolist() == X3


@pytest.mark.parametrize("last", ["2", "y"])
def test_pandas_header_of_unnamed_columns(read, last):
    X, y = read(pd.DataFrame(X3).assign(**{last: Y3}).to_csv())
    assert (X.to_numpy().tolist(), y.tolist()) == (X3, Y3)


def test_a_header_may_share_a_name_with_a_class(read):
    _, y = read("a,b,spam\n" + with_labels("spam", "ham"))
    assert (y.name, y.tolist()) == ("spam", ["spam", "ham"])


@pytest.mark.parametrize(
    "labels",
    [
        ["NA", "EU"],
        ["None", "Some"],
        ["none", "mild", "severe"],
        ["+", "-"],
        ["#1", "#2"],
        ["C", "C#"],
        ["class # 1", "class # 2"],
        ["Iris setosa", "Iris virginica"],
        ["class 1", "class 2"],
        ["2 legs", "4 legs"],
        ["T", "F"],
        ["猫", "犬"],
    ],
)
@pytest.mark.parametrize("sep", [",", "\t", ";"])
def test_a_word_stays_a_word(read, labels, sep):
    X, y = read(with_labels(*labels * 2, sep=sep))
    assert (X.shape[1], y.tolist()) == (2, labels * 2)


@pytest.mark.parametrize("last", ['1,2, "dog"', " 1, 2, dog , ", "  \n1,2,dog"])
def test_blanks_that_first_appear_late_in_a_file(read, last):
    X, y = read(with_labels(*["cat", "dog"] * 100) + last)
    assert (X.iloc[-1].tolist(), y.value_counts()["dog"]) == ([1, 2], 101)


def test_spellings_of_one_class(read):
    assert read(with_labels("+1", 0, 1, 0, 1))[1].tolist() == [1, 0, 1, 0, 1]
    assert read("a ,1\nb,2\na,3\nb,4\na,7\n", 0)[1].tolist() == [*"ababa"]
    _, y = read(with_labels("TRUE", "false", "True", "False"))
    assert (y.dtype, y.tolist()) == (bool, [True, False, True, False])
    _, y = read(with_labels("caf\u00e9", " tea ", "cafe\u0301", "tea"))
    assert y.tolist() == ["café", "tea", "café", "tea"]


@pytest.mark.parametrize("label", [0, -3, np.int64(0), "c"])
def test_label_by_position_or_name(read, label):
    X, y = read(",c,a,b\n0,1,1.5,-2\n1,-1,0.25,4\n2,1,3,0.5\n", label)
    assert (list(X), X.to_numpy().tolist(), y.tolist()) == (["a", "b"], X3, Y3)


@pytest.mark.parametrize(
    "name",
    [
        "Id",
        "PassengerId",
        "PASSENGERID",
        "ID_Number",
        "S.No",
        "Sr. No.",
        "patient id",
        "customerID",
        "Sample code number",
        "index",
        "UUID",
        "No",
    ],
)
@pytest.mark.parametrize("values", [[1, 2, 4], [907.0, 13.0, 55.0], ["p7", "p1", "q2"]])
@pytest.mark.parametrize("place", [0, 1, 3])
def test_an_identifier_is_no_feature(read, name, values, place):
    table = pd.DataFrame(X3, columns=["a", "b"]).assign(c=Y3)
    table.insert(place, name, values)
    X, y = read(table.to_csv(index=False))
    assert (list(X), X.to_numpy().tolist(), y.tolist()) == (["a", "b"], X3, Y3)


@pytest.mark.parametrize("name", ["acid", "Lipid", "body mass index", "No. of rooms"])
def test_a_name_that_only_resembles_an_identifier(read, name):
    assert list(read(f"{name},b,c\n7,1,1\n3,2,0\n")[0]) == [name, "b"]


def test_an_identifier_is_kept_on_request_or_if_it_is_a_measurement(read):
    assert list(read("ID,b,c\n7,1,1\n3,2,0\n", row_numbers=False)[0]) == ["ID", "b"]
    assert list(read("ID,b,c\n" + ROWS)[0]) == ["ID", "b"]


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("class,a,b", "class"),
        ("y,age,rooms", "y"),
        ("a,Target,b", "Target"),
        ("x,y,label", "label"),
        ("x,y,colour", "colour"),
        ("a,class_id,b", "class_id"),
        ("# label,a,b", "# label"),
    ],
)
def test_the_header_says_which_is_the_label(read, header, label):
    _, y = read(header + "\n1,2,3\n4,5,6\n")
    assert (y.name, y[0]) == (label, header.split(",").index(label) + 1)


@pytest.mark.parametrize("drop", [["x1", "x4"], (0, -2), np.array([0, 3])])
def test_drop_without_a_header(read, drop):
    X, y = read("".join(f"{n},0.5,7,note,{n % 2}\n" for n in range(6)), drop=drop)
    assert (X.iloc[0].to_dict(), y.sum()) == ({"x2": 0.5, "x3": 7}, 3)


def test_dropping_the_last_column_makes_the_one_before_it_the_label(read):
    text = 'a,b,c,notes\n1.5,-2,1,\n0.25,4,-1,"two\nlines"\n3,0.5,1,\n'
    X, y = read(text, drop="notes")
    assert (X.to_numpy().tolist(), y.tolist()) == (X3, Y3)


@pytest.mark.parametrize("keyword", [{"label": 1}, {"drop": 0}])
def test_a_position_beside_row_numbers_is_not_guessed(read, keyword):
    with pytest.raises(ValueError, match=r"row_numbers=True.*position 0 is"):
        read("Id,a,b,c\n1,5,6,1\n3,7,8,0\n", **keyword)


def test_a_line_break_in_a_name(read):
    X, y = read('"height\r\n(cm)",b,c\r\n' + ROWS)
    assert (list(X), y.tolist()) == (["height (cm)", "b"], Y3)


def test_a_truth_table_is_not_taken_for_a_header(read):
    assert read("0,1,0\n0,0,0\n1,0,0\n1,1,1\n")[0].shape == (4, 2)


def test_a_single_decimal_comma_between_spaces(read):
    assert read("1,5 3 cat\n2,4 7 dog\n")[0].to_numpy().tolist() == [[1.5, 3], [2.4, 7]]


def test_label_first_without_a_header(read):
    X, y = read("cat 1.5 -2\ndog 0.25 4\ndog 3 0.5\n", label=0)
    assert (list(X), y.name, y[0]) == (["x1", "x2"], "y", "cat")


@pytest.mark.parametrize(
    "text",
    [
        "day,b,c\n" + "".join(f"{n},0.5,{n % 2}\n" for n in range(1, 9)),
        "".join(f"{n},{n % 2}\n" for n in range(1, 9)),
        "1,2,1\n2,3,1\n3,1,-1\n4,3,-1\n",
    ],
)
def test_a_feature_may_count(read, text):
    X, _ = read(text)
    assert X.iloc[:4, 0].tolist() == [1, 2, 3, 4]


COUNTING = "".join(f"{n},0.5,{n % 2}\n" for n in range(6))
AMBIGUOUS = [
    ("0,1,2\n" + ROWS, {"header": True}, X3[0]),
    ("0,1,2\n" + with_labels(0, 1, 2), {"header": False}, [0, 1]),
    ("0,1,2\n1,0,1\n0,0,0\n", {"header": True}, [1, 0]),
    ("a,spam\n0.5,spam\n2,ham\n", {"header": True}, [0.5]),
    ("0,1,y\n" + ROWS, {"header": True}, X3[0]),
    ("2019,2020,kind\n" + with_labels(*"abab"), {"header": True}, [0.5, 0.5]),
    ("age,2020,kind\n" + ROWS, {"header": True}, X3[0]),
    (COUNTING, {"row_numbers": True}, [0.5]),
    (COUNTING, {"row_numbers": False}, [0, 0.5]),
    ("a,c\n7,0.5,1\n3,0.5,0\n", {"row_numbers": True}, [0.5]),
    ("My title\n7 5 a\n3 4 b\n", {"row_numbers": False}, [7, 5]),
    ("1,234;7;a\n12,500;8;b\n", {"decimal": ","}, [1.234, 7]),
    ('"1,234",7,a\n"12,500",8,b\n', {"decimal": ","}, [1.234, 7]),
    ("1.234;7;a\n870;8;b\n", {"decimal": "."}, [1.234, 7]),
    ("1,5 stars\n2,4 stars\n", {"decimal": "."}, [1]),
    ("1,5 cat\n2,4 dog\n", {"decimal": ","}, [1.5]),
    ("class,a,y\n1,0.5,3\n0,0.5,4\n", {"label": "class"}, [0.5, 3]),
    ("a,b,kind_id\n1,5,3\n0,6,3\n2,6,4\n", {"label": "kind_id"}, [1, 5]),
    ("0,1,2,0\n5,3,1,0\n4,3,1,1\n", {"header": True}, [5, 3, 1]),
    ("0,1,0\n" + with_labels(0, 1, 0), {"header": True}, [0.5, 0.5]),
    ("name,a,c\nAnn,1.5,1\nBo,2,0\n", {"drop": "name"}, [1.5]),
    ("Ann Lee,1.5,1\nBo,2,0\n", {"drop": 0}, [1.5]),
    ("a,day,c\n1.5,2024-01-02,1\n2,2024-01-03,0\n", {"drop": ["day"]}, [1.5]),
    (with_labels(*range(30)), {"label": -1}, [0.5, 0.5]),
    ("é,b,c\n".encode("cp1252") + ROWS.encode(), {"encoding": "cp1252"}, X3[0]),
    (ROWS.encode("utf-16"), {"encoding": "utf-16"}, X3[0]),
]


@pytest.mark.parametrize(("text", "keyword", "first_row"), AMBIGUOUS)
def test_an_ambiguous_file_names_the_keyword_that_settles_it(
    read, text, keyword, first_row
):
    with pytest.raises(ValueError, match=f"{next(iter(keyword))}="):
        read(text)
    assert read(text, **keyword)[0].iloc[0].tolist() == first_row


FAULTY_ROWS = {
    "1.5,,1": ", column 2.*missing",
    "-,,1": ", column 1.*missing",
    ",2,1": ", column 1.*missing",
    "NaN,2,1": ", column 1.*missing",
    "?,?,1": ", column 1.*missing",
    "NA,NA,NA": ", column 1.*missing",
    "#N/A,2,1": ", column 1.*missing",
    "#DIV/0!,2,1": ", column 1.*not a number",
    "1.5,-inf,1": ", column 2.*infinite",
    "1.5,1e999,1": ", column 2.*infinite",
    "1.5,2x,1": ", column 2.*not a number",
    "l.5,O.2,1": ", column 1.*not a number",
    "1.5,True,1": ", column 2.*not a number",
    "1_0,2,1": ", column 1.*not a number",
    '"1,234.5",2,1': ", column 1.*thousands",
    "1.5,2,": ", column 3.*missing",
    "1.5,2,?": ", column 3.*missing",
    "1.5,2,l": ", column 3.*'l'",
    "1.5,2,NA": ", column 3.*'NA'",
    "1.5,2,0.1": ", column 3.*continuous",
    "1.5,1": " has 2 columns",
    "1.5": " has 1 column",
    "1.5 2 1": " has 1 column",
    "1.5,2,1,1": " has 4 columns",
    "1.5,2,1,,7": " has 5 columns",
    '1.5,2,"1': " has a quote",
}


@pytest.mark.parametrize(("row", "message"), FAULTY_ROWS.items())
@pytest.mark.parametrize(
    "above", ["", "a,b,c\n", "Title\n\n# note\n", ROWS, LONG + "\n"], ids=len
)
def test_a_faulty_row_is_named_wherever_it_is(read, above, row, message):
    line = above.count("\n") + 1
    with pytest.raises(ValueError, match=f"table.txt: line {line}{message}"):
        read(f"{above}{row}\n{ROWS}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("c at 3.6 2\ndog 1.6 3\ncat 0.2 4\n", "line 1 has 4 columns"),
        ("0.5 1.5,cat\n0.5 2.5,dog\n", "line 1, column 2.*one separator"),
        ('"My data, all of it\n' + ROWS, "line 1 has a quote"),
        ('"1.5 -2"\t"1"\n"0.25 4"\t"-1"\n', "line 1, column 1.*one separator"),
        ("\n# nothing\n", "empty"),
        ("a,b,c\n", "no data rows"),
        ("1\n2\n3\n", "no data rows"),
        ("1|2|1\n3|4|0\n", "no data rows"),
        ("6x4,cat\n88,dog\n1.4,cat\n", "line 1, column 1"),
        ("O.5,cat\n0.7,dog\n0.2,cat\n", "line 1, column 1"),
        ("0.5 cat\n" + with_labels("cat", "dog", sep=" "), "line 1 has 2 columns"),
        ("26cat\n37;dog\n41;cat\n", "line 1 has 1 column"),
        ("2.72-1\n4.59 -1\n3.5 1\n", "line 1 has 1 column"),
        ("8.4 3.6 ca t\n7.1 1.4 dog\n2.5 1 cat\n", "line 1 has 4 columns"),
        ("0.5 1.5 2.5,1\n0.5 2.5 3.5,0\n", "line 1, column 1.*one separator"),
        ("1\t\t2\t1\n3\t4\t\t0\n", "line 1, column 2.*missing"),
        ("1\t2\t1\n3\t\t0\n4\t\t1\n5\t6\t0\n7\t\t0\n", "line 2, column 2.*missing"),
        ("Homework 1 data\na b c\n1 2 1\n3 4 0\n", "line 1.*not data, begin it with #"),
        ("id,c\n1,a\n2,b\n", "a feature must stay"),
        ("1,,2,1\n3,,4,0\n" * 99 + "5,6,7,1\n", "line 1, column 2.*drop=1"),
        ('"a\nb",c,d\n1,2,1\n3,x,0\n', "line 4, column 2"),
        ("a,b,c,id\n1,2,1,7\n3,0,8\n5,6,1,9\n", "line 3 has 3 columns"),
        ('id,a,c\n"p,1,1\nq,2,0\n"r,3,1\ns,4,0\n', "line 2 has a quote"),
        ("a,b,c\n\n1,5,2,5,1\n3,5,4,5,0\n", "line 1 has 3 names"),
        ("cat 1,5\ndog 2,4\n", "line 1.*decimal="),
        ("a c\n1 0.5 1\n3 0.7 0\n4 0.2 1\n", "line 1 has 2 names.*row_numbers="),
        ("O.5,l.5,cat\n" + with_labels("cat", "dog"), "line 1, column 1"),
        (with_labels("a", "b", "a", "#VALUE!"), "line 4, column 3.*missing"),
        (with_labels("a", "b", "a", "b\u200b"), "line 4.*nearly"),
        (with_labels("a", "b", "a", "\x1b[32mb"), "line 4.*control character"),
        ("a,b,c\ncm,kg,kind\n" + ROWS, "line 2, column 1.*not data"),
        ("a,b,c\n1,5,2,5,1\n3,5,4,5,0\n", "line 1 has 3 names, but no rows"),
        ("a,b\n" + ROWS, "line 1 has 2 names"),
        ("name,a,c\nBo-3.2,0\nCy,2.3,1\nDi,3.6,1\n", "line 2 has 2 columns"),
        ("a,b,c\n1.5,2,\n2.5,3,\n", "line 2, column 3.*missing"),
        ("a,a,c\n" + ROWS, "column 2 needs a name of its own"),
        ("a,,c\n" + ROWS, "column 2 needs a name of its own"),
        (",0,1\n" + ROWS, "line 1, column 1.*missing"),
        ("1,0.5,2.5\n0,1.5,3.25\n", "line 1, column 3.*continuous.*label="),
        ("cat,0.5,2\ndog,1.5,3\n", "line 1, column 1.*label="),
        ("".join(f"{n % 2},0.5,{n % 40}\n" for n in range(400)), "continuous.*label="),
        (with_labels("cat", "dog", "cat", "Cat"), "line 4.*'Cat'.*'cat' of line 1"),
        (with_labels("a b", "dog", "a b", "a  b"), "line 4.*nearly"),
        (with_labels("cat", "cat", "dog", "dog."), "line 4.*nearly"),
        (with_labels("true", "false", "true", "1"), "line 4.*true or false"),
        (with_labels("a", "b", "big cat", sep=" "), "line 3 has 4 columns.*quotes"),
        ("1,5;2,5;a\n" * 300 + "1.234;2,5;b\n", "line 301, column 1.*decimal"),
        (LONG + '1,2,"1\n1,2,1"\n' + ROWS, "line 301, column 3"),
        (ROWS + "1,2,1\0\n", "line 4.*binary"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_header_true_takes_no_row_for_a_header_that_is_too_short(read):
    with pytest.raises(ValueError, match="line 1 has 2 names"):
        read("a,b\n" + ROWS, header=True)


def test_header_false_drops_no_line_of_the_table(read):
    with pytest.raises(ValueError, match="line 1, column 1"):
        read("a,b,c\n" + ROWS, header=False)


def test_a_label_that_looks_like_a_comment_is_not_dropped(read):
    with pytest.raises(ValueError, match="line 2 could be a comment"):
        read("a,1.5,2\n#1,2.5,3\nb,3.5,4\n", label=0)
    assert read('a,1.5,2\n"#1",2.5,3\n', label=0)[1].tolist() == ["a", "#1"]


@pytest.mark.parametrize(("usual", "odd"), [((1, -1), 11), (("yes", "no"), "yse")])
def test_a_class_of_one_row_gets_a_warning(read, usual, odd):
    with pytest.warns(UserWarning, match=f"line 21, column 3.*{odd}"):
        _, y = read(with_labels(*usual * 10, odd))
    assert y.iloc[-1] == odd


@pytest.mark.parametrize("word", ["NA", "NaN", "N/A", "null", "None", "<NA>", "-"])
@pytest.mark.parametrize("pairs", [0, 1, 100])
def test_a_missing_label_is_no_extra_class_unless_quoted(read, word, pairs):
    def text(label):
        return with_labels(*["cat", "dog"] * pairs, label, label, "cat", "dog")

    with pytest.raises(ValueError, match=f"line {2 * pairs + 1}, column 3.*missing"):
        read(text(word))
    assert read(text(f'"{word}"'))[1].tolist().count(word) == 2


def test_r_tells_the_word_na_from_a_gap(read):
    with pytest.raises(ValueError, match=r"line 4, column 3.*missing.*quotes"):
        read(with_labels('"NA"', '"EU"', '"AS"', "NA"))


@pytest.mark.parametrize("label", ["l", "NA"])
def test_a_label_is_placed_past_blank_lines_and_pandas_chunks(read, label):
    with pytest.raises(ValueError, match="line 140004, column 3"):
        read("1,2,1\n3,4,0\n" * 70_000 + f"\n,,\n# note\n5,6,{label}\n")


def test_a_fault_is_placed_in_a_file_that_pandas_shares_between_cores(read):
    rows = "1.2345678901,2.2345678901,1\n3.2345678901,4.2345678901,0\n\n" * 100_000
    with pytest.raises(ValueError, match=r"line 300001, column 2.*missing"):
        read(rows + "5,,1\n")


@pytest.mark.parametrize("width", [300, 3000])
def test_a_wide_table(read, width):
    table = np.random.default_rng(0).integers(0, 2, (4, width))
    text = "".join(",".join(map(str, row)) + "\n" for row in table)
    np.testing.assert_array_equal(np.column_stack(read(text)), table)
    with pytest.raises(ValueError, match="line 5 has 2 columns"):
        read(text + "1,1\n")


def test_a_long_file_with_a_title_and_a_late_blank(read):
    n = 100_000  # pandas reads it in chunks, and only the last has text in column 1
    X, y = read("Survey\na,b,y\n" + ROWS * n + "\t\n" + ROWS)
    np.testing.assert_array_equal(X, np.tile(X3, (n + 1, 1)))
    np.testing.assert_array_equal(y, np.tile(Y3, n + 1))


def test_rows_below_many_empty_ones_are_kept(read):
    X, _ = read(LONG + ",\n" * 5000 + "7,8,1\n")
    assert (len(X), X.iloc[-1].tolist()) == (301, [7, 8])


@pytest.mark.parametrize(
    "keyword",
    [
        {"drop": "z"},
        {"label": [0]},
        {"n_features": 2},
        {"label": 3},
        {"label": "z"},
        {"label": True},
        {"header": 0},
        {"decimal": ";"},
    ],
)
def test_bad_arguments(read, keyword):
    with pytest.raises(ValueError, match=next(iter(keyword))):
        read(ROWS, **keyword)


@pytest.mark.parametrize(
    ("name", "shape", "classes", "pandas_format"),
    [
        ("public/iris.data", (150, 4), 3, {"header": None}),
        ("public/sonar.all-data.csv", (208, 60), 2, {"header": None}),
        ("public/data_banknote_authentication.txt", (1372, 4), 2, {"header": None}),
        ("public/in.dta", (35, 2), 2, {"header": None, "sep": r"\s+"}),
        ("public/ex2data1.txt", (100, 2), 2, {}),
        ("public/placement.csv", (100, 2), 2, {"index_col": 0}),
    ],
)
def test_real_files(shared_file, name, shape, classes, pandas_format):
    X, y = read_dataset(shared_file(name))
    expected = pd.read_csv(shared_file(name), **pandas_format)
    assert (X.shape, y.nunique()) == (shape, classes)
    np.testing.assert_array_equal(X, expected.iloc[:, :-1])
    assert y.tolist() == expected.iloc[:, -1].tolist()


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (" ", "."), (";", ",")])
def test_seventeen_digits_round_trip(read, sep, decimal):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2000, 2)) * 10.0 ** rng.integers(-20, 20, (2000, 2))
    table = pd.DataFrame(values).assign(y=[0, 1] * 1000)
    X, _ = read(table.to_csv(sep=sep, decimal=decimal, header=False, index=False))
    np.testing.assert_allclose(X, values, **ROUNDING)


@st.composite
def tables(draw):
    n_features = draw(st.integers(1, 4))
    row = st.lists(st.floats(-1e9, 1e9), min_size=n_features, max_size=n_features)
    X = draw(st.lists(row, min_size=4, max_size=12))
    classes = draw(st.sampled_from([(1, -1), (0, 1), (True, False), ("NA", "a b; c")]))
    table = pd.DataFrame(X).add_prefix("f").assign(kind=(classes * 6)[: len(X)])
    return table, draw(st.sampled_from(",;\t ")), draw(st.booleans())


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    tables(),
    st.booleans(),
    st.sampled_from(".,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_round_trip(read, case, index, decimal, quoting, newline):
    table, sep, header = case
    text = table.to_csv(
        sep=sep,
        header=header,
        index=index and header,
        decimal=decimal,
        quoting=quoting,
        lineterminator=newline,
    )
    ambiguous = (sep, decimal, table.shape[1]) == (" ", ",", 2)  # as in "1,5 stars"
    X, y = read(text, decimal=decimal if ambiguous else None)
    np.testing.assert_allclose(X, table.iloc[:, :-1], **ROUNDING)
    assert y.tolist() == table["kind"].tolist()


@settings(derandomize=True, deadline=None, max_examples=100)
@given(tables(), st.data())
def test_a_typo_in_a_feature_is_always_reported_on_its_line(read, case, data):
    table, sep, header = case
    lines = table.to_csv(sep=sep, header=header, index=False).splitlines()
    n = header + data.draw(st.integers(0, len(table) - 1))
    at = data.draw(st.integers(0, lines[n].index(sep) - 1))
    lines[n] = lines[n][:at] + data.draw(st.sampled_from("xOl?")) + lines[n][at + 1 :]
    with pytest.raises(ValueError, match=re.escape(f"line {n + 1}, column 1")):
        read("\n".join(lines))
