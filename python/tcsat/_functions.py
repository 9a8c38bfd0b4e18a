"""Rules that are functions."""

from __future__ import annotations

import ast
import inspect
import itertools
import linecache
from collections.abc import Callable, Mapping
from typing import Any

from ._errors import InputError
from ._space import Values

Function = Callable[..., object]


def _lambda_source(function: Function) -> str | None:
    code = function.__code__
    source = "".join(linecache.getlines(code.co_filename))
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError:
        return None
    arguments = list(code.co_varnames[: code.co_argcount])
    found = [
        node
        for node in nodes
        if isinstance(node, ast.Lambda)
        and node.lineno == code.co_firstlineno
        and [argument.arg for argument in node.args.args] == arguments
    ]
    return ast.unparse(found[0]) if len(found) == 1 else None


def _name(function: Function, scope: list[str]) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    source = _lambda_source(function) if name == "<lambda>" else None
    return source or f"{name}({', '.join(scope)})"


def tabulated(
    function: Function, space: Mapping[str, Values]
) -> tuple[str, list[int], Callable[[], list[bool]]]:
    """Its name, the parameters that it reads, and what asks it about each of their combinations."""
    if not callable(function):
        raise InputError(f"a rule is a text or a function, and {function!r} is neither")
    arguments = inspect.signature(function).parameters.values()
    scope = [argument.name for argument in arguments if argument.name in space]
    name = _name(function, scope)
    for argument in arguments:
        if argument.name not in space and argument.default is argument.empty:
            known = ", ".join(space)
            raise InputError(f"`{name}` takes `{argument}`, and the parameters are {known}")
    by_position = sum(own.kind is own.POSITIONAL_ONLY and own.name in space for own in arguments)

    def answer(values: tuple[Any, ...]) -> bool:
        try:
            keywords = dict(zip(scope[by_position:], values[by_position:]))
            return bool(function(*values[:by_position], **keywords))
        except Exception as error:
            raise InputError(f"`{name}` raised {error!r} for {dict(zip(scope, values))}") from error

    def table() -> list[bool]:
        lists = [space[parameter].objects.values() for parameter in scope]
        return [answer(values) for values in itertools.product(*lists)]

    positions = list(space)
    return name, [positions.index(parameter) for parameter in scope], table
