import io
import sys

import pytest

from tfml._base.progress import progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("name", "kind", "shown"),
    [("stderr", Terminal, True), ("stdout", Notebook, True), ("stderr", io.StringIO, False)],
)
def test_a_bar_is_drawn_only_where_someone_is_watching(monkeypatch, name, kind, shown):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(sys, name, stream := kind())
    with progress_bar(total=3, description="Training") as bar:
        assert stream.getvalue() == ""  # Quick work shows nothing.
        bar.refresh()
    assert ("Training" in stream.getvalue()) == shown
