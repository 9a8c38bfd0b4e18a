"""Rules that are functions. Each becomes a table of its answers."""

from __future__ import annotations

import ast
import difflib
import inspect
import itertools
import linecache
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ._errors import InputError
from ._native import MOST_TABULATED, MOST_TABULATED_PARAMETERS
from ._space import Space
from ._watched import Reads, WatchedList, WatchedMapping

Function = Callable[..., object]
#: A name; the position of each parameter that is read, with whether its skip is asked about too;
#: and what gives an answer for each of their combinations.
Tabulated = tuple[str, list[tuple[int, bool]], Callable[[], list[bool]]]

_Kind = inspect.Parameter
_ROW_NAMES = ("row", "case", "test", "values", "params")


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


def _name(function: Function, arguments: list[str]) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    source = _lambda_source(function) if name == "<lambda>" else None
    return source or f"{name}({', '.join(arguments)})"


def _ask(name: str, call: Callable[[], object], shown: Callable[[], object]) -> bool:
    """`shown` gives the values that were asked about, for a message."""
    try:
        answer = call()
        is_allowed = bool(answer)
    except Exception as error:
        raise InputError(f"`{name}` raised {error!r} for {shown()}") from error
    # None is most often a forgotten `return`, which would forbid the values without a word.
    if answer is None or inspect.isgenerator(answer) or inspect.isawaitable(answer):
        if inspect.iscoroutine(answer):
            answer.close()
        raise InputError(
            f"`{name}` returned {answer!r} for {shown()}; a rule returns True or False on every path"
        )
    return is_allowed


def tabulated(
    function: Function, space: Space, skippable: Callable[[], Collection[str]]
) -> Tabulated:
    if not callable(function):
        raise InputError(f"a rule is a text or a function, and {function!r} is neither")
    arguments = list(inspect.signature(function).parameters.values())
    takes_all = any(argument.kind is _Kind.VAR_KEYWORD for argument in arguments)
    named = [
        argument
        for argument in arguments
        if argument.name in space and argument.kind not in (_Kind.VAR_KEYWORD, _Kind.VAR_POSITIONAL)
    ]
    unknown = [
        argument
        for argument in arguments
        if argument not in named
        and argument.default is _Kind.empty
        and argument.kind is not _Kind.VAR_KEYWORD
    ]
    if not named and len(unknown) == 1 and _stands_for_a_row(unknown[0], space):
        return _RowRule(function, unknown[0].name, space, skippable()).tabulated()

    scope = list(space) if takes_all else [argument.name for argument in named]
    name = _name(function, scope)
    if unknown:
        raise _unknown_argument(name, str(unknown[0]), space)
    by_position = [argument.name for argument in named if argument.kind is _Kind.POSITIONAL_ONLY]
    choices = _choices(space, skippable() if takes_all else ())

    def answer(values: tuple[Any, ...]) -> bool:
        keywords = dict(zip(scope, values))
        leading = [keywords.pop(parameter) for parameter in by_position]
        return _ask(name, lambda: function(*leading, **keywords), lambda: dict(zip(scope, values)))

    def table() -> list[bool]:
        lists = [choices[parameter] for parameter in scope]
        return [answer(values) for values in itertools.product(*lists)]

    return name, _native_scope(scope, space, choices), table


def _stands_for_a_row(argument: inspect.Parameter, space: Space) -> bool:
    """An argument that is spelt much like a parameter is taken for a slip."""
    if argument.kind not in (_Kind.POSITIONAL_ONLY, _Kind.POSITIONAL_OR_KEYWORD):
        return False
    parameters = [parameter.lower() for parameter in space]
    is_slip = difflib.get_close_matches(argument.name.lower(), parameters, cutoff=0.75)
    return argument.name in _ROW_NAMES or not is_slip


def _unknown_argument(name: str, argument: str, space: Space) -> InputError:
    return InputError(f"`{name}` takes `{argument}`, and the parameters are {', '.join(space)}")


def _choices(space: Space, skippable: Collection[str]) -> dict[str, list[Any]]:
    """What each parameter can be. A skip is None, and comes last."""
    return {
        parameter: [*values.objects, None] if parameter in skippable else values.objects
        for parameter, values in space.items()
    }


def _native_scope(
    scope: list[str], space: Space, choices: Mapping[str, list[Any]]
) -> list[tuple[int, bool]]:
    positions = {parameter: position for position, parameter in enumerate(space)}
    return [(positions[name], len(choices[name]) > len(space[name].all)) for name in scope]


class _RowRule:
    """A function that takes a whole test. Only the parameters that it reads are varied."""

    def __init__(
        self, function: Function, argument: str, space: Space, skippable: Collection[str]
    ) -> None:
        self._function = function
        self._argument = argument
        self._space = space
        self._name = _name(function, [argument])
        self._choices = _choices(space, skippable)
        self._parameters = list(space)

    def tabulated(self) -> Tabulated:
        scope: list[str] = []
        answers: list[bool] = []
        # Past the limits there are no answers, and the native module says why.
        while self._is_within_limits(scope):
            answers, further = self._answers(scope)
            if not further:
                break
            scope = [name for name in self._parameters if name in scope or name in further]
        # It must have meant one parameter, and misspelt that.
        if not scope:
            raise _unknown_argument(self._name, self._argument, self._space)
        return self._name, _native_scope(scope, self._space, self._choices), lambda: answers

    def _is_within_limits(self, scope: list[str]) -> bool:
        count = math.prod(len(self._choices[parameter]) for parameter in scope)
        return count <= MOST_TABULATED and len(scope) <= MOST_TABULATED_PARAMETERS

    def _answers(self, scope: list[str]) -> tuple[list[bool], set[str]]:
        """It stops once the function reads a parameter outside the scope, and returns those too."""
        test = {parameter: choices[0] for parameter, choices in self._choices.items()}
        answers = []
        for values in itertools.product(*(self._choices[parameter] for parameter in scope)):
            test.update(zip(scope, values))
            reads = Reads(test, self._parameters)
            answers.append(self._answer(reads))
            further = set(reads.values).difference(scope)
            if further:
                return [], further
        return answers, set()

    def _answer(self, reads: Reads) -> bool:
        row = WatchedList(reads) if self._space.is_positional else WatchedMapping(reads)
        try:
            return _ask(self._name, lambda: self._function(row), lambda: reads.values)
        except InputError as error:
            if reads.values or reads.unknown:
                raise
            raise _unknown_argument(self._name, self._argument, self._space) from error
        finally:
            # `row.get("misspelt")` raises nothing, and would switch the rule off.
            if reads.unknown:
                raise InputError(
                    f"`{self._name}` reads {reads.unknown[0]!r}, "
                    f"and the parameters are {', '.join(self._space)}"
                )
