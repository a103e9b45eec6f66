"""Belief networks in the Bayesian Interchange Format."""

import math
import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Floats
from algorithms.core.data.belief_network import Network, Variable
from algorithms.core.show.text import counted, exact, number
from orebench.files import limits
from orebench.files.options import Reading, quoted

_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_START = re.compile(rf"(?>\s|{_COMMENT})*+(?:network|variable)\s[^{{,;]{{0,200}}\{{", re.DOTALL)
_WORD = r'(?:[^\s{}()\[\]|,;"/]|/(?![/*]))+'
_TOKEN = re.compile(rf'{_COMMENT}|"[^"\n]*"|{_WORD}|[^\s,]', re.DOTALL)
_MARKS = frozenset('{}()[]|;"')
_ROUNDING = 0.011
_MOST_PARENTS = 30


def is_bif(text: str) -> bool:
    return bool(_START.match(text))


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = (m for m in _TOKEN.finditer(text) if not m[0].startswith(("//", "/*")))
        self._next = next(self._matches, None)
        self.position = 0

    def peek(self) -> str:
        return self._next[0] if self._next else ""

    def take(self) -> str:
        if self._next is None:
            raise self.refusal("the file ends in the middle of a block. It may be cut short")
        stop_if_cancelled()
        taken, self._next = self._next, next(self._matches, None)
        self.position = taken.start()
        return taken[0]

    def expect(self, *wanted: str) -> str:
        if (token := self.take()).lower() not in wanted:
            raise self.refusal(f"{quoted([token])} stands where {quoted(wanted[:1])} is expected")
        return token.lower()

    def words(self, *ends: str) -> list[str]:
        """Up to one of `ends`, which is left to be taken."""
        found = []
        while self.peek() not in ends:
            if self.peek() in _MARKS:
                self.expect(*ends)
            found.append(self.take().strip('"'))
        return found

    def skip_through(self, end: str) -> None:
        while self.take() != end:
            pass

    def refusal(self, problem: str) -> Refusal:
        return Refusal(f"Line {self._text.count(chr(10), 0, self.position) + 1:,}: {problem}.")


def read_bif(text: str, reading: Reading) -> Network:
    tokens = _Tokens(text)
    states: dict[str, tuple[str, ...]] = {}
    variables: dict[str, Variable] = {}
    room = limits.MOST_PROBABILITIES
    while tokens.peek():
        block = tokens.expect("variable", "probability", "network")
        if block == "network":
            tokens.skip_through("}")
        elif block == "variable":
            name = " ".join(tokens.words("{"))
            if name in states or not name:
                raise tokens.refusal(f"the variable {quoted([name])} needs a name of its own")
            states[name] = _states(tokens)
        else:
            variable = _probability(tokens, states, room, reading)
            if variable.name in variables:
                raise tokens.refusal(f"{quoted([variable.name])} is given a second table")
            variables[variable.name] = variable
            room -= variable.table.size
    if not states:
        raise Refusal("The network declares no variables.")
    if absent := [name for name in states if name not in variables]:
        raise Refusal(f"There is no probability table for {quoted(absent)}. Add one for each.")
    try:
        TopologicalSorter({name: v.parents for name, v in variables.items()}).prepare()
    except CycleError as error:
        raise Refusal(f"The arcs form a cycle through {quoted(error.args[1][1:])}.") from None
    return Network(tuple(variables[name] for name in states))


def _states(tokens: _Tokens) -> tuple[str, ...]:
    states: list[str] = []
    tokens.expect("{")
    while (entry := tokens.expect("type", "property", "}")) != "}":
        if entry == "property":
            tokens.skip_through(";")
            continue
        tokens.expect("discrete")
        tokens.expect("[")
        size = tokens.take()
        tokens.expect("]")
        tokens.expect("{")
        states = tokens.words("}")
        tokens.expect("}")
        if tokens.peek() == ";":
            tokens.take()
        if size != str(len(set(states))) or size != str(len(states)):
            raise tokens.refusal(f"the variable should list {size[:9]} different states")
    if not states:
        raise tokens.refusal("the variable has no states")
    return tuple(states)


def _probability(
    tokens: _Tokens, states: dict[str, tuple[str, ...]], room: int, reading: Reading
) -> Variable:
    tokens.expect("(")
    names = tokens.words(")", "|")
    if tokens.take() == "|":
        names += tokens.words(")")
        tokens.take()
    if unknown := [name for name in names if name not in states]:
        raise tokens.refusal(f"{quoted(unknown)} is not declared as a variable above")
    if not names or len(set(names)) < len(names):
        raise tokens.refusal("a table is for one variable, and names each of its parents once")
    name, *parents = names
    shape = tuple(len(states[each]) for each in (*parents, name))
    if math.prod(shape) > room or len(parents) > _MOST_PARENTS:
        raise tokens.refusal(
            f"Orebench reads at most {limits.MOST_PROBABILITIES:,} probabilities, "
            f"and {_MOST_PARENTS} parents of a variable"
        )
    table = _entries(tokens, shape, [states[parent] for parent in parents])
    sums = table.sum(axis=-1, keepdims=True)
    if np.isnan(sums).any():
        raise tokens.refusal(f"the table of {quoted([name])} lacks a row")
    worst = float(sums.flat[np.argmax(abs(sums - 1))])
    if abs(worst - 1) > _ROUNDING:
        raise tokens.refusal(f"probabilities of {quoted([name])} add up to {number(worst)}, not 1")
    if abs(worst - 1) > 1e-6:
        reading.note("Rows of rounded probabilities were scaled to add up to 1.")
    table = np.where(abs(sums - 1) > 1e-12, table / sums, table)
    return Variable(name, states[name], tuple(parents), table)


def _entries(tokens: _Tokens, shape: tuple[int, ...], parents: list[tuple[str, ...]]) -> Floats:
    table, default = np.full(shape, np.nan), np.full(shape[-1], np.nan)
    tokens.expect("{")
    while (entry := tokens.expect("table", "(", "default", "property", "}")) != "}":
        if entry == "property":
            tokens.skip_through(";")
        elif entry == "table":
            # The variable's own state changes slowest here, and the last parent's fastest.
            listed = _numbers(tokens, table.size).reshape(shape[-1], *shape[:-1])
            table[...] = np.moveaxis(listed, 0, -1)
        elif entry == "default":
            default = _numbers(tokens, shape[-1])
        else:
            given = tokens.words(")")
            tokens.take()
            if len(given) != len(parents) or not all(map(tuple.__contains__, parents, given)):
                raise tokens.refusal(f"{quoted([', '.join(given)])} is not one state per parent")
            table[tuple(map(tuple.index, parents, given))] = _numbers(tokens, shape[-1])
    return np.where(np.isnan(table), default, table)


def _numbers(tokens: _Tokens, count: int) -> Floats:
    words = tokens.words(";")
    tokens.take()
    try:
        values = np.array(list(map(float, words)))
    except ValueError:
        values = np.empty(0)
    if len(values) != count or not ((values >= 0) & (values <= 1)).all():
        raise tokens.refusal(f"this row needs {counted(count, 'number')} from 0 to 1")
    return values


def bif_lines(network: Network) -> Iterator[str]:
    def word(text: str) -> str:
        if '"' in text or "\n" in text:
            raise Refusal(f"BIF cannot hold the name {quoted([text])}. Remove its quotation mark.")
        return text if re.fullmatch(_WORD, text) else f'"{text}"'

    states = {v.name: list(map(word, v.states)) for v in network.variables}
    yield "network unknown {\n}"
    for name, own in states.items():
        yield f"variable {word(name)} {{"
        yield f"  type discrete [ {len(own)} ] {{ {', '.join(own)} }};\n}}"
    for variable in network.variables:
        parents = f" | {', '.join(map(word, variable.parents))}" if variable.parents else ""
        yield f"probability ( {word(variable.name)}{parents} ) {{"
        for row in np.ndindex(variable.table.shape[:-1]):
            given = ", ".join(states[p][i] for p, i in zip(variable.parents, row, strict=True))
            start = f"({given})" if row else "table"
            yield f"  {start} {', '.join(map(exact, variable.table[row]))};"
        yield "}"
