"""The small slips that can be made at one place in a function's syntax tree."""

import ast
import copy
import re
from collections.abc import Iterator, Sequence
from typing import Any

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
TWINS = [
    ("sum", "mean"),
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("argsort", "sort"),
    ("any", "all"),
    ("log", "exp"),
    ("ones", "zeros"),
    ("reduce_sum", "reduce_mean"),
    ("reduce_max", "reduce_min"),
    ("log_sigmoid", "sigmoid"),
    ("assign", "assign_add"),
    ("relu", "linear"),
]
TWIN = dict(TWINS) | {b: a for a, b in TWINS}
MISTAKEN_FOR = {
    "sum": ["prod", "max"],
    "mean": ["median"],
    "max": ["mean", "sum", "argmax"],
    "min": ["mean", "argmin"],
    "argmin": ["min"],
    "argmax": ["max"],
    "log": ["log2", "log10", "log1p"],
    "log1p": ["log"],
    "sin": ["cos"],
    "var": ["std"],
    "std": ["var"],
    "reduce_max": ["reduce_mean", "reduce_sum"],
    "assign_add": ["assign_sub"],
}
TURNS = {
    "[:1]": "stopped after one turn",
    "[:-1]": "left out its last turn",
    "[1:]": "left out its first turn",
}
# What may stand where the value x should.
DISTORTIONS = ["x ** 2", "x ** 0.5", "2 * x", "x / 2", "-x", "abs(x)", "1 - x", "x + 1", "x - 1"]
DISTORTIONS += ["1 / x", "x.T"]


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def replacements(node: Any, parameters: Sequence[str]) -> Iterator[ast.AST]:
    """Another operator, axis, constant or name, or a term left out."""
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
        case ast.AugAssign(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield ast.Pass()
        case ast.BoolOp(op=op, values=values):
            yield from (changed(node, op=other()) for other in OPERATORS[type(op)])
            yield from values
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.parse(repr(value - 1), mode="eval").body)
        case ast.Constant(value=str(value)) if value in TWIN:
            yield ast.Constant(TWIN[value])
        case ast.Attribute(attr="T", value=value):
            yield value
        case ast.Attribute(attr=name) if name in TWIN:
            yield changed(node, attr=TWIN[name])
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            yield ast.Name(parameters[parameters.index(name) - 1], ast.Load())
        case ast.Name(id="min" | "max" | "any" | "all" as name, ctx=ast.Load()):
            yield ast.Name(TWIN[name], ast.Load())
        case ast.Call(func=func, args=args, keywords=keywords):
            for dropped in keywords:
                yield changed(node, keywords=[k for k in keywords if k is not dropped])
            if args:
                yield args[0]
            elif isinstance(func, ast.Attribute):
                yield func.value
        case ast.Subscript(value=value, ctx=ast.Load()):
            yield value
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Subscript()]) | ast.If():
            yield ast.Pass()


def rearrangements(node: Any, names: Sequence[str]) -> Iterator[ast.AST]:
    """Misplaced brackets, operands in the other order, a loop cut short, or a mixed-up name."""
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            if not isinstance(op, ast.Add | ast.Mult | ast.Pow):
                yield ast.BinOp(right, op, left)
            if isinstance(right, ast.BinOp) and not isinstance(right.op, ast.Pow):
                yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
            if isinstance(left, ast.BinOp) and not isinstance(left.op, ast.Pow):
                yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
            if isinstance(left, ast.Call) and left.args:  # f(a) ** 2 becomes f(a ** 2).
                yield changed(left, args=[ast.BinOp(left.args[0], op, right), *left.args[1:]])
        case ast.Call(args=[ast.BinOp() as inner, *rest]):  # And the reverse.
            yield changed(inner, left=changed(node, args=[inner.left, *rest]))
            outer = [changed(node, args=[each, *rest]) for each in (inner.left, inner.right)]
            yield changed(inner, left=outer[0], right=outer[1])
        case ast.Call(func=ast.Name(id="len"), args=[x]):
            yield from (_filled(form, x) for form in ("x.shape[-1]", "x.size"))
            for name in names:
                yield changed(node, args=[ast.Name(name, ast.Load())])
        case ast.Call(args=[first, second, *rest]):
            yield changed(node, args=[second, first, *rest])
        case ast.Attribute(attr=name):
            yield from (changed(node, attr=other) for other in MISTAKEN_FOR.get(name, []))
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.For(iter=turns):
            yield from (changed(node, iter=_filled(f"list(x){cut}", turns)) for cut in TURNS)
        case ast.Constant(value=int() | float()):
            yield from (ast.Name(name, ast.Load()) for name in names)
        case ast.Name(id=name, ctx=ast.Load()) if name in names:
            yield from (ast.Name(other, ast.Load()) for other in names if other != name)
            yield from (ast.Constant(number) for number in (0, 1, 2))


def distortions(node: Any, names: Sequence[str]) -> Iterator[ast.AST]:
    """A value squared, halved, negated or the like."""
    is_variable = isinstance(node, ast.Name) and node.id in names and isinstance(node.ctx, ast.Load)
    if is_variable or isinstance(node, ast.BinOp | ast.Call):
        yield from (_filled(form, node) for form in DISTORTIONS)
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("sum"):  # Counting them all.
        yield from (_filled("len(x)", ast.Name(name, ast.Load())) for name in names)


def _filled(form: str, x: ast.expr) -> ast.expr:
    return ast.parse(re.sub(r"\bx\b", lambda _: f"({ast.unparse(x)})", form), mode="eval").body
