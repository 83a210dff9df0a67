"""From the text of a formula to the core's expression. Nothing in the text is ever executed."""

from __future__ import annotations

import ast
import functools
import math
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from gpuimg._base.arguments import PIXEL_TYPES
from gpuimg._base.errors import ArgumentError
from gpuimg._base.parsing import parsed_undisturbed
from gpuimg._core.map import Expression, operators

# Functions that the core's operators can express, in terms of the operands a, b and c.
_DERIVED = {
    "abs": "absolute(a)",
    "fabs": "absolute(a)",
    "positive": "float32(a)",
    "square": "a * a",
    "reciprocal": "1 / a",
    "sign": "where(a > 0, 1, where(a < 0, -1, absolute(a)))",
    "pow": "a ** b",
    "asin": "arcsin(a)",
    "acos": "arccos(a)",
    "atan": "arctan(a)",
    "atan2": "arctan2(a, b)",
    "fmin": "where(a != a, b, where(b != b, a, minimum(a, b)))",
    "fmax": "where(a != a, b, where(b != b, a, maximum(a, b)))",
    "round": "rint(a)",
    "min": "minimum(a, b)",
    "max": "maximum(a, b)",
    "clip": "minimum(maximum(a, b), c)",
    "degrees": f"a * {180 / math.pi}",
    "radians": f"a * {math.pi / 180}",
    "rad2deg": "degrees(a)",
    "deg2rad": "radians(a)",
    "less": "greater(b, a)",
    "less_equal": "greater_equal(b, a)",
    "isnan": "a != a",
    "isinf": "absolute(a) == inf",
    "isfinite": "absolute(a) < inf",
    "logical_not": "a == 0",
    "logical_and": "bool(a) & bool(b)",
    "logical_or": "bool(a) | bool(b)",
    "logical_xor": "bool(a) ^ bool(b)",
    "remainder": """rest = fmod(a, b)
where(rest == 0, copysign(0, b), where((rest < 0) != (b < 0), rest + b, rest))""",
    "floor_divide": """rest = fmod(a, b)
whole = rint((a - rest) / b) - (rest != 0 and (rest < 0) != (b < 0))
where(b == 0, a / b, where(whole == 0, copysign(0, a / b), whole))""",
}
_SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "remainder",
    ast.Pow: "power",
    ast.BitAnd: "bitwise_and",
    ast.BitOr: "bitwise_or",
    ast.BitXor: "bitwise_xor",
    ast.LShift: "left_shift",
    ast.RShift: "right_shift",
    ast.USub: "negative",
    ast.UAdd: "positive",
    ast.Invert: "invert",
    ast.Not: "logical_not",
    ast.And: "logical_and",
    ast.Or: "logical_or",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
    ast.Lt: "less",
    ast.LtE: "less_equal",
}
CONSTANTS = {"pi": math.pi, "inf": math.inf, "nan": math.nan}
_COORDINATES = ["ramp_x", "ramp_y", "ramp_z"]
_CORE = dict(operators()) | dict.fromkeys(PIXEL_TYPES, 1) | {"pixel_index": 0}
FUNCTIONS = frozenset([*_CORE, *_DERIVED, *_COORDINATES])
_Node: TypeAlias = tuple[str, tuple[int, ...], float]


class Formula(NamedTuple):
    expression: Expression
    operands: tuple[str, ...]
    """The names that it reads, in the order in which the expression takes them."""
    tables: frozenset[str]
    """Those that it indexes, and whose shape is therefore their own."""


@functools.lru_cache(maxsize=1024)
def parse(text: str) -> Formula:
    builder = _Builder()
    try:
        result = builder.statements(_syntax(text), {})
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
        raise ArgumentError(f"cannot read the expression {text[:200]!r}: {cause}") from None
    expression = Expression(_needed(builder.nodes[: result + 1]))
    return Formula(expression, tuple(builder.operands), frozenset(builder.tables))


def _needed(nodes: list[_Node]) -> list[_Node]:
    """Lines that the last one does not use become constants, which cost nothing."""
    used = {len(nodes) - 1}
    for place, (name, integers, _) in reversed(list(enumerate(nodes))):
        if place in used and name not in ("operand", "neighbour", "coordinate"):
            used.update(integers[name == "lookup" :])
    return [node if place in used else ("constant", (), 0.0) for place, node in enumerate(nodes)]


@functools.lru_cache(maxsize=64)
def _syntax(text: str) -> list[ast.stmt]:
    unindented = "\n".join(line.strip() for line in text.splitlines())
    return parsed_undisturbed(lambda: ast.parse(unindented)).body


class _Builder:
    """Each method adds nodes, and returns the index of the one that holds its value."""

    def __init__(self) -> None:
        self.nodes: list[_Node] = []
        self.operands: list[str] = []
        self.tables: set[str] = set()
        self._places: dict[tuple[str, tuple[int, ...], str], int] = {}

    def statements(self, body: list[ast.stmt], names: dict[str, int]) -> int:
        for statement in body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    names[name] = self.value(value, names)
                case ast.Expr(value=value) if statement is body[-1]:
                    return self.value(value, names)
                case _:
                    raise ValueError(f"{ast.unparse(statement)!r} is not of the form name = value")
        raise ValueError("it must end in a value")

    def value(self, node: ast.expr, names: Mapping[str, int]) -> int:
        def values(*children: ast.expr) -> list[int]:
            return [self.value(child, names) for child in children]

        match node:
            case ast.Constant(value=int() | float() as number):
                return self.node("constant", constant=float(number))
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return self.node("constant", constant=float(-number))
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.Name(id=name) if name in CONSTANTS:
                return self.node("constant", constant=CONSTANTS[name])
            case ast.Name(id=name):
                return self.node("operand", self.operand(name))
            case ast.Subscript(value=ast.Name(id=name), slice=index) if name not in names:
                self.tables.add(name)
                return self.node("lookup", self.operand(name), *values(index))
            case ast.UnaryOp(op=symbol, operand=operand):
                return self.call(_SYMBOLS[type(symbol)], *values(operand))
            case ast.BinOp(left=left, op=symbol, right=right) if type(symbol) in _SYMBOLS:
                return self.call(_SYMBOLS[type(symbol)], *values(left, right))
            case ast.BoolOp(op=symbol, values=terms):
                return self.joined(_SYMBOLS[type(symbol)], values(*terms))
            case ast.Compare(ops=symbols) if all(type(symbol) in _SYMBOLS for symbol in symbols):
                terms_ = values(node.left, *node.comparators)
                links = zip(symbols, terms_, terms_[1:], strict=False)
                return self.joined(
                    "logical_and", [self.call(_SYMBOLS[type(s)], a, b) for s, a, b in links]
                )
            case ast.IfExp(test=condition, body=chosen, orelse=other):
                return self.call("where", *values(condition, chosen, other))
            case ast.Call(func=ast.Name(id="neighbour"), args=[ast.Name(id=name), x, y, z]):
                offsets = [ast.literal_eval(offset) for offset in (x, y, z)]
                if name in names or not all(type(n) is int and abs(n) <= 1 for n in offsets):
                    raise ValueError("neighbour() takes an image, and -1, 0 or 1 for x, y and z")
                return self.node("neighbour", self.operand(name), *offsets)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self.call(name, *values(*arguments))
        raise ValueError(f"{ast.unparse(node)!r} is not allowed in it")

    def joined(self, function: str, terms: list[int]) -> int:
        return functools.reduce(functools.partial(self.call, function), terms)

    def call(self, function: str, *arguments: int) -> int:
        if function not in FUNCTIONS:
            raise ValueError(f"there is no {function}(), only {', '.join(sorted(FUNCTIONS))}")
        if len(arguments) != (wanted := _arity(function)):
            raise ValueError(f"{function}() takes {wanted} arguments, not {len(arguments)}")
        if function in _DERIVED:
            names = dict(zip("abc", arguments, strict=False))
            return self.statements(_syntax(_DERIVED[function]), names)
        if function in _COORDINATES:
            return self.node("coordinate", _COORDINATES.index(function))
        return self.node(function, *arguments)

    def operand(self, name: str) -> int:
        if name not in self.operands:
            self.operands.append(name)
        return self.operands.index(name)

    def node(self, name: str, *integers: int, constant: float = 0.0) -> int:
        place = self._places.setdefault((name, integers, constant.hex()), len(self.nodes))
        if place == len(self.nodes):
            self.nodes.append((name, integers, constant))
        return place


def _arity(function: str) -> int:
    if function not in _DERIVED:
        return _CORE.get(function, 0)
    nodes = (node for statement in _syntax(_DERIVED[function]) for node in ast.walk(statement))
    return len({node.id for node in nodes if isinstance(node, ast.Name)} & {"a", "b", "c"})
