"""The atoms of the rule files, read from their tokens: clingo's syntax trees take seconds."""

import re
from itertools import count
from typing import NamedTuple

_TOKEN = re.compile(r'%.*|"(?:[^"\\]|\\.)*"|[#@]?\w+|:-|\.\.|[!<>]=|\S|\n')
_COMPARISONS = {"=", "!=", "<", "<=", ">", ">="}
# What follows these is a term, up to the next colon.
_BEFORE_TERMS = {"#show", "#count", "#min", "#max", "#sum"}
_rules = count()


class Atom(NamedTuple):
    name: str
    args: tuple[str, ...]  # as written, without white space
    is_head: bool
    file: str
    line: int
    rule: int
    step: str  # its `#program`

    @property
    def signature(self):
        return self.name, len(self.args)


def atoms_in(file, text):
    tokens, lines, line = [], [], 1
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token[0] != "%":
            tokens.append(token)
            lines.append(line)
    at, rule, is_head, in_terms, in_aggregate = 0, next(_rules), True, False, False
    step = "base"
    while at < len(tokens):
        token, end = tokens[at], at + 1
        if token in ("#program", "#defined", "["):
            step = tokens[end] if token == "#program" else step
            end = tokens.index("]" if token == "[" else ".", at) + 1
        elif token == ".":
            rule, is_head, in_terms = next(_rules), True, False
        elif token in (":-", ":") or token[0] == "#":
            is_head, in_terms = False, token in _BEFORE_TERMS
            in_aggregate |= in_terms
        elif token in (";", "}"):
            in_aggregate &= token == ";"
            in_terms = in_aggregate
        elif token == "(":
            end = _arguments(tokens, at)[1]
        elif token[0].islower() and token != "not":
            pool, end = _arguments(tokens, end) if tokens[end] == "(" else ([()], end)
            if not in_terms and _COMPARISONS.isdisjoint((tokens[at - 1], tokens[end])):
                for args in pool:
                    yield Atom(token, args, is_head, file, lines[at], rule, step)
        in_aggregate &= token != "."
        at = end


def _arguments(tokens, start):
    """The alternatives between a bracket and its partner, and where that ends."""
    pool, depth = [[""]], 0
    for at in count(start + 1):
        token = tokens[at]
        depth += (token == "(") - (token == ")")
        if depth < 0:
            return list(map(tuple, pool)), at + 1
        if not depth and token == ";":
            pool.append([""])
        elif not depth and token == ",":
            pool[-1].append("")
        else:
            pool[-1][-1] += token
