"""Start-up: the imports, and the tour from end to end."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, cold


def run(data: Path | None) -> Iterator[Row]:
    yield Row("`import tfml`", cold("", "import tfml", repeats=5))
    yield Row("Loading TensorFlow, at the first use that needs it", cold("", "import tfml.backend"))
    with tempfile.TemporaryDirectory() as folder:
        demo = f"from tfml.cli import main; main(['demo', {folder!r}])"
        yield Row("`tfml demo`", cold("", demo, repeats=1))
