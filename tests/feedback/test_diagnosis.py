"""`diagnose` accepts every right PLA, names each known fault, and survives the rest."""

import os
import subprocess
import sys
import threading
from functools import partial
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from plalearn import Diagnosis, PLAClassifier, diagnose
from plalearn.feedback.faults import FAULTS, PAGE
from plalearn.feedback.probes import LARGE, SMALL, count_passes, pla
from plalearn.feedback.results import match
from plalearn.feedback.watching import CHANGES
from tests.feedback.student_solutions import (
    RIGHT,
    WRONG,
    Neuron,
    after,
    bias_step,
    no_constant,
    reports_its_epochs,
    textbook,
    variant,
)
from tools import BOOK

in_a_copy = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
each_tie_rule = pytest.mark.parametrize("rule", [0, -1, 1])


def name(value):
    return getattr(value, "__name__", "")


@pytest.mark.parametrize(("function", "rule", "rate"), RIGHT, ids=name)
def test_a_right_solution_is_accepted_and_named(function, rule, rate):
    diagnosis = diagnose(function)
    assert diagnosis.ok and diagnosis, diagnosis
    assert (diagnosis.sign_of_zero, diagnosis.learning_rate) == (rule, rate)
    assert ["always a mistake", "= +1", "= -1"][rule] in " ".join(
        str(diagnosis).split()
    )


@pytest.mark.parametrize(("function", "faults"), WRONG, ids=name)
def test_a_wrong_solution_gets_its_own_fault(function, faults):
    diagnosis = diagnose(function)
    assert diagnosis.faults == faults, diagnosis
    assert not diagnosis.ok and not diagnosis


def test_scikit_learns_weights_are_accepted():
    def borrowed(X, y):
        model = Perceptron(eta0=0.3, shuffle=False, tol=None, max_iter=20).fit(X, y)
        return np.append(model.intercept_, model.coef_), textbook(X, y)[1]

    assert diagnose(borrowed).learning_rate == 0.3


def test_the_count_is_needed_only_if_asked_for():
    assert diagnose(textbook, needs_count=True).status == "passed"
    missing = diagnose(after("only_w", lambda w, n: w), needs_count=True)
    assert (missing.status, missing.parts) == ("failed", ("count",))
    assert diagnose(reports_its_epochs, needs_count=True).faults == ("counts passes",)
    assert diagnose(lambda X, y: None, needs_count=True).status == "not attempted"


def test_other_conventions_are_pointed_out():
    assert "labels of 0 and 1" in diagnose(Neuron).conventions[0]
    assert diagnose(textbook).conventions == ()


def test_it_needs_only_numpy_and_one_process():
    program = """
import os, sys, threading, numpy as np
sys.platform, os.fork, threading.Thread = "emscripten", None, None
import plalearn
before = set(sys.modules)
from plalearn import check, diagnose
def endless(X, y):
    w = np.zeros(X.shape[1] + 1)
    while True:
        w = w + np.r_[1, X[0]]
print(diagnose(endless).status, check(lambda: None, [((), 1)]))
new = {name.split(".")[0] for name in set(sys.modules) - before}
new.discard("_missing_stdlib_info")  # part of Python 3.15, but absent from its list
print(*sorted(name for name in new - sys.stdlib_module_names if "cython" not in name))
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[1:] == ["failed not attempted", "numpy plalearn"]


def test_nothing_is_left_changed_without_a_second_process(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    model, before = Neuron(2), (print, input, __import__, sys.gettrace(), sys.stdout)
    assert diagnose(model).ok and diagnose(swallows_everything).status == "failed"
    assert (print, input, __import__, sys.gettrace(), sys.stdout) == before
    assert not model.weights.any()


def test_other_kinds_of_callable_are_accepted():
    class Trainer:
        def __call__(self, X, y):
            return textbook(X, y)

    for function in Trainer(), Trainer().__call__, partial(textbook, passes=50):
        assert diagnose(function).ok


@each_tie_rule
@given(rate=st.floats(1e-9, 1e9) | st.sampled_from([0.1, 0.2, 0.3, 0.01, 1 / 3]))
def test_rounding_decides_no_tie_at_any_rate(rule, rate):
    def weights(probe):
        return textbook(
            probe.X,
            probe.y,
            mistake=lambda s, label: (np.sign(s) or rule) != label,
            step=lambda s, label, x: rate * label * x,
            passes=20,
        )[0]

    found = match([(probe, weights(probe)) for probe in SMALL])
    assert found.rule == rule
    assert found.rate == pytest.approx(rate, rel=1e-5)


@each_tie_rule
def test_the_reference_agrees_with_the_estimator(rule):
    for probe in SMALL + LARGE:
        answer = pla(probe, rule)
        fit = PLAClassifier(sign_of_zero=rule).fit(probe.X, probe.y)
        np.testing.assert_allclose(answer.w, np.append(fit.intercept_, fit.coef_))
        assert len(answer.rows) == fit.n_updates_ < CHANGES
        assert count_passes(answer.rows) < 20


def test_the_report_shows_the_first_step_that_differs():
    report = str(diagnose(variant("twice", step=bias_step(lambda x: 2))))
    assert "X = [[1, 4], [-1, 2.5]]" in report
    assert (
        "On the row (1, 4) with label +1, your bias moved by 2 and should have moved "
        "by 1." in " ".join(report.split())
    )
    assert 'chapter 3, section "Correcting one mistake"' in report


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda X, y: None, "check that it ends with a `return`"),
        (lambda table: table, "def wrapped(X, y):"),
        (variant("three", start=lambda _: np.zeros(3)), "sizes from `X.shape`"),
        (variant("no_label", step=lambda s, t, x: x, passes=9), "should have moved by"),
        (variant("slow", passes=10, complain=True), "Allow many more"),
        (variant("flat", prepare=no_constant, passes=99), "keep the bias apart"),
    ],
)
def test_the_report_says_what_to_do_next(function, advice):
    assert advice in " ".join(str(diagnose(function)).split())


def raises(X, y):
    return X[:, 99], 0


def exits(X, y):
    sys.exit("done")


def crashes(X, y):
    os._exit(3)


def asks(X, y):
    return input("Learning rate? ")


def prints_for_ever(X, y):
    while True:
        print("still going" * 100)


def swallows_everything(X, y):
    while True:
        try:
            while True:
                X.sum()
        except:  # noqa: E722
            pass


def holds_the_interpreter(X, y):
    return sum(range(10**15))


def scales_its_input(X, y):
    answer = textbook(X, y)
    X *= 2
    return answer


def relabels_its_input(X, y):
    y[y < 0] = 0
    return textbook(X, 2 * y - 1)


@pytest.mark.parametrize(
    ("function", "fault", "shown"),
    [
        (raises, "raises", "return X[:, 99], 0"),
        (asks, "raises", "EOFError"),
        (exits, "exits", 'sys.exit("done")'),
        pytest.param(crashes, "exits", "crashes", marks=in_a_copy),
        pytest.param(holds_the_interpreter, "exits", "hangs", marks=in_a_copy),
        (prints_for_ever, "never ends", "in prints_for_ever"),
        (swallows_everything, "never ends", "in swallows_everything"),
        (scales_its_input, "changes its input", "changes its input"),
        (relabels_its_input, "changes its input", "changes its input"),
    ],
    ids=name,
)
def test_an_accident_is_reported_quietly(function, fault, shown, capfd):
    diagnosis = diagnose(function, timeout=0.1 if shown == "hangs" else 10)
    assert diagnosis.faults == (fault,)
    assert shown in str(diagnosis)
    assert capfd.readouterr() == ("", "")


def test_a_function_that_cannot_be_copied_is_accepted():
    lock = threading.Lock()
    assert diagnose(lambda X, y: lock and textbook(X, y)).ok


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="function itself"):
        diagnose((np.zeros(3), 4))
    with pytest.raises(ValueError, match="timeout"):
        diagnose(textbook, timeout=0)


def test_a_students_text_stays_text(require):
    require(find_spec("markdown_it"), "requirements.txt is not installed")
    from markdown_it import MarkdownIt

    example = "it raises\r<b>x</b>\n\n```\n[a](b)"
    markdown = Diagnosis(("raises",), example=example)._repr_markdown_()
    page = MarkdownIt().render(markdown)
    assert "&lt;b&gt;" in page and "[a](b)" in page and "<b>" not in page
    assert f'href="{PAGE}#Write-your-own-PLA"' in page


def test_every_link_is_a_labelled_section_of_chapter_3(require):
    require(find_spec("jupyter_book"), "requirements.txt is not installed")
    from tools.execution import read

    text = "\n".join(cell.source for cell in read(BOOK / PAGE).cells)
    for fault in FAULTS.values():
        page, anchor = fault.link.split("#")
        assert (BOOK / page).is_file()
        assert f"({anchor.lower()})=\n## {fault.section}\n" in text


def test_functions_defined_in_a_notebook(tmp_path, require):
    require(find_spec("nbclient"), "requirements.txt is not installed")
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    (tmp_path / "my_helpers.py").write_text("def dot(a, b): return a @ b")
    sources = [
        "import numpy as np\nfrom plalearn import diagnose\nfrom my_helpers import dot",
        "ETA = 0.1\ndef sign(s):\n    return 1 if s > 0 else -1",
        """
def pla(X, y):
    w, n = np.zeros(X.shape[1] + 1), 0
    for _ in range(50):
        for x, label in zip(np.insert(X, 0, 1, axis=1), y):
            if sign(dot(w, x)) != label:
                w, n = w + ETA * label * x, n + 1
                display(w)
    return w, n
""",
        "d = diagnose(pla); print(d.ok, d.sign_of_zero, d.learning_rate)",
        "def sign(s):\n    return s[0] > 0",
        "print(diagnose(pla))",
        "def sign(s):\n    exit()",
        "print(diagnose(pla).faults)",
        "def sign(s):\n    while True: print(s)",
        "print(diagnose(pla).status, ETA)",
        "from plalearn import check\ndef leaves(): exit()",
        "check(abs, [((-1,), 1)])",
        "check(leaves, [((), 1)])",
        "print('alive')",
    ]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    resources = {"metadata": {"path": tmp_path}}
    NotebookClient(notebook, resources=resources, allow_errors=True).execute()
    printed = ["".join(out.text for out in c.outputs) for c in notebook.cells[3::2]]
    assert printed[0] == "True -1 0.1\n"
    assert "line 2, in sign: return s[0] > 0" in printed[1], printed[1]
    assert printed[2:4] == ["('exits',)\n", "failed 0.1\n"]
    assert printed[4:] == ["abs: the example passed.\n", "alive\n"]
    (error,) = notebook.cells[-2].outputs
    assert error.traceback[0].startswith("Example 1 of 1 fails")
    assert error.traceback[-2] == "    line 2, in leaves: def leaves(): exit()"
