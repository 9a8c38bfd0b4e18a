"""A suite as the cases of a pytest function."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ._errors import InputError, ModelWarning, NoResultError
from ._model import Model, Rules, Source, as_model, listed_rules
from ._space import Value
from ._tables import is_path

if TYPE_CHECKING:
    from ._suite import Test

_Target = TypeVar("_Target", bound=Callable[..., Any])

# With one of these options, the user has chosen the number of cases.
_BUDGETS = ("max_tests", "tests", "coverage", "exhaustive")


def parametrize(
    source: Model | Source,
    rules: Rules = (),
    *,
    indirect: bool | Sequence[str] = False,
    ids: bool | Iterable[object] | Callable[[Any], object] | None = None,
    scope: str | None = None,
    **options: Any,
) -> Callable[[_Target], _Target]:
    """Runs the decorated test once for each test of the suite.

    `indirect`, `ids` and `scope` are pytest's, and the other options are `Model.solve`'s.
    """
    import pytest

    from ._cases import Cases

    if options.get("time_limit") is not None:
        raise InputError("a time limit could give each pytest worker other cases; use `effort`")
    # One decorator may serve several tests, and an iterator would serve only the first.
    rules = listed_rules(rules)
    if isinstance(ids, bool):
        options["ids"] = ids
        ids = None

    def decorate(target: _Target) -> _Target:
        model = as_model(_beside(target, source), rules)
        solving = {**options, "freeze": _beside(target, options.get("freeze"))}
        tests = list(model.solve(**solving))
        tests += _stand_ins(model, tests, solving)
        cases = Cases(model, tests, indirect, ids)
        cases.bind(target)
        mark = pytest.mark.parametrize(
            cases.names, cases, indirect=cases.indirect, ids=cases.ids, scope=cast(Any, scope)
        )
        return cast(_Target, mark(target))

    return decorate


def _beside(target: Callable[..., Any], source: Any) -> Any:
    """A path is sought beside the test's own file first. Anything else stays as it is."""
    if not is_path(source):
        return source
    beside = os.path.join(os.path.dirname(inspect.getfile(inspect.unwrap(target))), source)
    return beside if os.path.exists(beside) else source


def _proves_nothing(value: Value) -> bool:
    """Whether its marks may keep a case from running, or excuse its failure."""
    for mark in value.marks:
        conditions = [mark.kwargs["condition"]] if "condition" in mark.kwargs else mark.args
        applies = not conditions or any(conditions)
        if mark.name == "skip" or (mark.name in ("skipif", "xfail") and applies):
            return True
    return False


def _stand_ins(model: Model, tests: list[Test], options: dict[str, Any]) -> list[Test]:
    """More tests, for the combinations of other values that only skipped cases would hold."""
    marked = [
        (parameter, value.name)
        for parameter, values in model._space.items()
        for value in values.all
        if _proves_nothing(value)
    ]
    if not marked or any(options.get(budget) for budget in _BUDGETS):
        return []
    running = [
        test for test in tests if all(test.texts[parameter] != name for parameter, name in marked)
    ]
    where = options.get("where", ())
    statements = [where] if isinstance(where, str) else list(where)
    statements += [f"not {model._design.statement(*value)}" for value in marked]
    narrowed = {**options, "where": statements, "freeze": [*map(model._inputs, running)]}
    for option in ("ids", "rename", "removed"):
        narrowed.pop(option, None)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ModelWarning)
            return model.solve(**narrowed)[len(running) :]
    except NoResultError:
        # Every valid test has such a value.
        return []
