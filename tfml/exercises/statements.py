"""Which top-level statements a function needs: its imports, helpers and constants.

``solution`` shows them, so that what it prints can be pasted and run.
"""

import __future__

import ast
import dis
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import CodeType


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    code: CodeType
    binds: frozenset[str]
    uses: frozenset[str]


def statements(source: str, filename: str) -> list[Statement]:
    """The source's top-level statements, each compiled alone. Raises ``SyntaxError``."""
    found = []
    for node in ast.parse(source, filename).body:
        # Annotations are left unevaluated, so that a function does not depend on them.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([node], []), filename, "exec", flags)
        stores = {"STORE_NAME", "STORE_GLOBAL"}
        binds = {step.argval for step in _instructions(code, nested=False) if step.opname in stores}
        found.append(Statement(node, code, frozenset(binds), global_names(code)))
    return found


def global_names(code: CodeType) -> frozenset[str]:
    """The names that the code, or any function inside it, looks up outside itself."""
    steps = _instructions(code, nested=True)
    return frozenset(step.argval for step in steps if step.opname in {"LOAD_NAME", "LOAD_GLOBAL"})


def needed_by(name: str, program: Sequence[Statement]) -> list[Statement]:
    """The statements that bind or fill ``name`` or anything that it uses, in their order."""
    imported = {n for s in program if _is_import(s.node) for n in s.binds}
    # table[k] = v and table.append(v) fill a table, but plt.show() does nothing for plt's users.
    provides = [s.binds | (set(_filled_names(s.node)) - imported) for s in program]
    wanted = {name}
    while True:
        chosen = [
            statement
            for statement, names in zip(program, provides, strict=True)
            if names & wanted or _imports_everything(statement.node)
        ]
        grown = wanted.union(*(statement.uses for statement in chosen))
        if grown == wanted:
            return chosen
        wanted = grown


def _instructions(code: CodeType, nested: bool) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts if nested else ():
        if isinstance(constant, CodeType):
            yield from _instructions(constant, nested)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _imports_everything(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _filled_names(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case (
            ast.Subscript(value=root, ctx=ast.Store())
            | ast.Attribute(value=root, ctx=ast.Store())
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=root)))
        ):
            while isinstance(root, ast.Subscript | ast.Attribute):
                root = root.value
            if isinstance(root, ast.Name):
                yield root.id
    for child in ast.iter_child_nodes(node):
        yield from _filled_names(child)
