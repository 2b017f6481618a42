"""Build the book into build/book. Any warning is an error.

python -m scripts.book
"""

import argparse
import shutil
import tempfile
import tomllib
from pathlib import Path

from sphinx.cmd.build import build_main

from scripts.book.pages import BOOK, ROOT, write_pages
from scripts.book.reference import write_reference


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.book", description="Build the book.")
    parser.add_argument(
        "--build", type=Path, default=ROOT / "build", help="the folder in which book/ is replaced"
    )
    parser.add_argument(
        "--pyproject", type=Path, default=ROOT / "pyproject.toml", help="names the repository"
    )
    options = parser.parse_args()
    project = tomllib.loads(options.pyproject.read_text(encoding="utf-8"))["project"]
    site = options.build / "book"
    shutil.rmtree(site, ignore_errors=True)  # Or a page that was renamed would still be published.

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        write_pages(work / "pages", project.get("urls", {}).get("Repository"))
        write_reference(work / "pages" / "api")
        # MyST-NB leaves its own files beside the site, so the site moves when it is finished.
        folders = [work / "pages", work / "site", "--conf-dir", BOOK, "-d", work / "doctrees"]
        status = build_main([*map(str, folders), "--fail-on-warning", "--quiet"])
        shutil.copytree(work / "site", site)
    print(f"The book starts at {site / 'index.html'}")
    return status


if __name__ == "__main__":
    raise SystemExit(main())
