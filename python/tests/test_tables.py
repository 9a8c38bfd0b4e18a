"""Suites that Python reads from files: their shape, their spellings, and renames."""

from decimal import Decimal

import pytest

import tcsat


def test_the_shape_of_a_table_can_be_settled(tmp_path):
    table = tmp_path / "suite.csv"
    table.write_text(",R1,R2\nA,x,y\nB,1,2\n")
    with pytest.raises(tcsat.InputError, match="(?s)tests in columns.*`header_column=1`"):
        tcsat.infer(table)
    assert "A: x, y\nB: 1, 2\n" in tcsat.infer(table, header_column=1)

    table.write_text("x,1\ny,2\nTotal,3\n")
    model = tcsat.Model({"A": ["x", "y"], "B": [1, 2]}, no_header=True, doubtful_rows="skip")
    assert model.solve(freeze=table)[:2] == [{"A": "x", "B": 1}, {"A": "y", "B": 2}]


def test_a_cell_keeps_its_spelling_and_gives_its_object(tmp_path):
    table = tmp_path / "suite.csv"
    table.write_text("tls\nTRUE\nFALSE\n")
    suite = tcsat.solve({"tls": [True, False]}, freeze=table)
    assert [test["tls"] for test in suite] == [True, False]
    assert suite.dump("csv") == table.read_bytes()


def test_a_rename_is_no_difference():
    old, new = tcsat.Model({"A": ["x", "y"]}), tcsat.Model({"B": ["x", "z"]})
    for pair in [(old, new), (old.solve(), new.solve())]:
        assert tcsat.diff(*pair, rename={"A": "B", "y": "z"})
        assert not tcsat.diff(*pair, rename={"A": "B"})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["1", "2"], ["1", "2", 1]),
        ([Decimal("1.5"), 1.5], [1.5, Decimal("1.5")]),
        (["3.1", "3.9"], ["3.10", "3.9"]),
        (["get", "put"], ["GET", "put"]),
    ],
)
def test_a_frozen_test_never_gets_a_value_that_only_prints_alike(tmp_path, old, new):
    saved = tmp_path / "suite.json"
    saved.write_bytes(tcsat.solve({"v": old}).dump("json"))
    with pytest.raises(tcsat.InputError):
        tcsat.solve({"v": new}, freeze=saved)


def test_a_number_and_its_text_are_told_apart_in_a_suite_that_holds_both(tmp_path):
    saved = tmp_path / "suite.json"
    old = tcsat.solve({"v": [1, "1"]})
    saved.write_bytes(old.dump("json"))
    assert tcsat.solve({"v": ["1", 1]}, freeze=saved) == old
