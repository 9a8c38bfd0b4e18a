"""A test keeps its objects through a file, and through pandas."""

from __future__ import annotations

import dataclasses
import datetime
import functools
import json
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import pandas
import pytest

import tcsat


@dataclasses.dataclass
class Server:
    engine: str


def checker(limit: int) -> Callable[[int], bool]:
    def check(size: int) -> bool:
        return size < limit

    return check


def saved(folder: Path, values: list[Any], format: str = "csv") -> tuple[tcsat.Suite, Path]:
    suite = tcsat.solve({"db": values, "tls": [True, False]}, ids=True)
    path = folder / f"suite.{format}"
    path.write_bytes(suite.dump(format))
    return suite, path


@pytest.mark.parametrize("format", ["csv", "json", "xlsx"])
@pytest.mark.parametrize(
    "objects",
    [
        [{"engine": name} for name in "abc"],
        [Server(name) for name in "abc"],
        [lambda: 1, lambda: 2, lambda: 3],
        [checker(limit) for limit in range(3)],
        [functools.partial(max, limit) for limit in range(3)],
        [re.compile(name) for name in "abc"],
        [numpy.arange(size) for size in range(3)],
        [tcsat.Named(name, object()) for name in "abc"],
        [pytest.param(object(), id=name) for name in "abc"],
    ],
)
def test_frozen_tests_keep_their_objects(tmp_path: Path, objects: list[Any], format: str) -> None:
    first, second, added = objects
    old, path = saved(tmp_path, [first, second], format)
    for freeze in (path, old):
        new = tcsat.solve({"db": [added, second, first], "tls": [True, False]}, freeze=freeze)
        assert new.stats.frozen == len(old) == 4
        for before, after in zip(old, new):
            assert after["db"] is before["db"] and after["ID"] == before["ID"]


def test_a_saved_object_has_the_same_text_in_every_process() -> None:
    script = "import tcsat; print(tcsat.solve({'a': [{*'uvwxyz'}, {'k': [len, object()]}]}).dump())"
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(printed) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([object(), object()], None),
        ([json.loads], [pickle.loads, json.loads]),
        ([Server("a"), Server("b")], [Server("a"), Server("c")]),
    ],
)
def test_an_object_in_doubt_is_an_error(
    tmp_path: Path, before: list[Any], after: list[Any] | None
) -> None:
    _, path = saved(tmp_path, before)
    with pytest.raises(tcsat.InputError, match="seems to have become|tcsat.Named"):
        tcsat.solve({"db": after or before[::-1], "tls": [True, False]}, freeze=path)


def test_a_suite_that_holds_positions_still_opens(tmp_path: Path) -> None:
    (tmp_path / "old.csv").write_text("ID,db,tls\nT1,db1,TRUE\n")
    servers = [Server("a"), Server("b")]
    model = tcsat.Model({"db": servers, "tls": [True, False]}, "db[db1] -> tls[True]")
    with pytest.warns(tcsat.ModelWarning, match="only by position"):
        suite = model.solve(freeze=tmp_path / "old.csv")
    assert suite[0] == {"ID": "T1", "db": servers[1], "tls": True} and suite[0].id == "db1-True"


def test_naming_an_object_as_the_file_does_settles_it(tmp_path: Path) -> None:
    (tmp_path / "old.csv").write_text("ID,db\nT1,db0\n")
    values = [Server("new"), tcsat.Named("db0", Server("old"))]
    with pytest.raises(tcsat.InputError, match="same name"):
        tcsat.Model({"db": values})
    values[0] = tcsat.Named("new", values[0])
    suite = tcsat.solve({"db": values}, freeze=tmp_path / "old.csv")
    assert suite[0] == {"ID": "T1", "db": Server("old")}


@pytest.mark.parametrize(
    "change", [list.pop, list.reverse, lambda suite: suite[0].update(Notes="BUG-17")]
)
def test_a_change_to_a_suite_is_never_left_out_of_its_dump(change: Callable[[Any], object]) -> None:
    suite = tcsat.solve({"a": [1, 2]})
    change(suite)
    with pytest.raises(tcsat.InputError, match="has changed since"):
        suite.dump()


def test_a_suite_comes_back_from_a_data_frame() -> None:
    space = {
        "jobs": [1, 8, None],
        "tls": [True, False],
        "size": [10, 20],
        "name": ["a", None],
        "when": [datetime.datetime(2030, 1, 2, 3, 4), None],
    }
    model = tcsat.Model(space, "tls[False] >> size")
    suite = model.solve()
    frame = pandas.DataFrame(suite)
    for table in (frame, frame.to_dict("records"), frame.convert_dtypes()):
        assert model.verify(table)
        assert model.solve(freeze=table) == suite


def test_nan_beside_none_is_not_guessed() -> None:
    model = tcsat.Model({"ratio": [float("nan"), None, 1.5]})
    assert model.verify(model.solve())
    with pytest.raises(tcsat.InputError, match="nan or None"):
        model.verify(pandas.DataFrame(model.solve()))


def test_numpy_booleans_go_by_their_names() -> None:
    space = {"tls": numpy.array([True, False]), "jobs": numpy.arange(2)}
    model = tcsat.Model(space, ["tls[True] -> jobs[1]", lambda tls, jobs: tls | (jobs == 0)])
    assert [test.id for test in model.all_tests()] == ["True-1", "False-0"]
    assert model.verify([{"tls": True, "jobs": 1}, {"tls": False, "jobs": 0}])
