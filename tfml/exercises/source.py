"""A lecture function's own source, shown in a walkthrough."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any


class Source(str):
    """Code that a notebook shows in colour, and a terminal as plain text."""

    __repr__ = str.__str__

    def _repr_markdown_(self) -> str:
        return f"```python\n{self}\n```"


def show_source(*functions: Callable[..., Any]) -> Source:
    """The code that tfml runs, less its input checks and all but the formula of its docstring.

    Parameters
    ----------
    *functions : functions, classes or methods

    Returns
    -------
    source : str
        A notebook shows it when the call is the last line of a cell.

    Examples
    --------
    >>> from tfml.probability import covariance
    >>> "return centered.T @ centered / len(X)" in show_source(covariance)
    True
    """
    return Source("\n\n\n".join(map(_slide, functions)))


def _slide(function: Callable[..., Any]) -> str:
    source = textwrap.dedent(inspect.getsource(function))
    lines, tree = source.splitlines(), ast.parse(source)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    # From the bottom up, so that each cut leaves the line numbers above it as they are.
    for node in sorted(nodes, key=lambda node: -node.lineno):
        if docstring := ast.get_docstring(node):
            formula, place = docstring.partition("\n\n")[0], node.body[0]
            short = textwrap.indent(f'"""{formula}"""', " " * place.col_offset)
            lines[place.lineno - 1 : place.end_lineno] = [short]
        for decorator in reversed(node.decorator_list):
            if ast.unparse(decorator).startswith(("checked(", "np.errstate(")):
                del lines[decorator.lineno - 1 : decorator.end_lineno]
    return "\n".join(lines)
