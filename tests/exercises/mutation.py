"""Small mechanical changes to a solution: operators, axes, constants, names and dropped terms.

``python -m tests.exercises.mutation [EXERCISE ...]`` counts the mutants and lists the survivors.
"""

# ruff: noqa: T201

import ast
import copy
import sys

from tests.exercises.answer_files import survivors
from tfml.exercises import catalogue
from tfml.exercises.listing import defined
from tfml.exercises.running import run
from tfml.exercises.trials import trials_of

OPERATORS = {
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
MOST_LINES = 500_000  # More than any trial takes: a mutant that gets here would never stop.


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def replacements(node, parameters):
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


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(exercise):
    """Each mutant's source, under the line in which it differs from the solution."""
    tree = ast.parse(exercise.source)
    original = ast.unparse(tree).splitlines()
    found = {}
    for position, node in enumerate(ast.walk(tree)):
        for new in replacements(node, exercise.parameters):
            twin = copy.deepcopy(tree)
            source = ast.unparse(Replace(list(ast.walk(twin))[position], new).visit(twin))
            pairs = zip(original, source.splitlines(), strict=False)
            for before, after in [pair for pair in pairs if pair[0] != pair[1]][:1]:
                label = f"without {before.strip()}" if after.strip() == "pass" else after.strip()
                found[source] = label
    return [(label, source) for source, label in found.items()]


def survives(exercise, source):
    """Whether ``check`` would pass it. This stops at the first failure, and at an endless loop."""
    lines = 0

    def count_lines(frame, event, argument):
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise TimeoutError
        return count_lines if frame.f_code.co_filename == "<answer>" else None

    def passes(trial):
        nonlocal lines
        lines = 0
        return trial.accepts(run(exercise, function, trial.inputs))

    trials, previous = trials_of(exercise), sys.gettrace()
    function = defined(source, exercise.name)
    sys.settrace(count_lines if "while " in source else previous)
    try:
        return all(map(passes, trials))
    finally:
        sys.settrace(previous)


def main():
    total = passed = 0
    for name in sys.argv[1:] or catalogue.names():
        exercise = catalogue.find(name)
        for label, source in mutants(exercise):
            total += 1
            if survives(exercise, source):
                passed += 1
                print(
                    f"{name}: {label!r}\n    {survivors().get(name, {}).get(label, 'UNEXPLAINED')}"
                )
    print(f"{total} mutants: {total - passed} fail, and {passed} pass.")


if __name__ == "__main__":
    main()
