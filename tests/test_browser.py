"""A notebook as JupyterLab shows it, in the Chromium that is on the PATH."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from scripts import build_notebooks as builder
from tests.browser import browser_page
from tests.installs import lab_server
from tfml.plots.widgets import STAND_IN, WIDGET

pytestmark = pytest.mark.slow
SOURCE = """\
# %% [markdown]
# # A slider

# %%
import matplotlib.pyplot as plt

from tfml.plots import slider

# %%
# Picture: a line of the chosen slope.
def draw(slope):
    figure, ax = plt.subplots(figsize=(3, 2))
    ax.plot([0, 1], [0, slope])
    return figure

slider(draw, slope=([1, 2, 3], 1))
"""


@pytest.fixture
def page():
    with browser_page() as page:
        yield page


def choose(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f".lm-Menu [data-command='{command}']:not(.lm-mod-disabled)").click()


def test_a_slider_moves_and_leaves_its_picture_for_a_new_kernel(page, tmp_path):
    source, path = tmp_path / "slider.py", tmp_path / "mine" / "slider.ipynb"
    source.write_text(SOURCE)
    path.parent.mkdir()
    nbformat.write(builder.execute(builder.read(source)), path)
    pictures, sliders = page.locator(".jp-OutputArea img:visible"), page.get_by_role("slider")

    def open_notebook(address, token, name="slider"):
        page.goto(f"{address}/lab/tree/{name}.ipynb?reset&token={token}")
        expect(page.get_by_text("| Idle")).to_be_visible()

    def run_and_move_the_slider():
        choose(page, "Run", "runmenu:run-all")
        expect(sliders).to_be_visible()
        expect(pictures).to_have_count(1)
        expect(pictures).to_have_attribute("src", re.compile("^blob:"))
        before = pictures.get_attribute("src")
        sliders.press("ArrowRight")
        expect(pictures).not_to_have_attribute("src", before)

    with lab_server(tmp_path) as server:
        open_notebook(*server)
        expect(pictures).to_have_count(1)
        expect(page.get_by_text("import slider")).to_be_visible()
        expect(page.get_by_text("# Picture: a line").filter(visible=True)).to_have_count(1)
        expect(page.get_by_text("def draw")).to_be_hidden()
        run_and_move_the_slider()
        page.screenshot(path=tmp_path / "live.png")
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and "contents/slider" in reply.url
        ):
            choose(page, "File", "docmanager:save")
        page.goto("about:blank")
    assert WIDGET in path.read_text()

    with lab_server(tmp_path) as server:
        open_notebook(*server)
        error = page.get_by_text("model not found")
        expect(error).to_be_attached()  # Only now has JupyterLab given up on the widget.
        expect(error).to_be_hidden()
        expect(pictures).to_have_count(1)
        assert pictures.evaluate("image => image.naturalWidth") > 100
        page.screenshot(path=tmp_path / "reopened.png")
        run_and_move_the_slider()

        # JupyterLab does not trust a file that was changed elsewhere, and drops its styles.
        sent = path.read_text().replace("A slider", "From a friend")
        path.with_stem("sent").write_text(sent)
        open_notebook(*server, "sent")
        expect(page.locator(f".{STAND_IN}")).to_be_attached()
        expect(pictures).to_have_count(1)
        expect(error).to_be_hidden()
