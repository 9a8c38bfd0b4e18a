"""pytest's own conventions, tried in a pytest of their own."""

from __future__ import annotations

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import tcsat


def run(folder: Path, source: str, *options: str) -> str:
    """Runs a test module that lies below the current folder, and returns what pytest prints."""
    (folder / "tests").mkdir(exist_ok=True)
    module = "import itertools, pytest, tcsat\n" + textwrap.dedent(source)
    (folder / "tests" / "test_it.py").write_text(module)
    command = [sys.executable, "-m", "pytest", "-v", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_a_param_is_unwrapped_with_its_marks_and_id(tmp_path: Path) -> None:
    source = """
        GPU = pytest.param("gpu", marks=pytest.mark.skip(reason="none here"))
        BAD = tcsat.Invalid(pytest.param(0, id="empty", marks=pytest.mark.xfail(strict=True)))

        @tcsat.parametrize({"device": ["cpu", GPU], "batch": [1, 8, BAD]}, "batch[0] -> device[cpu]")
        def test_device(device, batch):
            assert device == "cpu" and batch > 0
    """
    printed = run(tmp_path, source)
    assert "2 passed, 2 skipped, 1 xfailed" in printed
    assert "test_device[gpu-8] SKIPPED" in printed and "test_device[cpu-empty] XFAIL" in printed


def test_the_cases_that_run_cover_all_pairs_of_unskipped_values(tmp_path: Path) -> None:
    source = """
        GPU = pytest.param("g[p]u", marks=pytest.mark.skipif(True, reason="none here"))
        SEEN = set()

        @tcsat.parametrize({"device": ["cpu", GPU], "a": range(3), "b": range(3)})
        def test_device(device, a, b):
            SEEN.add((a, b))

        def test_all_were_seen():
            assert len(SEEN) == 9
    """
    assert "10 passed" in run(tmp_path, source)


@pytest.mark.parametrize("options", [[], ["-p", "no:tcsat"]], ids=["plugin", "no plugin"])
def test_fixtures_get_their_parameters(tmp_path: Path, options: list[str]) -> None:
    source = """
        @pytest.fixture
        def store(request):
            return "open " + request.param

        @pytest.fixture
        def disk(size):
            return size * 2

        SPACE = {"store": ["disk", "memory"], "size": [1, 9]}

        @tcsat.parametrize(SPACE, indirect=["store"])
        def test_indirect(store, size):
            assert store.startswith("open") and size in (1, 9)

        @tcsat.parametrize({"store": ["disk"]}, indirect=True, scope="function")
        def test_all_indirect(store, case):
            assert store == "open " + case["store"]

        @tcsat.parametrize(SPACE)
        def test_through_a_fixture(store, disk):
            assert store in SPACE["store"] and disk in (2, 18)
    """
    assert "= 9 passed in" in run(tmp_path, source, *options)


def test_a_fixture_takes_names_and_cases_as_a_test_does(tmp_path: Path) -> None:
    source = """
        SPACE = {"Gift wrap": [True, False], "OS": ["linux"], "browser": ["edge"]}

        @pytest.fixture
        def order(gift_wrap, os):
            return gift_wrap, os

        @pytest.fixture
        def browser():
            return "the fixture's own"

        @pytest.fixture
        def page(browser, case):
            return browser, case["browser"]

        @tcsat.parametrize(SPACE)
        class TestShop:
            def test_order(self, order, case):
                assert order == (case["Gift wrap"], "linux")

            def test_page(self, page):
                assert page == ("the fixture's own", "edge")
    """
    assert "= 4 passed in" in run(tmp_path, source)


def test_a_parameter_that_nothing_takes_is_an_error(tmp_path: Path) -> None:
    source = """
        @tcsat.parametrize({"os": ["linux"], "db": [1, 2]})
        def test_it(os, tmp_path): ...
    """
    printed = run(tmp_path, source)
    assert "uses no argument 'db'" in printed and "1 error" in printed


def test_ids_are_a_function_or_a_list(tmp_path: Path) -> None:
    source = """
        SPACE = {"os": ["linux"], "jobs": [1, pytest.param(2, id="two")]}

        @tcsat.parametrize(SPACE, ids=lambda value: f"j{value}" if value != "linux" else None)
        def test_function(os, jobs): ...

        @tcsat.parametrize({"jobs": [1, 2]}, ids=["first", "second"])
        def test_list(jobs): ...

        @tcsat.parametrize({"jobs": [1]}, ids=True)
        def test_column(case):
            assert case["ID"] == "T1"
    """
    printed = run(tmp_path, source)
    for name in ["function[linux-j1]", "function[linux-two]", "list[second]", "column[1]"]:
        assert f"test_{name} PASSED" in printed


@pytest.mark.parametrize("cases", ["SUITE", "SUITE[:2]", "[*SUITE]"])
def test_unpacking_never_gives_the_parameters_names(tmp_path: Path, cases: str) -> None:
    source = f"""
        SUITE = tcsat.solve({{"codec": ["zip", "xz"], "level": [1, 9]}})

        @pytest.mark.parametrize("codec,level", {cases})
        def test_codec(codec, level): ...
    """
    printed = run(tmp_path, source)
    assert "use `tcsat.parametrize`" in printed and "1 error" in printed


def test_whole_cases_and_lists_of_lists_suit_plain_parametrize(tmp_path: Path) -> None:
    source = """
        LISTS = [["zip", "xz"], [1, 9]]

        @pytest.mark.parametrize("case", tcsat.solve({"codec": ["zip"], "level": [1]}))
        def test_whole(case):
            assert list(case) == ["codec", "level"]

        @pytest.mark.parametrize("codec,level", tcsat.solve(LISTS))
        def test_unpacked(codec, level):
            assert codec in LISTS[0] and level in LISTS[1]

        @tcsat.parametrize(LISTS)
        def test_by_position(codec, level, tmp_path):
            assert codec in LISTS[0] and level in LISTS[1] and tmp_path.is_dir()
    """
    assert "= 9 passed in" in run(tmp_path, source)


def test_a_frozen_suite_is_sought_beside_the_test(tmp_path: Path) -> None:
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "suite.csv").write_text("ID,jobs\nOLD-7,2\n")
    source = """
        @tcsat.parametrize({"jobs": [1, 2]}, freeze="suite.csv")
        def test_it(case):
            assert case["ID"] == {2: "OLD-7", 1: "OLD-8"}[case["jobs"]]
    """
    assert "= 2 passed in" in run(tmp_path, source)


def test_rules_from_an_iterator_serve_every_test() -> None:
    def first(jobs: int) -> None: ...
    def second(jobs: int) -> None: ...

    decorate = tcsat.parametrize({"jobs": [1, 2]}, iter(["jobs[1]"]))
    for test in (first, second):
        with pytest.warns(tcsat.ModelWarning, match=r"jobs\[2\]"):
            decorate(test)
