import enum
import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pandas
import pytest

import tcsat

EXAMPLES = Path(__file__).parents[2] / "examples"


class Postgres:
    pass


class SQLite:
    pass


SPACE = {"os": ["linux", "macos"], "threads": [1, 8, None], "db": [Postgres, SQLite]}
RULES = [
    "os[macos] -> threads[1, 8]",
    lambda db, threads: db is Postgres or threads == 1,
]


def pairs(tests):
    return {pair for test in tests for pair in itertools.combinations(test.items(), 2)}


def test_a_suite_holds_the_very_objects_and_just_the_possible_pairs():
    every = [dict(zip(SPACE, values)) for values in itertools.product(*SPACE.values())]
    valid = [
        test
        for test in every
        if (test["os"] != "macos" or test["threads"] is not None)
        and (test["db"] is Postgres or test["threads"] == 1)
    ]
    suite = tcsat.solve(SPACE, rules=RULES)
    assert all(test in valid for test in suite)
    assert pairs(suite) == pairs(valid)
    assert tcsat.Model(SPACE, RULES).all_tests() == valid
    assert suite.stats.minimal and suite.stats.tests == len(suite)


def test_values_that_print_or_compare_alike_stay_apart():
    colour = enum.Enum("Colour", "RED")
    values = [1, "1", 1.0, True, "True", None, "None", "", [], {}, object(), colour.RED, len]
    model = tcsat.Model({"a": values, "b": [0]})
    suite = model.solve()
    assert sorted(id(test["a"]) for test in suite) == sorted(map(id, values))
    assert len({test.id for test in suite}) == len(values)
    assert model.verify(suite)


@pytest.mark.parametrize("values", [{"a", "b"}, "ab", [], [1, 1], 5])
def test_values_without_an_order_or_with_repeats_are_refused(values):
    with pytest.raises(tcsat.InputError):
        tcsat.Model({"p": values, "q": [1]})


def test_explanations_name_a_function():
    def never_macos(os):
        return os != "macos"

    explanation = tcsat.Model(SPACE, RULES).explain("db[SQLite] and threads[8]")
    assert not explanation
    assert explanation.rules == [
        tcsat.Rule(2, "lambda db, threads: db is Postgres or threads == 1")
    ]
    check = tcsat.Model(SPACE, [never_macos]).check()
    assert check.dead_values == [
        tcsat.Finding({"os": "macos"}, None, [tcsat.Rule(1, "never_macos(os)")])
    ]
    with pytest.raises(tcsat.NoResultError) as raised:
        tcsat.solve(SPACE, [never_macos, "os[macos]"])
    assert [rule.line for rule in raised.value.rules] == [1, 2]


def test_a_function_is_not_called_past_the_limit():
    calls = []
    with pytest.raises(tcsat.InputError, match="1000000 combinations"):
        tcsat.Model(dict.fromkeys("abc", range(100)), lambda a, b, c: calls.append(a))
    assert not calls


def test_a_function_that_fails_or_misspells_says_so():
    with pytest.raises(tcsat.InputError, match="'threads': None") as raised:
        tcsat.solve(SPACE, lambda threads: threads > 1)
    assert isinstance(raised.value.__cause__, TypeError)
    with pytest.raises(tcsat.InputError, match="takes `thread`"):
        tcsat.solve(SPACE, lambda thread: True)


def test_an_error_carries_every_diagnostic():
    with pytest.raises(tcsat.InputError) as raised:
        tcsat.Model(SPACE, ["os[macso]", "os[linux]", "never dbs[SQLite]"])
    found = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert [(fault.line, fault.column) for fault in found] == [(1, 4), (3, 7)]
    assert found[0].help == "did you mean `macos`?"
    with pytest.raises(tcsat.InputError, match="did you mean `fast`"):
        tcsat.solve(SPACE, effort="fats")


def test_skips_and_invalid_values():
    space = {"kind": ["a", "b"], "size": [1, tcsat.Invalid(-1)]}
    suite = tcsat.solve(space, "kind[a] >> size")
    assert {"kind": "a", "size": None} in suite
    assert [test["size"] for test in suite if test.invalid == "size"] == [-1]
    with pytest.raises(tcsat.InputError, match="None"):
        tcsat.solve(SPACE, "os[linux] >> threads")


def test_frozen_tests_come_first_with_their_own_columns():
    model = tcsat.Model(SPACE, RULES)
    old = [{"ID": "T1", "os": "linux", "threads": None, "db": Postgres}]
    suite = model.solve(freeze=old)
    assert suite[0] == old[0] and suite[0].is_frozen and suite.stats.frozen == 1
    assert model.solve(freeze=[]) == model.solve()
    verification = model.verify([*old, {"os": "linux", "threads": 8, "db": SQLite}])
    assert not verification and [fault.test for fault in verification.faults] == [2]
    assert {"os": "macos", "db": SQLite} in verification.missing


@pytest.mark.parametrize("name", ["flight", "hotel", "invalid_values"])
def test_the_module_and_the_command_agree(name, tmp_path):
    path = EXAMPLES / f"{name}.tcsat"
    command = [sys.executable, "-m", "tcsat", "solve", path, "--seed", "3"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    model = tcsat.Model(path)
    suite = model.solve(seed=3)
    assert suite.dump("csv") == printed
    (tmp_path / "suite.xlsx").write_bytes(suite.dump("xlsx"))
    assert model.verify(tmp_path / "suite.xlsx") and model.verify(suite)
    assert suite.proof()["lower_bound"] == suite.stats.lower_bound


def test_a_suite_is_a_table():
    suite = tcsat.solve({"a": ["<b>", "&"], "b": [1, 2]})
    frame = pandas.DataFrame(suite)
    assert list(frame.columns) == ["a", "b"] and len(frame) == 4
    assert "<td>&lt;b&gt;</td>" in suite._repr_html_()
    assert pickle.loads(pickle.dumps(suite))[0].id == suite[0].id


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_another_thread_runs_meanwhile_and_ctrl_c_ends_the_search():
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            tcsat.solve({f"p{at}": range(6) for at in range(30)}, time_limit=600)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_every_xdist_worker_collects_the_same_short_ids(tmp_path):
    (tmp_path / "test_cases.py").write_text(
        "import tcsat\n"
        "@tcsat.parametrize({'a': [object(), frozenset('xyz'), lambda: 0], 'b': ['x' * 99, 2]})\n"
        "def test_it(a, b, request):\n"
        "    assert len(request.node.callspec.id) <= 60 and '0x' not in request.node.name\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-n", "2"]
    assert (
        "6 passed"
        in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    )


def test_a_suite_over_its_life(tmp_path):
    space = {"os": ["linux", "macos"], "jobs": [1, 2, 3], "tls": [False, True]}
    model = tcsat.Model(space, "os[macos] -> jobs < 3")
    small = model.solve(max_tests=3, ids=True, group_by="os")
    assert [test["ID"] for test in small] == ["T1", "T2", "T3"]
    assert model.verify(small, min_coverage=50) and not model.verify(small)
    everything = model.solve(freeze=small, exhaustive=True)
    assert everything[:3] == small and everything[-1]["ID"] == "T10"
    assert len(model.reduce(everything)) == len(model.solve())
    assert len(model.solve(tests=8)) == 8
    assert all(test["tls"] for test in model.solve(where="tls[True]"))
    assert [(test["os"], test["jobs"]) for test in model.break_rules()] == [("macos", 3)]

    assert tcsat.diff(small, small[::-1])
    assert tcsat.diff(small, everything).data["added"]["count"] == 7
    assert tcsat.diff(model, tcsat.Model(space, "never os[macos] and jobs[3]"))
    assert "os[macos] and jobs[3]" in str(tcsat.diff(model, tcsat.Model(space)))
    assert tcsat.Model.parse(tcsat.infer(everything)).parameters["jobs"] == ["1", "2", "3"]

    (tmp_path / "plan.xlsx").write_bytes(small.dump("plan"))
    assert "3 not run" in str(model.review(tmp_path / "plan.xlsx"))


def test_the_text_of_an_answer_names_keywords_and_not_options():
    model = tcsat.Model({"a": [1, 2], "b": [1, 2]})
    assert "… and 4 more (a higher `limit` shows more)" in str(model.verify([], limit=0))
    impossible = tcsat.Model({"a": [1, 2], "b": [1, 2]}, "a > 1\na < 2")
    assert "`check()` says why" in str(impossible.verify([]))


def test_a_threshold_can_be_set_and_shows_in_the_plan():
    model = tcsat.Model(SPACE, RULES)
    plan = model.solve(thresholds={"greedy.candidates": 3}).stats.plan
    assert plan["thresholds"] == {"greedy.candidates": 3}
    assert model.solve().stats.plan["thresholds"] == {}
    with pytest.raises(tcsat.InputError, match="did you mean `greedy.candidates`"):
        model.solve(thresholds={"greedy.candidate": 3})
