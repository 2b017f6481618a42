"""A Sphinx extension that shows the docstrings' formulas as they are written.

They are plain text, for ``help`` and ``show_source``. To reStructuredText, though, the bars in
|x| would name a substitution.
"""

import re
from typing import Any

from sphinx.application import Sphinx

# Code keeps its bars: an example as far as the next blank line, and a span in double backticks.
CODE_OR_BAR = re.compile(r"(>>>.*?(?:\n\n|\Z)|``.*?``)|\|", re.S)


def escape_bars(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    text = CODE_OR_BAR.sub(lambda found: found[1] or r"\|", "\n".join(lines))
    lines[:] = text.split("\n")


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", escape_bars)
