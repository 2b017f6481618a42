"""Running a submission's cells through IPython, as Jupyter's Run All does."""

import ast
import importlib.util
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tfml.exercises.verdicts import error_summary

# These would install packages on the teacher's machine, run its programs, or only take time.
_IDLE_MAGICS = "pip conda mamba micromamba uv script sh bash matplotlib gui debug pdb"
_IDLE_MAGICS_WITH_RESULTS = "sx system ! timeit"
# The student's machine may have had the package, the file, a keyboard or the magic.
_OF_THE_MACHINE = ImportError, OSError, EOFError, UsageError


def read_cells(path: Path) -> dict[str, str]:
    """The code of each cell, under words for its place. Raises any error if it is no such file."""
    if path.suffix.lower() == ".ipynb":
        cells = enumerate(json.loads(path.read_bytes())["cells"], start=1)
        return {f"cell {n}": "".join(c["source"]) for n, c in cells if c["cell_type"] == "code"}
    text = importlib.util.decode_source(path.read_bytes())
    if "\0" in text:
        raise ValueError("it is not UTF-8 text")
    try:
        ast.parse(text)
    except SyntaxError:  # As cells, so that one function's slip does not cost the others.
        start = r"^(?:@.*\n)*(?:def |class )|^# %%"  # A decorator stays with its function.
        pieces = re.sub(start, "\0\\g<0>", text, flags=re.MULTILINE).split("\0")
        return {f"part {n}": piece for n, piece in enumerate(pieces, start=1)}
    return {"the file": text}


class Kernel(InteractiveShell):
    """IPython with nothing to show, which asks ``may_run(place, is_import)`` at each statement.

    As in Jupyter, an error ends its cell. But once an error has shown that this machine is not
    the student's, or in a script, it ends only its statement.
    """

    def __init__(self, may_run: Callable[[str, bool], bool], forgiving: bool) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        super().__init__(config=config, ipython_dir=str(Path(".ipython").absolute()))
        self.may_run, self.forgiving, self.place = may_run, forgiving, ""
        self.errors: list[str] = []
        self.display_formatter.active_types = []
        for name in _IDLE_MAGICS.split():
            self.register_magic_function(lambda *_: None, "line_cell", name)
        for name in _IDLE_MAGICS_WITH_RESULTS.split():
            self.register_magic_function(lambda *_: self.getoutput(), "line_cell", name)

    def run(self, place: str, code: str) -> BaseException | None:
        """Run one cell. If it does not compile, return the reason."""
        self.place = place
        return self.run_cell(code, silent=True).error_before_exec

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **kwargs: Any) -> bool:
        for node in nodelist:
            place = f"Line {node.lineno} of {self.place}"
            if not self.may_run(place, isinstance(node, ast.Import | ast.ImportFrom)):
                self.errors.append(f"{place} passed a limit, and was left out.")
                self.forgiving = True
            elif await super().run_ast_nodes([node], *args, **kwargs):
                result = kwargs["result"]
                error = result.error_in_exec or result.error_before_exec
                self.errors.append(f"{place} failed earlier. {error_summary(error)}")
                self.forgiving |= isinstance(error, _OF_THE_MACHINE)
                if not self.forgiving:
                    return True
        return False

    def getoutput(self, *args: Any, **kwargs: Any) -> None:
        """The student had a result here, so an error that follows may be no fault of theirs."""
        self.forgiving = True

    def _do_nothing(self, *args: Any, **kwargs: Any) -> None:
        """No shell command is run, and nobody is there to read a traceback."""

    system = showtraceback = showsyntaxerror = enable_gui = _do_nothing
