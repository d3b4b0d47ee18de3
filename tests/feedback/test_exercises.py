"""`check` accepts right answers in any reasonable form, and no wrong one."""

import numpy as np
import pandas as pd
import pytest

from plalearn import check

FRAME = pd.DataFrame({"x": [0.3, 1.0], "y": ["a", "b"]})
SERIES = pd.Series([3, 4], index=[-1, 1])


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (0.1 + 0.2, 0.3),
        (np.float32(0.3), 0.3),
        (np.array(3.0), 3),
        (np.nan, np.nan),
        (np.inf, np.inf),
        (np.True_, True),
        (np.str_("a"), "a"),
        ([1, 2], np.array([1.0, 2.0])),
        (np.eye(2), [[1, 0], [0, 1]]),
        (SERIES, [3, 4]),
        ((np.array([0.1 + 0.2]), np.int64(4), "a"), ([0.3], 4, "a")),
        ({"b": 2, "a": 0.1 + 0.2}, {"a": 0.3, "b": 2}),
        ({1, 2}, {2, 1}),
        (FRAME.assign(x=[0.1 + 0.2, 1]), FRAME),
        (SERIES.astype(float).rename("count"), SERIES),
        (np.array([]), []),
        (None, None),
    ],
)
def test_a_right_answer_passes(actual, expected, capsys):
    check(lambda: actual, [((), expected)])
    assert "passed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("actual", "expected", "reason"),
    [
        (0.301, 0.3, "expected 0.3, got 0.301"),
        (2_729_232, 2_729_231, "expected 2729231"),
        (np.nan, 0.0, "got nan"),
        (True, 1, "expected a number, got True or False"),
        (1, True, "expected True or False, got a number"),
        (False, True, "expected True, got False"),
        ("1", 1, "got a string"),
        ("ab", ["a", "b"], "expected a sequence"),
        (1.0, np.ones(3), "expected a sequence"),
        (np.ones(1), 1.0, "expected a number"),
        (np.ones((2, 1)), np.ones(2), "expected shape (2,), got shape (2, 1)"),
        (np.ones((2, 1)), [1, 1], "at [0], expected a number"),
        (([1, 5], 3), ([1, 2], 3), "at [0][1], expected 2, got 5"),
        ((1, 2, 3), (1, 2), "expected length 2"),
        ({"a": 1}, {"b": 1}, "keys should be ['b']"),
        (FRAME.rename(columns={"x": "z"}), FRAME, "column labels"),
        (FRAME.assign(y=["a", "c"]), FRAME, "expected 'b', got 'c'"),
        (SERIES.set_axis([1, -1]), SERIES, "row labels"),
        (SERIES.to_frame(), SERIES, "Series"),
        (..., 1, "ellipsis"),
    ],
)
def test_a_wrong_answer_fails_with_its_reason(actual, expected, reason):
    with pytest.raises(AssertionError) as failure:
        check(lambda: actual, [((), expected)])
    assert reason in str(failure.value)


def test_the_message_shows_the_first_wrong_call():
    with pytest.raises(AssertionError) as failure:
        check(abs, [((1,), 1), ((-2,), -2), ((-3,), -3)])
    assert str(failure.value) == (
        "Example 2 of 3 fails: expected -2, got 2.\n"
        "The call\n    abs(-2)\nshould return\n    -2\nbut returns\n    2"
    )


def test_numpys_numbers_are_shown_as_plain_ones():
    with pytest.raises(AssertionError, match=r"\(10, 0\.1, True\)") as failure:
        check(lambda: (np.int64(10), np.float32(0.1), np.True_), [((), (9, 0.1, True))])
    assert "np." not in str(failure.value)


def test_a_stub_is_not_attempted(capsys):
    check(lambda x: None, [((0,), None), ((1,), 1)])
    assert "not attempted yet" in capsys.readouterr().out


def test_a_missing_return_in_one_branch_is_wrong():
    with pytest.raises(AssertionError, match=r"Example 1 .* got None"):
        check(lambda x: 1 if x > 0 else None, [((0,), -1), ((1,), 1)])


def test_the_function_gets_copies():
    def step(w):
        w += 1
        return w

    w = np.zeros(2)
    check(step, [((w,), [1, 1]), ((w,), [1, 1])])
    assert not w.any()


def failure_of(function, examples, **options):
    with pytest.raises(AssertionError) as failure:
        check(function, examples, **options)
    return str(failure.value)


@pytest.mark.parametrize(
    ("actual", "reason"),
    [
        (([1, 2], 4), "in the count, expected 3, got 4"),
        (([1, 5], 3), "in the weights at [1], expected 2, got 5"),
        (7, "it should return the weights, then the count (expected a sequence"),
    ],
)
def test_parts_are_named_in_words(actual, reason):
    returns = "the weights", "the count"
    assert reason in failure_of(lambda: actual, [((), ([1, 2], 3))], returns=returns)


def test_a_crash_shows_only_the_students_lines():
    def first(column):
        return FRAME[column]

    assert failure_of(first, [(("z",), 1)]).endswith(
        f"but raises\n    line {first.__code__.co_firstlineno + 1}, in first: "
        "return FRAME[column]\n    KeyError: 'z'"
    )


def test_an_endless_loop_is_stopped_and_its_printing_cut(capsys, monkeypatch):
    def chatter():
        while True:
            try:
                while True:
                    print("again")
            except:  # noqa: E722
                pass

    monkeypatch.setattr("plalearn.feedback.exercises.LINES", 50_000)
    assert "seems never to end" in failure_of(chatter, [((), 1)])
    printed = capsys.readouterr().out
    assert printed.startswith("again\n") and len(printed) < 11_000


@pytest.mark.parametrize("body", ["pass", "continue", "x = 1", "[0 for _ in 'ab']"])
def test_an_endless_loop_on_one_line_is_stopped(body, monkeypatch):
    names = {}
    exec(f"def spin():\n    while True: {body}", names)
    monkeypatch.setattr("plalearn.feedback.exercises.LINES", 1000)
    assert "seems never to end" in failure_of(names["spin"], [((), 1)])


def test_the_verdict_is_returned():
    assert check(abs, [((-1,), 1)]) == "passed"
    assert check(lambda: None, [((), 1)]) == "not attempted"


def test_the_tolerance_can_be_widened(capsys):
    check(np.exp, [((1,), 2.718)], atol=1e-3)
    assert "passed" in capsys.readouterr().out


@pytest.mark.parametrize("examples", [[], [(1, 1)], [((1,), 1, 1)]])
def test_malformed_examples_are_refused(examples):
    with pytest.raises(ValueError, match="pairs"):
        check(abs, examples)


def test_a_result_in_place_of_the_function_is_refused():
    with pytest.raises(TypeError, match="function itself"):
        check(3, [((1,), 1)])
