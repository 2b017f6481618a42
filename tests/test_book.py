"""The book builds without a warning, holds all that it should, and needs no other host."""

import re
import subprocess
import sys
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from scripts import build_notebooks as builder
from scripts.book.pages import as_page, colab_address
from tests.browser import browser_page
from tests.public_names import PUBLIC

ROOT = Path(__file__).parents[1]
NOTEBOOKS = [builder.built_path(source).relative_to(ROOT) for source in builder.sources()]
CHAPTERS = [path for path in NOTEBOOKS if path.name[0].isdigit()]
REPOSITORY = "https://github.com/OWNER/NAME"
COLAB = "https://colab.research.google.com/github/OWNER/NAME/blob/main/"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site").resolve()
    pyproject = folder / "pyproject.toml"
    pyproject.write_text(f'[project]\nurls.Repository = "{REPOSITORY}"')
    command = [sys.executable, "-m", "scripts.book", "--build", folder, "--pyproject", pyproject]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    yield folder / "book"
    html.cache_clear()


@cache
def html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def article(book, source):
    return html(book / Path(source).with_suffix(".html")).article


def pages(book):
    return [path for path in book.rglob("*.html") if "_static" not in path.parts]


def cells(path, kind):
    return [cell for cell in nbformat.read(ROOT / path, 4).cells if cell.cell_type == kind]


def forms(cell, *kinds):
    shown = [output.get("data", {}) for output in cell.outputs]
    return [data[kind] for data in shown for kind in kinds if kind in data]


def leads_somewhere(address, start, book):
    """Whether it names a file of the book, and a place in it, by a path that holds anywhere."""
    parts = urlsplit(address)
    target = (start.parent / unquote(parts.path)).resolve() if parts.path else start
    if parts.netloc or not target.is_relative_to(book) or not target.is_file():
        return False
    return not parts.fragment or target.suffix != ".html" or unquote(parts.fragment) in ids(target)


@cache
def ids(path):
    return {tag["id"] for tag in html(path).find_all(id=True)}


@pytest.mark.parametrize("repository", [REPOSITORY, f"{REPOSITORY}/", f"{REPOSITORY}.git"])
def test_colab_opens_a_notebook_from_github(repository):
    assert colab_address(Path("notebooks/a.ipynb"), repository) == f"{COLAB}notebooks/a.ipynb"


@pytest.mark.parametrize("repository", [None, "https://example.org/OWNER/NAME", f'{REPOSITORY}">'])
def test_colab_is_offered_for_no_other_address(repository):
    assert colab_address(Path("notebooks/a.ipynb"), repository) is None


def test_a_page_has_no_colab_link_until_the_repository_is_named():
    assert "Open in Colab" not in as_page(CHAPTERS[0], None).cells[0].source
    assert "Open in Colab" in as_page(CHAPTERS[0], REPOSITORY).cells[0].source


@pytest.mark.slow
def test_each_notebook_with_code_links_to_itself_in_colab(book):
    for path in NOTEBOOKS:
        links = [link["href"] for link in article(book, path)("a", string="Open in Colab")]
        assert links == ([COLAB + path.as_posix()] if cells(path, "code") else [])


@pytest.mark.slow
def test_the_contents_list_every_page_with_the_chapters_in_order(book):
    listed = [link["href"] for link in html(book / "index.html").select("nav.bd-docs-nav a")]
    sources = [*NOTEBOOKS, *(path.relative_to(ROOT) for path in ROOT.glob("docs/*.md"))]
    assert {path.with_suffix(".html").as_posix() for path in sources} <= set(listed)
    chapters = [path.with_suffix(".html").as_posix() for path in CHAPTERS]
    assert [address for address in listed if address in chapters] == chapters


@pytest.mark.slow
def test_every_link_within_the_book_leads_somewhere(book):
    links = {(path, link["href"]) for path in pages(book) for link in html(path)("a", href=True)}
    inner = [(path, address) for path, address in links if not re.match("https?://", address)]
    assert inner
    assert [link for link in inner if not leads_somewhere(link[1], link[0], book)] == []
    assert (book / ".nojekyll").exists()  # Or GitHub Pages would drop _static and _images.


@pytest.mark.slow
def test_all_that_a_page_loads_is_in_the_book(book):
    loaded = [
        (path, tag.get("src") or tag["href"])
        for path in pages(book)
        for tag in html(path).select("[src], link[href]")
    ]
    for path in {(start.parent / urlsplit(to).path).resolve() for start, to in loaded}:
        if path.suffix == ".css" and path.is_file():
            found = re.findall(r"url\([\"']?(?![\"']?data:)([^\"')]+)", path.read_text("utf-8"))
            loaded += [(path, address) for address in found]
    assert any("mathjax" in address for _, address in loaded)
    assert [each for each in loaded if not leads_somewhere(each[1], each[0], book)] == []


@pytest.mark.slow
def test_every_public_name_has_an_entry_and_a_link_to_its_source(book):
    entries = {
        entry["id"]: entry
        for path in book.glob("api/*.html")
        for entry in html(path).select("dt.sig[id]")
    }
    assert set(PUBLIC) - set(entries) == set()
    assert [name for name in PUBLIC if not entries[name].select(".viewcode-link")] == []
    assert "tfml.cluster.KMeans.save" in entries  # From a base class of tfml's.
    assert "tfml.cluster.KMeans.set_fit_request" not in entries  # From scikit-learn.
    assert "|xᵢ − yᵢ|" in entries["tfml.similarity.manhattan"].parent.text
    assert "cluster_centers_" in entries["tfml.cluster.KMeans"].parent.dl.text


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebooks_page_shows_its_pictures_code_and_answers(book, path):
    page, code = article(book, path), cells(path, "code")
    sentences = [
        cell.source.splitlines()[0].removeprefix(builder.PICTURE)
        if cell.source.startswith(builder.PICTURE)
        else "The picture that the code above draws."
        for cell in code
        for _ in forms(cell, "image/png", "image/gif", "image/jpeg")
    ]
    assert [picture["alt"] for picture in page.select(".cell_output img")] == sentences

    printed = [text for cell in code for text in forms(cell, "text/markdown")]
    coloured = page.select(".cell_output .highlight-python")
    assert len(coloured) == sum(text.count("```python") for text in printed)

    with_sliders = [cell for cell in code if re.search(r"^slider\(", cell.source, re.MULTILINE)]
    assert page.text.count("Run the notebook to use the sliders.") == len(with_sliders)

    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    assert len(page.select("details:not(.hide)")) == prose.count("<details")


@pytest.fixture(scope="module")
def address(book):
    """The book, served under a path as GitHub Pages would serve it."""
    handler = partial(SimpleHTTPRequestHandler, directory=book.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/book/"
        server.shutdown()


@pytest.fixture
def offline(address):
    """A browser's page that may load only the book, and must find all that it asks for."""
    faults = []

    def refuse(route):
        faults.append(route.request)
        route.abort()

    with browser_page() as page:
        page.route(re.compile(f"^(?!{re.escape(address)})"), refuse)
        page.on("response", lambda reply: reply.status < 400 or faults.append(reply))
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert faults == []


@pytest.mark.slow
def test_search_finds_a_chapter_and_a_function(offline, address):
    offline.goto(f"{address}search.html?q=bellman")
    for target in "notebooks/10_mars_rover.html", "api/tfml.rl.html":
        assert offline.locator(f"#search-results a[href^='{target}']").first.inner_text()


@pytest.mark.slow
def test_every_equation_is_typeset_and_every_notebook_fits_a_phone(offline, address, book):
    offline.set_viewport_size({"width": 375, "height": 700})
    faults = {}
    for path in NOTEBOOKS:
        offline.goto(address + path.with_suffix(".html").as_posix())
        if article(book, path).select(".math"):
            offline.wait_for_function("window.MathJax?.startup?.promise?.then(() => true)")
        faults[path.stem] = offline.evaluate(FAULTS)
    assert {name: found for name, found in faults.items() if found} == {}


# MathJax shows an unknown command in red. A dollar in the prose is an equation that was not read.
FAULTS = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const bad = all("article :is(.math:not(:has(mjx-container)), merror, mtext[mathcolor=red])");
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll(".cell, code, pre").forEach(code => code.remove());
    return [
        ...bad.map(each => each.textContent),
        ...(prose.textContent.match(/.{0,30}[$].{0,30}/g) ?? []),
        ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
    ];
}"""
