"""A suite as the cases of a pytest function."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ._errors import InputError
from ._model import Model, Path, Rules, as_model
from ._space import Space

_Target = TypeVar("_Target", bound=Callable[..., Any])


def _identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_").lower()


def _arguments(target: Callable[..., Any]) -> list[str]:
    """Of a class, those that all of its tests take."""
    if not inspect.isclass(target):
        return list(inspect.signature(target).parameters)
    tests = [own for name, own in inspect.getmembers(target, callable) if name.startswith("test")]
    lists = [_arguments(test) for test in tests] or [[]]
    return [name for name in lists[0] if all(name in others for others in lists)]


def _columns(model: Model, target: Callable[..., Any]) -> dict[str, str]:
    """For each argument that is no fixture, the parameter or output that it takes."""
    names, taken = [*model.parameters, *model.outputs], {}
    for argument in _arguments(target):
        alike = [name for name in names if _identifier(name) == argument]
        if argument not in names and len(alike) > 1:
            raise InputError(f"the argument `{argument}` could be any of {alike}")
        if argument in names or alike:
            taken[argument] = argument if argument in names else alike[0]
    return taken


def parametrize(
    source: Model | Path | Space, rules: Rules = (), **options: Any
) -> Callable[[_Target], _Target]:
    """Runs the decorated test once for each test of the suite. The options are `Model.solve`'s."""
    import pytest

    if options.get("time_limit") is not None:
        raise InputError("a time limit could give each pytest worker other cases; use `effort`")

    def decorate(target: _Target) -> _Target:
        found = source
        if isinstance(source, (str, os.PathLike)):
            beside = os.path.join(os.path.dirname(inspect.getfile(inspect.unwrap(target))), source)
            found = beside if os.path.exists(beside) else source
        model = as_model(found, rules)
        columns = _columns(model, target)
        takes_case = "case" in _arguments(target) and "case" not in columns
        left_out = [name for name in model.parameters if name not in columns.values()]
        if left_out and not takes_case:
            names = ", ".join(left_out)
            raise InputError(f"`{target.__name__}` does not take {names}; add that, or `case`")
        cases = [
            pytest.param(*[test[own] for own in columns.values()], *[test] * takes_case, id=test.id)
            for test in model.solve(**options)
        ]
        mark = pytest.mark.parametrize([*columns, *["case"] * takes_case], cases)
        return cast(_Target, mark(target))

    return decorate
