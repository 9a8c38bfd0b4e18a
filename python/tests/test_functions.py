"""Rules that are functions, and the warnings that follow from rules."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Mapping
from typing import Any

import pytest

import tcsat

PLANS = {"tier": ["free", "team", "firm"], "sso": [True, False], "seats": [1, 50]}


def forgets_to_return(tier: str, sso: bool) -> Any:
    if tier == "free":
        return not sso


async def is_awaited(tier: str) -> bool:
    return False


def yields(tier: str) -> Any:
    yield False


@pytest.mark.parametrize(
    "rule", [forgets_to_return, is_awaited, yields, lambda row: row["sso"] or None]
)
def test_a_rule_that_gives_no_answer_is_an_error(rule: Callable[..., Any]) -> None:
    with pytest.raises(tcsat.InputError, match="returned .* True or False"):
        tcsat.solve(PLANS, rule)


@pytest.mark.parametrize(
    "rule",
    [
        lambda row: not (row.get("tier") == "free" and row.get("sso") is True),
        lambda row: row[:2] != ["free", True],
        lambda row: dict(row) not in [{"tier": "free", "sso": True, "seats": n} for n in (1, 50)],
        lambda **row: not (row["tier"] == "free" and row["sso"]),
        lambda tier, **rest: tier != "free" or not rest["sso"],
    ],
)
def test_a_rule_may_take_the_whole_row(rule: Callable[..., bool]) -> None:
    suite = tcsat.solve(PLANS, rule)
    assert len(suite) in (6, 7)
    assert tcsat.Model(PLANS, "tier[free] -> sso[False]").verify(suite)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda row: row.get("teir") != "free", "reads 'teir'"),
        (lambda row: row["sso"] or "teir" in row, "reads 'teir'"),
        (lambda teir: teir != "free", "takes `teir`"),
        (lambda teir: teir[0] != "f", "takes `teir`"),
        (lambda plan: plan != "free", "takes `plan`"),
        (lambda users: users > 1, "takes `users`"),
        (lambda tier, seat: True, "takes `seat`"),
    ],
)
def test_a_misspelt_name_never_switches_a_rule_off(rule: Callable[..., bool], message: str) -> None:
    with pytest.raises(tcsat.InputError, match=message):
        tcsat.solve(PLANS, rule)


def test_only_what_a_row_rule_reads_counts_towards_the_limit() -> None:
    wide = {f"p{position}": range(4) for position in range(30)}
    model = tcsat.Model(wide, lambda row: row["p3"] != 2 or row["p29"] == 1)
    assert tcsat.diff(model, tcsat.Model(wide, "p3[2] -> p29[1]"))
    for rule in [lambda row: sum(row.values()) > 3, lambda **row: True]:
        with pytest.raises(tcsat.InputError, match="split it into a function for each condition"):
            tcsat.Model(wide, rule)


@pytest.mark.parametrize("seed", range(20))
def test_a_row_rule_sees_skips_and_allows_just_what_it_says(seed: int) -> None:
    space = {name: range(3) for name in "abcd"}
    skips = "a[0] >> b\nd[1] >> c"
    answers = random.Random(seed)
    table = {
        cells: answers.random() < 0.7 for cells in itertools.product([0, 1, 2, None], repeat=3)
    }

    def rule(row: Mapping[str, Any]) -> bool:
        return row["d"] == 2 or table[row["a"], row["b"], row["c"]]

    expected = [test for test in tcsat.Model(space, skips).all_tests() if rule(test)]
    assert tcsat.Model(space, [rule, skips]).all_tests() == expected
    assert tcsat.Model(space, [skips, lambda **row: rule(row)]).all_tests() == expected


def test_a_list_of_lists_gives_lists() -> None:
    model = tcsat.Model([["zip", "xz"], [1, 9]], lambda row: len(row) < 2 or row != ["xz", 9])
    suite = model.solve(ids=True)
    assert sorted(suite) == [["xz", 1], ["zip", 1], ["zip", 9]]
    assert model.verify([tuple(row) for row in suite]) and not model.verify([["xz", 9]]).valid
    assert model.solve(freeze=suite[1:])[0].texts["ID"] == "T2"
    with pytest.raises(tcsat.InputError, match="pass them to `dict`"):
        tcsat.solve(list(PLANS.items()))


def test_warnings_reach_the_callers_line() -> None:
    model = tcsat.Model(PLANS, lambda tier: tier != "free")
    with pytest.warns(tcsat.ModelWarning, match=r"^no valid test has tier\[free\]") as caught:
        tcsat.solve(model)
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(tcsat.ModelWarning, match="test 1 is not valid, and is dropped"):
        model.reduce([{"tier": tier, "sso": True, "seats": 1} for tier in ("free", "team")])
    with pytest.warns(tcsat.ModelWarning):
        tcsat.Model.parse('A: 1, 2\nB: x, y\nIF [A] = 3 THEN [B] = "x";\n', "pict")
